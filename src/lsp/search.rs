//! Finds the files and programs in which a name may occur.
//!
//! Each search lists the project's folder and compares time stamps, so that it never misses a saved change. Only the
//! files that have changed are read again.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::snapshot::Snapshot;
use super::{Result, catch_crash, lock};
use crate::base::{OrderedMap, OrderedSet};
use crate::ide::{self, Entity, OutlineItem, SemanticModel};
use crate::project::{IncludeGraph, Program, identifies_contents};
use crate::source::{FileProvider, Metadata, without_dots};

/// How many programs are compiled in parallel, and so held in memory, at once.
const BATCH_SIZE: usize = 16;

pub type SearchIndex = OrderedMap<PathBuf, Arc<FileSummary>>;

/// What searches remember of a file.
pub struct FileSummary {
    /// `None` if it cannot tell whether the file has changed, as for an open document.
    metadata: Option<Metadata>,
    /// The sorted hashes of its words.
    words: Box<[u32]>,
    outline: OnceLock<Vec<OutlineItem>>,
}

/// The files of one folder, as they are now.
pub struct ProjectFiles {
    pub graph: Arc<IncludeGraph>,
    /// In the order of the graph.
    pub summaries: Vec<(PathBuf, Arc<FileSummary>)>,
}

fn hash(word: &[u8]) -> u32 {
    FxBuildHasher.hash_one(word) as u32
}

impl FileSummary {
    /// False only if the file does not contain `name`.
    pub fn may_contain(&self, name: &str) -> bool {
        ide::words(name.as_bytes()).all(|word| self.words.binary_search(&hash(word)).is_ok())
    }

    pub fn outline(&self, path: &Path, files: &dyn FileProvider) -> &[OutlineItem] {
        self.outline.get_or_init(|| ide::outline(&files.read(path).unwrap_or_default()))
    }
}

impl Snapshot {
    /// The summary of `path`, and whether it has been made anew.
    pub fn summary(&self, path: &Path) -> (Arc<FileSummary>, bool) {
        let (metadata, mut index) =
            (self.files.metadata(path).ok().filter(identifies_contents), lock(&self.shared.search_index));
        if let Some(known) = index.get(path).filter(|known| metadata.is_some() && known.metadata == metadata) {
            return (known.clone(), false);
        }
        let words: FxHashSet<_> = ide::words(&self.files.read(path).unwrap_or_default()).map(hash).collect();
        let mut words: Box<[_]> = words.into_iter().collect();
        words.sort_unstable();
        let summary = Arc::new(FileSummary { metadata, words, outline: OnceLock::new() });
        index.insert(path.into(), summary.clone());
        (summary, true)
    }

    pub fn project_files(&self, folder: &Path) -> Result<ProjectFiles> {
        let is_new = self.search_finder.drop_graph_if_listing_changed(folder, &self.files);
        let (graph, mut summaries, mut changed) =
            (self.search_finder.graph(folder, &self.files), Vec::new(), Vec::new());
        for path in graph.files() {
            let (summary, has_changed) = self.summary(path);
            changed.extend((has_changed && !is_new).then(|| path.to_owned()));
            summaries.push((path.to_owned(), summary));
            if self.cancellation.is_cancelled() {
                break;
            }
        }
        let is_outdated = self.search_finder.drop_outdated_graphs(&changed, &self.files);
        self.cancellation.check()?;
        if is_outdated { self.project_files(folder) } else { Ok(ProjectFiles { graph, summaries }) }
    }

    /// Visits the programs of the entity's file, and then enough others to cover each file that contains one of `names`.
    /// `visit` tells whether the entity occurs in the program.
    pub fn visit_programs(
        &self,
        entity: &Entity,
        names: &[&str],
        mut visit: impl FnMut(&Program, &SemanticModel) -> Result<bool>,
    ) -> Result<Arc<IncludeGraph>> {
        let (origin, root) = (&entity.origin.path, self.search_root(&entity.origin.path));
        let mut paths = OrderedSet::from_iter([self.files.resolve(origin)]);
        let graph = if entity.is_shared() {
            let ProjectFiles { graph, summaries } = self.project_files(&root)?;
            let open =
                self.source_documents().map(|document| (document.path.to_path_buf(), self.summary(&document.path).0));
            let candidates = open.chain(summaries).filter(|(_, it)| names.iter().any(|name| it.may_contain(name)));
            paths.extend(candidates.map(|(path, _)| path));
            graph
        } else {
            Arc::default()
        };
        // Headers come last, since the programs of the sources usually cover them.
        let mut paths: Vec<_> = paths.into_iter().collect();
        paths[1..].sort_by_key(|path| graph.is_mentioned(path));
        let (mut covered, mut visited) = (OrderedSet::default(), OrderedSet::default());
        for group in paths.chunk_by(|a, b| !graph.is_mentioned(a) && !graph.is_mentioned(b)) {
            let mut programs = Vec::new();
            for path in group.iter().filter(|&path| !covered.contains(path)) {
                programs.extend(self.programs_to_search(path, entity.is_shared().then_some(&graph))?);
            }
            programs.retain(|program| visited.insert((program.describe(), program.sources.main_file.clone())));
            for batch in programs.chunks(BATCH_SIZE) {
                let models = batch.par_iter().map(|program| catch_crash(|| self.compile(program, &[])));
                for (program, model) in batch.iter().zip(models.collect::<Result<Vec<_>>>()?) {
                    if visit(program, &model)? {
                        covered.extend(model.files().map(|file| without_dots(&file.path)));
                    }
                }
            }
        }
        Ok(graph)
    }

    /// An open document's own programs, or else those of the file or its first includer in `graph`.
    fn programs_to_search(&self, path: &Path, graph: Option<&IncludeGraph>) -> Result<Vec<Program>> {
        Ok(match graph.filter(|_| self.files.document(path).is_none()) {
            Some(graph) => self.search_finder.find(path, Some((graph, 1)), &self.files).configured,
            None => self.programs(&self.document_or_file(&self.uri_of(path))?).configured.clone(),
        })
    }
}
