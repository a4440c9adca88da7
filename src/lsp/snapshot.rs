//! The state that requests and checks read, and the semantic models that they derive from it.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use gen_lsp_types::{Location, Uri};
use lsp_server::ErrorCode;

use super::capabilities::Capabilities;
use super::documents::{Document, DocumentKind};
use super::lines::Lines;
use super::overlay::Overlay;
use super::programs::{DocumentPrograms, FIRST_PASS_SOURCE_LISTS, ProgramFinder, Selection};
use super::region::Region;
use super::search::SearchIndex;
use super::worker::CancellationToken;
use super::{Result, error, lock, uri};
use crate::base::OrderedMap;
use crate::driver::{Checkpoints, FrontEnd, Preambles, Source};
use crate::host;
use crate::ide::{self, FileView, SemanticModel};
use crate::project::{Overrides, Program};
use crate::source::{FileProvider, Text};

/// For how many documents the models are kept.
const CACHED_DOCUMENTS: usize = 3;
/// How many bytes of headers stay parsed.
const PREAMBLE_BUDGET: usize = 12 << 20;

/// A clone is cheap, and later changes to the documents do not show in it.
#[derive(Clone)]
pub struct Snapshot {
    pub client: Arc<Client>,
    pub files: Overlay,
    pub finder: Arc<ProgramFinder>,
    /// The search worker's own, so that a search never holds a lock that typing needs.
    pub search_finder: Arc<ProgramFinder>,
    pub cancellation: CancellationToken,
    /// Counts the edits before this snapshot.
    edit_count: u64,
    pub shared: Arc<Shared>,
}

#[derive(Clone, Default)]
pub struct Client {
    pub capabilities: Capabilities,
    pub folders: Vec<PathBuf>,
    /// Whether it asks `clspir/status` for the inactive branches, and so wants no tokens for them.
    pub dims_inactive: bool,
}

/// What all snapshots have in common.
pub struct Shared {
    pub preambles: Preambles,
    pub checkpoints: Checkpoints,
    /// Apart from those of checks, as a probe ends at the cursor.
    probe_checkpoints: Checkpoints,
    pub search_index: Mutex<SearchIndex>,
    /// By document, the latest last.
    models: Mutex<OrderedMap<Arc<Path>, CachedModels>>,
    /// The latest, after the revision of its document and the index of its region.
    activated: Mutex<Option<((u64, usize), Activated)>>,
    edit_count: AtomicU64,
    last_revision: AtomicU64,
}

/// The text of a region in which an inactive branch is made active, and its model.
#[derive(Clone)]
pub struct Activated {
    pub source: Source,
    pub model: Arc<SemanticModel>,
}

#[derive(Default)]
pub struct CachedModels {
    revision: u64,
    by_region: OrderedMap<usize, Arc<SemanticModel>>,
}

impl Snapshot {
    pub fn new(overrides: Overrides, disk: Arc<dyn FileProvider + Send>) -> Self {
        let finder = || Arc::new(ProgramFinder::new(overrides.clone(), Selection::default()));
        let shared = Shared {
            preambles: Preambles::new(ide::front_end, PREAMBLE_BUDGET),
            checkpoints: Checkpoints::default(),
            probe_checkpoints: Checkpoints::default(),
            search_index: Mutex::default(),
            models: Mutex::default(),
            activated: Mutex::default(),
            edit_count: AtomicU64::new(0),
            last_revision: AtomicU64::new(0),
        };
        Self {
            client: Arc::default(),
            files: Overlay::new(disk),
            finder: finder(),
            search_finder: finder(),
            cancellation: CancellationToken::default(),
            edit_count: 0,
            shared: shared.into(),
        }
    }

    pub fn with_cancellation(&self, cancellation: &CancellationToken) -> Self {
        Self { cancellation: cancellation.clone(), ..self.clone() }
    }

    /// Forgets the configs. Searches cover every program, whatever the user has chosen.
    pub fn select(&mut self, selection: Selection) {
        self.search_finder = Arc::new(ProgramFinder::new(self.finder.overrides.clone(), Selection::default()));
        self.finder = Arc::new(ProgramFinder::new(self.finder.overrides.clone(), selection));
    }

    pub fn has_config_changed(&self) -> bool {
        [&self.finder, &self.search_finder].iter().any(|finder| !finder.dependencies.changed(&self.files).is_empty())
    }

