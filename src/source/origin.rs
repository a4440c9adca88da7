//! Where the text of a string in host code is written in the host's files.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::map::LineTable;
use super::{FileId, FileRange, SourceMap, Text};

/// The map from a string's value back to the literals that spell it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// The host file, and then those that it includes in the string.
    pub files: Vec<HostFile>,
    /// In the order of the value, which they cover without gaps.
    pub segments: Vec<Segment>,
    /// The host's own suppression comments that apply to the string.
    pub comments: Vec<HostComment>,
    /// Whether the host may fill in other values, put its literals into an unchecked string, or rely on its length.
    pub has_unseen_uses: bool,
}

/// A file in which strings are written. Its clones share one table of lines, as each string is compiled on its own.
#[derive(Clone, Debug)]
pub struct HostFile {
    pub path: Arc<Path>,
    pub text: Text,
    pub(super) lines: Arc<LineTable>,
}

impl HostFile {
    pub fn new(path: Arc<Path>, text: Text) -> Self {
        Self { path, text, lines: Arc::default() }
    }
}

impl PartialEq for HostFile {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path && self.text == other.text
    }
}

impl Eq for HostFile {}

/// A run of bytes that a string takes unchanged from a host file, or the value of one escape or placeholder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    /// The bytes of the value. Never empty.
    pub value: Range<usize>,
    /// An index of [`Origin::files`].
    pub file: usize,
    /// The bytes of that file.
    pub written: Range<usize>,
    pub quoting: Quoting,
}

/// A comment of the host language that starts with `clspir:`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostComment {
    /// An index of [`Origin::files`].
    pub file: usize,
    /// From `clspir:` to the end of the comment's text.
    pub words: Range<usize>,
    /// The host code that it stands by.
    pub code: Range<usize>,
}

bitflags::bitflags! {
    /// How text is written in a literal.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Quoting: u8 {
        /// A backslash starts an escape.
        const ESCAPES = 1;
        /// A line break stands for itself.
        const LINES = 1 << 1;
        /// It is the argument of a macro, so parentheses must balance and a comma may end it.
        const ARGUMENT = 1 << 2;
        /// Braces are doubled.
        const BRACES = 1 << 3;
        /// Percent signs are doubled.
        const PERCENT = 1 << 4;
        /// The value is not what is written, as for an escape.
        const DECODED = 1 << 5;
        /// The value is not written anywhere, as for a placeholder.
        const SYNTHETIC = 1 << 6;
    }
}

impl Quoting {
    /// What to write in the literal so that its value gains `text`, if the literal can hold it.
    fn escape(self, text: &str) -> Option<String> {
        let mut escaped = String::new();
        for character in text.chars() {
            match character {
                '\n' if self.contains(Self::LINES) => escaped.push('\n'),
                '\n' | '"' | '\'' | '\\' if self.contains(Self::ESCAPES) => escaped.extend(character.escape_default()),
                '\n' | '\r' | '"' | '\'' | '\\' => return None,
                '#' if self.contains(Self::ARGUMENT) => return None,
                '{' | '}' if self.contains(Self::BRACES) => escaped.extend([character; 2]),
                '%' if self.contains(Self::PERCENT) => escaped.push_str("%%"),
                _ => escaped.push(character),
            }
        }
        Some(escaped)
    }
}

impl Segment {
    /// The written bytes of the part of `value` that lies in this segment.
    pub fn written_part(&self, value: &Range<usize>) -> Range<usize> {
        let is_verbatim = !self.quoting.intersects(Quoting::DECODED | Quoting::SYNTHETIC);
        let at = |offset: usize, inner: usize| match offset {
            _ if offset <= self.value.start => self.written.start,
            _ if offset >= self.value.end => self.written.end,
            _ if is_verbatim => self.written.start + (offset - self.value.start),
            _ => inner,
        };
        at(value.start, self.written.start)..at(value.end, self.written.end)
    }

    /// The file and the written bytes of `value`, which `segments` hold. A range that goes on in another file, or
    /// further up, is cut short.
    pub fn span(segments: &[Self], value: &Range<usize>) -> Option<(usize, Range<usize>)> {
        let (first, last) = (segments.first()?, segments.last()?);
        let (start, end) = (first.written_part(value), last.written_part(value));
        let is_in_order = first.file == last.file && start.end <= end.end;
        Some((first.file, start.start..if is_in_order { end.end } else { start.end }))
    }

