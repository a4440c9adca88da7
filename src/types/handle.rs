//! A qualified type in 32 bits.

use strum::{EnumCount, VariantArray};

use super::{Opaque, Scalar};

/// An index into [`Types`](super::Types) above a byte of qualifiers.
///
/// `==` tells a typedef from the type that it names; to ignore that, use [`Types::same`](super::Types::same).
/// An array carries its element's qualifiers, and the element type in its kind has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(u32);

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Qualifiers: u8 {
        const CONST = 1;
        const VOLATILE = 2;
        const RESTRICT = 4;
    }
}

/// An address space (OpenCL C 6.7).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::FromRepr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
pub enum Space {
    Private = 1,
    Global,
    Constant,
    Local,
    Generic,
}

impl Space {
    /// Whether a pointer to `inner` converts implicitly to a pointer to this space.
    pub fn contains(self, inner: Space) -> bool {
        self == inner || (self == Self::Generic && inner != Self::Constant)
    }

    pub fn overlaps(self, other: Space) -> bool {
        self.contains(other) || other.contains(self)
    }
}

/// The numbers of components of the built-in types (OpenCL C 6.3.2); 1 stands for a scalar.
pub const WIDTHS: [u8; 6] = [1, 2, 3, 4, 8, 16];

const QUALIFIER_MASK: u32 = 7;
const SPACE_SHIFT: u32 = 3;
const SPACE_MASK: u32 = 7 << SPACE_SHIFT;
const INDEX_SHIFT: u32 = 6;

// The table starts with the error type, `void`, the scalars and vectors, and the opaque types, at fixed indices.
const FIRST_NUMERIC: usize = 2;
const FIRST_OPAQUE: usize = FIRST_NUMERIC + WIDTHS.len() * Scalar::VARIANTS.len();
const FIRST_NAMED: usize = FIRST_OPAQUE + Opaque::COUNT;

impl Type {
    /// The type of what could not be checked. Nothing that involves it gets a further error.
    pub const ERROR: Self = Self::at(0);
    pub const VOID: Self = Self::at(1);
    pub const BOOL: Self = Self::scalar(Scalar::Bool);
    pub const CHAR: Self = Self::scalar(Scalar::Char);
    pub const INT: Self = Self::scalar(Scalar::Int);
    pub const UINT: Self = Self::scalar(Scalar::UInt);
    pub const FLOAT: Self = Self::scalar(Scalar::Float);
    pub const DOUBLE: Self = Self::scalar(Scalar::Double);
    pub const SIZE: Self = Self::at(FIRST_NAMED);
    pub const PTRDIFF: Self = Self::at(FIRST_NAMED + 1);

    pub(super) const fn at(index: usize) -> Self {
        Self((index as u32) << INDEX_SHIFT)
    }

    #[inline]
    pub fn index(self) -> usize {
        (self.0 >> INDEX_SHIFT) as usize
    }

    pub const fn scalar(scalar: Scalar) -> Self {
        Self::at(FIRST_NUMERIC + scalar as usize)
    }

    /// A scalar or a vector of one of the [`WIDTHS`].
    #[inline]
    pub fn numeric(scalar: Scalar, count: u8) -> Option<Self> {
        let row = WIDTHS.iter().position(|&width| width == count)?;
        Some(Self::at(FIRST_NUMERIC + row * Scalar::VARIANTS.len() + scalar as usize))
    }

    pub const fn opaque(opaque: Opaque) -> Self {
        Self::at(FIRST_OPAQUE + opaque as usize)
    }

    #[inline]
    pub fn is_error(self) -> bool {
        self.index() == 0
    }

    pub fn qualifiers(self) -> Qualifiers {
        Qualifiers::from_bits_truncate(self.0 as u8)
    }

    pub fn is_const(self) -> bool {
        self.qualifiers().contains(Qualifiers::CONST)
    }

    pub fn is_volatile(self) -> bool {
        self.qualifiers().contains(Qualifiers::VOLATILE)
    }

    /// Every variable, lvalue and pointee has an address space once it is checked. Rvalues and members have none.
    #[inline]
    pub fn space(self) -> Option<Space> {
        Space::from_repr(((self.0 & SPACE_MASK) >> SPACE_SHIFT) as u8)
    }

    /// Without qualifiers and address space.
    #[inline]
    pub fn unqualified(self) -> Self {
        Self(self.0 & !(QUALIFIER_MASK | SPACE_MASK))
    }

    pub fn without_space(self) -> Self {
        Self(self.0 & !SPACE_MASK)
    }

    pub fn with(self, qualifiers: Qualifiers) -> Self {
        Self(self.0 | u32::from(qualifiers.bits()))
    }

    pub fn in_space(self, space: Space) -> Self {
        Self(self.0 & !SPACE_MASK | (space as u32) << SPACE_SHIFT)
    }

    /// With the qualifiers of `outer` added, and its address space if it has one.
    #[inline]
    pub fn qualified_as(self, outer: Type) -> Self {
        let qualified = self.with(outer.qualifiers());
        outer.space().map_or(qualified, |space| qualified.in_space(space))
    }
}
