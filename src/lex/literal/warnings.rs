//! Warnings about character constants and string literals that are valid but suspicious.

use super::text;
use crate::context::Context;
use crate::lex::{Token, TokenKind, rules};

/// Checks a `Char` or a `String` whose value is used.
#[cold]
pub fn warn_if_suspicious(token: Token, cx: &mut Context) {
    let spelling = token.spelling(&cx.names);
    if let Some(escaped) = text::unknown_escape(spelling) {
        cx.diagnostics
            .report(&rules::UNKNOWN_ESCAPE, token.span, format!("unknown escape sequence `\\{escaped}`"))
            .help("to keep the backslash, write `\\\\`");
    }
    // Four characters are a common way to spell a magic number.
    if token.kind == TokenKind::Char
        && let length @ (2 | 3 | 5..) = text::length(spelling)
        && text::character(spelling).is_ok()
    {
        let message = format!("multi-character character constant with {length} characters");
        let diagnostic = cx.diagnostics.report(&rules::MULTIPLE_CHARACTERS, token.span, message);
        if length > 4 {
            diagnostic.note("only the last four fit in its `int`");
        }
        diagnostic.help("for a string literal, use double quotes");
    }
}
