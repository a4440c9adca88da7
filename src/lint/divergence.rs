//! A barrier or another collective call that only some work-items of a group reach.

use rustc_hash::FxHashSet;

use super::Program;
use super::call_graph::Facts;
use super::library::Scope;
use super::rules::BARRIER_DIVERGENCE;
use super::uniformity::{self, Interest, Site, Sources};
use crate::base::Id;
use crate::context::Context;
use crate::hir::{Body, ExprKind, FunctionId, StmtKind, TranslationUnit};
use crate::source::Span;

pub fn check(cx: &mut Context, whole: Program) {
    if !cx.diagnostics.wants(&BARRIER_DIVERGENCE) {
        return;
    }
    let may_diverge = |id| whole.graph.facts(id).contains(Facts::COLLECTIVE | Facts::VARIES);
    let summaries = uniformity::analyse(whole, Interest::Sites, may_diverge);
    if summaries.is_empty() {
        return;
    }
    // What varies within a work-group of some kernel that reaches each function.
    let mut varying = vec![Sources::empty(); whole.unit.functions.len()];
    whole.kernels().for_each(|(id, _)| varying[id.index()] = varying_in(whole, id));
    for (id, body) in whole.reached().rev() {
        let here = varying[id.index()];
        body.callees.iter().for_each(|callee| varying[callee.index()] |= here);
        // One condition draws one warning, however many calls it governs.
        let mut conditions = FxHashSet::default();
        let mut calls = FxHashSet::default();
        for site in summaries.get(&id).into_iter().flat_map(|summary| &summary.sites) {
            let varying = match site.scope {
                Scope::WorkGroup => here,
                // A sub-group usually lies along the first dimension.
                Scope::SubGroup => here & (Sources::ids(1) | Sources::WORK_ITEM),
            };
            if site.control.sources().intersects(varying)
                && calls.insert(site.call)
                && conditions.insert(site.control.condition)
            {
                report(cx, whole.unit, body, site);
            }
        }
    }
}

/// A kernel that asks for its local id in some dimensions only is taken to run in groups that are flat in the others.
fn varying_in(whole: Program, kernel: FunctionId) -> Sources {
    let dimensions = match whole.unit.functions[kernel].kernel_attributes.required_size {
        Some(size) => (0..3).filter(|&dimension| size[dimension] > 1).map(|dimension| 1 << dimension).sum(),
        None => whole.graph.facts(kernel).dimensions().unwrap_or(7),
    };
    if dimensions == 0 { Sources::empty() } else { Sources::ids(dimensions) | Sources::SUB_GROUP | Sources::WORK_ITEM }
}

fn report(cx: &mut Context, unit: &TranslationUnit, body: &Body, site: &Site) {
    let Site { call, scope, control, is_argument, inner } = *site;
    let name = match body.exprs[call].kind {
        ExprKind::Call(callee, _) => cx.names[unit.functions[callee].name].to_owned(),
        ExprKind::Builtin(builtin, _) => cx.names[unit.builtins[builtin].name].to_owned(),
        ExprKind::Intrinsic(intrinsic, _) => intrinsic.to_string(),
        _ => return,
    };
    let message = match (is_argument, inner == Span::NONE) {
        (true, true) => format!("the work-items of a {scope} pass different arguments to `{name}`"),
        (true, false) => {
            format!("an argument of `{name}` keeps some work-items of a {scope} from a call that all must make")
        }
        (false, _) => format!("only some work-items of a {scope} may reach this call of `{name}`"),
    };
    let span = |id: Option<_>| id.map_or(Span::NONE, |id| body.exprs[id].span);
    let (condition, origin) = (span(control.condition), span(control.dependence.origin));
    let warning = cx.diagnostics.report(&BARRIER_DIVERGENCE, body.exprs[call].span, message);
    warning.label(condition, "this differs between work-items");
    if origin != Span::NONE && !(condition.start <= origin.start && origin.end <= condition.end) {
        warning.label(origin, "the difference comes from here");
    }
    if let Some(jump) = control.jump.map(|jump| body.stmts[jump]) {
        let is_return = matches!(jump.kind, StmtKind::Return(_));
        warning.label(jump.span, if is_return { "so some return here" } else { "so some jump from here" });
    }
    warning.label(inner, format!("the whole {scope} must get here"));
    warning.note(format!("unless the whole {scope} makes the same call, the kernel may hang or give wrong results"));
    if !is_argument {
        warning.help("let all work-items reach the call, and put only the work around it under the condition");
    }
}
