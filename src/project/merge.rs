//! Makes one list of the findings of many programs.
//!
//! Jobs end in any order. Each is added at once, so that a header's findings are held once however many programs read
//! it, and nothing that is kept depends on that order.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use super::coverage::{Compilation, Coverage, KernelNames, SkippedKernel};
use super::file_table::{FileIndex, FileTable};
use super::plan::{Job, Reason};
use super::{Baselines, Error, Program, Report, Workspace};
use crate::base::{OrderedMap, OrderedSet};
use crate::diagnostic::{Class, ErrorLimit, Severity};
use crate::driver::{BuildLog, Checked, UNUSED_SUPPRESSION};
use crate::hir::TranslationUnit;
use crate::report::{self, Finding, Fix};
use crate::source::FileProvider;

/// What the jobs have found so far.
#[derive(Default)]
pub(super) struct Results {
    files: FileTable,
    findings: OrderedMap<Key, SharedFinding>,
    /// The locations of the suppression comments that some job has used.
    used_suppressions: OrderedSet<(FileIndex, usize)>,
    coverage: Coverage,
    /// By job.
    verdicts: OrderedMap<usize, Verdict>,
    failures: Vec<(usize, Error)>,
}

/// What makes two findings the same: the file and offset, the code, the severity and the message.
type Key = (Option<(FileIndex, usize)>, &'static str, Severity, String);

/// A finding, and the jobs that report it.
struct SharedFinding {
    /// As the first of the jobs has it.
    finding: Finding,
    /// The index of that job, and of the finding among its own.
    first: (usize, usize),
    jobs: Vec<usize>,
    /// Whether each of them has the same machine-applicable fix, for each time that it reads the file.
    is_fix_applicable: bool,
}

#[derive(Clone, Copy, Default)]
struct Verdict {
    /// Whether it has an error that is one by default.
    is_invalid: bool,
    /// Whether it lacks names or text that the host supplies.
    is_partial: bool,
    has_kernel: bool,
    /// Whether its main file has a kernel.
    has_own_kernel: bool,
    error_limit: ErrorLimit,
}

pub(super) struct Merged {
    pub report: Report,
    /// For each job that is not discarded.
    pub has_errors: OrderedMap<usize, bool>,
    /// Those that no job has compiled.
    pub skipped_kernels: Vec<SkippedKernel>,
}

/// Merges the findings of programs that the caller compiles, as [`Workspace::run`] would.
#[derive(Default)]
pub struct Merger {
    jobs: Vec<Job>,
    results: Results,
}

impl Merger {
    /// Programs with the same sources must come together.
    pub fn add(&mut self, program: &Program, checked: &Checked, other_logs: &[BuildLog], files: &dyn FileProvider) {
        let compilation = Compilation { job: self.jobs.len(), is_partial: false };
        self.results.add(compilation, program, &checked.log, Some(&checked.unit), files);
        other_logs.iter().for_each(|log| self.results.add_log(self.jobs.len(), log, files));
        self.add_job(program);
    }

    /// The same for a program that is known to have no findings and no headers.
    pub fn add_clean(&mut self, program: &Program, files: &dyn FileProvider) {
        self.results.files.add_reads(self.jobs.len(), program.sources.files(), std::iter::empty(), files);
        self.add_job(program);
    }

    fn add_job(&mut self, program: &Program) {
        let next_group = |last: &Job| last.group + usize::from(!Arc::ptr_eq(&last.program.sources, &program.sources));
        let group = self.jobs.last().map_or(0, next_group);
        self.jobs.push(Job { program: program.clone(), reason: Reason::Named, group });
    }

    pub fn finish(self, workspace: &Workspace, files: &dyn FileProvider) -> Result<Report, Error> {
        Ok(self.results.merge(&self.jobs, &mut Baselines::new(workspace, files)?, files)?.report)
    }
}

impl Results {
    pub fn add(
        &mut self,
        compilation: Compilation,
        program: &Program,
        log: &BuildLog,
        unit: Option<&TranslationUnit>,
        files: &dyn FileProvider,
    ) {
        let (Compilation { job, is_partial }, sources) = (compilation, &log.cx.sources);
        self.files.add_reads(job, program.sources.files(), sources.included(), files);
        self.add_log(job, log, files);
        let main_file = self.files.index(&program.sources.main_file, files);
        let is_invalid = log
            .diagnostics
            .iter()
            .any(|found| found.severity == Severity::Error && matches!(found.rule.class, Class::Error | Class::Strict));
        let with_kernels =
            unit.map(|unit| self.coverage.add_compiled(compilation, (log, unit), &mut self.files, files));
        let with_kernels = with_kernels.unwrap_or_default();
        if let Some(unit) = unit.filter(|_| !is_partial) {
            self.coverage.add_parameters(unit, &log.cx, &program.settings.options.launches);
        }
        let (has_kernel, has_own_kernel) = (!with_kernels.is_empty(), with_kernels.contains(&main_file));
        self.verdicts
            .insert(job, Verdict { is_invalid, is_partial, has_kernel, has_own_kernel, error_limit: log.error_limit });
    }

    pub fn add_skipped_kernels(&mut self, log: &BuildLog, files: &dyn FileProvider) {
        self.coverage.add_skipped(&log.cx.sources, &mut self.files, files);
    }

    pub fn add_failure(&mut self, job: usize, failure: Error) {
        self.failures.push((job, failure));
    }

    pub fn add_log(&mut self, job: usize, log: &BuildLog, files: &dyn FileProvider) {
        for (path, offset) in &log.used_suppressions {
            self.used_suppressions.insert((self.files.index(path, files), *offset));
        }
        let mut inclusions = OrderedMap::<FileIndex, usize>::default();
        if log.diagnostics.iter().any(|found| found.fix.as_ref().is_some_and(|fix| fix.keeps_meaning)) {
            for (_, file) in log.cx.sources.files() {
                *inclusions.entry(self.files.index(&file.path, files)).or_default() += 1;
            }
        }
        // For each finding, how many inclusions of its file have not reported it.
        let mut silent = OrderedMap::default();
        for (index, diagnostic) in log.diagnostics.iter().chain(&log.beyond_limit).enumerate() {
            let finding = report::resolve(diagnostic.clone(), &log.cx);
            let location = finding.place.as_ref().map(|at| (self.files.index(&at.path, files), at.start.offset));
            let entry = self.findings.entry((location, finding.code, finding.severity, finding.message.clone()));
            if let Some(&count) = location.and_then(|(file, _)| inclusions.get(&file)) {
                let left = silent.entry(entry.index()).or_insert(count);
                *left = left.saturating_sub(1);
            }
            let first = (job, index);
            let shared = entry.or_insert_with(|| SharedFinding {
                finding: finding.clone(),
                first,
                jobs: Vec::new(),
                is_fix_applicable: true,
            });
            shared.is_fix_applicable &= are_applicable_and_equal(shared.finding.fix.as_ref(), finding.fix.as_ref());
            shared.jobs.push(job);
            if first < shared.first {
                (shared.finding, shared.first) = (finding, first);
            }
        }
        silent.into_iter().for_each(|(finding, left)| self.findings[finding].is_fix_applicable &= left == 0);
    }

    pub fn is_included(&self, path: &Path, files: &dyn FileProvider) -> bool {
        self.files.find(path, files).is_some_and(|file| !self.files.includers(file).is_empty())
    }

    pub fn has_kernel_in(&self, path: &Path, files: &dyn FileProvider) -> bool {
        self.files.find(path, files).is_some_and(|file| self.coverage.has_kernel_in(file))
    }

    pub fn kernel_names(&self) -> KernelNames {
        self.coverage.names()
    }

    /// The last component of the path of each file that has been included.
    pub fn included_names(&self) -> OrderedSet<OsString> {
        self.files.included_paths().filter_map(|path| Some(path.file_name()?.into())).collect()
    }

    /// The baseline is applied before the error limit, so that hidden errors do not use it up.
    pub fn merge(mut self, jobs: &[Job], baselines: &mut Baselines, files: &dyn FileProvider) -> Result<Merged, Error> {
        let mut report = Report::default();
        let is_discarded = self.discard_parts(jobs, &mut report, files);
        let mut has_errors: OrderedMap<_, _> =
            (0..jobs.len()).filter(|&job| !is_discarded[job]).map(|job| (job, false)).collect();

        let mut findings = self.take_findings(jobs, &is_discarded).into_iter().peekable();
        while let Some(first_job) = findings.peek().map(|shared| shared.jobs[0]) {
            let mut shown = Vec::new();
            while let Some(shared) = findings.next_if(|shared| jobs[shared.jobs[0]].group == jobs[first_job].group) {
                if !baselines.hides(&shared.finding)? {
                    shared.jobs.iter().for_each(|job| has_errors[job] |= is_error(&shared.finding));
                    shown.push(shared.finding);
                }
            }
            let limit = self.verdicts[&first_job].error_limit;
            if !limit.split_off(&mut shown, is_error).is_empty() {
                report.reached_limit = report.reached_limit.or(limit.get());
            }
            report.findings.extend(shown);
        }

        report.files = self.files;
        report.options = jobs.iter().map(|job| job.program.settings.options.clone()).collect();
        self.failures.sort_by_key(|&(job, _)| job);
        self.failures.retain(|&(job, _)| !is_discarded[job]);
        self.failures.iter().for_each(|(job, _)| has_errors[job] = true);
        report.failures = self.failures.into_iter().map(|(_, failure)| failure).collect();
        report.failures.dedup();
        let (kernels, skipped_kernels) = self.coverage.finish(|job| !is_discarded[job]);
        Ok(Merged { report: Report { kernels, ..report }, has_errors, skipped_kernels })
    }

    /// Tells for each job whether it has compiled a mere part of another source. A file with kernels of its own that
    /// compiles alone is no such part.
    fn discard_parts(&self, jobs: &[Job], report: &mut Report, files: &dyn FileProvider) -> Vec<bool> {
        let (mut is_discarded, mut end) = (vec![false; jobs.len()], 0);
        let verdict = |job: usize| self.verdicts.get(&job);
        for group in jobs.chunk_by(|a, b| a.group == b.group) {
            let (own, Job { program, reason, .. }) = (end..end + group.len(), &group[0]);
            end = own.end;
            if *reason == Reason::Named || !program.sources.is_lone_file() {
                continue;
            }
            let file = self.files.find(&program.sources.main_file, files);
            let includers = file.map_or(&[][..], |file| self.files.includers(file));
            if includers.iter().any(|job| !own.contains(job) && !is_discarded[*job]) {
                for job in own {
                    is_discarded[job] =
                        verdict(job).is_some_and(|it| it.is_invalid || it.is_partial || !it.has_own_kernel);
                }
            } else if *reason == Reason::Unreached
                && own.clone().all(|job| verdict(job).is_some_and(|it| it.is_invalid && !it.has_kernel))
            {
                is_discarded[own].fill(true);
                report.undeclared_fragments.push(program.sources.main_file.to_path_buf());
            }
        }
        is_discarded
    }

    /// The findings of the jobs that count, by group and then in source order. The jobs of each are sorted.
    fn take_findings(&mut self, jobs: &[Job], is_discarded: &[bool]) -> Vec<SharedFinding> {
        let mut kept = Vec::new();
        for ((location, code, ..), mut shared) in std::mem::take(&mut self.findings) {
            shared.jobs.retain(|&job| !is_discarded[job]);
            shared.jobs.sort_unstable();
            let is_used_elsewhere = location.is_some_and(|location| self.used_suppressions.contains(&location));
            if shared.jobs.is_empty() || code == UNUSED_SUPPRESSION.code && is_used_elsewhere {
                continue;
            }
            note_if_recorded(&mut shared.finding);
            note_configurations(&mut shared.finding, &shared.jobs, jobs);
            // To a program that reads the file without this finding, the same text may mean something else.
            if let (Some(fix), Some((file, _))) = (&mut shared.finding.fix, location) {
                let agrees = |job: usize| is_discarded[job] || shared.jobs.binary_search(&job).is_ok();
                fix.keeps_meaning &= shared.is_fix_applicable && self.files.readers(file).all(agrees);
            }
            kept.push(shared);
        }
        kept.sort_by_cached_key(|shared| {
            let job = &jobs[shared.jobs[0]];
            // One compilation's findings are in order already.
            let order = (jobs.len() > 1 || job.program.sources.strings().next().is_some())
                .then(|| source_order(&shared.finding, &job.program));
            (job.group, order, shared.first)
        });
        kept
    }
}

fn is_error(finding: &Finding) -> bool {
    finding.severity == Severity::Error
}

fn are_applicable_and_equal(a: Option<&Fix>, b: Option<&Fix>) -> bool {
    fn edits(fix: &Fix) -> impl Iterator<Item = (usize, usize, &str)> {
        fix.edits.iter().map(|edit| (edit.place.start.offset, edit.place.end.offset, edit.text.as_str()))
    }
    a.zip(b).is_some_and(|(a, b)| a.keeps_meaning && b.keeps_meaning && edits(a).eq(edits(b)))
}

/// Which input of `program` leads to the finding, and the offsets on the way there.
fn source_order(finding: &Finding, program: &Program) -> (Option<usize>, Vec<usize>) {
    let chain = || finding.included_from.iter().rev().chain(&finding.place);
    let inputs = &program.sources.inputs;
    let input = chain().next().and_then(|outermost| inputs.iter().position(|input| *input.path() == outermost.path));
    (input, chain().map(|place| place.start.offset).collect())
}

/// Editing a record would not change what the host builds.
fn note_if_recorded(finding: &mut Finding) {
    if finding.place.as_ref().is_some_and(|place| place.path.ends_with(super::RECORD)) {
        finding.notes.push("this text is as it was recorded: it matches no file or string of the project".into());
        finding.help = finding.help.take().or(finding.fix.take().map(|fix| fix.title));
    }
}

/// Notes the named programs and the devices that the finding holds for, and the variants unless it holds for all.
fn note_configurations(finding: &mut Finding, reporters: &[usize], jobs: &[Job]) {
    let programs = || reporters.iter().map(|&job| &jobs[job].program);
    let names: OrderedSet<_> = programs().filter_map(|program| program.sources.name.clone()).collect();
    finding.notes.extend((!names.is_empty()).then(|| listing("in the program", &names)));

    let pairs: OrderedSet<_> = programs().map(|program| (program.variant.clone(), program.device.clone())).collect();
    let variants: OrderedSet<_> = pairs.iter().filter_map(|(variant, _)| variant.clone()).collect();
    let devices: OrderedSet<_> = pairs.iter().filter_map(|(_, device)| device.clone()).collect();
    if pairs.len() < variants.len() * devices.len() {
        let pairs = pairs
            .iter()
            .filter_map(|(variant, device)| Some(format!("`{}` on `{}`", variant.as_ref()?, device.as_ref()?)));
        finding.notes.push(format!("only for {}", pairs.collect::<Vec<_>>().join(", ")));
    } else {
        let groups: OrderedSet<_> = reporters.iter().map(|&job| jobs[job].group).collect();
        let members = |&group| {
            jobs[jobs.partition_point(|job| job.group < group)..].iter().take_while(move |job| job.group == group)
        };
        let mut compiled = groups.iter().flat_map(members).filter_map(|job| job.program.variant.as_ref());
        let is_partial = compiled.any(|variant| !variants.contains(variant));
        finding.notes.extend(is_partial.then(|| listing("only in the variant", &variants)));
        finding.notes.extend((!devices.is_empty()).then(|| listing("on the device", &devices)));
    }
    finding.variants = variants.iter().map(ToString::to_string).collect();
    finding.devices = devices.iter().map(ToString::to_string).collect();
}

fn listing(opening: &str, names: &OrderedSet<Arc<str>>) -> String {
    const MOST_NAMED: usize = 8;
    let mut quoted: Vec<_> = names.iter().take(MOST_NAMED).map(|name| format!("`{name}`")).collect();
    quoted.extend((names.len() > MOST_NAMED).then(|| format!("and {} more", names.len() - MOST_NAMED)));
    format!("{opening}{} {}", if names.len() == 1 { "" } else { "s" }, quoted.join(", "))
}
