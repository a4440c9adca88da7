//! Values that are known at compile time.

use super::{Bits, ExprKind, FunctionId, GlobalId, StringId};
use crate::types::{Kind, Type, Types};

/// A constant. Its type is that of the expression or object that it belongs to.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// An integer, sign- or zero-extended to 64 bits; a sampler; or a pointer made from an integer.
    Int(u64),
    /// Already rounded to its type.
    Float(f64),
    /// The null pointer.
    Null,
    Address(Address),
    /// Every component of a vector.
    Vector(Box<[Value]>),
    /// Elements or members by increasing index; the others are zero. A union has one at most.
    Aggregate(Box<[(u32, Value)]>),
    /// A block that captures nothing.
    Block(FunctionId),
}

/// An address constant (C99 6.6): an offset into an object with static storage duration.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Address {
    pub base: Base,
    /// In bytes.
    pub offset: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Base {
    Global(GlobalId),
    String(StringId),
}

impl Value {
    pub fn holds_address(&self) -> bool {
        match self {
            Self::Aggregate(subobjects) => subobjects.iter().any(|(_, value)| value.holds_address()),
            _ => matches!(self, Self::Address(_)),
        }
    }

    pub fn zero(ty: Type, types: &Types) -> Self {
        match (types.kind(ty), types.components(ty)) {
            (_, Some((scalar, count))) => {
                let zero = if scalar.is_float() { Self::Float(0.0) } else { Self::Int(0) };
                if count == 1 { zero } else { Self::Vector(vec![zero; count.into()].into()) }
            }
            (Kind::Array(..) | Kind::Record(_), _) => Self::Aggregate(Box::default()),
            (Kind::Atomic(value), _) => Self::zero(value, types),
            _ => Self::Null,
        }
    }

    /// A vector, or a scalar if there is one component.
    pub(super) fn from_components(mut components: impl Iterator<Item = Option<Self>>) -> Option<Self> {
        let first = components.next()??;
        let Some(second) = components.next() else { return Some(first) };
        [Some(first), second].into_iter().chain(components).collect::<Option<_>>().map(Self::Vector)
    }

    /// A scalar has one component.
    pub fn components(&self) -> &[Self] {
        if let Self::Vector(components) = self { components } else { std::slice::from_ref(self) }
    }

    /// The element or member that an aggregate gives for `index`.
    pub fn subobject(&self, index: u32) -> Option<&Self> {
        let Self::Aggregate(subobjects) = self else { return None };
        subobjects.binary_search_by_key(&index, |&(index, _)| index).ok().map(|found| &subobjects[found].1)
    }

    /// The literal for an integer or floating-point value.
    pub fn literal(&self) -> Option<ExprKind> {
        match *self {
            Self::Int(value) => Some(ExprKind::Int(Bits::new(value))),
            Self::Float(value) => Some(ExprKind::Float(Bits::new(value.to_bits()))),
            _ => None,
        }
    }

    /// Its truth as a condition.
    pub fn is_true(&self) -> bool {
        !matches!(self, Self::Int(0) | Self::Float(0.0) | Self::Null)
    }
}
