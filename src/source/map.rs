//! Maps source locations back to files, lines and macro expansions.

use std::ops::{Index, Range};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::lines::LineMarks;
use super::{Embedding, HostFile, Origin, SourceLoc, Span, Text, without_bom};
use crate::base::{Arena, ChunkedList, OrderedSet, Symbol, id};

id! {
    /// One inclusion of a file.
    pub struct FileId;
}

#[derive(Clone, Debug)]
pub struct File {
    pub path: Arc<Path>,
    pub text: Text,
    /// The location of the first byte.
    pub start: SourceLoc,
    /// The directive that included it, unless it is a top-level file.
    pub included_at: Option<Span>,
    /// For a string in host code, where it is written.
    pub embedding: Option<Embedding>,
    /// Whether it is a host file, which is not compiled but only holds strings that are.
    pub is_host: bool,
    lines: Arc<LineTable>,
}

/// How a suppression comment starts.
pub const SUPPRESSION_MARK: &[u8] = b"clspir:";

/// What turns offsets into lines and columns, and what else one search of the text tells. Filled on its first use.
#[derive(Debug, Default)]
pub(super) struct LineTable {
    starts: OnceLock<Vec<u32>>,
    is_ascii: OnceLock<bool>,
    has_suppression_mark: OnceLock<bool>,
}

/// The offset of each line after the first. A line ends with LF, CRLF or a lone CR.
pub fn later_line_starts(text: &[u8]) -> impl Iterator<Item = usize> {
    memchr::memchr2_iter(b'\n', b'\r', text).filter(|&at| !text[at..].starts_with(b"\r\n")).map(|at| at + 1)
}

/// How many offsets [`later_line_starts`] gives.
pub fn count_line_breaks(text: &[u8]) -> usize {
    let lone_returns = memchr::memchr_iter(b'\r', text).filter(|&at| text.get(at + 1) != Some(&b'\n'));
    memchr::memchr_iter(b'\n', text).count() + lone_returns.count()
}

impl File {
    /// See [`Origin::has_unseen_uses`].
    pub fn has_unseen_uses(&self) -> bool {
        self.embedding.as_ref().is_some_and(|embedding| embedding.origin.has_unseen_uses)
    }

    fn new(path: Arc<Path>, text: Text, start: SourceLoc, included_at: Option<Span>) -> Self {
        Self { path, text, start, included_at, embedding: None, is_host: false, lines: Arc::default() }
    }

    /// The offset at which each line starts.
    pub fn line_starts(&self) -> &[u32] {
        self.lines.starts.get_or_init(|| {
            let text = self.text.as_slice();
            let first = (text.len() - without_bom(text).len()) as u32;
            std::iter::once(first).chain(later_line_starts(text).map(|at| at as u32)).collect()
        })
    }

    /// Whether each byte is a character.
    pub fn is_ascii(&self) -> bool {
        *self.lines.is_ascii.get_or_init(|| self.text.is_ascii())
    }

    /// Whether it may hold a suppression comment. All the clones of a preamble share the answer.
    pub fn has_suppression_mark(&self) -> bool {
        let ends_mark = |colon: usize| self.text[..=colon].ends_with(SUPPRESSION_MARK);
        *self.lines.has_suppression_mark.get_or_init(|| memchr::memchr_iter(b':', &self.text).any(ends_mark))
    }

    /// The line that contains `offset`, counted from zero.
    pub fn line_index(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start as usize <= offset).saturating_sub(1)
    }
}

/// One expansion of a macro.
#[derive(Clone, Copy, Debug)]
pub struct Expansion {
    pub name: Symbol,
    /// The macro's name and arguments.
    pub call: Span,
    /// The location of the body in the macro's definition.
    pub body: SourceLoc,
    /// The location of the body's first byte in this expansion.
    pub start: SourceLoc,
}

/// Bytes of one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileRange {
    pub file: FileId,
    pub bytes: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct SourceMap {
    files: Arena<FileId, File>,
    /// The files in the order of their locations.
    by_start: Vec<FileId>,
    /// The ranges of a replaced file that its new text also has, in order, each with its new location.
    moved: Vec<(Span, SourceLoc)>,
    expansions: ChunkedList<Expansion>,
    pub(super) line_marks: LineMarks,
    /// The skipped groups: from the end of the directive that starts one to the `#` of the directive that ends it.
    pub skipped: Vec<Span>,
    /// The files that `__has_include` has found.
    pub probed: OrderedSet<Arc<Path>>,
    /// For each outermost macro invocation: the first location that its expansions take, and the invocation's span.
    invocations: ChunkedList<(SourceLoc, Span)>,
    next_in_files: u32,
    next_in_expansions: u32,
}

