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
use crate::lex;
use crate::project::{IncludeGraph, Program, ProgramKey, identifies_contents, mentioned_names};
use crate::source::{FileProvider, Metadata, Text};

/// How many programs are compiled in parallel, and so held in memory, at once.
const BATCH_SIZE: usize = 16;

pub type SearchIndex = OrderedMap<PathBuf, Arc<FileSummary>>;

/// What searches remember of a file.
pub struct FileSummary {
    /// `None` if it cannot tell whether the file has changed.
    metadata: Option<Metadata>,
    /// Its text, if it is an open document.
    open_text: Option<Text>,
    /// The sorted hashes of its words.
    words: Box<[u32]>,
    pub may_paste: bool,
    outline: OnceLock<Vec<OutlineItem>>,
    directives: OnceLock<Directives>,
}

/// What the directives of a text say, whether or not they are active.
#[derive(Default)]
pub struct Directives {
    /// The names of the files that it may include.
    pub included: OrderedSet<String>,
    /// In source order.
    pub macros: Vec<MacroText>,
}

pub struct MacroText {
    /// The offset of its directive.
    pub start: usize,
    pub name: String,
    /// Its parameters and its body.
    pub rest: Vec<u8>,
}

/// The files of one folder, as they are now.
pub struct ProjectFiles {
    pub graph: Arc<IncludeGraph>,
    /// In the order of the graph.
    pub summaries: SearchIndex,
}

/// Compiles programs for one request, each at most once.
pub struct ProgramSearch<'a> {
    snapshot: &'a Snapshot,
    pub root: PathBuf,
    project: OnceLock<ProjectFiles>,
    visited: FxHashSet<ProgramKey>,
}

fn hash(word: &[u8]) -> u32 {
    FxBuildHasher.hash_one(word) as u32
}

/// Whether `text` has the `##` operator.
pub fn pastes(text: &[u8]) -> bool {
    memchr::memmem::find(text, b"##").is_some()
}

impl Directives {
    pub fn new(text: &[u8]) -> Self {
        let mut found = Self::default();
        for (start, directive) in lex::directives(text) {
            found.included.extend(mentioned_names(&directive).map(str::to_owned));
            if let Some(definition) = directive.trim_ascii_start().strip_prefix(b"define").map(<[u8]>::trim_ascii_start)
            {
                let (name, rest) = definition.split_at(ide::word_at(definition, 0).end);
                found.macros.push(MacroText { start, name: String::from_utf8_lossy(name).into(), rest: rest.into() });
            }
        }
        found
    }
}

impl FileSummary {
    /// False only if the file does not contain `name`.
    pub fn may_contain(&self, name: &str) -> bool {
        ide::words(name.as_bytes()).all(|word| self.words.binary_search(&hash(word)).is_ok())
    }

    /// For a host file, that of its strings.
    pub fn outline(&self, path: &Path, snapshot: &Snapshot) -> &[OutlineItem] {
        self.outline.get_or_init(|| {
            let text = snapshot.files.read(path).unwrap_or_default();
            match snapshot.search_finder.strings(path, &text, &snapshot.files) {
                Some(strings) => ide::outline_of_strings(strings.iter().map(|string| &string.source)),
                None => ide::outline(&text),
            }
        })
    }

    pub fn directives(&self, path: &Path, files: &dyn FileProvider) -> &Directives {
        self.directives.get_or_init(|| Directives::new(&files.read(path).unwrap_or_default()))
    }
}

impl Snapshot {
    /// The summary of `path`, and whether it has been made anew.
    pub fn summary(&self, path: &Path) -> (Arc<FileSummary>, bool) {
        let (metadata, mut index) =
            (self.files.metadata(path).ok().filter(identifies_contents), lock(&self.shared.search_index));
        let open_text = metadata.is_none().then(|| Some(self.files.document(path)?.lines.text.clone())).flatten();
        let is_current = |known: &&Arc<FileSummary>| {
            (metadata.is_some() || open_text.is_some()) && known.metadata == metadata && known.open_text == open_text
        };
        if let Some(known) = index.get(path).filter(is_current) {
            return (known.clone(), false);
        }
        let text = self.files.read(path).unwrap_or_default();
        let words: FxHashSet<_> = ide::words(&text).map(hash).collect();
        let mut words: Box<[_]> = words.into_iter().collect();
        words.sort_unstable();
        let (may_paste, (outline, directives)) = (pastes(&text), Default::default());
        let summary = Arc::new(FileSummary { metadata, open_text, words, may_paste, outline, directives });
        index.insert(path.into(), summary.clone());
        (summary, true)
    }

