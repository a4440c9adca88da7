//! Answers an editor's questions. Places are byte offsets, and nothing here knows of a protocol.
//!
//! An [`Analysis`] is a checked unit with the checker's index of names and the preprocessor's record of macros. A
//! [`View`] is one file as that unit saw it. Questions about finished text are look-ups in a view. Completion and
//! signature help ask about unfinished text, so a [`Cursor`] first rewrites it into a probe that is sure to parse, and
//! the answer comes from the analysis of that. A rename is tried out, and refused if the analysis comes out different.

mod complete;
mod cursor;
mod describe;
mod highlight;
mod hover;
mod library;
mod outline;
mod references;
mod rename;
mod signature;
mod target;
mod tokens;

pub use complete::{Completion, Completions, completions, fit};
pub use cursor::{Cursor, Site};
pub use highlight::{Highlight, Traits};
pub use hover::Hover;
pub use outline::{Item, outline};
pub use references::{Occurrence, Subject};
pub use rename::{Refusal, Renaming};
pub use signature::{Signature, signatures};
pub use tokens::spells;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use crate::context::Context;
use crate::driver::{Checked, FrontEnd, Settings, Source};
use crate::hir::{Body, ExprId, TranslationUnit};
use crate::options::Options;
use crate::preprocess::{BUILT_IN, COMMAND_LINE, Record};
use crate::sema::index::{Index, Reference, Referent};
use crate::source::{File, FileId, FileProvider, FileRange, Span, without_dots};

/// All that is known of one unit.
pub struct Analysis {
    options: Arc<Options>,
    cx: Context,
    unit: TranslationUnit,
    index: Index,
    record: Record,
}

/// What a compilation has noted for an editor.
pub struct Notes {
    options: Arc<Options>,
    index: Index,
    record: Record,
}

/// A front end that takes [`Notes`].
pub fn front_end(settings: &Settings) -> FrontEnd {
    let mut front_end = FrontEnd::new(settings);
    front_end.preprocessor.keep_record();
    front_end.checker.keep_index();
    front_end
}

impl Notes {
    /// Checks the rest of what a [`front_end`] has to read.
    pub fn take(mut front_end: FrontEnd, settings: &Settings, files: &dyn FileProvider) -> (Checked, Self) {
        while front_end.step(files) {}
        let notes = Self {
            options: settings.options.clone(),
            index: front_end.checker.index().cloned().unwrap_or_default(),
            record: front_end.preprocessor.record().cloned().unwrap_or_default(),
        };
        (front_end.check(files), notes)
    }
}

/// Bytes of a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub path: PathBuf,
    pub bytes: Range<usize>,
}

/// What kind of thing a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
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

/// One file of an analysis.
pub struct View<'a> {
    analysis: &'a Analysis,
    text: &'a [u8],
    /// Each time that it was included.
    inclusions: Vec<FileId>,
}

impl Analysis {
    pub fn new(Checked { log, unit }: Checked, Notes { options, index, record }: Notes) -> Self {
        Self { options, cx: log.cx, unit, index, record }
    }

    pub fn view<'a>(&'a self, source: &'a Source) -> View<'a> {
        // Includers spell the way to a file as they like, so it is known by its name and text.
        let is_it = |file: &File| file.text == source.text && file.path.file_name() == source.path.file_name();
        let inclusions = self.cx.sources.files().filter(|(_, file)| is_it(file)).map(|(id, _)| id).collect();
        View { analysis: self, text: &source.text, inclusions }
    }

    /// The inclusions of the files that exist.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.cx.sources.files().map(|(_, file)| file).filter(|file| is_real(file))
    }

    /// Where the token at `span` is written, which may be in a macro's body.
    fn spelling(&self, span: Span) -> Option<FileRange> {
        let sources = &self.cx.sources;
        sources.locate(sources.spelling(span.start).spanning(span.end.0.saturating_sub(span.start.0) as usize))
    }

    /// Like [`Analysis::spelling`], unless `##` or a line splice put the name together.
    fn spelling_of(&self, reference: &Reference) -> Option<FileRange> {
        self.spelling(reference.span).filter(|range| self.bytes(range) == self.cx.names[reference.name].as_bytes())
    }

    fn bytes(&self, range: &FileRange) -> &[u8] {
        &self.cx.sources[range.file].text[range.bytes.clone()]
    }

    fn location(&self, range: FileRange) -> Option<Location> {
        let file = &self.cx.sources[range.file];
        is_real(file).then(|| Location { path: without_dots(&file.path), bytes: range.bytes })
    }

    fn role(&self, referent: Referent) -> Option<Role> {
        Some(match referent {
            Referent::Parameter(_) => Role::Parameter,
            Referent::Local(_) | Referent::Global(_) | Referent::Invalid => Role::Variable,
            Referent::Function(_) => Role::Function,
            Referent::Typedef(_) => Role::Type,
            Referent::Enumerator(..) => Role::Enumerator,
            Referent::Tag(ty) if self.unit.types.record(ty).is_some() => Role::Struct,
            Referent::Tag(_) => Role::Enum,
            Referent::Member(_) | Referent::Components(_) => Role::Member,
            Referent::Label => Role::Label,
            Referent::Undeclared => return None,
        })
    }

    fn bodies(&self) -> impl DoubleEndedIterator<Item = &Body> {
        self.unit.functions.values().iter().filter_map(|function| function.body.as_deref())
    }
}

impl<'a> View<'a> {
    fn own(&self, range: Option<FileRange>) -> Option<Range<usize>> {
        range.filter(|range| self.inclusions.contains(&range.file)).map(|range| range.bytes)
    }

    /// The bytes of this file that the user sees as `span`.
    fn locate(&self, span: Span) -> Option<Range<usize>> {
        self.own(self.analysis.cx.sources.locate(span))
    }

    /// Like [`View::locate`] for what no macro made, and quick to pass over other files.
    fn written(&self, span: Span) -> Option<Range<usize>> {
        let sources = &self.analysis.cx.sources;
        self.inclusions.iter().find_map(|&file| {
            let [start, end] =
                [span.start, span.end].map(|pos| sources.current(pos).0.wrapping_sub(sources[file].start.0));
            (start <= end && end as usize <= self.text.len()).then_some(start as usize..end as usize)
        })
    }

    /// The expressions of the function around `offset` with their bytes, each before those inside it.
    fn expressions(&self, offset: usize) -> impl Iterator<Item = (&'a Body, ExprId, Range<usize>)> {
        let holds = move |body: &&Body| self.locate(body.span).is_some_and(|bytes| bytes.contains(&offset));
        self.analysis.bodies().rev().filter(holds).flat_map(move |body| {
            body.exprs.iter().rev().filter_map(move |(id, expr)| Some((body, id, self.locate(expr.span)?)))
        })
    }
}

fn is_real(file: &File) -> bool {
    *file.path != *BUILT_IN && *file.path != *COMMAND_LINE
}
