//! The pseudo-classes of controls.

use super::validity::out_of_range;
use crate::{Dom, NodeId};

pub fn is_checked(dom: &Dom, id: NodeId) -> bool {
    match dom.input_type(id) {
        "checkbox" | "radio" => dom.is_checked(id),
        _ => dom.html_name(id) == "option" && dom.is_selected(id),
    }
}

/// `None` for an element that is neither disabled nor enabled.
pub fn is_disabled(dom: &Dom, id: NodeId) -> Option<bool> {
    match dom.html_name(id) {
        "button" | "input" | "select" | "textarea" => Some(dom.is_disabled_control(id)),
        "fieldset" => Some(dom.is_switched_off(id)),
        "optgroup" | "option" => {
            Some(dom.is_disabled_option(id) || dom.select_of(id).is_some_and(|it| dom.is_disabled_control(it)))
        }
        _ => None,
    }
}

pub fn is_required(dom: &Dom, id: NodeId) -> Option<bool> {
    matches!(dom.html_name(id), "button" | "input" | "select" | "textarea").then(|| dom.is_required(id))
}

pub fn is_valid(dom: &Dom, id: NodeId) -> Option<bool> {
    match dom.html_name(id) {
        "fieldset" | "form" => Some(!dom.controls_of(id).any(|it| dom.is_invalid(it))),
        _ => dom.will_validate(id).then(|| !dom.is_invalid(id)),
    }
}

/// As [`is_valid`], once the user has edited the control and left it.
pub fn is_valid_to_user(dom: &Dom, id: NodeId) -> Option<bool> {
    (dom.control(id, |it| it.is_edited) && dom.attention(id).focused != Some(id)).then(|| is_valid(dom, id))?
}

pub fn is_in_range(dom: &Dom, id: NodeId) -> Option<bool> {
    dom.limits(id).filter(|limits| (limits.min.is_finite() || limits.max.is_finite()) && dom.will_validate(id))?;
    Some(out_of_range(dom, id, true).or_else(|| out_of_range(dom, id, false)).is_none())
}

pub fn is_writable(dom: &Dom, id: NodeId) -> Option<bool> {
    Some(match dom.html_name(id) {
        "" => return None,
        "input" | "textarea" => {
            dom.is_text_field(id) && !dom.has_attribute(id, "readonly") && !dom.is_disabled_control(id)
        }
        _ => dom.is_content_editable(id),
    })
}

pub fn shows_placeholder(dom: &Dom, id: NodeId) -> bool {
    dom.has_attribute(id, "placeholder") && dom.is_text_field(id) && dom.control_value(id).is_empty()
}

pub fn is_default(dom: &Dom, id: NodeId) -> bool {
    match dom.input_type(id) {
        "checkbox" | "radio" => dom.has_attribute(id, "checked"),
        _ if dom.html_name(id) == "option" => dom.has_attribute(id, "selected"),
        _ => dom.form_owner(id).and_then(|form| dom.controls_of(form).find(|&it| dom.is_submit_button(it))) == Some(id),
    }
}

pub fn is_indeterminate(dom: &Dom, id: NodeId) -> bool {
    match dom.input_type(id) {
        "checkbox" => dom.is_indeterminate(id),
        "radio" => !dom.radio_group(id).into_iter().any(|it| dom.is_checked(it)),
        _ => dom.html_name(id) == "progress" && !dom.has_attribute(id, "value"),
    }
}
