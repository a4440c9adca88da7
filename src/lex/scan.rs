//! Recognizes one preprocessing token (C99 6.4): directly if it is plain ASCII, and otherwise from its logical
//! characters.

use std::fmt::Write;

use logos::Logos;
use smallvec::SmallVec;

use super::characters;
use super::{Token, TokenFlags, TokenKind};
use crate::base::{Interner, Symbol};
use crate::source::Span;

/// How far past a token's end logos may have to look: `%:%` is a hash and a percent sign, but `%:%:` is one token.
const LOOKAHEAD: usize = 2;

/// A token without its location and spacing.
pub struct Scanned {
    pub kind: TokenKind,
    pub flags: TokenFlags,
    pub text: Option<Symbol>,
    pub len: usize,
}

/// What logos finds at the start of `bytes`, still without its text.
#[inline(always)]
fn recognize(bytes: &[u8]) -> Scanned {
    let mut lexer = TokenKind::lexer(bytes);
    let (kind, len) = match lexer.next() {
        Some(Ok(kind)) => (kind, lexer.span().end),
        _ => (TokenKind::Stray, 1),
    };
    Scanned { kind, flags: if lexer.extras { TokenFlags::DIGRAPH } else { TokenFlags::empty() }, text: None, len }
}

/// The token at the start of `bytes`, unless it needs [`general`].
pub fn ascii(bytes: &[u8], names: &mut Interner) -> Option<Scanned> {
    let mut token = recognize(bytes);
    if bytes.get(token.len).is_some_and(|&next| MAY_CONTINUE[usize::from(next)])
        && may_continue(token.kind, &bytes[token.len..])
    {
        return None;
    }
    if matches!(token.kind, TokenKind::Name | TokenKind::Number) {
        token.text = Some(names.intern_prefix(bytes, token.len));
    } else if matches!(token.kind, TokenKind::Char | TokenKind::String | TokenKind::Stray) {
        return None;
    }
    Some(token)
}

/// The bytes that may continue a token that logos has ended.
static MAY_CONTINUE: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 256 {
        table[byte] = matches!(byte as u8, b'\\' | b'?' | b'.' | b'%' | 0x80..);
        byte += 1;
    }
    table
};

#[inline(never)]
fn may_continue(kind: TokenKind, rest: &[u8]) -> bool {
    match rest {
        [b'.', ..] => kind == TokenKind::Dot,
        [b'%', ..] => kind == TokenKind::Hash,
        [b'?', ..] => kind == TokenKind::Question || rest.starts_with(b"??"),
        _ => true,
    }
}

/// The token at the start of `bytes`, however it is written.
pub fn general(bytes: &[u8], names: &mut Interner) -> Scanned {
    let mut read = SmallVec::<[(char, usize); 32]>::new();
    // What logos sees: the characters read, with every letter beyond ASCII as an underscore.
    let mut shape = SmallVec::<[u8; 32]>::new();
    let mut source =
        std::iter::successors(characters::character(bytes, 0), |&(_, end)| characters::character(bytes, end));
    let token = loop {
        let wanted = (2 * read.len()).max(4);
        for (character, end) in source.by_ref().take(wanted - read.len()) {
            read.push((character, end));
            shape.push(match character {
                '\0'..='\x7f' => character as u8,
                _ if character.is_alphanumeric() => b'_',
                _ => b'@',
            });
        }
        let token = recognize(&shape);
        if token.len + LOOKAHEAD <= shape.len() || shape.len() < wanted {
            break token;
        }
    };
    let (last, len) = read[token.len - 1];
    let spelling = || read[..token.len].iter().map(|&(character, _)| character).collect::<String>();
    match token.kind {
        TokenKind::Char | TokenKind::String => {
            let mut literal = SmallVec::<[u8; 128]>::from_slice(&shape[..token.len]);
            let (kind, len) = match characters::quoted_end(bytes, len, last as u8, |byte| literal.push(byte)) {
                Ok(end) => (token.kind, end),
                Err(end) => (TokenKind::Stray, end),
            };
            Scanned { kind, len, text: Some(intern_bytes(&literal, names)), ..token }
        }
        TokenKind::Name | TokenKind::Number | TokenKind::Stray => {
            Scanned { len, text: Some(names.intern(&spelling())), ..token }
        }
        _ => Scanned { len, ..token },
    }
}

/// Interns a literal, with an octal escape for each byte that is not UTF-8.
fn intern_bytes(bytes: &[u8], names: &mut Interner) -> Symbol {
    if let Ok(text) = str::from_utf8(bytes) {
        return names.intern(text);
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        // A backslash that escapes such a byte adds nothing to it.
        if !chunk.invalid().is_empty() && chunk.valid().bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
        {
            text.pop();
        }
        for byte in chunk.invalid() {
            _ = write!(text, "\\{byte:o}");
        }
    }
    names.intern(&text)
}

/// The token that is spelled `spelling`, if that is exactly one valid token.
pub fn single_token(spelling: &str, span: Span, names: &mut Interner) -> Option<Token> {
    let bytes = spelling.as_bytes();
    characters::byte(bytes, 0)?;
    let Scanned { kind, flags, text, len } = ascii(bytes, names).unwrap_or_else(|| general(bytes, names));
    (len == bytes.len() && kind != TokenKind::Stray).then_some(Token { kind, flags, text, span })
}

/// Whether two tokens could lex differently with no white space between them.
#[inline]
pub fn needs_space(left: Token, right: Token, names: &Interner) -> bool {
    use TokenKind::*;
    match (left.kind, right.kind) {
        (OpenParen | CloseParen | OpenBracket | CloseBracket | Comma | Semicolon | Char | String, _)
        | (_, OpenParen | CloseParen | Comma | Semicolon) => false,
        (Name | Number, Name | Number) | (Stray, _) | (_, Stray) => true,
        (Slash, Slash | SlashEqual | Star | StarEqual) | (Dot, Dot | Ellipsis) | (Question, Question) => true,
        (Name, Char | String) => extends_into(left, right, names),
        (Name, _) | (_, Name) | (Number, OpenBracket | CloseBracket) => false,
        _ => extends_into(left, right, names),
    }
}

/// Whether the longest token that starts as `left` extends into `right`.
#[inline(never)]
fn extends_into(left: Token, right: Token, names: &Interner) -> bool {
    let left = left.spelling(names).bytes().map(|byte| if byte.is_ascii() { byte } else { b'_' });
    let len = left.len();
    let both: SmallVec<[u8; 64]> = left.chain(right.spelling(names).bytes().take(LOOKAHEAD)).collect();
    recognize(&both).len != len
}
