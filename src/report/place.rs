//! A source location: a range of a file, with the line that shows it.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::printable;
use crate::preprocess::{BUILT_IN, COMMAND_LINE};
use crate::source::{File, SourceMap, Span};

/// A line longer than this many bytes is shown only around the place.
const MAX_LINE: usize = 200;
/// How many bytes of such a line are shown before the place.
const CONTEXT_BEFORE: usize = 60;

/// A point between two characters of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// Bytes from the start of the file as saved.
    pub offset: usize,
    /// From 1.
    pub line: usize,
    /// From 1, in characters. A tab is one, and so is a byte that is not UTF-8.
    pub column: usize,
}

/// A range of a file. Displays as `FILE:LINE:COLUMN`, with the file and line that `#line` gave, if any.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// As the file was named, or as the search for an include found it.
    pub path: Arc<Path>,
    /// Before the first character.
    pub start: Position,
    /// After the last character.
    pub end: Position,
    /// The name and number that `#line` gave to the file and the line of `start`.
    pub(super) presumed: (Option<Arc<str>>, usize),
    /// The line on which the place starts, printable, and clipped if it is long.
    pub(super) line: String,
    /// The bytes of `line` that the place covers.
    pub(super) highlight: Range<usize>,
}

impl Place {
    pub(super) fn of(span: Span, sources: &SourceMap) -> Option<Self> {
        let range = sources.as_written(sources.locate(span)?);
        let file = &sources[range.file];
        let (start, end) = (position(file, range.bytes.start), position(file, range.bytes.end));
        let (line, highlight) = excerpt(file, range.bytes);
        let (number, name) = sources.presume(range.file, start.offset);
        Some(Self { path: file.path.clone(), start, end, presumed: (name.cloned(), number), line, highlight })
    }

    /// The line on which it starts, printable, and clipped if it is long.
    #[cfg(feature = "cli")]
    pub(crate) fn line(&self) -> &str {
        &self.line
    }

    /// Whether it is in a source, and not in the options or a predefined macro.
    pub(super) fn is_in_file(&self) -> bool {
        *self.path != *COMMAND_LINE && *self.path != *BUILT_IN
    }

    pub(super) fn printable_path(&self) -> String {
        printable(self.presumed.0.as_deref().unwrap_or(&self.path.to_string_lossy()))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}:{}", self.printable_path(), self.presumed.1, self.start.column)
    }
}

fn position(file: &File, offset: usize) -> Position {
    let index = file.line_index(offset);
    let before = &file.text[offset.min(file.line_starts()[index] as usize)..offset];
    let characters = if file.is_ascii() { before.len() } else { count_characters(before) };
    Position { offset, line: index + 1, column: characters + 1 }
}

/// The length of what [`decode`] gives. A line may be long, and validating it is many times as fast as decoding it.
fn count_characters(mut bytes: &[u8]) -> usize {
    let mut count = 0;
    loop {
        let valid = match str::from_utf8(bytes) {
            Ok(text) => return count + text.chars().count(),
            Err(error) => error.valid_up_to(),
        };
        count += count_characters(&bytes[..valid]) + 1;
        bytes = &bytes[valid + 1..];
    }
}

/// The first offset from `at` on that is not within a character of UTF-8.
pub(crate) fn next_char_boundary(text: &[u8], at: usize) -> usize {
    (at..at + 4).find(|&at| text.get(at).is_none_or(|byte| byte & 0xc0 != 0x80)).unwrap_or(at)
}

/// Decodes UTF-8, and takes each invalid byte as Latin-1.
fn decode(bytes: &[u8]) -> String {
    let chunks = bytes.utf8_chunks();
    chunks.flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(|&byte| byte.into()))).collect()
}

fn excerpt(file: &File, bytes: Range<usize>) -> (String, Range<usize>) {
    let (text, starts, index) = (file.text.as_slice(), file.line_starts(), file.line_index(bytes.start));
    let first = bytes.start.min(starts[index] as usize);
    let with_ending = &text[bytes.start..starts.get(index + 1).map_or(text.len(), |&next| next as usize)];
    let last = bytes.start + with_ending.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |at| at + 1);

    let next_boundary = |at| next_char_boundary(&text[..last], at);
    let (mut from, mut to) = (first, last);
    if last - first > MAX_LINE {
        from = next_boundary(first.max(bytes.start.saturating_sub(CONTEXT_BEFORE))).min(bytes.start);
        to = next_boundary(last.min(from + MAX_LINE));
    }
    let end = bytes.end.min(to);
    let [before, within, after] =
        [from..bytes.start, bytes.start..end, end..to].map(|part| printable(&decode(&text[part])));
    let [opening, closing] = [from > first, to < last].map(|is_clipped| if is_clipped { "..." } else { "" });
    let start = opening.len() + before.len();
    ([opening, &before, &within, &after, closing].concat(), start..start + within.len())
}
