//! `Headers`.

use crate::Scope;
use crate::idl::{Arg, charge_bytes};
use crate::pairs::{self, Pair, Pairs};
use extsim_browser::net::{self, is_forbidden_request_header, is_safelisted_request_header};
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Ctx, IntoJs, Result, Value};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

pub(crate) static HEADERS: Interface = Interface::new("Headers")
    .constructor(0, |call| {
        let headers = Headers::new(Guard::None, net::Headers::default());
        if call.optional(0).is_some() {
            headers.fill(call, &Arg::of(call, 0))?;
        }
        call.construct(headers)
    })
    .members(&[
        Member::method("append", 2, |call| write(call, net::Headers::append)),
        Member::method("delete", 1, |call| {
            let (headers, name) = (this(call)?, name(call)?);
            headers.check_mutable(call)?;
            headers.list.borrow_mut().remove(&name);
            call.undefined()
        }),
        Member::method("get", 1, |call| {
            this(call)?.get(&name(call)?).map_or_else(|| call.null(), |value| call.returns(value))
        }),
        Member::method("getSetCookie", 0, |call| {
            call.returns(this(call)?.list.borrow().values("set-cookie").collect::<Vec<_>>())
        }),
        Member::method("has", 1, |call| call.returns(this(call)?.get(&name(call)?).is_some())),
        Member::method("set", 2, |call| write(call, net::Headers::set)),
    ])
    .finish(pairs::install::<Headers>);

static ITERATOR: Interface = pairs::iterator("Headers Iterator");

/// Which headers a script may write. It is not told of those that it may not, unless it may write none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Guard {
    None,
    Request,
    NoCorsRequest,
    Response,
    Immutable,
}

impl Guard {
    fn admits(self, name: &str, value: &str) -> bool {
        match self {
            Guard::None | Guard::Immutable => true,
            Guard::Request => !is_forbidden_request_header(name, value),
            Guard::NoCorsRequest => name != "range" && is_safelisted_request_header(name, value),
            Guard::Response => !matches!(name, "set-cookie" | "set-cookie2"),
        }
    }
}

#[derive(Clone)]
pub(super) struct Headers {
    guard: Guard,
    pub list: RefCell<net::Headers>,
}

type Insert = fn(&mut net::Headers, &str, String);

impl Headers {
    pub fn new(guard: Guard, list: net::Headers) -> Rc<Headers> {
        Rc::new(Headers { guard, list: RefCell::new(list) })
    }

    pub fn get(&self, name: &str) -> Option<String> {
        self.list.borrow().get(name)
    }

    /// Appends the headers of a `HeadersInit`.
    pub fn fill(&self, call: &Call<'_>, init: &Arg) -> Result<()> {
        let rows = init.rows()?;
        let rows =
            rows.ok_or_else(|| init.not_of_type("(record<ByteString, ByteString> or sequence<sequence<ByteString>>)"))?;
        rows.iter().try_for_each(|row| match &row[..] {
            [name, value] => self.append(call, &name.byte_string()?, &value.byte_string()?),
            _ => Err(call.type_error("Invalid value")),
        })
    }

    pub fn append(&self, call: &Call<'_>, name: &str, value: &str) -> Result<()> {
        self.write(call, name, value, net::Headers::append)
    }

    fn write(&self, call: &Call<'_>, name: &str, value: &str, insert: Insert) -> Result<()> {
        let (name, value) = (checked_name(call, name)?, value.trim_matches([' ', '\t', '\r', '\n']));
        if value.contains(['\0', '\r', '\n']) {
            return Err(call.type_error("Invalid value"));
        }
        self.check_mutable(call)?;
        charge_bytes(call.ctx(), size_of::<(String, String)>() + name.len() + value.len())?;
        // Only an extension may choose the origin that it claims.
        let forges_origin = name == "origin"
            && self.guard == Guard::Request
            && Scope::of(call.ctx()).url().scheme() != "chrome-extension";
        if self.guard.admits(&name, value) && !forges_origin {
            insert(&mut self.list.borrow_mut(), &name, value.into());
        }
        Ok(())
    }

    fn check_mutable(&self, call: &Call<'_>) -> Result<()> {
        if self.guard == Guard::Immutable { Err(call.type_error("Headers are immutable")) } else { Ok(()) }
    }
}

impl Pairs for Headers {
    fn interfaces() -> (&'static Interface, &'static Interface) {
        (&HEADERS, &ITERATOR)
    }

    fn pair<'js>(&self, ctx: &Ctx<'js>, index: usize) -> Result<Option<Pair<'js>>> {
        let list = self.list.borrow();
        let names: BTreeSet<_> = list.iter().map(|(name, _)| name).collect();
        let mut pairs = names.into_iter().flat_map(|name| {
            // A cookie may hold a comma, so cookies cannot be joined.
            let values = if name == "set-cookie" {
                list.values(name).map(Into::into).collect()
            } else {
                Vec::from_iter(list.get(name))
            };
            values.into_iter().map(move |value| (name, value))
        });
        pairs.nth(index).map(|(name, value)| Ok((name.into(), value.into_js(ctx)?))).transpose()
    }
}

/// Whether text is what HTTP allows as a header's name or a method.
pub(super) fn is_token(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c))
}

fn this(call: &Call<'_>) -> Result<Rc<Headers>> {
    call.this_as()
}

fn checked_name(call: &Call<'_>, name: &str) -> Result<String> {
    if is_token(name) { Ok(name.to_ascii_lowercase()) } else { Err(call.type_error("Invalid name")) }
}

fn name(call: &Call<'_>) -> Result<String> {
    checked_name(call, &Arg::of(call, 0).byte_string()?)
}

fn write<'js>(call: &Call<'js>, insert: Insert) -> Result<Value<'js>> {
    this(call)?.write(call, &Arg::of(call, 0).byte_string()?, &Arg::of(call, 1).byte_string()?, insert)?;
    call.undefined()
}
