//! Calls into a plugin or a port: slots, the deadline, the first abort, and what a thrown error becomes.

use super::{Context, Id, State};
use crate::constants::LIMITS;
use crate::data::{Field, Shape, Value};
use crate::error::Origin;
use crate::{Code, Error, Result, object};
use std::rc::Rc;

/// Operations that share a number of slots. Pools with one name are one pool.
#[derive(Clone, Copy, Debug)]
pub struct Pool {
    /// A plural noun for messages, such as "commands and port calls".
    pub name: &'static str,
    pub slots: usize,
}

/// Whose code the callback runs, which decides what its exceptions become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thrower {
    /// Always `provider_failed`.
    Provider,
    /// The exception's own `code`, or the nearest one.
    Port,
    /// The same error if this model raised it, else `provider_failed`.
    Handler,
    /// The code of any `PluginSdkError`.
    Job,
    /// The very same value, whatever it is.
    Caller,
}

impl Thrower {
    /// `thrown` is what `Model.describe` says of the exception in JavaScript: `{code, sdk, raised}`.
    pub fn map(self, thrown: &Value, label: &str) -> Error {
        // The host itself stopped an isolated plugin, so this is not the plugin's exception.
        if let Some(limit) = thrown.get("limit").as_str() {
            return Error::budget(format!("{label} was stopped. {limit}")).raised();
        }
        let code = match (self, thrown.get("code").as_str()) {
            (Thrower::Port, Some("invalid_request" | "unsafe_path")) => Some(Code::InvalidContract),
            (Thrower::Port, Some("unavailable" | "not_found")) => Some(Code::CapabilityUnavailable),
            (_, code) => code.and_then(Code::parse),
        };
        let keeps_code = match self {
            Thrower::Provider => false,
            Thrower::Port | Thrower::Caller => true,
            Thrower::Handler => thrown.get("raised").is_true(),
            Thrower::Job => thrown.get("sdk").is_true(),
        };
        let error = match code {
            Some(code) if keeps_code => code.error(format!("{label} failed with {}", code.as_str())),
            Some(code) => Code::ProviderFailed.error(format!("{label} threw an error with code {}", code.as_str())),
            None => Code::ProviderFailed.error(format!("{label} threw an exception")),
        };
        let same = self == Thrower::Caller || (self == Thrower::Handler && keeps_code);
        Error { origin: if same { Origin::Rethrown } else { Origin::Host }, ..error }
    }
}

/// A caller's `{signal?, timeoutMs?}`.
#[derive(Clone, Copy, Debug, Default)]
pub struct CallOptions {
    /// `None` is no deadline.
    pub timeout_ms: Option<u64>,
    pub aborted: bool,
}

impl CallOptions {
    pub fn parse(options: &Field) -> Result<CallOptions> {
        CallOptions::from_shape(&options.options(&["signal", "timeoutMs"]).map_err(Error::raised)?)
    }

    /// For options that have other fields too.
    pub fn from_shape(options: &Shape) -> Result<CallOptions> {
        let timeout_ms = options.maybe("timeoutMs", |field| field.integer(1..=LIMITS.max_timeout_ms));
        let timeout_ms = timeout_ms.map_err(Error::raised)?.unwrap_or(LIMITS.default_timeout_ms);
        let signal = options.get("signal");
        let aborted = match signal.value {
            Value::Undefined => false,
            Value::Signal { aborted } => *aborted,
            _ => return Err(signal.expected("an AbortSignal").raised()),
        };
        Ok(CallOptions { timeout_ms: Some(timeout_ms as u64), aborted })
    }
}

/// What to begin. See [`Context::begin`].
pub struct Operation {
    pub pool: Pool,
    /// What it is and who opened it, for messages and leak reports: `command "save" of plugin "notes"`.
    pub label: String,
    pub thrower: Thrower,
    pub options: CallOptions,
    /// The activation, registration or job whose end aborts it.
    pub owners: Vec<Id>,
}

type Finish = Rc<dyn Fn(&mut State, &mut Context, Result<&Value>) -> Result<Value>>;

pub(super) struct Pending {
    operation: Operation,
    timer: Option<Id>,
    abort: Option<Error>,
    finish: Finish,
}

