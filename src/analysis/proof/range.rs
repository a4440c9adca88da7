//! Strided intervals: the lattice of values in a proof.

use crate::analysis::arithmetic::{BinaryOp, evaluate, gcd};
use crate::analysis::graph::Op;

/// The integers from `low` to `high` in steps of `stride`, which is 0 if there is just one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: i64,
    pub high: i64,
    stride: u64,
}

impl From<i64> for Range {
    fn from(value: i64) -> Self {
        Self { low: value, high: value, stride: 0 }
    }
}

/// The least and the greatest integer of a width.
fn limits(bits: u8) -> (i128, i128) {
    let half = 1 << (if bits == 0 { 64 } else { bits } - 1);
    (-half, half - 1)
}

impl Range {
    pub fn any(bits: u8) -> Self {
        let (low, high) = limits(bits);
        Self { low: low as i64, high: high as i64, stride: 1 }
    }

    /// The integers from `low` to `high` that are congruent to `member`. If there is none, all of them.
    fn congruent((low, high): (i128, i128), member: i128, stride: u128) -> Self {
        let step = stride.clamp(1, 1 << 100) as i128;
        let (first, last) = (low + (member - low).rem_euclid(step), high - (high - member).rem_euclid(step));
        match first.cmp(&last) {
            std::cmp::Ordering::Less if stride <= u64::MAX.into() => {
                Self { low: first as i64, high: last as i64, stride: step as u64 }
            }
            std::cmp::Ordering::Equal if stride <= 1 << 100 => (first as i64).into(),
            _ => Self { low: low as i64, high: high as i64, stride: (low < high).into() },
        }
    }

    /// Exact results that are reduced to a width. Those that overflow are left out, unless they `may_wrap`.
    fn reduced(low: i128, high: i128, stride: u128, bits: u8, may_wrap: bool) -> Self {
        let (least, greatest) = limits(bits);
        if least <= low && high <= greatest || !may_wrap && low <= greatest && least <= high {
            Self::congruent((low.max(least), high.min(greatest)), low, stride)
        } else {
            Self::congruent((least, greatest), low, gcd(stride, (greatest - least + 1) as u128))
        }
    }

    fn between(low: i64, high: i64) -> Self {
        Self { low, high, stride: (low < high).into() }
    }

    pub fn single(self) -> Option<i64> {
        (self.stride == 0).then_some(self.low)
    }

    /// Whether it may be other than zero, and whether it may be zero.
    pub fn truths(self) -> [bool; 2] {
        [self.single() != Some(0), self.low <= 0 && 0 <= self.high]
    }

    pub fn join(self, other: Self) -> Self {
        let stride = gcd(gcd(self.stride.into(), other.stride.into()), self.low.abs_diff(other.low).into());
        Self { low: self.low.min(other.low), high: self.high.max(other.high), stride: stride as u64 }
    }

    /// The join, with each bound that moves taken to its limit.
    pub fn widen(self, next: Self, bits: u8) -> Self {
        let (joined, (least, greatest)) = (self.join(next), limits(bits));
        let low = if joined.low < self.low { least } else { self.low.into() };
        let high = if joined.high > self.high { greatest } else { self.high.into() };
        Self::congruent((low, high), self.low.into(), joined.stride.into())
    }

    /// Its members from `low` to `high`, if it has any.
    pub fn within(self, low: i64, high: i64) -> Self {
        let (low, high) = (self.low.max(low), self.high.min(high));
        if low > high { self } else { Self::congruent((low.into(), high.into()), self.low.into(), self.stride.into()) }
    }

    /// Whether `size` bytes at one of these addresses may overlap `other_size` bytes at one of the others.
    pub fn overlaps(self, size: u32, other: Self, other_size: u32) -> bool {
        let (size, other_size) = (i128::from(size), i128::from(other_size));
        let step = gcd(self.stride.into(), other.stride.into()) as i128;
        let distance = (i128::from(self.low) - i128::from(other.low)).rem_euclid(step.max(1));
        i128::from(self.low) < i128::from(other.high) + other_size
            && i128::from(other.low) < i128::from(self.high) + size
            && (step == 0 || distance < other_size || step - distance < size)
    }

