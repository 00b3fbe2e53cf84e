//! What a user could use on a page.

use super::reading::shorten;
use super::search::inside;
use super::{Locator, TextMatch};
use crate::Page;
use crate::interaction::is_editable;
use extsim_dom::{Dom, NodeId};

/// A visible, enabled control.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Control {
    pub kind: ControlKind,
    /// Finds this control and no other: by role and name, or else by ID, or else by its place among its like.
    pub locator: Locator,
    /// Such as `the "Add" button`.
    pub description: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ControlKind {
    /// Also a tab, a menu item or a `<summary>`.
    Button,
    Link {
        href: String,
    },
    /// Also a switch.
    Checkbox {
        is_checked: bool,
    },
    Radio {
        is_checked: bool,
    },
    /// `input_type` is `text` for a `<textarea>` and for a `contenteditable` region.
    TextField {
        input_type: &'static str,
    },
    /// With the labels of its enabled options.
    Select {
        options: Vec<String>,
    },
}

impl ControlKind {
    fn of(dom: &Dom, element: NodeId) -> Option<ControlKind> {
        let is_checked = || dom.aria_checked(element) == Some(true);
        Some(match (dom.html_name(element), dom.role(element).unwrap_or_default()) {
            ("select", _) => {
                let enabled = dom.options_of(element).into_iter().filter(|&it| !dom.is_disabled_option(it));
                let label = |it| dom.attribute(it, "label").map_or_else(|| dom.option_text(it), Into::into);
                ControlKind::Select { options: enabled.map(label).collect() }
            }
            ("input", _) if dom.is_input(element, &["file"]) => return None,
            (_, "checkbox" | "menuitemcheckbox" | "switch") => ControlKind::Checkbox { is_checked: is_checked() },
            (_, "menuitemradio" | "radio") => ControlKind::Radio { is_checked: is_checked() },
            (_, "button" | "menuitem" | "tab") | ("button" | "summary", _) => ControlKind::Button,
            (_, "link") => ControlKind::Link { href: dom.link_address(element).unwrap_or_default().into() },
            ("input", _) if dom.is_text_field(element) => {
                ControlKind::TextField { input_type: dom.input_type(element) }
            }
            _ if dom.is_text_field(element) || dom.editing_host(element) == Some(element) => {
                ControlKind::TextField { input_type: "text" }
            }
            _ => return None,
        })
        .filter(|kind| !matches!(kind, ControlKind::TextField { .. }) || is_editable(dom, element))
    }

    fn noun(&self) -> &'static str {
        match self {
            ControlKind::Button => "button",
            ControlKind::Link { .. } => "link",
            ControlKind::Checkbox { .. } => "checkbox",
            ControlKind::Radio { .. } => "radio button",
            ControlKind::TextField { .. } => "text field",
            ControlKind::Select { .. } => "list",
        }
    }
}

impl Page {
    /// In the order of the tree, with those in open shadow roots and without those in frames.
    pub fn controls(&self) -> Vec<Control> {
        let dom = &*self.agent().dom();
        let all = inside(dom, &[self.document()], |_| true);
        // What `getByRole` sees of each element that could be a control's namesake.
        let identity = |it| {
            let role = dom.role(it).filter(|&role| is_control_role(role) && !dom.is_hidden_from_aria(it))?;
            Some((it, (role, dom.accessible_name(it))))
        };
        let identities: Vec<_> = all.iter().copied().filter_map(identity).collect();
        let control = |element| {
            let kind = ControlKind::of(dom, element)?;
            if !dom.is_shown(element) || !dom.is_within_reach(element) || dom.aria_disabled(element) {
                return None;
            }
            let own = identities.iter().find(|it| it.0 == element).map(|it| &it.1);
            let name = own.map_or("", |(_, name)| name);
            let id = dom.attribute(element, "id").filter(|&id| {
                is_plain_identifier(id) && all.iter().filter(|&&it| dom.attribute(it, "id") == Some(id)).count() == 1
            });
            let (like, group): (_, Vec<_>) = match own {
                Some((role, name)) => (
                    Locator::new().role((*role, TextMatch::Exact(name.clone()))),
                    identities.iter().filter(|it| Some(&it.1) == own).map(|it| it.0).collect(),
                ),
                None => {
                    let tag = Some(dom.html_name(element)).filter(|tag| is_plain_identifier(tag));
                    let is_like = |it: &NodeId| tag.is_none_or(|tag| dom.node_name(*it).eq_ignore_ascii_case(tag));
                    (Locator::new().css(tag.unwrap_or("*")), all.iter().copied().filter(is_like).collect())
                }
            };
            let (index, noun) = (group.iter().position(|&it| it == element)?, kind.noun());
            let called =
                if name.is_empty() { format!("unnamed {noun}") } else { format!("{:?} {noun}", shorten(name)) };
            let (locator, description) = match id {
                Some(id) if name.is_empty() => (Locator::new().css(format!("#{id}")), format!("the #{id} {noun}")),
                _ if group.len() == 1 => (like, format!("the {called}")),
                Some(id) => (Locator::new().css(format!("#{id}")), format!("the {called} (#{id})")),
                None => (like.nth(index as isize), format!("the {called} ({} of {})", index + 1, group.len())),
            };
            Some(Control { kind, locator, description })
        };
        all.iter().copied().filter_map(control).collect()
    }
}

fn is_control_role(role: &str) -> bool {
    "button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio radio searchbox spinbutton switch tab \
     textbox"
        .split(' ')
        .any(|it| it == role)
}

/// Whether it can stand in a selector with no escapes.
fn is_plain_identifier(text: &str) -> bool {
    text.starts_with(|it: char| it.is_ascii_alphabetic())
        && text.chars().all(|it| it.is_ascii_alphanumeric() || matches!(it, '-' | '_'))
}