impl Default for SourceMap {
    fn default() -> Self {
        // Location zero belongs to no file: it is `Span::NONE`.
        Self {
            files: Arena::default(),
            by_start: Vec::new(),
            moved: Vec::new(),
            expansions: ChunkedList::default(),
            line_marks: LineMarks::new(),
            skipped: Vec::new(),
            probed: OrderedSet::default(),
            invocations: ChunkedList::default(),
            next_in_files: 1,
            next_in_expansions: SourceLoc::FIRST_EXPANDED,
        }
    }
}

impl SourceMap {
    /// Allocates locations for a file, or returns `None` when they have run out.
    pub fn add_file(&mut self, path: Arc<Path>, text: Text, included_at: Option<Span>) -> Option<FileId> {
        let file = self.allocate(path, text, included_at)?;
        Some(*self.by_start.push_mut(self.files.push(file)))
    }

    /// Records that the file which was added last is a string in host code, and gives positions to its host files.
    pub fn set_origin(&mut self, origin: Arc<Origin>) -> Option<()> {
        let file = *self.by_start.last()?;
        let mut add_host = |HostFile { path, text, lines }: &HostFile| {
            let known = self.files.iter().find(|(_, file)| file.is_host && file.path == *path).map(|(id, _)| id);
            let host = known.or_else(|| self.add_file(path.clone(), text.clone(), None))?;
            (self.files[host].is_host, self.files[host].lines) = (true, lines.clone());
            Some(host)
        };
        let hosts = origin.files.iter().map(&mut add_host).collect::<Option<_>>()?;
        self.files[file].embedding = Some(Embedding { origin, hosts });
        Some(())
    }

    /// Gives a top-level file a new name, text and locations. Its old locations stay valid within `moves`: the old
    /// bytes and the new offset of each range that both texts have. Only one file may ever be replaced, and each time
    /// `moves` must begin with the ranges of the time before.
    pub fn replace_file(
        &mut self,
        file: FileId,
        path: Arc<Path>,
        text: Text,
        moves: impl Iterator<Item = (Range<usize>, usize)>,
    ) -> Option<()> {
        let (old, new) = (self[file].start, self.allocate(path, text, None)?);
        let moved = moves.enumerate().map(|(index, (bytes, offset))| {
            let first_time = old.offset(bytes.start).spanning(bytes.len());
            (self.moved.get(index).map_or(first_time, |&(range, _)| range), new.start.offset(offset))
        });
        self.moved = moved.collect();
        self.files[file] = new;
        self.by_start.retain(|&other| other != file);
        self.by_start.push(file);
        Some(())
    }

    /// Gives a top-level file a new text, and keeps its locations. Returns `None` if they are too few.
    pub fn replace_text(&mut self, file: FileId, text: Text) -> Option<()> {
        let start = self[file].start;
        let next = self.by_start.get(self.by_start.partition_point(|&other| self[other].start <= start));
        let room = next.map_or(self.next_in_files, |&next| self[next].start.0) - start.0;
        (text.len() < room as usize).then(|| self.files[file] = File::new(self[file].path.clone(), text, start, None))
    }

    fn allocate(&mut self, path: Arc<Path>, text: Text, included_at: Option<Span>) -> Option<File> {
        let start = SourceLoc(self.next_in_files);
        let room_to_grow = if included_at.is_none() { text.len() / 4 } else { 0 };
        let end = start.0.checked_add(u32::try_from(text.len() + room_to_grow + 1).ok()?);
        self.next_in_files = end.filter(|&end| end < SourceLoc::FIRST_EXPANDED)?;
        Some(File::new(path, text, start, included_at))
    }

    /// Translates a location from before its file was replaced. Only the result is an offset from [`File::start`].
    #[inline]
    pub fn current(&self, pos: SourceLoc) -> SourceLoc {
        let before = &self.moved[..self.moved.partition_point(|(old, _)| old.start <= pos)];
        before
            .last()
            .filter(|(old, _)| pos <= old.end)
            .map_or(pos, |(old, new)| SourceLoc(new.0 + (pos.0 - old.start.0)))
    }

