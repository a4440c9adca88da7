//! Finds the comments that start with `clspir:`, and the code that each stands by.

use std::ops::Range;

use memchr::memmem;

const MARK: &[u8] = b"clspir:";

#[derive(Debug, PartialEq, Eq)]
pub struct Comment {
    /// From the mark to the end of the comment's text.
    pub words: Range<usize>,
    /// The offset of the code before it on its line, or else of the next code. Absent at the end of the file.
    pub code: Option<usize>,
}

impl Comment {
    /// What follows the mark.
    pub fn request(&self) -> Range<usize> {
        self.words.start + MARK.len()..self.words.end
    }
}

pub fn find(text: &[u8]) -> Vec<Comment> {
    let mut found: Vec<Comment> = Vec::new();
    if memmem::find(text, MARK).is_none() {
        return found;
    }
    // The comments from `waiting` on have no code yet.
    let (mut at, mut code_on_line, mut waiting) = (0, None, 0);
    while at < text.len() {
        let (inner_end, next) = match &text[at..] {
            [b'/', b'/', ..] => [line_end(text, at, None); 2].into(),
            [b'/', b'*', rest @ ..] => {
                memmem::find(rest, b"*/").map_or((text.len(), text.len()), |end| (at + 2 + end, at + 4 + end))
            }
            &[byte, ..] => {
                let is_mark_of_encoding = at < 3 && text.starts_with("\u{feff}".as_bytes());
                if byte == b'\n' || byte == b'\r' {
                    code_on_line = None;
                } else if !byte.is_ascii_whitespace() && byte != b'\\' && !is_mark_of_encoding {
                    code_on_line = Some(at);
                    found[waiting..].iter_mut().for_each(|comment| comment.code = code_on_line);
                    waiting = found.len();
                }
                at = if byte == b'"' || byte == b'\'' { line_end(text, at + 1, Some(byte)) } else { at + 1 };
                continue;
            }
            [] => break,
        };
        let lead =
            text[at + 2..inner_end].iter().take_while(|byte| byte.is_ascii_whitespace() || b"/*!".contains(byte));
        let words = at + 2 + lead.count()..inner_end;
        if text[words.clone()].starts_with(MARK) {
            found.push(Comment { words, code: code_on_line });
            waiting = if code_on_line.is_some() { found.len() } else { waiting };
        }
        if text[at..next].iter().any(|byte| b"\r\n".contains(byte)) {
            code_on_line = None;
        }
        at = next;
    }
    found
}

/// The offset of the end of the line with its continuations, or of what follows the first unescaped `quote`.
fn line_end(text: &[u8], mut at: usize, quote: Option<u8>) -> usize {
    loop {
        at += match text[at..] {
            [] | [b'\n' | b'\r', ..] => return at,
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', b'\n' | b'\r', ..] => 2,
            [b'\\', _, ..] if quote.is_some() => 2,
            [byte, ..] if Some(byte) == quote => return at + 1,
            _ => 1,
        };
    }
}
