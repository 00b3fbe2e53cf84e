//! `caches`. The entries, and the rules that match them, are in the browser model.

use super::body::Message;
use super::headers::{Guard, Headers};
use super::request::Request;
use super::response::Response;
use super::{FAILED_TO_FETCH, integrity, throw_if_aborted};
use crate::abort::on_abort;
use crate::browser::ask;
use crate::idl::Arg;
use crate::promise::Pending;
use crate::singleton::singleton;
use crate::{Scope, dom_exception, host};
use extsim_browser::web::caches::{Cache, Entry, Query};
use extsim_realm::{Call, ErrorKind, Interface, Member, throw};
use rquickjs::{Ctx, IntoJs, Result, Value};
use std::cell::RefCell;
use std::rc::Rc;

pub(crate) static CACHE_STORAGE: Interface = Interface::new("CacheStorage").members(&[
    Member::method("delete", 1, |call| {
        let name = call.string(0)?;
        ask(
            call.ctx(),
            "caches.delete",
            move |browser, caller| browser.caches(caller.owner).and_then(|all| all.shift_remove(&name)).is_some(),
            |ctx, existed| existed.into_js(ctx),
        )
    })
    .promise(),
    Member::method("has", 1, |call| {
        let name = call.string(0)?;
        ask(
            call.ctx(),
            "caches.has",
            move |browser, caller| browser.caches(caller.owner).is_some_and(|all| all.contains_key(&name)),
            |ctx, exists| exists.into_js(ctx),
        )
    })
    .promise(),
    Member::method("keys", 0, |call| {
        ask(
            call.ctx(),
            "caches.keys",
            |browser, caller| browser.caches(caller.owner).map(|all| all.keys().cloned().collect::<Vec<_>>()),
            |ctx, names| names.unwrap_or_default().into_js(ctx),
        )
    })
    .promise(),
    Member::method("match", 1, match_in_any).promise(),
    Member::method("open", 1, |call| {
        let name = call.string(0)?;
        ask(
            call.ctx(),
            "caches.open",
            move |browser, caller| browser.open_cache(caller.owner, name),
            |ctx, cache| Ok(CACHE.create(ctx, Rc::new(cache))?.into_value()),
        )
    })
    .promise(),
]);

pub(crate) static CACHE: Interface = Interface::new("Cache").members(&[
    Member::method("add", 1, |call| add(call, vec![Arg::of(call, 0)])).promise(),
    Member::method("addAll", 1, |call| add(call, Arg::of(call, 0).sequence()?)).promise(),
    Member::method("delete", 1, |call| {
        let (cache, query) = (call.this_as::<Cache>()?, query(call, true)?);
        ask(call.ctx(), "cache.delete", move |_, _| cache.delete(&query), |ctx, found| found.into_js(ctx))
    })
    .promise(),
    Member::method("keys", 0, |call| {
        find(call, "cache.keys", false, |ctx, found| {
            found.into_iter().map(|entry| Request::of_key(ctx, entry.key)).collect::<Result<Vec<_>>>()?.into_js(ctx)
        })
    })
    .promise(),
    Member::method("match", 1, |call| find(call, "cache.match", true, first_response)).promise(),
    Member::method("matchAll", 0, |call| {
        find(call, "cache.matchAll", false, |ctx, found| {
            found.into_iter().map(|entry| response(ctx, entry)).collect::<Result<Vec<_>>>()?.into_js(ctx)
        })
    })
    .promise(),
    Member::method("put", 2, put).promise(),
]);

pub(crate) fn caches<'js>(ctx: &Ctx<'js>) -> Result<Value<'js>> {
    if Scope::of(ctx).origin() == "null" {
        let message = "Failed to read the 'caches' property from 'Window': \
            Cache storage is disabled because the context is sandboxed and lacks the 'allow-same-origin' flag.";
        return Err(dom_exception(ctx, "SecurityError", message));
    }
    singleton(ctx, &CACHE_STORAGE)
}

fn query(call: &Call<'_>, needs_request: bool) -> Result<Query> {
    let is_given = needs_request || call.optional(0).is_some();
    let key = is_given.then(|| Request::named_by(call, &Arg::of(call, 0))).transpose()?.map(|request| request.key());
    let options = Arg::of(call, 1).dictionary("CacheQueryOptions")?;
    Ok(Query {
        key,
        ignores_method: options.flag("ignoreMethod")?,
        ignores_search: options.flag("ignoreSearch")?,
        ignores_vary: options.flag("ignoreVary")?,
    })
}

fn find<'js>(
    call: &Call<'js>,
    name: &'static str,
    needs_request: bool,
    finish: for<'a> fn(&Ctx<'a>, Vec<Entry>) -> Result<Value<'a>>,
) -> Result<Value<'js>> {
    let (cache, query) = (call.this_as::<Cache>()?, query(call, needs_request)?);
    ask(call.ctx(), name, move |_, _| cache.find(&query), finish)
}

