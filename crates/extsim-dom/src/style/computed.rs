//! Computed values: inheritance, `var()`, and lengths and colours made absolute.

use super::cascade::{Applied, Origin, Scope};
use super::declarations::{Declared, declare};
use super::properties::{ANY_WORD, COLOR, INHERITED, Property, named_color};
use super::tokens::{Part, block, parts, text};
use super::units::{Basis, DEFAULT_FONT_SIZE, is_math};
use super::value::wide_keyword;
use crate::{Dom, NodeId};
use cssparser::{Parser, Token};
use std::collections::BTreeMap;
use std::rc::Rc;
use url::Url;

/// A value that `var()` would make longer or nest deeper is invalid.
const MAX_SUBSTITUTED_BYTES: usize = 1 << 20;
const MAX_REFERENCE_DEPTH: usize = 64;

type Values = BTreeMap<&'static str, Rc<str>>;
type Variables = BTreeMap<Rc<str>, Rc<str>>;

/// The style of one element. A longhand that is in neither map has its initial value.
#[derive(Clone)]
pub(super) struct Computed {
    own: Values,
    inherited: Rc<Values>,
    pub variables: Rc<Variables>,
    pub basis: Basis,
    /// The root of the tree that the element is in.
    root: Option<NodeId>,
    /// Whether neither it nor an ancestor is left out of the layout.
    pub is_displayed: bool,
}

impl Computed {
    fn initial() -> Computed {
        let (own, inherited, variables) = Default::default();
        Computed { own, inherited, variables, basis: Basis::DEFAULT, root: None, is_displayed: true }
    }

    /// A longhand's value, which may still be `currentcolor`.
    pub fn get(&self, name: &str) -> &str {
        self.declared(name).unwrap_or_else(|| Property::named(name).map_or("", |it| it.initial))
    }

    pub fn declared(&self, name: &str) -> Option<&str> {
        self.own.get(name).or_else(|| self.inherited.get(name)).map(|it| &**it)
    }

    /// A declared length in pixels, unless it is a keyword or a percentage of what is unknown.
    pub fn length(&self, name: &str, whole: Option<f64>) -> Option<f64> {
        Basis { whole, ..self.basis }.evaluate(parts(self.declared(name)?)?.first()?).map(|it| it.0)
    }

    fn set(&mut self, property: &'static Property, value: &str) {
        let values = if property.has(INHERITED) { Rc::make_mut(&mut self.inherited) } else { &mut self.own };
        values.insert(property.name, value.into());
    }

    pub fn is_out_of_flow(&self) -> bool {
        matches!(self.get("position"), "absolute" | "fixed")
    }
}

/// Works out the custom properties that an element declares, each once.
struct Substitution<'a> {
    waiting: Variables,
    done: &'a mut Rc<Variables>,
}

impl Substitution<'_> {
    fn variable(&mut self, name: &str, depth: usize) -> Option<Rc<str>> {
        if let Some((name, text)) = self.waiting.remove_entry(name) {
            if !text.contains('(') && self.done.get(&name) == Some(&text) {
                return Some(text);
            }
            // While it is absent, a reference back to it fails.
            Rc::make_mut(self.done).remove(&name);
            let value = self.substitute(&text, depth + 1)?;
            Rc::make_mut(self.done).insert(name, value.into());
        }
        self.done.get(name).cloned()
    }

    fn substitute(&mut self, text: &str, depth: usize) -> Option<String> {
        (depth < MAX_REFERENCE_DEPTH).then_some(())?;
        let (mut input, mut result) = (Parser::new(text), String::new());
        loop {
            let start = input.position();
            let Ok(token) = input.next_including_whitespace().cloned() else { return Some(result.trim().into()) };
            result += &match token {
                Token::Function(name) if name.eq_ignore_ascii_case("var") || name.eq_ignore_ascii_case("env") => {
                    let inner = block(&mut input);
                    let (name, fallback) =
                        inner.split_once(',').map_or((inner, None), |(name, rest)| (name.trim(), Some(rest)));
                    let found =
                        if name.starts_with("safe-area-") { Some("0px".into()) } else { self.variable(name, depth) };
                    found.map(|it| it.to_string()).or_else(|| self.substitute(fallback?, depth + 1))?
                }
                Token::Function(_) | Token::ParenthesisBlock => {
                    format!("{}{})", input.slice_from(start), self.substitute(block(&mut input), depth + 1)?)
                }
                Token::SquareBracketBlock | Token::CurlyBracketBlock => {
                    block(&mut input);
                    input.slice_from(start).into()
                }
                _ => input.slice_from(start).into(),
            };
            (result.len() < MAX_SUBSTITUTED_BYTES).then_some(())?;
        }
    }
}

