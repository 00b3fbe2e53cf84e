//! XML to nodes and back, and the namespaces that are in scope at a node.

mod parse;
mod serialize;

use crate::{Data, Dom, NodeId, ns};

impl Dom {
    /// Each prefix that an element or its ancestors bind, nearest first. The default namespace has the empty prefix.
    fn bindings(&self, node: NodeId) -> impl Iterator<Item = (&str, &str)> {
        let start = match self.data(node) {
            Data::Document(_) => self.document_element(node),
            Data::Attr { owner, .. } => *owner,
            _ => Some(node),
        };
        start.into_iter().flat_map(|it| self.lineage(it)).filter_map(|it| self.element(it)).flat_map(|element| {
            let own =
                (element.name.ns != ns!()).then(|| (element.name.prefix.as_deref().unwrap_or(""), &*element.name.ns));
            let declarations = element.attributes().iter().filter(|it| it.name.ns == ns!(xmlns));
            own.into_iter()
                .chain(declarations.map(|it| (if it.name.prefix.is_some() { &it.name.local } else { "" }, &*it.value)))
        })
    }

    pub fn namespace_of_prefix(&self, node: NodeId, prefix: &str) -> Option<String> {
        match prefix {
            "xml" => Some(ns!(xml).to_string()),
            "xmlns" => Some(ns!(xmlns).to_string()),
            _ => self.bindings(node).find(|it| it.0 == prefix).filter(|it| !it.1.is_empty()).map(|it| it.1.into()),
        }
    }

    pub fn prefix_of_namespace(&self, node: NodeId, namespace: &str) -> Option<String> {
        self.bindings(node).find(|it| !it.0.is_empty() && it.1 == namespace).map(|it| it.0.into())
    }
}
