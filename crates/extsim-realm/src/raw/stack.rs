//! A stack of our own, so that recursion goes equally deep on every thread, and never past the real end.

use corosensei::stack::DefaultStack;
use rquickjs::qjs;
use std::cell::{Cell, RefCell};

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
    struct Restore(usize);
    impl Drop for Restore {
        fn drop(&mut self) {
            FLOOR.set(self.0);
        }
    }
    let _restore = Restore(FLOOR.get());
    let spare = STACKS.try_with(|stacks| stacks.borrow_mut().pop()).ok().flatten();
    let mut stack = spare.unwrap_or_else(|| DefaultStack::new(SIZE).expect("there is address space for a stack"));
    corosensei::on_stack(&mut stack, || {
        FLOOR.set(position() - USABLE);

        body();
    });
    let _ = STACKS.try_with(|stacks| stacks.borrow_mut().push(stack));
}
