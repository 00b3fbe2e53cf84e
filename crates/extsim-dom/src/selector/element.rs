//! An element, as the selector engine sees it.

use super::states::{self, STATES};
use super::syntax::{Name, PseudoClass, PseudoElement, Syntax, Text};
use crate::{Dom, Element, Namespace, NodeId};
use selectors::OpaqueElement;
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::BloomFilter;
use selectors::context::MatchingContext;
use selectors::matching::ElementSelectorFlags;
use std::fmt;

#[derive(Clone, Copy)]
pub struct ElementRef<'a> {
    dom: &'a Dom,
    id: NodeId,
    element: &'a Element,
    /// Whether the top elements of a shadow tree count as children of its host.
    pierces: bool,
}

impl<'a> ElementRef<'a> {
    pub fn new(dom: &'a Dom, id: NodeId) -> Option<Self> {
        Some(ElementRef { dom, id, element: dom.element(id)?, pierces: false })
    }

    pub fn piercing(self, pierces: bool) -> Self {
        ElementRef { pierces, ..self }
    }

    fn first_of(&self, nodes: impl IntoIterator<Item = NodeId>) -> Option<Self> {
        nodes.into_iter().find_map(|id| ElementRef::new(self.dom, id)).map(|it| it.piercing(self.pierces))
    }
}

impl fmt::Debug for ElementRef<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.element.fmt(formatter)
    }
}

impl selectors::Element for ElementRef<'_> {
    type Impl = Syntax;

    fn opaque(&self) -> OpaqueElement {
        OpaqueElement::new(self.element)
    }

    fn parent_element(&self) -> Option<Self> {
        let parent = self.dom.parent(self.id)?;
        self.first_of([self.dom.host(parent).filter(|_| self.pierces).unwrap_or(parent)])
    }

    fn parent_node_is_shadow_root(&self) -> bool {
        self.dom.parent(self.id).is_some_and(|parent| self.dom.host(parent).is_some())
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        self.first_of(self.dom.host(self.dom.root(self.id)))
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.first_of(self.dom.earlier_siblings(self.id))
    }

    fn next_sibling_element(&self) -> Option<Self> {
        self.first_of(self.dom.later_siblings(self.id))
    }

    fn first_element_child(&self) -> Option<Self> {
        self.first_of(self.dom.children(self.id))
    }

    fn is_html_element_in_html_document(&self) -> bool {
        self.dom.ignores_case(self.id)
    }

    fn has_local_name(&self, name: &Name) -> bool {
        self.element.name.local == name.0
    }

    fn has_namespace(&self, namespace: &Namespace) -> bool {
        self.element.name.ns == *namespace
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.element.name.expanded() == other.element.name.expanded()
    }

    fn attr_matches(
        &self,
        namespace: &NamespaceConstraint<&Namespace>,
        name: &Name,
        operation: &AttrSelectorOperation<&Text>,
    ) -> bool {
        self.element.attributes().iter().any(|attribute| {
            attribute.name.local == name.0
                && !matches!(namespace, NamespaceConstraint::Specific(wanted) if **wanted != attribute.name.ns)
                && operation.eval_str(&attribute.value)
        })
    }

    fn match_non_ts_pseudo_class(&self, class: &PseudoClass, _: &mut MatchingContext<Syntax>) -> bool {
        match class {
            PseudoClass::State(index) => STATES[*index].1(self.dom, self.id),
            PseudoClass::Lang(language) => states::has_language(self.dom, self.id, language),
            PseudoClass::Custom(_) => false,
            PseudoClass::Dir(direction) => states::has_direction(self.dom, self.id, direction),
        }
    }

    fn match_pseudo_element(&self, _: &PseudoElement, _: &mut MatchingContext<Syntax>) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn is_link(&self) -> bool {
        states::is_link(self.dom, self.id)
    }

    fn is_html_slot_element(&self) -> bool {
        self.dom.html_name(self.id) == "slot"
    }

    fn assigned_slot(&self) -> Option<Self> {
        self.first_of(self.dom.assigned_slot(self.id))
    }

    fn has_id(&self, id: &Name, case: CaseSensitivity) -> bool {
        self.element.attribute("id").is_some_and(|own| case.eq(own.as_bytes(), id.0.as_bytes()))
    }

    fn has_class(&self, name: &Name, case: CaseSensitivity) -> bool {
        self.element.classes().any(|own| case.eq(own.as_bytes(), name.0.as_bytes()))
    }

    fn has_custom_state(&self, _: &Name) -> bool {
        false
    }

    fn imported_part(&self, name: &Name) -> Option<Name> {
        let mappings =
            self.element.attribute("exportparts")?.split(',').map(|it| it.split_once(':').unwrap_or((it, it)));
        mappings.filter(|(_, outer)| outer.trim() == &*name.0).map(|(inner, _)| inner.trim().into()).next()
    }

    fn is_part(&self, name: &Name) -> bool {
        self.element.attribute("part").is_some_and(|parts| parts.split_ascii_whitespace().any(|it| it == &*name.0))
    }

    fn is_empty(&self) -> bool {
        self.dom
            .children(self.id)
            .all(|child| !self.dom.is_element(child) && self.dom.text(child).is_none_or(str::is_empty))
    }

    fn is_root(&self) -> bool {
        self.dom.parent(self.id) == Some(self.dom.document_of(self.id))
    }

    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}
