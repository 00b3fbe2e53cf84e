//! Makes up a story for a plugin.

use super::action::{Action, Fault, PluginStep};
use super::values::{TEXTS, Values};
use extsim::shake::{Kind, Kinds};
use extsim_isolate::Plan;
use extsim_kernel::Random;
use serde_json::Value;

const MOST_MOVES: u64 = 8;
/// Edits keep this much of a file's text, so that a replay file stays small.
const LONGEST_EDIT: usize = 2000;

/// What the plugin offers, and what the user has given it.
pub struct Offer<'a> {
    pub plan: &'a Plan,
    pub commands: &'a [Value],
    pub permissions: &'a [String],
}

struct Generator<'a> {
    offer: &'a Offer<'a>,
    random: Random,
    /// This run's share of the kinds.
    kinds: Vec<Kind>,
    paths: Vec<&'a str>,
    steps: Vec<PluginStep>,
}

pub fn story(offer: &Offer, kinds: &Kinds, seed: u32) -> Vec<PluginStep> {
    let mut random = Random::new(seed.into(), "story");
    let all = [Kind::Faults, Kind::BadAnswers, Kind::Aborts, Kind::Edits, Kind::Grants, Kind::Waits, Kind::Hurry];
    let kinds = all.into_iter().filter(|kind| random.chance(0.6) && kinds.has(*kind)).collect();
    let paths = offer.plan.files.iter().flat_map(|files| files.keys()).map(String::as_str).collect();
    let mut generator = Generator { offer, random, kinds, paths, steps: Vec::new() };
    // Steps collide only if they are about the same file.
    generator.paths = (0..2).filter_map(|_| generator.random.pick(&generator.paths).copied()).collect();
    for _ in 0..=generator.random.up_to(MOST_MOVES - 1) {
        generator.add_move();
    }
    generator.steps
}

impl Generator<'_> {
    fn draws(&mut self, kind: Kind, probability: f64) -> bool {
        self.kinds.contains(&kind) && self.random.chance(probability)
    }

    fn add(&mut self, action: Option<Action>) {
        let at_once = !self.steps.is_empty() && self.draws(Kind::Hurry, 0.3);
        self.steps.extend(action.map(|action| PluginStep { action, at_once }));
    }

    /// Some work, perhaps with a fault waiting for it and something that disturbs it.
    fn add_move(&mut self) {
        if self.draws(Kind::Faults, 0.5) || self.draws(Kind::BadAnswers, 0.2) {
            let fault = self.fault();
            self.add(fault);
        }
        let work = self.work();
        self.add(work);
        if self.draws(Kind::Edits, 0.4) {
            let edit = self.edit();
            self.add(edit);
        }
        if self.draws(Kind::Aborts, 0.3) {
            self.add(Some(Action::Abort));
        }
        if self.draws(Kind::Waits, 0.3) {
            let ms = self.random.on_any_scale(10_000) as u32;
            self.add(Some(Action::Wait { ms }));
        }
        if self.draws(Kind::Grants, 0.2) {
            let held: Vec<_> = self.offer.permissions.iter().filter(|it| self.offer.plan.grants.contains(it)).collect();
            let lost = self.random.pick(&held).filter(|_| self.random.chance(0.6));
            self.add(lost.map(|grant| Action::Revoke { grant: grant.to_string() }));
            let fault = if self.draws(Kind::Faults, 0.4) { self.fault() } else { None };
            self.add(fault);
            self.add(Some(Action::Reactivate));
        }
    }

    fn has(&self, permission: &str) -> bool {
        self.offer.permissions.iter().any(|it| it == permission)
    }

    fn work(&mut self) -> Option<Action> {
        if self.has("diagnostics.publish") && (self.offer.commands.is_empty() || self.random.chance(0.3)) {
            return Some(Action::Diagnose);
        }
        let definition = self.random.pick(self.offer.commands)?;
        let command = definition["id"].as_str()?.to_owned();
        let examples: Vec<_> = self.offer.plan.commands.iter().filter(|(id, _)| *id == command).collect();
        let input = match self.random.pick(&examples).filter(|_| self.random.chance(0.5)) {
            Some((_, input)) => input.clone().unwrap_or_default(),
            None => Values { random: &mut self.random, paths: &self.paths }.input(definition),
        };
        Some(Action::Command { command, input })
    }

    fn fault(&mut self) -> Option<Action> {
        let needs = [
            ("file.read", "workspace.read"),
            ("file.list", "workspace.read"),
            ("file.write", "workspace.write"),
            ("settings.read", "settings.read"),
            ("secret.resolve", "secrets.resolve"),
        ];
        let ports =
            needs.into_iter().filter(|(_, permission)| self.has(permission)).map(|(operation, _)| operation.into());
        let backends = self.offer.plan.backends.keys().map(|name| format!("backend.{name}"));
        let operations: Vec<String> = ports.chain(backends).collect();
        let operation = self.random.pick(&operations)?.clone();
        let delay = Fault::Delay { delay_ms: self.random.on_any_scale(8000) as u32 };
        let fault = if !self.kinds.contains(&Kind::Faults) || self.draws(Kind::BadAnswers, 0.3) {
            Fault::Corrupt
        } else {
            self.random.one_of([Fault::Deny, Fault::Disconnect, Fault::Exhaust, Fault::Drop, delay, delay, delay])
        };
        Some(Action::Fault { operation, fault })
    }

    fn edit(&mut self) -> Option<Action> {
        let plan = self.offer.plan;
        if self.has("document.read") && (!self.has("workspace.read") || self.random.chance(0.5)) {
            return Some(Action::EditDocument { text: self.edited(plan.document.as_ref()?["text"].as_str()?) });
        }
        let path = self.random.pick(&self.paths)?.to_string();
        if self.random.chance(0.25) {
            return Some(Action::DeleteFile { path });
        }
        let text = self.edited(&String::from_utf8_lossy(&plan.files.as_ref()?[&path]));
        Some(Action::EditFile { path, text })
    }

    fn edited(&mut self, text: &str) -> String {
        let kept = if self.random.chance(0.5) { LONGEST_EDIT } else { self.random.on_any_scale(64) as usize - 1 };
        text.chars().take(kept).chain(self.random.one_of(TEXTS).chars()).collect()
    }
}
