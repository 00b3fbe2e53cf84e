//! Reading stack traces, whatever a script has done to `Error`.

use super::{Context, Root, Runtime, borrow, call, own, property, ptr, to_string};
use crate::engine::Core;
use rquickjs::{Ctx, Error, Object, Result, Value, qjs};

/// Enough stack to read a trace from the deepest frame.
const HEADROOM: usize = 256 << 10;

/// A context that no script can reach, so its `Error` is as QuickJS made it.
pub(super) struct Probe {
    stack_getter: Root,
    context: Context,
}

impl Probe {
    fn new(runtime: &rquickjs::Runtime) -> Result<Probe> {
        let context = Context(rquickjs::Context::base(runtime)?);
        let stack_getter = {
            let error: Object = context.ctx().globals().get("Error")?;
            error.set("stackTraceLimit", 32)?;
            Root::new(&property::own_getter(&error.get("prototype")?, "stack").ok_or(Error::Unknown)?)
        };
        Ok(Probe { stack_getter, context })
    }
}

impl Runtime {
    /// The stack that QuickJS recorded for `error`, or else the current one. It works at any limit.
    fn read_stack<'js>(&self, current: &Ctx<'js>, error: Option<&Value<'js>>) -> Result<Value<'js>> {
        self.limit_stack(HEADROOM);
        let stack = self.meter.unmetered(|| {
            let probe = self.probe.get_or_init(|| Probe::new(&self.runtime).expect("there is memory for a context"));
            let ctx = probe.context.beside(current).ok_or(Error::UnrelatedRuntime)?;
            let getter = probe.stack_getter.get(&ctx).ok_or(Error::UnrelatedRuntime)?;
            let error = error.cloned().map_or_else(|| unsafe { own(&ctx, qjs::JS_NewError(ptr(&ctx))) }, Ok)?;
            Ok(unsafe { borrow(current, call(&getter, &error, &[])?.as_raw()) })
        });
        self.limit_stack(0);
        stack
    }

    pub fn current_stack(&self, current: &Ctx<'_>) -> Option<String> {
        text(self.read_stack(current, None).ok()?)
    }
}

fn text(stack: Value<'_>) -> Option<String> {
    to_string(&Some(stack).filter(Value::is_string)?).ok()
}

/// What QuickJS recorded when `error` was made: frames alone, or what `Error.prepareStackTrace` returned.
pub(crate) fn recorded_stack_value<'js>(error: &Value<'js>) -> Result<Value<'js>> {
    Core::of(error.ctx()).runtime.read_stack(error.ctx(), Some(error))
}

pub(crate) fn recorded_stack(error: &Value<'_>) -> Option<String> {
    text(recorded_stack_value(Some(error).filter(|error| error.is_error())?).ok()?)
}

/// The stack at the first `throw` or `new Error` since the last `catch`. QuickJS gives it out only through the entry
/// point of its own shell, which reports a thrown string this way.
fn take<'js>(ctx: &Ctx<'js>) -> Result<Value<'js>> {
    const ERROR_BACK_TRACE: std::ffi::c_int = 2;
    let mut stack = qjs::JS_UNDEFINED;
    unsafe {
        qjs::js_std_cmd(ERROR_BACK_TRACE, ptr(ctx), &raw mut stack);
        own(ctx, stack)
    }
}

pub(crate) fn take_throw_stack(ctx: &Ctx<'_>) -> Option<String> {
    text(take(ctx).ok()?)
}

pub(super) fn forget_throw_stack(ctx: &Ctx<'_>) {
    drop(take(ctx));
}
