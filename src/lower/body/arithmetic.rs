//! Operators on scalars and vectors. Constant operands are folded by `hir::fold`, component by component.

use smallvec::SmallVec;

use super::BodyBuilder;
use crate::hir::{self, BinaryOp, UnaryOp, fold};
use crate::ir::{self, CastOp, Constant, ConstantKind, Flags, Intrinsic, Op, Predicate, Value};
use crate::target::{Abi, Format};
use crate::types::{Scalar, Type};

/// An element type and a component count.
pub type Numeric = (Scalar, u8);

impl BodyBuilder<'_, '_> {
    /// Applies `compute` to each component, if all the operands are constants whose components are of type `from`.
    #[inline]
    pub fn fold<const N: usize>(
        &mut self,
        operands: [Value; N],
        (from, components): Numeric,
        to: Scalar,
        compute: impl Fn(&[hir::Value]) -> Option<hir::Value>,
    ) -> Option<Value> {
        if operands.iter().any(|operand| operand.constant().is_none()) {
            return None;
        }
        let mut results = SmallVec::<[Constant; 16]>::new();
        for component in 0..components {
            let known = operands.iter().map(|&operand| self.known_component(operand, component, from));
            let result = compute(&known.collect::<Option<SmallVec<[_; 2]>>>()?)?;
            results.push(self.parent.number(to, &result));
        }
        Some(self.parent.vector(&results).into())
    }

    fn known_component(&self, value: Value, component: u8, scalar: Scalar) -> Option<hir::Value> {
        match self.parent.module.constants[self.constant_component(value, component)?] {
            ConstantKind::Int(bits) | ConstantKind::Float(bits) => fold::from_bits(scalar, bits),
            _ => None,
        }
    }

    /// A constant with `value` in every component.
    fn uniform(&mut self, value: hir::Value, (scalar, components): Numeric) -> Value {
        let component = self.parent.number(scalar, &value);
        self.splat(component.into(), components)
    }

    /// An operator that is neither a comparison nor logical.
    #[inline]
    pub fn arithmetic(&mut self, op: BinaryOp, numeric: Numeric, left: Value, mut right: Value) -> Value {
        use ir::BinaryOp as Ir;
        let (scalar, components) = numeric;
        if let Some(folded) = self.fold([left, right], numeric, scalar, |x| fold::binary(op, scalar, &x[0], &x[1])) {
            return folded;
        }
        let by_kind = |float, signed, unsigned| match scalar {
            _ if scalar.is_float() => float,
            _ if scalar.is_signed() => signed,
            _ => unsigned,
        };
        let lowered = match op {
            BinaryOp::Add => by_kind(Ir::FAdd, Ir::Add, Ir::Add),
            BinaryOp::Sub => by_kind(Ir::FSub, Ir::Sub, Ir::Sub),
            BinaryOp::Mul => by_kind(Ir::FMul, Ir::Mul, Ir::Mul),
            BinaryOp::Div => by_kind(Ir::FDiv, Ir::SDiv, Ir::UDiv),
            BinaryOp::Rem => by_kind(Ir::SRem, Ir::SRem, Ir::URem),
            BinaryOp::Shl => Ir::Shl,
            BinaryOp::Shr => by_kind(Ir::AShr, Ir::AShr, Ir::LShr),
            BinaryOp::BitAnd => Ir::And,
            BinaryOp::BitOr => Ir::Or,
            _ => Ir::Xor,
        };
        // The count of a shift is taken modulo the width of an element (OpenCL C 6.5.10).
        if op.is_shift() && self.known_int(right).is_none_or(|count| count >= scalar.bits().into()) {
            let mask = self.uniform(hir::Value::Int((scalar.bits() - 1).into()), numeric);
            right = self.arithmetic(BinaryOp::BitAnd, numeric, right, mask);
        }
        // Components of vectors, and types narrower than `int`, wrap around.
        let cannot_overflow = matches!(lowered, Ir::Add | Ir::Sub | Ir::Mul)
            && matches!((scalar, components), (Scalar::Int | Scalar::Long, 1));
        let flags = match scalar {
            _ if scalar.is_float() => self.float_flags,
            _ if cannot_overflow => Flags::NSW,
            _ => Flags::empty(),
        };
        self.ssa.push(Op::Binary(lowered, flags, left, right), self.type_of(left))
    }

    /// As [`Self::arithmetic`], but under `FP_CONTRACT` a sum may fuse with an operand that is written as a product in
    /// the same expression (C99 6.5p8).
    #[inline]
    pub fn contracted(
        &mut self,
        op: BinaryOp,
        numeric: Numeric,
        operands: [Value; 2],
        are_products: [bool; 2],
    ) -> Value {
        if numeric.0.is_float() && self.body.contracts && matches!(op, BinaryOp::Add | BinaryOp::Sub) {
            for side in (0..2).filter(|&side| are_products[side]) {
                if let Some(factors) = self.factors(operands[side], numeric) {
                    return self.fuse(op, numeric, factors, operands[1 - side], side == 0);
                }
            }
        }
        self.arithmetic(op, numeric, operands[0], operands[1])
    }

