//! `#pragma` (C99 6.10.6) and `_Pragma` (C99 6.10.9): dispatches pragmas, and runs those about files, macros and
//! diagnostics.

use std::sync::Arc;

use super::substitute::{escaped, spell};
use super::{Result, Session, limits, rules};
use crate::diagnostic::{LevelChange, Levels, Rule};
use crate::lex::{Lexer, Token, TokenFlags, TokenKind};
use crate::source::{SourceLoc, Span};

#[derive(Clone, Debug, Default)]
pub struct State {
    /// The stack of `diagnostic push`.
    levels: Vec<Levels>,
    pub packing: super::compiler_pragmas::Packing,
}

impl Session<'_> {
    /// Reads the operand of the `_Pragma` at `span`, and runs it.
    pub(super) fn pragma_operator(&mut self, span: Span) -> Result<Option<Token>> {
        let rule = &rules::MALFORMED_OPERATOR;
        let (string, close) = self.nested(span, |session| {
            session.expect(TokenKind::OpenParen, rule)?;
            match session.expanded() {
                string if string.kind == TokenKind::String => {
                    Ok((string, session.expect(TokenKind::CloseParen, rule)?))
                }
                other => Err(session.expected(rule, "a string literal", other)),
            }
        })?;
        let text = destringize(self.spelling(string));
        self.charge(text.len(), span)?;
        // The text is in no file, so the lexer's diagnostics are moved to the string literal.
        let earlier = std::mem::take(&mut self.cx.diagnostics);
        let mut lexer = Lexer::new(Arc::new(text), SourceLoc(0), self.cx);
        let tokens =
            std::iter::repeat_with(|| lexer.next_on_line(self.cx)).take_while(|token| token.kind != TokenKind::End);
        let pending = &mut self.pp.expansion.pending.tokens;
        let start = pending.len();
        pending.extend(tokens.map(|token| Token {
            span: string.span,
            flags: token.flags - TokenFlags::STARTS_LINE,
            ..token
        }));
        for found in std::mem::replace(&mut self.cx.diagnostics, earlier).into_reported() {
            self.cx.diagnostics.report(found.rule, string.span, found.message);
        }
        self.with_bounded_frame(start, string.span, |session| Ok(session.pragma(span.to(close))))
    }

    /// Runs the pending pragma, and returns a token for it if later stages need one.
    pub(super) fn pragma(&mut self, start: Span) -> Option<Token> {
        let mut written = self.pp.is_printing.then(|| spell(self.pp.expansion.pending.rest(), &self.cx.names));
        let mut word = self.unexpanded();
        let mut name = self.spelling(word).to_owned();
        if matches!(name.as_str(), "OPENCL" | "STDC" | "GCC" | "clang") {
            word = self.unexpanded();
            name = format!("{name} {}", self.spelling(word));
        }
        let span = start.to(word.span);
        // A malformed pragma has been reported, and is ignored.
        _ = match name.as_str() {
            "once" => {
                self.read_once(span);
                return None;
            }
            "push_macro" | "pop_macro" => return self.save_macro(name == "push_macro").map(|()| None).ok()?,
            "GCC diagnostic" | "clang diagnostic" => self.diagnostic_pragma(span),
            "message" | "GCC warning" | "GCC error" => {
                let rule = if name == "GCC error" { &rules::USER_ERROR } else { &rules::PRAGMA_MESSAGE };
                let text = self.message(rule, span).ok()?;
                written = written.map(|_| format!("{name}(\"{}\")", escaped(&text)));
                Ok(())
            }
            _ if self.pp.is_printing => Ok(()),
            _ => {
                let pragma = self.compiler_pragma(&name, word).ok()??;
                self.pp.queued_pragmas.push_back(pragma);
                return Some(Token::new(TokenKind::Pragma, None, span));
            }
        };
        let mut text = written?;
        // The printed text defines no macros, so it must not need any.
        if matches!(name.as_str(), "unroll" | "GCC unroll" | "clang loop" | "pack") {
            text = format!("{name} {}", spell(&self.rest_expanded(), &self.cx.names));
        }
        Some(Token::new(TokenKind::Pragma, Some(self.cx.names.intern(text.trim_end())), span))
    }

    pub(super) fn rest_expanded(&mut self) -> Vec<Token> {
        std::iter::repeat_with(|| self.expanded()).take_while(|token| token.kind != TokenKind::End).collect()
    }

    /// Runs `push_macro` or `pop_macro`.
    fn save_macro(&mut self, is_push: bool) -> Result {
        let rule = &rules::MALFORMED_PRAGMA;
        let open = self.expect(TokenKind::OpenParen, rule)?;
        let text = self.string(rule)?;
        let span = open.to(self.expect(TokenKind::CloseParen, rule)?);
        let name = self.cx.names.intern(&text);
        let meaning = self.meaning(name);
        let stack = self.pp.macros.pushed.entry(name).or_default();
        if is_push {
            stack.push(meaning);
        } else if let Some(pushed) = stack.pop() {
            self.pp.macros.meanings.set(name, pushed);
        } else {
            self.report(
                &rules::IGNORED_PRAGMA,
                span,
                format!("`pop_macro` of `{text}` without a matching `push_macro`"),
            );
        }
        Ok(())
    }

    fn diagnostic_pragma(&mut self, span: Span) -> Result {
        let mut levels = self.cx.diagnostics.current_levels().clone();
        self.charge(limits::DIAGNOSTIC_COST + size_of_val(levels.changes.as_slice()), span)?;
        let action = self.unexpanded();
        let changes: &[LevelChange] = match self.spelling(action) {
            "push" => {
                self.pp.pragmas.levels.push(levels);
                return Ok(());
            }
            "pop" => {
                let Some(pushed) = self.pp.pragmas.levels.pop() else {
                    return Err(self
                        .report(&rules::IGNORED_PRAGMA, action.span, "`diagnostic pop` without a matching `push`")
                        .into());
                };
                // A macro's whole expansion is located at its invocation, so a `pop` in it takes effect at the end of
                // that.
                self.cx.diagnostics.set_levels_from(self.cx.sources.in_file(span.before()).end, pushed);
                return Ok(());
            }
            "ignored" => &[LevelChange::Disable],
            "warning" => &[LevelChange::Enable, LevelChange::MakeWarning],
            "error" | "fatal" => &[LevelChange::MakeError],
            _ => {
                return Err(self.expected(
                    &rules::IGNORED_PRAGMA,
                    "`push`, `pop`, `ignored`, `warning` or `error`",
                    action,
                ));
            }
        };
        let tokens = self.rest_expanded();
        let option = self.concatenate(&tokens, span)?;
        let Some(name) = option.strip_prefix("-W") else {
            return Err(self
                .report(&rules::IGNORED_PRAGMA, tokens[0].span, "expected a warning option that starts with `-W`")
                .into());
        };
        levels.changes.retain(|(earlier, _)| earlier != name);
        levels.changes.extend(changes.iter().map(|&change| (name.to_owned(), change)));
        self.cx.diagnostics.set_levels_from(span.start, levels);
        Ok(())
    }

    /// Reports the string literals that follow, which may be in parentheses, under `rule`, and returns their value.
    fn message(&mut self, rule: &'static Rule, span: Span) -> Result<String> {
        let tokens = self.rest_expanded();
        let strings = match &tokens[..] {
            [open, inside @ .., close] if (open.kind, close.kind) == (TokenKind::OpenParen, TokenKind::CloseParen) => {
                inside
            }
            all => all,
        };
        let text = self.concatenate(strings, span)?;
        self.report(rule, span, &text);
        Ok(text)
    }

    /// The value of one or more string literals in the pragma at `span`.
    fn concatenate(&mut self, strings: &[Token], span: Span) -> Result<String> {
        if strings.is_empty() {
            return Err(self.report(&rules::MALFORMED_PRAGMA, span, "expected a string literal in this pragma").into());
        }
        strings.iter().map(|&token| self.string_value(token, &rules::MALFORMED_PRAGMA)).collect()
    }
}

/// Destringizes a string literal (C99 6.10.9p1).
fn destringize(literal: &str) -> Vec<u8> {
    let quoted = literal.trim_start_matches('L');
    let mut bytes = quoted[1..quoted.len() - 1].bytes().peekable();
    std::iter::from_fn(|| {
        let byte = bytes.next()?;
        bytes.next_if(|next| byte == b'\\' && matches!(next, b'"' | b'\\')).or(Some(byte))
    })
    .collect()
}
