//! Checks files and folders: plans the units, runs them, and merges what they find.
//!
//! In a folder, the sources that no directive names go first. Those that they turn out not to read go second. Last,
//! whatever was checked alone although another source reads it is struck out, so a wrong guess costs only time.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::iter::{ParallelBridge, ParallelIterator};

use super::certainty::Readers;
use super::merge::Results;
use super::{CONFIG, Error, Survey, Unit, Workspace};
use crate::base::{OrderedMap, OrderedSet};
use crate::driver::{self, FrontEnd, Preambles};
use crate::report::Finding;
use crate::source::FileProvider;

/// How many bytes of headers stay parsed.
const SHARED_HEADERS: usize = 12 << 20;

/// The verdict on some files and folders.
#[derive(Debug, Default)]
pub struct Report {
    /// Each once: by the file that was checked, and then in reading order.
    pub findings: Vec<Finding>,
    /// Why some units have no verdict.
    pub failures: Vec<Error>,
    /// How many sources were checked, alone or through others.
    pub sources: usize,
    pub has_folder: bool,
    /// The config's fragments that no source reads under these options.
    pub unread: Vec<PathBuf>,
    /// The other sources that nothing reads, and that seem to be no whole programs.
    pub unchecked: Vec<PathBuf>,
    /// The limit on errors, if a unit stopped at it.
    pub reached_limit: Option<usize>,
    /// By each file's identity. Empty unless a fix seems certain.
    pub(super) readers: OrderedMap<PathBuf, Readers>,
}

/// A unit, and why it is run.
pub(super) struct Job {
    pub unit: Unit,
    pub reason: Reason,
    /// Counts the distinct lists of top-level files.
    pub program: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reason {
    /// The user asked for it.
    Named,
    /// It is in a folder.
    Found,
    /// It is in a folder, and only a directive that had no effect names it.
    Unreached,
}

/// Hears how many units are done, and of how many.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

struct Check<'a> {
    workspace: &'a mut Workspace,
    files: &'a (dyn FileProvider + Sync),
    programs: OrderedSet<Arc<[Arc<Path>]>>,
    jobs: Vec<Job>,
    /// The sources that seem to be fragments, each with the survey that found it.
    fragments: Vec<(PathBuf, Rc<Survey>)>,
    sources: OrderedSet<PathBuf>,
}

impl Workspace {
    /// # Errors
    /// A faulty config or a folder with no source ends the check before it begins.
    pub fn check(
        &mut self,
        paths: &[PathBuf],
        files: &(dyn FileProvider + Sync),
        progress: Progress,
    ) -> Result<Report, Error> {
        let (programs, jobs, fragments, sources) = Default::default();
        let mut check = Check { workspace: self, files, programs, jobs, fragments, sources };
        let (folders, named): (Vec<_>, Vec<_>) = paths.iter().partition(|path| path.is_dir());
        named.into_iter().try_for_each(|file| check.plan_file(file))?;
        folders.iter().try_for_each(|folder| check.plan_folder(folder))?;

        let preambles = Preambles::new(FrontEnd::new, SHARED_HEADERS);
        let mut results = Results::default();
        check.run(0, &preambles, &mut results, progress);
        let done = check.jobs.len();
        let mut unread = check.plan_unread(&results)?;
        check.run(done, &preambles, &mut results, progress);
        unread.retain(|fragment| !results.is_included(fragment, files));

        let mut report = results.merge(&check.jobs, files);
        report.unread.extend(unread);
        report.unread.sort();
        report.has_folder = !folders.is_empty();
        report.sources = check.sources.len() - report.unread.len() - report.unchecked.len();
        if report.sources == 0 {
            return Err(
                Error::new("all the sources here are fragments").with_help("check the folder of their includers")
            );
        }
        Ok(report)
    }
}

