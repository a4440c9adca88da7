//! Runs independent jobs on all cores.

use std::io::ErrorKind;
use std::sync::LazyLock;
use std::thread;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(pool);

/// What `work` makes of each of `items`. A thread goes through adjacent items, and takes over a part of another's when
/// it runs out.
pub fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    match pool_for(items.len()) {
        Some(pool) => pool.install(|| items.par_iter().with_max_len(1).map(&work).collect()),
        None => items.iter().map(work).collect(),
    }
}

/// How many threads work on `count` items.
pub fn threads(count: usize) -> usize {
    pool_for(count).map_or(1, |pool| pool.current_num_threads().min(count))
}

fn pool_for(count: usize) -> Option<&'static ThreadPool> {
    if count > 1 { POOL.as_ref() } else { None }
}

/// Under a limit on threads or address space, half of the threads that could start, which leaves room for their work.
fn pool() -> Option<ThreadPool> {
    // Zero asks for one a core, or for `RAYON_NUM_THREADS`.
    let (mut count, most) = (0, most_threads());
    loop {
        let mut started = Vec::new();
        let builder = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|worker| {
            if started.len() >= most {
                return Err(ErrorKind::OutOfMemory.into());
            }
            started.push(thread::Builder::new().spawn(|| worker.run())?);
            Ok(())
        });
        if let Ok(pool) = builder.build() {
            return Some(pool);
        }
        count = started.len() / 2;
        started.into_iter().for_each(|thread| _ = thread.join());
        if count < 2 {
            return None;
        }
    }
}

/// How many threads fit under `ulimit -v`. They take their address space only as they work, too late to start fewer.
#[cfg(target_os = "linux")]
fn most_threads() -> usize {
    /// glibc reserves twice 64 MiB to align a thread's heap, and a compilation needs a stack.
    const BYTES_PER_THREAD: u64 = 160 << 20;
    let limit = rustix::process::getrlimit(rustix::process::Resource::As).current;
    limit.map_or(usize::MAX, |limit| (limit / BYTES_PER_THREAD) as usize)
}

#[cfg(not(target_os = "linux"))]
fn most_threads() -> usize {
    usize::MAX
}