fn variables(applied: &[Applied], parent: &Computed, document: &Scope) -> Rc<Variables> {
    let (mut done, mut waiting) = (parent.variables.clone(), Variables::new());
    let descriptor = |name: &str, key| Some(document.registered.get(name)?.declarations.borrow().get(key)?.0);
    for name in document.registered.keys() {
        if parent.root.is_none() || descriptor(name, "inherits").as_deref() == Some("false") {
            waiting.insert(name.as_str().into(), "initial".into());
        }
    }
    for it in applied {
        if let Declared::Custom(name, text) = &it.declared {
            waiting.insert(name.clone(), text.clone());
        }
    }
    waiting.retain(|name, text| match &**text {
        "initial" => {
            let initial = descriptor(name, "initial-value").map(|it| *text = it.into());
            if initial.is_none() && done.contains_key(name) {
                Rc::make_mut(&mut done).remove(name);
            }
            initial.is_some()
        }
        other => !matches!(other, "inherit" | "unset" | "revert" | "revert-layer"),
    });
    let mut substitution = Substitution { waiting, done: &mut done };
    while let Some(name) = substitution.waiting.keys().next().cloned() {
        substitution.variable(&name, 0);
    }
    done
}

/// The value that wins for each longhand, with the declaration that it is from.
fn winners<'a>(
    applied: &'a [Applied],
    variables: &mut Rc<Variables>,
) -> BTreeMap<&'static str, (&'static Property, Vec<Part>, &'a Applied)> {
    let (mut winners, mut reverted) = (BTreeMap::new(), Vec::new());
    let mut substitution = Substitution { waiting: Variables::new(), done: variables };
    for it in applied.iter().rev() {
        let (Declared::Known(declared, ..) | Declared::Pending(declared, ..)) = it.declared else { continue };
        let every = (declared.name == "all").then(Property::every_longhand).into_iter().flatten();
        for property in every.chain((declared.name != "all").then(|| declared.physical())) {
            if winners.contains_key(property.name)
                || (it.origin != Origin::UserAgent && reverted.contains(&property.name))
            {
                continue;
            }
            let value = match &it.declared {
                Declared::Known(_, value, _) => Some(value.clone()),
                Declared::Pending(_, whole, text) => {
                    let mut expanded =
                        substitution.substitute(text, 0).and_then(|it| declare(whole.name, &it)).into_iter().flatten();
                    expanded.find_map(|it| match it {
                        Declared::Known(own, value, _) if own.name == declared.name => Some(value),
                        _ => None,
                    })
                }
                Declared::Custom(..) => None,
            };
            match value.as_deref().and_then(wide_keyword) {
                Some("revert") => reverted.push(property.name),
                Some("revert-layer") => {}
                _ => _ = winners.insert(property.name, (property, value.unwrap_or_default(), it)),
            }
        }
    }
    winners
}

fn absolute(property: &Property, part: &Part, basis: &Basis, base: &dyn Fn() -> Url) -> Part {
    match (basis.evaluate(part), part) {
        (Some((value, unit)), _) => Part::Number(value, unit.into()),
        (_, Part::Word(word)) if property.has(COLOR) || !property.has(ANY_WORD) => {
            let color = named_color(word).filter(|_| word != "currentcolor");
            color.and_then(|it| parts(it)?.pop()).unwrap_or_else(|| part.clone())
        }
        (_, Part::Url(url)) if !url.starts_with('#') => {
            Part::Url(base().join(url).map_or_else(|_| url.clone(), String::from))
        }
        (_, Part::Call(name, inner)) => {
            let mut inner: Vec<_> = inner.iter().map(|it| absolute(property, it, basis, base)).collect();
            match (name.as_str(), inner.len()) {
                ("light-dark", 3) => inner.swap_remove(0),
                (name, 1) if is_math(name) => inner.swap_remove(0),
                _ => {
                    let call = Part::Call(name.clone(), inner);
                    super::color::as_rgb(&call).unwrap_or(call)
                }
            }
        }
        _ => part.clone(),
    }
}

