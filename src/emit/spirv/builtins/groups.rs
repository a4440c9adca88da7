//! Work-group and sub-group collective functions, and asynchronous copies.

use spirv::{Capability, GroupOperation, Op, Scope};

use super::Call;
use crate::emit::spirv::body::Values;
use crate::emit::spirv::section::Each;
use crate::emit::spirv::writer::{Value, Writer};
use crate::ir;

/// An instruction that takes a scope, perhaps an operation, and then the arguments.
#[derive(Clone, Copy)]
pub struct Group {
    pub scope: Scope,
    /// For a signed, an unsigned and a floating first argument.
    pub ops: [Op; 3],
    pub capability: Capability,
    pub operation: Option<GroupOperation>,
    pub convention: Convention,
}

/// How the instruction's signature differs from the function's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Convention {
    Plain,
    /// It gives a `bool`.
    Test,
    /// It takes a `bool`.
    Ballot,
    /// It takes and gives a `bool`.
    Logical,
    /// It takes the work-item's ids as one vector.
    Broadcast,
    /// Before version 1.5 it takes only a constant id.
    ConstantId,
}

impl Group {
    /// The size of the clusters, if it has any, which is the last argument.
    pub fn cluster_size(&self, operands: &[ir::Value]) -> Option<ir::Value> {
        let is_clustered = self.operation == Some(GroupOperation::ClusteredReduce)
            || self.ops[0] == Op::GroupNonUniformRotateKHR && operands.len() == 3;
        operands.last().copied().filter(|_| is_clustered)
    }
}

impl Writer<'_> {
    pub(super) fn group(&mut self, call: &Call<'_>, group: Group) -> Option<Value> {
        let mut arguments = call.arguments.clone();
        match group.convention {
            Convention::Ballot | Convention::Logical => arguments[0] = self.is_nonzero(arguments[0]),
            Convention::Broadcast if arguments.len() > 2 => {
                let ty = self.with_components(arguments[1].ty, arguments.len() as u8 - 1);
                arguments[1] = self.construct(ty, &arguments[1..]);
                arguments.truncate(2);
            }
            Convention::ConstantId if self.known(call.operands[1]).is_none() && !self.allows(5) => {
                return Some(self.shuffle_components(arguments[0], arguments[1]));
            }
            _ => {}
        }
        self.require(group.capability);
        match group.cluster_size(call.operands) {
            Some(size) if self.known(size).is_none() => Some(self.by_cluster_size(call, group, &arguments, 1)),
            _ => self.group_instruction(call, group, arguments),
        }
    }

    fn group_instruction(&mut self, call: &Call<'_>, group: Group, arguments: Values) -> Option<Value> {
        let (op, operands) = (call.pick(group.ops), (self.uint(group.scope as u32), group.operation, Each(arguments)));
        match group.convention {
            Convention::Test | Convention::Logical => Some(self.test(op, call, operands)),
            _ => self.core(op, call, operands),
        }
    }

    /// SPIR-V wants a constant size, so one that is only known after inlining is matched with each power of two.
    fn by_cluster_size(&mut self, call: &Call<'_>, group: Group, arguments: &[Value], size: u32) -> Value {
        /// As many as a ballot has bits.
        const LARGEST: u32 = 128;
        let (&given, others) = arguments.split_last().expect("the size is an argument");
        let with_size = |writer: &mut Self| {
            let arguments = others.iter().copied().chain([writer.uint(size)]).collect();
            writer.group_instruction(call, group, arguments).expect("it has a result")
        };
        if size == LARGEST {
            return with_size(self);
        }
        let matches = self.compare_with(Op::IEqual, given, size.into());
        self.if_else(matches, with_size, |writer| writer.by_cluster_size(call, group, arguments, 2 * size))
    }

    /// Fetches a value from another work-item. OpenCL shuffles only scalars.
    fn shuffle_components(&mut self, value: Value, source: Value) -> Value {
        if value.ty.components == 1 {
            self.require(Capability::GroupNonUniformShuffle);
            let scope = self.uint(Scope::Subgroup as u32);
            return self.value(Op::GroupNonUniformShuffle, value.ty, (scope, value, source));
        }
        let components = (0..value.ty.components).map(|component| {
            let component = self.component(value, component.into());
            self.shuffle_components(component, source)
        });
        let components: Values = components.collect();
        self.construct(value.ty, &components)
    }

    pub(super) fn async_copy(&mut self, call: &Call<'_>) -> Value {
        let (&event, arguments) = call.arguments.split_last().expect("it takes an event");
        let stride = (arguments.len() == 3).then(|| self.literal(arguments[2].ty, 1));
        let operands = (self.uint(Scope::Workgroup as u32), Each(arguments.iter().copied()), stride, event);
        self.value(Op::GroupAsyncCopy, call.result, operands)
    }
}
