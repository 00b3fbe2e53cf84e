//! The test clock: the kernel's scheduler, and UUIDs from a seed.

use super::{Lifetime, leaks};
use crate::constants::TEST_LIMITS;
use crate::data::{Field, MAX_SAFE_INTEGER, Value};
use crate::model::{Args, Context, State, unknown};
use crate::{Code, Error, Result, object};
use extsim_kernel::{Choices, Lane, Resource, ResourceKind, Scheduler, Time, TimerId};
use std::collections::BTreeMap;
use std::time::Duration;

const MAX_DELAY_MS: u64 = 86_400_000;
const DEFAULT_START: u64 = 1_700_000_000_000;

/// How many turns of the microtask queue a flush awaits, unless told otherwise.
const FLUSH_TURNS: u32 = 32;

pub(crate) fn dispatch(name: &str, state: &mut State, args: &Args, _: &mut Context) -> Result<Value> {
    match name {
        "new" => return state.set(TestClock::new(args.get(0, "options").value)?),
        "turns" => {
            let turns = args.get(0, "turns").optional().map(|turns| turns.integer(1..=1024)).transpose()?;
            return Ok(turns.unwrap_or(FLUSH_TURNS).into());
        }
        "checkSpan" => return delay(&args.get(0, "ms")).map(|_| Value::Undefined),
        _ => {}
    }
    let clock = state.get::<TestClock>()?;
    Ok(match name {
        "seed" => clock.seed.into(),
        "now" => clock.now().into(),
        "randomUUID" => clock.random_uuid()?.into(),
        "setTimeout" => {
            args.get(0, "callback").function()?;
            clock.set_timeout(delay(&args.get(1, "delayMs"))?, leaks::site(args, 2))?.into()
        }
        "clearTimeout" => {
            clock.clear_timeout(args.id(0)?);
            Value::Undefined
        }
        "beginRun" => {
            let span = args.get(0, "ms").optional().as_ref().map(delay).transpose()?;
            clock.begin_run(span, args.get(1, "options").value)?.into()
        }
        "step" => clock.step()?.into(),
        "endRun" => clock.end_run(),
        "inspect" => clock.inspect(),
        "describeOpen" => leaks::describe(clock.timers.values().map(|timer| &timer.resource)),
        "dispose" => {
            clock.dispose();
            Value::Undefined
        }
        _ => return Err(unknown(name)),
    })
}

pub(super) fn delay(field: &Field) -> Result<Duration> {
    field.integer(0..=MAX_DELAY_MS).map(Duration::from_millis)
}

struct Timer {
    task: TimerId,
    resource: Resource,
}

/// One `advance` or `runUntilIdle`. The driver flushes microtasks between its steps.
struct Run {
    target: Option<Time>,
    steps: usize,
    max_steps: usize,
}

struct TestClock {
    seed: u32,
    start: u64,
    random: Mulberry32,
    scheduler: Scheduler<u64>,
    lane: Lane,
    /// By handle, which is the order of registration.
    timers: BTreeMap<u64, Timer>,
    last_handle: u64,
    run: Option<Run>,
    lifetime: Lifetime,
}

impl TestClock {
    fn new(options: &Value) -> Result<TestClock> {
        let options = Field::new("options", options).options(&["seed", "start"])?;
        let seed = options.maybe("seed", |seed| seed.integer(0..=u32::MAX))?.unwrap_or(1);
        let start = options.maybe("start", |start| start.integer(0..=MAX_SAFE_INTEGER))?.unwrap_or(DEFAULT_START);
        let mut scheduler = Scheduler::new(Choices::calm());
        let lane = scheduler.lane("timers", Duration::ZERO);
        Ok(TestClock {
            seed,
            start,
            random: Mulberry32(seed),
            scheduler,
            lane,
            timers: BTreeMap::new(),
            last_handle: 0,
            run: None,
            lifetime: Lifetime::new("the clock"),
        })
    }

    fn now(&self) -> u64 {
        self.start + self.scheduler.now().as_millis()
    }

