//! `performance`: the realm's own clock, and marks and measures on it.

mod observer;

pub use observer::{ENTRY_LIST, OBSERVER};

use crate::event::EVENT_TARGET;
use crate::exception::dom_exception;
use crate::host::host;
use crate::idl::{Arg, Dictionary};
use crate::scope::{Policy, Scope};
use crate::singleton::singleton;
use crate::surface;
use crate::unsupported::unsupported;
use extsim_kernel::Time;
use extsim_realm::{
    Call, Host as Instance, Interface, Kept, Member, function, set_state, state, to_number, to_string, try_state,
};
use rquickjs::{Ctx, Object, Result, Value};
use std::cell::RefCell;
use std::rc::Rc;

/// When the realm was made.
struct Origin(Time);

pub fn start_clock(ctx: &Ctx<'_>) {
    set_state(ctx, Origin(host(ctx).now()));
}

fn origin(ctx: &Ctx<'_>) -> Time {
    try_state::<Origin>(ctx).expect("the realm is a guest").0
}

/// Milliseconds since the realm was made.
pub fn now(ctx: &Ctx<'_>) -> f64 {
    (host(ctx).now() - origin(ctx)).as_micros() as f64 / 1000.0
}

fn time_origin(ctx: &Ctx<'_>) -> f64 {
    host(ctx).epoch() + origin(ctx).as_millis_f64()
}

pub fn build<'js>(ctx: &Ctx<'js>) -> Result<Value<'js>> {
    if Scope::of(ctx).policy == Policy::Chromium {
        return singleton(ctx, &PERFORMANCE);
    }
    let performance = Object::new(ctx.clone())?;
    performance.set("timeOrigin", time_origin(ctx))?;
    performance.set("now", function(ctx, "now", 0, |call| call.returns(now(call.ctx())))?)?;
    Ok(performance.into_value())
}

pub static PERFORMANCE: Interface = Interface::new("Performance")
    .parent(&EVENT_TARGET)
    .members(&[
        Member::getter("timeOrigin", |call| call.returns(time_origin(call.ctx()))),
        Member::method("now", 0, |call| call.returns(now(call.ctx()))),
        Member::method("mark", 1, mark),
        Member::method("measure", 1, measure),
        Member::method("clearMarks", 0, |call| clear(call, "mark")),
        Member::method("clearMeasures", 0, |call| clear(call, "measure")),
        Member::method("getEntries", 0, |call| entries(call, None, None)),
        Member::method("getEntriesByName", 1, |call| entries(call, Some(call.string(0)?), call.optional_string(1)?)),
        Member::method("getEntriesByType", 1, |call| entries(call, None, Some(call.string(0)?))),
    ])
    .finish(surface::complete);

pub static ENTRY: Interface = Interface::new("PerformanceEntry")
    .members(&[
        Member::getter("name", |call| call.returns(call.this_as::<Entry>()?.name.as_str())),
        Member::getter("entryType", |call| call.returns(call.this_as::<Entry>()?.kind)),
        Member::getter("startTime", |call| call.returns(call.this_as::<Entry>()?.start)),
        Member::getter("duration", |call| call.returns(call.this_as::<Entry>()?.duration)),
        Member::method("toJSON", 0, |call| {
            let json = Object::new(call.ctx().clone())?;
            for field in ["name", "entryType", "startTime", "duration"] {
                json.set(field, call.host()?.object().get::<_, Value>(field)?)?;
            }
            call.returns(json)
        }),
    ])
    .finish(surface::complete);

const DETAIL: &[Member] = &[Member::getter("detail", |call| Ok(call.host()?.slot(0)))];

pub static MARK: Interface = Interface::new("PerformanceMark")
    .parent(&ENTRY)
    .constructor(1, |call| {
        let (entry, options) = parse_mark(call)?;
        with_detail(call, call.construct_host(Rc::new(entry))?, &options)
    })
    .members(DETAIL);

pub static MEASURE: Interface = Interface::new("PerformanceMeasure").parent(&ENTRY).members(DETAIL);

struct Entry {
    name: String,
    kind: &'static str,
    start: f64,
    duration: f64,
}

/// Each with its object.
type Entries = Vec<(Rc<Entry>, Kept)>;

#[derive(Default)]
struct Timeline(RefCell<Entries>);

fn with_detail<'js>(call: &Call<'js>, entry: Instance<'js>, options: &Dictionary<'_, 'js>) -> Result<Value<'js>> {
    entry.set_slot(0, options.value("detail")?.map_or_else(|| call.null(), Ok)?);
    Ok(entry.into_value())
}

