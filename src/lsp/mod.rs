//! The language server.
//!
//! The main thread applies edits and answers the requests that typing waits for. Anything that can be slow runs on a
//! worker, against an immutable [`Snapshot`] of the documents, and can be cancelled. Each kind of work has its own
//! worker, so that none waits for another: checking documents, completing an early check, checking a header through its
//! remaining includers, the analyses for hover and code lenses, and searching the project.
//!
//! | Module | Job |
//! |---|---|
//! | `transport`, `dispatch`, `capabilities` | Messages, their routing, and what the client supports. |
//! | `documents`, `changes`, `lines`, `overlay` | The open documents, and the disk with them laid over it. |
//! | `programs`, `region` | Which programs compile a file, and where its OpenCL C is. |
//! | `check`, `clean`, `early`, `diagnostics` | Checking documents, and publishing the findings. |
//! | `invalidate` | What a change to a document or to the disk makes stale. |
//! | `snapshot`, `search`, `handlers` | Semantic models, and the requests that query them. |

mod capabilities;
mod changes;
mod check;
mod clean;
mod diagnostics;
mod dispatch;
mod documents;
mod early;
mod handlers;
mod invalidate;
mod lines;
mod overlay;
mod programs;
mod region;
mod search;
mod snapshot;
mod transport;
mod uri;
mod worker;

use std::path::PathBuf;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use lsp_server::{ErrorCode, Notification, Response, ResponseError};

use self::check::{Check, CheckResult};
use self::snapshot::Snapshot;
use self::transport::PendingRequest;
use self::worker::Worker;
use crate::base::OrderedMap;
use crate::driver::{Crash, on_deep_stack};
use crate::project::{self, Overrides};
use crate::source::FileProvider;

/// How often an idle server looks for changes to the files that it has read.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

type Result<T> = std::result::Result<T, ResponseError>;

/// What the main thread waits for.
enum Event {
    Request(PendingRequest),
    Notification(Notification),
    Response(Response),
    Checked(Box<CheckResult>),
    /// A change to these files has altered an include graph.
    IncludesChanged(Vec<PathBuf>),
    InputClosed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

struct Server {
    phase: Phase,
    /// The current state. A worker gets a clone.
    state: Snapshot,
    /// One for each open document.
    checks: OrderedMap<PathBuf, Check>,
    published: diagnostics::Published,
    events: Sender<Event>,
    check_worker: Worker,
    lint_worker: Worker,
    includer_worker: Worker,
    analysis_worker: Worker,
    search_worker: Worker,
}

/// Serves on standard input and output, and tells whether the client asked for a shutdown before it left.
pub fn serve(overrides: Overrides, disk: Arc<dyn FileProvider + Send>) -> std::io::Result<bool> {
    let (events, inbox) = channel();
    transport::spawn_reader(events.clone())?;
    let mut server = Server {
        phase: Phase::Starting,
        state: Snapshot::new(overrides, disk),
        checks: OrderedMap::default(),
        published: Default::default(),
        events,
        check_worker: Worker::spawn()?,
        lint_worker: Worker::spawn()?,
        includer_worker: Worker::spawn()?,
        analysis_worker: Worker::spawn()?,
        search_worker: Worker::spawn()?,
    };
    loop {
        let event = match inbox.recv_timeout(POLL_INTERVAL) {
            Ok(Event::InputClosed) | Err(RecvTimeoutError::Disconnected) => break,
            Ok(Event::Notification(notification)) if notification.method == "exit" => break,
            event => event.ok(),
        };
        if let Err(error) = catch_crash(|| server.handle(event)) {
            transport::log_error(error.message);
        }
    }
    Ok(server.phase == Phase::ShutDown)
}

impl Server {
    /// `None` means that the server has been idle for the [`POLL_INTERVAL`].
    fn handle(&mut self, event: Option<Event>) -> Result<()> {
        match event {
            Some(Event::Request(request)) => self.dispatch_request(request),
            _ if self.phase != Phase::Running => {}
            Some(Event::Notification(notification)) => self.dispatch_notification(notification)?,
            Some(Event::Response(response)) => self.apply_user_choice(response),
            Some(Event::Checked(result)) => self.finish_check(*result),
            Some(Event::IncludesChanged(paths)) => {
                self.find_programs_again(|path, _| !paths.iter().any(|changed| changed == path))
            }
            Some(Event::InputClosed) | None => self.poll_disk(),
        }
        Ok(())
    }
}

/// Runs `work` on a stack that is deep enough to compile, and turns a panic into an error.
fn catch_crash<T, E: From<Crash>>(work: impl FnOnce() -> std::result::Result<T, E>) -> std::result::Result<T, E> {
    on_deep_stack(work)?
}

/// The mutexes here guard caches, which a panic cannot leave invalid.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn error(code: ErrorCode, message: impl ToString) -> ResponseError {
    ResponseError { code: code as i32, message: message.to_string(), data: None }
}

impl From<project::Error> for ResponseError {
    fn from(cause: project::Error) -> Self {
        error(ErrorCode::RequestFailed, cause)
    }
}

impl From<Crash> for ResponseError {
    fn from(crash: Crash) -> Self {
        error(ErrorCode::InternalError, crash)
    }
}
