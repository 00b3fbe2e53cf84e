//! What a downloaded file is called.

use crate::net::{Response, type_of_file};
use percent_encoding::percent_decode_str;
use url::Url;

pub(super) const FOLDER: &str = "/home/user/Downloads";

/// The extensions of the types whose subtype is not their extension. The first is the one that Chromium adds.
const EXTENSIONS: &[(&str, &[&str])] = &[
    ("application/gzip", &["gz", "tgz"]),
    ("audio/mpeg", &["mp3"]),
    ("text/calendar", &["ics"]),
    ("text/javascript", &["js", "mjs"]),
    ("text/markdown", &["md", "markdown"]),
    ("text/plain", &["txt", "text"]),
];

fn is_illegal(character: char) -> bool {
    character.is_control() || "\"*/:<>?\\|".contains(character)
}

fn is_illegal_at_an_end(character: char) -> bool {
    character.is_whitespace() || matches!(character, '.' | '~')
}

/// Whether a path stays in the folder, and would be harmless on any system.
pub(super) fn is_safe(path: &str) -> bool {
    let is_safe_part = |part: &str| {
        let lower = part.to_ascii_lowercase();
        let stem = lower.split('.').next().unwrap_or_default();
        let is_port = matches!(stem.as_bytes(), [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']);
        let is_device = is_port || matches!(stem, "aux" | "clock$" | "con" | "nul" | "prn");
        let is_for_the_shell = matches!(split(&lower).1, ".lnk" | ".local" | ".scf" | ".url");
        !(is_device || is_for_the_shell || part.contains(is_illegal)) && part.trim_matches(is_illegal_at_an_end) == part
    };
    let name = path.rsplit('/').next().unwrap_or_default();
    !path.starts_with('/') && !matches!(name, "" | ".") && path.split('/').filter(|it| *it != ".").all(is_safe_part)
}

/// A path before its extension, and the extension with its dot.
fn split(path: &str) -> (&str, &str) {
    let dot = path.rfind('.').filter(|dot| !path[*dot..].contains('/'));
    path.split_at(dot.map_or(path.len(), |dot| if path[..dot].ends_with(".tar") { dot - ".tar".len() } else { dot }))
}

/// The extension that a file of this type should have, unless its path has a fitting one.
fn missing_extension<'a>(path: &str, mime: &'a str) -> Option<&'a str> {
    if let Some((_, extensions)) = EXTENSIONS.iter().find(|(listed, _)| *listed == mime) {
        let present = path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        return Some(extensions[0]).filter(|_| !extensions.contains(&present.as_str()));
    }
    let subtype = mime.split(['/', '+']).nth(1).filter(|it| *it != "octet-stream")?;
    (type_of_file(&format!("a.{subtype}")) == mime && type_of_file(path) != mime).then_some(subtype)
}

/// A path that the extension chose, with an extension that fits the type.
pub(super) fn fitted(path: &str, mime: &str) -> String {
    let path = path.replace('%', "_");
    match (split(&path), missing_extension(&path, mime)) {
        ((stem, present), Some(extension)) if !present.is_empty() => format!("{stem}.{extension}"),
        _ => path,
    }
}

/// The name that the server gives, or else the link, or else the URL.
pub(super) fn suggested(url: &Url, response: Option<&Response>, by_link: &str, mime: &str) -> String {
    let disposition = response.and_then(|response| response.headers.get("content-disposition")).unwrap_or_default();
    let parameter = |name: &str| disposition.split(';').find_map(|it| it.trim().strip_prefix(name));
    let encoded = parameter("filename*=").and_then(|value| value.rsplit('\'').next());
    let given = encoded.or(parameter("filename=").map(|value| value.trim_matches('"')));
    let by_url = url.path().rsplit('/').next().filter(|_| !matches!(url.scheme(), "about" | "data" | "javascript"));
    let name = [given, Some(by_link), by_url].into_iter().flatten().find(|name| !name.is_empty()).unwrap_or_default();
    let name = percent_decode_str(name).decode_utf8_lossy().replace(is_illegal, "_");
    let name = Some(name.trim_matches(is_illegal_at_an_end)).filter(|name| !name.is_empty()).unwrap_or("download");
    match missing_extension(name, mime) {
        Some(extension) if split(name).1.is_empty() => format!("{name}.{extension}"),
        _ => name.into(),
    }
}

/// The path itself, or else the first of `a (1).txt`, `a (2).txt` and so on that is free.
pub(super) fn unique(path: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (stem, extension) = split(path);
    let numbered = (1..).map(|number: u64| format!("{stem} ({number}){extension}"));
    [path.to_owned()].into_iter().chain(numbered).find(|path| !is_taken(path)).expect("few names are taken")
}
