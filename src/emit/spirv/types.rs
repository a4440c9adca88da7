//! Types, each declared once.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{AccessQualifier, Capability, Decoration, ImageFormat, Op, StorageClass};

use super::section::{Each, Id, Named, Operand, Section};
use super::writer::{Writer, debug_text};
use crate::base::Id as _;
use crate::ir::{Access, AddressSpace, Dimension, Fields, Image, Module, Opaque, Type, TypeKind};

/// A declared type, with what most instructions need to know of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ty {
    pub id: Id,
    /// For a vector, these two are those of its components.
    pub class: Class,
    pub bits: u8,
    pub components: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Class {
    Bool,
    Int,
    Float,
    Pointer,
    /// An image, an event or another of OpenCL's objects. In the IR it is a pointer.
    Object,
    Other,
}

impl Operand for Ty {
    fn put(self, section: &mut Section) {
        self.id.put(section);
    }
}

/// The key under which each type but a struct is interned.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Void,
    Number(Class, u8, u8),
    Pointer(StorageClass, Id),
    Array(Id, u64),
    Object(Opaque),
    SampledImage(Id),
    Function(Vec<Id>),
}

pub struct Types {
    by_key: FxHashMap<Key, Ty>,
    by_ir_type: Vec<Option<Ty>>,
    /// The structs whose fields are being declared.
    open: FxHashSet<Type>,
    /// The pointers that were declared ahead of such a struct, each with its pointee and storage.
    forward: Vec<(Id, Type, StorageClass)>,
    pub has_half: bool,
}

impl Types {
    pub fn new(module: &Module) -> Self {
        let by_ir_type = vec![None; module.types.iter().len()];
        Self { by_key: FxHashMap::default(), by_ir_type, open: FxHashSet::default(), forward: vec![], has_half: false }
    }
}

pub fn storage(space: AddressSpace) -> StorageClass {
    use StorageClass::*;
    [Function, CrossWorkgroup, UniformConstant, Workgroup, Generic][usize::from(space)]
}

