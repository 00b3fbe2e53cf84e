//! The names of elements and attributes.

use crate::{DomError, QualName, Result, ns};

/// A name with no namespace, as most attributes have.
pub fn plain(local: &str) -> QualName {
    QualName::new(None, ns!(), local.into())
}

pub fn html(local: &str) -> QualName {
    QualName::new(None, ns!(html), local.into())
}

/// With its prefix, if it has one.
pub fn qualified(name: &QualName) -> String {
    match &name.prefix {
        Some(prefix) => format!("{}:{}", &**prefix, &*name.local),
        None => name.local.to_string(),
    }
}

pub fn is_qualified(name: &QualName, text: &str) -> bool {
    match &name.prefix {
        Some(prefix) => text.split_once(':') == Some((prefix, &name.local)),
        None => *name.local == *text,
    }
}

fn ends_a_tag(character: char) -> bool {
    character.is_ascii_whitespace() || matches!(character, '\0' | '/' | '>')
}

fn is_element_name(name: &str) -> bool {
    let is_wide = |it: char| matches!(it, ':' | '_') || !it.is_ascii();
    match name.chars().next() {
        Some(first) if first.is_ascii_alphabetic() => !name.contains(ends_a_tag),
        Some(first) => {
            is_wide(first) && name.chars().all(|it| is_wide(it) || it.is_ascii_alphanumeric() || "-.".contains(it))
        }
        None => false,
    }
}

fn is_attribute_name(name: &str) -> bool {
    !name.is_empty() && !name.contains(|it| ends_a_tag(it) || it == '=')
}

fn invalid(message: String) -> DomError {
    DomError::new("InvalidCharacterError", message)
}

pub fn check_element(name: &str) -> Result<&str> {
    let refusal = || invalid(format!("The tag name provided ('{name}') is not a valid name."));
    is_element_name(name).then_some(name).ok_or_else(refusal)
}

pub fn check_attribute(name: &str) -> Result<&str> {
    is_attribute_name(name).then_some(name).ok_or_else(|| invalid(format!("'{name}' is not a valid attribute name.")))
}

/// Checks the arguments of `createElementNS`. An empty namespace is none.
pub fn element_in(namespace: &str, qualified: &str) -> Result<QualName> {
    split(namespace, qualified, is_element_name)
}

/// Checks the arguments of `setAttributeNS`.
pub fn attribute_in(namespace: &str, qualified: &str) -> Result<QualName> {
    split(namespace, qualified, is_attribute_name)
}

fn split(namespace: &str, qualified: &str, is_local_name: fn(&str) -> bool) -> Result<QualName> {
    let (prefix, local) = qualified.split_once(':').map_or((None, qualified), |(prefix, local)| (Some(prefix), local));
    if prefix.is_some_and(|prefix| prefix.is_empty() || prefix.contains(ends_a_tag)) || !is_local_name(local) {
        return Err(invalid(format!("The qualified name provided ('{qualified}') is not a valid name.")));
    }
    let name = QualName::new(prefix.map(Into::into), namespace.into(), local.into());
    let fits = match prefix {
        Some("xml") => name.ns == ns!(xml),
        Some(_) if namespace.is_empty() => false,
        _ => (prefix.unwrap_or(local) == "xmlns") == (name.ns == ns!(xmlns)),
    };
    let message = || {
        format!(
            "The namespace URI provided ('{namespace}') is not valid for the qualified name provided ('{qualified}')."
        )
    };
    fits.then_some(name).ok_or_else(|| DomError::new("NamespaceError", message()))
}

/// Whether a name is one that a custom element may have.
pub fn is_custom_element(name: &str) -> bool {
    const RESERVED: [&str; 8] = [
        "annotation-xml",
        "color-profile",
        "font-face",
        "font-face-format",
        "font-face-name",
        "font-face-src",
        "font-face-uri",
        "missing-glyph",
    ];
    name.starts_with(|it: char| it.is_ascii_lowercase())
        && name.contains('-')
        && !name.contains(|it: char| it.is_ascii_uppercase() || ends_a_tag(it))
        && !RESERVED.contains(&name)
}
