//! The page that the `html` option gives a guest.

use crate::{Options, World};
use extsim_realm::rquickjs::{Ctx, Result};
use extsim_realm::{Attributes, ErrorKind, closure, define, throw};
use extsim_web::{Page, PageGroup, Scope};
use url::Url;

/// `None` without the option. A document whose URL is not known is `about:blank`.
pub(crate) fn open(options: &Options, url: Option<&str>) -> Option<Page> {
    let url = url.and_then(|url| Url::parse(url).ok()).or(Url::parse("about:blank").ok())?;
    Some(Page::parsed(PageGroup::new(options.limits), url, options.html.as_ref()?))
}

pub(crate) fn scope(page: &Page, world: World) -> Scope {
    let world = match world {
        World::Isolated => extsim_package::World::Isolated,
        World::Main => extsim_package::World::Main,
    };
    Scope::window(page, world)
}

/// A window has timers, but with no clock nothing would ever fire them.
pub(crate) fn refuse_timers(ctx: &Ctx<'_>) -> Result<()> {
    ["setTimeout", "setInterval", "requestAnimationFrame", "requestIdleCallback"].into_iter().try_for_each(|name| {
        let message = format!("{name} needs a runtime with the clock option");
        let refusal = closure(ctx, name, 1, move |call| Err(throw(call.ctx(), ErrorKind::Type, &message)))?;
        define(&ctx.globals(), name, refusal.into_value(), Attributes::PLAIN)
    })
}
