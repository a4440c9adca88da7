//! Builds a body in SSA form from instructions, branches and mutable variables.
//!
//! Within a basic block a variable is just its latest value. Only what crosses blocks is recorded: the first read of a
//! variable that the block has not set, as a placeholder, and the last write. Once the control-flow graph is complete,
//! `resolve` places phis and replaces the placeholders, and `finish` copies out what is reachable and used.

mod finish;
mod resolve;

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use crate::base::{Arena, Id, List, Pool, id};
use crate::ir::{Align, BlockId, Body, Flow, Inst, InstId, Line, Loop, Op, Switch, SwitchId, Type, Value};
use crate::source::Span;

const RECENT_GEPS: usize = 256;

id! {
    pub struct Variable;
}

#[derive(Clone, Copy)]
struct VariableState {
    ty: Type,
    /// Its value, and the block in which that is known.
    latest: Option<(Value, BlockId)>,
    /// Its last entry in `SsaBuilder::writes`.
    last_write: u32,
}

/// A variable with the placeholder for its value at the start of a block, or with its value at the end.
#[derive(Clone, Copy)]
struct Access {
    variable: Variable,
    value: Value,
}

#[derive(Clone, Default)]
struct BlockState {
    insts: Range<u32>,
    reads: Range<u32>,
    writes: Range<u32>,
    /// How many edges lead to it so far.
    edges: u32,
}

/// A body under construction. What is added while no block is open cannot be reached, and is dropped.
#[derive(Default)]
pub struct SsaBuilder {
    pub insts: Arena<InstId, Inst>,
    pub operands: Pool<Value>,
    pub switches: Arena<SwitchId, Switch>,
    pub loops: Vec<Loop>,
    incoming: Pool<(Value, BlockId)>,
    lines: Vec<(InstId, Line)>,
    /// The span of the instructions that `spans` does not cover yet, if spans are recorded.
    span: Option<Span>,
    spans: Vec<Span>,
    blocks: Arena<BlockId, BlockState>,
    open: Option<BlockId>,
    last_closed: Option<BlockId>,
    slots: Vec<InstId>,
    variables: Arena<Variable, VariableState>,
    reads: Vec<Access>,
    writes: Vec<Access>,
    /// A direct-mapped cache of [`Op::Gep`] instructions, whose entries may be stale.
    recent_geps: Vec<InstId>,
}

fn part<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    &items[range.start as usize..range.end as usize]
}

impl SsaBuilder {
    /// Discards the previous body, but keeps its allocations, and opens the entry block.
    pub fn start(&mut self, records_spans: bool) {
        self.span = records_spans.then_some(Span::NONE);
        self.spans.clear();
        self.insts.clear();
        self.operands.clear();
        self.switches.clear();
        self.loops.clear();
        self.incoming.clear();
        self.lines.clear();
        self.blocks.clear();
        self.slots.clear();
        self.variables.clear();
        self.reads.clear();
        self.writes.clear();
        self.recent_geps.resize(RECENT_GEPS, InstId::new(0));
        let entry = self.block();
        self.enter(entry);
    }

    #[inline]
    pub fn push(&mut self, op: Op, ty: Type) -> Value {
        self.insts.push(Inst { op, ty }).into()
    }

    /// Reuses an equal instruction of the open block, unless each needs its own span. Unrolled code has many.
    #[inline]
    pub fn gep(&mut self, pointer: Value, indices: &[Value], is_inbounds: bool, ty: Type) -> Value {
        let recent = &mut self.recent_geps[FxBuildHasher.hash_one((pointer, indices.last())) as usize % RECENT_GEPS];
        if let Some(open) = self.open.filter(|_| self.span.is_none())
            && (self.blocks[open].insts.start as usize..self.insts.len()).contains(&recent.index())
            && let Op::Gep { pointer: base, indices: known, .. } = self.insts[*recent].op
            && (base, &self.operands[known], self.insts[*recent].ty) == (pointer, indices, ty)
        {
            return (*recent).into();
        }
        *recent = self.insts.next_id();
        let indices = self.operands.add(indices.iter().copied());
        self.push(Op::Gep { pointer, indices, is_inbounds }, ty)
    }

