//! A comma expression where a vector literal was meant.

use super::context::{FunctionContext, unconverted};
use crate::hir::{Body, ExprId, ExprKind, TranslationUnit};
use crate::lint::rules::COMMA_FOR_VECTOR;
use crate::source::{SourceLoc, Span};

/// `vector` has `scalar` in all components.
pub fn check(function: &mut FunctionContext, vector: ExprId, scalar: ExprId) {
    let (unit, body) = (function.unit, function.body);
    let comma = unconverted(body, scalar);
    let ExprKind::Comma(operands) = function.kind(comma) else { return };
    let Some((&last, ignored)) = body.expr_lists[operands].split_last() else { return };
    if ignored.iter().any(|&operand| has_effect(unit, body, operand)) {
        return;
    }
    let (ty, last) = (function.show(function.ty(vector)), function.span(last));
    let fits = unit
        .types
        .components(function.ty(vector))
        .is_some_and(|(_, components)| operands.len() == usize::from(components));
    let opening = opening_parenthesis(function, function.span(comma)).filter(|_| fits);
    let warning = function.report(&COMMA_FOR_VECTOR, comma, "comma expression where a vector literal may be intended");
    warning.label(last, "every component gets this value");
    let advice = format!("for a vector, write `({ty})` before the parentheses");
    match opening {
        Some(opening) => warning.suggest(advice, [(opening.spanning(0), format!("({ty})"))]),
        None => warning.help(advice),
    };
}

fn has_effect(unit: &TranslationUnit, body: &Body, id: ExprId) -> bool {
    let expr = body.exprs[id];
    let mut found = expr.kind.may_have_side_effect(unit) || unit.types.is_void(expr.ty);
    body.operands(id, |operand| found = found || has_effect(unit, body, operand));
    found
}

/// The parenthesis before `span`, unless a cast stands before that.
fn opening_parenthesis(function: &FunctionContext, span: Span) -> Option<SourceLoc> {
    let range = function.cx.sources.locate(span).filter(|_| !span.start.is_expanded())?;
    let file = &function.cx.sources[range.file];
    let before = file.text[..range.bytes.start].trim_ascii_end().strip_suffix(b"(")?;
    (!before.trim_ascii_end().ends_with(b")")).then_some(SourceLoc(file.start.0 + before.len() as u32))
}
