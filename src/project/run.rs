//! The pipeline of `check`, `build` and `info`: plan the programs, compile them in parallel, and merge the findings.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::coverage::{Compilation, KernelCounts};
use super::file_table::FileTable;
use super::merge::{Merged, Results};
use super::plan::{Job, Plan};
use super::{Baselines, Error, Overrides, Program, Texts, Workspace, parallel};
use crate::base::{OrderedMap, OrderedSet};
use crate::diagnostic::Severity;
use crate::driver::{self, BuildLog, Checked, Checkpoints, FrontEnd, Preambles, Source};
use crate::hir::TranslationUnit;
use crate::host::{self, HostString, Verdict};
use crate::options::Options;
use crate::report::Finding;
use crate::source::FileProvider;

/// How many bytes of headers stay parsed.
const SHARED_HEADERS: usize = 12 << 20;

/// The verdict on some files and folders.
#[derive(Debug, Default)]
pub struct Report {
    /// Each once: by the program that was compiled, and then in source order.
    pub findings: Vec<Finding>,
    /// Why some programs have no verdict.
    pub failures: Vec<Error>,
    /// How many sources were compiled, alone or through others.
    pub sources: usize,
    pub kernels: KernelCounts,
    /// The folders that were searched.
    pub folders: Vec<PathBuf>,
    /// The config's fragments that no source reads under these options.
    pub unread: Vec<PathBuf>,
    /// The other sources that nothing reads, and that seem to be no whole programs.
    pub unchecked: Vec<PathBuf>,
    /// The host files that were given as sources, and have no kernel.
    pub without_kernels: Vec<PathBuf>,
    /// The sources that have errors alone, and are in no program of their project's record.
    pub unrecorded: OrderedSet<Arc<Path>>,
    /// The symbolic links that were not searched.
    pub unfollowed_links: Vec<PathBuf>,
    /// The error limit, if it has cut the findings of a program.
    pub reached_limit: Option<usize>,
    /// Which jobs have read each file.
    pub(super) files: FileTable,
    /// By job.
    pub(super) options: Vec<Arc<Options>>,
}

impl Report {
    /// An error may hide findings and kernels, and a variant that was left out may have others.
    pub(super) fn is_complete(&self, overrides: &Overrides) -> bool {
        let is_fatal = |finding: &Finding| finding.severity == Severity::Error && finding.flag.is_none();
        overrides.variants.is_empty() && self.failures.is_empty() && !self.findings.iter().any(is_fatal)
    }
}

/// One program, ready for a command's stage.
pub struct Task<'a> {
    pub program: &'a Program,
    pub sources: Vec<Source>,
    /// The source of which the host may supply a part, after its index.
    open_string: Option<(usize, Arc<HostString>)>,
    pub files: &'a dyn FileProvider,
    /// Absent if no other program has the same options.
    preambles: Option<&'a Preambles>,
    verifies_fixes: bool,
}

/// What a stage gives back.
pub struct Finished<T> {
    pub log: BuildLog,
    /// Absent if the stage only preprocesses.
    pub unit: Option<TranslationUnit>,
    /// Further diagnostics, from guesses at what the host supplies.
    pub other_logs: Vec<BuildLog>,
    /// Whether what the host supplies has kept some of it from being checked. `unit` is then not valid.
    pub is_partial: bool,
    pub product: T,
}

/// What a run has made of one program.
pub struct Compiled<T> {
    pub program: Program,
    /// Absent after one of [`Report::failures`].
    pub product: Option<T>,
    /// Whether one of the report's errors is this program's.
    pub has_errors: bool,
    /// Whether it lacks names or text that the host supplies.
    pub is_partial: bool,
}

/// What a command does with each program. It runs within [`driver::on_deep_stack`].
pub type Stage<'a, T> = &'a (dyn Fn(&Task) -> Result<Finished<T>, Error> + Sync);

/// Hears how many programs are done, and of how many.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

impl<'a> Task<'a> {
    /// Reads the program's files. Its fixes are not verified.
    pub fn new(
        program: &'a Program,
        files: &'a dyn FileProvider,
        preambles: Option<&'a Preambles>,
    ) -> Result<Self, Error> {
        let Texts { sources, open_string } = program.texts(files)?;
        Ok(Self { program, sources, open_string, files, preambles, verifies_fixes: false })
    }

    pub fn front_end(&self) -> FrontEnd {
        let settings = &self.program.settings;
        let mut front_end = match self.preambles {
            Some(preambles) => preambles.front_end(settings, &self.sources, self.files),
            None => FrontEnd::new(settings).with_sources(&self.sources),
        };
        front_end.verifies_fixes = self.verifies_fixes;
        front_end
    }

    /// Like [`Self::front_end`], for a program that has been edited since it was last given to `checkpoints`.
    pub fn resumed_front_end(&self, checkpoints: &Checkpoints) -> FrontEnd {
        checkpoints.front_end(&self.program.settings, &self.sources, self.files, || self.front_end())
    }

    /// The stage of `clspir check`.
    pub fn check(&self) -> Result<Finished<()>, Error> {
        Ok(self.check_and(|_| ()))
    }

    /// Checks the program, and makes a product of it unless it lacks what the host supplies.
    pub fn check_and<T: Default>(&self, product: impl FnOnce(&Checked) -> T) -> Finished<T> {
        let Verdict { checked, other_logs, is_partial } = self.check_open_string().unwrap_or_else(|| Verdict {
            checked: self.front_end().check(self.files),
            other_logs: Vec::new(),
            is_partial: false,
        });
        let product = if is_partial { T::default() } else { product(&checked) };
        Finished { other_logs, is_partial, ..Finished::new(checked, product) }
    }

