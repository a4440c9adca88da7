//! The IR type of each OpenCL C type.
//!
//! A `bool` is an `i1` as a value and an `i8` in memory; all other types are the same in both. A struct keeps the
//! offsets that the checker gave its members, by padding and packing where LLVM's own layout would differ. A union is
//! its most aligned member, padded.

use rustc_hash::FxHashMap;

use super::{ModuleBuilder, entry};
use crate::base::Id;
use crate::ir::{self, AddressSpace, Dimension, TypeKind};
use crate::target::Abi;
use crate::types::{Access, Field, Image, Kind, Layout, Opaque, Record, RecordId, Scalar, Space, Type};

#[derive(Default)]
pub struct Cache {
    in_memory: Vec<Option<ir::Type>>,
    /// By pointee and [`Space`].
    pointers: Vec<[Option<ir::Type>; 6]>,
    /// A struct gets its name when it is first met and its fields later, so that pointers need no recursion.
    named: Vec<Option<ir::StructId>>,
    incomplete: Vec<RecordId>,
    layouts: Vec<Option<StructLayout>>,
    name_counts: FxHashMap<String, u32>,
    pub has_half: bool,
}

/// The IR struct for a record.
#[derive(Clone)]
pub struct StructLayout {
    pub fields: ir::Fields,
    /// The field that holds each member.
    pub indices: Vec<u32>,
    /// The alignment that LLVM gives it.
    align: u32,
    /// Whether a value of it may lack bytes that matter: see [`ModuleBuilder::may_lose_bytes`].
    pub may_lose_bytes: bool,
    /// See [`ModuleBuilder::has_nonzero_null`].
    pub has_nonzero_null: bool,
}

/// The type of a scalar as an SSA value.
pub fn scalar_type(scalar: Scalar) -> ir::Type {
    match scalar {
        Scalar::Bool => ir::Type::I1,
        Scalar::Char | Scalar::UChar => ir::Type::I8,
        Scalar::Short | Scalar::UShort => ir::Type::I16,
        Scalar::Int | Scalar::UInt => ir::Type::I32,
        Scalar::Long | Scalar::ULong => ir::Type::I64,
        Scalar::Half => ir::Type::HALF,
        Scalar::Float => ir::Type::FLOAT,
        Scalar::Double => ir::Type::DOUBLE,
    }
}

/// An object with no address space is private.
pub fn space_of(ty: Type) -> Space {
    ty.space().unwrap_or(Space::Private)
}

/// The members that an empty initializer sets.
pub fn zeroed_members(record: &Record) -> &[Field] {
    &record.fields[..record.fields.len().min(if record.is_union { 1 } else { usize::MAX })]
}

pub fn access_of(access: Access) -> ir::Access {
    match access {
        Access::ReadOnly => ir::Access::ReadOnly,
        Access::WriteOnly => ir::Access::WriteOnly,
        Access::ReadWrite => ir::Access::ReadWrite,
    }
}

pub fn image_of(image: Image) -> ir::Image {
    use Image::*;
    let dimension = match image {
        D1 | D1Array => Dimension::D1,
        D1Buffer => Dimension::Buffer,
        D3 => Dimension::D3,
        _ => Dimension::D2,
    };
    ir::Image {
        dimension,
        is_array: matches!(image, D1Array | D2Array | D2ArrayDepth | D2ArrayMsaa | D2ArrayMsaaDepth),
        is_multisampled: matches!(image, D2Msaa | D2ArrayMsaa | D2MsaaDepth | D2ArrayMsaaDepth),
        is_depth: matches!(image, D2Depth | D2ArrayDepth | D2MsaaDepth | D2ArrayMsaaDepth),
    }
}

