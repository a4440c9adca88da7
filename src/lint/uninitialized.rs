//! A read of a private variable that nothing can have set yet.
//!
//! The walk follows evaluation order, and a variable counts as set from its first assignment, to any part and on
//! any path. A read before that is wrong, unless it is conditional and an assignment later in a loop around it
//! may come first.

use crate::base::Id;
use crate::hir::{Conversion, ExprId, ExprKind, LocalFlags, LocalId, Node, StmtKind};
use crate::lint::hir::context::{FunctionContext, has_gotos, live_children};
use crate::lint::rules::UNINITIALIZED;
use crate::types::Kind;

#[derive(Clone, Copy)]
enum State {
    Set,
    /// With the numbers of loops and of conditions around its declaration.
    Unset {
        loops: usize,
        conditions: u32,
    },
    /// An assignment before the end of the loop with this number would excuse the read.
    Suspect {
        read: ExprId,
        until: usize,
    },
    Misread(ExprId),
}

pub fn check(subject: &mut FunctionContext) {
    let body = subject.body;
    if !body.asms.is_empty() || !has_suspect(subject) || has_gotos(body) {
        return;
    }
    let states = vec![State::Set; body.locals.len()];
    let mut walk = Walk { subject, states, open_loops: Vec::new(), loops: 0, conditions: 0 };
    body.stmt_lists[body.statements].iter().for_each(|&id| walk.visit(Node::Stmt(id)));
    for (local, state) in body.locals.ids().zip(walk.states) {
        if let State::Suspect { read, .. } | State::Misread(read) = state {
            let (declared, message) =
                (body.locals[local], format!("{} is read before it is set", subject.quote(local)));
            let is_number = subject.unit.types.components(declared.ty).is_some();
            let warning = subject.report(&UNINITIALIZED, read, message);
            warning.label(declared.span, "declared here with no value");
            if is_number {
                warning.suggest("give it a value", [(declared.span.after(), " = 0".to_owned())]);
            }
        }
    }
}

pub(super) fn is_watched(subject: &FunctionContext, local: LocalId) -> bool {
    let local = subject.body.locals[local];
    !local.flags.contains(LocalFlags::ADDRESS_TAKEN)
        && !local.ty.is_volatile()
        && !matches!(subject.unit.types.kind(local.ty), Kind::Opaque(_))
}

/// Whether some variable without an initialiser is first named other than to assign it. Few are, and ids rise in
/// source order, so this spares most functions the walk.
fn has_suspect(subject: &FunctionContext) -> bool {
    let body = subject.body;
    // For each such variable until it is assigned, whether it has been named.
    let (mut mentions, mut waiting) = (Vec::new(), 0);
    for stmt in body.stmts.values() {
        if let StmtKind::Declaration(local, None) = stmt.kind
            && is_watched(subject, local)
        {
            mentions.resize(body.locals.len(), None);
            mentions[local.index()] = Some(false);
            waiting += 1;
        }
    }
    for expr in body.exprs.values() {
        match expr.kind {
            _ if waiting == 0 => return false,
            ExprKind::Local(local) => match &mut mentions[local.index()] {
                Some(true) => return true,
                Some(is_named) => *is_named = true,
                None => {}
            },
            ExprKind::Assign(place, _) => {
                if let ExprKind::Local(local) = subject.kind(body.base_object(place, subject.unit)) {
                    waiting -= usize::from(mentions[local.index()].take().is_some());
                }
            }
            _ => {}
        }
    }
    mentions.contains(&Some(true))
}

struct Walk<'a, 'b> {
    subject: &'a FunctionContext<'b>,
    states: Vec<State>,
    /// Loops are numbered as they open.
    open_loops: Vec<usize>,
    loops: usize,
    /// How many conditions are open, and jumps have been passed.
    conditions: u32,
}

impl Walk<'_, '_> {
    fn visit(&mut self, node: Node) {
        let (subject, body) = (self.subject, self.subject.body);
        match node {
            Node::Stmt(id) => match body.stmts[id].kind {
                StmtKind::Declaration(local, None) if is_watched(subject, local) => {
                    let (loops, conditions) = (self.open_loops.len(), self.conditions);
                    self.states[local.index()] = State::Unset { loops, conditions };
                }
                StmtKind::Loop { .. } => {
                    self.loops += 1;
                    self.open_loops.push(self.loops);
                    live_children(subject.evaluator(), node, |child| self.visit(child));
                    self.open_loops.pop();
                }
                StmtKind::If { .. } | StmtKind::Switch { .. } => self.branch(node),
                StmtKind::Continue => self.conditions += 1,
                _ => body.children(node, |child| self.visit(child)),
            },
            Node::Expr(id) => match subject.kind(id) {
                ExprKind::Local(local) => self.read(local, id),
                ExprKind::Convert(Conversion::ToVoid, inner) if matches!(subject.kind(inner), ExprKind::Local(_)) => {}
                ExprKind::Assign(place, value) => {
                    self.visit(Node::Expr(value));
                    self.write(place);
                }
                ExprKind::Conditional(..) => self.branch(node),
                ExprKind::Binary(op, ..) if op.is_logical() => self.branch(node),
                _ => body.children(node, |child| self.visit(child)),
            },
        }
    }

    /// All children but the first are conditional.
    fn branch(&mut self, node: Node) {
        let mut depth = 0;
        live_children(self.subject.evaluator(), node, |child| {
            self.conditions += depth;
            self.visit(child);
            self.conditions -= std::mem::replace(&mut depth, 1);
        });
    }

    fn read(&mut self, local: LocalId, read: ExprId) {
        if let State::Unset { loops, conditions } = self.states[local.index()] {
            // An inner loop may run no round at first, and one element may be read after another is set.
            let is_certain = self.conditions == conditions
                && self.open_loops.len() == loops + 1
                && !self.subject.unit.types.is_aggregate(self.subject.ty(read));
            self.states[local.index()] = match self.open_loops.get(loops) {
                Some(&until) if !is_certain => State::Suspect { read, until },
                _ => State::Misread(read),
            };
        }
    }

    fn write(&mut self, place: ExprId) {
        let subject = self.subject;
        let ExprKind::Local(local) = subject.kind(subject.body.base_object(place, subject.unit)) else {
            return self.visit(Node::Expr(place));
        };
        let state = &mut self.states[local.index()];
        match *state {
            State::Unset { .. } => *state = State::Set,
            State::Suspect { until, .. } if self.open_loops.binary_search(&until).is_ok() => *state = State::Set,
            _ => {}
        }
        self.visit(Node::Expr(place));
    }
}
