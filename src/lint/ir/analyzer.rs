//! Lowers the functions to analyze, and looks up how they are launched.

use std::cell::Cell;

use crate::analysis::call_graph::Effects;
use crate::analysis::{Inlined, LaunchFacts, NODE_LIMIT};
use crate::context::Context;
use crate::hir::FunctionId;
use crate::lint::{Program, valid_body};
use crate::lower::analysis::{AnalysisModule, Selection, lower_for_analysis};
use crate::options::Launch;

/// The size in expressions, with its callees, of the largest helper that is inlined for the sake of its result.
const SMALL_FUNCTION: u32 = 400;
/// The same for a helper that writes to global memory.
pub const MEDIUM_FUNCTION: u32 = 4000;
/// The nodes that the graphs of one translation unit may have in all. Each kernel has its own copy of its helpers.
const LEAST_NODES: usize = 1_000_000;
const NODES_PER_EXPRESSION: usize = 16;

pub struct Analyzer<'a> {
    program: Program<'a>,
    /// In order.
    roots: Vec<FunctionId>,
    pub lowered: AnalysisModule,
    nodes_left: Cell<usize>,
}

impl<'a> Analyzer<'a> {
    /// Inlines the helpers that matter to the lints. See [`Selection`] for `roots` and `prefixes`.
    pub fn new(cx: &Context, program: Program<'a>, roots: &[FunctionId], prefixes: &[(FunctionId, usize)]) -> Self {
        let has_body = |id| {
            let summary = program.calls.summary(id);
            let limit = if summary.effects.contains(Effects::WRITES_GLOBAL) { MEDIUM_FUNCTION } else { SMALL_FUNCTION };
            let matters = summary.size <= limit
                || summary.effects.intersects(Effects::COLLECTIVE | Effects::USES_LOCAL)
                || roots.binary_search(&id).is_ok();
            summary.can_be_lowered && matters
        };
        Self::of_selection(cx, program, Selection { roots, has_body: &has_body, prefixes, probe: None })
    }

    /// The roots are in order, and can all be lowered.
    pub fn of_selection(cx: &Context, program: Program<'a>, selection: Selection) -> Self {
        let bodies = program.unit.definitions.iter().filter_map(|&id| valid_body(program.unit, id));
        let nodes = LEAST_NODES + NODES_PER_EXPRESSION * bodies.map(|body| body.exprs.len()).sum::<usize>();
        let lowered = lower_for_analysis(program.unit, cx, program.options, selection);
        Self { program, roots: selection.roots.to_vec(), lowered, nodes_left: nodes.into() }
    }

    /// Fails if the root is too large, or if those before it have been in all.
    pub fn inline(&self, root: FunctionId) -> Option<Inlined> {
        let nodes_left = Some(self.nodes_left.get()).filter(|&count| count > 0)?;
        let root = self.lowered.roots[self.roots.binary_search(&root).ok()?];
        let inlined = Inlined::new(&self.lowered, self.program.calls, self.program.options.target, root);
        let nodes = inlined.as_ref().map_or(NODE_LIMIT, |inlined| inlined.graph().nodes.len());
        self.nodes_left.set(nodes_left.saturating_sub(nodes));
        inlined
    }

    /// At least one, which may state nothing.
    pub fn launches(&self, cx: &Context, id: FunctionId) -> Vec<LaunchFacts> {
        let function = &self.program.unit.functions[id];
        let parameters = function.body.iter().flat_map(|body| body.parameters.iter().map(|&it| body.locals[it].name));
        let index = |wanted: &str| {
            let position = parameters.clone().position(|name| name.is_some_and(|name| cx.names[name] == *wanted));
            position.map(|position| position as u32)
        };
        let resolve = |launch: &Launch| LaunchFacts {
            size: function.kernel_attributes.required_size.or(launch.work_group_size).filter(|size| !size.contains(&0)),
            arguments: launch.arguments.iter().filter_map(|(name, &value)| Some((index(name)?, value))).collect(),
            local_sizes: launch.local_sizes.iter().filter_map(|(name, &size)| Some((index(name)?, size))).collect(),
        };
        let stated = self.program.options.launches.get(&cx.names[function.name]).filter(|_| function.is_kernel());
        let mut launches: Vec<_> = stated.into_iter().flatten().map(resolve).collect();
        if launches.is_empty() {
            launches.push(resolve(&Launch::default()));
        }
        launches.sort_unstable();
        launches.dedup();
        launches
    }
}
