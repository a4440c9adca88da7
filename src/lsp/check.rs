//! Checks documents on the workers.
//!
//! The first pass covers a few of the programs that compile a document, so that diagnostics come quickly. If there
//! are more, a second pass covers them all, and its findings replace those that the first made in the document itself.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use lsp_server::ErrorCode;
use serde_json::Value;

use super::documents::{Document, DocumentKind};
use super::early::PreviousCheck;
use super::overlay::{Dependencies, Recorder};
use super::snapshot::Snapshot;
use super::transport::{self, PendingRequest};
use super::worker::{CancellationToken, Worker};
use super::{Event, Server, catch_crash, error};
use crate::driver::{FrontEnd, Preambles};
use crate::host::Verdict;
use crate::ide::SemanticModel;
use crate::project::{Error, Merger, Program, Task, Workspace};
use crate::report::Finding;

/// The second pass starts after this long, so that it does not run between keystrokes.
const SECOND_PASS_DELAY: Duration = Duration::from_millis(300);
/// How many bytes of headers stay parsed during a second pass. They are kept apart from those that the next edit needs.
const SECOND_PASS_PREAMBLE_BUDGET: usize = 4 << 20;

/// The state of one document's check.
#[derive(Default)]
pub struct Check {
    /// `None` until the first pass reports. An error says why the document cannot be checked.
    pub findings: Option<Result<Vec<Finding>, Error>>,
    /// Whether `findings` are the [early](super::early) ones.
    is_early: bool,
    previous: Option<Arc<PreviousCheck>>,
    /// The files that the passes have read so far.
    pub dependencies: Arc<Dependencies>,
    /// The requests that need the findings.
    pub waiting: Vec<PendingRequest>,
    /// The document's version when it was last checked.
    checked_version: Option<i32>,
    cancellation: CancellationToken,
}

pub struct CheckResult {
    path: PathBuf,
    snapshot: Snapshot,
    pass: Pass,
    findings: Result<Vec<Finding>, Error>,
    /// For the next check, if this one may publish early.
    previous: Option<Arc<PreviousCheck>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    /// A first pass that has stopped before the analyses. It is repeated in full, on a worker that no edit waits for.
    Early,
    First,
    Second,
}

struct Job<'a> {
    snapshot: &'a Snapshot,
    document: &'a Document,
    files: Recorder<'a>,
    merger: Merger,
}

impl Check {
    pub fn is_pending(&self) -> bool {
        self.findings.is_none() || self.is_early
    }

    /// Stops the check of a text that has gone, and fails the requests about that text.
    pub fn abandon(&mut self) {
        self.cancellation.cancel();
        for request in self.waiting.drain(..) {
            request.respond(Err(error(ErrorCode::ContentModified, "the document has changed")));
        }
    }
}

impl Server {
    /// Checks the documents that `is_stale` accepts, the most recently changed first.
    pub(super) fn check_documents(&mut self, is_stale: impl Fn(&Path, &Check) -> bool) {
        let stale = self.state.files.documents.keys().rev().filter(|&path| is_stale(path, &self.checks[path]));
        stale.cloned().collect::<Vec<_>>().iter().for_each(|path| self.start_check(path));
    }

    pub(super) fn start_check(&mut self, path: &Path) {
        let Some(check) = self.checks.get_mut(path) else { return };
        std::mem::take(&mut check.cancellation).cancel();
        (check.findings, check.is_early, check.dependencies) = Default::default();
        self.state.documents_mut()[path].revision = self.state.new_revision();
        self.submit(&self.check_worker, path, Pass::First);
    }

    fn submit(&self, worker: &Worker, path: &Path, pass: Pass) {
        let (check, path, events) = (&self.checks[path], path.to_owned(), self.events.clone());
        let (snapshot, dependencies) = (self.state.with_cancellation(&check.cancellation), check.dependencies.clone());
        let previous = check.previous.clone();
        worker.submit(move || {
            let files = Recorder { files: &snapshot.files, dependencies: &dependencies, filter: |_| true };
            let document = &snapshot.files.documents[&path];
            let send = |pass, findings, previous| {
                let (path, snapshot) = (path.clone(), snapshot.clone());
                _ = events.send(Event::Checked(CheckResult { path, snapshot, pass, findings, previous }));
            };
            let job = Job { snapshot: &snapshot, document, files, merger: Merger::default() };
            if !snapshot.cancellation.is_cancelled() {
                let run = || if pass == Pass::First { job.first_pass(previous, &send) } else { job.second_pass(&send) };
                catch_crash(run).unwrap_or_else(|error| send(pass, Err(error), None));
            }
        });
    }

