//! The table of the globals that are simulated. Each is built when a script first touches it.

use crate::scope::{Kind, Scope};
use crate::{abort, event, exception, performance, report, timers};
use crate::{base64, clone, crypto, encoding, fetch, url, url_search_params};
use extsim_realm::{Attributes, Interface, Member, Native, define_lazy, define_members};
use rquickjs::{Ctx, Object, Result, Value};

/// Which scopes have a global. A bare scope chooses among those that are `Everywhere`.
#[derive(Clone, Copy, PartialEq)]
enum Exposed {
    Everywhere,
    Worker,
    Window,
}

enum Global {
    Class(&'static Interface),
    /// A function, with the number of arguments that it requires.
    Function(&'static str, u8, Native),
    /// A function that rejects where another would throw.
    AsyncFunction(&'static str, u8, Native),
    /// Any other value, such as `console`.
    Lazy(&'static str, for<'js> fn(&Ctx<'js>) -> Result<Value<'js>>),
}

use Exposed::*;
use Global::*;

static GLOBALS: &[(Exposed, Global)] = &[
    (Everywhere, Class(&abort::ABORT_CONTROLLER)),
    (Everywhere, Class(&abort::ABORT_SIGNAL)),
    (Everywhere, Class(&event::CUSTOM_EVENT)),
    (Everywhere, Class(&event::ERROR_EVENT)),
    (Everywhere, Class(&event::EVENT)),
    (Everywhere, Class(&event::EVENT_TARGET)),
    (Everywhere, Class(&event::PROMISE_REJECTION_EVENT)),
    (Everywhere, Class(&exception::DOM_EXCEPTION)),
    (Everywhere, Class(&crypto::CRYPTO)),
    (Everywhere, Class(&encoding::TEXT_DECODER)),
    (Everywhere, Class(&encoding::TEXT_ENCODER)),
    (Everywhere, Class(&fetch::BLOB)),
    (Everywhere, Class(&fetch::FILE)),
    (Everywhere, Class(&fetch::FORM_DATA)),
    (Everywhere, Class(&fetch::HEADERS)),
    (Everywhere, Class(&fetch::REQUEST)),
    (Everywhere, Class(&fetch::RESPONSE)),
    (Everywhere, Class(&url::URL)),
    (Everywhere, Class(&url_search_params::URL_SEARCH_PARAMS)),
    (Everywhere, AsyncFunction("fetch", 1, fetch::fetch)),
    (Everywhere, Function("atob", 1, base64::atob)),
    (Everywhere, Function("btoa", 1, base64::btoa)),
    (Everywhere, Function("structuredClone", 1, clone::structured_clone)),
    (Everywhere, Lazy("crypto", crypto::crypto)),
    (Everywhere, Function("clearInterval", 0, timers::clear)),
    (Everywhere, Function("clearTimeout", 0, timers::clear)),
    (Everywhere, Function("queueMicrotask", 1, timers::queue_microtask)),
    (Everywhere, Function("reportError", 1, report::report_error)),
    (Everywhere, Function("setInterval", 1, timers::set_interval)),
    (Everywhere, Function("setTimeout", 1, timers::set_timeout)),
    (Everywhere, Lazy("self", global_object)),
];

fn global_object<'js>(ctx: &Ctx<'js>) -> Result<Value<'js>> {
    Ok(ctx.globals().into_value())
}

impl Global {
    fn name(&self) -> &'static str {
        match self {
            Class(interface) => interface.name(),
            Function(name, ..) | AsyncFunction(name, ..) | Lazy(name, _) => name,
        }
    }

    fn build<'js>(&self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        let method = match *self {
            Class(interface) => return Ok(interface.class(ctx)?.into_value()),
            Lazy(_, build) => return build(ctx),
            Function(name, required, native) => Member::method(name, required, native),
            AsyncFunction(name, required, native) => Member::method(name, required, native).promise(),
        };
        let scratch = Object::new(ctx.clone())?;
        define_members(&scratch, Scope::of(ctx).interface_name(), &[method])?;
        scratch.get(self.name())
    }
}

pub fn install(ctx: &Ctx<'_>, scope: &Scope) -> Result<()> {
    performance::start_clock(ctx);
    let object = ctx.globals();
    for (exposed, global) in GLOBALS {
        let is_here = match &scope.kind {
            Kind::ServiceWorker => *exposed != Window,
            Kind::Window => *exposed != Worker,
            Kind::Bare(chosen) => *exposed == Everywhere && chosen.iter().any(|name| name == global.name()),
        };
        if is_here {
            let attributes = if matches!(global, Class(_)) { Attributes::HIDDEN } else { Attributes::PLAIN };
            define_lazy(&object, global.name(), attributes, move |ctx| global.build(ctx))?;
        }
    }
    Ok(())
}
