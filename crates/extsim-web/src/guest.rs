//! One realm with its web state.

use crate::host::Host;
use crate::scope::{Kind, Policy, Scope};
use crate::{globals, modules, report, surface};
use extsim_kernel::{Event, pulse};
use extsim_realm::{Dead, Engine, Realm, RealmOptions, Sources, set_state};
use rquickjs::{Ctx, Result};
use std::rc::Rc;
use std::sync::Arc;
use url::Url;

/// A global object with the web's interfaces. Clones are the same realm, which ends when the last one is dropped.
#[derive(Clone)]
pub struct Guest(pub(crate) Rc<Inner>);

pub(crate) struct Inner {
    realm: Realm,
    engine: Engine,
    host: Rc<dyn Host>,
    url: Arc<str>,
}

struct HostSources(Rc<dyn Host>, Policy);

impl Sources for HostSources {
    fn now(&self) -> f64 {
        (self.0.epoch() + self.0.now().as_millis_f64()).floor()
    }

    fn random(&self) -> f64 {
        self.0.random()
    }

    fn zone(&self) -> Option<&dyn extsim_realm::LocalZone> {
        Some(self.0.time_zone()?)
    }

    fn has_local_time(&self) -> bool {
        self.1 == Policy::Harness
    }
}

impl Guest {
    /// Fails if the engine has gone past a limit.
    pub fn new(engine: &Engine, host: Rc<dyn Host>, scope: Scope) -> std::result::Result<Guest, Dead> {
        let mut options = RealmOptions::new(Rc::new(HostSources(host.clone(), scope.policy)));
        if let Some(message) = &scope.eval_refusal {
            options = options.refuse_eval(message);
        }
        let (realm, url) = (engine.realm(options)?, scope.url().as_str().into());
        let outcome = realm.enter(|ctx| {
            set_state(ctx, host.clone());
            let scope = set_state(ctx, scope.clone());
            report::install(ctx);
            modules::install(ctx, &scope);
            globals::install(ctx, &scope)
        });
        if let Some(problem) = outcome.problems.into_iter().next() {
            return Err(Dead(problem.failure));
        }
        let guest = Guest(Rc::new(Inner { realm, engine: engine.clone(), host, url }));
        if let Kind::Window(page, world) = &scope.kind {
            page.add_world(*world, &guest);
        }
        Ok(guest)
    }

    /// Runs one task and its microtasks, and logs each failure to the host of the realm that it belongs to. Gives
    /// `None` if `task` failed. On a dead engine it does nothing.
    pub fn run<T>(&self, task: impl for<'js> FnOnce(&Ctx<'js>) -> Result<T>) -> Option<T> {
        if self.is_dead() {
            return None;
        }
        let outcome = pulse::during(&self.0.url, || self.0.realm.enter(task));
        self.log_problems(outcome.problems);
        outcome.value
    }

    /// Only what the realms could not report themselves arrives here, which is a limit.
    fn log_problems(&self, problems: Vec<extsim_realm::Problem>) {
        for mut failure in problems.into_iter().map(|problem| problem.failure) {
            if failure.location.is_none() {
                failure.message = format!("{} (in {})", failure.message, self.0.url);
            }
            self.0.host.log(Event::Error(failure));
        }
    }

    /// Runs a classic script as one task, and says whether it ran to its end.
    pub fn run_script(&self, url: &Url, source: &str) -> bool {
        self.run(|ctx| surface::run_script(ctx, url.as_str(), source).map(drop)).is_some()
    }

    /// Reads a module and its imports from the host, runs them as one task, and says whether they ran to their end.
    pub fn run_module(&self, url: &Url) -> bool {
        self.run(|ctx| modules::run(ctx, url, None)).is_some_and(|ended| ended.get())
    }

    /// As [`run_module`](Guest::run_module), for a `<script type="module">` that holds its own text.
    pub fn run_inline_module(&self, url: &Url, source: &str) -> bool {
        self.run(|ctx| modules::run(ctx, url, Some(source))).is_some_and(|ended| ended.get())
    }

    /// Whether its engine has gone past a limit, and so runs nothing more.
    pub fn is_dead(&self) -> bool {
        self.0.engine.death().is_some()
    }

    pub(crate) fn engine(&self) -> &Engine {
        &self.0.engine
    }

    pub fn realm(&self) -> &Realm {
        &self.0.realm
    }
}
