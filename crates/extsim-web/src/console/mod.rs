//! `console`. Each call is one line of text in the log.

mod inspect;

use crate::host::host;
use crate::performance;
use extsim_kernel::{Event, Failure, FailureKind, Level};
use extsim_realm::{Call, Member, caller_location, charge, current_stack, define_members, state, to_string};
use inspect::inspect;
use rquickjs::atom::PredefinedAtom;
use rquickjs::object::Property;
use rquickjs::{Ctx, Object, Result, Value};
use std::cell::RefCell;
use std::collections::BTreeMap;

const STEPS_PER_LINE: u64 = 500;

const METHODS: &[Member] = &[
    Member::method("assert", 0, assert),
    Member::method("clear", 0, nothing),
    Member::method("context", 0, |call| build(call.ctx())),
    Member::method("count", 0, count),
    Member::method("countReset", 0, count_reset),
    Member::method("createTask", 0, create_task),
    Member::method("debug", 0, |call| print(call, Level::Debug)),
    Member::method("dir", 0, log_first),
    Member::method("dirxml", 0, log),
    Member::method("error", 0, |call| print(call, Level::Error)),
    Member::method("group", 0, log),
    Member::method("groupCollapsed", 0, log),
    Member::method("groupEnd", 0, nothing),
    Member::method("info", 0, |call| print(call, Level::Info)),
    Member::method("log", 0, log),
    Member::method("profile", 0, nothing),
    Member::method("profileEnd", 0, nothing),
    Member::method("table", 0, log_first),
    Member::method("time", 0, time),
    Member::method("timeEnd", 0, |call| elapsed(call, true)),
    Member::method("timeLog", 0, |call| elapsed(call, false)),
    Member::method("timeStamp", 0, nothing),
    Member::method("trace", 0, trace),
    Member::method("warn", 0, |call| print(call, Level::Warn)),
];

#[derive(Default)]
struct Labels {
    counts: RefCell<BTreeMap<String, u64>>,
    timers: RefCell<BTreeMap<String, f64>>,
}

pub fn build<'js>(ctx: &Ctx<'js>) -> Result<Value<'js>> {
    let console = Object::new(ctx.clone())?;
    define_members(&console, "console", METHODS)?;
    console.prop(PredefinedAtom::SymbolToStringTag, Property::from("console").configurable())?;
    Ok(console.into_value())
}

/// For the methods that only steer the developer tools.
fn nothing<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    call.undefined()
}

/// The log is outside the realm's memory cap, so what goes into it counts against the task's steps.
fn charge_line(ctx: &Ctx<'_>, text: &str) -> Result<()> {
    charge(ctx, STEPS_PER_LINE + text.len() as u64)
}

fn write<'js>(call: &Call<'js>, level: Level, text: String) -> Result<Value<'js>> {
    charge_line(call.ctx(), &text)?;
    host(call.ctx()).log(Event::Console { level, text });
    call.undefined()
}

fn print<'js>(call: &Call<'js>, level: Level) -> Result<Value<'js>> {
    if call.args().is_empty() { call.undefined() } else { write(call, level, format(call.args())?) }
}

fn log<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    print(call, Level::Log)
}

fn log_first<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    write(call, Level::Log, show(&call.arg(0))?)
}

fn trace<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    write(call, Level::Log, if call.args().is_empty() { "console.trace".into() } else { format(call.args())? })
}

fn assert<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let ctx = call.ctx();
    if !call.boolean(0) {
        let detail = call.args().get(1..).filter(|rest| !rest.is_empty()).map(format).transpose()?;
        let message = format!("Assertion failed: {}", detail.as_deref().unwrap_or("console.assert"));
        charge_line(ctx, &message)?;
        let (location, stack) = (caller_location(ctx), Some(current_stack(ctx, &message)));
        host(ctx).log(Event::Error(Failure { kind: FailureKind::FailedAssertion, message, location, stack }));
    }
    call.undefined()
}

fn label(call: &Call<'_>) -> Result<String> {
    Ok(call.optional_string(0)?.unwrap_or_else(|| "default".into()))
}

fn count<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (label, labels) = (label(call)?, state::<Labels>(call.ctx()));
    let count = *labels.counts.borrow_mut().entry(label.clone()).and_modify(|count| *count += 1).or_insert(1);
    write(call, Level::Log, format!("{label}: {count}"))
}

fn count_reset<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let label = label(call)?;
    let existed = state::<Labels>(call.ctx()).counts.borrow_mut().remove(&label).is_some();
    if existed { call.undefined() } else { write(call, Level::Warn, format!("Count for '{label}' does not exist")) }
}

fn time<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (label, labels) = (label(call)?, state::<Labels>(call.ctx()));
    if labels.timers.borrow().contains_key(&label) {
        return write(call, Level::Warn, format!("Timer '{label}' already exists"));
    }
    labels.timers.borrow_mut().insert(label, performance::now(call.ctx()));
    call.undefined()
}

fn elapsed<'js>(call: &Call<'js>, ends: bool) -> Result<Value<'js>> {
    let (label, labels) = (label(call)?, state::<Labels>(call.ctx()));
    let start =
        if ends { labels.timers.borrow_mut().remove(&label) } else { labels.timers.borrow().get(&label).copied() };
    let Some(start) = start else { return write(call, Level::Warn, format!("Timer '{label}' does not exist")) };
    let micros = ((performance::now(call.ctx()) - start) * 1000.0).round();
    let extra = call.args().get(1..).filter(|_| !ends).unwrap_or_default();
    write(call, Level::Log, followed_by(format!("{label}: {} ms", micros / 1000.0), extra)?)
}

fn create_task<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let task = Object::new(call.ctx().clone())?;
    define_members(&task, "Task", &[Member::method("run", 1, |call| call.callback(0)?.call(()))])?;
    call.returns(task)
}

fn show(value: &Value<'_>) -> Result<String> {
    if value.is_string() { to_string(value) } else { inspect(value) }
}

fn followed_by(mut text: String, values: &[Value<'_>]) -> Result<String> {
    for value in values {
        text.push(' ');
        text.push_str(&show(value)?);
    }
    Ok(text)
}

/// Joins the arguments. A first string may take those after it through `%s` and its kin.
fn format(args: &[Value<'_>]) -> Result<String> {
    let Some((first, rest)) = args.split_first() else { return Ok(String::new()) };
    let template = show(first)?;
    if rest.is_empty() || !first.is_string() {
        return followed_by(template, rest);
    }
    let (mut text, mut rest, mut letters) = (String::new(), rest.iter(), template.chars().peekable());
    while let Some(letter) = letters.next() {
        if letter != '%' || letters.next_if_eq(&'%').is_some() {
            text.push(letter);
        } else if let Some(specifier) = letters.next_if(|it| "sdifoOc".contains(*it) && rest.len() > 0)
            && let Some(value) = rest.next()
        {
            text.push_str(&substitute(specifier, value)?);
        } else {
            text.push('%');
        }
    }
    followed_by(text, rest.as_slice())
}

fn substitute(specifier: char, value: &Value<'_>) -> Result<String> {
    let parse = |parser: &str| {
        if value.is_symbol() || value.is_object() {
            return Ok("NaN".into());
        }
        inspect(&value.ctx().globals().get::<_, rquickjs::Function>(parser)?.call((value.clone(),))?)
    };
    match specifier {
        'd' | 'i' => parse("parseInt"),
        'f' => parse("parseFloat"),
        'c' => Ok(String::new()),
        's' => show(value),
        _ => inspect(value),
    }
}
