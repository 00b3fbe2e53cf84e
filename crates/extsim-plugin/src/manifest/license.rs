//! The syntax of an SPDX license expression. Whether a name is on the SPDX list is not checked.

use crate::Result;
use crate::data::Field;

pub(super) const MAX_LENGTH: usize = 512;
const MAX_TOKENS: usize = 128;
const MAX_NESTING: usize = 16;

pub fn expression<'a>(field: &Field<'a>) -> Result<&'a str> {
    let text = field.text(1..=MAX_LENGTH)?;
    let spaced = text.replace('(', " ( ").replace(')', " ) ");
    let tokens: Vec<_> = spaced.split_ascii_whitespace().collect();
    field.ensure(tokens.len() <= MAX_TOKENS, format_args!("has more than {MAX_TOKENS} tokens"))?;
    check(&tokens).map_err(|problem| field.invalid(format!("is not an SPDX expression: {problem}")))?;
    Ok(text)
}

fn check(mut tokens: &[&str]) -> Result<(), String> {
    let mut depth = 0;
    loop {
        while let ["(", rest @ ..] = tokens {
            (tokens, depth) = (rest, depth + 1);
        }
        if depth > MAX_NESTING {
            return Err(format!("it is nested more than {MAX_NESTING} deep"));
        }
        tokens = match tokens {
            [license, "WITH", exception, rest @ ..] if is_license(license) && is_name(exception) => rest,
            [license, rest @ ..] if is_license(license) => rest,
            [other, ..] => return Err(format!("{other:?} is not a license name")),
            [] => return Err("a license name is missing at the end".into()),
        };
        while let ([")", rest @ ..], 1..) = (tokens, depth) {
            (tokens, depth) = (rest, depth - 1);
        }
        match tokens {
            ["AND" | "OR", rest @ ..] => tokens = rest,
            [other, ..] => return Err(format!("{other:?} is out of place")),
            [] if depth > 0 => return Err("a parenthesis is not closed".into()),
            [] => return Ok(()),
        }
    }
}

fn is_license(token: &str) -> bool {
    let is_reference = |token: &str, prefix: &str| token.strip_prefix(prefix).is_some_and(is_name);
    match token.split_once(':') {
        Some((document, license)) => is_reference(document, "DocumentRef-") && is_reference(license, "LicenseRef-"),
        None if token.starts_with("LicenseRef-") => is_reference(token, "LicenseRef-"),
        None => is_name(token.strip_suffix('+').unwrap_or(token)),
    }
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_alphanumeric())
        && token.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'.' || b == b'-')
        && !matches!(token, "AND" | "OR" | "WITH")
}
