//! Atomics, barriers and fences.
//!
//! OpenCL C and SPIR-V number orders, scopes and kinds of memory differently. A constant is translated here, and any
//! other value by a shift of the table when the kernel runs.

use spirv::{Capability, Op, Scope, StorageClass};

use super::Call;
use crate::emit::spirv::section::Each;
use crate::emit::spirv::types::{Class, Ty, storage};
use crate::emit::spirv::writer::{Value, Writer};

/// Each has its bit in SPIR-V's memory semantics.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Relaxed = 0,
    Acquire = 0x2,
    Release = 0x4,
    AcquireRelease = 0x8,
    Sequential = 0x10,
}

/// By the values of `memory_order`, of which 1 is unused.
const ORDERS: [u32; 6] = {
    use Order::*;
    [Relaxed as u32, Acquire as u32, Acquire as u32, Release as u32, AcquireRelease as u32, Sequential as u32]
};
/// By the values of `memory_scope`.
const SCOPES: [u32; 5] = {
    use Scope::*;
    [Invocation as u32, Workgroup as u32, Device as u32, CrossDevice as u32, Subgroup as u32]
};
/// By the sum of the flags for local memory (1), global memory (2) and images (4).
const MEMORIES: [u32; 8] = [0, 1, 2, 3, 8, 9, 10, 11];
/// Where those bits start in the memory semantics.
const MEMORY_SHIFT: u32 = 8;

/// A 32-bit operand that is folded while it is known.
#[derive(Clone, Copy)]
enum Word {
    Known(u32),
    Computed(Value),
}

