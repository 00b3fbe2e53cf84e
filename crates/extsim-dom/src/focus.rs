//! Which elements can have the focus, which one has it, and where the pointer is.

use crate::{Change, Dom, NodeId, Pin, ns};

/// The elements of one document that the user is dealing with. Each is connected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attention {
    pub focused: Option<NodeId>,
    pub hovered: Option<NodeId>,
    /// Where a button is held down.
    pub pressed: Option<NodeId>,
    /// The element that has captured the pointer.
    pub capturing: Option<NodeId>,
    /// Whether the user last used the mouse, after which only a text field shows its focus.
    pub uses_mouse: bool,
}

/// Each element that lost the focus by being removed, and the parent that the removed subtree had.
#[derive(Default)]
struct Dropped(Vec<(Pin, Pin)>);

/// The types of `<input>` that take no typing.
const NOT_TEXT: [&str; 10] =
    ["button", "checkbox", "color", "file", "hidden", "image", "radio", "range", "reset", "submit"];

impl Dom {
    /// That of the node's document.
    pub fn attention(&self, id: NodeId) -> Attention {
        self.node_state(self.document_of(id)).copied().unwrap_or_default()
    }

    pub fn attention_mut(&mut self, id: NodeId) -> &mut Attention {
        self.touch();
        self.node_state_mut(self.document_of(id))
    }

    /// The elements that were removed with the focus since the last call, each with the node that it left.
    pub fn take_dropped_focus(&mut self) -> Vec<(NodeId, NodeId)> {
        self.state_mut::<Dropped>().0.drain(..).map(|(element, parent)| (element.node(), parent.node())).collect()
    }

    /// The `activeElement` of a document or a shadow root.
    pub fn active_element(&self, root: NodeId) -> Option<NodeId> {
        let focused = self.attention(root).focused.map(|focused| self.retarget(focused, root));
        focused.filter(|&it| self.root(it) == root).or_else(|| self.host(root).is_none().then(|| self.body(root))?)
    }

    /// Whether it is an `<input>` of one of these types.
    pub fn is_input(&self, id: NodeId, types: &[&str]) -> bool {
        let own = self.attribute(id, "type").unwrap_or_default();
        self.html_name(id) == "input" && types.iter().any(|wanted| wanted.eq_ignore_ascii_case(own))
    }

    pub fn is_text_field(&self, id: NodeId) -> bool {
        self.html_name(id) == "textarea" || (self.html_name(id) == "input" && !self.is_input(id, &NOT_TEXT))
    }

    /// The outermost element of the `contenteditable` region that a node is in.
    pub fn editing_host(&self, id: NodeId) -> Option<NodeId> {
        let marked = self.lineage(id).filter_map(|it| Some((it, self.attribute(it, "contenteditable")?)));
        let marked = marked.map(|(node, value)| (node, value.to_ascii_lowercase()));
        let editable = marked.take_while(|(_, value)| value != "false");
        editable.filter(|(_, value)| matches!(&**value, "" | "true" | "plaintext-only")).last().map(|it| it.0)
    }

    /// Whether it is a control that its own attribute, or a fieldset's, has switched off.
    pub fn is_disabled_control(&self, id: NodeId) -> bool {
        matches!(self.html_name(id), "button" | "input" | "select" | "textarea") && self.is_switched_off(id)
    }

    pub(crate) fn is_switched_off(&self, id: NodeId) -> bool {
        let is_legend = |parent, child| self.children(parent).find(|&it| self.html_name(it) == "legend") == Some(child);
        let is_in_disabled_fieldset = |node| {
            self.parent(node).is_some_and(|parent| {
                self.html_name(parent) == "fieldset"
                    && self.has_attribute(parent, "disabled")
                    && !is_legend(parent, node)
            })
        };
        self.has_attribute(id, "disabled") || self.lineage(id).any(is_in_disabled_fieldset)
    }

    /// The control that a `<label>` stands for.
    pub fn control_of_label(&self, label: NodeId) -> Option<NodeId> {
        let is_labelable = |&id: &NodeId| match self.html_name(id) {
            "input" => !self.is_input(id, &["hidden"]),
            name => matches!(name, "button" | "meter" | "output" | "progress" | "select" | "textarea"),
        };
        match self.attribute(label, "for") {
            _ if self.html_name(label) != "label" => None,
            Some(id) => self.element_by_id(self.root(label), id).filter(is_labelable),
            None => self.descendants(label).find(is_labelable),
        }
    }

    /// The `<details>` that a `<summary>` opens.
    pub fn details_of_summary(&self, summary: NodeId) -> Option<NodeId> {
        let details = self.parent(summary).filter(|&it| self.html_name(it) == "details")?;
        (self.children(details).find(|&it| self.html_name(it) == "summary") == Some(summary)).then_some(details)
    }

    /// The address of an HTML or SVG link.
    pub fn link_address(&self, id: NodeId) -> Option<&str> {
        let name = &self.element(id)?.name;
        match (&name.ns, &*name.local) {
            (&ns!(html), "a" | "area") | (&ns!(svg), "a") => self.attribute(id, "href"),
            _ => None,
        }
    }

