//! A store to global memory that every work-item makes to the same address.

use super::reporter::Reporter;
use crate::analysis::Kernel;
use crate::analysis::graph::AccessKind;
use crate::lint::rules::SAME_ADDRESS_WRITE;
use crate::types::Space;

pub fn check(reporter: &mut Reporter, kernel: &Kernel) {
    let (function, graph) = (kernel.function, &kernel.function.graph);
    for (value, access) in graph.accesses().filter(|_| kernel.shape.dimensions != 0) {
        let node = &graph[value];
        let sources =
            kernel.uniformity.at(function, node.operands[0], node.block) | kernel.uniformity.control(node.block);
        if access.kind == AccessKind::Write
            && function.aliases.space(graph, value) == Space::Global
            && !sources.varies()
        {
            let message = "every work-item of a work-group writes this address".to_owned();
            if let Some(warning) = reporter.report(&SAME_ADDRESS_WRITE, graph, node.site, message) {
                warning.note("neither the address nor a condition around it depends on the work-item");
                warning.help("let one work-item write it, or use an atomic operation");
            }
        }
    }
}
