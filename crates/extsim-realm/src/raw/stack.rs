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

/// Lets `runtime` use the rest of the current stack.
///
/// # Safety
/// `runtime` is alive.
pub(super) unsafe fn allow(runtime: *mut qjs::JSRuntime, extra: usize) {
    unsafe {
        qjs::JS_UpdateStackTop(runtime);
        qjs::JS_SetMaxStackSize(runtime, (position().saturating_sub(FLOOR.get()) + extra).max(1) as _);
    }
}

/// Runs `body` on an empty stack.
///
/// # Safety
/// `runtime` is alive, and not running.
pub(super) unsafe fn run(runtime: *mut qjs::JSRuntime, body: &mut dyn FnMut()) {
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
        unsafe { allow(runtime, 0) };
        body();
    });
    let _ = STACKS.try_with(|stacks| stacks.borrow_mut().push(stack));
}
