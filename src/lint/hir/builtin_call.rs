//! Calls of built-in functions whose arguments make the result undefined, or other than intended.

use super::context::FunctionContext;
use super::{sampler, sign_bit, unsigned};
use crate::hir::{BinaryOp, BuiltinId, ExprId, Value, fold};
use crate::ir::builtin::{ImageFunction, Integer, Math, Operation};
use crate::lint::rules::{CROSSED_BOUNDS, MUL24_RANGE};

#[inline]
pub fn check(function: &mut FunctionContext, call: ExprId, builtin: BuiltinId, arguments: &[ExprId]) {
    match (function.unit.builtins[builtin].operation, arguments) {
        (Operation::Image(ImageFunction::Read), &[_, sampler, coordinate, ..]) => {
            sampler::check_read(function, call, sampler, coordinate);
        }
        (Operation::Any | Operation::All, &[operand]) => sign_bit::check_any_or_all(function, call, builtin, operand),
        (Operation::Select, &[_, _, mask]) => sign_bit::check_mask(function, mask),
        // OpenCL C 6.15.3 and 6.15.4.
        (Operation::Clamp, &[_, lower, upper]) if holds(function, BinaryOp::Greater, lower, upper) => {
            report_crossed_bounds(
                function,
                [lower, upper],
                "the lower bound of `clamp` is greater than its upper bound",
            );
        }
        (Operation::Math(Math::Smoothstep), &[lower, upper, _])
            if holds(function, BinaryOp::GreaterEqual, lower, upper) =>
        {
            report_crossed_bounds(
                function,
                [lower, upper],
                "the first edge of `smoothstep` is not less than its second",
            );
        }
        (Operation::Integer(Integer::Mul24 | Integer::Mad24), &[x, y, ..]) => {
            check_24_bit_factor(function, builtin, x);
            check_24_bit_factor(function, builtin, y);
        }
        (Operation::Integer(Integer::Abs), &[operand]) => unsigned::check_abs(function, call, operand),
        _ => {}
    }
}

/// Whether both operands are constant, and the comparison holds for some pair of components.
fn holds(function: &FunctionContext, op: BinaryOp, left: ExprId, right: ExprId) -> bool {
    let evaluate = || {
        let (element, _) = function.unit.types.components(function.ty(left))?;
        let (left, right) = (function.evaluator().value(left)?, function.evaluator().value(right)?);
        let mut pairs = left.components().iter().zip(right.components());
        Some(pairs.any(|(left, right)| fold::binary(op, element, left, right).is_some_and(|it| it.is_true())))
    };
    evaluate() == Some(true)
}

fn report_crossed_bounds(function: &mut FunctionContext, [lower, upper]: [ExprId; 2], problem: &str) {
    if function.is_live(lower) {
        let span = function.span(upper);
        function.report(&CROSSED_BOUNDS, lower, format!("{problem}, so the result is undefined")).label(span, "");
    }
}

/// OpenCL C 6.15.3.
fn check_24_bit_factor(function: &mut FunctionContext, builtin: BuiltinId, factor: ExprId) {
    let Some((element, _)) = function.unit.types.components(function.ty(factor)) else { return };
    let Some(value) = function.evaluator().value(factor) else { return };
    let range = if element.is_signed() { -(1 << 23)..=(1 << 23) - 1 } else { 0..=(1 << 24) - 1 };
    let outside = value.components().iter().find_map(|component| match *component {
        Value::Int(bits) => Some(element.widen(bits)).filter(|value| !range.contains(value)),
        _ => None,
    });
    if let Some(value) = outside.filter(|_| function.is_live(factor)) {
        let name = &function.cx.names[function.unit.builtins[builtin].name];
        let message =
            format!("the factor {value} of `{name}` does not fit in 24 bits, so the result depends on the device");
        function
            .report(&MUL24_RANGE, factor, message)
            .note(format!("a factor of type `{element}` must be from {} to {}", range.start(), range.end()))
            .help("multiply with `*`");
    }
}
