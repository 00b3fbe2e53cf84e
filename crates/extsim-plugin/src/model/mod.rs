//! The one interface between JavaScript and the rules.

mod context;
mod operation;

pub use context::{Context, Id};
pub use operation::{CallOptions, Operation, Pool, Thrower};

use crate::data::{Field, Value, wire};
use crate::error::Origin;
use crate::{Error, MODULES, Result, object};
use std::any::Any;

/// A module's table of operations: a `match` on the name after the dot.
pub type Dispatch = fn(&str, &mut State, &Args, &mut Context) -> Result<Value>;

/// What stands behind one JavaScript object, such as a host or a clock. It starts empty.
#[derive(Default)]
pub struct Model {
    state: State,
    context: Context,
    extra_module: Option<(&'static str, Dispatch)>,
}

impl Model {
    /// A model that also has the operations of a module outside this crate, such as one that does I/O.
    pub fn with_module(name: &'static str, dispatch: Dispatch) -> Model {
        Model { extra_module: Some((name, dispatch)), ..Model::default() }
    }

    /// Runs an operation such as `host.activate`.
    ///
    /// `request` is the wire text of `[now, uuids, ...arguments]`. The reply is that of `{value, effects}`,
    /// `{error, effects}`, or `{needsUuids}` if the call must be repeated with that many.
    pub fn call(&mut self, operation: &str, request: &str) -> String {
        let reply = match self.dispatch(operation, request) {
            Ok(value) => object! { "value": value },
            Err(Error { origin: Origin::NeedsUuids(count), .. }) => object! { "needsUuids": count },
            Err(error) => object! { "error": error.to_value() },
        };
        let mut text = String::new();
        wire::encode(&mut text, &reply.with("effects", self.context.take_effects()));
        text
    }

    fn dispatch(&mut self, operation: &str, request: &str) -> Result<Value> {
        let request = wire::decode(request);
        let Some([now, uuids, args @ ..]) = request.as_ref().and_then(Value::as_array) else {
            return Err(Error::invalid(format!("the request for {operation} is malformed")));
        };
        let (module, name) = operation.split_once('.').ok_or_else(|| unknown(operation))?;
        let mut modules = MODULES.iter().chain(&self.extra_module);
        let (_, dispatch) = modules.find(|(known, _)| *known == module).ok_or_else(|| unknown(operation))?;
        self.context.enter(now, uuids);
        dispatch(name, &mut self.state, &Args(args), &mut self.context)
    }
}

/// The error for the last arm of a module's `match`.
pub fn unknown(operation: &str) -> Error {
    Error::invalid(format!("extsim has no operation {operation:?}: its native code and its JavaScript do not match"))
}

/// A model's own state, of whatever type its `new` operation put there.
#[derive(Default)]
pub struct State(Option<Box<dyn Any>>);

impl State {
    /// Returns what a `new` operation answers.
    pub fn set<T: Any>(&mut self, state: T) -> Result<Value> {
        self.0 = Some(Box::new(state));
        Ok(Value::Undefined)
    }

    pub fn get<T: Any>(&mut self) -> Result<&mut T> {
        let state = self.0.as_mut().and_then(|state| state.downcast_mut());
        state.ok_or_else(|| Error::invalid(format!("this object is not a {}", std::any::type_name::<T>())))
    }
}

/// A call's arguments.
pub struct Args<'a>(&'a [Value]);

impl<'a> Args<'a> {
    /// The argument at `index`, which errors will call `name`.
    pub fn get(&self, index: usize, name: &'a str) -> Field<'a> {
        Field::new(name, self.0.get(index).unwrap_or(&Value::Undefined))
    }

    /// An [`Id`] that this model gave out.
    pub fn id(&self, index: usize) -> Result<Id> {
        self.get(index, "id").integer(0..=u64::MAX)
    }
}

/// The operations that `core/model.js` calls on every model.
pub(crate) fn dispatch(name: &str, state: &mut State, args: &Args, cx: &mut Context) -> Result<Value> {
    const RUNTIME: [&str; 4] = ["now", "setTimeout", "clearTimeout", "randomUUID"];
    match name {
        "checkRuntime" => {
            let runtime = args.get(0, "runtime").shape(&RUNTIME)?;
            RUNTIME.iter().try_for_each(|name| runtime.get(name).function())?;
        }
        "timerFired" => cx.fire_timer(state, args.id(0)?, None)?,
        "timerRefused" => {
            let refusal = Thrower::Port.map(args.get(1, "error").value, "runtime.setTimeout");
            cx.fire_timer(state, args.id(0)?, Some(refusal))?;
        }
        "cancel" => cx.cancel(args.id(0)?),
        "returned" => return cx.finish(state, args.id(0)?, Ok(args.get(1, "result").value)),
        "threw" => return cx.finish(state, args.id(0)?, Err(args.get(1, "error").value)),
        _ => return Err(unknown(name)),
    }
    Ok(Value::Undefined)
}
