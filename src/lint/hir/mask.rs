//! A component of a vector comparison that is tested as if true were 1.

use super::context::{FunctionContext, unconverted};
use crate::hir::{BinaryOp, Conversion, ExprId, ExprKind, UnaryOp};
use crate::ir::builtin::Operation;
use crate::lint::rules::VECTOR_TRUE;

/// How many conversions, selectors and variables a value is followed through.
const STEPS: u32 = 8;

pub fn check(function: &mut FunctionContext, id: ExprId, op: BinaryOp, [left, right]: [ExprId; 2]) {
    let literal = |id| match function.kind(unconverted(function.body, id)) {
        ExprKind::Int(bits) => Some(bits.get()),
        _ => None,
    };
    let (tested, constant) = match (op, literal(left), literal(right)) {
        (BinaryOp::Equal | BinaryOp::NotEqual, _, Some(1)) => (left, Some(right)),
        (BinaryOp::Equal | BinaryOp::NotEqual, Some(1), _) => (right, Some(left)),
        (BinaryOp::Greater, _, Some(0)) | (BinaryOp::GreaterEqual, _, Some(1)) => (left, None),
        _ => return,
    };
    let Some(source) = comparison(function, tested, STEPS) else { return };
    let (source, constant) = (function.span(source), constant.map(|id| function.span(unconverted(function.body, id))));
    let message =
        format!("comparison is always {}: a true component of a vector comparison is -1", op == BinaryOp::NotEqual);
    let warning = function.report(&VECTOR_TRUE, id, message);
    warning.label(source, "each component of this is 0 or -1");
    match constant {
        Some(span) => warning.suggest("compare with -1", [(span, "-1".to_owned())]),
        None => warning.help("test with `!= 0`"),
    };
}

/// The vector comparison whose components make up a value.
fn comparison(function: &FunctionContext, id: ExprId, steps: u32) -> Option<ExprId> {
    let follow = |inner| comparison(function, inner, steps.checked_sub(1)?);
    // In a `bool` or an unsigned type, true is no longer -1.
    function.unit.types.components(function.ty(id)).filter(|(scalar, _)| scalar.is_signed())?;
    match function.kind(id) {
        ExprKind::Convert(Conversion::Numeric | Conversion::Identity | Conversion::Splat, inner) => follow(inner),
        ExprKind::Swizzle(vector, _) | ExprKind::Component(vector, _) => follow(vector),
        ExprKind::Local(local) => follow(function.only_value(local)?),
        _ if !function.unit.types.is_vector(function.ty(id)) => None,
        ExprKind::Binary(op, ..) if op.is_comparison() || op.is_logical() => Some(id),
        ExprKind::Binary(op, left, right) if op.is_bitwise() => follow(left).and(follow(right)).and(Some(id)),
        ExprKind::Unary(UnaryOp::Not, _) => Some(id),
        ExprKind::Builtin(builtin, _)
            if matches!(function.unit.builtins[builtin].operation, Operation::Relational(_)) =>
        {
            Some(id)
        }
        _ => None,
    }
}
