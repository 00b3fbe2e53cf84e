//! `window.postMessage`.

use super::{Frame, caller, own_page, window_of};
use crate::clone::{Serialized, objects};
use crate::dom_exception;
use crate::idl::Arg;
use extsim_browser::net::parse_url;
use extsim_realm::Call;
use rquickjs::{Object, Result, Value};
use std::rc::Rc;

pub fn post_message<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    post_to(call, own_page(call.ctx()).frame())
}

pub(super) fn post_to<'js>(call: &Call<'js>, target: &Frame) -> Result<Value<'js>> {
    let (wanted, transfer) = options(call)?;
    let data = Serialized::new(call, &call.arg(0), &transfer)?;
    let sender = own_page(caller(call));
    let (source, origin) = (sender.frame().clone(), sender.origin().clone());
    let url = parse_url(&wanted, None);
    if url.is_none() && !matches!(&*wanted, "*" | "/") {
        let detail = format!("Invalid target origin '{wanted}' in a call to 'postMessage'.");
        return Err(dom_exception(call.ctx(), "SyntaxError", &call.failed(&detail)));
    }
    let Some(page) = target.page() else { return call.undefined() };
    page.post(move |page| {
        let is_for_it = match url {
            Some(url) => page.origin().is_that_of(&url),
            None => wanted == "*" || page.origin().is_same_as(&origin),
        };
        if is_for_it {
            let message = Rc::new(data).event().with("origin", origin.to_string());
            page.fire_at_window(message.with_lazy("source", move |ctx| window_of(ctx, Some(source.clone()))));
        }
    });
    call.undefined()
}

/// The target origin and the objects to transfer, from either form of the call.
fn options<'js>(call: &Call<'js>) -> Result<(String, Vec<Object<'js>>)> {
    let second = call.arg(1);
    let (origin, transfer) =
        if call.args().len() < 3 && (second.is_object() || second.is_undefined() || second.is_null()) {
            let options = Arg::of(call, 1).dictionary("WindowPostMessageOptions")?;
            let transfer = options.get("transfer")?;
            (options.get("targetOrigin")?.map_or(Ok("/".into()), |it| it.string())?, transfer)
        } else {
            (call.string(1)?, call.optional(2).map(|_| Arg::of(call, 2)))
        };
    Ok((origin, objects(transfer)?))
}
