//! Decides which programs to compile for some files and folders.
//!
//! In a folder, the sources that no directive names go first. What those turn out to include decides which of the
//! others go second. The merge then discards what was compiled alone although it is only a part of another source, so a
//! wrong guess costs only time.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::merge::Results;
use super::walk::Walk;
use super::{CONFIG, Error, IncludeCache, IncludeGraph, Program, SourceList, Workspace};
use crate::base::{OrderedMap, OrderedSet, list, nearest};
use crate::source::FileProvider;

/// A program, and why it is compiled.
pub(super) struct Job {
    pub program: Program,
    pub reason: Reason,
    /// Counts the distinct lists of sources. The jobs of one are adjacent.
    pub group: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reason {
    /// The user named its file.
    Named,
    /// Its file is in a folder.
    Found,
    /// Its file is in a folder, and only an `#include` that was skipped names it.
    Unreached,
}

/// The name of a group, the absolute paths of its inputs, and the addresses of its host strings.
type GroupKey = (Option<Arc<str>>, Vec<PathBuf>, Vec<usize>);

pub(super) struct Plan<'a> {
    pub workspace: &'a mut Workspace,
    pub files: &'a dyn FileProvider,
    pub jobs: Vec<Job>,
    /// The folders that were searched.
    pub walks: Vec<(PathBuf, Arc<Walk>)>,
    /// Each source that was named or found, by its absolute path.
    pub sources: OrderedSet<PathBuf>,
    /// The named host files that have no kernel.
    pub without_kernels: Vec<PathBuf>,
    /// The sources that the config declares as fragments, which are never compiled alone.
    pub fragments: Vec<PathBuf>,
    groups: OrderedSet<GroupKey>,
    /// The sources that seem to be included, each with the graph that says so.
    deferred: Vec<(PathBuf, Rc<IncludeGraph>)>,
    graphs: OrderedMap<PathBuf, Rc<IncludeGraph>>,
    includes: IncludeCache,
}

impl<'a> Plan<'a> {
    /// Plans the first jobs.
    pub fn new(workspace: &'a mut Workspace, paths: &[PathBuf], files: &'a dyn FileProvider) -> Result<Self, Error> {
        let (jobs, walks, sources, without_kernels, fragments, groups, deferred, graphs, includes) = Default::default();
        let mut plan = Self {
            workspace,
            files,
            jobs,
            walks,
            sources,
            without_kernels,
            fragments,
            groups,
            deferred,
            graphs,
            includes,
        };
        let (folders, named): (Vec<_>, Vec<_>) = paths.iter().partition(|path| files.is_folder(path));
        named.into_iter().try_for_each(|file| plan.add_file(file))?;
        folders.into_iter().try_for_each(|folder| plan.add_folder(folder))?;
        plan.check_variant_names()?;
        Ok(plan)
    }

    fn add_file(&mut self, file: &Path) -> Result<(), Error> {
        self.sources.insert(self.workspace.absolute(file));
        match self.workspace.project(file, self.files)?.root {
            Some(root) if self.workspace.is_declared_fragment(file, self.files)? => {
                let programs = self.graph(&root)?.programs(self.workspace, &mut self.includes, file, 1, self.files)?;
                for group in programs.chunk_by(|a, b| Arc::ptr_eq(&a.sources, &b.sources)) {
                    if self.start_group(&group[0].sources) {
                        self.push(group.to_vec(), Reason::Named);
                    }
                }
                Ok(())
            }
            _ => self.add_programs(file, Reason::Named),
        }
    }

    fn add_folder(&mut self, folder: &Path) -> Result<(), Error> {
        let walk = self.workspace.walk(folder, self.files)?;
        if walk.sources.is_empty() {
            let help = format!(
                "sources end in `.cl`, or are listed under `sources` in `{CONFIG}`; ignored files do not count"
            );
            return Err(Error::new(format!("no source file in `{}`", folder.display())).with_help(help));
        }
        check_program_patterns(&walk)?;
        let graph = self.graph(folder)?;
        for source in &walk.sources {
            if !self.sources.insert(self.workspace.absolute(source)) {
                continue;
            }
            let is_fragment = self.workspace.is_declared_fragment(source, self.files)?;
            if !is_fragment && !graph.is_mentioned(source) || self.is_in_named_program(source)? {
                self.add_programs(source, Reason::Found)?;
            } else if is_fragment {
                self.fragments.push(source.clone());
            } else {
                self.deferred.push((source.clone(), graph.clone()));
            }
        }
        self.walks.push((folder.into(), walk));
        Ok(())
    }

