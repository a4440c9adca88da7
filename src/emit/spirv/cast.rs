//! Casts. SPIR-V's `bool` is not an integer type and its opaque types are not pointers, so their casts take several
//! instructions.

use spirv::{Op, StorageClass};

use super::types::{Class, Ty, storage};
use super::writer::{Value, Writer};
use crate::ir::{CastOp, Type};

impl Writer<'_> {
    pub fn cast(&mut self, op: CastOp, value: Value, from: Type, to: Type) -> Value {
        let ty = self.ty(to);
        let op = match op {
            _ if value.ty == ty => return value,
            _ if value.ty.class == Class::Object || ty.class == Class::Object => return self.cast_object(value, ty),
            _ if value.ty.class == Class::Bool => return self.widen_bool(value, ty, op == CastOp::SExt),
            CastOp::Trunc if ty.class == Class::Bool => {
                let one = self.literal(value.ty, 1);
                let lowest = self.value(Op::BitwiseAnd, value.ty, (value, one));
                return self.is_nonzero(lowest);
            }
            CastOp::AddrSpaceCast => return self.cast_space(value, from, to),
            CastOp::Trunc | CastOp::ZExt => Op::UConvert,
            CastOp::SExt => Op::SConvert,
            CastOp::FpToUi => Op::ConvertFToU,
            CastOp::FpToSi => Op::ConvertFToS,
            CastOp::UiToFp => Op::ConvertUToF,
            CastOp::SiToFp => Op::ConvertSToF,
            CastOp::FpTrunc | CastOp::FpExt => Op::FConvert,
            CastOp::PtrToInt => Op::ConvertPtrToU,
            CastOp::IntToPtr => Op::ConvertUToPtr,
            CastOp::BitCast => Op::Bitcast,
        };
        self.value(op, ty, value)
    }

    /// Applies a conversion, unless the value has the type already.
    pub fn convert(&mut self, op: Op, value: Value, ty: Ty) -> Value {
        if value.ty == ty { value } else { self.value(op, ty, value) }
    }

    /// 0 for false, and 1 for true. In an integer, true may be -1 instead.
    pub fn widen_bool(&mut self, value: Value, ty: Ty, is_negative: bool) -> Value {
        let bits = match (ty.class, ty.bits) {
            (Class::Bool, _) => return value,
            (Class::Float, 16) => half::f16::ONE.to_bits().into(),
            (Class::Float, 32) => 1f32.to_bits().into(),
            (Class::Float, _) => 1f64.to_bits(),
            _ if is_negative => u64::MAX,
            _ => 1,
        };
        let arms = (self.literal(ty, bits), self.literal(ty, 0));
        self.value(Op::Select, ty, (value, arms))
    }

    /// Whether an integer is not zero.
    pub fn is_nonzero(&mut self, value: Value) -> Value {
        self.compare_with(Op::INotEqual, value, 0)
    }

    pub fn compare_with(&mut self, op: Op, value: Value, bits: u64) -> Value {
        let (ty, other) = (self.bool(value.ty.components), self.literal(value.ty, bits));
        self.value(op, ty, (value, other))
    }

    /// Converts a pointer or an opaque object to an integer, for comparison.
    pub fn comparable(&mut self, value: Value) -> Value {
        match value.ty.class {
            Class::Pointer => self.pointer_bits(value),
            Class::Object => {
                let size = self.size_type();
                self.cast_object(value, size)
            }
            _ => value,
        }
    }

    fn pointer_bits(&mut self, pointer: Value) -> Value {
        let size = self.size_type();
        self.value(Op::ConvertPtrToU, size, pointer)
    }

    /// Only a cast to or from the generic space has an instruction, and that keeps the pointee.
    fn cast_space(&mut self, value: Value, from: Type, to: Type) -> Value {
        use StorageClass::{CrossWorkgroup, Function, Generic, Workgroup};
        let [(_, from_space), (pointee, to_space)] =
            [from, to].map(|ty| self.module.types.pointee(ty).expect("the cast is between pointers"));
        let (ty, pointee) = (self.ty(to), self.ty(pointee));
        let op = match (storage(from_space), storage(to_space)) {
            (Function | Workgroup | CrossWorkgroup, Generic) => Op::PtrCastToGeneric,
            (Generic, Function | Workgroup | CrossWorkgroup) => Op::GenericCastToPtr,
            _ => {
                let bits = self.pointer_bits(value);
                return self.value(Op::ConvertUToPtr, ty, bits);
            }
        };
        let retyped = self.pointer(storage(from_space), pointee);
        let value = self.convert(Op::Bitcast, value, retyped);
        self.value(op, ty, value)
    }

    /// Passes the bits through memory, as `CLK_NULL_EVENT` needs.
    fn cast_object(&mut self, mut value: Value, ty: Ty) -> Value {
        if self.constants.in_initializer {
            return self.unsupported_value("a cast of an opaque object in an initializer", ty);
        }
        let size = self.size_type();
        if value.ty.class == Class::Int {
            value = self.convert(Op::UConvert, value, size);
        }
        let slot = self.temporary(value.ty);
        self.code.op(Op::Store, (slot, value));
        let loaded = if ty.class == Class::Int { size } else { ty };
        let pointer = self.pointer(StorageClass::Function, loaded);
        let slot = self.value(Op::Bitcast, pointer, slot);
        let value = self.value(Op::Load, loaded, slot);
        self.convert(Op::UConvert, value, ty)
    }
}
