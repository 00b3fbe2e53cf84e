//! Follows a locator.

use super::{Locator, RoleQuery, Step, TextMatch};
use crate::{InputError, Page, PageElement};
use extsim_dom::{Dom, NodeId, Selectors, aria_role};
use std::collections::BTreeSet;

type Found = Result<Vec<NodeId>, InputError>;

impl Page {
    /// Whether an element that matches is displayed.
    pub fn displays(&self, selector: &str) -> bool {
        let dom = self.agent().dom();
        Selectors::parse(selector).is_ok_and(|it| dom.query(self.document(), &it).any(|element| dom.is_shown(element)))
    }

    /// The elements that a locator finds now, in the order of their tree.
    pub fn locate(&self, locator: &Locator) -> Result<Vec<PageElement>, InputError> {
        let (mut page, mut nodes) = (self.clone(), vec![self.document()]);
        for step in &locator.0 {
            if *step != Step::ContentFrame {
                nodes = step.follow(&page.agent().dom(), nodes)?;
            } else if let Some(inner) = nodes.iter().find_map(|&node| page.frame_of(node)?.page()) {
                (nodes, page) = (vec![inner.document()], inner);
            } else {
                nodes.clear();
            }
        }
        let dom = &mut *page.agent().dom_mut();
        nodes.retain(|&node| dom.is_element(node));
        Ok(nodes.into_iter().map(|node| PageElement { page: page.clone(), node: dom.pin(node) }).collect())
    }
}

impl Step {
    fn follow(&self, dom: &Dom, mut scopes: Vec<NodeId>) -> Found {
        let by_attribute = |name, text: &TextMatch| -> Found {
            let test = text.compile()?;
            Ok(inside(dom, &scopes, |it| dom.attribute(it, name).is_some_and(&test)))
        };
        match self {
            Step::Css(selector) => return by_css(dom, &scopes, selector),
            Step::Role(query) => return query.find(dom, &scopes),
            Step::Placeholder(text) => return by_attribute("placeholder", text),
            Step::AltText(text) => return by_attribute("alt", text),
            Step::Title(text) => return by_attribute("title", text),
            Step::TestId(id) => return by_attribute("data-testid", id),
            Step::Text(text) => {
                let test = text.compile()?;
                let has_it = |it| dom.is_element(it) && !is_wordless(dom, it) && test(&text_of(dom, it));
                let own = scopes.iter().flat_map(|&scope| open_subtree(dom, scope, |it| !is_wordless(dom, it)));
                return Ok(distinct(own.filter(|&it| has_it(it) && !open_children(dom, it).any(has_it))));
            }
            Step::Label(text) => {
                let test = text.compile()?;
                return Ok(inside(dom, &scopes, |it| labels(dom, it).iter().any(|label| test(label))));
            }
            Step::Nth(index) => {
                let index = if *index < 0 { scopes.len().checked_add_signed(*index) } else { Some(*index as usize) };
                scopes = index.and_then(|index| scopes.get(index).copied()).into_iter().collect();
            }
            Step::HasText(text) | Step::HasNotText(text) => {
                let test = text.compile()?;
                scopes.retain(|&it| test(&text_of(dom, it)) == matches!(self, Step::HasText(_)));
            }
            Step::Has(inner) | Step::HasNot(inner) => {
                for scope in std::mem::take(&mut scopes) {
                    let found = inner.0.iter().try_fold(vec![scope], |nodes, step| step.follow(dom, nodes))?;
                    scopes.extend((found.is_empty() != matches!(self, Step::Has(_))).then_some(scope));
                }
            }
            Step::Visible(is_visible) => scopes.retain(|&it| dom.is_shown(it) == *is_visible),
            Step::ContentFrame => return Err(InputError::BadSelector("contentFrame() inside filter()".into())),
        }
        Ok(scopes)
    }
}

