//! Races on global memory, within and between work-groups.
//!
//! A few work-items of a few groups run with large, unrelated arguments, which keep rows and buffers apart. A race that
//! involves an argument must show again with other ones. A kernel whose barriers order global memory also runs as one
//! whole group on a small problem, in which its loops end.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{ADDRESS_DISTANCE, Runner, Trial, Witnessed};
use crate::analysis::accesses::{Accesses, fence_flag, kind};
use crate::analysis::affine::Atom;
use crate::analysis::arithmetic::{BinaryOp, hash};
use crate::analysis::graph::{AccessKind, Op, Value};
use crate::analysis::guess::{self, Role};
use crate::analysis::run::{Data, Inputs, MOST_WORK_ITEMS, Race, WorkItemId};
use crate::analysis::uniformity::Sources;
use crate::analysis::{Kernel, LaunchFacts, work_items};
use crate::ir::builtin::WorkItem::{GlobalId, GlobalLinearId, GroupId, LocalId, LocalLinearId};
use crate::types::Space;

/// The operations that one run may take for each work-item, and that a run of a whole group may.
const BUDGET_PER_WORK_ITEM: usize = 800;
const GROUP_BUDGET: usize = 400_000;

/// A guess at the arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scale {
    /// Large ones, made from a seed.
    Large(u8),
    /// Small ones, but for those that limit ids.
    Small,
    /// One value for all, in one whole work-group.
    Equal(i64),
}

pub fn find(kernel: &Kernel, facts: &LaunchFacts) -> Vec<Witnessed<Race>> {
    let (function, mut accesses) = (kernel.function, Accesses::new(kernel, Space::Global));
    let is_write = |&access: &_| kind(&function.graph, access) == AccessKind::Write;
    if !function.cfg.is_reducible || !accesses.all.iter().any(is_write) {
        return Vec::new();
    }
    accesses.drop_read_only_objects(kernel);
    let mut runner = Runner::new(kernel, facts, accesses);
    let Some(large) = run_at_best_size(&mut runner) else { return Vec::new() };
    let size = large.inputs.size;
    let mut races = confirmed_races(&mut runner, &large);
    races.extend(runner.directed_races(&races, |runner| inputs(runner, size, Scale::Large(0))));
    if races.is_empty() && exchanges_within_group(&runner) {
        return races_within_group(&mut runner, size);
    }
    races
}

/// Runs at the likeliest size, or else at another at which fewer writes overlap.
fn run_at_best_size(runner: &mut Runner) -> Option<Trial> {
    let (kernel, asks) = (runner.kernel, |queries| runner.kernel.function.dimensions_asked(queries) != 0);
    // A kernel that never asks for an id may be meant for one work-item, or for one work-group.
    let mut sizes = match kernel.function.asks_own_id() {
        true => guess::sizes(kernel, &runner.accesses).iter().map(|guess| guess.size).collect(),
        false => vec![[1; 3]],
    };
    sizes.retain(|size| size.iter().all(|&extent| extent <= MOST_WORK_ITEMS));
    let first = *sizes.first()?;
    if kernel.shape.size.is_some() || !asks(&[LocalId, GroupId, LocalLinearId]) {
        sizes.truncate(1);
    } else {
        let halved = |dimension| [0, 1, 2].map(|it| if it == dimension { first[it] / 2 } else { first[it] });
        sizes.extend((0..3).filter(|&dimension| first[dimension] >= 4).map(halved));
    }
    let mut best = None::<(usize, Trial)>;
    for size in sizes {
        let trial = runner.run(inputs(runner, size, Scale::Large(0)));
        let inconsistencies = trial.trace.races.values().filter(|race| runner.is_inconsistency(race)).count();
        let reaches_all = |old: &Trial| old.trace.races.values().all(|race| trial.has_run(&race.nodes()));
        if best.as_ref().is_none_or(|(least, old)| inconsistencies < *least && reaches_all(old)) {
            best = Some((inconsistencies, trial));
        }
        if matches!(best, Some((0, _))) {
            break;
        }
    }
    best.map(|(_, trial)| trial)
}

fn confirmed_races(runner: &mut Runner, large: &Trial) -> Vec<Witnessed<Race>> {
    if large.trace.races.is_empty() {
        return Vec::new();
    }
    let is_beyond_doubt = |runner: &Runner, race: &Race| {
        runner.accesses.has_data_address(race.later.node) || !runner.depends_on_guess(&race.nodes())
    };
    let mut races: Vec<_> = large.trace.races.values().copied().collect();
    races.retain(|race| {
        is_beyond_doubt(runner, race) || !race.nodes().iter().any(|&it| needs_exact_input(runner.kernel, it))
    });
    for scale in [Scale::Small, Scale::Large(1)] {
        if races.iter().all(|race| is_beyond_doubt(runner, race)) {
            break;
        }
        let other = runner.run(inputs(runner, large.inputs.size, scale));
        let is_unopposed =
            |race: &Race| !other.has_run(&race.nodes()) && race.is_overlap && !runner.has_guessed_address(race);
        races.retain(|race| is_beyond_doubt(runner, race) || other.shows(race) || is_unopposed(race));
    }
    races.iter().map(|race| runner.witnessed(*race, &race.nodes(), large)).collect()
}