    /// Those of `segments` that hold a byte of `value`.
    pub fn overlapping<'a>(segments: &'a [Self], value: &Range<usize>) -> &'a [Self] {
        let rest = &segments[segments.partition_point(|segment| segment.value.end <= value.start)..];
        &rest[..rest.partition_point(|segment| segment.value.start < value.end)]
    }
}

impl Origin {
    /// The segments of `bytes` of the value `text`. An empty range belongs to the token that it touches.
    fn segments_of(&self, text: &[u8], bytes: &Range<usize>) -> &[Segment] {
        let before =
            bytes.start.checked_sub(1).filter(|&at| bytes.end == text.len() || !text[at].is_ascii_whitespace());
        let held = match before {
            _ if !bytes.is_empty() => bytes.clone(),
            Some(before) => before..bytes.end,
            None => bytes.start..bytes.end + 1,
        };
        Segment::overlapping(&self.segments, &held)
    }

    /// The index of the host file in which `bytes` of the value `text` are written, and the bytes there.
    pub fn locate(&self, text: &[u8], bytes: &Range<usize>) -> Option<(usize, Range<usize>)> {
        Segment::span(self.segments_of(text, bytes), bytes)
    }

    /// What to write at [`locate`](Self::locate) so that `new` replaces `bytes` of the value `text`. There is none for
    /// an edit of a placeholder, across two literals, or with a character that the literal cannot hold.
    pub fn escape(&self, text: &[u8], bytes: &Range<usize>, new: &str) -> Option<String> {
        let segments = self.segments_of(text, bytes);
        let (first, last) = (segments.first()?, segments.last()?);
        let splits = |segment: &Segment, at| {
            segment.quoting.contains(Quoting::DECODED) && segment.value.start < at && at < segment.value.end
        };
        let follows_escape = Segment::overlapping(&self.segments, &(bytes.start.saturating_sub(1)..bytes.start))
            .iter()
            .any(|segment| segment.quoting.contains(Quoting::DECODED));
        let next = new.bytes().chain(text[bytes.end..].iter().copied()).next();
        let changes_arguments = |text: &[u8]| text.iter().any(|byte| b"(),".contains(byte));
        let is_refused = segments.windows(2).any(|two| two[0].file != two[1].file || two[0].written.end != two[1].written.start)
            || segments.iter().any(|segment| segment.quoting.contains(Quoting::SYNTHETIC))
            || splits(first, bytes.start)
            || splits(last, bytes.end)
            // A digit would lengthen an escape such as `\x9`.
            || follows_escape && next.is_some_and(|next| next.is_ascii_hexdigit())
            // Rust drops the blanks after a line continuation.
            || bytes.start == first.value.start && next.is_some_and(|next| next.is_ascii_whitespace())
            || first.quoting.contains(Quoting::ARGUMENT)
                && (changes_arguments(new.as_bytes()) || changes_arguments(&text[bytes.clone()]));
        if is_refused { None } else { first.quoting.escape(new) }
    }
}

/// An [`Origin`] within a [`SourceMap`].
#[derive(Clone, Debug)]
pub struct Embedding {
    pub origin: Arc<Origin>,
    /// The entry for each of [`Origin::files`].
    pub hosts: Vec<FileId>,
}

impl SourceMap {
    /// `range` as the user wrote it: for a string in host code, the bytes of the host file.
    pub fn as_written(&self, range: FileRange) -> FileRange {
        let file = &self[range.file];
        let in_host = file.embedding.as_ref().and_then(|Embedding { origin, hosts }| {
            origin.locate(&file.text, &range.bytes).map(|(host, bytes)| FileRange { file: hosts[host], bytes })
        });
        in_host.unwrap_or(range)
    }

    /// What to write at [`as_written`](Self::as_written) so that `new` replaces `range`, if it can be written there.
    pub fn escape(&self, range: &FileRange, new: String) -> Option<String> {
        let file = &self[range.file];
        match &file.embedding {
            Some(embedding) => embedding.origin.escape(&file.text, &range.bytes, &new),
            None => Some(new),
        }
    }
}