    fn wide(self) -> (i128, i128, u128) {
        (self.low.into(), self.high.into(), self.stride.into())
    }

    fn product(self, other: Self) -> (i128, i128, u128) {
        let ((a, b, s), (c, d, t)) = (self.wide(), other.wide());
        let corners = [a * c, a * d, b * c, b * d];
        let stride = gcd(gcd(s * c.unsigned_abs(), t * a.unsigned_abs()), s * t);
        (corners.into_iter().fold(i128::MAX, i128::min), corners.into_iter().fold(i128::MIN, i128::max), stride)
    }

    /// All the results that [`evaluate`] gives for members of `a` and `b`, but for signed overflow.
    pub fn evaluate(op: Op, bits: u8, a: Self, b: Self) -> Self {
        if let (Some(a), Some(b)) = (a.single(), b.single()) {
            return evaluate(op, bits, a, b).into();
        }
        let (low, high, stride) = a.wide();
        match op {
            Op::Truncate => Self::reduced(low, high, stride, bits, true),
            Op::ZeroExtend(_) if low >= 0 => a,
            Op::ZeroExtend(from) => Self::congruent((0, (1 << from) - 1), low, gcd(stride, 1 << from)),
            Op::Offset { scale, .. } => {
                let (least, most, step) = b.product(scale.into());
                Self::reduced(low + least, high + most, gcd(stride, step), 64, false)
            }
            Op::Binary(op) if op.is_comparison() => {
                Self::compare(op, a, b).map_or(Self::any(1), |holds| (-i64::from(holds)).into())
            }
            Op::Binary(op) => Self::binary(op, bits, a, b).unwrap_or(Self::any(bits)),
            _ => Self::any(bits),
        }
    }

    fn binary(op: BinaryOp, bits: u8, a: Self, b: Self) -> Option<Self> {
        use BinaryOp::*;
        let ((low, high, stride), (least, most, step)) = (a.wide(), b.wide());
        let positive = || b.single().filter(|&divisor| divisor > 0);
        let count = || b.single().filter(|&count| (0..i64::from(bits).min(63)).contains(&count));
        let are_natural = a.low >= 0 && b.low >= 0;
        let natural_high = || [a, b].into_iter().filter(|range| range.low >= 0).map(|range| range.high).min();
        let multiply = |factor: Self, may_wrap| {
            let (low, high, stride) = a.product(factor);
            Self::reduced(low, high, stride, bits, may_wrap)
        };
        // Rounds down.
        let quotient = |divisor: i64| {
            let [low, high, step] = [low, high, stride as i128].map(|it| it.div_euclid(divisor.into()));
            Self::congruent((low, high), low, if stride % divisor as u128 == 0 { step as u128 } else { 1 })
        };
        // The low bits that all its members share.
        let fixed_bits = (1u64 << a.stride.trailing_zeros().min(62)) - 1;
        Some(match op {
            Add { may_wrap } => Self::reduced(low + least, high + most, gcd(stride, step), bits, may_wrap),
            Sub { may_wrap } => Self::reduced(low - most, high - least, gcd(stride, step), bits, may_wrap),
            Mul { may_wrap } => multiply(b, may_wrap),
            Shl => multiply((1 << count()?).into(), true),
            SDiv | UDiv if are_natural => quotient(positive()?),
            SDiv => Self::between(a.low / positive()?, a.high / positive()?),
            LShr if a.low < 0 => Self::between(0, (limits(bits).1 >> (count().filter(|&count| count > 0)? - 1)) as i64),
            AShr | LShr => quotient(1 << count()?),
            SRem | URem if are_natural => {
                Self::congruent((0, (positive()? - 1).into()), low, gcd(stride, positive()? as u128))
            }
            URem => Self::between(0, positive()? - 1),
            SRem => Self::between(1 - positive()?, positive()? - 1),
            And if b.single().is_some_and(|mask| mask as u64 <= fixed_bits) => (a.low & b.low).into(),
            And => {
                let zeros = [a, b].map(|range| (range.low as u64 | range.stride).trailing_zeros().min(62));
                Self::congruent((0, natural_high()?.into()), 0, 1 << zeros[0].max(zeros[1]))
            }
            Or | Xor if are_natural => Self::between(0, (u64::MAX >> (a.high | b.high | 1).leading_zeros()) as i64),
            UMin if !are_natural => Self::between(0, natural_high()?),
            SMin | UMin => Self::between(a.low.min(b.low), a.high.min(b.high)),
            UMax if !are_natural => return None,
            SMax | UMax => Self::between(a.low.max(b.low), a.high.max(b.high)),
            _ => return None,
        })
    }

