//! Runs independent jobs on all cores.

use std::io::ErrorKind;
use std::thread;

use rayon::iter::{ParallelBridge, ParallelIterator};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Calls `work` for each of `jobs`, starting them in order.
pub fn for_each(jobs: &[usize], work: impl Fn(usize) + Sync) {
    match (jobs.len() > 1).then(pool).flatten() {
        Some(pool) => pool.install(|| jobs.iter().par_bridge().for_each(|&job| work(job))),
        None => jobs.iter().copied().for_each(work),
    }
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
