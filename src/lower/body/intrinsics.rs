//! The built-ins that have no mangled symbol. They become calls of the functions that clang's output calls.

use super::BodyBuilder;
use super::memory::Address;
use crate::base::List;
use crate::hir::{ExprId, Intrinsic};
use crate::ir::{self, Align, Op, Value};
use crate::lower::builtins::Callee;
use crate::lower::functions::{Declaration, plain};
use crate::lower::types::{access_of, space_of};
use crate::target::Runtime;
use crate::types::{Kind, Type};

impl BodyBuilder<'_, '_> {
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, list: List<ExprId>, call: ExprId) -> Value {
        use Intrinsic::*;
        let (arguments, result) = (&self.body.expr_lists[list], self.parent.value_type(self.ty(call)));
        match intrinsic {
            Printf if self.parent.options.runtime == Runtime::Hip => {
                self.hostcall_printf(arguments[0], &arguments[1..])
            }
            Printf => {
                let format = plain(self.parent.value_type(self.ty(arguments[0])));
                let declaration = Declaration {
                    is_variadic: true,
                    ..Declaration::runtime("printf", Callee::Intrinsic(Printf), result, vec![format])
                };
                let function = self.parent.declare(declaration, self.body.exprs[call].span);
                self.call_with(function, None, arguments)
            }
            ToGlobal | ToLocal | ToPrivate => {
                let pointer = self.generic_bytes(arguments[0]);
                let space = space_of(self.types.pointee(self.ty(call)).unwrap_or(Type::VOID));
                let bytes = self.parent.pointer_type(ir::Type::I8, space);
                let narrowed =
                    self.call_runtime(&format!("__{intrinsic}"), Callee::Intrinsic(intrinsic), bytes, &[pointer]);
                self.cast_pointer(narrowed, result)
            }
            EnqueueKernel => self.enqueue(arguments),
            GetKernelWorkGroupSize
            | GetKernelPreferredWorkGroupSizeMultiple
            | GetKernelSubGroupCountForNdrange
            | GetKernelMaxSubGroupSizeForNdrange => self.query_kernel(intrinsic, arguments),
            Unreachable => {
                self.ssa.terminate(Op::Unreachable);
                self.void_value()
            }
            Trap => {
                let function = self.parent.intrinsic(ir::Intrinsic::Trap, [ir::Type::VOID; 2]);
                self.emit_call(function, &[])
            }
            Memcpy => {
                let (to, from, size) =
                    (self.bytes_at(arguments[0]), self.bytes_at(arguments[1]), self.value(arguments[2]));
                self.copy_bytes(to, from, size, false);
                self.cast_pointer(to.pointer, result)
            }
            Memset => {
                let (to, byte, size) =
                    (self.bytes_at(arguments[0]), self.value(arguments[1]), self.value(arguments[2]));
                self.fill(to, byte, size, false);
                self.cast_pointer(to.pointer, result)
            }
            _ => self.pipe_function(intrinsic, arguments, result),
        }
    }

    /// The address that a pointer holds, with an alignment of one.
    fn bytes_at(&mut self, pointer: ExprId) -> Address {
        let space = space_of(self.types.pointee(self.ty(pointer)).unwrap_or(Type::VOID));
        Address { pointer: self.value(pointer), space, align: Align::new(1) }
    }

    fn generic_bytes(&mut self, pointer: ExprId) -> Value {
        let (pointer, bytes) = (self.value(pointer), self.parent.generic_bytes_type());
        self.cast_pointer(pointer, bytes)
    }

    /// Each pipe function also takes the size and alignment of a packet.
    fn pipe_function(&mut self, intrinsic: Intrinsic, arguments: &[ExprId], result: ir::Type) -> Value {
        let Kind::Pipe(packet, access) = self.types.kind(self.ty(arguments[0])) else {
            unreachable!("the first argument is a pipe")
        };
        let moves_packet = matches!(intrinsic, Intrinsic::ReadPipe | Intrinsic::WritePipe);
        let (leading, pointer) = arguments.split_at(arguments.len() - usize::from(moves_packet));
        let mut values: Vec<_> = leading.iter().map(|&argument| self.value(argument)).collect();
        values.extend(pointer.iter().map(|&pointer| self.generic_bytes(pointer)));
        values.extend([self.types.size(packet) as u32, self.types.align(packet)].map(|bytes| self.int32(bytes)));
        let name = match intrinsic {
            _ if moves_packet => format!("__{intrinsic}_{}", arguments.len()),
            Intrinsic::GetPipeNumPackets | Intrinsic::GetPipeMaxPackets => {
                format!("__{intrinsic}{}", ir::Access::suffix(Some(access_of(access))))
            }
            _ => format!("__{intrinsic}"),
        };
        self.call_runtime(&name, Callee::Intrinsic(intrinsic), result, &values)
    }
}
