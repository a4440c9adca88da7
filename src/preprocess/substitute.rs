//! Builds one expansion: substitutes the arguments into the macro's body, and applies `#`, `##` and `__VA_OPT__` (C99
//! 6.10.3.1 to 6.10.3.3).

use std::ops::Range;

use super::expand::Invocation;
use super::macros::{BodyToken, Role};
use super::{Result, Session, rules};
use crate::base::Interner;
use crate::lex::{self, Token, TokenFlags, TokenKind};
use crate::source::{SourceLoc, Span};

/// How the next operand joins the tokens before it.
#[derive(Default)]
struct PasteState {
    pastes: bool,
    /// Whether the left operand has any token, and so is not a placemarker.
    has_left: bool,
    /// The spacing of empty operands before it.
    spacing: TokenFlags,
}

impl Invocation {
    /// A token of the body, with its location in this expansion.
    #[inline]
    fn relocate(&self, token: Token) -> Token {
        let Span { start, end } = token.span;
        Token { span: Span { start: SourceLoc(start.0 + self.shift), end: SourceLoc(end.0 + self.shift) }, ..token }
    }
}

/// The tokens as text, with one space for any white space between two.
pub fn spell(tokens: &[Token], names: &Interner) -> String {
    spell_with(tokens, |token, text| text.push_str(token.spelling(names)))
}

fn spell_with(tokens: &[Token], mut write: impl FnMut(Token, &mut String)) -> String {
    let mut text = String::new();
    for &token in tokens {
        if token.is_spaced() && !text.is_empty() {
            text.push(' ');
        }
        write(token, &mut text);
    }
    text
}

/// `text` as it is written between the quotes of a string literal.
pub fn escaped(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n").replace('\r', r"\r")
}

