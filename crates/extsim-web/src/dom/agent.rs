//! All that the documents of one engine share.

use super::collect::Collector;
use super::wrappers::Wrappers;
use crate::page::{Page, WeakPage};
use extsim_dom::{Dom, NodeId};
use rquickjs::Ctx;
use std::cell::{Ref, RefCell, RefMut};
use std::collections::BTreeMap;
use std::rc::Rc;

/// One tree store and its wrappers. A page shares it with its frames, so that nodes can move between them.
#[derive(Default)]
pub(crate) struct Agent {
    dom: RefCell<Dom>,
    pub(super) wrappers: Wrappers,
    pub(super) collector: Collector,
    pages: RefCell<BTreeMap<NodeId, WeakPage>>,
}

impl Agent {
    /// The agent of a realm, which must be a window.
    pub fn of(ctx: &Ctx<'_>) -> Rc<Agent> {
        Page::of(ctx).expect("only a window has nodes").agent().clone()
    }

    pub fn dom(&self) -> Ref<'_, Dom> {
        self.dom.borrow()
    }

    /// After a change, call [`react`](super::react).
    pub fn dom_mut(&self) -> RefMut<'_, Dom> {
        self.dom.borrow_mut()
    }

    pub fn add_page(&self, page: &Page) {
        self.pages.borrow_mut().insert(page.document(), page.downgrade());
    }

    pub fn remove_page(&self, page: &Page) {
        self.pages.borrow_mut().remove(&page.document());
    }

    /// The page that shows a node's document. One that a script has made has none.
    pub fn page_of(&self, node: NodeId) -> Option<Page> {
        self.pages.borrow().get(&self.dom().document_of(node))?.upgrade()
    }

    pub fn pages(&self) -> Vec<Page> {
        self.pages.borrow().values().filter_map(WeakPage::upgrade).collect()
    }
}
