//! Which kernels a run has compiled, and which it has only seen in skipped text.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::directives::{Directive, directives};
use super::file_table::{FileIndex, FileTable};
use crate::base::{OrderedMap, OrderedSet, list};
use crate::context::Context;
use crate::diagnostic::Diagnostic;
use crate::driver::project_rules::KERNEL_NEVER_COMPILED;
use crate::driver::{BuildLog, Source};
use crate::hir::TranslationUnit;
use crate::host::kernel_names;
use crate::options::Launches;
use crate::source::{FileProvider, FileRange, SourceLoc, SourceMap};

/// No kernel fits in fewer bytes.
const SHORTEST_KERNEL: usize = "kernel void k(){}".len();

/// How many definitions of kernels a run has met.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KernelCounts {
    pub checked: usize,
    /// Those that were compiled only with unknowns, which the host supplies at run time.
    pub partly_checked: usize,
    pub never_compiled: usize,
}

/// The kernels that a run has met, each with its parameters if it was compiled with a stated launch.
pub(super) type KernelNames = OrderedMap<String, Option<OrderedSet<String>>>;

/// A byte of a file, as it is written.
type Location = (FileIndex, usize);

#[derive(Default)]
pub(super) struct Coverage {
    /// For the location of a name, each kernel that macros make of it, with the jobs that have compiled it.
    compiled: OrderedMap<Location, OrderedMap<String, Vec<Compilation>>>,
    /// For each kernel with a stated launch, the parameters that it has in any job.
    parameters: OrderedMap<String, OrderedSet<String>>,
    /// The skipped ranges that have been searched, by their start and length.
    searched: OrderedSet<(Location, usize)>,
    /// By the location of the name.
    skipped: OrderedMap<Location, SkippedKernel>,
    /// The files that define a kernel, compiled or skipped.
    files: OrderedSet<FileIndex>,
}

#[derive(Clone, Copy)]
pub(super) struct Compilation {
    pub job: usize,
    pub is_partial: bool,
}

/// A kernel that a job has not compiled.
pub(super) struct SkippedKernel {
    /// The file in which its name is written.
    pub path: Arc<Path>,
    /// The text that holds it, in the job that came nearest to it.
    pub source: Source,
    pub name: Range<usize>,
    /// Where the skipped text starts.
    pub skipped_from: usize,
}

impl SkippedKernel {
    /// How much text is skipped before it. The path decides between jobs, which end in any order.
    fn distance(&self) -> (usize, &Path) {
        (self.name.start - self.skipped_from, &self.source.path)
    }
}

impl Coverage {
    /// Returns the files of the kernels of `unit`.
    pub fn add_compiled(
        &mut self,
        compilation: Compilation,
        (log, unit): (&BuildLog, &TranslationUnit),
        table: &mut FileTable,
        files: &dyn FileProvider,
    ) -> OrderedSet<FileIndex> {
        let mut own = OrderedSet::default();
        for kernel in unit.functions.values().iter().filter(|it| it.is_kernel() && it.body.is_some()) {
            let Some(name) = log.cx.sources.locate(kernel.span) else { continue };
            let location = locate(name, &log.cx.sources, table, files);
            let by_name = self.compiled.entry(location).or_default();
            by_name.entry(log.cx.names[kernel.name].into()).or_default().push(compilation);
            own.insert(location.0);
        }
        self.files.extend(&own);
        own
    }

    /// Passes over a kernel whose list of parameters has a skipped group.
    pub fn add_parameters(&mut self, unit: &TranslationUnit, cx: &Context, launches: &Launches) {
        let (names, skipped) = (&cx.names, &cx.sources.skipped);
        for kernel in unit.kernels().map(|id| &unit.functions[id]) {
            if let Some(body) = kernel.body.as_ref().filter(|_| launches.contains_key(&names[kernel.name]))
                && !skipped.iter().any(|group| (kernel.span.end..body.span.start).contains(&group.start))
            {
                let parameters = body.parameters.iter().filter_map(|&id| body.locals[id].name);
                let known = self.parameters.entry(names[kernel.name].into()).or_default();
                known.extend(parameters.map(|name| names[name].to_owned()));
            }
        }
    }