    /// Plans the deferred sources that need a compilation of their own, now that `results` has the first jobs.
    pub fn add_deferred(&mut self, results: &Results) -> Result<(), Error> {
        let names_read = results.included_names();
        for (source, graph) in std::mem::take(&mut self.deferred) {
            if !results.is_included(&source, self.files) || results.has_kernel_in(&source, self.files) {
                // A directive that led to another file of this name is no evidence.
                let has_namesake = source.file_name().is_some_and(|name| names_read.contains(name));
                let is_unreached = !has_namesake && graph.likely_includers(&source).next().is_some();
                self.add_programs(&source, if is_unreached { Reason::Unreached } else { Reason::Found })?;
            }
        }
        Ok(())
    }

    fn add_programs(&mut self, file: &Path, reason: Reason) -> Result<(), Error> {
        let project = self.workspace.project(file, self.files)?;
        let mut lists = self.workspace.source_lists(&project, file, self.files)?;
        let recorded = self.workspace.recorded_programs(&project, file, &mut lists, self.files)?;
        self.without_kernels.extend((lists.is_empty() && recorded.is_empty()).then(|| file.into()));
        for group in recorded {
            if self.start_group(&group[0].sources) {
                self.push(group, reason);
            }
        }
        for (sources, entry) in lists {
            if self.start_group(&sources) {
                let programs = self.workspace.configure(&project, sources, entry.map(|it| &it.section), self.files)?;
                self.push(programs, reason);
            }
        }
        Ok(())
    }

    /// Returns false if `sources` have a group already.
    fn start_group(&mut self, sources: &SourceList) -> bool {
        let paths = sources.inputs.iter().map(|input| self.workspace.absolute(input.path()));
        self.groups.insert((
            sources.name.clone(),
            paths.collect(),
            sources.strings().map(|it| Arc::as_ptr(it).addr()).collect(),
        ))
    }

    fn push(&mut self, programs: Vec<Program>, reason: Reason) {
        let group = self.groups.len() - 1;
        self.jobs.extend(programs.into_iter().map(|program| Job { program, reason, group }));
    }

    /// Such a program is compiled even if its files are also included elsewhere.
    fn is_in_named_program(&mut self, file: &Path) -> Result<bool, Error> {
        if self.workspace.recorded_entries(file, self.files)?.is_some() {
            return Ok(true);
        }
        let project = self.workspace.project(file, self.files)?;
        let Some(inner) = self.workspace.within(&project, file) else { return Ok(false) };
        let matching = project.config.entries_matching(&inner);
        Ok(project.config.entries_naming(&inner).chain(matching).any(|(_, entry)| entry.name.is_some()))
    }

    fn graph(&mut self, folder: &Path) -> Result<Rc<IncludeGraph>, Error> {
        if !self.graphs.contains_key(folder) {
            self.graphs.insert(folder.into(), IncludeGraph::new(self.workspace, folder, self.files)?.into());
        }
        Ok(self.graphs[folder].clone())
    }

    fn check_variant_names(&self) -> Result<(), Error> {
        let Workspace { overrides, variants_seen: known, .. } = &*self.workspace;
        let Some(unknown) = overrides.variants.iter().find(|name| !known.contains(name.as_str())) else {
            return Ok(());
        };
        let help = match nearest(unknown, known.iter().map(|name| &**name)) {
            Some(likely) => format!("did you mean `{likely}`?"),
            None if known.is_empty() => format!("variants are defined in `{CONFIG}`, and these sources have none"),
            None => format!("use {}", list(known.iter().map(|name| format!("`{name}`")), "or")),
        };
        Err(Error::new(format!("unknown variant `{unknown}`")).with_help(help))
    }
}

fn check_program_patterns(walk: &Walk) -> Result<(), Error> {
    let mut entries = walk.projects.iter().flat_map(|found| found.project.config.programs.iter().zip(&found.matches));
    entries.find(|(entry, matches)| entry.pattern.is_some() && matches.is_empty()).map_or(Ok(()), |(entry, _)| {
        Err(Error::new("the pattern in this list of files matches no source").at(entry.location.clone()))
    })
}
