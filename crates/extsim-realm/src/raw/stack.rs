//! A stack of our own, so that recursion goes equally deep on every thread, and never past the real end.

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, Yielder};
use rquickjs::qjs;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

const SIZE: usize = 16 << 20;
/// What JavaScript may use. The rest is for native code that it calls from its deepest frame.
const USABLE: usize = 8 << 20;

thread_local! {
    /// Kept between tasks, since mapping a stack costs more than most tasks do.
    static STACKS: RefCell<Vec<DefaultStack>> = const { RefCell::new(Vec::new()) };
    /// The lowest address that JavaScript may use on the current stack.
    static FLOOR: Cell<usize> = const { Cell::new(0) };
}

fn position() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

pub(super) fn is_exhausted() -> bool {
    position() < FLOOR.get()
}

/// Lets `runtime` use the rest of our stack, and says how much that is.
///
/// # Safety
/// `runtime` is alive.
pub(super) unsafe fn start_here(runtime: *mut qjs::JSRuntime) -> usize {
    let size = position().saturating_sub(FLOOR.get()).max(1);
    unsafe {
        qjs::JS_UpdateStackTop(runtime);
        qjs::JS_SetMaxStackSize(runtime, size as _);
    }
    size
}

/// Runs `body` on our stack. Engines that call each other share one, so that each one's limit stays a true address.
pub(super) fn run(body: &mut dyn FnMut()) {
    if FLOOR.get() == 0 { run_on_new(body) } else { body() }
}

/// Runs `body`, which enters no running engine, on an empty stack.
pub(super) fn run_on_new(body: &mut dyn FnMut()) {
    let _restore = RestoreFloor(FLOOR.get());
    let mut stack = take_stack();
    corosensei::on_stack(&mut stack, || {
        FLOOR.set(position() - USABLE);

        body();
    });
    give_back(stack);
}

struct RestoreFloor(usize);

impl Drop for RestoreFloor {
    fn drop(&mut self) {
        FLOOR.set(self.0);
    }
}

fn take_stack() -> DefaultStack {
    let spare = STACKS.try_with(|stacks| stacks.borrow_mut().pop()).ok().flatten();
    spare.unwrap_or_else(|| DefaultStack::new(SIZE).expect("there is address space for a stack"))
}

fn give_back(stack: DefaultStack) {
    let _ = STACKS.try_with(|stacks| stacks.borrow_mut().push(stack));
}

/// Code that can stop in the middle of a task, to trade a message with its caller. The caller is then back on its own
/// stack, where it may call into another engine, such as V8. Nothing else may enter the task's engine meanwhile.
pub struct Fiber(Option<Coroutine<Option<String>, String, ()>>);

/// The running end of a [`Fiber`].
#[derive(Clone)]
pub struct Suspender {
    yielder: Weak<*const Yielder<Option<String>, String>>,
    floor: usize,
}

impl Fiber {
    /// `body` starts at the first [`resume`](Fiber::resume), and is given its message.
    pub fn new(body: impl FnOnce(Suspender, String) + 'static) -> Fiber {
        Fiber(Some(Coroutine::with_stack(take_stack(), |yielder, first: Option<String>| {
            FLOOR.set(position() - USABLE);
            let alive = Rc::new(std::ptr::from_ref(yielder));
            if let Some(first) = first {
                body(Suspender { yielder: Rc::downgrade(&alive), floor: FLOOR.get() }, first);
            }
        })))
    }

    /// Runs until the body suspends, and gives its message. `None` once the body has ended.
    pub fn resume(&mut self, message: String) -> Option<String> {
        self.switch(Some(message))
    }

    fn switch(&mut self, message: Option<String>) -> Option<String> {
        let _restore = RestoreFloor(FLOOR.get());
        let answer = self.0.as_mut().filter(|coroutine| !coroutine.done())?.resume(message).as_yield();
        if answer.is_none() {
            give_back(self.0.take()?.into_stack());
        }
        answer
    }
}

/// QuickJS's frames cannot be unwound, so the body runs to its end.
impl Drop for Fiber {
    fn drop(&mut self) {
        while self.switch(None).is_some() {}
    }
}

impl Suspender {
    /// Hands `message` to the fiber's caller, and waits for the next one. `None` asks the body to end.
    ///
    /// # Panics
    /// Anywhere but on its own fiber.
    pub fn suspend(&self, message: String) -> Option<String> {
        let yielder = self.yielder.upgrade().filter(|_| FLOOR.get() == self.floor);
        let yielder = *yielder.expect("a fiber suspends only itself");
        let _restore = RestoreFloor(self.floor);
        // The body has not ended, and no other live stack has this floor.
        unsafe { &*yielder }.suspend(message)
    }
}
