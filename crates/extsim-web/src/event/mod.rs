//! Events, their targets and their dispatch.
//!
//! An event is Rust data, which each world sees through a wrapper of its own. To fire one, build a [`NewEvent`]:
//!
//! ```text
//! NewEvent::new("change").bubbles().fire(ctx, node)?;
//! NewEvent::of(&HASH_CHANGE_EVENT, "hashchange").with("newURL", url).fire(ctx, &page)?;
//! ```
//!
//! To declare a class, list its fields in [`event_class!`], and add it to [`CLASSES`] or to `GLOBALS`.

mod base;
mod dispatch;
mod fields;
mod fire;
mod handlers;
mod kinds;
mod legacy;
mod listeners;
mod target;
mod touch;
mod transfer;
mod ui;

pub use base::{EVENT, construct};
pub use dispatch::{WINDOW_EVENT, dispatch};
pub(crate) use fields::event_class;
pub use fields::{Class, Field, Type, field};
pub(crate) use fire::NewEvent;
pub use fire::{fire, fire_uncaught, trusted};
pub use handlers::{get_handler, handler_attributes_changed, set_handler};
pub use kinds::*;
pub use legacy::OF_DOCUMENT;
pub(crate) use target::Target;
pub use target::{EVENT_TARGET, is_heard};
pub(crate) use transfer::{DATA_TRANSFER, Transferred, empty_file_list};
pub use ui::*;

use crate::performance;
use extsim_dom::{EventStep, NodeId, Pin};
use extsim_package::World;
use extsim_realm::{Host as Instance, Interface, WeakHost};
use rquickjs::Ctx;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The classes that only a window has.
pub static CLASSES: &[&Interface] = &[
    &ANIMATION_EVENT.interface,
    &BEFORE_UNLOAD_EVENT.interface,
    &CLIPBOARD_EVENT.interface,
    &COMMAND_EVENT.interface,
    &COMPOSITION_EVENT.interface,
    &DRAG_EVENT.interface,
    &FOCUS_EVENT.interface,
    &FORM_DATA_EVENT.interface,
    &HASH_CHANGE_EVENT.interface,
    &INPUT_EVENT.interface,
    &KEYBOARD_EVENT.interface,
    &MEDIA_QUERY_LIST_EVENT.interface,
    &MOUSE_EVENT.interface,
    &PAGE_TRANSITION_EVENT.interface,
    &POINTER_EVENT.interface,
    &POP_STATE_EVENT.interface,
    &STORAGE_EVENT.interface,
    &SUBMIT_EVENT.interface,
    &TEXT_EVENT.interface,
    &TOGGLE_EVENT.interface,
    &TOUCH_EVENT.interface,
    &TRANSITION_EVENT.interface,
    &UI_EVENT.interface,
    &WHEEL_EVENT.interface,
    &touch::TOUCH,
    &touch::TOUCH_LIST,
    &transfer::DATA_TRANSFER,
    &transfer::FILE_LIST,
    &transfer::ITEM,
    &transfer::ITEM_LIST,
];

// The slots of an event's wrapper.
/// Its target, if that is neither a node nor a window.
const OBJECT_TARGET: usize = 0;
/// The fields that are script values, in an object that all its wrappers share.
const VALUES: usize = 1;
/// What this world has made of the fields that it needs a copy of.
const COPIES: usize = 2;
/// Its current target, if its target is neither a node nor a window.
const CURRENT_OBJECT: usize = 3;

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    None,
    Capturing,
    AtTarget,
    Bubbling,
}

#[derive(Clone, Copy, Default)]
pub struct Init {
    pub bubbles: bool,
    pub cancelable: bool,
    pub composed: bool,
}

/// A target that every world has.
#[derive(Clone, Copy, PartialEq)]
enum Spot {
    Node(NodeId),
    /// With its document.
    Window(NodeId),
}

/// The way that an event takes, while it is dispatched.
#[derive(Default)]
struct Route {
    steps: Vec<EventStep>,
    /// The document whose window comes last.
    window: Option<NodeId>,
    current: Option<Spot>,
}

/// The payload of every kind of event.
pub struct EventData {
    interface: &'static Interface,
    kind: RefCell<String>,
    init: Cell<Init>,
    time_stamp: f64,
    pub trusted: Cell<bool>,
    /// False between `createEvent` and `initEvent`.
    is_initialized: Cell<bool>,
    is_dispatching: Cell<bool>,
    phase: Cell<Phase>,
    cancelled: Cell<bool>,
    listener_threw: Cell<bool>,
    stopped: Cell<bool>,
    stopped_at_once: Cell<bool>,
    in_passive_listener: Cell<bool>,
    fields: RefCell<BTreeMap<&'static str, Field>>,
    target: Cell<Option<Spot>>,
    route: RefCell<Route>,
    /// Keeps the nodes that the event names.
    pins: RefCell<Vec<Pin>>,
    wrappers: RefCell<Vec<(World, WeakHost)>>,
}

impl EventData {
    fn new(ctx: &Ctx<'_>, interface: &'static Interface, kind: String, init: Init, trusted: bool) -> Rc<EventData> {
        Rc::new(EventData {
            interface,
            kind: kind.into(),
            init: init.into(),
            time_stamp: performance::now(ctx),
            trusted: trusted.into(),
            is_initialized: true.into(),
            is_dispatching: false.into(),
            phase: Cell::default(),
            cancelled: false.into(),
            listener_threw: false.into(),
            stopped: false.into(),
            stopped_at_once: false.into(),
            in_passive_listener: false.into(),
            fields: RefCell::default(),
            target: None.into(),
            route: RefCell::default(),
            pins: RefCell::default(),
            wrappers: RefCell::default(),
        })
    }

    fn of(event: &Instance<'_>) -> Rc<EventData> {
        event.payload().expect("every kind of event has this payload")
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.get()
    }

    pub fn has_listener_thrown(&self) -> bool {
        self.listener_threw.get()
    }

    fn cancel(&self) {
        if self.init.get().cancelable && !self.in_passive_listener.get() {
            self.cancelled.set(true);
        }
    }
}
