//! Expressions that have no effect, or not the one that they seem to have.

use super::*;
use crate::hir::{BinaryOp, Conversion, ExprKind, LocalFlags};
use crate::source::SourceLoc;
use crate::syntax::ast::{self, ExprKind as Syntax};

impl Warnings<'_, '_> {
    /// All the warnings about a binary operator, whose operands are not yet converted.
    #[inline]
    pub fn binary_operation(&mut self, op: BinaryOp, at: SourceLoc, syntax: [ast::ExprId; 2], operands: [ExprId; 2]) {
        match op {
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul => return self.integer_overflow(op, at, operands),
            BinaryOp::Div | BinaryOp::Rem => return self.division_by_zero(op, at, operands[1]),
            _ => {}
        }
        let operator = at.spanning(op.spelling().len());
        // An operator in a macro's body may be right for the macro's other uses.
        if self.chained_comparison(op, operator, syntax[0]) || at.is_expanded() {
            return;
        }
        self.missing_parentheses(op, syntax[0], true, operands[1]);
        self.missing_parentheses(op, syntax[1], false, operands[0]);
        if op.is_logical() {
            self.constant_logical_operand(op, operator, syntax[1], operands);
        } else if op.is_comparison() {
            self.integer_comparison(op, operator, operands);
        }
    }

    /// OpenCL C 6.15.12.10.
    pub fn plain_atomic_read(&mut self, span: Span) {
        self.warn(&PLAIN_ATOMIC_READ, span, "non-atomic read of an atomic object").help("use `atomic_load`");
    }

    #[inline]
    pub fn self_assignment(&mut self, lvalue: ExprId, value: ExprId, at: SourceLoc) {
        if self.is_same_variable(lvalue, value) && !at.is_expanded() {
            self.warn(&SELF_ASSIGN, at.spanning(1), "variable is assigned to itself");
        }
    }

    pub(super) fn is_same_variable(&self, a: ExprId, b: ExprId) -> bool {
        let (a, b) = (self.expr(a), self.expr(b));
        matches!((a.kind, b.kind), (ExprKind::Local(x), ExprKind::Local(y)) if x == y) && !a.ty.is_volatile()
    }

    /// C99 6.7.5.3: a parameter that is declared as an array is a pointer.
    pub fn sizeof_array_parameter(&mut self, operand: ExprId) {
        let Expr { kind: ExprKind::Local(id), span, .. } = self.expr(operand) else { return };
        let local = self.body.locals[id];
        if local.flags.contains(LocalFlags::WRITTEN_AS_ARRAY) {
            self.warn(&SIZEOF_ARRAY_ARGUMENT, span, "`sizeof` of an array parameter gives the size of a pointer")
                .label(local.span, "declared here");
        }
    }

    /// An expression statement whose last operation has no side effect.
    #[inline]
    pub fn unused_value(&mut self, syntax: ast::ExprId, value: ExprId) {
        let (expr, syntax) = (self.expr(self.last_comma_operand(value)), self.ast.exprs[syntax]);
        if self.may_have_effect(expr) || syntax.span.start.is_expanded() || expr.ty.is_error() {
            return;
        }
        if let Syntax::Binary { op: BinaryOp::Equal, at, .. } = syntax.kind {
            self.warn(&UNUSED_COMPARISON, at.spanning(2), "unused result of a comparison")
                .suggest("to assign, write `=`", [(at.spanning(2), "=".to_owned())]);
        } else {
            self.warn(&UNUSED_VALUE, expr.span, "unused result of an expression");
        }
    }

    fn last_comma_operand(&self, mut id: ExprId) -> ExprId {
        while let ExprKind::Comma(operands) = self.expr(id).kind
            && let Some(&last) = self.body.expr_lists[operands].last()
        {
            id = last;
        }
        id
    }

    /// Whether the outermost operation may be there for its effect, or discards its value on purpose.
    fn may_have_effect(&self, expr: Expr) -> bool {
        use ExprKind::*;
        match expr.kind {
            Conditional(..) | Error => true,
            Binary(op, ..) => op.is_logical(),
            Convert(conversion, _) => conversion == Conversion::ToVoid,
            kind => kind.may_have_side_effect(self.unit) || expr.ty.is_volatile(),
        }
    }
}