    /// A stack slot, which moves to the entry block.
    pub fn slot(&mut self, pointer: Type, align: Align) -> Value {
        let slot = self.insts.push(Inst { op: Op::Alloca(align), ty: pointer });
        self.slots.push(slot);
        slot.into()
    }

    /// Sets the source line of the next instructions.
    pub fn set_line(&mut self, line: Line) {
        self.lines.push((self.insts.next_id(), line));
    }

    /// Sets the span of the next instructions, if spans are recorded, and returns the previous one.
    #[inline]
    pub fn set_span(&mut self, span: Span) -> Span {
        let Some(current) = &mut self.span else { return span };
        self.spans.resize(self.insts.len(), *current);
        std::mem::replace(current, span)
    }

    pub fn block(&mut self) -> BlockId {
        self.blocks.push(BlockState::default())
    }

    /// Whether a block is open, so that the next instruction may be reached.
    #[inline]
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Continues in `block`, which may gain more predecessors later.
    pub fn enter(&mut self, block: BlockId) {
        self.terminate(Op::Jump(block));
        let here = |length: usize| length as u32..length as u32;
        let (insts, reads, writes) = (here(self.insts.len()), here(self.reads.len()), here(self.writes.len()));
        self.blocks[block] = BlockState { insts, reads, writes, edges: 0 };
        self.open = Some(block);
    }

    /// Continues in `block`, whose predecessors are all known. No basic block is started if it has none, or if its only
    /// edge is the jump just added.
    pub fn resume(&mut self, block: BlockId) {
        match (self.blocks[block].edges, self.insts.values().last()) {
            (0, _) => {}
            (1, Some(&Inst { op: Op::Jump(target), .. })) if target == block && !self.is_open() => {
                self.insts.truncate(self.insts.len() - 1);
                self.spans.truncate(self.insts.len());
                self.open = self.last_closed;
            }
            _ => self.enter(block),
        }
    }

    /// Closes the open block, if there is one.
    pub fn terminate(&mut self, terminator: Op) {
        let Some(open) = self.open.take() else { return };
        self.last_closed = Some(open);
        self.push(terminator, Type::VOID);
        let block = &mut self.blocks[open];
        (block.insts.end, block.reads.end) = (self.insts.len() as u32, self.reads.len() as u32);
        block.writes.end = self.writes.len() as u32;
        for target in terminator.targets(&self.switches) {
            self.blocks[target].edges += 1;
        }
    }

    pub fn variable(&mut self, ty: Type) -> Variable {
        self.variables.push(VariableState { ty, latest: None, last_write: u32::MAX })
    }

    #[inline]
    pub fn read(&mut self, variable: Variable) -> Value {
        let state = self.variables[variable];
        match state.latest {
            Some((value, block)) if Some(block) == self.open => value,
            _ => {
                let value = self.push(Op::Phi(List::EMPTY), state.ty);
                if let Some(open) = self.open {
                    self.reads.push(Access { variable, value });
                    self.variables[variable].latest = Some((value, open));
                }
                value
            }
        }
    }

    #[inline]
    pub fn write(&mut self, variable: Variable, value: Value) {
        let Some(open) = self.open else { return };
        let state = &mut self.variables[variable];
        state.latest = Some((value, open));
        match self.writes.get_mut(state.last_write as usize) {
            Some(write) if state.last_write >= self.blocks[open].writes.start => write.value = value,
            _ => {
                state.last_write = self.writes.len() as u32;
                self.writes.push(Access { variable, value });
            }
        }
    }

    fn successors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> {
        self.insts[InstId::new(self.blocks[block].insts.end as usize - 1)].op.targets(&self.switches)
    }

    /// The body, which must have no open block. `memory` serves the variables that end up in stack slots.
    pub fn finish(&mut self, memory: &mut impl Memory) -> Body {
        self.set_span(Span::NONE);
        let flow = Flow::new(self.blocks.len(), |block| self.successors(block));
        let resolution = resolve::resolve(self, &flow, memory);
        finish::finish(self, &flow, resolution)
    }
}

/// What SSA construction needs from the module.
pub trait Memory {
    fn undefined(&mut self, ty: Type) -> Value;
    /// The type and alignment of a stack slot for a value of type `ty`.
    fn slot_for(&mut self, ty: Type) -> (Type, Align);
}
