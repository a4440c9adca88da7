//! What each kernel takes, uses and needs.
//!
//! A kernel uses whatever it reaches in the `graph` of references. `limits` checks that against a device, and `info`
//! describes it.

mod graph;
mod info;
mod layout;
mod limits;
mod needs;
pub mod rules;

pub use info::{Argument, Kernel};
#[cfg(feature = "cli")]
pub(crate) use layout::Element;
pub use layout::{Member, StructLayout};
pub use limits::check_limits;

use graph::{Item, ResourceGraph};

use crate::hir::{Body, ExprId, Function, FunctionId, GlobalId, Node, TranslationUnit};
use crate::types::{Kind, Opaque, Space, Type};

/// A kernel, and the variables and samplers that it reaches.
struct Usage<'a> {
    unit: &'a TranslationUnit,
    kernel: &'a Function,
    resources: Vec<Item>,
}

/// The bytes of the `local` and `constant` variables that a kernel uses.
pub struct MemoryUsage {
    pub kernel: FunctionId,
    pub local: u64,
    pub constant: u64,
}

pub fn memory_usage(unit: &TranslationUnit) -> Vec<MemoryUsage> {
    let graph = graph::ReferenceGraph::new(unit).into_resources();
    let measure = |kernel| {
        let usage = Usage::new(kernel, &graph, unit);
        MemoryUsage { kernel, local: usage.memory(Space::Local), constant: usage.memory(Space::Constant) }
    };
    unit.kernels().map(measure).collect()
}

/// Visits each expression of `body` that is evaluated, with the expression that it is an operand of.
fn visit_expressions(body: &Body, mut visit: impl FnMut(ExprId, Option<ExprId>)) {
    let mut pending: Vec<_> = body.stmt_lists[body.statements].iter().map(|&id| (Node::Stmt(id), None)).collect();
    while let Some((node, parent)) = pending.pop() {
        let expression = if let Node::Expr(id) = node { Some(id) } else { None };
        expression.into_iter().for_each(|id| visit(id, parent));
        body.children(node, |child| pending.push((child, expression)));
    }
}

/// The bytes of `space` that a variable takes.
fn size_in(space: Space, variable: GlobalId, unit: &TranslationUnit) -> u64 {
    let ty = unit.globals[variable].ty;
    if ty.space() == Some(space) && !unit.types.is_sampler(ty) { unit.types.size(ty) } else { 0 }
}

impl<'a> Usage<'a> {
    fn new(kernel: FunctionId, graph: &ResourceGraph, unit: &'a TranslationUnit) -> Self {
        Self { unit, kernel: &unit.functions[kernel], resources: graph.resources(kernel) }
    }

    fn parameters(&self) -> &[Type] {
        &self.unit.types.signature(self.kernel.signature).parameters
    }

    fn count_parameters(&self, test: impl Fn(Kind) -> bool) -> u64 {
        self.parameters().iter().filter(|&&ty| test(self.unit.types.kind(ty))).count() as u64
    }

    fn parameter_size(&self) -> u64 {
        self.parameters().iter().map(|&ty| self.unit.types.size(ty)).fold(0, u64::saturating_add)
    }

    /// The variables in `space`, with their sizes.
    fn variables(&self, space: Space) -> impl Iterator<Item = (GlobalId, u64)> {
        let ids = self.resources.iter().filter_map(|&item| if let Item::Variable(id) = item { Some(id) } else { None });
        ids.map(move |id| (id, size_in(space, id, self.unit))).filter(|&(_, size)| size > 0)
    }

    fn memory(&self, space: Space) -> u64 {
        self.variables(space).map(|(_, size)| size).fold(0, u64::saturating_add)
    }

    /// Its arguments, and the distinct constants.
    fn samplers(&self) -> u64 {
        let constants = self.resources.iter().filter(|item| matches!(item, Item::Sampler(_))).count() as u64;
        constants + self.count_parameters(|kind| kind == Kind::Opaque(Opaque::Sampler))
    }
}
