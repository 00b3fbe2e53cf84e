//! Earlier semantic tokens, kept so that a provider can answer with a delta.

use super::request::Request;
use super::semantic;
use crate::Result;
use crate::constants::LANGUAGE_DISPLAY_LIMITS as LIMITS;
use crate::data::{Field, Value};
use crate::model::Id;
use std::rc::Rc;

pub struct Baseline {
    /// The `resultId` that the caller was given.
    pub id: String,
    pub provider: Id,
    pub result: Id,
    pub request: Rc<Request>,
    /// `{resultId, legend, data}`, with the provider's own ID.
    pub tokens: Value,
}

impl Baseline {
    /// The second argument of `provideDelta`.
    pub fn to_value(&self) -> Value {
        self.tokens.clone().with("snapshot", &self.request.document.value)
    }

    /// A delta may name its base by the provider's ID or by `request.previousResultId`.
    pub fn apply(&self, delta: &Field, request: &Request) -> Result<Value> {
        let named = delta.value.get("baseResultId");
        let by_host_id = (named.as_str() == Some(&self.id)).then(|| self.tokens.clone().with("resultId", named));
        semantic::apply_delta(by_host_id.as_ref().unwrap_or(&self.tokens), delta, &request.document.lines)
    }

    fn serves(&self, request: &Request, provider: Id) -> bool {
        let (then, now) = (&self.request.document, &request.document);
        request.value.get("previousResultId").as_str() == Some(&self.id)
            && provider == self.provider
            && request.value.get("scope") == self.request.value.get("scope")
            && (now.succeeds(then) || now.value == then.value)
    }
}

struct Entry {
    baseline: Rc<Baseline>,
    bytes: usize,
    expires_at: u64,
}

/// The least recently used comes first.
#[derive(Default)]
pub struct Baselines(Vec<Entry>);

impl Baselines {
    pub fn insert(&mut self, baseline: Baseline, now: u64) {
        self.count(now);
        let bytes = baseline.to_value().json_bytes();
        let expires_at = now + LIMITS.semantic_cache_ttl_ms as u64;
        self.0.push(Entry { baseline: Rc::new(baseline), bytes, expires_at });
        while self.0.len() > LIMITS.semantic_cache_entries
            || self.0.iter().map(|entry| entry.bytes).sum::<usize>() > LIMITS.semantic_cache_bytes
        {
            self.0.remove(0);
        }
    }

    /// The baseline that a request names, which now counts as used.
    pub fn find(&mut self, request: &Request, provider: Id, now: u64) -> Option<Rc<Baseline>> {
        self.count(now);
        let index = self.0.iter().position(|entry| entry.baseline.serves(request, provider))?;
        self.0[index..].rotate_left(1);
        self.0.last().map(|entry| entry.baseline.clone())
    }

    /// Drops the expired ones first.
    pub fn count(&mut self, now: u64) -> usize {
        self.0.retain(|entry| now < entry.expires_at);
        self.0.len()
    }

    pub fn forget(&mut self, select: impl Fn(&Baseline) -> bool) {
        self.0.retain(|entry| !select(&entry.baseline));
    }
}