impl Check<'_> {
    fn plan_file(&mut self, file: &Path) -> Result<(), Error> {
        self.sources.insert(file.into());
        let units = match self.workspace.project(file, self.files)?.root {
            Some(root) if self.workspace.is_declared_fragment(file, self.files)? => {
                Survey::new(self.workspace, &root, self.files)?.units(self.workspace, file, 1, self.files)?
            }
            _ => self.workspace.units(file, self.files)?,
        };
        self.add(units, Reason::Named);
        Ok(())
    }

    #[cold]
    fn plan_folder(&mut self, folder: &Path) -> Result<(), Error> {
        let survey = Rc::new(Survey::new(self.workspace, folder, self.files)?);
        if survey.sources().next().is_none() {
            let help = format!(
                "sources end in `.cl`, or are listed under `sources` in `{CONFIG}`; ignored files do not count"
            );
            return Err(Error::new(format!("no source file in `{}`", folder.display())).with_help(help));
        }
        self.workspace.check_patterns(folder, &survey.sources().collect::<Vec<_>>())?;
        for source in survey.sources() {
            if !self.sources.insert(source.into()) {
                continue;
            }
            if survey.is_mentioned(source) || self.workspace.is_declared_fragment(source, self.files)? {
                self.fragments.push((source.into(), survey.clone()));
            } else {
                let units = self.workspace.units(source, self.files)?;
                self.add(units, Reason::Found);
            }
        }
        Ok(())
    }

    /// Adds the likely fragments that nothing has read, and returns those that must not be checked alone.
    fn plan_unread(&mut self, results: &Results) -> Result<Vec<PathBuf>, Error> {
        let (mut unread, names_read) = (Vec::new(), results.included_names());
        for (fragment, survey) in std::mem::take(&mut self.fragments) {
            if results.is_included(&fragment, self.files) {
                continue;
            }
            if self.workspace.is_declared_fragment(&fragment, self.files)? {
                unread.push(fragment);
                continue;
            }
            let units = self.workspace.units(&fragment, self.files)?;
            let has_namesake = fragment.file_name().is_some_and(|name| names_read.contains(name));
            let is_unreached = !has_namesake && survey.likely_hosts(&fragment).next().is_some();
            self.add(units, if is_unreached { Reason::Unreached } else { Reason::Found });
        }
        Ok(unread)
    }

    fn add(&mut self, units: Vec<Unit>, reason: Reason) {
        let known = self.programs.len();
        for unit in units {
            let (program, _) = self.programs.insert_full(unit.files.clone());
            if program >= known {
                self.jobs.push(Job { unit, reason, program });
            }
        }
    }

    /// Runs the jobs from `first` on.
    fn run(&self, first: usize, preambles: &Preambles, results: &mut Results, progress: Progress) {
        let (jobs, files) = (&self.jobs, self.files);
        if let ([Job { unit, .. }], 0, []) = (&jobs[..], first, &self.fragments[..]) {
            let outcome = unit.read(files).and_then(|sources| Ok(driver::check(&unit.settings, &sources, files)?));
            results.add_only(unit, outcome.as_ref(), files);
            // The process is about to end, which frees it faster.
            return std::mem::forget(outcome);
        }
        if jobs.len() > first {
            self.run_in_parallel(first, preambles, results, progress);
        }
    }

    #[cold]
    fn run_in_parallel(&self, first: usize, preambles: &Preambles, results: &mut Results, progress: Progress) {
        let (jobs, files) = (&self.jobs, self.files);
        // Units with the same options share their headers, so they run together.
        let mut order: Vec<_> = (first..jobs.len()).collect();
        let mut options = OrderedSet::default();
        order.sort_by_cached_key(|&index| options.insert_full(Arc::as_ptr(&jobs[index].unit.settings.options)).0);
        let (results, done) = (Mutex::new(results), AtomicUsize::new(first));
        order.into_iter().par_bridge().for_each(|index| {
            let unit = &jobs[index].unit;
            let outcome = unit.read(files).and_then(|sources| {
                Ok(driver::on_deep_stack(|| preambles.front_end(&unit.settings, &sources, files).check(files))?)
            });
            results.lock().unwrap_or_else(PoisonError::into_inner).add(index, unit, outcome.as_ref(), files);
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, jobs.len());
        });
    }
}