    fn is_control_or_frame(&self, id: NodeId) -> bool {
        matches!(self.html_name(id), "button" | "iframe" | "input" | "select" | "textarea")
            || self.details_of_summary(id).is_some()
    }

    /// As `tabIndex` gives it.
    pub fn tab_index(&self, id: NodeId) -> i32 {
        let is_anchor = self.element(id).is_some_and(|it| matches!(&*it.name.local, "a" | "area"));
        let is_in_order = is_anchor || self.is_control_or_frame(id);
        self.integer(id, "tabindex").unwrap_or(if is_in_order { 0 } else { -1 })
    }

    /// The node and those that show it, up to the document if it is shown at all.
    pub fn flat_lineage(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&node| self.flat_parent(node))
    }

    /// Whether it is shown, and not inert.
    pub fn is_within_reach(&self, id: NodeId) -> bool {
        self.is_visible(id) && !self.is_inert(id)
    }

    pub fn is_focusable(&self, id: NodeId) -> bool {
        let supports_focus = self.integer(id, "tabindex").is_some()
            || self.is_control_or_frame(id)
            || self.link_address(id).is_some()
            || self.html_name(id) == "dialog"
            || (self.has_attribute(id, "contenteditable") && self.editing_host(id) == Some(id));
        supports_focus && !self.delegates_focus(id) && !self.is_disabled_control(id) && self.is_within_reach(id)
    }

    fn delegates_focus(&self, id: NodeId) -> bool {
        self.shadow_root(id).and_then(|root| self.shadow(root)).is_some_and(|shadow| shadow.delegates_focus)
    }

    /// The element that gets the focus when this one is given it.
    pub fn focus_target(&self, id: NodeId) -> Option<NodeId> {
        if !self.delegates_focus(id) {
            return [Some(id), self.control_of_label(id)].into_iter().flatten().find(|&it| self.is_focusable(it));
        }
        let root = self.shadow_root(id)?;
        let inside = self.attention(id).focused.filter(|&it| self.composed_lineage(it).any(|node| node == root));
        let candidates = || self.composed_subtree(root).filter(|&it| self.is_focusable(it));
        inside.or_else(|| candidates().find(|&it| self.has_attribute(it, "autofocus"))).or_else(|| candidates().next())
    }

    /// The element that the Tab key moves to, or Shift+Tab if `backwards`. `None` is the browser's own interface.
    pub fn next_in_tab_order(&self, document: NodeId, backwards: bool) -> Option<NodeId> {
        let focused = self.attention(document).focused;
        let (mut order, mut waiting) = (Vec::new(), vec![document]);
        while let Some(node) = waiting.pop() {
            let is_stop = self.integer(node, "tabindex").map_or(self.html_name(node) != "dialog", |index| index >= 0);
            if Some(node) == focused || (is_stop && self.is_focusable(node)) {
                order.push(node);
            }
            waiting.extend(self.flat_children(node).into_iter().rev());
        }
        order.sort_by_key(|&it| Some(self.tab_index(it)).filter(|&index| index > 0).unwrap_or(i32::MAX));
        if backwards {
            order.reverse();
        }
        order.get(order.iter().position(|&it| Some(it) == focused).map_or(0, |at| at + 1)).copied()
    }
}

/// A host matches `:focus` for an element of its shadow tree.
pub(crate) fn has_focus(dom: &Dom, id: NodeId) -> bool {
    dom.attention(id).focused.is_some_and(|focused| dom.retarget(focused, id) == id)
}

pub(crate) fn shows_focus(dom: &Dom, id: NodeId) -> bool {
    let attention = dom.attention(id);
    attention.focused == Some(id) && (!attention.uses_mouse || dom.is_text_field(id) || dom.editing_host(id).is_some())
}

pub(crate) fn encloses(dom: &Dom, id: NodeId, inner: Option<NodeId>) -> bool {
    inner.is_some_and(|inner| dom.flat_lineage(inner).any(|node| node == id))
}

pub(crate) fn forget_removed(dom: &mut Dom, change: &Change) {
    let &Change::Removed { node, parent, was_connected: true, .. } = change else { return };
    let old = dom.attention(parent);
    let stays = |it: &NodeId| !dom.composed_lineage(*it).any(|ancestor| ancestor == node);
    let hovered = old
        .hovered
        .and_then(|it| Some(it).filter(stays).or(dom.composed_lineage(parent).find(|&it| dom.is_element(it))));
    let [focused, pressed, capturing] = [old.focused, old.pressed, old.capturing].map(|it| it.filter(stays));
    let new = Attention { focused, hovered, pressed, capturing, ..old };
    if let (Some(element), None) = (old.focused, focused) {
        let pins = (dom.pin(element), dom.pin(parent));
        dom.state_mut::<Dropped>().0.push(pins);
    }
    if new != old {
        *dom.attention_mut(parent) = new;
    }
}