    fn compare(op: BinaryOp, a: Self, b: Self) -> Option<bool> {
        use BinaryOp::*;
        let as_unsigned = |range: Self| match range.low >= 0 || range.high < 0 {
            true => (i128::from(range.low as u64), i128::from(range.high as u64)),
            false => (0, u64::MAX.into()),
        };
        let ((low, high), (least, most)) = match op {
            Equal | NotEqual => return (!a.overlaps(1, b, 1)).then_some(op == NotEqual),
            ULess | ULessEqual => (as_unsigned(a), as_unsigned(b)),
            _ => ((a.low.into(), a.high.into()), (b.low.into(), b.high.into())),
        };
        let slack = i128::from(matches!(op, SLessEqual | ULessEqual));
        if high < least + slack { Some(true) } else { (low >= most + slack).then_some(false) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::arithmetic::wrap;

    fn contains(range: Range, value: i64) -> bool {
        range.join(value.into()) == range
    }

    /// A few integers, and a range that holds them.
    fn sample(random: &mut fastrand::Rng, bits: u8) -> (Vec<i64>, Range) {
        let start = [random.i64(-4..40), random.i64(..), limits(bits).1 as i64 - 3][random.usize(..3)];
        let step = [0, 1, 4, 12, random.i64(..)][random.usize(..5)];
        let members: Vec<_> =
            (0..3).map(|_| wrap(start.wrapping_add(step.wrapping_mul(random.i64(0..4))), bits)).collect();
        let range = members.iter().map(|&member| Range::from(member)).reduce(Range::join).unwrap();
        (members, range)
    }

    #[test]
    fn a_range_holds_every_result() {
        use BinaryOp::*;
        let may_wrap = true;
        #[rustfmt::skip]
        let ops = [
            Add { may_wrap }, Sub { may_wrap }, Mul { may_wrap }, SDiv, UDiv, SRem, URem, Shl, AShr, LShr, And, Or, Xor,
            SMin, SMax, UMin, UMax, Equal, NotEqual, SLess, SLessEqual, ULess, ULessEqual,
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..4000 {
            let bits = [8, 32, 64][random.usize(..3)];
            let ((left, a), (right, b)) = (sample(&mut random, bits), sample(&mut random, bits));
            let binary = ops.map(|op| (Op::Binary(op), if op.is_comparison() { 1 } else { bits }));
            let casts = [(Op::Truncate, bits / 2), (Op::ZeroExtend(bits), 64)];
            for &(op, width) in binary.iter().chain(casts.iter().filter(|_| bits < 64)) {
                let range = Range::evaluate(op, width, a, b);
                for (&x, &y) in left.iter().zip(&right) {
                    assert!(
                        contains(range, evaluate(op, width, x, y)),
                        "{op:?} of {x} in {a:?} and {y} in {b:?}: {range:?}"
                    );
                    assert!(contains(a.widen(b, bits), x) && contains(a.widen(b, bits), y));
                    assert!(x.abs_diff(y) >= 4 || a.overlaps(4, b, 4));
                }
            }
        }
    }
}
