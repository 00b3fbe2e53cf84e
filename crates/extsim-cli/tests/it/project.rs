//! A scratch folder with an extension in `ext/`, and the outcome of running extsim there.

use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_extsim");

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// extsim in `folder`, with arguments that are split at spaces.
pub fn extsim(folder: &Path, args: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.current_dir(folder).args(args.split_whitespace());
    command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    command
}

pub struct Project(TempDir);

impl Project {
    /// `ext/content.js`, which starts empty, runs on `http://a.test`.
    pub fn with_worker(source: &str) -> Project {
        let manifest = json!({
            "manifest_version": 3,
            "name": "Test",
            "version": "1.0",
            "background": { "service_worker": "worker.js" },
            "content_scripts": [{ "matches": ["http://a.test/*"], "js": ["content.js"] }],
            "permissions": ["alarms", "debugger", "storage"],
            "host_permissions": ["https://api.test/*"],
        });
        let project = Project(TempDir::new().unwrap());
        project.file("ext/manifest.json", manifest.to_string()).file("ext/worker.js", source).file("ext/content.js", "")
    }

    pub fn file(self, name: &str, contents: impl AsRef<[u8]>) -> Project {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn command(&self, args: &str) -> Run {
        Run::of(&mut extsim(self.path(), args))
    }

    pub fn run(&self, args: &str) -> Run {
        self.command(&format!("run {args}"))
    }
}

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Run {
        assert_eq!(self.status, Some(status), "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Run {
        assert!(self.stdout.contains(text), "expected {text:?} in\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn refuses_with(self, text: &str) {
        assert!(self.stderr.contains(text), "expected {text:?} in\n{}", self.stderr);
        assert_eq!(self.exits(2).stdout, "");
    }

    pub fn lines(&self) -> impl Iterator<Item = Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap())
    }

    /// One field of each JSON line of a type.
    pub fn field(&self, kind: &str, name: &str) -> Vec<Value> {
        self.lines().filter(|line| line["type"] == kind).map(|line| line[name].clone()).collect()
    }

    pub fn console(&self) -> Vec<Value> {
        self.field("console", "text")
    }
}
