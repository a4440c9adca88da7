//! Evaluates the controlling expression of `#if` (C99 6.10.1) by precedence climbing, expanding macros as it reads.

use super::macros::Meaning;
use super::{Reported, Result, Session, rules};
use crate::base::Symbol;
use crate::lex::literal::{self, LiteralError, Number};
use crate::lex::{self, Token, TokenKind};

/// The precedences of `,`, of `?:` and of the unary operators.
const COMMA: u8 = 1;
const CONDITIONAL: u8 = 2;
const UNARY: u8 = 13;

/// An `intmax_t` or `uintmax_t` (C99 6.10.1p4).
#[derive(Clone, Copy, Default)]
struct Value {
    bits: i64,
    is_unsigned: bool,
    /// The macro, if the expression is just `defined NAME` (true) or its negation (false).
    tests: Option<(Symbol, bool)>,
}

impl Value {
    fn new(bits: i64, is_unsigned: bool) -> Self {
        Self { bits, is_unsigned, tests: None }
    }

    fn truth(is_true: bool) -> Self {
        Self::new(is_true.into(), false)
    }
}

impl Session<'_> {
    /// Evaluates the pending line. Also returns the macro's name if the line is just `!defined NAME`.
    pub(super) fn condition(&mut self) -> Result<(bool, Option<Symbol>)> {
        let token_count = self.pp.expansion.token_count;
        let (value, next) = self.expression(CONDITIONAL, true)?;
        if next.kind != TokenKind::End {
            return Err(self.not_an_operator(next, "an operator"));
        }
        let is_literal = self.pp.expansion.token_count == token_count;
        Ok((value.bits != 0, value.tests.and_then(|(name, is_defined)| (is_literal && !is_defined).then_some(name))))
    }

    /// Reads an operand and the operators of at min_precedence `min_precedence` after it. Also returns the next token. An
    /// operand that is not evaluated cannot affect the result, so it may divide by zero.
    fn expression(&mut self, min_precedence: u8, is_evaluated: bool) -> Result<(Value, Token)> {
        let first = self.expanded();
        self.nested(first.span, |session| {
            let (mut left, mut operator) = session.operand(first, is_evaluated)?;
            while let Some(precedence) = precedence(operator.kind).filter(|&precedence| precedence >= min_precedence) {
                let is_true = left.bits != 0;
                (left, operator) = if operator.kind == TokenKind::Question {
                    let then = session.expression_until(TokenKind::Colon, is_evaluated && is_true)?;
                    let (otherwise, next) = session.expression(CONDITIONAL, is_evaluated && !is_true)?;
                    let chosen = if is_true { then } else { otherwise };
                    (Value::new(chosen.bits, then.is_unsigned || otherwise.is_unsigned), next)
                } else {
                    let short_circuits =
                        matches!((operator.kind, is_true), (TokenKind::AmpAmp, false) | (TokenKind::PipePipe, true));
                    let (right, next) = session.expression(precedence + 1, is_evaluated && !short_circuits)?;
                    if is_evaluated && right.bits == 0 && matches!(operator.kind, TokenKind::Slash | TokenKind::Percent)
                    {
                        return Err(session
                            .report(&rules::MALFORMED_CONDITION, operator.span, "division by zero in `#if`")
                            .into());
                    }
                    (binary(operator.kind, left, right), next)
                };
            }
            Ok((left, operator))
        })
    }

    /// Reads a full expression and the `close` token after it.
    fn expression_until(&mut self, close: TokenKind, is_evaluated: bool) -> Result<Value> {
        match self.expression(COMMA, is_evaluated)? {
            (value, next) if next.kind == close => Ok(value),
            (_, next) => Err(self.not_an_operator(next, &format!("`{}`", <&str>::from(close)))),
        }
    }

    fn operand(&mut self, token: Token, is_evaluated: bool) -> Result<(Value, Token)> {
        let value = match token.kind {
            TokenKind::Plus | TokenKind::Minus | TokenKind::Tilde | TokenKind::Bang => {
                let (value, next) = self.expression(UNARY, is_evaluated)?;
                return Ok((unary(token.kind, value), next));
            }
            TokenKind::OpenParen => self.expression_until(TokenKind::CloseParen, is_evaluated)?,
            TokenKind::Number => match literal::number(self.spelling(token)) {
                Ok(Number::Int { value, is_unsigned, .. }) => {
                    Value::new(value as i64, is_unsigned || (value as i64) < 0)
                }
                Ok(Number::Float { .. }) => {
                    return Err(self.expected(&rules::MALFORMED_CONDITION, "an integer", token));
                }
                Err(error) => return Err(self.invalid_literal(token, &error)),
            },
            TokenKind::Char => {
                literal::warn_if_suspicious(token, self.cx);
                let value = literal::character(self.spelling(token));
                Value::new(value.map_err(|error| self.invalid_literal(token, &error))?, false)
            }
            TokenKind::Name => match self.spelling(token) {
                "defined" => self.defined(token)?,
                "true" => Value::truth(true),
                "false" => Value::truth(false),
                _ => return self.undefined_name(token, is_evaluated),
            },
            _ => return Err(self.expected(&rules::MALFORMED_CONDITION, "a value", token)),
        };
        Ok((value, self.expanded()))
    }

    fn defined(&mut self, operator: Token) -> Result<Value> {
        if let Some(expansion) = self.cx.sources.expansion(operator.span.start)
            && let Meaning::Macro(id) = self.pp.macros.meanings.get(expansion.name)
            && !self.pp.macros.definitions.macros[id].is_function
        {
            self.report(
                &rules::EXPANDED_DEFINED,
                operator.span,
                "macro expansion that produces `defined` has undefined behavior",
            );
        }
        let rule = &rules::MALFORMED_CONDITION;
        let first = self.unexpanded();
        let is_parenthesized = first.kind == TokenKind::OpenParen;
        let token = if is_parenthesized { self.unexpanded() } else { first };
        let name = token.name().ok_or_else(|| self.expected(rule, "a macro name", token))?;
        if is_parenthesized {
            let close = self.unexpanded();
            if close.kind != TokenKind::CloseParen {
                return Err(self.expected(rule, "`)`", close));
            }
        }
        Ok(Value { tests: Some((name, true)), ..Value::truth(self.is_defined(name, token.span)) })
    }

    fn undefined_name(&mut self, token: Token, is_evaluated: bool) -> Result<(Value, Token)> {
        let next = self.expanded();
        if next.kind == TokenKind::OpenParen {
            let message = match self.spelling(token) {
                "sizeof" => "`sizeof` cannot be used in `#if`".into(),
                name => format!("function-like macro `{name}` is not defined"),
            };
            return Err(self.report(&rules::MALFORMED_CONDITION, token.span, message).into());
        }
        if is_evaluated && self.cx.diagnostics.wants(&rules::UNDEFINED_NAME) {
            let message = format!("`{}` is not defined, and evaluates to 0", self.spelling(token));
            self.report(&rules::UNDEFINED_NAME, token.span, message);
        }
        Ok((Value::default(), next))
    }

    fn not_an_operator(&mut self, token: Token, wanted: &str) -> Reported {
        if token.kind == TokenKind::Equal {
            let diagnostic = self.report(&rules::MALFORMED_CONDITION, token.span, "assignment is not allowed in `#if`");
            return diagnostic.suggest("to compare, write `==`", [(token.span, "==".into())]).into();
        }
        self.expected(&rules::MALFORMED_CONDITION, wanted, token)
    }

    pub(super) fn invalid_literal(&mut self, token: Token, error: &LiteralError) -> Reported {
        self.report(&lex::rules::INVALID_LITERAL, token.span, error.to_string()).into()
    }
}

