//! The files that some sources would include if all of their branches were active.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::driver::Source;
use crate::lsp::search::{Directives, ProjectFiles};
use crate::lsp::snapshot::Snapshot;

/// Follows the names of files in directives. A name stands for the file beside its includer, or else for any of that name.
pub struct Includes<'a> {
    snapshot: &'a Snapshot,
    project: &'a ProjectFiles,
    by_name: FxHashMap<&'a OsStr, Vec<&'a Path>>,
}

impl<'a> Includes<'a> {
    /// `others` are files beyond the project's.
    pub fn new(snapshot: &'a Snapshot, project: &'a ProjectFiles, others: &'a [PathBuf]) -> Self {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for path in project.summaries.keys().chain(others) {
            by_name.entry(path.file_name().unwrap_or_default()).or_default().push(path.as_path());
        }
        Self { snapshot, project, by_name }
    }

    /// The files that `sources` name, directly or not, and that are not among them.
    pub fn beyond(&self, sources: &[Source]) -> Vec<Source> {
        let mut seen: FxHashSet<_> = sources.iter().filter_map(|it| it.path.file_name()).map(OsStr::to_owned).collect();
        let (mut pending, mut found) = (sources.to_vec(), Vec::new());
        while let Some(source) = pending.pop() {
            for name in self.names_in(&source).into_iter().filter(|name| seen.insert(name.into())) {
                let all = self.by_name.get(OsStr::new(&name)).map_or(&[][..], Vec::as_slice);
                let sibling = all.iter().find(|path| path.parent() == source.path.parent());
                let paths = sibling.map_or(all, std::slice::from_ref).iter();
                let read: Vec<_> =
                    paths.filter_map(|&path| Source::read(path.into(), &self.snapshot.files).ok()).collect();
                pending.extend(read.iter().cloned());
                found.extend(read);
            }
        }
        found
    }

    fn names_in(&self, source: &Source) -> Vec<String> {
        match self.project.summaries.get(&*source.path).filter(|_| source.origin.is_none()) {
            Some(summary) => summary.directives(&source.path, &self.snapshot.files).included.iter().cloned().collect(),
            None => Directives::new(&source.text).included.into_iter().collect(),
        }
    }
}
