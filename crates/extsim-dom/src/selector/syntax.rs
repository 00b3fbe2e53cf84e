//! The names that a selector can hold.

use super::states::{STATES, State};
use crate::{LocalName, Namespace};
use cssparser::{ParseError, ToCss, serialize_identifier, serialize_string};
use precomputed_hash::PrecomputedHash;
use selectors::parser::{self, SelectorParseErrorKind};
use std::fmt;

const PSEUDO_ELEMENTS: [&str; 15] = [
    "after",
    "backdrop",
    "before",
    "cue",
    "details-content",
    "file-selector-button",
    "first-letter",
    "first-line",
    "grammar-error",
    "marker",
    "placeholder",
    "selection",
    "spelling-error",
    "target-text",
    "view-transition",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Syntax;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Name(pub LocalName);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text(String);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PseudoClass {
    /// By its place in [`STATES`].
    State(usize),
    Lang(String),
    Dir(String),
    /// A state that a custom element declares. None can, since `ElementInternals` is not simulated.
    Custom(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PseudoElement(pub String);

impl selectors::SelectorImpl for Syntax {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Text;
    type Identifier = Name;
    type LocalName = Name;
    type NamespaceUrl = Namespace;
    type NamespacePrefix = Name;
    type BorrowedNamespaceUrl = Namespace;
    type BorrowedLocalName = Name;
    type NonTSPseudoClass = PseudoClass;
    type PseudoElement = PseudoElement;
}

type Parsed<T> = Result<T, ParseError<SelectorParseErrorKind>>;

fn unknown() -> ParseError<SelectorParseErrorKind> {
    ParseError::custom(SelectorParseErrorKind::UnsupportedPseudoClassOrElement)
}

impl<'i> selectors::Parser<'i> for Syntax {
    type Impl = Syntax;
    type Error = SelectorParseErrorKind;

    fn parse_slotted(&self) -> bool {
        true
    }

    fn parse_part(&self) -> bool {
        true
    }

    fn parse_nth_child_of(&self) -> bool {
        true
    }

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    fn parse_parent_selector(&self) -> bool {
        true
    }

    fn parse_host(&self) -> bool {
        true
    }

    fn is_is_alias(&self, name: &str) -> bool {
        name.eq_ignore_ascii_case("-webkit-any")
    }

    fn parse_non_ts_pseudo_class(&self, name: &str) -> Parsed<PseudoClass> {
        let index = STATES.iter().position(|State(known, _)| known.eq_ignore_ascii_case(name));
        index.map(PseudoClass::State).ok_or_else(unknown)
    }

    fn parse_non_ts_functional_pseudo_class(
        &self,
        name: &str,
        arguments: &mut cssparser::Parser<'i>,
        _: bool,
    ) -> Parsed<PseudoClass> {
        let make = match &*name.to_ascii_lowercase() {
            "lang" => PseudoClass::Lang,
            "dir" => PseudoClass::Dir,
            "state" => PseudoClass::Custom,
            _ => return Err(unknown()),
        };
        Ok(make(arguments.expect_ident()?.to_string()))
    }

    /// Chromium accepts any name that begins with `-webkit-`.
    fn parse_pseudo_element(&self, name: &str) -> Parsed<PseudoElement> {
        let name = name.to_ascii_lowercase();
        let is_known = PSEUDO_ELEMENTS.contains(&&*name) || name.starts_with("-webkit-");
        is_known.then_some(PseudoElement(name)).ok_or_else(unknown)
    }
}

impl From<&str> for Name {
    fn from(name: &str) -> Name {
        Name(name.into())
    }
}

impl ToCss for Name {
    fn to_css<W: fmt::Write>(&self, output: &mut W) -> fmt::Result {
        serialize_identifier(&self.0, output)
    }
}

impl PrecomputedHash for Name {
    fn precomputed_hash(&self) -> u32 {
        self.0.precomputed_hash()
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        Text(text.into())
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl ToCss for Text {
    fn to_css<W: fmt::Write>(&self, output: &mut W) -> fmt::Result {
        serialize_string(&self.0, output)
    }
}

impl parser::NonTSPseudoClass for PseudoClass {
    fn is_active_or_hover(&self) -> bool {
        matches!(self, PseudoClass::State(index) if matches!(STATES[*index].0, "active" | "hover"))
    }

    fn is_user_action_state(&self) -> bool {
        self.is_active_or_hover() || matches!(self, PseudoClass::State(index) if STATES[*index].0.starts_with("focus"))
    }
}

impl ToCss for PseudoClass {
    fn to_css<W: fmt::Write>(&self, output: &mut W) -> fmt::Result {
        match self {
            PseudoClass::State(index) => write!(output, ":{}", STATES[*index].0),
            PseudoClass::Lang(language) => write!(output, ":lang({language})"),
            PseudoClass::Custom(name) => write!(output, ":state({name})"),
            PseudoClass::Dir(direction) => write!(output, ":dir({direction})"),
        }
    }
}

impl parser::PseudoElement for PseudoElement {
    fn accepts_state_pseudo_classes(&self) -> bool {
        self.0.starts_with("-webkit-")
    }

    fn valid_after_slotted(&self) -> bool {
        self.is_before_or_after()
    }

    fn is_before_or_after(&self) -> bool {
        matches!(&*self.0, "before" | "after")
    }
}

impl ToCss for PseudoElement {
    fn to_css<W: fmt::Write>(&self, output: &mut W) -> fmt::Result {
        write!(output, "::{}", self.0)
    }
}
