//! What a trial run knows of a value.

use std::rc::Rc;

use super::group::{LANES, Mask, lanes};
use super::log::Object;
use crate::hir::BinaryOp;
use crate::types::Scalar;

/// Whether the work-items hold one value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spread {
    Same,
    Unsure,
    Differs,
}

#[derive(Clone)]
pub enum Number {
    /// Of a variable that has had no value yet.
    Unset,
    Same(i64),
    Each(Rc<[i64; LANES]>),
    /// A condition that is known in some lanes only.
    Partly(Truth),
    /// Made from constants and from what each lane has read from memory. This is its value if they all read 0.
    Data(i64),
    /// The elements of a short vector of integers.
    Vector(Rc<[Value]>),
    Unknown(Spread),
}

/// The lanes in which a condition may hold, and those in which it must.
#[derive(Clone, Copy)]
pub struct Truth {
    pub may: Mask,
    pub must: Mask,
    /// Of the lanes in between.
    pub spread: Spread,
}

impl Truth {
    fn known(holds: Mask) -> Self {
        Self { may: holds, must: holds, spread: Spread::Same }
    }

    pub fn is_known_in(self, mask: Mask) -> bool {
        (self.may ^ self.must) & mask == 0
    }

    pub fn and(self, other: Self) -> Self {
        Self { may: self.may & other.may, must: self.must & other.must, spread: self.spread.max(other.spread) }
    }

    /// Itself if `holds`, and else its opposite.
    pub fn being(self, holds: bool) -> Self {
        if holds { self } else { Self { may: !self.must, must: !self.may, ..self } }
    }

    /// As 1 or 0, for the lanes of `mask`.
    pub fn number(self, mask: Mask) -> Number {
        match self.may & mask {
            _ if !self.is_known_in(mask) => Number::Partly(self),
            holds if holds == 0 || holds == mask => Number::Same((holds != 0).into()),
            holds => each(|lane| (holds >> lane & 1) as i64),
        }
    }
}

/// An integer, or a pointer as an offset in bytes. Any other value is unknown.
#[derive(Clone)]
pub struct Value {
    pub number: Number,
    /// The local memory that it points into.
    pub object: Option<Object>,
    /// Whether it is made from something that the host chooses.
    pub is_guess: bool,
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self { number, object: None, is_guess: false }
    }
}

impl Value {
    pub fn unknown(spread: Spread) -> Self {
        Number::Unknown(spread).into()
    }

    pub fn guess(number: i64) -> Self {
        Self { is_guess: true, ..Number::Same(number).into() }
    }

    pub fn start_of(object: Object) -> Self {
        Self { object: Some(object), ..Number::Same(0).into() }
    }

    pub fn spread(&self) -> Spread {
        match &self.number {
            Number::Same(_) => Spread::Same,
            Number::Vector(elements) => elements.iter().map(Self::spread).fold(Spread::Same, Spread::max),
            Number::Partly(truth) if (truth.may, truth.must) == (!0, 0) => truth.spread,
            Number::Partly(truth) => truth.spread.max(Spread::Unsure),
            Number::Each(each) if each.iter().all(|&number| number == each[0]) => Spread::Same,
            Number::Each(_) | Number::Data(_) => Spread::Differs,
            Number::Unset => Spread::Unsure,
            Number::Unknown(spread) => *spread,
        }
    }

    #[inline]
    pub fn lane(&self, lane: usize) -> Option<i64> {
        match &self.number {
            Number::Same(number) => Some(*number),
            Number::Each(each) => Some(each[lane]),
            _ => None,
        }
    }

    pub fn truth(&self) -> Truth {
        match &self.number {
            _ if self.object.is_some() => Truth::known(!0),
            Number::Same(number) => Truth::known(if *number == 0 { 0 } else { !0 }),
            Number::Each(each) => Truth::known(each.iter().rfold(0, |mask, &it| mask << 1 | Mask::from(it != 0))),
            Number::Partly(truth) => *truth,
            _ => Truth { may: !0, must: 0, spread: self.spread() },
        }
    }

    pub fn map(&self, apply: impl Fn(i64) -> i64) -> Self {
        self.zip(&Number::Same(0).into(), |number, _| apply(number))
    }

    pub fn zip(&self, other: &Self, apply: impl Fn(i64, i64) -> i64) -> Self {
        use Number::{Data, Each, Same};
        let number = match (&self.number, &other.number) {
            (&Same(a), &Same(b)) => Same(apply(a, b)),
            (&Data(a), &Same(b) | &Data(b)) | (&Same(a), &Data(b)) => Data(apply(a, b)),
            (Each(a), &Same(b)) => each(|lane| apply(a[lane], b)),
            (&Same(a), Each(b)) => each(|lane| apply(a, b[lane])),
            (Each(a), Each(b)) => each(|lane| apply(a[lane], b[lane])),
            _ => Number::Unknown(self.spread().max(other.spread())),
        };
        Self { number, object: None, is_guess: self.is_guess || other.is_guess }
    }