fn match_in_any<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (query, wanted) =
        (query(call, true)?, Arg::of(call, 1).dictionary("MultiCacheQueryOptions")?.string("cacheName")?);
    ask(
        call.ctx(),
        "caches.match",
        move |browser, caller| {
            let all = browser.caches(caller.owner).into_iter().flatten();
            let named = all.filter(|(name, _)| wanted.as_ref().is_none_or(|wanted| wanted == *name));
            named.flat_map(|(_, cache)| cache.find(&query)).take(1).collect()
        },
        first_response,
    )
}

fn response<'js>(ctx: &Ctx<'js>, Entry { head, headers, body, .. }: Entry) -> Result<Value<'js>> {
    let message = Message::new(Headers::new(Guard::Response, headers), body);
    Response { head, message }.create(ctx, Value::new_null(ctx.clone()))
}

fn first_response<'js>(ctx: &Ctx<'js>, found: Vec<Entry>) -> Result<Value<'js>> {
    found.into_iter().next().map_or_else(|| ().into_js(ctx), |entry| response(ctx, entry))
}

fn storable_request(call: &Call<'_>, input: &Arg) -> Result<Rc<Request>> {
    let request = Request::named_by(call, input)?;
    request.key().fault().map_or(Ok(request), |fault| Err(call.type_error(&fault)))
}

fn entry(request: &Request, Response { head, message }: &Response) -> Entry {
    let headers = message.headers.list.borrow().clone();
    Entry { key: request.key(), head: head.clone(), headers, body: message.bytes.clone() }
}

/// `context` is what the call's errors begin with.
fn store<'js>(ctx: &Ctx<'js>, cache: Rc<Cache>, entries: Vec<Entry>, context: String) -> Result<Value<'js>> {
    ask(
        ctx,
        "cache.put",
        move |browser, caller| browser.put_in_cache(caller.owner, &cache, entries),
        move |ctx, result| {
            let refusal = |url| format!("{context}Cache.addAll(): duplicate requests ({url})");
            result.map_err(|url| dom_exception(ctx, "InvalidStateError", &refusal(url)))?.into_js(ctx)
        },
    )
}

fn put<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, cache, context) = (call.ctx(), call.this_as::<Cache>()?, call.failed(""));
    let response = Arg::of(call, 1).payload::<Response>();
    let response = response.ok_or_else(|| call.type_error("parameter 2 is not of type 'Response'."))?;
    let entry = entry(&*storable_request(call, &Arg::of(call, 0))?, &response);
    if let Some(fault) = entry.fault().or(response.message.is_unusable(ctx)?.then_some("Response body is already used"))
    {
        return Err(call.type_error(fault));
    }
    let Some(stream) = response.message.hand_over(ctx)?.stream else { return store(ctx, cache, vec![entry], context) };
    let (promise, pending) = Pending::new(ctx)?;
    stream.read_all(ctx, move |ctx, bytes| {
        pending
            .settle(ctx, bytes.and_then(|bytes| store(ctx, cache, vec![Entry { body: Some(bytes), ..entry }], context)))
    })?;
    Ok(promise)
}

fn add<'js>(call: &Call<'js>, inputs: Vec<Arg<'_, 'js>>) -> Result<Value<'js>> {
    let (ctx, cache, context) = (call.ctx(), call.this_as::<Cache>()?, call.failed(""));
    let requests = inputs.iter().map(|input| storable_request(call, input)).collect::<Result<Vec<_>>>()?;
    if requests.is_empty() {
        return store(ctx, cache, Vec::new(), context);
    }
    let (promise, pending) = Pending::new(ctx)?;
    // Emptied when the call fails, so that nothing is stored.
    let arrived = Rc::new(RefCell::new(vec![None; requests.len()]));
    for signal in inputs.iter().filter_map(Request::signal_of) {
        throw_if_aborted(Some(&signal))?;
        let (pending, arrived) = (pending.clone(), arrived.clone());
        on_abort(&signal, move |ctx, reason| {
            arrived.take();
            pending.settle(ctx, Err(ctx.throw(reason)))
        });
    }
    for (index, request) in requests.into_iter().enumerate() {
        let (cache, context, pending, arrived) = (cache.clone(), context.clone(), pending.clone(), arrived.clone());
        let outgoing = request.to_network(Scope::of(ctx).initiator());
        let done: crate::FetchDone = Box::new(move |ctx, result| {
            let response = result.ok().filter(|it| integrity::matches(&request.options.integrity, &it.body));
            let fetched = response.map_or(Err(FAILED_TO_FETCH.into()), |response| {
                let (is_ok, entry) = (response.is_ok(), entry(&request, &Response::from_network(response)));
                let fault = if is_ok { entry.fault() } else { Some("Request failed") };
                fault.map_or(Ok(entry), |fault| Err(format!("{context}{fault}")))
            });
            let mut entries = arrived.take();
            match (fetched, entries.get_mut(index)) {
                (_, None) => return Ok(()),
                (Err(message), _) => return pending.settle(ctx, Err(throw(ctx, ErrorKind::Type, &message))),
                (Ok(entry), Some(place)) => *place = Some(entry),
            }
            if entries.iter().all(Option::is_some) {
                return pending.settle(ctx, store(ctx, cache, entries.into_iter().flatten().collect(), context));
            }
            arrived.replace(entries);
            Ok(())
        });
        host(ctx).fetch(outgoing, done);
    }
    Ok(promise)
}
