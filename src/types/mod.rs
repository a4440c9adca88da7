//! Interned, qualified types and their layout.
//!
//! A typedef gets an entry of its own that repeats the kind of the type that it names. So no code has to look
//! through typedefs, and messages still show types as they were written.

mod conversion;
mod display;
mod handle;
mod layout;
mod scalar;

pub use conversion::{OperandMismatch, PointerConversion};
pub use handle::{Qualifiers, Space, Type, WIDTHS};
pub use layout::Layout;
pub use scalar::Scalar;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use strum::VariantArray;

use crate::base::{Arena, Id, Interner, OrderedSet, Symbol, id};
use crate::source::Span;

id! {
    pub struct RecordId;
    pub struct EnumId;
    pub struct SignatureId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Error,
    Void,
    Scalar(Scalar),
    /// The element type and the number of components.
    Vector(Scalar, u8),
    Pointer(Type),
    /// The element type, and the length unless it is unknown.
    Array(Type, Option<u32>),
    Record(RecordId),
    Enum(EnumId),
    Function(SignatureId),
    Block(SignatureId),
    /// An atomic type such as `atomic_int`, with the type of its value.
    Atomic(Type),
    Image(Image, Access),
    Pipe(Type, Access),
    Opaque(Opaque),
}

/// An access qualifier (OpenCL C 6.8).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Access {
    ReadOnly,
    WriteOnly,
    ReadWrite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString, strum::VariantArray)]
#[rustfmt::skip]
pub enum Image {
    #[strum(serialize = "image1d_t")] D1,
    #[strum(serialize = "image1d_array_t")] D1Array,
    #[strum(serialize = "image1d_buffer_t")] D1Buffer,
    #[strum(serialize = "image2d_t")] D2,
    #[strum(serialize = "image2d_array_t")] D2Array,
    #[strum(serialize = "image2d_depth_t")] D2Depth,
    #[strum(serialize = "image2d_array_depth_t")] D2ArrayDepth,
    #[strum(serialize = "image2d_msaa_t")] D2Msaa,
    #[strum(serialize = "image2d_array_msaa_t")] D2ArrayMsaa,
    #[strum(serialize = "image2d_msaa_depth_t")] D2MsaaDepth,
    #[strum(serialize = "image2d_array_msaa_depth_t")] D2ArrayMsaaDepth,
    #[strum(serialize = "image3d_t")] D3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[derive(strum::Display, strum::EnumString, strum::EnumCount, strum::IntoStaticStr, strum::VariantArray)]
#[rustfmt::skip]
pub enum Opaque {
    #[strum(serialize = "sampler_t")] Sampler,
    #[strum(serialize = "event_t")] Event,
    #[strum(serialize = "clk_event_t")] DeviceEvent,
    #[strum(serialize = "queue_t")] Queue,
    #[strum(serialize = "reserve_id_t")] ReserveId,
    // The state of Intel's video motion estimation.
    #[strum(serialize = "intel_sub_group_avc_mce_payload_t")] AvcMcePayload,
    #[strum(serialize = "intel_sub_group_avc_ime_payload_t")] AvcImePayload,
    #[strum(serialize = "intel_sub_group_avc_ref_payload_t")] AvcRefPayload,
    #[strum(serialize = "intel_sub_group_avc_sic_payload_t")] AvcSicPayload,
    #[strum(serialize = "intel_sub_group_avc_mce_result_t")] AvcMceResult,
    #[strum(serialize = "intel_sub_group_avc_ime_result_t")] AvcImeResult,
    #[strum(serialize = "intel_sub_group_avc_ref_result_t")] AvcRefResult,
    #[strum(serialize = "intel_sub_group_avc_sic_result_t")] AvcSicResult,
    #[strum(serialize = "intel_sub_group_avc_ime_result_single_reference_streamout_t")] AvcSingleStreamout,
    #[strum(serialize = "intel_sub_group_avc_ime_result_dual_reference_streamout_t")] AvcDualStreamout,
    #[strum(serialize = "intel_sub_group_avc_ime_single_reference_streamin_t")] AvcSingleStreamin,
    #[strum(serialize = "intel_sub_group_avc_ime_dual_reference_streamin_t")] AvcDualStreamin,
}

impl Opaque {
    /// Whether the constant `0` can initialize it.
    pub fn is_zero_initializable(self) -> bool {
        !matches!(self, Self::Sampler | Self::DeviceEvent | Self::ReserveId | Self::AvcMcePayload | Self::AvcMceResult)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub result: Type,
    /// Unqualified, with arrays already adjusted to pointers.
    pub parameters: Arc<[Type]>,
    pub is_variadic: bool,
}

/// A struct or a union.
#[derive(Clone, Debug)]
pub struct Record {
    pub is_union: bool,
    /// Its tag, or else the first typedef that names it.
    pub name: Option<Symbol>,
    pub has_tag: bool,
    pub span: Span,
    pub fields: Arc<[Field]>,
    /// Absent until the definition is complete.
    pub layout: Option<Layout>,
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// Absent for an anonymous struct or union.
    pub name: Option<Symbol>,
    pub ty: Type,
    pub offset: u64,
    /// After `packed` and `aligned`.
    pub align: u32,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Enum {
    /// Its tag, or else the first typedef that names it.
    pub name: Option<Symbol>,
    pub has_tag: bool,
    pub span: Span,
    /// The integer type that holds it; absent until the definition is complete.
    pub scalar: Option<Scalar>,
}

/// A typedef.
#[derive(Clone, Copy, Debug)]
pub struct Typedef {
    pub name: Symbol,
    pub target: Type,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    kind: Kind,
    /// The same type with no typedef anywhere in it.
    canonical: Type,
    typedef: Option<Typedef>,
    /// From `aligned` on a typedef.
    align: Option<u32>,
}

/// All the types of one compilation.
#[derive(Clone, Debug)]
pub struct Types {
    entries: Vec<Entry>,
    interned: FxHashMap<Kind, Type>,
    signatures: OrderedSet<Signature>,
    pub records: Arena<RecordId, Record>,
    pub enums: Arena<EnumId, Enum>,
    /// The size of a pointer and of `size_t`, in bytes.
    pub address_size: u32,
    /// The size of a `private` or `local` pointer, which some GPUs keep shorter.
    pub short_pointer_size: u32,
    /// Whether a null `private` or `local` pointer may be other than zero.
    pub has_nonzero_nulls: bool,
    /// The address space of a pointee with no address space qualifier (OpenCL C 6.7.8).
    pub default_space: Space,
}

impl Types {
    pub fn new(address_bits: u32, names: &mut Interner) -> Self {
        let numeric = |count: u8| {
            let kind =
                move |&scalar: &Scalar| if count == 1 { Kind::Scalar(scalar) } else { Kind::Vector(scalar, count) };
            Scalar::VARIANTS.iter().map(kind)
        };
        let opaque = Opaque::VARIANTS.iter().map(|&opaque| Kind::Opaque(opaque));
        let fixed = [Kind::Error, Kind::Void].into_iter().chain(WIDTHS.into_iter().flat_map(numeric)).chain(opaque);
        let entry = |(index, kind)| Entry { kind, canonical: Type::at(index), typedef: None, align: None };
        let mut types = Self {
            entries: fixed.enumerate().map(entry).collect(),
            interned: FxHashMap::default(),
            signatures: OrderedSet::default(),
            records: Arena::default(),
            enums: Arena::default(),
            address_size: address_bits / 8,
            short_pointer_size: address_bits / 8,
            has_nonzero_nulls: false,
            default_space: Space::Private,
        };
        let size = if address_bits == 64 { Scalar::ULong } else { Scalar::UInt };
        types.typedef(names.intern("size_t"), Type::scalar(size), None);
        types.typedef(names.intern("ptrdiff_t"), Type::scalar(size.signed()), None);
        types
    }

