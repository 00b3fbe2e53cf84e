//! Constraint validation.

use super::numeric::Scale;
use crate::{Dom, NodeId, utf16_len};
use regress::Regex;
use url::Url;

/// A constraint that a control breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The member of `ValidityState` that tells of it.
    pub name: &'static str,
    pub message: String,
}

type Check = fn(&Dom, NodeId, &str) -> Option<String>;

/// The first that fails gives the `validationMessage`.
const CHECKS: [(&str, Check); 10] = [
    ("customError", |dom, id, _| Some(dom.control(id, |it| it.custom_error.clone())).filter(|it| !it.is_empty())),
    ("badInput", |dom, id, _| dom.control(id, |it| it.has_bad_input).then(|| "Please enter a number.".into())),
    ("valueMissing", missing),
    ("typeMismatch", wrong_type),
    ("patternMismatch", wrong_pattern),
    ("tooLong", |dom, id, value| {
        let (most, length) = lengths(dom, id, "maxlength", value).filter(|(most, length)| length > most)?;
        Some(format!("Please shorten this text to {most} characters or less (you are currently using {length})."))
    }),
    ("tooShort", |dom, id, value| {
        let (least, length) = lengths(dom, id, "minlength", value).filter(|(least, length)| length < least)?;
        let using = format!("you are currently using {length} character{}", if length == 1 { "" } else { "s" });
        Some(format!("Please lengthen this text to {least} characters or more ({using})."))
    }),
    ("rangeUnderflow", |dom, id, _| out_of_range(dom, id, true)),
    ("rangeOverflow", |dom, id, _| out_of_range(dom, id, false)),
    ("stepMismatch", wrong_step),
];

impl Dom {
    pub fn will_validate(&self, id: NodeId) -> bool {
        let is_read_only = matches!(self.html_name(id), "input" | "textarea") && self.has_attribute(id, "readonly");
        matches!(self.html_name(id), "button" | "input" | "select" | "textarea")
            && !matches!(self.control_type(id), "button" | "hidden" | "image" | "reset")
            && !is_read_only
            && !self.is_disabled_control(id)
            && !self.lineage(id).any(|it| self.html_name(it) == "datalist")
    }

    pub fn faults(&self, id: NodeId) -> impl Iterator<Item = Fault> {
        let value = self.control_value(id);
        CHECKS.iter().filter_map(move |&(name, check)| Some(Fault { name, message: check(self, id, &value)? }))
    }

    /// Whether it keeps its form from being submitted.
    pub fn is_invalid(&self, id: NodeId) -> bool {
        self.will_validate(id) && self.faults(id).next().is_some()
    }

    pub fn set_custom_validity(&mut self, id: NodeId, message: String) {
        self.control_mut(id).custom_error = message;
    }

    pub(super) fn is_required(&self, id: NodeId) -> bool {
        matches!(self.html_name(id), "input" | "select" | "textarea")
            && self.has_attribute(id, "required")
            && !matches!(self.input_type(id), "button" | "color" | "hidden" | "image" | "range" | "reset" | "submit")
    }
}

fn missing(dom: &Dom, id: NodeId, value: &str) -> Option<String> {
    let (is_missing, message) = match dom.control_type(id) {
        "radio" => {
            let group = dom.radio_group(id);
            let is_missing = group.iter().any(|&it| dom.is_required(it)) && !group.iter().any(|&it| dom.is_checked(it));
            (is_missing, "Please select one of these options.")
        }
        _ if !dom.is_required(id) => return None,
        "checkbox" => (!dom.is_checked(id), "Please check this box if you want to proceed."),
        "file" => (true, "Please select a file."),
        "select-one" | "select-multiple" => {
            let is_prompt = |&option: &NodeId| {
                value.is_empty()
                    && dom.is_drop_down(id)
                    && dom.parent(option) == Some(id)
                    && dom.option_index(option) == 0
            };
            (dom.selected_options(id).iter().all(is_prompt), "Please select an item in the list.")
        }
        _ => (value.is_empty() && dom.will_validate(id), "Please fill out this field."),
    };
    is_missing.then(|| message.into())
}

