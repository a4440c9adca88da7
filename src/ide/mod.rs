//! An editor's queries. Positions are byte offsets, and nothing here knows of a protocol.
//!
//! A [`SemanticModel`] is a checked translation unit with the checker's index of names and the preprocessor's record
//! of macros. A [`FileView`] is one file as that unit saw it, and most queries are look-ups in a view. Completion and
//! signature help deal with unfinished text: a [`Cursor`] first rewrites it into a *probe* that is sure to parse, and
//! the answer comes from the probe's model. Folds and most of an outline need only the tokens.

mod calls;
mod catalog;
mod complete;
mod conditionals;
mod cursor;
mod definition;
mod describe;
mod folding;
mod highlight;
mod hints;
mod hover;
mod kernels;
mod outline;
mod references;
mod rename;
mod signature;
mod tokens;

pub use calls::{Call, FunctionItem};
pub use complete::{Completion, Completions, completions, match_rank};
pub use conditionals::activate;
pub use cursor::{Cursor, CursorContext};
pub use definition::Definition;
pub use folding::{Fold, FoldKind, folds};
pub use highlight::{LexicalClass, lexical_highlights};
pub use hints::ParameterHint;
pub use hover::Hover;
pub use kernels::KernelSummary;
pub use outline::{OutlineItem, outline, outline_of_strings};
pub use references::Entity;
pub use rename::{Rename, RenameEdit, RenameError, UnitSummary};
pub use signature::{Signature, signatures};
pub use tokens::{contains_word, find_words, word_at, words};

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use crate::context::Context;
use crate::driver::{Checked, FrontEnd, Settings, Source};
use crate::hir::{Body, ExprId, TranslationUnit};
use crate::options::Options;
use crate::preprocess::{MacroDefinition, Record};
use crate::sema::index::{Index, Reference, Referent};
use crate::source::{File, FileId, FileProvider, FileRange, Span, Text, is_file, without_dots};

pub struct SemanticModel {
    options: Arc<Options>,
    cx: Context,
    unit: TranslationUnit,
    index: Index,
    record: Record,
    error_count: usize,
}

/// A front end that keeps what a [`SemanticModel`] needs.
pub fn front_end(settings: &Settings) -> FrontEnd {
    let mut front_end = FrontEnd::new(settings);
    front_end.preprocessor.keep_record();
    front_end.checker.keep_index();
    front_end
}

/// A range of bytes in a file. Unlike a [`FileRange`], it means the same in every translation unit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PathRange {
    pub path: PathBuf,
    pub bytes: Range<usize>,
}

/// What a name denotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Function,
    Parameter,
    Variable,
    Member,
    Enumerator,
    Type,
    Struct,
    Enum,
    Label,
    Macro,
    Keyword,
    File,
    Folder,
}

/// One file of a model.
pub struct FileView<'a> {
    model: &'a SemanticModel,
    text: &'a Text,
    /// One id for each time that the file was included.
    inclusions: Vec<FileId>,
}

impl SemanticModel {
    /// Reads the rest of the sources of a [`front_end`], and has `finish` complete the check.
    pub fn new(
        mut front_end: FrontEnd,
        settings: &Settings,
        files: &dyn FileProvider,
        finish: impl FnOnce(FrontEnd) -> Checked,
    ) -> Self {
        while front_end.step(files) {}
        let index = front_end.checker.index().cloned().unwrap_or_default();
        let record = front_end.preprocessor.record().cloned().unwrap_or_default();
        let error_count = front_end.cx.diagnostics.errors();
        let Checked { log, unit } = finish(front_end);
        Self { options: settings.options.clone(), cx: log.cx, unit, index, record, error_count }
    }

    pub fn view<'a>(&'a self, source: &'a Source) -> FileView<'a> {
        // Includers can spell its path in any way, so the file is identified by its name and text.
        let is_it = |file: &File| file.text == source.text && file.path.file_name() == source.path.file_name();
        let inclusions = self.cx.sources.files().filter(|(_, file)| is_it(file)).map(|(id, _)| id).collect();
        FileView { model: self, text: &source.text, inclusions }
    }

    /// The files and the strings of host code that it has read, each once.
    pub fn sources(&self) -> Vec<Source> {
        let mut seen = rustc_hash::FxHashSet::default();
        let files = self.cx.sources.files().map(|(_, file)| file).filter(|file| is_file(&file.path));
        let source = |file: &File| Source {
            path: without_dots(&file.path).into(),
            text: file.text.clone(),
            origin: file.embedding.as_ref().map(|embedding| embedding.origin.clone()),
        };
        files.map(source).filter(|source| source.origin.is_some() || seen.insert(source.path.clone())).collect()
    }

