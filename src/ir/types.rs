//! Interned types.

use std::fmt;
use std::ops::Index;

use crate::base::{Arena, Id, OrderedSet, id};

id! {
    pub struct StructId;
}

/// An index into [`Types`]. The parts of a type come before it, except for the fields of a named struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Type(u32);

impl Type {
    pub const VOID: Self = Self(0);
    pub const I1: Self = Self(1);
    pub const I8: Self = Self(2);
    pub const I16: Self = Self(3);
    pub const I32: Self = Self(4);
    pub const I64: Self = Self(5);
    pub const HALF: Self = Self(6);
    pub const FLOAT: Self = Self(7);
    pub const DOUBLE: Self = Self(8);
}

impl Id for Type {
    #[inline]
    fn new(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// The target's number for an address space. SPIR and SPIR-V have private 0, global 1, constant 2, local 3, generic 4.
pub type AddressSpace = u8;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    /// Of 1, 8, 16, 32 or 64 bits.
    Int(u8),
    Half,
    Float,
    Double,
    Vector(Type, u8),
    Array(Type, u64),
    Pointer(Type, AddressSpace),
    /// A struct with a name, which may point to itself.
    Named(StructId),
    /// A literal struct.
    Struct(Fields),
    /// An opaque struct that stands for one of OpenCL's objects. Only pointers to it are values.
    Opaque(Opaque),
    Function(Signature),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fields {
    pub types: Box<[Type]>,
    pub is_packed: bool,
}

#[derive(Clone, Debug)]
pub struct NamedStruct {
    /// Unique among the named structs.
    pub name: String,
    /// Absent if it is incomplete.
    pub fields: Option<Fields>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub result: Type,
    pub parameters: Box<[Type]>,
    pub is_variadic: bool,
}

/// Displays as the name of its LLVM struct. The `khronos` dialect leaves the access out of types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opaque {
    Image(Image, Option<Access>),
    Pipe(Option<Access>),
    Sampler,
    Event,
    DeviceEvent,
    Queue,
    ReserveId,
    /// A type of a vendor's extension, by its name in OpenCL C.
    Vendor(&'static str),
}

/// Displays as its name in OpenCL C without the `_t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    pub dimension: Dimension,
    pub is_array: bool,
    pub is_multisampled: bool,
    pub is_depth: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[rustfmt::skip]
pub enum Dimension {
    #[strum(serialize = "1d")] D1,
    #[strum(serialize = "2d")] D2,
    #[strum(serialize = "3d")] D3,
    #[strum(serialize = "1d_buffer")] Buffer,
}

/// Displays as its keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Access {
    ReadOnly,
    WriteOnly,
    ReadWrite,
}

impl Access {
    /// What `access` adds to the name of a type.
    pub fn suffix(access: Option<Self>) -> &'static str {
        access.map_or("", |access| ["_ro", "_wo", "_rw"][access as usize])
    }
}

impl fmt::Display for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "image{}", self.dimension)?;
        let traits = [(self.is_array, "_array"), (self.is_multisampled, "_msaa"), (self.is_depth, "_depth")];
        traits.into_iter().filter(|&(holds, _)| holds).try_for_each(|(_, word)| f.write_str(word))
    }
}

impl fmt::Display for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Image(image, access) => write!(f, "opencl.{image}{}_t", Access::suffix(access)),
            Self::Pipe(access) => write!(f, "opencl.pipe{}_t", Access::suffix(access)),
            Self::Sampler => f.write_str("opencl.sampler_t"),
            Self::Event => f.write_str("opencl.event_t"),
            Self::DeviceEvent => f.write_str("opencl.clk_event_t"),
            Self::Queue => f.write_str("opencl.queue_t"),
            Self::ReserveId => f.write_str("opencl.reserve_id_t"),
            Self::Vendor(name) => write!(f, "opencl.{name}"),
        }
    }
}

/// All the types of a module. It may hold some that nothing uses, as it always holds `half` and `double`.
#[derive(Clone, Debug)]
pub struct Types {
    kinds: OrderedSet<TypeKind>,
    pub structs: Arena<StructId, NamedStruct>,
}

impl Default for Types {
    fn default() -> Self {
        use TypeKind::{Double, Float, Half, Int, Void};
        let mut kinds = OrderedSet::with_capacity_and_hasher(48, Default::default());
        kinds.extend([Void, Int(1), Int(8), Int(16), Int(32), Int(64), Half, Float, Double]);
        Self { kinds, structs: Arena::default() }
    }
}

impl Types {
    pub fn intern(&mut self, kind: TypeKind) -> Type {
        Type::new(self.kinds.insert_full(kind).0)
    }

    pub fn pointer(&mut self, pointee: Type, space: AddressSpace) -> Type {
        self.intern(TypeKind::Pointer(pointee, space))
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Type, &TypeKind)> {
        self.kinds.iter().enumerate().map(|(index, kind)| (Type::new(index), kind))
    }

    /// The element type and component count of a vector. Any other type counts as a vector of one.
    #[inline]
    pub fn components(&self, ty: Type) -> (Type, u8) {
        match self[ty] {
            TypeKind::Vector(element, components) => (element, components),
            _ => (ty, 1),
        }
    }

    /// The width of an integer or floating type.
    #[inline]
    pub fn bits(&self, ty: Type) -> Option<u32> {
        match self[ty] {
            TypeKind::Int(bits) => Some(bits.into()),
            TypeKind::Half => Some(16),
            TypeKind::Float => Some(32),
            TypeKind::Double => Some(64),
            _ => None,
        }
    }

    /// The signed value of an integer's bits.
    #[inline]
    pub fn signed(&self, ty: Type, bits: u64) -> i64 {
        let unused = 64 - self.bits(ty).unwrap_or(64);
        (bits << unused) as i64 >> unused
    }

    /// The element type of a [`ConstantKind::Data`](super::ConstantKind::Data), and the bits of each element.
    pub fn elements<'a>(&self, array: Type, bytes: &'a [u8]) -> (Type, impl Iterator<Item = u64> + use<'a>) {
        let element = if let TypeKind::Array(element, _) = self[array] { element } else { Type::I8 };
        let chunks = bytes.chunks(self.bits(element).unwrap_or(8) as usize / 8);
        (element, chunks.map(|chunk| chunk.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))))
    }

    #[inline]
    pub fn pointee(&self, ty: Type) -> Option<(Type, AddressSpace)> {
        match self[ty] {
            TypeKind::Pointer(pointee, space) => Some((pointee, space)),
            _ => None,
        }
    }

    /// The fields of a complete struct, named or literal.
    pub fn fields(&self, ty: Type) -> Option<&Fields> {
        match &self[ty] {
            TypeKind::Named(id) => self.structs[*id].fields.as_ref(),
            TypeKind::Struct(fields) => Some(fields),
            _ => None,
        }
    }

    pub fn signature(&self, ty: Type) -> Option<&Signature> {
        match &self[ty] {
            TypeKind::Function(signature) => Some(signature),
            _ => None,
        }
    }
}

impl Index<Type> for Types {
    type Output = TypeKind;

    #[inline]
    fn index(&self, ty: Type) -> &TypeKind {
        &self.kinds[ty.index()]
    }
}
