//! Executes one node for the active work-items.

use super::shadow::{Event, ItemAccess};
use super::{Data, Item, Machine, Register};
use crate::analysis::arithmetic::BinaryOp::{Add, Mul, SLess};
use crate::analysis::arithmetic::{evaluate, hash, wrap};
use crate::analysis::call_graph::Effects;
use crate::analysis::graph::{Access, AccessKind, Op, Value};
use crate::analysis::slice::{affects_shared_memory, is_lock};
use crate::analysis::uniformity::Sources;
use crate::base::Id;
use crate::ir::builtin::{AsyncCopy, Atomic, Operation, Scope, WorkItem};
use crate::types::Space;

impl Machine<'_> {
    pub(super) fn execute(&mut self, value: Value, active: &[Item]) {
        use WorkItem::{GlobalId, GlobalLinearId, GroupId, LocalId, LocalLinearId};
        let node = &self.kernel.function.graph[value];
        let (op, bits, count) = (node.op, node.bits, self.inputs.work_items.len());
        let mut result = std::mem::take(&mut self.registers[value.index()]);
        let operand = |index: usize| &self.registers[node.operands[index.min(node.operands.len() - 1)].index()];
        let is_common = node.operands.iter().all(|operand| self.registers[operand.index()].is_common());
        match op {
            Op::Access(access) => self.access(value, access, active, &mut result),
            Op::Query(query) => {
                let dimension = |item| node.operands.first().map_or(0, |_| operand(0).get(item));
                let answer = |item| wrap(self.inputs.query(query, dimension(item), item), bits);
                let is_id = matches!(query, LocalId | GlobalId | GroupId | LocalLinearId | GlobalLinearId);
                result.assign(is_common && !is_id, count, active, answer);
                let first = result.get(active[0]);
                if active.len() == self.live && active.iter().all(|&item| result.get(item) == first) {
                    result.set_common(first);
                }
            }
            Op::Select => {
                let [condition, then, otherwise] = [0, 1, 2].map(operand);
                let choose = |item| if condition.get(item) != 0 { then.get(item) } else { otherwise.get(item) };
                result.assign(is_common, count, active, choose);
            }
            Op::Binary(_) | Op::Offset { .. } | Op::ZeroExtend(_) | Op::Truncate => {
                let (a, b) = (operand(0), operand(1));
                // Each arm is a copy of the loop in which the operation is known.
                match op {
                    _ if is_common => result.set_common(evaluate(op, bits, a.common, b.common)),
                    Op::Binary(Add { .. }) => result.combine(Op::Binary(Add { may_wrap: true }), bits, a, b, active),
                    Op::Binary(Mul { .. }) => result.combine(Op::Binary(Mul { may_wrap: true }), bits, a, b, active),
                    Op::Binary(SLess) => result.combine(Op::Binary(SLess), bits, a, b, active),
                    Op::Offset { scale, .. } => result.combine(Op::Offset { scale, length: None }, bits, a, b, active),
                    Op::Truncate => result.combine(Op::Truncate, bits, a, b, active),
                    _ => result.combine(op, bits, a, b, active),
                }
            }
            _ => {
                if self.slice.uses(value) {
                    let seed = if op.is_pure() { hash(op) } else { hash((op, self.cost)) };
                    let operands = |item| node.operands.iter().map(move |&it| (it, item));
                    let key = |item| {
                        operands(item).fold(seed, |key, (it, item)| hash((key, self.registers[it.index()].get(item))))
                    };
                    let invent = self.value_generator(value);
                    result.assign(is_common, count, active, |item| invent(key(item)));
                }
                self.synchronize(value, active[0]);
            }
        }
        self.cost += if result.is_common() { 1 } else { active.len() };
        self.registers[value.index()] = result;
    }

    /// Makes a value for a node from a hash of what it depends on.
    fn value_generator(&self, value: Value) -> impl Fn(u64) -> i64 + use<> {
        let bits = self.kernel.function.graph[value].bits;
        let is_data = self.kernel.uniformity.of(value).intersects(Sources::VARYING);
        let (data, uniform_values) = (self.inputs.data, self.inputs.uniform_values);
        move |key| match data {
            _ if bits == 0 => key as i64,
            _ if bits == 1 => wrap(key as i64, 1),
            _ if !is_data => wrap(uniform_values[key as usize % uniform_values.len()], bits),
            Data::Binary => key as i64 & 1,
            Data::Mixed => wrap([0, 1, 2, 3, 4, -1, 255, key as i64 >> 8][key as usize % 8], bits),
        }
    }

    /// Tells the shadow memory of a barrier, a fence, a copy or an unknown call.
    fn synchronize(&mut self, value: Value, item: Item) {
        let node = &self.kernel.function.graph[value];
        let operand = |index: usize| self.registers[node.operands[index].index()].get(item);
        match node.op {
            Op::Builtin(_, Operation::Barrier(Scope::WorkGroup), _) => {
                let flags = self.kernel.function.graph.constant(node.operands[0]);
                self.shadow.barrier(value, flags.unwrap_or(-1));
            }
            Op::Builtin(_, Operation::Barrier(Scope::SubGroup), _) => self.shadow.sub_group_barrier(),
            Op::Builtin(_, Operation::Fence(_), _) => self.shadow.fence(value),
            Op::Builtin(_, Operation::WaitGroupEvents, _) => self.shadow.wait_for_copies(),
            Op::Builtin(_, Operation::AsyncCopy(AsyncCopy::Contiguous), _) => {
                let size = operand(2).saturating_mul(operand(node.operands.len() - 1));
                let is_exact =
                    !self.kernel.uniformity.of(node.operands[2]).intersects(Sources::INPUT | Sources::INEXACT);
                self.cost += self.shadow.copy(value, [operand(0), operand(1)], is_exact.then_some(size));
            }
            Op::Builtin(_, Operation::AsyncCopy(_), _) => self.shadow.skip_writes(),
            Op::Call(effects) if affects_shared_memory(effects) => {
                self.shadow.skip_writes();
                if effects.intersects(Effects::COLLECTIVE | Effects::UNKNOWN) {
                    self.shadow.barrier(value, -1);
                }
            }
            _ => {}
        }
    }

    fn access(&mut self, value: Value, access: Access, active: &[Item], result: &mut Register) {
        let (function, invent) = (self.kernel.function, self.value_generator(value));
        let (graph, node) = (&function.graph, &function.graph[value]);
        let (registers, inputs, shadow, private) = (&self.registers, self.inputs, &mut self.shadow, &mut self.private);
        let pointer = &registers[node.operands[0].index()];
        let operand = node.operands.get(1).filter(|&&it| self.slice.uses(it)).map(|it| &registers[it.index()]);
        let (space, size) = (function.aliases.space(graph, value), access.size.unwrap_or(0));
        if is_lock(self.kernel, value) {
            shadow.stop_checking();
        }
        // Each work-item or group has its own copy of such memory.
        let is_replicated = space != self.accesses.space && !matches!(space, Space::Global | Space::Constant);
        let is_common = pointer.is_common()
            && !is_replicated
            && (access.kind.is_read() || access.kind == AccessKind::Write && operand.is_none_or(Register::is_common));
        // Two work-items stand for all that do the same.
        let ends = [active[0], active[active.len() - 1]];
        let items = if is_common && active.len() > 2 { &ends } else { active };
        let is_checked = self.slice.checks(value) && shadow.begin(value, active.len() == self.live);
        let wrote_too = |write: Event, item: Item, address: i64| {
            let pointer = &registers[graph[write.node].operands[0].index()];
            pointer.get(item) == address && (write.is_by_all || !pointer.is_common())
        };
        let time = self.cost;
        let mut perform = |item: Item| {
            let (address, given) = (pointer.get(item), operand.map(|operand| operand.get(item)));
            let Some((id, offset)) = graph.locate(address) else { return invent(hash(address)) };
            let object = &graph.objects[id];
            let new_value = |old: i64| match access.kind {
                AccessKind::Atomic(atomic) => apply(atomic, old, given).map(|new| wrap(new, node.bits)),
                _ => given,
            };
            let known = match object.space {
                space if is_checked && space == self.accesses.space => {
                    let touch = ItemAccess { item, object: id, offset, size, kind: access.kind };
                    return shadow.touch(touch, &invent, new_value, |write| wrote_too(write, item, address));
                }
                Space::Private if access.kind.is_read() => {
                    private.get(&(address, item)).filter(|it| it.0 == size).map(|it| it.1)
                }
                Space::Private => private.insert((address, item), (size, given.unwrap_or(0))).map(|old| old.1),
                _ if !access.kind.is_read() => Some(invent(hash((address, item, time)))),
                Space::Local => Some(invent(hash((address, inputs.work_items[usize::from(item)].group)))),
                _ => object.read(offset, size),
            };
            known.map_or_else(
                || invent(hash((address, if space == Space::Private { item } else { 0 }))),
                |it| wrap(it, node.bits),
            )
        };
        if is_common {
            items.iter().for_each(|&item| result.set_common(perform(item)));
        } else {
            result.set_each(inputs.work_items.len(), items, perform);
        }
        shadow.end();
        self.cost += items.len() * (1 + size as usize / 8).min(if space == Space::Local { 1 << 14 } else { 16 });
    }
}

