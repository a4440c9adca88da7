//! Uniformity: what each value, and reaching each block, depends on.
//!
//! Sources flow forward along operands and through private memory. A phi also depends on the branches that choose
//! among its edges, and a value that leaves a loop on the loop's exits. Shared memory is taken to hold one value at
//! one address for the whole work-group.

mod multiples;

pub use multiples::implied_size;

use rustc_hash::{FxHashMap, FxHashSet};

use super::affine::{Atom, Forms};
use super::alias::Aliases;
use super::call_graph::Effects;
use super::graph::{Access, AccessKind, BlockId, Branch, Graph, Op, Value};
use super::{Function, GroupShape};
use crate::base::{Groups, Id};
use crate::ir::builtin::{Attributes, Operation, Scope, WorkItem};
use crate::types::Space;

/// Each round carries sources over one more back edge.
const MOST_ROUNDS: usize = 64;

bitflags::bitflags! {
    /// What a value may depend on. The empty set is the bottom of the lattice.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Sources: u16 {
        /// A bit for the local id in each dimension.
        const LOCAL_IDS = 7;
        /// It differs between the sub-groups of a work-group.
        const SUB_GROUP = 1 << 3;
        /// It differs between work-items in no known way, as the result of an atomic operation does.
        const WORK_ITEM = 1 << 4;
        const VARYING = Self::LOCAL_IDS.bits() | Self::SUB_GROUP.bits() | Self::WORK_ITEM.bits();
        /// It differs between work-groups.
        const GROUP = 1 << 5;
        /// An argument, the size of the range, or memory at a uniform address. A run has to guess these.
        const INPUT = 1 << 6;
        /// Memory at an address that differs between work-items.
        const DATA = 1 << 7;
        /// Memory at an address that differs between work-groups.
        const GROUP_DATA = 1 << 8;
        /// An operation that a run does not model, on other things than data.
        const INEXACT = 1 << 9;
    }
}

impl Sources {
    pub fn local_id(dimension: usize) -> Self {
        Self::from_bits_retain(1 << dimension)
    }

    /// What can differ within a group of work-items. A sub-group is taken to lie along the first dimension.
    pub fn varying_in(scope: Scope) -> Self {
        match scope {
            Scope::WorkGroup => Self::VARYING,
            Scope::SubGroup => Self::local_id(0) | Self::WORK_ITEM,
        }
    }

    pub fn varies(self) -> bool {
        self.intersects(Self::VARYING)
    }

    /// The sources of what is read from an address with these sources.
    fn loaded(self) -> Self {
        let mut sources = self | if self.varies() { Self::DATA } else { Self::INPUT };
        sources.set(Self::GROUP_DATA, self.intersects(Self::GROUP | Self::GROUP_DATA));
        sources
    }
}

pub struct Uniformity {
    values: Vec<Sources>,
    control: Vec<Sources>,
    /// For each block with phis, the blocks whose branches choose the edge into it.
    join_branches: Groups<BlockId>,
    /// The contents of each region of private memory.
    regions: Vec<Sources>,
    /// The values from which the local ids cancel out, with the atoms that remain.
    cancelled: FxHashMap<Value, Vec<Atom>>,
    /// The ids in the dimensions in which the group extends.
    local_ids: Sources,
}

impl Uniformity {
    /// Fails if there is no fixed point within the budget.
    pub fn new(function: &Function, forms: &Forms, shape: GroupShape) -> Option<Self> {
        let graph = &function.graph;
        let initial = |op| if let Op::Argument(_) = op { Sources::INPUT } else { Sources::empty() };
        let mut this = Self {
            values: graph.nodes.values().iter().map(|node| initial(node.op)).collect(),
            control: vec![Sources::empty(); graph.blocks.len()],
            join_branches: join_branches(function)?,
            regions: vec![Sources::empty(); function.aliases.region_count],
            cancelled: graph
                .values()
                .filter_map(|value| Some((value, multiples::cancel(graph, forms, shape.size, value)?)))
                .collect(),
            local_ids: Sources::from_bits_retain(shape.dimensions.into()),
        };
        this.regions[Aliases::unknown_region().index()] = Sources::INPUT;
        (0..MOST_ROUNDS).any(|_| !this.propagate(function)).then_some(this)
    }

    /// The sources of `value` where it is defined.
    #[inline]
    pub fn of(&self, value: Value) -> Sources {
        self.values[value.index()]
    }

    /// The sources of `value` for a use in `block`, which work-items may reach after different numbers of iterations.
    #[inline]
    pub fn at(&self, function: &Function, value: Value, block: BlockId) -> Sources {
        if function.cfg.loops.is_empty() && function.cfg.is_reducible {
            return self.of(value);
        }
        let left = function.cfg.loops_left(function.graph[value].block, Some(block));
        let sources = left.fold(self.of(value), |sources, id| sources | self.control(function.cfg.loops[id].header));
        // An irreducible cycle has no header, so a value is taken to differ wherever its computation does.
        if function.cfg.is_reducible { sources } else { sources | self.control(function.graph[value].block) }
    }

