//! Counts all that a thread allocates, so that a limit can cover what scripts make Rust hold, such as nodes and messages.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;

thread_local!(static BYTES: Cell<isize> = const { Cell::new(0) });

/// Another allocator, with a count. Without it as the `#[global_allocator]`, only JavaScript heaps are limited.
pub struct CountingAllocator<A>(pub A);

/// What this thread has allocated, less what it has freed. Only a difference of two readings means anything.
pub fn thread_bytes() -> isize {
    BYTES.get()
}

fn count(added: usize, removed: usize) {
    BYTES.set(BYTES.get().wrapping_add_unsigned(added).wrapping_sub_unsigned(removed));
}

// Every block comes from the inner allocator and goes back to it.
unsafe impl<A: GlobalAlloc> GlobalAlloc for CountingAllocator<A> {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size(), 0);
        unsafe { self.0.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size(), 0);
        unsafe { self.0.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(0, layout.size());
        unsafe { self.0.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size, layout.size());
        unsafe { self.0.realloc(block, layout, size) }
    }
}
