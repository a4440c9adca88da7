//! A second thread for one compilation.

use std::panic::resume_unwind;
use std::thread;

use super::stack;

/// Runs `there` on a new thread, with room for `levels` levels of nesting, while `here` runs on this one. Returns `None`,
/// having run neither, if there is no second core or no thread can start.
pub fn join<A, B: Send>(levels: usize, here: impl FnOnce() -> A, there: impl FnOnce() -> B + Send) -> Option<(A, B)> {
    if !has_second_core() {
        return None;
    }
    thread::scope(|scope| {
        let other = thread::Builder::new().spawn_scoped(scope, || stack::with_room(levels, there)).ok()?;
        Some((here(), other.join().unwrap_or_else(|panic| resume_unwind(panic))))
    })
}

fn has_second_core() -> bool {
    static CORES: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
    *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from)) > 1
}
