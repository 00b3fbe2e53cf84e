//! Works a control through the members of its interface, which hold its rules. What a script has put in their place,
//! as React does with `value`, is passed over.

use crate::dom::wrap;
use crate::event::NewEvent;
use crate::unsupported;
use extsim_dom::NodeId;
use extsim_realm::Host as Instance;
use rquickjs::{Ctx, FromJs, IntoJs, Result, Value};

pub fn use_member<'js>(object: &Instance<'js>, name: &str, args: Vec<Value<'js>>) -> Result<Value<'js>> {
    object.use_member(name, args).unwrap_or_else(|| {
        let interface = object.interface().map_or("", |it| it.name());
        Err(unsupported(object.object().ctx(), &format!("{interface}.{name}")))
    })
}

pub fn get<'js, T: FromJs<'js>>(ctx: &Ctx<'js>, element: NodeId, name: &str) -> Result<T> {
    use_member(&wrap(ctx, element)?, name, Vec::new())?.get()
}

pub fn set<'js>(ctx: &Ctx<'js>, element: NodeId, name: &str, value: impl IntoJs<'js>) -> Result<()> {
    call(ctx, element, name, vec![value.into_js(ctx)?])
}

pub fn call<'js>(ctx: &Ctx<'js>, element: NodeId, name: &str, args: Vec<Value<'js>>) -> Result<()> {
    use_member(&wrap(ctx, element)?, name, args).map(drop)
}

/// Tells of a choice, which is complete as soon as it is made.
pub fn announce_choice(ctx: &Ctx<'_>, control: NodeId) -> Result<()> {
    NewEvent::new("input").bubbles().composed().fire(ctx, control)?;
    NewEvent::new("change").bubbles().fire(ctx, control).map(drop)
}
