//! `[]` on a vector.

use super::constant_index;
use super::context::FunctionContext;
use crate::hir::{ExprId, ExprKind};
use crate::lint::rules::VECTOR_SUBSCRIPT;
use crate::source::Span;

pub fn check(function: &mut FunctionContext, id: ExprId, vector: ExprId, index: ExprId) {
    let Some((_, components)) = function.unit.types.components(function.ty(vector)) else { return };
    let component = function.integer(index);
    if let Some(component) = component.filter(|component| !(0..components.into()).contains(component)) {
        return constant_index::report_index(function, id, vector, component, components.into());
    }
    // A constant that has a name may have another value in another build.
    let brackets = Span { start: function.span(vector).end, end: function.span(id).end };
    let is_literal = |text: &str| text.trim().strip_prefix('[').is_some_and(|rest| rest.starts_with(char::is_numeric));
    let is_plain = matches!(function.kind(index), ExprKind::Int(_))
        && function.cx.sources.snippet(brackets).is_some_and(is_literal);
    let message = "subscripting a vector with `[]` is not standard OpenCL C";
    let warning = function.report(&VECTOR_SUBSCRIPT, id, message);
    warning.note("only compilers built on clang accept it");
    match component.map(|component| format!(".s{component:x}")) {
        Some(selector) if is_plain => warning.auto_fix(format!("write `{selector}`"), [(brackets, selector)]),
        Some(selector) => warning.help(format!("write `{selector}`")),
        None => warning.help("copy the components to an array with `vstore`, and index that"),
    };
}
