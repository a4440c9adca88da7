//! Math, conversions and dot products.

use spirv::{Capability, Decoration, FPRoundingMode, Op, OpenclStd100Op, PackedVectorFormat};

use super::Call;
use crate::emit::spirv::body::Values;
use crate::emit::spirv::section::Each;
use crate::emit::spirv::types::Class;
use crate::emit::spirv::writer::{Value, Writer};
use crate::ir::Sign;

impl Writer<'_> {
    pub(super) fn component_wise(&mut self, call: &Call<'_>, op: OpenclStd100Op) -> Value {
        let arguments: Values = call.arguments.iter().map(|&value| self.splat(value, call.result.components)).collect();
        self.standard(op, call.result, Each(arguments))
    }

    pub(super) fn sign_bits(&mut self, call: &Call<'_>, op: Op) -> Value {
        let negative = self.compare_with(Op::SLessThan, call.arguments[0], 0);
        if negative.ty.components == 1 {
            self.widen_bool(negative, call.result, false)
        } else {
            self.test(op, call, negative)
        }
    }

    pub(super) fn conversion(&mut self, call: &Call<'_>, saturates: bool, rounding: Option<FPRoundingMode>) -> Value {
        let (value, ty) = (call.arguments[0], call.result);
        let narrows = ty.bits < value.ty.bits;
        let (op, saturates) = match (call.signs[0], call.result_sign) {
            (Sign::None, Sign::None) => (Op::FConvert, false),
            (Sign::None, Sign::Signed) => (Op::ConvertFToS, saturates),
            (Sign::None, Sign::Unsigned) => (Op::ConvertFToU, saturates),
            (Sign::Signed, Sign::None) => (Op::ConvertSToF, false),
            (Sign::Unsigned, Sign::None) => (Op::ConvertUToF, false),
            (Sign::Signed, Sign::Unsigned) if saturates => return self.value(Op::SatConvertSToU, ty, value),
            (Sign::Unsigned, Sign::Signed) if saturates => return self.value(Op::SatConvertUToS, ty, value),
            (Sign::Signed, _) => (Op::SConvert, saturates && narrows),
            (Sign::Unsigned, _) => (Op::UConvert, saturates && narrows),
        };
        if value.ty == ty {
            return value;
        }
        let result = self.value(op, ty, value);
        if saturates {
            self.decorate(result.id, Decoration::SaturatedConversion, ());
        }
        if let Some(mode) = rounding.filter(|_| ty.class == Class::Float || value.ty.class == Class::Float) {
            self.decorate(result.id, Decoration::FPRoundingMode, mode);
        }
        result
    }

    pub(super) fn dot(&mut self, call: &Call<'_>, accumulates: bool, packed: Option<[bool; 2]>) -> Value {
        let (a, b) = (call.arguments[0], call.arguments[1]);
        if a.ty.class == Class::Float {
            return self.value(if a.ty.components == 1 { Op::FMul } else { Op::Dot }, call.result, (a, b));
        }
        self.require(Capability::DotProduct);
        self.require(packed.map_or(Capability::DotProductInput4x8Bit, |_| Capability::DotProductInput4x8BitPacked));
        let (ops, factors) = match packed.unwrap_or([0, 1].map(|at| call.signs[at] == Sign::Signed)) {
            [true, true] => ([Op::SDot, Op::SDotAccSat], (a, b)),
            [false, false] => ([Op::UDot, Op::UDotAccSat], (a, b)),
            [true, false] => ([Op::SUDot, Op::SUDotAccSat], (a, b)),
            [false, true] => ([Op::SUDot, Op::SUDotAccSat], (b, a)),
        };
        let format = packed.map(|_| PackedVectorFormat::PackedVectorFormat4x8Bit);
        self.value(ops[usize::from(accumulates)], call.result, (factors, call.rest(2), format))
    }
}