impl RoleQuery {
    fn find(&self, dom: &Dom, scopes: &[NodeId]) -> Found {
        let role = aria_role(&self.role).ok_or_else(|| InputError::BadRole(self.role.clone()))?;
        let name = self.name.as_ref().map(TextMatch::compile).transpose()?;
        Ok(inside(dom, scopes, |it| {
            let state = |name| dom.attribute(it, name).map(|value| value == "true");
            dom.role(it) == Some(role)
                && (self.include_hidden || !dom.is_hidden_from_aria(it))
                && self.checked.is_none_or(|wanted| dom.aria_checked(it) == Some(wanted))
                && self.disabled.is_none_or(|wanted| dom.aria_disabled(it) == wanted)
                && self.expanded.is_none_or(|wanted| state("aria-expanded") == Some(wanted))
                && self.pressed.is_none_or(|wanted| state("aria-pressed").unwrap_or(false) == wanted)
                && self.selected.is_none_or(|wanted| dom.aria_selected(it) == wanted)
                && self.level.is_none_or(|wanted| dom.aria_level(it) == Some(wanted))
                && name.as_ref().is_none_or(|test| test(&dom.accessible_name(it)))
        }))
    }
}

fn by_css(dom: &Dom, scopes: &[NodeId], selector: &str) -> Found {
    if selector == ".." {
        let parent = |&it: &NodeId| dom.composed_lineage(it).skip(1).find(|&it| dom.is_element(it));
        return Ok(distinct(scopes.iter().filter_map(parent)));
    }
    let whole = if selector.trim_start().starts_with('>') { format!(":scope {selector}") } else { selector.into() };
    let selectors = Selectors::parse(&whole).map_err(|_| InputError::BadSelector(selector.into()))?;
    let matches =
        |&scope: &NodeId| open_subtree(dom, scope, |_| true).skip(1).filter(dom.matcher(scope, &selectors, true));
    Ok(distinct(scopes.iter().flat_map(matches)))
}

/// The elements below the scopes that pass a test.
pub(super) fn inside(dom: &Dom, scopes: &[NodeId], test: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
    let all = scopes.iter().flat_map(|&scope| open_subtree(dom, scope, |_| true).skip(1));
    distinct(all.filter(|&it| dom.is_element(it) && test(it)))
}

fn distinct(nodes: impl Iterator<Item = NodeId>) -> Vec<NodeId> {
    let mut seen = BTreeSet::new();
    nodes.filter(|&node| seen.insert(node)).collect()
}

/// Those of its open shadow root, and then its own.
fn open_children(dom: &Dom, node: NodeId) -> impl Iterator<Item = NodeId> {
    let shadow = dom.shadow_root(node).filter(|&root| dom.shadow(root).is_some_and(|shadow| shadow.is_open));
    shadow.into_iter().chain([node]).flat_map(|parent| dom.children(parent))
}

fn open_subtree(dom: &Dom, root: NodeId, is_entered: impl Fn(NodeId) -> bool) -> impl Iterator<Item = NodeId> {
    let mut waiting = vec![root];
    std::iter::from_fn(move || {
        let node = waiting.pop()?;
        let start = waiting.len();
        waiting.extend(open_children(dom, node).filter(|&child| is_entered(child)));
        waiting[start..].reverse();
        Some(node)
    })
}

fn is_wordless(dom: &Dom, node: NodeId) -> bool {
    matches!(dom.html_name(node), "head" | "noscript" | "script" | "style")
}

/// All that an element says, shown or not.
pub(super) fn text_of(dom: &Dom, element: NodeId) -> String {
    let words = |it| if dom.is_input(it, &["button", "submit"]) { dom.attribute(it, "value") } else { dom.text(it) };
    open_subtree(dom, element, |it| !is_wordless(dom, it)).filter_map(words).collect()
}

fn labels(dom: &Dom, element: NodeId) -> Vec<String> {
    let mut labels = dom.labelled_by(element);
    if labels.is_empty() {
        if let Some(label) = dom.attribute(element, "aria-label") {
            return vec![label.into()];
        }
        if matches!(
            dom.html_name(element),
            "button" | "input" | "meter" | "output" | "progress" | "select" | "textarea"
        ) {
            labels = dom.labels_of(element);
        }
    }
    labels.into_iter().map(|label| text_of(dom, label)).collect()
}
