//! Counts the heap. QuickJS's own limit is of no use, since a script can catch the error that it throws.

use super::{own, wrap};
use crate::budget::{Budget, Limit};
use crate::code::BUILT_IN;
use rquickjs::allocator::{Allocator, RustAllocator};
use rquickjs::qjs;
use std::cell::{Cell, RefCell};
use std::ptr::null_mut;
use std::rc::Rc;

/// Room past the limit, for small blocks only, so that the code can reach a place where it can be stopped. There is
/// as much again for stopping it: without memory for the error, the interrupt would throw a `null` that can be caught.
const SLACK: usize = 16 << 20;
const SMALL: usize = 64 << 10;
/// Filling this many bytes of a large block takes about as long as a step.
const BYTES_PER_STEP: usize = 64;
/// How far down the stack to look for a script, past native functions.
const FRAMES: i32 = 8;

pub(super) struct Meter {
    pub budget: Rc<Budget>,
    /// Set while the engine allocates for itself, where failure is not an option.
    pub exempt: Cell<bool>,
    /// The context of the running task, or null.
    pub context: Cell<*mut qjs::JSContext>,
    /// The URLs on the stack when a limit struck. A script may swallow the error, and leave no other trace.
    culprits: RefCell<Vec<qjs::JSAtom>>,
}

impl Meter {
    pub fn new(budget: Rc<Budget>) -> Meter {
        Meter { budget, exempt: Cell::new(false), context: Cell::new(null_mut()), culprits: RefCell::default() }
    }

    pub fn unmetered<T>(&self, make: impl FnOnce() -> T) -> T {
        let before = self.exempt.replace(true);
        let made = make();
        self.exempt.set(before);
        made
    }

    fn admit(&self, more: usize) -> bool {
        let Meter { budget, exempt, .. } = self;
        let (wanted, was_exceeded) = (budget.memory.get().saturating_add(more), budget.is_exceeded());
        if exempt.get() {
            return true;
        } else if wanted > budget.limits.memory {
            budget.exceed(Limit::Memory);
        } else if more > SMALL {
            budget.spend((more / BYTES_PER_STEP) as u64);
        }
        if !budget.is_exceeded() {
            return true;
        }
        if !was_exceeded {
            self.note_culprits();
        }
        let slack = if budget.stopped.get() { 2 * SLACK } else { SLACK };
        more <= SMALL && wanted <= budget.limits.memory.saturating_add(slack)
    }

    /// Says whether any script is on the stack. It only counts references to names, which is safe even in the middle
    /// of an allocation.
    pub fn note_culprits(&self) -> bool {
        let (context, mut culprits) = (self.context.get(), self.culprits.borrow_mut());
        let before = culprits.len();
        if !context.is_null() {
            let urls = (0..FRAMES).map(|level| unsafe { qjs::JS_GetScriptOrModuleName(context, level) });
            culprits.extend(urls.filter(|url| *url != qjs::JS_ATOM_NULL));
        }
        culprits.len() > before
    }

    pub fn end_task(&self) {
        let context = self.context.replace(null_mut());
        for atom in self.culprits.take().into_iter().rev() {
            let url = self.unmetered(|| unsafe {
                let url = own(&wrap(context), qjs::JS_AtomToString(context, atom));
                qjs::JS_FreeAtom(context, atom);
                super::to_string(&url?)
            });
            if let Some(url) = url.ok().filter(|url| !url.starts_with(BUILT_IN)) {
                self.budget.script.replace(Some(url));
            }
        }
    }
}

pub(super) struct Metered(pub Rc<Meter>);

impl Metered {
    fn count(&self, freed: usize, block: *mut u8) -> *mut u8 {
        if !block.is_null() {
            self.0.budget.memory.set(self.0.budget.memory.get() - freed + unsafe { Self::usable_size(block) });
        }
        block
    }
}

// Every block comes from `RustAllocator` and goes back to it.
unsafe impl Allocator for Metered {
    fn alloc(&mut self, size: usize) -> *mut u8 {
        if self.0.admit(size) { self.count(0, RustAllocator.alloc(size)) } else { null_mut() }
    }

    fn calloc(&mut self, count: usize, size: usize) -> *mut u8 {
        if self.0.admit(count.saturating_mul(size)) {
            self.count(0, RustAllocator.calloc(count, size))
        } else {
            null_mut()
        }
    }

    unsafe fn dealloc(&mut self, block: *mut u8) {
        unsafe {
            self.0.budget.memory.set(self.0.budget.memory.get() - Self::usable_size(block));
            RustAllocator.dealloc(block);
        }
    }

    unsafe fn realloc(&mut self, block: *mut u8, size: usize) -> *mut u8 {
        if block.is_null() {
            return self.alloc(size);
        }
        unsafe {
            let old = Self::usable_size(block);
            if size <= old || self.0.admit(size - old) {
                self.count(old, RustAllocator.realloc(block, size))
            } else {
                null_mut()
            }
        }
    }

    unsafe fn usable_size(block: *mut u8) -> usize {
        unsafe { RustAllocator::usable_size(block) }
    }
}
