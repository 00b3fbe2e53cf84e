//! `extsim shake plugin.mjs`: a plugin as the subject of the search.

mod action;
mod generate;
mod values;

use crate::terminal;
use action::{Action, Fault, PluginStep};
use anyhow::{Result, bail};
use extsim::shake::{Kinds, Retelling, Run, Sighting, Story, Subject, Trial};
use extsim::{Choices, Entry, Event, Failure, FailureKind, Time};
use extsim_isolate::{BadInput, News, PERMISSIONS, Plan, Program};
use generate::Offer;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::sync::mpsc::channel;

const SAMPLE_TEXT: &str = "# Notes\nTODO: write them\n";
const SAMPLE_FILES: [(&str, &str); 2] = [("notes.md", SAMPLE_TEXT), ("src/empty.txt", "")];
/// How many runs look for backends that the plugin calls and the user has not mounted.
const SCOUTING_RUNS: u32 = 8;

pub struct PluginSubject {
    program: Program,
    plan: Plan,
    kinds: Kinds,
    /// The plugin's name and version, unless it fails to load.
    pub title: Option<String>,
    commands: Vec<Value>,
    permissions: Vec<String>,
}

enum Told {
    News(Time, News),
    Entry(Entry),
}

impl PluginSubject {
    /// Fills in what the options leave out, and activates the plugin once to see what it offers.
    pub fn new(program: Program, mut plan: Plan, kinds: Kinds) -> Result<PluginSubject> {
        if plan.grants.is_empty() {
            plan.grants = PERMISSIONS.iter().map(|it| it.to_string()).collect();
        }
        plan.files
            .get_or_insert_with(|| SAMPLE_FILES.map(|(path, text)| (path.to_owned(), text.as_bytes().to_vec())).into());
        plan.document.get_or_insert_with(
            || json!({ "uri": "memory:///notes.md", "languageId": "markdown", "text": SAMPLE_TEXT }),
        );
        let mut subject =
            PluginSubject { program, plan, kinds, title: None, commands: Vec::new(), permissions: Vec::new() };

        let example = |(id, input): &(String, Option<Value>)| Action::Command {
            command: id.clone(),
            input: input.clone().unwrap_or_default(),
        };
        let examples: Vec<_> =
            subject.plan.commands.iter().map(|it| PluginStep { action: example(it), at_once: false }).collect();
        let mut ids = subject.plan.commands.iter().map(|(id, _)| id);
        for told in subject.tell(0, &examples, false)?.0 {
            match told {
                Told::News(_, News::Loaded { title }) => subject.title = Some(title),
                Told::News(_, News::Activated { commands, permissions }) => {
                    (subject.commands, subject.permissions) = (commands, permissions)
                }
                Told::News(_, News::Began) => _ = ids.next(),
                Told::News(_, News::Skipped { reason }) => {
                    bail!("--command {}: {reason}", ids.next().map_or("", String::as_str))
                }
                _ => {}
            }
        }
        Ok(subject)
    }

    /// A call to a backend that is not there gets its proper error, and would hide the code behind it in silence.
    pub fn note_missing_backends(&self) {
        let mut missing = BTreeSet::new();
        for seed in (0..SCOUTING_RUNS).filter(|_| self.permissions.iter().any(|it| it == "backend.invoke")) {
            let entries = self.retell(&Story { seed, steps: self.make_up(seed), departures: Vec::new() }).entries;
            for entry in &entries {
                if let Event::Call { name: "backends.invoke" | "job.invokeBackend", args } = &entry.event {
                    missing.extend(args.first().and_then(Value::as_str).map(String::from));
                }
            }
            if entries
                .iter()
                .any(|it| matches!(it.event, Event::Error(Failure { kind: FailureKind::LimitExceeded, .. })))
            {
                break;
            }
        }
        for name in missing.iter().filter(|name| !self.plan.backends.contains_key(*name)) {
            terminal::note(&format!("every call of the backend {name} fails: add --backend {name}=FILE.json"));
        }
    }

    fn make_up(&self, seed: u32) -> Vec<PluginStep> {
        generate::story(
            &Offer { plan: &self.plan, commands: &self.commands, permissions: &self.permissions },
            &self.kinds,
            seed,
        )
    }

