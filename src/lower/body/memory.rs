//! Addresses, loads and stores, and copying and filling memory.

use super::BodyBuilder;
use crate::hir::BinaryOp;
use crate::ir::{self, Align, Intrinsic, Op, Value};
use crate::target::Format;
use crate::types::{Kind, Scalar, Space, Type};

/// Without `llvm.memset`, up to this many bytes are cleared by a copy from constant zeros, which optimizers see
/// through, and more by a loop, which spares the device's constant memory.
const MAX_ZEROS_COPIED: u64 = 1024;

#[derive(Clone, Copy)]
pub struct Address {
    pub pointer: Value,
    pub space: Space,
    pub align: Align,
}

impl BodyBuilder<'_, '_> {
    /// An address with the alignment of `ty`.
    #[inline]
    pub fn address(&self, pointer: Value, ty: Type, space: Space) -> Address {
        Address { pointer, space, align: Align::new(self.types.align(ty)) }
    }

    /// An `alloca` of the type `contents`.
    pub fn slot(&mut self, contents: ir::Type, align: Align) -> Address {
        let pointer = self.parent.pointer_type(contents, Space::Private);
        Address { pointer: self.ssa.slot(pointer, align), space: Space::Private, align }
    }

    /// The alignment that suits both `ty` and what it is a typedef of.
    pub fn full_align(&self, ty: Type) -> Align {
        Align::new(self.types.align(ty).max(self.types.align(self.types.canonical_unqualified(ty))))
    }

    pub fn temporary(&mut self, ty: Type) -> Address {
        let lowered = self.parent.memory_type(ty);
        self.slot(lowered, self.full_align(ty))
    }

    #[inline]
    pub fn load(&mut self, Address { pointer, align, space }: Address, ty: Type) -> Value {
        let is_volatile = ty.is_volatile() || space == Space::Local && self.parent.is_for_analysis();
        let op = Op::Load { pointer, align, is_volatile };
        let value = self.ssa.push(op, self.parent.memory_type(ty));
        match self.types.kind(ty) {
            Kind::Scalar(Scalar::Bool) => self.is_nonzero(value, (Scalar::UChar, 1)),
            _ => value,
        }
    }

    #[inline]
    pub fn store(&mut self, Address { pointer, align, .. }: Address, ty: Type, mut value: Value) {
        if self.types.kind(ty) == Kind::Scalar(Scalar::Bool) {
            value = self.convert_number(value, Scalar::Bool, (Scalar::UChar, 1));
        }
        self.ssa.push(Op::Store { value, pointer, align, is_volatile: ty.is_volatile() }, ir::Type::VOID);
    }

    #[inline]
    pub fn gep(&mut self, pointer: Value, indices: &[Value], ty: ir::Type) -> Value {
        // Programs compute offsets from a null pointer, which points into no object.
        let is_null = self.parent.is_null(pointer);
        let follows_null = matches!(self.definition(pointer), Some(Op::Gep { is_inbounds: false, .. }));
        self.ssa.gep(pointer, indices, !is_null && !follows_null, ty)
    }

    /// `pointer` moved by `count` elements.
    #[inline]
    pub fn offset_pointer(&mut self, pointer: Value, count: Value) -> Value {
        if self.known_int(count) == Some(0) { pointer } else { self.gep(pointer, &[count], self.type_of(pointer)) }
    }

    /// The alignment of the element at `index`, in an array of elements of `size` bytes that is aligned to `align`.
    #[inline]
    fn element_align(&self, align: Align, size: u64, index: Value) -> Align {
        align.at(size.wrapping_mul(self.known_int(index).unwrap_or(1)))
    }

    #[inline]
    pub fn element(&mut self, array: Address, ty: Type, index: Value) -> Address {
        let element = self.types.element(ty).unwrap_or(ty);
        let (lowered, zero) = (self.parent.address_type(element, array.space), self.int32(0));
        let align = self.element_align(array.align, self.types.size(element), index);
        Address { pointer: self.gep(array.pointer, &[zero, index], lowered), align, ..array }
    }

    /// A member of the struct or union of type `ty`.
    pub fn member(&mut self, whole: Address, ty: Type, index: u32) -> Address {
        let Kind::Record(id) = self.types.kind(ty) else { unreachable!("only a record has members") };
        let record = &self.types.records[id];
        let member = &record.fields[index as usize];
        if record.is_union {
            return self.retyped(whole, member.ty);
        }
        let field = self.parent.record_layout(id).indices[index as usize];
        self.field(whole, field, member.ty, member.offset)
    }

