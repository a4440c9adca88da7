//! A function that can reach its closing brace without returning a value (C99 6.9.1).

use super::*;
use crate::base::List;
use crate::hir::{ExprKind, FunctionFlags, FunctionId, Intrinsic, StmtId, StmtKind};
use crate::types::{Kind, Type};

/// Whether a reachable `break` or `continue` belongs to the innermost loop or `switch`.
#[derive(Default)]
struct Jumps {
    has_break: bool,
    has_continue: bool,
}

impl Warnings<'_, '_> {
    /// For the finished body of the function `id`.
    pub fn missing_return(&mut self, id: FunctionId, return_type: Type) {
        if self.unit.types.is_void(return_type) || return_type.is_error() || self.body.has_errors {
            return;
        }
        if self.list_falls_through(self.body.statements, true, &mut Jumps::default()) {
            let (name, ty) =
                (&self.names[self.unit.functions[id].name], self.unit.types.display(return_type, self.names));
            let message = format!("control can reach the end of `{name}` without returning a value of type `{ty}`");
            self.warn(&RETURN_TYPE, self.body.span.last_byte(), message);
        }
    }

    fn list_falls_through(&self, list: List<StmtId>, is_reachable: bool, jumps: &mut Jumps) -> bool {
        self.body.stmt_lists[list]
            .iter()
            .fold(is_reachable, |is_reachable, &id| self.falls_through(id, is_reachable, jumps))
    }

    /// Whether the end of a statement is reachable, given whether its start is. Every label counts as reachable.
    fn falls_through(&self, id: StmtId, is_reachable: bool, jumps: &mut Jumps) -> bool {
        let known_truth = |condition| self.evaluator().truth(condition);
        match self.body.stmts[id].kind {
            StmtKind::Label(_) => true,
            StmtKind::Return(_) | StmtKind::Goto(_) => false,
            StmtKind::Break => {
                jumps.has_break |= is_reachable;
                false
            }
            StmtKind::Continue => {
                jumps.has_continue |= is_reachable;
                false
            }
            StmtKind::Expr(value) => is_reachable && !self.never_returns(value),
            StmtKind::Declaration(..) | StmtKind::Asm(_) => is_reachable,
            StmtKind::Block(list) => self.list_falls_through(list, is_reachable, jumps),
            StmtKind::If { condition, then, otherwise } => {
                let truth = known_truth(condition);
                let after_then = self.falls_through(then, is_reachable && truth != Some(false), jumps);
                let skips_then = is_reachable && truth != Some(true);
                let after_else =
                    otherwise.map_or(skips_then, |otherwise| self.falls_through(otherwise, skips_then, jumps));
                after_then || after_else
            }
            StmtKind::Loop { condition, body, tests_first, .. } => {
                let mut inner = Jumps::default();
                let after_body = self.falls_through(body, is_reachable, &mut inner);
                let reaches_condition = after_body || inner.has_continue || (tests_first && is_reachable);
                let may_be_false = condition.is_some_and(|condition| known_truth(condition) != Some(true));
                inner.has_break || (reaches_condition && may_be_false)
            }
            StmtKind::Switch { switch, body, value } => {
                let mut inner = Jumps::default();
                let after_body = self.falls_through(body, false, &mut inner);
                jumps.has_continue |= inner.has_continue;
                // The cases are assumed to cover an enum; `-Wswitch` reports it if they do not.
                let is_exhaustive = self.body.switches[switch].default.is_some() || self.is_promoted_enum(value);
                after_body || inner.has_break || (is_reachable && !is_exhaustive)
            }
        }
    }

    fn never_returns(&self, id: ExprId) -> bool {
        match self.expr(id).kind {
            ExprKind::Intrinsic(Intrinsic::Trap | Intrinsic::Unreachable, _) => true,
            ExprKind::Call(callee, _) => self.unit.functions[callee].flags.contains(FunctionFlags::NO_RETURN),
            _ => false,
        }
    }

    fn is_promoted_enum(&self, id: ExprId) -> bool {
        let ExprKind::Convert(_, operand) = self.expr(id).kind else { return false };
        matches!(self.unit.types.kind(self.expr(operand).ty), Kind::Enum(_))
    }
}
