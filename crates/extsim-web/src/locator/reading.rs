//! What can be read off an element, with no script run.

use super::search::text_of;
use crate::interaction::is_editable;
use crate::{Page, PageElement};
use extsim_dom::{Dom, NodeId, collapse_space};
use serde::{Deserialize, Serialize};

const MAX_EXCERPT_LENGTH: usize = 60;

/// Something that an element is or is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ElementState {
    Visible,
    Enabled,
    Editable,
    Focused,
}

impl Page {
    /// The whole document as HTML.
    pub fn content(&self) -> String {
        self.agent().dom().inner_html(self.document())
    }

    /// As `location.href` gives it.
    pub fn href(&self) -> url::Url {
        self.location()
    }
}

impl PageElement {
    pub fn page(&self) -> &Page {
        &self.page
    }

    pub fn text_content(&self) -> String {
        self.read(|dom, it| dom.text_content(it).unwrap_or_default())
    }

    pub fn inner_text(&self) -> String {
        self.read(Dom::inner_text)
    }

    pub fn inner_html(&self) -> String {
        self.read(Dom::inner_html)
    }

    pub fn attribute(&self, name: &str) -> Option<String> {
        self.read(|dom, it| dom.attribute_by_name(it, name).map(|attribute| attribute.value.clone()))
    }

    /// `None` unless it is an `<input>`, a `<textarea>` or a `<select>`.
    pub fn input_value(&self) -> Option<String> {
        self.read(|dom, it| matches!(dom.html_name(it), "input" | "select" | "textarea").then(|| dom.control_value(it)))
    }

    /// `None` unless it is a checkbox, a radio button, a switch or the label of one.
    pub fn is_checked(&self) -> Option<bool> {
        self.read(|dom, it| dom.aria_checked(dom.control_of_label(it).unwrap_or(it)))
    }

    pub fn is(&self, state: ElementState) -> bool {
        self.read(|dom, it| match state {
            ElementState::Visible => dom.is_shown(it),
            ElementState::Enabled => !dom.aria_disabled(it),
            ElementState::Editable => !dom.aria_disabled(it) && is_editable(dom, it),
            ElementState::Focused => dom.active_element(dom.root(it)) == Some(it),
        })
    }

    /// One short line that shows which element it is, such as `<button id="add">Add</button>`.
    pub fn excerpt(&self) -> String {
        self.read(|dom, it| {
            let name = dom.node_name(it).to_lowercase();
            let attribute = |name| Some(format!(" {name}={:?}", shorten(dom.attribute(it, name)?)));
            let attributes: String = ["id", "class", "type", "name"].into_iter().filter_map(attribute).collect();
            format!("<{name}{attributes}>{}</{name}>", shorten(&text_of(dom, it)))
        })
    }

    fn read<T>(&self, read: impl FnOnce(&Dom, NodeId) -> T) -> T {
        read(&self.page.agent().dom(), self.node.node())
    }
}

pub(super) fn shorten(text: &str) -> String {
    let text = collapse_space(text);
    text.char_indices().nth(MAX_EXCERPT_LENGTH).map_or(text.clone(), |(end, _)| format!("{}…", &text[..end]))
}
