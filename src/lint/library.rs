//! What the built-in functions mean to the lints.

use std::ops::Index;

use crate::base::Id;
use crate::hir::{BuiltinId, Intrinsic, TranslationUnit};
pub use crate::ir::builtin::Scope;
use crate::ir::builtin::{AsyncCopy, Atomic, Attributes, Integer, Operation, VectorFormat, WorkItem};

/// The bit of `CLK_LOCAL_MEM_FENCE`.
pub const LOCAL_FENCE: i64 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Query(Query),
    LinearId,
    /// Its result is the same throughout a sub-group.
    SubGroupWide,
    Barrier,
    /// It orders one work-item's accesses, and waits for nobody.
    Fence,
    /// An asynchronous copy. A plain one takes a destination, a source, a count and an event.
    Copy {
        is_plain: bool,
    },
    Wait,
    /// An atomic operation that changes its object.
    Atomic,
    /// An atomic operation of the kind that locks and retry loops are made of.
    Exchange,
    /// `vloadN` and `vstoreN`, with their N.
    Load(u8),
    Store(u8),
    Min,
    Max,
    Clamp,
    /// `mul24` and `mad24`
    Multiply,
    /// A test such as `isless`, which on vectors gives -1 for true.
    Relation,
    Other,
}

/// The work-item functions that take a dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    LocalId,
    GlobalId,
    LocalSize,
    GlobalSize,
    GroupCount,
    /// `get_group_id` and `get_global_offset`
    Origin,
}

#[derive(Clone, Copy, Debug)]
pub struct Builtin {
    pub role: Role,
    pub attributes: Attributes,
}

impl Builtin {
    pub fn scope(self) -> Option<Scope> {
        self.attributes.scope()
    }
}

impl From<Intrinsic> for Builtin {
    fn from(intrinsic: Intrinsic) -> Self {
        Self { role: Role::Other, attributes: intrinsic.attributes() }
    }
}

/// An entry for each built-in that a program calls.
#[derive(Clone, Default)]
pub struct Library(Vec<Builtin>);

impl Library {
    pub fn extend(&mut self, unit: &TranslationUnit) {
        for builtin in &unit.builtins.values()[self.0.len()..] {
            self.0.push(Builtin { role: role(builtin.operation), attributes: builtin.attributes });
        }
    }
}

impl Index<BuiltinId> for Library {
    type Output = Builtin;

    fn index(&self, id: BuiltinId) -> &Builtin {
        &self.0[id.index()]
    }
}

fn role(operation: Operation) -> Role {
    use WorkItem::*;
    match operation {
        Operation::WorkItem(LocalId) => Role::Query(Query::LocalId),
        Operation::WorkItem(GlobalId) => Role::Query(Query::GlobalId),
        Operation::WorkItem(LocalSize | EnqueuedLocalSize) => Role::Query(Query::LocalSize),
        Operation::WorkItem(GlobalSize) => Role::Query(Query::GlobalSize),
        Operation::WorkItem(NumGroups) => Role::Query(Query::GroupCount),
        Operation::WorkItem(GroupId | GlobalOffset) => Role::Query(Query::Origin),
        Operation::WorkItem(LocalLinearId | GlobalLinearId) => Role::LinearId,
        Operation::Barrier(Scope::WorkGroup) => Role::Barrier,
        Operation::Fence(_) => Role::Fence,
        Operation::AsyncCopy(copy) => Role::Copy { is_plain: copy == AsyncCopy::Contiguous },
        Operation::WaitGroupEvents => Role::Wait,
        Operation::Min => Role::Min,
        Operation::Max => Role::Max,
        Operation::Clamp => Role::Clamp,
        Operation::Integer(Integer::Mul24 | Integer::Mad24) => Role::Multiply,
        Operation::Atomic(
            _,
            Atomic::Exchange | Atomic::CompareExchange | Atomic::Load | Atomic::FlagClear | Atomic::FlagTestAndSet,
        ) => Role::Exchange,
        Operation::Atomic(..) => Role::Atomic,
        Operation::Relational(_) => Role::Relation,
        Operation::VectorLoad(VectorFormat::Plain, count) => Role::Load(count),
        Operation::VectorStore(VectorFormat::Plain, count, _) => Role::Store(count),
        _ if operation.is_sub_group_uniform() => Role::SubGroupWide,
        _ => Role::Other,
    }
}
