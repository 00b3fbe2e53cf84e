//! The table of the globals that are simulated. Each is built when a script first touches it.

use crate::page::frames;
use crate::scope::{Kind, Scope};
use crate::singleton::singleton;
use crate::stores::{self, idb};
use crate::{
    abort, base64, clone, console, crypto, dom, encoding, event, exception, fetch, intl, location, navigator, page,
    performance, report, timers, url, url_search_params, worker,
};
use extsim_realm::{Attributes, Interface, Member, Native, define_lazy, define_members};
use rquickjs::atom::PredefinedAtom;
use rquickjs::{Ctx, IntoJs, Object, Result, Value};
use std::rc::Rc;

/// Which scopes have a global. A bare scope chooses among those that are `Everywhere`.
#[derive(Clone, Copy, PartialEq)]
enum Exposed {
    Everywhere,
    /// Workers and windows that are secure contexts.
    Secure,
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
    (Everywhere, Class(&event::CUSTOM_EVENT.interface)),
    (Everywhere, Class(&event::CLOSE_EVENT.interface)),
    (Everywhere, Class(&event::MESSAGE_EVENT.interface)),
    (Everywhere, Class(&event::PROGRESS_EVENT.interface)),
    (Everywhere, Class(&event::ERROR_EVENT.interface)),
    (Everywhere, Class(&event::EVENT)),
    (Everywhere, Class(&event::EVENT_TARGET)),
    (Everywhere, Class(&event::PROMISE_REJECTION_EVENT.interface)),
    (Everywhere, Class(&exception::DOM_EXCEPTION)),
    (Everywhere, Class(&crate::channels::BROADCAST_CHANNEL)),
    (Everywhere, Class(&crate::channels::MESSAGE_CHANNEL)),
    (Everywhere, Class(&crate::channels::MESSAGE_PORT)),
    (Everywhere, Class(&crate::scheduler::SCHEDULER)),
    (Everywhere, Lazy("scheduler", |ctx| singleton(ctx, &crate::scheduler::SCHEDULER))),
    (Everywhere, Class(&fetch::FILE_READER)),
    (Secure, Class(&fetch::CACHE)),
    (Secure, Class(&fetch::CACHE_STORAGE)),
    (Secure, Lazy("caches", fetch::caches)),
    (Secure, Class(&stores::STORAGE_MANAGER)),
    (Secure, Class(&crate::locks::LOCK)),
    (Secure, Class(&crate::locks::LOCK_MANAGER)),
    (Secure, Class(&crate::subtle::CRYPTO_KEY)),
    (Secure, Class(&crate::subtle::SUBTLE_CRYPTO)),
    (Everywhere, Class(&crypto::CRYPTO)),
    (Everywhere, Class(&encoding::TEXT_DECODER)),
    (Everywhere, Class(&encoding::TEXT_ENCODER)),
    (Everywhere, Class(&fetch::BLOB)),
    (Everywhere, Class(&fetch::FILE)),
    (Everywhere, Class(&fetch::FORM_DATA)),
    (Everywhere, Class(&fetch::HEADERS)),
    (Everywhere, Class(&fetch::REQUEST)),
    (Everywhere, Class(&fetch::RESPONSE)),
    (Everywhere, Class(&crate::trusted_types::FACTORY)),
    (Everywhere, Class(&crate::trusted_types::HTML)),
    (Everywhere, Class(&crate::trusted_types::POLICY)),
    (Everywhere, Class(&crate::trusted_types::SCRIPT)),
    (Everywhere, Class(&crate::trusted_types::SCRIPT_URL)),
    (Everywhere, Lazy("trustedTypes", crate::trusted_types::build)),
    (Secure, Class(&crate::user_agent::USER_AGENT_DATA)),
    (Everywhere, Class(&url::URL)),
    (Everywhere, Class(&url_search_params::URL_SEARCH_PARAMS)),
    (Everywhere, Class(&idb::CURSOR)),
    (Everywhere, Class(&idb::CURSOR_WITH_VALUE)),
    (Everywhere, Class(&idb::DATABASE)),
    (Everywhere, Class(&idb::FACTORY)),
    (Everywhere, Class(&idb::INDEX)),
    (Everywhere, Class(&idb::KEY_RANGE)),
    (Everywhere, Class(&idb::OBJECT_STORE)),
    (Everywhere, Class(&idb::OPEN_REQUEST)),
    (Everywhere, Class(&idb::RECORD)),
    (Everywhere, Class(&idb::REQUEST)),
    (Everywhere, Class(&idb::TRANSACTION)),
    (Everywhere, Class(&idb::VERSION_CHANGE_EVENT.interface)),
    (Everywhere, Class(&stores::STRING_LIST)),
    (Everywhere, Lazy("indexedDB", |ctx| singleton(ctx, &idb::FACTORY))),
    (Everywhere, AsyncFunction("fetch", 1, fetch::fetch)),
    (Everywhere, Function("atob", 1, base64::atob)),
    (Everywhere, Function("btoa", 1, base64::btoa)),
    (Everywhere, Function("structuredClone", 1, clone::structured_clone)),
    (Everywhere, Lazy("crypto", |ctx| singleton(ctx, &crypto::CRYPTO))),
    (Everywhere, Function("clearInterval", 0, timers::clear)),
    (Everywhere, Function("clearTimeout", 0, timers::clear)),
    (Everywhere, Function("queueMicrotask", 1, timers::queue_microtask)),
    (Everywhere, Function("reportError", 1, report::report_error)),
    (Everywhere, Function("setInterval", 1, timers::set_interval)),
    (Everywhere, Function("setTimeout", 1, timers::set_timeout)),
    (Everywhere, Class(&performance::ENTRY)),
    (Everywhere, Class(&performance::ENTRY_LIST)),
    (Everywhere, Class(&performance::OBSERVER)),
    (Everywhere, Class(&performance::MARK)),
    (Everywhere, Class(&performance::MEASURE)),
    (Everywhere, Class(&performance::PERFORMANCE)),
    (Everywhere, Lazy("Intl", intl::build)),
    (Everywhere, Lazy("console", console::build)),
    (Everywhere, Lazy("crossOriginIsolated", |ctx| false.into_js(ctx))),
    (Everywhere, Lazy("isSecureContext", |ctx| Scope::of(ctx).is_secure().into_js(ctx))),
    (Everywhere, Lazy("origin", |ctx| Scope::of(ctx).origin().into_js(ctx))),
    (Everywhere, Lazy("performance", performance::build)),
    (Everywhere, Lazy("self", global_object)),
    (Worker, AsyncFunction("skipWaiting", 0, worker::skip_waiting)),
    (Worker, Class(&location::WORKER_LOCATION)),
    (Worker, Class(&navigator::WORKER_NAVIGATOR)),
    (Worker, Class(&worker::CLIENTS)),
    (Worker, Class(&worker::EXTENDABLE_EVENT)),
    (Worker, Class(&worker::GLOBAL_SCOPE)),
    (Worker, Class(&worker::INSTALL_EVENT)),
    (Worker, Class(&worker::REGISTRATION)),
    (Worker, Class(&worker::SERVICE_WORKER)),
    (Worker, Class(&worker::WORKER_GLOBAL_SCOPE)),
    (Worker, Function("importScripts", 0, worker::import_scripts)),
    (Worker, Lazy("clients", |ctx| singleton(ctx, &worker::CLIENTS))),
    (Worker, Lazy("location", |ctx| singleton(ctx, &location::WORKER_LOCATION))),
    (Worker, Lazy("navigator", |ctx| singleton(ctx, &navigator::WORKER_NAVIGATOR))),
    (Worker, Lazy("registration", |ctx| singleton(ctx, &worker::REGISTRATION))),
    (Worker, Lazy("serviceWorker", |ctx| singleton(ctx, &worker::SERVICE_WORKER))),
    (Window, Class(&frames::HISTORY)),
    (Window, Class(&crate::idle::IDLE_DEADLINE)),
    (Window, Function("cancelIdleCallback", 1, crate::idle::cancel)),
    (Window, Function("requestIdleCallback", 1, crate::idle::request)),
    (Window, Lazy("clientInformation", |ctx| singleton(ctx, &navigator::NAVIGATOR))),
    (Window, Lazy("webkitURL", |ctx| Ok(url::URL.class(ctx)?.into_value()))),
    (Window, Class(&frames::LOCATION)),
    (Window, Function("blur", 0, |call| call.undefined())),
    (Window, Function("close", 0, frames::close)),
    (Window, Function("focus", 0, frames::focus)),
    (Window, Function("open", 0, frames::open)),
    (Window, Function("postMessage", 1, frames::post_message)),
    (Window, Lazy("history", |ctx| singleton(ctx, &frames::HISTORY))),
    (Window, Class(&navigator::NAVIGATOR)),
    (Window, Class(&page::WINDOW)),
    (Window, Class(&stores::STORAGE)),
    (Window, Function("getSelection", 0, dom::get_selection)),
    (Window, Lazy("Audio", dom::elements::factories::audio)),
    (Window, Lazy("Image", dom::elements::factories::image)),
    (Window, Lazy("Option", dom::elements::factories::option)),
    (Window, Lazy("customElements", dom::custom::global)),
    (
        Window,
        Lazy("document", |ctx| dom::wrap(ctx, page::Page::of(ctx).expect("it is a window").document()).map(Into::into)),
    ),
    (Window, Lazy("frames", global_object)),
    (Window, Lazy("navigator", |ctx| singleton(ctx, &navigator::NAVIGATOR))),
    (Window, Lazy("window", global_object)),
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

/// The interface of this name, if it is simulated.
pub fn class(name: &str) -> Option<&'static Interface> {
    let listed =
        GLOBALS.iter().filter_map(|(_, global)| if let Class(interface) = global { Some(interface) } else { None });
    listed.chain(dom::CLASSES.iter().copied().flatten()).copied().find(|interface| interface.name() == name)
}

