//! The abstract interpreter. Blocks run in the same order as in a concrete run, each for the work-items that may reach it.

use std::collections::VecDeque;
use std::mem::take;

use super::phases::{Execution, Phase, Phases, Stored};
use super::range::Range;
use super::{Obstacle, Unrolling};
use crate::analysis::accesses::fence_flag;
use crate::analysis::arithmetic::wrap;
use crate::analysis::cfg::LoopId;
use crate::analysis::graph::{Access, AccessKind, BlockId, Declaration, Graph, OFFSET_BITS, Object, Op, Value};
use crate::analysis::slice::Slice;
use crate::analysis::{Kernel, LaunchFacts};
use crate::base::Id;
use crate::ir::builtin::{Atomic, Operation, Scope, WorkItem};
use crate::types::Space;

/// In operations of one work-item, for the interpretation and again for the check of the phases.
const BUDGET: usize = 6_000_000;

/// The ranges of a value: one for all work-items, or one for each.
type Register = Vec<Range>;

fn get(register: &Register, item: u16) -> Range {
    register[usize::from(item).min(register.len() - 1)]
}

/// What the edges into a block, or out of a loop, have brought so far.
#[derive(Default)]
struct Arrivals {
    /// By work-item. Empty until one arrives.
    is_present: Vec<bool>,
    /// The join of each value for each work-item that is present.
    values: Vec<Register>,
    phases: Vec<Phase>,
}

#[derive(Default)]
struct LoopState {
    /// The values that it defines and that are used after it.
    live_out: Vec<Value>,
    exits: Arrivals,
    iterations: u32,
    /// How many iterations have started that some work-item may not have made.
    uncertain_iterations: u32,
    may_have_ended: bool,
    /// The header's phis in the iterations of the last period, the earliest first.
    history: VecDeque<Vec<Register>>,
    /// How many iterations in a row have started from the same state as one period before.
    stable_iterations: usize,
}

struct Interpreter<'a> {
    kernel: &'a Kernel<'a>,
    slice: &'a Slice,
    size: [u32; 3],
    count: usize,
    unrolling: Unrolling,
    registers: Vec<Register>,
    arrivals: Vec<Arrivals>,
    loops: Vec<LoopState>,
    phases: Phases,
    cost: usize,
}

pub fn interpret(
    kernel: &Kernel,
    facts: &LaunchFacts,
    slice: &Slice,
    size: [u32; 3],
    unrolling: Unrolling,
) -> Result<(), Obstacle> {
    let (graph, cfg) = (&kernel.function.graph, &kernel.function.cfg);
    // The host may pass a null pointer for a buffer, or one buffer twice.
    let is_buffer =
        |object: &Object| matches!(object.declaration, Declaration::Parameter(_)) && object.space != Space::Local;
    let initial = |op, bits| match op {
        Op::Constant(constant) => Range::from(constant),
        Op::Address(object, offset) if !is_buffer(&graph.objects[object]) => object.address(offset).into(),
        Op::Argument(index) if let Some(&stated) = facts.arguments.get(&index) => wrap(stated, bits).into(),
        _ => Range::any(bits),
    };
    let count = crate::analysis::work_items(size) as usize;
    let mut interpreter = Interpreter {
        kernel,
        slice,
        size,
        count,
        unrolling,
        registers: graph.nodes.values().iter().map(|node| vec![initial(node.op, node.bits)]).collect(),
        arrivals: graph.blocks.ids().map(|_| Arrivals::default()).collect(),
        loops: live_out(kernel, slice)
            .into_iter()
            .map(|live_out| LoopState { live_out, ..LoopState::default() })
            .collect(),
        phases: Phases::new(),
        cost: 0,
    };
    interpreter.arrivals[0] =
        Arrivals { is_present: vec![true; count], values: Vec::new(), phases: vec![Phases::FIRST] };
    let (mut next, mut is_repeat) = (0, false);
    while next < graph.blocks.len() {
        let block = BlockId::new(next);
        interpreter.run_block(block, is_repeat);
        if interpreter.cost > BUDGET {
            return Err(Obstacle::Budget);
        }
        let repeated = cfg.loops_ending_at(block).find(|&id| interpreter.repeats(id));
        (next, is_repeat) = (repeated.map_or(next + 1, |id| cfg.loops[id].header.index()), repeated.is_some());
    }
    interpreter.phases.check(BUDGET)
}

