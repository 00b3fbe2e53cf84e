//! Runs what `scripting.executeScript` sends to a world, and reads its result.

use crate::chrome::value;
use crate::promise::on_settled;
use crate::surface::run_script;
use crate::unsupported::excuse;
use crate::{Guest, host, report_exception};
use extsim_browser::protocol::ApiError;
use extsim_kernel::Event;
use extsim_realm::describe;
use extsim_schema::{MAX_SIZE, Refusal, script_result};
use rquickjs::{Ctx, Error, Value};
use serde_json::Value as Json;
use std::rc::Rc;
use std::sync::Arc;
use url::Url;

type Outcome = Result<Json, ApiError>;

impl Guest {
    /// Runs classic scripts in order, whatever becomes of each, and calls `done` with the value of the last: awaited,
    /// and null if it failed. If a script stops at something that is not simulated, there is no true result, so `done`
    /// gets that error. It is never called if the value never settles or a limit ends the realm.
    pub fn inject(&self, scripts: &[(Url, Arc<str>)], done: impl Fn(Outcome) + 'static) {
        let done = Rc::new(done);
        for (index, (url, source)) in scripts.iter().enumerate() {
            let is_last = index + 1 == scripts.len();
            let is_answered = self.run(|ctx| match run_script(ctx, url.as_str(), source) {
                Ok(value) if is_last => {
                    let done = done.clone();
                    on_settled(value, move |ctx, settled| done(read(ctx, settled))).map(|()| true)
                }
                Err(Error::Exception) => {
                    let thrown = ctx.catch();
                    done(Err(not_simulated(&thrown).ok_or_else(|| ctx.throw(thrown))?));
                    Ok(true)
                }
                other => other.map(|_| false),
            });
            if is_answered == Some(true) || self.is_dead() {
                return;
            }
        }
        done(Ok(Json::Null));
    }
}

fn not_simulated(thrown: &Value<'_>) -> Option<ApiError> {
    excuse(thrown).map(|name| ApiError::Unsupported(name.to_string()))
}

/// Chromium says nothing about a rejection, so it is no failure. It is still worth a warning.
fn read<'js>(ctx: &Ctx<'js>, settled: Result<Value<'js>, Value<'js>>) -> Outcome {
    let warn = |problem: String| {
        host(ctx).log(Event::Warning { message: format!("An injected script's result is null, because {problem}") });
    };
    match settled.map(|value| script_result(&value::Guest(value))) {
        Ok(Ok(json)) => return Ok(json),
        Ok(Err(Refusal::Threw(error))) => report_exception(ctx, error),
        Ok(Err(_)) => warn(format!("it is larger than extsim's limit of {} MiB.", MAX_SIZE >> 20)),
        Err(reason) => match not_simulated(&reason) {
            Some(error) => return Err(error),
            None => warn(format!("its promise was rejected: {}", describe(&reason).message)),
        },
    }
    Ok(Json::Null)
}
