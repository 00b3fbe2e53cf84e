use crate::project::{Project, Run, extsim, repository};
use std::fs;

/// The first block of a language in a Markdown file.
fn block(file: &str, language: &str) -> String {
    let text = fs::read_to_string(repository().join(file)).unwrap().replace('\r', "");
    text.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0.into()
}

#[test]
fn the_readmes_command_prints_what_the_readme_shows() {
    let commands = block("README.md", "sh");
    let args = commands.lines().find_map(|line| line.strip_prefix("cargo run --release -- ")).unwrap();
    let run = Run::of(&mut extsim(&repository(), args)).exits(1);
    assert_eq!(run.stdout.replace('\\', "/"), block("README.md", "text"));
}

#[test]
fn the_manuals_command_prints_what_the_manual_shows() {
    let run = Run::of(&mut extsim(&repository(), "run examples/read-later")).exits(0);
    assert_eq!(run.stdout.replace('\\', "/"), block("docs/cli.md", "text"));
}

#[test]
fn the_manuals_config_file_is_valid() {
    let project = Project::with_worker("").file("extsim.json", block("docs/cli.md", "jsonc"));
    project.file("fixtures/site/index.html", "").file("fixtures/feed.xml", "").run("ext").exits(0);
}
