//! The providers and caches of every kind, and what makes their answers stale. A host has one, and so does each
//! registry that stands alone.

use super::baselines::Baselines;
use super::document::Document;
use super::kind::Kind;
use super::provider::{Owner, Provider};
use super::resolvable::Tokens;
use crate::constants::LIMITS;
use crate::data::{Field, Value};
use crate::host::Counts;
use crate::model::{Args, Context, Id};
use crate::{Code, Error, Result, object};
use std::cmp::Reverse;
use std::rc::Rc;

#[derive(Default)]
pub struct Registry {
    /// In the order of registration.
    pub(super) providers: Vec<Rc<Provider>>,
    caches: [Cache; Kind::ALL.len()],
    pub(super) baselines: Baselines,
    pub(super) latest: LatestDiagnostics,
    /// Only a host has these two.
    pub(super) document: Option<Rc<Document>>,
    pub(super) requests: u64,
}

#[derive(Default)]
pub(super) struct Cache {
    pub tokens: Tokens,
    /// Resolvers that have not settled.
    pub resolving: usize,
    /// Results with a lower ID are stale, for this reason.
    stale_below: (Id, &'static str),
}

/// What an action request is told of the diagnostics.
#[derive(Default)]
pub(super) struct LatestDiagnostics {
    pub revision: u64,
    pub items: Vec<Value>,
    /// An earlier request that ends later does not replace them.
    pub result: Id,
}

impl Registry {
    pub(super) fn cache(&mut self, kind: Kind) -> &mut Cache {
        &mut self.caches[kind as usize]
    }

    /// `args` starts with the selector and the provider's methods.
    pub(super) fn register(
        &mut self,
        cx: &mut Context,
        id: Id,
        kind: Kind,
        owner: Owner,
        args: &Args,
    ) -> Result<Value> {
        let provider = Provider::parse(id, kind, owner, &args.get(0, "selector"), &args.get(1, "provider"))?;
        let limit = LIMITS.max_registrations;
        if self.providers.iter().filter(|other| other.kind == kind).count() >= limit {
            return Err(Error::budget(format!("{} is past the limit of {limit} for each kind", provider.label())));
        }
        self.providers.push(Rc::new(provider));
        if kind == Kind::Diagnostics {
            self.replace_diagnostics(cx, Vec::new(), "a diagnostics provider was added");
        }
        Ok(id.into())
    }

    /// Does nothing if the ID is not a provider's. When all are `closing`, pending actions end as disposed, not stale.
    pub fn unregister(&mut self, cx: &mut Context, id: Id, closing: bool) {
        let Some(provider) = self.providers.extract_if(.., |provider| provider.id == id).next() else { return };
        self.cache(provider.kind).tokens.forget(|entry| entry.provider == id);
        self.baselines.forget(|baseline| baseline.provider == id);
        cx.emit("providerRemoved", id);
        cx.abort_owned(id, &Code::Disposed.error("the provider was removed"));
        if provider.kind == Kind::Diagnostics && !closing {
            self.replace_diagnostics(cx, Vec::new(), "a diagnostics provider was removed");
        }
    }

    /// The highest priority, and of those the earliest.
    pub(super) fn select(&self, kind: Kind, language: &str) -> Result<Rc<Provider>> {
        let matches = |it: &&Rc<Provider>| it.kind == kind && it.languages.iter().any(|known| known == language);
        let best = self.providers.iter().filter(matches).min_by_key(|provider| Reverse(provider.priority));
        best.cloned().ok_or_else(|| {
            Code::ProviderUnavailable.error(format!("no {} provider is registered for {language:?}", kind.name()))
        })
    }

    pub(super) fn provider(&self, id: Id) -> Result<Rc<Provider>> {
        let provider = self.providers.iter().find(|provider| provider.id == id);
        provider.cloned().ok_or_else(|| Code::Disposed.error("the provider of this result has been removed"))
    }

    pub(super) fn set_document(&mut self, cx: &mut Context, field: &Field) -> Result<Value> {
        let document = Rc::new(Document::parse(field)?);
        if let Some(previous) = &self.document {
            document.check_follows(previous, field)?;
            let is_next_version = document.succeeds(previous);
            self.baselines.forget(|_| !is_next_version);
        }
        self.document = Some(document.clone());
        self.invalidate(cx, &Kind::ALL, "the document was replaced");
        self.replace_diagnostics(cx, Vec::new(), "the document was replaced");
        Ok(document.value.clone())
    }

    pub(super) fn replace_diagnostics(&mut self, cx: &mut Context, items: Vec<Value>, why: &'static str) {
        self.latest.revision += 1;
        self.latest.items = items;
        self.invalidate(cx, &[Kind::CodeActions], why);
    }

    /// Makes the pending requests, the results and the resolve tokens of these kinds stale.
    pub(super) fn invalidate(&mut self, cx: &mut Context, kinds: &[Kind], why: &'static str) {
        let next = cx.next_id();
        for &kind in kinds {
            self.cache(kind).tokens.forget(|_| true);
            self.cache(kind).stale_below = (next, why);
        }
        let reason = Code::StaleSnapshot.error(why);
        cx.abort_where(&reason, |operation| kinds.iter().any(|kind| kind.pool().name == operation.pool.name));
    }

    /// What JavaScript keeps beside a result that it hands out, and shows to have it checked or released.
    pub(super) fn ticket(provider: Id, result: Id) -> Value {
        object! { "provider": provider, "result": result }
    }

    /// The kind of the result that a ticket belongs to, if that result is still good.
    pub(super) fn check_ticket(&mut self, ticket: &Field) -> Result<Kind> {
        let Some(result) = ticket_id(ticket, "result") else {
            return Err(
                Code::StaleSnapshot.error("the result was released, or is not an object that this host returned")
            );
        };
        let kind = self.provider(ticket_id(ticket, "provider").unwrap_or_default())?.kind;
        match self.cache(kind).stale_below {
            (below, why) if result < below => {
                Err(Code::StaleSnapshot.error(format!("the {} result is stale: {why}", kind.name())))
            }
            _ => Ok(kind),
        }
    }

    pub(super) fn release(&mut self, ticket: &Field) {
        let result = ticket_id(ticket, "result");
        self.caches.iter_mut().for_each(|cache| cache.tokens.forget(|entry| Some(entry.result) == result));
        self.baselines.forget(|baseline| Some(baseline.result) == result);
    }

    /// The caches are counted after expiry.
    pub fn counts(&mut self, cx: &Context) -> Counts {
        Counts {
            provider_operations: Kind::ALL.iter().map(|kind| cx.pending(kind.pool())).sum(),
            resolve_tokens: self.caches.iter_mut().map(|cache| cache.tokens.count(cx.now())).sum(),
            semantic_entries: self.baselines.count(cx.now()),
            ..Counts::default()
        }
    }
}

fn ticket_id(ticket: &Field, key: &str) -> Option<Id> {
    ticket.value.get(key).as_f64().map(|id| id as Id)
}
