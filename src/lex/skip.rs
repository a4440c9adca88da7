//! Finds directives in skipped groups (C99 6.10.1).
//!
//! Only a line with a `#` can be a directive, and only one with a `/` can hide later lines in a comment. The search
//! jumps to the next such line and scans only that one. Each error is the offset of an unterminated comment.

use super::characters::{self, is_blank, is_newline};
use crate::source::without_bom;
use memchr::{memchr2, memrchr2};

/// Bounds each search, so that each byte is scanned a fixed number of times.
const WINDOW: usize = 2048;

/// Where the `#` of the first directive after the line that ends at `at` starts and ends.
pub fn to_directive(text: &[u8], mut at: usize) -> Result<Option<(usize, usize)>, usize> {
    while let Some(found) = next_hash_or_slash(text, at) {
        let first = space(text, line_start(text, at, found))?;
        if let Some(end) = hash(text, first)
            && hash(text, end).is_none()
        {
            return Ok(Some((first, end)));
        }
        at = line(text, first)?;
    }
    Ok(None)
}

/// The offset of each directive of a file, active or not, and what follows its `#`, with a space for each comment.
pub fn directives(text: &[u8]) -> impl Iterator<Item = (usize, Vec<u8>)> {
    let after = |at| to_directive(text, line(text, at).ok()?).ok()?;
    let first = space(text, text.len() - without_bom(text).len()).ok();
    let first = first.and_then(|at| hash(text, at).map(|end| (at, end)).or_else(|| after(at)));
    std::iter::successors(first, move |&(_, end)| after(end)).map(|(start, end)| (start, without_comments(text, end)))
}

/// The rest of the logical line.
fn without_comments(text: &[u8], mut at: usize) -> Vec<u8> {
    let mut kept = Vec::new();
    while let Some((byte, end)) = characters::byte(text, at).filter(|&(byte, _)| !is_newline(byte)) {
        let (bytes, next): (&[u8], _) = match byte {
            b'/' if let Some(end) = comment(text, end).unwrap_or(Some(text.len())) => (b" ", end),
            b'"' | b'\'' => {
                let end = characters::quoted_end(text, end, byte, drop).unwrap_or_else(|end| end);
                (&text[at..end], end)
            }
            _ => (&[byte], end),
        };
        kept.extend(bytes);
        at = next;
    }
    kept
}

/// The end of the logical line, which a block comment may extend.
pub fn line(text: &[u8], mut at: usize) -> Result<usize, usize> {
    loop {
        at += text[at..]
            .iter()
            .take_while(|byte| !matches!(byte, b'\n' | b'\r' | b'/' | b'"' | b'\'' | b'\\' | b'?'))
            .count();
        at = match characters::byte(text, at) {
            None => return Ok(text.len()),
            Some((byte, end)) if is_newline(byte) => return Ok(end - 1),
            Some((b'/', end)) => comment(text, end)?.unwrap_or(end),
            Some((quote @ (b'"' | b'\''), end)) => {
                characters::quoted_end(text, end, quote, drop).unwrap_or_else(|end| end)
            }
            Some((_, end)) => end,
        };
    }
}

/// The next `#` or `/`, or what may start another spelling of `#`.
fn next_hash_or_slash(text: &[u8], from: usize) -> Option<usize> {
    text[from..].chunks(WINDOW).enumerate().find_map(|(index, window)| {
        let common = memchr2(b'#', b'/', window);
        let rare = memchr2(b'%', b'?', &window[..common.unwrap_or(window.len())]);
        Some(from + index * WINDOW + rare.or(common)?)
    })
}

/// The start of the logical line that contains `at`, given that a line ends at `floor`.
fn line_start(text: &[u8], floor: usize, mut at: usize) -> usize {
    while let Some(start) = memrchr2(b'\n', b'\r', &text[floor..at]).map(|found| floor + found + 1) {
        match characters::splice_start(text, start) {
            Some(splice) if splice >= floor => at = splice,
            _ => return start,
        }
    }
    floor
}

/// Skips white space and comments.
fn space(text: &[u8], mut at: usize) -> Result<usize, usize> {
    loop {
        at += text[at..].iter().take_while(|&&byte| is_blank(byte)).count();
        at = match characters::byte(text, at) {
            Some((byte, end)) if is_blank(byte) => end,
            Some((b'/', end)) if let Some(end) = comment(text, end)? => end,
            _ => return Ok(at),
        };
    }
}

/// The end of the comment, if the slash before `at` opens one.
fn comment(text: &[u8], at: usize) -> Result<Option<usize>, usize> {
    match characters::byte(text, at) {
        Some((b'/', body)) => Ok(Some(characters::line_end(text, body))),
        Some((b'*', body)) => characters::comment_end(text, body, drop).map(Some).ok_or(at - 1),
        _ => Ok(None),
    }
}

fn hash(text: &[u8], at: usize) -> Option<usize> {
    match characters::byte(text, at)? {
        (b'#', end) => Some(end),
        (b'%', end) => characters::expect(text, end, b':'),
        _ => None,
    }
}