/// The parts of a value that are checked one by one.
fn parts<'a>(dom: &Dom, id: NodeId, value: &'a str) -> impl Iterator<Item = &'a str> {
    let is_list = dom.input_type(id) == "email" && dom.has_attribute(id, "multiple");
    value.split(move |it| is_list && it == ',').filter(move |_| !value.is_empty())
}

fn wrong_type(dom: &Dom, id: NodeId, value: &str) -> Option<String> {
    match dom.input_type(id) {
        "url" => (!value.is_empty() && Url::parse(value).is_err()).then(|| "Please enter a URL.".into()),
        "email" => parts(dom, id, value).find_map(wrong_address),
        _ => None,
    }
}

fn wrong_address(address: &str) -> Option<String> {
    let is_label = |label: &str| {
        (1..64).contains(&label.len())
            && label.trim_matches('-') == label
            && label.chars().all(|it| it.is_alphanumeric() || it == '-')
    };
    let is_allowed = |it: char| it.is_ascii_alphanumeric() || ".!#$%&'*+/=?^_`{|}~-".contains(it);
    Some(match address.split_once('@') {
        None => format!("Please include an '@' in the email address. '{address}' is missing an '@'."),
        Some(("", _)) => format!("Please enter a part followed by '@'. '{address}' is incomplete."),
        Some((_, "")) => format!("Please enter a part following '@'. '{address}' is incomplete."),
        Some((user, domain)) if user.chars().all(is_allowed) && domain.split('.').all(is_label) => return None,
        Some(_) => "Please enter an email address.".into(),
    })
}

fn wrong_pattern(dom: &Dom, id: NodeId, value: &str) -> Option<String> {
    let takes_one = matches!(dom.input_type(id), "email" | "password" | "search" | "tel" | "text" | "url");
    let pattern = dom.attribute(id, "pattern").filter(|it| takes_one && Regex::with_flags(it, "v").is_ok())?;
    let whole = Regex::with_flags(&format!("^(?:{pattern})$"), "v").ok()?;
    parts(dom, id, value).any(|part| whole.find(part).is_none()).then(|| "Please match the requested format.".into())
}

/// A limit on what the user types, and the length that they typed.
fn lengths(dom: &Dom, id: NodeId, attribute: &str, value: &str) -> Option<(usize, usize)> {
    let applies = dom.control(id, |it| it.is_edited) && !value.is_empty() && Scale::of(dom.input_type(id)).is_none();
    Some((dom.integer(id, attribute).filter(|_| applies)?.try_into().ok()?, utf16_len(value)))
}

pub(super) fn out_of_range(dom: &Dom, id: NodeId, is_lower: bool) -> Option<String> {
    let (limits, number) = (dom.limits(id)?, dom.value_as_number(id)?);
    let (is_under, is_over) = (number < limits.min, number > limits.max);
    // A range of times may pass midnight.
    let is_allowed = limits.scale == Scale::Time && limits.min > limits.max && is_under != is_over;
    let (is_out, bound, size, time) =
        if is_lower { (is_under, limits.min, "greater", "later") } else { (is_over, limits.max, "less", "earlier") };
    (is_out && !is_allowed).then(|| match limits.scale {
        Scale::Number => format!("Value must be {size} than or equal to {}.", limits.scale.format(bound)),
        scale => format!("Value must be {} or {time}.", scale.format(bound)),
    })
}

fn wrong_step(dom: &Dom, id: NodeId, _: &str) -> Option<String> {
    let limits = dom.limits(id)?;
    let (below, above) = Some(limits.around(dom.value_as_number(id)?)).filter(|(below, above)| below < above)?;
    let [first, second] = [below, above].map(|it| limits.scale.format(it));
    Some(match above > limits.max {
        true => format!("Please enter a valid value. The nearest valid value is {first}."),
        false => format!("Please enter a valid value. The two nearest valid values are {first} and {second}."),
    })
}
