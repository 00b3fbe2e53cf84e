use crate::project::Project;
use std::fs::{self, File};
use std::io::Write;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

#[test]
fn a_zip_and_a_manifest_run_as_their_folder_does() {
    let project = Project::with_worker("console.log(chrome.runtime.id); setTimeout(() => missing());");
    let mut archive = ZipWriter::new(File::create(project.path().join("ext.zip")).unwrap());
    for name in ["manifest.json", "worker.js", "content.js"] {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(&fs::read(project.path().join("ext").join(name)).unwrap()).unwrap();
    }
    archive.finish().unwrap();

    let from_folder = project.run("ext --json").exits(1).stdout;
    assert_eq!(project.run("ext.zip --json").stdout, from_folder);
    assert_eq!(project.run("ext/manifest.json --json").stdout, from_folder);
    project.run("ext.zip").prints("at worker.js:1:").prints("1 | console.log");
}

#[test]
fn what_chromium_would_not_install_is_refused() {
    let with_manifest = |text: &str| Project::with_worker("").file("ext/manifest.json", text).run("ext --json");
    with_manifest("{\n\"name\" 1}").refuses_with("manifest.json:2:");
    with_manifest(r#"{"manifest_version": 2, "name": "Old", "version": "1"}"#).refuses_with("manifest_version");
    Project::with_worker("").run("missing").refuses_with("missing");
    Project::with_worker("").file("ext.zip", "not an archive").run("ext.zip").refuses_with("ext.zip");
}
