//! The pages that can reach each other's objects.

use super::Page;
use crate::dom::Agent;
use extsim_realm::{Engine, Limits};
use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

/// How many closed pages keep their worlds, for the sake of other pages that hold their objects.
const MAX_RETIRED: usize = 16;

/// One engine and one tree store, such as those of a tab with its frames. Clones are the same group, which lives as
/// long as any of its pages.
#[derive(Clone)]
pub struct PageGroup(Rc<Shared>);

#[derive(Clone, Default)]
pub struct WeakPageGroup(Weak<Shared>);

struct Shared {
    agent: Rc<Agent>,
    limits: Limits,
    /// Oldest first.
    retired: RefCell<VecDeque<Page>>,
    /// Made on first use, so that a page without scripts costs almost nothing.
    engine: OnceCell<Engine>,
}

impl PageGroup {
    pub fn new(limits: Limits) -> PageGroup {
        PageGroup(Rc::new(Shared {
            agent: Rc::default(),
            limits,
            retired: RefCell::default(),
            engine: OnceCell::new(),
        }))
    }

    pub fn engine(&self) -> &Engine {
        self.0.engine.get_or_init(|| Engine::new(self.0.limits))
    }

    /// Whether a limit has ended the code of all its pages.
    pub fn is_dead(&self) -> bool {
        self.0.engine.get().is_some_and(|engine| engine.death().is_some())
    }

    pub fn downgrade(&self) -> WeakPageGroup {
        WeakPageGroup(Rc::downgrade(&self.0))
    }

    /// Ends the worlds of a closed page: now, or if it `is_shared`, when newer ones or the last open page have closed.
    pub(super) fn retire(&self, page: &Page, is_shared: bool) {
        let mut retired = self.0.retired.borrow_mut();
        if is_shared {
            retired.push_back(page.clone())
        } else {
            retired.push_front(page.clone())
        }
        let room = if self.agent().pages().is_empty() { 0 } else { MAX_RETIRED };
        let count = retired.len().saturating_sub(room).max(usize::from(!is_shared));
        let ended: Vec<_> = retired.drain(..count).collect();
        drop(retired);
        ended.iter().for_each(Page::drop_worlds);
    }

    pub(crate) fn agent(&self) -> &Rc<Agent> {
        &self.0.agent
    }
}

impl PartialEq for PageGroup {
    fn eq(&self, other: &PageGroup) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl WeakPageGroup {
    /// The group, if it can still run pages.
    pub fn upgrade(&self) -> Option<PageGroup> {
        self.0.upgrade().map(PageGroup).filter(|group| !group.is_dead())
    }
}