impl Writer<'_> {
    #[inline]
    pub fn ty(&mut self, ty: Type) -> Ty {
        self.types.by_ir_type[ty.index()].unwrap_or_else(|| self.translate_type(ty))
    }

    fn translate_type(&mut self, ty: Type) -> Ty {
        let types = &self.module.types;
        let translated = match types[ty] {
            TypeKind::Void => self.intern(Key::Void, Class::Other, Op::TypeVoid, ()),
            TypeKind::Int(1) => self.bool(1),
            TypeKind::Int(bits) => self.number(Class::Int, bits, 1),
            TypeKind::Half => self.number(Class::Float, 16, 1),
            TypeKind::Float => self.number(Class::Float, 32, 1),
            TypeKind::Double => self.number(Class::Float, 64, 1),
            TypeKind::Vector(component, components) => {
                if !super::is_vector_size_supported(components) {
                    self.unsupported("a vector whose length is not 2, 3, 4, 8 or 16");
                }
                let component = self.ty(component);
                self.with_components(component, components)
            }
            // SPIR-V has no empty arrays. One element does no harm, except within a struct, where it is an error.
            TypeKind::Array(element, length) => {
                let element = self.ty(element);
                self.array(element, length.max(1))
            }
            TypeKind::Pointer(pointee, space) => self.translate_pointer(pointee, storage(space)),
            TypeKind::Named(_) | TypeKind::Struct(_) => return self.translate_struct(ty),
            TypeKind::Opaque(opaque) => self.object(opaque),
            TypeKind::Function(ref signature) => {
                let parts = [&signature.result].into_iter().chain(&signature.parameters);
                let parts: Vec<_> = parts.map(|&part| self.ty(part).id).collect();
                self.intern(Key::Function(parts.clone()), Class::Other, Op::TypeFunction, Each(parts))
            }
        };
        *self.types.by_ir_type[ty.index()].get_or_insert(translated)
    }

    fn translate_pointer(&mut self, pointee: Type, storage: StorageClass) -> Ty {
        if let TypeKind::Opaque(opaque) = self.module.types[pointee] {
            return self.object(opaque);
        }
        if self.types.open.is_empty() || !self.holds_open_struct(pointee, &mut FxHashSet::default()) {
            let pointee = self.ty(pointee);
            return self.pointer(storage, pointee);
        }
        let id = self.id();
        self.require_storage(storage);
        self.globals.op(Op::TypeForwardPointer, (id, storage));
        self.types.forward.push((id, pointee, storage));
        Ty { id, class: Class::Pointer, bits: 0, components: 1 }
    }

    fn holds_open_struct(&self, ty: Type, seen: &mut FxHashSet<Type>) -> bool {
        let types = &self.module.types;
        match types[ty] {
            _ if self.types.open.contains(&ty) => true,
            _ if self.types.by_ir_type[ty.index()].is_some() || !seen.insert(ty) => false,
            TypeKind::Array(element, _) => self.holds_open_struct(element, seen),
            _ => types.fields(ty).iter().flat_map(|it| &it.types).any(|&field| self.holds_open_struct(field, seen)),
        }
    }

    fn translate_struct(&mut self, ty: Type) -> Ty {
        let types = &self.module.types;
        let name = if let TypeKind::Named(id) = types[ty] { Some(types.structs[id].name.as_str()) } else { None };
        let translated = match types.fields(ty) {
            None => self.declare_type(Class::Other, Op::TypeOpaque, name.map(debug_text)),
            Some(Fields { types: fields, is_packed }) => {
                if fields.iter().any(|&field| matches!(types[field], TypeKind::Array(_, 0))) {
                    self.unsupported("a struct with a flexible or zero-length array member");
                }
                self.types.open.insert(ty);
                let fields: Vec<_> = fields.iter().map(|&field| self.ty(field)).collect();
                self.types.open.remove(&ty);
                let translated = self.declare_type(Class::Other, Op::TypeStruct, Each(fields));
                name.into_iter().for_each(|name| self.name(translated.id, name));
                if *is_packed {
                    self.decorate(translated.id, Decoration::CPacked, ());
                }
                translated
            }
        };
        self.types.by_ir_type[ty.index()] = Some(translated);
        while self.types.open.is_empty()
            && let Some((id, pointee, storage)) = self.types.forward.pop()
        {
            let pointee = self.ty(pointee);
            self.globals.instruction(Op::TypePointer, None, Some(id), (storage, pointee));
            let pointer = Ty { id, class: Class::Pointer, bits: 0, components: 1 };
            self.types.by_key.insert(Key::Pointer(storage, pointee.id), pointer);
        }
        translated
    }

    pub fn object(&mut self, opaque: Opaque) -> Ty {
        let (op, capability) = match opaque {
            Opaque::Image(image, access) => return self.image(image, access),
            Opaque::Pipe(access) => {
                self.require(Capability::Pipes);
                return self.intern(Key::Object(opaque), Class::Object, Op::TypePipe, qualifier(access));
            }
            Opaque::Sampler => (Op::TypeSampler, Capability::ImageBasic),
            Opaque::Event => (Op::TypeEvent, Capability::Kernel),
            Opaque::DeviceEvent => (Op::TypeDeviceEvent, Capability::DeviceEnqueue),
            Opaque::Queue => (Op::TypeQueue, Capability::DeviceEnqueue),
            Opaque::ReserveId => (Op::TypeReserveId, Capability::Pipes),
            Opaque::Vendor(name) => {
                self.unsupported("an opaque type of a vendor extension");
                return self.declare_type(Class::Object, Op::TypeOpaque, name);
            }
        };
        self.require(capability);
        self.intern(Key::Object(opaque), Class::Object, op, ())
    }

    fn image(&mut self, image: Image, access: Option<Access>) -> Ty {
        let (dimension, capability) = match image.dimension {
            Dimension::D1 => (Named(0, "1D"), Capability::Sampled1D),
            Dimension::D2 => (Named(1, "2D"), Capability::ImageBasic),
            Dimension::D3 => (Named(2, "3D"), Capability::ImageBasic),
            Dimension::Buffer => (Named(5, "Buffer"), Capability::SampledBuffer),
        };
        self.require(Capability::ImageBasic);
        self.require(capability);
        if access == Some(Access::ReadWrite) {
            self.require(Capability::ImageReadWrite);
        }
        let is_known_to_be_sampled = false;
        let traits = [image.is_depth, image.is_array, image.is_multisampled, is_known_to_be_sampled].map(u32::from);
        let operands = (self.ty(Type::VOID), dimension, Each(traits), ImageFormat::Unknown, qualifier(access));
        self.intern(Key::Object(Opaque::Image(image, access)), Class::Object, Op::TypeImage, operands)
    }

    pub fn sampled_image(&mut self, image: Ty) -> Ty {
        self.intern(Key::SampledImage(image.id), Class::Object, Op::TypeSampledImage, image)
    }

    pub fn number(&mut self, class: Class, bits: u8, components: u8) -> Ty {
        let key = Key::Number(class, bits, components);
        if let Some(&ty) = self.types.by_key.get(&key) {
            return ty;
        }
        let ty = match class {
            _ if components > 1 => {
                let component = self.number(class, bits, 1);
                self.declare_type(class, Op::TypeVector, (component, u32::from(components)))
            }
            Class::Int => self.declare_type(class, Op::TypeInt, (u32::from(bits), 0)),
            Class::Float => self.declare_type(class, Op::TypeFloat, u32::from(bits)),
            _ => self.declare_type(class, Op::TypeBool, ()),
        };
        match (class, bits) {
            _ if components > 4 => self.require(Capability::Vector16),
            (Class::Int, 8) => self.require(Capability::Int8),
            (Class::Int, 16) => self.require(Capability::Int16),
            (Class::Int, 64) => self.require(Capability::Int64),
            (Class::Float, 16) => self.types.has_half = true,
            (Class::Float, 64) => self.require(Capability::Float64),
            _ => {}
        }
        *self.types.by_key.entry(key).or_insert(Ty { bits, components, ..ty })
    }

    pub fn with_components(&mut self, ty: Ty, components: u8) -> Ty {
        self.number(ty.class, ty.bits, components)
    }

    pub fn bool(&mut self, components: u8) -> Ty {
        self.number(Class::Bool, 1, components)
    }

    pub fn size_type(&mut self) -> Ty {
        self.number(Class::Int, self.module.address_bits as u8, 1)
    }

    pub fn array(&mut self, element: Ty, length: u64) -> Ty {
        let length_type = self.ty(if u32::try_from(length).is_ok() { Type::I32 } else { Type::I64 });
        let operands = (element, self.literal(length_type, length));
        self.intern(Key::Array(element.id, length), Class::Other, Op::TypeArray, operands)
    }

    pub fn pointer(&mut self, storage: StorageClass, pointee: Ty) -> Ty {
        self.require_storage(storage);
        self.intern(Key::Pointer(storage, pointee.id), Class::Pointer, Op::TypePointer, (storage, pointee))
    }

    fn require_storage(&mut self, storage: StorageClass) {
        if storage == StorageClass::Generic {
            self.require(Capability::GenericPointer);
        }
    }

    fn intern(&mut self, key: Key, class: Class, op: Op, operands: impl Operand) -> Ty {
        self.types.by_key.get(&key).copied().unwrap_or_else(|| {
            let ty = self.declare_type(class, op, operands);
            self.types.by_key.insert(key, ty);
            ty
        })
    }

    fn declare_type(&mut self, class: Class, op: Op, operands: impl Operand) -> Ty {
        let id = self.id();
        self.globals.instruction(op, None, Some(id), operands);
        Ty { id, class, bits: 0, components: 1 }
    }
}

fn qualifier(access: Option<Access>) -> AccessQualifier {
    match access {
        None | Some(Access::ReadOnly) => AccessQualifier::ReadOnly,
        Some(Access::WriteOnly) => AccessQualifier::WriteOnly,
        Some(Access::ReadWrite) => AccessQualifier::ReadWrite,
    }
}
