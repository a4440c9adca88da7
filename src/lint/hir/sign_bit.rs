//! `any`, `all`, and `select` and `?:` on vectors, test the most significant bit (OpenCL C 6.15.6 and 6.5.9), which a
//! value such as the 1 of a scalar comparison does not have.

use super::context::FunctionContext;
use crate::hir::{BinaryOp, BuiltinId, Conversion, ExprId, ExprKind, Value};
use crate::ir::builtin::Operation;
use crate::lint::rules::{SCALAR_ANY_ALL, SELECT_MASK};
use crate::types::{Scalar, Type};

/// How many operators and variables a value is followed through.
const MAX_STEPS: u32 = 6;

pub fn check_any_or_all(function: &mut FunctionContext, call: ExprId, builtin: BuiltinId, operand: ExprId) {
    let is_scalar = !function.unit.types.is_vector(function.ty(operand));
    if is_scalar && is_zero_or_one(function, operand, MAX_STEPS) && function.is_live(call) {
        let name = &function.cx.names[function.unit.builtins[builtin].name];
        let message = format!("`{name}` of a scalar comparison is always 0");
        function
            .report(&SCALAR_ANY_ALL, call, message)
            .note("it tests the most significant bit, and a true scalar comparison is 1")
            .help("use the comparison itself");
    }
}

/// For the third argument of `select`, or the condition of `?:`. A scalar one is only compared with zero.
#[inline]
pub fn check_mask(function: &mut FunctionContext, mask: ExprId) {
    if function.unit.types.is_vector(function.ty(mask))
        && lacks_sign_bit(function, mask, MAX_STEPS)
        && function.is_live(mask)
    {
        function
            .report(
                &SELECT_MASK,
                mask,
                "vector mask never has its most significant bit set, so it always selects the same operand",
            )
            .note("a component of a vector mask counts as true only if that bit is set")
            .help("compare the vector with zero, which gives -1 for true");
    }
}

/// Whether a scalar is the result of a comparison or of a logical operation.
fn is_zero_or_one(function: &FunctionContext, id: ExprId, steps: u32) -> bool {
    let follow = |inner| steps > 0 && is_zero_or_one(function, inner, steps - 1);
    match function.kind(id) {
        _ if function.unit.types.same(function.ty(id), Type::BOOL) => true,
        ExprKind::Binary(op, left, right) if op.is_bitwise() => follow(left) && follow(right),
        ExprKind::Builtin(builtin, _) => {
            matches!(
                function.unit.builtins[builtin].operation,
                Operation::Relational(_) | Operation::Any | Operation::All
            )
        }
        ExprKind::Convert(Conversion::Numeric | Conversion::Identity, inner) => follow(inner),
        ExprKind::Local(local) => function.only_value(local).is_some_and(follow),
        kind => kind.is_truth_value(),
    }
}

/// Whether a vector is meant to have true components, but none can have its most significant bit set.
fn lacks_sign_bit(function: &FunctionContext, id: ExprId, steps: u32) -> bool {
    let Some((element, _)) = function.unit.types.components(function.ty(id)) else { return false };
    if let Some(value) = function.evaluator().value(id) {
        return is_positive_constant(&value, element);
    }
    let follow = |inner| steps > 0 && lacks_sign_bit(function, inner, steps - 1);
    let is_scalar_truth = |&operand: &ExprId| {
        !function.unit.types.is_vector(function.ty(operand)) && is_zero_or_one(function, operand, steps)
    };
    match function.kind(id) {
        // A cast of a `bool` to a vector gives -1.
        ExprKind::Convert(Conversion::Splat, scalar) => {
            !function.unit.types.same(function.ty(scalar), Type::BOOL) && is_scalar_truth(&scalar)
        }
        ExprKind::Vector(operands) => function.body.expr_lists[operands].iter().all(is_scalar_truth),
        ExprKind::Binary(BinaryOp::BitAnd, left, right) => follow(left) || follow(right),
        ExprKind::Convert(Conversion::Identity, inner) => follow(inner),
        ExprKind::Local(local) => function.only_value(local).is_some_and(follow),
        _ => false,
    }
}

/// Whether some component is not zero, and none has its most significant bit set.
fn is_positive_constant(value: &Value, element: Scalar) -> bool {
    let is_non_negative = |it: &Value| matches!(*it, Value::Int(bits) if element.signed().wrap(bits) as i64 >= 0);
    value.components().iter().all(is_non_negative) && value.components().iter().any(Value::is_true)
}
