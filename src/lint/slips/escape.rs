//! A pointer to a private variable that outlives the variable, or that other work-items can see.

use crate::hir::{Conversion, ExprId, ExprKind, LocalFlags, LocalId, StmtKind};
use crate::lint::rules::{PRIVATE_POINTER_ESCAPE, RETURN_STACK_ADDRESS};
use crate::lint::subject::Subject;
use crate::types::Space;

/// How many casts, offsets and variables a pointer is followed through.
const STEPS: u32 = 8;

pub fn check_returns(subject: &mut Subject) {
    let body = subject.body;
    if !body.locals.values().iter().any(|local| local.flags.contains(LocalFlags::ADDRESS_TAKEN)) {
        return;
    }
    for stmt in body.stmts.values() {
        if let StmtKind::Return(Some(value)) = stmt.kind
            && let Some(local) = target(subject, value, STEPS)
            && subject.is_live(value)
        {
            let message = format!("this returns a pointer to {}, which ends with the function", subject.quote(local));
            subject.report(&RETURN_STACK_ADDRESS, value, message).label(body.locals[local].span, "declared here");
        }
    }
}

#[inline]
pub fn check_store(subject: &mut Subject, place: ExprId, value: ExprId) {
    if subject.unit.types.pointee(subject.ty(value)).is_some()
        && let Some(local) = target(subject, value, STEPS)
    {
        report_store(subject, place, value, local);
    }
}

fn report_store(subject: &mut Subject, place: ExprId, value: ExprId, local: LocalId) {
    let (body, name) = (subject.body, subject.quote(local));
    let is_as_given = |local: LocalId| {
        body.parameters.binary_search(&local).is_ok() && !body.locals[local].flags.contains(LocalFlags::ASSIGNED)
    };
    let (message, note) = match (subject.ty(place).space(), subject.kind(place)) {
        (Some(space @ (Space::Global | Space::Local)), _) => (
            format!("this stores a pointer to {name} in {space} memory"),
            "a private variable belongs to one work-item, and ends with its function",
        ),
        (_, ExprKind::Deref(pointer)) if matches!(subject.kind(pointer), ExprKind::Local(it) if is_as_given(it)) => {
            (format!("this hands the caller a pointer to {name}"), "a private variable ends with its function")
        }
        _ => return,
    };
    if subject.is_live(value) {
        let warning = subject.report(&PRIVATE_POINTER_ESCAPE, value, message);
        warning.label(body.locals[local].span, "declared here").note(note);
    }
}

/// The variable of this function that a pointer points into.
fn target(subject: &Subject, pointer: ExprId, steps: u32) -> Option<LocalId> {
    subject.unit.types.pointee(subject.ty(pointer))?;
    let follow = |inner| target(subject, inner, steps.checked_sub(1)?);
    match subject.kind(pointer) {
        ExprKind::AddressOf(place) | ExprKind::Convert(Conversion::Decay, place) => {
            match subject.kind(subject.body.base_object(place, subject.unit)) {
                ExprKind::Local(local) | ExprKind::CompoundLiteral(local, _) => Some(local),
                ExprKind::Deref(inner) | ExprKind::Index(inner, _) => follow(inner),
                _ => None,
            }
        }
        ExprKind::Convert(_, inner) | ExprKind::PointerOffset(_, inner, _) => follow(inner),
        ExprKind::Conditional(_, then, otherwise) => follow(then).or_else(|| follow(otherwise)),
        ExprKind::Local(local) => follow(subject.only_value(local)?),
        _ => None,
    }
}
