//! A runtime with its contexts, jobs and callbacks.

use super::allocator::Metered;
use super::{Host, Root, borrow, function, host, module, own, property, ptr, runtime_of, stack, wrap};
use crate::budget::Budget;
use crate::engine::Core;
use crate::realm::RealmData;
use rquickjs::context::intrinsic;
use rquickjs::function::This;
use rquickjs::{Ctx, Error, Function, Object, Result, Value, qjs};
use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::rc::{Rc, Weak};

/// QuickJS calls the interrupt handler once in this many steps.
const POLL_STEPS: u64 = 10_000;
/// How many dropped realms may wait for a collection.
const MAX_RETIRED: usize = 8;
/// Enough stack to read a trace from the deepest frame.
const PROBE_STACK: usize = 256 << 10;

type Intrinsics = (
    intrinsic::Date,
    intrinsic::RegExpCompiler,
    intrinsic::RegExp,
    intrinsic::Json,
    intrinsic::Proxy,
    intrinsic::MapSet,
    intrinsic::TypedArrays,
    intrinsic::Promise,
);

pub(crate) struct Context(rquickjs::Context);

impl Context {
    pub fn ctx(&self) -> Ctx<'_> {
        unsafe { Ctx::from_raw(self.0.as_raw()) }
    }

    pub fn beside<'js>(&self, current: &Ctx<'js>) -> Option<Ctx<'js>> {
        (self.0.get_runtime_ptr() == runtime_of(current)).then(|| unsafe { Ctx::from_raw(self.0.as_raw()) })
    }
}

/// A context that no script can reach, so its `Error` is as QuickJS made it.
struct Probe {
    stack_getter: Root,
    context: Context,
}

pub(crate) struct Runtime {
    /// Null until the first context is made, since rquickjs gives the pointer only through one.
    raw: Cell<*mut qjs::JSRuntime>,
    budget: Rc<Budget>,
    exempt: Rc<Cell<bool>>,
    probe: OnceCell<Probe>,
    /// A private symbol, under which an ordinary object holds its host object.
    host_key: OnceCell<Root>,
    /// We hold a reference to each: other realms can still queue jobs in one, and a job does not keep it alive.
    retired: RefCell<Vec<(*mut qjs::JSContext, Weak<RealmData>)>>,
    collect_at: Cell<usize>,
    /// Last, since the fields above hold values in it.
    runtime: rquickjs::Runtime,
}

impl Runtime {
    pub fn new(budget: Rc<Budget>) -> Runtime {
        let exempt = Rc::new(Cell::new(true));
        let allocator = Metered { budget: budget.clone(), exempt: exempt.clone() };
        let runtime = rquickjs::Runtime::new_with_alloc(allocator).expect("there is memory for a runtime");
        exempt.set(false);
        Runtime {
            raw: Cell::new(null_mut()),
            budget,
            exempt,
            probe: OnceCell::new(),
            host_key: OnceCell::new(),
            retired: RefCell::default(),
            collect_at: Cell::new(MAX_RETIRED),
            runtime,
        }
    }

    fn unmetered<T>(&self, make: impl FnOnce() -> T) -> T {
        let before = self.exempt.replace(true);
        let made = make();
        self.exempt.set(before);
        made
    }

    pub fn context(&self, data: Rc<RealmData>, eval: bool) -> Context {
        self.unmetered(|| {
            let context = rquickjs::Context::custom::<Intrinsics>(&self.runtime).expect("there is memory for a realm");
            let (runtime, context) = (context.get_runtime_ptr(), Context(context));
            unsafe {
                if self.raw.replace(runtime).is_null() {
                    host::register(runtime);
                    function::register(runtime);
                    module::register(runtime);
                    qjs::JS_SetInterruptHandler(runtime, Some(poll), Rc::as_ptr(&self.budget).cast_mut().cast());
                    qjs::JS_SetHostPromiseRejectionTracker(runtime, Some(track_rejection), null_mut());
                }
                if eval {
                    qjs::JS_AddIntrinsicEval(context.0.as_raw().as_ptr());
                }
            }
            host::set_anchor(&context.ctx(), data);
            context
        })
    }

