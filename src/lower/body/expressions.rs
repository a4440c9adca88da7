//! Expressions, evaluated for their value or only for their side effects.

use super::BodyBuilder;
use super::arithmetic::Numeric;
use super::lvalues::Storage;
use crate::base::{Id, List};
use crate::hir::{self, BinaryOp, ExprId, ExprKind, UnaryOp};
use crate::ir::{self, Op, Value};
use crate::lower::types::scalar_type;
use crate::types::{Kind, Scalar, Type};

impl BodyBuilder<'_, '_> {
    /// Evaluates an expression whose value is not wanted.
    pub fn discard(&mut self, id: ExprId) {
        let expr = &self.body.exprs[id];
        let is_read = !expr.is_lvalue() || (expr.ty.is_volatile() && !self.types.is_void(expr.ty));
        if is_read && !self.types.is_aggregate(expr.ty) {
            self.value(id);
        } else if !matches!(expr.kind, ExprKind::Global(_) | ExprKind::String(_)) {
            self.lvalue(id);
        }
    }

    /// The value of an expression that is not an aggregate.
    #[inline]
    pub fn value(&mut self, id: ExprId) -> Value {
        if self.parent.is_for_analysis() { self.value_with_span(id) } else { self.evaluate(id) }
    }

    /// The leaves, which are most nodes, do without the large stack frame of [`Self::evaluate_operation`].
    pub fn evaluate(&mut self, id: ExprId) -> Value {
        let expr = &self.body.exprs[id];
        match expr.kind {
            ExprKind::Local(local) => {
                let root = self.local(local);
                self.read_storage(root, expr.ty)
            }
            ExprKind::Int(bits)
                if let Kind::Scalar(scalar) = self.types.kind(expr.ty)
                    && scalar.is_integer() =>
            {
                self.parent.int(scalar_type(scalar), bits.get()).into()
            }
            _ => self.evaluate_operation(id),
        }
    }

    #[inline(never)]
    fn evaluate_operation(&mut self, id: ExprId) -> Value {
        let hir::Expr { kind, ty, .. } = self.body.exprs[id];
        match kind {
            ExprKind::Int(bits) => self.literal(hir::Value::Int(bits.get()), ty),
            ExprKind::Float(bits) => self.literal(hir::Value::Float(bits.float()), ty),
            ExprKind::Null | ExprKind::Error | ExprKind::Aggregate(_) => self.literal(hir::Value::Null, ty),
            ExprKind::Global(global) if self.types.is_sampler(ty) => self.global_sampler(global),
            ExprKind::String(_)
            | ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::CompoundLiteral(..)
            | ExprKind::Deref(_)
            | ExprKind::Index(..)
            | ExprKind::Field(..)
            | ExprKind::Swizzle(..)
            | ExprKind::Component(..) => self.read_expr(id),
            ExprKind::AddressOf(lvalue) => self.address_of(lvalue, ty),
            ExprKind::Convert(conversion, operand) => self.convert(conversion, operand, ty),
            ExprKind::Unary(op, operand) => self.unary(op, operand, ty),
            ExprKind::Binary(op, left, right) if op.is_logical() => self.logical(op, left, right, ty),
            ExprKind::Binary(op, left, right) => self.binary(op, left, right, ty),
            ExprKind::PointerOffset(op, pointer, count) => {
                let (pointer, steps) = (self.value(pointer), self.value(count));
                self.offset(op, pointer, steps, self.ty(count))
            }
            ExprKind::PointerDifference(left, right) => self.pointer_difference(left, right),
            ExprKind::Assign(lvalue, value) => self.assign(lvalue, value),
            ExprKind::CompoundAssign { op, is_postfix, lvalue, value } => {
                self.compound_assign(op, is_postfix, lvalue, value)
            }
            ExprKind::Conditional(condition, then, otherwise) => self.conditional(condition, then, otherwise, ty),
            ExprKind::Comma(_) | ExprKind::StatementExpr(..) => match self.evaluate_until_last(id) {
                Some(last) if !self.types.is_void(ty) => self.value(last),
                last => {
                    last.into_iter().for_each(|last| self.discard(last));
                    self.void_value()
                }
            },
            ExprKind::Vector(parts) => self.vector(parts, ty),
            ExprKind::Call(..) | ExprKind::Builtin(..) | ExprKind::CallBlock(..) => self.call(id, None),
            ExprKind::Intrinsic(intrinsic, arguments) => self.intrinsic(intrinsic, arguments, id),
            ExprKind::Block(function, captures) => self.block_literal(function, captures),
        }
    }

