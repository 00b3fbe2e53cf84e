//! Values held between tasks.

use crate::convert::{ErrorKind, throw};
use crate::raw::Root;
use crate::realm::{RealmData, RealmId};
use rquickjs::{Ctx, FromJs, Result, Value};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

type Key = (RealmId, u64);

/// The values behind an engine's [`Kept`] handles.
#[derive(Default)]
pub(crate) struct Roots {
    values: RefCell<BTreeMap<Key, Root>>,
    /// A handle may be dropped by a finalizer, where freeing a value is not safe.
    dropped: RefCell<Vec<Key>>,
    made: Cell<u64>,
}

impl Roots {
    pub fn sweep(&self) {
        while let Some(key) = self.next_dropped() {
            let _freed_after_the_borrow = self.values.borrow_mut().remove(&key);
        }
    }

    fn next_dropped(&self) -> Option<Key> {
        self.dropped.borrow_mut().pop()
    }

    pub fn release_realm(&self, realm: RealmId) {
        let values = self.values.borrow();
        self.dropped.borrow_mut().extend(values.range((realm, 0)..=(realm, u64::MAX)).map(|(key, _)| *key));
    }
}

/// A handle that keeps a value alive until its last clone, or its realm, is dropped. It may be dropped at any time.
///
/// The collector cannot see through it: an object that holds a `Kept` of itself stays until the realm goes. Use a
/// [`Host`](crate::Host) slot for those. Two handles are equal if one is a clone of the other.
#[derive(Clone, Debug)]
pub struct Kept(Rc<Handle>);

#[derive(Debug)]
struct Handle {
    key: Key,
    roots: Weak<Roots>,
}

impl Kept {
    pub fn new<'js>(ctx: &Ctx<'js>, value: impl Into<Value<'js>>) -> Kept {
        Kept::from_value(ctx, value.into())
    }

    fn from_value<'js>(ctx: &Ctx<'js>, value: Value<'js>) -> Kept {
        let realm = RealmData::of(ctx);
        let roots = &realm.core().roots;
        roots.sweep();
        let key = (realm.id, roots.made.replace(roots.made.get() + 1));
        if !realm.closed.get() {
            roots.values.borrow_mut().insert(key, Root::new(&value));
        }
        Kept(Rc::new(Handle { key, roots: Rc::downgrade(roots) }))
    }

    /// The value, in any realm of its engine. Throws a `TypeError` elsewhere, or if its realm is gone.
    pub fn value<'js>(&self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        let value = self.0.roots.upgrade().and_then(|roots| roots.values.borrow().get(&self.0.key)?.get(ctx));
        value.ok_or_else(|| throw(ctx, ErrorKind::Type, "The value's realm is gone"))
    }

    /// The value, as a `Function`, an `Object` or the like.
    pub fn get<'js, T: FromJs<'js>>(&self, ctx: &Ctx<'js>) -> Result<T> {
        T::from_js(ctx, self.value(ctx)?)
    }
}

impl PartialEq for Kept {
    fn eq(&self, other: &Kept) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Kept {}

impl Drop for Handle {
    fn drop(&mut self) {
        if let Some(roots) = self.roots.upgrade() {
            roots.dropped.borrow_mut().push(self.key);
        }
    }
}
