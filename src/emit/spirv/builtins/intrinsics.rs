//! LLVM's own functions.

use spirv::{Op, OpenclStd100Op};

use super::Call;
use crate::emit::spirv::body::memory_access;
use crate::emit::spirv::writer::{Value, Writer};
use crate::ir::{self, Align, Intrinsic, Type};

impl Writer<'_> {
    pub(super) fn intrinsic(&mut self, call: &Call<'_>, intrinsic: Intrinsic) -> Option<Value> {
        match intrinsic {
            Intrinsic::Fmuladd => return Some(self.standard(OpenclStd100Op::fma, call.result, call.rest(0))),
            Intrinsic::Trap => self.refuse("`__builtin_trap`"),
            Intrinsic::Memcpy => {
                let align = self.known(call.operands[3]).unwrap_or(1).max(1);
                self.copy(call, call.arguments[1], Align::new(align as u32));
            }
            Intrinsic::Memset => match self.cleared_size(call.operands) {
                Some(size) => {
                    let byte = self.ty(Type::I8);
                    let ty = self.array(byte, size.max(1));
                    let zeros = self.literal(ty, 0);
                    let zeros = self.constant_variable(zeros);
                    let pointer = self.pointer(spirv::StorageClass::UniformConstant, byte);
                    let zeros = self.value(Op::Bitcast, pointer, zeros);
                    self.copy(call, zeros, Align::new(1));
                }
                None => self.fill(call),
            },
        }
        None
    }

    /// The size of a `memset` to zero, if it is known.
    pub(super) fn cleared_size(&self, operands: &[ir::Value]) -> Option<u64> {
        self.known(operands[2]).filter(|_| self.known(operands[1]) == Some(0))
    }

    fn is_volatile(&self, call: &Call<'_>) -> bool {
        self.known(call.operands[4]) != Some(0)
    }

    fn copy(&mut self, call: &Call<'_>, source: Value, align: Align) {
        if self.known(call.operands[2]) != Some(0) {
            let access = memory_access(align, self.is_volatile(call));
            self.code.op(Op::CopyMemorySized, (call.arguments[0], source, call.arguments[2], access));
        }
    }

    /// A loop over the bytes.
    fn fill(&mut self, call: &Call<'_>) {
        let (target, byte, size) = (call.arguments[0], call.arguments[1], call.arguments[2]);
        let (test, step, done, next) = (self.id(), self.id(), self.id(), self.id());
        let (zero, one, bool) = (self.literal(size.ty, 0), self.literal(size.ty, 1), self.bool(1));
        self.code.op(Op::Branch, test);
        let before = self.label(test);
        let index = self.value(Op::Phi, size.ty, (zero, before, next, step));
        let goes_on = self.value(Op::ULessThan, bool, (index, size));
        self.code.op(Op::BranchConditional, (goes_on, step, done));
        self.label(step);
        let place = self.value(Op::InBoundsPtrAccessChain, target.ty, (target, index));
        self.code.op(Op::Store, (place, byte, memory_access(Align::new(1), self.is_volatile(call))));
        self.value_with_id(next, Op::IAdd, size.ty, (index, one));
        self.code.op(Op::Branch, test);
        self.label(done);
    }
}
