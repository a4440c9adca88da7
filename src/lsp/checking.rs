//! The units of each document, their checks, and the analyses that questions are put to.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;

use super::files::{Noting, Reads};
use super::sweep::Sweep;
use super::{Result, Server};
use crate::base::OrderedMap;
use crate::driver::{Preambles, Settings, Source, on_deep_stack};
use crate::ide::{self, Analysis, Notes};
use crate::options::Request;
use crate::project::{self, IncludeCache, IncludeGraph, Merger, Overrides, Program, Workspace};
use crate::report::Finding;
use crate::source::FileProvider;
use crate::target::Device;

/// Through how many of its includers a fragment is checked for the first answer.
const MOST_INCLUDERS: usize = 3;
/// For how many documents an analysis is kept.
const MOST_ANALYSES: usize = 3;
/// How many bytes of headers stay parsed.
const SHARED_HEADERS: usize = 12 << 20;

pub type Checked<T> = std::result::Result<T, project::Error>;

pub struct Checks {
    /// Those of the command line.
    overrides: Overrides,
    /// The user's choices.
    pub variant: Option<String>,
    pub device: Option<String>,
    pub workspace: Workspace,
    preambles: Preambles,
    pub sweep_preambles: Option<Preambles>,
    pub config_reads: Reads,
    surveys: OrderedMap<PathBuf, Rc<IncludeGraph>>,
    /// By document, the latest last.
    analyses: OrderedMap<PathBuf, Rc<Analysis>>,
}

/// How far the check of a document's current text has come.
#[derive(Default)]
pub struct Progress {
    units_done: usize,
    merger: Merger,
    pub is_done: bool,
    pub findings: Vec<Finding>,
    /// Why it cannot be checked.
    pub fault: Option<project::Error>,
    pub sweep: Sweep,
}

impl Checks {
    pub fn new(overrides: Overrides, disk: &dyn FileProvider) -> Self {
        let (variant, device, sweep_preambles, config_reads, surveys, analyses) = Default::default();
        let (workspace, preambles) =
            (Workspace::new(overrides.clone(), disk), Preambles::new(ide::front_end, SHARED_HEADERS));
        Self { overrides, variant, device, workspace, preambles, sweep_preambles, config_reads, surveys, analyses }
    }

    pub fn reset(&mut self, files: &dyn FileProvider) {
        // A report that the config lists is selected by `narrow`. The driver reports any other unknown name.
        let mut overrides = self.overrides.clone();
        overrides.request.devices.extend(self.device.clone().filter(|name| !Device::is_file(name)));
        self.workspace = Workspace::new(overrides, files);
        self.config_reads = Reads::default();
        self.forget_surveys();
    }

    pub fn forget_surveys(&mut self) {
        self.surveys.clear();
        self.workspace.forget_walks();
    }

    /// Keeps the units of the chosen variant and device, if there are any.
    pub fn narrow(&self, units: &mut Vec<Program>) {
        let mut narrow = |choice: &Option<String>, name: fn(&Program) -> Option<&str>| {
            if choice.is_some() && units.iter().any(|unit| name(unit) == choice.as_deref()) {
                units.retain(|unit| name(unit) == choice.as_deref());
            }
        };
        narrow(&self.variant, |unit| unit.variant.as_deref());
        narrow(&self.device, |unit| unit.device.as_deref());
    }

    fn keep(&mut self, path: &Path, analysis: Analysis) -> Rc<Analysis> {
        self.analyses.shift_remove(path);
        if self.analyses.len() == MOST_ANALYSES {
            self.analyses.shift_remove_index(0);
        }
        self.analyses.entry(path.into()).or_insert(analysis.into()).clone()
    }
}

/// Whether `path` is a config or a device's report.
fn is_setting(path: &Path) -> bool {
    project::is_config(path) || path.extension().is_some_and(|extension| extension == "json")
}

