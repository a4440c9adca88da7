//! Dispatches directives (C99 6.10), and runs the simple ones.

use strum::VariantNames;

use super::{Result, Session, rules};
use crate::base::nearest;
use crate::lex::{Token, TokenKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Directive {
    Define,
    Undef,
    Include,
    IncludeNext,
    If,
    Ifdef,
    Ifndef,
    Elif,
    Elifdef,
    Elifndef,
    Else,
    Endif,
    Line,
    Error,
    Warning,
    Pragma,
    Ident,
    Sccs,
}

impl Session<'_> {
    /// Runs the directive that `hash` starts. A pragma may produce a token for later stages.
    pub(super) fn directive(&mut self, hash: Token, is_in_arguments: bool) -> Option<Token> {
        self.start_budget();
        self.pp.is_in_directive = true;
        let name = self.line_token();
        let span = hash.span.to(name.span);
        let mut produced = None;
        let result = match self.directive_named(name) {
            Some(Directive::Include | Directive::IncludeNext | Directive::Pragma) if is_in_arguments => {
                let message = format!("`#{}` cannot appear within macro arguments", self.spelling(name));
                Err(self.report(&rules::MALFORMED_DIRECTIVE, span, message).into())
            }
            Some(Directive::Define) => self.define(),
            Some(Directive::Undef) => self.undefine(),
            Some(directive @ (Directive::Include | Directive::IncludeNext)) => {
                self.include(directive == Directive::IncludeNext)
            }
            Some(Directive::Line) => self.with_line(|session| session.line_directive(None)),
            Some(directive @ (Directive::Error | Directive::Warning)) => {
                let rule = if directive == Directive::Error { &rules::USER_ERROR } else { &rules::USER_WARNING };
                let message = format!("#{} {}", name.spelling(&self.cx.names), self.pp.input.lexer.rest_of_line());
                self.report(rule, name.span, message.trim_end());
                Ok(())
            }
            Some(Directive::Pragma) => self.with_line(|session| Ok(session.pragma(span))).map(|token| produced = token),
            Some(Directive::Ident | Directive::Sccs) => {
                self.with_line(|session| session.string(&rules::MALFORMED_DIRECTIVE).map(drop))
            }
            Some(conditional) => {
                self.conditional(conditional, span);
                Ok(())
            }
            None if name.kind == TokenKind::End => Ok(()),
            None if name.kind == TokenKind::Number => self.with_line(|session| session.line_directive(Some(name))),
            None => self.unknown_directive(name),
        };
        if result.is_err() {
            self.pp.input.lexer.skip_line(self.cx);
        }
        self.pp.is_in_directive = false;
        produced
    }

    pub(super) fn directive_named(&self, name: Token) -> Option<Directive> {
        self.cx.names[name.name()?].parse().ok()
    }

    /// The next token of the directive's line, unexpanded.
    #[inline]
    pub(super) fn line_token(&mut self) -> Token {
        self.pp.input.lexer.next_on_line(self.cx)
    }

    /// Makes the rest of the line pending, so that `read` can expand it.
    pub(super) fn with_line<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let start = self.pp.expansion.pending.tokens.len();
        let mut end = self.pp.input.lexer.pos().spanning(0);
        loop {
            match self.line_token() {
                Token { kind: TokenKind::End, .. } => return self.with_bounded_frame(start, end, read),
                token => end = self.pp.expansion.pending.tokens.push_mut(token).span.after(),
            }
        }
    }

    /// Skips the rest of the line, and warns if it is not empty.
    pub(super) fn end_of_directive(&mut self) {
        let token = self.line_token();
        if token.kind != TokenKind::End {
            self.pp.input.lexer.skip_line(self.cx);
            self.extra_tokens(token);
        }
    }

    /// Warns unless `token` is the end of the line.
    pub(super) fn extra_tokens(&mut self, token: Token) {
        if token.kind != TokenKind::End {
            let start = token.span.before();
            self.report(&rules::EXTRA_TOKENS, token.span, "extra tokens at the end of the directive")
                .suggest("make it a comment", [(start, "// ".into())]);
        }
    }

    fn unknown_directive(&mut self, name: Token) -> Result {
        let spelling = self.spelling(name);
        let (message, meant) = (format!("unknown directive `#{spelling}`"), nearest_directive(spelling));
        let diagnostic = self.report(&rules::UNKNOWN_DIRECTIVE, name.span, message);
        if let Some(meant) = meant {
            diagnostic.suggest(format!("did you mean `#{meant}`?"), [(name.span, meant.to_string())]);
        }
        Err(diagnostic.into())
    }
}

pub fn nearest_directive(spelling: &str) -> Option<&'static str> {
    if matches!(spelling, "elseif" | "elsif") { Some("elif") } else { nearest(spelling, Directive::VARIANTS).copied() }
}
