//! The unary arithmetic operators and the binary operators (C99 6.5.3.3 and 6.5.5 to 6.5.14, OpenCL C 6.5.1 to 6.5.10).

use super::Operator;
use crate::hir::{BinaryOp, Conversion, ExprId, ExprKind, UnaryOp, fold};
use crate::sema::{Sema, warnings};
use crate::source::{SourceLoc, Span};
use crate::syntax::ast;
use crate::target::Version;
use crate::types::{Kind, Opaque, OperandMismatch, Scalar, Type};

impl Sema<'_> {
    /// The value of an operand. An atomic object is not loaded, so that the operator rejects it (OpenCL C 6.15.12.10).
    #[inline]
    pub(super) fn operand(&mut self, id: ast::ExprId) -> ExprId {
        let operand = self.expression(id);
        if matches!(self.kind(self.ty(operand)), Kind::Atomic(_)) { operand } else { self.lvalue_conversion(operand) }
    }

    /// Before OpenCL C 1.2, `!`, `&&` and `||` take no floating-point operand.
    pub(super) fn is_unavailable_logical_operand(&self, ty: Type) -> bool {
        self.options.version < Version::V1_2 && self.types().components(ty).is_some_and(|(it, _)| it.is_float())
    }

    /// The type of a comparison or logical operation on `operand`: `int`, or a signed integer vector (OpenCL C 6.5.4).
    fn truth_type(&mut self, operand: Type) -> Type {
        match self.kind(operand) {
            Kind::Vector(element, count) => self.unit.types.numeric(element.signed(), count),
            _ => Type::INT,
        }
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: ast::ExprId, span: Span) -> ExprId {
        let operand = self.operand(operand);
        let ty = self.ty(operand);
        let result = match (op, self.types().components(ty)) {
            _ if ty.is_error() => None,
            (UnaryOp::Not, _) if self.is_unavailable_logical_operand(ty) => None,
            (UnaryOp::Not, _) if self.types().is_scalar(ty) || self.types().is_vector(ty) => Some(self.truth_type(ty)),
            (UnaryOp::Not, _) | (_, None) => None,
            (UnaryOp::Complement, Some((element, _))) if element.is_float() => None,
            (_, Some((scalar, 1))) if scalar.promoted() != scalar => Some(Type::INT),
            (_, Some(_)) => Some(ty.unqualified()),
        };
        let Some(result) = result else { return self.invalid_operand(&op.to_string(), operand, span) };
        let operand = if op == UnaryOp::Not { operand } else { self.convert_arithmetic(operand, result) };
        // A negative number becomes one literal.
        let literal = self.expr(operand).literal_value().zip(self.types().scalar(self.ty(operand)));
        let folded = literal.and_then(|(value, scalar)| fold::unary(op, scalar, &value)?.literal());
        self.add_expr(folded.unwrap_or(ExprKind::Unary(op, operand)), result, span)
    }

    pub(super) fn binary(&mut self, op: BinaryOp, at: SourceLoc, syntax: [ast::ExprId; 2], span: Span) -> ExprId {
        let operands = [self.operand(syntax[0]), self.operand(syntax[1])];
        self.binary_operation(op, Operator::binary(op, at, syntax), operands, span)
    }

    /// Not inlined, so that each operator of a long chain takes little stack.
    #[inline(never)]
    fn binary_operation(&mut self, op: BinaryOp, operator: Operator, operands: [ExprId; 2], span: Span) -> ExprId {
        let ([left, right], [a, b]) = (operands, operands.map(|operand| self.ty(operand)));
        self.warnings().binary_operation(op, operator.at, operator.operands, operands);
        if op.is_logical() {
            if self.is_unavailable_logical_operand(a) || self.is_unavailable_logical_operand(b) {
                return self.invalid_operands(operator, operands, OperandMismatch::InvalidType);
            }
            // Each scalar operand is compared with zero in its own type.
            if self.types().is_scalar(a) && self.types().is_scalar(b) {
                let ty = if a.is_error() || b.is_error() { Type::ERROR } else { Type::INT };
                return self.add_expr(ExprKind::Binary(op, left, right), ty, span);
            }
        }
        match self.arithmetic_operand_type(op, a, b) {
            Ok(common) => {
                let (left, right) = (self.convert_operand(left, common), self.convert_operand(right, common));
                let ty = if op.is_comparison() || op.is_logical() { self.truth_type(common) } else { common };
                self.add_expr(ExprKind::Binary(op, left, right), ty, span)
            }
            Err(mismatch) => self
                .pointer_operation(op, operator, operands, span)
                .unwrap_or_else(|| self.invalid_operands(operator, operands, mismatch)),
        }
    }

    /// The type to which `op` converts two arithmetic operands.
    #[inline]
    pub(super) fn arithmetic_operand_type(&self, op: BinaryOp, a: Type, b: Type) -> Result<Type, OperandMismatch> {
        let (Some((left, count)), Some((right, right_count))) =
            (self.types().components(a), self.types().components(b))
        else {
            return Err(OperandMismatch::InvalidType);
        };
        let requires_integers = op.is_bitwise() || op.is_shift() || op == BinaryOp::Rem;
        if requires_integers && (left.is_float() || right.is_float()) {
            return Err(OperandMismatch::InvalidType);
        }
        // A shift has the promoted type of its left operand (OpenCL C 6.5.10).
        match op.is_shift() {
            false => self.types().common_arithmetic_type(a, b),
            true if right_count != 1 && right_count != count => Err(OperandMismatch::InvalidType),
            true if count == 1 && left < Scalar::Int => Ok(Type::INT),
            true => Ok(a.unqualified()),
        }
    }

    /// Pointer arithmetic (C99 6.5.6), and comparisons of pointers (6.5.8, 6.5.9), queues and events.
    fn pointer_operation(
        &mut self,
        op: BinaryOp,
        operator: Operator,
        operands: [ExprId; 2],
        span: Span,
    ) -> Option<ExprId> {
        let ([left, right], [a, b]) = (operands, operands.map(|operand| self.ty(operand)));
        match (op, self.types().pointee(a), self.types().pointee(b)) {
            (BinaryOp::Add | BinaryOp::Sub, Some(_), None) if self.types().is_integer(b) => {
                Some(self.pointer_offset(op, left, right, span))
            }
            (BinaryOp::Add, None, Some(_)) if self.types().is_integer(a) => {
                Some(self.pointer_offset(op, right, left, span))
            }
            (BinaryOp::Sub, Some(x), Some(y)) if self.types().compatible(x.unqualified(), y.unqualified()) => {
                let common = self.unit.types.composite_pointer(a, b)?;
                self.require_complete_pointee(common, span);
                let [left, right] = operands.map(|operand| self.convert_pointer(operand, common));
                Some(self.add_expr(ExprKind::PointerDifference(left, right), Type::PTRDIFF, span))
            }
            _ if op.is_comparison() => {
                let [left, right] = self.comparison_operands(op, operator, operands)?;
                Some(self.add_expr(ExprKind::Binary(op, left, right), Type::INT, span))
            }
            _ => None,
        }
    }

    fn pointer_offset(&mut self, op: BinaryOp, pointer: ExprId, count: ExprId, span: Span) -> ExprId {
        let ty = self.ty(pointer).unqualified();
        self.require_complete_pointee(ty, span);
        self.add_expr(ExprKind::PointerOffset(op, pointer, count), ty, span)
    }

    /// For pointer arithmetic. As in GNU C, a `void` pointer counts in bytes.
    pub(super) fn require_complete_pointee(&mut self, pointer: Type, span: Span) {
        if let Some(pointee) = self.types().pointee(pointer).filter(|&pointee| !self.types().is_void(pointee)) {
            self.require_complete(pointee, span, "arithmetic on a pointer to");
        }
    }

    fn comparison_operands(&mut self, op: BinaryOp, operator: Operator, operands: [ExprId; 2]) -> Option<[ExprId; 2]> {
        let ([left, right], [a, b]) = (operands, operands.map(|operand| self.ty(operand)));
        let is_equality = matches!(op, BinaryOp::Equal | BinaryOp::NotEqual);
        match (self.kind(a), self.kind(b)) {
            (Kind::Opaque(Opaque::Queue | Opaque::DeviceEvent), _) if is_equality && self.types().same(a, b) => {
                Some(operands)
            }
            (Kind::Opaque(Opaque::Queue), _) if self.is_null_pointer_constant(right) => {
                Some([left, self.add_null(right, a)])
            }
            (_, Kind::Opaque(Opaque::Queue)) if self.is_null_pointer_constant(left) => {
                Some([self.add_null(left, b), right])
            }
            _ => self.convert_to_composite_pointer(operator, operands),
        }
    }

    /// Gives one pointer type to the operands of a comparison, or to the last two of `?:`.
    pub(super) fn convert_to_composite_pointer(
        &mut self,
        operator: Operator,
        operands: [ExprId; 2],
    ) -> Option<[ExprId; 2]> {
        let ([left, right], [a, b]) = (operands, operands.map(|operand| self.ty(operand)));
        let (ty, has_integer) = match (self.types().pointee(a), self.types().pointee(b)) {
            (Some(_), _) if self.is_null_pointer_constant(right) => return Some([left, self.add_null(right, a)]),
            (_, Some(_)) if self.is_null_pointer_constant(left) => return Some([self.add_null(left, b), right]),
            (Some(x), Some(y)) if self.types().compatible_pointees(x, y) => {
                let ty = self.unit.types.composite_pointer(a, b)?;
                return Some(operands.map(|operand| self.convert_pointer(operand, ty)));
            }
            (Some(_), Some(_)) => (self.unit.types.composite_pointer(a, b)?, false),
            (Some(_), None) if self.types().is_integer(b) => (a, true),
            (None, Some(_)) if self.types().is_integer(a) => (b, true),
            _ => return None,
        };
        let (rule, problem) = match (operator.op, has_integer) {
            (Some(_), false) => (&warnings::DISTINCT_POINTERS, "comparison of incompatible pointer types"),
            (Some(_), true) => (&warnings::POINTER_INTEGER_COMPARE, "comparison of a pointer and an integer"),
            (None, false) => (&warnings::POINTER_TYPE_MISMATCH, "incompatible pointer types in `?:`"),
            (None, true) => (&warnings::CONDITIONAL_TYPE_MISMATCH, "a pointer and an integer in `?:`"),
        };
        let message = format!("{problem}: {} and {}", self.show_type_of(left), self.show_type_of(right));
        self.report(rule, operator.span(), message);
        Some(operands.map(|operand| match self.types().is_integer(self.ty(operand)) {
            true => self.add_conversion(Conversion::IntToPointer, operand, ty),
            false => self.convert_pointer(operand, ty),
        }))
    }
}
