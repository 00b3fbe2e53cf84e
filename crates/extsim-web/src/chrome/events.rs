//! Event objects, such as `chrome.tabs.onCreated` and a port's `onMessage`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::LazyLock;

use extsim_browser::protocol::{Subject, Upstream};
use extsim_browser::{api, late_listener};
use extsim_kernel::Event as Logged;
use extsim_realm::{Attributes, Call, Host, Interface, caller_location, charge, define, own_value, to_string};
use extsim_schema::Event;
use rquickjs::function::Rest;
use rquickjs::{Ctx, Function, Object, Result, Value};
use serde_json::Value as Json;

use super::Bindings;
use super::objects::{illegal_invocation, value_of};
use super::value::{guests, refuse};
use crate::{Scope, host, report_exception};

const METHODS: [(&str, extsim_realm::Native); 5] = [
    ("addListener", add_listener),
    ("removeListener", remove_listener),
    ("hasListener", has_listener),
    ("hasListeners", has_listeners),
    ("dispatch", dispatch),
];

static EVENT: Interface = Interface::new("Event").finish(|ctx, prototype| {
    METHODS.iter().try_for_each(|&(name, native)| {
        define(prototype, name, extsim_realm::function(ctx, name, 0, native)?.into_value(), Attributes::HIDDEN)
    })
});

struct State {
    /// `None` for an event that the browser does not know by name.
    name: Option<&'static str>,
    schema: &'static Event,
    /// The filter of each listener. The listener itself is in the slot with the same index, so that it is traced.
    filters: RefCell<Vec<Option<Json>>>,
    history: Cell<History>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum History {
    #[default]
    Unused,
    /// It has come, and has never had a listener.
    Missed,
    Listened,
}

/// An event object.
#[derive(Clone)]
pub(crate) struct Emitter<'js> {
    host: Host<'js>,
    state: Rc<State>,
}

impl<'js> Emitter<'js> {
    /// A new event that belongs to an object, such as a port.
    pub fn anonymous(ctx: &Ctx<'js>) -> Result<Self> {
        static PLAIN: LazyLock<Event> = LazyLock::new(Event::default);
        Self::new(ctx, None, &PLAIN)
    }

    pub(super) fn named(ctx: &Ctx<'js>, name: &'static str, schema: &'static Event) -> Result<Self> {
        Self::new(ctx, Some(name), schema)
    }

    fn new(ctx: &Ctx<'js>, name: Option<&'static str>, schema: &'static Event) -> Result<Self> {
        let state = Rc::new(State { name, schema, filters: RefCell::default(), history: Cell::default() });
        let (host, prototype) = (EVENT.create(ctx, state.clone())?, EVENT.prototype(ctx)?);
        // In Chromium they are the object's own, so `Object.keys` and spreading find them.
        for (name, method) in METHODS.iter().filter_map(|(name, _)| Some((name, own_value(&prototype, name)?))) {
            define(host.object(), name, method, Attributes::PLAIN)?;
        }
        Ok(Self { host, state })
    }

    /// The realm's event with a name such as `runtime.onMessage`.
    pub fn find(ctx: &Ctx<'js>, name: &str) -> Result<Option<Self>> {
        let value = extsim_schema::find(name).map(|member| value_of(ctx, member)).transpose()?;
        Ok(value.as_ref().and_then(Self::of))
    }

    /// `value` as an event object, if it is one.
    pub fn of(value: &Value<'js>) -> Option<Self> {
        let host = Host::of(value)?;
        Some(Self { state: host.payload()?, host })
    }

