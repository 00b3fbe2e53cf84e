//! Proxies that native members accept as `this`, as they accept a `WindowProxy` for a window.

use crate::Interface;
use crate::raw::Host;
use rquickjs::proxy::{Proxy, ProxyHandler};
use rquickjs::{Ctx, Object, Result, Value};
use std::rc::Rc;

static HANDLER: Interface = Interface::new("StandIn");

type Resolve = Box<dyn for<'js> Fn(&Ctx<'js>) -> Option<Object<'js>>>;

/// Finds the object that a proxy stands for at the moment.
pub struct StandIn(Resolve);

impl StandIn {
    /// A proxy of `target` with the traps of `handler`. `resolve` gets the realm of the member that is called on it.
    pub fn proxy<'js>(
        target: &Host<'js>,
        handler: &Object<'js>,
        resolve: impl for<'a> Fn(&Ctx<'a>) -> Option<Object<'a>> + 'static,
    ) -> Result<Value<'js>> {
        Host::attach(handler, &HANDLER, Rc::new(StandIn(Box::new(resolve))))?;
        let handler = ProxyHandler::from_object(handler.clone())?;
        Ok(Proxy::new(target.object().ctx().clone(), target.clone(), handler)?.into_value())
    }

    pub(crate) fn host_behind<'js>(value: &Value<'js>) -> Option<Host<'js>> {
        let handler = value.as_proxy()?.handler().inspect_err(|_| drop(value.ctx().catch())).ok()?;
        Host::of(Host::of(&handler)?.payload::<StandIn>()?.0(value.ctx())?.as_value())
    }
}