pub fn install(ctx: &Ctx<'_>, scope: &Scope) -> Result<()> {
    performance::start_clock(ctx);
    intl::install_methods(ctx)?;
    let object = ctx.globals();
    // QuickJS has one of its own, which a bare scope did not choose.
    object.remove("queueMicrotask")?;
    for (exposed, global) in GLOBALS {
        let is_here = match &scope.kind {
            _ if *exposed == Secure && !scope.is_secure() => false,
            Kind::ServiceWorker(_) => *exposed != Window,
            Kind::Window(..) => *exposed != Worker,
            Kind::Bare(chosen) => *exposed == Everywhere && chosen.iter().any(|name| name == global.name()),
        };
        if is_here {
            let attributes =
                if matches!(global, Class(_) | Lazy("Intl", _)) { Attributes::HIDDEN } else { Attributes::PLAIN };
            define_lazy(&object, global.name(), attributes, move |ctx| global.build(ctx))?;
        }
    }
    let interface = match scope.kind {
        Kind::ServiceWorker(_) => &worker::GLOBAL_SCOPE,
        Kind::Window(..) => {
            dom::CLASSES.iter().copied().flatten().try_for_each(|class| class.expose(ctx))?;
            define_members(&object, "Window", frames::OF_WINDOW)?;
            define_members(&object, "Window", &[event::WINDOW_EVENT])?;
            crate::style::install(ctx)?;
            define_members(&object, "Window", crate::dialogs::OF_WINDOW)?;
            if scope.is_secure() {
                crate::interaction::CLIPBOARD.expose(ctx)?;
            }
            define_members(&object, "Window", stores::OF_WINDOW)?;
            &page::WINDOW
        }
        Kind::Bare(_) => return Ok(()),
    };
    crate::streams::install(ctx)?;
    // QuickJS gives the global a tag of its own, which would hide the interface's.
    object.remove(PredefinedAtom::SymbolToStringTag)?;
    interface.adopt(&object, Rc::new(())).map(drop)
}
