//! The open documents.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use gen_lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, LanguageKind, Uri,
};

use super::lines::Lines;
use super::programs::DocumentPrograms;
use super::{Result, Server, changes, uri};
use crate::base::OrderedSet;
use crate::driver::Source;
use crate::host::{self, Language, has_opencl_extension};
use crate::project::{ProgramKey, is_config};
use crate::source::FileProvider;

#[derive(Clone)]
pub struct Document {
    pub uri: Uri,
    pub path: Arc<Path>,
    /// From [`FileProvider::identity`].
    pub identity: Arc<Path>,
    pub kind: DocumentKind,
    /// Whether the editor takes it for C, C++, Python or Rust.
    pub has_host_language: bool,
    pub version: i32,
    /// Changes whenever its text, or anything that it depends on, does. No two documents share a revision.
    pub revision: u64,
    pub lines: Arc<Lines>,
    /// Filled in by whichever thread needs them first, and kept across the edits of a source file.
    pub programs: Arc<OnceLock<DocumentPrograms>>,
    /// The programs that its last check found to lack something that the host supplies.
    pub partly_checked: Arc<OrderedSet<ProgramKey>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DocumentKind {
    /// OpenCL C.
    Source,
    /// A file whose strings may be OpenCL C: host code, or a file that is wrapped whole in a literal.
    Host,
    /// `clspir.toml`, or a compilation database.
    Config,
}

impl DocumentKind {
    fn of(path: &Path, text: &[u8], has_host_language: bool) -> Self {
        if is_config(path) {
            Self::Config
        } else if has_host_language || host::is_wrapped(text) {
            Self::Host
        } else {
            Self::Source
        }
    }
}

/// Some editors treat a file with a suffix of OpenCL C as C. A `.c` or `.h` file is OpenCL C only if the editor says so.
fn has_host_language(path: &Path, language: &LanguageKind) -> bool {
    matches!(language, LanguageKind::C | LanguageKind::CPP | LanguageKind::Python | LanguageKind::Rust)
        && !has_opencl_extension(path)
        || Language::of(path).is_some() && *language != LanguageKind::Custom("opencl".into())
}

impl Document {
    pub fn new(uri: Uri, path: &Path, lines: Lines, has_host_language: bool, files: &dyn FileProvider) -> Self {
        let (kind, identity) = (DocumentKind::of(path, &lines.text, has_host_language), files.identity(path).into());
        let (path, lines, (programs, partly_checked)) = (path.into(), lines.into(), Default::default());
        Self { uri, path, identity, kind, has_host_language, version: 0, revision: 0, lines, programs, partly_checked }
    }

    /// The programs of a host file hold its strings, so an edit outdates them.
    fn edited(&self, version: i32, lines: Lines) -> Self {
        let kind = DocumentKind::of(&self.path, &lines.text, self.has_host_language);
        let keeps_programs = kind != DocumentKind::Host && kind == self.kind;
        let programs = if keeps_programs { self.programs.clone() } else { Arc::default() };
        Self { kind, version, lines: lines.into(), programs, ..self.clone() }
    }

    pub fn source(&self) -> Source {
        Source { path: self.path.clone(), text: self.lines.text.clone(), origin: None }
    }
}

impl Server {
    pub(super) fn open(&mut self, params: DidOpenTextDocumentParams) {
        let (item, client) = (params.text_document, &self.state.client);
        let path = uri::to_path(&item.uri.0).unwrap_or_else(|| {
            let folder = client.folders.first().cloned().unwrap_or_else(|| self.state.files.identity(".".as_ref()));
            folder.join(uri::virtual_file_name(&item.uri.0))
        });
        let lines = Lines::new(Arc::new(item.text.into()), client.capabilities.encoding);
        // Without a watcher, this is how the server learns of a new file.
        self.update_include_graphs(vec![path.clone()]);
        let document =
            Document::new(item.uri, &path, lines, has_host_language(&path, &item.language_id), &self.state.files);
        self.store(Document { version: item.version, ..document });
        self.publish_after_opening(&path);
    }

    pub(super) fn change(&mut self, params: DidChangeTextDocumentParams) -> Result<()> {
        let old = self.state.document(&params.text_document.text_document_identifier.uri)?;
        let encoding = self.state.client.capabilities.encoding;
        let text = changes::apply(&old.lines.text, params.content_changes, encoding);
        self.store(old.edited(params.text_document.version, Lines::new(text, encoding)));
        Ok(())
    }

    fn store(&mut self, document: Document) {
        let (path, kind) = (document.path.to_path_buf(), document.kind);
        let old = self.state.files.read(&path).unwrap_or_default();
        self.state.count_edit();
        let documents = self.state.documents_mut();
        documents.shift_remove(&path);
        documents.insert(path.clone(), document);
        self.checks.entry(path.clone()).or_default().abandon();
        if !self.text_changed(&path, kind, &old) {
            self.start_check(&path);
        }
    }

    pub(super) fn close(&mut self, params: DidCloseTextDocumentParams) -> Result<()> {
        let document = self.state.document(&params.text_document.uri)?.clone();
        self.state.count_edit();
        self.state.documents_mut().shift_remove(&*document.path);
        let mut check = self.checks.swap_remove(&*document.path).unwrap_or_default();
        check.abandon();
        self.text_changed(&document.path, document.kind, &document.lines.text);
        self.publish_after_closing(&document.path, document.uri, check);
        Ok(())
    }
}
