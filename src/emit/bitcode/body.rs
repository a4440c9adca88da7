//! The block of a function's instructions.
//!
//! Operands are relative value numbers. Only a phi can name a later value, so no record needs the type that
//! LLVM adds to a forward reference.

use std::iter::once;

use super::module::{LOOP_KIND, Writer};
use super::records::{Block, alignment, inst, metadata, signed};
use crate::base::Id;
use crate::ir::{BinaryOp, BlockId, Body, Flags, Function, Inst, Op, Type, Value, ValueKind};

impl Writer<'_> {
    pub(super) fn body(&mut self, function: &Function, body: &Body) {
        let block = self.records.enter(Block::Function);
        self.records.plain(inst::BLOCK_COUNT, [body.blocks.len() as u64]);
        let mut next = self.numbers.first_local() as u32 + function.parameters.len() as u32;
        self.locals.clear();
        self.locals.extend(body.insts.values().iter().map(|inst| {
            let number = next;
            next += u32::from(inst.ty != Type::VOID);
            number
        }));
        for (position, inst) in body.insts.values().iter().enumerate() {
            self.instruction(function, body, inst, self.locals[position].into());
        }
        self.attachments(function, body);
        self.records.leave(block);
    }

    #[inline]
    fn instruction(&mut self, function: &Function, body: &Body, &Inst { op, ty }: &Inst, here: u64) {
        let Self { module, records, numbers, locals, attributes, .. } = self;
        let number = |value: Value| match value.kind() {
            ValueKind::Inst(inst) => locals[inst.index()].into(),
            ValueKind::Constant(constant) => numbers.constant(constant),
            ValueKind::Parameter(index) => numbers.first_local() + u64::from(index),
        };
        let back = |value: Value| here - number(value);
        let list = |values| body.operands[values].iter().map(|&value| back(value));
        let label = |block: BlockId| block.index() as u64;
        let stream = &mut records.stream;
        match op {
            Op::Alloca(align) => {
                stream.record(inst::ALLOCA, &[numbers.ty(ty), numbers.ty(Type::I32), numbers.one(), alignment(align)]);
            }
            Op::Load { pointer, align, is_volatile } => {
                stream.abbreviated(&inst::LOAD, &[back(pointer), alignment(align), is_volatile.into()]);
            }
            Op::Store { value, pointer, align, is_volatile } => {
                stream.abbreviated(&inst::STORE, &[back(pointer), back(value), alignment(align), is_volatile.into()]);
            }
            Op::Gep { pointer, indices, is_inbounds } => {
                let values = once(back(pointer)).chain(list(indices));
                if is_inbounds { records.short(&inst::INBOUNDS_GEP, values) } else { records.plain(inst::GEP, values) }
            }
            Op::Binary(op, flags, a, b) if flags.is_empty() => {
                stream.abbreviated(&inst::BINARY, &[back(a), back(b), opcode(op)]);
            }
            Op::Binary(op, flags, a, b) => {
                stream.abbreviated(&inst::FLAGGED_BINARY, &[back(a), back(b), opcode(op), flag_bits(flags)]);
            }
            Op::Compare(predicate, a, b) => stream.abbreviated(&inst::COMPARE, &[back(a), back(b), predicate as u64]),
            Op::Cast(op, value) => stream.abbreviated(&inst::CAST, &[back(value), numbers.ty(ty), op as u64]),
            Op::Select(condition, a, b) => stream.record(inst::SELECT, &[a, b, condition].map(back)),
            Op::ExtractElement(vector, index) => stream.abbreviated(&inst::EXTRACT_ELEMENT, &[vector, index].map(back)),
            Op::InsertElement(vector, element, index) => {
                stream.abbreviated(&inst::INSERT_ELEMENT, &[vector, element, index].map(back));
            }
            Op::Shuffle(a, b, mask) => stream.record(inst::SHUFFLE, &[a, b, mask.into()].map(back)),
            Op::ExtractValue(aggregate, field) => stream.record(inst::EXTRACT_VALUE, &[back(aggregate), field.into()]),
            Op::Phi(incoming) => {
                let entry = |&(value, block)| [signed(here as i64 - number(value) as i64), label(block)];
                records.plain(inst::PHI, once(numbers.ty(ty)).chain(body.incoming[incoming].iter().flat_map(entry)));
            }
            Op::Call(callee, arguments) => {
                let convention = (module.functions[callee].convention as u64) << 1;
                let head = [attributes.functions[callee], convention, here - numbers.function(callee)];
                records.short(&inst::CALL, head.into_iter().chain(list(arguments)));
            }
            Op::Asm(asm, arguments) => {
                records.short(
                    &inst::CALL,
                    [attributes.asm, 0, here - numbers.asm(asm)].into_iter().chain(list(arguments)),
                );
            }
            Op::Jump(target) => stream.record(inst::BRANCH, &[label(target)]),
            Op::Branch(condition, then, otherwise) => {
                stream.record(inst::BRANCH, &[label(then), label(otherwise), back(condition)]);
            }
            Op::Switch(value, switch) => {
                let switch = &body.switches[switch];
                let head = [numbers.ty(module.type_of(function, body, value)), back(value), label(switch.default)];
                let cases = switch.cases.iter().flat_map(|&(case, target)| [numbers.constant(case), label(target)]);
                records.plain(inst::SWITCH, head.into_iter().chain(cases));
            }
            Op::Return(value) => stream.record(inst::RETURN, value.map(back).as_slice()),
            Op::Unreachable => stream.record(inst::UNREACHABLE, &[]),
        }
    }

    /// A record with an even length belongs to the function. An instruction's record starts with its index.
    fn attachments(&mut self, function: &Function, body: &Body) {
        if function.metadata.is_empty() && body.loops.is_empty() {
            return;
        }
        let Self { records, numbers, kinds, .. } = self;
        let pair =
            |kind, node| [kinds.get_index_of(kind).expect("all kinds are listed") as u64, numbers.metadata(node)];
        let block = records.enter(Block::Attachments);
        if !function.metadata.is_empty() {
            records.plain(metadata::ATTACHMENT, function.metadata.iter().flat_map(|&(kind, node)| pair(kind, node)));
        }
        for hinted in &body.loops {
            let position = body.blocks[hinted.latch].terminator.index() as u64;
            records.plain(metadata::ATTACHMENT, once(position).chain(pair(LOOP_KIND, hinted.metadata)));
        }
        records.leave(block);
    }
}

