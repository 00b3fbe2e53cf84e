//! The `chrome` and `browser` objects.
//!
//! What exists and which arguments it takes comes from `extsim-schema`; what it does is up to `extsim-browser`. These
//! bindings only carry values between the two, so a new namespace needs nothing here. The few functions that need
//! more are listed in `hooks.rs`.

mod calls;
mod declarative;
mod events;
mod gesture;
mod hooks;
mod messaging;
mod objects;
mod omnibox;
mod provenance;
mod speech;
mod suggestions;
pub(crate) mod test_api;
pub(crate) mod value;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use extsim_browser::api::{ON_DETERMINING_FILENAME, ON_SPEECH_EVENT};
use extsim_browser::protocol::{ApiError, Downstream, Role, Upstream};
use extsim_browser::{Browser, CallId, ContextId, Grants};
use extsim_package::Extension;
use extsim_realm::{Attributes, ErrorKind, Kept, define, set_state, throw, try_state};
pub use extsim_schema::ContextKind;
use extsim_schema::{Exposure, Member};
use rquickjs::{Ctx, Object, Result, Value};
use serde_json::Value as Json;

use calls::Waiter;
use events::Emitter;
pub use provenance::Provenance;

/// One context's connection to the browser.
pub trait Link {
    /// Sends a message, which arrives in a later task.
    fn send(&self, message: Upstream);
    /// Comes just before a `storage.set` is sent. Finding its provenance takes time, so it is done on request.
    fn note_write(&self, _provenance: &dyn Fn() -> Provenance) {}
    /// Answers a function that is synchronous in Chromium, as `Browser::call_now` does.
    fn call_now(&self, name: &'static str, args: Vec<Json>) -> std::result::Result<Option<Json>, ApiError>;
    /// Whether a test takes the next call of this function, so that it need not be simulated.
    fn intercepts(&self, _name: &str) -> bool {
        false
    }
    /// Whether there is a `chrome.test`.
    fn has_test_api(&self) -> bool {
        false
    }
}

/// Whether a function, named without `chrome.`, has behaviour in the browser or in these bindings.
pub fn simulates_function(name: &str) -> bool {
    extsim_browser::api::simulates_function(name) || hooks::find(name).is_some() || name == hooks::SHADOW_ROOT
}

pub fn context_kind(browser: &Browser, context: ContextId) -> ContextKind {
    if let Some(rules) = browser.user_script_rules(context.world) {
        return if rules.has_messaging { ContextKind::MessagingUserScript } else { ContextKind::UserScript };
    }
    match browser.role(context) {
        Role::Worker => ContextKind::ServiceWorker,
        Role::ExtensionPage => ContextKind::ExtensionPage,
        Role::Offscreen => ContextKind::Offscreen,
        Role::ContentScript => ContextKind::ContentScript,
        Role::WebPage if browser.is_connectable(context) => ContextKind::ConnectablePage,
        Role::WebPage => ContextKind::WebPage,
    }
}

/// Gives a realm its `chrome` and `browser`. Call it before any guest code runs.
pub fn install(
    ctx: &Ctx<'_>,
    context: ContextKind,
    extension: Arc<Extension>,
    grants: &Grants,
    link: Rc<dyn Link>,
) -> Result<()> {
    let manifest_keys = extension.manifest().json.as_object().into_iter().flat_map(|manifest| manifest.keys());
    let exposure = Rc::new(Exposure::new(context, manifest_keys, &grants.permissions));
    let function_to_string: Value = ctx.globals().get::<_, Object>("Object")?.get("toString")?;
    set_state(
        ctx,
        Bindings {
            extension,
            link,
            exposure: RefCell::new(exposure),
            gesture: Default::default(),
            has_regranted: Cell::new(false),
            is_invalidated: Cell::new(false),
            function_to_string: Kept::new(ctx, function_to_string),
            globals: RefCell::default(),
            built: RefCell::default(),
            waiters: RefCell::default(),
            calls_made: Cell::new(0),
            menu_items: Cell::new(0),
            speech_handlers: RefCell::default(),
            warned: RefCell::default(),
        },
    );
    objects::expose_globals(ctx, context != ContextKind::WebPage)
}

/// Acts on a reply, an event, a message or a change of grants, inside a task of the realm. Other messages are not for `chrome`.
pub fn deliver(ctx: &Ctx<'_>, message: Downstream) -> Result<()> {
    let bindings = Bindings::of(ctx)?;
    if let Downstream::Gesture = message {
        bindings.gesture.announce();
        return Ok(());
    }
    bindings.gesture.enter(ctx, &message);
    let outcome = act_on(ctx, &bindings, message);
    bindings.gesture.leave();
    outcome
}

fn act_on(ctx: &Ctx<'_>, bindings: &Bindings, message: Downstream) -> Result<()> {
    match message {
        _ if !bindings.is_valid() => {
            message.bounce().into_iter().for_each(|refusal| bindings.link.send(refusal));
            Ok(())
        }
        Downstream::Channel(port, notice) => messaging::deliver(ctx, port, notice),
        Downstream::Reply { id, name, result } => calls::receive_reply(ctx, id, name, result),
        Downstream::Event { name: ON_DETERMINING_FILENAME, args, .. } => suggestions::ask(ctx, &args[0]),
        Downstream::Event { name: ON_SPEECH_EVENT, args, .. } => speech::deliver(ctx, &args[0]),
        Downstream::Event { name: omnibox::INPUT_CHANGED, args, .. } => omnibox::ask_for_suggestions(ctx, &args),
        Downstream::Event { name, args, subject } => match Emitter::find(ctx, name)?.inspect(Emitter::note_arrival) {
            Some(event) => event.dispatch(&value::all_to_js(ctx, &args)?, &subject).map(drop),
            None => Ok(()),
        },
        Downstream::Grants(grants) => bindings.regrant(ctx, &grants),
        _ => Ok(()),
    }
}

/// Cuts off a content script whose extension has been reloaded or removed. Its calls throw from then on, nothing
/// reaches its callbacks and listeners, and `runtime.id` is undefined.
pub fn invalidate(ctx: &Ctx<'_>) -> Result<()> {
    let bindings = Bindings::of(ctx)?;
    bindings.is_invalidated.set(true);
    bindings.waiters.take();
    for value in bindings.built.borrow().values() {
        Emitter::of(&value.value(ctx)?).inspect(Emitter::clear);
    }
    match bindings.built("runtime") {
        Some(runtime) => define(&runtime.get(ctx)?, "id", Value::new_undefined(ctx.clone()), Attributes::PLAIN),
        None => Ok(()),
    }
}

/// What a realm's `chrome` knows.
struct Bindings {
    extension: Arc<Extension>,
    link: Rc<dyn Link>,
    exposure: RefCell<Rc<Exposure>>,
    gesture: gesture::Gesture,
    has_regranted: Cell<bool>,
    is_invalidated: Cell<bool>,
    function_to_string: Kept,
    /// `chrome` and `browser`, once they are touched.
    globals: RefCell<Vec<(&'static str, Kept)>>,
    /// The namespaces and events that have been touched, by their dotted names.
    built: RefCell<BTreeMap<&'static str, Kept>>,
    waiters: RefCell<BTreeMap<CallId, Waiter>>,
    calls_made: Cell<u32>,
    menu_items: Cell<u32>,
    /// The `onEvent` of each utterance that has not ended, by its `srcId`.
    speech_handlers: RefCell<BTreeMap<u64, Kept>>,
    /// The events that are not simulated and have had their warning.
    warned: RefCell<BTreeSet<&'static str>>,
}

fn invalidated(ctx: &Ctx<'_>) -> rquickjs::Error {
    throw(ctx, ErrorKind::Error, "Extension context invalidated.")
}

impl Bindings {
    /// Throws if the realm has been closed while another still holds one of its functions.
    fn of(ctx: &Ctx<'_>) -> Result<Rc<Self>> {
        try_state(ctx).ok_or_else(|| invalidated(ctx))
    }