impl Server<'_> {
    pub(super) fn invalidate(&mut self, path: &Path) {
        self.documents[path].progress = Progress::default();
        self.checks.analyses.shift_remove(path);
    }

    /// Takes one step in the check of the stale document that was changed last.
    pub(super) fn check_next(&mut self) -> Result<()> {
        let stale = self.documents.iter().rfind(|(_, document)| document.is_stale()).map(|(path, _)| path.clone());
        stale.map_or(Ok(()), |path| self.step(&path))
    }

    pub(super) fn finish_checking(&mut self, path: &Path) -> Result<()> {
        while self.documents[path].is_stale() {
            self.step(path)?;
        }
        Ok(())
    }

    fn step(&mut self, path: &Path) -> Result<()> {
        let outcome = on_deep_stack(|| self.check_unit(path)).unwrap_or_else(|crash| Err(crash.into()));
        let document = &mut self.documents[path];
        document.progress.is_done = *outcome.as_ref().unwrap_or(&true);
        document.progress.fault = outcome.err();
        if document.progress.is_done {
            // An editor asks again by itself after an edit, but not after a change elsewhere.
            let is_unedited = document.checked_version.replace(document.version) == Some(document.version);
            self.publish(Some(path));
            for method in self.client.capabilities.refresh_requests.iter().filter(|_| is_unedited) {
                self.transport.ask("refresh", method, Value::Null);
            }
        }
        Ok(())
    }

    /// Checks the document's next unit, and tells whether that was the last.
    fn check_unit(&mut self, path: &Path) -> Checked<bool> {
        let units = self.chosen_units(path);
        let document = &mut self.documents[path];
        let index = document.progress.units_done;
        // Even if there is nothing to check: an old stamp that stayed would start the work afresh at each poll.
        if index == 0 {
            document.reads = Reads::default();
        }
        let (units, progress) = (units?, &mut document.progress);
        let Some(unit) = units.get(index) else { return Ok(true) };
        let files = Noting { files: &self.files, reads: &document.reads, is_of_interest: |_| true };
        let front_end = self.checks.preambles.front_end(&unit.settings, &unit.read(&files)?, &files);
        let (outcome, notes) = Notes::take(front_end, &unit.settings, &files);
        progress.merger.add(unit, &outcome, &files);
        if index == 0 && outcome.log.reached_limit().is_none() {
            self.checks.keep(path, Analysis::new(outcome, notes));
        }
        progress.units_done += 1;
        if progress.units_done < units.len() {
            return Ok(false);
        }
        progress.findings = std::mem::take(&mut progress.merger).finish(&self.checks.workspace, &files)?.findings;
        Ok(true)
    }

    /// The units that read `path`, in all variants.
    fn find_units(&mut self, path: &Path) -> Checked<Vec<Program>> {
        if let Some(known) = self.documents.get(path).and_then(|document| document.units.clone()) {
            return known;
        }
        let home = self.home(path);
        let survey = self.survey(&home);
        let Checks { workspace, config_reads, .. } = &mut self.checks;
        let files = Noting { files: &self.files, reads: config_reads, is_of_interest: is_setting };
        let units = if project::is_config(path) {
            workspace.project(path, &files).map(|_| Vec::new())
        } else {
            survey.programs(workspace, &mut IncludeCache::default(), path, MOST_INCLUDERS, &files)
        };
        if let Some(document) = self.documents.get_mut(path) {
            let includers: Vec<_> = survey.likely_includers(path).map(Path::to_owned).collect();
            let needs_sweep = includers.len() > MOST_INCLUDERS && units.as_ref().is_ok_and(|units| !units.is_empty());
            document.includers = if needs_sweep { includers } else { Vec::new() };
            document.units = Some(units.clone());
        }
        units
    }

    pub(super) fn all_units(&mut self, path: &Path) -> Vec<Program> {
        self.find_units(path).unwrap_or_default()
    }

    /// Those of the chosen variant and device, if the file has them.
    fn chosen_units(&mut self, path: &Path) -> Checked<Vec<Program>> {
        let mut units = self.find_units(path)?;
        self.checks.narrow(&mut units);
        Ok(units)
    }

    /// The unit that answers questions. While the config is broken, it is the file alone.
    pub(super) fn main_unit(&mut self, path: &Path) -> Program {
        self.chosen_units(path).unwrap_or_default().into_iter().next().unwrap_or_else(|| {
            let settings = Settings::new(&Request::default()).expect("the default options are valid");
            Program::of_file(path, settings)
        })
    }

    /// The folder in which the includers of `path` are looked for.
    fn home(&mut self, path: &Path) -> PathBuf {
        let files = Noting { files: &self.files, reads: &self.checks.config_reads, is_of_interest: project::is_config };
        let root = self.checks.workspace.project(path, &files).ok().and_then(|project| project.root);
        root.or_else(|| self.client.folder_of(path).cloned()).unwrap_or_else(|| path.parent().unwrap_or(path).into())
    }

    /// Empty if the folder cannot be searched, so that its files are checked alone.
    fn survey(&mut self, folder: &Path) -> Rc<IncludeGraph> {
        let Checks { workspace, config_reads, surveys, .. } = &mut self.checks;
        let files = Noting { files: &self.files, reads: config_reads, is_of_interest: project::is_config };
        surveys
            .entry(folder.into())
            .or_insert_with(|| IncludeGraph::new(workspace, folder, &files).unwrap_or_default().into())
            .clone()
    }

    /// The sources that are below `folder` now, and the files that they include.
    pub(super) fn files_in(&mut self, folder: &Path) -> Vec<PathBuf> {
        self.checks.surveys.swap_remove(folder);
        self.checks.workspace.forget_walks();
        self.survey(folder).files().map(Path::to_owned).collect()
    }

    pub(super) fn neighbours(&mut self, path: &Path) -> Vec<PathBuf> {
        let home = self.home(path);
        self.files_in(&home)
    }

    pub(super) fn analysis(&mut self, source: &Source) -> Result<Rc<Analysis>> {
        if let Some(known) = self.checks.analyses.get(&*source.path) {
            return Ok(known.clone());
        }
        let analysis = self.probe(source)?;
        Ok(self.checks.keep(&source.path, analysis))
    }

    /// The analysis of a document as if it read as `source`.
    pub(super) fn probe(&mut self, source: &Source) -> Result<Analysis> {
        let unit = self.main_unit(&source.path);
        self.analyse(&unit, std::slice::from_ref(source))
    }

    /// Reads on past the limit on errors, with `replacements` in place of those files.
    pub(super) fn analyse(&self, unit: &Program, replacements: &[Source]) -> Result<Analysis> {
        let files = self.files.with(replacements);
        let mut front_end = self.checks.preambles.front_end(&unit.settings, &unit.read(&files)?, &files);
        front_end.error_limit.lift();
        let (outcome, notes) = Notes::take(front_end, &unit.settings, &files);
        Ok(Analysis::new(outcome, notes))
    }
}
