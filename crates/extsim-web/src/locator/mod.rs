//! Finding elements as a user would, by what they are and say. The names and the rules are Playwright's.

mod controls;
mod reading;
mod search;
mod text;

pub use controls::{Control, ControlKind};
pub use reading::ElementState;
pub use text::TextMatch;

use serde::{Deserialize, Serialize};
use std::fmt;

/// A way to find elements, which is followed anew each time it is used. Each step searches inside what the step before
/// it found, and through open shadow roots. The default finds the document.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Locator(Vec<Step>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Step {
    Css(String),
    Role(RoleQuery),
    Text(TextMatch),
    Label(TextMatch),
    Placeholder(TextMatch),
    AltText(TextMatch),
    Title(TextMatch),
    TestId(TextMatch),
    Nth(isize),
    HasText(TextMatch),
    HasNotText(TextMatch),
    Has(Locator),
    HasNot(Locator),
    Visible(bool),
    ContentFrame,
}

/// An ARIA role, and what else the element must be.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct RoleQuery {
    pub role: String,
    /// Its accessible name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<TextMatch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disabled: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expanded: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pressed: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected: Option<bool>,
    /// Of a heading.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<i32>,
    /// Also find what is hidden from a screen reader.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub include_hidden: bool,
}

impl From<&str> for RoleQuery {
    fn from(role: &str) -> RoleQuery {
        RoleQuery { role: role.into(), ..RoleQuery::default() }
    }
}

/// A role and a name.
impl<T: Into<TextMatch>> From<(&str, T)> for RoleQuery {
    fn from((role, name): (&str, T)) -> RoleQuery {
        RoleQuery { name: Some(name.into()), ..role.into() }
    }
}

impl Locator {
    pub fn new() -> Locator {
        Locator::default()
    }

    pub fn css(self, selector: impl Into<String>) -> Locator {
        self.then(Step::Css(selector.into()))
    }

    /// Takes a role, such as `"list"`, or a role and a name, such as `("button", "Add")`.
    pub fn role(self, query: impl Into<RoleQuery>) -> Locator {
        self.then(Step::Role(query.into()))
    }

    /// The innermost elements that have the text.
    pub fn text(self, text: impl Into<TextMatch>) -> Locator {
        self.then(Step::Text(text.into()))
    }

    /// By the text of a `<label>`, of `aria-label` or of `aria-labelledby`.
    pub fn label(self, text: impl Into<TextMatch>) -> Locator {
        self.then(Step::Label(text.into()))
    }

    pub fn placeholder(self, text: impl Into<TextMatch>) -> Locator {
        self.then(Step::Placeholder(text.into()))
    }

    pub fn alt_text(self, text: impl Into<TextMatch>) -> Locator {
        self.then(Step::AltText(text.into()))
    }

    pub fn title(self, text: impl Into<TextMatch>) -> Locator {
        self.then(Step::Title(text.into()))
    }

    /// By the whole of `data-testid`.
    pub fn test_id(self, id: impl Into<String>) -> Locator {
        self.then(Step::TestId(TextMatch::Exact(id.into())))
    }

    /// Keeps one of the elements, counted from 0. The last is -1.
    pub fn nth(self, index: isize) -> Locator {
        self.then(Step::Nth(index))
    }

    /// Keeps the elements that have the text, at any depth.
    pub fn has_text(self, text: impl Into<TextMatch>) -> Locator {
        self.then(Step::HasText(text.into()))
    }

    pub fn has_not_text(self, text: impl Into<TextMatch>) -> Locator {
        self.then(Step::HasNotText(text.into()))
    }

    /// Keeps the elements inside which `inner` finds something.
    pub fn has(self, inner: Locator) -> Locator {
        self.then(Step::Has(inner))
    }

    pub fn has_not(self, inner: Locator) -> Locator {
        self.then(Step::HasNot(inner))
    }

    pub fn visible(self, is_visible: bool) -> Locator {
        self.then(Step::Visible(is_visible))
    }

    /// Goes on in the document of an `<iframe>`.
    pub fn content_frame(self) -> Locator {
        self.then(Step::ContentFrame)
    }

    fn then(mut self, step: Step) -> Locator {
        self.0.push(step);
        self
    }
}

/// As it is written in JavaScript.
impl fmt::Display for Locator {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.iter().map(Step::to_string).collect::<Vec<_>>().join("."))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let by = |name, text: &TextMatch| match text {
            TextMatch::Exact(_) => format!("getBy{name}({text}, {{ exact: true }})"),
            _ => format!("getBy{name}({text})"),
        };
        formatter.write_str(&match self {
            Step::Css(selector) => format!("locator({selector:?})"),
            Step::Role(query) => format!("getByRole({query})"),
            Step::Text(text) => by("Text", text),
            Step::Label(text) => by("Label", text),
            Step::Placeholder(text) => by("Placeholder", text),
            Step::AltText(text) => by("AltText", text),
            Step::Title(text) => by("Title", text),
            Step::TestId(id) => format!("getByTestId({id})"),
            Step::Nth(0) => "first()".into(),
            Step::Nth(-1) => "last()".into(),
            Step::Nth(index) => format!("nth({index})"),
            Step::HasText(text) => format!("filter({{ hasText: {text} }})"),
            Step::HasNotText(text) => format!("filter({{ hasNotText: {text} }})"),
            Step::Has(inner) => format!("filter({{ has: {inner} }})"),
            Step::HasNot(inner) => format!("filter({{ hasNot: {inner} }})"),
            Step::Visible(is_visible) => format!("filter({{ visible: {is_visible} }})"),
            Step::ContentFrame => "contentFrame()".into(),
        })
    }
}

impl fmt::Display for RoleQuery {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let flags = [
            ("exact", matches!(self.name, Some(TextMatch::Exact(_))).then_some(true)),
            ("checked", self.checked),
            ("disabled", self.disabled),
            ("expanded", self.expanded),
            ("pressed", self.pressed),
            ("selected", self.selected),
            ("includeHidden", self.include_hidden.then_some(true)),
        ];
        let options: Vec<_> = (self.name.iter().map(|name| format!("name: {name}")))
            .chain(flags.into_iter().filter_map(|(key, value)| Some(format!("{key}: {}", value?))))
            .chain(self.level.map(|level| format!("level: {level}")))
            .collect();
        write!(formatter, "{:?}", self.role)?;
        if options.is_empty() { Ok(()) } else { write!(formatter, ", {{ {} }}", options.join(", ")) }
    }
}
