//! `URL`.

use crate::dom::elements::reflect;
use crate::dom::{Agent, node_of, update};
use crate::surface;
use crate::url_search_params::{SearchParams, URL_SEARCH_PARAMS};
use extsim_browser::net::{origin_of, parse_url};
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Result, Value};
use std::cell::RefCell;
use std::rc::Rc;
use url::{Position, Url, quirks};

const PARAMS_SLOT: usize = 0;

pub(crate) static URL: Interface = Interface::new("URL")
    .constructor(1, |call| call.construct(parse(call)?.map_err(|fault| call.type_error(fault))?))
    .statics(&[
        Member::method("canParse", 1, |call| call.returns(parse(call)?.is_ok())),
        Member::method("parse", 1, |call| match parse(call)? {
            Ok(url) => call.returns(URL.create(call.ctx(), url)?),
            Err(_) => call.null(),
        }),
    ])
    .members(&[
        Member::getter("searchParams", search_params),
        Member::accessor("href", href, set_href),
        Member::method("toJSON", 0, href),
        Member::method("toString", 0, href),
    ])
    .mixins(&[PARTS])
    .finish(|ctx, prototype| {
        if !crate::Scope::of(ctx).is_service_worker() {
            let class = URL.class(ctx)?;
            extsim_realm::define_members(&class, "URL", crate::fetch::OF_URL)?;
        }
        surface::complete(ctx, prototype)
    });

/// The members that a link shares with a `URL`.
pub(crate) const PARTS: &[Member] = &[
    Member::getter("origin", |call| get_host(call, origin_of)),
    Member::accessor("protocol", |call| get(call, quirks::protocol), |call| set(call, &set_protocol)),
    Member::accessor("username", |call| get(call, quirks::username), |call| attempt(call, quirks::set_username)),
    Member::accessor("password", |call| get(call, quirks::password), |call| attempt(call, quirks::set_password)),
    Member::accessor(
        "host",
        |call| get_host(call, |url| quirks::host(url).into()),
        |call| attempt(call, quirks::set_host),
    ),
    Member::accessor(
        "hostname",
        |call| get_host(call, |url| quirks::hostname(url).into()),
        |call| attempt(call, quirks::set_hostname),
    ),
    Member::accessor("port", |call| get(call, quirks::port), |call| attempt(call, quirks::set_port)),
    Member::accessor("pathname", |call| get(call, quirks::pathname), |call| set(call, &quirks::set_pathname)),
    Member::accessor("search", |call| get(call, quirks::search), |call| set(call, &set_search)),
    Member::accessor("hash", |call| get(call, quirks::hash), |call| set(call, &quirks::set_hash)),
];

/// The URL that `call` is on, or that of a link if it has a valid one.
fn current(call: &Call<'_>) -> Result<Option<Url>> {
    Ok(match node_of(call.this()) {
        Some(link) => reflect::resolve(&Agent::of(call.ctx()).dom(), link, "href"),
        None => Some(this(call)?.borrow().clone()),
    })
}

fn this(call: &Call<'_>) -> Result<Rc<RefCell<Url>>> {
    call.this_as()
}

fn parse(call: &Call<'_>) -> Result<std::result::Result<Rc<RefCell<Url>>, &'static str>> {
    let (input, base) = (call.string(0)?, call.optional_string(1)?);
    let base = base.map(|base| parse_url(&base, None).ok_or("Invalid base URL")).transpose();
    Ok(base.and_then(|base| parse_url(&input, base.as_ref()).ok_or("Invalid URL")).map(|url| Rc::new(url.into())))
}

fn get<'js>(call: &Call<'js>, part: fn(&Url) -> &str) -> Result<Value<'js>> {
    call.returns(current(call)?.as_ref().map_or(if call.member().1 == "protocol" { ":" } else { "" }, part))
}

fn href<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let url = this(call)?;
    let url = url.borrow();
    let host = escape_stars(&url, &url[Position::BeforeHost..Position::AfterHost]);
    call.returns([&url[..Position::BeforeHost], &host, &url[Position::AfterHost..]].concat())
}

fn get_host<'js>(call: &Call<'js>, part: fn(&Url) -> String) -> Result<Value<'js>> {
    call.returns(current(call)?.map(|url| escape_stars(&url, &part(&url))).unwrap_or_default())
}

/// Chromium escapes a `*` in a web host, which shows when a match pattern is parsed as a URL.
fn escape_stars(url: &Url, host: &str) -> String {
    if url.is_special() { host.replace('*', "%2A") } else { host.into() }
}

/// Unlike the standard, Chromium lets any URL take a web scheme.
fn set_protocol(url: &mut Url, protocol: &str) {
    let scheme = protocol.split(':').next().unwrap_or_default();
    match Url::parse(&format!("{scheme}{}", &url[Position::AfterScheme..])) {
        Ok(changed) if changed.is_special() => *url = changed,
        _ => quirks::set_protocol(url, protocol).unwrap_or_default(),
    }
}

/// A setter ignores a value that it cannot use.
fn attempt<'js>(call: &Call<'js>, change: fn(&mut Url, &str) -> std::result::Result<(), ()>) -> Result<Value<'js>> {
    set(call, &|url, value| change(url, value).unwrap_or_default())
}

fn set<'js>(call: &Call<'js>, change: &dyn Fn(&mut Url, &str)) -> Result<Value<'js>> {
    let value = call.string(0)?;
    let Some(mut url) = current(call)? else { return call.undefined() };
    change(&mut url, &value);
    // Parsing again applies the rules in which Chromium departs from the standard.
    if let Some(url) = parse_url(url.as_str(), None) {
        if node_of(call.this()).is_some() {
            return update(call, |dom, link| dom.set_attribute(link, "href", Some(url.as_str())));
        }
        this(call)?.replace(url);
    }
    call.undefined()
}

fn set_search(url: &mut Url, search: &str) {
    quirks::set_search(url, if search == "?" { "" } else { search });
}

fn set_href<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    this(call)?.replace(parse_url(&call.string(0)?, None).ok_or_else(|| call.type_error("Invalid URL"))?);
    call.undefined()
}

fn search_params<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let host = call.host()?;
    if host.slot(PARAMS_SLOT).is_undefined() {
        host.set_slot(PARAMS_SLOT, URL_SEARCH_PARAMS.create(call.ctx(), Rc::new(SearchParams::of(this(call)?)))?);
    }
    Ok(host.slot(PARAMS_SLOT))
}
