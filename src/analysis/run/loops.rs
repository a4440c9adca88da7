//! Cuts long loops short, so that a run reaches the code after them.

use super::Inputs;
use crate::analysis::Kernel;
use crate::analysis::accesses::{Accesses, kind};
use crate::analysis::arithmetic::BinaryOp::{AShr, LShr, Mul, SDiv, Shl, UDiv};
use crate::analysis::cfg::LoopId;
use crate::analysis::graph::{Op, Value};
use crate::analysis::slice::Slice;
use crate::base::{Arena, Id};
use crate::types::Space;

/// A loop is cut once it has had both this many iterations and this many operations for each work-item.
type Allowance = (u32, usize);

const READING: Allowance = (2, 24);
const WRITING: Allowance = (3, 100);
const SYNCHRONIZING: Allowance = (3, 200);
/// A counter that doubles or halves soon reaches its end, and the code after the loop may rely on that.
const GEOMETRIC_ITERATIONS: u32 = 13;
/// A run on local memory has the allowances of at least this many work-items.
const LEAST_WORK_ITEMS: usize = 64;

pub struct LoopBudgets(Arena<LoopId, Budget>);

struct Budget {
    allowance: Allowance,
    iterations: u32,
    cost_at_entry: usize,
    is_cut: bool,
}

impl LoopBudgets {
    pub fn new(kernel: &Kernel, accesses: &Accesses, slice: &Slice, inputs: &Inputs) -> Self {
        let (graph, aliases) = (&kernel.function.graph, &kernel.function.aliases);
        let work_items = inputs.work_items.len().max(if accesses.space == Space::Local { LEAST_WORK_ITEMS } else { 1 });
        let allowance = |&value: &Value| match graph[value].op {
            Op::Builtin(..) | Op::Call(_) if !slice.uses(value) => SYNCHRONIZING,
            Op::Access(_) if !kind(graph, value).is_read() && aliases.space(graph, value) != Space::Private => WRITING,
            _ => READING,
        };
        let is_geometric = |&phi: &Value| {
            let scales =
                |&next: &Value| matches!(graph[next].op, Op::Binary(Mul { .. } | Shl | AShr | LShr | SDiv | UDiv));
            graph[phi].operands.iter().any(|next| scales(next) && graph[*next].operands.contains(&phi))
        };
        let budgets = kernel.function.cfg.loops.values().iter().map(|found| {
            let nodes = found.blocks().flat_map(|block| &slice.nodes[block.index() as u32]);
            let (mut iterations, operations) = nodes.map(allowance).max().unwrap_or(READING);
            if slice.phis[found.header.index() as u32].iter().any(is_geometric) {
                iterations = GEOMETRIC_ITERATIONS;
            }
            Budget { allowance: (iterations, operations * work_items), iterations: 0, cost_at_entry: 0, is_cut: false }
        });
        Self(budgets.collect())
    }

    /// Counts an iteration. Returns true if the loop is now to be left at its next exit.
    pub fn enter_header(&mut self, id: LoopId, is_repeat: bool, cost: usize) -> bool {
        let budget = &mut self.0[id];
        if is_repeat {
            budget.iterations += 1;
        } else {
            (budget.iterations, budget.cost_at_entry) = (0, cost);
        }
        budget.is_cut = budget.iterations >= budget.allowance.0 && cost - budget.cost_at_entry > budget.allowance.1;
        budget.is_cut
    }

    pub fn is_cut(&self, id: LoopId) -> bool {
        self.0[id].is_cut
    }
}
