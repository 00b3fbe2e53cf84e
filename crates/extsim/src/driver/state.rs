//! Reading the browser's state from outside. None of this wakes the worker or needs a permission.

use super::{ActionState, DriverError, PageId, Result};
use crate::{Extension, Simulation, TabId};
use serde_json::{Map, Value};
use std::sync::Arc;

impl Simulation {
    /// The build that is installed now.
    pub fn extension(&self) -> Arc<Extension> {
        self.hub.extension()
    }

    /// What `Date.now()` gives.
    pub fn date(&self) -> f64 {
        (self.hub.browser.borrow().settings().epoch_millis + self.now().as_millis_f64()).floor()
    }

    /// The toolbar button as it looks on a tab, by default the active one.
    pub fn action(&self, tab: Option<TabId>) -> Result<ActionState> {
        self.look_for_watched_elements();
        match tab {
            Some(TabId(id)) if !self.is_open(&PageId::Tab(id)) => Err(DriverError::PageClosed(PageId::Tab(id))),
            _ => Ok(self.hub.browser.borrow().action_state(tab)),
        }
    }

    /// The properties of each context menu item, in the order they were made.
    pub fn menu_items(&self) -> Vec<Value> {
        self.hub.browser.borrow().menu_items()
    }

    /// The `id` and the options of each notification on show.
    pub fn notifications(&self) -> Vec<Value> {
        self.hub.browser.borrow().notifications()
    }

    /// As `chrome.alarms.getAll` gives them.
    pub fn alarms(&self) -> Vec<Value> {
        self.hub.browser.borrow().alarms()
    }

    /// All that an area of `chrome.storage` holds.
    pub fn storage(&self, area: &str) -> Result<Map<String, Value>> {
        let unknown = || DriverError::Invalid(format!("{area:?} is not local, session, sync or managed"));
        self.hub.browser.borrow().stored(area).ok_or_else(unknown)
    }
}
