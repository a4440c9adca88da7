//! The part of a function that decides where and when it accesses one address space.
//!
//! An execution of the slice skips all other nodes, and goes from a branch outside it straight to its post-dominator.

use super::Kernel;
use super::accesses::{Accesses, kind};
use super::call_graph::Effects;
use super::graph::{AccessKind, BlockId, Op, Value};
use crate::base::{Groups, Id};
use crate::ir::builtin::{Atomic, Operation};
use crate::types::Space;

/// Which of the values that are written to memory belong to a slice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StoredValues {
    None,
    /// Those that the slice reads again, and the uniform ones.
    Needed,
    /// Also all that are written to the address space.
    All,
}

pub struct Slice {
    /// Those of each block that are in the slice.
    pub phis: Groups<Value>,
    pub nodes: Groups<Value>,
    pub stored_values: StoredValues,
    has_branch: Vec<bool>,
    is_used: Vec<bool>,
    is_checked: Vec<bool>,
}

struct Marker<'a> {
    kernel: &'a Kernel<'a>,
    is_run: Vec<bool>,
    is_used: Vec<bool>,
    is_reached: Vec<bool>,
    has_branch: Vec<bool>,
    /// The values that are used, but whose operands are not marked yet.
    pending: Vec<Value>,
}

impl Slice {
    pub fn new(kernel: &Kernel, accesses: &Accesses, stored_values: StoredValues) -> Self {
        let (graph, aliases) = (&kernel.function.graph, &kernel.function.aliases);
        let ([is_run, is_used], [is_reached, has_branch]) =
            ([(); 2].map(|()| vec![false; graph.nodes.len()]), [(); 2].map(|()| vec![false; graph.blocks.len()]));
        let mut marker = Marker { kernel, is_run, is_used, is_reached, has_branch, pending: Vec::new() };
        let mut is_checked = vec![false; graph.nodes.len()];
        for &access in &accesses.all {
            let is_uniform = || graph[access].operands[1..].iter().all(|&it| !kernel.uniformity.of(it).varies());
            let is_cheap = stored_values == StoredValues::Needed && accesses.space == Space::Local && is_uniform();
            is_checked[access.index()] = true;
            marker.run(access, is_cheap || stored_values == StoredValues::All);
        }
        // What comes after the last access or copy, and after the loops around that, orders nothing.
        let cfg = &kernel.function.cfg;
        let is_copy = |value: Value| matches!(graph[value].op, Op::Builtin(_, Operation::AsyncCopy(_), _));
        let last = graph.values().filter(|&it| is_checked[it.index()] || is_copy(it)).last().map(|it| graph[it].block);
        let last = last.map(|block| cfg.loops_around(block).last().map_or(block, |id| cfg.loops[id].last));
        for value in graph.values() {
            match graph[value].op {
                _ if Some(graph[value].block) > last => break,
                Op::Builtin(_, Operation::Barrier(_) | Operation::AsyncCopy(_), _) => marker.run(value, true),
                Op::Builtin(_, Operation::Fence(_) | Operation::WaitGroupEvents, _) => marker.run(value, false),
                Op::Call(effects) if affects_shared_memory(effects) => marker.run(value, false),
                Op::Access(_) if is_lock(kernel, value) => marker.run(value, false),
                _ => {}
            }
        }
        let is_followed = |value| {
            let space = aliases.space(graph, value);
            stored_values != StoredValues::None && [Space::Private, Space::Generic, accesses.space].contains(&space)
        };
        let writes = graph.accesses().filter(|&(value, access)| !access.kind.is_read() && is_followed(value));
        let writes: Vec<_> = writes.map(|(value, _)| (aliases.region(value).index() as u32, value)).collect();
        let (writes, mut is_read) = (Groups::new(aliases.region_count, &writes), vec![false; aliases.region_count]);
        while let Some(value) = marker.pending.pop() {
            marker.run(value, true);
            let region = aliases.region(value).index();
            if graph.access(value).is_some() && is_followed(value) && !std::mem::replace(&mut is_read[region], true) {
                writes[region as u32].iter().for_each(|&write| marker.run(write, true));
            }
        }
        let select = |are_phis: bool| {
            let values =
                graph.values().filter(|&it| marker.is_run[it.index()] && (graph[it].op == Op::Phi) == are_phis);
            Groups::new(graph.blocks.len(), &values.map(|it| (graph[it].block.index() as u32, it)).collect::<Vec<_>>())
        };
        let (phis, nodes) = (select(true), select(false));
        Self { phis, nodes, stored_values, has_branch: marker.has_branch, is_used: marker.is_used, is_checked }
    }

