//! A constant shift count that the language reduces to another.

use super::context::{FunctionContext, unconverted};
use crate::hir::{ExprId, ExprKind};
use crate::lint::rules::SHIFT_COUNT;

#[inline]
pub fn check(function: &mut FunctionContext, id: ExprId, count: ExprId) {
    if !matches!(function.kind(count), ExprKind::Int(bits) if bits.get() < 8)
        && let Some((scalar, _)) = function.unit.types.components(function.ty(count))
        && let Some(value) = function.integer(unconverted(function.body, count))
        && !(0..scalar.bits().into()).contains(&value)
    {
        report(function, id, count, value, scalar.bits().into());
    }
}

fn report(function: &mut FunctionContext, id: ExprId, count: ExprId, value: i128, width: i128) {
    // A macro that rotates by `n` and `32 - n` counts on the mask when `n` is 0.
    let is_computed = !matches!(function.kind(unconverted(function.body, count)), ExprKind::Int(_));
    let span = function.span(count);
    let is_from_macro = span.start.is_expanded() || span.end.is_expanded();
    if (value == width && is_computed && is_from_macro) || !function.is_live(id) {
        return;
    }
    // A negative count beside an unsigned operand has been converted.
    let value = if value >> (width - 1) == 1 && width >= 32 { value - (1 << width) } else { value };
    let (ty, masked) = (function.show(function.ty(count)), value.rem_euclid(width));
    let warning =
        function.report(&SHIFT_COUNT, count, format!("shift count {value} is out of range, and shifts by {masked}"));
    warning.note(format!("the left operand has type `{ty}`, so the count is taken modulo {width}"));
    if (width..64).contains(&value) {
        warning.help("convert the left operand to a wider type first");
    }
}
