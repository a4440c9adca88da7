//! Assignment (C99 6.5.16, OpenCL C 6.5.15), and `++` and `--` (C99 6.5.2.4 and 6.5.3.1, OpenCL C 6.5.3).

use super::{ConversionContext, Operator};
use crate::hir::{BinaryOp, ExprId, ExprKind, LocalFlags};
use crate::sema::{Sema, rules};
use crate::source::{SourceLoc, Span};
use crate::syntax::ast::{self, Ident};
use crate::types::{Kind, OperandMismatch, Scalar, Space, Type};

impl Sema<'_> {
    /// `op` is absent for a simple assignment.
    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        at: SourceLoc,
        syntax: [ast::ExprId; 2],
        span: Span,
    ) -> ExprId {
        let operator = Operator::assignment(op, at, syntax);
        let lvalue = match self.ast.exprs[syntax[0]] {
            // Assigning to a variable does not count as reading it.
            ast::Expr { kind: ast::ExprKind::Name(symbol), span } if op.is_none() => {
                self.identifier(Ident { symbol, span }, LocalFlags::empty())
            }
            _ => self.expression(syntax[0]),
        };
        let value = self.operand(syntax[1]);
        let ty = self.ty(lvalue);
        if ty.is_error() {
            return self.error_expr(span);
        }
        // OpenCL C 6.11 (b) and 6.15.12.10.
        let is_atomic = |id| matches!(self.kind(self.ty(id)), Kind::Atomic(_));
        if self.types().is_restricted(ty) || is_atomic(lvalue) || is_atomic(value) {
            return self.invalid_operands(operator, [lvalue, value], OperandMismatch::InvalidType);
        }
        if !self.require_modifiable(lvalue, at.spanning(1)) {
            return self.error_expr(span);
        }
        let Some(op) = op else {
            self.warnings().self_assignment(lvalue, value, at);
            let value = self.assignment_conversion(value, ty, ConversionContext::Assignment);
            return self.add_expr(ExprKind::Assign(lvalue, value), ty.unqualified(), span);
        };
        self.warnings().division_by_zero(op, at, value);
        match self.compound_operand(op, ty, value, span) {
            Ok(value) => {
                self.add_expr(ExprKind::CompoundAssign { op, is_postfix: false, lvalue, value }, ty.unqualified(), span)
            }
            Err(mismatch) => self.invalid_operands(operator, [lvalue, value], mismatch),
        }
    }

    /// Converts the right operand of `op=` to the type in which the operation is done (C99 6.5.16.2).
    fn compound_operand(
        &mut self,
        op: BinaryOp,
        left: Type,
        value: ExprId,
        span: Span,
    ) -> Result<ExprId, OperandMismatch> {
        let is_additive = matches!(op, BinaryOp::Add | BinaryOp::Sub);
        if is_additive && self.types().pointee(left).is_some() && self.types().is_integer(self.ty(value)) {
            self.require_complete_pointee(left, span);
            return Ok(value);
        }
        let common = self.arithmetic_operand_type(op, left, self.ty(value))?;
        if self.types().is_vector(common) != self.types().is_vector(left) {
            return Err(OperandMismatch::InvalidType);
        }
        Ok(self.convert_operand(value, common))
    }

    pub(super) fn increment_or_decrement(
        &mut self,
        op: BinaryOp,
        is_postfix: bool,
        operand: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let lvalue = self.expression(operand);
        let ty = self.ty(lvalue);
        let type_of_one = match (self.kind(ty), self.types().scalar(ty)) {
            (_, Some(scalar)) => Type::scalar(scalar.promoted()),
            (Kind::Vector(element, _), _) if element.is_integer() => ty,
            (Kind::Pointer(_), _) => {
                self.require_complete_pointee(ty, span);
                Type::INT
            }
            _ => return self.invalid_operand(&format!("{op}{op}"), lvalue, span),
        };
        if !self.require_modifiable(lvalue, span) {
            return self.error_expr(span);
        }
        let one = self.add_integer(1, Type::INT, span);
        let value = self.convert_arithmetic(one, type_of_one);
        self.add_expr(ExprKind::CompoundAssign { op, is_postfix, lvalue, value }, ty.unqualified(), span)
    }

    /// Whether `id` is a modifiable lvalue (C99 6.3.2.1). Records the modification if so, and reports it at `at` if not.
    pub fn require_modifiable(&mut self, id: ExprId, at: Span) -> bool {
        let expr = self.expr(id);
        let object = self.expr(self.frame.body.base_object(id, self.unit)).kind;
        let target = match self.kind(expr.ty) {
            _ if !expr.is_lvalue() => "an rvalue",
            // OpenCL C 6.14.3.
            _ if self.is_captured(id) => "a block's captured variable",
            // OpenCL C 6.7.3.
            _ if expr.ty.space() == Some(Space::Constant) => "an object in the `constant` address space",
            _ if expr.ty.is_const() => "a `const` object",
            Kind::Array(..) => "an array",
            Kind::Record(_) if self.tags.has_const_member(expr.ty, self.types()) => "an object with a `const` member",
            Kind::Scalar(Scalar::Half) if !self.require_half(at, "storing a `half`") => return false,
            Kind::Void | Kind::Record(_) | Kind::Enum(_) if !self.require_complete(expr.ty, at, "assignment to") => {
                return false;
            }
            // OpenCL C 6.3.7.
            _ if self.has_duplicate_components(id) => "a swizzle with duplicate components",
            _ => {
                if let ExprKind::Local(local) = object {
                    self.frame.body.locals[local].flags |= LocalFlags::ASSIGNED;
                    self.frame.modified.extend(matches!(expr.kind, ExprKind::Local(_)).then_some(local));
                }
                return true;
            }
        };
        let declaration = match object {
            ExprKind::Local(id) => self.frame.body.locals[id].span,
            ExprKind::Global(id) => self.unit.globals[id].span,
            _ => Span::NONE,
        };
        let ty = format!("this has the type {}", self.show(expr.ty));
        self.report(&rules::NOT_ASSIGNABLE, at, format!("cannot assign to {target}"))
            .label(expr.span, ty)
            .label(declaration, "declared here");
        false
    }
}
