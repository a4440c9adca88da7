//! The entry to the stages, which gives them a stack and catches their panics.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::base::stack::{self, AllocationFailed};

/// A compilation ended without a verdict, through a bug in clspir or for lack of address space.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Crash(String);

/// The nesting for which the first stack has room. It covers nearly all real programs.
const INITIAL_LEVELS: usize = 1024;

/// Runs `work` in this thread, on a stack that the stages can grow.
pub fn on_deep_stack<T>(work: impl FnOnce() -> T) -> Result<T, Crash> {
    catch_unwind(AssertUnwindSafe(|| stack::with_room(INITIAL_LEVELS, work)))
        .map_err(|panic| Crash::from_panic(&*panic))
}

impl Crash {
    fn from_panic(panic: &dyn Any) -> Self {
        if let Some(AllocationFailed(error)) = panic.downcast_ref() {
            return Self(format!("cannot allocate a stack: {error}"));
        }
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
        let crash = on_deep_stack(|| panic!("case {}", std::hint::black_box(1))).unwrap_err();
        assert_eq!(crash.to_string(), "internal error, which is a bug in clspir: case 1");
    }
}
