//! The files that a manifest names. They are noted while it is read, and looked for afterwards.

use std::path::Path;

use serde::de::IgnoredAny;

use crate::files::{FileError, Files, decode_url_path, normalize};
use crate::json::{self, Document, Node};

/// File types that a bundler must turn into JavaScript first.
const SOURCE_TYPES: [&str; 7] = ["ts", "tsx", "mts", "cts", "jsx", "vue", "svelte"];
const IMAGE_TYPES: [&str; 9] = ["avif", "bmp", "gif", "ico", "jpeg", "jpg", "png", "svg", "webp"];

pub(super) const PLAIN_PATH: &str = "give the path from the folder of manifest.json, with / between names and no ..";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    Worker,
    ContentScript,
    Icon,
    Page,
    /// A page that Chromium does not look for until it is opened.
    LatePage,
    Rules,
    Schema,
}

#[derive(Default)]
pub(crate) struct References<'a>(Vec<(Node<'a>, String, Use)>);

impl<'a> References<'a> {
    /// Notes a file path, and returns it in its plain form.
    pub(super) fn file(&mut self, node: &Node<'a>, usage: Use) -> Option<String> {
        let text = node.string()?;
        let path = normalize(text).ok().filter(|path| !path.is_empty() && is_plain(text));
        match &path {
            Some(path) => self.0.push((node.clone(), path.clone(), usage)),
            None => node.error(format!("\"{text}\" is not a path inside the extension"), PLAIN_PATH),
        }
        path
    }

    /// Notes a relative URL, and returns the path of its file.
    pub(super) fn url(&mut self, node: &Node<'a>, usage: Use) -> Option<String> {
        let text = node.string()?;
        let Some(path) = url_file(text) else {
            let fix = "name a file of the extension, from the folder of manifest.json";
            node.error(format!("\"{text}\" is not a file of the extension"), fix);
            return None;
        };
        self.0.push((node.clone(), path.clone(), usage));
        Some(path)
    }

    pub(super) fn icon(&mut self, node: &Node<'a>) {
        match node.value.and_then(|value| value.as_str()) {
            Some(path) if !path.is_empty() && is_plain(path) && !has_type(path, &IMAGE_TYPES) => {
                node.warn(format!("{path} is ignored: its name is not that of an image"), "use a .png file");
            }
            _ => drop(self.file(node, Use::Icon)),
        }
    }

    /// Notes an object from sizes to icons.
    pub(super) fn icons(&mut self, icons: &Node<'a>) {
        for (size, node) in icons.entries() {
            if !size.parse().is_ok_and(|pixels: u32| (1..=2048).contains(&pixels)) {
                node.error(format!("\"{size}\" is not an icon's size"), "give its width in pixels, such as \"128\"");
            }
            self.icon(&node);
        }
    }

    /// Checks each file. Returns whether code is missing or uncompiled, as it is in a project that is yet to be built.
    pub fn check(&self, files: &Files) -> bool {
        let mut seems_unbuilt = false;
        for (node, path, usage) in &self.0 {
            let is_code = matches!(usage, Use::Worker | Use::ContentScript);
            if is_code && is_source(path) {
                let fix = "build the extension, and give the folder that the build writes";
                node.error(format!("{path} is source code, which a browser cannot run"), fix);
                seems_unbuilt = true;
            } else if let Err(error) = check_file(files, node, path, *usage) {
                seems_unbuilt |= is_code && matches!(error, FileError::NotFound(_));
                let fix = fix_for(&error, files, path);
                if *usage == Use::LatePage { node.warn(error, fix) } else { node.error(error, fix) }
            }
        }
        seems_unbuilt
    }
}

fn check_file(files: &Files, node: &Node<'_>, path: &str, usage: Use) -> Result<(), FileError> {
    let size = files.size(path)?;
    match usage {
        Use::Icon if size == 0 => node.error(format!("{path} is empty"), "put the image there"),
        Use::ContentScript if !str::from_utf8(&files.read(path)?).is_ok_and(|text| !text.contains(is_noncharacter)) => {
            let fix = "save it as UTF-8; if a bundler wrote it, have it escape all that is not ASCII";
            node.error(format!("{path} is not UTF-8, or holds a noncharacter such as U+FFFF"), fix);
        }
        Use::Rules => node.report(check_rules(path, &files.fetch(path)?).err()),
        Use::Schema => node.report(Document::read(files, path).err()),
        _ => {}
    }
    Ok(())
}

/// A rule file is a list in strict JSON. It can be tens of megabytes, so nothing of it is kept.
fn check_rules(path: &str, bytes: &[u8]) -> Result<(), crate::Problem> {
    let bytes = json::without_mark(bytes);
    let checked = serde_json::from_slice::<Vec<IgnoredAny>>(bytes);
    checked.map(drop).map_err(|error| json::syntax_problem(path, bytes, error.line(), error.column(), &error))
}

fn fix_for(error: &FileError, files: &Files, path: &str) -> String {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let stem = |name: &str| Path::new(name).file_stem().map(|stem| stem.to_ascii_lowercase());
    let mut similar = files.list(folder);
    similar.retain(|other| other != name && stem(other) == stem(name));
    let fix = "add the file, or correct the path, which starts at the folder of manifest.json";
    match (error, similar.iter().find(|other| other.eq_ignore_ascii_case(name) || is_source(other))) {
        (FileError::NotFound(_), Some(other)) if is_source(other) => format!("build it from {folder}{other}"),
        (FileError::NotFound(_), Some(other)) => format!("write \"{folder}{other}\": letter case matters"),
        (FileError::NotFound(_), None) => fix.into(),
        (FileError::Outside(_), _) => "replace the link with a copy of the file".into(),
        (FileError::TooLarge(_), _) => "split the file".into(),
        (FileError::Unreadable { .. }, _) => "check the file's permissions, or pack the archive again".into(),
    }
}

/// The file that a relative URL names. One with a scheme or a host of its own names none.
pub(super) fn url_file(relative: &str) -> Option<String> {
    let root = url::Url::parse("chrome-extension://extension/").ok()?;
    let url = root.join(relative).ok().filter(|url| url.as_str().starts_with(root.as_str()))?;
    normalize(&decode_url_path(url.path())).ok().filter(|path| !path.is_empty())
}

/// Whether Chromium takes `path` as the path of a resource.
pub(super) fn is_plain(path: &str) -> bool {
    !path.starts_with("//") && !path.contains(['\\', ':']) && !path.split('/').any(|name| name == "..")
}

pub(super) fn has_type(path: &str, types: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, suffix)| types.iter().any(|it| it.eq_ignore_ascii_case(suffix)))
}

pub(super) fn is_source(path: &str) -> bool {
    has_type(path, &SOURCE_TYPES)
}

fn is_noncharacter(c: char) -> bool {
    matches!(c, '\u{fdd0}'..='\u{fdef}') || u32::from(c) & 0xfffe == 0xfffe
}
