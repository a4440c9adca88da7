//! Background threads, and the cancellation of their jobs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::{io, thread};

use lsp_server::ErrorCode;

use super::{Result, error};

type Job = Box<dyn FnOnce() + Send>;

/// A thread that runs jobs in order.
pub struct Worker(Sender<Job>);

impl Worker {
    pub fn spawn() -> io::Result<Self> {
        let (sender, jobs) = channel::<Job>();
        thread::Builder::new().spawn(move || jobs.into_iter().for_each(|job| job()))?;
        Ok(Self(sender))
    }

    /// `job` must catch its own panics.
    pub fn submit(&self, job: impl FnOnce() + Send + 'static) {
        self.0.send(Box::new(job)).expect("a worker runs as long as the server");
    }
}

/// A flag that its clones share, and that a job polls.
#[derive(Clone, Default)]
pub struct CancellationToken(Arc<AtomicBool>);

impl CancellationToken {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Fails if the request is cancelled.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(error(ErrorCode::RequestCanceled, "the request was cancelled")) } else { Ok(()) }
    }

    /// Whether a job still holds a clone.
    pub fn is_in_use(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}