    /// As a value of the integer type `scalar`.
    pub fn wrapped(self, scalar: Scalar) -> Self {
        let bits = match &self.number {
            _ if scalar.size() == 8 => 0,
            Number::Same(number) => *number,
            Number::Each(each) => each.iter().fold(0, |bits, number| bits | number),
            _ => 0,
        };
        let fits = bits >= 0 && scalar.wrap(bits as u64) == bits as u64;
        if fits { self } else { self.map(|number| scalar.wrap(number as u64) as i64) }
    }

    /// An operation on two values of the integer type `scalar`.
    pub fn binary(&self, op: BinaryOp, scalar: Scalar, other: &Self) -> Self {
        use BinaryOp::*;
        // With its top bit flipped, an unsigned number compares as a signed one.
        let (flip, count) = (if scalar.is_signed() { 0 } else { i64::MIN }, i64::from(scalar.bits() - 1));
        let is_large = scalar == Scalar::ULong;
        // `&` may join conditions, of which only one is known.
        let is_condition = matches!(
            (&self.number, &other.number),
            (Number::Partly(_), _)
                | (_, Number::Partly(_))
                | (Number::Each(_), Number::Unknown(_) | Number::Data(_))
                | (Number::Unknown(_) | Number::Data(_), Number::Each(_))
        );
        let result = match op {
            BitAnd if is_condition => {
                let spread = self.spread().max(other.spread());
                Number::Partly(Truth { may: self.truth().may & other.truth().may, must: 0, spread }).into()
            }
            Add => self.zip(other, i64::wrapping_add),
            Sub => self.zip(other, i64::wrapping_sub),
            Mul => self.zip(other, i64::wrapping_mul),
            Div | Rem if matches!(other.number, Number::Same(0)) => Self::unknown(Spread::Unsure),
            Div if is_large => self.zip(other, |a, b| (a as u64).checked_div(b as u64).unwrap_or(0) as i64),
            Rem if is_large => self.zip(other, |a, b| (a as u64).checked_rem(b as u64).unwrap_or(0) as i64),
            Div => self.zip(other, |a, b| a.checked_div(b).unwrap_or(0)),
            Rem => self.zip(other, |a, b| a.checked_rem(b).unwrap_or(0)),
            Shl => self.zip(other, |a, b| a << (b & count)),
            Shr if is_large => self.zip(other, |a, b| (a as u64 >> (b & count)) as i64),
            Shr => self.zip(other, |a, b| a >> (b & count)),
            BitAnd => self.zip(other, |a, b| a & b),
            BitXor => self.zip(other, |a, b| a ^ b),
            BitOr => self.zip(other, |a, b| a | b),
            Less => return self.zip(other, |a, b| (a ^ flip < b ^ flip).into()),
            GreaterEqual => return self.zip(other, |a, b| (a ^ flip >= b ^ flip).into()),
            Greater => return other.binary(Less, scalar, self),
            LessEqual => return other.binary(GreaterEqual, scalar, self),
            Equal | NotEqual => return self.zip(other, |a, b| ((a == b) == (op == Equal)).into()),
            And | Or => Self::unknown(Spread::Unsure),
        };
        // Signed arithmetic may not overflow.
        if scalar.is_signed() { result } else { result.wrapped(scalar) }
    }

    /// A pointer, moved by `count` elements of `size` bytes.
    pub fn moved(&self, count: &Self, size: i64) -> Self {
        Self { object: self.object, ..self.zip(count, |offset, count| offset.wrapping_add(count.wrapping_mul(size))) }
    }

    /// This value in the lanes of `mask`, and `other` in the rest.
    pub fn blend(self, mask: Mask, other: &Self) -> Self {
        let mut numbers = match &other.number {
            Number::Unset => return self,
            Number::Same(number) => Some([*number; LANES]),
            Number::Each(each) => Some(**each),
            _ => None,
        }
        .filter(|_| self.object == other.object && self.lane(0).is_some());
        let Some(numbers) = &mut numbers else {
            return Self::unknown(self.spread().max(other.spread()).max(Spread::Unsure));
        };
        lanes(mask).for_each(|lane| numbers[lane] = self.lane(lane).unwrap_or(0));
        Self { number: Number::Each(Rc::new(*numbers)), is_guess: self.is_guess || other.is_guess, ..self }
    }
}

#[inline]
pub fn each(number: impl Fn(usize) -> i64) -> Number {
    Number::Each(Rc::new(std::array::from_fn(number)))
}
