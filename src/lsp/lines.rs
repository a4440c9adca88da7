//! Converts between byte offsets and the protocol's lines and columns.

use std::sync::OnceLock;

use gen_lsp_types::{Position, Range};

use crate::report::next_char_boundary;
use crate::source::{Text, later_line_starts};

/// In a long line, columns are counted from a mark at most about this many bytes back.
const MARK_DISTANCE: usize = 256;

/// What a column counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PositionEncoding {
    Utf8,
    #[default]
    Utf16,
}

impl PositionEncoding {
    /// Each character's length in bytes and in columns. A byte that is not UTF-8 is a character of Latin-1.
    fn widths(self, bytes: &[u8]) -> impl Iterator<Item = (usize, usize)> {
        let columns = move |letter: char| if self == Self::Utf8 { letter.len_utf8() } else { letter.len_utf16() };
        bytes.utf8_chunks().flat_map(move |chunk| {
            let valid = chunk.valid().chars().map(move |letter| (letter.len_utf8(), columns(letter)));
            valid.chain(chunk.invalid().iter().map(move |&byte| (1, columns(byte.into()))))
        })
    }

    pub fn columns(self, bytes: &[u8]) -> u32 {
        (if bytes.is_ascii() { bytes.len() } else { self.widths(bytes).map(|(_, columns)| columns).sum() }) as u32
    }
}

pub struct Lines {
    pub text: Text,
    starts: Vec<usize>,
    encoding: PositionEncoding,
    /// Offsets between characters, each with the columns of all the text before it. Only a long line needs them.
    marks: OnceLock<Vec<(usize, u32)>>,
}

impl Lines {
    pub fn new(text: Text, encoding: PositionEncoding) -> Self {
        let starts = [0].into_iter().chain(later_line_starts(&text)).collect();
        Self { text, starts, encoding, marks: OnceLock::new() }
    }

    /// For a file as it is saved. An editor that opens it hides the byte order mark.
    pub fn of_saved(text: Text, encoding: PositionEncoding) -> Self {
        let mut lines = Self::new(text, encoding);
        lines.starts[0] = if lines.text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        lines
    }

    /// The bytes of a line, without its ending. Past the last line it is the end of the text.
    pub fn line(&self, line: u32) -> std::ops::Range<usize> {
        let [start, next] =
            [0, 1].map(|ahead| self.starts.get(line as usize + ahead).copied().unwrap_or(self.text.len()));
        start..next - self.text[start..next].iter().rev().take_while(|byte| b"\r\n".contains(byte)).count()
    }

    /// A column past the end of its line is at that end, and one within a character is before it.
    pub fn offset(&self, position: Position) -> usize {
        let (line, mut column) = (self.line(position.line), 0);
        let before = self.encoding.widths(&self.text[line.clone()]).take_while(|(_, columns)| {
            column += columns;
            column <= position.character as usize
        });
        line.start + before.map(|(bytes, _)| bytes).sum::<usize>()
    }

    pub fn line_of(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start <= offset).saturating_sub(1) as u32
    }

    pub fn columns(&self, bytes: std::ops::Range<usize>) -> u32 {
        if bytes.len() <= 4 * MARK_DISTANCE {
            return self.encoding.columns(&self.text[bytes]);
        }
        let marks = self.marks.get_or_init(|| self.make_marks());
        let [before, through] = [bytes.start, bytes.end].map(|offset| {
            let (mark, columns) = marks[marks.partition_point(|&(mark, _)| mark <= offset) - 1];
            columns + self.encoding.columns(&self.text[mark..offset])
        });
        through - before
    }

    fn make_marks(&self) -> Vec<(usize, u32)> {
        let mut marks = vec![(0, 0)];
        for near in (MARK_DISTANCE..self.text.len()).step_by(MARK_DISTANCE) {
            let ((last, columns), mark) = (marks[marks.len() - 1], next_char_boundary(&self.text, near));
            marks.push((mark, columns + self.encoding.columns(&self.text[last..mark])));
        }
        marks
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_of(offset);
        let bytes = self.line(line);
        Position { line, character: self.columns(bytes.start..offset.clamp(bytes.start, bytes.end)) }
    }

    /// The part of `bytes` on each line that has any, without line endings.
    pub fn split(&self, bytes: std::ops::Range<usize>) -> impl Iterator<Item = std::ops::Range<usize>> {
        let lines = (self.line_of(bytes.start)..=self.line_of(bytes.end)).map(|line| self.line(line));
        lines.map(move |line| line.start.max(bytes.start)..line.end.min(bytes.end)).filter(|part| !part.is_empty())
    }

    pub fn range(&self, bytes: &std::ops::Range<usize>) -> Range {
        Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }
}
