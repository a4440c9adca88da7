//! The accesses to one shared address space, and which conflicts between them a run can be trusted on.
//!
//! A run invents the contents of memory. Real data may keep two work-items apart, as a permutation or a unique key
//! does. So a conflict counts only if at most one side depends on data, or if it is an update such as `bins[key]++`.

use rustc_hash::FxHashSet;

use super::Kernel;
use super::affine::Atom;
use super::arithmetic::BinaryOp;
use super::graph::{AccessKind, Graph, ObjectId, Op, Value};
use super::uniformity::Sources;
use crate::base::Id;
use crate::ir::builtin::{Atomic, Operation, Scope, WorkItem};
use crate::types::Space;

/// How many nodes are searched for the read that a stored value comes from.
const UPDATE_DISTANCE: usize = 12;

#[derive(Clone, Copy, Default)]
pub struct AccessFacts {
    pub address: Sources,
    pub control: Sources,
    /// For the read and the write of a read-modify-write sequence, that write.
    pub update: Option<Value>,
    /// Whether it is an update that different data must share: it adds a constant, or its index has few values.
    pub is_count: bool,
}

pub struct Accesses {
    pub space: Space,
    /// In order, with those through generic pointers.
    pub all: Vec<Value>,
    facts: Vec<AccessFacts>,
    /// The sources that stand for data. Global memory is checked across work-groups.
    data: Sources,
    /// Whether a plain read may take part in a compare-and-exchange loop.
    has_retry_loop: bool,
}

impl std::ops::Index<Value> for Accesses {
    type Output = AccessFacts;

    #[inline]
    fn index(&self, access: Value) -> &AccessFacts {
        &self.facts[access.index()]
    }
}

impl Accesses {
    pub fn new(kernel: &Kernel, space: Space) -> Self {
        let Kernel { function, uniformity, .. } = kernel;
        let graph = &function.graph;
        let is_in_space = |&value: &Value| [space, Space::Generic].contains(&function.aliases.space(graph, value));
        let all: Vec<_> = graph.accesses().map(|(value, _)| value).filter(is_in_space).collect();
        let mut facts = vec![AccessFacts::default(); graph.nodes.len()];
        for &value in &all {
            let node = &graph[value];
            facts[value.index()].address = uniformity.at(function, node.operands[0], node.block);
            facts[value.index()].control = uniformity.control(node.block);
            if let Some(read) = updated_read(kernel, value) {
                let is_count = is_count(kernel, value);
                for access in [read, value] {
                    facts[access.index()] = AccessFacts { update: Some(value), is_count, ..facts[access.index()] };
                }
            }
        }
        let data = if space == Space::Global { Sources::DATA | Sources::GROUP_DATA } else { Sources::DATA };
        let has_retry_loop = all.iter().any(|&value| kind(graph, value) == AccessKind::Atomic(Atomic::CompareExchange));
        Self { space, all, facts, data, has_retry_loop }
    }

    pub fn has_data_address(&self, access: Value) -> bool {
        self[access].address.intersects(self.data)
    }

    pub fn depends_on_data(&self, access: Value) -> bool {
        self[access].sources().intersects(self.data)
    }

    pub fn is_inexact(&self, access: Value) -> bool {
        self[access].sources().contains(Sources::INEXACT)
    }

    /// Whether an access stores a result to one address for all, which suggests a launch of one work-item.
    fn is_fixed_store(&self, graph: &Graph, access: Value) -> bool {
        kind(graph, access) == AccessKind::Write
            && self[access].update.is_none()
            && !self[access].address.intersects(Sources::VARYING | Sources::GROUP)
    }

    /// Drops the reads that depend on data and come after the last write and a barrier. A run can show nothing of
    /// them, and table look-ups are most of some kernels.
    pub fn drop_late_lookups(&mut self, kernel: &Kernel) {
        let super::Function { graph, cfg, .. } = kernel.function;
        let Some(&write) = self.all.iter().rfind(|&&access| !kind(graph, access).is_read()) else { return };
        let last = cfg.loops_around(graph[write].block).last().map(|id| cfg.loops[id].last);
        let is_late = |&(barrier, flags): &(Value, Option<i64>)| {
            flags.is_some_and(|flags| flags & fence_flag(self.space) != 0)
                && graph.position(barrier) > graph.position(write)
                && last.is_none_or(|last| graph[barrier].block > last)
        };
        let Some((barrier, _)) = kernel.function.barriers().find(is_late) else { return };
        let is_written = self.written_objects(kernel);
        let is_lookup = |access: Value| {
            let facts = self.facts[access.index()];
            (facts.sources().intersects(Sources::DATA | Sources::INEXACT)
                || facts.address.contains(Sources::GROUP_DATA))
                && graph.position(access) > graph.position(barrier)
                && cfg.dominates(graph[barrier].block, graph[access].block)
                && is_written.contains(&kernel.function.aliases.object(graph[access].operands[0]))
        };
        self.all.retain(|&access| !is_lookup(access));
    }

    /// Drops the reads of the objects that nothing writes.
    pub fn drop_read_only_objects(&mut self, kernel: &Kernel) {
        let (function, written) = (kernel.function, self.written_objects(kernel));
        self.all.retain(|&access| {
            let object = function.aliases.object(function.graph[access].operands[0]);
            object.is_none() || written.contains(&object) || written.contains(&None)
        });
    }

