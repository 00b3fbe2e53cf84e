use extsim_package::{Extension, RunAt, World};
use serde_json::json;
use url::Url;

use crate::{folder, load, manifest_with};

fn url(text: &str) -> Url {
    text.parse().unwrap()
}

#[test]
fn the_id_comes_from_the_key() {
    // The SHA-256 of "abc" begins ba7816bf8f01cfea414140de5dae2223.
    for key in ["YWJj", "-----BEGIN PUBLIC KEY-----\r\nYW\r\nJj\r\n-----END PUBLIC KEY-----\r\n"] {
        assert_eq!(load(json!({ "key": key }), &[]).unwrap().id(), "lkhibglpipabmpokebebeanofnkocccd");
    }
}

#[test]
fn without_a_key_the_id_is_the_same_wherever_the_folder_is() {
    let [first, second] = ["1", "2"].map(|it| folder(&[("manifest.json", &manifest_with(json!({ "version": it })))]));
    let first = Extension::load(first.path()).unwrap();
    assert_eq!(first.id(), Extension::load(&second.path().join("manifest.json")).unwrap().id());
    assert_ne!(first.id(), load(json!({ "name": "Other" }), &[]).unwrap().id());
}

#[test]
fn a_url_never_leaves_the_origin() {
    let extension = load(json!({}), &[]).unwrap();
    for (path, expected) in
        [("/a?b#c", "/a?b#c"), ("../a", "/a"), ("//b.test/", "//b.test/"), ("http://b", "/http://b")]
    {
        assert_eq!(extension.url(path).as_str(), format!("{}{expected}", extension.origin()));
    }
}

#[test]
fn a_content_script_passes_its_patterns_and_globs() {
    let entry = json!({
        "matches": ["https://*.a.test/*"], "exclude_matches": ["*://*/private/*"],
        "include_globs": ["*://???.a.test/*"], "exclude_globs": ["*#off"],
        "js": ["./a.js"], "run_at": "document_start", "world": "MAIN",
    });
    let extension = load(json!({ "content_scripts": [entry] }), &[("a.js", "")]).unwrap();
    let script = &extension.manifest().content_scripts[0];
    assert_eq!((&*script.js[0], script.run_at, script.world), ("a.js", RunAt::DocumentStart, World::Main));
    assert!(script.matches(&url("https://www.a.test/page")));
    for address in
        ["http://www.a.test/", "https://www.a.test/private/", "https://long.a.test/", "https://www.a.test/#off"]
    {
        assert!(!script.matches(&url(address)), "{address}");
    }
}

#[test]
fn resources_are_accessible_to_the_listed_origins_only() {
    let entries = json!([
        { "resources": ["/images/*.png"], "matches": ["https://a.test/*"] },
        { "resources": ["shared file.js"], "extension_ids": ["*"] },
    ]);
    let extension = load(json!({ "web_accessible_resources": entries }), &[]).unwrap();
    for (path, initiator, expected) in [
        ("/images/x/y.png", "https://a.test/page", true),
        ("/images/y.png", "https://b.test/", false),
        ("/images/..%2Fprivate.png", "https://a.test/", false),
        ("/shared%20file.js", "chrome-extension://other/", true),
        ("/shared%20file.js", "https://a.test/", false),
    ] {
        assert_eq!(extension.manifest().is_web_accessible(path, &url(initiator)), expected, "{path} from {initiator}");
    }
}

#[test]
fn what_chromium_ignores_is_left_out_with_a_warning() {
    let keys = json!({
        "permissions": ["storage", "stroage", "https://a.test/*", "webRequestBlocking"],
        "host_permissions": ["a.test"],
        "background": { "scripts": ["a.js"] },
        "content_scripts": [{ "matches": ["<all_urls>"], "js": ["a.js", "a.json"] }],
        "action": { "default_popup": "absent.html" },
        "content_script": [],
    });
    let extension = load(keys, &[("_a.js", "")]).unwrap();
    let manifest = extension.manifest();
    assert_eq!(Vec::from_iter(&manifest.permissions), ["storage"]);
    assert!(
        manifest.host_permissions.is_empty() && manifest.content_scripts.is_empty() && manifest.background.is_none()
    );
    let places: Vec<_> = extension.warnings().iter().map(|it| it.key.as_ref().unwrap_or(&it.file).as_str()).collect();
    let expected = "background permissions[1] permissions[2] permissions[3] host_permissions[0] \
        content_scripts[0].js[1] content_script action.default_popup _a.js";
    assert_eq!(places.join(" "), expected);
}

#[test]
fn files_as_windows_saves_them_give_the_same_manifest() {
    let manifest = manifest_with(json!({ "name": "__MSG_Name__", "default_locale": "de" }));
    let messages = "{\n\"name\": { \"message\": \"Grüße\" }\n}";
    let [clean, windows] =
        [|text: &str| text.to_owned(), |text: &str| format!("\u{feff}// Saved\n{text}").replace('\n', "\r\n")].map(
            |save| {
                Extension::from_files([
                    ("manifest.json", save(&manifest)),
                    ("_locales/de/messages.json", save(messages)),
                ])
            },
        );
    let (clean, windows) = (clean.unwrap(), windows.unwrap());
    assert_eq!(clean.manifest().name, "Grüße");
    assert_eq!(clean.manifest().json, windows.manifest().json);
}

#[test]
fn a_bare_manifest_is_never_refused() {
    let extension = Extension::from_manifest(json!({ "background": { "service_worker": "a.js" }, "permissions": 1 }));
    assert_eq!(extension.manifest().background.as_ref().unwrap().service_worker, "a.js");
    assert!(extension.manifest().has_key("background.service_worker") && !extension.manifest().has_key("action"));
    assert_eq!(extension.warnings().len(), 3);
    assert_eq!(Extension::from_manifest(json!([])).manifest().name, "");
}