    /// A field of an IR struct.
    pub fn field(&mut self, whole: Address, field: u32, ty: Type, offset: u64) -> Address {
        let (indices, lowered) = ([self.int32(0), self.int32(field)], self.parent.address_type(ty, whole.space));
        Address { pointer: self.gep(whole.pointer, &indices, lowered), align: whole.align.at(offset), ..whole }
    }

    /// Casts an address to that of an object of type `ty`.
    pub fn retyped(&mut self, address: Address, ty: Type) -> Address {
        let lowered = self.parent.address_type(ty, address.space);
        Address { pointer: self.cast_pointer(address.pointer, lowered), ..address }
    }

    /// The address and type of one component of the vector of type `ty`.
    pub fn component_address(&mut self, vector: Address, ty: Type, index: Value) -> (Address, Type) {
        let (scalar, _) = self.numeric(ty);
        let element = Type::scalar(scalar).qualified_as(ty);
        let (first, align) =
            (self.retyped(vector, element), self.element_align(vector.align, scalar.size().into(), index));
        (Address { pointer: self.offset_pointer(first.pointer, index), align, ..vector }, element)
    }

    pub fn copy(&mut self, to: Address, from: Address, size: u64, is_volatile: bool) {
        if size > 0 {
            let size = self.parent.size_constant(size).into();
            self.copy_bytes(to, from, size, is_volatile);
        }
    }

    pub fn copy_bytes(&mut self, to: Address, from: Address, size: Value, is_volatile: bool) {
        let source = self.retyped(from, Type::CHAR).pointer;
        self.call_memory_intrinsic(
            Intrinsic::Memcpy,
            Address { align: to.align.min(from.align), ..to },
            source,
            size,
            is_volatile,
        );
    }

    fn call_memory_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        to: Address,
        source: Value,
        size: Value,
        is_volatile: bool,
    ) {
        let target = self.retyped(to, Type::CHAR).pointer;
        let function = self.parent.intrinsic(intrinsic, [self.type_of(target), self.type_of(source)]);
        let arguments = [target, source, size, self.int32(to.align.bytes()), self.boolean(is_volatile)];
        self.emit_call(function, &arguments);
    }

    /// Copies a constant of `size` bytes.
    pub fn copy_constant(&mut self, to: Address, contents: ir::Constant, size: u64, is_volatile: bool) {
        let pointer = self.parent.literal(".const", contents, to.align, Space::Constant).into();
        self.copy(to, Address { pointer, space: Space::Constant, ..to }, size, is_volatile);
    }

    /// SPIR 1.2 does not allow `llvm.memset`, and SPIR-V has nothing like it.
    fn has_memset(&self) -> bool {
        self.parent.is_for_analysis()
            || !self.parent.is_khronos() && self.parent.options.target.format == Format::Bitcode
    }

    pub fn clear(&mut self, to: Address, size: u64, is_volatile: bool) {
        if !self.has_memset() && size <= MAX_ZEROS_COPIED {
            let zeros = self.parent.zero_bytes(size);
            return self.copy_constant(to, zeros, size, is_volatile);
        }
        let is_by_words = !self.has_memset() && to.align.at(size).bytes() >= 4;
        let (unit, count) = if is_by_words { (ir::Type::I32, size / 4) } else { (ir::Type::I8, size) };
        let (zero, count) = (self.parent.zero(unit).into(), self.parent.size_constant(count).into());
        self.fill(to, zero, count, is_volatile);
    }

    /// Stores `count` copies of `value`, which is an `i8` wherever `llvm.memset` is allowed.
    pub fn fill(&mut self, to: Address, value: Value, count: Value, is_volatile: bool) {
        if self.has_memset() {
            return self.call_memory_intrinsic(Intrinsic::Memset, to, value, count, is_volatile);
        }
        let (unit, numeric) = (self.type_of(value), (self.parent.size_scalar(), 1));
        let pointer = self.parent.pointer_type(unit, to.space);
        let first = self.cast_pointer(to.pointer, pointer);
        let (position, [header, step, end]) =
            (self.ssa.variable(self.type_of(count)), [(); 3].map(|()| self.ssa.block()));
        let [zero, one] = [0, 1].map(|number| self.parent.size_constant(number).into());
        self.ssa.write(position, zero);
        self.ssa.enter(header);
        let index = self.ssa.read(position);
        let continues = self.compare(BinaryOp::Less, numeric, index, count);
        self.branch(continues, step, end);
        self.ssa.resume(step);
        let (pointer, align) =
            (self.offset_pointer(first, index), Align::new(if unit == ir::Type::I8 { 1 } else { 4 }));
        self.ssa.push(Op::Store { value, pointer, align, is_volatile }, ir::Type::VOID);
        let next = self.arithmetic(BinaryOp::Add, numeric, index, one);
        self.ssa.write(position, next);
        self.jump(header);
        self.ssa.resume(end);
    }
}
