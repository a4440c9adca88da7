//! Checks documents on the workers.
//!
//! The first pass covers a few of the programs that compile a document, so that diagnostics come quickly. If there
//! are more, a second pass covers them all, and its findings replace those that the first made in the document itself.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use lsp_server::ErrorCode;
use serde_json::Value;

use super::clean::{Clean, CleanPrograms, Contents};
use super::diagnostics::DiagnosticsByFile;
use super::documents::{Document, DocumentKind};
use super::early::{Edit, PreviousCheck, Stop};
use super::overlay::{Dependencies, Recorder};
use super::snapshot::Snapshot;
use super::transport::{self, PendingRequest};
use super::worker::{CancellationToken, Worker};
use super::{Event, Server, catch_crash, error};
use crate::base::OrderedSet;
use crate::driver::{FrontEnd, Preambles};
use crate::host::Verdict;
use crate::ide::SemanticModel;
use crate::project::{Error, Merger, Program, ProgramKey, Task, Workspace};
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
    /// The latest findings as diagnostics. They outlast the start of the next check.
    pub diagnostics: DiagnosticsByFile,
    /// Whether `findings` are the [early](super::early) ones.
    is_early: bool,
    previous: Option<Arc<PreviousCheck>>,
    /// As of the last complete first pass.
    clean: Arc<CleanPrograms>,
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
    /// For the next check, if it may publish early.
    previous: Option<Arc<PreviousCheck>>,
    clean: CleanPrograms,
    /// See [`Document::partly_checked`].
    partly_checked: OrderedSet<ProgramKey>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    /// A first pass that has stopped before the analyses. It is repeated in full, on a worker that no edit waits for.
    Early,
    First,
    Second,
}

/// Runs a pass over one document, and sends its result unless it is cancelled.
struct PassRunner<'a> {
    snapshot: &'a Snapshot,
    document: &'a Document,
    files: Recorder<'a>,
    events: &'a Sender<Event>,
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
        let stale: Vec<_> = stale.cloned().collect();
        for path in &stale {
            let check = &mut self.checks[path];
            std::mem::take(&mut check.cancellation).cancel();
            (check.findings, check.is_early, check.dependencies) = Default::default();
            self.state.documents_mut()[path].revision = self.state.new_revision();
        }
        // Only now are snapshots taken, so that they share one copy of the documents.
        stale.iter().for_each(|path| self.submit(&self.check_worker, path, Pass::First));
    }

    pub(super) fn start_check(&mut self, path: &Path) {
        self.check_documents(|other, _| other == path);
    }

    fn submit(&self, worker: &Worker, path: &Path, pass: Pass) {
        let (check, path, events) = (&self.checks[path], path.to_owned(), self.events.clone());
        let (snapshot, dependencies) = (self.state.with_cancellation(&check.cancellation), check.dependencies.clone());
        let (previous, clean) = (check.previous.clone(), check.clean.clone());
        worker.submit(move || {
            let files = Recorder { files: &snapshot.files, dependencies: &dependencies, filter: |_| true };
            let document = &snapshot.files.documents[&path];
            let runner = PassRunner { snapshot: &snapshot, document, files, events: &events };
            let run = || {
                if pass == Pass::First { runner.first_pass(previous.as_deref(), &clean) } else { runner.second_pass() }
            };
            if !runner.is_cancelled() {
                catch_crash(run).unwrap_or_else(|error| runner.send(runner.result(pass, Err(error))));
            }
        });
    }

    pub(super) fn finish_check(&mut self, result: CheckResult) {
        let CheckResult { path, snapshot, pass, findings, previous, clean, partly_checked } = result;
        let Some(check) = self.checks.get_mut(&path).filter(|_| !snapshot.cancellation.is_cancelled()) else { return };
        // Another document may have changed before the worker came to read it.
        if snapshot.is_outdated() && !check.dependencies.changed(&self.state.files).is_empty() {
            return self.find_programs_again(|other, _| other == path);
        }
        match (pass, findings, &mut check.findings) {
            (Pass::Early, findings, _) => {
                (check.findings, check.is_early, check.previous) = (Some(findings), true, previous);
                self.publish_check(&path, true);
                self.submit(&self.lint_worker, &path, Pass::First);
            }
            (Pass::First, findings, _) => {
                (check.findings, check.previous, check.clean) = (Some(findings), previous, clean.into());
                if *self.state.files.documents[&path].partly_checked != partly_checked {
                    self.state.documents_mut()[&path].partly_checked = partly_checked.into();
                }
                self.finish_first_pass(&path);
            }
            (Pass::Second, Ok(findings), Some(Ok(all))) => {
                let is_inside =
                    |it: &Finding| it.place.as_ref().is_some_and(|at| self.state.files.resolve(&at.path) == path);
                all.retain(|finding| !is_inside(finding));
                all.extend(findings.into_iter().filter(is_inside));
                self.publish_check(&path, false);
            }
            (Pass::Second, Err(error), _) => transport::log_error(error),
            (Pass::Second, ..) => {}
        }
    }

    fn finish_first_pass(&mut self, path: &Path) {
        let (check, document) = (&mut self.checks[path], &self.state.files.documents[path]);
        let is_published = std::mem::take(&mut check.is_early);
        // An editor asks again by itself after an edit, but not after a change elsewhere.
        let is_unedited = check.checked_version.replace(document.version) == Some(document.version);
        for method in self.state.client.capabilities.refresh_requests.iter().filter(|_| is_unedited) {
            transport::request("refresh", method, Value::Null);
        }
        let waiting = std::mem::take(&mut check.waiting);
        let needs_second_pass = document.programs.get().is_some_and(|programs| programs.needs_second_pass(path));
        self.publish_check(path, !is_published);
        waiting.into_iter().for_each(|request| self.dispatch_request(request));
        if needs_second_pass {
            self.submit(&self.includer_worker, path, Pass::Second);
        }
    }
}

