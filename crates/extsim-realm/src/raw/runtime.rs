//! A runtime with its contexts and jobs.

use super::allocator::{Meter, Metered};
use super::probe::{Probe, forget_throw_stack};
use super::{Root, function, host, interrupt, module, own, ptr, rejection, runtime_of, stack, wrap};
use crate::budget::Budget;
use crate::realm::RealmData;
use rquickjs::context::intrinsic;
use rquickjs::{Ctx, Error, Value, qjs};
use std::cell::{Cell, OnceCell, RefCell};
use std::ptr::null_mut;
use std::rc::{Rc, Weak};

/// How many dropped realms may wait for a collection.
const MAX_RETIRED: usize = 8;

/// Most engines end before they have this much, and so are never searched for cycles.
const FIRST_COLLECTION_BYTES: usize = 2 << 20;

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

pub(crate) struct Context(pub(super) rquickjs::Context);

impl Context {
    pub fn ctx(&self) -> Ctx<'_> {
        unsafe { Ctx::from_raw(self.0.as_raw()) }
    }

    pub fn beside<'js>(&self, current: &Ctx<'js>) -> Option<Ctx<'js>> {
        (self.0.get_runtime_ptr() == runtime_of(current)).then(|| unsafe { Ctx::from_raw(self.0.as_raw()) })
    }
}

pub(crate) struct Runtime {
    /// Null until the first context is made, since rquickjs gives the pointer only through one.
    pub(super) raw: Cell<*mut qjs::JSRuntime>,
    pub(super) meter: Rc<Meter>,
    pub(super) probe: OnceCell<Probe>,
    /// How much stack the running task may use.
    stack_size: Cell<usize>,
    /// How often the interrupt handler has let code run on past a limit, to learn where it is.
    pub(super) reprieves: Cell<u32>,
    /// A private symbol, under which an ordinary object holds its host object.
    host_key: OnceCell<Root>,
    /// The contexts of the realms that are not dropped.
    pub(super) open: RefCell<Vec<*mut qjs::JSContext>>,
    /// We hold a reference to each: other realms can still queue jobs in one, and a job does not keep it alive.
    retired: RefCell<Vec<(*mut qjs::JSContext, Weak<RealmData>)>>,
    collect_at: Cell<usize>,
    /// Last, since the fields above hold values in it.
    pub(super) runtime: rquickjs::Runtime,
}

impl Runtime {
    pub fn new(budget: Rc<Budget>) -> Runtime {
        let meter = Rc::new(Meter::new(budget));
        let runtime = meter.unmetered(|| rquickjs::Runtime::new_with_alloc(Metered(meter.clone())));
        Runtime {
            raw: Cell::new(null_mut()),
            meter,
            probe: OnceCell::new(),
            stack_size: Cell::new(0),
            reprieves: Cell::new(0),
            host_key: OnceCell::new(),
            open: RefCell::default(),
            retired: RefCell::default(),
            collect_at: Cell::new(MAX_RETIRED),
            runtime: runtime.expect("there is memory for a runtime"),
        }
    }

    pub fn context(&self, data: RealmData, eval: bool) -> Context {
        self.meter.unmetered(|| {
            let context = rquickjs::Context::custom::<Intrinsics>(&self.runtime).expect("there is memory for a realm");
            let (runtime, context) = (context.get_runtime_ptr(), Context(context));
            unsafe {
                if self.raw.replace(runtime).is_null() {
                    qjs::JS_SetGCThreshold(runtime, FIRST_COLLECTION_BYTES as _);
                    host::register(runtime);
                    function::register(runtime);
                    module::register(runtime);
                    qjs::JS_SetInterruptHandler(runtime, Some(interrupt::poll), null_mut());
                    qjs::JS_SetHostPromiseRejectionTracker(runtime, Some(rejection::track), null_mut());
                }
                if eval {
                    qjs::JS_AddIntrinsicEval(context.0.as_raw().as_ptr());
                }
            }
            host::set_anchor(&context.ctx(), Rc::new(data));
            self.open.borrow_mut().push(ptr(&context.ctx()));
            context
        })
    }

    pub fn retire(&self, context: Context) {
        let raw = unsafe { qjs::JS_DupContext(context.0.as_raw().as_ptr()) };
        self.open.borrow_mut().retain(|open| *open != raw);
        self.retired.borrow_mut().push((raw, Rc::downgrade(&RealmData::of(&context.ctx()))));
        drop(context);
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

    /// Runs the whole of a task that enters `ctx`.
    pub fn run_task(&self, ctx: &Ctx<'_>, body: &mut dyn FnMut()) {
        struct End<'a>(&'a Runtime);
        impl Drop for End<'_> {
            fn drop(&mut self) {
                // The limit is an address on a stack that we have left.
                unsafe { qjs::JS_SetMaxStackSize(self.0.raw.get(), 0) };
                self.0.meter.end_task();
            }
        }
        let _end = End(self);
        self.meter.context.set(ptr(ctx));
        forget_throw_stack(ctx);
        stack::run(&mut || {
            self.stack_size.set(unsafe { stack::start_here(self.raw.get()) });
            body();
        });
    }

    /// Gives the running task its stack, and `extra`. A stopped one gets none, so nothing can be called, and code that
    /// swallows the interrupt cannot start over.
    pub(super) fn limit_stack(&self, extra: usize) {
        let size = if extra == 0 && self.meter.budget.stopped.get() { 1 } else { self.stack_size.get() + extra };
        unsafe { qjs::JS_SetMaxStackSize(self.raw.get(), size as _) };
    }

    pub fn has_job(&self) -> bool {
        unsafe { qjs::JS_IsJobPending(self.raw.get()) }
    }

    pub fn run_job(&self, on_error: fn(&Ctx<'_>, Error)) {
        unsafe {
            let mut context = qjs::JS_GetPendingJobContext(self.raw.get());
            if context.is_null() {
                return;
            }
            forget_throw_stack(&wrap(context));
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
}

impl Drop for Runtime {
    fn drop(&mut self) {
        self.retired.take().into_iter().for_each(|(context, _)| unsafe { qjs::JS_FreeContext(context) });
    }
}