    pub(super) fn finish_check(&mut self, CheckResult { path, snapshot, pass, findings, previous }: CheckResult) {
        let Some(check) = self.checks.get_mut(&path).filter(|_| !snapshot.cancellation.is_cancelled()) else { return };
        // Another document may have changed before the worker came to read it.
        if snapshot.is_outdated() && !check.dependencies.changed(&self.state.files).is_empty() {
            return self.find_programs_again(|other, _| other == path);
        }
        let document = &self.state.files.documents[&path];
        match (pass, findings, &mut check.findings) {
            (Pass::Early, findings, _) => {
                (check.findings, check.is_early, check.previous) = (Some(findings), true, previous);
                self.publish(Some(&path));
                self.submit(&self.lint_worker, &path, Pass::First);
            }
            (Pass::First, findings, _) => {
                (check.findings, check.previous) = (Some(findings), previous);
                let is_published = std::mem::take(&mut check.is_early);
                // An editor asks again by itself after an edit, but not after a change elsewhere.
                let is_unedited = check.checked_version.replace(document.version) == Some(document.version);
                for method in self.state.client.capabilities.refresh_requests.iter().filter(|_| is_unedited) {
                    transport::request("refresh", method, Value::Null);
                }
                let waiting = std::mem::take(&mut check.waiting);
                let needs_second_pass =
                    document.programs.get().is_some_and(|programs| programs.needs_second_pass(&path));
                self.publish((!is_published).then_some(&*path));
                waiting.into_iter().for_each(|request| self.dispatch_request(request));
                if needs_second_pass {
                    self.submit(&self.includer_worker, &path, Pass::Second);
                }
            }
            (Pass::Second, Ok(findings), Some(Ok(all))) => {
                let is_inside =
                    |it: &Finding| it.place.as_ref().is_some_and(|at| self.state.files.resolve(&at.path) == path);
                all.retain(|finding| !is_inside(finding));
                all.extend(findings.into_iter().filter(is_inside));
                self.publish(None);
            }
            (Pass::Second, Err(error), _) => transport::log_error(error),
            (Pass::Second, ..) => {}
        }
    }
}

/// Takes a pass's findings. It is not called if the pass is cancelled.
type Sink<'a> = &'a dyn Fn(Pass, Result<Vec<Finding>, Error>, Option<Arc<PreviousCheck>>);