/// By loop.
fn live_out(kernel: &Kernel, slice: &Slice) -> Vec<Vec<Value>> {
    let (graph, cfg) = (&kernel.function.graph, &kernel.function.cfg);
    let mut live_out = vec![Vec::new(); cfg.loops.len()];
    for (id, block) in graph.blocks.iter() {
        let users = slice.phis[id.index() as u32].iter().chain(&slice.nodes[id.index() as u32]);
        let operands =
            users.flat_map(|&user| &graph[user].operands).copied().chain(block.branch.map(|it| it.condition));
        for value in operands.filter(|&value| slice.uses(value)) {
            cfg.loops_left(graph[value].block, Some(id)).for_each(|left| live_out[left.index()].push(value));
        }
    }
    for values in &mut live_out {
        values.sort_unstable();
        values.dedup();
    }
    live_out
}

impl Arrivals {
    fn add<'r>(&mut self, count: usize, items: &[u16], values: impl Iterator<Item = &'r Register>) {
        self.is_present.resize(count, false);
        for (index, value) in values.enumerate() {
            if index == self.values.len() {
                self.values.push(vec![get(value, items[0]); count]);
            }
            for &item in items {
                let (slot, new) = (&mut self.values[index][usize::from(item)], get(value, item));
                *slot = if self.is_present[usize::from(item)] { slot.join(new) } else { new };
            }
        }
        items.iter().for_each(|&item| self.is_present[usize::from(item)] = true);
    }

    fn items(&self) -> Vec<u16> {
        (0..).zip(&self.is_present).filter_map(|(item, &is_present)| is_present.then_some(item)).collect()
    }
}

/// One range for all, if that says the same of `items`.
fn compress(register: Register, items: &[u16]) -> Register {
    let first = get(&register, items[0]);
    if items.iter().all(|&item| get(&register, item) == first) { vec![first] } else { register }
}