impl ModuleBuilder<'_> {
    pub fn space_number(&self, space: Space) -> AddressSpace {
        let numbers = &self.options.target.address_spaces;
        let number = match space {
            Space::Private => numbers.private,
            Space::Global => numbers.global,
            Space::Constant => numbers.constant,
            Space::Local => numbers.local,
            Space::Generic => numbers.generic,
        };
        number as AddressSpace
    }

    /// The scalar behind `size_t`.
    #[inline]
    pub fn size_scalar(&self) -> Scalar {
        if self.types.address_size == 8 { Scalar::ULong } else { Scalar::UInt }
    }

    /// The integer that is as wide as an IR pointer type.
    pub fn pointer_bits(&self, pointer: ir::Type) -> ir::Type {
        let space = self.module.types.pointee(pointer).map(|(_, space)| space);
        let is_near = [Space::Private, Space::Local].iter().any(|&near| Some(self.space_number(near)) == space);
        if is_near && self.types.short_pointer_size == 4 { ir::Type::I32 } else { scalar_type(self.size_scalar()) }
    }

    /// The element type and component count of an arithmetic type, which may be atomic.
    #[inline]
    pub fn components(&self, ty: Type) -> Option<(Scalar, u8)> {
        self.types.components(if let Kind::Atomic(value) = self.types.kind(ty) { value } else { ty })
    }

    #[inline]
    pub fn pointer_type(&mut self, pointee: ir::Type, space: Space) -> ir::Type {
        let number = self.space_number(space);
        let known = &mut entry(&mut self.type_cache.pointers, pointee.index())[space as usize];
        *known.get_or_insert_with(|| self.module.types.pointer(pointee, number))
    }

    /// A generic `i8*`, which blocks are and which the runtime's functions take.
    pub fn generic_bytes_type(&mut self) -> ir::Type {
        self.pointer_type(ir::Type::I8, Space::Generic)
    }

    /// A vector, or for one component the element.
    #[inline]
    pub fn vector_type(&mut self, element: ir::Type, components: u8) -> ir::Type {
        if components == 1 { element } else { self.module.types.intern(TypeKind::Vector(element, components)) }
    }

    pub fn array_type(&mut self, element: ir::Type, length: u64) -> ir::Type {
        self.module.types.intern(TypeKind::Array(element, length))
    }

    #[inline]
    pub fn value_type(&mut self, ty: Type) -> ir::Type {
        match self.types.kind(ty) {
            Kind::Void => ir::Type::VOID,
            Kind::Scalar(Scalar::Bool) => ir::Type::I1,
            _ => self.memory_type(ty),
        }
    }

    /// The type of a pointer to an object of type `ty` in `space`.
    #[inline]
    pub fn address_type(&mut self, ty: Type, space: Space) -> ir::Type {
        let pointee = self.memory_type(ty);
        self.pointer_type(pointee, space)
    }

    #[inline]
    pub fn memory_type(&mut self, ty: Type) -> ir::Type {
        if let Some(&Some(known)) = self.type_cache.in_memory.get(ty.index()) {
            return known;
        }
        let lowered = self.new_memory_type(ty);
        *entry(&mut self.type_cache.in_memory, ty.index()).insert(lowered)
    }

    fn new_memory_type(&mut self, ty: Type) -> ir::Type {
        let (images, handles) = match self.options.target.abi {
            Abi::Amd => (Space::Constant, Space::Global),
            Abi::Spir | Abi::Nvidia => (Space::Global, Space::Private),
        };
        match self.types.kind(ty) {
            Kind::Error | Kind::Void | Kind::Function(_) | Kind::Scalar(Scalar::Bool) => ir::Type::I8,
            Kind::Scalar(scalar) => {
                self.used.extend((scalar == Scalar::Double).then_some("cl_doubles"));
                self.type_cache.has_half |= scalar == Scalar::Half;
                scalar_type(scalar)
            }
            Kind::Enum(_) => scalar_type(self.types.scalar(ty).unwrap_or(Scalar::Int)),
            Kind::Vector(scalar, components) => {
                let element = self.memory_type(Type::scalar(scalar));
                self.vector_type(element, components)
            }
            Kind::Pointer(pointee) => self.address_type(pointee, space_of(pointee)),
            Kind::Array(element, length) => {
                let element = self.memory_type(element);
                self.array_type(element, length.unwrap_or(0).into())
            }
            Kind::Record(id) => {
                let named = self.named_struct(id);
                self.module.types.intern(TypeKind::Named(named))
            }
            Kind::Block(_) => self.generic_bytes_type(),
            Kind::Atomic(value) => self.memory_type(value),
            Kind::Image(image, access) => {
                let image = image_of(image);
                self.used.insert("cl_images");
                self.used.extend(image.is_depth.then_some("cl_khr_depth_images"));
                self.used.extend(image.is_multisampled.then_some("cl_khr_gl_msaa_sharing"));
                let writes_volume = image.dimension == Dimension::D3 && access != Access::ReadOnly;
                self.used.extend(writes_volume.then_some("cl_khr_3d_image_writes"));
                self.object_type(ir::Opaque::Image(image, self.access_in_dialect(access)), images)
            }
            Kind::Pipe(_, access) => self.object_type(ir::Opaque::Pipe(self.access_in_dialect(access)), Space::Global),
            Kind::Opaque(Opaque::Sampler) if self.is_khronos() => ir::Type::I32,
            Kind::Opaque(Opaque::Sampler) => self.object_type(ir::Opaque::Sampler, Space::Constant),
            Kind::Opaque(Opaque::Event) => self.object_type(ir::Opaque::Event, Space::Private),
            Kind::Opaque(Opaque::DeviceEvent) => self.object_type(ir::Opaque::DeviceEvent, handles),
            Kind::Opaque(Opaque::Queue) => self.object_type(ir::Opaque::Queue, handles),
            Kind::Opaque(Opaque::ReserveId) => self.object_type(ir::Opaque::ReserveId, handles),
            Kind::Opaque(vendors) => self.object_type(ir::Opaque::Vendor(vendors.into()), handles),
        }
    }

    /// The access, if the dialect makes it part of types and symbols.
    pub fn access_in_dialect(&self, access: Access) -> Option<ir::Access> {
        (!self.is_khronos()).then(|| access_of(access))
    }

    fn object_type(&mut self, opaque: ir::Opaque, space: Space) -> ir::Type {
        let object = self.module.types.intern(TypeKind::Opaque(opaque));
        self.pointer_type(object, space)
    }

    fn named_struct(&mut self, id: RecordId) -> ir::StructId {
        let cache = &mut self.type_cache;
        *entry(&mut cache.named, id.index()).get_or_insert_with(|| {
            let record = &self.types.records[id];
            let keyword = if record.is_union { "union" } else { "struct" };
            let name = format!("{keyword}.{}", record.name.map_or("anon", |name| &self.cx.names[name]));
            let count = *cache.name_counts.entry(name.clone()).and_modify(|count| *count += 1).or_default();
            let name = if count == 0 { name } else { format!("{name}.{count}") };
            cache.incomplete.extend(record.layout.map(|_| id));
            self.module.types.structs.push(ir::NamedStruct { name, fields: None })
        })
    }

    /// Gives every named struct its fields.
    pub fn complete_records(&mut self) {
        while let Some(id) = self.type_cache.incomplete.pop() {
            let (named, fields) = (self.named_struct(id), self.record_layout(id).fields.clone());
            self.module.types.structs[named].fields = Some(fields);
        }
    }

    pub fn record_layout(&mut self, id: RecordId) -> &StructLayout {
        let lowered_struct = entry(&mut self.type_cache.layouts, id.index()).take().unwrap_or_else(|| {
            let record = &self.types.records[id];
            let mut members = &record.fields[..];
            if record.is_union {
                let weight = |member: &&Field| (self.natural_align(member.ty), self.types.size(member.ty));
                members = members.iter().rev().max_by_key(weight).map_or(&[], std::slice::from_ref);
            }
            let mut lowered_struct = self.struct_layout(members, record.layout.unwrap_or(Layout { size: 0, align: 1 }));
            if self.options.target.abi != Abi::Spir {
                let may_have_padding =
                    |ty| self.types.record(ty).is_some() || matches!(self.components(ty), Some((_, 3)));
                lowered_struct.may_lose_bytes = record.is_union
                    && members.iter().any(|it| may_have_padding(self.types.innermost(it.ty)))
                    || members.iter().any(|member| self.may_lose_bytes(member.ty));
                lowered_struct.has_nonzero_null =
                    zeroed_members(record).iter().any(|member| self.has_nonzero_null(member.ty));
            }
            lowered_struct
        });
        self.type_cache.layouts[id.index()].insert(lowered_struct)
    }

    /// The alignment that LLVM gives the IR type.
    fn natural_align(&mut self, ty: Type) -> u32 {
        let element = self.types.canonical_unqualified(self.types.innermost(ty));
        match self.types.kind(element) {
            Kind::Record(id) => self.record_layout(id).align,
            _ => self.types.align(element),
        }
    }

    /// Lays out `members`, which are sorted by offset.
    pub fn struct_layout(&mut self, members: &[Field], layout: Layout) -> StructLayout {
        let mut aligns: Vec<u32> = members.iter().map(|member| self.natural_align(member.ty)).collect();
        let fits = |(member, &align): (&Field, &u32)| (member.offset | layout.size).is_multiple_of(align.into());
        let is_packed = !members.iter().zip(&aligns).all(fits);
        if is_packed {
            aligns.fill(1);
        }
        let align = aligns.iter().copied().max().unwrap_or(1);
        let (mut types, mut indices, mut end) = (Vec::new(), Vec::new(), 0u64);
        let padding = |this: &mut Self, end: u64, align: u32, offset: u64| {
            (end.next_multiple_of(align.into()) < offset).then(|| this.array_type(ir::Type::I8, offset - end))
        };
        for (member, align) in members.iter().zip(aligns) {
            types.extend(padding(self, end, align, member.offset));
            indices.push(types.len() as u32);
            types.push(self.memory_type(member.ty));
            end = member.offset + self.types.size(member.ty);
        }
        types.extend(padding(self, end, align, layout.size));
        StructLayout {
            fields: ir::Fields { types: types.into(), is_packed },
            indices,
            align,
            may_lose_bytes: false,
            has_nonzero_null: false,
        }
    }
}

impl super::ssa::Memory for ModuleBuilder<'_> {
    fn undefined(&mut self, ty: ir::Type) -> ir::Value {
        self.undef(ty).into()
    }

    fn slot_for(&mut self, ty: ir::Type) -> (ir::Type, ir::Align) {
        let (element, components) = self.module.types.components(ty);
        let bytes = self.module.types.bits(element).map_or(self.types.address_size, |bits| bits.div_ceil(8));
        (self.pointer_type(ty, Space::Private), ir::Align::new(bytes * u32::from(components).next_power_of_two()))
    }
}