    pub fn documents_mut(&mut self) -> &mut OrderedMap<PathBuf, Document> {
        Arc::make_mut(&mut self.files.documents)
    }

    pub fn count_edit(&mut self) {
        self.edit_count = self.shared.edit_count.fetch_add(1, Ordering::Relaxed) + 1;
    }

    /// Whether a document has been edited since this snapshot was taken.
    pub fn is_outdated(&self) -> bool {
        self.edit_count != self.shared.edit_count.load(Ordering::Relaxed)
    }

    pub fn new_revision(&self) -> u64 {
        self.shared.last_revision.fetch_add(1, Ordering::Relaxed) + 1
    }

    pub fn document(&self, uri: &Uri) -> Result<&Document> {
        let documents = &self.files.documents;
        let open = documents.values().find(|document| document.uri == *uri);
        let open = open.or_else(|| documents.get(&uri::to_path(&uri.0)?));
        open.ok_or_else(|| error(ErrorCode::InvalidParams, format!("`{uri}` is not open")))
    }

    /// The open source files, the most recently changed first.
    pub fn source_documents(&self) -> impl Iterator<Item = &Document> {
        self.files.documents.values().rev().filter(|document| document.kind == DocumentKind::Source)
    }

    /// The document at `uri`, which is read from the disk if it is not open.
    pub fn document_or_file(&self, uri: &Uri) -> Result<Document> {
        self.document(uri).cloned().or_else(|not_open| {
            let path = uri::to_path(&uri.0).ok_or(not_open)?;
            let document = Document::new(uri.clone(), &path, self.saved_lines(&path), false, &self.files);
            Ok(Document { revision: self.new_revision(), ..document })
        })
    }

