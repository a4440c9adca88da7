//! The lexer's inner loops, which take long runs of ordinary text and stop before anything else.
//!
//! Ordinary text has no comment, quoted literal, directive, line splice, trigraph, macro name or byte beyond ASCII.

use super::lexer::Cursor;
use super::scan::{self, Scanned};
use super::{Token, TokenFlags, TokenKind};
use crate::base::{Interner, Symbol};
use crate::source::SourceLoc;

/// What a byte starts.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
enum Start {
    Name,
    Number,
    /// A punctuator that is never the start of a longer one. Half of all tokens are such.
    Separator(TokenKind),
    Operator,
    Blank,
    Newline,
    Other,
}

static STARTS: [Start; 256] = {
    let (mut table, mut byte) = ([Start::Other; 256], 0);
    while byte < 128 {
        table[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => Start::Name,
            b'0'..=b'9' => Start::Number,
            b'(' => Start::Separator(TokenKind::OpenParen),
            b')' => Start::Separator(TokenKind::CloseParen),
            b'[' => Start::Separator(TokenKind::OpenBracket),
            b']' => Start::Separator(TokenKind::CloseBracket),
            b'{' => Start::Separator(TokenKind::OpenBrace),
            b'}' => Start::Separator(TokenKind::CloseBrace),
            b',' => Start::Separator(TokenKind::Comma),
            b';' => Start::Separator(TokenKind::Semicolon),
            b'!' | b'&' | b'*' | b'+' | b'-' | b'.' | b':' | b'<' | b'=' | b'>' | b'^' | b'|' | b'~' => Start::Operator,
            b' ' | b'\t' => Start::Blank,
            b'\n' | b'\r' => Start::Newline,
            _ => Start::Other,
        };
        byte += 1;
    }
    table
};

#[inline(always)]
fn start(byte: u8) -> Start {
    STARTS[usize::from(byte)]
}

/// The end of the letters and digits at `at`.
#[inline(always)]
fn word_end(text: &[u8], mut at: usize) -> usize {
    while text.get(at).is_some_and(|&byte| matches!(start(byte), Start::Name | Start::Number)) {
        at += 1;
    }
    at
}

/// The end of up to eight spaces at `at`.
#[inline(always)]
fn spaces_end(text: &[u8], at: usize) -> usize {
    let spaces = |&bytes| (u64::from_le_bytes(bytes) ^ u64::from_le_bytes([b' '; 8])).trailing_zeros() / 8;
    at + text[at..].first_chunk().map_or(0, spaces) as usize
}

/// Whether the byte at `at`, which [`STARTS`] cannot judge alone, is an operator's first.
fn is_operator(text: &[u8], at: usize) -> bool {
    match text[at..] {
        [b'/', next, ..] => !matches!(next, b'/' | b'*' | b'\\' | b'?'),
        [b'%', next, ..] => !matches!(next, b':' | b'\\' | b'?'),
        [b'?', next, ..] => next != b'?',
        _ => false,
    }
}

/// Appends the ordinary tokens at `cursor` to `out`, until it has `len` tokens. `text` starts at `origin`.
#[inline(never)]
pub fn tokens(
    cursor: &mut Cursor,
    (text, origin): (&[u8], SourceLoc),
    names: &mut Interner,
    (out, len): (&mut Vec<Token>, usize),
    is_ordinary: impl Fn(Symbol) -> bool,
) {
    let Cursor { mut at, mut spacing } = *cursor;
    // Each arm pushes its own token, so that the kind is a constant there.
    macro_rules! push {
        ($kind:expr, $text:expr, $end:expr, $next:expr) => {{
            let span = origin.offset(at).spanning($end - at);
            out.push(Token { kind: $kind, flags: spacing, text: $text, span });
            // A single space is so common, and so hard to predict, that it gets no branch.
            let is_space = $next == b' ';
            spacing = if is_space { TokenFlags::AFTER_SPACE } else { TokenFlags::empty() };
            at = $end + usize::from(is_space);
            if out.len() >= len {
                break;
            }
        }};
    }
    while let Some(&[byte, next]) = text.get(at..at + 2) {
        match start(byte) {
            Start::Separator(kind) => push!(kind, None, at + 1, next),
            Start::Name => {
                let end = word_end(text, at + 1);
                let Some(&next) = text.get(end).filter(|&&next| start(next) != Start::Other) else { break };
                let name = names.intern_prefix(&text[at..], end - at);
                if !is_ordinary(name) {
                    break;
                }
                push!(TokenKind::Name, Some(name), end, next)
            }
            Start::Number
                if let end = word_end(text, at + 1)
                    && let Some(&next) = text.get(end)
                    && !matches!(start(next), Start::Operator | Start::Other) =>
            {
                let number = names.intern_prefix(&text[at..], end - at);
                push!(TokenKind::Number, Some(number), end, next)
            }
            Start::Blank => {
                at = spaces_end(text, at + 1);
                spacing |= TokenFlags::AFTER_SPACE;
            }
            Start::Newline => {
                let end = spaces_end(text, at + 1);
                spacing = if end > at + 1 { TokenFlags::SPACING } else { TokenFlags::STARTS_LINE };
                at = end;
            }
            Start::Other if !is_operator(text, at) => break,
            Start::Number | Start::Operator | Start::Other => {
                let Some(Scanned { kind, flags, text: spelling, len }) = scan::ascii(&text[at..], names) else { break };
                spacing |= flags;
                push!(kind, spelling, at + len, text.get(at + len).copied().unwrap_or(b'\n'))
            }
        }
    }
    *cursor = Cursor { at, spacing };
}

/// The end of the whole lines of ordinary text at `at`, before its line break, and the number of breaks within them.
/// They stop at a blank line or a CR.
#[inline(never)]
pub fn lines_end(
    text: &[u8],
    mut at: usize,
    names: &mut Interner,
    is_ordinary: impl Fn(Symbol) -> bool,
) -> Option<(usize, usize)> {
    let mut end = None;
    loop {
        let is_punctuation = |&byte| matches!(start(byte), Start::Separator(_) | Start::Operator | Start::Blank);
        while text.get(at).is_some_and(is_punctuation) {
            at += 1;
        }
        let Some(&byte) = text.get(at) else { break };
        match start(byte) {
            Start::Name => {
                let name_end = word_end(text, at + 1);
                if !is_ordinary(names.intern_prefix(&text[at..], name_end - at)) {
                    break;
                }
                at = name_end;
            }
            // What follows a point or a sign in a number is taken for a name. At worst that ends the run early.
            Start::Number => at = word_end(text, at + 1),
            Start::Newline => {
                end = Some((at, end.map_or(0, |(_, breaks)| breaks + 1)));
                at = spaces_end(text, at + 1);
                while text.get(at).is_some_and(|&byte| start(byte) == Start::Blank) {
                    at += 1;
                }
                if byte == b'\r' || text.get(at).is_some_and(|&byte| start(byte) == Start::Newline) {
                    break;
                }
            }
            _ if is_operator(text, at) => at += 1,
            _ => break,
        }
    }
    end
}
