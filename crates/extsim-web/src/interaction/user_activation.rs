//! Whether the user has just acted on a page, which some APIs require.

use crate::host::host;
use crate::page::Page;
use crate::singleton::singleton;
use extsim_kernel::Time;
use extsim_realm::{Interface, Member};
use rquickjs::Ctx;
use std::time::Duration;

const LIFETIME: Duration = Duration::from_secs(5);

pub const OF_NAVIGATOR: &[Member] = &[Member::getter("userActivation", |call| singleton(call.ctx(), &USER_ACTIVATION))];

pub static USER_ACTIVATION: Interface = Interface::new("UserActivation").members(&[
    Member::getter("hasBeenActive", |call| {
        call.returns(Page::of(call.ctx()).is_some_and(|it| it.activated().is_some()))
    }),
    Member::getter("isActive", |call| call.returns(is_active(call.ctx()))),
]);

/// The state of a document.
#[derive(Default)]
struct Activated(Option<Time>);

/// The clock is read only if need be, since reading it again and again moves it.
pub fn is_active(ctx: &Ctx<'_>) -> bool {
    Page::of(ctx).is_some_and(|page| page.activated().is_some() && page.has_user_activation(host(ctx).now()))
}

/// Activates the pages of a group together.
pub fn activate(ctx: &Ctx<'_>, page: &Page) {
    let (agent, now) = (page.agent(), host(ctx).now());
    for page in agent.pages() {
        agent.dom_mut().node_state_mut::<Activated>(page.document()).0 = Some(now);
    }
}

impl Page {
    fn activated(&self) -> Option<Time> {
        self.agent().dom().node_state::<Activated>(self.document())?.0
    }

    /// Whether the user has clicked or typed in it in the five seconds before `now`.
    pub fn has_user_activation(&self, now: Time) -> bool {
        self.activated().is_some_and(|then| now < then + LIFETIME)
    }
}
