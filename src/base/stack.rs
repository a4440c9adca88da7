//! Stacks that grow with the nesting of the source.
//!
//! The stages recurse over trees. The parser records an upper bound on their depth, and the driver runs each later
//! stage within [`with_room`], which switches to a larger stack only for unusually deep nesting.

use std::cell::{Cell, RefCell};
use std::io;
use std::panic::resume_unwind;

use corosensei::stack::{DefaultStack, Stack};

/// The most that any stage uses for one level of nesting, in an unoptimized build.
const BYTES_PER_LEVEL: usize = 6 << 10;
/// Room for the recursion that has a small fixed limit, as in the preprocessor.
const RESERVE: usize = 4 << 20;
/// Enough for the deepest tree that the checker accepts.
const MAX_ROOM: usize = 256 << 20;

thread_local! {
    /// The lowest address of the stack in use, if this module allocated it.
    static LIMIT: Cell<Option<usize>> = const { Cell::new(None) };
    /// This thread's idle stacks. Mapping a new one takes about as long as compiling a small file.
    static IDLE: RefCell<Vec<DefaultStack>> = const { RefCell::new(Vec::new()) };
}

/// The payload with which [`with_room`] unwinds when the address space has no room for a stack.
pub struct AllocationFailed(pub io::Error);

/// Runs `work`, in this thread, on a stack that has room to recurse over `levels` levels of nesting.
#[inline]
pub fn with_room<T>(levels: usize, work: impl FnOnce() -> T) -> T {
    let needed = levels.saturating_mul(BYTES_PER_LEVEL).saturating_add(RESERVE).min(MAX_ROOM);
    let stack_pointer = (&raw const needed).addr();
    if LIMIT.get().is_some_and(|limit| stack_pointer.saturating_sub(limit) >= needed) {
        return work();
    }
    let mut lease = Lease::new(needed);
    corosensei::on_stack(lease.stack.as_mut().expect("a lease keeps its stack until it is dropped"), work)
}

/// A stack in use. Dropping it makes the stack idle, also while unwinding.
struct Lease {
    stack: Option<DefaultStack>,
    outer_limit: Option<usize>,
}

impl Lease {
    fn new(needed: usize) -> Self {
        let is_large_enough = |stack: &mut DefaultStack| stack.base().get() - stack.limit().get() >= needed + RESERVE;
        let idle = IDLE.try_with(|idle| idle.borrow_mut().extract_if(.., is_large_enough).next()).unwrap_or_default();
        // Rounding up bounds the number of sizes, and leaves room for nested calls.
        let size = (needed + RESERVE).next_power_of_two().min(MAX_ROOM + RESERVE);
        let stack = idle.map_or_else(|| DefaultStack::new(size), Ok);
        let stack = stack.unwrap_or_else(|error| resume_unwind(Box::new(AllocationFailed(error))));
        Self { outer_limit: LIMIT.replace(Some(stack.limit().get())), stack: Some(stack) }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        LIMIT.set(self.outer_limit);
        _ = IDLE.try_with(|idle| idle.borrow_mut().extend(self.stack.take()));
    }
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    use super::*;

    /// Uses about 4 KiB for each level.
    fn recurse(levels: usize, at_each_level: fn(&dyn Fn() -> usize) -> usize) -> usize {
        let frame = black_box([1_u8; 2048]);
        if levels == 0 { 0 } else { at_each_level(&|| recurse(levels - 1, at_each_level)) + usize::from(frame[9]) }
    }

    #[test]
    fn there_is_room_for_the_stated_levels() {
        assert_eq!(with_room(20_000, || recurse(20_000, |deeper| deeper())), 20_000);
    }

    #[test]
    fn nested_calls_grow_the_stack() {
        assert_eq!(recurse(20_000, |deeper| with_room(1, deeper)), 20_000);
    }
}
