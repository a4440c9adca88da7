//! Finds the comments that start with `clspir:`, and the code that each applies to.

use std::ops::Range;

use crate::lex::characters::{comment_end, line_end, quoted_end};
use crate::source::SUPPRESSION_MARK;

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
        self.words.start + SUPPRESSION_MARK.len()..self.words.end
    }
}

pub fn find(text: &[u8]) -> Vec<Comment> {
    let mut found: Vec<Comment> = Vec::new();
    // The comments from `waiting` on have no code yet.
    let (mut at, mut code_on_line, mut waiting) = (0, None, 0);
    while at < text.len() {
        let (inner_end, next) = match &text[at..] {
            [b'/', b'/', ..] => [line_end(text, at); 2].into(),
            [b'/', b'*', ..] => comment_end(text, at + 2, drop).map_or([text.len(); 2].into(), |end| (end - 2, end)),
            &[byte, ..] => {
                let is_byte_order_mark = at < 3 && text.starts_with("\u{feff}".as_bytes());
                if byte == b'\n' || byte == b'\r' {
                    code_on_line = None;
                } else if !byte.is_ascii_whitespace() && byte != b'\\' && !is_byte_order_mark {
                    code_on_line = Some(at);
                    found[waiting..].iter_mut().for_each(|comment| comment.code = code_on_line);
                    waiting = found.len();
                }
                at = match byte {
                    b'"' | b'\'' => quoted_end(text, at + 1, byte, drop).unwrap_or_else(|end| end),
                    _ => at + 1,
                };
                continue;
            }
            [] => break,
        };
        let decoration =
            text[at + 2..inner_end].iter().take_while(|byte| byte.is_ascii_whitespace() || b"/*!".contains(byte));
        let words = at + 2 + decoration.count()..inner_end;
        if text[words.clone()].starts_with(SUPPRESSION_MARK) {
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
