//! Operators that group otherwise than they seem to.

use super::*;
use crate::hir::{BinaryOp, ExprKind, UnaryOp};
use crate::sema::reporter::wrap;
use crate::sema::rules::CHAINED_COMPARISON;
use crate::syntax::ast::{self, ExprKind as Syntax};

impl Warnings<'_, '_> {
    /// `if (a = b)`
    pub fn assignment_as_condition(&mut self, condition: ast::ExprId) {
        if let ast::Expr { kind: Syntax::Assign { op: None, at, .. }, span } = self.ast.exprs[condition] {
            self.warn(&PARENTHESES, at.spanning(1), "assignment used as a condition").label(span, "").suggest(
                "write `==`, or add parentheses if the assignment is intended",
                [(at.spanning(1), "==".to_owned())],
            );
        }
    }

    /// `a < b < c`. Returns whether it is one.
    pub(super) fn chained_comparison(&mut self, op: BinaryOp, at: Span, left: ast::ExprId) -> bool {
        let is_chained =
            op.is_ordering() && matches!(self.ast.exprs[left].kind, Syntax::Binary { op, .. } if op.is_ordering());
        if is_chained {
            let message = format!("chained comparison: `{op}` compares the result, 0 or 1, of another comparison");
            self.warn(&CHAINED_COMPARISON, at, message).help("join two comparisons with `&&`");
        }
        is_chained
    }

    /// An operand of `outer` that has no parentheses, although its own operator's precedence may surprise.
    pub(super) fn missing_parentheses(
        &mut self,
        outer: BinaryOp,
        operand: ast::ExprId,
        is_left: bool,
        other_operand: ExprId,
    ) {
        let ast::Expr { kind, span } = self.ast.exprs[operand];
        let (rule, inner) = match kind {
            Syntax::Binary { op, at, .. } if !at.is_expanded() => {
                let rule = match (outer, op) {
                    (_, BinaryOp::Add | BinaryOp::Sub) if outer.is_shift() => &SHIFT_PARENTHESES,
                    _ if outer.is_bitwise() && op.is_comparison() && !self.is_boolean(other_operand) => &PARENTHESES,
                    (BinaryOp::Or, BinaryOp::And) => &LOGICAL_PARENTHESES,
                    (BinaryOp::BitOr, BinaryOp::BitAnd | BinaryOp::BitXor) | (BinaryOp::BitXor, BinaryOp::BitAnd) => {
                        &BITWISE_PARENTHESES
                    }
                    _ => return,
                };
                (rule, op.spelling())
            }
            Syntax::Unary(UnaryOp::Not, _)
                if is_left
                    && (outer.is_comparison() || outer == BinaryOp::BitAnd)
                    && !self.is_boolean(other_operand) =>
            {
                (&NOT_PARENTHESES, "!")
            }
            _ => return,
        };
        if self.reporter.is_enabled(rule) {
            self.warn(rule, span, format!("`{inner}` has higher precedence than `{outer}`, so it is applied first"))
                .suggest("if that is intended, add parentheses", wrap(span, "(", ")"));
        }
    }

    /// Whether an expression is a comparison, a logical operation or a `bool`.
    pub(super) fn is_boolean(&self, id: ExprId) -> bool {
        match self.expr(id).kind {
            ExprKind::Binary(op, left, right) if op.is_bitwise() => {
                self.is_boolean(right) || self.scalar(left) == Some(Scalar::Bool)
            }
            kind => kind.is_truth_value() || self.scalar(id) == Some(Scalar::Bool),
        }
    }
}
