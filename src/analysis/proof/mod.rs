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
use crate::ir::builtin::{Operation, Scope};
use crate::types::Space;

/// For each attempt, the iterations that a loop is unrolled for although it may already have ended.
const UNROLLING: [u32; 2] = [1, 40];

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
    let mut divergent = None;
    for value in graph.values() {
        match graph[value].op {
            Op::Call(effects) if affects_shared_memory(effects) => return Err(Obstacle::UnknownCall(value)),
            Op::Builtin(_, Operation::AsyncCopy(_), _) => return Err(Obstacle::AsyncCopy(value)),
            Op::Builtin(_, Operation::Barrier(Scope::WorkGroup), _)
                if kernel.uniformity.control(graph[value].block).varies() =>
            {
                divergent = divergent.or(Some(Obstacle::DivergentBarrier(value)));
            }
            _ => {}
        }
    }
    let has_local_memory = graph.objects.values().iter().any(|object| object.space == Space::Local);
    if !has_local_memory || accesses.all.iter().all(|&access| kind(graph, access).is_read()) {
        return Ok(());
    }
    let size = kernel.shape.size.ok_or(Obstacle::UnstatedSize)?;
    (work_items(size) <= MOST_WORK_ITEMS).then_some(()).ok_or(Obstacle::Budget)?;
    divergent.map_or(Ok(()), Err)?;
    kernel.function.cfg.is_reducible.then_some(()).ok_or(Obstacle::IrreducibleFlow)?;
    let slice = Slice::new(kernel, &accesses, StoredValues::None);
    let attempt = |unrolling| interpreter::interpret(kernel, facts, &slice, size, unrolling);
    attempt(UNROLLING[0]).or_else(|obstacle| attempt(UNROLLING[1]).map_err(|_| obstacle))
}
