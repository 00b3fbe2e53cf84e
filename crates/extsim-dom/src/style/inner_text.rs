//! `innerText` and `outerText`.

use super::computed::Computed;
use crate::{Data, Dom, DomError, NodeId, Result, names};

enum Step {
    Visit(NodeId),
    /// At least so many line breaks, unless the text begins or ends here.
    Break(usize),
    Literal(&'static str),
    /// The edge of a box that sits in a line as a character does.
    Atom {
        is_start: bool,
    },
}

#[derive(Default)]
struct Writer {
    text: String,
    breaks: usize,
    has_space: bool,
    is_in_line: bool,
}

impl Writer {
    fn write(&mut self, text: &str) {
        if self.breaks > 0 && !self.text.is_empty() {
            self.text += &"\n".repeat(self.breaks);
        } else if self.has_space {
            self.text.push(' ');
        }
        self.text += text;
        (self.breaks, self.has_space, self.is_in_line) = (0, false, true);
    }

    fn end_line(&mut self) {
        (self.has_space, self.is_in_line) = (false, false);
    }

    fn separate(&mut self, separator: &str) {
        self.has_space = false;
        self.write(separator);
        self.end_line();
    }

    fn text(&mut self, text: &str, style: &Computed) {
        let (collapse, transform) = (style.get("white-space-collapse"), style.get("text-transform"));
        for character in text.chars() {
            let starts_word = self.has_space || !self.is_in_line || self.text.ends_with(char::is_whitespace);
            match character {
                '\n' if collapse != "collapse" => self.separate("\n"),
                ' ' | '\t' | '\n' | '\r' if matches!(collapse, "collapse" | "preserve-breaks") => {
                    self.has_space = self.is_in_line
                }
                _ if transform == "uppercase" || (transform == "capitalize" && starts_word) => {
                    self.write(&character.to_uppercase().to_string())
                }
                _ if transform == "lowercase" => self.write(&character.to_lowercase().to_string()),
                _ => self.write(character.encode_utf8(&mut [0; 4])),
            }
        }
    }
}

impl Dom {
    pub fn inner_text(&self, element: NodeId) -> String {
        if !self.document(element).runs_scripts || !self.computed(element).is_some_and(|it| it.is_displayed) {
            return self.text_content(element).unwrap_or_default();
        }
        let (mut writer, mut steps) = (Writer::default(), Vec::new());
        self.push_children(element, &mut steps);
        while let Some(step) = steps.pop() {
            match step {
                Step::Visit(node) => self.visit(node, &mut writer, &mut steps),
                Step::Break(count) => {
                    writer.breaks = writer.breaks.max(count);
                    writer.end_line();
                }
                Step::Literal(separator) => writer.separate(separator),
                Step::Atom { is_start } => {
                    if is_start && writer.has_space {
                        writer.write("");
                    }
                    (writer.has_space, writer.is_in_line) = (false, !is_start);
                }
            }
        }
        writer.text
    }

    fn push_children(&self, element: NodeId, steps: &mut Vec<Step>) {
        let children: Vec<_> = match self.html_name(element) {
            "select" => self.descendants(element).filter(|&it| self.html_name(it) == "option").collect(),
            _ => self.children(element).collect(),
        };
        steps.extend(children.into_iter().rev().map(Step::Visit));
    }

    fn visit(&self, node: NodeId, writer: &mut Writer, steps: &mut Vec<Step>) {
        let is_visible = |style: &Computed| style.get("visibility") == "visible";
        if let (Some(text), Some(parent)) = (self.text(node), self.flat_parent(node)) {
            let is_shown = |it: &Computed| is_visible(it) && self.shows_child(parent, it, node);
            self.computed(parent).filter(|it| is_shown(it)).inspect(|style| writer.text(text, style));
        }
        let name = self.html_name(node);
        let Some(style) = self.computed(node).filter(|it| it.is_displayed || name == "option") else { return };
        let display = style.get("display");
        let has_later = |start: NodeId, is_wanted: &dyn Fn(&str) -> bool| {
            self.later_siblings(start).any(|it| self.computed(it).is_some_and(|it| is_wanted(it.get("display"))))
        };
        let group_has_later = || {
            self.parent(node).is_some_and(|it| has_later(it, &|it| it.starts_with("table-") && it.ends_with("-group")))
        };
        let (before, after) = match (name, display) {
            _ if !is_visible(&style) => (None, None),
            ("br", _) => (Some(Step::Literal("\n")), None),
            ("p", _) => (Some(Step::Break(2)), Some(Step::Break(2))),
            (_, "table-cell") if has_later(node, &|it| it == display) => (None, Some(Step::Literal("\t"))),
            (_, "table-row") if has_later(node, &|it| it == display) || group_has_later() => {
                (None, Some(Step::Literal("\n")))
            }
            _ if display.starts_with("table-") && display != "table-caption" => {
                (Some(Step::Break(0)), Some(Step::Break(0)))
            }
            _ if display.starts_with("inline-")
                || (style.is_inline() && matches!(name, "img" | "canvas" | "iframe" | "video")) =>
            {
                (Some(Step::Atom { is_start: true }), Some(Step::Atom { is_start: false }))
            }
            _ if style.is_inline() || display == "contents" => (None, None),
            _ => (Some(Step::Break(1)), Some(Step::Break(1))),
        };
        steps.extend(after);
        self.push_children(node, steps);
        steps.extend(before);
    }

    /// Text with a `<br>` for each line break.
    fn lines(&mut self, document: NodeId, text: &str) -> NodeId {
        let fragment = self.create(document, Data::FRAGMENT);
        for (index, line) in text.replace("\r\n", "\n").split(['\r', '\n']).enumerate() {
            let line_break = (index > 0).then(|| self.create_element(document, names::html("br")));
            let text = (!line.is_empty()).then(|| self.create_text(document, line));
            line_break.into_iter().chain(text).for_each(|node| self.move_unobserved(fragment, node, None));
        }
        fragment
    }

    pub fn set_inner_text(&mut self, element: NodeId, text: &str) {
        let lines = self.lines(self.document_of(element), text);
        self.replace_all(element, Some(lines));
    }

    pub fn set_outer_text(&mut self, element: NodeId, text: &str) -> Result<()> {
        let parent = self
            .parent(element)
            .ok_or_else(|| DomError::new("NoModificationAllowedError", "The element has no parent."))?;
        let (document, previous, next) =
            (self.document_of(element), self.previous_sibling(element), self.next_sibling(element));
        let lines = if text.is_empty() { self.create_text(document, "") } else { self.lines(document, text) };
        self.replace_child(parent, lines, element)?;
        for first in [next.and_then(|it| self.previous_sibling(it)), previous].into_iter().flatten() {
            let Some(second) = self.next_sibling(first) else { continue };
            if let Some(joined) = self.text(first).zip(self.text(second)).map(|(a, b)| [a, b].concat()) {
                self.set_node_value(first, &joined);
                self.remove(second);
            }
        }
        Ok(())
    }
}
