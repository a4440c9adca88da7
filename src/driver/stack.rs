//! Room for the stages to recurse, and a net under them.

use std::any::Any;
use std::cell::Cell;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use corosensei::stack::DefaultStack;

/// Enough for the deepest tree that the parser and checker accept. Only the pages that are touched take memory.
const STACK_SIZE: usize = 256 << 20;

thread_local! {
    /// The stack of this thread's last compilation. Mapping a new one takes about as long as compiling a small file.
    static SPARE: Cell<Option<DefaultStack>> = const { Cell::new(None) };
}

/// A compilation ended without a verdict, through a bug in clspir or for want of address space.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Crash(String);

/// Runs `work` on a stack that is deep enough for every stage, in this thread.
pub fn on_deep_stack<T>(work: impl FnOnce() -> T) -> Result<T, Crash> {
    let spare = SPARE.try_with(Cell::take).unwrap_or_default();
    let stack = spare.map_or_else(|| DefaultStack::new(STACK_SIZE), Ok);
    let mut stack = stack.map_err(|error| Crash(format!("cannot reserve a stack: {error}")))?;
    let result = corosensei::on_stack(&mut stack, || catch_unwind(AssertUnwindSafe(work)));
    _ = SPARE.try_with(|spare| spare.set(Some(stack)));
    result.map_err(|panic| Crash::from_panic(&*panic))
}

impl Crash {
    fn from_panic(panic: &dyn Any) -> Self {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Self(format!("internal error, which is a bug in clspir: {}", message.unwrap_or("no message")))
    }
}

impl fmt::Display for Crash {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Crash {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let crash = on_deep_stack(|| panic!("slip {}", std::hint::black_box(1))).unwrap_err();
        assert_eq!(crash.to_string(), "internal error, which is a bug in clspir: slip 1");
    }

    #[test]
    fn recursion_goes_deeper_than_in_a_thread() {
        fn depth(left: u32) -> u32 {
            let frame = std::hint::black_box([1; 256]);
            if left == 0 { 0 } else { depth(left - 1) + std::hint::black_box(&frame)[0] }
        }
        assert_eq!(on_deep_stack(|| depth(20_000)), Ok(20_000));
    }
}
