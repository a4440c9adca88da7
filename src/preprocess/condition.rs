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

/// An `intmax_t` or `uintmax_t` (C99 6.10.1p4). They have 128 bits, as in clang: OpenCL C reserves `long long` for that.
#[derive(Clone, Copy, Default)]
struct Value {
    bits: i128,
    is_unsigned: bool,
    /// The macro, if the expression is just `defined NAME` (true) or its negation (false).
    tests: Option<(Symbol, bool)>,
}

impl Value {
    fn new(bits: i128, is_unsigned: bool) -> Self {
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

    /// Reads an operand and the operators of at least `min_precedence` after it. Also returns the next token.
    /// An operand that is not evaluated cannot affect the result, so it may divide by zero.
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
                    (session.checked(binary(operator.kind, left, right), operator, is_evaluated), next)
                };
            }
            Ok((left, operator))
        })
    }

    fn checked(&mut self, (value, overflows): (Value, bool), operator: Token, is_evaluated: bool) -> Value {
        if overflows && is_evaluated {
            self.report(&rules::CONDITION_OVERFLOW, operator.span, "integer overflow in `#if`");
        }
        value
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
                return Ok((self.checked(unary(token.kind, value), token, is_evaluated), next));
            }
            TokenKind::OpenParen => self.expression_until(TokenKind::CloseParen, is_evaluated)?,
            TokenKind::Number => match literal::number(self.spelling(token)) {
                Ok(Number::Int { value, is_unsigned, .. }) => Value::new(value.into(), is_unsigned),
                Ok(Number::Float { .. }) => {
                    return Err(self.expected(&rules::MALFORMED_CONDITION, "an integer", token));
                }
                Err(error) => return Err(self.invalid_literal(token, &error)),
            },
            TokenKind::Char => {
                literal::warn_if_suspicious(token, self.cx);
                let value = literal::character(self.spelling(token));
                Value::new(value.map_err(|error| self.invalid_literal(token, &error))?.into(), false)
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

/// The result, and whether it has overflowed.
fn unary(operator: TokenKind, value: Value) -> (Value, bool) {
    let result = match operator {
        TokenKind::Minus => return binary(operator, Value::default(), value),
        TokenKind::Tilde => Value::new(!value.bits, value.is_unsigned),
        TokenKind::Bang => Value { tests: value.tests.map(|(name, is)| (name, !is)), ..Value::truth(value.bits == 0) },
        _ => value,
    };
    (result, false)
}

/// The result, and whether it has overflowed.
fn binary(operator: TokenKind, left: Value, right: Value) -> (Value, bool) {
    use TokenKind::*;
    let (a, b, is_unsigned) = (left.bits, right.bits, left.is_unsigned || right.is_unsigned);
    let order = if is_unsigned { (a as u128).cmp(&(b as u128)) } else { a.cmp(&b) };
    let truth = |is_true| (Value::truth(is_true), false);
    let (bits, overflows) = match operator {
        PipePipe => return truth(a != 0 || b != 0),
        AmpAmp => return truth(a != 0 && b != 0),
        EqualEqual => return truth(order.is_eq()),
        BangEqual => return truth(order.is_ne()),
        Less => return truth(order.is_lt()),
        Greater => return truth(order.is_gt()),
        LessEqual => return truth(order.is_le()),
        GreaterEqual => return truth(order.is_ge()),
        LessLess | GreaterGreater => return shift(operator, left, b as u128),
        Pipe => (a | b, false),
        Caret => (a ^ b, false),
        Amp => (a & b, false),
        Plus => a.overflowing_add(b),
        Minus => a.overflowing_sub(b),
        Star => a.overflowing_mul(b),
        Slash | Percent if b == 0 => (0, false),
        Slash if is_unsigned => ((a as u128 / b as u128) as i128, false),
        Percent if is_unsigned => ((a as u128 % b as u128) as i128, false),
        Slash => a.overflowing_div(b),
        Percent => (a.wrapping_rem(b), false),
        _ => return (Value::new(b, right.is_unsigned), false),
    };
    (Value::new(bits, is_unsigned), overflows && !is_unsigned)
}

/// A shift overflows if its count is out of range, or if it loses bits on the left.
fn shift(operator: TokenKind, Value { bits, is_unsigned, .. }: Value, count: u128) -> (Value, bool) {
    let right =
        |bits: i128| if is_unsigned { (bits as u128 >> count.min(127)) as i128 } else { bits >> count.min(127) };
    let (result, overflows) = match operator {
        TokenKind::GreaterGreater => (right(bits), count > 127),
        _ if count > 127 => (0, true),
        _ => (bits << count, right(bits << count) != bits),
    };
    (Value::new(result, is_unsigned), overflows)
}
