//! `DOMTokenList`, a view of one attribute as a set of words.

use super::Agent;
use super::collections::iterable;
use super::element::{reflect, set_reflected};
use super::native::{Part, throw, unsigned};
use extsim_dom::DomError;
use extsim_realm::{Call, Interface, Member, Properties};
use rquickjs::{Result, Value};

pub static DOM_TOKEN_LIST: Interface = Interface::new("DOMTokenList")
    .members(&[
        Member::getter("length", |call| call.returns(tokens(call)?.len())),
        Member::accessor("value", text, |call| set_reflected(call, call.this_as::<Part>()?.attribute)),
        Member::method("add", 0, add),
        Member::method("contains", 1, |call| {
            call.string(0).and_then(|token| call.returns(tokens(call)?.contains(&token)))
        }),
        Member::method("item", 1, |call| item(call)?.map_or_else(|| call.null(), |token| call.returns(token))),
        Member::method("remove", 0, remove),
        Member::method("replace", 2, replace),
        Member::method("supports", 1, supports),
        Member::method("toString", 0, text),
        Member::method("toggle", 1, toggle),
    ])
    .properties(&Properties::indexed(
        |call| call.returns(item(call)?),
        |call| call.returns((0..tokens(call)?.len()).collect::<Vec<_>>()),
    ))
    .finish(iterable);

const LINK_TYPES: &str = "alternate apple-touch-icon apple-touch-icon-precomposed canonical compression-dictionary \
                          dns-prefetch icon manifest modulepreload next preconnect prefetch preload prerender stylesheet";

fn text<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    reflect(call, call.this_as::<Part>()?.attribute)
}

fn without_repeats<'a>(tokens: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut seen = std::collections::BTreeSet::new();
    tokens.into_iter().filter(|token| seen.insert(*token)).map(String::from).collect()
}

fn tokens(call: &Call<'_>) -> Result<Vec<String>> {
    let (part, agent) = (call.this_as::<Part>()?, Agent::of(call.ctx()));
    Ok(without_repeats(agent.dom().attribute(part.node, part.attribute).unwrap_or_default().split_ascii_whitespace()))
}

fn item(call: &Call<'_>) -> Result<Option<String>> {
    let index = unsigned(call, 0)?;
    Ok(tokens(call)?.into_iter().nth(index))
}

fn token(call: &Call<'_>, index: usize) -> Result<String> {
    let token = call.string(index)?;
    let error = if token.is_empty() {
        DomError::new("SyntaxError", "The token provided must not be empty.")
    } else if token.contains(|it: char| it.is_ascii_whitespace()) {
        let message =
            format!("The token provided ('{token}') contains HTML space characters, which are not valid in tokens.");
        DomError::new("InvalidCharacterError", message)
    } else {
        return Ok(token);
    };
    Err(throw(call, error))
}

fn arguments(call: &Call<'_>) -> Result<Vec<String>> {
    (0..call.args().len()).map(|index| token(call, index)).collect()
}

fn update<'js>(call: &Call<'js>, change: impl FnOnce(&mut Vec<String>)) -> Result<Value<'js>> {
    let (attribute, mut tokens) = (call.this_as::<Part>()?.attribute, tokens(call)?);
    change(&mut tokens);
    let value = without_repeats(tokens.iter().map(String::as_str)).join(" ");
    super::update(call, |dom, element| {
        let is_needed = !value.is_empty() || dom.has_attribute(element, attribute);
        dom.set_attribute(element, attribute, is_needed.then_some(&value));
    })
}

fn add<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let added = arguments(call)?;
    update(call, |tokens| tokens.extend(added))
}

fn remove<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let removed = arguments(call)?;
    update(call, |tokens| tokens.retain(|token| !removed.contains(token)))
}

fn toggle<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let token = token(call, 0)?;
    let is_there = tokens(call)?.contains(&token);
    let is_wanted = call.optional(1).map_or(!is_there, |_| call.boolean(1));
    if is_wanted != is_there {
        update(call, |tokens| if is_wanted { tokens.push(token) } else { tokens.retain(|it| *it != token) })?;
    }
    call.returns(is_wanted)
}

fn replace<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (old, new) = (token(call, 0)?, token(call, 1)?);
    let position = tokens(call)?.iter().position(|token| *token == old);
    if let Some(position) = position {
        update(call, |tokens| tokens[position] = new)?;
    }
    call.returns(position.is_some())
}

fn supports<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (token, part) = (call.string(0)?.to_ascii_lowercase(), call.this_as::<Part>()?);
    let is_link = Agent::of(call.ctx()).dom().html_name(part.node) == "link";
    let supported = match part.attribute {
        "rel" if is_link => LINK_TYPES,
        "rel" => "noopener noreferrer opener",
        "class" | "part" => return Err(call.type_error("DOMTokenList has no supported tokens.")),
        other => return Err(crate::unsupported(call.ctx(), &format!("DOMTokenList.supports for {other}"))),
    };
    call.returns(supported.split(' ').any(|it| it == token))
}