    /// `None` stands for the target of an unknown pointer.
    fn written_objects(&self, kernel: &Kernel) -> FxHashSet<Option<ObjectId>> {
        let super::Function { graph, aliases, .. } = kernel.function;
        let writes = self.all.iter().filter(|&&access| !kind(graph, access).is_read());
        writes.map(|&access| aliases.object(graph[access].operands[0])).collect()
    }

    /// Whether a conflict between two accesses in a run shows that real launches can have one.
    pub fn is_credible(&self, kernel: &Kernel, a: Value, b: Value) -> bool {
        let graph = &kernel.function.graph;
        let kinds = [a, b].map(|access| kind(graph, access));
        let is_polling =
            kinds.iter().any(|kind| kind.is_read()) && kinds.iter().any(|kind| matches!(kind, AccessKind::Atomic(_)));
        let is_one_update = self[a].update.is_some() && self[a].update == self[b].update;
        match self.space {
            _ if self.is_inexact(a) || self.is_inexact(b) => false,
            _ if is_polling && (self.has_retry_loop || self.space == Space::Global) => false,
            Space::Global if self.is_fixed_store(graph, a) && self.is_fixed_store(graph, b) => false,
            Space::Global if is_ordered_by_collective(kernel, a, b) => false,
            Space::Global if self.has_data_address(a) || self.has_data_address(b) => is_one_update && self[a].is_count,
            Space::Global => is_one_update || !self.depends_on_data(a) && !self.depends_on_data(b),
            _ => is_one_update || !self.depends_on_data(a) || !self.depends_on_data(b),
        }
    }
}

impl AccessFacts {
    pub fn sources(&self) -> Sources {
        self.address | self.control
    }
}

/// A node that is no access counts as a write, as an asynchronous copy may be one.
pub fn kind(graph: &Graph, access: Value) -> AccessKind {
    graph.access(access).map_or(AccessKind::Write, |access| access.kind)
}

/// Whether the value of `read` reaches `write` through a sub-group or work-group function, which orders the two within
/// that group, and nothing suggests that a launch has more than one such group.
fn is_ordered_by_collective(kernel: &Kernel, read: Value, write: Value) -> bool {
    use WorkItem::{EnqueuedNumSubGroups, GroupId, NumGroups, NumSubGroups, SubGroupId};
    /// No device has a larger sub-group.
    const LARGEST_SUB_GROUP: u32 = 128;
    let (function, graph) = (kernel.function, &kernel.function.graph);
    let may_be_alone = |scope| {
        let is_large = kernel.shape.work_items() > Some(LARGEST_SUB_GROUP);
        let has_sub_groups =
            is_large || function.dimensions_asked(&[SubGroupId, NumSubGroups, EnqueuedNumSubGroups]) != 0;
        function.dimensions_asked(&[GroupId, NumGroups]) == 0 && (scope == Scope::WorkGroup || !has_sub_groups)
    };
    let takes_read = |value: Value| {
        matches!(graph[value].op, Op::Builtin(_, operation, _) if collective_scope(operation).is_some_and(may_be_alone))
            && graph[value].operands.iter().any(|&it| graph.is_computed_from(it, UPDATE_DISTANCE, |it| it == read))
    };
    graph[write].operands.get(1).is_some_and(|&stored| graph.is_computed_from(stored, UPDATE_DISTANCE, takes_read))
}

/// The work-items that exchange values in a call.
fn collective_scope(operation: Operation) -> Option<Scope> {
    match operation {
        Operation::Collective(scope, _) | Operation::Reduction(scope, ..) => Some(scope),
        Operation::NonUniformReduction(..) => Some(Scope::SubGroup),
        _ => None,
    }
}

/// The read of the same address that the value of a write is computed from.
fn updated_read(kernel: &Kernel, write: Value) -> Option<Value> {
    let graph = &kernel.function.graph;
    let (AccessKind::Write, &[pointer, value]) = (kind(graph, write), &graph[write].operands[..]) else { return None };
    let mut read = None;
    graph.is_computed_from(value, UPDATE_DISTANCE, |source| {
        let is_same = kind(graph, source).is_read() && kernel.forms[graph[source].operands[0]] == kernel.forms[pointer];
        read = is_same.then_some(source);
        is_same
    });
    read.filter(|&read| read != value)
}

fn is_count(kernel: &Kernel, write: Value) -> bool {
    use BinaryOp::{Add, And, SMin, SRem, Sub, UMin, URem};
    let graph = &kernel.function.graph;
    let (pointer, mut value) = (graph[write].operands[0], graph[write].operands[1]);
    if graph[value].op == Op::Truncate {
        value = graph[value].operands[0];
    }
    let is_step = matches!(graph[value].op, Op::Binary(Add { .. } | Sub { .. }))
        && graph.constant(graph[value].operands[1]).is_some();
    let is_bucket = |atom| match atom {
        Atom::Value(value) if kernel.uniformity.of(value).intersects(Sources::DATA | Sources::GROUP_DATA) => {
            matches!(graph[value].op, Op::Binary(And | SRem | URem | SMin | UMin) | Op::ZeroExtend(8))
        }
        Atom::Value(value) => !kernel.uniformity.of(value).varies(),
        atom => matches!(atom, Atom::Iteration(_)),
    };
    is_step || kernel.forms[pointer].atoms().all(is_bucket)
}

/// The value of `CLK_LOCAL_MEM_FENCE` or `CLK_GLOBAL_MEM_FENCE`.
pub fn fence_flag(space: Space) -> i64 {
    if space == Space::Local { 1 } else { 2 }
}
