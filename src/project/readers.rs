//! Whether a run has seen every use of a file.
//!
//! The same text may mean something else to another includer. The merge compares the programs that were in the run.
//! This looks for the includers that were not, before a file is fixed or its baseline entries are dropped.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::include_graph::mentioned_names;
use super::walk::has_extension;
use super::{Error, Report, SOURCE_EXTENSIONS, Workspace};
use crate::base::{OrderedMap, OrderedSet};
use crate::host::Language;
use crate::lex;
use crate::source::{FileKind, FileProvider};

/// Whether the suffix of `path` is that of a language with `#include`, or of one whose strings may have it.
pub fn may_include(path: &Path) -> bool {
    has_extension(path, SOURCE_EXTENSIONS)
}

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
        let fragments: OrderedSet<_> = self.report.unread.iter().map(|path| files.identity(path)).collect();
        let is_left_out =
            |path: &&PathBuf| table.find(path, files).is_none() && !fragments.contains(&files.identity(path));
        let walk = self.workspace.walk(project, files)?;
        let left_out = walk.sources.iter().find(is_left_out).cloned();

        // Host code often lies beside the folder of the kernels.
        let repository = project.ancestors().find(|folder| files.metadata(&folder.join(".git")).is_ok());
        let walk = match repository.filter(|_| self.includers == Includers::All) {
            Some(repository) => self.workspace.walk(repository, files).unwrap_or(walk),
            None => walk,
        };
        let mut all: OrderedSet<_> = walk.sources.iter().chain(&walk.files).cloned().collect();
        if self.includers == Includers::All {
            all.extend(files_below(walk.skipped.clone(), files));
        }
        let (source_count, mut graph) = (walk.sources.len(), Graph::new(&all, self.report, files));
        for (node, path) in all.iter().enumerate() {
            let may_include = self.includers == Includers::All && may_include(path);
            // The run has checked the strings of a host file, and not its own directives.
            let mut is_c_host = || Language::of(path) == Some(Language::C) && self.workspace.hosts_kernels(path, files);
            let is_source = node < source_count && !(may_include && is_c_host());
            match (is_source || may_include).then(|| table.find(path, files)) {
                Some(Some(index)) if is_source || !table.includers(index).is_empty() => graph.add_checked(node),
                Some(_) if !fragments.contains(path) => graph.add_unchecked(node),
                _ => {}
            }
        }
        let unseen = graph.unseen.iter().map(|(&node, &reader)| (files.identity(&all[node]), all[reader].clone()));
        Ok(Search { left_out, unseen: unseen.collect() })
    }
}

/// The files among `pending` and below its folders. A folder that cannot be listed has none.
fn files_below(mut pending: Vec<(PathBuf, bool)>, files: &dyn FileProvider) -> Vec<PathBuf> {
    let mut found = Vec::new();
    while let Some((path, is_folder)) = pending.pop() {
        if !is_folder {
            found.push(path);
        } else if !path.ends_with(".git") {
            let entries = files.list(&path).into_iter().flatten();
            pending.extend(entries.map(|(name, kind)| (path.join(name), kind == FileKind::Folder)));
        }
    }
    found.sort();
    found
}

/// Follows the names in directives from file to file. A node is an index of `paths`.
struct Graph<'a> {
    paths: &'a OrderedSet<PathBuf>,
    report: &'a Report,
    files: &'a dyn FileProvider,
    by_name: OrderedMap<&'a OsStr, Vec<usize>>,
    /// For a name, the jobs that have read a file of that name.
    jobs_by_name: OrderedMap<String, OrderedSet<usize>>,
    /// For each file that may have an unseen reader, that reader.
    unseen: OrderedMap<usize, usize>,
}

impl<'a> Graph<'a> {
    fn new(paths: &'a OrderedSet<PathBuf>, report: &'a Report, files: &'a dyn FileProvider) -> Self {
        let mut by_name = OrderedMap::<_, Vec<_>>::default();
        for (node, path) in paths.iter().enumerate() {
            by_name.entry(path.file_name().unwrap_or_default()).or_default().push(node);
        }
        Self { paths, report, files, by_name, jobs_by_name: OrderedMap::default(), unseen: OrderedMap::default() }
    }

    /// The names in a file's directives, each with the file beside it if `#include "NAME"` would find that first.
    fn mentions(&self, node: usize) -> Vec<(String, Option<usize>)> {
        let path = &self.paths[node];
        let is_file = self.files.metadata(path).is_ok_and(|metadata| metadata.kind == FileKind::File);
        let text = is_file.then(|| self.files.read(path).ok()).flatten().unwrap_or_default();
        let mut mentions = Vec::new();
        for (_, directive) in lex::directives(&text) {
            mentions.extend(mentioned_names(&directive).map(|name| {
                let is_bare = directive.split(|&byte| byte == b'"').nth(1) == Some(name.as_bytes());
                (name.to_owned(), self.paths.get_index_of(&path.with_file_name(name)).filter(|_| is_bare))
            }));
        }
        mentions
    }

    fn jobs(&self, node: usize) -> impl Iterator<Item = usize> + use<'a> {
        let table = &self.report.files;
        table.find(&self.paths[node], self.files).into_iter().flat_map(|index| table.readers(index))
    }

    /// Notes what a file of the run names but some of its programs have not read, as when `#if` skips an `#include`.
    fn add_checked(&mut self, node: usize) {
        let jobs: Vec<_> = self.jobs(node).collect();
        for (name, sibling) in self.mentions(node) {
            if !self.jobs_by_name.contains_key(&name) {
                let same_name = self.by_name.get(OsStr::new(&name)).into_iter().flatten();
                let readers = same_name.flat_map(|&node| self.jobs(node)).collect();
                self.jobs_by_name.insert(name.clone(), readers);
            }
            if !jobs.iter().all(|job| self.jobs_by_name[&name].contains(job)) {
                self.mark_reachable(vec![(name, sibling)], node);
            }
        }
    }

    fn add_unchecked(&mut self, node: usize) {
        self.mark_reachable(self.mentions(node), node);
    }

    /// Notes that `reader` may read the files of `pending`, and all that those name.
    fn mark_reachable(&mut self, mut pending: Vec<(String, Option<usize>)>, reader: usize) {
        while let Some((name, sibling)) = pending.pop() {
            let same_name = || self.by_name.get_mut(OsStr::new(&name)).map(std::mem::take).unwrap_or_default();
            for node in sibling.map_or_else(same_name, |sibling| vec![sibling]) {
                if !self.unseen.contains_key(&node) {
                    self.unseen.insert(node, reader);
                    pending.extend(self.mentions(node));
                }
            }
        }
    }
}
