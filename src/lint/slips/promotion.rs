//! A `double` literal that drags `float` arithmetic into double precision.

use crate::hir::{Conversion, ExprId, ExprKind, UnaryOp};
use crate::lint::rules::DOUBLE_PROMOTION;
use crate::lint::subject::Subject;
use crate::types::Scalar;

pub fn check(subject: &mut Subject, id: ExprId, [left, right]: [ExprId; 2]) {
    for (number, other) in [(left, right), (right, left)] {
        let scalar = |id| subject.unit.types.scalar(subject.ty(id));
        let literal = if let ExprKind::Unary(UnaryOp::Negate, inner) = subject.kind(number) { inner } else { number };
        // An implicit conversion has its operand's span.
        let other = match subject.kind(other) {
            ExprKind::Convert(Conversion::Numeric, inner) if subject.span(inner) == subject.span(other) => inner,
            _ => other,
        };
        let span = subject.span(literal);
        let is_single = |text: &str| text.ends_with(['f', 'F']) || !text.contains(['.', 'e', 'E', 'p', 'P']);
        if matches!(subject.kind(literal), ExprKind::Float(_))
            && (scalar(literal), scalar(other)) == (Some(Scalar::Double), Some(Scalar::Float))
            && !subject.cx.sources.snippet(span).is_some_and(is_single)
            && subject.is_live(id)
        {
            let other = subject.span(other);
            subject
                .report(&DOUBLE_PROMOTION, literal, "this literal is a `double`, so the operation is one too")
                .label(other, "this `float` is widened")
                .suggest("make it a `float`", [(span.after(), "f".to_owned())]);
        }
    }
}
