//! A function that calls itself, directly or through others.

use super::call_sites::CallSites;
use crate::context::Context;
use crate::lint::Program;
use crate::lint::call_graph::Cycle;
use crate::lint::rules::RECURSION;

pub fn check(cx: &mut Context, Program { unit, graph, .. }: Program) {
    let mut sites = CallSites::default();
    for &Cycle { first, last } in &graph.cycles {
        let [name, other] = [first, last].map(|id| &cx.names[unit.functions[id].name]);
        let through = if first == last { String::new() } else { format!(" through `{other}`") };
        let message = format!("`{name}` calls itself{through}, but OpenCL C does not support recursion");
        cx.diagnostics
            .report(&RECURSION, unit.functions[first].span, message)
            .label(sites.first(unit, last, first), "called again here")
            .help("use a loop, with a stack of your own if it needs one");
    }
}