fn precedence(operator: TokenKind) -> Option<u8> {
    use TokenKind::*;
    Some(match operator {
        Comma => COMMA,
        Question => CONDITIONAL,
        PipePipe => 3,
        AmpAmp => 4,
        Pipe => 5,
        Caret => 6,
        Amp => 7,
        EqualEqual | BangEqual => 8,
        Less | Greater | LessEqual | GreaterEqual => 9,
        LessLess | GreaterGreater => 10,
        Plus | Minus => 11,
        Star | Slash | Percent => 12,
        _ => return None,
    })
}

fn unary(operator: TokenKind, value: Value) -> Value {
    match operator {
        TokenKind::Minus => Value::new(value.bits.wrapping_neg(), value.is_unsigned),
        TokenKind::Tilde => Value::new(!value.bits, value.is_unsigned),
        TokenKind::Bang => Value { tests: value.tests.map(|(name, is)| (name, !is)), ..Value::truth(value.bits == 0) },
        _ => value,
    }
}

fn binary(operator: TokenKind, left: Value, right: Value) -> Value {
    use TokenKind::*;
    let is_unsigned = match operator {
        LessLess | GreaterGreater => left.is_unsigned,
        Comma => right.is_unsigned,
        _ => left.is_unsigned || right.is_unsigned,
    };
    // In 128 bits, signed and unsigned values need no separate cases.
    let widen = |value: Value| if is_unsigned { i128::from(value.bits as u64) } else { value.bits.into() };
    let (a, b, count) = (widen(left), widen(right), right.bits as u64);
    let result = match operator {
        PipePipe => return Value::truth(a != 0 || b != 0),
        AmpAmp => return Value::truth(a != 0 && b != 0),
        EqualEqual => return Value::truth(a == b),
        BangEqual => return Value::truth(a != b),
        Less => return Value::truth(a < b),
        Greater => return Value::truth(a > b),
        LessEqual => return Value::truth(a <= b),
        GreaterEqual => return Value::truth(a >= b),
        Pipe => a | b,
        Caret => a ^ b,
        Amp => a & b,
        LessLess => a << count.min(64),
        GreaterGreater => a >> count.min(63),
        Plus => a + b,
        Minus => a - b,
        Star => a.wrapping_mul(b),
        Slash => a.checked_div(b).unwrap_or(0),
        Percent => a.checked_rem(b).unwrap_or(0),
        _ => b,
    };
    Value::new(result as i64, is_unsigned)
}
