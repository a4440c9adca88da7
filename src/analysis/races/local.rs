//! Races, out-of-bounds accesses and reads of unwritten elements in local memory.
//!
//! A wrong guess at the launch shows as an inconsistency: an access outside an array, a read of what nobody wrote, or writes
//! that overlap. So sizes are tried until one fits, and the findings are those of the size that fits best. At each
//! size, an inconsistency that some guess at the arguments avoids is blamed on the other guesses.

use rustc_hash::FxHashSet;

use super::{ADDRESS_DISTANCE, Runner, Trial, Witnessed};
use crate::analysis::accesses::Accesses;
use crate::analysis::affine::Atom;
use crate::analysis::arithmetic::BinaryOp::{AShr, And, LShr, SDiv, SRem, UDiv, URem};
use crate::analysis::graph::{AccessKind, ObjectId, Op, Value};
use crate::analysis::guess::{self, Role};
use crate::analysis::run::{Data, Fault, FaultKind, Inputs, MOST_WORK_ITEMS, Race, WARP_SIZE, WorkItemId};
use crate::analysis::uniformity::Sources;
use crate::analysis::{Kernel, LaunchFacts, work_items};
use crate::ir::builtin::WorkItem::{GlobalId, GroupId, LocalId};
use crate::types::Space;

/// The operations that each work-item may take in a run, that the whole run may, and that all runs of a kernel may.
const BUDGET_PER_WORK_ITEM: usize = 4_000;
const RUN_BUDGET: usize = 500_000;
const TOTAL_BUDGET: usize = 2_000_000;

#[derive(Default)]
pub struct Findings {
    pub races: Vec<Witnessed<Race>>,
    pub faults: Vec<Witnessed<Fault>>,
    /// Whether the kernel is written for devices that run each warp in lock step.
    pub counts_on_warps: bool,
}

/// A guess at the arguments, relative to the size of the work-group.
#[derive(Clone, Copy, PartialEq, Eq, strum::VariantArray)]
enum Scale {
    /// The second of four work-groups, with several tiles to go through.
    SeveralTiles,
    /// The same with small margins, for a kernel that has any.
    Interior,
    /// The only work-group, with one element for each work-item, or two.
    OneEach,
    TwoEach,
    /// Fewer elements than work-items.
    Few,
}

/// The result of the runs at one size.
struct Evaluation {
    size: [u32; 3],
    findings: Findings,
    inconsistencies: usize,
    /// How many accesses no run has reached.
    unreached: usize,
    is_implied: bool,
}

pub fn find(kernel: &Kernel, facts: &LaunchFacts) -> Findings {
    let (function, mut accesses) = (kernel.function, Accesses::new(kernel, Space::Local));
    let graph = &function.graph;
    // A kernel that shows no sign of its group may be meant for one work-item.
    let is_parallel = function.has_barrier
        || function.asks_own_id() && (kernel.shape.size.is_some() || !is_scratch_space(kernel, &accesses));
    if !function.cfg.is_reducible || !is_parallel || !graph.has_local_memory() || accesses.all.is_empty() {
        return Findings::default();
    }
    accesses.drop_late_lookups(kernel);
    let mut sizes = guess::sizes(kernel, &accesses);
    sizes.retain(|guess| work_items(guess.size) <= MOST_WORK_ITEMS);
    let (mut runner, mut best) = (Runner::new(kernel, facts, accesses), None::<Evaluation>);
    for (tried, guess) in sizes.iter().enumerate() {
        let Some(new) = evaluate(&mut runner, guess.size, guess.is_implied) else {
            // A size that was not tried might have fitted.
            let mut findings = best.map(|best| best.findings).unwrap_or_default();
            findings.races.retain(|race| !runner.is_inconsistency(&race.found));
            findings.faults.retain(|fault| fault.found.is_unconditional);
            return findings;
        };
        let better = match best.take() {
            Some(old) if old.rank() < new.rank() => old,
            Some(old) if old.rank() == new.rank() => old.confirmed_by(&new),
            _ => new,
        };
        let chosen = best.insert(better);
        let is_doubtful = chosen.unreached > 0 && tried == 0 && runner.cost < RUN_BUDGET / 4
            || !chosen.is_implied && !chosen.findings.races.is_empty();
        if chosen.inconsistencies == 0 && !is_doubtful {
            break;
        }
    }
    let Some(mut best) = best else { return Findings::default() };
    let overruns = best.findings.faults.iter().any(|fault| fault.found.kind == FaultKind::OutOfBounds);
    if overruns && kernel.shape.size.is_none() && best.size[1..] != [1, 1] {
        let row = evaluate(&mut runner, guess::single_row(kernel), false);
        best = row.filter(|row| row.rank() == (0, 0)).unwrap_or(best);
    }
    let Evaluation { mut findings, size, .. } = best;
    drop_guessed_overruns(&mut runner, size, &mut findings.faults);
    findings.races.extend(runner.directed_races(&findings.races, |runner| inputs(runner, size, Scale::SeveralTiles)));
    findings
}

