//! Interned constants.

use std::ops::Index;

use super::{CastOp, FunctionId, GlobalId, Type};
use crate::base::{Id, OrderedSet, id};

id! {
    /// The operands of a constant come before it.
    pub struct Constant;
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstantKind {
    Undef,
    /// `null` or `zeroinitializer`. A scalar zero is an `Int` or a `Float`.
    Zero,
    /// Extended to 64 bits with zeros.
    Int(u64),
    /// The bits of the value in its own format: 16, 32 or 64 of them.
    Float(u64),
    /// Every element of a vector, an array or a struct.
    Aggregate(Box<[Constant]>),
    /// Every element of an array of integers or floats, in little-endian bytes. It is not empty.
    Data(Box<[u8]>),
    /// The address of a global.
    Global(GlobalId),
    /// The address of a function.
    Function(FunctionId),
    Cast(CastOp, Constant),
    /// `getelementptr`: a pointer, then the indices.
    Gep(Box<[Constant]>),
}

/// All the constants of a module. It may hold some that nothing uses.
#[derive(Clone, Debug, Default)]
pub struct Constants(OrderedSet<(Type, ConstantKind)>);

impl Constants {
    #[inline]
    pub fn intern(&mut self, ty: Type, kind: ConstantKind) -> Constant {
        Constant::new(self.0.insert_full((ty, kind)).0)
    }

    #[inline]
    pub fn type_of(&self, constant: Constant) -> Type {
        self.0[constant.index()].0
    }

    /// The value of an integer, extended with zeros.
    #[inline]
    pub fn int(&self, constant: Constant) -> Option<u64> {
        match self[constant] {
            ConstantKind::Int(value) => Some(value),
            _ => None,
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Constant, Type, &ConstantKind)> {
        self.0.iter().enumerate().map(|(index, (ty, kind))| (Constant::new(index), *ty, kind))
    }
}

impl Index<Constant> for Constants {
    type Output = ConstantKind;

    #[inline]
    fn index(&self, constant: Constant) -> &ConstantKind {
        &self.0[constant.index()].1
    }
}
