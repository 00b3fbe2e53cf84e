//! `scheduler.postTask` and `scheduler.yield`.

use crate::abort::{abort_reason, on_abort, to_signal};
use crate::idl::Arg;
use crate::promise::Pending;
use crate::{TaskSource, queue_task};
use extsim_realm::{Call, Interface, Kept, Member, state, to_number};
use rquickjs::{Ctx, Function, IntoJs, Result, Value};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

const PRIORITIES: [&str; 3] = ["user-blocking", "user-visible", "background"];
const USER_VISIBLE: usize = 1;

pub(crate) static SCHEDULER: Interface = Interface::new("Scheduler")
    .members(&[Member::method("postTask", 1, post_task).promise(), Member::method("yield", 0, give_way).promise()]);

struct Task {
    /// `None` for the rest of a task that has yielded.
    callback: Option<Kept>,
    pending: Pending,
    is_aborted: Rc<Cell<bool>>,
}

#[derive(Default)]
struct Ready {
    /// By priority, then those that yielded first, then by age.
    tasks: RefCell<BTreeMap<(usize, bool, u64), Task>>,
    posted: Cell<u64>,
}

fn make_ready(ctx: &Ctx<'_>, priority: usize, task: Task) {
    let ready = state::<Ready>(ctx);
    ready.posted.update(|posted| posted + 1);
    ready.tasks.borrow_mut().insert((priority, task.callback.is_some(), ready.posted.get()), task);
    queue_task(ctx, TaskSource::Scheduler, Duration::ZERO, move |ctx| {
        let next = ready.tasks.borrow_mut().pop_first();
        let Some((_, task)) = next.filter(|(_, task)| !task.is_aborted.get()) else { return Ok(()) };
        let outcome = task.callback.map_or_else(|| ().into_js(ctx), |callback| callback.get::<Function>(ctx)?.call(()));
        task.pending.settle(ctx, outcome)
    });
}

fn post_task<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, callback, options) =
        (call.ctx(), call.callback(0)?, Arg::of(call, 1).dictionary("SchedulerPostTaskOptions")?);
    let delay = options.value("delay")?.as_ref().map_or(Ok(0.0), to_number)?.trunc();
    if !(0.0..2f64.powi(53)).contains(&delay) {
        return Err(call.type_error("Value is outside the 'unsigned long long' value range."));
    }
    let priority = options.one_of("priority", "TaskPriority", &PRIORITIES)?;
    let priority = PRIORITIES.iter().position(|it| Some(*it) == priority).unwrap_or(USER_VISIBLE);
    let (promise, pending) = Pending::new(ctx)?;
    let task = Task { callback: Some(Kept::new(ctx, callback)), pending: pending.clone(), is_aborted: Rc::default() };
    if let Some(signal) = options.get("signal")?.as_ref().map(to_signal).transpose()? {
        abort_reason(&signal).map_or(Ok(()), |reason| Err(ctx.throw(reason)))?;
        let is_aborted = task.is_aborted.clone();
        on_abort(&signal, move |ctx, reason| {
            is_aborted.set(true);
            pending.settle(ctx, Err(ctx.throw(reason)))
        });
    }
    if delay == 0.0 {
        make_ready(ctx, priority, task);
    } else {
        queue_task(ctx, TaskSource::Scheduler, Duration::from_millis(delay as u64), move |ctx| {
            make_ready(ctx, priority, task);
            Ok(())
        });
    }
    Ok(promise)
}

fn give_way<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (promise, pending) = Pending::new(call.ctx())?;
    make_ready(call.ctx(), USER_VISIBLE, Task { callback: None, pending, is_aborted: Rc::default() });
    Ok(promise)
}
