//! `?:`, which with a vector condition is `select`.

use super::operator::{Mismatch, Operation};
use crate::hir::{Conversion, ExprId, ExprKind};
use crate::sema::report::wrap;
use crate::sema::{Sema, rules, warnings};
use crate::source::{Pos, Span};
use crate::syntax::ast;
use crate::types::{Kind, Scalar, Type};

impl Sema<'_> {
    pub(super) fn conditional(
        &mut self,
        at: Pos,
        test: ast::ExprId,
        then: Option<ast::ExprId>,
        otherwise: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let operation = Operation { op: None, at, suffix: "?:", operands: [then.unwrap_or(test), otherwise] };
        let mut condition = self.value(test);
        let then = match then {
            Some(then) => self.value(then),
            None => self.share(&mut condition),
        };
        let otherwise = self.value(otherwise);
        for arm in [then, otherwise] {
            if matches!(self.node(arm).kind, ExprKind::CallBlock(..)) {
                self.report(&rules::INVALID_BLOCK, self.span(arm), "an arm of `?:` cannot call a block")
                    .help("use `if`");
            }
        }
        let (ty, test_span) = (self.ty(condition), self.ast.exprs[test].span);
        let arms = match (self.kind(ty), self.types().components(ty)) {
            _ if [condition, then, otherwise].iter().any(|&id| self.ty(id).is_error()) => return self.invalid(span),
            (Kind::Vector(scalar, lanes), _) if scalar.is_integer() => {
                self.vector_arms(operation, (scalar, lanes), then, otherwise)
            }
            (_, lanes) if self.is_scalar(ty) && lanes.is_none_or(|(scalar, _)| scalar.is_integer()) => {
                self.scalar_arms(operation, then, otherwise)
            }
            (_, lanes) => {
                let message = format!(
                    "the condition of `?:` must be an integer or a pointer, not {}",
                    self.show_type_of(condition)
                );
                let error = self.report(&rules::INVALID_CONDITION, test_span, message);
                if lanes.is_some() {
                    error.suggest("compare it with zero", wrap(test_span, "(", ") != 0"));
                }
                return self.invalid(span);
            }
        };
        match arms {
            Ok([then, otherwise]) => {
                self.push(ExprKind::Conditional(condition, then, otherwise), self.ty(then).unqualified(), span)
            }
            Err(invalid) => invalid,
        }
    }

    /// For `a ?: b`: makes `condition` keep its value, and returns an expression that reads it.
    fn share(&mut self, condition: &mut ExprId) -> ExprId {
        let node = self.node(*condition);
        if let Some(kind) = self
            .evaluator()
            .value(*condition)
            .and_then(|value| value.literal())
            .filter(|_| self.types().scalar(node.ty).is_some())
        {
            return self.push(kind, node.ty.unqualified(), node.span);
        }
        let kept = self.temporary(node.ty.unqualified(), node.span);
        let ty = self.frame.body.locals[kept].ty;
        *condition = self.push(ExprKind::CompoundLiteral(kept, *condition), ty, node.span);
        self.push(ExprKind::Local(kept), ty, node.span)
    }

    fn scalar_arms(&mut self, operation: Operation, then: ExprId, otherwise: ExprId) -> Result<[ExprId; 2], ExprId> {
        let (a, b, arms) = (self.ty(then), self.ty(otherwise), [then, otherwise]);
        let mismatch = match self.common_type(a, b) {
            Ok(common) => return Ok(arms.map(|arm| self.numeric(arm, common))),
            Err(_) if self.types().is_void(a) || self.types().is_void(b) => {
                return Ok(arms.map(|arm| self.converted(Conversion::ToVoid, arm, Type::VOID)));
            }
            Err(_) if self.types().same(a, b) && !matches!(self.kind(a), Kind::Block(_)) => {
                if self.is_handle(a) {
                    let message = format!("not every device can choose a {} at run time", self.show_type_of(then));
                    self.report(&warnings::CHOSEN_HANDLE, operation.span(), message);
                }
                return Ok(arms);
            }
            Err(mismatch) => mismatch,
        };
        self.unify_pointers(operation, then, otherwise)
            .ok_or_else(|| self.bad_operands(operation, then, otherwise, mismatch))
    }

    /// Two scalar arms are not promoted, so that they can fit a narrow condition.
    fn vector_arms(
        &mut self,
        operation: Operation,
        (mask, lanes): (Scalar, u8),
        then: ExprId,
        otherwise: ExprId,
    ) -> Result<[ExprId; 2], ExprId> {
        let (a, b) = (self.ty(then), self.ty(otherwise));
        let common = match (self.types().scalar(a), self.types().scalar(b)) {
            (Some(a), Some(b)) if a.max(b) != Scalar::Bool => Ok(self.unit.types.numeric(a.max(b), lanes)),
            (Some(_), Some(_)) => Err(Mismatch::Kinds),
            _ => self.common_type(a, b),
        };
        let common = common.map_err(|mismatch| self.bad_operands(operation, then, otherwise, mismatch))?;
        if let Some((scalar, width)) =
            self.types().components(common).filter(|&(scalar, width)| (scalar.size(), width) != (mask.size(), lanes))
        {
            let message = format!(
                "a condition of type `{mask}{lanes}` cannot choose between values of type {}",
                self.show(common)
            );
            let error = self.report(&rules::INVALID_CONDITION, operation.span(), message);
            error.help(format!("its lanes must match in number and size, as in `{}{width}`", scalar.signed()));
            return Err(self.invalid(operation.span()));
        }
        Ok([then, otherwise].map(|arm| self.numeric(arm, common)))
    }
}
