//! `shake()`. The other end is `js/src/launch/shake.ts`.

use super::read;
use crate::wire::{Failure, reply};
use extsim::shake::{Kind, Kinds, ScenarioSearch, Search, Trial};
use napi_derive::napi;
use serde::Deserialize;
use serde_json::json;
use std::num::NonZeroU64;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    runs: Option<NonZeroU64>,
    seed: u64,
    with: Vec<String>,
    without: Vec<String>,
}

#[napi]
#[derive(Default)]
pub struct Shaker {
    search: Option<ScenarioSearch>,
    /// For the next browser that is opened with this.
    pub(super) trial: Option<Trial<()>>,
}

#[napi]
impl Shaker {
    #[napi(constructor, catch_unwind)]
    pub fn new() -> Shaker {
        Shaker::default()
    }

    #[napi(catch_unwind)]
    pub fn open(&mut self, options: String) -> String {
        reply(|| {
            let Options { runs, seed, with, without } = read(&options)?;
            let named = |names: Vec<String>| names.iter().map(|it| it.parse()).collect::<Result<Vec<Kind>, _>>();
            let refuse = |problem| Failure::new("TypeError", problem);
            let kinds = Kinds::default().with(named(with).map_err(refuse)?).without(named(without).map_err(refuse)?);
            self.search = Some(ScenarioSearch::new(runs.map_or(Search::default().runs, u64::from), seed, kinds));
            Ok(())
        })
    }

    #[napi(catch_unwind)]
    pub fn prepare_trial(&mut self) -> bool {
        self.trial = self.search.as_mut().and_then(ScenarioSearch::next_trial);
        self.trial.is_some()
    }

    #[napi(catch_unwind)]
    pub fn record_failure(&mut self, departures: String, message: String) -> String {
        reply(|| {
            self.search.as_mut().ok_or("the search is not open")?.record(read(&departures)?, Some(&message));
            Ok(())
        })
    }

    #[napi(catch_unwind)]
    pub fn outcome(&self) -> String {
        reply(|| Ok(self.search.as_ref().map(|it| json!({ "runs": it.runs(), "shortest": it.shortest() }))))
    }
}