/// A count that is an argument may be less than every guess, so an overrun must also show with counts of 1.
fn drop_guessed_overruns(runner: &mut Runner, size: [u32; 3], faults: &mut Vec<Witnessed<Fault>>) {
    let is_guessed =
        |fault: &Witnessed<Fault>| fault.found.kind == FaultKind::OutOfBounds && !fault.arguments.is_empty();
    if faults.iter().any(is_guessed) {
        let usual = inputs(runner, size, Scale::OneEach);
        let least = |index, role: Role| if role.limits_ids { usual.arguments[index as usize] } else { 1 };
        let trials = [runner.run(Inputs { arguments: runner.roles.arguments(runner.facts, least), ..usual })];
        faults.retain(|fault| !is_guessed(fault) || always_faults(&trials, &fault.found));
    }
}

/// Whether local memory only holds large arrays that are filled and used with no regard to the work-item.
fn is_scratch_space(kernel: &Kernel, accesses: &Accesses) -> bool {
    const LARGE: u64 = 256;
    let graph = &kernel.function.graph;
    let is_by_id = |&access: &Value| {
        let is_id = |value: Value| matches!(graph[value].op, Op::Query(_)) && kernel.uniformity.of(value).varies();
        graph.is_computed_from(graph[access].operands[0], ADDRESS_DISTANCE, is_id)
    };
    let is_fill = |&access: &Value| {
        !accesses[access].address.varies() && graph.access(access).is_some_and(|it| it.kind == AccessKind::Write)
    };
    let selects_by_id = graph.values().any(|value| {
        matches!(graph[value].op, Op::Binary(op) if op.is_comparison())
            && graph.is_computed_from(value, 8, |it| graph[it].op == Op::Query(LocalId))
    });
    graph.objects.values().iter().all(|object| object.space != Space::Local || object.size >= Some(LARGE))
        && !selects_by_id
        && !accesses.all.iter().any(is_by_id)
        && accesses.all.iter().any(is_fill)
}

impl Evaluation {
    fn rank(&self) -> (usize, usize) {
        (self.inconsistencies, self.unreached)
    }

    /// Keeps the races on objects that also have one at another size, unless the code implies this size.
    fn confirmed_by(mut self, other: &Self) -> Self {
        if !std::mem::replace(&mut self.is_implied, true) {
            let racy: FxHashSet<_> = other.findings.races.iter().map(|race| race.found.object).collect();
            self.findings.races.retain(|race| racy.contains(&race.found.object));
        }
        self
    }
}

