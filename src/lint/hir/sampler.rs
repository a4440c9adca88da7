//! A constant sampler whose modes contradict each other (OpenCL C 6.15.15.1), or do not suit a read (6.15.15.2).

use super::context::FunctionContext;
use crate::context::Context;
use crate::hir::{ExprId, TranslationUnit, Value};
use crate::ir::sampler::*;
use crate::lint::rules::INVALID_SAMPLER;
use crate::source::Span;
use crate::types::{Opaque, Type};

pub const SAMPLER: Type = Type::opaque(Opaque::Sampler);

/// What is wrong with a sampler wherever it is used.
fn contradiction(sampler: u64) -> Option<&'static str> {
    let is_normalized = sampler & NORMALIZED_COORDS_TRUE != 0;
    match sampler & ADDRESS_MASK {
        _ if sampler & FILTER_NEAREST != 0 && sampler & FILTER_LINEAR != 0 => Some("it has two filter modes"),
        ADDRESS_REPEAT if !is_normalized => Some("`CLK_ADDRESS_REPEAT` requires `CLK_NORMALIZED_COORDS_TRUE`"),
        ADDRESS_MIRRORED_REPEAT if !is_normalized => {
            Some("`CLK_ADDRESS_MIRRORED_REPEAT` requires `CLK_NORMALIZED_COORDS_TRUE`")
        }
        mode => (mode > ADDRESS_MIRRORED_REPEAT).then_some("it has two addressing modes"),
    }
}

fn report_contradiction(cx: &mut Context, sampler: u64, span: Span) {
    let Some(problem) = contradiction(sampler) else { return };
    let warning = cx.diagnostics.report(&INVALID_SAMPLER, span, format!("invalid sampler: {problem}"));
    if sampler & ADDRESS_MASK == ADDRESS_REPEAT {
        warning.note("`CLK_ADDRESS_CLAMP | CLK_ADDRESS_CLAMP_TO_EDGE` has the value of `CLK_ADDRESS_REPEAT` too");
    }
}

/// For a sampler literal in a function.
pub fn check_literal(function: &mut FunctionContext, id: ExprId, sampler: u64) {
    if contradiction(sampler).is_some() && function.is_live(id) {
        report_contradiction(function.cx, sampler, function.span(id));
    }
}

/// For the samplers in the `constant` address space that the translation unit uses.
pub fn check_globals(cx: &mut Context, unit: &TranslationUnit) {
    for global in unit.globals.values().iter().filter(|global| global.is_used && unit.types.same(global.ty, SAMPLER)) {
        if let Some(&Value::Int(sampler)) = global.initializer.as_deref() {
            report_contradiction(cx, sampler, global.span);
        }
    }
}

pub fn check_read(function: &mut FunctionContext, call: ExprId, sampler: ExprId, coordinate: ExprId) {
    // The second argument of a read from a multi-sample image is no sampler.
    if !function.unit.types.same(function.ty(sampler), SAMPLER) {
        return;
    }
    let Some(Value::Int(modes)) = function.evaluator().value(sampler) else { return };
    let is_integer = |id| function.unit.types.components(function.ty(id)).is_some_and(|(it, _)| it.is_integer());
    let (read, needed) = match modes & FILTER_LINEAR != 0 {
        true if is_integer(call) => ("of an integer image", "CLK_FILTER_NEAREST"),
        true if is_integer(coordinate) => ("with integer coordinates", "CLK_FILTER_NEAREST"),
        _ if is_integer(coordinate) && modes & NORMALIZED_COORDS_TRUE != 0 => {
            ("with integer coordinates", "CLK_NORMALIZED_COORDS_FALSE")
        }
        _ => return,
    };
    if contradiction(modes).is_none() && function.is_live(call) {
        let message = format!("a read {read} requires a sampler with `{needed}`, so the result is undefined");
        function.report(&INVALID_SAMPLER, sampler, message);
    }
}
