//! What `clspir info` and editors ask of the analyses. Each question lowers what it needs afresh.

use serde::Serialize;

use super::analyzer::Analyzer;
use super::undecided::{self, Reason};
use super::{may_race_globally, may_race_locally, race};
use crate::analysis::call_graph::CallGraph;
use crate::analysis::graph::Op;
use crate::analysis::uniformity::Sources;
use crate::analysis::{Kernel, races};
use crate::base::stack;
use crate::context::Context;
use crate::hir::{ExprId, FunctionId, TranslationUnit};
use crate::lint::Program;
use crate::options::Options;
use crate::source::Span;

/// How many of the kernels that reach a helper are analyzed for the uniformity of an expression in it.
const MOST_CALLERS: usize = 4;

/// Whether a kernel has races on local memory. Displays as a phrase.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(tag = "verdict", rename_all = "lowercase")]
#[non_exhaustive]
pub enum RaceVerdict {
    /// It has none in any stated launch.
    #[strum(to_string = "proved free of local races")]
    Proved,
    /// A run of it has one.
    #[strum(to_string = "racy: {witness}")]
    Racy {
        /// Two work-items and the element on which they meet.
        witness: String,
    },
    /// There is neither a proof nor a witness.
    #[strum(to_string = "undecided: {reason}")]
    Undecided {
        /// What stands in the way of a proof.
        reason: String,
    },
}

/// Which work-items agree on the value of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExpressionUniformity {
    /// All those of the launch.
    Uniform,
    /// Those of one work-group. The span is where the difference between groups comes from.
    PerWorkGroup(Option<Span>),
    /// Those of one sub-group.
    PerSubGroup(Option<Span>),
    /// No two need to.
    Varying(Option<Span>),
}

/// The verdict on each kernel, in the order of their definitions.
pub fn race_verdicts(cx: &Context, unit: &TranslationUnit, options: &Options) -> Vec<(FunctionId, RaceVerdict)> {
    let program = Program { unit, options, calls: &CallGraph::new(unit, &[]) };
    let summary = |id| program.calls.summary(id);
    let mut roots: Vec<_> = program
        .unit
        .kernels()
        .filter(|&id| summary(id).can_be_lowered && may_race_locally(summary(id).effects))
        .collect();
    roots.sort_unstable();
    let analyzer = stack::with_room(cx.max_nesting, || Analyzer::new(cx, program, &roots, &[], None));
    let undecided = |reason: Reason| RaceVerdict::Undecided { reason: reason.text.to_owned() };
    let judge = |id| {
        let (function, mut verdict) = (analyzer.inline(id)?.promoted()?, RaceVerdict::Proved);
        for facts in analyzer.launches(cx, id) {
            let kernel = Kernel::new(&function, facts.size)?;
            let Err(reason) = undecided::prove(&kernel, &facts) else { continue };
            if let Some(found) = races::local::find(&kernel, &facts).races.first() {
                return Some(RaceVerdict::Racy { witness: race::describe(cx, unit, &kernel, found).join(", and ") });
            }
            verdict = undecided(reason);
        }
        Some(verdict)
    };
    let verdict = |id| match summary(id) {
        summary if !summary.can_be_lowered => undecided(Reason::errors()),
        summary if !may_race_locally(summary.effects) => RaceVerdict::Proved,
        _ => judge(id).unwrap_or_else(|| undecided(Reason::too_large())),
    };
    program.unit.kernels().map(|id| (id, stack::with_room(1, || verdict(id)))).collect()
}

/// Those of `kernels` in which a run shows a race on global memory, each with two work-items and their element.
pub fn global_races(
    cx: &Context,
    unit: &TranslationUnit,
    options: &Options,
    kernels: &[FunctionId],
) -> Vec<(FunctionId, String)> {
    let (program, cx) = (Program { unit, options, calls: &CallGraph::new(unit, &[]) }, &mut cx.clone());
    stack::with_room(cx.max_nesting, || {
        let mut roots = kernels.to_vec();
        roots.retain(|&id| program.calls.summary(id).can_be_lowered && may_race_globally(cx, program, id));
        roots.sort_unstable();
        let analyzer = Analyzer::new(cx, program, &roots, &[], None);
        let witness = |id| {
            let function = analyzer.inline(id)?.promoted()?;
            analyzer.launches(cx, id).iter().find_map(|facts| {
                let kernel = Kernel::new(&function, facts.size)?;
                Some((
                    id,
                    race::describe(cx, unit, &kernel, races::global::find(&kernel, facts).first()?).join(", and "),
                ))
            })
        };
        roots.iter().copied().filter_map(witness).collect()
    })
}

/// The uniformity of an expression of `function` that is evaluated for its value, which is no aggregate.
///
/// A helper is analyzed as part of the kernels that reach it. If there is none, its arguments count as uniform.
pub fn uniformity_of(
    cx: &Context,
    unit: &TranslationUnit,
    options: &Options,
    function: FunctionId,
    expr: ExprId,
) -> Option<ExpressionUniformity> {
    let program = Program { unit, options, calls: &CallGraph::new(unit, &[function]) };
    let mut reaching = rustc_hash::FxHashSet::from_iter([function]);
    for (id, body) in program.reached() {
        if body.callees.iter().any(|callee| reaching.contains(callee)) {
            reaching.insert(id);
        }
    }
    let can_be_lowered = |&id: &FunctionId| program.calls.summary(id).can_be_lowered;
    let mut roots: Vec<_> =
        program.unit.kernels().filter(|id| reaching.contains(id)).filter(can_be_lowered).take(MOST_CALLERS).collect();
    if roots.is_empty() {
        roots.push(Some(function).filter(can_be_lowered)?);
    }
    roots.sort_unstable();
    stack::with_room(cx.max_nesting, || {
        let analyzer = Analyzer::new(cx, program, &roots, &[], Some((function, expr)));
        let answers = roots.iter().filter_map(|&root| {
            let function = analyzer.inline(root)?.promoted()?;
            probe(&Kernel::new(&function, analyzer.launches(cx, root).first()?.size)?)
        });
        answers.min_by_key(|&(level, _)| level).map(|(_, answer)| answer)
    })
}

/// The least uniform of the probed values, after its rank.
fn probe(kernel: &Kernel) -> Option<(usize, ExpressionUniformity)> {
    use ExpressionUniformity::*;
    let (function, graph) = (kernel.function, &kernel.function.graph);
    let levels: [(_, fn(_) -> _); 3] = [
        (Sources::LOCAL_IDS | Sources::WORK_ITEM, Varying),
        (Sources::SUB_GROUP, PerSubGroup),
        (Sources::GROUP, PerWorkGroup),
    ];
    let probes = graph.values().filter(|&value| graph[value].op == Op::Probe);
    let classify = |probe| match levels.iter().position(|level| kernel.uniformity.of(probe).intersects(level.0)) {
        Some(rank) => {
            let origin = kernel.uniformity.origin(function, probe, levels[rank].0).filter(|&origin| origin != probe);
            (rank, levels[rank].1(origin.map(|origin| graph[origin].site.span)))
        }
        None => (levels.len(), Uniform),
    };
    probes.map(classify).min_by_key(|&(rank, _)| rank)
}
