//! CSS selectors, on Servo's engine.

mod element;
mod states;
mod styling;
mod syntax;

pub(crate) use styling::Selector;

use crate::{Dom, DomError, NodeId, QuirksMode, Result};
use element::ElementRef;
use selectors::context::{
    self, MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, SelectorCaches,
};
use selectors::matching::matches_selector_list;
use selectors::parser::ParseRelative;
use selectors::{Element, SelectorList};
use syntax::Syntax;

/// A list of selectors, parsed.
#[derive(Clone, Debug)]
pub struct Selectors(SelectorList<Syntax>);

impl Selectors {
    pub fn parse(text: &str) -> Result<Selectors> {
        let list = SelectorList::parse(&Syntax, &mut cssparser::Parser::new(text), ParseRelative::No);
        list.map(Selectors).map_err(|_| match text {
            "" => DomError::new("SyntaxError", "The provided selector is empty."),
            _ => DomError::new("SyntaxError", format!("'{text}' is not a valid selector.")),
        })
    }

    /// Whether none of them has a combinator.
    pub fn are_compound(&self) -> bool {
        !self.0.slice().iter().flat_map(|it| it.iter_raw_match_order()).any(|part| part.is_combinator())
    }
}

impl Dom {
    /// The descendants of `scope` that match, in tree order.
    pub fn query(&self, scope: NodeId, selectors: &Selectors) -> impl Iterator<Item = NodeId> {
        self.descendant_elements(scope).filter(self.matcher(scope, selectors, false))
    }

    pub fn matches(&self, element: NodeId, selectors: &Selectors) -> bool {
        self.matcher(element, selectors, false)(&element)
    }

    pub fn closest(&self, element: NodeId, selectors: &Selectors) -> Option<NodeId> {
        self.lineage(element).filter(|&node| self.is_element(node)).find(self.matcher(element, selectors, false))
    }

    /// Tests elements of the tree that `scope` is in. If it `pierces`, combinators cross from a shadow tree to its host.
    pub fn matcher(&self, scope: NodeId, selectors: &Selectors, pierces: bool) -> impl FnMut(&NodeId) -> bool {
        let quirks = match self.document(scope).quirks {
            QuirksMode::Quirks => context::QuirksMode::Quirks,
            _ => context::QuirksMode::NoQuirks,
        };
        let identity = |id| ElementRef::new(self, id).map(|element| element.opaque());
        let (scope_element, host) = (identity(scope), self.host(self.root(scope)).and_then(identity));
        let mut caches = SelectorCaches::default();
        move |&id| {
            let (flags, invalidation) = (NeedsSelectorFlags::No, MatchingForInvalidation::No);
            let mut context =
                MatchingContext::new(MatchingMode::Normal, None, &mut caches, quirks, flags, invalidation);
            (context.scope_element, context.current_host) = (scope_element, host);
            let element = ElementRef::new(self, id).map(|element| element.piercing(pierces));
            element.is_some_and(|element| matches_selector_list(&selectors.0, element, &mut context))
        }
    }
}
