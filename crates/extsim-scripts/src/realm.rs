//! One guest. It has an engine of its own, so that a limit ends nothing else, unless it shares a page.

use crate::host::Host;
use crate::{Hit, Options, Report, World, coverage, document};
use extsim_realm::rquickjs::{Ctx, Value};
use extsim_realm::{Attributes, Chunk, Engine, Script, compile_script, define_lazy, describe, to_string};
use extsim_web::{Guest, Page, Policy, Scope};
use std::rc::Rc;
use url::Url;

const GLOBALS: &[&str] = &["console"];
const GLOBALS_WITH_CLOCK: &[&str] =
    &["console", "performance", "setTimeout", "setInterval", "clearTimeout", "clearInterval"];

static WASM: Chunk = Chunk::new("wasm.js", include_str!("wasm.js"));

thread_local! {
    static SCOPES: [Scope; 2] = [GLOBALS, GLOBALS_WITH_CLOCK]
        .map(|globals| restrict(Scope::bare(Url::parse("about:blank").expect("it is a URL"), globals)));
}

fn restrict(scope: Scope) -> Scope {
    scope.with_policy(Policy::Harness).refuse_eval_saying("Code generation from strings disallowed for this context")
}

/// Why a realm cannot go on.
pub(crate) enum Fault {
    /// Source did not compile, or a limit struck.
    Refused(String),
    /// A bootstrap threw this.
    Threw(String),
    /// The timer of this ID did.
    Timer(i32, String),
}

impl Fault {
    /// The exception that is being thrown.
    pub fn caught(ctx: &Ctx<'_>) -> Fault {
        Fault::Threw(text_of(&ctx.catch()))
    }

    fn limit(message: &str) -> Fault {
        Fault::Refused(format!("Error: {message}"))
    }

    pub fn cause(&self) -> &str {
        let (Fault::Refused(cause) | Fault::Threw(cause) | Fault::Timer(_, cause)) = self;
        cause
    }
}

/// `String(value)`, or a description if that throws.
pub(crate) fn text_of(value: &Value<'_>) -> String {
    to_string(value).unwrap_or_else(|_| {
        value.ctx().catch();
        describe(value).message
    })
}

pub(crate) struct Realm {
    guest: Guest,
    engine: Engine,
    pub page: Option<Page>,
    pub host: Rc<Host>,
    counts_coverage: bool,
}

impl Realm {
    pub fn new(options: &Options, host: Host, page: Option<Page>, world: World) -> Result<Realm, Fault> {
        let (has_clock, host) = (host.clock.is_some(), Rc::new(host));
        let (engine, scope) = match &page {
            Some(page) => (page.group().engine().clone(), restrict(document::scope(page, world))),
            None => (Engine::new(options.limits), SCOPES.with(|scopes| scopes[usize::from(has_clock)].clone())),
        };
        let guest = Guest::new(&engine, host.clone(), scope).map_err(|dead| Fault::limit(&dead.0.message))?;
        let realm = Realm { guest, engine, page, host, counts_coverage: options.coverage };
        realm.enter(|ctx| {
            let wasm = define_lazy(&ctx.globals(), "WebAssembly", Attributes::HIDDEN, |ctx| WASM.load(ctx));
            let wasm = wasm
                .and_then(|()| if realm.page.is_some() && !has_clock { document::refuse_timers(ctx) } else { Ok(()) });
            // Loaded before a script can replace `Proxy`.
            let counters = || options.coverage.then(|| coverage::COUNTERS.load(ctx)).transpose();
            wasm.and_then(|()| counters()).map(drop).map_err(|_| Fault::caught(ctx))
        })?;
        Ok(realm)
    }

    /// Runs `body` and then all microtasks.
    pub fn enter<T>(&self, body: impl FnOnce(&Ctx<'_>) -> Result<T, Fault>) -> Result<T, Fault> {
        let Some(ended) = self.guest.run(|ctx| Ok(body(ctx))) else {
            return Err(Fault::limit(&self.engine.death().expect("only a limit stops an entry").message));
        };
        self.page.iter().for_each(Page::tidy);
        let value = ended?;
        self.host.failed_timer.get().map_or(Ok(value), |(id, cause)| Err(Fault::Timer(*id, cause.clone())))
    }

    pub fn compile(&self, ctx: &Ctx<'_>, name: &str, source: &str) -> Result<Script, Fault> {
        let script = compile_script(ctx, name, source).map_err(|_| Fault::Refused(text_of(&ctx.catch())))?;
        if self.counts_coverage {
            coverage::supply(ctx, &self.host, source).map_err(|_| Fault::caught(ctx))?;
        }
        Ok(script)
    }

    /// Takes what has happened since the last report.
    pub fn report(&self) -> Report {
        let hit = |(path, count): (String, u64)| Hit { path: path.split(' ').map(Into::into).collect(), count };
        Report {
            coverage: self.host.hits.take().into_iter().map(hit).collect(),
            console: self.host.console.take(),
            finished: self.host.finished.take(),
            ..Report::default()
        }
    }
}

impl Drop for Realm {
    fn drop(&mut self) {
        self.host.clock.iter().for_each(|(clock, place)| clock.clear_all(place));
    }
}
