//! Which sheets a tree has: those of its `<style>` and `<link>` elements, the adopted ones and an extension's.

use super::sheet::Sheet;
use crate::{Change, Dom, NodeId, Pin};
use std::cell::OnceCell;
use std::cmp::Ordering;
use std::rc::Rc;
use url::Url;

#[derive(Default)]
struct Owned {
    /// A `<style>` is parsed on first use.
    sheet: OnceCell<Rc<Sheet>>,
    /// Rises whenever the sheet is outdated, so that a late response can be told.
    generation: u64,
    is_reported: bool,
}

#[derive(Default)]
struct Adopted(Vec<Rc<Sheet>>);

/// On a document: whether each is of the user's origin, and the sheet.
#[derive(Default)]
pub(super) struct Injected(pub Vec<(bool, Rc<Sheet>)>);

pub(crate) fn follow(dom: &mut Dom, change: &Change) {
    let owners: Vec<_> = match *change {
        Change::Inserted { node, is_connected: true, parent }
        | Change::Removed { node, was_connected: true, parent, .. } => {
            let parent = Some(parent).filter(|&it| dom.is_style(it));
            dom.composed_subtree(node)
                .chain(parent)
                .filter(|&it| dom.is_style(it) || dom.html_name(it) == "link")
                .collect()
        }
        Change::Text { node, .. } => dom.parent(node).into_iter().filter(|&it| dom.is_style(it)).collect(),
        Change::Attribute { element, ref name, ref old, ref new }
            if old != new && dom.style.owners.contains(&element) =>
        {
            if let ("media", Some(sheet)) =
                (&*name.local, dom.node_state::<Owned>(element).and_then(|it| it.sheet.get()))
            {
                sheet.set_media(new.as_deref().unwrap_or_default());
            }
            Vec::from_iter(matches!(&*name.local, "href" | "rel" | "type" | "disabled").then_some(element))
        }
        _ => return,
    };
    for element in owners {
        let is_connected = dom.is_connected(element);
        let owned = dom.node_state_mut::<Owned>(element);
        owned.sheet.take().inspect(|sheet| sheet.owner.set(None));
        owned.generation += 1;
        if !is_connected {
            dom.style.owners.remove(&element);
            continue;
        }
        if !std::mem::replace(&mut owned.is_reported, true) {
            let pin = dom.pin(element);
            dom.style.changed.push(pin);
        }
        dom.style.owners.insert(element);
    }
}

impl Dom {
    fn is_style(&self, id: NodeId) -> bool {
        self.element(id).is_some_and(|it| &*it.name.local == "style")
    }

    fn is_owner(&self, id: NodeId) -> bool {
        self.nodes[id.index()].is_some() && self.is_connected(id) && self.node_state::<Owned>(id).is_some()
    }

    /// The `<style>` and `<link>` elements whose sheets have changed since the last call.
    pub fn take_changed_sheet_owners(&mut self) -> Vec<Pin> {
        let changed = std::mem::take(&mut self.style.changed);
        changed.iter().for_each(|it| self.node_state_mut::<Owned>(it.node()).is_reported = false);
        changed.into_iter().filter(|it| self.is_connected(it.node())).collect()
    }

    /// Differs whenever the element has come to need another sheet.
    pub fn sheet_generation(&self, element: NodeId) -> u64 {
        self.node_state::<Owned>(element).map_or(0, |it| it.generation)
    }

    /// Where a `<link>` gets its sheet from.
    pub fn linked_sheet_url(&self, link: NodeId) -> Option<Url> {
        let is_sheet =
            self.attribute(link, "rel")?.split_ascii_whitespace().any(|it| it.eq_ignore_ascii_case("stylesheet"));
        let is_wanted =
            is_sheet && self.html_name(link) == "link" && self.is_css(link) && !self.has_attribute(link, "disabled");
        self.base_url(link).join(self.attribute(link, "href").filter(|it| is_wanted && !it.trim().is_empty())?).ok()
    }

    fn is_css(&self, element: NodeId) -> bool {
        self.attribute(element, "type").is_none_or(|it| it.is_empty() || it.eq_ignore_ascii_case("text/css"))
    }

    pub fn set_linked_sheet(&mut self, link: NodeId, sheet: Rc<Sheet>) {
        self.node_state_mut::<Owned>(link).sheet = self.owned_by(link, sheet).into();
        self.touch();
    }

    fn owned_by(&self, element: NodeId, sheet: Rc<Sheet>) -> Rc<Sheet> {
        sheet.owner.set(Some(element));
        sheet.set_media(self.attribute(element, "media").unwrap_or_default());
        sheet
    }

    /// The sheet of a `<style>` or a `<link>`.
    pub fn sheet_of(&self, element: NodeId) -> Option<Rc<Sheet>> {
        let sheet = &self.node_state::<Owned>(element).filter(|_| self.is_connected(element))?.sheet;
        if self.is_style(element) && self.is_css(element) {
            sheet.get_or_init(|| {
                self.owned_by(element, Sheet::parse(&self.child_text(element), self.base_url(element)))
            });
        }
        sheet.get().cloned()
    }

    pub fn owner_of(&self, sheet: &Rc<Sheet>) -> Option<NodeId> {
        sheet.owner.get().filter(|&it| self.is_owner(it) && self.sheet_of(it).is_some_and(|it| Rc::ptr_eq(&it, sheet)))
    }

    /// The sheets of the elements in a document or a shadow root, in tree order.
    pub fn style_sheets(&self, root: NodeId) -> Vec<Rc<Sheet>> {
        let mut owners: Vec<_> =
            self.style.owners.iter().copied().filter(|&it| self.is_owner(it) && self.root(it) == root).collect();
        owners.sort_by(|&a, &b| self.tree_order(a, b).unwrap_or(Ordering::Equal));
        owners.into_iter().filter_map(|it| self.sheet_of(it)).collect()
    }

    pub fn adopted_sheets(&self, root: NodeId) -> &[Rc<Sheet>] {
        self.node_state::<Adopted>(root).map_or(&[], |it| &it.0)
    }

    pub fn set_adopted_sheets(&mut self, root: NodeId, sheets: Vec<Rc<Sheet>>) {
        self.node_state_mut::<Adopted>(root).0 = sheets;
        self.touch();
    }

    /// Sets an extension's sheets in a document, each with whether it is of the user's origin.
    pub fn set_injected_sheets(&mut self, document: NodeId, sheets: Vec<(bool, Rc<Sheet>)>) {
        self.node_state_mut::<Injected>(document).0 = sheets;
        self.touch();
    }
}