    fn tell(&self, seed: u32, steps: &[PluginStep], verbose: bool) -> Result<(Vec<Told>, Time), BadInput> {
        let mut plan = self.plan.clone();
        (plan.seed, plan.verbose) = (seed.into(), verbose);
        let (sender, told) = channel();
        let for_news = sender.clone();
        let news = move |(time, news)| drop(for_news.send(Told::News(time, news)));
        let end =
            plan.perform(&self.program, Some(&json!(steps)), news, move |entry| drop(sender.send(Told::Entry(entry))))?;
        Ok((told.try_iter().collect(), end))
    }
}

impl Subject for PluginSubject {
    type Step = PluginStep;

    fn explore(&self, seed: u32) -> Run<PluginStep> {
        self.perform(Trial { seed, steps: self.make_up(seed), choices: Choices::calm() })
    }

    fn perform(&self, Trial { seed, steps, .. }: Trial<PluginStep>) -> Run<PluginStep> {
        let mut run = Run { story: Story { seed, steps: Vec::new(), departures: Vec::new() }, sightings: Vec::new() };
        let told = self.tell(seed, &steps, false).map_or_else(|error| vec![refusal(error)], |(told, _)| told);
        let mut steps = steps.into_iter();
        for told in told {
            match told {
                Told::News(_, News::Began) => run.story.steps.extend(steps.next()),
                Told::News(_, News::Skipped { .. }) => _ = steps.next(),
                Told::Entry(entry @ Entry { event: Event::Error(_) | Event::Unsupported { .. }, .. }) => {
                    run.sightings.push(Sighting { entry, steps: run.story.steps.len() });
                }
                _ => {}
            }
        }
        run
    }

    fn retell(&self, story: &Story<PluginStep>) -> Retelling {
        let program = self.program.clone();
        let sources = Box::new(move |url: &str| program.text(url));
        let (told, end, divergence) = match self.tell(story.seed, &story.steps, true) {
            Ok((told, end)) => (told, end, None),
            Err(error) => (Vec::new(), Time::ZERO, Some(error.to_string())),
        };
        let mut retelling = Retelling { lines: Vec::new(), entries: Vec::new(), end, divergence, sources };
        let (mut steps, mut told) = (story.steps.iter(), told.into_iter());
        while let Some(next) = told.next() {
            let is_error = |it: &Told| matches!(it, Told::Entry(Entry { event: Event::Error(_), .. }));
            let (time, text) = match next {
                Told::Entry(entry) => {
                    retelling.entries.push(entry);
                    continue;
                }
                Told::News(time, News::Began) => (time, steps.next().map(PluginStep::to_string).unwrap_or_default()),
                Told::News(time, News::Closing) if told.as_slice().iter().any(is_error) => {
                    (time, "deactivate the plugin".into())
                }
                Told::News(time, News::Skipped { reason }) => {
                    retelling.divergence = steps.next().map(|step| format!("cannot {step}: {reason}"));
                    retelling.end = time;
                    break;
                }
                Told::News(..) => continue,
            };
            retelling.lines.push(text.clone());
            retelling.entries.push(entry(time, Event::Step { number: retelling.lines.len(), text }));
        }
        retelling
    }

    fn hint(&self, story: &Story<PluginStep>, _: &Retelling, failure: &Failure) -> Option<&'static str> {
        let fails = |step: &PluginStep| matches!(step.action, Action::Fault { fault, .. } if !matches!(fault, Fault::Delay { .. }));
        match failure.kind {
            FailureKind::Leak => {
                Some("Clear the timer in a `finally` block, in the disposer, or when `context.signal` aborts.")
            }
            FailureKind::PluginFailed
                if failure.message.contains("budget_exceeded") && story.steps.iter().any(fails) =>
            {
                Some(
                    "Something may wait for a call that failed. Settle promises and release locks in a `finally` block.",
                )
            }
            FailureKind::PluginFailed if failure.message.contains("provider_failed: Error") => {
                Some("To refuse on purpose, throw a PluginSdkError. Any other exception counts as a crash.")
            }
            _ => None,
        }
    }
}

fn entry(time: Time, event: Event) -> Entry {
    Entry { event, time, context: "plugin".into(), channel: None }
}

/// The plugin loaded once, so one that does not load under another seed is at fault itself.
fn refusal(error: BadInput) -> Told {
    let failure = Failure { kind: FailureKind::PluginFailed, message: error.to_string(), location: None, stack: None };
    Told::Entry(entry(Time::ZERO, Event::Error(failure)))
}
