//! Races on global memory, within and between work-groups.
//!
//! A few work-items of a few groups run with large, distinct arguments, which keep rows and buffers apart. A race that
//! involves an argument must show again with small ones.

use super::{Runner, Witnessed};
use crate::analysis::accesses::{Accesses, kind};
use crate::analysis::arithmetic::BinaryOp;
use crate::analysis::graph::{AccessKind, Op, Value};
use crate::analysis::guess::{self, Role};
use crate::analysis::run::{Data, Inputs, MOST_WORK_ITEMS, Race, WorkItemId};
use crate::analysis::uniformity::Sources;
use crate::analysis::{Kernel, LaunchFacts};
use crate::ir::builtin::WorkItem::{GlobalId, GlobalLinearId, GroupId, LocalId, LocalLinearId};
use crate::types::Space;

/// The operations that one run may take for each work-item.
const BUDGET_PER_WORK_ITEM: usize = 800;

pub fn find(kernel: &Kernel, facts: &LaunchFacts) -> Vec<Witnessed<Race>> {
    let (function, accesses) = (kernel.function, Accesses::new(kernel, Space::Global));
    let is_write = |&access: &_| kind(&function.graph, access) == AccessKind::Write;
    if !function.cfg.is_reducible || !accesses.all.iter().any(is_write) {
        return Vec::new();
    }
    // A kernel that never asks for an id may be meant for one work-item, or for one work-group.
    let has_work_items = function.dimensions_asked(&[LocalId, GlobalId, LocalLinearId, GlobalLinearId]) != 0;
    let size = guess::sizes(kernel, &accesses).first().filter(|_| has_work_items).map_or([1; 3], |guess| guess.size);
    if size.iter().any(|&extent| extent > MOST_WORK_ITEMS) {
        return Vec::new();
    }
    let group_dimensions = function.dimensions_asked(&[GlobalId, GroupId, GlobalLinearId]);
    let mut runner = Runner::new(kernel, facts, accesses);
    let mut races = compare_runs(&mut runner, size, group_dimensions);
    races.extend(runner.steered_races(&races, |runner| inputs(runner, size, group_dimensions, false)));
    races
}

fn compare_runs(runner: &mut Runner, size: [u32; 3], group_dimensions: u8) -> Vec<Witnessed<Race>> {
    let large = runner.run(inputs(runner, size, group_dimensions, false));
    if large.trace.races.is_empty() {
        return Vec::new();
    }
    let (kernel, small) = (runner.kernel, runner.run(inputs(runner, size, group_dimensions, true)));
    let is_confirmed = |race: &Race| {
        let is_beyond_doubt =
            runner.accesses.has_data_address(race.later.node) || !runner.depends_on_guess(&race.nodes());
        let is_unopposed = !small.has_run(&race.nodes()) && race.is_overlap && !runner.has_guessed_address(race);
        is_beyond_doubt
            || (small.shows(race) || is_unopposed) && !race.nodes().iter().any(|&it| needs_exact_input(kernel, it))
    };
    let confirmed = large.trace.races.iter().filter(|race| is_confirmed(race));
    confirmed.map(|race| runner.witnessed(*race, &race.nodes(), &large)).collect()
}

/// Whether an address takes an input apart or uses it as a mask, so that a guess at it may mean nothing.
fn needs_exact_input(kernel: &Kernel, access: Value) -> bool {
    use BinaryOp::{AShr, And, LShr, Or, SRem, URem, Xor};
    const DISTANCE: usize = 96;
    let graph = &kernel.function.graph;
    graph.is_computed_from(graph[access].operands[0], DISTANCE, |value| {
        matches!(graph[value].op, Op::Binary(And | Or | Xor | SRem | URem | AShr | LShr) | Op::Opaque(_))
            && kernel.uniformity.of(value).contains(Sources::INPUT)
    })
}

fn inputs(runner: &Runner, size: [u32; 3], group_dimensions: u8, is_small: bool) -> Inputs {
    let group_counts = [0, 1, 2].map(|dimension| match group_dimensions >> dimension & 1 {
        0 => 1,
        _ if is_small => 2,
        _ => [62, 26, 14][dimension],
    });
    let neighbours = (0..3).filter(|&it| group_counts[it] > 1).map(|it| [0, 1, 2].map(|other| u32::from(other == it)));
    // The first and the last work-items of a row, and the first of the next row and plane.
    let is_sampled = |x: &u32| *x < 3 || x + 2 >= size[0];
    let rows = [[0, 0], [1, 0], [0, 1]].into_iter().filter(|&[y, z]| y < size[1] && z < size[2]);
    let locals: Vec<_> = rows.flat_map(|[y, z]| (0..size[0]).filter(is_sampled).map(move |x| [x, y, z])).collect();
    let groups = [[0; 3]].into_iter().chain(neighbours);
    let work_items: Vec<_> =
        groups.flat_map(|group| locals.iter().map(move |&local| WorkItemId { local, group })).collect();
    let argument = |index: i64, role: Role| match role {
        Role { is_shift_count: true, .. } => {
            if is_small {
                2
            } else {
                12
            }
        }
        Role { limits_ids: false, special_value, .. } if is_small => special_value.unwrap_or(2 + index % 2),
        _ if is_small => 8192 - 256 * (index % 16),
        _ => 4099 + 262 * index,
    };
    Inputs {
        size,
        group_counts,
        budget: BUDGET_PER_WORK_ITEM * work_items.len() + runner.kernel.function.graph.nodes.len(),
        work_items,
        arguments: runner.roles.arguments(runner.facts, argument),
        uniform_values: if is_small { [0, 1, 2, 3] } else { [3001, 5003, 7001, 9001] },
        data: Data::Binary,
        goal: None,
        object_sizes: runner.object_sizes(),
    }
}
