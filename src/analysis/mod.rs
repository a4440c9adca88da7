//! Analyses of lowered functions, which the lints share.
//!
//! 1. [`call_graph`] summarizes each function on the typed tree, to decide what is worth lowering.
//! 2. [`inline`] copies a kernel and its callees into one [`Graph`], and [`promote`] replaces its private variables by
//!    values. With its [`mod@cfg`], [`control`] dependence and [`alias`] information that is a [`Function`].
//! 3. For one shape of work-group, a [`Kernel`] adds [`affine`] forms and [`uniformity`]. [`bounds`] works on those.
//! 4. [`run`] executes a kernel with concrete values, and [`races`] runs it under several guesses to find witnesses.
//!    [`proof`] executes it with ranges of values, to show that there are none.
//!
//! Each step has a budget, and gives no result beyond it.

mod accesses;
pub mod affine;
pub mod alias;
mod arithmetic;
pub mod bounds;
pub mod call_graph;
mod cfg;
mod control;
pub mod graph;
mod guess;
mod inline;
mod promote;
pub mod proof;
pub mod races;
pub mod run;
mod simplify;
mod slice;
pub mod uniformity;
pub mod uninitialized;

use std::collections::BTreeMap;

pub use self::accesses::fence_flag;
pub use self::inline::NODE_LIMIT;

use self::affine::Forms;
use self::alias::Aliases;
use self::call_graph::CallGraph;
use self::cfg::Cfg;
use self::control::ControlDependence;
use self::graph::{Graph, Op, Value};
use self::simplify::{Replacements, simplify};
use self::uniformity::Uniformity;
use self::uninitialized::UninitializedRead;
use crate::ir;
use crate::ir::builtin::{Operation, Scope, WorkItem};
use crate::lower::analysis::AnalysisModule;
use crate::target::Target;

/// Replacing a pointer in a struct by its value may free the variable that it points to for the next round.
const PROMOTION_ROUNDS: usize = 3;

/// A function with its callees inlined, whose variables are still in memory.
pub struct Inlined {
    graph: Graph,
    cfg: Cfg,
    aliases: Aliases,
}

/// A function with its callees inlined and its scalars in SSA form.
pub struct Function {
    pub graph: Graph,
    pub cfg: Cfg,
    pub aliases: Aliases,
    pub control: ControlDependence,
    /// Whether it has any [barriers](Self::barriers).
    pub has_barrier: bool,
    /// The work-item functions that it calls, each with a bit for the dimensions.
    queries: Vec<(WorkItem, u8)>,
}

/// What is stated of one launch. Parameters go by their index.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct LaunchFacts {
    pub size: Option<[u32; 3]>,
    pub arguments: BTreeMap<u32, i64>,
    /// In bytes.
    pub local_sizes: BTreeMap<u32, u64>,
}

/// The work-groups that a kernel is taken to run in.
#[derive(Clone, Copy)]
pub struct GroupShape {
    pub size: Option<[u32; 3]>,
    /// A bit for each dimension in which there may be more than one work-item.
    pub dimensions: u8,
}

/// A function as it runs in work-groups of one shape.
pub struct Kernel<'a> {
    pub function: &'a Function,
    pub shape: GroupShape,
    pub forms: Forms,
    pub uniformity: Uniformity,
}

impl Inlined {
    pub fn new(lowered: &AnalysisModule, calls: &CallGraph, target: &Target, root: ir::FunctionId) -> Option<Self> {
        let mut graph = inline::inline(lowered, calls, target, root)?;
        let cfg = Cfg::arrange(&mut graph)?;
        Self::simplified(graph, cfg, Replacements::default())
    }

    fn simplified(mut graph: Graph, cfg: Cfg, replacements: Replacements) -> Option<Self> {
        let cfg = simplify(&mut graph, cfg, replacements)?;
        Some(Self { aliases: Aliases::new(&graph), graph, cfg })
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// See [`uninitialized::find`].
    pub fn uninitialized_reads(&self, includes_partial: bool) -> Vec<UninitializedRead> {
        uninitialized::find(&self.graph, &self.cfg, &self.aliases, includes_partial)
    }

    pub fn promoted(mut self) -> Option<Function> {
        for _ in 0..PROMOTION_ROUNDS {
            let Some(replacements) = promote::promote(&mut self.graph, &self.cfg, &self.aliases) else { break };
            self = Self::simplified(self.graph, self.cfg, replacements)?;
        }
        let Self { graph, cfg, aliases } = self;
        let mut queries = Vec::new();
        for value in graph.values() {
            let Op::Query(query) = graph[value].op else { continue };
            let asked = (query, graph.query(value).map_or(7, |(_, dimension)| 1 << dimension));
            queries.extend((!queries.contains(&asked)).then_some(asked));
        }
        let has_barrier = graph.values().any(|value| is_group_barrier(graph[value].op));
        Some(Function { control: ControlDependence::new(&graph, &cfg)?, graph, cfg, aliases, has_barrier, queries })
    }
}

impl Function {
    /// The work-group barriers in order, with their flags if those are constant.
    pub fn barriers(&self) -> impl Iterator<Item = (Value, Option<i64>)> {
        let barriers = self.graph.values().filter(|&it| is_group_barrier(self.graph[it].op));
        barriers.map(|it| (it, self.graph.constant(self.graph[it].operands[0])))
    }

    /// Whether it calls a work-item function that tells the work-items of a group apart.
    pub fn asks_own_id(&self) -> bool {
        use WorkItem::{GlobalId, GlobalLinearId, LocalId, LocalLinearId};
        self.dimensions_asked(&[LocalId, GlobalId, LocalLinearId, GlobalLinearId]) != 0
    }

    /// A bit for each dimension that one of `queries` is called with.
    pub fn dimensions_asked(&self, queries: &[WorkItem]) -> u8 {
        self.queries.iter().filter(|(query, _)| queries.contains(query)).fold(0, |all, (_, bits)| all | bits)
    }
}

fn is_group_barrier(op: Op) -> bool {
    matches!(op, Op::Builtin(_, Operation::Barrier(Scope::WorkGroup), _))
}

impl GroupShape {
    /// How many there are in a group of the stated size.
    pub fn work_items(self) -> Option<u32> {
        self.size.map(work_items)
    }
}

fn work_items(size: [u32; 3]) -> u32 {
    size.into_iter().fold(1, u32::saturating_mul)
}

impl<'a> Kernel<'a> {
    pub fn new(function: &'a Function, size: Option<[u32; 3]>) -> Option<Self> {
        Self::with_forms(function, Forms::new(&function.graph, &function.cfg, size), size)
    }

    /// Without a stated size, a kernel that asks for its local id in some dimensions has flat groups in the others.
    pub fn with_forms(function: &'a Function, forms: Forms, size: Option<[u32; 3]>) -> Option<Self> {
        let asked = |query| Some(function.dimensions_asked(&[query])).filter(|&dimensions| dimensions != 0);
        let dimensions = match size {
            Some(size) => (0..3).filter(|&dimension| size[dimension] > 1).map(|dimension| 1 << dimension).sum(),
            None => asked(WorkItem::LocalId).or_else(|| asked(WorkItem::GlobalId)).unwrap_or(1),
        };
        let shape = GroupShape { size, dimensions };
        Some(Self { function, shape, uniformity: Uniformity::new(function, &forms, shape)?, forms })
    }
}