    fn random_uuid(&mut self) -> Result<String> {
        self.lifetime.check()?;
        let bytes = std::array::from_fn(|_| self.random.next().to_be_bytes()[0]);
        Ok(uuid::Builder::from_random_bytes(bytes).into_uuid().to_string())
    }

    /// Gives the timer's handle. `site` is the source line that asked for it.
    fn set_timeout(&mut self, delay: Duration, site: Option<String>) -> Result<u64> {
        self.lifetime.check()?;
        if self.timers.len() >= TEST_LIMITS.timers {
            return Err(Error::budget(format!("the clock already holds {} timers", TEST_LIMITS.timers)));
        }
        let due = self.after(delay)?;
        self.last_handle += 1;
        let task = self.scheduler.post_at(due, self.lane, "timer", self.last_handle);
        let resource = Resource::new(ResourceKind::Timer).detail(format!("{} ms", delay.as_millis())).site(site);
        self.timers.insert(self.last_handle, Timer { task, resource });
        Ok(self.last_handle)
    }

    fn clear_timeout(&mut self, handle: u64) {
        if let Some(timer) = self.timers.remove(&handle) {
            self.scheduler.cancel(timer.task);
        }
    }

    /// Starts a run that lasts `span`, or until no timer is left.
    fn begin_run(&mut self, span: Option<Duration>, options: &Value) -> Result<()> {
        self.lifetime.check()?;
        let options = Field::new("options", options).options(&["maxSteps"])?;
        let max_steps = options.maybe("maxSteps", |steps| steps.integer(1..=TEST_LIMITS.steps))?;
        if self.run.is_some() {
            return Err(Code::Conflict.error("the clock is already advancing: await the earlier call first"));
        }
        let target = span.map(|span| self.after(span)).transpose()?;
        self.run = Some(Run { target, steps: 0, max_steps: max_steps.unwrap_or(TEST_LIMITS.steps) });
        Ok(())
    }

    /// Moves to the run's next timer and gives its handle. With none left, moves to the run's target.
    fn step(&mut self) -> Result<Option<u64>> {
        self.lifetime.check()?;
        let run = self.run.as_mut().ok_or_else(|| Error::invalid("the clock is not advancing"))?;
        let deadline = run.target.unwrap_or(Time::MAX);
        let is_due = |timer: &Timer| timer.task.due() <= deadline;
        if run.steps == run.max_steps
            && let Some(timer) = self.timers.values().find(|timer| is_due(timer))
        {
            let problem = format!("{} timers ran (maxSteps), and more are due: {}", run.steps, timer.resource);
            return Err(Error::budget(problem));
        }
        // The scheduler still hands out a timer that was cleared after it became due.
        while let Some(handle) = self.scheduler.next(deadline) {
            if self.timers.remove(&handle).is_some() {
                run.steps += 1;
                return Ok(Some(handle));
            }
        }
        self.scheduler.advance_to(run.target.unwrap_or_default());
        Ok(None)
    }

    /// Ends the run, however far it came, and gives `{now, timers, steps}`.
    fn end_run(&mut self) -> Value {
        let steps = self.run.take().map_or(0, |run| run.steps);
        object! { "now": self.now(), "timers": self.timers.len(), "steps": steps }
    }

    fn inspect(&self) -> Value {
        object! { "now": self.now(), "timers": self.timers.len(), "disposed": self.lifetime.has_ended() }
    }

    fn dispose(&mut self) {
        self.lifetime.end();
        self.timers.clear();
    }

    fn after(&self, span: Duration) -> Result<Time> {
        let time = self.scheduler.now() + span;
        if self.start + time.as_millis() > MAX_SAFE_INTEGER {
            return Err(Error::invalid("that time is past the largest safe integer"));
        }
        Ok(time)
    }
}

/// The SDK fixes this generator, so that a seed gives the same UUIDs everywhere.
struct Mulberry32(u32);

impl Mulberry32 {
    fn next(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x6d2b_79f5);
        let mixed = (self.0 ^ (self.0 >> 15)).wrapping_mul(self.0 | 1);
        let mixed = mixed ^ mixed.wrapping_add((mixed ^ (mixed >> 7)).wrapping_mul(mixed | 61));
        mixed ^ (mixed >> 14)
    }
}
