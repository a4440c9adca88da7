//! Values that are known at compile time.

use super::{Bits, ExprKind, FunctionId, GlobalId, StringId};
use crate::types::{Kind, Type, Types};

/// A constant. Its type is known from where it stands.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// An integer, extended to 64 bits as its type asks; a sampler; or a pointer made from an integer.
    Int(u64),
    /// Already rounded to its type.
    Float(f64),
    /// The null pointer.
    Null,
    Address(Address),
    /// Every lane of a vector.
    Vector(Box<[Value]>),
    /// Elements or members by rising index; the others are zero. A union has one at most.
    Aggregate(Box<[(u32, Value)]>),
    /// A block that captures nothing.
    Block(FunctionId),
}

/// A place inside an object that lives as long as the program.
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
            (_, Some((scalar, lanes))) => {
                let lane = if scalar.is_float() { Self::Float(0.0) } else { Self::Int(0) };
                if lanes == 1 { lane } else { Self::Vector(vec![lane; lanes.into()].into()) }
            }
            (Kind::Array(..) | Kind::Record(_), _) => Self::Aggregate(Box::default()),
            (Kind::Atomic(value), _) => Self::zero(value, types),
            _ => Self::Null,
        }
    }

    /// A vector, or a scalar if there is one lane.
    pub(super) fn from_components(mut lanes: impl Iterator<Item = Option<Self>>) -> Option<Self> {
        let first = lanes.next()??;
        let Some(second) = lanes.next() else { return Some(first) };
        [Some(first), second].into_iter().chain(lanes).collect::<Option<_>>().map(Self::Vector)
    }

    /// A scalar has one lane.
    pub fn components(&self) -> &[Self] {
        if let Self::Vector(lanes) = self { lanes } else { std::slice::from_ref(self) }
    }

    /// The element or member that an aggregate gives for `index`.
    pub fn subobject(&self, index: u32) -> Option<&Self> {
        let Self::Aggregate(parts) = self else { return None };
        parts.binary_search_by_key(&index, |&(index, _)| index).ok().map(|found| &parts[found].1)
    }

    /// The node for a number.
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
