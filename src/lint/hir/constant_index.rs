//! A constant index or dimension that is out of range.

use super::context::FunctionContext;
use crate::base::Id;
use crate::hir::{Body, BuiltinId, ExprId, ExprKind};
use crate::ir::builtin::Operation;
use crate::lint::rules::{ARRAY_BOUNDS, DIMENSION_RANGE};
use crate::lint::side_of_array;
use crate::source::Span;
use crate::types::Kind;

#[inline]
pub fn check_index(function: &mut FunctionContext, id: ExprId, array: ExprId, index: ExprId) {
    if let Kind::Array(_, Some(length)) = function.unit.types.kind(function.ty(array))
        && let Some(value) = function.integer(index)
        && !(0..length.into()).contains(&value)
    {
        report_index(function, id, array, value, length);
    }
}

pub fn report_index(function: &mut FunctionContext, id: ExprId, array: ExprId, value: i128, length: u32) {
    let (unit, body) = (function.unit, function.body);
    let is_end = value == length.into() && is_only_addressed(body, id);
    let (declared, is_open_ended) = match function.kind(array) {
        ExprKind::Local(local) => (body.locals[local].span, false),
        ExprKind::Global(global) => (unit.globals[global].span, false),
        ExprKind::Field(whole, index) => unit.types.record(function.ty(whole)).map_or((Span::NONE, false), |it| {
            (it.fields[index as usize].span, length <= 1 && index as usize + 1 == it.fields.len())
        }),
        _ => (Span::NONE, false),
    };
    if !is_end && !is_open_ended && function.is_live(id) {
        let ty = function.show(function.ty(array));
        let side = side_of_array(value);
        let warning = function.report(&ARRAY_BOUNDS, id, format!("index {value} is {side} of `{ty}`"));
        warning.label(declared, "declared here");
        if let Some(last) = length.checked_sub(1) {
            warning.note(format!("its indices run from 0 to {last}"));
        }
    }
}

/// Whether an lvalue stands in `&lvalue`, `&lvalue[0]`, `&lvalue[0][0]` and so on.
fn is_only_addressed(body: &Body, mut lvalue: ExprId) -> bool {
    for (id, expr) in body.exprs.iter().skip(lvalue.index() + 1) {
        match expr.kind {
            ExprKind::Int(bits) if bits.get() == 0 => {}
            ExprKind::Index(array, _) if array == lvalue => lvalue = id,
            kind => return matches!(kind, ExprKind::AddressOf(operand) if operand == lvalue),
        }
    }
    false
}

/// The argument of a work-item function (OpenCL C 6.15.1).
pub fn check_dimension(function: &mut FunctionContext, builtin: BuiltinId, arguments: &[ExprId]) {
    if let (Operation::WorkItem(_), &[argument]) = (function.unit.builtins[builtin].operation, arguments)
        && let Some(dimension @ 3..) = function.integer(argument)
        && function.is_live(argument)
    {
        function
            .report(&DIMENSION_RANGE, argument, format!("work-item dimension {dimension} is out of range"))
            .note("the dimensions are 0, 1 and 2; in any other, each id is 0 and each size is 1");
    }
}
