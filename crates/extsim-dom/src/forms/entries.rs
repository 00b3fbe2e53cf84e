//! What a form submits.

use crate::{Dom, DomError, NodeId, Result};

impl Dom {
    /// Names and values. `None` is the empty file of a file input.
    pub fn form_entries(&self, form: NodeId, submitter: Option<NodeId>) -> Vec<(String, Option<String>)> {
        let mut entries = Vec::new();
        for id in self.controls_of(form).filter(|&it| !self.is_disabled_control(it)) {
            let name = self.attribute(id, "name").unwrap_or_default();
            let mut add = |name: &str, value| entries.push((name.to_owned(), value));
            match self.control_type(id) {
                "fieldset" | "object" | "output" | "button" | "reset" => {}
                "image" | "submit" if Some(id) != submitter => {}
                "checkbox" | "radio" if !self.is_checked(id) => {}
                "image" => {
                    let dot = if name.is_empty() { "" } else { "." };
                    ["x", "y"].iter().for_each(|axis| add(&format!("{name}{dot}{axis}"), Some("0".into())));
                }
                _ if name.is_empty() => {}
                "select-one" | "select-multiple" => {
                    let options = self.selected_options(id).into_iter().filter(|&it| !self.is_disabled_option(it));
                    options.for_each(|option| add(name, Some(self.control_value(option))));
                }
                "file" => add(name, None),
                "hidden" if name.eq_ignore_ascii_case("_charset_") => add(name, Some("UTF-8".into())),
                _ => {
                    add(name, Some(self.control_value(id)));
                    if let Some(name) = self.attribute(id, "dirname") {
                        let direction = self.lineage(id).find_map(|it| self.keyword(it, "dir"));
                        add(name, Some(direction.filter(|&it| it == "rtl").unwrap_or("ltr").into()));
                    }
                }
            }
        }
        entries
    }

    pub fn check_submitter(&self, form: NodeId, submitter: NodeId) -> Result<()> {
        let message = "The specified element is not owned by this form element.";
        (self.form_owner(submitter) == Some(form)).then_some(()).ok_or_else(|| DomError::new("NotFoundError", message))
    }

    /// The element and the attribute that decide a part of a submission, such as its `method`.
    pub fn submission_setting(&self, form: NodeId, submitter: Option<NodeId>, name: &str) -> (NodeId, String) {
        let own = submitter.map(|button| (button, format!("form{name}")));
        own.filter(|(button, name)| self.has_attribute(*button, name)).unwrap_or((form, name.into()))
    }
}
