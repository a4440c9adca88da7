//! Builds one expansion: the macro's body with its arguments put in, and `#`, `##` and `__VA_OPT__` carried out.

use std::ops::Range;

use super::expand::Call;
use super::macros::{Piece, Role};
use super::{Result, Run, rules};
use crate::base::Interner;
use crate::lex::{self, Token, TokenFlags, TokenKind};
use crate::source::{SourceLoc, Span};

/// How the next operand joins what has been built.
#[derive(Default)]
struct Joint {
    pastes: bool,
    /// Whether the operand before it gave any token.
    has_left: bool,
    /// The spacing of empty operands before it.
    spacing: TokenFlags,
}

impl Call {
    /// A token of the body at its place in this expansion.
    #[inline]
    fn place(&self, token: Token) -> Token {
        let Span { start, end } = token.span;
        Token { span: Span { start: SourceLoc(start.0 + self.shift), end: SourceLoc(end.0 + self.shift) }, ..token }
    }
}

/// The tokens as text, with one space wherever any stood between two.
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

impl Run<'_> {
    /// Appends the expansion to the pending tokens.
    #[inline]
    pub(super) fn substitute(&mut self, call: &Call) -> Result {
        if call.definition.is_verbatim {
            let body = &self.pp.macros.definitions.pieces[call.definition.body];
            self.pp.expansion.pending.tokens.extend(body.iter().map(|piece| call.place(piece.token)));
            return Ok(());
        }
        self.substitute_pieces(call, 0..call.definition.body.len())
    }

    fn substitute_pieces(&mut self, call: &Call, mut pieces: Range<usize>) -> Result {
        let mut joint = Joint::default();
        while let Some(index) = pieces.next() {
            let Piece { token, role } = self.pieces(call)[index];
            let start = self.pp.expansion.pending.tokens.len();
            if !joint.pastes && !matches!(role, Role::Paste | Role::OptionalEnd) {
                joint.spacing |= token.flags & TokenFlags::SPACING;
            }
            match role {
                Role::Ordinary => {
                    let rest = &self.pp.macros.definitions.pieces[call.definition.body][index..];
                    let run = &rest[..rest.iter().take_while(|piece| piece.role == Role::Ordinary).count()];
                    self.pp.expansion.pending.tokens.extend(run.iter().map(|piece| call.place(piece.token)));
                    pieces.start = index + run.len();
                }
                Role::Expanded(parameter) => {
                    let argument = self.expanded_argument(call, parameter.into())?;
                    self.append(argument, call)?;
                }
                Role::Unexpanded(parameter) => self.append(self.written_argument(call, parameter.into()), call)?,
                Role::OptionalComma if call.omits_variadic => {}
                Role::OptionalComma => {
                    let variadic = self.written_argument(call, call.definition.parameters.len() - 1);
                    self.pp.expansion.pending.tokens.push(call.place(token));
                    self.append(variadic, call)?;
                    pieces.start += 2;
                }
                Role::Stringize => pieces.start = self.stringize(call, index)?,
                Role::Paste => {
                    joint.pastes = true;
                    continue;
                }
                Role::Optional => match self.optional(call, index)? {
                    (inside, true) => {
                        pieces.start = inside.start;
                        continue;
                    }
                    (inside, false) => pieces.start = inside.end + 1,
                },
                Role::OptionalEnd => continue,
            }
            let pastes = std::mem::take(&mut joint.pastes);
            match self.pp.expansion.pending.tokens.get_mut(start) {
                None => joint.has_left &= pastes,
                Some(_) if pastes && joint.has_left => self.paste(start, call.place(token).span)?,
                Some(first) => {
                    first.flags = (first.flags - TokenFlags::SPACING) | std::mem::take(&mut joint.spacing);
                    joint.has_left = true;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn pieces(&self, call: &Call) -> &[Piece] {
        &self.pp.macros.definitions.pieces[call.definition.body]
    }

    fn written_argument(&self, call: &Call, parameter: usize) -> Range<usize> {
        self.pp.expansion.arguments[call.arguments + parameter].written.clone()
    }

    #[inline]
    fn append(&mut self, argument: Range<usize>, call: &Call) -> Result {
        self.charge(self.weight(self.pp.expansion.argument_tokens[argument.clone()].iter()), call.span)?;
        let state = &mut self.pp.expansion;
        state.pending.tokens.extend_from_slice(&state.argument_tokens[argument]);
        Ok(())
    }

    /// The pieces inside the `__VA_OPT__` at `index`, and whether there are any that count.
    fn optional(&mut self, call: &Call, index: usize) -> Result<(Range<usize>, bool)> {
        let len = self.pieces(call)[index..].iter().take_while(|piece| piece.role != Role::OptionalEnd).count();
        let counts = len > 2 && !self.expanded_argument(call, call.definition.parameters.len() - 1)?.is_empty();
        Ok((index + 2..index + len, counts))
    }

    /// Appends the string that the `#` at `index` makes, and returns the index after its operand.
    fn stringize(&mut self, call: &Call, index: usize) -> Result<usize> {
        let start = self.pp.expansion.pending.tokens.len();
        let last = if let Role::Unexpanded(parameter) = self.pieces(call)[index + 1].role {
            self.append(self.written_argument(call, parameter.into()), call)?;
            index + 1
        } else {
            let (inside, counts) = self.optional(call, index + 1)?;
            if counts {
                self.substitute_pieces(call, inside.clone())?;
            }
            inside.end
        };
        let span = call.place(self.pieces(call)[index].token).span.to(call.place(self.pieces(call)[last].token).span);
        let operand = &self.pp.expansion.pending.tokens[start..];
        self.charge(operand.iter().map(|token| token.spelling(&self.cx.names).len()).sum(), call.span)?;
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

    /// Joins the pending token at `index` to the one before it.
    fn paste(&mut self, index: usize, span: Span) -> Result {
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
            let message = format!("pasting `{}` and `{}` gives no token", self.spelling(left), self.spelling(right));
            self.report(&rules::INVALID_PASTE, span, message)
                .help("if they only need to stand side by side, remove the `##`");
        }
        Ok(())
    }
}
