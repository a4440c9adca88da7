//! Work-item ids, clocks and device-side enqueue.

use spirv::{BuiltIn, Capability, Op, Scope, StorageClass};

use super::Call;
use crate::emit::spirv::body::Values;
use crate::emit::spirv::section::Each;
use crate::emit::spirv::writer::{Value, Writer};
use crate::ir::{Opaque, Type};

impl Writer<'_> {
    pub(super) fn dimension(&mut self, call: &Call<'_>, builtin: BuiltIn, beyond: u64) -> Value {
        let (index, known) = (call.arguments[0], self.known(call.operands[0]));
        if known >= Some(3) {
            return self.literal(call.result, beyond);
        }
        let ty = self.with_components(call.result, 3);
        let vector = self.input(builtin, ty);
        if let Some(component) = known {
            return self.component(vector, component as u32);
        }
        let (exists, zero) = (self.compare_with(Op::ULessThan, index, 3), self.uint(0));
        let index = self.value(Op::Select, index.ty, (exists, index, zero));
        let arms =
            (self.value(Op::VectorExtractDynamic, call.result, (vector, index)), self.literal(call.result, beyond));
        self.value(Op::Select, call.result, (exists, arms))
    }

    pub(super) fn clock(&mut self, call: &Call<'_>, scope: Scope) -> Value {
        self.require(Capability::ShaderClockKHR);
        let scope = self.uint(scope as u32);
        self.value(Op::ReadClockKHR, call.result, scope)
    }

    /// The first argument points to the result. The others are the global size and perhaps the local size, and if
    /// there are three, the offset leads.
    pub(super) fn range(&mut self, call: &Call<'_>, dimensions: u64) -> Option<Value> {
        self.require(Capability::DeviceEnqueue);
        let size = self.size_type();
        let ty = if dimensions == 1 { size } else { self.array(size, dimensions) };
        let sizes = call.arguments[1..].iter().map(|&argument| {
            if dimensions == 1 {
                return argument;
            }
            let pointer = self.pointer(StorageClass::Function, ty);
            let array = self.value(Op::Bitcast, pointer, argument);
            self.value(Op::Load, ty, array)
        });
        let mut sizes: Values = sizes.collect();
        if sizes.len() == 3 {
            sizes.rotate_left(1);
        }
        sizes.resize(3, self.literal(ty, 0));
        let (range, _) = self.module.types.pointee(call.callee.parameters[0].ty).expect("the result goes to memory");
        let range = self.ty(range);
        let range = self.value(Op::BuildNDRange, range, Each(sizes));
        self.core(Op::Store, call, (call.arguments[0], range))
    }

    /// Among the arguments is a block's kernel, and after it the block's literal, which opens with its own size and
    /// alignment. The count and the array of the sizes of local memory may follow.
    ///
    /// Consumers take the range and those sizes by pointer.
    pub(super) fn block_call(&mut self, call: &Call<'_>, op: Op) -> Value {
        self.require(Capability::DeviceEnqueue);
        let mut operands = call.operands.iter().enumerate();
        let kernel = operands.find_map(|(at, operand)| Some((at, self.function_behind(operand.constant()?)?)));
        let (position, kernel) = kernel.expect("a block's kernel is an argument");
        let mut operands = Values::from_slice(&call.arguments[..position]);
        if op == Op::EnqueueKernel && position == 3 {
            let event = self.object(Opaque::DeviceEvent);
            let events = self.pointer(StorageClass::Generic, event);
            operands.extend([self.uint(0), self.literal(events, 0), self.literal(events, 0)]);
        }
        let (literal, int) = (call.arguments[position + 1], self.ty(Type::I32));
        let header = self.pointer(StorageClass::Generic, int);
        let header = self.value(Op::Bitcast, header, literal);
        let layout = [0, 1].map(|field| {
            let field = self.element(header, field);
            self.value(Op::Load, int, field)
        });
        let count = call.operands.get(position + 2).and_then(|&count| self.known(count)).unwrap_or(0);
        let sizes: Values = (0..count as u32).map(|index| self.element(call.arguments[position + 3], index)).collect();
        let operands = (Each(operands), self.function(kernel), literal, Each(layout), Each(sizes));
        self.value(op, call.result, operands)
    }

    fn element(&mut self, first: Value, index: u32) -> Value {
        let index = self.uint(index);
        self.value(Op::PtrAccessChain, first.ty, (first, index))
    }
}
