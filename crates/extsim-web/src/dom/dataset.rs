//! `DOMStringMap`, a view of an element's `data-*` attributes.

use super::native::throw;
use super::{read, update, write};
use extsim_dom::{DomError, names};
use extsim_realm::{Call, Interface, Properties};
use rquickjs::{Result, Value};

pub static DOM_STRING_MAP: Interface = Interface::new("DOMStringMap").properties(&Properties {
    get,
    keys,
    set: Some(set),
    delete: Some(delete),
    has_names: true,
    names_are_enumerable: true,
    names_hide_members: true,
});

/// `None` for a key that no attribute can have.
fn attribute_for(key: &str) -> Option<String> {
    if key.as_bytes().windows(2).any(|pair| pair[0] == b'-' && pair[1].is_ascii_lowercase()) {
        return None;
    }
    let spell = |it: char| it.is_ascii_uppercase().then_some('-').into_iter().chain([it.to_ascii_lowercase()]);
    Some("data-".chars().chain(key.chars().flat_map(spell)).collect())
}

fn key_for(attribute: &str) -> Option<String> {
    let mut parts =
        attribute.strip_prefix("data-").filter(|it| !it.contains(|it: char| it.is_ascii_uppercase()))?.split('-');
    let first = parts.next()?.to_owned();
    Some(parts.fold(first, |key, part| match part.starts_with(|it: char| it.is_ascii_lowercase()) {
        true => key + &part[..1].to_ascii_uppercase() + &part[1..],
        false => key + "-" + part,
    }))
}

fn get<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let name = attribute_for(&call.string(0)?);
    let value = read(call, |dom, element| dom.attribute(element, &name?).map(String::from))?;
    if value.is_null() { call.undefined() } else { Ok(value) }
}

fn keys<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    read(call, |dom, node| {
        let attributes = dom.element(node).into_iter().flat_map(|element| element.attributes());
        attributes.filter_map(|attribute| key_for(&attribute.name.local)).collect::<Vec<_>>()
    })
}

fn set<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (key, value) = (call.string(0)?, call.string(1)?);
    let invalid = || throw(call, DomError::new("SyntaxError", format!("'{key}' is not a valid property name.")));
    let name = attribute_for(&key).ok_or_else(invalid)?;
    write(call, |dom, element| {
        names::check_attribute(&name).map(|name| dom.set_attribute(element, name, Some(&value)))
    })?;
    call.returns(true)
}

fn delete<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let name = attribute_for(&call.string(0)?);
    update(call, |dom, element| name.iter().for_each(|name| dom.set_attribute(element, name, None)))
}