    pub fn programs<'d>(&self, document: &'d Document) -> &'d DocumentPrograms {
        let (path, text, files) = (&document.path, &document.lines.text, &self.files);
        let through_includers = || {
            let graph = self.finder.graph(&self.search_root(path), files);
            self.finder.find(path, Some((&graph, FIRST_PASS_SOURCE_LISTS)), files)
        };
        document.programs.get_or_init(|| match document.kind {
            DocumentKind::Source => through_includers(),
            DocumentKind::Host if host::is_wrapped(text) && !document.has_host_language => through_includers(),
            DocumentKind::Host => self.finder.find_in_host(path, text, files),
            DocumentKind::Config => DocumentPrograms::none(self.finder.project_root(path, files).err()),
        })
    }

    /// The folder in which the includers of `path` are looked for.
    pub fn search_root(&self, path: &Path) -> PathBuf {
        let workspace_folder = || self.client.folders.iter().filter(|folder| path.starts_with(folder)).max().cloned();
        let root = self.finder.project_root(path, &self.files).ok().flatten();
        root.or_else(workspace_folder).unwrap_or_else(|| path.parent().unwrap_or(path).into())
    }

    pub fn model(&self, region: &Region) -> Result<Arc<SemanticModel>> {
        let document = region.document;
        let cached = lock(&self.shared.models).get(&document.path).and_then(|cached| {
            cached.by_region.get(&region.index).filter(|_| cached.revision == document.revision).cloned()
        });
        if let Some(model) = cached {
            return Ok(model);
        }
        let model = Arc::new(self.compile(&region.program, &[])?);
        self.cache_model(document, region.index, model.clone());
        Ok(model)
    }

    /// Returns the models that it has displaced, which take time to free.
    pub fn cache_model(&self, document: &Document, region: usize, model: Arc<SemanticModel>) -> Vec<CachedModels> {
        let mut cache = lock(&self.shared.models);
        if cache.get(&document.path).is_some_and(|cached| cached.revision > document.revision) {
            return Vec::new();
        }
        let (mut old, revision) = (cache.shift_remove(&document.path), document.revision);
        let mut cached = old.take_if(|old| old.revision == revision).unwrap_or_default();
        cached.by_region.insert(region, model);
        cache.insert(document.path.clone(), CachedModels { revision, ..cached });
        let evicted = (cache.len() > CACHED_DOCUMENTS).then(|| cache.shift_remove_index(0)).flatten();
        old.into_iter().chain(evicted.map(|(_, models)| models)).collect()
    }

    /// The model of `region` with the text of a [probe](ide::Cursor::probe) in place of its own.
    pub fn probe(&self, region: &Region, text: Text) -> Result<(SemanticModel, Source)> {
        let source = Source { text, ..region.source.clone() };
        let (Shared { preambles, probe_checkpoints, .. }, replacements) =
            (&*self.shared, std::slice::from_ref(&source));
        Ok((self.compile_with(preambles, Some(probe_checkpoints), &region.program, replacements)?, source))
    }

    /// The text of `region` in which the branch around `offset` is active, if it is inactive now.
    pub fn activated_text(&self, region: &Region, offset: usize) -> Result<Option<Text>> {
        let inactive = self.model(region)?.view(&region.source).inactive();
        let is_inactive = inactive.iter().any(|range| range.start <= offset && offset <= range.end);
        Ok(is_inactive.then(|| ide::activate(&region.source.text, &inactive, &[offset])))
    }

    /// The model of the [activated text](Self::activated_text).
    pub fn activate(&self, region: &Region, offset: usize) -> Result<Option<Activated>> {
        let Some(text) = self.activated_text(region, offset)? else { return Ok(None) };
        let (key, latest) = ((region.document.revision, region.index), lock(&self.shared.activated).clone());
        if let Some((_, latest)) = latest.filter(|(other, latest)| *other == key && latest.source.text == text) {
            return Ok(Some(latest));
        }
        let source = Source { text, ..region.source.clone() };
        let model = self.compile(&region.program, std::slice::from_ref(&source))?.into();
        let activated = Activated { source, model };
        *lock(&self.shared.activated) = Some((key, activated.clone()));
        Ok(Some(activated))
    }

    /// Runs `query` on the view of `region`. If it finds nothing in an inactive branch, that branch is activated.
    pub fn query_at<T>(
        &self,
        region: &Region,
        offset: usize,
        query: impl Fn(&FileView) -> Option<T>,
    ) -> Result<Option<T>> {
        if let Some(found) = query(&self.model(region)?.view(&region.source)) {
            return Ok(Some(found));
        }
        Ok(self.activate(region, offset)?.and_then(|Activated { source, model }| query(&model.view(&source))))
    }

    /// The model of `program` with `replacements` in place of those files or strings. It has no error limit and no lints.
    pub fn compile(&self, program: &Program, replacements: &[Source]) -> Result<SemanticModel> {
        self.compile_with(&self.shared.preambles, None, program, replacements)
    }

    pub fn compile_with(
        &self,
        preambles: &Preambles,
        checkpoints: Option<&Checkpoints>,
        program: &Program,
        replacements: &[Source],
    ) -> Result<SemanticModel> {
        self.cancellation.check()?;
        let files = self.files.with_replacements(replacements.iter().filter(|source| source.origin.is_none()));
        let mut sources = program.read(&files)?;
        for string in sources.iter_mut().filter(|source| source.origin.is_some()) {
            *string = replacements.iter().find(|other| other.origin == string.origin).unwrap_or(string).clone();
        }
        let start = || {
            let mut front_end = preambles.front_end(&program.settings, &sources, &files);
            front_end.error_limit.lift();
            front_end
        };
        let front_end = checkpoints.map_or_else(start, |it| it.front_end(&program.settings, &sources, &files, start));
        Ok(SemanticModel::new(front_end, &program.settings, &files, FrontEnd::finish_without_lints))
    }

    pub fn uri_of(&self, path: &Path) -> Uri {
        self.files.document(path).map_or_else(|| uri::from_path(path), |document| document.uri.clone())
    }

    fn saved_lines(&self, path: &Path) -> Lines {
        Lines::of_saved(self.files.read(path).unwrap_or_default(), self.client.capabilities.encoding)
    }

    /// A function from bytes of any file to a location, which reads each file once.
    pub fn locator(&self) -> impl FnMut(&Path, &Range<usize>) -> Location {
        let mut known = OrderedMap::<PathBuf, (Uri, Arc<Lines>)>::default();
        move |path, bytes| {
            let (uri, lines) = known.entry(path.into()).or_insert_with(|| match self.files.document(path) {
                Some(document) => (document.uri.clone(), document.lines.clone()),
                None => (uri::from_path(&self.files.resolve(path)), self.saved_lines(path).into()),
            });
            Location { uri: uri.clone(), range: lines.range(bytes) }
        }
    }
}
