//! `CSSStyleDeclaration`. Its properties are answered by name, so none is built.

use super::{changed, slot};
use crate::dom::native::{mutate, throw, typed_arg, unsigned};
use crate::dom::{Agent, ELEMENT, same_object, spreadable, this};
use extsim_dom::style::{Declarations, Property, Rule};
use extsim_dom::{DomError, NodeId};
use extsim_realm::{Call, Interface, Member, Properties};
use rquickjs::{IntoJs, Object, Result, Value};
use std::rc::Rc;

/// Slot 0 has the rule or null, and slot 1 the element's wrapper.
pub(super) enum Source {
    Inline(NodeId),
    Rule(Rc<Rule>),
    Computed(NodeId, String),
}

pub const OF_STYLED: &[Member] =
    &[Member::accessor("style", |call| style_of(call, Source::Inline(this(call)?)), forward)];

pub static DECLARATION: Interface = Interface::new("CSSStyleDeclaration")
    .members(&[
        Member::accessor("cssText", |call| call.returns(declarations(call)?.text()), set_text),
        Member::getter("length", |call| call.returns(names(call)?.len())),
        Member::getter("parentRule", slot::<0>),
        Member::method("getPropertyPriority", 1, |call| {
            let name = call.string(0)?;
            call.returns(if declarations(call)?.get(&name).is_some_and(|it| it.1) { "important" } else { "" })
        }),
        Member::method("getPropertyValue", 1, |call| call.returns(value(call, &call.string(0)?)?)),
        Member::method("item", 1, |call| {
            call.returns(names(call)?.into_iter().nth(unsigned(call, 0)?).unwrap_or_default())
        }),
        Member::method("removeProperty", 1, |call| {
            let name = call.string(0)?;
            let old = value(call, &name)?;
            edit(call, |it| it.set(&name, "", false))?;
            call.returns(old)
        }),
        Member::method("setProperty", 2, |call| {
            let (name, value, priority) = (call.string(0)?, text(call, 1)?, call.optional(2).map(|_| text(call, 2)));
            let priority = priority.transpose()?.unwrap_or_default().to_ascii_lowercase();
            edit(call, |it| matches!(&*priority, "" | "important") && it.set(&name, &value, !priority.is_empty()))
        }),
    ])
    .properties(&Properties {
        set: Some(set),
        has_names: true,
        names_are_enumerable: true,
        ..Properties::indexed(get, keys)
    })
    .finish(spreadable);

pub(super) fn style_of<'js>(call: &Call<'js>, source: Source) -> Result<Value<'js>> {
    let owner = call.host()?;
    same_object(&owner, "style", || {
        let rule = if matches!(source, Source::Rule(_)) { call.this().clone() } else { call.null()? };
        let style = DECLARATION.create(call.ctx(), Rc::new(source))?;
        style.set_slot(0, rule);
        style.set_slot(1, owner.clone());
        Ok(style)
    })
}

/// Setting `style` sets its `cssText`.
pub(super) fn forward<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    call.host()?.object().get::<_, Object>("style")?.set("cssText", call.arg(0))?;
    call.undefined()
}

pub(super) fn get_computed_style<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (element, pseudo) = (typed_arg(call, 0, &ELEMENT)?, call.optional_string(1)?.unwrap_or_default());
    let pseudo =
        if pseudo.starts_with(':') { pseudo.trim_start_matches(':').to_ascii_lowercase() } else { String::new() };
    let style = DECLARATION.create(call.ctx(), Rc::new(Source::Computed(element, pseudo)))?;
    style.set_slot(0, call.null()?);
    style.set_slot(1, call.arg(0));
    Ok(style.into_value())
}

fn text(call: &Call<'_>, index: usize) -> Result<String> {
    crate::dom::native::string_or_empty(call, index)
}

fn declarations(call: &Call<'_>) -> Result<Rc<Declarations>> {
    Ok(match &*call.this_as::<Source>()? {
        Source::Inline(element) => Agent::of(call.ctx()).dom().inline_style(*element),
        Source::Rule(rule) => Rc::new(rule.declarations.borrow().clone()),
        Source::Computed(..) => Rc::default(),
    })
}

fn names(call: &Call<'_>) -> Result<Vec<String>> {
    let Source::Computed(element, _) = *call.this_as::<Source>()? else { return Ok(declarations(call)?.names()) };
    let is_connected = Agent::of(call.ctx()).dom().is_connected(element);
    Ok(Property::listed().iter().filter(|_| is_connected).map(|&it| it.into()).collect())
}

fn value(call: &Call<'_>, name: &str) -> Result<String> {
    let value = match &*call.this_as::<Source>()? {
        Source::Computed(element, pseudo) => Agent::of(call.ctx()).dom().computed_value(*element, pseudo, name),
        _ => declarations(call)?.get(name).map(|it| it.0),
    };
    Ok(value.unwrap_or_default())
}

/// `change` says whether it has changed anything.
fn edit<'js>(call: &Call<'js>, change: impl FnOnce(&mut Declarations) -> bool) -> Result<Value<'js>> {
    let mut new = Rc::unwrap_or_clone(declarations(call)?);
    match (&*call.this_as::<Source>()?, change(&mut new)) {
        (Source::Computed(..), _) => {
            let message = "These styles are computed, and therefore read-only.";
            return Err(throw(call, DomError::new("NoModificationAllowedError", message)));
        }
        (_, false) => {}
        (Source::Inline(element), _) => mutate(call, |dom| {
            dom.set_inline_style(*element, new);
            Ok(())
        })?,
        (Source::Rule(rule), _) => {
            rule.declarations.replace(new);
            changed(call)?;
        }
    }
    call.undefined()
}

fn set_text<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let new = Declarations::parse(&text(call, 0)?);
    edit(call, |it| {
        *it = new;
        true
    })
}

fn get<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    call.returns(match call.arg(0).as_int() {
        Some(index) => names(call)?.into_iter().nth(index as usize),
        None => Property::for_key(&call.string(0)?).map(|it| value(call, it.name)).transpose()?,
    })
}

fn set<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let Some(property) = Property::for_key(&call.string(0)?) else { return call.returns(false) };
    let value = text(call, 1)?;
    if matches!(*call.this_as::<Source>()?, Source::Computed(..)) {
        let message = format!(
            "Failed to set a named property '{}' on 'CSSStyleDeclaration': These styles are computed, and therefore \
             the '{}' property is read-only.",
            call.string(0)?,
            property.name
        );
        return Err(crate::dom_exception(call.ctx(), "NoModificationAllowedError", &message));
    }
    edit(call, |it| it.set(property.name, &value, false))?;
    call.returns(true)
}

fn keys<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let indices = (0..names(call)?.len()).map(|it| it.into_js(call.ctx()));
    call.returns(indices.chain(Property::keys().map(|it| it.into_js(call.ctx()))).collect::<Result<Vec<_>>>()?)
}