/// Fails if the budget runs out.
fn evaluate(runner: &mut Runner, size: [u32; 3], is_implied: bool) -> Option<Evaluation> {
    let mut trials = Vec::new();
    for &scale in <Scale as strum::VariantArray>::VARIANTS {
        if scale == Scale::Interior && !runner.roles.has_margin() {
            continue;
        }
        if runner.cost > TOTAL_BUDGET {
            return None;
        }
        let trial = trials.push_mut(runner.run(inputs(runner, size, scale)));
        let facts = || runner.accesses.all.iter().map(|&access| runner.accesses[access]);
        let is_clean = trial.trace.races.is_empty() && trial.trace.faults.values().all(|fault| !fault.is_certain);
        let fits = trial.trace.faults.is_empty() || !facts().any(|it| it.address.contains(Sources::INPUT));
        let is_complete =
            fits && runner.accesses.all.iter().all(|&it| runner.accesses.is_inexact(it) || trial.has_run(&[it]));
        let is_fixed = !facts().any(|it| it.sources().intersects(Sources::INPUT | Sources::GROUP | Sources::DATA));
        let is_exhausted = trial.trace.cost >= trial.inputs.budget;
        if is_fixed || is_clean && (is_complete || is_exhausted) {
            break;
        }
    }
    let (runner, trials) = (&*runner, &trials[..]);
    let mut findings = Findings { counts_on_warps: counts_on_warps(runner.kernel, trials), ..Findings::default() };
    let inconsistent = [false, true].map(|is_guessed| inconsistent_objects(runner, trials, is_guessed));
    let (mut known_faults, mut known_races) = (FxHashSet::default(), FxHashSet::default());
    for (index, trial) in trials.iter().enumerate() {
        // One guess alone does not show that an address made of it is wrong.
        let is_repeated = |fault: &Fault| {
            fault.is_unconditional
                || !runner.accesses[fault.access].address.contains(Sources::INPUT)
                || trials.iter().filter(|trial| trial.has_run(&[fault.access])).count() > 1
        };
        let faults = trial.trace.faults.values().filter(|fault| fault.is_certain && is_repeated(fault));
        for fault in faults.filter(|fault| always_faults(trials, fault)) {
            if known_faults.insert((fault.kind, fault.object)) {
                findings.faults.push(runner.witnessed(*fault, &[fault.access], trial));
            }
        }
        for race in trial.trace.races.values().filter(|race| is_confirmed(runner, trials, &inconsistent, index, race)) {
            if known_races.insert(race.later.node) {
                findings.races.push(runner.witnessed(*race, &race.nodes(), trial));
            }
        }
    }
    let overlaps = findings.races.iter().filter(|race| runner.is_inconsistency(&race.found)).count();
    let is_unreached =
        |&&access: &&_| !runner.accesses.is_inexact(access) && !trials.iter().any(|it| it.has_run(&[access]));
    let unreached = runner.accesses.all.iter().filter(is_unreached).count();
    let has_redundant_writes =
        !findings.races.is_empty() && trials.iter().all(|trial| trial.trace.has_redundant_writes);
    let faults = findings.faults.iter().filter(|fault| !fault.found.is_unconditional).count();
    // In a group that is too small, the writes that a read needs may be among the unreached.
    let lacks_writer = |fault: &Fault| {
        fault.kind == FaultKind::Unwritten
            && !runner.accesses.depends_on_data(fault.access)
            && always_faults(trials, fault)
    };
    let lacks_writer = unreached > 0 && findings.faults.is_empty() && trials[0].trace.faults.values().any(lacks_writer);
    Some(Evaluation {
        size,
        inconsistencies: faults + overlaps + usize::from(has_redundant_writes) + usize::from(lacks_writer),
        findings,
        unreached,
        is_implied,
    })
}

fn always_faults(trials: &[Trial], fault: &Fault) -> bool {
    let shows = |trial: &Trial| trial.trace.faults.contains_key(&(fault.kind, fault.access));
    trials.iter().filter(|trial| trial.has_run(&[fault.access])).all(shows)
}

type ObjectsByRun = Vec<FxHashSet<ObjectId>>;

/// For each run, the objects that its arguments suit less well than those of another run.
///
/// A read of an unwritten element counts against a run only for a race whose address `is_guessed`.
fn inconsistent_objects(runner: &Runner, trials: &[Trial], is_guessed: bool) -> ObjectsByRun {
    let is_own = |fault: &&Fault| {
        !runner.accesses.depends_on_data(fault.access)
            && (is_guessed || fault.kind == FaultKind::OutOfBounds)
            && !always_faults(trials, fault)
    };
    let with_own_faults = |trial: &Trial| trial.trace.faults.values().filter(is_own).map(|it| it.object).collect();
    let faulty: ObjectsByRun = trials.iter().map(with_own_faults).collect();
    // An overlap is not the guess's doing if all runs have it, or all those without faults of their own.
    let is_general = |overlap: &Race| {
        let reaching = || trials.iter().zip(&faulty).filter(|(trial, _)| trial.has_run(&overlap.nodes()));
        let faultless = || reaching().filter(|(_, faulty)| !faulty.contains(&overlap.object));
        reaching().all(|(trial, _)| trial.shows(overlap))
            || faultless().count() > 1 && faultless().all(|(trial, _)| trial.shows(overlap))
    };
    let of_trial = |(trial, faulty): (&Trial, &FxHashSet<_>)| {
        let own_overlaps = trial.trace.races.values().filter(|race| runner.is_inconsistency(race) && !is_general(race));
        own_overlaps.map(|race| race.object).chain(faulty.iter().copied()).collect()
    };
    trials.iter().zip(&faulty).map(of_trial).collect()
}

