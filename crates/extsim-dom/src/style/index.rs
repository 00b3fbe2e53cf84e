//! The rules of a sheet that apply, filed by what an element must have to match them.

use super::conditions::{media_matches, supports_condition};
use super::rule::{Kind, Rule};
use super::sheet::{Parent, Sheet};
use crate::Selectors;
use crate::selector::Selector;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The names from the outermost layer in. It is empty outside any layer.
pub type LayerPath = Vec<String>;

pub struct Entry {
    pub selector: Selector,
    pub rule: Rc<Rule>,
    /// A place in [`Index::layers`].
    pub layer: usize,
    pub order: usize,
}

#[derive(Default)]
pub struct Index {
    pub entries: BTreeMap<String, Vec<Entry>>,
    /// Each mention of a layer, in order.
    pub layers: Vec<LayerPath>,
    /// The `@property` rules.
    pub registered: Vec<Rc<Rule>>,
    count: usize,
}

impl Sheet {
    pub(super) fn indexed(self: &Rc<Self>) -> Rc<Index> {
        let build = || {
            let mut index = Index { layers: vec![LayerPath::new()], ..Index::default() };
            index.add(&Parent::Sheet(self.clone()), None, 0);
            Rc::new(index)
        };
        self.index.borrow_mut().get_or_insert_with(build).clone()
    }
}

impl Index {
    fn add(&mut self, parent: &Parent, outer: Option<&Selectors>, layer: usize) {
        for rule in parent.rules().iter() {
            let inside = Parent::Rule(rule.clone());
            match rule.kind {
                Kind::Style => {
                    let Some(own) = rule.selectors.borrow().clone() else { continue };
                    let selectors = outer.map(|outer| own.within(outer)).unwrap_or(own);
                    self.file(rule, &selectors, layer);
                    self.add(&inside, Some(&selectors), layer);
                }
                Kind::NestedDeclarations => outer.into_iter().for_each(|outer| self.file(rule, outer, layer)),
                Kind::Media if media_matches(&rule.prelude()) => self.add(&inside, outer, layer),
                Kind::Supports if supports_condition(&rule.prelude()) => self.add(&inside, outer, layer),
                Kind::LayerBlock => {
                    let layer = self.layer(layer, &rule.prelude());
                    self.add(&inside, outer, layer);
                }
                Kind::LayerStatement => rule.prelude().split(", ").for_each(|name| _ = self.layer(layer, name)),
                Kind::Property => self.registered.push(rule.clone()),
                Kind::Import if media_matches(&rule.prelude()) => {
                    let Some(import) =
                        rule.import.as_ref().filter(|it| it.supports.as_deref().is_none_or(supports_condition))
                    else {
                        continue;
                    };
                    let layer = import.layer.as_ref().map_or(layer, |name| self.layer(layer, name));
                    import.sheet.borrow().iter().for_each(|sheet| self.add(&Parent::Sheet(sheet.clone()), None, layer));
                }
                _ => {}
            }
        }
    }

    fn layer(&mut self, outer: usize, name: &str) -> usize {
        // No name that is written has a space, so an anonymous layer gets one that does.
        let name = if name.is_empty() { format!(" {}", self.layers.len()) } else { name.into() };
        self.layers.push(self.layers[outer].iter().cloned().chain(name.split('.').map(String::from)).collect());
        self.layers.len() - 1
    }

    fn file(&mut self, rule: &Rc<Rule>, selectors: &Selectors, layer: usize) {
        self.count += 1;
        for selector in selectors.each() {
            self.entries.entry(selector.key()).or_default().push(Entry {
                selector,
                rule: rule.clone(),
                layer,
                order: self.count,
            });
        }
    }
}
