//! A constant shift count that the language reduces to another.

use crate::hir::{ExprId, ExprKind};
use crate::lint::rules::SHIFT_COUNT;
use crate::lint::subject::{Subject, unconverted};

#[inline]
pub fn check(subject: &mut Subject, id: ExprId, count: ExprId) {
    if !matches!(subject.kind(count), ExprKind::Int(bits) if bits.get() < 8)
        && let Some((scalar, _)) = subject.unit.types.components(subject.ty(count))
        && let Some(value) = subject.integer(unconverted(subject.body, count))
        && !(0..scalar.bits().into()).contains(&value)
    {
        report(subject, id, count, value, scalar.bits().into());
    }
}

#[cold]
fn report(subject: &mut Subject, id: ExprId, count: ExprId, value: i128, width: i128) {
    // A macro that rotates by `n` and `32 - n` counts on the mask when `n` is 0.
    let is_computed = !matches!(subject.kind(unconverted(subject.body, count)), ExprKind::Int(_));
    let span = subject.span(count);
    let is_from_macro = span.start.is_expanded() || span.end.is_expanded();
    if (value == width && is_computed && is_from_macro) || !subject.is_live(id) {
        return;
    }
    // A negative count beside an unsigned operand has been converted.
    let value = if value >> (width - 1) == 1 && width >= 32 { value - (1 << width) } else { value };
    let (ty, masked) = (subject.show(subject.ty(count)), value.rem_euclid(width));
    let warning = subject.report(&SHIFT_COUNT, count, format!("this shifts by {masked}, not by {value}"));
    warning.note(format!("the left operand has type `{ty}`, so the count is taken modulo {width}"));
    if (width..64).contains(&value) {
        warning.help("convert the left operand to a wider type first");
    }
}
