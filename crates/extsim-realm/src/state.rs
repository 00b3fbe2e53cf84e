//! Rust data that belongs to a realm, found by its type. It is dropped with the realm.

use crate::realm::RealmData;
use rquickjs::Ctx;
use std::any::TypeId;
use std::rc::Rc;

/// The realm's `T`, made by `Default` on first use.
pub fn state<T: Default + 'static>(ctx: &Ctx<'_>) -> Rc<T> {
    try_state(ctx).unwrap_or_else(|| set_state(ctx, T::default()))
}

/// The realm's `T`, if it has one.
pub fn try_state<T: 'static>(ctx: &Ctx<'_>) -> Option<Rc<T>> {
    RealmData::of(ctx).state.borrow().get(&TypeId::of::<T>())?.clone().downcast().ok()
}

/// Gives the realm its `T`, in place of any earlier one.
pub fn set_state<T: 'static>(ctx: &Ctx<'_>, value: T) -> Rc<T> {
    let value = Rc::new(value);
    let _earlier = RealmData::of(ctx).state.borrow_mut().insert(TypeId::of::<T>(), value.clone());
    value
}
