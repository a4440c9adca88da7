//! The files that the jobs of a run have read, each once however its path was written.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::OrderedMap;
use crate::source::FileProvider;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileIndex(usize);

#[derive(Debug, Default)]
pub struct FileTable {
    by_path: OrderedMap<Arc<Path>, FileIndex>,
    by_identity: OrderedMap<PathBuf, Reads>,
}

/// The jobs that have read one file.
#[derive(Debug, Default)]
struct Reads {
    as_input: Vec<usize>,
    as_header: Vec<usize>,
}

impl FileTable {
    pub fn index(&mut self, path: &Arc<Path>, files: &dyn FileProvider) -> FileIndex {
        *self.by_path.entry(path.clone()).or_insert_with(|| {
            let entry = self.by_identity.entry(files.identity(path));
            let index = FileIndex(entry.index());
            entry.or_default();
            index
        })
    }

    pub fn find(&self, path: &Path, files: &dyn FileProvider) -> Option<FileIndex> {
        self.by_path.get(path).copied().or_else(|| self.by_identity.get_index_of(&files.identity(path)).map(FileIndex))
    }

    pub fn add_reads<'a>(
        &mut self,
        job: usize,
        inputs: impl Iterator<Item = &'a Arc<Path>>,
        headers: impl Iterator<Item = &'a Arc<Path>>,
        files: &dyn FileProvider,
    ) {
        for path in inputs {
            let FileIndex(file) = self.index(path, files);
            self.by_identity[file].as_input.push(job);
        }
        for path in headers {
            let FileIndex(file) = self.index(path, files);
            let jobs = &mut self.by_identity[file].as_header;
            if jobs.last() != Some(&job) {
                jobs.push(job);
            }
        }
    }

    /// The jobs that have included `file`.
    pub fn includers(&self, FileIndex(file): FileIndex) -> &[usize] {
        &self.by_identity[file].as_header
    }

    /// The jobs that have read `file` in any way.
    pub fn readers(&self, FileIndex(file): FileIndex) -> impl Iterator<Item = usize> {
        let Reads { as_input, as_header } = &self.by_identity[file];
        as_input.iter().chain(as_header).copied()
    }

    /// Each path under which a file has been included.
    pub fn included_paths(&self) -> impl Iterator<Item = &Path> {
        self.by_path.iter().filter(|&(_, &file)| !self.includers(file).is_empty()).map(|(path, _)| &**path)
    }
}