/// `race` is from the run at `index`. `inconsistent` has the objects for exact addresses, and for guessed ones.
fn is_confirmed(
    runner: &Runner,
    trials: &[Trial],
    inconsistent: &[ObjectsByRun; 2],
    index: usize,
    race: &Race,
) -> bool {
    if !runner.depends_on_guess(&race.nodes()) {
        return true;
    }
    let is_guessed = runner.has_guessed_address(race);
    let fits = |index: usize| !inconsistent[usize::from(is_guessed)][index].contains(&race.object);
    let peers = trials.iter().enumerate().filter(|&(peer, trial)| trial.has_run(&race.nodes()) && fits(peer));
    let (showing, silent): (Vec<_>, Vec<_>) = peers.partition(|(_, trial)| trial.shows(race));
    fits(index) && (!is_guessed || showing.len() >= silent.len())
}

/// Whether a kernel splits its ids by the size of a warp, and has no barrier that only a warp would need.
fn counts_on_warps(kernel: &Kernel, trials: &[Trial]) -> bool {
    let (graph, size) = (&kernel.function.graph, i64::from(WARP_SIZE));
    let splits = |value| {
        let (Op::Binary(op), &[id, by]) = (graph.nodes[value].op, &graph.nodes[value].operands[..]) else {
            return false;
        };
        let wanted = match op {
            And => size - 1,
            SDiv | UDiv | SRem | URem => size,
            AShr | LShr => size.ilog2().into(),
            _ => return false,
        };
        let (form, is_data) = (&kernel.forms[id], kernel.uniformity.of(id).contains(Sources::DATA));
        graph.constant(by) == Some(wanted) && form.constant == 0 && form.coefficient(Atom::LocalId(0)) == 1 && !is_data
    };
    trials.iter().all(|trial| trial.inputs.work_items.len() > WARP_SIZE.into() && !trial.trace.orders_within_warp)
        && graph.values().any(splits)
}

fn inputs(runner: &Runner, size: [u32; 3], scale: Scale) -> Inputs {
    let (width, count) = (i64::from(*size.iter().find(|&&extent| extent > 1).unwrap_or(&1)), work_items(size));
    let asked = runner.kernel.function.dimensions_asked(&[GlobalId, GroupId]) | 1;
    let has_tiles = matches!(scale, Scale::SeveralTiles | Scale::Interior);
    let group = [0, 1, 2].map(|dimension| u32::from(has_tiles && asked >> dimension & 1 != 0));
    let (tiles, log) = (8 * i64::from(count), i64::from(count.ilog2()));
    let argument = |index: i64, role: Role| match (scale, role.is_shift_count) {
        (Scale::Interior, _) if role.is_margin() => 1,
        (Scale::SeveralTiles | Scale::Interior, true) => 3,
        (Scale::SeveralTiles | Scale::Interior, false) => tiles,
        (Scale::OneEach, true) => log,
        (Scale::OneEach, false) => role.special_value.filter(|_| !role.limits_ids).unwrap_or(width),
        (Scale::TwoEach, true) => log + 1,
        (Scale::TwoEach, false) => 2 * width,
        (Scale::Few, _) => role.special_value.filter(|&value| value != 0).unwrap_or(4 + index % 2 * 2),
    };
    Inputs {
        size,
        group_counts: group.map(|id| 1 + 3 * id),
        work_items: WorkItemId::whole_group(size, group).collect(),
        arguments: runner.roles.arguments(runner.facts, argument),
        uniform_values: match scale {
            Scale::SeveralTiles | Scale::Interior => [1, 2, 3, 4].map(|factor| factor * i64::from(count)),
            Scale::OneEach => [width; 4],
            Scale::TwoEach => [0, 1, 2 * width, 2 * width],
            Scale::Few => [0, 1, 2, 3],
        },
        data: if scale == Scale::OneEach { Data::Mixed } else { Data::Binary },
        object_sizes: runner.object_sizes(),
        goal: None,
        budget: RUN_BUDGET.min(BUDGET_PER_WORK_ITEM * count.max(32) as usize),
    }
}