impl Interpreter<'_> {
    /// Whether a loop needs another iteration. If not, the values after it become the joins over all its exits.
    fn repeats(&mut self, id: LoopId) -> bool {
        let (graph, header) = (&self.kernel.function.graph, self.kernel.function.cfg.loops[id].header.index());
        let (state, arrivals) = (&mut self.loops[id.index()], &mut self.arrivals[header]);
        let items = arrivals.items();
        if !items.is_empty() {
            state.iterations += 1;
            state.uncertain_iterations += u32::from(state.may_have_ended);
            let (phis, Unrolling { most, uncertain, period }) = (&self.slice.phis[header as u32], self.unrolling);
            state.history.push_back(phis.iter().map(|phi| self.registers[phi.index()].clone()).collect());
            let earlier = if state.history.len() == period { state.history.pop_front() } else { None };
            let Some(earlier) = earlier.filter(|_| state.iterations >= most || state.uncertain_iterations >= uncertain)
            else {
                return true;
            };
            let mut is_stable = true;
            for ((&phi, values), earlier) in phis.iter().zip(&mut arrivals.values).zip(&earlier) {
                for &item in &items {
                    let (old, new) = (get(earlier, item), &mut values[usize::from(item)]);
                    *new = old.widen(*new, graph[phi].bits);
                    is_stable &= *new == old;
                }
            }
            // One more period from the fixed point brings out the conflicts between successive iterations.
            state.stable_iterations = if is_stable { state.stable_iterations + 1 } else { 0 };
            if state.stable_iterations <= period {
                return true;
            }
            *arrivals = Arrivals::default();
        }
        let exits = take(&mut state.exits);
        let items = exits.items();
        for (value, joined) in state.live_out.iter().zip(exits.values) {
            self.registers[value.index()] = compress(joined, &items);
        }
        false
    }

    fn run_block(&mut self, block: BlockId, is_repeat: bool) {
        let (function, index) = (self.kernel.function, block.index());
        let arrivals = take(&mut self.arrivals[index]);
        let (items, mut phases) = (arrivals.items(), arrivals.phases);
        self.cost += 1 + items.len() / 4;
        if items.is_empty() {
            return;
        }
        if let Some(id) = function.cfg.loop_headed_by(block).filter(|_| !is_repeat) {
            let state = &mut self.loops[id.index()];
            *state = LoopState { live_out: take(&mut state.live_out), ..LoopState::default() };
        }
        for (phi, values) in self.slice.phis[index as u32].iter().zip(arrivals.values) {
            self.registers[phi.index()] = compress(values, &items);
        }
        for &value in &self.slice.nodes[index as u32] {
            self.execute(value, &items, &mut phases);
        }
        let successors = &function.graph[block].successors;
        match function.graph[block].branch {
            None => self.follow(block, successors.first().copied(), &items, &phases),
            Some(_) if !self.slice.has_branch(block) => {
                self.follow(block, function.control.post_dominator(block), &items, &phases)
            }
            Some(branch) => {
                let condition = &self.registers[branch.condition.index()];
                let sides = [0, 1].map(|side| {
                    items.iter().copied().filter(|&it| get(condition, it).truths()[side]).collect::<Vec<_>>()
                });
                let is_undecided = sides[0].len() + sides[1].len() > items.len();
                for (&next, side) in successors.iter().zip(sides) {
                    for id in function.cfg.loops_left(block, Some(next)) {
                        self.loops[id.index()].may_have_ended |= is_undecided;
                    }
                    self.follow(block, Some(next), &side, &phases);
                }
            }
        }
    }

    fn follow(&mut self, from: BlockId, to: Option<BlockId>, items: &[u16], phases: &[Phase]) {
        let Some(to) = to.filter(|_| !items.is_empty()) else { return };
        let (function, registers) = (self.kernel.function, &self.registers);
        for id in function.cfg.loops_left(from, Some(to)) {
            let state = &mut self.loops[id.index()];
            state.exits.add(self.count, items, state.live_out.iter().map(|value| &registers[value.index()]));
            self.cost += items.len() * state.live_out.len();
        }
        let (arrivals, phis) = (&mut self.arrivals[to.index()], &self.slice.phis[to.index() as u32]);
        let incoming = phis.iter().filter_map(|&phi| function.graph.incoming(phi, from));
        arrivals.add(self.count, items, incoming.map(|value| &registers[value.index()]));
        arrivals.phases.extend_from_slice(phases);
        arrivals.phases.sort_unstable();
        arrivals.phases.dedup();
        self.cost += items.len() * phis.len() + arrivals.phases.len();
    }

    fn execute(&mut self, value: Value, items: &[u16], phases: &mut Vec<Phase>) {
        let graph = &self.kernel.function.graph;
        let node = &graph[value];
        let operand =
            |index: usize, item| get(&self.registers[node.operands[index.min(node.operands.len() - 1)].index()], item);
        let is_common = node.operands.iter().all(|operand| self.registers[operand.index()].len() == 1);
        let compute = |is_common: bool, range: &dyn Fn(u16) -> Range| {
            let mut register = vec![range(items[0]); if is_common { 1 } else { self.count }];
            items.iter().filter(|_| !is_common).for_each(|&item| register[usize::from(item)] = range(item));
            register
        };
        let result = match node.op {
            Op::Binary(_) | Op::Offset { .. } | Op::ZeroExtend(_) | Op::Truncate => {
                compute(is_common, &|item| Range::evaluate(node.op, node.bits, operand(0, item), operand(1, item)))
            }
            Op::Select => compute(is_common, &|item| match operand(0, item).truths() {
                [true, true] => operand(1, item).join(operand(2, item)),
                [is_true, _] => operand(if is_true { 1 } else { 2 }, item),
            }),
            Op::Query(query) => {
                let dimension = |item| node.operands.first().map_or(Some(0), |_| operand(0, item).single());
                compress(compute(false, &|item| self.query(query, dimension(item), item, node.bits)), items)
            }
            _ => vec![Range::any(node.bits)],
        };
        self.cost += result.len();
        self.registers[value.index()] = result;
        match node.op {
            Op::Access(access) => self.record(value, access, items, phases),
            Op::Builtin(_, Operation::Barrier(Scope::WorkGroup), _)
                if graph.constant(node.operands[0]).is_some_and(|flags| flags & fence_flag(Space::Local) != 0) =>
            {
                *phases = vec![self.phases.start()];
            }
            _ => {}
        }
    }

    fn query(&self, query: WorkItem, dimension: Option<i64>, item: u16, bits: u8) -> Range {
        let Some(dimension @ 0..3) = dimension.map(|dimension| dimension as usize) else { return Range::any(bits) };
        let size = i64::from(self.size[dimension]);
        let local = i64::from(item) / i64::from(self.size[..dimension].iter().product::<u32>()) % size;
        match query {
            WorkItem::LocalId => local.into(),
            WorkItem::LocalLinearId => i64::from(item).into(),
            WorkItem::LocalSize | WorkItem::EnqueuedLocalSize => size.into(),
            WorkItem::GlobalId => Range::from(local).widen((local + size).into(), bits),
            _ => Range::any(bits),
        }
    }

    /// The address of an access by a subscript, given that this stays inside its array.
    fn element_address(&self, access: Value, item: u16) -> Option<Range> {
        let graph = &self.kernel.function.graph;
        let pointer = &graph[graph[access].operands[0]];
        let Op::Offset { length: Some(length @ 2..), scale } = pointer.op else { return None };
        // Some code indexes a whole matrix through its first row.
        if let Op::Address(object, 0) = graph[pointer.operands[0]].op
            && graph.objects[object].size != Some(scale.unsigned_abs().saturating_mul(length.into()))
        {
            return None;
        }
        let [base, index] = [0, 1].map(|operand| get(&self.registers[pointer.operands[operand].index()], item));
        // In another block, the operands may have changed since.
        (pointer.block == graph[access].block)
            .then(|| Range::evaluate(pointer.op, 64, base, index.within(0, i64::from(length) - 1)))
    }

    fn record(&mut self, value: Value, access: Access, items: &[u16], phases: &[Phase]) {
        let (function, node) = (self.kernel.function, &self.kernel.function.graph[value]);
        if !matches!(function.aliases.space(&function.graph, value), Space::Local | Space::Generic) {
            return;
        }
        // An access stays inside its object, so it stays among the addresses that stand for that.
        let (object, reach) = (function.aliases.object(node.operands[0]), 1 << (OFFSET_BITS - 2));
        let pointer = &self.registers[node.operands[0].index()];
        let address = |item| {
            let address = self.element_address(value, item).unwrap_or_else(|| get(pointer, item));
            object.map_or(address, |it| address.within(it.address(-reach), it.address(reach)))
        };
        let addresses = match pointer.len() {
            1 if items.len() > 1 => vec![(None, address(0))],
            _ => items.iter().map(|&item| (Some(item), address(item))).collect(),
        };
        let stored = match node.operands.get(1).filter(|_| access.kind == AccessKind::Write) {
            Some(&stored) if let Some(constant) = function.graph.constant(stored) => Stored::Constant(constant),
            Some(&stored) if !self.kernel.uniformity.at(function, stored, node.block).varies() => Stored::Uniform,
            _ => Stored::Other,
        };
        self.cost += addresses.len() + phases.len();
        let size = access.size.unwrap_or(u32::MAX);
        let kind = match access.kind {
            AccessKind::Atomic(atomic) if has_narrow_scope(&function.graph, value, atomic) => AccessKind::Write,
            kind => kind,
        };
        self.phases.add(phases, Execution { node: value, kind, size, stored, addresses });
    }
}

/// Whether an atomic operation may be atomic for less than a work-group, by its `memory_scope` (OpenCL C 6.15.12.4).
fn has_narrow_scope(graph: &Graph, access: Value, atomic: Atomic) -> bool {
    const WORK_GROUP_OR_WIDER: [Option<i64>; 3] = [Some(1), Some(2), Some(3)];
    let index = match atomic {
        Atomic::Load | Atomic::FlagTestAndSet | Atomic::FlagClear => 2,
        Atomic::CompareExchange => 5,
        _ => 3,
    };
    graph[access].operands.get(index).is_some_and(|&scope| !WORK_GROUP_OR_WIDER.contains(&graph.constant(scope)))
}