/// Whether an address takes an input apart or uses it as a mask, so that a guess at it may mean nothing.
fn needs_exact_input(kernel: &Kernel, access: Value) -> bool {
    use BinaryOp::{AShr, And, LShr, Or, SRem, URem, Xor};
    let graph = &kernel.function.graph;
    graph.is_computed_from(graph[access].operands[0], ADDRESS_DISTANCE, |value| {
        matches!(graph[value].op, Op::Binary(And | Or | Xor | SRem | URem | AShr | LShr) | Op::Opaque(_))
            && kernel.uniformity.of(value).contains(Sources::INPUT)
    })
}

/// Whether a barrier orders global memory, and a buffer that is written is also read at another address.
fn exchanges_within_group(runner: &Runner) -> bool {
    let Kernel { function, forms, .. } = runner.kernel;
    let (graph, mut first_addresses) = (&function.graph, FxHashMap::default());
    let is_elsewhere = |&access: &Value| {
        let pointer = graph[access].operands[0];
        forms[*first_addresses.entry(function.aliases.object(pointer)).or_insert(pointer)] != forms[pointer]
    };
    function.barriers().any(|(_, flags)| flags.is_some_and(|flags| flags & fence_flag(Space::Global) != 0))
        && runner.accesses.all.iter().any(|&access| kind(graph, access).is_read())
        && runner.accesses.all.iter().any(is_elsewhere)
}

/// The races between a read and a write that show on two small problems, in buffers where no writes overlap.
fn races_within_group(runner: &mut Runner, size: [u32; 3]) -> Vec<Witnessed<Race>> {
    if work_items(size) > MOST_WORK_ITEMS {
        return Vec::new();
    }
    let first = runner.run(inputs(runner, size, Scale::Equal(6)));
    if first.trace.races.is_empty() {
        return Vec::new();
    }
    let second = runner.run(inputs(runner, size, Scale::Equal(11)));
    let Kernel { function, forms, uniformity, .. } = runner.kernel;
    // An argument that is added to just one of two addresses may select another part of the buffer.
    let is_offset = |atom| matches!(atom, Atom::Value(it) if uniformity.of(it).contains(Sources::INPUT) && !uniformity.of(it).varies());
    let all = first.trace.races.values().chain(second.trace.races.values());
    let overlapped: FxHashSet<_> = all.filter(|race| race.is_overlap).map(|race| race.object).collect();
    let is_confirmed = |race: &&Race| {
        let [a, b] = race.nodes().map(|access| &forms[function.graph[access].operands[0]]);
        second.shows(race)
            && !overlapped.contains(&race.object)
            && a.plus(-1, b).is_some_and(|distance| !distance.atoms().any(is_offset))
    };
    first.trace.races.values().filter(is_confirmed).map(|race| runner.witnessed(*race, &race.nodes(), &first)).collect()
}

fn inputs(runner: &Runner, size: [u32; 3], scale: Scale) -> Inputs {
    let function = runner.kernel.function;
    let asked = function.dimensions_asked(&[GlobalId, GroupId, GlobalLinearId]);
    let group_counts = [0, 1, 2].map(|dimension| match scale {
        _ if asked >> dimension & 1 == 0 => 1,
        Scale::Large(_) => [62, 26, 14][dimension],
        Scale::Small | Scale::Equal(_) => 2,
    });
    let large = |seed: u8, index: i64| 4099 + 2 * (hash((seed, index)) % 2048) as i64;
    let argument = |index: i64, role: Role| match scale {
        Scale::Large(_) if role.is_shift_count => 12,
        _ if role.is_shift_count => 2,
        _ if role.is_margin() => 1,
        Scale::Large(seed) => large(seed, index),
        Scale::Small if role.limits_ids => 8192 - 256 * (index % 16),
        Scale::Small => role.special_value.unwrap_or(2 + index % 2),
        Scale::Equal(value) => value,
    };
    let (work_items, budget) = match scale {
        Scale::Equal(_) => (WorkItemId::whole_group(size, [0; 3]).collect(), Some(GROUP_BUDGET)),
        _ => (sample(size, group_counts), None),
    };
    Inputs {
        size,
        group_counts,
        budget: budget.unwrap_or(BUDGET_PER_WORK_ITEM * work_items.len()) + function.graph.nodes.len(),
        work_items,
        arguments: runner.roles.arguments(runner.facts, argument),
        uniform_values: match scale {
            Scale::Large(seed) => [-1, -2, -3, -4].map(|index| large(seed, index)),
            Scale::Small => [0, 1, 2, 3],
            Scale::Equal(value) => [value; 4],
        },
        data: Data::Binary,
        goal: None,
        object_sizes: runner.object_sizes(),
    }
}

/// The first and the last work-items of the first row, the next row and the next plane, in neighboring groups.
fn sample(size: [u32; 3], group_counts: [u32; 3]) -> Vec<WorkItemId> {
    let is_sampled = |x: &u32| *x < 3 || x + 2 >= size[0];
    let rows = [[0, 0], [1, 0], [0, 1]].into_iter().filter(|&[y, z]| y < size[1] && z < size[2]);
    let locals: Vec<_> = rows.flat_map(|[y, z]| (0..size[0]).filter(is_sampled).map(move |x| [x, y, z])).collect();
    let neighbors = (0..3).filter(|&it| group_counts[it] > 1).map(|it| [0, 1, 2].map(|other| u32::from(other == it)));
    let groups = [[0; 3]].into_iter().chain(neighbors);
    groups.flat_map(|group| locals.iter().map(move |&local| WorkItemId { local, group })).collect()
}
