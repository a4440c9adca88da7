//! Large kernels that fill tables in local memory, wait at a barrier, and from then on only read them.

use rustc_hash::FxHashSet;

use crate::analysis::call_graph::Effects;
use crate::analysis::fence_flag;
use crate::base::Id;
use crate::hir::{Expr, ExprKind, FunctionId, StmtKind};
use crate::ir::builtin::{Operation, Scope};
use crate::lint::Program;
use crate::lint::hir::context::FunctionContext;
use crate::lint::ir::analyzer::MEDIUM_FUNCTION;
use crate::types::Space;

/// The number of statements up to such a barrier. No later one can diverge at a barrier or race on local memory.
pub fn prologue_length(function: &FunctionContext, program: Program, kernel: FunctionId) -> Option<usize> {
    let (body, unit) = (function.body, function.unit);
    let has_goto = body.labels.values().iter().any(|label| label.name.is_some());
    if program.calls.summary(kernel).size <= MEDIUM_FUNCTION || has_goto {
        return None;
    }
    let as_barrier = |(index, &stmt)| {
        let StmtKind::Expr(call) = body.stmts[stmt].kind else { return None };
        let ExprKind::Builtin(builtin, arguments) = function.kind(call) else { return None };
        let orders = unit.builtins[builtin].operation == Operation::Barrier(Scope::WorkGroup)
            && function.integer(body.expr_lists[arguments][0])? & i128::from(fence_flag(Space::Local)) != 0;
        orders.then_some((index, call))
    };
    let (index, barrier) = body.stmt_lists[body.statements].iter().enumerate().rev().find_map(as_barrier)?;
    let (before, after) = body.exprs.values().split_at(barrier.index() + 1);
    let table = |expr: &Expr| match expr.kind {
        ExprKind::Global(id) if expr.ty.space() == Some(Space::Local) => Some(id),
        _ => None,
    };
    let filled: FxHashSet<_> = before.iter().filter_map(table).collect();
    let only_reads = |expr: &Expr| {
        let effects = program.calls.effects_of(unit, body, expr);
        !effects.intersects(Effects::WRITES_LOCAL | Effects::COLLECTIVE | Effects::UNKNOWN)
            && table(expr).is_none_or(|id| filled.contains(&id))
    };
    after.iter().all(only_reads).then_some(index + 1)
}
