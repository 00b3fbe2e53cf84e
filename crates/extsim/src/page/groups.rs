//! Which pages share an engine.

use crate::Limits;
use extsim_browser::Place;
use extsim_web::{PageGroup, WeakPageGroup};
use std::cell::RefCell;
use std::collections::BTreeMap;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum GroupKey {
    /// The extension's own pages, wherever they are shown.
    Extension,
    /// The other pages of a place, and of the windows that they open.
    Family(Place),
}

#[derive(Default)]
pub struct Groups(RefCell<BTreeMap<GroupKey, WeakPageGroup>>);

impl Groups {
    /// A group ends with its last page or at a limit, and the next page then starts a new one.
    pub fn get(&self, key: GroupKey, limits: Limits) -> PageGroup {
        let mut groups = self.0.borrow_mut();
        groups.retain(|_, group| group.upgrade().is_some());
        let group = groups.get(&key).and_then(WeakPageGroup::upgrade).unwrap_or_else(|| PageGroup::new(limits));
        groups.insert(key, group.downgrade());
        group
    }
}
