//! What a search has found, for people and as JSON lines.

use crate::report::{Places, count, heading, headline, json_line};
use crate::settings::Settings;
use crate::status::Status;
use crate::terminal::{BOLD, CYAN, DIM, GREEN, Output, RED, YELLOW, paint, plain};
use extsim::shake::Seen;
use extsim::{Entry, Event, Failure};
use serde_json::{Value, json};
use std::io;
use std::path::PathBuf;

const MOST_LISTED: usize = 20;

/// One cause of failure, shrunk.
pub struct Finding {
    pub entry: Entry,
    pub failure: Failure,
    pub runs: u64,
    pub story: Vec<String>,
    pub hint: Option<&'static str>,
    /// Absent if it could not be saved.
    pub replay: Option<PathBuf>,
    pub places: Places,
}

pub struct Outcome {
    pub runs: u64,
    pub planned_runs: u64,
    pub findings: Vec<Finding>,
    pub hazards: Vec<Seen>,
    pub unsupported: Vec<Seen>,
    pub is_interrupted: bool,
}

impl Finding {
    /// The story, the error at its source line, the hint and the replay command.
    pub fn lines(&self) -> Vec<String> {
        let mut lines: Vec<_> =
            (1..).zip(&self.story).map(|(number, line)| format!("{number}. {}", plain(line))).collect();
        if lines.is_empty() {
            lines.push("It fails as soon as it starts.".into());
        }
        lines.push(String::new());
        let context = paint(CYAN, format!("{}:", plain(&self.entry.context)));
        let message = headline(&self.failure);
        lines.extend(message.lines().enumerate().map(|(index, line)| match index {
            0 => format!("{context} {}", paint(RED, plain(line))),
            _ => plain(line),
        }));
        lines.extend(self.places.evidence(&self.failure));
        lines.push(String::new());
        lines.extend(self.hint.map(|hint| format!("{} {hint}", paint(BOLD, "Hint:"))));
        lines.extend(self.command().map(|command| format!("{} {}", paint(BOLD, "Replay:"), plain(&command))));
        lines
    }

    fn command(&self) -> Option<String> {
        let path = self.replay.as_ref()?.to_string_lossy();
        Some(format!(
            "extsim replay {}{}",
            if path.starts_with('-') { "-- " } else { "" },
            shlex::try_quote(&path).ok()?
        ))
    }

    fn json(&self) -> Value {
        let mut object = json!(self.entry);
        object["type"] = "failure".into();
        (object["runs"], object["story"], object["hint"]) = (self.runs.into(), json!(self.story), json!(self.hint));
        object["replay"] = json!(self.replay.as_ref().map(|path| path.to_string_lossy()));
        object
    }
}

impl Outcome {
    pub fn status(&self) -> Status {
        match () {
            () if !self.findings.is_empty() => Status::Failed,
            () if self.is_interrupted => Status::Interrupted,
            () if !self.unsupported.is_empty() => Status::Unsupported,
            () => Status::Clean,
        }
    }

    pub fn print(&self, title: &str, settings: &Settings) -> io::Result<()> {
        let mut output = Output::new();
        output.print(&if settings.json { self.json() } else { heading(title, settings) + &self.text() });
        output.finish()
    }

    fn json(&self) -> String {
        let counted = |seen: &Seen| {
            let mut object = json!(seen.entry);
            object["runs"] = seen.runs.into();
            object
        };
        let summary = json!({
            "type": "summary",
            "status": self.status() as u8,
            "runs": self.runs,
            "failures": self.findings.len(),
            "warnings": self.hazards.len(),
            "unsupported": self.unsupported.iter().map(text_of).collect::<Vec<_>>(),
            "interrupted": self.is_interrupted,
            "time": 0,
            "context": "browser",
        });
        let others = self.hazards.iter().chain(&self.unsupported).map(counted);
        self.findings.iter().map(Finding::json).chain(others).chain([summary]).map(|it| json_line(&it)).collect()
    }

    fn text(&self) -> String {
        let mut text = String::new();
        for (number, finding) in (1..).zip(&self.findings) {
            let share = paint(DIM, format!("in {} of {}", finding.runs, count(self.runs, "run")));
            text += &format!("{} {share}\n\n", paint(BOLD, format!("Failure {number}")));
            for line in finding.lines() {
                text += format!("  {line}").trim_end();
                text += "\n";
            }
            text += "\n";
        }
        text += &section("Warnings", &self.hazards);
        text += &section("Not simulated", &self.unsupported);

        let verdict = match self.status() {
            Status::Clean => paint(GREEN, "Passed"),
            Status::Failed => paint(RED, "Failed"),
            _ => paint(YELLOW.bold(), "Incomplete"),
        };
        let mut counts = vec![count(self.findings.len() as u64, "failure")];
        let others = [(self.unsupported.len(), "unsupported feature"), (self.hazards.len(), "warning")];
        counts.extend(others.into_iter().filter(|(n, _)| *n > 0).map(|(n, noun)| count(n as u64, noun)));
        let why = match self.is_interrupted {
            _ if self.runs == self.planned_runs => String::new(),
            true => format!(" of {} (interrupted)", self.planned_runs),
            false => format!(" of {} (stopped, since code ran past a limit)", self.planned_runs),
        };
        text + &format!("{verdict}: {} in {}{why}\n", counts.join(", "), count(self.runs, "run"))
    }
}

fn section(title: &str, all: &[Seen]) -> String {
    if all.is_empty() {
        return String::new();
    }
    let line =
        |seen: &Seen| format!("  {}  {}\n", plain(text_of(seen)), paint(DIM, format!("({})", count(seen.runs, "run"))));
    let more = all.len().checked_sub(MOST_LISTED + 1).map(|rest| format!("  and {} more\n", rest + 1));
    format!("{}\n{}\n", paint(BOLD, title), all.iter().take(MOST_LISTED).map(line).chain(more).collect::<String>())
}

pub fn text_of(seen: &Seen) -> &str {
    match &seen.entry.event {
        Event::Hazard { message, .. } => message,
        Event::Unsupported { name, .. } => name,
        _ => "",
    }
}
