//! A comma expression where a vector literal was meant.

use crate::hir::{Body, ExprId, ExprKind, FunctionFlags, TranslationUnit};
use crate::lint::rules::COMMA_FOR_VECTOR;
use crate::lint::subject::{Subject, unconverted};
use crate::source::{Pos, Span};

/// `vector` has `scalar` in all lanes.
pub fn check(subject: &mut Subject, vector: ExprId, scalar: ExprId) {
    let (unit, body) = (subject.unit, subject.body);
    let comma = unconverted(body, scalar);
    let ExprKind::Comma(operands) = subject.kind(comma) else { return };
    let Some((&last, ignored)) = body.expr_lists[operands].split_last() else { return };
    if ignored.iter().any(|&operand| has_effect(unit, body, operand)) {
        return;
    }
    let (ty, last) = (subject.show(subject.ty(vector)), subject.span(last));
    let fits = unit.types.components(subject.ty(vector)).is_some_and(|(_, lanes)| operands.len() == usize::from(lanes));
    let opening = opening_parenthesis(subject, subject.span(comma)).filter(|_| fits);
    let warning = subject.report(&COMMA_FOR_VECTOR, comma, "this is a comma expression, not a vector");
    warning.label(last, "every lane gets this value");
    let advice = format!("for a vector, write `({ty})` before the parentheses");
    match opening {
        Some(opening) => warning.suggest(advice, [(opening.spanning(0), format!("({ty})"))]),
        None => warning.help(advice),
    };
}

fn has_effect(unit: &TranslationUnit, body: &Body, id: ExprId) -> bool {
    let mut found = match body.exprs[id].kind {
        ExprKind::Builtin(builtin, _) => !unit.builtins[builtin].flags.contains(FunctionFlags::CONST),
        ExprKind::Assign(..) | ExprKind::CompoundAssign { .. } | ExprKind::StatementExpr(..) => true,
        ExprKind::Call(..) | ExprKind::CallBlock(..) | ExprKind::Intrinsic(..) => true,
        _ => unit.types.is_void(body.exprs[id].ty),
    };
    body.operands(id, |operand| found = found || has_effect(unit, body, operand));
    found
}

/// The parenthesis before `span`, unless a cast stands before that.
fn opening_parenthesis(subject: &Subject, span: Span) -> Option<Pos> {
    let range = subject.cx.sources.locate(span).filter(|_| !span.start.is_expanded())?;
    let file = &subject.cx.sources[range.file];
    let before = file.text[..range.bytes.start].trim_ascii_end().strip_suffix(b"(")?;
    (!before.trim_ascii_end().ends_with(b")")).then_some(Pos(file.start.0 + before.len() as u32))
}
