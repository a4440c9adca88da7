//! Conversions between types.

use super::BodyBuilder;
use super::arithmetic::Numeric;
use crate::hir::{self, Conversion, ExprId, ExprKind, fold};
use crate::ir::{self, CastOp, Op, Value};
use crate::lower::builtins::Callee;
use crate::lower::types::{scalar_type, space_of};
use crate::types::{Opaque, Scalar, Type};

impl BodyBuilder<'_, '_> {
    pub fn convert(&mut self, conversion: Conversion, operand: ExprId, ty: Type) -> Value {
        match conversion {
            Conversion::Decay => return self.decay(operand, ty),
            _ if self.types.is_void(ty) => {
                self.discard(operand);
                return self.void_value();
            }
            _ => {}
        }
        let (value, lowered) = (self.value(operand), self.parent.value_type(ty));
        let (from, to) = (self.numeric(self.ty(operand)), self.numeric(ty));
        match conversion {
            Conversion::Identity | Conversion::Decay | Conversion::ToVoid => value,
            Conversion::Numeric => self.convert_number(value, from.0, to),
            Conversion::Splat if from.0 == Scalar::Bool => {
                let one = self.convert_number(value, Scalar::Bool, (Scalar::Int, 1));
                let minus_one = self.negate(one, (Scalar::Int, 1));
                let component = self.convert_number(minus_one, Scalar::Int, (to.0, 1));
                self.splat(component, to.1)
            }
            Conversion::Splat => self.splat(value, to.1),
            Conversion::Reinterpret => self.reinterpret(value, lowered),
            Conversion::Pointer => self.cast_pointer(value, lowered),
            Conversion::PointerToInt => self.pointer_to_int(value, to.0),
            Conversion::PointerToBool => self.is_nonzero(value, from),
            Conversion::IntToPointer => match self.as_index(value, self.ty(operand)) {
                integer if self.known_int(integer) == Some(0) => self.parent.zero(lowered).into(),
                integer => self.ssa.push(Op::Cast(CastOp::IntToPtr, integer), lowered),
            },
            Conversion::Sampler if self.types.is_sampler(self.ty(operand)) => value,
            Conversion::Sampler => {
                let bits = self.convert_number(value, from.0, (Scalar::UInt, 1));
                self.sampler(bits)
            }
        }
    }

    #[inline]
    pub fn convert_number(&mut self, value: Value, from: Scalar, (to, components): Numeric) -> Value {
        if scalar_type(from) == scalar_type(to) {
            return value;
        }
        if let Some(folded) = self.fold([value], (from, components), to, |x| fold::convert(from, to, &x[0])) {
            return folded;
        }
        let op = match (from.is_float(), to.is_float()) {
            _ if to == Scalar::Bool => return self.is_nonzero(value, (from, components)),
            (false, false) if to.size() < from.size() => CastOp::Trunc,
            (false, false) if from.is_signed() => CastOp::SExt,
            (false, false) => CastOp::ZExt,
            (false, true) if from.is_signed() => CastOp::SiToFp,
            (false, true) => CastOp::UiToFp,
            (true, false) if to.is_signed() => CastOp::FpToSi,
            (true, false) => CastOp::FpToUi,
            (true, true) if to < from => CastOp::FpTrunc,
            (true, true) => CastOp::FpExt,
        };
        self.ssa.push(Op::Cast(op, value), self.parent.vector_type(scalar_type(to), components))
    }

    /// Converts an integer of type `ty` to the width of a pointer.
    #[inline]
    pub fn as_index(&mut self, value: Value, ty: Type) -> Value {
        let from = self.numeric(ty).0;
        match self.known_int(value) {
            Some(bits) => self.parent.size_constant(from.wrap(bits)).into(),
            None => self.convert_number(value, from, (self.parent.size_scalar(), 1)),
        }
    }

    pub fn pointer_to_int(&mut self, pointer: Value, to: Scalar) -> Value {
        let size = self.parent.size_scalar();
        let integer = self.ssa.push(Op::Cast(CastOp::PtrToInt, pointer), scalar_type(size));
        self.convert_number(integer, size, (to, 1))
    }

    /// Casts a pointer to another pointee type, another address space, or both.
    pub fn cast_pointer(&mut self, mut pointer: Value, to: ir::Type) -> Value {
        if self.parent.is_null(pointer) {
            return self.parent.zero(to).into();
        }
        for (op, ty) in self.parent.pointer_casts(self.type_of(pointer), to) {
            pointer = self.ssa.push(Op::Cast(op, pointer), ty);
        }
        pointer
    }

    /// The bits of `value` as the type `to`.
    fn reinterpret(&mut self, value: Value, to: ir::Type) -> Value {
        let (from, types) = (self.type_of(value), &self.parent.module.types);
        let (op, operand) = match (types.components(from), types.components(to)) {
            _ if from == to => return value,
            _ if types.pointee(from).is_some() => {
                let integer = self.ssa.push(Op::Cast(CastOp::PtrToInt, value), self.parent.pointer_bits(from));
                return self.reinterpret(integer, to);
            }
            ((ir::Type::I1, _), _) => {
                let byte = self.convert_number(value, Scalar::Bool, (Scalar::UChar, 1));
                return self.reinterpret(byte, to);
            }
            // A vector has the size of one whose component count is the next power of two.
            ((_, old), (_, new)) if old != new && !old.is_power_of_two() => {
                let padded = self.resize(value, old.next_power_of_two());
                return self.reinterpret(padded, to);
            }
            ((_, old), (element, new)) if old != new && !new.is_power_of_two() => {
                let padded = self.parent.vector_type(element, new.next_power_of_two());
                let padded = self.reinterpret(value, padded);
                return self.resize(padded, new);
            }
            _ if types.pointee(to).is_some() => {
                (CastOp::IntToPtr, self.reinterpret(value, self.parent.pointer_bits(to)))
            }
            (_, (ir::Type::I1, _)) => (CastOp::Trunc, self.reinterpret(value, ir::Type::I8)),
            _ => (CastOp::BitCast, value),
        };
        self.ssa.push(Op::Cast(op, operand), to)
    }

    fn decay(&mut self, array: ExprId, ty: Type) -> Value {
        let lowered = self.parent.value_type(ty);
        // Runtimes read the format of `printf` at build time, from a constant address.
        if let ExprKind::String(string) = self.body.exprs[array].kind {
            let start = hir::Address { base: hir::Base::String(string), offset: 0 };
            return self.parent.address_constant(start, Some(Type::CHAR), lowered).into();
        }
        let (whole, zero) = (self.memory_of(array), self.parent.size_constant(0));
        let first = self.element(whole, self.ty(array), zero.into());
        self.cast_pointer(first.pointer, lowered)
    }

    /// The sampler that an `i32` describes.
    pub fn sampler(&mut self, bits: Value) -> Value {
        if self.parent.is_khronos() {
            return bits;
        }
        let ty = self.parent.value_type(Type::opaque(Opaque::Sampler));
        self.call_runtime("__translate_sampler_initializer", Callee::Sampler, ty, &[bits])
    }

    pub fn global_sampler(&mut self, id: hir::GlobalId) -> Value {
        let global = &self.parent.unit.globals[id];
        let bits = match global.initializer.as_deref() {
            Some(&hir::Value::Int(bits)) => self.int32(bits as u32),
            _ => {
                let pointer = self.parent.global(id).into();
                self.load(self.address(pointer, Type::INT, space_of(global.ty)), Type::INT)
            }
        };
        self.sampler(bits)
    }
}
