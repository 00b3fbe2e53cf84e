//! A block of declarations, as in a `style` attribute or a rule.

use super::properties::Property;
use super::syntax::{Item, items};
use super::tokens::{Part, escape, parts, text};
use super::value::wide_keyword;
use crate::{Dom, NodeId};
use std::collections::BTreeSet;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub(super) enum Declared {
    /// A longhand, with the shorthand and the text that set it, if one did.
    Known(&'static Property, Vec<Part>, Option<(&'static Property, Rc<str>)>),
    /// A longhand that waits for `var()`, with the property that the text is a value of.
    Pending(&'static Property, &'static Property, Rc<str>),
    /// A custom property or a descriptor, with its text.
    Custom(Rc<str>, Rc<str>),
}

#[derive(Clone, Debug)]
pub(super) struct Declaration {
    pub declared: Declared,
    pub is_important: bool,
}

impl Declaration {
    fn name(&self) -> &str {
        match &self.declared {
            Declared::Known(property, ..) | Declared::Pending(property, ..) => property.name,
            Declared::Custom(name, _) => name,
        }
    }

    fn text(&self) -> String {
        match &self.declared {
            Declared::Known(_, value, _) => text(value),
            Declared::Pending(property, whole, _) if property.name != whole.name => String::new(),
            Declared::Pending(.., text) | Declared::Custom(_, text) => text.to_string(),
        }
    }

    fn source(&self) -> Option<(&str, &Rc<str>)> {
        match &self.declared {
            Declared::Known(.., Some((whole, text))) | Declared::Pending(_, whole, text) => Some((whole.name, text)),
            _ => None,
        }
    }
}

/// What `name: value` declares, or `None` if it is invalid.
pub(super) fn declare(name: &str, value: &str) -> Option<Vec<Declared>> {
    if name.starts_with("--") {
        return Some(vec![Declared::Custom(name.into(), value.into())]);
    }
    let (property, parts) = (Property::named(&name.to_ascii_lowercase())?, parts(value)?);
    let longhands = if property.is_shorthand() { property.longhands() } else { vec![property] };
    if has_reference(&parts) {
        let text: Rc<str> = value.into();
        return Some(longhands.into_iter().map(|it| Declared::Pending(it, property, text.clone())).collect());
    }
    if !property.is_shorthand() {
        let wide = wide_keyword(&parts).map(|word| vec![Part::Word(word.into())]);
        return Some(vec![Declared::Known(property, wide.or_else(|| property.specified(&parts))?, None)]);
    }
    let values = property.expand(&parts)?;
    let source = Some((property, text(&property.specified(&parts).unwrap_or(parts)).into()));
    Some(longhands.into_iter().zip(values).map(|(it, value)| Declared::Known(it, value, source.clone())).collect())
}

fn has_reference(parts: &[Part]) -> bool {
    parts
        .iter()
        .any(|it| matches!(it, Part::Call(name, inner) if name == "var" || name == "env" || has_reference(inner)))
}

#[derive(Clone, Debug, Default)]
pub struct Declarations(pub(super) Vec<Declaration>);

impl Declarations {
    pub fn parse(text: &str) -> Declarations {
        Declarations::from_items(&items(text, true), false)
    }

