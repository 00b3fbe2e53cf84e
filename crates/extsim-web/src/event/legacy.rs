//! `document.createEvent`, and the `init*Event` methods that go with it.

use super::base::{enlist, this};
use super::fields::store;
use super::{COPIES, EventData, Init, OBJECT_TARGET, Type};
use crate::exception::dom_exception;
use crate::idl::Arg;
use extsim_realm::{Call, Member};
use rquickjs::{Result, Value};

/// The classes that `createEvent` knows, without their `Event`.
const CREATABLE: &str = "Animation BeforeUnload Close Composition Custom Drag Error Focus HashChange Keyboard Message \
                         Mouse PageTransition PopState Storage Text Transition UI Wheel";

pub const OF_DOCUMENT: &[Member] = &[Member::method("createEvent", 1, create_event)];

fn create_event<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let given = call.string(0)?;
    let stem = match given.to_ascii_lowercase().as_str() {
        "event" | "events" | "htmlevents" | "svgevents" => Some(""),
        "keyboardevents" => Some("Keyboard"),
        "mouseevents" => Some("Mouse"),
        "uievents" => Some("UI"),
        other => {
            other.strip_suffix("event").and_then(|stem| CREATABLE.split(' ').find(|it| it.eq_ignore_ascii_case(stem)))
        }
    };
    let Some(interface) = stem.and_then(|stem| crate::globals::class(&format!("{stem}Event"))) else {
        let message = call.failed(&format!("The provided event type ('{given}') is invalid."));
        return Err(dom_exception(call.ctx(), "NotSupportedError", &message));
    };
    let data = EventData::new(call.ctx(), interface, String::new(), Init::default(), false);
    data.is_initialized.set(false);
    Ok(enlist(interface.create(call.ctx(), data)?)?.into_value())
}

/// An `init*Event` method, whose arguments after the first three are `fields`. It does nothing during a dispatch.
pub(super) fn initialize<'js>(call: &Call<'js>, fields: &[(&'static str, Type)]) -> Result<Value<'js>> {
    let (event, data, kind) = (call.host()?, this(call)?, call.string(0)?);
    if data.is_dispatching.get() {
        return call.undefined();
    }
    data.kind.replace(kind);
    data.init.set(Init { bubbles: call.boolean(1), cancelable: call.boolean(2), ..data.init.get() });
    data.is_initialized.set(true);
    data.target.set(None);
    for flag in [&data.trusted, &data.cancelled, &data.stopped, &data.stopped_at_once] {
        flag.set(false);
    }
    for slot in [OBJECT_TARGET, COPIES] {
        event.set_slot(slot, call.undefined()?);
    }
    for (&(name, kind), index) in fields.iter().zip(3..) {
        data.fields.borrow_mut().remove(name);
        if call.optional(index).is_some() {
            store(&event, name, kind, &Arg::of(call, index))?;
        }
    }
    call.undefined()
}
