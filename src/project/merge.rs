//! Makes one list of the findings of many units.
//!
//! Units end in any order. Each is folded in at once, so that a header's findings are held once however many units
//! read it, and nothing that is kept depends on that order.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::certainty::Readers;
use super::check::{Job, Reason};
use super::{Error, Report, Unit};
use crate::base::{OrderedMap, OrderedSet};
use crate::diagnostic::Severity;
use crate::driver::{Checked, UNUSED_SUPPRESSION};
use crate::report::{self, Finding, Fix};
use crate::source::FileProvider;

#[derive(Default)]
pub(super) struct Results {
    findings: OrderedMap<Key, Shared>,
    /// The places of the names in comments that some unit has used.
    allowances: OrderedSet<(usize, usize)>,
    /// By job.
    verdicts: OrderedMap<usize, Verdict>,
    failures: Vec<(usize, Error)>,
    /// For each spelling of a path, an index of `includers`.
    spellings: OrderedMap<Arc<Path>, usize>,
    /// For each file's identity, the jobs that include it.
    includers: OrderedMap<PathBuf, Vec<u32>>,
    /// For an index of `includers`, the jobs that have the file at their top level.
    owners: OrderedMap<usize, Vec<u32>>,
}

/// What makes two findings the same. The place is an index of `includers` and an offset.
type Key = (Option<(usize, usize)>, &'static str, Severity, String);

struct Shared {
    /// As the first of the jobs has it.
    finding: Finding,
    /// The index of that job, and of the finding among its own.
    first: (usize, usize),
    jobs: Vec<u32>,
    /// Whether each of them has the same certain fix, for each time that it reads the file.
    is_fix_certain: bool,
}

struct Verdict {
    /// Whether it has errors and no kernel.
    seems_partial: bool,
    reached_limit: Option<usize>,
}

/// Merges the findings of units that the caller runs, as a check would.
#[derive(Default)]
pub struct Merger {
    jobs: Vec<Job>,
    results: Results,
}

impl Merger {
    /// Units with the same files must come together.
    pub fn add(&mut self, unit: &Unit, outcome: &Checked, files: &dyn FileProvider) {
        self.results.add(self.jobs.len(), unit, Ok(outcome), files);
        let program = self.jobs.last().map_or(0, |last| last.program + usize::from(last.unit.files != unit.files));
        self.jobs.push(Job { unit: unit.clone(), reason: Reason::Named, program });
    }

    pub fn finish(self, files: &dyn FileProvider) -> Report {
        self.results.merge(&self.jobs, files)
    }
}

impl Results {
    pub fn add(&mut self, job: usize, unit: &Unit, outcome: Result<&Checked, &Error>, files: &dyn FileProvider) {
        self.add_findings(job, outcome, |results, path| results.identify(path, files));
        for path in unit.files.iter() {
            let file = self.identify(path, files);
            self.owners.entry(file).or_default().push(job as u32);
        }
        for path in outcome.iter().flat_map(|outcome| outcome.log.cx.sources.included()) {
            let file = self.identify(path, files);
            if self.includers[file].last() != Some(&(job as u32)) {
                self.includers[file].push(job as u32);
            }
        }
    }

    /// With one unit, only a fix is a reason to ask the disk which paths lead to the same file.
    pub fn add_only(&mut self, unit: &Unit, outcome: Result<&Checked, &Error>, files: &dyn FileProvider) {
        if outcome.is_ok_and(has_certain_fix) {
            return self.add(0, unit, outcome, files);
        }
        let mut paths = OrderedSet::default();
        self.add_findings(0, outcome, |_, path| paths.insert_full(path.clone()).0);
    }

    fn add_findings(
        &mut self,
        job: usize,
        outcome: Result<&Checked, &Error>,
        mut identify: impl FnMut(&mut Self, &Arc<Path>) -> usize,
    ) {
        let outcome = match outcome {
            Ok(outcome) => outcome,
            Err(failure) => return self.failures.push((job, failure.clone())),
        };
        let mut readings = OrderedMap::<usize, usize>::default();
        if has_certain_fix(outcome) {
            for (_, file) in outcome.log.cx.sources.files() {
                *readings.entry(identify(self, &file.path)).or_default() += 1;
            }
        }
        // For each finding, the readings of its file that have not drawn it.
        let mut silent = OrderedMap::default();
        for (index, diagnostic) in outcome.log.diagnostics.iter().enumerate() {
            let finding = report::resolve(diagnostic.clone(), &outcome.log.cx);
            let place = finding.place.as_ref().map(|place| (identify(self, &place.path), place.start.offset));
            let key = (place, finding.code, finding.severity, finding.message.clone());
            let first = (job, index);
            let entry = self.findings.entry(key);
            if let Some(&count) = place.and_then(|(file, _)| readings.get(&file)) {
                let left = silent.entry(entry.index()).or_insert(count);
                *left = left.saturating_sub(1);
            }
            let shared = entry.or_insert_with(|| Shared {
                finding: finding.clone(),
                first,
                jobs: Vec::new(),
                is_fix_certain: true,
            });
            shared.is_fix_certain &= are_certain_and_alike(shared.finding.fix.as_ref(), finding.fix.as_ref());
            shared.jobs.push(job as u32);
            if first < shared.first {
                (shared.finding, shared.first) = (finding, first);
            }
        }
        silent.into_iter().for_each(|(finding, left)| self.findings[finding].is_fix_certain &= left == 0);
        for (path, offset) in &outcome.log.used_suppressions {
            let file = identify(self, path);
            self.allowances.insert((file, *offset));
        }
        let mut functions = outcome.unit.functions.values().iter();
        let seems_partial = outcome.log.has_errors() && !functions.any(|function| function.is_kernel());
        self.verdicts.insert(job, Verdict { seems_partial, reached_limit: outcome.log.reached_limit });
    }

    fn identify(&mut self, path: &Arc<Path>, files: &dyn FileProvider) -> usize {
        *self.spellings.entry(path.clone()).or_insert_with(|| {
            let entry = self.includers.entry(files.identity(path));
            let index = entry.index();
            entry.or_default();
            index
        })
    }

    fn includers(&self, path: &Path, files: &dyn FileProvider) -> &[u32] {
        let known = (!self.includers.is_empty()).then(|| self.includers.get(&files.identity(path)));
        known.flatten().map_or(&[], Vec::as_slice)
    }

    /// The jobs that read the file at this index of `includers`.
    fn readers(&self, file: usize) -> impl Iterator<Item = &u32> {
        self.includers.get_index(file).map(|(_, jobs)| jobs).into_iter().chain(self.owners.get(&file)).flatten()
    }

    pub fn is_included(&self, path: &Path, files: &dyn FileProvider) -> bool {
        !self.includers(path, files).is_empty()
    }

    /// The last part of the path of each file that has been included.
    pub fn included_names(&self) -> OrderedSet<OsString> {
        let included = self.spellings.iter().filter(|&(_, &file)| !self.includers[file].is_empty());
        included.filter_map(|(path, _)| Some(path.file_name()?.into())).collect()
    }

    pub fn merge(mut self, jobs: &[Job], files: &dyn FileProvider) -> Report {
        let mut report = Report::default();
        let mut is_struck = vec![false; jobs.len()];
        let mut end = 0;
        for program in jobs.chunk_by(|a, b| a.program == b.program) {
            let own = end..end + program.len();
            end = own.end;
            let ([file], Reason::Found | Reason::Unreached) = (&*program[0].unit.files, program[0].reason) else {
                continue;
            };
            let mut includers = self.includers(file, files).iter().map(|&job| job as usize);
            let seems_partial = |job| self.verdicts.get(&job).is_some_and(|verdict| verdict.seems_partial);
            if includers.any(|job| !own.contains(&job) && !is_struck[job]) {
                is_struck[own].fill(true);
            } else if program[0].reason == Reason::Unreached && own.clone().all(seems_partial) {
                is_struck[own].fill(true);
                report.unchecked.push(file.to_path_buf());
            }
        }

        let is_used = |place: Option<_>| place.is_some_and(|place| self.allowances.contains(&place));
        self.findings.retain(|&(place, code, ..), _| code != UNUSED_SUPPRESSION.code || !is_used(place));
        let mut findings = Vec::new();
        for ((place, ..), Shared { mut finding, first, jobs: mut holders, is_fix_certain }) in
            std::mem::take(&mut self.findings)
        {
            holders.retain(|&job| !is_struck[job as usize]);
            holders.sort_unstable();
            let Some(job) = holders.first().map(|&job| &jobs[job as usize]) else { continue };
            name_choices(&mut finding, &holders, jobs);
            // To a unit that reads the file without this finding, the same text may mean something else.
            if let (Some(fix), Some((file, _))) = (&mut finding.fix, place) {
                let agrees = |job: &u32| is_struck[*job as usize] || holders.binary_search(job).is_ok();
                fix.keeps_meaning &= is_fix_certain && self.readers(file).all(agrees);
            }
            // One unit's findings are in order already.
            let place = if jobs.len() > 1 { reading_order(&finding, &job.unit) } else { Default::default() };
            findings.push(((job.program, place, first), finding));
        }
        findings.sort_by(|(a, _), (b, _)| a.cmp(b));
        report.findings = findings.into_iter().map(|(_, finding)| finding).collect();

        if report.findings.iter().any(|finding| finding.fix.as_ref().is_some_and(|fix| fix.keeps_meaning)) {
            for (file, (identity, includers)) in self.includers.iter().enumerate() {
                let readers =
                    Readers { jobs: self.readers(file).copied().collect(), is_included: !includers.is_empty() };
                report.readers.insert(identity.clone(), readers);
            }
        }

        self.failures.sort_by_key(|&(job, _)| job);
        report.failures = self.failures.into_iter().map(|(_, failure)| failure).collect();
        report.failures.dedup();
        let kept = self.verdicts.iter().filter(|&(&job, _)| !is_struck[job]);
        report.reached_limit = kept.filter_map(|(_, verdict)| verdict.reached_limit).min();
        report
    }
}

fn has_certain_fix(outcome: &Checked) -> bool {
    outcome.log.diagnostics.iter().any(|diagnostic| diagnostic.fix.as_ref().is_some_and(|fix| fix.keeps_meaning))
}

fn are_certain_and_alike(a: Option<&Fix>, b: Option<&Fix>) -> bool {
    fn edits(fix: &Fix) -> impl Iterator<Item = (usize, usize, &str)> {
        fix.edits.iter().map(|edit| (edit.place.start.offset, edit.place.end.offset, edit.text.as_str()))
    }
    a.zip(b).is_some_and(|(a, b)| a.keeps_meaning && b.keeps_meaning && edits(a).eq(edits(b)))
}

/// Which file of the top level leads to the finding, and the offsets on the way there.
fn reading_order(finding: &Finding, unit: &Unit) -> (Option<usize>, Vec<usize>) {
    let chain = || finding.included_from.iter().rev().chain(&finding.place);
    let file = chain().next().and_then(|outermost| unit.files.iter().position(|path| *path == outermost.path));
    (file, chain().map(|place| place.start.offset).collect())
}

/// Notes the devices that the finding holds for, and the variants unless it holds for all.
fn name_choices(finding: &mut Finding, holders: &[u32], jobs: &[Job]) {
    let choice = |job: &Job| (job.unit.variant.clone(), job.unit.device.clone());
    let holding: OrderedSet<_> = holders.iter().map(|&job| choice(&jobs[job as usize])).collect();
    let programs: OrderedSet<_> = holders.iter().map(|&job| jobs[job as usize].program).collect();
    let of_program = |&program| {
        jobs[jobs.partition_point(|job| job.program < program)..].iter().take_while(move |job| job.program == program)
    };
    let tried: OrderedSet<_> =
        programs.iter().flat_map(of_program).filter_map(|job| job.unit.variant.clone()).collect();
    let variants: OrderedSet<_> = holding.iter().filter_map(|(variant, _)| variant.clone()).collect();
    let devices: OrderedSet<_> = holding.iter().filter_map(|(_, device)| device.clone()).collect();

    if holding.len() < variants.len() * devices.len() {
        let pairs = holding
            .iter()
            .filter_map(|(variant, device)| Some(format!("`{}` on `{}`", variant.as_ref()?, device.as_ref()?)));
        finding.notes.push(format!("only for {}", pairs.collect::<Vec<_>>().join(", ")));
    } else {
        finding.notes.extend((variants.len() < tried.len()).then(|| listing("only in the variant", &variants)));
        finding.notes.extend((!devices.is_empty()).then(|| listing("on the device", &devices)));
    }
    finding.variants = variants.iter().map(ToString::to_string).collect();
    finding.devices = devices.iter().map(ToString::to_string).collect();
}

fn listing(opening: &str, names: &OrderedSet<Arc<str>>) -> String {
    let quoted: Vec<_> = names.iter().map(|name| format!("`{name}`")).collect();
    format!("{opening}{} {}", if names.len() == 1 { "" } else { "s" }, quoted.join(", "))
}