    pub fn retire(&self, context: Context, data: Rc<RealmData>) {
        let raw = unsafe { qjs::JS_DupContext(context.0.as_raw().as_ptr()) };
        self.retired.borrow_mut().push((raw, Rc::downgrade(&data)));
        drop((context, data));
        unsafe { qjs::JS_SetContextOpaque(raw, null_mut()) };
        if self.retired.borrow().len() >= self.collect_at.get() {
            self.collect_garbage();
        }
    }

    /// Call it only between tasks, when no job will run before the references are taken again.
    pub fn collect_garbage(&self) {
        if self.raw.get().is_null() {
            return;
        }
        let mut retired = self.retired.take();
        unsafe {
            retired.iter().for_each(|(context, _)| qjs::JS_FreeContext(*context));
            qjs::JS_RunGC(self.raw.get());
            // A context owns its data, so the one is alive exactly if the other is.
            retired.retain(|(_, data)| data.strong_count() > 0);
            retired.iter().for_each(|(context, _)| _ = qjs::JS_DupContext(*context));
        }
        self.collect_at.set(retired.len() + MAX_RETIRED);
        self.retired.borrow_mut().extend(retired);
    }

    pub fn on_big_stack(&self, body: &mut dyn FnMut()) {
        unsafe {
            stack::run(self.raw.get(), body);
            // The limit is an address on a stack that we have left.
            qjs::JS_SetMaxStackSize(self.raw.get(), 0);
        }
    }

    pub fn has_job(&self) -> bool {
        unsafe { qjs::JS_IsJobPending(self.raw.get()) }
    }

    pub fn run_job(&self, on_error: fn(&Ctx<'_>, Error)) {
        let mut context = null_mut();
        unsafe {
            if qjs::JS_ExecutePendingJob(self.raw.get(), &raw mut context) < 0 {
                on_error(&wrap(context), Error::Exception);
            }
        }
    }

    pub(super) fn host_key<'js>(&self, ctx: &Ctx<'js>, create: bool) -> Option<Value<'js>> {
        if create && self.host_key.get().is_none() {
            let symbol = unsafe { own(ctx, qjs::JS_NewPrivateSymbol(ptr(ctx), c"host".as_ptr())) }.ok()?;
            self.host_key.get_or_init(|| Root::new(&symbol));
        }
        self.host_key.get()?.get(ctx)
    }

    /// Runs `read` with the probe's context and its `stack` getter, even at a limit.
    fn probe<'js, T>(&self, current: &Ctx<'js>, read: impl FnOnce(&Ctx<'js>, Function<'js>) -> Result<T>) -> Result<T> {
        unsafe { stack::allow(self.raw.get(), PROBE_STACK) };
        let result = self.unmetered(|| {
            let probe = self.probe.get_or_init(|| new_probe(&self.runtime).expect("there is memory for a context"));
            let ctx = probe.context.beside(current).ok_or(Error::UnrelatedRuntime)?;
            read(&ctx, probe.stack_getter.get(&ctx).ok_or(Error::UnrelatedRuntime)?.get()?)
        });
        unsafe { stack::allow(self.raw.get(), 0) };
        self.halt_if_exceeded();
        result
    }

    /// With no stack, nothing can be called, so code that swallows the interrupt cannot start over.
    fn halt_if_exceeded(&self) {
        if self.budget.is_exceeded() {
            unsafe {
                qjs::JS_UpdateStackTop(self.raw.get());
                qjs::JS_SetMaxStackSize(self.raw.get(), 1);
            }
        }
    }

    pub fn current_stack(&self, current: &Ctx<'_>) -> Option<String> {
        let stack = self.probe(current, |ctx, getter| {
            super::to_string(&getter.call((This(unsafe { own(ctx, qjs::JS_NewError(ptr(ctx))) }?),))?)
        });
        stack.ok()
    }

    fn record_limit(&self, stack: impl FnOnce() -> Option<String>) {
        if self.budget.stack.borrow().is_none() {
            let stack = stack().filter(|stack| !stack.is_empty());
            self.budget.stack.replace(stack);
        }
    }

    /// Takes the place where the limit struck from an error that it caused, unless that is known.
    pub fn locate_limit(&self, _ctx: &Ctx<'_>, error: &Value<'_>) {
        self.record_limit(|| recorded_stack(error));
    }

    fn stop(&self, ctx: &Ctx<'_>) {
        self.record_limit(|| self.current_stack(ctx));
        self.halt_if_exceeded();
    }

    /// Throws an error that no `catch` or `finally` sees.
    pub fn interrupt(&self, ctx: &Ctx<'_>) -> Error {
        self.stop(ctx);
        unsafe {
            let error = qjs::JS_NewError(ptr(ctx));
            if !qjs::JS_IsException(error) {
                qjs::JS_SetUncatchableError(ptr(ctx), error);
                qjs::JS_Throw(ptr(ctx), error);
            }
        }
        Error::Exception
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        self.retired.take().into_iter().for_each(|(context, _)| unsafe { qjs::JS_FreeContext(context) });
    }
}

