//! A function that calls itself, directly or through others.

use super::call_sites::CallSites;
use crate::analysis::call_graph::Cycle;
use crate::context::Context;
use crate::hir::FunctionFlags;
use crate::lint::Program;
use crate::lint::rules::RECURSION;

pub fn check(cx: &mut Context, Program { unit, calls, .. }: Program) {
    let mut sites = CallSites::default();
    for &Cycle { first, last } in &calls.cycles {
        // A block has the name of the function around it.
        let is_block = |id| unit.functions[id].flags.contains(FunctionFlags::BLOCK);
        let subject = if is_block(first) { last } else { first };
        let [name, other] = [subject, last].map(|id| &cx.names[unit.functions[id].name]);
        let through = if name == other { String::new() } else { format!(" through `{other}`") };
        let message = format!("`{name}` calls itself{through}, but OpenCL C does not support recursion");
        cx.diagnostics
            .report(&RECURSION, unit.functions[subject].span, message)
            .label(sites.first(unit, last, first), "called again here")
            .help("use a loop, with a stack of your own if it needs one");
    }
}
