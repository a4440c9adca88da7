//! An asynchronous copy that nothing waits for.

use rustc_hash::FxHashMap;

use super::Program;
use super::call_graph::Facts;
use super::hir::context::FunctionContext;
use super::library::Role;
use super::rules::COPY_NOT_AWAITED;
use crate::base::Id;
use crate::context::Context;
use crate::hir::{Conversion, ExprId, ExprKind, LocalFlags, LocalId, StmtKind};

pub fn check(cx: &mut Context, whole: Program) {
    if !whole.kernels().any(|(id, _)| whole.graph.facts(id).contains(Facts::COPIES)) {
        return;
    }
    // Whether some kernel that reaches a function may wait.
    let mut may_wait = vec![false; whole.unit.functions.len()];
    for (id, body) in whole.reached().rev() {
        let facts = whole.graph.facts(id);
        let waits = may_wait[id.index()] || facts.intersects(Facts::WAITS | Facts::OPAQUE);
        body.callees.iter().for_each(|callee| may_wait[callee.index()] |= waits);
        if facts.contains(Facts::COPIES) {
            check_function(&mut FunctionContext::new(cx, whole.unit, whole.library, body, whole.version), waits);
        }
    }
}

fn check_function(subject: &mut FunctionContext, may_wait: bool) {
    let body = subject.body;
    let mut destinations = FxHashMap::default();
    for stmt in body.stmts.values() {
        match stmt.kind {
            StmtKind::Expr(value) => match subject.kind(value) {
                ExprKind::Assign(place, value) => destinations.extend(slot(subject, place).map(|it| (value, Some(it)))),
                ExprKind::Convert(Conversion::ToVoid, value) => _ = destinations.insert(value, None),
                _ => _ = destinations.insert(value, None),
            },
            StmtKind::Declaration(local, Some(value)) => _ = destinations.insert(value, Some((local, 0))),
            _ => {}
        }
    }
    let awaited = awaited_counts(subject);
    for (id, expr) in body.exprs.iter() {
        let ExprKind::Builtin(builtin, arguments) = expr.kind else { continue };
        if !matches!(subject.library[builtin].role, Role::Copy { .. }) {
            continue;
        }
        // A copy that joins an earlier event is awaited with that one.
        let is_new = body.expr_lists[arguments].last().is_some_and(|&event| subject.evaluator().value(event).is_some());
        let reason = match destinations.get(&id) {
            _ if !may_wait => "the kernel never calls `wait_group_events`".to_owned(),
            Some(None) if is_new => "the event that it returns is dropped".to_owned(),
            Some(&Some((local, _))) if is_new && !body.locals[local].flags.contains(LocalFlags::READ) => {
                format!("its event goes to {}, which is never read", subject.quote(local))
            }
            Some(&Some((local, index))) if is_new && awaited.get(&local).is_some_and(|&count| count <= index) => {
                format!("its event is element {index} of {}, and no wait takes that many", subject.quote(local))
            }
            _ => continue,
        };
        if subject.is_live(id) {
            let warning = subject.report(&COPY_NOT_AWAITED, id, "nothing waits for this copy to end");
            warning.note(reason).help("pass its event to `wait_group_events` before the data is used");
        }
    }
}

/// The variable, and the constant index in it, that a place names.
fn slot(subject: &FunctionContext, place: ExprId) -> Option<(LocalId, i128)> {
    let (variable, index) = match subject.kind(place) {
        ExprKind::Index(array, index) if subject.unit.types.is_aggregate(subject.ty(array)) => {
            (array, subject.integer(index)?)
        }
        _ => (place, 0),
    };
    if let ExprKind::Local(local) = subject.kind(variable) { Some((local, index)) } else { None }
}

/// For each array of events that is only filled and awaited, how many of its elements are awaited.
fn awaited_counts(subject: &FunctionContext) -> FxHashMap<LocalId, i128> {
    let body = subject.body;
    let (mut counts, mut other_uses) = (FxHashMap::default(), vec![0; body.locals.len()]);
    for expr in body.exprs.values() {
        match expr.kind {
            ExprKind::Local(local) => other_uses[local.index()] += 1,
            ExprKind::Assign(place, _) => slot(subject, place).into_iter().for_each(|it| other_uses[it.0.index()] -= 1),
            ExprKind::Builtin(builtin, arguments) if subject.library[builtin].role == Role::Wait => {
                let &[count, mut list] = &body.expr_lists[arguments] else { continue };
                while let ExprKind::Convert(_, inner) = subject.kind(list) {
                    list = inner;
                }
                if let (Some(count), ExprKind::Local(local)) = (subject.integer(count), subject.kind(list)) {
                    other_uses[local.index()] -= 1;
                    counts.entry(local).and_modify(|most| *most = count.max(*most)).or_insert(count);
                }
            }
            _ => {}
        }
    }
    counts.retain(|local, _| other_uses[local.index()] == 0);
    counts
}