fn new_probe(runtime: &rquickjs::Runtime) -> Result<Probe> {
    let context = Context(rquickjs::Context::base(runtime)?);
    let stack_getter = {
        let error: Object = context.ctx().globals().get("Error")?;
        error.set("stackTraceLimit", 32)?;
        Root::new(&property::own_getter(&error.get("prototype")?, "stack").ok_or(Error::Unknown)?)
    };
    Ok(Probe { stack_getter, context })
}

/// What QuickJS recorded when `error` was made.
pub(crate) fn recorded_stack_value<'js>(error: &Value<'js>) -> Result<Value<'js>> {
    let stack =
        Core::of(error.ctx()).runtime.probe(error.ctx(), |_, getter| getter.call::<_, Value>((This(error),)))?;
    Ok(unsafe { borrow(error.ctx(), stack.as_raw()) })
}

pub(crate) fn recorded_stack(error: &Value<'_>) -> Option<String> {
    let stack = recorded_stack_value(Some(error).filter(|error| error.is_error())?).ok()?;
    super::to_string(&Some(stack).filter(Value::is_string)?).ok()
}

unsafe extern "C" fn poll(ctx: *mut qjs::JSContext, budget: *mut c_void) -> c_int {
    let (ctx, budget) = unsafe { (wrap(ctx), &*budget.cast::<Budget>()) };
    // The probe has no anchor. It is never stopped, and its steps are not the script's.
    let Some(realm) = host::try_anchor(&ctx).as_ref().and_then(Host::payload::<RealmData>) else { return 0 };
    if budget.spend(POLL_STEPS) {
        return 0;
    }
    realm.core().runtime.stop(&ctx);
    1
}

/// A rejected promise, and the realm to tell.
pub(crate) struct Rejection {
    promise: Root,
    /// Alive until the task ends, as every context is.
    context: *mut qjs::JSContext,
}

impl Rejection {
    pub fn address(&self) -> usize {
        self.promise.address()
    }

    /// The realm, the promise and the reason.
    pub fn open<'js>(&self, current: &Ctx<'js>) -> Option<(Ctx<'js>, Value<'js>, Value<'js>)> {
        let promise = self.promise.get(current)?;
        unsafe {
            let ctx = wrap(self.context);
            let reason = own(&ctx, qjs::JS_PromiseResult(self.context, promise.as_raw())).ok()?;
            Some((ctx, promise, reason))
        }
    }
}

unsafe extern "C" fn track_rejection(
    context: *mut qjs::JSContext,
    promise: qjs::JSValue,
    _reason: qjs::JSValue,
    handled: bool,
    _: *mut c_void,
) {
    let ctx = unsafe { wrap(context) };
    let (core, promise) = (Core::of(&ctx), Root::new(&unsafe { borrow(&ctx, promise) }));
    if handled {
        let _freed_after_the_borrow = core.rejections.borrow_mut().remove(promise.address());
    } else {
        core.rejections.borrow_mut().add(promise.address(), Rejection { promise, context });
    }
}
