//! The frames and the elements that a window has as properties: `window[0]`, and `window.name` for a name or an ID.

use super::{Frame, Page, caller, own_page, window_of};
use crate::dom::wrap;
use extsim_dom::{Dom, NodeId};
use extsim_realm::{Call, Interface, Properties, to_string};
use rquickjs::{Object, Result, Value};
use std::rc::Rc;

static WINDOW_PROPERTIES: Interface = Interface::new("WindowProperties").properties(&Properties {
    // With a setter its properties are writable, so a script's own global can take the name.
    set: Some(|call| call.returns(false)),
    has_names: true,
    ..Properties::indexed(get, |call| call.returns(Vec::<String>::new()))
});

/// Puts them behind the prototype of `Window`.
pub fn add_named_properties(prototype: &Object<'_>) -> Result<()> {
    let properties = WINDOW_PROPERTIES.create(prototype.ctx(), Rc::new(()))?;
    properties.object().set_prototype(prototype.get_prototype().as_ref())?;
    prototype.set_prototype(Some(properties.object()))
}

fn get<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (page, key) = (own_page(call.ctx()), to_string(&call.arg(0))?);
    if let Some(child) = page.frame().child(&key).filter(|_| !page.is_closed()) {
        return window_of(caller(call), Some(child));
    }
    page.element_named(&key).map_or_else(|| call.undefined(), |element| wrap(call.ctx(), element).map(Into::into))
}

fn exposed_name(dom: &Dom, node: NodeId) -> Option<&str> {
    matches!(dom.html_name(node), "embed" | "form" | "img" | "object").then(|| dom.attribute(node, "name"))?
}

impl Page {
    pub(super) fn note_name(&self, dom: &Dom, node: NodeId) {
        self.framed().names.borrow_mut().extend(exposed_name(dom, node).map(String::from));
    }

    fn element_named(&self, name: &str) -> Option<NodeId> {
        let (dom, document) = (self.agent().dom(), self.document());
        let by_name = || dom.descendants(document).find(|&node| exposed_name(&dom, node) == Some(name));
        dom.element_by_id(document, name).or_else(|| self.framed().names.borrow().contains(name).then(by_name)?)
    }
}

impl Frame {
    /// The children that scripts can count, which leaves out those in shadow trees.
    pub(super) fn listed_children(&self) -> Vec<Frame> {
        let is_listed = |(page, element): (Page, NodeId)| page.agent().dom().root(element) == page.document();
        self.children().into_iter().filter(|child| child.container().is_some_and(is_listed)).collect()
    }

    /// By its index or its name.
    pub(super) fn child(&self, key: &str) -> Option<Frame> {
        let mut children = self.listed_children().into_iter();
        match key.parse() {
            Ok(index) => children.nth(index),
            Err(_) => children.find(|child| child.is_named(key)),
        }
    }
}
