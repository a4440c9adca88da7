//! Runs independent jobs on all cores.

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
    let mut count = 0;
    loop {
        let mut started = Vec::new();
        let builder = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|worker| {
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
