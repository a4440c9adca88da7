//! Reports stray characters and unterminated literals.

use super::{Token, rules};
use crate::context::Context;
use crate::source::lookalike;

/// Reports a [`Stray`](super::TokenKind::Stray) token.
#[cold]
pub fn report_stray(token: Token, cx: &mut Context) {
    let spelling = token.spelling(&cx.names);
    let Some(first) = spelling.trim_start_matches('L').chars().next() else { return };
    let (name, plain) = match first {
        '"' | '\'' => {
            let literal = if first == '"' { "string literal" } else { "character constant" };
            cx.diagnostics.report(
                &rules::UNTERMINATED,
                token.span,
                format!("unterminated {literal}: missing closing `{first}`"),
            );
            return;
        }
        char::REPLACEMENT_CHARACTER => {
            cx.diagnostics
                .report(&rules::STRAY_CHARACTER, token.span, "invalid UTF-8 in source code")
                .help("save the file as UTF-8; other encodings work only in comments and strings");
            return;
        }
        _ if first.is_control() => ("control character", Some(String::new())),
        _ => lookalike(first).map_or(("character", None), |(name, plain)| (name, Some(plain.into_iter().collect()))),
    };
    let shown = match first {
        _ if plain.as_ref().is_some_and(String::is_empty) => format!("U+{:04X}", u32::from(first)),
        _ if first.is_ascii() => format!("`{first}`"),
        _ => format!("`{first}` (U+{:04X})", u32::from(first)),
    };
    let diagnostic =
        cx.diagnostics.report(&rules::STRAY_CHARACTER, token.span, format!("stray {name} {shown} in source code"));
    if let Some(plain) = plain {
        let title = if plain.is_empty() { "remove it".into() } else { format!("write `{plain}`") };
        diagnostic.suggest(title, [(token.span, plain)]);
    } else if first == '\\' {
        diagnostic.help("a backslash continues a line only as its last character");
    }
}
