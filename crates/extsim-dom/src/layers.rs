//! Dialogs, popovers and `<details>`: what is open.

use crate::{Change, Dom, DomError, NodeId, Result};

/// How an element is shown above the page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    #[default]
    None,
    Modal,
    Popover,
}

/// A document's modal dialogs, the one in front last.
#[derive(Default)]
struct Modals(Vec<NodeId>);

impl Dom {
    pub fn layer(&self, id: NodeId) -> Layer {
        self.node_state(id).copied().unwrap_or_default()
    }

    pub fn set_layer(&mut self, id: NodeId, layer: Layer) {
        self.touch();
        *self.node_state_mut(id) = layer;
        let Modals(modals) = self.node_state_mut(self.document_of(id));
        modals.retain(|&it| it != id);
        modals.extend((layer == Layer::Modal).then_some(id));
    }

    /// Whether the `inert` attribute or a modal dialog keeps the user from it.
    pub fn is_inert(&self, id: NodeId) -> bool {
        let modal = self.node_state::<Modals>(self.document_of(id)).and_then(|it| it.0.last().copied());
        let decides = self.flat_lineage(id).find(|&it| self.has_attribute(it, "inert") || Some(it) == modal);
        decides.map_or(modal.is_some(), |it| self.has_attribute(it, "inert"))
    }

    /// Says whether a dialog is yet to be shown in this way.
    pub fn check_dialog(&self, dialog: NodeId, wanted: Layer) -> Result<bool> {
        let message = match (self.has_attribute(dialog, "open"), wanted) {
            (true, _) if self.layer(dialog) == wanted => return Ok(false),
            (true, Layer::Modal) => {
                "The dialog is already open as a non-modal dialog, and therefore cannot be opened as a modal dialog."
            }
            (true, _) => {
                "The dialog is already open as a modal dialog, and therefore cannot be opened as a non-modal dialog."
            }
            (false, Layer::Modal) if !self.is_connected(dialog) => "The element is not in a Document.",
            (false, _) => return Ok(true),
        };
        Err(DomError::new("InvalidStateError", message))
    }

    /// Says whether a popover is yet to be shown, or hidden.
    pub fn check_popover(&self, popover: NodeId, is_wanted: bool) -> Result<bool> {
        if !self.has_attribute(popover, "popover") {
            return Err(DomError::new("NotSupportedError", "Not supported on elements that are not popovers."));
        }
        if is_wanted && !self.is_connected(popover) {
            return Err(DomError::new("InvalidStateError", "Invalid on disconnected popover elements."));
        }
        Ok((self.layer(popover) == Layer::Popover) != is_wanted)
    }

    /// The popovers that close when this element opens, innermost first.
    pub fn popovers_displaced_by(&self, id: NodeId) -> Vec<NodeId> {
        let kinds: &[_] = match self.keyword(id, "popover") {
            Some("manual") => return Vec::new(),
            Some("hint") => &[Some("hint")],
            _ => &[Some("auto"), Some("hint")],
        };
        let open = self.composed_subtree(self.document_of(id)).filter(|&it| self.layer(it) == Layer::Popover);
        let rivals = open.filter(|&it| kinds.contains(&self.keyword(it, "popover")));
        let mut rivals: Vec<_> = rivals.filter(|&it| self.flat_lineage(id).all(|holder| holder != it)).collect();
        rivals.reverse();
        rivals
    }

    fn close_rival_details(&mut self, details: NodeId) {
        let Some(name) = self.attribute(details, "name").filter(|name| !name.is_empty()) else { return };
        let group = self
            .descendants_named(self.root(details), "details")
            .filter(|&it| self.attribute(it, "name") == Some(name));
        for rival in group.filter(|&it| it != details && self.has_attribute(it, "open")).collect::<Vec<_>>() {
            self.set_attribute(rival, "open", None);
        }
    }
}

pub(crate) fn follow(dom: &mut Dom, change: &Change) {
    match *change {
        Change::Attribute { element, ref name, ref new, .. } => match (&*name.local, dom.layer(element), new) {
            ("open", Layer::Modal, None) | ("popover", Layer::Popover, None) => dom.set_layer(element, Layer::None),
            ("open", _, Some(_)) if dom.html_name(element) == "details" => dom.close_rival_details(element),
            _ => {}
        },
        Change::Removed { node, was_connected: true, .. } => {
            let shown: Vec<_> = dom.composed_subtree(node).filter(|&it| dom.layer(it) != Layer::None).collect();
            shown.into_iter().for_each(|it| dom.set_layer(it, Layer::None));
        }
        _ => {}
    }
}
