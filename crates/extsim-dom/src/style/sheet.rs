//! A style sheet, and the lists of rules in it. After any change, call [`Dom::touch`](crate::Dom::touch).

use super::conditions::media_queries;
use super::index::Index;
use super::rule::{Kind, MAX_DEPTH, Place, Rule, parse_list};
use super::syntax::items;
use crate::{DomError, NodeId, Result};
use std::cell::{Cell, Ref, RefCell};
use std::rc::{Rc, Weak};
use url::Url;

pub struct Sheet {
    /// What its URLs are relative to. If it was loaded, this is where from.
    pub base: Url,
    pub is_loaded: Cell<bool>,
    pub is_constructed: Cell<bool>,
    /// Whether scripts may not read its rules, because it is another origin's.
    pub is_opaque: Cell<bool>,
    pub is_disabled: Cell<bool>,
    pub(super) owner: Cell<Option<NodeId>>,
    importer: RefCell<Weak<Rule>>,
    media: RefCell<String>,
    rules: RefCell<Vec<Rc<Rule>>>,
    pub(super) index: RefCell<Option<Rc<Index>>>,
}

/// What holds a list of rules.
#[derive(Clone)]
pub enum Parent {
    Sheet(Rc<Sheet>),
    Rule(Rc<Rule>),
}

pub(super) enum WeakParent {
    Sheet(Weak<Sheet>),
    Rule(Weak<Rule>),
}

impl Sheet {
    pub fn parse(text: &str, base: Url) -> Rc<Sheet> {
        let (is_loaded, is_constructed, is_opaque, is_disabled, owner, importer, media, rules, index) =
            Default::default();
        let sheet = Rc::new(Sheet {
            base,
            is_loaded,
            is_constructed,
            is_opaque,
            is_disabled,
            owner,
            importer,
            media,
            rules,
            index,
        });
        sheet.replace(text);
        sheet
    }

    pub fn replace(self: &Rc<Self>, text: &str) {
        let mut may_import = !self.is_constructed.get();
        let mut rules = parse_list(&items(text.trim_start_matches('\u{feff}'), false), Place::default());
        rules.retain(|rule| {
            may_import &= matches!(rule.kind, Kind::Import | Kind::LayerStatement);
            may_import || rule.kind != Kind::Import
        });
        Parent::Sheet(self.clone()).fill(rules);
    }

    pub fn media(&self) -> String {
        self.media.borrow().clone()
    }

    pub fn set_media(&self, list: &str) {
        self.media.replace(media_queries(list).join(", "));
    }

    pub fn importer(&self) -> Option<Rc<Rule>> {
        self.importer.borrow().upgrade()
    }

    /// This sheet, the one that imports it, and so on.
    pub fn lineage(self: &Rc<Self>) -> impl Iterator<Item = Rc<Sheet>> + use<> {
        std::iter::successors(Some(self.clone()), |sheet| sheet.importer()?.sheet())
    }

    /// Its imports that have no sheet yet, with where each is. One that would go round in a circle is left out.
    pub fn missing_imports(self: &Rc<Self>) -> Vec<(Rc<Rule>, Url)> {
        let missing = |rule: &Rc<Rule>| {
            let url = self.base.join(&rule.import.as_ref().filter(|it| it.sheet.borrow().is_none())?.href).ok()?;
            let is_new = self.lineage().enumerate().all(|(depth, it)| depth < MAX_DEPTH && it.base != url);
            is_new.then(|| (rule.clone(), url))
        };
        self.rules.borrow().iter().filter_map(missing).collect()
    }
}

impl Rule {
    pub fn parent(&self) -> Option<Parent> {
        match self.parent.borrow().as_ref()? {
            WeakParent::Sheet(sheet) => sheet.upgrade().map(Parent::Sheet),
            WeakParent::Rule(rule) => rule.upgrade().map(Parent::Rule),
        }
    }

    pub fn sheet(&self) -> Option<Rc<Sheet>> {
        self.parent()?.sheet()
    }

    /// Gives an import the sheet that has arrived for it.
    pub fn set_imported(self: &Rc<Self>, sheet: &Rc<Sheet>) {
        sheet.importer.replace(Rc::downgrade(self));
        self.import.iter().for_each(|it| drop(it.sheet.replace(Some(sheet.clone()))));
        Parent::Rule(self.clone()).changed();
    }
}

impl Parent {
    fn list(&self) -> &RefCell<Vec<Rc<Rule>>> {
        match self {
            Parent::Sheet(sheet) => &sheet.rules,
            Parent::Rule(rule) => &rule.children,
        }
    }

    pub fn rules(&self) -> Ref<'_, Vec<Rc<Rule>>> {
        self.list().borrow()
    }

    pub fn sheet(&self) -> Option<Rc<Sheet>> {
        match self {
            Parent::Sheet(sheet) => Some(sheet.clone()),
            Parent::Rule(rule) => rule.sheet(),
        }
    }

    pub(super) fn place(&self) -> Place {
        let Parent::Rule(rule) = self else { return Place::default() };
        rule.parent().map(|it| it.place()).unwrap_or_default().inside(rule.kind)
    }

    pub(super) fn changed(&self) {
        self.sheet().iter().flat_map(Sheet::lineage).for_each(|sheet| drop(sheet.index.take()));
    }

    fn adopt(&self, rule: &Rule) {
        rule.parent.replace(Some(match self {
            Parent::Sheet(sheet) => WeakParent::Sheet(Rc::downgrade(sheet)),
            Parent::Rule(rule) => WeakParent::Rule(Rc::downgrade(rule)),
        }));
    }

    pub(super) fn fill(&self, rules: Vec<Rc<Rule>>) {
        rules.iter().for_each(|rule| self.adopt(rule));
        self.list().replace(rules).iter().for_each(|old| drop(old.parent.take()));
        self.changed();
    }

    pub fn insert(&self, text: &str, index: usize) -> Result<()> {
        let count = self.rules().len();
        if index > count {
            return Err(out_of_range(index, count as isize));
        }
        let (place, invalid) =
            (self.place(), || DomError::new("SyntaxError", format!("Failed to parse the rule '{text}'.")));
        let [rule] = <[_; 1]>::try_from(parse_list(&items(text, place.is_in_style), place)).map_err(|_| invalid())?;
        let is_import = rule.kind == Kind::Import;
        if is_import && self.sheet().is_some_and(|it| it.is_constructed.get()) {
            return Err(DomError::new("SyntaxError", "Can't insert @import rules into a constructed stylesheet."));
        }
        let is_misplaced = match rule.kind {
            Kind::Import => {
                self.rules()[..index].iter().any(|it| !matches!(it.kind, Kind::Import | Kind::LayerStatement))
            }
            kind => kind != Kind::LayerStatement && self.rules().get(index).is_some_and(|it| it.kind == Kind::Import),
        };
        if is_misplaced {
            return Err(DomError::new("HierarchyRequestError", "Failed to insert the rule."));
        }
        self.adopt(&rule);
        self.list().borrow_mut().insert(index, rule);
        self.changed();
        Ok(())
    }

    pub fn delete(&self, index: usize) -> Result<()> {
        let count = self.rules().len();
        if index >= count {
            return Err(out_of_range(index, count as isize - 1));
        }
        self.list().borrow_mut().remove(index).parent.take();
        self.changed();
        Ok(())
    }
}

fn out_of_range(index: usize, last: isize) -> DomError {
    DomError::new("IndexSizeError", format!("The index provided ({index}) is larger than the maximum index ({last})."))
}