    /// Records an expansion and returns the location of its body's first byte, or `None` when locations have run out.
    #[inline]
    pub fn add_expansion(&mut self, name: Symbol, call: Span, body: Span) -> Option<SourceLoc> {
        let start = SourceLoc(self.next_in_expansions);
        self.next_in_expansions = start.0.checked_add(body.end.0 - body.start.0 + 1)?;
        self.expansions.push(Expansion { name, call, body: body.start, start });
        let invocation = self.in_file(call);
        if self.invocations.iter().next_back().is_none_or(|&(_, last)| last != invocation) {
            self.invocations.push((start, invocation));
        }
        Some(start)
    }

    /// `span`, with each end that lies in an expansion moved to the outermost macro invocation.
    #[inline]
    pub fn in_file(&self, span: Span) -> Span {
        let invocation = |pos: SourceLoc| {
            let found = pos.is_expanded().then(|| self.invocations.last_where(|&(first, _)| first <= pos)).flatten();
            found.map_or(span, |&(_, invocation)| invocation)
        };
        Span { start: invocation(span.start).start, end: invocation(span.end).end }
    }

    /// The texts of OpenCL C.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &File)> {
        self.files_and_hosts().filter(|(_, file)| !file.is_host)
    }

    /// One for each id, in order.
    pub fn files_and_hosts(&self) -> impl Iterator<Item = (FileId, &File)> {
        self.files.iter()
    }

    /// The path of each inclusion, and of each file that a host includes in a string.
    pub fn included(&self) -> impl Iterator<Item = &Arc<Path>> {
        let embeddings = self.files().flat_map(|(_, file)| &file.embedding);
        let in_strings = embeddings.flat_map(|embedding| embedding.origin.files.iter().skip(1)).map(|file| &file.path);
        self.files().filter(|(_, file)| file.included_at.is_some()).map(|(_, file)| &file.path).chain(in_strings)
    }

    /// The files that the result depends on besides the sources: each inclusion, each file in which a string is written,
    /// and what `__has_include` found.
    pub fn dependencies(&self) -> impl Iterator<Item = &Arc<Path>> {
        let on_disk = self
            .files
            .iter()
            .filter(|(_, file)| file.is_host || file.included_at.is_some() && file.embedding.is_none());
        on_disk.map(|(_, file)| &file.path).chain(&self.probed)
    }

    /// In the order in which they began.
    pub fn all_expansions(&self) -> &ChunkedList<Expansion> {
        &self.expansions
    }

    /// The expansion that produced the token at `pos`.
    pub fn expansion(&self, pos: SourceLoc) -> Option<&Expansion> {
        pos.is_expanded().then(|| self.expansions.last_where(|expansion| expansion.start <= pos))?
    }

    /// The expansions that led to the token at `pos`, innermost first.
    pub fn expansions(&self, pos: SourceLoc) -> impl Iterator<Item = &Expansion> {
        std::iter::successors(self.expansion(pos), |inner| self.expansion(inner.call.start))
    }

    /// The spelling location of `pos`, which for an expanded token is in its macro's definition.
    pub fn spelling(&self, pos: SourceLoc) -> SourceLoc {
        self.expansion(pos).map_or(pos, |expansion| SourceLoc(expansion.body.0 + (pos.0 - expansion.start.0)))
    }

    /// The bytes of a file that `span` covers. A token from a macro's body counts as the macro's invocation.
    pub fn locate(&self, span: Span) -> Option<FileRange> {
        let Span { start, end } = self.in_file(span);
        let (start, end) = (self.current(start), self.current(end));
        let file = *self.by_start[..self.by_start.partition_point(|&file| self[file].start <= start)].last()?;
        let offset = |pos: SourceLoc| pos.0.wrapping_sub(self[file].start.0) as usize;
        let end = if start <= end && offset(end) <= self[file].text.len() { end } else { start };
        Some(FileRange { file, bytes: offset(start)..offset(end) })
    }

    /// The text of a span that is written out in a file, with no macro's body at either end.
    pub fn snippet(&self, span: Span) -> Option<&str> {
        let range = self.locate(span).filter(|_| !span.start.is_expanded() && !span.end.is_expanded())?;
        str::from_utf8(&self[range.file].text[range.bytes]).ok()
    }

    /// A key that sorts locations in the order in which the compiler reads them.
    pub fn reading_order(&self, pos: SourceLoc) -> Vec<u32> {
        let includer = |inner: &FileRange| self.locate(self[inner.file].included_at?);
        let chain = std::iter::successors(self.locate(pos.spanning(0)), includer);
        let mut key: Vec<u32> = chain.map(|range| self[range.file].start.0 + range.bytes.start as u32).collect();
        key.reverse();
        key
    }
}

impl Index<FileId> for SourceMap {
    type Output = File;

    fn index(&self, file: FileId) -> &File {
        &self.files[file]
    }
}
