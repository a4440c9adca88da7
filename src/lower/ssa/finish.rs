//! Copies the instructions into a compact body. This removes unreachable blocks and dead instructions, and merges a
//! basic block into its only predecessor if that ends in a jump.

use super::SsaBuilder;
use super::resolve::Resolution;
use crate::base::Id;
use crate::ir::{Block, BlockId, Body, Flow, Inst, InstId, Loop, Op, Switch, Value};

pub fn finish(ssa: &SsaBuilder, flow: &Flow, mut resolution: Resolution) -> Body {
    let is_used = find_used(ssa, flow, &resolution);
    let mut body = Body::default();
    let mut sequence: Vec<InstId> = Vec::with_capacity(ssa.insts.len());
    let mut blocks = vec![BlockId::new(0); ssa.blocks.len()];
    let used = |inst: &InstId| is_used[inst.index()];
    sequence.extend(ssa.slots.iter().copied().filter(used));
    let mut first = InstId::new(0);
    for (block, rank) in flow.blocks() {
        blocks[block.index()] = body.blocks.next_id();
        let range = &ssa.blocks[block].insts;
        let terminator = InstId::new(range.end as usize - 1);
        let inner = (range.start as usize..terminator.index()).map(InstId::new).filter(used);
        sequence.extend(resolution.phis[rank].iter().map(|&(_, phi)| phi).filter(used));
        inner.filter(|&inst| !matches!(ssa.insts[inst].op, Op::Alloca(_))).for_each(|inst| sequence.push(inst));
        sequence.extend(&resolution.stores[rank]);
        let falls_through = matches!(ssa.insts[terminator].op, Op::Jump(_)) && flow.predecessors[rank + 1] == [rank];
        if !falls_through {
            body.blocks.push(Block { first, terminator: InstId::new(sequence.len()) });
            sequence.push(terminator);
            first = InstId::new(sequence.len());
        }
    }

    let values = &mut resolution.values;
    sequence.iter().enumerate().for_each(|(index, inst)| values[inst.index()] = InstId::new(index).into());
    for placeholder in ssa.reads.iter().filter_map(|read| read.value.inst()).filter(|inst| !used(inst)) {
        values[placeholder.index()] = renamed(values, values[placeholder.index()]);
    }
    let mut copier = Copier { ssa, values, blocks: &blocks, body: &mut body };
    let insts = sequence.iter().map(|&inst| Inst { op: copier.op(ssa.insts[inst].op), ..ssa.insts[inst] }).collect();
    body.insts = insts;

    let reached = |block: BlockId| flow.rank(block).map(|_| blocks[block.index()]);
    let hint = |hint: &Loop| {
        let (header, latch) = (reached(hint.header)?, reached(hint.latch)?);
        let is_back_edge = ssa.successors(hint.latch).any(|target| target == hint.header);
        is_back_edge.then(|| Loop { header, latch, exit: hint.exit.and_then(reached), ..*hint })
    };
    body.loops = ssa.loops.iter().filter_map(hint).collect();
    body.loops.sort_by_key(|hint| hint.latch);
    if ssa.span.is_some() {
        body.spans = sequence.iter().map(|inst| ssa.spans.get(inst.index()).copied().unwrap_or_default()).collect();
    }
    if !ssa.lines.is_empty() {
        let line_of = |inst| ssa.lines[..ssa.lines.partition_point(|&(start, _)| start <= inst)].last();
        body.lines = body.insts.ids().zip(sequence).filter_map(|(new, old)| Some((new, line_of(old)?.1))).collect();
        body.lines.dedup_by_key(|&mut (_, line)| line);
    }
    body
}

#[inline]
fn renamed(values: &[Value], value: Value) -> Value {
    value.inst().map_or(value, |inst| values[inst.index()])
}

/// Whether each instruction is live: it has a side effect, or a live instruction uses it. No placeholder is.
fn find_used(ssa: &SsaBuilder, flow: &Flow, resolution: &Resolution) -> Vec<bool> {
    let mut is_used = vec![false; ssa.insts.len()];
    let mut pending = Vec::new();
    for (block, rank) in flow.blocks() {
        let insts = ssa.blocks[block].insts.clone().map(|index| InstId::new(index as usize));
        for root in insts.chain(resolution.stores[rank].iter().copied()).filter(|&inst| has_effect(&ssa.insts[inst].op))
        {
            is_used[root.index()] = true;
            pending.push(root);
            while let Some(user) = pending.pop() {
                ssa.insts[user].op.operands(&ssa.operands, &ssa.incoming, |operand| {
                    if let Some(inst) = renamed(&resolution.values, operand).inst()
                        && !std::mem::replace(&mut is_used[inst.index()], true)
                    {
                        pending.push(inst);
                    }
                });
            }
        }
    }
    is_used
}

#[inline]
fn has_effect(op: &Op) -> bool {
    matches!(op, Op::Store { .. } | Op::Call(..) | Op::Asm(..) | Op::Load { is_volatile: true, .. })
        || op.is_terminator()
}

struct Copier<'a> {
    ssa: &'a SsaBuilder,
    values: &'a [Value],
    blocks: &'a [BlockId],
    body: &'a mut Body,
}

impl Copier<'_> {
    #[inline]
    fn op(&mut self, op: Op) -> Op {
        let (ssa, body) = (self.ssa, &mut *self.body);
        let new = |value| renamed(self.values, value);
        let block = |block: BlockId| self.blocks[block.index()];
        let mut list = |list| body.operands.add(ssa.operands[list].iter().map(|&value| new(value)));
        match op {
            Op::Alloca(_) | Op::Unreachable => op,
            Op::Load { pointer, align, is_volatile } => Op::Load { pointer: new(pointer), align, is_volatile },
            Op::Store { value, pointer, align, is_volatile } => {
                Op::Store { value: new(value), pointer: new(pointer), align, is_volatile }
            }
            Op::Gep { pointer, indices, is_inbounds } => {
                Op::Gep { pointer: new(pointer), indices: list(indices), is_inbounds }
            }
            Op::Binary(op, flags, left, right) => Op::Binary(op, flags, new(left), new(right)),
            Op::Compare(predicate, left, right) => Op::Compare(predicate, new(left), new(right)),
            Op::Cast(op, value) => Op::Cast(op, new(value)),
            Op::Select(condition, then, otherwise) => Op::Select(new(condition), new(then), new(otherwise)),
            Op::ExtractElement(vector, index) => Op::ExtractElement(new(vector), new(index)),
            Op::InsertElement(vector, component, index) => Op::InsertElement(new(vector), new(component), new(index)),
            Op::Shuffle(left, right, mask) => Op::Shuffle(new(left), new(right), mask),
            Op::ExtractValue(value, index) => Op::ExtractValue(new(value), index),
            Op::Phi(entries) => {
                Op::Phi(body.incoming.add(ssa.incoming[entries].iter().map(|&(value, from)| (new(value), block(from)))))
            }
            Op::Call(function, arguments) => Op::Call(function, list(arguments)),
            Op::Asm(asm, arguments) => Op::Asm(asm, list(arguments)),
            Op::Jump(target) => Op::Jump(block(target)),
            Op::Branch(condition, then, otherwise) => Op::Branch(new(condition), block(then), block(otherwise)),
            Op::Switch(value, id) => {
                let cases = ssa.switches[id].cases.iter().map(|&(case, target)| (case, block(target))).collect();
                Op::Switch(new(value), body.switches.push(Switch { default: block(ssa.switches[id].default), cases }))
            }
            Op::Return(value) => Op::Return(value.map(new)),
        }
    }
}