    #[inline]
    pub fn kind(&self, ty: Type) -> Kind {
        self.entries[ty.index()].kind
    }

    /// The unqualified type of this kind.
    pub fn intern(&mut self, kind: Kind) -> Type {
        let fixed = match kind {
            Kind::Error => Some(Type::ERROR),
            Kind::Void => Some(Type::VOID),
            Kind::Scalar(scalar) => Some(Type::scalar(scalar)),
            Kind::Vector(scalar, count) if count > 1 => Type::numeric(scalar, count),
            Kind::Opaque(opaque) => Some(Type::opaque(opaque)),
            _ => None,
        };
        if let Some(known) = fixed.or_else(|| self.interned.get(&kind).copied()) {
            return known;
        }
        let canonical_kind = self.canonical_kind(kind);
        let canonical = if canonical_kind == kind { Type::at(self.entries.len()) } else { self.intern(canonical_kind) };
        let ty = self.add(Entry { kind, canonical, typedef: None, align: None });
        self.interned.insert(kind, ty);
        ty
    }

    fn add(&mut self, entry: Entry) -> Type {
        self.entries.push(entry);
        Type::at(self.entries.len() - 1)
    }

    fn canonical_kind(&mut self, kind: Kind) -> Kind {
        match kind {
            Kind::Pointer(pointee) => Kind::Pointer(self.canonical(pointee)),
            Kind::Array(element, length) => Kind::Array(self.canonical(element), length),
            Kind::Atomic(value) => Kind::Atomic(self.canonical(value)),
            Kind::Pipe(packet, access) => Kind::Pipe(self.canonical(packet), access),
            Kind::Function(signature) => Kind::Function(self.canonical_signature(signature)),
            Kind::Block(signature) => Kind::Block(self.canonical_signature(signature)),
            _ => kind,
        }
    }

    fn canonical_signature(&mut self, id: SignatureId) -> SignatureId {
        let Signature { result, ref parameters, is_variadic } = *self.signature(id);
        let parameters = parameters.iter().map(|&parameter| self.canonical(parameter)).collect();
        self.intern_signature(Signature { result: self.canonical(result), parameters, is_variadic })
    }

    pub fn intern_signature(&mut self, signature: Signature) -> SignatureId {
        SignatureId::new(self.signatures.insert_full(signature).0)
    }

