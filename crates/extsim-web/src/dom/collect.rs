//! Frees the trees that no script can reach.
//!
//! Wrappers are normally all kept, so changing the tree needs no bookkeeping. Now and then, between tasks, the wrappers
//! of each loose tree are tied into a group and let go. The trees whose groups the engine then frees are garbage.

use super::Agent;
use super::wrappers::GROUP_SLOT;
use crate::Guest;
use extsim_dom::NodeId;
use extsim_package::World;
use extsim_realm::{Host as Instance, Interface, WeakHost};
use rquickjs::{Ctx, Result, Undefined};
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// Fewer nodes than this are not worth a collection.
const FIRST_COLLECTION: usize = 10_000;

static GROUP: Interface = Interface::new("Group");

#[derive(Default)]
pub(super) struct Collector {
    survivors: Cell<usize>,
}

/// The wrappers of one tree. The object's slots have them in this order, and then the groups of their documents.
struct Group {
    object: WeakHost,
    members: Vec<(World, NodeId)>,
}

impl Agent {
    /// Collects if the nodes have doubled since the last time. Call it between tasks.
    pub fn collect_if_due(&self, guest: &Guest) {
        let is_due = self.dom().node_count() >= FIRST_COLLECTION.max(2 * self.collector.survivors.get());
        if !is_due || self.pages().iter().any(|page| page.is_parsing()) {
            return;
        }
        guest.run(super::react);
        let pinned = self.with_their_documents(self.dom().pinned_tops());
        let Some(groups) = guest.run(|ctx| self.let_go(ctx, &pinned)) else { return };
        guest.engine().collect_garbage();
        let Some(held) = guest.run(|ctx| self.take_back(ctx, groups)) else { return };
        let alive = self.with_their_documents(held);
        let dom = &mut *self.dom_mut();
        for top in dom.tops().into_iter().filter(|top| !alive.contains(top) && !pinned.contains(top)) {
            dom.free(top);
        }
        self.collector.survivors.set(dom.node_count());
    }

    fn with_their_documents(&self, mut tops: BTreeSet<NodeId>) -> BTreeSet<NodeId> {
        let dom = self.dom();
        let documents: Vec<_> = tops.iter().flat_map(|&top| dom.documents_needed_by(top)).collect();
        tops.extend(documents);
        tops
    }

    fn let_go(&self, ctx: &Ctx<'_>, pinned: &BTreeSet<NodeId>) -> Result<BTreeMap<NodeId, Group>> {
        let (dom, worlds) = (self.dom(), self.wrappers.worlds());
        let mut groups = BTreeMap::new();
        for top in dom.tops().into_iter().filter(|top| !pinned.contains(top)) {
            let all = dom.held_by(top).into_iter().flat_map(|node| worlds.iter().map(move |world| (*world, node)));
            let found: Vec<_> = all.filter_map(|it| Some((it, self.wrappers.get(ctx, it.0, it.1)?))).collect();
            if !found.is_empty() {
                groups.insert(top, (GROUP.create(ctx, Rc::new(()))?, found));
            }
        }
        let mut loose = BTreeMap::new();
        for (&top, (object, found)) in &groups {
            for (slot, ((world, node), wrapper)) in found.iter().enumerate() {
                object.set_slot(slot, wrapper.clone());
                wrapper.set_slot(GROUP_SLOT, object.clone());
                self.wrappers.set(*world, *node, None);
            }
            for (slot, (document, _)) in dom.documents_needed_by(top).filter_map(|it| groups.get(&it)).enumerate() {
                object.set_slot(found.len() + slot, document.clone());
            }
            loose.insert(top, Group { object: object.downgrade(), members: found.iter().map(|it| it.0).collect() });
        }
        Ok(loose)
    }

    /// Gives the tops of the trees that scripts still hold.
    fn take_back(&self, ctx: &Ctx<'_>, groups: BTreeMap<NodeId, Group>) -> Result<BTreeSet<NodeId>> {
        let survivors: Vec<_> =
            groups.iter().filter_map(|(&top, it)| Some((top, it, it.object.upgrade(ctx)?))).collect();
        for (_, group, object) in &survivors {
            for (slot, &(world, node)) in group.members.iter().enumerate() {
                let wrapper = Instance::of(&object.slot(slot)).expect("a group holds wrappers");
                wrapper.set_slot(GROUP_SLOT, Undefined.into_value(ctx.clone()));
                self.wrappers.set(world, node, Some(&wrapper));
            }
        }
        Ok(survivors.into_iter().map(|(top, ..)| top).collect())
    }
}
