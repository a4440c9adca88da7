//! `[]` on a vector.

use crate::hir::{ExprId, ExprKind};
use crate::lint::rules::VECTOR_SUBSCRIPT;
use crate::lint::slips::bounds;
use crate::lint::subject::Subject;
use crate::source::Span;

pub fn check(subject: &mut Subject, id: ExprId, vector: ExprId, index: ExprId) {
    let Some((_, lanes)) = subject.unit.types.components(subject.ty(vector)) else { return };
    let lane = subject.integer(index);
    if let Some(lane) = lane.filter(|lane| !(0..lanes.into()).contains(lane)) {
        return bounds::report_index(subject, id, vector, lane, lanes.into());
    }
    // A constant that has a name may have another value in another build.
    let brackets = Span { start: subject.span(vector).end, end: subject.span(id).end };
    let is_literal = |text: &str| text.trim().strip_prefix('[').is_some_and(|rest| rest.starts_with(char::is_numeric));
    let is_plain =
        matches!(subject.kind(index), ExprKind::Int(_)) && subject.cx.sources.snippet(brackets).is_some_and(is_literal);
    let message = "`[]` on a vector is not OpenCL C";
    let warning = subject.report(&VECTOR_SUBSCRIPT, id, message);
    warning.note("only compilers built on clang take it");
    match lane.map(|lane| format!(".s{lane:x}")) {
        Some(selector) if is_plain => warning.auto_fix(format!("write `{selector}`"), [(brackets, selector)]),
        Some(selector) => warning.help(format!("write `{selector}`")),
        None => warning.help("copy the lanes to an array with `vstore`, and index that"),
    };
}