    /// Checks the program if the host may supply a part of it.
    pub fn check_open_string(&self) -> Option<Verdict> {
        let ((index, string), Program { request, settings, .. }) = (self.open_string.as_ref()?, self.program);
        let (before, after) = (&self.sources[..*index], &self.sources[index + 1..]);
        Some(host::check(&host::Input { before, string, after, request, settings, files: self.files }))
    }
}

impl<T> Finished<T> {
    pub fn new(Checked { log, unit }: Checked, product: T) -> Self {
        Self { log, unit: Some(unit), other_logs: Vec::new(), is_partial: false, product }
    }
}

struct Run<'a, T> {
    files: &'a dyn FileProvider,
    stage: Stage<'a, T>,
    progress: Progress<'a>,
    preambles: Preambles,
    /// Only then are skipped kernels looked for.
    has_folder: bool,
    verifies_fixes: bool,
    results: Results,
    /// By job, each with whether it was partly checked.
    products: OrderedMap<usize, (T, bool)>,
}

impl Workspace {
    /// Runs `stage` on the programs of `paths`, which are files and folders.
    ///
    /// # Errors
    /// An invalid config or a folder with no source ends the run before it begins.
    pub fn run<T: Send>(
        &mut self,
        paths: &[PathBuf],
        files: &dyn FileProvider,
        stage: Stage<T>,
        progress: Progress,
    ) -> Result<(Report, Vec<Compiled<T>>), Error> {
        let verifies_fixes = self.overrides.verifies_fixes;
        let mut plan = Plan::new(self, paths, files)?;
        let (preambles, (results, products)) = (Preambles::new(FrontEnd::new, SHARED_HEADERS), Default::default());
        let mut run = Run {
            files,
            stage,
            progress,
            preambles,
            has_folder: !plan.walks.is_empty(),
            verifies_fixes,
            results,
            products,
        };
        run.compile(&plan.jobs, 0);
        let done = plan.jobs.len();
        let mut unread = plan.add_deferred(&run.results)?;
        run.compile(&plan.jobs, done);
        unread.retain(|fragment| !run.results.is_included(fragment, files));
        unread.sort();

        let Run { results, mut products, .. } = run;
        let Plan { workspace, jobs, walks, sources, without_kernels, .. } = plan;
        let mut baselines = Baselines::new(workspace, files)?;
        let kernel_names = (!walks.is_empty()).then(|| results.kernel_names());
        let Merged { mut report, has_errors, skipped_kernels } = results.merge(&jobs, &mut baselines, files)?;
        report.sources = sources.len() - unread.len() - report.unchecked.len();
        if report.sources == 0 {
            return Err(
                Error::new("all the sources here are fragments").with_help("check the folder of their includers")
            );
        }
        let (never_compiled, mut warnings) =
            workspace.kernels_never_compiled(skipped_kernels, &unread, &walks, files)?;
        (report.kernels.never_compiled, report.unread, report.without_kernels) =
            (never_compiled, unread, without_kernels);
        // What the host supplies may be a kernel's name.
        let kernel_names =
            kernel_names.filter(|_| report.is_complete(&workspace.overrides) && report.kernels.partly_checked == 0);
        for (folder, walk) in walks {
            warnings.extend(workspace.unmatched_patterns(&walk, kernel_names.as_ref())?);
            report.folders.push(folder);
            report.unfollowed_links.extend(walk.unfollowed_links.iter().cloned());
        }
        for warning in warnings {
            if !baselines.hides(&warning)? {
                report.findings.push(warning);
            }
        }
        let failed = has_errors.iter().filter(|&(_, &has_errors)| has_errors).map(|(&job, _)| &jobs[job].program);
        let unrecorded = failed.filter(|program| workspace.is_unrecorded(program, files));
        report.unrecorded = unrecorded.map(|program| program.sources.main_file.clone()).collect();
        let compiled = has_errors.into_iter().map(|(job, has_errors)| Compiled {
            program: jobs[job].program.clone(),
            is_partial: products.get(&job).is_some_and(|&(_, is_partial)| is_partial),
            product: products.swap_remove(&job).map(|(product, _)| product),
            has_errors,
        });
        Ok((report, compiled.collect()))
    }
}

impl<T: Send> Run<'_, T> {
    /// Compiles the jobs from `first` on. Those with the same options share their headers, so they run together.
    fn compile(&mut self, jobs: &[Job], first: usize) {
        let options = |job: usize| Arc::as_ptr(&jobs[job].program.settings.options).addr();
        let mut by_options = OrderedMap::<_, Vec<_>>::default();
        (first..jobs.len()).for_each(|job| by_options.entry(options(job)).or_default().push(job));
        let order: Vec<_> = by_options.values().flatten().copied().collect();

        let Self { files, stage, progress, preambles, has_folder, verifies_fixes, results, products } = self;
        let (shared, done) = (Mutex::new((results, products)), AtomicUsize::new(first));
        parallel::for_each(&order, |job| {
            let program = &jobs[job].program;
            let preambles = (by_options[&options(job)].len() > 1).then_some(&*preambles);
            let task =
                Task::new(program, *files, preambles).map(|task| Task { verifies_fixes: *verifies_fixes, ..task });
            let finished = task.and_then(|task| driver::on_deep_stack(|| stage(&task))?);
            let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
            match finished {
                Ok(Finished { log, unit, other_logs, is_partial, product }) => {
                    let (results, products) = &mut *lock();
                    results.add(Compilation { job, is_partial }, program, &log, unit.as_ref(), *files);
                    if *has_folder && unit.is_some() {
                        results.add_skipped_kernels(&log, *files);
                    }
                    other_logs.iter().for_each(|log| results.add_log(job, log, *files));
                    products.insert(job, (product, is_partial));
                }
                Err(failure) => lock().0.add_failure(job, failure),
            }
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, jobs.len());
        });
    }
}
