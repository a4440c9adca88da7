//! Reads a fragment through all its includers, after the first answer and while no message waits.
//!
//! A step is one unit. A message ends the step after the current item, and the next step begins that unit
//! again. Only the findings in the fragment are kept, and in the end they replace those of the first answer.

use std::path::{Path, PathBuf};

use super::checking::Checked;
use super::files::Noting;
use super::{Result, Server};
use crate::diagnostic::Diagnostic;
use crate::driver::{FrontEnd, Preambles, on_deep_stack};
use crate::project::{self, Merger};
use crate::report::Finding;

/// How many bytes of headers stay parsed during a sweep. They are kept apart from those that the next edit needs.
const SHARED_HEADERS: usize = 4 << 20;

/// How far a document's sweep has come.
#[derive(Default)]
pub struct Sweep {
    includers_done: usize,
    /// Of the current includer.
    units_done: usize,
    merger: Merger,
    /// Whether an includer has turned out to read the document.
    is_read: bool,
}

impl Server<'_> {
    /// The document that was changed last, of those whose sweep is not over.
    pub(super) fn unswept(&self) -> Option<PathBuf> {
        let mut documents = self.documents.iter();
        let found = documents.rfind(|(_, it)| it.progress.sweep.includers_done < it.includers.len());
        found.map(|(path, _)| path.clone())
    }

    pub(super) fn sweep(&mut self, path: &Path) -> Result<()> {
        let outcome = on_deep_stack(|| self.read_includer(path)).unwrap_or_else(|crash| Err(crash.into()));
        let document = &mut self.documents[path];
        // An includer that cannot be checked is logged and passed over.
        let sweep = &mut document.progress.sweep;
        if *outcome.as_ref().unwrap_or(&true) {
            (sweep.includers_done, sweep.units_done) = (sweep.includers_done + 1, 0);
        }
        if sweep.includers_done == document.includers.len() {
            self.checks.sweep_preambles = None;
            self.conclude_sweep(path)?;
        }
        Ok(outcome.map(drop)?)
    }

    /// Checks the next unit of the current includer, and tells whether that was its last.
    fn read_includer(&mut self, path: &Path) -> Checked<bool> {
        let document = &mut self.documents[path];
        let (sweep, checks) = (&mut document.progress.sweep, &mut self.checks);
        let files = Noting { files: &self.files, reads: &checks.config_reads, is_of_interest: project::is_config };
        let mut units = checks.workspace.programs(&document.includers[sweep.includers_done], &files)?;
        checks.narrow(&mut units);
        let Some(unit) = units.get(sweep.units_done) else { return Ok(true) };
        let files = Noting { files: &self.files, reads: &document.reads, is_of_interest: |_| true };
        let preambles = checks.sweep_preambles.get_or_insert_with(|| Preambles::new(FrontEnd::new, SHARED_HEADERS));
        let mut front_end = preambles.front_end(&unit.settings, &unit.read(&files)?, &files);
        while front_end.step(&files) {
            if self.transport.has_message() {
                return Ok(false);
            }
        }
        let mut outcome = front_end.check(&files);
        let (sources, is_it) = (&outcome.log.cx.sources, |file: &Path| self.files.resolve(file) == path);
        if sources.included().any(|file| is_it(file)) {
            let is_in_it =
                |found: &Diagnostic| sources.locate(found.span).is_some_and(|at| is_it(&sources[at.file].path));
            outcome.log.diagnostics.retain(is_in_it);
            outcome.log.beyond_limit.retain(is_in_it);
            sweep.merger.add(unit, &outcome, &files);
            sweep.is_read = true;
        }
        sweep.units_done += 1;
        Ok(sweep.units_done == units.len())
    }

    fn conclude_sweep(&mut self, path: &Path) -> Checked<()> {
        let document = &mut self.documents[path];
        let (progress, reads) = (&mut document.progress, &document.reads);
        let files = Noting { files: &self.files, reads, is_of_interest: |_| true };
        let findings = std::mem::take(&mut progress.sweep.merger).finish(&self.checks.workspace, &files)?.findings;
        if progress.sweep.is_read {
            let is_in_it =
                |found: &Finding| found.place.as_ref().is_some_and(|at| self.files.resolve(&at.path) == path);
            progress.findings.retain(|found| !is_in_it(found));
            progress.findings.extend(findings);
            self.publish(None);
        }
        Ok(())
    }
}
