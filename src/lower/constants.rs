//! Constants in their memory representation.
//!
//! The constant for an aggregate has the aggregate's size, but not always its type: a union set through another
//! member, or an array with long runs of zeros, becomes a packed struct of pieces.

use super::types::{scalar_type, space_of, zeroed_members};
use super::{ModuleBuilder, entry};
use crate::hir::{Address, Base, Value, fold};
use crate::ir::{self, CastOp, Constant, ConstantKind, TypeKind};
use crate::source::Span;
use crate::types::{Kind, RecordId, Scalar, Space, Type};

/// A longer run of zero elements becomes one `zeroinitializer`.
const LONGEST_GAP: u32 = 32;
/// The size in bytes of the largest object whose null pointers are written one by one, on targets where null is not
/// zero.
pub const LARGEST_WITH_NULLS: u64 = 16 << 20;
const SMALL_INTS: u64 = 256;

/// A constant with its offset and size.
type Piece = (u64, u64, Constant);

impl ModuleBuilder<'_> {
    #[inline]
    pub fn intern(&mut self, ty: ir::Type, kind: ConstantKind) -> Constant {
        self.module.constants.intern(ty, kind)
    }

    pub fn undef(&mut self, ty: ir::Type) -> Constant {
        self.intern(ty, ConstantKind::Undef)
    }

    pub fn zero(&mut self, ty: ir::Type) -> Constant {
        match self.module.types[ty] {
            TypeKind::Int(_) => self.int(ty, 0),
            TypeKind::Half | TypeKind::Float | TypeKind::Double => self.intern(ty, ConstantKind::Float(0)),
            // The back end knows the value of such a null pointer as that of a generic one, converted.
            TypeKind::Pointer(pointee, space) if self.is_null_nonzero(space) => {
                let generic = self.pointer_type(pointee, Space::Generic);
                let null = self.intern(generic, ConstantKind::Zero);
                self.intern(ty, ConstantKind::Cast(CastOp::AddrSpaceCast, null))
            }
            _ => self.intern(ty, ConstantKind::Zero),
        }
    }

    fn is_null_nonzero(&self, space: ir::AddressSpace) -> bool {
        self.options.target.nonzero_nulls.contains(&space.into())
    }

    /// Whether `value` is what [`Self::zero`] gives for a pointer.
    #[inline]
    pub fn is_null(&self, value: ir::Value) -> bool {
        value.constant().is_some_and(|constant| match self.module.constants[constant] {
            ConstantKind::Cast(CastOp::AddrSpaceCast, generic) => self.is_null(generic.into()),
            ref kind => *kind == ConstantKind::Zero,
        })
    }

    /// Whether an object of type `ty` with an empty initializer has bits that are not zero.
    pub fn has_nonzero_null(&mut self, ty: Type) -> bool {
        match self.types.kind(self.types.innermost(ty)) {
            _ if self.options.target.nonzero_nulls.is_empty() => false,
            Kind::Pointer(pointee) => self.is_null_nonzero(self.space_number(space_of(pointee))),
            Kind::Record(id) => self.record_layout(id).has_nonzero_null,
            _ => false,
        }
    }

    /// An aggregate's `value` with an explicit null for each omitted subobject whose zero value has bits set.
    #[cold]
    fn with_nulls(&mut self, value: &Value, ty: Type) -> Value {
        let given = if let Value::Aggregate(parts) = value { &parts[..] } else { &[] };
        let mut parts: std::collections::BTreeMap<_, _> = given.iter().cloned().collect();
        let omitted: Vec<u32> = match (self.types.kind(ty), self.types.record(ty)) {
            _ if self.types.size(ty) > LARGEST_WITH_NULLS => {
                self.report_unsupported(
                    Span::NONE,
                    "a zeroed object of more than 16 MiB with `local` or `private` pointers",
                );
                Vec::new()
            }
            (Kind::Array(_, length), _) => (0..length.unwrap_or(0)).collect(),
            (_, Some(record)) if !record.is_union || given.is_empty() => {
                let members = zeroed_members(record).iter().zip(0..);
                members.filter(|(member, _)| self.has_nonzero_null(member.ty)).map(|(_, index)| index).collect()
            }
            _ => Vec::new(),
        };
        omitted.into_iter().for_each(|index| _ = parts.entry(index).or_insert(Value::Null));
        Value::Aggregate(parts.into_iter().collect())
    }

    /// `value` truncated to the integer type `ty`.
    #[inline]
    pub fn int(&mut self, ty: ir::Type, value: u64) -> Constant {
        if matches!(ty, ir::Type::I32 | ir::Type::I64) && value < SMALL_INTS {
            let known = entry(&mut self.small_ints, 2 * value as usize + usize::from(ty == ir::Type::I64));
            return *known.get_or_insert_with(|| self.module.constants.intern(ty, ConstantKind::Int(value)));
        }
        let unused = 64 - self.module.types.bits(ty).unwrap_or(64);
        self.intern(ty, ConstantKind::Int(value << unused >> unused))
    }

    pub fn size_constant(&mut self, value: u64) -> Constant {
        self.int(scalar_type(self.size_scalar()), value)
    }

    /// A number of type `scalar`, as a value.
    #[inline]
    pub fn number(&mut self, scalar: Scalar, value: &Value) -> Constant {
        let bits = fold::to_bits(scalar, value).unwrap_or(0);
        let ty = scalar_type(scalar);
        if scalar.is_float() { self.intern(ty, ConstantKind::Float(bits)) } else { self.int(ty, bits) }
    }

    /// A vector of `components`, or the scalar if there is only one.
    pub fn vector(&mut self, components: &[Constant]) -> Constant {
        if let &[component] = components {
            return component;
        }
        let ty = self.vector_type(self.module.constants.type_of(components[0]), components.len() as u8);
        self.intern(ty, ConstantKind::Aggregate(components.into()))
    }

    /// Casts a constant pointer to another pointee type, another address space, or both.
    pub fn cast_address(&mut self, mut pointer: Constant, to: ir::Type) -> Constant {
        for (op, ty) in self.pointer_casts(self.module.constants.type_of(pointer), to) {
            pointer = self.intern(ty, ConstantKind::Cast(op, pointer));
        }
        pointer
    }

    /// The steps from one pointer type to another. SPIR-V changes either the pointee or the space in one.
    pub fn pointer_casts(&mut self, from: ir::Type, to: ir::Type) -> impl Iterator<Item = (CastOp, ir::Type)> + use<> {
        let between = match (self.module.types.pointee(from), self.module.types.pointee(to)) {
            (Some((_, old)), Some((pointee, new))) if old != new => self.module.types.pointer(pointee, old),
            _ => to,
        };
        let retype = (from != between).then_some((CastOp::BitCast, between));
        retype.into_iter().chain((between != to).then_some((CastOp::AddrSpaceCast, to)))
    }

    /// `value`, which is of type `ty`, in its memory representation.
    pub fn constant(&mut self, value: &Value, ty: Type) -> Constant {
        let lowered = self.memory_type(ty);
        let completed = (self.has_nonzero_null(ty) && self.types.is_aggregate(ty)).then(|| self.with_nulls(value, ty));
        let value = completed.as_ref().unwrap_or(value);
        match (value, self.components(ty), self.types.kind(ty)) {
            (Value::Address(_), ..) if self.omits_addresses => self.undef(lowered),
            (&Value::Address(address), ..) => self.address_constant(address, self.types.pointee(ty), lowered),
            (Value::Block(_), ..) => self.empty_block(),
            (Value::Aggregate(parts), _, Kind::Array(element, length)) if !parts.is_empty() => {
                self.array_constant(parts, element, length.unwrap_or(0))
            }
            (Value::Aggregate(parts), _, Kind::Record(id)) if !parts.is_empty() => self.record_constant(parts, id, ty),
            (Value::Null | Value::Int(0) | Value::Aggregate(_), ..) => self.zero(lowered),
            (&Value::Int(bits), None | Some((Scalar::Bool, _)), _) => self.integer_as(bits, lowered),
            (_, components, _) => {
                let scalar = components.map_or(Scalar::Int, |(scalar, _)| scalar);
                let components: Vec<_> =
                    value.components().iter().map(|component| self.number(scalar, component)).collect();
                self.vector(&components)
            }
        }
    }

    /// An integer, or a pointer made from one.
    fn integer_as(&mut self, bits: u64, ty: ir::Type) -> Constant {
        if self.module.types.pointee(ty).is_none() {
            return self.int(ty, bits);
        }
        let integer = self.size_constant(bits);
        self.intern(ty, ConstantKind::Cast(CastOp::IntToPtr, integer))
    }

    pub fn address_constant(&mut self, address: Address, pointee: Option<Type>, ty: ir::Type) -> Constant {
        let (mut pointer, space, element) = match address.base {
            Base::Global(id) => {
                let object = self.unit.globals[id].ty;
                (self.global(id), space_of(object), self.types.element(object))
            }
            Base::String(id) => (self.string(id), Space::Constant, Some(Type::CHAR)),
        };
        let step = |element: Type| self.types.size(element).max(1) as i64;
        let is_element = |&element: &Type| {
            pointee.is_some_and(|pointee| self.types.same(pointee, element)) && address.offset % step(element) == 0
        };
        if let Some((element, index)) = element.filter(is_element).map(|ty| (ty, address.offset / step(ty))) {
            let operands = [pointer, self.size_constant(0), self.size_constant(index as u64)];
            let ty = self.address_type(element, space);
            pointer = self.intern(ty, ConstantKind::Gep(operands.into()));
        } else if address.offset != 0 {
            let bytes = self.pointer_type(ir::Type::I8, space);
            let operands = [self.cast_address(pointer, bytes), self.size_constant(address.offset as u64)];
            pointer = self.intern(bytes, ConstantKind::Gep(operands.into()));
        }
        self.cast_address(pointer, ty)
    }

    fn array_constant(&mut self, parts: &[(u32, Value)], element: Type, length: u32) -> Constant {
        let size = self.types.size(element);
        let mut pieces = Vec::new();
        for run in parts.chunk_by(|(before, _), (after, _)| after - before <= LONGEST_GAP) {
            let (first, last) = (run[0].0, run[run.len() - 1].0);
            let start = if first < LONGEST_GAP { 0 } else { first };
            let end = if length.saturating_sub(last) <= LONGEST_GAP { length.max(last + 1) } else { last + 1 };
            pieces.push((u64::from(start) * size, u64::from(end - start) * size, self.run(run, element, start..end)));
        }
        match pieces[..] {
            [(0, covered, whole)] if covered >= u64::from(length) * size => whole,
            _ => self.packed(pieces, u64::from(length) * size),
        }
    }

    /// The elements in `range`, of which `parts` gives those that are not zero.
    fn run(&mut self, parts: &[(u32, Value)], element: Type, range: std::ops::Range<u32>) -> Constant {
        let lowered = self.memory_type(element);
        let ty = self.array_type(lowered, range.len() as u64);
        if let Some((scalar, 1)) = self.components(element) {
            let size = scalar.size() as usize;
            let mut bytes = vec![0; range.len() * size];
            for (index, value) in parts {
                let bits = fold::to_bits(scalar, value).unwrap_or(0).to_le_bytes();
                bytes[(index - range.start) as usize * size..][..size].copy_from_slice(&bits[..size]);
            }
            return self.intern(ty, ConstantKind::Data(bytes.into()));
        }
        let mut elements = vec![self.zero(lowered); range.len()];
        for (index, value) in parts {
            elements[(index - range.start) as usize] = self.constant(value, element);
        }
        if elements.iter().all(|&element| self.module.constants.type_of(element) == lowered) {
            self.intern(ty, ConstantKind::Aggregate(elements.into()))
        } else {
            self.literal_struct(elements, true)
        }
    }

    fn record_constant(&mut self, parts: &[(u32, Value)], id: RecordId, ty: Type) -> Constant {
        let record = &self.types.records[id];
        let (mut pieces, mut has_own_types) = (Vec::new(), !record.is_union);
        for (index, value) in parts {
            let member = record.fields[*index as usize];
            let constant = self.constant(value, member.ty);
            has_own_types &= self.module.constants.type_of(constant) == self.memory_type(member.ty);
            pieces.push((member.offset, self.types.size(member.ty), constant));
        }
        // Listing the zeros of a struct with very many members would take quadratic memory.
        if !has_own_types || record.fields.len() > LONGEST_GAP as usize * (parts.len() + 1) {
            return self.packed(pieces, self.types.size(ty));
        }
        let lowered_struct = self.record_layout(id).clone();
        let mut fields: Vec<_> = lowered_struct.fields.types.iter().map(|&field| self.zero(field)).collect();
        for ((index, _), (.., constant)) in parts.iter().zip(pieces) {
            fields[lowered_struct.indices[*index as usize] as usize] = constant;
        }
        let ty = self.memory_type(ty);
        self.intern(ty, ConstantKind::Aggregate(fields.into()))
    }

    /// `size` bytes that are zero between the pieces.
    fn packed(&mut self, pieces: Vec<Piece>, size: u64) -> Constant {
        let (mut fields, mut end) = (Vec::new(), 0);
        for (offset, size, constant) in pieces {
            fields.extend((offset > end).then(|| self.zero_bytes(offset - end)));
            fields.push(constant);
            end = offset + size;
        }
        fields.extend((size > end).then(|| self.zero_bytes(size - end)));
        self.literal_struct(fields, true)
    }

    pub fn zero_bytes(&mut self, count: u64) -> Constant {
        let ty = self.array_type(ir::Type::I8, count);
        self.zero(ty)
    }

    pub fn literal_struct(&mut self, fields: Vec<Constant>, is_packed: bool) -> Constant {
        let types = fields.iter().map(|&field| self.module.constants.type_of(field)).collect();
        let ty = self.module.types.intern(TypeKind::Struct(ir::Fields { types, is_packed }));
        self.intern(ty, ConstantKind::Aggregate(fields.into()))
    }
}