    pub fn has_branch(&self, block: BlockId) -> bool {
        self.has_branch[block.index()]
    }

    /// Whether `access` is one of those that the slice was made for.
    pub fn checks(&self, access: Value) -> bool {
        self.is_checked[access.index()]
    }

    /// Whether an execution of the slice computes `value`.
    #[inline]
    pub fn uses(&self, value: Value) -> bool {
        self.is_used[value.index()]
    }
}

impl Marker<'_> {
    fn use_value(&mut self, value: Value) {
        if !std::mem::replace(&mut self.is_used[value.index()], true) {
            self.pending.push(value);
        }
    }

    /// Adds a node. An access always needs its pointer.
    fn run(&mut self, value: Value, needs_operands: bool) {
        let graph = &self.kernel.function.graph;
        let node = &graph[value];
        self.is_run[value.index()] = true;
        let count = if needs_operands { node.operands.len() } else { graph.access(value).is_some().into() };
        node.operands[..count].iter().for_each(|&operand| self.use_value(operand));
        self.reach(node.block);
        for &from in graph[node.block].predecessors.iter().filter(|_| node.op == Op::Phi) {
            self.keep_branch(from);
            self.reach(from);
        }
    }

    fn keep_branch(&mut self, block: BlockId) {
        if let Some(branch) = self.kernel.function.graph[block].branch {
            self.has_branch[block.index()] = true;
            self.use_value(branch.condition);
        }
    }

    fn reach(&mut self, block: BlockId) {
        let mut pending = smallvec::SmallVec::<[_; 8]>::from_elem(block, 1);
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut self.is_reached[block.index()], true) {
                for &controller in self.kernel.function.control.controllers(block) {
                    self.keep_branch(controller);
                    pending.push(controller);
                }
            }
        }
    }
}

/// Whether a call that is not inlined may synchronize, or touch local memory.
pub fn affects_shared_memory(effects: Effects) -> bool {
    effects.intersects(Effects::COLLECTIVE | Effects::USES_LOCAL | Effects::USES_GENERIC | Effects::UNKNOWN)
}

/// Whether an access spins on a flag: it tests or exchanges constants, and decides whether its loop goes on.
pub fn is_lock(kernel: &Kernel, access: Value) -> bool {
    use Atomic::{CompareExchange, Exchange, FlagTestAndSet, Load};
    let super::Function { graph, cfg, control, .. } = kernel.function;
    let is_constant = |&operand: &Value| matches!(graph[operand].op, Op::Constant(_) | Op::Address(..));
    let is_tested = |id| {
        let mut conditions = control.controllers(cfg.loops[id].header).iter().filter_map(|&block| graph[block].branch);
        conditions.any(|branch| graph.is_computed_from(branch.condition, 8, |value| value == access))
            || graph[graph[access].block]
                .branch
                .is_some_and(|_| kernel.uniformity.control(graph[access].block).varies())
                && !kernel.uniformity.of(graph[access].operands[0]).varies()
    };
    matches!(kind(graph, access), AccessKind::Atomic(CompareExchange | Exchange | FlagTestAndSet | Load))
        && graph[access].operands[1..].iter().all(is_constant)
        && cfg.loops_around(graph[access].block).next().is_some_and(is_tested)
}
