//! A jump into a loop, which gives the loop two entries.

use std::ops::Range;

use super::context::FunctionContext;
use crate::base::Id;
use crate::hir::{Body, LabelId, Node, StmtId, StmtKind};
use crate::lint::rules::IRREDUCIBLE_FLOW;
use crate::source::Span;

pub fn check(function: &mut FunctionContext) {
    let body = function.body;
    if body.labels.is_empty() || !body.stmts.values().iter().any(|stmt| matches!(stmt.kind, StmtKind::Loop { .. })) {
        return;
    }
    let mut walk = Walk { function, jumps: Vec::new(), loops: Vec::new(), homes: vec![None; body.labels.len()] };
    body.stmt_lists[body.statements].iter().for_each(|&id| walk.visit(body, id, None));
    let Walk { jumps, loops, homes, .. } = walk;
    let enters = |number, label: LabelId| homes[label.index()].is_some_and(|home| !loops[home].contains(&number));
    // One warning a function is enough: a coroutine has dozens of such labels.
    if let Some((_, (jump, label))) = jumps.into_iter().enumerate().find(|&(number, (_, label))| enters(number, label))
    {
        (function.cx.diagnostics)
            .report(&IRREDUCIBLE_FLOW, body.labels[label].span, "jump into a loop makes the control flow irreducible")
            .label(jump.before(), "the jump comes from outside the loop")
            .note("a device need not support irreducible control flow");
    }
}

struct Walk<'a, 'b> {
    function: &'a FunctionContext<'b>,
    jumps: Vec<(Span, LabelId)>,
    /// The jumps that start in each loop.
    loops: Vec<Range<usize>>,
    /// The innermost loop around each label.
    homes: Vec<Option<usize>>,
}

impl Walk<'_, '_> {
    fn visit(&mut self, body: &Body, id: StmtId, mut home: Option<usize>) {
        let (stmt, first, outer) = (body.stmts[id], self.jumps.len(), home);
        match stmt.kind {
            StmtKind::Expr(_) | StmtKind::Declaration(..) => return,
            StmtKind::Label(label) => self.homes[label.index()] = home,
            StmtKind::Goto(label) => self.jumps.push((stmt.span, label)),
            StmtKind::Switch { switch, .. } => {
                let switch = &body.switches[switch];
                let labels = switch.cases.iter().map(|case| case.label).chain(switch.default);
                self.jumps.extend(labels.map(|label| (stmt.span, label)));
            }
            StmtKind::Loop { condition, .. }
                if condition.is_none_or(|it| self.function.evaluator().truth(it) != Some(false)) =>
            {
                home = Some(self.loops.len());
                self.loops.push(0..0);
            }
            _ => {}
        }
        body.children(Node::Stmt(id), |child| {
            if let Node::Stmt(child) = child {
                self.visit(body, child, home);
            }
        });
        if let Some(opened) = home.filter(|_| home != outer) {
            self.loops[opened] = first..self.jumps.len();
        }
    }
}
