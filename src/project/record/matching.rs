//! Finds a project's files and strings in the text that a host gave to the driver.
//!
//! Build scripts that embed kernels often strip comments and change white space or line ends, so texts are compared
//! without those.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::document::Part;
use crate::lex::characters::{comment_end, line_end, quoted_end, splice_end};
use crate::source::without_bom;

/// A shorter text would match by chance. Candidates are indexed by this many bytes.
const MIN_LENGTH: usize = 16;

/// The texts of a project.
#[derive(Default)]
pub struct Index {
    /// By the start of the text. Of equal texts, the one that was added first counts.
    candidates: FxHashMap<[u8; MIN_LENGTH], Vec<(Vec<u8>, Part)>>,
}

#[derive(Debug, PartialEq)]
pub enum Piece<'a> {
    Matched(&'a Part),
    Unmatched(&'a [u8]),
}

impl Index {
    pub fn add(&mut self, part: Part, text: &[u8]) {
        let code = code(text);
        if let Some(&start) = code.first_chunk() {
            self.candidates.entry(start).or_default().push((code, part));
        }
    }

    /// The candidates that `code` starts with, each with its length.
    fn prefixes_of<'a>(&'a self, code: &[u8]) -> impl DoubleEndedIterator<Item = (usize, &'a Part)> {
        let candidates = code.first_chunk().and_then(|start| self.candidates.get(start)).into_iter().flatten();
        candidates.filter(move |(known, _)| code.starts_with(known)).map(|(known, part)| (known.len(), part))
    }

    /// The candidates that are all of `text`.
    pub fn equal_to(&self, text: &[u8]) -> Vec<&Part> {
        let code = code(text);
        self.prefixes_of(&code).filter(|&(length, _)| length == code.len()).map(|(_, part)| part).collect()
    }

    /// Cuts `text` into the longest candidates that it holds, and the code between them.
    pub fn split<'a>(&'a self, text: &'a [u8]) -> Vec<Piece<'a>> {
        let offsets: Vec<_> = code_offsets(text).collect();
        let code: Vec<_> = offsets.iter().map(|&at| text[at]).collect();
        let is_word = |at: usize| text.get(at).is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let splits_word = |at: usize| at > 0 && is_word(at - 1) && is_word(at);
        let between = |gap: Range<usize>| {
            (!gap.is_empty()).then(|| Piece::Unmatched(&text[offsets[gap.start]..=offsets[gap.end - 1]]))
        };
        let (mut pieces, mut matched_up_to, mut at) = (Vec::new(), 0, 0);
        while at < code.len() {
            let fits =
                |&(length, _): &(usize, _)| !splits_word(offsets[at]) && !splits_word(offsets[at + length - 1] + 1);
            match self.prefixes_of(&code[at..]).filter(fits).rev().max_by_key(|&(length, _)| length) {
                Some((length, part)) => {
                    pieces.extend(between(matched_up_to..at).into_iter().chain([Piece::Matched(part)]));
                    at += length;
                    matched_up_to = at;
                }
                None => at += 1,
            }
        }
        pieces.extend(if pieces.is_empty() { Some(Piece::Unmatched(text)) } else { between(matched_up_to..at) });
        pieces
    }
}

fn code(text: &[u8]) -> Vec<u8> {
    code_offsets(text).map(|at| text[at]).collect()
}

/// The offsets of the bytes that are not white space, comments, line splices or null characters.
fn code_offsets(text: &[u8]) -> impl Iterator<Item = usize> {
    let (mut at, mut literal_end) = (text.len() - without_bom(text).len(), 0);
    std::iter::from_fn(move || {
        loop {
            let is_in_literal = at < literal_end;
            at = match *text.get(at..)? {
                [] => return None,
                [b'\\', ..] if let Some(end) = splice_end(text, at) => end,
                [b'/', b'/', ..] if !is_in_literal => line_end(text, at),
                [b'/', b'*', ..] if !is_in_literal => comment_end(text, at + 2, drop).unwrap_or(text.len()),
                [byte, ..] if byte.is_ascii_whitespace() || byte == 0 => at + 1,
                [byte, ..] => {
                    if !is_in_literal && matches!(byte, b'"' | b'\'') {
                        literal_end = quoted_end(text, at + 1, byte, drop).unwrap_or(at);
                    }
                    at += 1;
                    return Some(at - 1);
                }
            };
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(name: &str) -> Part {
        Part::File { file: name.into() }
    }

    fn index() -> Index {
        let mut index = Index::default();
        index.add(file("a"), b"\xef\xbb\xbf// Licence\r\nint twice(int x) {\r\n  return 2 * x; /* ! */\r\n}\r\n");
        index.add(file("copy"), b"int twice(int x) { return 2 * x; }");
        index.add(file("longer"), b"int twice(int x) { return 2 * x; } constant char url[] = \"a://b\";");
        index.add(file("short"), b"int x");
        index
    }

    #[test]
    fn comments_and_white_space_do_not_count() {
        let text = b"#define N 1\n// Licence\nint twice(int x){return 2*x;}\nint y;\n";
        let expected = [Piece::Unmatched(b"#define N 1"), Piece::Matched(&file("a")), Piece::Unmatched(b"int y;")];
        assert_eq!(index().split(text), expected);
    }

    #[test]
    fn the_longest_match_wins() {
        let text = b"int twice(int x) { return 2 * x; }\nconstant char url[] = \"a://b\";";
        assert_eq!(index().split(text), [Piece::Matched(&file("longer"))]);
    }

    #[test]
    fn a_match_does_not_split_a_word() {
        let text = b"// kept\nuint twice(int x) { return 2 * x; }";
        assert_eq!(index().split(text), [Piece::Unmatched(text)]);
    }
}
