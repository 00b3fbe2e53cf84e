//! Forms and their controls.
//!
//! A control's state follows its attributes until something changes it, so a tree that was parsed or copied needs no
//! setting up.

mod entries;
mod numeric;
mod select;
pub(crate) mod states;
mod validity;
mod value;

pub use validity::Fault;
pub use value::TextSelection;

use crate::{Change, Dom, NodeId};

#[derive(Clone, Default)]
struct Control {
    /// `None` while it follows the default.
    value: Option<String>,
    /// Whether the user made the last change to the value.
    is_edited: bool,
    has_bad_input: bool,
    /// An earlier type could not hold its `value` attribute, and a later one does not bring that back.
    is_emptied_by_type: bool,
    /// An input's checkedness or an option's selectedness. `None` while it follows the attribute.
    checked: Option<bool>,
    /// Whether `checked` outlasts a change to the attribute.
    is_checked_dirty: bool,
    is_indeterminate: bool,
    /// Whether a script has left a drop-down list with no choice.
    is_cleared: bool,
    selection: TextSelection,
    custom_error: String,
}

impl Dom {
    fn control<'a, T: Default>(&'a self, id: NodeId, part: impl FnOnce(&'a Control) -> T) -> T {
        self.node_state(id).map(part).unwrap_or_default()
    }

    fn control_mut(&mut self, id: NodeId) -> &mut Control {
        self.touch();
        self.node_state_mut(id)
    }