fn add<'js>(
    call: &Call<'js>,
    class: &'static Interface,
    entry: Entry,
    options: &Dictionary<'_, 'js>,
) -> Result<Value<'js>> {
    let (ctx, entry) = (call.ctx(), Rc::new(entry));
    let object = with_detail(call, class.create(ctx, entry.clone())?, options)?;
    let entry = (entry, Kept::new(ctx, object.clone()));
    observer::announce(ctx, &entry);
    state::<Timeline>(ctx).0.borrow_mut().push(entry);
    Ok(object)
}

fn parse_mark<'a, 'js>(call: &'a Call<'js>) -> Result<(Entry, Dictionary<'a, 'js>)> {
    let (name, options) = (call.string(0)?, Arg::of(call, 1).dictionary("PerformanceMarkOptions")?);
    let start = options.value("startTime")?.map_or_else(|| Ok(now(call.ctx())), |time| to_number(&time))?;
    if start < 0.0 {
        return Err(call.type_error(&format!("'{name}' cannot have a negative start time.")));
    }
    Ok((Entry { name, kind: "mark", start, duration: 0.0 }, options))
}

fn mark<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (entry, options) = parse_mark(call)?;
    add(call, &MARK, entry, &options)
}

fn measure<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (name, given) = (call.string(0)?, Arg::of(call, 1));
    let options = if given.value.is_object() { given } else { given.part(call.undefined()?) };
    let options = options.dictionary("PerformanceMeasureOptions")?;
    let start_mark = call.optional(1).filter(|it| !it.is_object() && !it.is_null()).cloned();
    let time = |given: Option<Value<'js>>| given.map(|it| time_of(call, &it)).transpose();
    let start = time(options.value("start")?.or(start_mark))?;
    let end = time(options.value("end")?.or(call.optional(2).cloned()))?;
    let duration = options.value("duration")?.as_ref().map(to_number).transpose()?;
    let end = end.or(start.zip(duration).map(|(start, duration)| start + duration)).unwrap_or_else(|| now(call.ctx()));
    let start = start.or(duration.map(|duration| end - duration)).unwrap_or(0.0);
    add(call, &MEASURE, Entry { name, kind: "measure", start, duration: end - start }, &options)
}

/// A number, or the name of a mark.
fn time_of<'js>(call: &Call<'js>, given: &Value<'js>) -> Result<f64> {
    if let Some(time) = given.as_number() {
        return Ok(time);
    }
    let (ctx, name) = (call.ctx(), to_string(given)?);
    if let Some((mark, _)) =
        state::<Timeline>(ctx).0.borrow().iter().rfind(|(it, _)| it.kind == "mark" && it.name == name)
    {
        return Ok(mark.start);
    }
    if !Scope::of(ctx).is_service_worker() && surface::has_member(ctx, "PerformanceTiming", &name) {
        return Err(unsupported(ctx, &format!("performance.timing.{name}")));
    }
    Err(dom_exception(ctx, "SyntaxError", &call.failed(&format!("The mark '{name}' does not exist."))))
}

fn clear<'js>(call: &Call<'js>, kind: &str) -> Result<Value<'js>> {
    let name = call.optional_string(0)?;
    let stays = |entry: &Entry| entry.kind != kind || name.as_ref().is_some_and(|name| *name != entry.name);
    state::<Timeline>(call.ctx()).0.borrow_mut().retain(|(entry, _)| stays(entry));
    call.undefined()
}

fn entries<'js>(call: &Call<'js>, name: Option<String>, kind: Option<String>) -> Result<Value<'js>> {
    if let Some(kind) = kind.as_ref().filter(|kind| !matches!(kind.as_str(), "mark" | "measure")) {
        return Err(unsupported(call.ctx(), &format!("performance entries of type {kind}")));
    }
    let all = state::<Timeline>(call.ctx()).0.borrow().clone();
    select(call, all, name, kind)
}

fn select<'js>(call: &Call<'js>, mut found: Entries, name: Option<String>, kind: Option<String>) -> Result<Value<'js>> {
    found.retain(|(it, _)| name.iter().all(|name| *name == it.name) && kind.iter().all(|kind| kind == it.kind));
    found.sort_by(|(a, _), (b, _)| a.start.total_cmp(&b.start));
    call.returns(found.iter().map(|(_, object)| object.value(call.ctx())).collect::<Result<Vec<_>>>()?)
}
