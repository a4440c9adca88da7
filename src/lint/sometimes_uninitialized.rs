//! A private variable that an `if` sets on only some of its paths, and that is then read whatever happens.
//!
//! Each block is followed for the variables that it declares. Any other assignment, and any jump, gives the benefit
//! of the doubt.

use super::uninitialized::is_watched;
use crate::base::{OrderedMap, OrderedSet};
use crate::hir::{ExprId, ExprKind, Intrinsic, LocalId, Node, StmtId, StmtKind};
use crate::lint::hir::context::{FunctionContext, has_gotos, truth};
use crate::lint::rules::SOMETIMES_UNINITIALIZED;

pub fn check(subject: &mut FunctionContext) {
    let body = subject.body;
    if !subject.cx.diagnostics.wants(&SOMETIMES_UNINITIALIZED) || !body.asms.is_empty() || has_gotos(body) {
        return;
    }
    let inner = body
        .stmts
        .values()
        .iter()
        .filter_map(|stmt| if let StmtKind::Block(list) = stmt.kind { Some(list) } else { None });
    for list in inner.chain([body.statements]) {
        block(subject, &body.stmt_lists[list]);
    }
}

fn block(subject: &mut FunctionContext, list: &[StmtId]) {
    // The variables that nothing has set, and those that are set unless this condition sends control past.
    let (mut unset, mut partly) = (OrderedSet::default(), OrderedMap::<LocalId, ExprId>::default());
    for &id in list {
        let kind = subject.body.stmts[id].kind;
        if let StmtKind::Declaration(local, None) = kind {
            unset.extend(Some(local).filter(|&local| {
                is_watched(subject, local) && subject.unit.types.components(subject.body.locals[local].ty).is_some()
            }));
        }
        if unset.is_empty() && partly.is_empty() {
            continue;
        }
        let effects = Effects::of(subject, Node::Stmt(id));
        if let StmtKind::Expr(value)
        | StmtKind::Declaration(_, Some(value))
        | StmtKind::Return(Some(value))
        | StmtKind::If { condition: value, .. } = kind
        {
            let mut reads = Vec::new();
            certain_reads(subject, value, &mut reads);
            let assigned = Effects::of(subject, Node::Expr(value)).assigned;
            for (local, read) in reads.into_iter().filter(|(local, _)| !assigned.contains(local)) {
                let Some(condition) = partly.swap_remove(&local) else { continue };
                let (message, condition) =
                    (format!("{} is not set on every path to here", subject.quote(local)), subject.span(condition));
                subject
                    .report(&SOMETIMES_UNINITIALIZED, read, message)
                    .label(condition, "it is set in only one case of this");
            }
        }
        if effects.jumps {
            partly.clear();
        }
        let fresh: Vec<_> = effects
            .assigned
            .iter()
            .copied()
            .filter(|local| partly.swap_remove(local).is_none() && unset.swap_remove(local))
            .collect();
        if !fresh.is_empty() && !effects.jumps {
            note_gaps(subject, id, &fresh, &mut partly);
        }
    }
}

/// For each of `locals` that some path through the `if` or `else if` chain at `id` leaves unset, notes the condition.
fn note_gaps(subject: &FunctionContext, id: StmtId, locals: &[LocalId], partly: &mut OrderedMap<LocalId, ExprId>) {
    let StmtKind::If { condition, then, otherwise } = subject.body.stmts[id].kind else { return };
    let assigned = |node: Option<Node>| node.map(|node| Effects::of(subject, node).assigned).unwrap_or_default();
    let in_condition = assigned(Some(Node::Expr(condition)));
    if truth(subject.evaluator(), condition).is_some() || !in_condition.is_empty() {
        return;
    }
    let chained = otherwise.filter(|&id| matches!(subject.body.stmts[id].kind, StmtKind::If { .. }));
    let arms = [Some(Some(then)), chained.is_none().then_some(otherwise)];
    for set in arms.into_iter().flatten().map(|arm| assigned(arm.map(Node::Stmt))) {
        partly.extend(locals.iter().filter(|local| !set.contains(*local)).map(|&local| (local, condition)));
    }
    chained.inspect(|&rest| note_gaps(subject, rest, locals, partly));
}

#[derive(Default)]
struct Effects {
    assigned: OrderedSet<LocalId>,
    jumps: bool,
}

impl Effects {
    fn of(subject: &FunctionContext, root: Node) -> Self {
        let (body, mut effects, mut pending) = (subject.body, Self::default(), vec![root]);
        while let Some(node) = pending.pop() {
            match node {
                Node::Stmt(id) => {
                    effects.jumps |= matches!(
                        body.stmts[id].kind,
                        StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue | StmtKind::Label(_)
                    )
                }
                Node::Expr(id) => {
                    effects.jumps |=
                        matches!(subject.kind(id), ExprKind::Intrinsic(Intrinsic::Unreachable | Intrinsic::Trap, _));
                    if let ExprKind::Assign(place, _) = subject.kind(id)
                        && let ExprKind::Local(local) = subject.kind(body.base_object(place, subject.unit))
                    {
                        effects.assigned.insert(local);
                    }
                }
            }
            body.children(node, |child| pending.push(child));
        }
        effects
    }
}

/// The variables that are named whenever `id` is evaluated.
fn certain_reads(subject: &FunctionContext, id: ExprId, reads: &mut Vec<(LocalId, ExprId)>) {
    match subject.kind(id) {
        ExprKind::Local(local) => reads.push((local, id)),
        ExprKind::Conditional(first, ..) => certain_reads(subject, first, reads),
        ExprKind::Binary(op, first, _) if op.is_logical() => certain_reads(subject, first, reads),
        _ => subject.body.operands(id, |operand| certain_reads(subject, operand, reads)),
    }
}
