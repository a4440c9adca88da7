//! The built-in scalar types (OpenCL C 6.3.1).

use half::f16;

/// In order of conversion rank (OpenCL C 6.4.6). Displays as its OpenCL C name.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum Scalar {
    Bool,
    Char,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Half,
    Float,
    Double,
}

impl Scalar {
    /// In bytes.
    pub fn size(self) -> u32 {
        match self {
            Self::Bool | Self::Char | Self::UChar => 1,
            Self::Short | Self::UShort | Self::Half => 2,
            Self::Int | Self::UInt | Self::Float => 4,
            Self::Long | Self::ULong | Self::Double => 8,
        }
    }

    pub fn bits(self) -> u32 {
        self.size() * 8
    }

    pub fn is_float(self) -> bool {
        self >= Self::Half
    }

    pub fn is_integer(self) -> bool {
        !self.is_float()
    }

    /// Whether it is a signed integer.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Char | Self::Short | Self::Int | Self::Long)
    }

    /// The signed integer of the same size, which is the element type of a vector comparison.
    pub fn signed(self) -> Self {
        [Self::Char, Self::Short, Self::Int, Self::Long][self.size().ilog2() as usize]
    }

    /// The unsigned integer of the same size.
    pub fn unsigned(self) -> Self {
        [Self::UChar, Self::UShort, Self::UInt, Self::ULong][self.size().ilog2() as usize]
    }

    /// After the integer promotions (C99 6.3.1.1).
    pub fn promoted(self) -> Self {
        self.max(Self::Int)
    }

    /// The result of the usual arithmetic conversions (C99 6.3.1.8).
    pub fn common(self, other: Self) -> Self {
        self.max(other).promoted()
    }

    /// `value` truncated to this integer type, then sign- or zero-extended to 64 bits again.
    pub fn wrap(self, value: u64) -> u64 {
        let unused = 64 - self.bits();
        match self {
            Self::Bool => u64::from(value != 0),
            _ if self.is_signed() => ((value << unused) as i64 >> unused) as u64,
            _ => value << unused >> unused,
        }
    }

    /// The values of this integer type.
    pub fn range(self) -> std::ops::RangeInclusive<i128> {
        let bits = if self == Self::Bool { 1 } else { self.bits() };
        if self.is_signed() { -1 << (bits - 1)..=(1 << (bits - 1)) - 1 } else { 0..=(1 << bits) - 1 }
    }

    /// `value` rounded to this floating type.
    pub fn round(self, value: f64) -> f64 {
        match self {
            Self::Half => round_to_half(value),
            Self::Float => f64::from(value as f32),
            _ => value,
        }
    }

    /// The number that the wrapped `value` stands for in this integer type.
    pub fn widen(self, value: u64) -> i128 {
        if self.is_signed() { i128::from(value as i64) } else { i128::from(value) }
    }
}

/// `f16::from_f64` drops the low bits before it rounds, and how many depends on the host, so it gets an exact value.
fn round_to_half(value: f64) -> f64 {
    if !value.is_finite() {
        return f16::from_f64(value).to_f64();
    }
    let power_of_two = f64::from_bits(value.to_bits() & f64::INFINITY.to_bits());
    let step = power_of_two.max(f16::MIN_POSITIVE.to_f64()) * f16::EPSILON.to_f64();
    f16::from_f64((value / step).round_ties_even() * step).to_f64()
}
