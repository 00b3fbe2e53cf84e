//! The pseudo-classes that ask about an element's state.

use crate::focus::{encloses, has_focus, shows_focus};
use crate::{Dom, NodeId};

pub struct State(pub &'static str, pub fn(&Dom, NodeId) -> bool);

pub static STATES: &[State] = &[
    State("-webkit-any-link", is_link),
    State("active", |dom, id| encloses(dom, id, dom.attention(id).pressed)),
    State("any-link", is_link),
    State("defined", Dom::is_defined),
    State("focus", has_focus),
    State("focus-visible", shows_focus),
    State("focus-within", |dom, id| encloses(dom, id, dom.attention(id).focused)),
    State("hover", |dom, id| encloses(dom, id, dom.attention(id).hovered)),
    State("link", is_link),
    State("open", |dom, id| matches!(dom.html_name(id), "details" | "dialog") && dom.has_attribute(id, "open")),
    State("target", is_target),
    // Chromium never lets a script see this one.
    State("visited", |_, _| false),
];

pub fn is_link(dom: &Dom, id: NodeId) -> bool {
    matches!(dom.html_name(id), "a" | "area") && dom.has_attribute(id, "href")
}

fn is_target(dom: &Dom, id: NodeId) -> bool {
    dom.document(id).url.fragment().and_then(|name| dom.element_by_id(dom.document_of(id), name)) == Some(id)
}

fn inherited<'a>(dom: &'a Dom, id: NodeId, name: &str) -> Option<&'a str> {
    dom.composed_lineage(id).find_map(|node| dom.attribute(node, name))
}

pub fn has_language(dom: &Dom, id: NodeId, wanted: &str) -> bool {
    let (own, wanted) =
        (inherited(dom, id, "lang").unwrap_or_default().to_ascii_lowercase(), wanted.to_ascii_lowercase());
    own.strip_prefix(&wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}

pub fn has_direction(dom: &Dom, id: NodeId, wanted: &str) -> bool {
    let is_right_to_left = inherited(dom, id, "dir").is_some_and(|direction| direction.eq_ignore_ascii_case("rtl"));
    wanted.eq_ignore_ascii_case(if is_right_to_left { "rtl" } else { "ltr" })
}
