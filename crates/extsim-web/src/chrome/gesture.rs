//! Whether a context's code has a user gesture.
//!
//! A page has one for five seconds after an input. The worker has one only while the listeners of an event or a
//! message that brought it run, and in the callbacks of the calls that they make. A promise never keeps it.

use crate::interaction::{activate, is_active};
use crate::page::Page;
use extsim_browser::CallId;
use extsim_browser::protocol::{Downstream, Upstream};
use rquickjs::Ctx;
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Held {
    #[default]
    No,
    ByListener,
    ByCallback,
}

#[derive(Default)]
pub(super) struct Gesture {
    is_announced: Cell<bool>,
    held: Cell<Held>,
    calls: RefCell<BTreeSet<CallId>>,
}

impl Gesture {
    pub fn announce(&self) {
        self.is_announced.set(true);
    }

    /// Call it before a message from the browser runs any code, and [`Gesture::leave`] after.
    pub fn enter(&self, ctx: &Ctx<'_>, message: &Downstream) {
        if self.is_announced.take() {
            match Page::of(ctx) {
                Some(page) => activate(ctx, &page),
                None => self.held.set(Held::ByListener),
            }
        } else if matches!(message, Downstream::Reply { id, .. } if self.calls.borrow_mut().remove(id)) {
            self.held.set(Held::ByCallback);
        }
    }

    pub fn leave(&self) {
        self.held.take();
    }

    /// Notes a message that is being sent, and says whether the browser must hear of a gesture first.
    pub fn accompanies(&self, ctx: &Ctx<'_>, message: &Upstream) -> bool {
        if let (Upstream::Call { id, .. }, Held::ByListener) = (message, self.held.get()) {
            self.calls.borrow_mut().insert(*id);
        }
        message.heeds_gesture() && self.is_held(ctx)
    }

    pub fn is_held(&self, ctx: &Ctx<'_>) -> bool {
        self.held.get() != Held::No || is_active(ctx)
    }

    /// Does `work` as a listener that has a gesture.
    pub fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.held.replace(Held::ByListener);
        let outcome = work();
        self.held.set(before);
        outcome
    }
}
