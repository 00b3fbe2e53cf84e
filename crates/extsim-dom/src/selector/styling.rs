//! Selectors as the cascade uses them: nested, one at a time, and with their specificity.

use super::Selectors;
use super::element::ElementRef;
use super::syntax::Syntax;
use crate::{Dom, NodeId, QuirksMode};
use cssparser::ToCss;
use selectors::context::{
    self, MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, SelectorCaches,
};
use selectors::matching::matches_selector;
use selectors::parser::{self, Component, ParseRelative};
use selectors::{Element, SelectorList};

/// One selector of a list.
#[derive(Clone)]
pub struct Selector(parser::Selector<Syntax>);

impl Selectors {
    pub(crate) fn parse_in_rule(text: &str, is_nested: bool) -> Option<Selectors> {
        let relative = if is_nested { ParseRelative::ForNesting } else { ParseRelative::No };
        SelectorList::parse(&Syntax, &mut cssparser::Parser::new(text), relative).ok().map(Selectors)
    }

    pub(crate) fn text(&self) -> String {
        self.0.to_css_string()
    }

    /// With `parent` in place of `&`.
    pub(crate) fn within(&self, parent: &Selectors) -> Selectors {
        Selectors(self.0.replace_parent_selector(&parent.0))
    }

    pub(crate) fn each(&self) -> impl Iterator<Item = Selector> {
        self.0.slice().iter().cloned().map(Selector)
    }
}

impl Selector {
    pub fn specificity(&self) -> u32 {
        self.0.specificity()
    }

    pub fn pseudo_element(&self) -> &str {
        self.0.pseudo_element().map_or("", |it| &it.0)
    }

    pub fn is_slotted(&self) -> bool {
        self.0.is_slotted()
    }

    pub fn is_part(&self) -> bool {
        self.0.is_part()
    }

    /// An ID, a class or a name that an element must have to match, in lower case. It is empty if there is none.
    pub fn key(&self) -> String {
        let mut subject = self.0.iter();
        if self.0.has_pseudo_element() && !self.is_slotted() && !self.is_part() {
            subject.by_ref().for_each(drop);
            subject.next_sequence();
        }
        let keys = subject.filter_map(|component| match component {
            Component::ID(name) => Some((0, name)),
            Component::Class(name) => Some((1, name)),
            Component::LocalName(name) => Some((2, &name.name)),
            _ => None,
        });
        keys.min_by_key(|it| it.0).map(|it| it.1.0.to_lowercase()).unwrap_or_default()
    }

    /// For a sheet of the tree whose root is `scope`. Any pseudo-element is taken as matched.
    pub fn matches(&self, dom: &Dom, element: NodeId, scope: NodeId) -> bool {
        let is_quirky = dom.document(element).quirks == QuirksMode::Quirks;
        let quirks = if is_quirky { context::QuirksMode::Quirks } else { context::QuirksMode::NoQuirks };
        let mode = if self.pseudo_element().is_empty() {
            MatchingMode::Normal
        } else {
            MatchingMode::ForStatelessPseudoElement
        };
        let (mut caches, flags) = (SelectorCaches::default(), NeedsSelectorFlags::No);
        let mut context = MatchingContext::new(mode, None, &mut caches, quirks, flags, MatchingForInvalidation::No);
        context.current_host = dom.host(scope).and_then(|host| ElementRef::new(dom, host)).map(|it| it.opaque());
        ElementRef::new(dom, element).is_some_and(|it| matches_selector(&self.0, 0, None, it, &mut context))
    }
}
