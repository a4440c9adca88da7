//! The integer operations of a [`Graph`](super::graph::Graph), on known values.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::graph::Op;

/// `may_wrap` is false where overflow is undefined behavior. A comparison gives -1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum BinaryOp {
    Add { may_wrap: bool }, Sub { may_wrap: bool }, Mul { may_wrap: bool },
    SDiv, UDiv, SRem, URem, Shl, AShr, LShr, And, Or, Xor, SMin, SMax, UMin, UMax,
    Equal, NotEqual, SLess, SLessEqual, ULess, ULessEqual,
}

impl BinaryOp {
    pub fn is_comparison(self) -> bool {
        use BinaryOp::*;
        matches!(self, Equal | NotEqual | SLess | SLessEqual | ULess | ULessEqual)
    }
}

/// `value` sign-extended from its low `bits`. A width of 0 keeps all of it.
#[inline]
pub fn wrap(value: i64, bits: u8) -> i64 {
    let unused = (64 - u32::from(bits)) % 64;
    value << unused >> unused
}

#[inline]
pub fn unsigned(value: i64, bits: u8) -> u64 {
    value as u64 & u64::MAX >> ((64 - u32::from(bits)) % 64)
}

pub fn gcd(mut a: u128, mut b: u128) -> u128 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// A hash whose low bits depend on all of `key`.
#[inline]
pub fn hash(key: impl Hash) -> u64 {
    let hash = FxBuildHasher.hash_one(key);
    (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32)
}

/// The result of an integer operation of width `bits`. A division by zero gives 0.
#[inline(always)]
pub fn evaluate(op: Op, bits: u8, a: i64, b: i64) -> i64 {
    use BinaryOp::*;
    let result = match op {
        Op::ZeroExtend(from) => unsigned(a, from) as i64,
        Op::Offset { scale, .. } => a.wrapping_add(b.wrapping_mul(scale)),
        Op::Binary(op) => match op {
            Add { .. } => a.wrapping_add(b),
            Sub { .. } => a.wrapping_sub(b),
            Mul { .. } => a.wrapping_mul(b),
            SDiv => a.checked_div(b).unwrap_or(0),
            SRem => a.checked_rem(b).unwrap_or(0),
            UDiv => unsigned(a, bits).checked_div(unsigned(b, bits)).unwrap_or(0) as i64,
            URem => unsigned(a, bits).checked_rem(unsigned(b, bits)).unwrap_or(0) as i64,
            Shl => a.wrapping_shl(b as u32),
            AShr => a.wrapping_shr(b as u32),
            LShr => unsigned(a, bits).wrapping_shr(b as u32) as i64,
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            SMin => a.min(b),
            SMax => a.max(b),
            // Sign extension keeps the unsigned order.
            UMin => (a as u64).min(b as u64) as i64,
            UMax => (a as u64).max(b as u64) as i64,
            Equal => (a == b).into(),
            NotEqual => (a != b).into(),
            SLess => (a < b).into(),
            SLessEqual => (a <= b).into(),
            ULess => ((a as u64) < b as u64).into(),
            ULessEqual => (a as u64 <= b as u64).into(),
        },
        _ => a,
    };
    wrap(result, bits)
}
