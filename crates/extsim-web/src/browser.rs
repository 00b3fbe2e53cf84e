//! The ways from a web API to the browser model, and back.

use crate::event::NewEvent;
use crate::promise::Pending;
use crate::{GuestTask, Page, host, stores, unsupported};
use extsim_browser::web::Notice;
use extsim_browser::{Browser, ContextId};
use rquickjs::{Ctx, Result, Value};

/// Work for the browser, done in the name of a context. What it gives goes back to that context as a task.
pub type Errand = Box<dyn FnOnce(&mut Browser, ContextId) -> Option<GuestTask>>;

/// A direct call, for what is synchronous in Chromium. Where there is no browser, `name` is unsupported.
pub(crate) fn call_now<T>(ctx: &Ctx<'_>, name: &str, work: impl FnOnce(&mut Browser, ContextId) -> T) -> Result<T> {
    let (mut work, mut answer) = (Some(work), None);
    host(ctx).with_browser(&mut |browser, caller| answer = work.take().map(|work| work(browser, caller)));
    answer.ok_or_else(|| unsupported(ctx, name))
}

/// Does `work` after a hop, in order with all else that this context sends, even if the context has ended by then.
pub(crate) fn tell(
    ctx: &Ctx<'_>,
    name: &'static str,
    work: impl FnOnce(&mut Browser, ContextId) + 'static,
) -> Result<()> {
    if tell_through(&*host(ctx), name, work) { Ok(()) } else { Err(unsupported(ctx, name)) }
}

/// As [`tell`], where there is no realm at hand. Says whether there is a browser.
pub(crate) fn tell_through(
    host: &dyn crate::Host,
    name: &'static str,
    work: impl FnOnce(&mut Browser, ContextId) + 'static,
) -> bool {
    let errand: Errand = Box::new(|browser, caller| {
        work(browser, caller);
        None
    });
    host.send_errand(name, errand)
}

/// As [`tell`], and gives a promise. After the hop back, what `finish` makes of the answer settles it.
pub(crate) fn ask<'js, T: 'static>(
    ctx: &Ctx<'js>,
    name: &'static str,
    work: impl FnOnce(&mut Browser, ContextId) -> T + 'static,
    finish: impl for<'a> FnOnce(&Ctx<'a>, T) -> Result<Value<'a>> + 'static,
) -> Result<Value<'js>> {
    let (promise, pending) = Pending::new(ctx)?;
    let errand: Errand = Box::new(move |browser, caller| {
        let answer = work(browser, caller);
        Some(Box::new(move |ctx| pending.settle(ctx, finish(ctx, answer))))
    });
    if host(ctx).send_errand(name, errand) { Ok(promise) } else { Err(unsupported(ctx, name)) }
}

/// Hands a notice to the realm that it was sent to.
pub fn deliver_notice(ctx: &Ctx<'_>, notice: Notice) -> Result<()> {
    match notice {
        Notice::Broadcast(channel, message) => crate::channels::receive_broadcast(ctx, &channel, message),
        Notice::Lock(id, verdict) => crate::locks::on_verdict(ctx, id, verdict),
        Notice::Database(number, report) => stores::idb::deliver(ctx, number, report),
        Notice::Online(is_online) => {
            Page::of(ctx).map_or(Ok(()), |page| connection_event(is_online).fire(ctx, &page).map(drop))
        }
        Notice::Storage(change) => {
            Page::of(ctx).map_or(Ok(()), |page| stores::storage_event(change).fire(ctx, &page).map(drop))
        }
    }
}

fn connection_event(is_online: bool) -> NewEvent {
    NewEvent::new(if is_online { "online" } else { "offline" })
}

/// Where there is no browser, nothing can take the network away.
pub(crate) fn is_online(ctx: &Ctx<'_>) -> bool {
    let mut is_online = true;
    host(ctx).with_browser(&mut |browser, _| is_online = browser.is_online());
    is_online
}

impl Page {
    /// Tells every world that the machine has gained or lost its network.
    pub fn fire_connection(&self, is_online: bool) {
        self.fire_at_window(connection_event(is_online));
    }

    /// Tells every world that another document has changed `localStorage` or `sessionStorage`.
    pub fn fire_storage(&self, change: extsim_browser::web::storage::Change) {
        self.fire_at_window(stores::storage_event(change));
    }
}
