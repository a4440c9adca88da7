//! The open documents, and what a change to one makes stale.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, Location,
    TextDocumentPositionParams, Uri,
};
use lsp_server::ErrorCode;

use super::checking::{Checked, Progress};
use super::files::Reads;
use super::lines::Lines;
use super::{Result, Server, changes, error, uri};
use crate::base::OrderedMap;
use crate::driver::Source;
use crate::project::{self, Program};
use crate::source::FileProvider;

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    /// The version whose diagnostics were published last.
    pub checked_version: Option<i32>,
    pub lines: Lines,
    /// The units that read it, once they have been looked for, or why there are none.
    pub units: Option<Checked<Vec<Program>>>,
    /// Its likely includers, if they are more than those units cover.
    pub includers: Vec<PathBuf>,
    pub progress: Progress,
    /// What checking it has read.
    pub reads: Reads,
}

impl Document {
    pub fn is_stale(&self) -> bool {
        !self.progress.is_done
    }
}

impl Server<'_> {
    pub(super) fn open(&mut self, params: DidOpenTextDocumentParams) {
        let (item, encoding) = (params.text_document, self.client.capabilities.encoding);
        let path = uri::to_path(&item.uri.0).unwrap_or_else(|| {
            let folder = self.client.folders.first().cloned().or_else(|| std::env::current_dir().ok());
            folder.unwrap_or_default().join(uri::virtual_file_name(&item.uri.0))
        });
        let (lines, (progress, reads)) = (Lines::new(Arc::new(item.text.into()), encoding), Default::default());
        self.put(
            path,
            Document {
                uri: item.uri,
                version: item.version,
                checked_version: None,
                lines,
                units: None,
                includers: Vec::new(),
                progress,
                reads,
            },
        );
    }

    pub(super) fn change(&mut self, params: DidChangeTextDocumentParams) -> Result<()> {
        let path = self.path_of(&params.text_document.text_document_identifier.uri)?;
        let Some(mut document) = self.documents.shift_remove(&path) else { return Ok(()) };
        let encoding = self.client.capabilities.encoding;
        let text = changes::apply(&String::from_utf8_lossy(&document.lines.text), params.content_changes, encoding);
        document.lines = Lines::new(Arc::new(text.into()), encoding);
        document.version = params.text_document.version;
        self.put(path, document);
        Ok(())
    }

    fn put(&mut self, path: PathBuf, document: Document) {
        let old = self.files.read(&path).unwrap_or_default();
        self.files.set(&path, document.lines.text.clone());
        self.documents.insert(path.clone(), document);
        self.invalidate(&path);
        self.spread(&path, &old);
    }

    pub(super) fn close(&mut self, params: DidCloseTextDocumentParams) -> Result<()> {
        let path = self.path_of(&params.text_document.uri)?;
        self.invalidate(&path);
        let Some(document) = self.documents.shift_remove(&path) else { return Ok(()) };
        self.files.remove(&path);
        self.spread(&path, &document.lines.text);
        self.publish_after_closing(&path, document.uri);
        Ok(())
    }

    /// Makes stale what depends on `path`, if that no longer reads as `old`.
    fn spread(&mut self, path: &Path, old: &[u8]) {
        let new = self.files.read(path).unwrap_or_default();
        if *new == old {
            return;
        } else if project::is_config(path) {
            return self.start_afresh();
        }
        // Directives decide which files include which.
        let are_includes_same = directives(old) == directives(&new);
        if !are_includes_same {
            self.checks.forget_surveys();
        }
        for other in self.documents.keys().filter(|&other| other != path).cloned().collect::<Vec<_>>() {
            if !are_includes_same {
                self.documents[&other].units = None;
            }
            if !are_includes_same || self.documents[&other].reads.may_hold(path) {
                self.invalidate(&other);
            }
        }
    }

    /// Forgets all that was worked out from configs and from the files on disk.
    pub(super) fn start_afresh(&mut self) {
        self.checks.reset(&self.files);
        for path in self.documents.keys().cloned().collect::<Vec<_>>() {
            self.documents[&path].units = None;
            self.invalidate(&path);
        }
    }

    pub(super) fn look_at_disk(&mut self) -> Result<()> {
        let reads = self.documents.values().map(|document| &document.reads);
        if reads.chain([&self.checks.config_reads]).any(Reads::have_changed_on_disk) {
            self.start_afresh();
        }
        Ok(())
    }

    pub(super) fn path_of(&self, uri: &Uri) -> Result<PathBuf> {
        let open = self.documents.iter().find(|(_, document)| document.uri == *uri).map(|(path, _)| path.clone());
        let path = open.or_else(|| uri::to_path(&uri.0).filter(|path| self.documents.contains_key(path)));
        path.ok_or_else(|| error(ErrorCode::InvalidParams, format!("`{uri}` is not open")))
    }

    pub(super) fn source(&self, uri: &Uri) -> Result<Source> {
        let path = self.path_of(uri)?;
        Ok(Source { text: self.documents[&path].lines.text.clone(), path: path.into(), origin: None })
    }

    /// The document and the offset in it.
    pub(super) fn point(&self, params: &TextDocumentPositionParams) -> Result<(Source, usize)> {
        let source = self.source(&params.text_document.uri)?;
        let offset = self.lines(&source).offset(params.position);
        Ok((source, offset))
    }

    pub(super) fn lines(&self, source: &Source) -> &Lines {
        &self.documents[&*source.path].lines
    }

    pub(super) fn uri_of(&self, path: &Path) -> Uri {
        self.documents.get(&self.files.resolve(path)).map_or_else(|| uri::from_path(path), |open| open.uri.clone())
    }

    /// A function from bytes of any file to a location, which reads each file once.
    pub(super) fn locator(&self) -> impl FnMut(&Path, &std::ops::Range<usize>) -> Location {
        let mut known = OrderedMap::<PathBuf, (Uri, Lines)>::default();
        move |path, bytes| {
            let path = self.files.resolve(path);
            if let Some(open) = self.documents.get(&path) {
                return Location { uri: open.uri.clone(), range: open.lines.range(bytes) };
            }
            let (uri, lines) = known.entry(path).or_insert_with_key(|path| {
                (
                    uri::from_path(path),
                    Lines::of_saved(self.files.read(path).unwrap_or_default(), self.client.capabilities.encoding),
                )
            });
            Location { uri: uri.clone(), range: lines.range(bytes) }
        }
    }
}

/// Each line from its first `#` on.
fn directives(text: &[u8]) -> Vec<&[u8]> {
    let mut end = 0;
    let rest_of_line = |hash| {
        (hash >= end).then(|| {
            end = memchr::memchr2(b'\n', b'\r', &text[hash..]).map_or(text.len(), |length| hash + length);
            &text[hash..end]
        })
    };
    memchr::memchr_iter(b'#', text).filter_map(rest_of_line).collect()
}