impl Job<'_> {
    fn first_pass(mut self, previous: Option<Arc<PreviousCheck>>, send: Sink) -> Result<(), Error> {
        let (snapshot, document, mut first_model) = (self.snapshot, self.document, None);
        let programs = snapshot.programs(document);
        programs.selected.as_ref().map_err(Error::clone)?;
        // Early findings of one program among several would make those of the others flicker.
        let (is_only_program, text, mut errors) =
            (programs.first_pass(&document.path).count() == 1, &document.lines.text, None);
        for (index, program) in programs.first_pass(&document.path).enumerate() {
            let task = task(program, &self.files, &snapshot.shared.preambles)?;
            if let Some(Verdict { checked, other_logs, .. }) = task.check_with_unknowns() {
                self.merger.add(program, &checked, &other_logs, &self.files);
            } else {
                let mut front_end = task.resumed_front_end(&snapshot.shared.checkpoints);
                let previous = previous.as_ref().filter(|_| is_only_program);
                let is_last = task.sources.last().is_some_and(|last| last.text == *text && last.path == document.path);
                let end_of_edit = previous.filter(|_| is_last).and_then(|previous| previous.end_of_edit(text));
                for offset in end_of_edit.into_iter().chain([usize::MAX]) {
                    let end = self.read(&mut front_end, offset).unwrap_or(text.len());
                    if snapshot.cancellation.is_cancelled() {
                        return Ok(());
                    }
                    let (path, found) = (&*document.path, front_end.cx.diagnostics.errors());
                    errors = is_only_program.then_some(found);
                    if let Some(previous) = previous
                        && let Some(errors) = previous.changed_errors(path, text, end, found)
                    {
                        let checked =
                            if end < text.len() { front_end.interrupt() } else { front_end.finish_without_lints() };
                        self.merger.add(program, &checked, &[], &self.files);
                        let findings = previous.complete(path, text, end, merged(self.merger, snapshot, &self.files)?);
                        let previous = PreviousCheck::new(text, errors, &findings);
                        send(Pass::Early, Ok(findings), Some(previous));
                        return Ok(());
                    }
                }
                let is_reusable =
                    index == 0 && document.kind == DocumentKind::Source && !front_end.error_limit.is_exceeded();
                let model = SemanticModel::new(front_end, &program.settings, &self.files, |front_end| {
                    let checked = front_end.check(&self.files);
                    self.merger.add(program, &checked, &[], &self.files);
                    checked
                });
                first_model = first_model.or(is_reusable.then_some(model));
            }
            if snapshot.cancellation.is_cancelled() {
                return Ok(());
            }
        }
        // The replaced model is freed only after the findings are on their way.
        let _replaced = first_model.map(|model| snapshot.cache_model(document, 0, model.into()));
        let findings = merged(self.merger, snapshot, &self.files)?;
        let previous = errors.map(|errors| PreviousCheck::new(text, errors, &findings));
        send(Pass::First, Ok(findings), previous);
        Ok(())
    }

    fn second_pass(mut self, send: Sink) -> Result<(), Error> {
        std::thread::sleep(SECOND_PASS_DELAY);
        let (snapshot, path) = (self.snapshot, &*self.document.path);
        let (preambles, programs) =
            (Preambles::new(FrontEnd::new, SECOND_PASS_PREAMBLE_BUDGET), snapshot.programs(self.document));
        let of_includers = programs.includers.iter().map(|it| snapshot.finder.find(it, None, &snapshot.files).selected);
        let own = programs.includers.is_empty().then(|| programs.selected.clone());
        let mut is_read = false;
        // An includer that cannot be checked is logged and skipped.
        for program in of_includers.chain(own).filter_map(|found| found.map_err(transport::log_error).ok()).flatten() {
            let Ok(task) = task(&program, &self.files, &preambles).map_err(transport::log_error) else { continue };
            let whole = || {
                let mut front_end = task.front_end();
                self.read(&mut front_end, usize::MAX);
                (!snapshot.cancellation.is_cancelled()).then(|| (front_end.check(&self.files), Vec::new()))
            };
            let verdict =
                task.check_with_unknowns().map(|verdict| (verdict.checked, verdict.other_logs)).or_else(whole);
            let Some((checked, other_logs)) = verdict.filter(|_| !snapshot.cancellation.is_cancelled()) else {
                return Ok(());
            };
            let mut read = program.sources.files().chain(checked.log.cx.sources.included());
            if read.any(|file| snapshot.files.resolve(file) == path) {
                self.merger.add(&program, &checked, &other_logs, &self.files);
                is_read = true;
            }
        }
        if is_read {
            send(Pass::Second, merged(self.merger, snapshot, &self.files), None);
        }
        Ok(())
    }

    /// Steps until the last source has been checked past `offset`, and tells how far. `None` at the end of the sources,
    /// or if the check is cancelled.
    fn read(&self, front_end: &mut FrontEnd, offset: usize) -> Option<usize> {
        while !self.snapshot.cancellation.is_cancelled() && front_end.step(&self.files) {
            if let Some(end) = front_end.bytes_checked().filter(|&end| end > offset) {
                return Some(end);
            }
        }
        None
    }
}

fn merged(merger: Merger, snapshot: &Snapshot, files: &Recorder) -> Result<Vec<Finding>, Error> {
    Ok(merger.finish(&Workspace::new(snapshot.finder.overrides.clone(), files), files)?.findings)
}

/// The host files of the program's strings were read when the program was made, so they are recorded here.
fn task<'a>(program: &'a Program, files: &'a Recorder, preambles: &'a Preambles) -> Result<Task<'a>, Error> {
    let task = Task::new(program, files, Some(preambles))?;
    let origins = task.sources.iter().flat_map(|source| &source.origin);
    origins.flat_map(|origin| &origin.files).for_each(|host| files.dependencies.add(&host.path, files.files));
    Ok(task)
}
