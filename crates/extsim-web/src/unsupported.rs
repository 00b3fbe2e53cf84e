//! The error for what is not simulated.

use crate::host::host;
use extsim_kernel::{Event, Location};
use extsim_realm::{ErrorKind, Host as Instance, Interface, caller_location, new_error, own_value, state};
use rquickjs::{Ctx, Error, Result, Value};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

/// Never exposed, so no script can make one.
static BRAND: Interface = Interface::new("Unsupported");

/// Also ends a chain of causes that is a loop.
const MAX_CAUSES: usize = 100;

/// Each name that a realm has logged, with the place that used it.
#[derive(Default)]
struct Logged(RefCell<BTreeSet<(String, Option<Place>)>>);

type Place = (String, u32, u32);

/// Logs that `name` was used, once for each place in a script, and throws the one error that is not a failure:
/// `return Err(unsupported(ctx, "indexedDB.open"))`.
pub fn unsupported(ctx: &Ctx<'_>, name: &str) -> Error {
    unsupported_at(ctx, name, caller_location(ctx)).map_or_else(|error| error, |error| ctx.throw(error))
}

/// As [`unsupported`], for a use whose caller has already returned. It gives the error instead of throwing it.
pub(crate) fn unsupported_at<'js>(ctx: &Ctx<'js>, name: &str, location: Option<Location>) -> Result<Value<'js>> {
    let place = location.clone().map(|it| (it.url, it.line, it.column));
    if state::<Logged>(ctx).0.borrow_mut().insert((name.into(), place)) {
        host(ctx).log(Event::Unsupported { name: name.into(), location });
    }
    branded_error(ctx, name)
}

fn branded_error<'js>(ctx: &Ctx<'js>, name: &str) -> Result<Value<'js>> {
    let error = new_error(ctx, ErrorKind::Error, &format!("extsim does not simulate {name}"))?;
    let prototype = error.get_prototype();
    BRAND.adopt(&error, Rc::new(name.to_owned()))?;
    error.set_prototype(prototype.as_ref())?;
    Ok(error.into_value())
}

/// Whether `thrown` came from [`unsupported`], or has such an error among its causes.
pub fn is_excused(thrown: &Value<'_>) -> bool {
    excuse(thrown).is_some()
}

/// The name of what was not simulated, if that is why `thrown` was thrown.
pub(crate) fn excuse(thrown: &Value<'_>) -> Option<Rc<String>> {
    let causes = std::iter::successors(Some(thrown.clone()), |error| own_value(error.as_object()?, "cause"));
    causes.take(MAX_CAUSES).find_map(|error| Instance::of(&error).filter(|error| error.is(&BRAND))?.payload())
}
