//! The `activeTab` permission: using the action opens the active tab's origin to the extension, in that tab alone.

use crate::{Browser, Place, TabId};
use std::collections::BTreeMap;
use url::{Origin, Url};

#[derive(Default)]
struct Granted(BTreeMap<TabId, Origin>);

impl Browser {
    pub(crate) fn grant_active_tab(&mut self, tab: TabId) {
        // On `about:blank` or a `chrome:` page, Chromium does not even show the URL.
        let can_open = |url: &&Url| url.origin().is_tuple() && self.restriction_on(url).is_none();
        let origin = self.tab(tab).ok().and_then(|tab| tab.url()).filter(can_open).map(Url::origin);
        if let Some(origin) = origin.filter(|_| self.grants.has_permission("activeTab")) {
            self.state::<Granted>().0.insert(tab, origin);
        }
    }

    pub(crate) fn end_active_tab_grants(&mut self) {
        self.forget::<Granted>();
    }

    /// The grant ends when the tab goes to another origin.
    pub(crate) fn review_active_tab(&mut self, place: Place, url: &Url) {
        if let Place::Tab(tab) = place
            && self.is_active_tab(tab)
            && !self.active_tab_opens(place, url)
        {
            self.state::<Granted>().0.remove(&tab);
        }
    }

    /// Whether the extension may see the tab's URL and title through the grant.
    pub(crate) fn is_active_tab(&self, tab: TabId) -> bool {
        self.peek::<Granted>().is_some_and(|granted| granted.0.contains_key(&tab))
    }

    /// Whether a grant in any open tab lets the extension fetch from this origin.
    pub(crate) fn any_active_tab_opens(&self, url: &Url) -> bool {
        let mut grants = self.peek::<Granted>().into_iter().flat_map(|granted| &granted.0);
        grants.any(|(tab, origin)| self.strip.tabs.contains_key(tab) && *origin == url.origin())
    }

    pub(crate) fn active_tab_opens(&self, place: Place, url: &Url) -> bool {
        let Place::Tab(tab) = place else { return false };
        self.peek::<Granted>().is_some_and(|granted| granted.0.get(&tab) == Some(&url.origin()))
    }
}
