//! The functions whose bindings do more than pass their arguments on.

use extsim_browser::api::identify_menu_item;
use extsim_realm::{Host as Instance, closure_with};
use extsim_schema::{Call, Function};
use rquickjs::{Ctx, IntoJs, Object, Result, Value};

use super::value::{Guest, to_js};
use super::{Bindings, calls, messaging};
use crate::dom::elements::HTML_ELEMENT;
use crate::dom::native::Output;
use crate::dom::{Agent, node_of};
use crate::page::Page;
use crate::page::frames::window_of;

/// Takes over a call whose arguments are checked, and gives its return value.
pub(super) type Hook = for<'js> fn(&Ctx<'js>, &'static Function, Call<Guest<'js>>) -> Result<Value<'js>>;

#[rustfmt::skip]
const HOOKS: &[(&str, Hook)] = &[
    ("contextMenus.create", create_menu_item),
    ("declarativeContent.onPageChanged.addRules", super::declarative::add_rules),
    ("extension.getViews", get_views),
    ("runtime.connect", messaging::connect),
    ("runtime.connectNative", messaging::connect),
    ("runtime.requestUpdateCheck", request_update_check),
    ("runtime.sendMessage", messaging::send_message),
    ("runtime.sendNativeMessage", messaging::send_message),
    ("tabs.connect", messaging::connect),
    ("tabs.sendMessage", messaging::send_message),
    ("tts.speak", super::speech::speak),
];

pub(super) const SHADOW_ROOT: &str = "dom.openOrClosedShadowRoot";

pub(super) fn find(name: &str) -> Option<Hook> {
    HOOKS.iter().find(|(hooked, _)| *hooked == name).map(|(_, hook)| *hook)
}

/// An element is not checked like other arguments, which would copy all that scripts have hung on it.
pub(super) fn answer_from_dom<'js>(call: &extsim_realm::Call<'js>, name: &str) -> Option<Result<Value<'js>>> {
    let [element] = call.args().first_chunk().filter(|_| name == SHADOW_ROOT)?;
    let element = Instance::of(element).filter(|it| it.is(&HTML_ELEMENT)).and_then(|_| node_of(element))?;
    let root = Agent::of(call.ctx()).dom().shadow_root(element);
    Some(root.output(call.ctx()))
}

fn get_views<'js>(ctx: &Ctx<'js>, _: &'static Function, call: Call<Guest<'js>>) -> Result<Value<'js>> {
    let embedder = Page::of(ctx).and_then(|page| page.embedder());
    let embedder = embedder.ok_or_else(|| crate::unsupported(ctx, "chrome.extension.getViews"))?;
    let frames = embedder.views(&call.args[0]).into_iter();
    frames.map(|frame| window_of(ctx, Some(frame))).collect::<Result<Vec<_>>>()?.into_js(ctx)
}

/// Returns the item's ID at once.
fn create_menu_item<'js>(
    ctx: &Ctx<'js>,
    function: &'static Function,
    mut call: Call<Guest<'js>>,
) -> Result<Value<'js>> {
    let id = to_js(ctx, &identify_menu_item(&mut call.args[0], &Bindings::of(ctx)?.menu_items))?;
    calls::forward(ctx, function, call)?;
    Ok(id)
}

/// A callback gets the status and the other details as two arguments, where a promise gets one object.
fn request_update_check<'js>(
    ctx: &Ctx<'js>,
    function: &'static Function,
    mut call: Call<Guest<'js>>,
) -> Result<Value<'js>> {
    if let Some(Guest(callback)) = &mut call.callback {
        let split = closure_with(ctx, "", 1, std::slice::from_ref(callback), |call| {
            let (callback, details) = (call.captured()[0].get::<rquickjs::Function>()?, call.arg(0).get::<Object>()?);
            let status: Value = details.get("status")?;
            details.remove("status")?;
            callback.call((status, details))
        })?;
        *callback = split.into_value();
    }
    calls::forward(ctx, function, call)
}
