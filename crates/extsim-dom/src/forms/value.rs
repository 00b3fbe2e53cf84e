//! The value of a control, and the selection in its text.

use super::numeric::{self, Scale};
use crate::{Dom, DomError, NodeId, Result, utf16_len, utf16_offset};

/// In units of UTF-16.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextSelection {
    pub start: usize,
    pub end: usize,
    pub is_backward: bool,
}

impl TextSelection {
    pub fn caret(at: usize) -> TextSelection {
        TextSelection { start: at, end: at, is_backward: false }
    }
}

/// Whether the value of an input of this type is its attribute.
fn reflects_value(kind: &str) -> bool {
    matches!(kind, "button" | "checkbox" | "hidden" | "image" | "radio" | "reset" | "submit")
}

impl Dom {
    /// As the `value` property of an input, a text area, a list, an option, an output or a button gives it.
    pub fn control_value(&self, id: NodeId) -> String {
        let (own, written) = (self.control(id, |it| it.value.clone()), self.attribute(id, "value"));
        match (self.html_name(id), self.input_type(id)) {
            ("select", _) => self.selected_options(id).first().map(|&it| self.control_value(it)).unwrap_or_default(),
            ("option", _) => written.map_or_else(|| self.option_text(id), String::from),
            ("output", _) => self.text_content(id).unwrap_or_default(),
            ("textarea", _) => own.unwrap_or_else(|| self.sanitize(id, &self.child_text(id))),
            (_, "checkbox" | "radio") => written.unwrap_or("on").into(),
            (_, "file") => String::new(),
            (_, kind) if kind.is_empty() || reflects_value(kind) => written.unwrap_or_default().into(),
            _ if own.is_none() && self.control(id, |it| it.is_emptied_by_type) => String::new(),
            _ => own.unwrap_or_else(|| self.sanitize(id, written.unwrap_or_default())),
        }
    }

    pub fn set_control_value(&mut self, id: NodeId, value: &str) -> Result<()> {
        match (self.html_name(id), self.input_type(id)) {
            ("select", _) => {
                self.select_only(id, self.options_of(id).into_iter().find(|&it| self.control_value(it) == value));
            }
            ("output", _) => {
                self.control_mut(id).value = Some(self.output_default(id));
                self.set_text_content(id, value);
            }
            (_, "file") if value.is_empty() => {}
            (_, "file") => {
                let message = "This input element accepts a filename, which may only be programmatically set to the \
                               empty string.";
                return Err(DomError::new("InvalidStateError", message));
            }
            (name, kind) if name == "option" || reflects_value(kind) => self.set_attribute(id, "value", Some(value)),
            _ => {
                let (old, new) = (self.control_value(id), self.sanitize(id, value));
                let control = self.control_mut(id);
                if new != old {
                    control.selection = TextSelection::caret(utf16_len(&new));
                }
                (control.value, control.is_edited, control.has_bad_input) = (Some(new), false, false);
            }
        }
        Ok(())
    }

    /// Says that the user has just made a field show this text, to which its limits on length now apply.
    pub fn mark_edited(&mut self, field: NodeId, shown: &str) {
        let is_lost =
            !shown.is_empty() && Scale::of(self.input_type(field)).is_some_and(|it| it.parse(shown).is_none());
        let control = self.control_mut(field);
        (control.is_edited, control.has_bad_input) = (true, is_lost);
    }

    pub fn output_default(&self, output: NodeId) -> String {
        self.control(output, |it| it.value.clone()).or_else(|| self.text_content(output)).unwrap_or_default()
    }

    pub fn set_output_default(&mut self, output: NodeId, text: &str) {
        match &mut self.control_mut(output).value {
            Some(default) => *default = text.into(),
            None => self.set_text_content(output, text),
        }
    }

