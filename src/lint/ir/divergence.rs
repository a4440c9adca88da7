//! A barrier or another collective call that only some work-items of a group reach (OpenCL C 6.15.8).

use super::analyzer::Analyzer;
use super::reporter::Reporter;
use crate::analysis::Kernel;
use crate::analysis::graph::{Graph, Op, Site, Value};
use crate::analysis::uniformity::Sources;
use crate::ir::builtin::{Operation, Scope};
use crate::lint::rules::BARRIER_DIVERGENCE;
use crate::source::Span;

/// What differs between the work-items at a collective call.
struct Divergence {
    call: Value,
    scope: Scope,
    /// A branch condition, or else an argument of the call.
    value: Value,
    site: Site,
    is_argument: bool,
}

pub fn check(reporter: &mut Reporter, analyzer: &Analyzer, kernel: &Kernel) {
    let (function, graph) = (kernel.function, &kernel.function.graph);
    for call in graph.values() {
        let node = &graph[call];
        let Op::Builtin(id, operation, attributes) = node.op else { continue };
        let Some(scope) = attributes.scope() else { continue };
        let wanted = Sources::varying_in(scope);
        let by_branch = kernel.uniformity.divergent_branch(function, node.block, wanted);
        let by_argument = || {
            let mut arguments = node.operands.iter().copied().filter(|_| matches!(operation, Operation::AsyncCopy(_)));
            arguments.find(|&argument| kernel.uniformity.at(function, argument, node.block).intersects(wanted))
        };
        let (value, site) = match by_branch {
            Some(branch) => (branch.condition, branch.site),
            None if let Some(argument) = by_argument() => (argument, graph[argument].site),
            None => continue,
        };
        let crate::ir::Role::Builtin(builtin) = &analyzer.lowered.module.functions[id].role else { continue };
        report(
            reporter,
            kernel,
            &builtin.name,
            Divergence { call, scope, value, site, is_argument: by_branch.is_none() },
        );
    }
}

fn report(reporter: &mut Reporter, kernel: &Kernel, builtin: &str, divergence: Divergence) {
    let (Divergence { call, scope, value, site, is_argument }, graph) = (divergence, &kernel.function.graph);
    let origin =
        kernel.uniformity.origin(kernel.function, value, Sources::varying_in(scope)).map_or(site, |it| graph[it].site);
    // The warning goes to the innermost function that holds the whole story, at the call that leads to the collective.
    let in_frame = |inner: Site, of: Site| graph.call_chain(inner).find(|outer| outer.frame == of.frame);
    let chain: Vec<_> = graph.call_chain(graph[call].site).collect();
    let depth = chain.iter().position(|&it| in_frame(site, it).and(in_frame(origin, it)).is_some()).unwrap_or(0);
    let (at, origin) = (chain[depth], in_frame(origin, chain[depth]).map_or(Span::NONE, |origin| origin.span));
    let condition = in_frame(site, at).filter(|&outer| outer != at).unwrap_or(site);
    // One condition gets one warning, however many calls it governs.
    let is_inside_callee = condition.frame != at.frame;
    if !is_inside_callee && condition.span != at.span && !reporter.is_new(&BARRIER_DIVERGENCE, condition.span) {
        return;
    }
    let name = depth.checked_sub(1).map_or(builtin, |inner| callee_name(reporter, graph, chain[inner]));
    let message = match (is_argument, is_inside_callee) {
        (true, _) => format!("the work-items of a {scope} pass different arguments to `{name}`"),
        (_, true) => {
            format!("an argument of `{name}` keeps some work-items of a {scope} from a call that all must make")
        }
        _ => format!("only some work-items of a {scope} may reach this call of `{name}`"),
    };
    let Some(warning) = reporter.report(&BARRIER_DIVERGENCE, graph, at, message) else { return };
    warning.label(condition.span, "this differs between work-items");
    if !(condition.span.start <= origin.start && origin.end <= condition.span.end) {
        warning.label(origin, "the difference comes from here");
    }
    if depth > 0 {
        warning.label(chain[0].span, format!("the whole {scope} must get here"));
    }
    warning.note(format!("unless the whole {scope} makes the same call, the kernel may hang or give wrong results"));
    if !is_argument {
        warning.help("let all work-items reach the call, and put only the work around it under the condition");
    }
}

fn callee_name<'a>(reporter: &'a Reporter, graph: &Graph, inside: Site) -> &'a str {
    &reporter.cx.names[reporter.unit.functions[graph.frames[inside.frame].function].name]
}
