//! Code that expects an unsigned value to become negative, when it wraps around instead (C99 6.2.5).

use super::context::{FunctionContext, unconverted};
use crate::hir::{BinaryOp, ExprId, ExprKind, StmtKind};
use crate::lint::rules::{ABS_OF_UNSIGNED, UNSIGNED_ZERO_COMPARE};
use crate::types::{Kind, Scalar};

fn is_unsigned(function: &FunctionContext, id: ExprId) -> bool {
    let element = function.unit.types.components(function.ty(id));
    element.is_some_and(|(it, _)| it.is_integer() && !it.is_signed() && it != Scalar::Bool)
}

/// `abs(a - b)`
pub fn check_abs(function: &mut FunctionContext, call: ExprId, operand: ExprId) {
    let value = match function.kind(operand) {
        ExprKind::Local(local) => function.only_value(local).unwrap_or(operand),
        _ => operand,
    };
    if matches!(function.kind(value), ExprKind::Binary(BinaryOp::Sub, ..))
        && is_unsigned(function, value)
        && function.is_live(call)
    {
        let message =
            format!("`abs` of an unsigned difference of type `{}` has no effect", function.show(function.ty(value)));
        function
            .report(&ABS_OF_UNSIGNED, call, message)
            .note("the subtraction wraps around, and is never negative")
            .help("use `abs_diff(a, b)`");
    }
}

/// `u < 0`
#[inline]
pub fn check_comparison(function: &mut FunctionContext, id: ExprId) {
    if let Some((BinaryOp::Less, value)) = comparison_with_zero(function, id) {
        report(function, id, value, "false");
    }
}

/// `u >= 0` as the whole condition of a loop. Elsewhere it is usually a harmless half of a range check.
pub fn check_loops(function: &mut FunctionContext) {
    for stmt in function.body.stmts.values() {
        if let StmtKind::Loop { condition: Some(condition), .. } = stmt.kind
            && let Some((BinaryOp::GreaterEqual, value)) = comparison_with_zero(function, condition)
        {
            report(function, condition, value, "true");
        }
    }
}

/// The operator and the operand of a comparison of an unsigned value with a literal zero, as if zero were on the right.
fn comparison_with_zero(function: &FunctionContext, id: ExprId) -> Option<(BinaryOp, ExprId)> {
    let (op, value, zero) = match function.kind(id) {
        ExprKind::Binary(op @ (BinaryOp::Less | BinaryOp::GreaterEqual), value, zero) => (op, value, zero),
        ExprKind::Binary(BinaryOp::Greater, zero, value) => (BinaryOp::Less, value, zero),
        ExprKind::Binary(BinaryOp::LessEqual, zero, value) => (BinaryOp::GreaterEqual, value, zero),
        _ => return None,
    };
    // A macro may have other values, or be used with signed types too.
    let is_zero = matches!(function.kind(unconverted(function.body, zero)), ExprKind::Int(bits) if bits.get() == 0);
    if !is_zero || function.span(zero).start.is_expanded() {
        return None;
    }
    // An integer promotion keeps the value. A cast to `int` is the usual way to get the sign back.
    let value = function.before_implicit_conversion(value);
    let is_enum = matches!(function.unit.types.kind(function.ty(value)), Kind::Enum(_));
    (is_unsigned(function, value) && !is_enum && function.evaluator().value(value).is_none()).then_some((op, value))
}

fn report(function: &mut FunctionContext, comparison: ExprId, value: ExprId, result: &str) {
    if function.is_live(comparison) {
        let message = format!(
            "comparison of the unsigned type `{}` with zero is always {result}",
            function.show(function.ty(value))
        );
        function
            .report(&UNSIGNED_ZERO_COMPARE, comparison, message)
            .help("use a signed type, or test before subtracting");
    }
}
