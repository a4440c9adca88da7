//! A rough tokenizer for C++ and OpenCL C alike, which accepts any bytes and expands nothing.

use std::ops::Range;

use memchr::memmem;

use crate::lex::characters::{comment_end, is_newline, line_end, quoted_end, splice_end};
use crate::source::without_bom;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    /// With its prefix. It may be raw.
    String,
    Character,
    /// A whole logical line.
    Directive,
    Comment,
    /// Any other byte.
    Punctuator,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub start: usize,
    pub text: &'a [u8],
}

impl<'a> Token<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn is(&self, spelling: &str) -> bool {
        self.text == spelling.as_bytes()
    }

    pub fn is_any(&self, spellings: &[&str]) -> bool {
        spellings.iter().any(|spelling| self.is(spelling))
    }

    pub fn ends_statement(&self) -> bool {
        matches!(self.text, b";" | b"{" | b"}")
    }

    pub fn spelling(&self) -> &'a str {
        str::from_utf8(self.text).unwrap_or_default()
    }

    /// Whether it is a name with no lower-case letter, as macros usually are.
    pub fn is_upper_case(&self) -> bool {
        self.kind == Kind::Name && !self.text.iter().any(u8::is_ascii_lowercase)
    }

    /// The tokens of a directive after its `#`. Any other token has none.
    pub fn operands(&self) -> impl Iterator<Item = Token<'a>> + use<'a> {
        let (rest, start) = (if self.kind == Kind::Directive { &self.text[1..] } else { &[] }, self.start + 1);
        code(rest).map(move |token| Token { start: start + token.start, ..token })
    }

    /// The token itself, and then its operands.
    pub fn with_operands(self) -> impl Iterator<Item = Token<'a>> {
        std::iter::once(self).chain(self.operands())
    }

    /// The name of a directive, or else nothing.
    pub fn directive(&self) -> &'a str {
        self.operands().next().map_or("", |name| name.spelling())
    }

    /// 1 for a directive that opens a conditional, and -1 for one that closes it.
    pub fn conditional_nesting(&self) -> isize {
        match self.directive() {
            "if" | "ifdef" | "ifndef" => 1,
            "endif" => -1,
            _ => 0,
        }
    }
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The end of the run of bytes from `at` on that `accepts` takes.
pub fn run_end(text: &[u8], at: usize, accepts: impl Fn(u8) -> bool) -> usize {
    at + text[at..].iter().take_while(|&&byte| accepts(byte)).count()
}

/// The tokens that are not comments.
pub fn code(text: &[u8]) -> impl Iterator<Item = Token<'_>> {
    tokens(text).filter(|token| token.kind != Kind::Comment)
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = Token<'_>> {
    let (mut at, mut starts_line) = (text.len() - without_bom(text).len(), true);
    std::iter::from_fn(move || {
        while let Some(next) = splice_end(text, at).or_else(|| text.get(at)?.is_ascii_whitespace().then_some(at + 1)) {
            starts_line |= is_newline(text[at]);
            at = next;
        }
        let start = at;
        let kind;
        (kind, at) = match text[at..] {
            [] => return None,
            [b'#', ..] if starts_line => (Kind::Directive, directive_end(text, at)),
            _ => token_at(text, at),
        };
        starts_line &= kind == Kind::Comment;
        Some(Token { kind, start, text: &text[start..at] })
    })
}

fn token_at(text: &[u8], at: usize) -> (Kind, usize) {
    let quoted = |quote: usize| quoted_end(text, quote + 1, text[quote], drop).unwrap_or_else(|end| end);
    match text[at..] {
        [b'/', b'/', ..] => (Kind::Comment, line_end(text, at)),
        [b'/', b'*', ..] => (Kind::Comment, comment_end(text, at + 2, drop).unwrap_or(text.len())),
        [b'"', ..] => (Kind::String, quoted(at)),
        [b'\'', ..] => (Kind::Character, quoted(at)),
        [b'0'..=b'9', ..] => (Kind::Number, run_end(text, at, |byte| is_name_byte(byte) || b".'".contains(&byte))),
        [first, ..] if is_name_byte(first) => {
            let end = run_end(text, at, is_name_byte);
            match (&text[at..end], text.get(end)) {
                (b"R" | b"u8R", Some(b'"')) if let Some((_, end)) = raw_string(text, end) => (Kind::String, end),
                (b"u8", Some(b'"')) => (Kind::String, quoted(end)),
                _ => (Kind::Name, end),
            }
        }
        _ => (Kind::Punctuator, at + 1),
    }
}

/// A comment or a raw string may take a directive on to later lines.
fn directive_end(text: &[u8], hash: usize) -> usize {
    let mut at = hash + 1;
    while text.get(at).is_some_and(|&byte| !is_newline(byte)) {
        at = splice_end(text, at).unwrap_or_else(|| token_at(text, at).1);
    }
    at
}

/// The contents and the end of the C++ raw string whose first quote is at `quote`.
pub fn raw_string(text: &[u8], quote: usize) -> Option<(Range<usize>, usize)> {
    /// C++ [lex.string] allows no longer delimiter.
    const MAX_DELIMITER: usize = 16;
    let length = text[quote + 1..].iter().take(MAX_DELIMITER + 1).position(|&byte| byte == b'(')?;
    let start = quote + length + 2;
    let closing = [b")", &text[quote + 1..start - 1], b"\""].concat();
    let end = memmem::find(&text[start..], &closing).map_or(text.len(), |length| start + length);
    Some((start..end, text.len().min(end + closing.len())))
}

/// For each `(` of `tokens` the index of its `)`, and `None` for every other token.
pub fn matching_parentheses(tokens: &[Token]) -> Vec<Option<usize>> {
    let (mut matches, mut open) = (vec![None; tokens.len()], Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        match token.text {
            b"(" => open.push(index),
            b")" if let Some(opener) = open.pop() => matches[opener] = Some(index),
            _ => {}
        }
    }
    matches
}
