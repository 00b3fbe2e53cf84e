//! `cargo xtask installs`: installs the last commit as a stranger would, and has each install find a bug.

use crate::npm::npm;
use crate::shell::{self, root};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const LAUNCH: &str = r#"import { launch } from "extsim";
    const browser = await launch({ extension: "night-mode" });
    await browser.clickAction();
    console.log(`badge: ${await browser.badge()}`);
    await browser.close();"#;

pub fn run() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let url = format!("file://{}", root().canonicalize()?.display());
    // Three builds of the same dependencies would only cost time.
    let target = env::var_os("CARGO_TARGET_DIR").map_or(scratch.path().join("target"), PathBuf::from);
    let building = |mut command: Command, folder: &Path| {
        command.current_dir(folder).env("CARGO_TARGET_DIR", &target);
        command
    };

    let project = new_project(scratch.path(), "cargo")?;
    shell::run(building(shell::cargo(), &project).args([
        "install",
        "--locked",
        "--root",
        ".",
        "--git",
        &url,
        "extsim-cli",
    ]))?;
    finds_the_bug(Command::new(project.join("bin/extsim")).current_dir(&project))?;
    println!("cargo install --git: works");

    let project = new_project(scratch.path(), "git")?;
    shell::run(building(npm(), &project).args(["install", "--no-audit", "--no-fund", &format!("git+{url}")]))?;
    use_package(&project)?;
    println!("npm install from git: works");

    let tarballs = new_project(scratch.path(), "tarballs")?;
    shell::run(building(shell::command("git"), scratch.path()).args(["clone", "--quiet", &url, "clone"]))?;
    let clone = scratch.path().join("clone");
    shell::run(building(npm(), &clone).args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]))?;
    shell::run(building(npm(), &clone).args(["pack", "--silent", "--pack-destination"]).arg(&tarballs))?;
    let tarball = tarballs.join(format!("extsim-{}.tgz", env!("CARGO_PKG_VERSION")));
    let project = new_project(scratch.path(), "tarball")?;
    shell::run(without_rust(npm(), &project)?.args(["install", "--no-audit", "--no-fund"]).arg(tarball))?;
    use_package(&project)?;
    println!("npm install of a tarball, with no Rust: works");
    Ok(())
}

fn new_project(scratch: &Path, name: &str) -> Result<PathBuf> {
    let project = scratch.join(name);
    fs::create_dir_all(project.join("night-mode"))?;
    fs::write(project.join("package.json"), "{}")?;
    for file in fs::read_dir(root().join("examples/night-mode"))? {
        let file = file?;
        fs::copy(file.path(), project.join("night-mode").join(file.file_name()))?;
    }
    Ok(project)
}

fn without_rust(mut command: Command, project: &Path) -> Result<Command> {
    let path = env::var_os("PATH").context("there is no PATH")?;
    let has_rust = |folder: &PathBuf| {
        ["cargo", "rustc"].iter().any(|it| folder.join(it).with_extension(env::consts::EXE_EXTENSION).exists())
    };
    let path = env::join_paths(env::split_paths(&path).filter(|folder| !has_rust(folder)))?;
    command.current_dir(project).env("PATH", path).env_remove("CARGO");
    Ok(command)
}

fn use_package(project: &Path) -> Result<()> {
    finds_the_bug(without_rust(npm(), project)?.args(["exec", "--offline", "--", "extsim"]))?;
    prints(without_rust(Command::new("node"), project)?.args(["--input-type=module", "--eval", LAUNCH]), 0, "badge: on")
}

fn finds_the_bug(extsim: &mut Command) -> Result<()> {
    prints(extsim.args(["shake", "night-mode"]), 1, "Replay: extsim replay")
}

fn prints(command: &mut Command, status: i32, text: &str) -> Result<()> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(
        output.status.code() == Some(status) && said.contains(text),
        "{command:?} ended with {}:\n{said}",
        output.status
    );
    Ok(())
}
