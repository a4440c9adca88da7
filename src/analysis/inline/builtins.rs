//! The nodes for a call of a built-in function.

use super::memory::Pointer;
use super::{Components, Inliner};
use crate::analysis::arithmetic::{BinaryOp, hash};
use crate::analysis::graph::{AccessKind, Op, Operands, Value};
use crate::ir::builtin::{Atomic, AtomicFamily, Attributes, Integer, Operation, VectorFormat};
use crate::ir::{self, Sign};

impl Inliner<'_> {
    /// `types` are those of the arguments, and `ty` is that of the result.
    pub(super) fn builtin(
        &mut self,
        id: ir::FunctionId,
        builtin: &ir::Builtin,
        arguments: &[Components],
        types: &[ir::Type],
        ty: ir::Type,
    ) -> Components {
        if let Some(result) = self.integer_builtin(builtin, arguments, types, ty) {
            return result;
        }
        let mut operands: Operands = arguments.iter().map(|argument| self.join(argument)).collect();
        match builtin.operation {
            Operation::WorkItem(query) => self.push_whole(Op::Query(query), &operands, ty),
            Operation::VectorLoad(format, count) => {
                let (pointer, size) = self.vector_address(operands[1], types[1], operands[0], format, count);
                let (components, bits) = self.layout.shape(ty);
                let whole =
                    self.access(AccessKind::Read, pointer, Some(size), &[], if components == 1 { bits } else { 0 });
                self.split(whole, ty)
            }
            Operation::VectorStore(format, count, _) => {
                let (pointer, size) = self.vector_address(operands[2], types[2], operands[1], format, count);
                self.access(AccessKind::Write, pointer, Some(size), &operands[..1], 0);
                Components::new()
            }
            Operation::Atomic(family, atomic) => {
                let (pointer, size) = self.pointee_of(operands[0], types[0]);
                let bits = self.layout.shape(ty).1;
                let result = self.access(AccessKind::Atomic(atomic), pointer, Some(size), &operands[1..], bits);
                if (family, atomic) == (AtomicFamily::C11, Atomic::CompareExchange) {
                    self.write_through(operands[1], types[1], result);
                }
                Components::from_elem(result, 1)
            }
            Operation::AtomicInit => {
                self.write_through(operands[0], types[0], operands[1]);
                Components::new()
            }
            // The last argument may point to a second result.
            Operation::Math(_) => {
                let output =
                    types.last().filter(|&&ty| self.layout.pointee(ty).is_some()).zip(operands.last().copied());
                operands.truncate(operands.len() - usize::from(output.is_some()));
                let result = self.push_whole(Op::Opaque(hash(id)), &operands, ty);
                output.into_iter().for_each(|(&ty, address)| self.write_through(address, ty, result[0]));
                result
            }
            _ if builtin.attributes == Attributes::CONST => self.push_whole(Op::Opaque(hash(id)), &operands, ty),
            operation => {
                if let Operation::AsyncCopy(_) = operation {
                    let (_, size) = self.pointee_of(operands[0], types[0]);
                    operands.push(self.graph.integer(size as i64, 64));
                }
                let result = self.push_whole(Op::Builtin(id, operation, builtin.attributes), &operands, ty);
                if matches!(operation, Operation::Vendor | Operation::Pipe(_) | Operation::Enqueue(_)) {
                    self.access_pointees(&operands, types, builtin.attributes, result[0]);
                }
                result
            }
        }
    }

    /// The built-ins that often compute an index.
    fn integer_builtin(
        &mut self,
        builtin: &ir::Builtin,
        arguments: &[Components],
        types: &[ir::Type],
        ty: ir::Type,
    ) -> Option<Components> {
        let (bits, from) = (self.layout.shape(ty).1, self.layout.shape(*types.first()?).1);
        if bits == 0 || from == 0 {
            return None;
        }
        let is_signed = builtin.parameters.first() == Some(&Sign::Signed);
        let (min, max) = if is_signed { (BinaryOp::SMin, BinaryOp::SMax) } else { (BinaryOp::UMin, BinaryOp::UMax) };
        // Applies each operation to the result so far and the next argument.
        let mut chain = |ops: &[BinaryOp]| {
            let steps = ops.iter().zip(&arguments[1..]);
            steps.fold(arguments[0].clone(), |result, (&op, next)| {
                self.componentwise(Op::Binary(op), &[result, next.clone()], ty)
            })
        };
        Some(match builtin.operation {
            Operation::Min => chain(&[min]),
            Operation::Max => chain(&[max]),
            Operation::Clamp => chain(&[max, min]),
            Operation::Integer(Integer::Mul24 | Integer::Mad24) => {
                chain(&[BinaryOp::Mul { may_wrap: true }, BinaryOp::Add { may_wrap: true }])
            }
            Operation::Integer(Integer::Abs) if is_signed => {
                let operands = [Components::from_elem(self.graph.integer(0, bits), 1), arguments[0].clone()];
                let negated = self.componentwise(Op::Binary(BinaryOp::Sub { may_wrap: true }), &operands, ty);
                self.componentwise(Op::Binary(max), &[negated, arguments[0].clone()], ty)
            }
            Operation::Integer(Integer::Abs) => arguments[0].clone(),
            Operation::Convert(_) => self.convert(arguments[0].clone(), from, is_signed, ty),
            // OpenCL C 6.4.3.3: clamps to the values that both types have.
            Operation::ConvertSaturated(_) => {
                let is_result_signed = builtin.result == Sign::Signed;
                let magnitude = (from - u8::from(is_signed)).min(bits - u8::from(is_result_signed));
                let highest = (u64::MAX >> (64 - magnitude)) as i64;
                let lowest = if is_signed && is_result_signed { !highest } else { 0 };
                let clamped =
                    [(max, lowest), (min, highest)].into_iter().fold(arguments[0].clone(), |value, (op, bound)| {
                        let bound = Components::from_elem(self.graph.integer(bound, from), 1);
                        self.componentwise(Op::Binary(op), &[value, bound], types[0])
                    });
                self.convert(clamped, from, is_signed, ty)
            }
            Operation::Select if arguments[0].len() == 1 => {
                let operands = [arguments[2][0], arguments[1][0], arguments[0][0]];
                Components::from_elem(self.push(Op::Select, &operands, bits), 1)
            }
            _ => return None,
        })
    }

    /// Converts an integer of `from` bits to the integer type `ty`.
    fn convert(&mut self, value: Components, from: u8, is_signed: bool, ty: ir::Type) -> Components {
        match self.layout.shape(ty).1 {
            bits if bits < from => self.componentwise(Op::Truncate, &[value], ty),
            bits if bits > from && !is_signed => self.componentwise(Op::ZeroExtend(from), &[value], ty),
            _ => value,
        }
    }

    /// A pointer of type `ty`, with the size of what it points to.
    fn pointee_of(&mut self, address: Value, ty: ir::Type) -> (Pointer, u64) {
        let size = self.module.types.pointee(ty).map_or(1, |(pointee, _)| self.layout.size(pointee).max(1));
        (Pointer { address, space: self.space_behind(ty), align: 1 << size.trailing_zeros().min(4) }, size)
    }

    /// Where `vloadn` or `vstoren` goes, and how many bytes it moves (OpenCL C 6.15.7).
    fn vector_address(
        &mut self,
        base: Value,
        ty: ir::Type,
        index: Value,
        format: VectorFormat,
        count: u8,
    ) -> (Pointer, u64) {
        let (pointer, element) = self.pointee_of(base, ty);
        let stride = if format == VectorFormat::AlignedHalf { count.next_power_of_two() } else { count };
        let scale = element as i64 * i64::from(stride);
        let address = self.push(Op::Offset { scale, length: None }, &[base, index], 64);
        (Pointer { address, ..pointer }, element * u64::from(count))
    }

    /// Stores an unknown function of `source`.
    fn write_through(&mut self, address: Value, ty: ir::Type, source: Value) {
        let Some((pointee, _)) = self.layout.pointee(ty) else { return };
        let (pointer, _) = self.pointee_of(address, ty);
        let value = self.push_whole(Op::Opaque(hash(pointee)), &[source], pointee);
        self.store(pointer, &value, pointee);
    }

    /// Accesses of unknown extent through each pointer argument.
    fn access_pointees(&mut self, operands: &[Value], types: &[ir::Type], attributes: Attributes, result: Value) {
        let kind = if attributes.contains(Attributes::PURE) { AccessKind::CopyRead } else { AccessKind::Write };
        for (&address, &ty) in operands.iter().zip(types) {
            if let Some((_, space)) = self.layout.pointee(ty) {
                self.access(kind, Pointer { address, space, align: 1 }, None, &[result], 0);
            }
        }
    }
}
