//! `PerformanceObserver`, for marks and measures.

use super::{Entries, Entry, Timeline, select};
use crate::idl::Arg;
use crate::{TaskSource, call_and_report, queue_task, surface};
use extsim_realm::{Call, Host as Instance, Interface, Kept, Member, state};
use rquickjs::{Ctx, Result, Value};
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

/// Libraries look here before they observe anything else.
const TYPES: [&str; 2] = ["mark", "measure"];

pub static OBSERVER: Interface = Interface::new("PerformanceObserver")
    .constructor(1, |call| {
        let (callback, observer) = (call.callback(0)?, call.construct_host(Rc::new(Observer::default()))?);
        observer.set_slot(0, callback);
        Ok(observer.into_value())
    })
    .statics(&[Member::getter("supportedEntryTypes", |call| call.returns(TYPES.to_vec()))])
    .members(&[
        Member::method("disconnect", 0, disconnect),
        Member::method("observe", 0, observe),
        Member::method("takeRecords", 0, |call| select(call, call.this_as::<Observer>()?.unseen.take(), None, None)),
    ]);

pub static ENTRY_LIST: Interface = Interface::new("PerformanceObserverEntryList").members(&[
    Member::method("getEntries", 0, |call| listed(call, None, None)),
    Member::method("getEntriesByName", 1, |call| listed(call, Some(call.string(0)?), call.optional_string(1)?)),
    Member::method("getEntriesByType", 1, |call| listed(call, None, Some(call.string(0)?))),
]);

#[derive(Default)]
struct Observer {
    types: RefCell<Vec<String>>,
    unseen: RefCell<Entries>,
}

#[derive(Default)]
struct Observing(RefCell<Vec<(Rc<Observer>, Kept)>>);

fn listed<'js>(call: &Call<'js>, name: Option<String>, kind: Option<String>) -> Result<Value<'js>> {
    select(call, call.this_as::<Entries>()?.to_vec(), name, kind)
}

fn observe<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, observer) = (call.ctx(), call.this_as::<Observer>()?);
    let options = Arg::of(call, 0).dictionary("PerformanceObserverInit")?;
    let refuse = |what| Err(call.type_error(&format!("An observe() call must {what} type arguments.")));
    let (types, is_added): (Vec<_>, _) = match (options.get("entryTypes")?, options.string("type")?) {
        (None, None) => return refuse("include either entryTypes or"),
        (Some(_), Some(_)) => return refuse("not include both entryTypes and"),
        (Some(list), None) => (list.sequence()?.iter().map(Arg::string).collect::<Result<_>>()?, false),
        (None, Some(one)) => (vec![one], true),
    };
    for kind in types.iter().filter(|kind| !TYPES.contains(&kind.as_str())) {
        surface::warn_once(ctx, format!("extsim never makes performance entries of type \"{kind}\""));
    }
    let object = Kept::new(ctx, call.this().clone());
    if is_added && options.flag("buffered")? {
        let past = state::<Timeline>(ctx).0.borrow().clone();
        past.into_iter().filter(|(it, _)| it.kind == types[0]).for_each(|it| hand(ctx, &observer, &object, it));
    }
    observer.types.borrow_mut().retain(|_| is_added);
    observer.types.borrow_mut().extend(types);
    let observing = state::<Observing>(ctx);
    if !observing.0.borrow().iter().any(|(it, _)| Rc::ptr_eq(it, &observer)) {
        observing.0.borrow_mut().push((observer, object));
    }
    call.undefined()
}

fn disconnect<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let observer = call.this_as::<Observer>()?;
    observer.types.take();
    observer.unseen.take();
    state::<Observing>(call.ctx()).0.borrow_mut().retain(|(it, _)| !Rc::ptr_eq(it, &observer));
    call.undefined()
}

pub(super) fn announce(ctx: &Ctx<'_>, entry: &(Rc<Entry>, Kept)) {
    for (observer, object) in state::<Observing>(ctx).0.borrow().iter() {
        if observer.types.borrow().iter().any(|kind| kind == entry.0.kind) {
            hand(ctx, observer, object, entry.clone());
        }
    }
}

fn hand(ctx: &Ctx<'_>, observer: &Rc<Observer>, object: &Kept, entry: (Rc<Entry>, Kept)) {
    observer.unseen.borrow_mut().push(entry);
    if observer.unseen.borrow().len() > 1 {
        return;
    }
    let (observer, object) = (observer.clone(), object.clone());
    queue_task(ctx, TaskSource::Scope, Duration::ZERO, move |ctx| {
        let (entries, object) = (observer.unseen.take(), object.value(ctx)?);
        if !entries.is_empty() {
            let callback = Instance::of(&object).expect("it is an observer").slot(0).get()?;
            let list = ENTRY_LIST.create(ctx, Rc::new(entries))?.into_value();
            call_and_report(&callback, object.clone(), vec![list, object]);
        }
        Ok(())
    });
}
