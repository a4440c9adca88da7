//! The conditional operator (C99 6.5.15). With a vector condition it is `select` (OpenCL C 6.5.9).

use super::Operator;
use crate::hir::{Conversion, ExprId, ExprKind};
use crate::sema::reporter::wrap;
use crate::sema::{Sema, rules, warnings};
use crate::source::{SourceLoc, Span};
use crate::syntax::ast;
use crate::types::{Kind, OperandMismatch, Scalar, Type};

/// The second and third operands after conversion to one type, or the node that stands for an invalid expression.
type Branches = Result<[ExprId; 2], ExprId>;

impl Sema<'_> {
    /// `then` is absent in GNU C's `a ?: b`.
    pub(super) fn conditional(
        &mut self,
        at: SourceLoc,
        condition: ast::ExprId,
        then: Option<ast::ExprId>,
        otherwise: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let operator = Operator::conditional(at, [then.unwrap_or(condition), otherwise]);
        let condition_span = self.ast.exprs[condition].span;
        let condition = self.rvalue(condition);
        let (condition, then) = match then {
            Some(then) => (condition, self.rvalue(then)),
            None => self.evaluate_once(condition),
        };
        let branches = [then, self.rvalue(otherwise)];
        for branch in branches {
            // OpenCL C 6.14.5.
            if matches!(self.expr(branch).kind, ExprKind::CallBlock(..)) {
                self.report(&rules::INVALID_BLOCK, self.span(branch), "an operand of `?:` cannot be a call of a block")
                    .help("use `if`");
            }
        }
        let ty = self.ty(condition);
        if ty.is_error() || branches.iter().any(|&branch| self.ty(branch).is_error()) {
            return self.error_expr(span);
        }
        let converted = match self.kind(ty) {
            Kind::Vector(element, count) if element.is_integer() => {
                self.select_branches(operator, (element, count), branches)
            }
            Kind::Pointer(_) => self.scalar_branches(operator, branches),
            _ if self.types().is_integer(ty) => self.scalar_branches(operator, branches),
            _ => {
                let shown = self.show_type_of(condition);
                let message = format!("the condition of `?:` must have an integer or pointer type, not {shown}");
                let error = self.reporter.report(&rules::INVALID_CONDITION, condition_span, message);
                if self.unit.types.components(ty).is_some() {
                    error.suggest("compare it with zero", wrap(condition_span, "(", ") != 0"));
                }
                return self.error_expr(span);
            }
        };
        match converted {
            Ok([then, otherwise]) => {
                self.add_expr(ExprKind::Conditional(condition, then, otherwise), self.ty(then).unqualified(), span)
            }
            Err(error) => error,
        }
    }

    /// An expression that evaluates `value`, and one that has the same value afterwards without evaluating it again.
    fn evaluate_once(&mut self, value: ExprId) -> (ExprId, ExprId) {
        let (ty, span) = (self.ty(value).unqualified(), self.span(value));
        if self.types().scalar(ty).is_some()
            && let Some(literal) = self.evaluator().value(value).and_then(|value| value.literal())
        {
            return (value, self.add_expr(literal, ty, span));
        }
        let temporary = self.add_temporary(ty, span);
        let ty = self.frame.body.locals[temporary].ty;
        let first = self.add_expr(ExprKind::CompoundLiteral(temporary, value), ty, span);
        (first, self.add_expr(ExprKind::Local(temporary), ty, span))
    }

    /// For a scalar condition.
    fn scalar_branches(&mut self, operator: Operator, branches: [ExprId; 2]) -> Branches {
        let [a, b] = branches.map(|branch| self.ty(branch));
        let mismatch = match self.types().common_arithmetic_type(a, b) {
            Ok(common) => return Ok(branches.map(|branch| self.convert_operand(branch, common))),
            Err(mismatch) => mismatch,
        };
        if self.types().is_void(a) || self.types().is_void(b) {
            return Ok(branches.map(|branch| self.add_conversion(Conversion::ToVoid, branch, Type::VOID)));
        }
        if self.types().same(a, b) && !matches!(self.kind(a), Kind::Block(_)) {
            if self.types().is_restricted(a) {
                let message = format!("selecting a {} with `?:` is not portable", self.show(a.unqualified()));
                self.report(&warnings::CONDITIONAL_HANDLE, operator.span(), message)
                    .note("a device may need to know at compile time which one a built-in gets");
            }
            return Ok(branches);
        }
        self.convert_to_composite_pointer(operator, branches)
            .ok_or_else(|| self.invalid_operands(operator, branches, mismatch))
    }

    /// For a vector condition, whose components must match those of the result in number and size.
    fn select_branches(&mut self, operator: Operator, (mask, count): (Scalar, u8), branches: [ExprId; 2]) -> Branches {
        let [a, b] = branches.map(|branch| self.ty(branch));
        // Two scalars are not promoted, so that they can match a condition with narrow components.
        let common = match (self.types().scalar(a), self.types().scalar(b)) {
            (Some(Scalar::Bool), Some(Scalar::Bool)) => Err(OperandMismatch::InvalidType),
            (Some(a), Some(b)) => Ok(self.unit.types.numeric(a.max(b), count)),
            _ => self.types().common_arithmetic_type(a, b),
        };
        let common = common.map_err(|mismatch| self.invalid_operands(operator, branches, mismatch))?;
        match self.types().components(common) {
            Some((element, length)) if (element.size(), length) != (mask.size(), count) => {
                let result = self.show(common);
                let message =
                    format!("the vector condition `{mask}{count}` of `?:` does not match the result type {result}");
                let help =
                    format!("the components must match in number and size, as in `{}{length}`", element.signed());
                self.report(&rules::INVALID_CONDITION, operator.span(), message).help(help);
                Err(self.error_expr(operator.span()))
            }
            _ => Ok(branches.map(|branch| self.convert_operand(branch, common))),
        }
    }
}
