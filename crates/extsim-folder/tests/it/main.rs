//! The port is tested through the npm package, in `js/test/plugin/folder.test.mjs`.

use extsim_folder::Folder;
use extsim_plugin::data::Value;
use extsim_plugin::{Code, Result, object};
use std::fs;

fn copy_of(files: &[(&str, &[u8])]) -> Result<Value> {
    let directory = tempfile::tempdir().unwrap();
    for (path, bytes) in files {
        let place = directory.path().join(path);
        fs::create_dir_all(place.parent().unwrap()).unwrap();
        fs::write(place, bytes).unwrap();
    }
    Ok(Folder::open(directory.path())?.copy()?.to_value())
}

#[test]
fn a_copy_has_each_file_byte_for_byte_and_no_private_one() {
    let saved = b"\xef\xbb\xbfone\r\n";
    let copy = copy_of(&[("notes/a.txt", saved), ("logo.png", b"\x89\xff"), (".env", b"KEY=1"), (".git/HEAD", b"x")]);
    let expected = object! { "logo.png": Value::Bytes(vec![0x89, 0xff]), "notes/a.txt": Value::Bytes(saved.into()) };
    assert_eq!(copy, Ok(expected));
}

#[test]
fn a_copy_names_the_file_that_is_too_large() {
    let error = copy_of(&[("film.mp4", &vec![0; 262_145])]).unwrap_err();
    assert_eq!(error.code, Code::BudgetExceeded);
    assert_eq!(error.message, "the file \"film.mp4\" is 262145 bytes long, and the limit is 262144");
}

#[test]
fn a_copy_holds_at_most_256_files() {
    let names: Vec<_> = (0..257).map(|index| index.to_string()).collect();
    let files: Vec<_> = names.iter().map(|name| (name.as_str(), &b""[..])).collect();
    assert!(copy_of(&files[..256]).is_ok());
    assert!(copy_of(&files).unwrap_err().message.ends_with("limit of 256 files"));
}
