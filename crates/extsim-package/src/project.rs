//! Recognizes a project's sources given in place of its build output.

use std::path::Path;

use crate::files::Files;
use crate::manifest;
use crate::problem::Problem;

/// The names, without their endings, of files that mark a project with a build step.
const MARKERS: [&str; 6] = ["package", "wxt.config", "plasmo.config", "vite.config", "webpack.config", "rollup.config"];
/// Where bundlers write: straight into one of these, or into a folder inside it for each browser.
const OUTPUT_FOLDERS: [&str; 6] = [".output", "dist", "build", "out", "output", "distribution"];
/// Where projects keep a manifest that the build copies.
const SOURCE_FOLDERS: [&str; 5] = ["src", "source", "public", "static", "app"];

/// Why `files`, which the user knows as `root`, hold no manifest, and where to find it.
pub(crate) fn missing_manifest(files: &Files, root: &Path) -> Problem {
    unbuilt(files, root).unwrap_or_else(|| {
        let names = files.list("");
        let misnamed = names.iter().find(|name| name.to_ascii_lowercase().starts_with("manifest."));
        let fix = match (misnamed, names.iter().find(|name| has_manifest(files, name))) {
            (Some(name), _) => format!("if {name} is the manifest, rename it to manifest.json"),
            (_, Some(folder)) => format!("give {}, which has one", root.join(folder).display()),
            _ => "give the folder that holds the extension's manifest.json".into(),
        };
        Problem::new(root.display(), "there is no manifest.json here", fix)
    })
}

/// The refusal for `files` if they are a project, or the folder of sources inside one.
pub(crate) fn unbuilt(files: &Files, root: &Path) -> Option<Problem> {
    let fix = advice(files, root).or_else(|| {
        let project = root.parent().filter(|_| SOURCE_FOLDERS.iter().any(|name| root.ends_with(name)))?;
        advice(&Files::folder(Path::new(".").join(project)), project)
    })?;
    Some(Problem::new(root.display(), "this is a source folder, not a built extension with its manifest.json", fix))
}

fn advice(files: &Files, root: &Path) -> Option<String> {
    let is_marker = |name: &String| name.rsplit_once('.').is_some_and(|(stem, _)| MARKERS.contains(&stem));
    let names = files.list("");
    if !names.iter().any(is_marker) {
        return None;
    }
    let is_wxt = names.iter().any(|name| name.starts_with("wxt.config."));
    let usual = if is_wxt { ".output/chrome-mv3" } else { "dist" };
    Some(match build_folder(files) {
        Some(folder) => format!("give its build output, {}", root.join(folder).display()),
        None => format!("build it (npm run build), and give the folder that the build writes, such as {usual}"),
    })
}

fn build_folder(files: &Files) -> Option<String> {
    let outputs = OUTPUT_FOLDERS.into_iter().flat_map(|output| {
        let inner = files.list(output).into_iter().map(move |name| format!("{output}/{name}"));
        [output.to_owned()].into_iter().chain(inner)
    });
    let is_for_another_browser = |folder: &str| ["firefox", "safari", "mv2"].iter().any(|it| folder.contains(it));
    outputs
        .filter(|folder| has_manifest(files, folder) && !is_for_another_browser(folder))
        .min_by_key(|folder| (!folder.contains("chrom"), folder.contains("dev")))
}

fn has_manifest(files: &Files, folder: &str) -> bool {
    files.exists(&format!("{folder}/{}", manifest::FILE))
}
