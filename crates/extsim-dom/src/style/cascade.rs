//! Which declarations apply to an element, and in what order.

use super::conditions::media_matches;
use super::declarations::{Declaration, Declarations, Declared};
use super::index::{Index, LayerPath};
use super::owners::Injected;
use super::rule::Rule;
use super::sheet::Sheet;
use crate::selector::Selector;
use crate::{Document, Dom, NodeId};
use std::collections::BTreeMap;
use std::rc::Rc;

thread_local! {
    static USER_AGENT: Rc<Sheet> = Sheet::parse(include_str!("user_agent.css"), Document::blank("").url);
    /// Chromium puts this in each page of an extension.
    static EXTENSION_PAGE: Rc<Sheet> = Sheet::parse("body { font-size: 75% }", Document::blank("").url);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    UserAgent,
    User,
    Author,
}

/// The sheets of one tree.
#[derive(Default)]
pub(super) struct Scope {
    /// Each with the rank of each of its layers.
    sheets: Vec<(Origin, Rc<Index>, Vec<isize>)>,
    /// The `@property` rules, by name.
    pub registered: BTreeMap<String, Rc<Rule>>,
}

/// Of declarations that are not important, the greatest wins.
#[derive(Clone, Copy, Default)]
struct Rank {
    /// A sheet of an inner tree has a lower one.
    context: isize,
    is_inline: bool,
    layer: isize,
    specificity: u32,
    order: (usize, usize),
}

/// A declaration that applies.
pub(super) struct Applied {
    pub declared: Declared,
    pub origin: Origin,
    pub rule: Option<Rc<Rule>>,
}

/// Layers rank in the order of their first mention, and each comes after those inside it.
fn layer_ranks(indexes: &[Rc<Index>]) -> BTreeMap<&[String], isize> {
    let mut first_mention = BTreeMap::<&[String], usize>::new();
    for path in indexes.iter().flat_map(|it| &it.layers).flat_map(|path| (0..=path.len()).map(|end| &path[..end])) {
        let count = first_mention.len();
        first_mention.entry(path).or_insert(count);
    }
    let mut paths: Vec<_> = first_mention.keys().copied().collect();
    paths.sort_by_cached_key(|path| {
        (1..=path.len()).map(|end| first_mention[&path[..end]]).chain([usize::MAX]).collect::<Vec<_>>()
    });
    paths.into_iter().zip(1..).collect()
}

impl Dom {
    pub(super) fn scope(&self, root: NodeId) -> Rc<Scope> {
        if let Some(scope) = self.style_cache().scopes.get(&root) {
            return scope.clone();
        }
        let injected = self.node_state::<Injected>(root).into_iter().flat_map(|it| it.0.clone());
        let injected = injected.map(|(is_users, sheet)| (if is_users { Origin::User } else { Origin::Author }, sheet));
        let own = self
            .style_sheets(root)
            .into_iter()
            .chain(self.adopted_sheets(root).to_vec())
            .map(|it| (Origin::Author, it));
        let is_extensions = root == self.document_of(root) && self.document(root).url.scheme() == "chrome-extension";
        let fonts = is_extensions.then(|| (Origin::Author, EXTENSION_PAGE.with(Rc::clone)));
        let all = [(Origin::UserAgent, USER_AGENT.with(Rc::clone))].into_iter().chain(fonts).chain(injected).chain(own);
        let active = all.filter(|(_, sheet)| !sheet.is_disabled.get() && media_matches(&sheet.media()));
        let (origins, indexes): (Vec<_>, Vec<_>) = active.map(|(origin, sheet)| (origin, sheet.indexed())).unzip();
        let ranks = layer_ranks(&indexes);
        let ranked = |layers: &[LayerPath]| layers.iter().map(|path| ranks[&path[..]]).collect();
        let scope = Rc::new(Scope {
            sheets: origins
                .into_iter()
                .zip(&indexes)
                .map(|(origin, it)| (origin, it.clone(), ranked(&it.layers)))
                .collect(),
            registered: indexes
                .iter()
                .flat_map(|it| &it.registered)
                .map(|rule| (rule.prelude(), rule.clone()))
                .collect(),
        });
        self.style_cache().scopes.insert(root, scope.clone());
        scope
    }

