//! Whether a run has seen every use of a file.
//!
//! The same text may mean something else to another includer. The merge compares the programs that were in the run.
//! This looks for the includers that were not, before a file is fixed or its baseline entries are dropped.

use std::path::{Path, PathBuf};

use super::include_graph::Mention;
use super::walk::all_files;
use super::workspace::repository;
use super::{Error, IncludeGraph, Report, Workspace, may_include};
use crate::base::{OrderedMap, OrderedSet};
use crate::host::Language;
use crate::source::FileProvider;

/// Whose uses of a file count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Includers {
    /// What a check of the whole project compiles.
    Sources,
    /// Host code too, and hidden, ignored and excluded files.
    All,
}

/// Answers for any number of files, and searches each project once.
pub struct UnseenReaders<'a> {
    workspace: Workspace,
    report: &'a Report,
    files: &'a dyn FileProvider,
    includers: Includers,
    /// The identities of the folders that the user has named in some way.
    named: OrderedSet<PathBuf>,
    /// By the project's folder.
    searches: OrderedMap<PathBuf, Search>,
}

/// What a search of one project has found.
struct Search {
    /// A source that was not in the run. Its includes may be computed or forced, so it may read any header.
    left_out: Option<PathBuf>,
    /// For the identity of a file, one that seems to include it and was not checked with it.
    unseen: OrderedMap<PathBuf, PathBuf>,
}

impl<'a> UnseenReaders<'a> {
    /// `report` is that of a run on `paths`.
    pub fn new(report: &'a Report, paths: &[PathBuf], includers: Includers, files: &'a dyn FileProvider) -> Self {
        let workspace = Workspace::new(Default::default(), files);
        let folders = paths.iter().map(|path| if files.is_folder(path) { path } else { path.parent().unwrap_or(path) });
        let current = paths.iter().any(|path| path.is_relative()).then_some(Path::new(""));
        let named = folders.chain(current).map(|folder| files.identity(&workspace.absolute(folder))).collect();
        Self { workspace, report, files, includers, named, searches: OrderedMap::default() }
    }

    /// Why `file` may have a use that the run has not seen, if it may.
    pub fn reason(&mut self, file: &Path) -> Option<String> {
        self.find(file).unwrap_or_else(|error| Some(error.to_string()))
    }

    fn find(&mut self, file: &Path) -> Result<Option<String>, Error> {
        let (identity, table) = (self.files.identity(file), &self.report.files);
        let (Some(index), Some(project)) = (table.find(file, self.files), self.project_folder(&identity)?) else {
            return Ok(Some("it is outside the project".into()));
        };
        if !self.searches.contains_key(&project) {
            let search = self.search(&project)?;
            self.searches.insert(project.clone(), search);
        }
        let Search { left_out, unseen } = &self.searches[&project];
        let reader = unseen.get(&identity).or(left_out.as_ref().filter(|_| !table.includers(index).is_empty()));
        Ok(reader.map(|reader| {
            let reader = reader.strip_prefix(self.workspace.absolute("".as_ref())).unwrap_or(reader);
            format!("`{}` may include it, and was not checked with it", reader.display())
        }))
    }

    /// The outermost folder around `file` that has a config or was named.
    fn project_folder(&mut self, file: &Path) -> Result<Option<PathBuf>, Error> {
        let mut outermost = None;
        for folder in file.ancestors().skip(1) {
            let root = self.workspace.project_of_folder(folder, self.files)?.root;
            if self.named.contains(folder) || root.is_some_and(|root| root == folder) {
                outermost = Some(folder.into());
            }
        }
        Ok(outermost)
    }

    fn search(&mut self, project: &Path) -> Result<Search, Error> {
        let (files, table) = (self.files, &self.report.files);
        let fragments: OrderedSet<_> = self.report.unused_fragments.iter().map(|path| files.identity(path)).collect();
        let is_left_out =
            |path: &&PathBuf| table.find(path, files).is_none() && !fragments.contains(&files.identity(path));
        let walk = self.workspace.walk(project, files)?;
        let left_out = walk.sources.iter().find(is_left_out).cloned();

        // Host code often lies beside the folder of the kernels.
        let walk = match repository(project, files).filter(|_| self.includers == Includers::All) {
            Some(repository) => self.workspace.walk(repository, files).unwrap_or(walk),
            None => walk,
        };
        let mut all: OrderedSet<_> = walk.sources.iter().chain(&walk.files).cloned().collect();
        if self.includers == Includers::All {
            let skipped =
                |is_folder| walk.skipped.iter().filter(move |it| it.1 == is_folder).map(|(path, _)| path.clone());
            let mut skipped: Vec<_> = skipped(false).chain(all_files(skipped(true).collect(), files)).collect();
            skipped.sort();
            all.extend(skipped);
        }
        // The files whose directives count, each with whether the run has read them.
        let mut readers = Vec::new();
        for (index, path) in all.iter().enumerate() {
            let may_include = self.includers == Includers::All && may_include(path);
            // The run has checked the strings of a host file, and not its own directives.
            let is_c_host = || Language::of(path) == Some(Language::C) && self.workspace.hosts_kernels(path, files);
            let is_source = index < walk.sources.len() && !(may_include && is_c_host());
            match (is_source || may_include).then(|| table.find(path, files)) {
                Some(Some(file)) if is_source || !table.includers(file).is_empty() => {
                    readers.push((path.clone(), true))
                }
                Some(_) if !fragments.contains(path) => readers.push((path.clone(), false)),
                _ => {}
            }
        }
        let graph = IncludeGraph::of(readers.iter().map(|(path, _)| path.clone()), &Vec::from_iter(all), files);
        Ok(Search { left_out, unseen: self.unseen(&graph, &readers) })
    }

    /// For the identity of each file that one of `readers` names, directly or not, and was not checked with, that reader.
    fn unseen(&self, graph: &IncludeGraph, readers: &[(PathBuf, bool)]) -> OrderedMap<PathBuf, PathBuf> {
        let table = &self.report.files;
        let jobs = |path: &Path| table.find(path, self.files).into_iter().flat_map(|file| table.readers(file));
        let (mut jobs_by_name, mut names_followed) = (OrderedMap::<_, OrderedSet<_>>::default(), OrderedSet::default());
        let mut unseen = OrderedMap::default();
        for (reader, is_checked) in readers {
            let own_jobs = Vec::from_iter(jobs(reader));
            let mut pending = Vec::new();
            for mention @ Mention { name, is_in_string, .. } in graph.mentions(reader) {
                // Some of its programs have not read a file that it names, as when `#if` skips an `#include`.
                let seen = jobs_by_name.entry(name).or_insert_with(|| graph.named(name).flat_map(jobs).collect());
                let is_read = *is_checked || *is_in_string && !own_jobs.is_empty();
                if !is_read || !own_jobs.iter().all(|job| seen.contains(job)) {
                    pending.push((reader.as_path(), mention));
                }
            }
            while let Some((includer, Mention { name, is_bare, .. })) = pending.pop() {
                let sibling = graph.sibling(includer, name).filter(|_| *is_bare);
                let namesakes = (sibling.is_none() && names_followed.insert(name)).then(|| graph.named(name));
                for file in sibling.into_iter().chain(namesakes.into_iter().flatten()) {
                    if !unseen.contains_key(file) {
                        unseen.insert(file, reader);
                        pending.extend(graph.mentions(file).map(|mention| (file, mention)));
                    }
                }
            }
        }
        unseen.into_iter().map(|(file, reader)| (self.files.identity(file), reader.clone())).collect()
    }
}
