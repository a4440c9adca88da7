//! An asynchronous copy that nothing waits for.

use rustc_hash::FxHashMap;

use super::context::FunctionContext;
use crate::analysis::call_graph::Effects;
use crate::base::Id;
use crate::context::Context;
use crate::hir::{Conversion, ExprId, ExprKind, LocalFlags, LocalId, StmtKind};
use crate::ir::builtin::Operation;
use crate::lint::Program;
use crate::lint::rules::COPY_NOT_AWAITED;

pub fn check(cx: &mut Context, program: Program) {
    if !program.unit.kernels().any(|id| program.calls.summary(id).effects.contains(Effects::COPIES)) {
        return;
    }
    // Whether some kernel that reaches a function may wait.
    let mut may_wait = vec![false; program.unit.functions.len()];
    for (id, body) in program.reached().rev() {
        let effects = program.calls.summary(id).effects;
        let waits = may_wait[id.index()] || effects.intersects(Effects::WAITS | Effects::UNKNOWN);
        body.callees.iter().for_each(|callee| may_wait[callee.index()] |= waits);
        if effects.contains(Effects::COPIES) {
            check_function(&mut FunctionContext::new(cx, program.unit, body, program.options.version), waits);
        }
    }
}

fn check_function(function: &mut FunctionContext, may_wait: bool) {
    let body = function.body;
    let mut destinations = FxHashMap::default();
    for stmt in body.stmts.values() {
        match stmt.kind {
            StmtKind::Expr(value) => match function.kind(value) {
                ExprKind::Assign(lvalue, value) => {
                    destinations.extend(slot(function, lvalue).map(|it| (value, Some(it))))
                }
                ExprKind::Convert(Conversion::ToVoid, value) => _ = destinations.insert(value, None),
                _ => _ = destinations.insert(value, None),
            },
            StmtKind::Declaration(local, Some(value)) => _ = destinations.insert(value, Some((local, 0))),
            _ => {}
        }
    }
    let awaited = awaited_counts(function);
    for (id, expr) in body.exprs.iter() {
        let ExprKind::Builtin(builtin, arguments) = expr.kind else { continue };
        if !matches!(function.unit.builtins[builtin].operation, Operation::AsyncCopy(_)) {
            continue;
        }
        // A copy that joins an earlier event is awaited with that one.
        let is_new =
            body.expr_lists[arguments].last().is_some_and(|&event| function.evaluator().value(event).is_some());
        let reason = match destinations.get(&id) {
            _ if !may_wait => "the kernel never calls `wait_group_events`".to_owned(),
            Some(None) if is_new => "the event that it returns is dropped".to_owned(),
            Some(&Some((local, _))) if is_new && !body.locals[local].flags.contains(LocalFlags::READ) => {
                format!("its event goes to {}, which is never read", function.quote(local))
            }
            Some(&Some((local, index))) if is_new && awaited.get(&local).is_some_and(|&count| count <= index) => {
                format!("its event is element {index} of {}, and no wait takes that many", function.quote(local))
            }
            _ => continue,
        };
        if function.is_live(id) {
            let warning = function.report(&COPY_NOT_AWAITED, id, "asynchronous copy is never waited for");
            warning.note(reason).help("pass its event to `wait_group_events` before the data is used");
        }
    }
}

/// The variable, and the constant index in it, that an lvalue names.
fn slot(function: &FunctionContext, lvalue: ExprId) -> Option<(LocalId, i128)> {
    let (variable, index) = match function.kind(lvalue) {
        ExprKind::Index(array, index) if function.unit.types.is_aggregate(function.ty(array)) => {
            (array, function.integer(index)?)
        }
        _ => (lvalue, 0),
    };
    if let ExprKind::Local(local) = function.kind(variable) { Some((local, index)) } else { None }
}

/// For each array of events that is only filled and awaited, how many of its elements are awaited.
fn awaited_counts(function: &FunctionContext) -> FxHashMap<LocalId, i128> {
    let body = function.body;
    let (mut counts, mut other_uses) = (FxHashMap::default(), vec![0; body.locals.len()]);
    for expr in body.exprs.values() {
        match expr.kind {
            ExprKind::Local(local) => other_uses[local.index()] += 1,
            ExprKind::Assign(lvalue, _) => {
                slot(function, lvalue).into_iter().for_each(|it| other_uses[it.0.index()] -= 1)
            }
            ExprKind::Builtin(builtin, arguments)
                if function.unit.builtins[builtin].operation == Operation::WaitGroupEvents =>
            {
                let &[count, mut list] = &body.expr_lists[arguments] else { continue };
                while let ExprKind::Convert(_, inner) = function.kind(list) {
                    list = inner;
                }
                if let (Some(count), ExprKind::Local(local)) = (function.integer(count), function.kind(list)) {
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
