//! Calls to a provider: a request or a resolve, from its start to the result that the caller gets.

use super::baselines::Baseline;
use super::kind::Kind;
use super::provider::{Extra, Provider};
use super::registry::Registry;
use super::request::Request;
use super::resolvable::{self, Entry};
use super::{registry, result};
use crate::constants::{LANGUAGE_LIMITS, LIMITS};
use crate::data::{Field, Value};
use crate::model::{CallOptions, Context, Id, Operation, Thrower};
use crate::{Code, Error, Result, object};
use std::rc::Rc;

struct Call {
    provider: Rc<Provider>,
    request: Rc<Request>,
    /// The ID that its result will have. IDs rise in the order of the calls.
    result: Id,
}

impl Registry {
    /// Answers `{id, provider, request, previous?}`. The callback must give `{answer, isDelta}`.
    pub(super) fn request(&mut self, cx: &mut Context, request: Request, options: &Field) -> Result<Value> {
        let options = CallOptions::parse(options)?;
        let provider = self.select(request.kind, request.document.language())?;
        let operation = operation(&provider, &request, "", options);
        cx.admit(&operation)?;
        let baseline =
            provider.may(Extra::Delta).then(|| self.baselines.find(&request, provider.id, cx.now())).flatten();
        let call = Call { provider, request: Rc::new(request), result: cx.next_id() };
        let answer = call.to_value().with("previous", baseline.as_ref().map(|baseline| baseline.to_value()));
        let id = cx.begin(operation, move |state, cx, outcome| {
            let accepted = call.accept(registry(state)?, cx, outcome?, baseline.as_deref());
            call.deliver(accepted)
        })?;
        Ok(answer.with("id", id))
    }

    /// Answers `{id, provider, request, item}`. The callback must give `{answer}`.
    /// A call that is refused leaves the token unused.
    pub(super) fn resolve(&mut self, cx: &mut Context, kind: Kind, token: &Field, options: &Field) -> Result<Value> {
        let options = CallOptions::parse(options)?;
        let Entry { provider, request, .. } = self.cache(kind).tokens.get(token, cx.now())?;
        let (provider, request) = (*provider, request.clone());
        let call = Call { provider: self.provider(provider)?, request, result: cx.next_id() };
        let operation = operation(&call.provider, &call.request, "resolving an item of ", options);
        cx.admit(&operation)?;
        let (cache, limit) = (self.cache(kind), LANGUAGE_LIMITS.resolve_pending);
        if cache.resolving >= limit {
            let message = format!("{} cannot start: {limit} resolvers have not settled", operation.label);
            return Err(Error::budget(message).raised());
        }
        cache.resolving += 1;
        let entry = cache.tokens.take(token).expect("the token was just found");
        let answer = call.to_value().with("item", &entry.item);
        let id = cx.begin(operation, move |state, _, outcome| {
            registry(state)?.cache(kind).resolving -= 1;
            let item = entry.resolved(&Field::new("item", outcome?.get("answer")));
            call.deliver(item.and_then(|item| call.check(&call.request.answer(Value::array([item])))))
        })?;
        Ok(answer.with("id", id))
    }
}

fn operation(provider: &Provider, request: &Request, doing: &str, options: CallOptions) -> Operation {
    let id = request.value.get("requestId").as_str().unwrap_or_default();
    Operation {
        pool: provider.kind.pool(),
        label: format!("{doing}{id:?} to {}", provider.label()),
        thrower: Thrower::Provider,
        options,
        owners: [provider.id].into_iter().chain(provider.owner.activation).collect(),
    }
}

impl Call {
    fn to_value(&self) -> Value {
        object! { "provider": self.provider.id, "request": &self.request.value }
    }

    fn check(&self, result: &Value) -> Result<Value> {
        result::parse(self.request.kind, &Field::new("result", result), Some(&self.request))
    }

    /// The result with its ticket, or the error with the name of the provider.
    fn deliver(&self, result: Result<Value>) -> Result<Value> {
        let blame = |error: Error| Error { message: format!("{}: {}", self.provider.label(), error.message), ..error };
        Ok(object! { "result": result.map_err(blame)?, "ticket": Registry::ticket(self.provider.id, self.result) })
    }

    fn accept(&self, registry: &mut Registry, cx: &mut Context, got: &Value, base: Option<&Baseline>) -> Result<Value> {
        let base = base.filter(|_| got.get("isDelta").is_true());
        let result = match base {
            Some(base) => {
                self.check(&self.request.answer(base.apply(&Field::new("delta", got.get("answer")), &self.request)?))?
            }
            None => self.check(got.get("answer"))?,
        };
        let data = match self.request.kind {
            Kind::Completion | Kind::CodeActions => self.issue_tokens(registry, cx, &result)?,
            Kind::SemanticTokens => self.keep_baseline(registry, cx, result.get("data"), base.is_some())?,
            Kind::Diagnostics if self.result > registry.latest.result => {
                registry.latest.result = self.result;
                let items = result.get("diagnostics").as_array().unwrap_or_default().to_vec();
                registry.replace_diagnostics(cx, items, "newer diagnostics arrived");
                return Ok(result);
            }
            _ => return Ok(result),
        };
        Ok(result.with("data", data))
    }

    fn issue_tokens(&self, registry: &mut Registry, cx: &mut Context, result: &Value) -> Result<Value> {
        let data = Field::new("result", result).open_shape()?.get("data");
        for item in data.array(0..=LIMITS.max_language_items)? {
            resolvable::check_no_token(&item)?;
            let is_snippet = item.value.get("insertTextFormat").as_str() == Some("snippet");
            let has_data = !item.value.get("resolveData").is_undefined();
            for (uses, what, extra, code) in [
                (is_snippet, "is a snippet", Extra::Snippets, Code::PermissionDenied),
                (has_data, "has resolveData", Extra::Resolve, Code::CapabilityUnavailable),
            ] {
                if uses && !self.provider.may(extra) {
                    let declaration = self.provider.declaration(extra).unwrap_or_default();
                    return Err(code.error(format!("{item} {what}, which needs {declaration}")));
                }
            }
        }
        let items = data.value.as_array().unwrap_or_default();
        registry.cache(self.request.kind).tokens.issue(cx, items, &self.request, self.provider.id, self.result)
    }

    fn keep_baseline(&self, registry: &mut Registry, cx: &mut Context, data: &Value, is_delta: bool) -> Result<Value> {
        let id = cx.uuid()?;
        let update = match self.request.value.get("previousResultId") {
            _ if is_delta => "delta",
            Value::Undefined => "full",
            _ => "fallback",
        };
        let tokens = data.clone().with("updateKind", ());
        let shown = tokens.clone().with("resultId", &id).with("updateKind", update);
        let (provider, request) = (self.provider.id, self.request.clone());
        registry.baselines.insert(Baseline { id, provider, result: self.result, request, tokens }, cx.now());
        Ok(shown)
    }
}