    pub fn signature(&self, id: SignatureId) -> &Signature {
        &self.signatures[id.index()]
    }

    /// A pointer to `pointee`, which should have an address space.
    pub fn pointer(&mut self, pointee: Type) -> Type {
        self.intern(Kind::Pointer(pointee))
    }

    pub fn array(&mut self, element: Type, length: Option<u32>) -> Type {
        self.intern(Kind::Array(element.unqualified(), length)).qualified_as(element)
    }

    /// A vector, or for one component the scalar.
    #[inline]
    pub fn numeric(&mut self, scalar: Scalar, count: u8) -> Type {
        Type::numeric(scalar, count).unwrap_or_else(|| self.intern(Kind::Vector(scalar, count)))
    }

    /// A typedef of `target`, with an alignment of its own if `align` gives one.
    pub fn typedef(&mut self, name: Symbol, target: Type, align: Option<u32>) -> Type {
        if target.is_error() {
            return target;
        }
        let entry = self.entries[target.index()];
        self.add(Entry { typedef: Some(Typedef { name, target }), align: align.or(entry.align), ..entry })
            .qualified_as(target)
    }

    /// The typedef through which `ty` was written.
    pub fn typedef_of(&self, ty: Type) -> Option<Typedef> {
        self.entries[ty.index()].typedef
    }

    /// `ty` with its qualifiers and with no typedef anywhere in it.
    #[inline]
    pub fn canonical(&self, ty: Type) -> Type {
        self.entries[ty.index()].canonical.qualified_as(ty)
    }

    /// `ty` with no typedef anywhere in it, and no top-level qualifiers.
    #[inline]
    pub fn canonical_unqualified(&self, ty: Type) -> Type {
        self.entries[ty.index()].canonical
    }

    /// Whether two types are the same but for typedefs and top-level qualifiers.
    #[inline]
    pub fn same(&self, a: Type, b: Type) -> bool {
        self.canonical_unqualified(a) == self.canonical_unqualified(b)
    }

    /// The arithmetic type of a scalar or an enum.
    #[inline]
    pub fn scalar(&self, ty: Type) -> Option<Scalar> {
        match self.kind(ty) {
            Kind::Scalar(scalar) => Some(scalar),
            Kind::Enum(id) => self.enums[id].scalar,
            _ => None,
        }
    }

    /// The element type and the number of components of a vector. A scalar or an enum counts as one component.
    #[inline]
    pub fn components(&self, ty: Type) -> Option<(Scalar, u8)> {
        match self.kind(ty) {
            Kind::Vector(scalar, count) => Some((scalar, count)),
            _ => Some((self.scalar(ty)?, 1)),
        }
    }

    #[inline]
    pub fn is_integer(&self, ty: Type) -> bool {
        self.scalar(ty).is_some_and(Scalar::is_integer)
    }

    /// Whether it is an arithmetic or pointer type (C99 6.2.5). The error type counts as one.
    pub fn is_scalar(&self, ty: Type) -> bool {
        matches!(self.kind(ty), Kind::Scalar(_) | Kind::Enum(_) | Kind::Pointer(_) | Kind::Error)
    }

    /// Whether it is an image, sampler, pipe or block. These cannot be assigned, pointed to, returned, or be elements
    /// or members (OpenCL C 6.11, 6.14.5 and 6.15.18.1).
    pub fn is_restricted(&self, ty: Type) -> bool {
        matches!(self.kind(ty), Kind::Image(..) | Kind::Pipe(..) | Kind::Block(_) | Kind::Opaque(Opaque::Sampler))
    }

    pub fn is_union(&self, ty: Type) -> bool {
        self.record(ty).is_some_and(|record| record.is_union)
    }

    #[inline]
    pub fn is_sampler(&self, ty: Type) -> bool {
        self.kind(ty) == Kind::Opaque(Opaque::Sampler)
    }

    pub fn is_vector(&self, ty: Type) -> bool {
        matches!(self.kind(ty), Kind::Vector(..))
    }

    pub fn is_void(&self, ty: Type) -> bool {
        self.kind(ty) == Kind::Void
    }

    /// Whether it is an array, a struct or a union.
    pub fn is_aggregate(&self, ty: Type) -> bool {
        matches!(self.kind(ty), Kind::Array(..) | Kind::Record(_))
    }

    #[inline]
    pub fn pointee(&self, ty: Type) -> Option<Type> {
        match self.kind(ty) {
            Kind::Pointer(pointee) => Some(pointee),
            _ => None,
        }
    }

    /// An array's element, with the array's qualifiers.
    pub fn element(&self, ty: Type) -> Option<Type> {
        match self.kind(ty) {
            Kind::Array(element, _) => Some(element.qualified_as(ty)),
            _ => None,
        }
    }

    /// The element type under all array dimensions, or `ty` itself if it is no array.
    pub fn innermost(&self, ty: Type) -> Type {
        std::iter::successors(Some(ty), |&ty| self.element(ty)).last().unwrap_or(ty)
    }

    pub fn record(&self, ty: Type) -> Option<&Record> {
        match self.kind(ty) {
            Kind::Record(id) => Some(&self.records[id]),
            _ => None,
        }
    }
}
