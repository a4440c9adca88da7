//! The concrete run: executes a slice of a kernel for many work-items in lock step.
//!
//! Blocks run in their order, each for the work-items that wait at it, so those that part at a branch meet again. What
//! memory holds at the start is invented. [`shadow`] sees each access, and finds races and faults.

mod execute;
mod loops;
mod shadow;

use self::loops::LoopBudgets;
use self::shadow::Shadow;
use super::Kernel;
use super::accesses::Accesses;
use super::arithmetic::BinaryOp;
use super::graph::{BlockId, ObjectId, Op, Value};
use super::slice::Slice;
use super::uniformity::Sources;
use crate::base::{Id, OrderedMap};

/// The most work-items in a run.
pub const MOST_WORK_ITEMS: u32 = 2048;
/// The number of work-items that code written for lock-step execution counts on.
pub const WARP_SIZE: u16 = 32;

/// An index into [`Inputs::work_items`].
type Item = u16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorkItemId {
    pub local: [u32; 3],
    pub group: [u32; 3],
}

impl WorkItemId {
    /// In the order of their linear ids.
    pub fn whole_group(size: [u32; 3], group: [u32; 3]) -> impl Iterator<Item = Self> {
        let local = move |index: u32| [index % size[0], index / size[0] % size[1], index / size[0] / size[1]];
        (0..super::work_items(size)).map(move |index| Self { local: local(index), group })
    }
}

/// The integers that a run invents for data.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Data {
    /// 0 and 1, which are valid for most indices.
    Binary,
    /// Values that pass more conditions. An access whose address depends on them is ignored.
    Mixed,
}

/// All that the host decides.
pub struct Inputs {
    pub size: [u32; 3],
    pub group_counts: [u32; 3],
    pub work_items: Vec<WorkItemId>,
    /// By parameter.
    pub arguments: Vec<i64>,
    /// The integers that uniform addresses may hold.
    pub uniform_values: [i64; 4],
    pub data: Data,
    /// By object, in bytes.
    pub object_sizes: Vec<Option<u64>>,
    /// A block toward which the branches on data are taken, whatever the data.
    pub goal: Option<BlockId>,
    /// In operations of one work-item.
    pub budget: usize,
}

/// One side of a race. An asynchronous copy has no work-item.
#[derive(Clone, Copy)]
pub struct Witness {
    pub node: Value,
    pub work_item: Option<WorkItemId>,
}

#[derive(Clone, Copy)]
pub struct Race {
    pub object: ObjectId,
    pub offset: i64,
    pub earlier: Witness,
    pub later: Witness,
    /// A barrier between the two that lacks the right flag, or else a fence.
    pub separator: Option<Value>,
    /// Whether all the pairs of work-items in conflict share a warp.
    pub is_within_warp: bool,
    pub is_in_next_iteration: bool,
    /// Whether both sides change the element.
    pub is_overlap: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum FaultKind {
    OutOfBounds,
    Unwritten,
}

#[derive(Clone, Copy)]
pub struct Fault {
    pub kind: FaultKind,
    pub access: Value,
    pub object: ObjectId,
    pub offset: i64,
    pub work_item: WorkItemId,
    /// False if the run left out writes that might have prevented it.
    pub is_certain: bool,
    /// Whether no write to the object comes before, in any launch.
    pub is_unconditional: bool,
}

#[derive(Default)]
pub struct Trace {
    /// By object and later access.
    pub races: OrderedMap<(ObjectId, Value), Race>,
    /// By kind and access.
    pub faults: OrderedMap<(FaultKind, Value), Fault>,
    /// By node, for the accesses.
    pub has_run: Vec<bool>,
    /// Whether two writes were taken to differ because the slice lacks their values.
    pub lacks_values: bool,
    /// Whether different statements make different work-items write one value to one element.
    pub has_redundant_writes: bool,
    /// Whether some barrier orders a read only against writes from its own warp.
    pub orders_within_warp: bool,
    pub cost: usize,
}

/// The value of a node: one for all work-items, or one for each.
#[derive(Clone, Default)]
struct Register {
    common: i64,
    each: Vec<i64>,
}

impl Register {
    #[inline(always)]
    fn get(&self, item: Item) -> i64 {
        if usize::from(item) < self.each.len() { self.each[usize::from(item)] } else { self.common }
    }

    fn is_common(&self) -> bool {
        self.each.is_empty()
    }

    fn set_common(&mut self, value: i64) {
        self.common = value;
        self.each.clear();
    }

    /// Sets the values of the `active` ones among `count` work-items.
    #[inline]
    fn set_each(&mut self, count: usize, active: &[Item], mut value: impl FnMut(Item) -> i64) {
        self.each.resize(count, self.common);
        for &item in active {
            self.each[usize::from(item)] = value(item);
        }
    }
}

struct Machine<'a> {
    kernel: &'a Kernel<'a>,
    accesses: &'a Accesses,
    slice: &'a Slice,
    inputs: &'a Inputs,
    registers: Vec<Register>,
    /// The work-items that wait at each block.
    waiting: Vec<Vec<Item>>,
    /// How many work-items have not returned.
    live: usize,
    /// The size and the value of what each work-item has stored at a private address.
    private: rustc_hash::FxHashMap<(i64, Item), (u32, i64)>,
    loops: LoopBudgets,
    shadow: Shadow<'a>,
    cost: usize,
}

