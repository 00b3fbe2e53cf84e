//! Copying and comparing subtrees.

use crate::{Data, Document, Dom, NodeId};

impl Dom {
    /// A copy that belongs to `document`, unless it is one itself.
    pub fn clone_node(&mut self, source: NodeId, document: NodeId, deep: bool) -> NodeId {
        let root = self.copy(source, document);
        let mut pending = vec![(source, root, deep)];
        while let Some((source, copy, deep)) = pending.pop() {
            let clonable =
                self.shadow_root(source).and_then(|it| Some((it, self.shadow(it).filter(|it| it.is_clonable)?)));
            if let Some((shadow_root, shadow)) = clonable {
                pending.extend(self.attach_shadow(copy, shadow).map(|new| (shadow_root, new, true)));
            }
            if !deep {
                continue;
            }
            let contents = |id| self.element(id)?.template_contents;
            pending.extend(contents(source).zip(contents(copy)).map(|(source, copy)| (source, copy, true)));
            for child in self.children(source).collect::<Vec<_>>() {
                let new = self.copy(child, self.document_of(copy));
                self.move_unobserved(copy, new, None);
                pending.push((child, new, true));
            }
        }
        root
    }

    fn copy(&mut self, source: NodeId, document: NodeId) -> NodeId {
        match self.data(source).clone() {
            Data::Document(original) => {
                self.create_document(Document { runs_scripts: false, inert: None, ..*original })
            }
            Data::Fragment { .. } | Data::ShadowRoot { .. } => self.create(document, Data::FRAGMENT),
            Data::Attr { name, .. } => {
                let value = self.node_value(source).unwrap_or_default().into();
                self.create(document, Data::Attr { owner: None, name, value })
            }
            Data::Element(element) => {
                let copy = self.create_element(document, element.name);
                if self.script_state(source) == crate::ScriptState::Started {
                    self.set_script_state(copy, crate::ScriptState::Started);
                }
                for attribute in element.attributes {
                    self.add_attribute_unobserved(copy, attribute.name, attribute.value);
                }
                self.copy_control(source, copy);
                copy
            }
            data => self.create(document, data),
        }
    }

    /// As `isEqualNode` has it.
    pub fn is_equal(&self, a: NodeId, b: NodeId) -> bool {
        let has_same_shape = |x, y| {
            let is_root = x == a;
            self.first_child(x).is_some() == self.first_child(y).is_some()
                && (is_root || self.next_sibling(x).is_some() == self.next_sibling(y).is_some())
        };
        self.subtree(a).zip(self.subtree(b)).all(|(x, y)| has_same_shape(x, y) && self.is_alike(x, y))
    }

    fn is_alike(&self, a: NodeId, b: NodeId) -> bool {
        match (self.data(a), self.data(b)) {
            (Data::Element(x), Data::Element(y)) => {
                let value_in_b =
                    |name: &crate::QualName| self.attribute_ns(b, &name.ns, &name.local).map(|it| &it.value);
                x.name == y.name
                    && x.attributes.len() == y.attributes.len()
                    && x.attributes.iter().all(|it| value_in_b(&it.name) == Some(&it.value))
            }
            (Data::Attr { name: x, .. }, Data::Attr { name: y, .. }) => {
                x.expanded() == y.expanded() && self.node_value(a) == self.node_value(b)
            }
            _ if matches!(self.node_type(a), 9 | 11) => self.node_type(a) == self.node_type(b),
            (x, y) => x == y,
        }
    }
}
