//! Finds a script's source map, and names the files that it leads to.

use crate::position::Position;
use extsim_package::{Extension, Files};
use oxc_sourcemap::{OwnedSourceMap, Token};
use percent_encoding::percent_decode_str;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use url::Url;

/// A map may name any file on the machine, so outside the extension only these are ever read.
const SOURCE_TYPES: &[&str] = &["cjs", "cts", "js", "jsx", "mjs", "mts", "svelte", "ts", "tsx", "vue"];

/// A source map that has been found and not parsed.
pub(crate) struct MapText {
    pub json: Arc<str>,
    /// The file that holds it, which its sources are relative to.
    path: String,
}

impl MapText {
    /// The map that a script's last `sourceMappingURL` comment names. A build with hidden maps leaves the comment out,
    /// and puts the map beside the script.
    pub fn of(extension: &Extension, script: &Url, text: &str) -> Option<MapText> {
        let url =
            script.join(&reference_in(text).map_or_else(|| format!("{}.map", script.path()), String::from)).ok()?;
        if let Ok(inline) = data_url::DataUrl::process(url.as_str()) {
            let json = String::from_utf8(inline.decode_to_vec().ok()?.0).ok()?;
            return Some(MapText { json: json.into(), path: path_of(extension, script)? });
        }
        let path = path_of(extension, &url)?;
        Some(MapText { json: extension.files().text(&path).ok()?, path })
    }
}

fn reference_in(script: &str) -> Option<&str> {
    let last_comments = script.trim_end().lines().rev().take(3);
    let mut references = last_comments.filter_map(|line| Some(line.rsplit_once("//# sourceMappingURL=")?.1.trim()));
    references.find(|reference| !reference.contains(['"', '\'', '`']))
}

/// The path of a URL among the extension's files.
pub(crate) fn path_of(extension: &Extension, url: &Url) -> Option<String> {
    let is_own = url.scheme() == extension.scheme() && url.host_str() == Some(extension.id());
    is_own.then(|| percent_decode_str(url.path().trim_start_matches('/')).decode_utf8_lossy().into_owned())
}

/// One segment of a map.
#[derive(Clone, Copy)]
pub(crate) struct Mapping {
    pub generated: Position,
    pub source: usize,
    pub original: Position,
    name: Option<u32>,
}

pub(crate) struct ScriptMap {
    extension: Arc<Extension>,
    map: OwnedSourceMap,
    /// In the order of the generated code.
    tokens: Vec<Token>,
    /// For each source, its path from the extension's folder.
    paths: Vec<String>,
}

impl ScriptMap {
    pub fn parse(extension: &Arc<Extension>, text: &MapText) -> Result<ScriptMap, String> {
        let map = OwnedSourceMap::from_json_string(&text.json).map_err(|error| error.to_string())?;
        let root = map.get_source_root().unwrap_or_default();
        let paths = map.get_sources().map(|it| locate(extension, &text.path, root, it.unwrap_or_default())).collect();
        Ok(ScriptMap { extension: extension.clone(), tokens: map.get_tokens().collect(), paths, map })
    }

    pub fn paths(&self) -> &[String] {
        &self.paths
    }

    /// The segment that covers a place in the generated code.
    pub fn covering(&self, place: Position) -> Option<Mapping> {
        let before = self.tokens.partition_point(|token| generated(token) <= place).checked_sub(1);
        before.and_then(|index| self.mapping(index)).filter(|it| it.generated.line == place.line)
    }

    /// The first segment that starts in a stretch of the generated code.
    pub fn first_within(&self, from: Position, to: Position) -> Option<Mapping> {
        self.mapping(self.tokens.partition_point(|token| generated(token) < from)).filter(|it| it.generated <= to)
    }

    /// What the author called the identifier at a segment.
    pub fn name(&self, mapping: Mapping) -> Option<&str> {
        self.map.get_name(mapping.name?)
    }

    /// Whether the bundler has marked a source as a library.
    pub fn is_ignored(&self, source: usize) -> bool {
        self.map.get_ignore_list().is_some_and(|list| list.contains(&(source as u32)))
    }

    /// A source as the map holds it, or else as it is on the disk.
    pub fn text(&self, source: usize) -> Option<Arc<str>> {
        if let Some(text) = self.map.get_source_content(source as u32) {
            return Some(text.trim_start_matches('\u{feff}').into());
        }
        self.extension.files().text(&self.paths[source]).ok().or_else(|| {
            let path = absolute(&self.extension, &self.paths[source]);
            let is_source = path.is_absolute() && SOURCE_TYPES.contains(&path.extension()?.to_str()?);
            is_source.then_some(Files::folder(path.parent()?))?.text(path.file_name()?.to_str()?).ok()
        })
    }

    fn mapping(&self, index: usize) -> Option<Mapping> {
        let token = self.tokens.get(index)?;
        let source = Some(token.get_source_id()? as usize).filter(|source| *source < self.paths.len())?;
        let original = Position { line: token.get_src_line(), column: token.get_src_col() };
        Some(Mapping { generated: generated(token), source, original, name: token.get_name_id() })
    }
}

fn generated(token: &Token) -> Position {
    Position { line: token.get_dst_line(), column: token.get_dst_col() }
}

/// A source's path from the extension's folder.
fn locate(extension: &Extension, map_path: &str, root: &str, source: &str) -> String {
    let is_complete = root.is_empty() || source.contains("://");
    let source = if is_complete { source.into() } else { format!("{}/{source}", root.trim_end_matches('/')) };
    if let Some(path) =
        Url::parse(&source).ok().filter(|it| it.scheme() == "file").and_then(|it| it.to_file_path().ok())
    {
        return tidy_path(&path);
    }
    let Some((_, rest)) = source.split_once("://") else {
        return tidy_path(&Path::new(map_path).with_file_name("").join(source));
    };
    // As in `webpack://name/./src/a.ts`, the path starts at the project, which is some folder above the build.
    let path = rest.split_once('/').map_or(rest, |(_, path)| path);
    let depth = extension.files().folder_path().and_then(|it| it.ancestors().position(|it| it.join(path).is_file()));
    tidy_path(Path::new(&("../".repeat(depth.unwrap_or(0)) + path)))
}

/// A path from the extension's folder as one from the root, if the extension is in a folder.
pub(crate) fn absolute(extension: &Extension, path: &str) -> PathBuf {
    normalized(&extension.files().folder_path().unwrap_or(Path::new("")).join(path))
}

/// A path with `/` between its parts, and no detour through `.` or `..`.
pub fn tidy_path(path: &Path) -> String {
    normalized(path).to_string_lossy().replace('\\', "/")
}

/// Without `.`, and without `..` but at its start.
fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if result.file_name().is_some() => drop(result.pop()),
            other => result.push(other),
        }
    }
    result
}
