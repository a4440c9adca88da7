//! Converts between byte offsets and the protocol's lines and columns.

use gen_lsp_types::{Position, Range};

use crate::source::{Text, later_line_starts};

/// What a column counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

impl Encoding {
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

#[derive(Clone)]
pub struct Lines {
    pub text: Text,
    starts: Vec<usize>,
    encoding: Encoding,
}

impl Lines {
    pub fn new(text: Text, encoding: Encoding) -> Self {
        Self { starts: [0].into_iter().chain(later_line_starts(&text)).collect(), text, encoding }
    }

    /// For a file as it is saved. An editor that opens it hides the byte order mark.
    pub fn of_saved(text: Text, encoding: Encoding) -> Self {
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
        self.encoding.columns(&self.text[bytes])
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