impl Register {
    /// At least one operand has a value for each work-item.
    #[inline(always)]
    fn combine(&mut self, op: Op, bits: u8, a: &Self, b: &Self, active: &[Item]) {
        self.each.resize(a.each.len().max(b.each.len()), self.common);
        for &item in active {
            self.each[usize::from(item)] = evaluate(op, bits, a.get(item), b.get(item));
        }
    }

    #[inline]
    fn assign(&mut self, is_common: bool, count: usize, active: &[Item], value: impl Fn(Item) -> i64) {
        if is_common { self.set_common(value(active[0])) } else { self.set_each(count, active, value) }
    }
}

impl super::Inputs {
    /// What a work-item function returns (OpenCL C 6.15.1). Those for sub-groups are not modelled.
    #[inline]
    fn query(&self, query: WorkItem, dimension: i64, item: Item) -> i64 {
        let id = self.work_items[usize::from(item)];
        let pick = |values: [u32; 3], other| values.get(dimension as usize).map_or(other, |&it| i64::from(it));
        let ([x, y, z], [width, height, depth]) = (id.local, self.size);
        let global = [id.group[0] * width + x, id.group[1] * height + y, id.group[2] * depth + z];
        let global_size = [self.group_counts[0] * width, self.group_counts[1] * height, self.group_counts[2] * depth];
        let linear = |ids: [u32; 3], sizes: [u32; 3]| {
            (0..3).rev().fold(0, |id, it| id * i64::from(sizes[it]) + i64::from(ids[it]))
        };
        match query {
            WorkItem::LocalId => pick(id.local, 0),
            WorkItem::GroupId => pick(id.group, 0),
            WorkItem::GlobalId => pick(global, 0),
            WorkItem::GlobalOffset => 0,
            WorkItem::LocalSize | WorkItem::EnqueuedLocalSize => pick(self.size, 1),
            WorkItem::NumGroups => pick(self.group_counts, 1),
            WorkItem::GlobalSize => pick(global_size, 1),
            WorkItem::LocalLinearId => linear(id.local, self.size),
            WorkItem::GlobalLinearId => linear(global, global_size),
            _ => 1,
        }
    }
}

/// What an atomic operation leaves in memory, if that is known.
fn apply(atomic: Atomic, old: i64, operand: Option<i64>) -> Option<i64> {
    Some(match atomic {
        Atomic::Inc => old.wrapping_add(1),
        Atomic::Dec => old.wrapping_sub(1),
        Atomic::Add => old.wrapping_add(operand?),
        Atomic::Sub => old.wrapping_sub(operand?),
        Atomic::Exchange | Atomic::Store => operand?,
        Atomic::Load => old,
        _ => return None,
    })
}
