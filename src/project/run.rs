//! The pipeline of `check`, `build` and `info`: plan the programs, compile them in parallel, and merge the findings.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::coverage::{Compilation, KernelCounts};
use super::file_table::FileTable;
use super::merge::{Merged, Results};
use super::plan::{Job, Plan};
use super::{Baselines, CachedFiles, Error, Input, Overrides, Program, Texts, Workspace, parallel};
use crate::base::{OrderedMap, OrderedSet};
use crate::diagnostic::Severity;
use crate::driver::{self, BuildLog, Checked, Checkpoints, FrontEnd, Preambles, Source};
use crate::hir::TranslationUnit;
use crate::host::{self, HostString, Verdict};
use crate::options::Options;
use crate::report::Finding;
use crate::source::{FileKind, FileProvider};

/// How many bytes of headers stay parsed, besides those that the threads are using.
const SHARED_HEADERS: usize = 2 << 20;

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
    pub unused_fragments: Vec<PathBuf>,
    /// The other sources that nothing reads and that seem to be no whole programs, so that they are not checked.
    pub undeclared_fragments: Vec<PathBuf>,
    /// The host files that were given as sources, and have no kernel.
    pub without_kernels: Vec<PathBuf>,
    /// The sources that have errors alone, and are in no program of their project's record.
    pub unrecorded: OrderedSet<Arc<Path>>,
    /// The symbolic links that were not searched.
    pub unfollowed_links: Vec<PathBuf>,
    /// The sources that were left out only because git ignores them.
    pub ignored_sources: OrderedSet<PathBuf>,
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
    pub string_with_unknowns: Option<(usize, Arc<HostString>)>,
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
        let Texts { sources, string_with_unknowns } = program.texts(files)?;
        Ok(Self { program, sources, string_with_unknowns, files, preambles, verifies_fixes: false })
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
        let Verdict { checked, other_logs, is_partial } = self.check_with_unknowns().unwrap_or_else(|| Verdict {
            checked: self.front_end().check(self.files),
            other_logs: Vec::new(),
            is_partial: false,
        });
        let product = if is_partial { T::default() } else { product(&checked) };
        Finished { other_logs, is_partial, ..Finished::new(checked, product) }
    }

    /// Checks the program if the host may supply a part of it.
    pub fn check_with_unknowns(&self) -> Option<Verdict> {
        let ((index, string), Program { request, settings, .. }) = (self.string_with_unknowns.as_ref()?, self.program);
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
    /// Only then are skipped kernels looked for.
    has_folder: bool,
    verifies_fixes: bool,
    results: Mutex<Results>,
    done: AtomicUsize,
}

/// By job: the stage's product, and whether the program was partly checked. Absent after a failure.
type Products<T> = Vec<Option<(T, bool)>>;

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
        let (files, verifies_fixes) = (&CachedFiles::for_one_run(files), self.overrides.verifies_fixes);
        let mut plan = Plan::new(self, paths, files)?;
        let (has_folder, (results, done)) = (!plan.walks.is_empty(), Default::default());
        let run = Run { files, stage, progress, has_folder, verifies_fixes, results, done };
        let mut products = run.compile(&plan.jobs, 0);
        plan.add_deferred(&run.results())?;
        products.extend(run.compile(&plan.jobs, products.len()));

        let results = std::mem::take(&mut *run.results());
        let (report, has_errors) = plan.report(results)?;
        let compiled = has_errors.into_iter().map(|(job, has_errors)| {
            let (product, is_partial) = products[job].take().unzip();
            let program = plan.jobs[job].program.clone();
            Compiled { program, product, has_errors, is_partial: is_partial == Some(true) }
        });
        Ok((report, compiled.collect()))
    }
}