/// The graph must be reducible.
pub(super) fn run(kernel: &Kernel, accesses: &Accesses, slice: &Slice, inputs: &Inputs) -> Trace {
    let graph = &kernel.function.graph;
    let initial = |op, bits| match op {
        Op::Constant(constant) => constant,
        Op::Address(object, offset) => object.address(offset),
        Op::Argument(index) => super::arithmetic::wrap(inputs.arguments[index as usize], bits),
        _ => 0,
    };
    let registers =
        graph.nodes.values().iter().map(|node| Register { common: initial(node.op, node.bits), each: Vec::new() });
    let mut machine = Machine {
        kernel,
        accesses,
        slice,
        inputs,
        registers: registers.collect(),
        waiting: vec![Vec::new(); graph.blocks.len()],
        live: inputs.work_items.len(),
        private: Default::default(),
        loops: LoopBudgets::new(kernel, accesses, slice, inputs),
        shadow: Shadow::new(kernel, accesses, inputs),
        cost: graph.nodes.len(),
    };
    machine.waiting[0].extend(0..inputs.work_items.len() as Item);
    machine.run_blocks();
    Trace { cost: machine.cost, ..machine.shadow.finish() }
}

impl Machine<'_> {
    fn run_blocks(&mut self) {
        let (cfg, mut active) = (&self.kernel.function.cfg, Vec::new());
        let (mut next, mut is_repeat) = (0, false);
        while next < self.waiting.len() && self.cost < self.inputs.budget {
            let block = BlockId::new(next);
            active.clear();
            std::mem::swap(&mut active, &mut self.waiting[next]);
            if !active.is_empty() {
                if let Some(id) = cfg.loop_headed_by(block)
                    && self.loops.enter_header(id, is_repeat, self.cost)
                {
                    self.shadow.skip_writes_in(cfg.loops[id]);
                }
                self.slice.nodes[next as u32].iter().for_each(|&value| self.execute(value, &active));
                self.leave(block, &active);
            }
            self.cost += 1;
            let mut headers = cfg.loops_ending_at(block).map(|id| cfg.loops[id].header.index());
            let repeated = headers.find(|&header| !self.waiting[header].is_empty());
            (next, is_repeat) = (repeated.unwrap_or(next + 1), repeated.is_some());
        }
    }

    fn leave(&mut self, block: BlockId, active: &[Item]) {
        let function = self.kernel.function;
        let successors = &function.graph[block].successors;
        let Some(branch) = function.graph[block].branch else {
            return self.follow(block, successors.first().copied(), active);
        };
        if !self.slice.has_branch(block) {
            return self.follow(block, function.control.post_dominator(block), active);
        }
        let ends_loop = |&next: &BlockId| function.cfg.loops_left(block, Some(next)).any(|id| self.loops.is_cut(id));
        let condition = &self.registers[branch.condition.index()];
        if let Some(next) =
            successors.iter().copied().find(ends_loop).or_else(|| self.toward_goal(block, branch.condition))
        {
            self.follow(block, Some(next), active);
        } else if condition.is_common() {
            self.follow(block, Some(successors[usize::from(condition.common == 0)]), active);
        } else {
            let [mut then, mut otherwise] = [(); 2].map(|()| Vec::with_capacity(active.len()));
            for &item in active {
                if condition.get(item) != 0 { then.push(item) } else { otherwise.push(item) }
            }
            self.cost += active.len();
            self.follow(block, Some(successors[0]), &then);
            self.follow(block, Some(successors[1]), &otherwise);
        }
    }

    /// The side of a branch on data that leads to the goal, unless the branch may pick out one work-item.
    fn toward_goal(&self, block: BlockId, condition: Value) -> Option<BlockId> {
        const DISTANCE: usize = 12;
        let (goal, Kernel { function, uniformity, .. }) = (self.inputs.goal?, self.kernel);
        let graph = &function.graph;
        let is_unique = |value: Value| match graph.access(value) {
            Some(access) => !access.kind.is_read() && !uniformity.of(graph[value].operands[0]).varies(),
            None => matches!(graph[value].op, Op::Query(_)),
        };
        let is_election = matches!(graph[condition].op, Op::Binary(BinaryOp::Equal | BinaryOp::NotEqual))
            && graph.is_computed_from(condition, DISTANCE, is_unique);
        let leads = |&next: &BlockId| graph[next].predecessors.len() == 1 && function.cfg.dominates(next, goal);
        let is_free = uniformity.of(condition).contains(Sources::DATA) && !is_election;
        graph[block].successors.iter().copied().find(leads).filter(|_| is_free)
    }

    /// Takes work-items along an edge, or out of the kernel.
    fn follow(&mut self, from: BlockId, to: Option<BlockId>, items: &[Item]) {
        let Some(to) = to.filter(|_| !items.is_empty()) else { return self.live -= items.len() };
        let (graph, count) = (&self.kernel.function.graph, self.inputs.work_items.len());
        // All phis read their operands before any is set.
        let incoming = |&phi: &Value| Some((phi, self.registers[graph.incoming(phi, from)?.index()].clone()));
        let values: smallvec::SmallVec<[_; 4]> =
            self.slice.phis[to.index() as u32].iter().filter_map(incoming).collect();
        for (phi, value) in values {
            let register = &mut self.registers[phi.index()];
            self.cost += if value.is_common() && items.len() == self.live { 1 } else { items.len() };
            if items.len() == self.live {
                *register = value;
            } else {
                register.set_each(count, items, |item| value.get(item));
            }
        }
        self.waiting[to.index()].extend_from_slice(items);
    }
}