    /// What decides whether, and how often, `block` runs.
    #[inline]
    pub fn control(&self, block: BlockId) -> Sources {
        self.control[block.index()]
    }

    fn condition(&self, function: &Function, block: BlockId) -> Sources {
        function.graph[block].branch.map_or(Sources::empty(), |branch| self.at(function, branch.condition, block))
    }

    /// One round over the graph. Returns whether anything changed.
    fn propagate(&mut self, function: &Function) -> bool {
        let (graph, mut has_changed) = (&function.graph, false);
        let mut raise = |slot: &mut Sources, sources: Sources| {
            has_changed |= !slot.contains(sources);
            *slot |= sources;
        };
        for (id, block) in graph.blocks.iter() {
            let controllers = function.control.controllers(id).iter();
            let control = controllers.map(|&above| self.condition(function, above) | self.control(above)).collect();
            raise(&mut self.control[id.index()], control);
            let choice: Sources =
                self.join_branches[id.index() as u32].iter().map(|&it| self.condition(function, it)).collect();
            for &value in block.phis.iter().chain(&block.nodes) {
                let operands: Sources = graph[value].operands.iter().map(|&it| self.at(function, it, id)).collect();
                let sources = match graph[value].op {
                    Op::Phi => operands | choice,
                    _ => self.transfer(function, value, operands),
                };
                raise(&mut self.values[value.index()], sources);
                match graph[value].op {
                    Op::Access(Access { kind: AccessKind::Write, .. }) if is_private(function, value) => {
                        let is_scalar = graph[graph[value].operands[1]].bits > 0;
                        let is_data = operands.intersects(Sources::DATA | Sources::INPUT);
                        let inexact = if is_scalar || is_data { Sources::empty() } else { Sources::INEXACT };
                        let region = &mut self.regions[function.aliases.region(value).index()];
                        raise(region, operands | control | inexact);
                    }
                    Op::Call(_) => raise(&mut self.regions[Aliases::unknown_region().index()], sources | control),
                    _ => {}
                }
            }
        }
        has_changed
    }

    fn transfer(&self, function: &Function, value: Value, operands: Sources) -> Sources {
        let (graph, node) = (&function.graph, &function.graph[value]);
        let per_work_item = if self.local_ids.is_empty() { Sources::empty() } else { Sources::WORK_ITEM };
        match node.op {
            Op::Binary(_) if let Some(atoms) = self.cancelled.get(&value) => {
                let atom = |&atom| match atom {
                    Atom::Value(value) => self.at(function, value, node.block),
                    Atom::Iteration(id) if function.cfg.loops[id].contains(node.block) => Sources::empty(),
                    Atom::Iteration(id) => self.control(function.cfg.loops[id].header),
                    _ => Sources::GROUP,
                };
                atoms.iter().map(atom).collect()
            }
            Op::Query(query) => operands | self.query(graph, value, query),
            Op::Opaque(_) if node.bits > 0 && !operands.contains(Sources::DATA) => {
                let is_input = !operands.varies() && operands.contains(Sources::INPUT);
                if is_input { operands } else { operands | Sources::INEXACT }
            }
            Op::Access(Access { kind: AccessKind::Atomic(_), .. }) => {
                (operands | per_work_item | Sources::GROUP).loaded()
            }
            Op::Access(access) if access.kind.is_read() => {
                let contents = self.regions[function.aliases.region(value).index()];
                let object = function.aliases.object(node.operands[0]);
                match function.aliases.space(graph, value) {
                    _ if object.is_some_and(|object| graph.objects[object].contents.is_some()) => operands,
                    Space::Private => operands | contents,
                    Space::Generic => operands.loaded() | contents,
                    Space::Local => (operands | Sources::GROUP).loaded(),
                    Space::Global | Space::Constant => operands.loaded(),
                }
            }
            Op::Builtin(_, Operation::AsyncCopy(_), _) => Sources::empty(),
            Op::Builtin(_, _, attributes) if attributes.contains(Attributes::UNIFORM) => Sources::GROUP.loaded(),
            Op::Builtin(_, operation, _) if operation.is_sub_group_uniform() => {
                (operands - Sources::VARYING) | self.per_sub_group() | Sources::INEXACT
            }
            Op::Builtin(_, _, attributes) if attributes.contains(Attributes::VARYING) => {
                operands | per_work_item | Sources::INEXACT
            }
            Op::Builtin(..) => operands.loaded(),
            Op::Call(effects) => {
                let own =
                    if effects.contains(Effects::VARIES) { per_work_item | Sources::GROUP } else { Sources::empty() };
                operands | own | self.regions[Aliases::unknown_region().index()] | Sources::INEXACT
            }
            _ => operands,
        }
    }