    pub fn into_value(self) -> Value<'js> {
        self.host.into_value()
    }

    pub fn has_listeners(&self) -> bool {
        !self.state.filters.borrow().is_empty()
    }

    /// The browser has sent this event.
    pub fn note_arrival(&self) {
        if self.state.history.get() == History::Unused {
            self.state.history.set(History::Missed);
        }
    }

    /// Calls each listener whose filter the subject passes, and gives what they return. One that throws is reported,
    /// and the rest still run. No microtask runs between them.
    pub fn dispatch(&self, args: &[Value<'js>], subject: &Subject) -> Result<Vec<Value<'js>>> {
        let (ctx, mut results) = (self.ctx(), Vec::new());
        for listener in self.listeners(subject) {
            results.extend(listener.call((Rest(args.to_vec()),)).map_err(|error| report_exception(ctx, error)));
            charge(ctx, 1)?;
        }
        Ok(results)
    }

    /// The listeners of this moment whose filter the subject passes.
    pub fn listeners(&self, subject: &Subject) -> Vec<Function<'js>> {
        let filters = self.state.filters.borrow();
        let passing = filters.iter().enumerate().filter(|(_, filter)| subject.passes(filter.as_ref()));
        passing.filter_map(|(index, _)| self.host.slot(index).into_function()).collect()
    }

    /// Forgets every listener, without telling the browser.
    pub fn clear(&self) {
        for index in 0..self.state.filters.take().len() {
            self.host.set_slot(index, Value::new_undefined(self.ctx().clone()));
        }
    }

    fn ctx(&self) -> &Ctx<'js> {
        self.host.object().ctx()
    }

    fn position(&self, listener: &Value<'js>) -> Option<usize> {
        (0..self.state.filters.borrow().len()).find(|&index| self.host.slot(index) == *listener)
    }

    fn this(call: &Call<'js>) -> Result<Self> {
        Self::of(call.this()).ok_or_else(|| illegal_invocation(call.ctx(), "Event"))
    }
}

fn add_listener<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, this, listener) = (call.ctx(), Emitter::this(call)?, call.arg(0));
    let bindings = Bindings::of(ctx)?;
    if !bindings.is_valid() || !listener.is_function() {
        return call.undefined();
    }
    let others = this.state.filters.borrow().len() - usize::from(this.position(&listener).is_some());
    let options = this.state.schema.parse_listener_options(&guests(&call.args()[1..]), others);
    let (options, has_extras) = (options.map_err(|it| refuse(ctx, it))?, this.state.schema.has_extra_parameters());
    let filter = if has_extras { Some(options.into()) } else { options.into_iter().next() };
    if !has_extras && this.position(&listener).is_some() {
        return call.undefined();
    }
    let mut filters = this.state.filters.borrow_mut();
    let is_first = !filters.contains(&filter);
    this.host.set_slot(filters.len(), listener);
    filters.push(filter.clone());
    drop(filters);
    // A page that is still loading misses broadcasts as a matter of course. The worker was woken for what it missed.
    if this.state.history.replace(History::Listened) == History::Missed
        && let Some(event) = this.state.name.filter(|_| Scope::of(ctx).is_service_worker())
    {
        host(ctx).log(late_listener(event, caller_location(ctx).as_ref()));
    }
    match this.state.name {
        Some(event) if is_first && api::simulates_event(event) => bindings.send(Upstream::Listen { event, filter }),
        Some(event) if is_first && bindings.warned.borrow_mut().insert(event) => {
            let message = format!("chrome.{event} is not simulated, so its listeners will never run");
            host(ctx).log(Logged::Warning { message });
        }
        _ => {}
    }
    call.undefined()
}

fn remove_listener<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let this = Emitter::this(call)?;
    while let Some(index) = this.position(&call.arg(0)) {
        let filter = this.state.filters.borrow_mut().remove(index);
        for later in index..=this.state.filters.borrow().len() {
            this.host.set_slot(later, this.host.slot(later + 1));
        }
        let was_last = !this.state.filters.borrow().contains(&filter);
        if let Some(event) = this.state.name.filter(|event| was_last && api::simulates_event(event)) {
            Bindings::of(call.ctx())?.send(Upstream::Unlisten { event, filter });
        }
    }
    call.undefined()
}

fn has_listener<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let this = Emitter::this(call)?;
    let shown = match call.args().first() {
        None => return Err(call.type_error("Insufficient number of arguments.")),
        Some(listener) if listener.is_function() => return call.returns(this.position(listener).is_some()),
        Some(other) if other.is_string() || other.is_undefined() || other.is_null() => to_string(other)?,
        Some(_) => String::new(),
    };
    Err(call.type_error(&format!("Error processing argument at index 0, conversion failure from {shown}")))
}

fn has_listeners<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    call.returns(Emitter::this(call)?.has_listeners())
}

fn dispatch<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let mut results = Emitter::this(call)?.dispatch(call.args(), &Subject::default())?;
    results.retain(|result| !result.is_undefined());
    if results.is_empty() {
        return call.undefined();
    }
    let answer = Object::new(call.ctx().clone())?;
    define(&answer, "results", call.returns(results)?, Attributes::PLAIN)?;
    Ok(answer.into_value())
}
