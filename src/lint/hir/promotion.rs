//! A `double` literal that promotes `float` arithmetic to double precision.

use super::context::FunctionContext;
use crate::hir::{ExprId, ExprKind, UnaryOp};
use crate::lint::rules::DOUBLE_PROMOTION;
use crate::types::Scalar;

pub fn check(function: &mut FunctionContext, id: ExprId, [left, right]: [ExprId; 2]) {
    for (number, other) in [(left, right), (right, left)] {
        let scalar = |id| function.unit.types.scalar(function.ty(id));
        let literal = if let ExprKind::Unary(UnaryOp::Negate, inner) = function.kind(number) { inner } else { number };
        let other = function.before_implicit_conversion(other);
        let span = function.span(literal);
        let is_single = |text: &str| text.ends_with(['f', 'F']) || !text.contains(['.', 'e', 'E', 'p', 'P']);
        if matches!(function.kind(literal), ExprKind::Float(_))
            && (scalar(literal), scalar(other)) == (Some(Scalar::Double), Some(Scalar::Float))
            && !function.cx.sources.snippet(span).is_some_and(is_single)
            && function.is_live(id)
        {
            let other = function.span(other);
            function
                .report(&DOUBLE_PROMOTION, literal, "`double` literal promotes `float` arithmetic to double precision")
                .label(other, "this `float` is widened")
                .suggest("make it a `float`", [(span.after(), "f".to_owned())]);
        }
    }
}
