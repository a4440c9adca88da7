//! What the built-in functions mean to the lints.

use std::ops::Index;

use crate::base::{Id, Interner};
use crate::builtins::{self, Attributes, Entry};
use crate::hir::{BuiltinId, Intrinsic, TranslationUnit};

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

/// Who must make a call together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Scope {
    WorkGroup,
    SubGroup,
}

#[derive(Clone, Copy, Debug)]
pub struct Builtin {
    pub role: Role,
    pub attributes: Attributes,
}

impl Builtin {
    pub fn scope(self) -> Option<Scope> {
        let scopes = [(Attributes::WORK_GROUP, Scope::WorkGroup), (Attributes::SUB_GROUP, Scope::SubGroup)];
        scopes.into_iter().find(|&(attribute, _)| self.attributes.contains(attribute)).map(|(_, scope)| scope)
    }
}

impl From<Intrinsic> for Builtin {
    fn from(intrinsic: Intrinsic) -> Self {
        use Intrinsic::*;
        let attributes = match intrinsic {
            WorkGroupReserveReadPipe
            | WorkGroupReserveWritePipe
            | WorkGroupCommitReadPipe
            | WorkGroupCommitWritePipe => Attributes::WORK_GROUP,
            SubGroupReserveReadPipe | SubGroupReserveWritePipe | SubGroupCommitReadPipe | SubGroupCommitWritePipe => {
                Attributes::SUB_GROUP
            }
            ReadPipe | WritePipe | ReserveReadPipe | ReserveWritePipe => Attributes::VARYING,
            _ => Attributes::empty(),
        };
        Self { role: Role::Other, attributes }
    }
}

/// An entry for each built-in that a program calls.
#[derive(Clone, Default)]
pub struct Library(Vec<Builtin>);

impl Library {
    pub fn extend(&mut self, unit: &TranslationUnit, names: &Interner) {
        for builtin in &unit.builtins.values()[self.0.len()..] {
            let name = &names[builtin.name];
            let attributes = match builtins::find(name) {
                Some(Entry::Function(function)) => function.attributes(),
                _ => Attributes::empty(),
            };
            self.0.push(Builtin { role: role(name), attributes });
        }
    }
}

impl Index<BuiltinId> for Library {
    type Output = Builtin;

    fn index(&self, id: BuiltinId) -> &Builtin {
        &self.0[id.index()]
    }
}

fn role(name: &str) -> Role {
    let width = |prefix| name.strip_prefix(prefix)?.parse().ok();
    let is_any = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    match name {
        "get_local_id" => Role::Query(Query::LocalId),
        "get_global_id" => Role::Query(Query::GlobalId),
        "get_local_size" | "get_enqueued_local_size" => Role::Query(Query::LocalSize),
        "get_global_size" => Role::Query(Query::GlobalSize),
        "get_num_groups" => Role::Query(Query::GroupCount),
        "get_group_id" | "get_global_offset" => Role::Query(Query::Origin),
        "get_local_linear_id" | "get_global_linear_id" => Role::LinearId,
        "get_sub_group_id" | "get_sub_group_size" | "sub_group_ballot" => Role::SubGroupWide,
        "barrier" | "work_group_barrier" => Role::Barrier,
        "mem_fence" | "read_mem_fence" | "write_mem_fence" | "atomic_work_item_fence" => Role::Fence,
        "async_work_group_copy" => Role::Copy { is_plain: true },
        "async_work_group_strided_copy" | "async_work_group_copy_2D2D" | "async_work_group_copy_3D3D" => {
            Role::Copy { is_plain: false }
        }
        "wait_group_events" => Role::Wait,
        "min" => Role::Min,
        "max" => Role::Max,
        "clamp" => Role::Clamp,
        "mul24" | "mad24" => Role::Multiply,
        "atomic_init" => Role::Other,
        "atomic_xchg" | "atomic_cmpxchg" | "atom_xchg" | "atom_cmpxchg" => Role::Exchange,
        _ if is_any(&["atomic_compare", "atomic_exchange", "atomic_flag", "atomic_load"]) => Role::Exchange,
        _ if is_any(&["atomic_", "atom_"]) => Role::Atomic,
        _ if is_any(&["is", "signbit"]) => Role::Relation,
        _ if is_sub_group_wide(name) => Role::SubGroupWide,
        _ => width("vload").map(Role::Load).or(width("vstore").map(Role::Store)).unwrap_or(Role::Other),
    }
}

fn is_sub_group_wide(name: &str) -> bool {
    name.trim_start_matches("intel_").strip_prefix("sub_group_").is_some_and(|rest| {
        let operation = rest.trim_start_matches("non_uniform_");
        ["all", "any", "broadcast", "reduce"].iter().any(|prefix| operation.starts_with(prefix))
    })
}
