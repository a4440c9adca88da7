//! A pointer to a private variable that outlives the variable, or that other work-items can see.

use super::context::FunctionContext;
use crate::hir::{Conversion, ExprId, ExprKind, LocalFlags, LocalId, StmtKind};
use crate::lint::rules::{PRIVATE_POINTER_ESCAPE, RETURN_STACK_ADDRESS};
use crate::types::Space;

/// How many casts, offsets and variables a pointer is followed through.
const STEPS: u32 = 8;

pub fn check_returns(function: &mut FunctionContext) {
    let body = function.body;
    if !body.locals.values().iter().any(|local| local.flags.contains(LocalFlags::ADDRESS_TAKEN)) {
        return;
    }
    for stmt in body.stmts.values() {
        if let StmtKind::Return(Some(value)) = stmt.kind
            && let Some(local) = target(function, value, STEPS)
            && function.is_live(value)
        {
            let message = format!("function returns the address of its own variable {}", function.quote(local));
            function.report(&RETURN_STACK_ADDRESS, value, message).label(body.locals[local].span, "declared here");
        }
    }
}

#[inline]
pub fn check_store(function: &mut FunctionContext, lvalue: ExprId, value: ExprId) {
    if function.unit.types.pointee(function.ty(value)).is_some()
        && let Some(local) = target(function, value, STEPS)
    {
        report_store(function, lvalue, value, local);
    }
}

fn report_store(function: &mut FunctionContext, lvalue: ExprId, value: ExprId, local: LocalId) {
    let (body, name) = (function.body, function.quote(local));
    let is_as_given = |id| matches!(function.kind(id), ExprKind::Local(it) if function.is_fixed_parameter(it));
    let (message, note) = match (function.ty(lvalue).space(), function.kind(lvalue)) {
        (Some(space @ (Space::Global | Space::Local)), _) => (
            format!("address of private variable {name} is stored in {space} memory"),
            "a private variable belongs to one work-item, and its lifetime ends when the function returns",
        ),
        (_, ExprKind::Deref(pointer)) if is_as_given(pointer) => (
            format!("address of private variable {name} escapes to the caller"),
            "the lifetime of the variable ends when the function returns",
        ),
        _ => return,
    };
    if function.is_live(value) {
        let warning = function.report(&PRIVATE_POINTER_ESCAPE, value, message);
        warning.label(body.locals[local].span, "declared here").note(note);
    }
}

/// The variable of this function that a pointer points into.
fn target(function: &FunctionContext, pointer: ExprId, steps: u32) -> Option<LocalId> {
    function.unit.types.pointee(function.ty(pointer))?;
    let follow = |inner| target(function, inner, steps.checked_sub(1)?);
    match function.kind(pointer) {
        ExprKind::AddressOf(lvalue) | ExprKind::Convert(Conversion::Decay, lvalue) => {
            match function.kind(function.body.base_object(lvalue, function.unit)) {
                ExprKind::Local(local) | ExprKind::CompoundLiteral(local, _) => Some(local),
                ExprKind::Deref(inner) | ExprKind::Index(inner, _) => follow(inner),
                _ => None,
            }
        }
        ExprKind::Convert(_, inner) | ExprKind::PointerOffset(_, inner, _) => follow(inner),
        ExprKind::Conditional(_, then, otherwise) => follow(then).or_else(|| follow(otherwise)),
        ExprKind::Local(local) => follow(function.only_value(local)?),
        _ => None,
    }
}
