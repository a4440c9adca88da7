//! Finds the value that each variable has at the start of a block.
//!
//! Phis go to the iterated dominance frontier of a variable's writes, and a walk of the dominator tree then fills them
//! and the placeholders in (Cytron et al., 1991). SSA form can be quadratic in the source, as when each arm of a long
//! `else if` chain sets another variable. So the work has a linear budget, past which variables get stack slots.

use std::ops::Range;

use super::{Access, BlockState, Memory, SsaBuilder, Variable, part};
use crate::base::{Groups, Id};
use crate::ir::{Align, Dominators, Flow, Inst, InstId, Op, Rank, Type, Value};

const BUDGET_BASE: usize = 1 << 14;
const BUDGET_PER_INSTRUCTION: usize = 8;

pub struct Resolution {
    /// The replacement of each instruction: itself, unless it is a placeholder.
    pub values: Vec<Value>,
    /// The phis of each block.
    pub phis: Groups<(Variable, InstId)>,
    /// The stores that go before the terminator of each block.
    pub stores: Groups<InstId>,
}

pub fn resolve(ssa: &mut SsaBuilder, flow: &Flow, memory: &mut impl Memory) -> Resolution {
    let identity = |ssa: &SsaBuilder| ssa.insts.ids().map(Value::from).collect();
    if ssa.reads.is_empty() {
        return Resolution { values: identity(ssa), phis: Groups::new(0, &[]), stores: Groups::new(0, &[]) };
    }
    let dominators = Dominators::new(flow);
    let (joins, spilled) = find_joins(ssa, flow, &dominators);
    let mut slots = vec![None; ssa.variables.len()];
    for variable in spilled {
        let (pointer, align) = memory.slot_for(ssa.variables[variable].ty);
        slots[variable.index()] = Some((ssa.slot(pointer, align), align));
    }
    let stores = spill(ssa, flow, &slots);
    let add_phi = |(join, variable): (Rank, Variable)| {
        let blank = std::iter::repeat_n((Value::parameter(0), flow.order[0]), flow.predecessors[join].len());
        let phi = Inst { op: Op::Phi(ssa.incoming.add(blank)), ty: ssa.variables[variable].ty };
        (join, (variable, ssa.insts.push(phi)))
    };
    let phis = Groups::new(flow.order.len(), &joins.into_iter().map(add_phi).collect::<Vec<_>>());
    let mut resolution = Resolution { values: identity(ssa), phis, stores };
    rename(ssa, flow, &dominators, &mut resolution, memory);
    resolution
}

/// The blocks at which variables need a phi, and the variables for which the budget did not suffice.
fn find_joins(ssa: &SsaBuilder, flow: &Flow, dominators: &Dominators) -> (Vec<(Rank, Variable)>, Vec<Variable>) {
    let by_variable = |accesses: &[Access], select: fn(&BlockState) -> &Range<u32>| {
        let mut pairs = Vec::with_capacity(accesses.len());
        for (block, rank) in flow.blocks() {
            let in_block = part(accesses, select(&ssa.blocks[block]));
            pairs.extend(in_block.iter().map(|access| (access.variable.index() as u32, rank)));
        }
        Groups::new(ssa.variables.len(), &pairs)
    };
    let readers = by_variable(&ssa.reads, |block| &block.reads);
    let writers = by_variable(&ssa.writes, |block| &block.writes);
    let mut budget = BUDGET_BASE + BUDGET_PER_INSTRUCTION * (ssa.insts.len() + ssa.writes.len());
    let frontiers = dominators.frontiers(flow, budget);
    let (mut joins, mut spilled, mut pending) = (Vec::new(), Vec::new(), Vec::new());
    let mut last_joined = vec![None; flow.order.len()];
    for variable in ssa.variables.ids() {
        let (readers, writers) = (&readers[variable.index() as u32], &writers[variable.index() as u32]);
        let (Some(&first), [_, ..]) = (writers.first(), readers) else { continue };
        // The variable is dead before a write that dominates every read, as its declaration mostly does.
        let is_scoped = readers.iter().all(|&reader| dominators.strictly_dominates(first, reader));
        if is_scoped && writers.len() == 1 {
            continue;
        }
        let kept = joins.len();
        let mut search = || {
            pending.clear();
            pending.extend_from_slice(writers);
            while let Some(block) = pending.pop() {
                for &join in &frontiers.as_ref()?[block] {
                    budget = budget.checked_sub(1)?;
                    let is_wanted = !is_scoped || dominators.strictly_dominates(first, join);
                    if is_wanted && last_joined[join as usize].replace(variable) != Some(variable) {
                        budget = budget.checked_sub(flow.predecessors[join].len())?;
                        joins.push((join, variable));
                        pending.push(join);
                    }
                }
            }
            Some(())
        };
        if search().is_none() {
            joins.truncate(kept);
            spilled.push(variable);
        }
    }
    (joins, spilled)
}

