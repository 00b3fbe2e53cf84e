//! The rules of a style sheet.

use super::conditions::media_queries;
use super::declarations::Declarations;
use super::sheet::{Parent, Sheet};
use super::syntax::{Item, items};
use super::tokens::{Part, block, parts, rest, text};
use crate::Selectors;
use cssparser::Parser;
use std::cell::RefCell;
use std::rc::Rc;

/// Rules that are nested deeper are dropped.
pub(super) const MAX_DEPTH: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Style,
    /// Declarations that follow a nested rule.
    NestedDeclarations,
    Container,
    CounterStyle,
    FontFace,
    Import,
    Keyframe,
    Keyframes,
    LayerBlock,
    LayerStatement,
    Media,
    Namespace,
    Page,
    Property,
    Scope,
    StartingStyle,
    Supports,
}

/// Each at-rule, with whether it has a block.
const AT_RULES: [(&str, bool, Kind); 15] = [
    ("container", true, Kind::Container),
    ("counter-style", true, Kind::CounterStyle),
    ("font-face", true, Kind::FontFace),
    ("import", false, Kind::Import),
    ("keyframes", true, Kind::Keyframes),
    ("-webkit-keyframes", true, Kind::Keyframes),
    ("layer", true, Kind::LayerBlock),
    ("layer", false, Kind::LayerStatement),
    ("media", true, Kind::Media),
    ("namespace", false, Kind::Namespace),
    ("page", true, Kind::Page),
    ("property", true, Kind::Property),
    ("scope", true, Kind::Scope),
    ("starting-style", true, Kind::StartingStyle),
    ("supports", true, Kind::Supports),
];

pub struct Rule {
    pub kind: Kind,
    /// Its selectors, its condition or its name. For an import, its media.
    prelude: RefCell<String>,
    pub(super) selectors: RefCell<Option<Selectors>>,
    /// After a change, call [`Dom::touch`](crate::Dom::touch).
    pub declarations: RefCell<Declarations>,
    pub(super) children: RefCell<Vec<Rc<Rule>>>,
    pub(super) parent: RefCell<Option<super::sheet::WeakParent>>,
    pub import: Option<Box<Import>>,
}

#[derive(Default)]
pub struct Import {
    pub href: String,
    pub layer: Option<String>,
    pub supports: Option<String>,
    pub sheet: RefCell<Option<Rc<Sheet>>>,
}

/// Where a rule stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub depth: usize,
    pub is_in_style: bool,
    pub is_in_keyframes: bool,
}

impl Place {
    pub fn inside(self, kind: Kind) -> Place {
        let is_in_style = self.is_in_style || kind == Kind::Style;
        Place { depth: self.depth + 1, is_in_style, is_in_keyframes: kind == Kind::Keyframes }
    }
}

fn is_declaration(item: &Item<'_>) -> bool {
    matches!(item, Item::Declaration { .. })
}

