//! Style without a renderer: sheets, the cascade, and boxes that stand in for layout.
//!
//! Nothing is computed until it is asked for, and what is computed holds until [`Dom::version`](crate::Dom::version)
//! rises.

mod cascade;
mod color;
mod computed;
mod conditions;
mod declarations;
mod geometry;
mod index;
mod inner_text;
mod layout;
mod owners;
mod properties;
mod resolved;
mod rule;
mod sheet;
mod shorthand;
mod syntax;
mod tokens;
mod units;
mod value;

pub use conditions::{media_matches, media_queries, supports, supports_condition};
pub use declarations::Declarations;
pub use geometry::{Metrics, Rect};
pub(crate) use owners::follow;
pub use properties::Property;
pub use rule::{Kind, Rule};
pub use sheet::{Parent, Sheet};
pub use tokens::escape;

use crate::{Dom, NodeId, Pin};
use std::cell::{RefCell, RefMut};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// In CSS pixels, for every document.
pub const VIEWPORT_WIDTH: f64 = 1280.0;
pub const VIEWPORT_HEIGHT: f64 = 720.0;

#[derive(Default)]
pub(crate) struct State {
    /// The connected `<style>` and `<link>` elements. It may still name nodes that have been freed.
    owners: BTreeSet<NodeId>,
    /// Those whose sheet has changed, and may need loading.
    changed: Vec<Pin>,
    cache: RefCell<Cache>,
}

#[derive(Default)]
struct Cache {
    version: u64,
    /// By the root of a tree.
    scopes: BTreeMap<NodeId, Rc<cascade::Scope>>,
    styles: BTreeMap<NodeId, Rc<computed::Computed>>,
    /// By document.
    layouts: BTreeMap<NodeId, Rc<layout::Layout>>,
}

impl Dom {
    fn style_cache(&self) -> RefMut<'_, Cache> {
        let mut cache = self.style.cache.borrow_mut();
        if cache.version != self.version() {
            *cache = Cache { version: self.version(), ..Cache::default() };
        }
        cache
    }
}
