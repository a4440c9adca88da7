//! The instructions for math, integer and relational functions, and for vector loads and stores.

use spirv::Capability::BitInstructions;
use spirv::{FPRoundingMode, Op, OpenclStd100Op as Std};

use super::Mapping;
use crate::ir::builtin::{Integer, Math, Relational, VectorFormat};

#[rustfmt::skip]
pub fn math(function: Math) -> Std {
    use {Math::*, Std::*};
    match function {
        Acos => acos, Acosh => acosh, Acospi => acospi, Asin => asin, Asinh => asinh, Asinpi => asinpi, Atan => atan,
        Atan2 => atan2, Atan2pi => atan2pi, Atanh => atanh, Atanpi => atanpi, Cbrt => cbrt, Ceil => ceil,
        Copysign => copysign, Cos => cos, Cosh => cosh, Cospi => cospi, Erf => erf, Erfc => erfc, Exp => exp,
        Exp10 => exp10, Exp2 => exp2, Expm1 => expm1, Fabs => fabs, Fdim => fdim, Floor => floor, Fma => fma,
        Fmax => fmax, Fmin => fmin, Fmod => fmod, Fract => fract, Frexp => frexp, Hypot => hypot, Ilogb => ilogb,
        Ldexp => ldexp, Lgamma => lgamma, LgammaR => lgamma_r, Log => log, Log10 => log10, Log1p => log1p, Log2 => log2,
        Logb => logb, Mad => mad, Maxmag => maxmag, Minmag => minmag, Modf => modf, Nan => nan, Nextafter => nextafter,
        Pow => pow, Pown => pown, Powr => powr, Remainder => remainder, Remquo => remquo, Rint => rint, Rootn => rootn,
        Round => round, Rsqrt => rsqrt, Sin => sin, Sincos => sincos, Sinh => sinh, Sinpi => sinpi, Sqrt => sqrt,
        Tan => tan, Tanh => tanh, Tanpi => tanpi, Tgamma => tgamma, Trunc => trunc,
        HalfCos => half_cos, HalfDivide => half_divide, HalfExp => half_exp, HalfExp10 => half_exp10,
        HalfExp2 => half_exp2, HalfLog => half_log, HalfLog10 => half_log10, HalfLog2 => half_log2,
        HalfPowr => half_powr, HalfRecip => half_recip, HalfRsqrt => half_rsqrt, HalfSin => half_sin,
        HalfSqrt => half_sqrt, HalfTan => half_tan,
        NativeCos => native_cos, NativeDivide => native_divide, NativeExp => native_exp, NativeExp10 => native_exp10,
        NativeExp2 => native_exp2, NativeLog => native_log, NativeLog10 => native_log10, NativeLog2 => native_log2,
        NativePowr => native_powr, NativeRecip => native_recip, NativeRsqrt => native_rsqrt, NativeSin => native_sin,
        NativeSqrt => native_sqrt, NativeTan => native_tan,
        Degrees => degrees, Mix => mix, Radians => radians, Sign => sign, Smoothstep => smoothstep, Step => step,
        Cross => cross, Distance => distance, Length => length, Normalize => normalize, FastDistance => fast_distance,
        FastLength => fast_length, FastNormalize => fast_normalize,
    }
}

pub fn integer(function: Integer) -> Mapping {
    let (signed, unsigned) = match function {
        Integer::Abs => (Std::s_abs, Std::u_abs),
        Integer::AbsDiff => (Std::s_abs_diff, Std::u_abs_diff),
        Integer::AddSat => (Std::s_add_sat, Std::u_add_sat),
        Integer::SubSat => (Std::s_sub_sat, Std::u_sub_sat),
        Integer::Hadd => (Std::s_hadd, Std::u_hadd),
        Integer::Rhadd => (Std::s_rhadd, Std::u_rhadd),
        Integer::MulHi => (Std::s_mul_hi, Std::u_mul_hi),
        Integer::MadHi => (Std::s_mad_hi, Std::u_mad_hi),
        Integer::MadSat => (Std::s_mad_sat, Std::u_mad_sat),
        Integer::Upsample => (Std::s_upsample, Std::u_upsample),
        Integer::Mul24 => (Std::s_mul24, Std::u_mul24),
        Integer::Mad24 => (Std::s_mad24, Std::u_mad24),
        Integer::Rotate => (Std::rotate, Std::rotate),
        Integer::Clz => (Std::clz, Std::clz),
        Integer::Ctz => (Std::ctz, Std::ctz),
        Integer::Popcount => (Std::popcount, Std::popcount),
        Integer::BitfieldInsert => return Mapping::Core(Op::BitFieldInsert, BitInstructions),
        Integer::BitfieldExtractSigned => return Mapping::Core(Op::BitFieldSExtract, BitInstructions),
        Integer::BitfieldExtractUnsigned => return Mapping::Core(Op::BitFieldUExtract, BitInstructions),
        Integer::BitReverse => return Mapping::Core(Op::BitReverse, BitInstructions),
    };
    Mapping::Standard([signed, unsigned, unsigned])
}

pub fn relational(test: Relational) -> Op {
    match test {
        Relational::Equal => Op::FOrdEqual,
        Relational::NotEqual => Op::FUnordNotEqual,
        Relational::Greater => Op::FOrdGreaterThan,
        Relational::GreaterEqual => Op::FOrdGreaterThanEqual,
        Relational::Less => Op::FOrdLessThan,
        Relational::LessEqual => Op::FOrdLessThanEqual,
        Relational::LessGreater => Op::FOrdNotEqual,
        Relational::Ordered => Op::Ordered,
        Relational::Unordered => Op::Unordered,
        Relational::Finite => Op::IsFinite,
        Relational::Inf => Op::IsInf,
        Relational::Nan => Op::IsNan,
        Relational::Normal => Op::IsNormal,
        Relational::SignBit => Op::SignBitSet,
    }
}

pub fn vector_load(format: VectorFormat, count: u8) -> Mapping {
    let op = match format {
        _ if count == 1 => return Mapping::Memory(Std::vload_half, None, None),
        VectorFormat::Plain => Std::vloadn,
        VectorFormat::Half => Std::vload_halfn,
        VectorFormat::AlignedHalf => Std::vloada_halfn,
    };
    Mapping::Memory(op, Some(count.into()), None)
}

pub fn vector_store(format: VectorFormat, count: u8, rounding: Option<FPRoundingMode>) -> Mapping {
    let (plain, rounded) = match format {
        _ if count == 1 => (Std::vstore_half, Std::vstore_half_r),
        VectorFormat::Plain => (Std::vstoren, Std::vstoren),
        VectorFormat::Half => (Std::vstore_halfn, Std::vstore_halfn_r),
        VectorFormat::AlignedHalf => (Std::vstorea_halfn, Std::vstorea_halfn_r),
    };
    Mapping::Memory(if rounding.is_some() { rounded } else { plain }, None, rounding)
}