/// The keywords that stand for numbers.
fn number_for(property: &Property, word: &str, parent: &Computed) -> Option<Part> {
    let weight = || parent.get("font-weight").parse::<f64>().unwrap_or(400.0);
    let sizes = ["xx-small", "x-small", "small", "medium", "large", "x-large", "xx-large", "xxx-large"];
    let plain = |value| Some(Part::Number(value, String::new()));
    match (property.name, word) {
        ("font-weight", "normal") => plain(400.0),
        ("font-weight", "bold") => plain(700.0),
        ("font-weight", "bolder") => plain(if weight() < 350.0 {
            400.0
        } else if weight() < 550.0 {
            700.0
        } else {
            900.0
        }),
        ("font-weight", "lighter") => plain(if weight() < 550.0 {
            100.0
        } else if weight() < 750.0 {
            400.0
        } else {
            700.0
        }),
        ("font-size", "smaller") => Some(Part::px(parent.basis.em / 1.2)),
        ("font-size", "larger") => Some(Part::px(parent.basis.em * 1.2)),
        ("font-size", _) => Some(Part::px(
            [9.0, 10.0, 13.0, DEFAULT_FONT_SIZE, 18.0, 24.0, 32.0, 48.0][sizes.iter().position(|it| *it == word)?],
        )),
        (name, _) if name.ends_with("-width") && property.has_keyword("thick") => {
            Some(Part::px([1.0, 3.0, 5.0][["thin", "medium", "thick"].iter().position(|it| *it == word)?]))
        }
        _ => None,
    }
}

fn as_block(display: &str) -> &str {
    match display {
        "inline-flex" | "inline-grid" | "inline-table" => &display["inline-".len()..],
        _ if display.starts_with("inline") || display.starts_with("table-") => "block",
        _ => display,
    }
}

impl Dom {
    /// `None` for an element that is not in the flat tree of a document.
    pub(super) fn computed(&self, element: NodeId) -> Option<Rc<Computed>> {
        (self.is_connected(element) && self.is_element(element)).then_some(())?;
        let (mut unknown, mut next) = (Vec::new(), element);
        let mut known = loop {
            if let Some(style) = self.style_cache().styles.get(&next) {
                break style.clone();
            }
            if !self.is_element(next) {
                break Rc::new(Computed::initial());
            }
            unknown.push(next);
            next = self.flat_parent(next)?;
        };
        for &element in unknown.iter().rev() {
            let is_plain_child = self.parent(element) == Some(next);
            let root = known.root.filter(|_| is_plain_child).unwrap_or_else(|| self.root(element));
            let mut style = self.compute(element, root, "", &known);
            style.is_displayed =
                known.is_displayed && style.get("display") != "none" && self.shows_child(next, &known, element);
            (known, next) = (Rc::new(style), element);
            self.style_cache().styles.insert(element, known.clone());
        }
        Some(known)
    }

    pub(super) fn computed_for(&self, element: NodeId, pseudo: &str) -> Option<Rc<Computed>> {
        let own = self.computed(element)?;
        Some(if pseudo.is_empty() { own } else { Rc::new(self.compute(element, own.root?, pseudo, &own)) })
    }

    fn compute(&self, element: NodeId, root: NodeId, pseudo: &str, parent: &Computed) -> Computed {
        let applied = self.cascade(element, root, pseudo);
        let variables = variables(&applied, parent, &self.scope(self.document_of(element)));
        let (inherited, root) = (parent.inherited.clone(), Some(root));
        let mut style =
            Computed { own: Values::new(), inherited, variables, basis: parent.basis, root, is_displayed: false };
        let mut winners = winners(&applied, &mut style.variables);
        // Other lengths depend on the size of the font.
        for (property, value, from) in winners.remove("font-size").into_iter().chain(winners.into_values()) {
            let base = || {
                from.rule
                    .as_ref()
                    .and_then(|it| it.sheet())
                    .map_or_else(|| self.base_url(element), |it| it.base.clone())
            };
            let basis = Basis {
                whole: matches!(property.name, "font-size" | "line-height").then_some(style.basis.em),
                ..style.basis
            };
            match (wide_keyword(&value), &value[..]) {
                (Some("initial"), _) if property.has(INHERITED) => style.set(property, property.initial),
                (Some("inherit"), _) => {
                    parent.declared(property.name).into_iter().for_each(|it| style.set(property, it))
                }
                (Some(_), _) | (_, []) => {}
                (_, [only]) if property.name == "color" && only.is_word("currentcolor") => {}
                (_, [Part::Word(word)]) if number_for(property, word, parent).is_some() => {
                    style.set(property, &text(number_for(property, word, parent).as_slice()));
                }
                _ => style.set(
                    property,
                    &text(&value.iter().map(|it| absolute(property, it, &basis, &base)).collect::<Vec<_>>()),
                ),
            }
            if property.name == "font-size" {
                style.basis.em = style.length("font-size", None).unwrap_or(style.basis.em);
                style.basis.rem = if parent.root.is_none() { style.basis.em } else { style.basis.rem };
            }
        }
        let is_item = parent.get("display").ends_with("flex") || parent.get("display").ends_with("grid");
        if is_item || parent.root.is_none() || style.is_out_of_flow() || style.get("float") != "none" {
            style.own.insert("display", as_block(style.get("display")).into());
        }
        style
    }
}