impl Session<'_> {
    /// Appends the expansion to the pending tokens.
    #[inline]
    pub(super) fn substitute(&mut self, invocation: &Invocation) -> Result {
        if invocation.definition.is_verbatim {
            let body = &self.pp.macros.definitions.body_tokens[invocation.definition.body];
            self.pp.expansion.pending.tokens.extend(body.iter().map(|entry| invocation.relocate(entry.token)));
            return Ok(());
        }
        self.substitute_range(invocation, 0..invocation.definition.body.len())
    }

    fn substitute_range(&mut self, invocation: &Invocation, mut body_tokens: Range<usize>) -> Result {
        let mut paste = PasteState::default();
        while let Some(index) = body_tokens.next() {
            let BodyToken { token, role } = self.body_tokens(invocation)[index];
            let start = self.pp.expansion.pending.tokens.len();
            if !paste.pastes && !matches!(role, Role::Paste | Role::OptionalEnd) {
                paste.spacing |= token.flags & TokenFlags::SPACING;
            }
            match role {
                Role::Ordinary => {
                    let rest = &self.pp.macros.definitions.body_tokens[invocation.definition.body][index..];
                    let ordinary = &rest[..rest.iter().take_while(|entry| entry.role == Role::Ordinary).count()];
                    self.pp
                        .expansion
                        .pending
                        .tokens
                        .extend(ordinary.iter().map(|entry| invocation.relocate(entry.token)));
                    body_tokens.start = index + ordinary.len();
                }
                Role::Expanded(parameter) => {
                    let argument = self.expanded_argument(invocation, parameter.into())?;
                    self.append(argument, invocation)?;
                }
                Role::Unexpanded(parameter) => {
                    self.append(self.written_argument(invocation, parameter.into()), invocation)?
                }
                Role::OptionalComma if invocation.omits_variadic => {}
                Role::OptionalComma => {
                    let variadic = self.written_argument(invocation, invocation.definition.parameters.len() - 1);
                    self.pp.expansion.pending.tokens.push(invocation.relocate(token));
                    self.append(variadic, invocation)?;
                    body_tokens.start += 2;
                }
                Role::Stringize => body_tokens.start = self.stringize(invocation, index)?,
                Role::Paste => {
                    paste.pastes = true;
                    continue;
                }
                Role::Optional => match self.optional(invocation, index)? {
                    (inside, true) => {
                        body_tokens.start = inside.start;
                        continue;
                    }
                    (inside, false) => body_tokens.start = inside.end + 1,
                },
                Role::OptionalEnd => continue,
            }
            let pastes = std::mem::take(&mut paste.pastes);
            match self.pp.expansion.pending.tokens.get_mut(start) {
                None => paste.has_left &= pastes,
                Some(_) if pastes && paste.has_left => self.paste(start, invocation.relocate(token).span)?,
                Some(first) => {
                    first.flags = (first.flags - TokenFlags::SPACING) | std::mem::take(&mut paste.spacing);
                    paste.has_left = true;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn body_tokens(&self, invocation: &Invocation) -> &[BodyToken] {
        &self.pp.macros.definitions.body_tokens[invocation.definition.body]
    }

    fn written_argument(&self, invocation: &Invocation, parameter: usize) -> Range<usize> {
        self.pp.expansion.arguments[invocation.arguments + parameter].written.clone()
    }

    #[inline]
    fn append(&mut self, argument: Range<usize>, invocation: &Invocation) -> Result {
        self.charge(self.cost(self.pp.expansion.argument_tokens[argument.clone()].iter()), invocation.span)?;
        let state = &mut self.pp.expansion;
        state.pending.tokens.extend_from_slice(&state.argument_tokens[argument]);
        Ok(())
    }

    /// The indices inside the `__VA_OPT__` at `index`, and whether those tokens are substituted.
    fn optional(&mut self, invocation: &Invocation, index: usize) -> Result<(Range<usize>, bool)> {
        let len =
            self.body_tokens(invocation)[index..].iter().take_while(|entry| entry.role != Role::OptionalEnd).count();
        let is_substituted =
            len > 2 && !self.expanded_argument(invocation, invocation.definition.parameters.len() - 1)?.is_empty();
        Ok((index + 2..index + len, is_substituted))
    }

    /// Appends the string that the `#` at `index` makes, and returns the index after its operand.
    fn stringize(&mut self, invocation: &Invocation, index: usize) -> Result<usize> {
        let start = self.pp.expansion.pending.tokens.len();
        let last = if let Role::Unexpanded(parameter) = self.body_tokens(invocation)[index + 1].role {
            self.append(self.written_argument(invocation, parameter.into()), invocation)?;
            index + 1
        } else {
            let (inside, is_substituted) = self.optional(invocation, index + 1)?;
            if is_substituted {
                self.substitute_range(invocation, inside.clone())?;
            }
            inside.end
        };
        let span = invocation
            .relocate(self.body_tokens(invocation)[index].token)
            .span
            .to(invocation.relocate(self.body_tokens(invocation)[last].token).span);
        self.record_operands(start..self.pp.expansion.pending.tokens.len());
        let operand = &self.pp.expansion.pending.tokens[start..];
        self.charge(operand.iter().map(|token| token.spelling(&self.cx.names).len()).sum(), invocation.span)?;
        let mut text = spell_with(&self.pp.expansion.pending.tokens[start..], |token, text| match token.kind {
            TokenKind::String | TokenKind::Char => text.push_str(&escaped(self.spelling(token))),
            _ => text.push_str(self.spelling(token)),
        });
        // A lone backslash at the end would escape the closing quote.
        if text.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1 {
            text.pop();
        }
        let string = Token::new(TokenKind::String, Some(self.cx.names.intern(&format!("\"{text}\""))), span);
        self.pp.expansion.pending.tokens.truncate(start);
        self.pp.expansion.pending.tokens.push(string);
        Ok(last + 1)
    }

    fn record_operands(&mut self, pending: Range<usize>) {
        if let Some(record) = &mut self.pp.record {
            record.operands.extend(self.pp.expansion.pending.tokens[pending].iter().filter_map(|token| token.text));
        }
    }

    /// Joins the pending token at `index` to the one before it.
    fn paste(&mut self, index: usize, span: Span) -> Result {
        self.record_operands(index - 1..index + 1);
        let tokens = &self.pp.expansion.pending.tokens;
        let (left, right) = (tokens[index - 1], tokens[index]);
        self.charge(self.spelling(left).len() + self.spelling(right).len(), span)?;
        let text = &mut self.pp.expansion.pasted;
        text.clear();
        text.extend([left, right].map(|token| token.spelling(&self.cx.names)));
        if let Some(mut pasted) = lex::single_token(text, span, &mut self.cx.names) {
            pasted.flags |= left.flags & TokenFlags::SPACING;
            self.pp.expansion.pending.tokens[index - 1] = pasted;
            self.pp.expansion.pending.tokens.remove(index);
        } else {
            let message = format!(
                "pasting `{}` and `{}` does not give a valid preprocessing token",
                self.spelling(left),
                self.spelling(right)
            );
            self.report(&rules::INVALID_PASTE, span, message).help("if they only need to be adjacent, remove the `##`");
        }
        Ok(())
    }
}
