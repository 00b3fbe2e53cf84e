use extsim_package::Extension;
use serde_json::json;

use crate::{assert_refused, folder, load, manifest_with};

fn refusal_of(text: impl AsRef<[u8]>) -> String {
    Extension::from_files([("manifest.json", text)]).unwrap_err().to_string()
}

#[test]
fn a_bad_pattern_is_shown_with_its_place_and_its_fix() {
    let manifest = r#"{ // "matches": [
  "manifest_version": 3, "name": "Grüße", "version": "1",
  "content_scripts": [{ /* é */ "js": ["a.js"], "matches": ["<all_urls>", "https://a.test"] }]
}"#;
    let expected = r#"manifest.json:3:75: content_scripts[0].matches[1]: "https://a.test" is not a valid match pattern: Empty path.
  3 | ipts": [{ /* é */ "js": ["a.js"], "matches": ["<all_urls>", "https://a.test"] }]
    |                                                             ^
  fix: add a path: "https://a.test/*" matches every page there"#;
    let error = Extension::from_files([("manifest.json", manifest), ("a.js", "")]).unwrap_err();
    assert_eq!(error.to_string(), expected);
}

#[test]
fn broken_json_names_its_cause() {
    for (text, place, fix) in [
        (&b"{\r\n  \"a\": 1,\r\n}"[..], ":2:9:", "remove the comma"),
        (b"{\n  \"a\": 1\n  \"b\": 2\n}", ":3:3:", "add the comma"),
        ("{ “a”: 1 }".as_bytes(), ":1:3:", "straight double quotes"),
        ("{\u{a0}}".as_bytes(), ":1:2:", "special space"),
        (br#"{ "a": "js\worker.js" }"#, ":1:12:", "write / in a path"),
        (b"{ \"a\": \"caf\xe9\" }", ":1:", "as UTF-8"),
        (b"\xff\xfe{\0}\0", ": the file is UTF-16LE", "as UTF-8"),
        (b"", ":1:1:", "the file is empty"),
    ] {
        let message = refusal_of(text);
        assert!(message.starts_with(&format!("manifest.json{place}")) && message.contains(fix), "{message}");
    }
}

#[test]
fn manifest_v2_is_the_only_fault_reported() {
    let error = load(json!({ "manifest_version": 2, "web_accessible_resources": ["a.png"] }), &[]).unwrap_err();
    let [problem] = error.problems() else { panic!("{error}") };
    assert_eq!(problem.message, "Chromium no longer runs Manifest V2 extensions");
}

#[test]
fn every_fault_is_reported_at_once() {
    let error = load(json!({ "version": "1.0-beta", "icons": { "16": "a.png" } }), &[("A.png", "image")]).unwrap_err();
    let [version, icon] = error.problems() else { panic!("{error}") };
    assert_eq!(version.key.as_deref(), Some("version"));
    assert_eq!((&*icon.message, &*icon.fix), ("a.png does not exist", "write \"A.png\": letter case matters"));
}

#[test]
fn a_fault_in_a_locale_names_that_file() {
    let files = [("_locales/en/messages.json", "{}"), ("_locales/de/messages.json", r#"{"a": {"message": "$b$"}}"#)];
    let message = load(json!({ "default_locale": "en" }), &files).unwrap_err().to_string();
    assert!(message.starts_with("_locales/de/messages.json:1:19: a.message: $b$ is used but not defined"), "{message}");
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    for message in [refusal_of("{ \u{1b}[2J }"), refusal_of(manifest_with(json!({ "version": "\u{1b}[2J" })))] {
        assert!(!message.contains('\u{1b}') && message.contains("\\u{1b}[2J"), "{message}");
    }
}

#[test]
fn a_project_is_refused_with_the_name_of_its_build_output() {
    for (marker, outputs, expected) in [
        ("vite.config.ts", &["dist"][..], "/dist"),
        ("wxt.config.ts", &[".output/firefox-mv2", ".output/edge-mv3", ".output/chrome-mv3"], "/.output/chrome-mv3"),
        ("package.json", &["build/chrome-mv3-dev", "build/chrome-mv3-prod"], "/build/chrome-mv3-prod"),
        ("package.json", &["public"], "build it (npm run build)"),
    ] {
        let manifests: Vec<_> = outputs.iter().map(|output| format!("{output}/manifest.json")).collect();
        let files: Vec<_> = manifests.iter().map(String::as_str).chain([marker]).map(|path| (path, "{}")).collect();
        let project = folder(&files);
        assert_refused(project.path(), "this is a source folder");
        assert_refused(project.path(), expected);
    }
}

#[test]
fn a_manifest_that_names_unbuilt_code_is_refused_as_source() {
    for (worker, words) in [("worker.ts", "worker.ts is source code"), ("worker.js", "build it from worker.ts")] {
        let manifest = manifest_with(json!({ "background": { "service_worker": worker } }));
        let files =
            [("package.json", ""), ("dist/manifest.json", ""), ("src/manifest.json", &manifest), ("src/worker.ts", "")];
        let project = folder(&files);
        assert_refused(&project.path().join("src"), words);
        assert_refused(&project.path().join("src"), "/dist");
    }
}

#[test]
fn a_path_with_no_extension_says_where_to_look() {
    let root = folder(&[("outer/inner/manifest.json", ""), ("hidden/manifest.json.txt", "")]);
    assert_refused(&root.path().join("outer"), "outer/inner, which has one");
    assert_refused(&root.path().join("hidden"), "if manifest.json.txt is the manifest, rename it");
    assert_refused(&root.path().join("absent"), "there is no such file or folder");
}

#[test]
fn a_broken_locale_is_not_also_reported_as_undefined_messages() {
    let keys = json!({ "name": "__MSG_name__", "default_locale": "en" });
    for files in [&[("_locales/en/messages.json", "{,}")][..], &[]] {
        assert_eq!(load(keys.clone(), files).unwrap_err().problems().len(), 1);
    }
}

#[test]
fn messages_that_expand_past_the_limit_are_refused() {
    let placeholders = json!({ "a": { "content": "x".repeat(100_000) } });
    let messages = json!({ "big": { "message": "$a$".repeat(100_000), "placeholders": placeholders } }).to_string();
    let error = load(json!({ "default_locale": "en" }), &[("_locales/en/messages.json", &messages)]).unwrap_err();
    assert!(error.to_string().contains("more than the limit of 64 MiB"), "{error}");
}

#[test]
fn a_manifest_past_the_limit_is_refused() {
    assert!(refusal_of(vec![b' '; (16 << 20) + 1]).contains("larger than the limit of 16 MiB"));
}
