//! Proves a kernel free of races on local memory, at a stated work-group size.
//!
//! This is abstract interpretation of every work-item, with a [`Range`] for each value. Memory and unstated arguments
//! may hold anything. A work-item takes both sides of a branch that its ranges do not decide. Loops are unrolled while
//! their exits are decided, and then widened to a fixed point. The accesses go into [`phases`].
//!
//! `docs/lints.md` lists what a proof assumes.

mod interpreter;
mod phases;
mod range;

use super::accesses::{Accesses, kind};
use super::graph::{Op, Value};
use super::run::MOST_WORK_ITEMS;
use super::slice::{Slice, StoredValues, affects_shared_memory};
use super::{Kernel, LaunchFacts, work_items};
use crate::ir::builtin::Operation;
use crate::types::Space;

/// How many iterations of a loop are unrolled before it is widened.
#[derive(Clone, Copy)]
struct Unrolling {
    /// While its exits are all decided.
    most: u32,
    /// Although it may already have ended.
    uncertain: u32,
    /// How many successive iterations keep states of their own. Two tell the halves of a double buffer apart.
    period: usize,
}

/// In order of cost.
const ATTEMPTS: [Unrolling; 4] = [
    Unrolling { most: 3, uncertain: 1, period: 1 },
    Unrolling { most: 260, uncertain: 1, period: 1 },
    Unrolling { most: 260, uncertain: 1, period: 2 },
    Unrolling { most: 260, uncertain: 40, period: 1 },
];

/// Why there is no proof.
#[derive(Clone, Copy)]
pub enum Obstacle {
    UnstatedSize,
    IrreducibleFlow,
    DivergentBarrier(Value),
    UnknownCall(Value),
    AsyncCopy(Value),
    /// The earlier and the later of two accesses that may conflict.
    Overlap([Value; 2]),
    Budget,
}

pub fn prove(kernel: &Kernel, facts: &LaunchFacts) -> Result<(), Obstacle> {
    let (graph, accesses) = (&kernel.function.graph, Accesses::new(kernel, Space::Local));
    for value in graph.values() {
        match graph[value].op {
            Op::Call(effects) if affects_shared_memory(effects) => return Err(Obstacle::UnknownCall(value)),
            Op::Builtin(_, Operation::AsyncCopy(_), _) => return Err(Obstacle::AsyncCopy(value)),
            _ => {}
        }
    }
    if !graph.has_local_memory() || accesses.all.iter().all(|&access| kind(graph, access).is_read()) {
        return Ok(());
    }
    let size = kernel.shape.size.ok_or(Obstacle::UnstatedSize)?;
    (work_items(size) <= MOST_WORK_ITEMS).then_some(()).ok_or(Obstacle::Budget)?;
    let divergent = kernel.function.barriers().find(|&(it, _)| kernel.uniformity.control(graph[it].block).varies());
    divergent.map_or(Ok(()), |(barrier, _)| Err(Obstacle::DivergentBarrier(barrier)))?;
    kernel.function.cfg.is_reducible.then_some(()).ok_or(Obstacle::IrreducibleFlow)?;
    let slice = Slice::new(kernel, &accesses, StoredValues::None);
    let attempt = |unrolling| interpreter::interpret(kernel, facts, &slice, size, unrolling);
    let [first, second, rest @ ..] = ATTEMPTS;
    // An overlap in the first attempt may be due to its coarseness alone.
    let Err(obstacle) = attempt(first).or_else(|_| attempt(second)) else { return Ok(()) };
    if rest.into_iter().any(|unrolling| attempt(unrolling).is_ok()) { Ok(()) } else { Err(obstacle) }
}