impl Plan<'_> {
    /// Merges `results`, and adds what the jobs have left unchecked. Also tells for each job that counts whether it has
    /// errors.
    fn report(&mut self, results: Results) -> Result<(Report, OrderedMap<usize, bool>), Error> {
        let Self { workspace, files, jobs, walks, .. } = self;
        let mut unused = std::mem::take(&mut self.fragments);
        unused.retain(|fragment| !results.is_included(fragment, *files));
        unused.sort();
        let kernel_names = (!walks.is_empty()).then(|| results.kernel_names());
        let mut baselines = Baselines::new(workspace, *files)?;
        let Merged { mut report, has_errors, skipped_kernels } = results.merge(jobs, &mut baselines, *files)?;
        report.sources = self.sources.len() - unused.len() - report.undeclared_fragments.len();
        if report.sources == 0 {
            return Err(
                Error::new("all the sources here are fragments").with_help("check the folder of their includers")
            );
        }
        report.unused_fragments = unused;
        report.without_kernels = std::mem::take(&mut self.without_kernels);
        for warning in workspace.check_folders(walks, skipped_kernels, kernel_names, &mut report, *files)? {
            if !baselines.hides(&warning)? {
                report.findings.push(warning);
            }
        }
        let failed = has_errors.iter().filter(|&(_, &has_errors)| has_errors).map(|(&job, _)| &jobs[job].program);
        let unrecorded = failed.filter(|program| workspace.is_unrecorded(program, *files));
        report.unrecorded = unrecorded.map(|program| program.sources.main_file.clone()).collect();
        Ok((report, has_errors))
    }
}

impl<T: Send> Run<'_, T> {
    /// Compiles the jobs from `first` on. Those that can share a preamble run one after the other.
    fn compile(&self, jobs: &[Job], first: usize) -> Products<T> {
        let mut by_options = OrderedMap::<_, Vec<_>>::default();
        for (index, job) in jobs.iter().enumerate().skip(first) {
            by_options.entry(Arc::as_ptr(&job.program.settings.options).addr()).or_default().push(index);
        }
        let mut order = Vec::new();
        for (options, group) in by_options.values().enumerate() {
            order.extend(group.iter().map(|&job| (options, job, group.len() > 1)));
        }
        let key = |&(options, job, shares): &(usize, usize, bool)| {
            (options, shares.then(|| preamble_order(&jobs[job].program, self.files)))
        };
        let mut order: Vec<_> = parallel::map(&order, key).into_iter().zip(order).collect();
        order.sort();
        let order: Vec<_> = order.into_iter().map(|(_, (_, job, shares))| (job, shares)).collect();

        let preambles = Preambles::new(FrontEnd::new, SHARED_HEADERS).for_threads(parallel::threads(order.len()));
        let mut products = parallel::map(&order, |&(job, shares)| {
            let product = self.compile_one(job, &jobs[job].program, shares.then_some(&preambles));
            (self.progress)(self.done.fetch_add(1, Ordering::Relaxed) + 1, jobs.len());
            (job, product)
        });
        products.sort_by_key(|&(job, _)| job);
        products.into_iter().map(|(_, product)| product).collect()
    }

    fn compile_one(&self, job: usize, program: &Program, preambles: Option<&Preambles>) -> Option<(T, bool)> {
        let Self { files, verifies_fixes, .. } = *self;
        let task = Task::new(program, files, preambles).map(|task| Task { verifies_fixes, ..task });
        let finished = task.and_then(|task| driver::on_deep_stack(|| (self.stage)(&task))?);
        let Finished { log, unit, other_logs, is_partial, product } =
            finished.map_err(|failure| self.results().add_failure(job, failure)).ok()?;
        let mut results = self.results();
        results.add(Compilation { job, is_partial }, program, &log, unit.as_ref(), files);
        if self.has_folder && unit.is_some() {
            results.add_skipped_kernels(&log, files);
        }
        other_logs.iter().for_each(|log| results.add_log(job, log, files));
        Some((product, is_partial))
    }

    fn results(&self) -> MutexGuard<'_, Results> {
        self.results.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A key that sorts together the programs which can share a preamble, if they have the same options.
fn preamble_order<'a>(program: &'a Program, files: &dyn FileProvider) -> impl Ord + Send + use<'a> {
    let [earlier @ .., Input::File(last)] = &program.sources.inputs[..] else { return None };
    // A pipe can be read only once.
    files.metadata(last).ok().filter(|metadata| metadata.kind == FileKind::File)?;
    let earlier: Vec<_> = earlier.iter().map(Input::path).collect();
    Some((earlier, last.parent(), Preambles::order(&files.read(last).ok()?)))
}
