//! The pseudo-classes that ask about an element's state.

use crate::focus::{encloses, has_focus, shows_focus};
use crate::forms::states as controls;
use crate::{Dom, Layer, NodeId};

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
    State("checked", controls::is_checked),
    State("default", controls::is_default),
    State("indeterminate", controls::is_indeterminate),
    State("placeholder-shown", controls::shows_placeholder),
    State("disabled", |dom, id| controls::is_disabled(dom, id) == Some(true)),
    State("enabled", |dom, id| controls::is_disabled(dom, id) == Some(false)),
    State("required", |dom, id| controls::is_required(dom, id) == Some(true)),
    State("optional", |dom, id| controls::is_required(dom, id) == Some(false)),
    State("valid", |dom, id| controls::is_valid(dom, id) == Some(true)),
    State("invalid", |dom, id| controls::is_valid(dom, id) == Some(false)),
    State("user-valid", |dom, id| controls::is_valid_to_user(dom, id) == Some(true)),
    State("user-invalid", |dom, id| controls::is_valid_to_user(dom, id) == Some(false)),
    State("in-range", |dom, id| controls::is_in_range(dom, id) == Some(true)),
    State("out-of-range", |dom, id| controls::is_in_range(dom, id) == Some(false)),
    State("read-write", |dom, id| controls::is_writable(dom, id) == Some(true)),
    State("read-only", |dom, id| controls::is_writable(dom, id) == Some(false)),
    State("modal", |dom, id| dom.layer(id) == Layer::Modal),
    State("popover-open", |dom, id| dom.layer(id) == Layer::Popover),
    // Nothing that is simulated is ever in these states.
    State("-webkit-autofill", never),
    State("-webkit-drag", never),
    State("-webkit-full-page-media", never),
    State("-webkit-full-screen", never),
    State("-webkit-full-screen-ancestor", never),
    State("active-view-transition", never),
    State("autofill", never),
    State("corner-present", never),
    State("decrement", never),
    State("double-button", never),
    State("end", never),
    State("fullscreen", never),
    State("future", never),
    State("horizontal", never),
    State("increment", never),
    State("interest-source", never),
    State("interest-target", never),
    State("no-button", never),
    State("past", never),
    State("picture-in-picture", never),
    State("single-button", never),
    State("start", never),
    State("target-after", never),
    State("target-before", never),
    State("target-current", never),
    State("vertical", never),
    State("window-inactive", never),
    State("xr-overlay", never),
    // Chromium never lets a script see this one.
    State("visited", never),
];

fn never(_: &Dom, _: NodeId) -> bool {
    false
}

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