/// Turns the placeholders of the variables that have a slot into loads, and returns the stores for their writes.
fn spill(ssa: &mut SsaBuilder, flow: &Flow, slots: &[Option<(Value, Align)>]) -> Groups<InstId> {
    for read in &ssa.reads {
        if let (Some((pointer, align)), Some(placeholder)) = (slots[read.variable.index()], read.value.inst()) {
            ssa.insts[placeholder].op = Op::Load { pointer, align, is_volatile: false };
        }
    }
    let mut stores = Vec::new();
    for (block, rank) in flow.blocks() {
        for &Access { variable, value } in part(&ssa.writes, &ssa.blocks[block].writes) {
            if let Some((pointer, align)) = slots[variable.index()] {
                let op = Op::Store { value, pointer, align, is_volatile: false };
                stores.push((rank, ssa.insts.push(Inst { op, ty: Type::VOID })));
            }
        }
    }
    Groups::new(flow.order.len(), &stores)
}

fn rename(ssa: &mut SsaBuilder, flow: &Flow, dominators: &Dominators, to: &mut Resolution, memory: &mut impl Memory) {
    let mut current: Vec<Option<Value>> = vec![None; ssa.variables.len()];
    // What each block on the path from the root has overwritten.
    let mut undo: Vec<(Rank, Variable, Option<Value>)> = Vec::new();
    let mut edges_seen = vec![0; flow.order.len()];
    let mut incoming = std::mem::take(&mut ssa.incoming);
    for rank in dominators.preorder() {
        while let Some((_, variable, old)) = undo.pop_if(|&mut (above, ..)| !dominators.strictly_dominates(above, rank))
        {
            current[variable.index()] = old;
        }
        let block = flow.order[rank as usize];
        let mut or_undefined =
            |value: Option<Value>, phi: InstId| value.unwrap_or_else(|| memory.undefined(ssa.insts[phi].ty));
        for &(variable, phi) in &to.phis[rank] {
            undo.push((rank, variable, current[variable.index()].replace(phi.into())));
        }
        for read in part(&ssa.reads, &ssa.blocks[block].reads) {
            if let Some(placeholder) = read.value.inst().filter(|&inst| matches!(ssa.insts[inst].op, Op::Phi(_))) {
                to.values[placeholder.index()] = or_undefined(current[read.variable.index()], placeholder);
            }
        }
        for &Access { variable, value } in part(&ssa.writes, &ssa.blocks[block].writes) {
            let value = value.inst().map_or(value, |inst| to.values[inst.index()]);
            undo.push((rank, variable, current[variable.index()].replace(value)));
        }
        for join in ssa.successors(block).filter_map(|successor| flow.rank(successor)) {
            for &(variable, phi) in &to.phis[join] {
                if let Op::Phi(entries) = ssa.insts[phi].op {
                    incoming[entries][edges_seen[join as usize]] =
                        (or_undefined(current[variable.index()], phi), block);
                }
            }
            edges_seen[join as usize] += 1;
        }
    }
    ssa.incoming = incoming;
}
