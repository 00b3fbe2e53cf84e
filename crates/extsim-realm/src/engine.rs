//! One runtime: its tasks, its microtask queue and the lives of its realms.

use crate::budget::{Budget, Limits};
use crate::columns::Columns;
use crate::kept::Roots;
use crate::problem::{self, Problem, Rejections};
use crate::realm::{Outcome, Realm, RealmData, RealmOptions};
use crate::{raw, trace};
use extsim_kernel::{Failure, FailureKind};
use rquickjs::{Ctx, Result};
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::sync::Arc;

/// A microtask takes about as long as this many steps of bytecode.
const JOB_STEPS: u64 = 20;

/// A heap and a microtask queue, shared by its realms. Clones are the same engine, which lives as long as any realm.
#[derive(Clone)]
pub struct Engine(Rc<Core>);

/// The engine went past a limit and runs nothing more.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Dead(pub Failure);

impl Engine {
    pub fn new(limits: Limits) -> Engine {
        let budget = Rc::new(Budget::new(limits));
        Engine(Rc::new(Core {
            roots: Rc::default(),
            columns: RefCell::default(),
            rejections: RefCell::default(),
            problems: RefCell::default(),
            closing: RefCell::default(),
            panic: Cell::default(),
            after_microtasks: RefCell::default(),
            freeing: Cell::default(),
            js_depth: Cell::default(),
            realms_made: Cell::default(),
            runtime: raw::Runtime::new(budget.clone()),
            budget,
        }))
    }

    /// Makes a realm, between tasks or during one.
    pub fn realm(&self, options: RealmOptions) -> std::result::Result<Realm, Dead> {
        Realm::new(&self.0, options)
    }

    /// The limit that ended this engine, if one has.
    pub fn death(&self) -> Option<Failure> {
        self.0.death()
    }

    /// The steps of the current or latest task.
    pub fn steps(&self) -> u64 {
        self.0.budget.steps.get()
    }

    /// The bytes that the heap holds.
    pub fn memory(&self) -> usize {
        self.0.budget.memory.get()
    }

    /// Frees all that is unreachable. Does nothing during a task.
    pub fn collect_garbage(&self) {
        self.0.tidy();
        self.0.between_tasks(&|| self.0.runtime.collect_garbage());
        self.0.tidy();
    }
}

pub(crate) struct Core {
    pub budget: Rc<Budget>,
    pub roots: Rc<Roots>,
    /// Of the script last compiled from each URL.
    pub columns: RefCell<BTreeMap<String, Arc<Columns>>>,
    pub rejections: RefCell<Rejections>,
    pub problems: RefCell<Vec<Problem>>,
    /// Realms dropped during a task. Jobs do not keep their context alive, so these wait for the queue to empty.
    pub closing: RefCell<Vec<raw::Context>>,
    pub panic: Cell<Option<Box<dyn Any + Send>>>,
    after_microtasks: RefCell<Vec<Box<dyn FnOnce()>>>,
    freeing: Cell<bool>,
    /// How many native calls and microtasks are running. At zero, the JavaScript stack is empty.
    pub js_depth: Cell<u32>,
    pub realms_made: Cell<u64>,
    pub runtime: raw::Runtime,
}

impl Core {
    pub fn of(ctx: &Ctx<'_>) -> Rc<Core> {
        RealmData::of(ctx).core()
    }

    pub fn death(&self) -> Option<Failure> {
        let mut message = self.budget.message(self.budget.exceeded.get()?);
        let frames = trace::engine_frames(self, self.budget.stack.borrow().as_deref().unwrap_or_default());
        if let Some(script) = self.budget.script.borrow().as_ref().filter(|_| trace::location(&frames).is_none()) {
            message = format!("{message}, in {script}");
        }
        let stack = (!frames.is_empty()).then(|| trace::format(&message, &frames));
        Some(Failure { kind: FailureKind::LimitExceeded, message, location: trace::location(&frames), stack })
    }

    /// Runs `body` as a task or, if one is running, as a part of it. Gives the problems of a whole task.
    pub fn task(&self, ctx: &Ctx<'_>, body: &mut dyn FnMut() -> Result<()>) -> Outcome<()> {
        if self.budget.in_task.get() {
            let value = body().map_err(|error| problem::report(ctx, error)).ok();
            return Outcome { value, problems: Vec::new() };
        }
        let mut value = None;
        if !self.budget.is_exceeded() {
            self.budget.start_task();
            self.budget.in_task.set(true);
            let ended = catch_unwind(AssertUnwindSafe(|| {
                self.runtime.run_task(ctx, &mut || {
                    value = body().map_err(|error| problem::report(ctx, error)).ok();
                    self.drain();
                    while problem::report_rejections(self, ctx) {
                        self.drain();
                    }
                })
            }));
            self.budget.in_task.set(false);
            if let Some(panic) = ended.err().or(self.panic.take()) {
                self.budget.exceed(crate::budget::Limit::Panic);
                resume_unwind(panic);
            }
        }
        let mut problems = self.problems.take();
        if let Some(failure) = self.death() {
            value = None;
            problems.push(Problem { realm: crate::realm_id(ctx), failure, value: None, promise: None });
        }
        Outcome { value, problems }
    }

    fn drain(&self) {
        self.js_depth.set(self.js_depth.get() + 1);
        while self.runtime.has_job() && !self.budget.stopped.get() {
            self.budget.spend(JOB_STEPS);
            self.runtime.run_job(problem::report);
        }
        self.js_depth.set(self.js_depth.get() - 1);
        self.after_microtasks.take().into_iter().for_each(|work| work());
    }

    /// Runs `free` unless a task is running, or a destructor has led back here.
    fn between_tasks(&self, free: &dyn Fn()) {
        if !self.budget.in_task.get() && !self.freeing.replace(true) {
            free();
            self.freeing.set(false);
        }
    }

    /// Frees what was dropped while it was not safe to.
    pub fn tidy(&self) {
        self.between_tasks(&|| {
            self.roots.sweep();
            while let Some(context) = self.next_closing() {
                RealmData::of(&context.ctx()).close();
                self.roots.release_realm(crate::realm_id(&context.ctx()));
                self.roots.sweep();
                self.runtime.retire(context);
            }
        });
    }

    fn next_closing(&self) -> Option<raw::Context> {
        self.closing.borrow_mut().pop()
    }
}

impl Drop for Core {
    fn drop(&mut self) {
        self.tidy();
    }
}

/// Runs all pending microtasks, unless JavaScript is on the stack. Call it after each listener or script.
pub fn checkpoint(ctx: &Ctx<'_>) {
    let core = Core::of(ctx);
    if core.js_depth.get() == 0 {
        core.drain();
    }
}

/// Calls `work` when the microtask queue next runs empty. It must not run scripts.
pub fn after_microtasks(ctx: &Ctx<'_>, work: impl FnOnce() + 'static) {
    Core::of(ctx).after_microtasks.borrow_mut().push(Box::new(work));
}

/// Counts work that native code does for a script against the task's steps. Fails once a limit is exceeded.
pub fn charge(ctx: &Ctx<'_>, steps: u64) -> Result<()> {
    let core = Core::of(ctx);
    if core.budget.spend(steps) { Ok(()) } else { Err(core.runtime.interrupt(ctx)) }
}
