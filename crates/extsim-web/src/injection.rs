//! Runs what `scripting.executeScript` sends to a world, and reads its result.

use crate::chrome::value;
use crate::promise::on_settled;
use crate::{Guest, host, is_excused, report_exception};
use extsim_kernel::Event;
use extsim_realm::{describe, run_script};
use extsim_schema::{MAX_SIZE, Refusal, script_result};
use rquickjs::{Ctx, Value};
use serde_json::Value as Json;
use std::rc::Rc;
use std::sync::Arc;
use url::Url;

impl Guest {
    /// Runs classic scripts in order, whatever becomes of each, and calls `done` with the value of the last: awaited,
    /// and null if it failed. `done` is never called if that value never settles or a limit ends the realm.
    pub fn inject(&self, scripts: &[(Url, Arc<str>)], done: impl Fn(Json) + 'static) {
        let Some(((last_url, last_source), earlier)) = scripts.split_last() else { return done(Json::Null) };
        for (url, source) in earlier {
            self.run_script(url, source);
        }
        let done = Rc::new(done);
        let awaited = self.run(|ctx| {
            let done = done.clone();
            on_settled(run_script(ctx, last_url.as_str(), last_source)?, move |ctx, outcome| done(read(ctx, outcome)))
        });
        if awaited.is_none() && !self.is_dead() {
            done(Json::Null);
        }
    }
}

/// Chromium says nothing about a rejection, so it is no failure. It is still worth a warning.
fn read<'js>(ctx: &Ctx<'js>, outcome: Result<Value<'js>, Value<'js>>) -> Json {
    let warn = |problem: String| {
        host(ctx).log(Event::Warning { message: format!("An injected script's result is null, because {problem}") });
    };
    match outcome.map(|value| script_result(&value::Guest(value))) {
        Ok(Ok(json)) => return json,
        Ok(Err(Refusal::Threw(error))) => report_exception(ctx, error),
        Ok(Err(_)) => warn(format!("it is larger than extsim's limit of {} MiB.", MAX_SIZE >> 20)),
        Err(reason) if is_excused(&reason) => {}
        Err(reason) => warn(format!("its promise was rejected: {}", describe(&reason).message)),
    }
    Json::Null
}