    /// In a rule such as `@font-face`, a name that is no property is a descriptor.
    pub(super) fn from_items(items: &[Item<'_>], has_descriptors: bool) -> Declarations {
        let mut all = Vec::new();
        for item in items {
            let &Item::Declaration { ref name, value, is_important } = item else { continue };
            let descriptor = || has_descriptors.then(|| vec![Declared::Custom(name.as_str().into(), value.into())]);
            let declared = declare(name, value).or_else(descriptor).into_iter().flatten();
            all.extend(declared.map(|declared| Declaration { declared, is_important }));
        }
        all.sort_by_key(|it| it.is_important);
        let mut seen = BTreeSet::new();
        let mut winners: Vec<_> = all.iter().rev().filter(|it| seen.insert(it.name())).cloned().collect();
        winners.reverse();
        Declarations(winners)
    }

    pub fn names(&self) -> Vec<String> {
        self.0.iter().map(|it| it.name().into()).collect()
    }

    fn find(&self, name: &str) -> Option<&Declaration> {
        self.0.iter().find(|it| it.name() == name)
    }

    /// The value of a longhand or a shorthand and whether it is important, if it is set.
    pub fn get(&self, name: &str) -> Option<(String, bool)> {
        let property = Property::named(&name.to_ascii_lowercase());
        let Some(shorthand) = property.filter(|it| it.is_shorthand()) else {
            return self.find(property.map_or(name, |it| it.name)).map(|it| (it.text(), it.is_important));
        };
        let own: Vec<_> = shorthand.longhands().iter().map(|it| self.find(it.name)).collect::<Option<_>>()?;
        let is_important = own[0].is_important;
        own.iter().all(|it| it.is_important == is_important).then_some(())?;
        let source = own[0]
            .source()
            .filter(|source| source.0 == shorthand.name && own.iter().all(|it| it.source() == Some(*source)));
        let is_pending = own.iter().any(|it| matches!(it.declared, Declared::Pending(..)));
        let joined = (!is_pending).then(|| shorthand.join(&own.iter().map(|it| it.text()).collect::<Vec<_>>()));
        Some((joined.flatten().or(source.map(|it| it.1.to_string()))?, is_important))
    }

    /// An empty value removes it, and an invalid one is ignored. Says whether anything has changed.
    pub fn set(&mut self, name: &str, value: &str, is_important: bool) -> bool {
        if value.is_empty() {
            let property = Property::named(&name.to_ascii_lowercase());
            let (longhands, count) = (property.map(Property::longhands).unwrap_or_default(), self.0.len());
            let name = property.map_or(name, |it| it.name);
            self.0.retain(|it| it.name() != name && longhands.iter().all(|longhand| longhand.name != it.name()));
            return self.0.len() < count;
        }
        let mut has_changed = false;
        for declared in declare(name, value.trim()).into_iter().flatten() {
            let new = Declaration { declared, is_important };
            let old = self.0.iter_mut().find(|it| it.name() == new.name());
            has_changed |= old.as_ref().is_none_or(|old| {
                (old.text(), old.source(), old.is_important) != (new.text(), new.source(), is_important)
            });
            match old {
                Some(old) => *old = new,
                None => self.0.push(new),
            }
        }
        has_changed
    }

    /// As `cssText`, with a shorthand wherever one can stand.
    pub fn text(&self) -> String {
        let (mut written, mut lines) = (BTreeSet::new(), Vec::new());
        for declaration in &self.0 {
            if written.contains(declaration.name()) {
                continue;
            }
            let shorthands = Property::named(declaration.name()).map_or(&[][..], Property::shorthands);
            let mut unwritten =
                shorthands.iter().filter(|it| it.longhands().iter().all(|it| !written.contains(it.name)));
            let (name, value) =
                match unwritten.find_map(|it| Some((it, self.get(it.name).filter(|it| !it.0.is_empty())?.0))) {
                    Some((shorthand, value)) => {
                        written.extend(shorthand.longhands().iter().map(|it| it.name));
                        (shorthand.name, value)
                    }
                    None => (declaration.name(), declaration.text()),
                };
            written.insert(declaration.name());
            lines.push(format!(
                "{}: {value}{};",
                escape(name),
                if declaration.is_important { " !important" } else { "" }
            ));
        }
        lines.join(" ")
    }
}

/// What a script last made of the `style` attribute. Its text alone would lose the order of the longhands.
#[derive(Default)]
struct Inline {
    text: String,
    declarations: Rc<Declarations>,
}

impl Dom {
    pub fn inline_style(&self, element: NodeId) -> Rc<Declarations> {
        let text = self.attribute(element, "style").unwrap_or_default();
        let kept = self.node_state::<Inline>(element).filter(|it| it.text == text);
        kept.map_or_else(|| Rc::new(Declarations::parse(text)), |it| it.declarations.clone())
    }

    pub fn set_inline_style(&mut self, element: NodeId, declarations: Declarations) {
        let text = declarations.text();
        self.set_attribute(element, "style", Some(&text));
        *self.node_state_mut(element) = Inline { text, declarations: Rc::new(declarations) };
    }
}
