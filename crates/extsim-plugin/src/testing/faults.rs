//! The fault controller: what each of the kernel's faults means to a plugin, and which calls are in flight.

use super::{Lifetime, clock, ensure_not_aborted, leaks};
use crate::constants::{TEST_FAULTS, TEST_LIMITS};
use crate::data::{Field, Value};
use crate::model::{Args, Context, Id, State, unknown};
use crate::{Code, Error, Result, object};
use extsim_kernel::{Fault, Faults, Ledger, Resource, ResourceKind, Ticket};
use std::collections::BTreeMap;

pub(crate) fn dispatch(name: &str, state: &mut State, args: &Args, cx: &mut Context) -> Result<Value> {
    if name == "new" {
        return state.set(FaultController::default());
    }
    let faults = state.get::<FaultController>()?;
    Ok(match name {
        "enqueue" => faults.enqueue(args.get(0, "fault").value)?.into(),
        "begin" => {
            args.get(1, "callback").function()?;
            faults.begin(args.get(0, "operation").key()?, &args.get(2, "options"), cx)?
        }
        "wake" => {
            faults.wake(Ticket(args.id(0)?), None, cx);
            Value::Undefined
        }
        "resume" => {
            ensure_not_aborted(&args.get(1, "signal"), args.get(0, "operation").key()?)?;
            faults.lifetime.check()?.into()
        }
        "end" => {
            faults.calls.close(Ticket(args.id(0)?));
            Value::Undefined
        }
        "events" => faults.events(args.get(0, "values").value, args.get(1, "options").value)?,
        "inspect" => object! { "queued": faults.faults.queued(), "pending": faults.calls.len() },
        "describeOpen" => leaks::describe(faults.calls.iter().map(|(_, call)| call)),
        "dispose" => {
            faults.dispose(cx);
            Value::Undefined
        }
        _ => return Err(unknown(name)),
    })
}

struct FaultController {
    faults: Faults<Value>,
    calls: Ledger,
    /// The calls that a fault holds up, each with its timer unless it was dropped.
    waiting: BTreeMap<Ticket, Option<Id>>,
    lifetime: Lifetime,
}

impl Default for FaultController {
    fn default() -> FaultController {
        let lifetime = Lifetime::new("the fault controller");
        FaultController { faults: Faults::default(), calls: Ledger::default(), waiting: BTreeMap::new(), lifetime }
    }
}

impl FaultController {
    fn enqueue(&mut self, fault: &Value) -> Result<()> {
        self.lifetime.check()?;
        let shape = Field::new("fault", fault).shape(&["operation", "kind", "delayMs", "value"])?;
        let operation = shape.get("operation").key()?;
        let kind = shape.get("kind").one_of(TEST_FAULTS)?;
        for (key, owner) in [("delayMs", "delay"), ("value", "corrupt")] {
            let (field, wanted) = (shape.get(key), kind == owner);
            let problem = if wanted { "is required for" } else { "is only for" };
            field.ensure(field.value.is_undefined() != wanted, format!("{problem} a fault of kind {owner}"))?;
        }
        let fault = match kind {
            "delay" => Fault::Delay(clock::delay(&shape.get("delayMs"))?),
            "deny" => Fault::Deny,
            "disconnect" => Fault::Disconnect,
            "drop" => Fault::Drop,
            "corrupt" => Fault::Corrupt(shape.get("value").json()?.clone()),
            _ => Fault::Exhaust,
        };
        if self.faults.queued() >= TEST_LIMITS.faults {
            return Err(Error::invalid(format!("{} faults are already queued", TEST_LIMITS.faults)));
        }
        self.faults.enqueue(operation, fault);
        Ok(())
    }

    /// Takes the operation's oldest fault, and gives `{id, answer?}`. The call is pending until `end`. If it has to
    /// wait, the effect `wait` says so and `wake` ends that.
    fn begin(&mut self, operation: &str, options: &Field, cx: &mut Context) -> Result<Value> {
        self.lifetime.check()?;
        ensure_not_aborted(&options.options(&["signal"])?.get("signal"), operation)?;
        if self.calls.len() >= TEST_LIMITS.pending {
            let problem = format!("{operation} cannot start: {} fixture calls are pending", TEST_LIMITS.pending);
            return Err(Error::budget(problem));
        }
        let injected = |code: Code, what: &str| Err(code.error(format!("{operation} {what} (an injected fault)")));
        let mut open = |state: &str| {
            self.calls.open(Resource::new(ResourceKind::Operation).detail(format!("{operation}, {state}")))
        };
        let (call, delay) = match self.faults.take(operation) {
            None => return Ok(object! { "id": open("running").0 }),
            Some(Fault::Corrupt(value)) => return Ok(object! { "id": open("corrupted").0, "answer": value }),
            Some(Fault::Deny) => return injected(Code::PermissionDenied, "was denied"),
            Some(Fault::Disconnect) => return injected(Code::CapabilityUnavailable, "is disconnected"),
            Some(Fault::Exhaust) => return injected(Code::BudgetExceeded, "is out of quota"),
            Some(Fault::Delay(delay)) => (open("delayed by a fault"), Some(delay)),
            Some(Fault::Drop) => (open("dropped by a fault"), None),
        };
        cx.emit("wait", call.0);
        let timer = delay.map(|delay| {
            let elapsed = Error::budget("the delay has passed");
            cx.set_timer(delay.as_millis() as u64, elapsed.clone(), move |state, cx, reason| {
                // Any other reason is the runtime's refusal to set the timer.
                state.get::<FaultController>()?.wake(call, Some(reason).filter(|reason| *reason != elapsed), cx);
                Ok(())
            })
        });
        self.waiting.insert(call, timer);
        Ok(object! { "id": call.0 })
    }

    /// Ends a wait. Unless it failed, the call then asks `resume` whether it may go on.
    fn wake(&mut self, call: Ticket, failure: Option<Error>, cx: &mut Context) {
        let Some(timer) = self.waiting.remove(&call) else { return };
        if let Some(timer) = timer {
            cx.clear_timer(timer);
        }
        cx.emit("wake", object! { "id": call.0, "error": failure.as_ref().map(Error::to_value) });
    }

    /// A list of events as an unreliable channel would deliver it.
    fn events(&self, values: &Value, options: &Value) -> Result<Value> {
        self.lifetime.check()?;
        let values = Field::new("values", values).array(0..=TEST_LIMITS.faults)?;
        let mut events = values.iter().map(|value| value.json().cloned()).collect::<Result<Vec<_>>>()?;
        let options = Field::new("options", options).options(&["duplicate", "drop", "reverse"])?;
        let index = |field: &Field| match values.len().checked_sub(1) {
            Some(last) => field.integer(0..=last),
            None => Err(field.invalid("names an index, but the list is empty")),
        };
        if let Some(index) = options.maybe("duplicate", index)? {
            events.insert(index, events[index].clone());
        }
        if let Some(index) = options.maybe("drop", index)? {
            events.remove(index);
        }
        if options.maybe("reverse", Field::boolean)? == Some(true) {
            events.reverse();
        }
        Ok(events.into())
    }

    fn dispose(&mut self, cx: &mut Context) {
        self.lifetime.end();
        self.faults.clear();
        while let Some((&call, _)) = self.waiting.first_key_value() {
            self.wake(call, self.lifetime.check().err(), cx);
        }
    }
}