    /// Where the token at `span` is written, which may be in a macro's body.
    fn spelling(&self, span: Span) -> Option<FileRange> {
        let sources = &self.cx.sources;
        sources.locate(sources.spelling(span.start).spanning(span.end.0.saturating_sub(span.start.0) as usize))
    }

    /// Like [`SemanticModel::spelling`], unless `##` or a line splice put the name together.
    fn spelling_of(&self, reference: &Reference) -> Option<FileRange> {
        self.spelling(reference.span).filter(|range| self.bytes(range) == self.cx.names[reference.name].as_bytes())
    }

    fn bytes(&self, range: &FileRange) -> &[u8] {
        &self.cx.sources[range.file].text[range.bytes.clone()]
    }

    /// For a string in host code, the location is in the host file.
    fn location(&self, range: FileRange) -> Option<PathRange> {
        let range = self.cx.sources.as_written(range);
        let file = &self.cx.sources[range.file];
        is_file(&file.path).then(|| PathRange { path: without_dots(&file.path), bytes: range.bytes })
    }

    /// The location that the user sees as `span`: for text from a macro's body, the macro's use.
    fn locate(&self, span: Span) -> Option<PathRange> {
        self.location(self.cx.sources.locate(span)?)
    }

    fn spelling_location(&self, span: Span) -> Option<PathRange> {
        self.location(self.spelling(span)?)
    }

    fn kind(&self, referent: Referent) -> Option<NameKind> {
        Some(match referent {
            Referent::Parameter(_) => NameKind::Parameter,
            Referent::Local(_) | Referent::Global(_) | Referent::Invalid => NameKind::Variable,
            Referent::Function(_) => NameKind::Function,
            Referent::Typedef(_) => NameKind::Type,
            Referent::Enumerator(..) => NameKind::Enumerator,
            Referent::Tag(ty) if self.unit.types.record(ty).is_some() => NameKind::Struct,
            Referent::Tag(_) => NameKind::Enum,
            Referent::Member(_) | Referent::Components(_) => NameKind::Member,
            Referent::Label => NameKind::Label,
            Referent::Undeclared => return None,
        })
    }

    /// In source order.
    fn macro_definitions(&self, name: &str) -> impl DoubleEndedIterator<Item = &MacroDefinition> + Clone + use<'_> {
        let name = self.cx.names.find(name.as_bytes());
        self.record.definitions.iter().filter(move |definition| Some(definition.name) == name)
    }

    fn bodies(&self) -> impl DoubleEndedIterator<Item = &Body> {
        self.unit.functions.values().iter().filter_map(|function| function.body.as_deref())
    }
}

impl<'a> FileView<'a> {
    fn own(&self, range: Option<FileRange>) -> Option<Range<usize>> {
        range.filter(|range| self.inclusions.contains(&range.file)).map(|range| range.bytes)
    }

    /// The bytes of this file that the user sees as `span`.
    fn locate(&self, span: Span) -> Option<Range<usize>> {
        self.own(self.model.cx.sources.locate(span))
    }

    /// Like [`FileView::locate`] for text that is not from a macro's body, and faster.
    fn written(&self, span: Span) -> Option<Range<usize>> {
        let sources = &self.model.cx.sources;
        self.inclusions.iter().find_map(|&file| {
            let [start, end] =
                [span.start, span.end].map(|pos| sources.current(pos).0.wrapping_sub(sources[file].start.0));
            (start <= end && end as usize <= self.text.len()).then_some(start as usize..end as usize)
        })
    }

    fn holds(&self, body: &Body, offset: usize) -> bool {
        self.locate(body.span).is_some_and(|bytes| bytes.contains(&offset))
    }

    /// The bodies around `offset`, the last defined first.
    fn bodies_at(&self, offset: usize) -> impl Iterator<Item = &'a Body> {
        self.model.bodies().rev().filter(move |body| self.holds(body, offset))
    }

    /// The expressions of the function around `offset` with their bytes, outer ones first.
    fn expressions(&self, offset: usize) -> impl Iterator<Item = (&'a Body, ExprId, Range<usize>)> {
        self.bodies_at(offset).flat_map(move |body| {
            body.exprs.iter().rev().filter_map(move |(id, expr)| Some((body, id, self.locate(expr.span)?)))
        })
    }
}

/// Where `bytes` of `source` are written: for a string, in the host file.
fn written_at(source: &Source, bytes: Range<usize>) -> Option<PathRange> {
    let Some(origin) = &source.origin else { return Some(PathRange { path: without_dots(&source.path), bytes }) };
    origin
        .locate(&source.text, &bytes)
        .map(|(file, bytes)| PathRange { path: without_dots(&origin.files[file].path), bytes })
}

/// Where each part of a string is written, which tells it from the others of its file. Empty for a file.
pub fn literal_offsets(source: &Source) -> Vec<usize> {
    source.origin.iter().flat_map(|origin| &origin.segments).map(|segment| segment.written.start).collect()
}
