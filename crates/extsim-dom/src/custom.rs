//! How far an element is on its way to being a custom one.

use crate::{Change, Dom, NodeId, names};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Customization {
    #[default]
    None,
    /// Its constructor is running, or has thrown.
    Unfinished,
    Custom,
}

/// The `is` option of `createElement`, which sets no attribute.
#[derive(Default)]
struct Is(String);

impl Dom {
    pub fn customization(&self, element: NodeId) -> Customization {
        self.node_state(element).copied().unwrap_or_default()
    }

    pub fn set_customization(&mut self, element: NodeId, customization: Customization) {
        *self.node_state_mut(element) = customization;
        self.touch();
    }

    /// Makes a new built-in element a candidate for the definition of this name.
    pub fn set_is(&mut self, element: NodeId, name: String) {
        *self.node_state_mut(element) = Is(name);
        self.changes.push(Change::Created { element });
    }

    /// The name of the definition that would apply to an element.
    pub fn custom_name(&self, element: NodeId) -> Option<&str> {
        match self.html_name(element) {
            "" => None,
            name if names::is_custom_element(name) => Some(name),
            _ => self.node_state::<Is>(element).map(|is| &*is.0).or(self.attribute(element, "is")),
        }
    }

    pub(crate) fn is_defined(&self, element: NodeId) -> bool {
        self.custom_name(element).is_none() || self.customization(element) == Customization::Custom
    }
}
