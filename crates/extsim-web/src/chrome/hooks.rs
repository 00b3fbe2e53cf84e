//! The functions whose bindings do more than pass their arguments on.

use extsim_schema::{Call, Function};
use rquickjs::{Ctx, Result, Value};

use super::value::{Guest, to_js};
use super::{Bindings, calls};

/// Takes over a call whose arguments are checked, and gives its return value.
pub(super) type Hook = for<'js> fn(&Ctx<'js>, &'static Function, Call<Guest<'js>>) -> Result<Value<'js>>;

#[rustfmt::skip]
const HOOKS: &[(&str, Hook)] = &[
    ("contextMenus.create", create_menu_item),
];

pub(super) fn find(name: &str) -> Option<Hook> {
    HOOKS.iter().find(|(hooked, _)| *hooked == name).map(|(_, hook)| *hook)
}

/// Returns the item's ID at once. An item without one gets a `generatedId`, which the browser may refuse.
fn create_menu_item<'js>(
    ctx: &Ctx<'js>,
    function: &'static Function,
    mut call: Call<Guest<'js>>,
) -> Result<Value<'js>> {
    let properties = &mut call.args[0];
    let key = if properties["id"].is_null() { "generatedId" } else { "id" };
    if key == "generatedId" {
        let made = &Bindings::of(ctx)?.menu_items;
        made.set(made.get() + 1);
        properties[key] = made.get().into();
    }
    let id = to_js(ctx, &properties[key])?;
    calls::forward(ctx, function, call)?;
    Ok(id)
}