    pub fn project_files(&self, folder: &Path) -> Result<ProjectFiles> {
        let is_new = self.search_finder.drop_graph_if_listing_changed(folder, &self.files);
        let (graph, mut summaries, mut changed) =
            (self.search_finder.graph(folder, &self.files), SearchIndex::default(), Vec::new());
        for path in graph.files() {
            let (summary, has_changed) = self.summary(path);
            changed.extend((has_changed && !is_new).then(|| path.to_owned()));
            summaries.insert(path.to_owned(), summary);
            if self.cancellation.is_cancelled() {
                break;
            }
        }
        let is_outdated = self.search_finder.drop_outdated_graphs(&changed, &self.files);
        self.cancellation.check()?;
        if is_outdated { self.project_files(folder) } else { Ok(ProjectFiles { graph, summaries }) }
    }

    /// The summaries of the open source files.
    pub fn open_summaries(&self) -> impl Iterator<Item = (PathBuf, Arc<FileSummary>)> {
        self.source_documents().map(|document| (document.path.to_path_buf(), self.summary(&document.path).0))
    }
}

impl<'a> ProgramSearch<'a> {
    /// A search of the project in which the user has pointed at `entity`.
    pub fn new(snapshot: &'a Snapshot, entity: &Entity) -> Self {
        let root = snapshot.search_root(&entity.start.path);
        Self { snapshot, root, project: OnceLock::new(), visited: FxHashSet::default() }
    }

    /// The project's files and the open ones. They are listed on the first call.
    pub fn project(&self) -> Result<&ProjectFiles> {
        if let Some(project) = self.project.get() {
            return Ok(project);
        }
        let mut project = self.snapshot.project_files(&self.root)?;
        project.summaries.extend(self.snapshot.open_summaries());
        Ok(self.project.get_or_init(|| project))
    }

    /// Visits the programs of the entity's file, and then enough others to cover each file that contains one of `names`.
    /// `visit` tells whether the entity occurs in the program.
    pub fn visit_users(
        &mut self,
        entity: &Entity,
        names: &[&str],
        mut visit: impl FnMut(&Program, &SemanticModel) -> Result<bool>,
    ) -> Result<()> {
        let (mut paths, mut graph) = (OrderedSet::from_iter([self.snapshot.files.resolve(&entity.start.path)]), None);
        if entity.is_shared() {
            let project = self.project()?;
            let candidates = project.summaries.iter().filter(|(_, it)| names.iter().any(|name| it.may_contain(name)));
            paths.extend(candidates.map(|(path, _)| path.clone()));
            graph = Some(project.graph.clone());
        }
        // Headers come last, since the programs of the sources usually cover them.
        let is_header = |path: &Path| graph.as_ref().is_some_and(|graph| graph.is_mentioned(path));
        let (mut paths, mut covered): (Vec<_>, _) = (paths.into_iter().collect(), FxHashSet::<Arc<Path>>::default());
        paths[1..].sort_by_key(|path| is_header(path));
        for group in paths.chunk_by(|a, b| !is_header(a) && !is_header(b)) {
            let mut programs = Vec::new();
            for path in group.iter().filter(|path| !covered.contains(path.as_path())) {
                programs.extend(self.programs_of(path, graph.as_deref())?);
            }
            self.visit(programs, |program, model| {
                if visit(program, model)? {
                    covered.extend(model.sources().into_iter().filter(|it| it.origin.is_none()).map(|it| it.path));
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Visits those of `programs` that are new to this search.
    pub fn visit(
        &mut self,
        mut programs: Vec<Program>,
        mut visit: impl FnMut(&Program, &SemanticModel) -> Result<()>,
    ) -> Result<()> {
        programs.retain(|program| self.visited.insert(program.key()));
        for batch in programs.chunks(BATCH_SIZE) {
            let models = batch.par_iter().map(|program| catch_crash(|| self.snapshot.compile(program, &[])));
            for (program, model) in batch.iter().zip(models.collect::<Result<Vec<_>>>()?) {
                visit(program, &model)?;
            }
        }
        Ok(())
    }

    /// An open document's own programs, or else those of the file or its first includer in `graph`.
    pub fn programs_of(&self, path: &Path, graph: Option<&IncludeGraph>) -> Result<Vec<Program>> {
        let snapshot = self.snapshot;
        Ok(match graph.filter(|_| snapshot.files.document(path).is_none()) {
            Some(graph) => snapshot.search_finder.find(path, Some((graph, 1)), &snapshot.files).configured,
            None => snapshot.programs(&snapshot.document_or_file(&snapshot.uri_of(path))?).configured.clone(),
        })
    }
}