/// A floating operation shares the opcode of the signed integer one.
#[inline]
fn opcode(op: BinaryOp) -> u64 {
    match op {
        BinaryOp::Add | BinaryOp::FAdd => 0,
        BinaryOp::Sub | BinaryOp::FSub => 1,
        BinaryOp::Mul | BinaryOp::FMul => 2,
        BinaryOp::UDiv => 3,
        BinaryOp::SDiv | BinaryOp::FDiv => 4,
        BinaryOp::URem => 5,
        BinaryOp::SRem => 6,
        BinaryOp::Shl => 7,
        BinaryOp::LShr => 8,
        BinaryOp::AShr => 9,
        BinaryOp::And => 10,
        BinaryOp::Or => 11,
        BinaryOp::Xor => 12,
    }
}

/// LLVM 3.2 ignores the fast-math flags.
#[inline]
fn flag_bits(flags: Flags) -> u64 {
    const BITS: [(Flags, u64); 8] = [
        (Flags::EXACT, 1),
        (Flags::NSW, 1 << 1),
        (Flags::NNAN, 1 << 1),
        (Flags::NINF, 1 << 2),
        (Flags::NSZ, 1 << 3),
        (Flags::ARCP, 1 << 4),
        (Flags::CONTRACT, 1 << 5),
        (Flags::REASSOC, 1 << 7),
    ];
    BITS.into_iter().filter(|&(flag, _)| flags.contains(flag)).map(|(_, bit)| bit).sum()
}