    /// The declarations for an element or one of its pseudo-elements, the weakest first. `root` is its tree's.
    pub(super) fn cascade(&self, element: NodeId, root: NodeId, pseudo: &str) -> Vec<Applied> {
        let Some(data) = self.element(element) else { return Vec::new() };
        let keys = ["", &*data.name.local].into_iter().chain(data.attribute("id")).chain(data.classes());
        let keys: Vec<_> = keys.map(str::to_lowercase).collect();
        let mut found = Vec::new();
        let mut add = |declarations: &Declarations, origin: Origin, rank: Rank, rule: Option<&Rc<Rule>>| {
            for Declaration { declared, is_important } in &declarations.0 {
                let sign = if *is_important { -1 } else { 1 };
                let level = (*is_important, sign * origin as isize, sign * rank.context);
                let key = (level, rank.is_inline, sign * rank.layer, rank.specificity, rank.order);
                found.push((key, Applied { declared: declared.clone(), origin, rule: rule.cloned() }));
            }
        };
        let mut collect = |tree: NodeId, context: isize, fits: &dyn Fn(&Selector, Origin) -> bool| {
            for (place, (origin, index, layers)) in self.scope(tree).sheets.iter().enumerate() {
                for entry in keys.iter().filter_map(|key| index.entries.get(key)).flatten() {
                    let selector = &entry.selector;
                    if selector.pseudo_element() == pseudo
                        && fits(selector, *origin)
                        && selector.matches(self, element, tree)
                    {
                        let (layer, specificity, order) =
                            (layers[entry.layer], selector.specificity(), (place, entry.order));
                        let rank = Rank { context, is_inline: false, layer, specificity, order };
                        add(&entry.rule.declarations.borrow(), *origin, rank, Some(&entry.rule));
                    }
                }
            }
        };
        collect(root, 0, &|it, _| !it.is_slotted() && !it.is_part());
        if self.host(root).is_some() {
            collect(self.document_of(root), 0, &|_, origin| origin == Origin::User);
        }
        if let Some(shadow) = data.shadow_root() {
            collect(shadow, isize::MIN + 1, &|_, origin| origin == Origin::Author);
        }
        let slots = std::iter::successors(self.assigned_slot(element), |&slot| self.assigned_slot(slot));
        slots.zip(1..).for_each(|(slot, depth)| collect(self.root(slot), -depth, &|it, _| it.is_slotted()));
        if data.attribute("part").is_some() {
            let outer = std::iter::successors(Some(root), |&root| Some(self.root(self.host(root)?)));
            outer.zip(0..).for_each(|(tree, height)| collect(tree, height, &|it, _| it.is_part()));
        }
        if pseudo.is_empty() {
            add(
                &self.presentational_hints(element),
                Origin::Author,
                Rank { context: isize::MIN + 1, ..Rank::default() },
                None,
            );
            add(&self.inline_style(element), Origin::Author, Rank { is_inline: true, ..Rank::default() }, None);
        }
        found.sort_by_key(|it| it.0);
        found.into_iter().map(|it| it.1).collect()
    }

    /// The attributes that stand for style, such as an image's `width`.
    fn presentational_hints(&self, element: NodeId) -> Declarations {
        const SIZE: [(&str, &str); 2] = [("width", "width"), ("height", "height")];
        const PAINT: [&str; 7] = ["color", "display", "fill", "opacity", "stop-color", "stroke", "visibility"];
        let mut hints = match self.html_name(element) {
            "" => PAINT.map(|it| (it, it)).into_iter().chain(SIZE).collect(),
            "canvas" | "embed" | "iframe" | "img" | "object" | "video" => SIZE.to_vec(),
            "table" | "td" | "th" | "tr" => [&SIZE[..], &[("bgcolor", "background-color")]].concat(),
            "body" => vec![("bgcolor", "background-color"), ("text", "color")],
            "font" => vec![("color", "color")],
            _ => Vec::new(),
        };
        hints.push(("dir", "direction"));
        let mut declarations = Declarations::default();
        for (value, property) in
            hints.into_iter().filter_map(|(name, property)| Some((self.attribute(element, name)?, property)))
        {
            _ = declarations.set(property, value, false) || declarations.set(property, &format!("{value}px"), false);
        }
        declarations
    }
}
