//! Interfaces of which a realm has exactly one instance, such as `Navigator`.

use extsim_realm::{Interface, Kept, state};
use rquickjs::{Ctx, Result, Value};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Default)]
struct Singletons(RefCell<BTreeMap<&'static str, Kept>>);

/// The realm's instance of `interface`, made on first use. It has no payload: its state is the realm's.
pub fn singleton<'js>(ctx: &Ctx<'js>, interface: &'static Interface) -> Result<Value<'js>> {
    let made = state::<Singletons>(ctx);
    if let Some(instance) = made.0.borrow().get(interface.name()) {
        return instance.value(ctx);
    }
    let instance = interface.create(ctx, Rc::new(()))?.into_value();
    made.0.borrow_mut().insert(interface.name(), Kept::new(ctx, instance.clone()));
    Ok(instance)
}
