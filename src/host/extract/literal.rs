//! The values of string literals: C11 6.4.5, C++ [lex.string], Python's "Lexical analysis" and Rust's "Tokens".

use std::ops::Range;

use super::mapped::{MappedText, Replacement};
use super::template;
use crate::host::Language;
use crate::host::scan::{self, Token, run_end};
use crate::source::Quoting;

/// The value of the literal at `bytes` of `host`, which is the text of file number `file`.
pub fn decode(language: Language, host: &[u8], file: usize, bytes: Range<usize>) -> MappedText {
    let (host, start) = (&host[..bytes.end], bytes.start);
    let quote = run_end(host, start, |byte| !b"\"'".contains(&byte));
    let has_prefix = |letter: u8| host[start..quote].iter().any(|byte| byte.eq_ignore_ascii_case(&letter));
    let (opening, closing) = match (language, &host[quote..]) {
        (Language::C, [_, ..])
            if let Some((body, _)) = has_prefix(b'r').then(|| scan::raw_string(host, quote)).flatten() =>
        {
            (body.start - quote, host.len() - body.end)
        }
        (Language::Python, [a, b, c, ..]) if a == b && b == c => (3, 3),
        (Language::Rust, _) => (1, 1 + host[start..quote].iter().filter(|&&byte| byte == b'#').count()),
        _ => (1, 1),
    };
    let end = host.len().saturating_sub(closing);
    let body = end.min(quote + opening)..end;
    let mut quoting = Quoting::empty();
    quoting.set(Quoting::ESCAPES, !has_prefix(b'r'));
    quoting.set(Quoting::LINES, opening > 1 || language == Language::Rust);
    let value = MappedText::new(&host[body.clone()], file, body, quoting).rewrite(|text, at| match text[at..] {
        [b'\r', b'\n', ..] => Replacement::decoded(at + 2, "\n"),
        [b'\r', ..] => Replacement::decoded(at + 1, "\n"),
        [b'\\', _, ..] if !has_prefix(b'r') => escape(language, text, at + 1),
        _ => None,
    });
    if language == Language::Python && has_prefix(b'f') { template::braces(&value) } else { value }
}

/// The value of the call of a stringifying macro at `bytes` of `host`. Unlike the host's, it keeps its layout.
pub fn stringified(host: &[u8], file: usize, bytes: Range<usize>) -> MappedText {
    let body = run_end(host, bytes.start, |byte| byte != b'(') + 1..bytes.end - 1;
    let text = &host[body.clone()];
    // Outside a literal `#` does not escape a backslash, so `\n` is how a directive gets a line of its own.
    let mut backslashes = scan::code(text).flat_map(Token::with_operands).filter(|token| token.is("\\")).peekable();
    MappedText::new(text, file, body, Quoting::ARGUMENT | Quoting::LINES).rewrite(|text, at| {
        while backslashes.next_if(|token| token.start < at).is_some() {}
        backslashes
            .next_if(|token| token.start == at && at + 1 < text.len())
            .and_then(|_| escape(Language::C, text, at + 1))
    })
}

/// The escape whose backslash comes before `at`.
fn escape(language: Language, text: &[u8], at: usize) -> Option<Replacement> {
    let number = |start: usize, most: usize, radix: u32| {
        let digits =
            text[start.min(text.len())..].iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
        digits.fold((start, 0u32), |(end, value), digit| (end + 1, value.wrapping_mul(radix).wrapping_add(digit)))
    };
    // A null character only ends a string.
    let byte = |(end, value): (usize, u32)| Replacement::decoded(end, &[value as u8][..usize::from(value != 0)]);
    let character = |(end, value)| Replacement::decoded(end, char::from_u32(value)?.to_string());
    match (language, text[at]) {
        (Language::Rust, b'\n' | b'\r') => {
            Replacement::decoded(run_end(text, at, |byte| byte.is_ascii_whitespace()), "")
        }
        (_, b'\r') if text.get(at + 1) == Some(&b'\n') => Replacement::decoded(at + 2, ""),
        (_, b'\n' | b'\r') => Replacement::decoded(at + 1, ""),
        (Language::C, b'x') => byte(number(at + 1, usize::MAX, 16)),
        (_, b'x') => byte(number(at + 1, 2, 16)),
        (Language::Rust, b'0') => byte((at + 1, 0)),
        (_, b'0'..=b'7') => byte(number(at, 3, 8)),
        (Language::Rust, b'u') => {
            let (end, value) = number(at + 2, 6, 16);
            character((text.len().min(end + 1), value))
        }
        (_, b'u') => character(number(at + 1, 4, 16)),
        (_, b'U') => character(number(at + 1, 8, 16)),
        (_, letter) if let Some(index) = b"abfnrtv".iter().position(|&known| known == letter) => {
            Replacement::decoded(at + 1, [b"\x07\x08\x0c\n\r\t\x0b"[index]])
        }
        // Python keeps the backslash of an unknown escape.
        (Language::Python, other) if !b"\\'\"".contains(&other) => None,
        (_, other) => Replacement::decoded(at + 1, [other]),
    }
}