    /// Evaluates what precedes the expression that gives a comma or statement expression its value.
    pub fn evaluate_until_last(&mut self, id: ExprId) -> Option<ExprId> {
        match self.body.exprs[id].kind {
            ExprKind::Comma(list) => {
                let (&last, others) = self.body.expr_lists[list].split_last()?;
                others.iter().for_each(|&other| self.discard(other));
                Some(last)
            }
            ExprKind::StatementExpr(statements, last) => {
                self.statements(statements);
                last
            }
            _ => Some(id),
        }
    }

    pub fn values(&mut self, list: List<ExprId>) -> smallvec::SmallVec<[Value; 8]> {
        self.body.expr_lists[list].iter().map(|&id| self.value(id)).collect()
    }

    #[inline]
    fn literal(&mut self, value: hir::Value, ty: Type) -> Value {
        match (self.types.scalar(ty), &value) {
            (Some(scalar), _) => {
                if scalar.is_float() {
                    // This records the use of `double` or `half`.
                    self.parent.memory_type(ty);
                }
                self.parent.number(scalar, &value).into()
            }
            (_, &hir::Value::Int(bits)) if self.types.is_sampler(ty) => {
                let bits = self.int32(bits as u32);
                self.sampler(bits)
            }
            _ => self.parent.constant(&value, ty).into(),
        }
    }

    /// The arithmetic type of an operand of type `ty`. Pointers and opaque values compare as unsigned.
    #[inline]
    pub fn numeric(&self, ty: Type) -> Numeric {
        self.parent.components(ty).unwrap_or((Scalar::ULong, 1))
    }

    /// Whether a scalar condition holds, as an `i1`.
    pub fn truth(&mut self, id: ExprId) -> Value {
        let value = self.value(id);
        self.is_nonzero(value, self.numeric(self.ty(id)))
    }

    fn unary(&mut self, op: UnaryOp, operand: ExprId, ty: Type) -> Value {
        let (value, numeric) = (self.value(operand), self.numeric(self.ty(operand)));
        match op {
            UnaryOp::Plus => value,
            UnaryOp::Negate => self.negate(value, numeric),
            UnaryOp::Complement => self.complement(value, numeric),
            // Oclgrind miscomputes `xor` on a vector of `i1`.
            UnaryOp::Not if numeric.1 > 1 => {
                let zero = self.parent.zero(self.type_of(value)).into();
                let is_zero = self.compare(BinaryOp::Equal, numeric, value, zero);
                self.widen_truth(is_zero, ty)
            }
            UnaryOp::Not => {
                let is_nonzero = self.is_nonzero(value, numeric);
                let is_zero = self.complement(is_nonzero, (Scalar::Bool, 1));
                self.widen_truth(is_zero, ty)
            }
        }
    }

    fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, ty: Type) -> Value {
        let (operands, numeric) = ([self.value(left), self.value(right)], self.numeric(self.ty(left)));
        if op.is_comparison() {
            let truth = self.compare(op, numeric, operands[0], operands[1]);
            return self.widen_truth(truth, ty);
        }
        self.contracted(op, numeric, operands, [self.is_product(left), self.is_product(right)])
    }

    #[inline]
    fn is_product(&self, id: ExprId) -> bool {
        match self.body.exprs[id].kind {
            ExprKind::Unary(UnaryOp::Negate | UnaryOp::Plus, operand) => self.is_product(operand),
            kind => matches!(kind, ExprKind::Binary(BinaryOp::Mul, ..)),
        }
    }

    fn logical(&mut self, op: BinaryOp, left: ExprId, right: ExprId, ty: Type) -> Value {
        if let numeric @ (_, 2..) = self.numeric(ty) {
            let [left, right] = [left, right].map(|operand| {
                let truth = self.truth(operand);
                self.widen_truth(truth, ty)
            });
            let op = if op == BinaryOp::And { BinaryOp::BitAnd } else { BinaryOp::BitOr };
            return self.arithmetic(op, numeric, left, right);
        }
        let (result, end) = (self.ssa.variable(ir::Type::I1), self.ssa.block());
        let decided = self.boolean(op == BinaryOp::Or);
        self.ssa.write(result, decided);
        let undecided = self.branch_if_decided(op, left, end);
        self.ssa.resume(undecided);
        if self.ssa.is_open() {
            let truth = self.truth(right);
            self.ssa.write(result, truth);
        }
        self.ssa.resume(end);
        let truth = self.ssa.read(result);
        self.widen_truth(truth, ty)
    }

    fn conditional(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId, ty: Type) -> Value {
        if self.types.is_void(ty) {
            self.if_else(condition, then, otherwise, Self::discard);
            return self.void_value();
        }
        let (lowered, (scalar, components)) = (self.parent.value_type(ty), self.numeric(self.ty(condition)));
        if components > 1 {
            let mask = self.value(condition);
            let zero = self.parent.zero(self.type_of(mask)).into();
            let has_top_bit = self.compare(BinaryOp::Less, (scalar.signed(), components), mask, zero);
            let op = Op::Select(has_top_bit, self.value(then), self.value(otherwise));
            return self.ssa.push(op, lowered);
        }
        if self.types.scalar(ty).is_some() && self.is_trivial(then) && self.is_trivial(otherwise) {
            let (truth, then, otherwise) = (self.truth(condition), self.value(then), self.value(otherwise));
            return match self.known_int(truth) {
                Some(bit) => [otherwise, then][bit as usize],
                None => self.ssa.push(Op::Select(truth, then, otherwise), lowered),
            };
        }
        let result = self.ssa.variable(lowered);
        self.ssa.write(result, self.parent.undef(lowered).into());
        self.if_else(condition, then, otherwise, |this, arm| {
            let value = this.value(arm);
            this.ssa.write(result, value);
        });
        self.ssa.read(result)
    }

    /// Whether evaluating an expression emits no instruction.
    fn is_trivial(&self, id: ExprId) -> bool {
        match self.body.exprs[id].kind {
            ExprKind::Local(local) => {
                matches!(self.locals[local.index()], Some(Storage::Value(_) | Storage::Variable(_)))
            }
            kind => matches!(kind, ExprKind::Int(_) | ExprKind::Float(_)),
        }
    }

    /// Runs `evaluate` on the arm that a scalar condition picks.
    pub fn if_else(
        &mut self,
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
        evaluate: impl Fn(&mut Self, ExprId),
    ) {
        let [then_block, else_block, end] = [(); 3].map(|()| self.ssa.block());
        self.branch_on(condition, then_block, else_block);
        for (block, arm) in [(then_block, then), (else_block, otherwise)] {
            self.ssa.resume(block);
            if self.ssa.is_open() {
                evaluate(self, arm);
                self.jump(end);
            }
        }
        self.ssa.resume(end);
    }

    fn assign(&mut self, target: ExprId, value: ExprId) -> Value {
        let (value, lvalue) = (self.value(value), self.lvalue(target));
        self.ssa.set_span(self.body.exprs[target].span);
        self.write(&lvalue, value);
        value
    }

    fn compound_assign(&mut self, op: BinaryOp, is_postfix: bool, target: ExprId, operand: ExprId) -> Value {
        let (value, lvalue) = (self.value(operand), self.lvalue(target));
        self.ssa.set_span(self.body.exprs[target].span);
        let old = self.read(&lvalue);
        let new = if self.types.pointee(self.ty(target)).is_some() {
            self.offset(op, old, value, self.ty(operand))
        } else {
            let ((stored, _), numeric) = (self.numeric(self.ty(target)), self.numeric(self.ty(operand)));
            let widened = self.convert_number(old, stored, numeric);
            let result = self.contracted(op, numeric, [widened, value], [false, self.is_product(operand)]);
            self.convert_number(result, numeric.0, (stored, numeric.1))
        };
        self.write(&lvalue, new);
        if is_postfix { old } else { new }
    }

    /// `pointer` moved by `count` elements, forward for `Add` and back for `Sub`.
    fn offset(&mut self, op: BinaryOp, pointer: Value, count: Value, count_type: Type) -> Value {
        let mut count = self.as_index(count, count_type);
        if op == BinaryOp::Sub {
            count = self.negate(count, (self.parent.size_scalar(), 1));
        }
        self.offset_pointer(pointer, count)
    }

    fn pointer_difference(&mut self, left: ExprId, right: ExprId) -> Value {
        let (scalar, element) = (self.parent.size_scalar(), self.types.pointee(self.ty(left)));
        let [left, right] = [left, right].map(|pointer| {
            let pointer = self.value(pointer);
            self.pointer_to_int(pointer, scalar)
        });
        let bytes = self.arithmetic(BinaryOp::Sub, (scalar, 1), left, right);
        match element.map_or(0, |element| self.types.size(element)) {
            0 | 1 => bytes,
            size => {
                let op =
                    Op::Binary(ir::BinaryOp::SDiv, ir::Flags::EXACT, bytes, self.parent.size_constant(size).into());
                self.ssa.push(op, self.type_of(bytes))
            }
        }
    }
}
