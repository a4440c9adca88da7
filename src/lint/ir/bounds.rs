//! An index that a loop, a guard or the work-group size lets out of its array.

use super::reporter::{Reporter, variable};
use crate::analysis::affine::Forms;
use crate::analysis::{Function, bounds};
use crate::lint::rules::ARRAY_BOUNDS;
use crate::lint::side_of_array;

pub fn check(reporter: &mut Reporter, function: &Function, forms: &Forms, size: Option<[u32; 3]>) {
    let graph = &function.graph;
    for found in bounds::find(function, forms, size) {
        let declared = found.object.and_then(|object| variable(reporter.unit, graph, object));
        let array = declared.map_or("its array".into(), |declared| format!("`{}`", &reporter.cx.names[declared.name]));
        let side = side_of_array(found.index.into());
        let caption = match declared {
            Some(declared) => format!(
                "this can reach {}",
                declared.element(reporter.cx, reporter.unit, found.index.saturating_mul(found.scale))
            ),
            None => format!("a subscript here can be {}, in an array of {}", found.index, found.length),
        };
        if let Some(warning) =
            reporter.report(&ARRAY_BOUNDS, graph, graph[found.access].site, format!("index can be {side} of {array}"))
        {
            warning.caption(caption);
            declared.map(|declared| warning.label(declared.span, "declared here"));
        }
    }
}