    /// Searches the groups that conditional inclusion has skipped.
    pub fn add_skipped(&mut self, sources: &SourceMap, table: &mut FileTable, files: &dyn FileProvider) {
        let ranges = sources.skipped.iter().filter_map(|&span| sources.locate(span));
        for range in ranges.filter(|range| range.bytes.len() >= SHORTEST_KERNEL) {
            if !self.searched.insert((locate(range.clone(), sources, table, files), range.bytes.len())) {
                continue;
            }
            let (file, skipped_from) = (&sources[range.file], range.bytes.start);
            for name in kernel_names(&file.text[range.bytes]) {
                let name = skipped_from + name.start..skipped_from + name.end;
                let range = FileRange { file: range.file, bytes: name.clone() };
                let path = sources[sources.as_written(range.clone()).file].path.clone();
                let location = locate(range, sources, table, files);
                let origin = file.embedding.as_ref().map(|embedding| embedding.origin.clone());
                let source = Source { path: file.path.clone(), text: file.text.clone(), origin };
                let kernel = SkippedKernel { path, source, name, skipped_from };
                if self.skipped.get(&location).is_none_or(|known| kernel.distance() < known.distance()) {
                    self.skipped.insert(location, kernel);
                }
                self.files.insert(location.0);
            }
        }
    }

    /// Those of the kernels that were compiled or skipped.
    pub fn names(&self) -> KernelNames {
        let skipped = self.skipped.values().map(|it| String::from_utf8_lossy(&it.source.text[it.name.clone()]).into());
        let all = self.compiled.values().flat_map(OrderedMap::keys).cloned().chain(skipped);
        all.map(|name| (name.clone(), self.parameters.get(&name).cloned())).collect()
    }

    pub fn has_kernel_in(&self, file: FileIndex) -> bool {
        self.files.contains(&file)
    }

    /// Counts the kernels that the jobs which `count` have compiled, and gives the others in order.
    pub fn finish(self, counts: impl Fn(usize) -> bool) -> (KernelCounts, Vec<SkippedKernel>) {
        let (mut total, mut skipped) = (KernelCounts::default(), self.skipped);
        for (location, kernels) in &self.compiled {
            for compilations in kernels.values() {
                match compilations.iter().filter(|it| counts(it.job)).map(|it| it.is_partial).min() {
                    Some(false) => total.checked += 1,
                    Some(true) => total.partly_checked += 1,
                    None => continue,
                }
                skipped.swap_remove(location);
            }
        }
        let mut skipped: Vec<_> = skipped.into_iter().collect();
        skipped.sort_by(|((_, a), first), ((_, b), second)| (&first.path, a).cmp(&(&second.path, b)));
        (total, skipped.into_iter().map(|(_, kernel)| kernel).collect())
    }
}

fn locate(range: FileRange, sources: &SourceMap, table: &mut FileTable, files: &dyn FileProvider) -> Location {
    let written = sources.as_written(range);
    (table.index(&sources[written.file].path, files), written.bytes.start)
}

/// The warnings for `kernels`, which are in order and in one text that starts at `start`. Those under `#if 0` get none.
pub(super) fn warnings(kernels: &[SkippedKernel], start: SourceLoc) -> Vec<Diagnostic> {
    let Some(text) = kernels.first().map(|kernel| &kernel.source.text[..]) else { return Vec::new() };
    // For each conditional that is not yet closed, its `#if`, `#elif` and `#else` directives so far.
    let (mut directives, mut open) = (directives(text).peekable(), Vec::<Vec<Directive>>::new());
    let mut warnings = Vec::new();
    for kernel in kernels {
        while let Some(directive) = directives.next_if(|directive| directive.offset < kernel.name.start) {
            match open.last_mut() {
                _ if directive.opens_conditional() => open.push(vec![directive]),
                Some(innermost) if directive.continues_conditional() => innermost.push(directive),
                _ if directive.name() == "endif" => _ = open.pop(),
                _ => {}
            }
        }
        if open.iter().filter_map(|conditional| conditional.last()).any(|current| current.operands() == "0") {
            continue;
        }
        // The conditionals around the one that started to skip have held.
        let first = open.iter().rposition(|conditional| conditional[0].offset < kernel.skipped_from);
        let deciding = first.map_or(&[][..], |first| &open[first..]);
        let tests = deciding.iter().flatten();
        let macros: OrderedSet<_> = tests.flat_map(Directive::identifiers).map(|name| format!("`{name}`")).collect();

        let mut message = format!("kernel `{}` is never compiled", String::from_utf8_lossy(&text[kernel.name.clone()]));
        message.extend((!macros.is_empty()).then(|| format!(": it depends on {}", list(macros, "and"))));
        let warning =
            warnings.push_mut(Diagnostic::new(&KERNEL_NEVER_COMPILED, start.span_of(kernel.name.clone()), message));
        match deciding.first().and_then(|conditional| conditional.last()) {
            Some(current) => warning
                .label(start.span_of(current.bytes(text)), "every program skips this group")
                .help("add a variant, program or device that enables it, or list the file under `exclude`"),
            None => {
                warning.help("no source includes this fragment: add a variant that does, or list it under `exclude`")
            }
        };
    }
    warnings
}