impl PassRunner<'_> {
    fn first_pass(&self, previous: Option<&PreviousCheck>, known: &CleanPrograms) -> Result<(), Error> {
        let (snapshot, document) = (self.snapshot, self.document);
        let programs = snapshot.programs(document);
        programs.selected.as_ref().map_err(Error::clone)?;
        let programs: Vec<_> = programs.first_pass(&document.path).collect();
        // Early findings of one program among several would make those of the others flicker.
        let is_only_program = programs.len() == 1;
        let edit = previous.filter(|_| is_only_program).and_then(|it| it.edit_to(&document.path, &document.lines.text));
        let (mut merger, mut partly_checked, mut first_model, mut errors) = (Merger::default(), Vec::new(), None, None);
        let mut all_clean = CleanPrograms::default();
        for (index, &program) in programs.iter().enumerate() {
            let task = self.task(program, &snapshot.shared.preambles)?;
            let contents = Contents::of(&task);
            let mut clean = contents.as_ref().and_then(|contents| known.get(contents, &program.settings)).cloned();
            if let Some(clean) = &clean {
                merger.add_clean(program, &self.files);
                partly_checked.extend(clean.is_partial.then(|| program.key()));
            } else if let Some(Verdict { checked, other_logs, is_partial }) = task.check_with_unknowns() {
                merger.add(program, &checked, &other_logs, &self.files);
                partly_checked.extend(is_partial.then(|| program.key()));
                clean = Clean::of(&checked.log, &other_logs, &program.settings, is_partial);
            } else {
                let mut front_end = task.resumed_front_end(&snapshot.shared.checkpoints);
                if let Some(edit) = &edit
                    && let Some(stop) = self.read_until_errors_change(&mut front_end, &task, edit)
                {
                    return self.send_early(front_end, program, edit, stop);
                }
                if !self.read_to_end(&mut front_end) {
                    return Ok(());
                }
                errors = is_only_program.then(|| front_end.cx.diagnostics.errors());
                let is_reusable =
                    index == 0 && document.kind == DocumentKind::Source && !front_end.error_limit.is_exceeded();
                let model = SemanticModel::new(front_end, &program.settings, &self.files, |front_end| {
                    let checked = front_end.check(&self.files);
                    merger.add(program, &checked, &[], &self.files);
                    clean = Clean::of(&checked.log, &[], &program.settings, false);
                    checked
                });
                first_model = first_model.or(is_reusable.then_some(model));
            }
            if let Some((contents, clean)) = contents.zip(clean) {
                all_clean.insert(contents, clean);
            }
            if self.is_cancelled() {
                return Ok(());
            }
        }
        // The replaced model is freed only after the findings are on their way.
        let _replaced = first_model.map(|model| snapshot.cache_model(document, 0, model.into()));
        let findings = self.merged(merger)?;
        let previous = errors.map(|errors| PreviousCheck::new(&document.lines.text, errors, &findings));
        let partly_checked = partly_checked.into_iter().collect();
        self.send(CheckResult { previous, clean: all_clean, partly_checked, ..self.result(Pass::First, Ok(findings)) });
        Ok(())
    }

    /// Reads past the edit, and then to the end. It stops at either point if the number of errors has changed.
    fn read_until_errors_change(&self, front_end: &mut FrontEnd, task: &Task, edit: &Edit) -> Option<Stop> {
        let is_last_source =
            task.sources.last().is_some_and(|last| last.text == *edit.text && *last.path == *edit.path);
        let stop_at = |end, front_end: &FrontEnd| edit.stop_at(end, front_end.cx.diagnostics.errors());
        let past_edit = edit.end().filter(|_| is_last_source).and_then(|offset| self.read_past(front_end, offset));
        past_edit
            .and_then(|end| stop_at(end, front_end))
            .or_else(|| self.read_to_end(front_end).then(|| stop_at(edit.text.len(), front_end))?)
    }

    fn send_early(&self, front_end: FrontEnd, program: &Program, edit: &Edit, stop: Stop) -> Result<(), Error> {
        let checked = if stop.end < edit.text.len() { front_end.interrupt() } else { front_end.finish_without_lints() };
        let mut merger = Merger::default();
        merger.add(program, &checked, &[], &self.files);
        let findings = edit.complete(stop.end, self.merged(merger)?);
        let previous = Some(PreviousCheck::new(edit.text, stop.errors, &findings));
        self.send(CheckResult { previous, ..self.result(Pass::Early, Ok(findings)) });
        Ok(())
    }

    fn second_pass(&self) -> Result<(), Error> {
        std::thread::sleep(SECOND_PASS_DELAY);
        let (snapshot, path) = (self.snapshot, &*self.document.path);
        let (preambles, programs) =
            (Preambles::new(FrontEnd::new, SECOND_PASS_PREAMBLE_BUDGET), snapshot.programs(self.document));
        let of_includers = programs.includers.iter().map(|it| snapshot.finder.find(it, None, &snapshot.files).selected);
        let own = programs.includers.is_empty().then(|| programs.selected.clone());
        let (mut merger, mut is_read) = (Merger::default(), false);
        // An includer that cannot be checked is logged and skipped.
        for program in of_includers.chain(own).filter_map(|found| found.map_err(transport::log_error).ok()).flatten() {
            if self.is_cancelled() {
                return Ok(());
            }
            let Ok(task) = self.task(&program, &preambles).map_err(transport::log_error) else { continue };
            let whole = || {
                let mut front_end = task.front_end();
                self.read_to_end(&mut front_end).then(|| (front_end.check(&self.files), Vec::new()))
            };
            let verdict =
                task.check_with_unknowns().map(|verdict| (verdict.checked, verdict.other_logs)).or_else(whole);
            let Some((checked, other_logs)) = verdict else { return Ok(()) };
            let mut read = program.sources.files().chain(checked.log.cx.sources.included());
            if read.any(|file| snapshot.files.resolve(file) == path) {
                merger.add(&program, &checked, &other_logs, &self.files);
                is_read = true;
            }
        }
        if is_read {
            self.send(self.result(Pass::Second, self.merged(merger)));
        }
        Ok(())
    }

    /// The host files of the program's strings were read when the program was made, so they are recorded here.
    fn task<'t>(&'t self, program: &'t Program, preambles: &'t Preambles) -> Result<Task<'t>, Error> {
        let task = Task::new(program, &self.files, Some(preambles))?;
        let hosts = task.sources.iter().flat_map(|source| &source.origin).flat_map(|origin| &origin.files);
        hosts.for_each(|host| self.files.dependencies.add(&host.path, &self.snapshot.files));
        Ok(task)
    }

    /// False if the check is cancelled.
    fn read_to_end(&self, front_end: &mut FrontEnd) -> bool {
        while !self.is_cancelled() && front_end.step(&self.files) {}
        !self.is_cancelled()
    }

    /// Steps until the last source has been checked past `offset`, and tells how far. `None` at the end of the sources,
    /// or if the check is cancelled.
    fn read_past(&self, front_end: &mut FrontEnd, offset: usize) -> Option<usize> {
        while !self.is_cancelled() && front_end.step(&self.files) {
            if let Some(end) = front_end.bytes_checked().filter(|&end| end > offset) {
                return Some(end);
            }
        }
        None
    }

    fn is_cancelled(&self) -> bool {
        self.snapshot.cancellation.is_cancelled()
    }

    fn merged(&self, merger: Merger) -> Result<Vec<Finding>, Error> {
        let workspace = Workspace::new(self.snapshot.finder.overrides.clone(), &self.files);
        Ok(merger.finish(&workspace, &self.files)?.findings)
    }

    fn result(&self, pass: Pass, findings: Result<Vec<Finding>, Error>) -> CheckResult {
        let (path, snapshot) = (self.document.path.to_path_buf(), self.snapshot.clone());
        let (previous, clean, partly_checked) = Default::default();
        CheckResult { path, snapshot, pass, findings, previous, clean, partly_checked }
    }

    fn send(&self, result: CheckResult) {
        _ = self.events.send(Event::Checked(result.into()));
    }
}