    fn per_sub_group(&self) -> Sources {
        if self.local_ids.is_empty() { Sources::empty() } else { Sources::SUB_GROUP }
    }

    fn query(&self, graph: &Graph, value: Value, query: WorkItem) -> Sources {
        use WorkItem::*;
        let ids = self.local_ids & graph.query(value).map_or(Sources::LOCAL_IDS, |(_, it)| Sources::local_id(it));
        match query {
            LocalId | LocalLinearId => ids,
            GlobalId | GlobalLinearId => ids | Sources::GROUP,
            GroupId => Sources::GROUP,
            LocalSize | EnqueuedLocalSize => Sources::empty(),
            GlobalOffset | GlobalSize | NumGroups | WorkDim => Sources::INPUT,
            MaxSubGroupSize | NumSubGroups | EnqueuedNumSubGroups => Sources::INEXACT,
            SubGroupId | SubGroupSize => self.per_sub_group() | Sources::INEXACT,
            _ if ids.is_empty() => Sources::INEXACT,
            _ => Sources::WORK_ITEM | Sources::INEXACT,
        }
    }

    /// The nearest branch that controls `block` and whose condition has one of the `wanted` sources.
    pub fn divergent_branch(&self, function: &Function, block: BlockId, wanted: Sources) -> Option<Branch> {
        let (mut pending, mut seen) = (std::collections::VecDeque::from([block]), FxHashSet::default());
        while let Some(block) = pending.pop_front().filter(|_| self.control(block).intersects(wanted)) {
            for &above in function.control.controllers(block).iter().filter(|&&above| seen.insert(above)) {
                if self.condition(function, above).intersects(wanted) {
                    return function.graph[above].branch;
                }
                pending.extend(self.control(above).intersects(wanted).then_some(above));
            }
        }
        None
    }

    /// The node from which `value` gets one of the `wanted` sources, such as a call of `get_local_id`.
    pub fn origin(&self, function: &Function, value: Value, wanted: Sources) -> Option<Value> {
        const MOST_STEPS: usize = 256;
        let graph = &function.graph;
        let (mut pending, mut seen) = (vec![value], FxHashSet::default());
        while let Some(value) = pending.pop().filter(|_| seen.len() < MOST_STEPS) {
            let node = &graph[value];
            if !self.of(value).intersects(wanted) || !seen.insert(value) {
                continue;
            }
            // An operand may differ only because work-items leave its loop after different numbers of iterations.
            let loops = node.operands.iter().flat_map(|&it| function.cfg.loops_left(graph[it].block, Some(node.block)));
            let exits = loops.filter_map(|id| self.divergent_branch(function, function.cfg.loops[id].header, wanted));
            let count = pending.len();
            pending.extend(exits.map(|branch| branch.condition));
            if node.op == Op::Phi {
                let join_branches = self.join_branches[node.block.index() as u32].iter();
                pending.extend(join_branches.filter_map(|&block| Some(graph[block].branch?.condition)));
            } else if pending.len() == count && !node.operands.iter().any(|&it| self.of(it).intersects(wanted)) {
                return Some(value);
            }
            pending.extend(node.operands.iter().rev());
        }
        None
    }
}

fn is_private(function: &Function, access: Value) -> bool {
    matches!(function.aliases.space(&function.graph, access), Space::Private | Space::Generic)
}

/// For each block with phis, the branches below its immediate dominator that control its predecessors. For the
/// header of a loop with one entry and one latch there are none, as all work-items take the same edge.
fn join_branches(function: &Function) -> Option<Groups<BlockId>> {
    const PAIRS_PER_BLOCK: usize = 64;
    let Function { graph, cfg, control, .. } = function;
    let (mut pairs, mut pending, mut last_join) = (Vec::new(), Vec::new(), vec![None; graph.blocks.len()]);
    for (join, block) in graph.blocks.iter().filter(|(_, block)| !block.phis.is_empty()) {
        let is_simple_loop =
            cfg.loop_headed_by(join).is_some() && matches!(block.predecessors[..], [a, b] if a.min(b) < join);
        let Some(top) = cfg.immediate_dominator(join).filter(|_| !is_simple_loop) else { continue };
        pending.extend(&block.predecessors);
        while let Some(block) = pending.pop() {
            if cfg.dominates(top, block) && last_join[block.index()].replace(join) != Some(join) {
                pairs.extend(graph[block].branch.map(|_| (join.index() as u32, block)));
                pending.extend(control.controllers(block).iter().filter(|&&above| above < join || block >= join));
            }
        }
        if pairs.len() > PAIRS_PER_BLOCK * graph.blocks.len() {
            return None;
        }
    }
    Some(Groups::new(graph.blocks.len(), &pairs))
}
