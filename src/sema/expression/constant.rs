//! Constant expressions (C99 6.6). Whatever [`Evaluator`](crate::hir::Evaluator) can fold counts as one.

use crate::hir::{ExprId, ExprKind};
use crate::sema::{Sema, rules};
use crate::syntax::ast;
use crate::types::Scalar;

impl Sema<'_> {
    /// Checks an integer constant expression. `role` names it in a message, as in "an array size".
    pub fn integer_constant(&mut self, id: ast::ExprId, role: &str) -> Option<i128> {
        self.typed_integer_constant(id, role).map(|(value, _)| value)
    }

    pub fn typed_integer_constant(&mut self, id: ast::ExprId, role: &str) -> Option<(i128, Scalar)> {
        let value = self.rvalue(id);
        let ty = self.ty(value);
        if !self.types().is_integer(ty) {
            if !ty.is_error() {
                let message = format!("{role} must have an integer type, not {}", self.show_type_of(value));
                self.report(&rules::NOT_CONSTANT, self.ast.exprs[id].span, message);
            }
            return None;
        }
        let is_comma = matches!(self.expr(value).kind, ExprKind::Comma(_));
        let constant = self.evaluator().integer(value).filter(|_| !is_comma);
        if constant.is_none() {
            self.report_not_constant(value, role);
        }
        constant.zip(self.types().scalar(ty))
    }

    /// Points at the first call or variable that keeps `value` from being constant, unless it contains an error.
    pub fn report_not_constant(&mut self, value: ExprId, role: &str) {
        let (mut pending, mut causes) = (vec![value], Vec::new());
        while let Some(id) = pending.pop() {
            let expr = self.expr(id);
            let is_cause = match expr.kind {
                _ if expr.ty.is_error() => return,
                ExprKind::Call(..) | ExprKind::Builtin(..) | ExprKind::Intrinsic(..) => true,
                ExprKind::Local(_) | ExprKind::Global(_) => {
                    !self.types().is_aggregate(expr.ty) && self.evaluator().value(id).is_none()
                }
                _ => false,
            };
            causes.extend(is_cause.then_some(id));
            self.frame.body.operands(id, |operand| pending.push(operand));
        }
        let span = self.span(causes.into_iter().min().unwrap_or(value));
        self.report(&rules::NOT_CONSTANT, span, format!("{role} must be a constant expression"))
            .caption("not known at compile time");
    }
}
