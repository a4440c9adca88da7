//! A file's tokens as they are written: with no macro expanded and no branch skipped.

use std::ops::Range;

use memchr::memmem;

use crate::context::Context;
use crate::lex::{Lexer, TokenFlags, TokenKind};
use crate::source::{SourceLoc, Text};
use crate::syntax::keywords;

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub start: usize,
    pub text: &'a [u8],
    /// The index of the `#` of the directive that it is in.
    pub directive: Option<usize>,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn bytes(&self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn is(&self, text: &str) -> bool {
        self.text == text.as_bytes()
    }

    pub fn is_keyword(&self) -> bool {
        self.kind == TokenKind::Name && keywords().iter().any(|keyword| self.is(keyword))
    }

    pub fn spelling(&self) -> String {
        String::from_utf8_lossy(self.text).into_owned()
    }

    /// 1 for an opening bracket and -1 for a closing one.
    pub fn nesting(&self) -> i32 {
        match self.kind {
            TokenKind::OpenParen | TokenKind::OpenBracket | TokenKind::OpenBrace => 1,
            TokenKind::CloseParen | TokenKind::CloseBracket | TokenKind::CloseBrace => -1,
            _ => 0,
        }
    }
}

pub fn tokens(text: &Text) -> Vec<Token<'_>> {
    let mut cx = Context::default();
    let mut lexer = Lexer::new(text.clone(), SourceLoc(0), &mut cx);
    let (mut tokens, mut directive) = (Vec::new(), None);
    loop {
        let token = lexer.next(&mut cx);
        if token.kind == TokenKind::End {
            return tokens;
        }
        if token.flags.contains(TokenFlags::STARTS_LINE) {
            directive = (token.kind == TokenKind::Hash).then_some(tokens.len());
        }
        let (start, end) = (token.span.start.0 as usize, token.span.end.0 as usize);
        tokens.push(Token { kind: token.kind, start, text: &text[start..end], directive });
    }
}

/// Each run of comments: whatever lies between two tokens and starts with a slash.
pub fn comments(text: &[u8], tokens: &[Token]) -> impl Iterator<Item = Range<usize>> {
    let starts = [0].into_iter().chain(tokens.iter().map(Token::end));
    starts.zip(tokens.iter().map(|token| token.start).chain([text.len()])).filter_map(|(start, end)| {
        let run = text[start..end].trim_ascii_start();
        run.starts_with(b"/").then(|| end - run.len()..end - run.len() + run.trim_ascii_end().len())
    })
}

/// The index of the `#` of each directive.
pub fn directives(tokens: &[Token]) -> impl Iterator<Item = usize> {
    (0..tokens.len()).filter(|&index| tokens[index].directive == Some(index))
}

/// The tokens of the directive whose `#` is at `index`, after that `#`.
pub fn directive<'t, 'a>(tokens: &'t [Token<'a>], index: usize) -> &'t [Token<'a>] {
    let rest = &tokens[index + 1..];
    &rest[..rest.iter().take_while(|token| token.directive == Some(index)).count()]
}

/// The tokens outside directives. Of the branches of an `#if` that leave brackets open or close them, only the
/// last counts, so that brackets pair up.
pub fn code<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let (mut code, mut depth, mut branches) = (Vec::new(), 0, Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        match (token.directive, token.text) {
            (None, _) => {
                depth += token.nesting();
                code.push(*token);
            }
            (Some(hash), _) if hash + 1 != index => {}
            (_, b"if" | b"ifdef" | b"ifndef") => branches.push((code.len(), depth)),
            (_, b"else" | b"elif") => match branches.last_mut() {
                Some((start, before)) if *before == depth => *start = code.len(),
                Some((start, before)) => {
                    code.truncate(*start);
                    depth = *before;
                }
                None => {}
            },
            (_, b"endif") => _ = branches.pop(),
            _ => {}
        }
    }
    code
}

/// For each opening bracket, the index of the closing one. Any other token has its own index.
pub fn closers(tokens: &[Token]) -> Vec<usize> {
    let (mut closers, mut open): (Vec<_>, _) = ((0..tokens.len()).collect(), Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        if token.nesting() > 0 {
            open.push(index);
        } else if let Some(opener) = open.pop_if(|_| token.nesting() < 0) {
            closers[opener] = index;
        }
    }
    closers
}

fn is_ascii_name_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$')
}

fn is_name_byte(byte: u8) -> bool {
    is_ascii_name_byte(&byte) || !byte.is_ascii()
}

/// The letters and digits on both sides of `offset`.
pub fn word_at(text: &[u8], offset: usize) -> Range<usize> {
    let before = text[..offset].iter().rev().take_while(|&&byte| is_name_byte(byte)).count();
    offset - before..offset + text[offset..].iter().take_while(|&&byte| is_name_byte(byte)).count()
}

/// The offsets at which `name` occurs in `text` as a whole word.
pub fn find_words(text: &[u8], name: &str) -> impl Iterator<Item = usize> {
    let is_break = |byte: Option<&u8>| byte.is_none_or(|byte| !is_ascii_name_byte(byte));
    memmem::find_iter(text, name).filter(move |&at| is_break(text[..at].last()) && is_break(text.get(at + name.len())))
}

pub fn contains_word(text: &[u8], name: &str) -> bool {
    find_words(text, name).next().is_some()
}

/// The runs of ASCII letters, digits and underscores. If a text [contains](contains_word) a name, it has its words.
pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| !is_ascii_name_byte(byte)).filter(|word| !word.is_empty())
}

/// `text` on one line, with single spaces.
pub fn collapse_whitespace(text: &[u8]) -> String {
    String::from_utf8_lossy(text).split_whitespace().filter(|&word| word != "\\").collect::<Vec<_>>().join(" ")
}