impl Context {
    /// Takes a slot and starts the deadline. JavaScript passes the ID to `model.perform(id, callback)`.
    ///
    /// `finish` runs once the callback has really settled, or was skipped, and the slot is free. It is given the
    /// unchecked result, or else the first abort or the mapped exception. It returns what the caller gets, unless an
    /// abort has rejected the caller already. It may call [`Context::uuids`].
    pub fn begin(
        &mut self,
        operation: Operation,
        finish: impl Fn(&mut State, &mut Context, Result<&Value>) -> Result<Value> + 'static,
    ) -> Result<Id> {
        self.admit(&operation)?;
        let id = self.next_id();
        self.emit("begin", id);
        let timeout = |ms| (ms, Error::budget(format!("{} did not finish within {ms} ms", operation.label)));
        let timeout = operation.options.timeout_ms.map(timeout);
        self.operations.insert(id, Pending { operation, timer: None, abort: None, finish: Rc::new(finish) });
        if let Some((ms, reason)) = timeout {
            self.set_deadline(id, ms, reason);
        }
        Ok(id)
    }

    /// Has an operation aborted with `reason` after `ms`, in place of any deadline that it had.
    pub fn set_deadline(&mut self, id: Id, ms: u64, reason: Error) {
        if let Some(earlier) = self.operations.get(&id).and_then(|pending| pending.timer) {
            self.clear_timer(earlier);
        }
        let timer = self.set_timer(ms, reason, move |_, cx, reason| {
            cx.abort(id, reason);
            Ok(())
        });
        self.operations.entry(id).and_modify(|pending| pending.timer = Some(timer));
    }

    /// Fails as [`Context::begin`] would, but changes nothing.
    pub fn admit(&self, Operation { pool, label, options, .. }: &Operation) -> Result<()> {
        if options.aborted {
            return Err(cancelled(label));
        }
        if self.pending(*pool) >= pool.slots {
            let Pool { name, slots } = pool;
            let message = format!("{label} cannot start: all {slots} slots for {name} are held by unsettled work");
            return Err(Error::budget(message).raised());
        }
        Ok(())
    }

    /// Rejects the caller and aborts the callback's signal, unless an earlier abort has. The slot stays held.
    pub fn abort(&mut self, id: Id, reason: Error) {
        let Some(pending) = self.operations.get_mut(&id).filter(|pending| pending.abort.is_none()) else { return };
        let error = pending.abort.insert(reason.raised()).to_value();
        if let Some(timer) = pending.timer {
            self.clear_timer(timer);
        }
        self.emit("abort", object! { "id": id, "error": error });
    }

    /// Aborts each operation that `select` picks, oldest first. The message becomes "`label` was stopped: `message`".
    pub fn abort_where(&mut self, reason: &Error, select: impl Fn(&Operation) -> bool) {
        let selected = self.operations.iter().filter(|(_, pending)| select(&pending.operation));
        let labels: Vec<_> = selected.map(|(id, pending)| (*id, pending.operation.label.clone())).collect();
        for (id, label) in labels {
            self.abort(id, reason.code.error(format!("{label} was stopped: {}", reason.message)));
        }
    }

    pub fn abort_owned(&mut self, owner: Id, reason: &Error) {
        self.abort_where(reason, |operation| operation.owners.contains(&owner));
    }

    /// Why an operation that still holds its slot was aborted, if it was.
    pub fn abort_reason(&self, id: Id) -> Option<&Error> {
        self.operations.get(&id)?.abort.as_ref()
    }

    /// The slots in use, which includes aborted work that has not settled.
    pub fn pending(&self, pool: Pool) -> usize {
        self.operations.values().filter(|pending| pending.operation.pool.name == pool.name).count()
    }

    /// A line for each operation that holds a slot.
    pub fn describe_operations(&self) -> Vec<String> {
        let describe = |Pending { operation: Operation { label, .. }, abort, .. }: &Pending| match abort {
            Some(reason) => format!("{label} was aborted ({}), but its code has not settled", reason.code.as_str()),
            None => format!("{label} is still running"),
        };
        self.operations.values().map(describe).collect()
    }

    pub(super) fn cancel(&mut self, id: Id) {
        if let Some(pending) = self.operations.get(&id) {
            self.abort(id, cancelled(&pending.operation.label));
        }
    }

    pub(super) fn finish(&mut self, state: &mut State, id: Id, outcome: Result<&Value, &Value>) -> Result<Value> {
        let pending = self.operations.remove(&id).ok_or_else(|| Error::invalid("the operation has settled already"))?;
        let Operation { thrower, label, .. } = &pending.operation;
        let outcome = match &pending.abort {
            Some(reason) => Err(reason.clone()),
            None => outcome.map_err(|thrown| thrower.map(thrown, label)),
        };
        let result = pending.finish.clone()(state, self, outcome);
        if let Err(Error { origin: Origin::NeedsUuids(_), .. }) = result {
            self.operations.insert(id, pending);
        } else if let Some(timer) = pending.timer {
            self.clear_timer(timer);
        }
        result
    }
}

fn cancelled(label: &str) -> Error {
    Code::Cancelled.error(format!("{label} was cancelled by its caller")).raised()
}