    fn sanitize(&self, id: NodeId, value: &str) -> String {
        let line = || value.replace(['\r', '\n'], "");
        match self.input_type(id) {
            "" => value.replace("\r\n", "\n").replace('\r', "\n"),
            "email" if self.has_attribute(id, "multiple") => {
                line().split(',').map(str::trim_ascii).collect::<Vec<_>>().join(",")
            }
            "email" | "url" => line().trim_ascii().into(),
            "color" => color(value.trim_ascii()).unwrap_or_else(|| "#000000".into()),
            "range" => numeric::decimal(self.within_range(id, numeric::parse_float(value))),
            kind => match Scale::of(kind).map(|scale| (scale, scale.parse(value))) {
                None => line(),
                Some((Scale::DateTime, Some(number))) => Scale::DateTime.format(number),
                Some((_, number)) => number.map(|_| value.into()).unwrap_or_default(),
            },
        }
    }

    pub(super) fn sanitize_again(&mut self, input: NodeId) {
        if let Some(value) = self.control(input, |it| it.value.clone()) {
            self.control_mut(input).value = Some(self.sanitize(input, &value));
        }
    }

    pub(super) fn follow_type(&mut self, input: NodeId) {
        let kind = self.input_type(input);
        if kind != "file" && !reflects_value(kind) {
            self.sanitize_again(input);
            self.control_mut(input).is_emptied_by_type =
                self.has_attribute(input, "value") && self.control_value(input).is_empty();
            return;
        }
        self.control_mut(input).is_emptied_by_type = false;
        if let Some(value) = self.control_mut(input).value.take().filter(|value| !value.is_empty() && kind != "file") {
            self.set_attribute(input, "value", Some(&value));
        }
    }

    /// `None` for a control that shows scripts no selection.
    pub fn text_selection(&self, id: NodeId) -> Option<TextSelection> {
        let has_one = matches!(self.control_type(id), "password" | "search" | "tel" | "text" | "textarea" | "url");
        has_one.then(|| self.within_text(id, self.control(id, |it| it.selection)))
    }

    fn within_text(&self, id: NodeId, selection: TextSelection) -> TextSelection {
        let end = selection.end.min(utf16_len(&self.control_value(id)));
        TextSelection { start: selection.start.min(end), end, ..selection }
    }

    fn required_selection(&self, id: NodeId) -> Result<TextSelection> {
        self.text_selection(id).ok_or_else(|| {
            let message = format!("The input element's type ('{}') does not support selection.", self.input_type(id));
            DomError::new("InvalidStateError", message)
        })
    }

    /// Says whether the selection has changed.
    pub fn select_text(&mut self, id: NodeId, change: impl FnOnce(TextSelection) -> TextSelection) -> Result<bool> {
        let old = self.required_selection(id)?;
        let new = self.within_text(id, change(old));
        self.control_mut(id).selection = new;
        Ok(new != old)
    }

    /// As `setRangeText`. With no span, it replaces the selection.
    pub fn replace_text(&mut self, id: NodeId, text: &str, span: Option<(usize, usize)>, mode: &str) -> Result<()> {
        let (old, mut value) = (self.required_selection(id)?, self.control_value(id));
        let (start, end) = span.unwrap_or((old.start, old.end));
        if start > end {
            let message = format!("The provided start value ({start}) is larger than the provided end value ({end}).");
            return Err(DomError::new("IndexSizeError", message));
        }
        let TextSelection { start, end, .. } = self.within_text(id, TextSelection { start, end, ..old });
        value.replace_range(utf16_offset(&value, start)..utf16_offset(&value, end), text);
        self.set_control_value(id, &value)?;
        let new_end = start + utf16_len(text);
        let moved = |at: usize, inside| {
            if at > end {
                at - end + new_end
            } else if at > start {
                inside
            } else {
                at
            }
        };
        let (start, end) = match mode {
            "select" => (start, new_end),
            "start" => (start, start),
            "end" => (new_end, new_end),
            _ => (moved(old.start, start), moved(old.end, new_end)),
        };
        self.select_text(id, |_| TextSelection { start, end, is_backward: false }).map(drop)
    }
}

/// A named or hexadecimal color, as `#rrggbb`.
fn color(text: &str) -> Option<String> {
    let (red, green, blue) = match text.strip_prefix('#') {
        Some(digits) => cssparser::color::parse_hash_color(digits.as_bytes()).map(|it| (it.0, it.1, it.2)).ok()?,
        None => cssparser::color::parse_named_color(text).ok()?,
    };
    Some(format!("#{red:02x}{green:02x}{blue:02x}"))
}
