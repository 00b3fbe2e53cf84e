use std::fs;

use extsim_package::{FileError, Files};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use crate::folder;

#[test]
fn every_spelling_of_a_path_reads_the_same_file() {
    let root = folder(&[("a/b c.js", "text")]);
    let files = Files::folder(root.path());
    for path in ["a/b c.js", "/a/b c.js", "./a//b c.js", "x/../a/b c.js"] {
        assert_eq!(&*files.text(path).unwrap(), "text", "{path}");
    }
    assert_eq!(&*files.read_url_path("/a/b%20c.js").unwrap(), b"text");
    assert_eq!(files.read("a"), Err(FileError::NotFound("a".into())));
}

#[test]
fn a_file_is_read_at_its_first_use_and_then_kept() {
    let root = folder(&[("a", "first")]);
    let files = Files::folder(root.path());
    fs::write(root.path().join("a"), "second").unwrap();
    assert_eq!(&*files.text("a").unwrap(), "second");
    fs::write(root.path().join("a"), "third").unwrap();
    assert_eq!(&*files.read("/a").unwrap(), b"second");
}

#[test]
fn text_follows_the_byte_order_mark() {
    let files = Files::memory([("8", &b"\xef\xbb\xbfa"[..]), ("16", b"\xff\xfea\0"), ("bad", b"a\xe9")]);
    assert_eq!(["8", "16", "bad"].map(|path| files.text(path).unwrap().to_string()), ["a", "a", "a\u{fffd}"]);
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let root = folder(&[]);
    fs::File::create(root.path().join("big")).unwrap().set_len((256 << 20) + 1).unwrap();
    assert_eq!(Files::folder(root.path()).read("big"), Err(FileError::TooLarge("big".into())));
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_inside_the_folder() {
    let root = folder(&[("secret", "outside"), ("inner/a", "inside")]);
    for (target, link) in [("a", "inner/near"), ("../secret", "inner/far"), ("..", "inner/up"), ("inner", "alias")] {
        std::os::unix::fs::symlink(target, root.path().join(link)).unwrap();
    }
    let files = Files::folder(root.path().join("alias"));
    assert_eq!(&*files.text("near").unwrap(), "inside");
    for path in ["far", "up/secret"] {
        assert_eq!(files.read(path), Err(FileError::Outside(path.into())));
    }
}

#[test]
fn no_path_reads_a_file_outside_the_folder() {
    let root = folder(&[("file", "outside"), ("inner/file", "inside"), ("inner/sub/file", "inside")]);
    let files = Files::folder(root.path().join("inner"));
    let absolute = root.path().display().to_string();
    let steps = ["..", "..", ".", "", "sub", "inner", "%2e%2e", "%252e%252e", "C:", "\0", &absolute].map(String::from);
    let separators = vec!["/", "/", "/", "\\", "%2f", "%5c"];
    let step = (prop::sample::select(steps.to_vec()), prop::sample::select(separators));
    let outcome = TestRunner::new(crate::seeded()).run(&prop::collection::vec(step, 0..4), |steps| {
        let path = steps.into_iter().map(|(name, separator)| name + separator).collect::<String>() + "file";
        for bytes in [files.read(&path), files.read_url_path(&path)].into_iter().flatten() {
            prop_assert_eq!(&*bytes, b"inside");
        }
        Ok(())
    });
    outcome.unwrap();
}
