//! What `clspir info` and editors ask of the analyses. Each question lowers what it needs afresh.

use serde::Serialize;

use super::analyzer::Analyzer;
use super::undecided::{self, Reason};
use super::{may_race_globally, may_race_locally, race};
use crate::analysis::call_graph::{CallGraph, Effects};
use crate::analysis::graph::Op;
use crate::analysis::uniformity::Sources;
use crate::analysis::{Inlined, Kernel, races};
use crate::base::stack;
use crate::context::Context;
use crate::hir::{ExprId, FunctionId, TranslationUnit};
use crate::lint::Program;
use crate::lower::analysis::Selection;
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
    let mut roots: Vec<_> =
        unit.kernels().filter(|&id| summary(id).can_be_lowered && may_race_locally(summary(id).effects)).collect();
    roots.sort_unstable();
    let analyzer = stack::with_room(cx.max_nesting, || Analyzer::new(cx, program, &roots, &[]));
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
    unit.kernels().map(|id| (id, stack::with_room(1, || verdict(id)))).collect()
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
        let analyzer = Analyzer::new(cx, program, &roots, &[]);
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
        unit.kernels().filter(|id| reaching.contains(id)).filter(can_be_lowered).take(MOST_CALLERS).collect();
    if roots.is_empty() {
        roots.push(Some(function).filter(can_be_lowered)?);
    }
    roots.sort_unstable();
    let analyze = |is_inlined: &dyn Fn(FunctionId) -> bool| {
        let has_body = |id| can_be_lowered(&id) && is_inlined(id);
        let selection = Selection { roots: &roots, has_body: &has_body, prefixes: &[], probe: Some((function, expr)) };
        let (analyzer, mut answers) = (Analyzer::of_selection(cx, program, selection), Vec::new());
        for &root in &roots {
            if let Some(function) = analyzer.inline(root).and_then(Inlined::promoted)
                && let Some(kernel) = Kernel::new(&function, analyzer.launches(cx, root)[0].size)
            {
                answers.extend(probe(&kernel));
            }
        }
        answers
    };
    stack::with_room(cx.max_nesting, || {
        // Most values depend on no helper. One that asks for an id still tells the shape of the work-group.
        let mut answers =
            analyze(&|id| reaching.contains(&id) || program.calls.summary(id).effects.contains(Effects::ASKS_ID));
        if answers.iter().any(|answer| !answer.is_exact) {
            answers = analyze(&|_| true);
        }
        answers.iter().min_by_key(|answer| answer.rank).map(|answer| answer.uniformity)
    })
}

/// What one kernel shows of the probed expression.
struct Answer {
    uniformity: ExpressionUniformity,
    /// Lower for a value that is less uniform.
    rank: usize,
    /// False if it may depend on a call that is not inlined.
    is_exact: bool,
}

/// The answer for the least uniform of the probed values.
fn probe(kernel: &Kernel) -> Option<Answer> {
    use ExpressionUniformity::*;
    let (function, graph) = (kernel.function, &kernel.function.graph);
    let levels: [(_, fn(_) -> _); 3] = [
        (Sources::LOCAL_IDS | Sources::WORK_ITEM, Varying),
        (Sources::SUB_GROUP, PerSubGroup),
        (Sources::GROUP, PerWorkGroup),
    ];
    let probes = || graph.values().filter(|&value| graph[value].op == Op::Probe);
    let classify = |probe| match levels.iter().position(|level| kernel.uniformity.of(probe).intersects(level.0)) {
        Some(rank) => {
            let origin = kernel.uniformity.origin(function, probe, levels[rank].0).filter(|&origin| origin != probe);
            (rank, levels[rank].1(origin.map(|origin| graph[origin].site.span)))
        }
        None => (levels.len(), Uniform),
    };
    let (rank, uniformity) = probes().map(classify).min_by_key(|&(rank, _)| rank)?;
    let is_exact = probes().all(|probe| !kernel.uniformity.of(probe).contains(Sources::INEXACT))
        || !graph.values().any(|value| matches!(graph[value].op, Op::Call(_)));
    Some(Answer { uniformity, rank, is_exact })
}
