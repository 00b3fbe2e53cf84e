//! Completions and actions that a provider finishes later, and the tokens that stand for them.

use super::kind::Kind;
use super::request::Request;
use super::{actions, completion};
use crate::constants::LANGUAGE_LIMITS as LIMITS;
use crate::data::{Field, JsonLimits, Shape, Value};
use crate::model::{Context, Id};
use crate::{Code, Error, Result};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Checks an item's `resolveData` or `resolveToken`, and returns whether it has one.
pub fn check(item: &Shape) -> Result<bool> {
    let limits = JsonLimits { bytes: LIMITS.resolve_data_bytes, ..JsonLimits::DEFAULT };
    let has_data = item.maybe("resolveData", |data| data.json_within(limits))?.is_some();
    let has_token = item.maybe("resolveToken", Field::uuid)?.is_some();
    item.get("resolveToken").ensure(!(has_data && has_token), "cannot be given with resolveData")?;
    Ok(has_data || has_token)
}

/// Refuses a token in a provider's item.
pub fn check_no_token(item: &Field) -> Result<()> {
    let token = item.open_shape()?.get("resolveToken");
    token.ensure(token.value.is_undefined(), "can be set only by the host; return resolveData")
}

pub struct Entry {
    pub provider: Id,
    /// The result that holds its token.
    pub result: Id,
    pub request: Rc<Request>,
    /// As the provider returned it.
    pub item: Value,
    bytes: usize,
    expires_at: u64,
}

impl Entry {
    /// The checked copy of what the resolver made of the item, less its resolve data.
    pub fn resolved(&self, field: &Field) -> Result<Value> {
        check_no_token(field)?;
        let shape = field.open_shape()?;
        check(&shape)?;
        let fixed = if self.request.kind == Kind::Completion { completion::FIXED } else { actions::FIXED };
        for key in fixed {
            let field = shape.get(key);
            field.ensure(field.copy() == *self.item.get(key), "must stay as it was before the item was resolved")?;
        }
        Ok(field.copy().with("resolveData", ()))
    }
}

/// The live tokens of one kind.
#[derive(Default)]
pub struct Tokens(BTreeMap<String, Entry>);

impl Tokens {
    /// Replaces each item's resolve data with a token. If they do not all fit, none is kept.
    pub fn issue(
        &mut self,
        cx: &mut Context,
        items: &[Value],
        request: &Rc<Request>,
        provider: Id,
        result: Id,
    ) -> Result<Value> {
        let is_deferred = |item: &Value| !item.get("resolveData").is_undefined();
        let request_bytes = request.value.json_bytes();
        let sizes: Vec<_> =
            items.iter().filter(|it| is_deferred(it)).map(|it| request_bytes + it.json_bytes()).collect();
        let count = self.count(cx.now()) + sizes.len();
        let bytes = self.0.values().map(|entry| entry.bytes).chain(sizes.iter().copied()).sum();
        for (needed, limit, unit) in [(count, LIMITS.resolve_tokens, "tokens"), (bytes, LIMITS.resolve_bytes, "bytes")]
        {
            if needed > limit {
                return Err(Error::budget(format!(
                    "the {} resolve cache would hold {needed} {unit}, past its {limit}; release earlier results",
                    request.kind.name()
                )));
            }
        }
        let tokens = cx.uuids(sizes.len())?;
        if (0..tokens.len()).any(|at| self.0.contains_key(&tokens[at]) || tokens[..at].contains(&tokens[at])) {
            return Err(Code::Conflict.error("runtime.randomUUID() repeated a resolve token that is still in use"));
        }
        let expires_at = cx.now() + LIMITS.resolve_ttl_ms as u64;
        let mut issued = tokens.into_iter().zip(sizes);
        Ok(Value::array(items.iter().map(|item| {
            let Some((token, bytes)) = is_deferred(item).then(|| issued.next()).flatten() else { return item.clone() };
            let shown = item.clone().with("resolveData", ()).with("resolveToken", &token);
            let (request, item) = (request.clone(), item.clone());
            self.0.insert(token, Entry { provider, result, request, item, bytes, expires_at });
            shown
        })))
    }

    pub fn get(&mut self, token: &Field, now: u64) -> Result<&Entry> {
        self.count(now);
        let entry = self.0.get(token.string()?.as_str());
        entry.ok_or_else(|| Code::StaleSnapshot.error("the resolve token is used, expired, released, stale or unknown"))
    }

    pub fn take(&mut self, token: &Field) -> Option<Entry> {
        self.0.remove(token.value.as_str()?)
    }

    /// Drops the expired ones first.
    pub fn count(&mut self, now: u64) -> usize {
        self.forget(|entry| entry.expires_at <= now);
        self.0.len()
    }

    pub fn forget(&mut self, select: impl Fn(&Entry) -> bool) {
        self.0.retain(|_, entry| !select(entry));
    }
}
