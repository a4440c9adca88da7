//! A read of a private variable that has no value.

use super::reporter::{Reporter, body_at, variable};
use crate::analysis::Inlined;
use crate::lint::rules::{SOMETIMES_UNINITIALIZED, UNINITIALIZED};
use crate::types::Kind;

pub fn check(reporter: &mut Reporter, function: &Inlined) {
    let (unit, graph) = (reporter.unit, function.graph());
    for read in function.uninitialized_reads(reporter.cx.diagnostics.wants(&SOMETIMES_UNINITIALIZED)) {
        let Some(declared) = variable(unit, graph, read.object) else { continue };
        // Assembly that the target refuses has not been lowered.
        let has_assembly = body_at(unit, graph, read.site).is_some_and(|body| !body.asms.is_empty());
        if has_assembly || declared.ty.is_volatile() || matches!(unit.types.kind(declared.ty), Kind::Opaque(_)) {
            continue;
        }
        let name = &reporter.cx.names[declared.name];
        if let Some(condition) = read.condition {
            let message = format!("`{name}` is uninitialized on some paths to this read");
            let warning = reporter.report(&SOMETIMES_UNINITIALIZED, graph, read.site, message);
            warning.map(|warning| warning.label(condition.span, "it is set for only one outcome of this condition"));
        } else if let Some(warning) =
            reporter.report(&UNINITIALIZED, graph, read.site, format!("`{name}` is read before it is set"))
        {
            warning.label(declared.span, "declared here with no initializer");
            if unit.types.components(declared.ty).is_some() {
                warning.suggest("initialize it", [(declared.span.after(), " = 0".to_owned())]);
            }
        }
    }
}