    /// Throws if the context has been cut off from its extension.
    fn valid(ctx: &Ctx<'_>) -> Result<Rc<Self>> {
        try_state::<Self>(ctx).filter(|bindings| bindings.is_valid()).ok_or_else(|| invalidated(ctx))
    }

    fn is_valid(&self) -> bool {
        !self.is_invalidated.get()
    }

    fn exposure(&self) -> Rc<Exposure> {
        self.exposure.borrow().clone()
    }

    fn built(&self, path: &str) -> Option<Kept> {
        self.built.borrow().get(path).cloned()
    }

    fn send(&self, message: Upstream) {
        if self.is_valid() {
            self.link.send(message);
        }
    }

    /// For what a script asks for, which may need its user gesture or pass that on.
    fn send_for_script(&self, ctx: &Ctx<'_>, message: Upstream) {
        if self.gesture.accompanies(ctx, &message) {
            self.send(Upstream::Gesture);
        }
        self.send(message);
    }

    fn regrant(&self, ctx: &Ctx<'_>, grants: &Grants) -> Result<()> {
        let before = self.exposure();
        Rc::make_mut(&mut self.exposure.borrow_mut()).set_permissions(&grants.permissions);
        self.has_regranted.set(true);
        for (name, global) in self.globals.borrow().iter() {
            objects::expose_namespaces(&global.get(ctx)?, name, |member: &Member| !member.is_visible(&before))?;
        }
        Ok(())
    }
}
