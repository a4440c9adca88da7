//! Objects, addresses, and the accesses to them.

use super::layout::Scalar;
use super::{Activation, Components, Inliner};
use crate::analysis::arithmetic::hash;
use crate::analysis::graph::{Access, AccessKind, Declaration, Object, Op, Operands, Value};
use crate::ir::{self, CastOp, ConstantKind, TypeKind};
use crate::lower::analysis::LARGEST_INITIALIZER;
use crate::types::Space;

/// An aggregate with more members than this is copied and cleared as a whole.
const MOST_MEMBERS_SPLIT: usize = 48;

#[derive(Clone, Copy)]
pub struct Pointer {
    pub address: Value,
    pub space: Space,
    pub align: u32,
}

impl Inliner<'_> {
    pub(super) fn object(&mut self, space: Space, size: Option<u64>, declaration: Declaration) -> Value {
        let object = self.graph.objects.push(Object { space, size, declaration, contents: None });
        self.graph.leaf(Op::Address(object, 0), 64)
    }

    pub(super) fn variable(&mut self, ty: ir::Type) -> Value {
        let size = self.layout.size(ty);
        self.object(Space::Private, Some(size), Declaration::Variable(self.site))
    }

    /// A variable whose scalars are unknown functions of `value`.
    pub(super) fn variable_holding(&mut self, ty: ir::Type, value: Value) -> Value {
        let address = self.variable(ty);
        for scalar in self.pieces(ty) {
            let part = self.push(Op::Opaque(scalar.offset), &[value], scalar.bits);
            self.access_scalar(AccessKind::Write, (address, Space::Private), scalar, &[part]);
        }
        address
    }

    pub(super) fn global(&mut self, id: ir::GlobalId) -> Value {
        let object = *self.globals.entry(id).or_insert_with(|| {
            let global = &self.module.globals[id];
            let size = self.layout.size(global.ty);
            let contents = global.initializer.filter(|_| global.is_constant && size <= LARGEST_INITIALIZER);
            let contents = contents.and_then(|constant| {
                let mut bytes = vec![0; size as usize].into_boxed_slice();
                self.layout.write(constant, &mut bytes).map(|()| bytes)
            });
            let declaration = Declaration::Global(self.lowered.globals.get(&id).copied());
            let (space, size) = (self.layout.space(global.space), (size > 0).then_some(size));
            self.graph.objects.push(Object { space, size, declaration, contents })
        });
        self.graph.leaf(Op::Address(object, 0), 64)
    }

    /// A `getelementptr` on a pointer of type `ty`. The operands are the pointer and the indices.
    pub(super) fn element_address(&mut self, ty: ir::Type, operands: &[Value]) -> Value {
        let (Some((mut ty, _)), &[base, first, ref rest @ ..]) = (self.module.types.pointee(ty), operands) else {
            return operands[0];
        };
        let scale = self.layout.size(ty) as i64;
        let mut address = self.push(Op::Offset { scale, length: None }, &[base, first], 64);
        for &index in rest {
            if let TypeKind::Array(element, length) = self.module.types[ty] {
                let (scale, length) = (self.layout.size(element) as i64, u32::try_from(length).ok());
                (address, ty) = (self.push(Op::Offset { scale, length }, &[address, index], 64), element);
            } else if let Some((field, offset)) =
                self.graph.constant(index).and_then(|index| self.layout.member(ty, index as u64))
            {
                (address, ty) = (self.advance(address, offset), field);
            }
        }
        address
    }

    fn advance(&mut self, address: Value, bytes: u64) -> Value {
        let bytes = self.graph.integer(bytes as i64, 64);
        self.push(Op::Offset { scale: 1, length: None }, &[address, bytes], 64)
    }

    pub(super) fn pointer(
        &self,
        activation: &Activation,
        source: ir::Value,
        address: Value,
        align: ir::Align,
    ) -> Pointer {
        Pointer { address, space: self.space_behind(self.type_of(activation, source)), align: align.bytes() }
    }

    pub(super) fn space_behind(&self, ty: ir::Type) -> Space {
        self.module.types.pointee(ty).map_or(Space::Generic, |(_, space)| self.layout.space(space))
    }

    pub(super) fn access(
        &mut self,
        kind: AccessKind,
        pointer: Pointer,
        size: Option<u64>,
        values: &[Value],
        bits: u8,
    ) -> Value {
        let size = size.and_then(|size| size.try_into().ok());
        let access = Access { kind, space: pointer.space, size, align: pointer.align };
        let operands: Operands = [pointer.address].into_iter().chain(values.iter().copied()).collect();
        self.push(Op::Access(access), &operands, bits)
    }

    fn access_scalar(
        &mut self,
        kind: AccessKind,
        (base, space): (Value, Space),
        scalar: Scalar,
        values: &[Value],
    ) -> Value {
        let align = if scalar.size.is_multiple_of(4) { 4 } else { 1 };
        let pointer = Pointer { address: self.advance(base, scalar.offset), space, align };
        self.access(kind, pointer, Some(scalar.size.into()), values, if kind.is_read() { scalar.bits } else { 0 })
    }

    /// Whether memory is worth accessing scalar by scalar, as it may be replaced by values.
    fn is_replaceable(&self, address: Value) -> bool {
        let Op::Address(object, _) = self.graph[address].op else { return false };
        self.graph.objects[object].space == Space::Private || self.graph.objects[object].contents.is_some()
    }

    /// The scalars of a small type, or else one piece for all of it.
    fn pieces(&mut self, ty: ir::Type) -> Vec<Scalar> {
        self.layout.scalars(ty, MOST_MEMBERS_SPLIT).unwrap_or_else(|| vec![self.whole(ty)])
    }

    fn whole(&mut self, ty: ir::Type) -> Scalar {
        Scalar { offset: 0, size: self.layout.size(ty).try_into().unwrap_or(u32::MAX), bits: 0 }
    }

    pub(super) fn load(&mut self, pointer: Pointer, ty: ir::Type) -> Components {
        let (count, bits) = self.layout.shape(ty);
        if count > 1 && self.is_replaceable(pointer.address) {
            // A vector may be read when only some of its components are set.
            let read = |scalar| self.access_scalar(AccessKind::CopyRead, (pointer.address, pointer.space), scalar, &[]);
            return Scalar::components(count, bits).map(read).collect();
        }
        let size = self.layout.size(ty);
        let whole = self.access(AccessKind::Read, pointer, Some(size), &[], if count == 1 { bits } else { 0 });
        self.split(whole, ty)
    }

    pub(super) fn store(&mut self, pointer: Pointer, value: &[Value], ty: ir::Type) {
        let size = self.layout.size(ty);
        if self.is_declaration(pointer.address, value[0]) {
            self.access(AccessKind::Declare, pointer, Some(size), &[], 0);
        } else if value.len() > 1 && self.is_replaceable(pointer.address) {
            for (scalar, &component) in Scalar::components(value.len(), self.layout.shape(ty).1).zip(value) {
                self.access_scalar(AccessKind::Write, (pointer.address, pointer.space), scalar, &[component]);
            }
        } else {
            let whole = self.join(value);
            self.access(AccessKind::Write, pointer, Some(size), &[whole], 0);
        }
    }

    /// Lowering marks a declaration without an initializer by a store of `undef` at the variable's name.
    fn is_declaration(&self, address: Value, value: Value) -> bool {
        matches!((self.graph[address].op, self.graph[value].op), (Op::Address(object, 0), Op::Undefined)
            if self.graph.objects[object].declaration == Declaration::Variable(self.site))
    }

    /// Copies an object of type `ty` to the first address from the second.
    pub(super) fn copy(&mut self, [to, from]: [(Value, Space); 2], ty: ir::Type) {
        let is_split = self.is_replaceable(to.0) || self.is_replaceable(from.0);
        for scalar in if is_split { self.pieces(ty) } else { vec![self.whole(ty)] } {
            let value = self.access_scalar(AccessKind::CopyRead, from, scalar, &[]);
            self.access_scalar(AccessKind::Write, to, scalar, &[value]);
        }
    }

    /// `llvm.memcpy` or `llvm.memset`, with its IR arguments and their nodes.
    pub(super) fn memory_intrinsic(
        &mut self,
        activation: &Activation,
        intrinsic: ir::Intrinsic,
        arguments: &[ir::Value],
        operands: &[Value],
    ) {
        let [to, from] =
            [0, 1].map(|index| (operands[index], self.space_behind(self.type_of(activation, arguments[index]))));
        let size = self.graph.constant(operands[2]).map(|size| size as u64);
        let ty = self.type_before_cast(activation, arguments[0]).filter(|&ty| Some(self.layout.size(ty)) == size);
        match (intrinsic, ty) {
            (ir::Intrinsic::Memcpy, Some(ty)) => self.copy([to, from], ty),
            (_, Some(ty)) if self.graph.constant(from.0) == Some(0) && self.is_replaceable(to.0) => {
                for scalar in self.pieces(ty) {
                    let zero = self.graph.integer(0, scalar.bits);
                    self.access_scalar(AccessKind::Write, to, scalar, &[zero]);
                }
            }
            _ => {
                let bytes = |(address, space)| Pointer { address, space, align: 1 };
                let value = match intrinsic {
                    ir::Intrinsic::Memcpy => self.access(AccessKind::CopyRead, bytes(from), size, &[], 0),
                    _ => from.0,
                };
                let value = self.push(Op::Opaque(hash(intrinsic)), &[value, operands[2]], 0);
                self.access(AccessKind::Write, bytes(to), size, &[value], 0);
            }
        }
    }

    /// What a pointer to bytes pointed to before it was cast.
    fn type_before_cast(&self, activation: &Activation, pointer: ir::Value) -> Option<ir::Type> {
        let original = match pointer.kind() {
            ir::ValueKind::Inst(inst) if let ir::Op::Cast(CastOp::BitCast, inner) = activation.body.insts[inst].op => {
                inner
            }
            ir::ValueKind::Constant(constant) if let ConstantKind::Cast(_, inner) = self.module.constants[constant] => {
                inner.into()
            }
            _ => pointer,
        };
        Some(self.module.types.pointee(self.type_of(activation, original))?.0)
    }
}