impl Writer<'_> {
    fn word(&mut self, word: Word) -> Value {
        match word {
            Word::Known(number) => self.uint(number),
            Word::Computed(value) => value,
        }
    }

    fn combine(&mut self, op: Op, a: Word, b: Word, fold: fn(u32, u32) -> u32) -> Word {
        if let (Word::Known(a), Word::Known(b)) = (a, b) {
            return Word::Known(fold(a, b));
        }
        let (a, b) = (self.word(a), self.word(b));
        Word::Computed(self.value(op, a.ty, (a, b)))
    }

    /// The entry of `table` that an argument names, or `default` if the call lacks that argument.
    fn translate(&mut self, call: &Call<'_>, position: usize, table: &[u32], default: u32) -> Word {
        let Some(&operand) = call.operands.get(position) else { return Word::Known(default) };
        let index = self.known(operand).map_or(Word::Computed(call.arguments[position]), |it| Word::Known(it as u32));
        let width = u32::BITS / table.len() as u32;
        let packed = table.iter().rev().fold(0, |packed, entry| packed << width | entry);
        let shift = self.combine(Op::IMul, index, Word::Known(width), u32::wrapping_mul);
        let shifted = self.combine(Op::ShiftRightLogical, Word::Known(packed), shift, u32::wrapping_shr);
        self.combine(Op::BitwiseAnd, shifted, Word::Known((1 << width) - 1), |a, b| a & b)
    }

    fn memory_scope(&mut self, call: &Call<'_>, position: usize, default: Scope) -> Value {
        let scope = self.translate(call, position, &SCOPES, default as u32);
        self.word(scope)
    }

    fn semantics(&mut self, memories: Word, order: Word) -> Value {
        let memories = self.combine(Op::ShiftLeftLogical, memories, Word::Known(MEMORY_SHIFT), u32::wrapping_shl);
        let semantics = self.combine(Op::BitwiseOr, memories, order, |a, b| a | b);
        self.word(semantics)
    }

    pub(super) fn barrier(&mut self, call: &Call<'_>, scope: Scope) -> Option<Value> {
        let (memories, memory_scope) = (self.translate(call, 0, &MEMORIES, 0), self.memory_scope(call, 1, scope));
        let semantics = self.semantics(memories, Word::Known(Order::Sequential as u32));
        let operands = (self.uint(scope as u32), memory_scope, semantics);
        self.core(Op::ControlBarrier, call, operands)
    }

    pub(super) fn fence(&mut self, call: &Call<'_>, order: Option<Order>) -> Option<Value> {
        // OpenCL 1.2 takes no weaker fence.
        let order = order.filter(|_| self.module.language_version >= 200).unwrap_or(Order::Sequential);
        let (memories, order) = (self.translate(call, 0, &MEMORIES, 0), self.translate(call, 1, &ORDERS, order as u32));
        let operands = (self.memory_scope(call, 2, Scope::Workgroup), self.semantics(memories, order));
        self.core(Op::MemoryBarrier, call, operands)
    }

    pub(super) fn fence_of(&mut self, call: &Call<'_>) -> Value {
        let semantics = self.value(Op::GenericPtrMemSemantics, call.result, call.rest(0));
        let shift = self.uint(MEMORY_SHIFT);
        self.value(Op::ShiftRightLogical, call.result, (semantics, shift))
    }

    /// The instruction for the call's type, with its capabilities declared.
    fn atomic_op(&mut self, call: &Call<'_>, ops: [Op; 3]) -> Op {
        use Capability::*;
        let (op, ty) = (call.pick(ops), self.object_type(call).0);
        let by_width = |capabilities: [Capability; 3]| capabilities[usize::from(ty.bits / 32)];
        match (op, ty.class) {
            (Op::AtomicFAddEXT | Op::AtomicISub, Class::Float) => {
                self.require(by_width([AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT]));
            }
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, _) => {
                self.require(by_width([AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT]));
            }
            _ if ty.bits == 64 => self.require(Int64Atomics),
            _ => {}
        }
        op
    }

    /// What the first argument points to, and where.
    fn object_type(&mut self, call: &Call<'_>) -> (Ty, StorageClass) {
        let (pointee, space) = self.module.types.pointee(call.callee.parameters[0].ty).expect("an object is passed");
        (self.ty(pointee), storage(space))
    }

    /// The semantics of an access in the order that an argument names.
    fn access_semantics(&mut self, call: &Call<'_>, position: usize) -> Value {
        let order = self.translate(call, position, &ORDERS, Order::Sequential as u32);
        let memories = match (order, self.object_type(call).1) {
            (Word::Known(0), _) => 0,
            (_, StorageClass::Workgroup) => 1,
            (_, StorageClass::CrossWorkgroup) => 2,
            _ => 3,
        };
        self.semantics(Word::Known(memories), order)
    }

    pub(super) fn legacy_atomic(&mut self, call: &Call<'_>, ops: [Op; 3]) -> Value {
        let op = self.atomic_op(call, ops);
        let (scope, relaxed) = (self.uint(Scope::Device as u32), self.uint(Order::Relaxed as u32));
        let on_failure = (op == Op::AtomicCompareExchange).then_some(relaxed);
        // The new value goes ahead of the one to compare with.
        let values = Each(call.arguments[1..].iter().rev().copied());
        self.value(op, call.result, (call.arguments[0], scope, relaxed, on_failure, values))
    }

    pub(super) fn atomic(&mut self, call: &Call<'_>, ops: [Op; 3]) -> Option<Value> {
        let mut op = self.atomic_op(call, ops);
        let has_value = !matches!(op, Op::AtomicLoad | Op::AtomicFlagTestAndSet | Op::AtomicFlagClear);
        let (mut value, order) = if has_value { (Some(call.arguments[1]), 2) } else { (None, 1) };
        if op == Op::AtomicISub && call.result.class == Class::Float {
            (op, value) = (Op::AtomicFAddEXT, Some(self.value(Op::FNegate, call.result, value)));
        }
        let (scope, semantics) =
            (self.memory_scope(call, order + 1, Scope::Device), self.access_semantics(call, order));
        let operands = (call.arguments[0], scope, semantics, value);
        if op == Op::AtomicFlagTestAndSet { Some(self.test(op, call, operands)) } else { self.core(op, call, operands) }
    }

    /// SPIR-V compares only integers, and gives the old value instead of storing it.
    pub(super) fn compare_exchange(&mut self, call: &Call<'_>) -> Value {
        let op = self.atomic_op(call, [Op::AtomicCompareExchange; 3]);
        let ((ty, storage), expected) = (self.object_type(call), call.arguments[1]);
        let int = self.number(Class::Int, ty.bits, 1);
        let (pointer, guess) = (self.pointer(storage, int), self.value(Op::Load, ty, expected));
        let [object, desired, guess] = [(call.arguments[0], pointer), (call.arguments[2], int), (guess, int)]
            .map(|(value, ty)| self.convert(Op::Bitcast, value, ty));
        let scope = self.memory_scope(call, 5, Scope::Device);
        let (success, failure) = (self.access_semantics(call, 3), self.access_semantics(call, 4));
        let old = self.value(op, int, (object, scope, success, failure, desired, guess));
        let bool = self.bool(1);
        let succeeded = self.value(Op::IEqual, bool, (old, guess));
        let update = |writer: &mut Self| {
            let old = writer.convert(Op::Bitcast, old, ty);
            writer.code.op(Op::Store, (expected, old));
            succeeded
        };
        let succeeded = self.if_else(succeeded, |_| succeeded, update);
        self.widen_bool(succeeded, call.result, false)
    }
}
