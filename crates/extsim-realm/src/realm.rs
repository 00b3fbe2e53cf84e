//! One global object, and the way into it.

use crate::engine::{Core, Dead};
use crate::problem::Problem;
use crate::{builtins, raw};
use extsim_kernel::Random;
use rquickjs::{Ctx, Result};
use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

/// Where a realm gets what would otherwise differ from run to run.
pub trait Sources {
    /// Milliseconds since 1970, for `Date`. A busy-wait ends only if repeated reads move this forward.
    fn now(&self) -> f64;
    /// A number from 0 up to, but not including, 1, for `Math.random`.
    fn random(&self) -> f64;
    /// The time zone of `Date`, unless that is UTC.
    fn zone(&self) -> Option<&dyn crate::LocalZone> {
        None
    }
    /// Whether `Date` is in the machine's time zone, and not in UTC. Runs then differ between machines.
    fn has_local_time(&self) -> bool {
        false
    }
}

/// The default allows eval, stops the clock at 1970 and draws from seed 0.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct RealmOptions {
    pub(crate) eval_refusal: Option<String>,
    sources: Option<Rc<dyn Sources>>,
}

impl RealmOptions {
    pub fn new(sources: Rc<dyn Sources>) -> RealmOptions {
        RealmOptions { eval_refusal: None, sources: Some(sources) }
    }

    /// Makes `eval` and the four function constructors throw an `EvalError` with this message.
    #[must_use]
    pub fn refuse_eval(self, message: impl Into<String>) -> RealmOptions {
        RealmOptions { eval_refusal: Some(message.into()), ..self }
    }
}

#[derive(Default)]
struct Still(RefCell<Option<Random>>);

impl Sources for Still {
    fn now(&self) -> f64 {
        0.0
    }

    fn random(&self) -> f64 {
        self.0.borrow_mut().get_or_insert_with(|| Random::new(0, "Math.random")).fraction()
    }
}

/// Tells the realms of one engine apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RealmId(u64);

pub fn realm_id(ctx: &Ctx<'_>) -> RealmId {
    RealmData::of(ctx).id
}

/// What one task gave.
#[derive(Debug)]
#[must_use = "a task's problems are reported nowhere else"]
#[non_exhaustive]
pub struct Outcome<T> {
    /// `None` if the closure failed or the engine is dead.
    pub value: Option<T>,
    /// In order, from any realm of the engine. Each task on a dead engine gives its `LimitExceeded` again.
    pub problems: Vec<Problem>,
}

/// A global object. Dropping it drops its state and its [`Kept`](crate::Kept) values, and its native functions throw
/// from then on. During a task, that happens when the task ends.
pub struct Realm {
    /// `None` only while dropping.
    context: Option<raw::Context>,
    id: RealmId,
    core: Rc<Core>,
}

impl Realm {
    pub(crate) fn new(core: &Rc<Core>, options: RealmOptions) -> std::result::Result<Realm, Dead> {
        let data = RealmData {
            id: RealmId(core.realms_made.replace(core.realms_made.get() + 1)),
            core: Rc::downgrade(core),
            closed: Cell::new(false),
            state: RefCell::default(),
        };
        let dead = || Dead(core.death().expect("only a limit keeps a realm from being made"));
        if core.budget.is_exceeded() {
            return Err(dead());
        }
        let RealmOptions { eval_refusal, sources } = options;
        let realm = Realm {
            id: data.id,
            context: Some(core.runtime.context(data, eval_refusal.is_none())),
            core: core.clone(),
        };
        let sources = sources.unwrap_or_else(|| Rc::new(Still::default()));
        realm.enter(|ctx| builtins::install(ctx, sources, eval_refusal)).value.ok_or_else(dead)?;
        Ok(realm)
    }

    pub fn id(&self) -> RealmId {
        self.id
    }

    /// Runs one task: `body`, then all microtasks, then the reports of unhandled rejections. An error from `body` is
    /// an uncaught exception.
    ///
    /// The task runs on a stack of its own, so `body` and what it calls must not call into another engine, such as V8.
    ///
    /// During another task of the same engine, `body` runs as a part of that task, which gets the problems.
    pub fn enter<T>(&self, body: impl for<'js> FnOnce(&Ctx<'js>) -> Result<T>) -> Outcome<T> {
        let (mut body, mut value) = (Some(body), None);
        let outcome = self.run(&mut |ctx| {
            value = body.take().map(|body| body(ctx)).transpose()?;
            Ok(())
        });
        Outcome { value: outcome.value.and(value), problems: outcome.problems }
    }

    fn run(&self, body: &mut dyn for<'js> FnMut(&Ctx<'js>) -> Result<()>) -> Outcome<()> {
        let outcome = {
            let ctx = self.context().ctx();
            self.core.task(&ctx, &mut || body(&ctx))
        };
        self.core.tidy();
        outcome
    }

    /// This realm's context, for use beside `current` in its task. `None` if that is of another engine.
    pub fn ctx<'js>(&self, current: &Ctx<'js>) -> Option<Ctx<'js>> {
        self.context().beside(current)
    }

    fn context(&self) -> &raw::Context {
        self.context.as_ref().expect("the realm is not being dropped")
    }
}

impl Drop for Realm {
    fn drop(&mut self) {
        self.core.closing.borrow_mut().extend(self.context.take());
        self.core.tidy();
    }
}

/// Lives as long as the QuickJS context, which other realms may hold on to after the [`Realm`] is gone.
/// Between tasks, only the context holds it.
pub(crate) struct RealmData {
    pub id: RealmId,
    core: Weak<Core>,
    pub closed: Cell<bool>,
    pub state: RefCell<BTreeMap<TypeId, Rc<dyn Any>>>,
}

impl RealmData {
    pub fn of(ctx: &Ctx<'_>) -> Rc<RealmData> {
        raw::realm_data(ctx).expect("the context is a realm")
    }

    pub fn core(&self) -> Rc<Core> {
        self.core.upgrade().expect("code runs only while its engine lives")
    }

    pub fn close(&self) {
        self.closed.set(true);
        drop(self.state.take());
    }
}