    /// The factors of a product or of its negation, unless it was folded.
    fn factors(&mut self, product: Value, numeric: Numeric) -> Option<[Value; 2]> {
        match self.definition(product)? {
            Op::Binary(ir::BinaryOp::FMul, _, a, b) => Some([a, b]),
            Op::Binary(ir::BinaryOp::FSub, _, _, negated) => {
                let [a, b] = self.factors(negated, numeric)?;
                Some([self.negate(a, numeric), b])
            }
            _ => None,
        }
    }

    /// Emits a multiply and an add that the runtime may fuse. The product that was emitted before becomes dead code.
    fn fuse(
        &mut self,
        op: BinaryOp,
        numeric: Numeric,
        [mut a, b]: [Value; 2],
        mut c: Value,
        product_is_left: bool,
    ) -> Value {
        let (ty, target) = (self.type_of(a), self.parent.options.target);
        let uses_flags = match target.format {
            // SPIR-V can allow contraction of one instruction only together with all other fast-math flags.
            Format::SpirV => self.float_flags.contains(Flags::FAST),
            // SPIR 1.2 lacks the intrinsic, and on a GPU it would lose the other fast-math flags.
            Format::Bitcode => target.abi == Abi::Spir || self.float_flags.contains(Flags::CONTRACT),
        };
        if uses_flags {
            let flags = self.float_flags | Flags::CONTRACT;
            let product = self.ssa.push(Op::Binary(ir::BinaryOp::FMul, flags, a, b), ty);
            let (left, right) = if product_is_left { (product, c) } else { (c, product) };
            let op = if op == BinaryOp::Add { ir::BinaryOp::FAdd } else { ir::BinaryOp::FSub };
            return self.ssa.push(Op::Binary(op, flags, left, right), ty);
        }
        if op == BinaryOp::Sub {
            let subtracted = if product_is_left { &mut c } else { &mut a };
            *subtracted = self.negate(*subtracted, numeric);
        }
        let function = self.parent.intrinsic(Intrinsic::Fmuladd, [ty; 2]);
        self.emit_call(function, &[a, b, c])
    }

    pub fn negate(&mut self, value: Value, numeric: Numeric) -> Value {
        let scalar = numeric.0;
        self.fold([value], numeric, scalar, |x| fold::unary(UnaryOp::Negate, scalar, &x[0])).unwrap_or_else(|| {
            let zero =
                self.uniform(if scalar.is_float() { hir::Value::Float(-0.0) } else { hir::Value::Int(0) }, numeric);
            self.arithmetic(BinaryOp::Sub, numeric, zero, value)
        })
    }

    pub fn complement(&mut self, value: Value, numeric: Numeric) -> Value {
        let ones = self.uniform(hir::Value::Int(u64::MAX), numeric);
        self.arithmetic(BinaryOp::BitXor, numeric, value, ones)
    }

    /// The result has an `i1` for each component.
    pub fn compare(&mut self, op: BinaryOp, numeric: Numeric, left: Value, right: Value) -> Value {
        use Predicate::*;
        let (scalar, components) = numeric;
        if let Some(folded) =
            self.fold([left, right], numeric, Scalar::Bool, |x| fold::binary(op, scalar, &x[0], &x[1]))
        {
            return folded;
        }
        let [float, signed, unsigned] = match op {
            BinaryOp::Less => [Olt, Slt, Ult],
            BinaryOp::Greater => [Ogt, Sgt, Ugt],
            BinaryOp::LessEqual => [Ole, Sle, Ule],
            BinaryOp::GreaterEqual => [Oge, Sge, Uge],
            BinaryOp::Equal => [Oeq, Eq, Eq],
            _ => [Une, Ne, Ne],
        };
        let integer = if scalar.is_signed() { signed } else { unsigned };
        let op = Op::Compare(if scalar.is_float() { float } else { integer }, left, right);
        self.ssa.push(op, self.parent.vector_type(ir::Type::I1, components))
    }

    pub fn is_nonzero(&mut self, value: Value, numeric: Numeric) -> Value {
        match self.definition(value) {
            _ if numeric.0 == Scalar::Bool => value,
            Some(Op::Cast(CastOp::ZExt, truth)) if self.type_of(truth) == ir::Type::I1 => truth,
            _ => {
                let zero = self.parent.zero(self.type_of(value));
                self.compare(BinaryOp::NotEqual, numeric, value, zero.into())
            }
        }
    }

    /// The result of a comparison, in its type: 1 for true in a scalar, and -1 in each component of a vector.
    pub fn widen_truth(&mut self, truth: Value, ty: Type) -> Value {
        match self.numeric(ty) {
            numeric @ (_, 1) => self.convert_number(truth, Scalar::Bool, numeric),
            // Oclgrind widens a constant vector of `i1` to 1, not -1.
            numeric if truth.constant().is_some() => {
                let ones = self.convert_number(truth, Scalar::Bool, numeric);
                self.negate(ones, numeric)
            }
            _ => self.ssa.push(Op::Cast(CastOp::SExt, truth), self.parent.value_type(ty)),
        }
    }
}
