//! Constants that change in a conversion, overflow, or make an operation pointless.

use super::*;
use crate::hir::{BinaryOp, ExprKind, Value, fold};
use crate::source::SourceLoc;
use crate::syntax::ast;
use crate::types::Type;

/// How many factors of a product of literals are followed, as in `4 * 1024 * 1024 * 1024`.
const MAX_FACTORS: u32 = 8;

impl Warnings<'_, '_> {
    /// A literal whose value changes when it is implicitly converted to an integer type (C99 6.3.1.3 and 6.3.1.4).
    #[inline]
    pub fn changed_constant(&mut self, id: ExprId, to: Type) {
        let expr = self.expr(id);
        let Some(value) = expr.literal_value() else { return };
        let (Some(from), Some((to, _))) = (self.scalar(id), self.unit.types.components(to)) else { return };
        if to.is_float() || to == Scalar::Bool || !self.is_evaluated {
            return;
        }
        // `-1` for all bits of an unsigned type, and `0x80` for a `char`, are idioms.
        let fits_either_sign = |value| (*to.signed().range().start()..=*to.unsigned().range().end()).contains(&value);
        let (rule, before) = match value {
            Value::Int(bits) if !fits_either_sign(from.widen(bits)) => {
                (&CONSTANT_CONVERSION, from.widen(bits).to_string())
            }
            Value::Float(value) if value.fract() != 0.0 || !to.range().contains(&(value as i128)) => (
                &LITERAL_CONVERSION,
                if from == Scalar::Double { value.to_string() } else { (value as f32).to_string() },
            ),
            _ => return,
        };
        if let Some(Value::Int(after)) = fold::convert(from, to, &value) {
            let message =
                format!("implicit conversion to `{to}` changes the value from {before} to {}", to.widen(after));
            self.warn(rule, expr.span, message);
        }
    }

    /// For an implicit conversion of `id` to the arithmetic type `to`.
    #[inline]
    pub fn inexact_integer(&mut self, id: ExprId, to: Type) {
        if let Some(from) = self.scalar(id).filter(|from| from.is_integer())
            && let Some((to, _)) = self.unit.types.components(to).filter(|(to, _)| to.is_float())
        {
            self.check_rounding(id, from, to);
        }
    }

    fn check_rounding(&mut self, id: ExprId, from: Scalar, to: Scalar) {
        let Some(value @ Value::Int(bits)) = self.evaluator().value(id) else { return };
        let Some(Value::Float(after)) = fold::convert(from, to, &value) else { return };
        let before = from.widen(bits);
        if after as i128 != before && self.is_evaluated {
            let message = format!("implicit conversion to `{to}` changes the value from {before} to {after:.0}");
            self.warn(&INEXACT_INTEGER, self.expr(id).span, message).help("if that is intended, write a cast");
        }
    }

    /// C99 6.5.5.
    #[inline]
    pub fn division_by_zero(&mut self, op: BinaryOp, at: SourceLoc, divisor: ExprId) {
        if matches!(op, BinaryOp::Div | BinaryOp::Rem)
            && self.is_evaluated
            && self.evaluator().integer(divisor) == Some(0)
        {
            let span = self.expr(divisor).span;
            self.warn(&DIVISION_BY_ZERO, at.spanning(1), "division by zero").label(span, "");
        }
    }

    /// Signed `+`, `-` or `*` on literals, whose result does not fit (C99 6.5).
    #[inline]
    pub(super) fn integer_overflow(&mut self, op: BinaryOp, at: SourceLoc, operands: [ExprId; 2]) {
        let may_be_constant = |id| matches!(self.expr(id).kind, ExprKind::Int(_) | ExprKind::Binary(BinaryOp::Mul, ..));
        if !operands.into_iter().all(may_be_constant) || !self.is_evaluated {
            return;
        }
        let [Some((a, x)), Some((b, y))] =
            operands.map(|id| self.scalar(id).zip(self.literal_product(id, MAX_FACTORS)))
        else {
            return;
        };
        let exact = match op {
            BinaryOp::Add => x + y,
            BinaryOp::Sub => x - y,
            _ => x.saturating_mul(y),
        };
        let scalar = a.common(b);
        if scalar.is_signed() && !scalar.range().contains(&exact) {
            self.warn(
                &INTEGER_OVERFLOW,
                at.spanning(1),
                format!("integer overflow: {exact} does not fit in `{scalar}`"),
            )
            .help("give the first operand a wider type, as with the suffix `L` or `UL`");
        }
    }

    /// The value of an integer literal, or of a product of literals that has not overflowed.
    fn literal_product(&self, id: ExprId, max_factors: u32) -> Option<i128> {
        let scalar = self.scalar(id)?;
        match self.expr(id).kind {
            ExprKind::Int(bits) => Some(scalar.widen(bits.get())),
            ExprKind::Binary(BinaryOp::Mul, left, right) if max_factors > 1 => {
                let product =
                    self.literal_product(right, 1)?.checked_mul(self.literal_product(left, max_factors - 1)?)?;
                scalar.range().contains(&product).then_some(product)
            }
            _ => None,
        }
    }

    /// `flags && 4`. A macro for the constant may be a switch, and is left alone.
    pub(super) fn constant_logical_operand(
        &mut self,
        op: BinaryOp,
        at: Span,
        right_syntax: ast::ExprId,
        [left, right]: [ExprId; 2],
    ) {
        let is_mask = matches!(self.expr(right).kind, ExprKind::Int(bits) if bits.get() > 1)
            && !self.ast.exprs[right_syntax].span.start.is_expanded();
        if is_mask && self.scalar(left).is_some_and(Scalar::is_integer) && !self.is_boolean(left) {
            let bitwise = &op.spelling()[1..];
            self.warn(
                &CONSTANT_LOGICAL_OPERAND,
                at,
                format!("logical `{op}` with a constant operand that is always true"),
            )
            .suggest(format!("for a bitwise operation, write `{bitwise}`"), [(at, bitwise.to_owned())]);
        }
    }

    /// A comparison of integers whose result is fixed, or depends on a change of sign.
    pub(super) fn integer_comparison(&mut self, op: BinaryOp, at: Span, [left, right]: [ExprId; 2]) {
        let [Some(a), Some(b)] = [left, right].map(|id| self.scalar(id).filter(|scalar| scalar.is_integer())) else {
            return;
        };
        let result = |x: i128, y: i128| {
            fold::binary(op, Scalar::Long, &Value::Int(x as u64), &Value::Int(y as u64)).is_some_and(|it| it.is_true())
        };
        if self.is_same_variable(left, right) {
            self.warn(&SELF_COMPARISON, at, format!("comparison of a variable with itself is always {}", result(0, 0)));
            return;
        }
        let is_signed = a.common(b).is_signed();
        // Against a constant outside its range, every value of a type compares as zero does.
        let (constant, variable, result) = match [left, right].map(|id| self.literal_product(id, 1)) {
            [Some(constant), None] => (constant, b, result(constant, 0)),
            [None, Some(constant)] => (constant, a, result(0, constant)),
            [None, None] if a.is_signed() != b.is_signed() && !is_signed && self.reporter.is_enabled(&SIGN_COMPARE) => {
                self.warn(&SIGN_COMPARE, at, format!("comparison of signed and unsigned integers: `{a}` and `{b}`"))
                    .note("a negative value is converted to a large unsigned one");
                return;
            }
            _ => return,
        };
        if is_signed && !variable.range().contains(&constant) {
            let message = format!("comparison is always {result}: {constant} is outside the range of `{variable}`");
            self.warn(&OUT_OF_RANGE_COMPARE, at, message);
        }
    }
}
