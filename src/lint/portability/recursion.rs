//! A function that calls itself, directly or through others.

use super::CallSites;
use crate::context::Context;
use crate::lint::Whole;
use crate::lint::call_graph::Cycle;
use crate::lint::rules::RECURSION;

pub fn check(cx: &mut Context, Whole { unit, graph, .. }: Whole) {
    let mut sites = CallSites::default();
    for &Cycle { first, last } in &graph.cycles {
        let [name, other] = [first, last].map(|id| &cx.names[unit.functions[id].name]);
        let through = if first == last { String::new() } else { format!(" through `{other}`") };
        let message = format!("`{name}` calls itself{through}, and OpenCL C has no recursion");
        cx.diagnostics
            .report(&RECURSION, unit.functions[first].span, message)
            .label(sites.first(unit, last, first), "called again here")
            .help("use a loop, with a stack of your own if it needs one");
    }
}
