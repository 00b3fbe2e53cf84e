//! Properties that cost nothing until they are touched.

use crate::Kept;
use crate::call::Site;
use crate::raw::{self, Attributes};
use rquickjs::{Ctx, Object, Result, Value};
use std::cell::OnceCell;

/// Defines a property whose value `build` makes on the first read. From that read, or from the first write, it is an
/// ordinary data property with `attributes`. Until then its descriptor shows an accessor.
pub fn define_lazy(
    object: &Object<'_>,
    name: &str,
    attributes: Attributes,
    build: impl for<'js> Fn(&Ctx<'js>) -> Result<Value<'js>> + 'static,
) -> Result<()> {
    define_boxed(object, name, attributes, Box::new(build))
}

type Build = Box<dyn for<'js> Fn(&Ctx<'js>) -> Result<Value<'js>>>;

fn define_boxed(object: &Object<'_>, name: &str, attributes: Attributes, build: Build) -> Result<()> {
    let (key, built) = (Box::<str>::from(name), OnceCell::<Kept>::new());
    // One function is both the getter and the setter, which halves the cost.
    let body = raw::body(move |call| {
        let holder: Object = call.captured()[0].get()?;
        if let Some(value) = call.args().first() {
            let receiver = call.this().as_object().unwrap_or(&holder);
            let attributes = if *receiver == holder { attributes } else { Attributes::PLAIN };
            raw::define(receiver, &key, value.clone(), attributes)?;
            return call.undefined();
        }
        if let Some(value) = built.get() {
            return value.value(call.ctx());
        }
        let value = build(call.ctx())?;
        // A script may have frozen the holder, or taken this getter and put something else in its place.
        let in_place = raw::own_getter(&holder, &key).is_some_and(|getter| getter == call.callee);
        if !in_place || raw::define(&holder, &key, value.clone(), attributes).map_err(|_| call.ctx().catch()).is_err() {
            built.get_or_init(|| Kept::new(call.ctx(), value.clone()));
        }
        Ok(value)
    });
    let accessor = raw::new_function(object.ctx(), Site::Function, &[object.clone().into_value()], body)?;
    raw::define_accessor(object, name, &accessor, Some(&accessor), attributes)
}