pub(super) fn parse_list(items: &[Item<'_>], place: Place) -> Vec<Rc<Rule>> {
    let runs = items.chunk_by(|a, b| is_declaration(a) && is_declaration(b));
    runs.filter(|_| place.depth < MAX_DEPTH).filter_map(|run| Rule::parse(run, place)).collect()
}

impl Rule {
    fn new(kind: Kind, prelude: String) -> Rule {
        let (selectors, declarations, children, parent) = Default::default();
        Rule { kind, prelude: RefCell::new(prelude), selectors, declarations, children, parent, import: None }
    }

    /// From one rule, or from a run of declarations.
    fn parse(run: &[Item<'_>], place: Place) -> Option<Rc<Rule>> {
        let &Item::Rule { ref keyword, prelude, body } = &run[0] else {
            let rule = Rule::new(Kind::NestedDeclarations, String::new());
            rule.declarations.replace(Declarations::from_items(run, false));
            return Some(Rc::new(rule));
        };
        let kind = match keyword {
            None => body.map(|_| if place.is_in_keyframes { Kind::Keyframe } else { Kind::Style })?,
            Some(keyword) => AT_RULES.iter().find(|it| it.0 == keyword && it.1 == body.is_some())?.2,
        };
        let mut rule = Rule::new(kind, String::new());
        let mut prelude = prelude;
        if kind == Kind::Import {
            (rule.import, prelude) =
                import(prelude).filter(|_| place.depth == 0).map(|it| (Some(Box::new(it.0)), it.1))?;
        }
        rule.read_prelude(prelude, place)?;
        let has_descriptors = matches!(kind, Kind::CounterStyle | Kind::FontFace | Kind::Page | Kind::Property);
        let has_own = has_descriptors || matches!(kind, Kind::Style | Kind::Keyframe);
        let body = items(body.unwrap_or_default(), has_own || place.is_in_style);
        let (own, nested) = body.split_at(body.iter().take_while(|it| has_own && is_declaration(it)).count());
        rule.declarations.replace(Declarations::from_items(own, has_descriptors));
        let rule = Rc::new(rule);
        Parent::Rule(rule.clone()).fill(parse_list(nested, place.inside(kind)));
        Some(rule)
    }

    fn read_prelude(&self, prelude: &str, place: Place) -> Option<()> {
        self.prelude.replace(match self.kind {
            Kind::Style => {
                self.selectors.borrow_mut().insert(Selectors::parse_in_rule(prelude, place.is_in_style)?).text()
            }
            Kind::Media | Kind::Import => media_queries(prelude).join(", "),
            Kind::Keyframe => text(&parts(&prelude.replace("from", "0%").replace("to", "100%"))?),
            Kind::LayerStatement => prelude.split(',').map(str::trim).collect::<Vec<_>>().join(", "),
            _ => prelude.into(),
        });
        Some(())
    }

    pub fn prelude(&self) -> String {
        self.prelude.borrow().clone()
    }

    /// An invalid one is ignored.
    pub fn set_prelude(&self, prelude: &str) {
        let parent = self.parent();
        self.read_prelude(prelude, parent.as_ref().map(Parent::place).unwrap_or_default());
        parent.inspect(|it| it.changed());
    }

    /// As `cssText`.
    pub fn text(&self) -> String {
        let (prelude, own) = (self.prelude(), self.declarations.borrow().text());
        let children: Vec<_> = self.children.borrow().iter().map(|it| it.text()).collect();
        let join = |words: &[&str]| words.iter().copied().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" ");
        let keyword = AT_RULES.iter().find(|it| it.2 == self.kind).map(|it| format!("@{}", it.0)).unwrap_or_default();
        let lines = || {
            [&own]
                .into_iter()
                .chain(&children)
                .filter(|it| !it.is_empty())
                .map(|it| format!("  {it}\n"))
                .collect::<String>()
        };
        let head = join(&[&keyword, &prelude]);
        if let Some(import) = &self.import {
            let layer =
                import.layer.as_ref().map(|it| if it.is_empty() { "layer".into() } else { format!("layer({it})") });
            let [layer, supports] =
                [layer, import.supports.as_ref().map(|it| format!("supports({it})"))].map(Option::unwrap_or_default);
            return join(&[&keyword, &Part::Url(import.href.clone()).to_string(), &layer, &supports, &prelude]) + ";";
        }
        match self.kind {
            Kind::NestedDeclarations => own,
            Kind::LayerStatement | Kind::Namespace => head + ";",
            Kind::Keyframes => format!("{head} {{ \n{}}}", lines()),
            Kind::Style | Kind::Keyframe | Kind::CounterStyle | Kind::FontFace | Kind::Page | Kind::Property
                if children.is_empty() =>
            {
                join(&[&head, "{", &own, "}"])
            }
            _ => format!("{head} {{\n{}}}", lines()),
        }
    }
}

/// With the media that follow.
fn import(prelude: &str) -> Option<(Import, &str)> {
    let mut input = Parser::new(prelude);
    let href = input.expect_url_or_string().ok()?.to_string();
    let is_anonymous = input.try_parse(|it| it.expect_ident_matching("layer")).is_ok();
    let mut function =
        |name| input.try_parse(|it| it.expect_function_matching(name)).ok().map(|()| block(&mut input).to_owned());
    let (layer, supports) = (function("layer").or(is_anonymous.then(String::new)), function("supports"));
    Some((Import { href, layer, supports, ..Import::default() }, rest(&mut input)))
}
