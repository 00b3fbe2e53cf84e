//! Counts the heap. QuickJS's own limit is of no use, since a script can catch the error that it throws.

use crate::budget::{Budget, Limit};
use rquickjs::allocator::{Allocator, RustAllocator};
use std::cell::Cell;
use std::ptr::null_mut;
use std::rc::Rc;

/// Room past the limit for the error and its stack, and so that small allocations never fail.
const SLACK: usize = 16 << 20;

pub(super) struct Metered {
    pub budget: Rc<Budget>,
    /// Set while the engine allocates for itself, where failure is not an option.
    pub exempt: Rc<Cell<bool>>,
}

impl Metered {
    fn admit(&self, more: usize) -> bool {
        let (wanted, limit) = (self.budget.memory.get().saturating_add(more), self.budget.limits.memory);
        if wanted > limit {
            self.budget.exceed(Limit::Memory);
        }
        wanted <= limit.saturating_add(SLACK) || self.exempt.get()
    }

    fn count(&self, freed: usize, block: *mut u8) -> *mut u8 {
        if !block.is_null() {
            self.budget.memory.set(self.budget.memory.get() - freed + unsafe { Self::usable_size(block) });
        }
        block
    }
}

// Every block comes from `RustAllocator` and goes back to it.
unsafe impl Allocator for Metered {
    fn alloc(&mut self, size: usize) -> *mut u8 {
        if self.admit(size) { self.count(0, RustAllocator.alloc(size)) } else { null_mut() }
    }

    fn calloc(&mut self, count: usize, size: usize) -> *mut u8 {
        if self.admit(count.saturating_mul(size)) {
            self.count(0, RustAllocator.calloc(count, size))
        } else {
            null_mut()
        }
    }

    unsafe fn dealloc(&mut self, block: *mut u8) {
        unsafe {
            self.budget.memory.set(self.budget.memory.get() - Self::usable_size(block));
            RustAllocator.dealloc(block);
        }
    }

    unsafe fn realloc(&mut self, block: *mut u8, size: usize) -> *mut u8 {
        if block.is_null() {
            return self.alloc(size);
        }
        unsafe {
            let old = Self::usable_size(block);
            if size <= old || self.admit(size - old) {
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