    /// The `type` of an `<input>`, and nothing for any other node.
    pub fn input_type(&self, id: NodeId) -> &'static str {
        if self.html_name(id) == "input" { self.keyword(id, "type").unwrap_or_default() } else { "" }
    }

    /// As the `type` property gives it.
    pub fn control_type(&self, id: NodeId) -> &str {
        let given = self.keyword(id, "type").unwrap_or_default();
        match self.html_name(id) {
            "input" => given,
            "button" if self.has_attribute(id, "commandfor") && !self.has_attribute(id, "type") => "button",
            "button" => given,
            "select" if self.has_attribute(id, "multiple") => "select-multiple",
            "select" => "select-one",
            name => name,
        }
    }

    pub fn is_submit_button(&self, id: NodeId) -> bool {
        self.is_listed(id) && matches!(self.control_type(id), "submit" | "image")
    }

    fn is_listed(&self, id: NodeId) -> bool {
        matches!(self.html_name(id), "button" | "fieldset" | "input" | "object" | "output" | "select" | "textarea")
    }

    pub fn form_owner(&self, id: NodeId) -> Option<NodeId> {
        let control = match self.html_name(id) {
            "label" => self.control_of_label(id)?,
            "legend" => self.parent(id).filter(|&it| self.html_name(it) == "fieldset")?,
            "option" => self.select_of(id)?,
            _ => id,
        };
        let is_form = |&it: &NodeId| self.html_name(it) == "form";
        match self.attribute(control, "form").filter(|_| self.is_connected(control)) {
            _ if !self.is_listed(control) => None,
            Some(name) => self.element_by_id(self.root(control), name).filter(is_form),
            None => self.lineage(control).find(is_form),
        }
    }

    /// The controls that a form owns or a fieldset holds.
    pub fn controls_of(&self, holder: NodeId) -> impl Iterator<Item = NodeId> {
        let is_form = self.html_name(holder) == "form";
        let scope = if is_form && self.has_attribute(holder, "id") { self.root(holder) } else { holder };
        self.descendants(scope)
            .filter(move |&it| self.is_listed(it) && (!is_form || self.form_owner(it) == Some(holder)))
    }

    /// As `elements` has them.
    pub fn form_elements(&self, holder: NodeId) -> Vec<NodeId> {
        self.controls_of(holder).filter(|&it| self.input_type(it) != "image").collect()
    }

    pub fn labels_of(&self, control: NodeId) -> Vec<NodeId> {
        self.subtree(self.root(control)).filter(|&it| self.control_of_label(it) == Some(control)).collect()
    }

    pub fn is_checked(&self, input: NodeId) -> bool {
        self.control(input, |it| it.checked).unwrap_or_else(|| self.has_attribute(input, "checked"))
    }

    pub fn set_checked(&mut self, input: NodeId, is_checked: bool) {
        let control = self.control_mut(input);
        (control.checked, control.is_checked_dirty) = (Some(is_checked), true);
        self.uncheck_rivals(input);
    }

    pub fn is_indeterminate(&self, input: NodeId) -> bool {
        self.control(input, |it| it.is_indeterminate)
    }

    pub fn set_indeterminate(&mut self, input: NodeId, is_indeterminate: bool) {
        self.control_mut(input).is_indeterminate = is_indeterminate;
    }

    /// The radio buttons of which only one can be checked, with this one.
    pub fn radio_group(&self, radio: NodeId) -> Vec<NodeId> {
        let Some(name) = self.attribute(radio, "name").filter(|name| !name.is_empty()) else { return vec![radio] };
        let namesakes = self.subtree(self.root(radio)).filter(|&it| self.attribute(it, "name") == Some(name));
        namesakes
            .filter(|&it| self.input_type(it) == "radio" && self.form_owner(it) == self.form_owner(radio))
            .collect()
    }

    fn is_checked_radio(&self, id: NodeId) -> bool {
        self.input_type(id) == "radio" && self.is_checked(id)
    }

    fn uncheck_rivals(&mut self, input: NodeId) {
        if self.is_checked_radio(input) {
            for rival in self.radio_group(input).into_iter().filter(|&it| it != input) {
                self.control_mut(rival).checked = Some(false);
            }
        }
    }

    /// Puts every control back to its default.
    pub fn reset_form(&mut self, form: NodeId) {
        for id in self.controls_of(form).collect::<Vec<_>>() {
            for option in self.options_of(id) {
                *self.control_mut(option) = Control::default();
            }
            let Control { value, custom_error, is_indeterminate, .. } = std::mem::take(self.control_mut(id));
            *self.control_mut(id) = Control { custom_error, is_indeterminate, ..Control::default() };
            if let Some(default) = value.filter(|_| self.html_name(id) == "output") {
                self.set_text_content(id, &default);
            }
            self.uncheck_rivals(id);
        }
    }

    /// A copy of a text field or a box has its value and checkedness.
    pub(crate) fn copy_control(&mut self, source: NodeId, copy: NodeId) {
        if matches!(self.html_name(source), "input" | "textarea")
            && let Some(control) = self.node_state::<Control>(source).cloned()
        {
            *self.control_mut(copy) = Control { custom_error: String::new(), selection: Default::default(), ..control };
        }
    }

    fn follow_attribute(&mut self, id: NodeId, name: &str, is_toggled: bool) {
        match (self.html_name(id), name) {
            ("input", "checked") if is_toggled && !self.control(id, |it| it.is_checked_dirty) => {
                self.control_mut(id).checked = None;
                self.uncheck_rivals(id);
            }
            ("input", "value") => self.control_mut(id).is_emptied_by_type = false,
            ("input", "name" | "form") => self.uncheck_rivals(id),
            ("input", "type") => {
                self.follow_type(id);
                self.uncheck_rivals(id);
            }
            ("input", "max" | "min" | "multiple" | "step") => self.sanitize_again(id),
            ("option", "selected") if is_toggled && !self.control(id, |it| it.is_checked_dirty) => {
                self.choose(id, self.has_attribute(id, "selected"));
            }
            _ => {}
        }
    }
}

pub(crate) fn follow(dom: &mut Dom, change: &Change) {
    match *change {
        Change::Attribute { element, ref name, ref old, ref new } => {
            dom.follow_attribute(element, &name.local, old.is_some() != new.is_some());
        }
        Change::Inserted { node, .. } => {
            // Of several that arrive together, the last wins.
            let radios: Vec<_> = dom.subtree(node).filter(|&it| dom.is_checked_radio(it)).collect();
            radios.into_iter().rev().for_each(|radio| dom.uncheck_rivals(radio));
        }
        Change::Children { parent, ref added, ref removed, .. } => dom.follow_options(parent, added, removed),
        _ => {}
    }
}
