//! Lowers the functions to analyze, and looks up how they are launched.

use crate::analysis::call_graph::Effects;
use crate::analysis::{Inlined, LaunchFacts};
use crate::context::Context;
use crate::hir::{ExprId, FunctionId};
use crate::lint::Program;
use crate::lower::analysis::{AnalysisModule, Selection, lower_for_analysis};
use crate::options::Launch;

/// The size in expressions, with its callees, of the largest helper that is inlined for the sake of its result.
const SMALL_FUNCTION: u32 = 400;
/// The same for a helper that writes to global memory.
pub const MEDIUM_FUNCTION: u32 = 4000;

pub struct Analyzer<'a> {
    program: Program<'a>,
    /// In order.
    roots: Vec<FunctionId>,
    pub lowered: AnalysisModule,
}

impl<'a> Analyzer<'a> {
    /// `roots` are in order, and can all be lowered. See [`Selection`] for `prefixes` and `probe`.
    pub fn new(
        cx: &Context,
        program: Program<'a>,
        roots: &[FunctionId],
        prefixes: &[(FunctionId, usize)],
        probe: Option<(FunctionId, ExprId)>,
    ) -> Self {
        let has_body = |id| {
            let summary = program.calls.summary(id);
            let limit = if summary.effects.contains(Effects::WRITES_GLOBAL) { MEDIUM_FUNCTION } else { SMALL_FUNCTION };
            let matters = summary.size <= limit
                || summary.effects.intersects(Effects::COLLECTIVE | Effects::USES_LOCAL)
                || roots.binary_search(&id).is_ok()
                || probe.is_some();
            summary.can_be_lowered && matters
        };
        let lowered = lower_for_analysis(
            program.unit,
            cx,
            program.options,
            Selection { roots, has_body: &has_body, prefixes, probe },
        );
        Self { program, roots: roots.to_vec(), lowered }
    }

    /// Fails if the root is too large.
    pub fn inline(&self, root: FunctionId) -> Option<Inlined> {
        let root = self.lowered.roots[self.roots.binary_search(&root).ok()?];
        Inlined::new(&self.lowered, self.program.calls, self.program.options.target, root)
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
