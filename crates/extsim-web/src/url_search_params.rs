//! `URLSearchParams`.

use crate::idl::{Arg, charge_bytes};
use crate::pairs::{self, Pair, Pairs};
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Ctx, IntoJs, Result, Value};
use std::cell::{Ref, RefCell};
use std::rc::Rc;
use url::{Url, form_urlencoded};

type Entries = Vec<(String, String)>;

pub(crate) static URL_SEARCH_PARAMS: Interface = Interface::new("URLSearchParams")
    .constructor(0, construct)
    .members(&[
        Member::getter("size", |call| call.returns(this(call)?.entries().len())),
        Member::method("append", 2, |call| add(call, |entries, name, value| entries.push((name, value)))),
        Member::method("delete", 1, |call| {
            let is_wanted = matcher(call)?;
            edit(call, |entries| entries.retain(|entry| !is_wanted(entry)))
        }),
        Member::method("get", 1, |call| values(call)?.first().map_or_else(|| call.null(), |value| call.returns(value))),
        Member::method("getAll", 1, |call| call.returns(values(call)?)),
        Member::method("has", 1, |call| {
            let is_wanted = matcher(call)?;
            call.returns(this(call)?.entries().iter().any(is_wanted))
        }),
        Member::method("set", 2, |call| add(call, pairs::set)),
        Member::method("sort", 0, |call| {
            edit(call, |entries| entries.sort_by(|(a, _), (b, _)| a.encode_utf16().cmp(b.encode_utf16())))
        }),
        Member::method("toString", 0, |call| call.returns(this(call)?.to_query())),
    ])
    .finish(pairs::install::<SearchParams>);

static ITERATOR: Interface = pairs::iterator("URLSearchParams Iterator");

#[derive(Default)]
pub(crate) struct SearchParams {
    entries: RefCell<Entries>,
    /// The URL that it belongs to, and that URL's query when the two last agreed.
    link: Option<(Rc<RefCell<Url>>, RefCell<String>)>,
}

impl SearchParams {
    /// The live parameters of a `URL`.
    pub fn of(url: Rc<RefCell<Url>>) -> SearchParams {
        SearchParams { link: Some((url, RefCell::default())), ..SearchParams::default() }
    }

    pub fn to_query(&self) -> String {
        serialize(&self.entries())
    }

    fn entries(&self) -> Ref<'_, Entries> {
        if let Some((url, seen)) = &self.link {
            let url = url.borrow();
            let query = url.query().unwrap_or_default();
            if *seen.borrow() != query {
                seen.replace(query.into());
                self.entries.replace(parse(query.as_bytes()));
            }
        }
        self.entries.borrow()
    }
}

impl Pairs for SearchParams {
    fn interfaces() -> (&'static Interface, &'static Interface) {
        (&URL_SEARCH_PARAMS, &ITERATOR)
    }

    fn pair<'js>(&self, ctx: &Ctx<'js>, index: usize) -> Result<Option<Pair<'js>>> {
        self.entries().get(index).map(|(name, value)| Ok((name.clone(), value.into_js(ctx)?))).transpose()
    }
}

pub(crate) fn parse(query: &[u8]) -> Entries {
    form_urlencoded::parse(query).into_owned().collect()
}

fn serialize(entries: &Entries) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(entries).finish()
}

fn this(call: &Call<'_>) -> Result<Rc<SearchParams>> {
    call.this_as()
}

fn construct<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let entry = |row: &Vec<Arg>| match &row[..] {
        [name, value] => Ok((name.string()?, value.string()?)),
        // Chromium says the first words twice.
        _ => Err(call.type_error(&call.failed("Sequence initializer must only contain pair elements"))),
    };
    let entries = match Arg::of(call, 0).rows()? {
        Some(rows) => rows.iter().map(entry).collect::<Result<_>>()?,
        None => {
            let text = call.optional_string(0)?.unwrap_or_default();
            parse(text.strip_prefix('?').unwrap_or(&text).as_bytes())
        }
    };
    call.construct(Rc::new(SearchParams { entries: RefCell::new(entries), link: None }))
}

fn values(call: &Call<'_>) -> Result<Vec<String>> {
    let name = call.string(0)?;
    Ok(this(call)?.entries().iter().filter(|(key, _)| *key == name).map(|(_, value)| value.clone()).collect())
}

/// Picks the entries with the call's name and, if it gives one, its value.
fn matcher(call: &Call<'_>) -> Result<impl Fn(&(String, String)) -> bool + use<>> {
    let (name, value) = (call.string(0)?, call.optional_string(1)?);
    Ok(move |entry: &(String, String)| entry.0 == name && value.as_ref().is_none_or(|value| entry.1 == *value))
}

fn add<'js>(call: &Call<'js>, insert: fn(&mut Entries, String, String)) -> Result<Value<'js>> {
    let (name, value) = (call.string(0)?, call.string(1)?);
    charge_bytes(call.ctx(), size_of::<(String, String)>() + name.len() + value.len())?;
    edit(call, |entries| insert(entries, name, value))
}

fn edit<'js>(call: &Call<'js>, change: impl FnOnce(&mut Entries)) -> Result<Value<'js>> {
    let params = this(call)?;
    drop(params.entries());
    let mut entries = params.entries.borrow_mut();
    change(&mut entries);
    if let Some((url, seen)) = &params.link {
        let query = serialize(&entries);
        url.borrow_mut().set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
        seen.replace(query);
    }
    call.undefined()
}
