//! Finds races and faults with witnesses, by running a kernel under several guesses at its launch.
//!
//! What shows only under an unlikely guess is dropped. [`local`] runs one whole work-group, and [`global`] a few
//! work-items of several.

pub mod global;
pub mod local;

use rustc_hash::{FxHashMap, FxHashSet};

use super::accesses::Accesses;
use super::graph::{Declaration, ObjectId, Value};
use super::guess::Roles;
use super::run::{self, Inputs, Race, Trace};
use super::slice::{Slice, StoredValues};
use super::uniformity::Sources;
use super::{Kernel, LaunchFacts};
use crate::base::Id;
use crate::types::Space;

/// How many nodes are searched for what an address is made of.
const ADDRESS_DISTANCE: usize = 96;

/// A finding, with the launch that showed it.
#[derive(Clone)]
pub struct Witnessed<T> {
    pub found: T,
    pub size: [u32; 3],
    /// The indices and values of the guessed arguments, if the finding depends on any.
    pub arguments: Vec<(u32, i64)>,
}

/// One run.
struct Trial {
    inputs: Inputs,
    trace: Trace,
    /// Both accesses of each race with its object, and whether one of their races is an overlap.
    racing: FxHashMap<(ObjectId, Value), bool>,
}

/// What the runs of one kernel on one address space share.
struct Runner<'a> {
    kernel: &'a Kernel<'a>,
    facts: &'a LaunchFacts,
    accesses: Accesses,
    slice: Slice,
    roles: Roles,
    /// Of all runs so far.
    cost: usize,
}

impl<'a> Runner<'a> {
    fn new(kernel: &'a Kernel<'a>, facts: &'a LaunchFacts, accesses: Accesses) -> Self {
        let slice = Slice::new(kernel, &accesses, StoredValues::Needed);
        Self { kernel, facts, accesses, slice, roles: Roles::new(kernel), cost: 0 }
    }

    fn object_sizes(&self) -> Vec<Option<u64>> {
        let objects = self.kernel.function.graph.objects.values().iter();
        let sizes = objects.map(|object| match object.declaration {
            Declaration::Parameter(index) if object.space == Space::Local => {
                self.facts.local_sizes.get(&index).copied()
            }
            _ => object.size,
        });
        sizes.collect()
    }

    /// Stored values are computed only once a conflict between two writes calls for them.
    fn run(&mut self, inputs: Inputs) -> Trial {
        let trace = run::run(self.kernel, &self.accesses, &self.slice, &inputs);
        self.cost += trace.cost;
        if trace.lacks_values && self.slice.stored_values != StoredValues::All {
            self.slice = Slice::new(self.kernel, &self.accesses, StoredValues::All);
            return self.run(inputs);
        }
        Trial::new(inputs, trace)
    }

    /// Races of the updates of one common address that few invented data lead to, as in `if (hit) count++`.
    fn directed_races(&mut self, known: &[Witnessed<Race>], inputs: impl Fn(&Self) -> Inputs) -> Vec<Witnessed<Race>> {
        const MOST_GOALS: usize = 3;
        let racing_updates: FxHashSet<_> =
            known.iter().filter_map(|race| self.accesses[race.found.later.node].update).collect();
        let is_goal = |&access: &Value| {
            let facts = self.accesses[access];
            facts.update == Some(access)
                && facts.control.contains(Sources::DATA)
                && !facts.address.varies()
                && !racing_updates.contains(&access)
        };
        let goals: Vec<_> = self.accesses.all.iter().copied().filter(is_goal).take(MOST_GOALS).collect();
        let direct = |goal: Value| {
            let trial = self.run(Inputs { goal: Some(self.kernel.function.graph[goal].block), ..inputs(self) });
            let is_lost_update = |race: &&Race| race.nodes().iter().all(|&it| self.accesses[it].update == Some(goal));
            trial.trace.races.values().find(is_lost_update).map(|race| self.witnessed(*race, &[], &trial))
        };
        goals.into_iter().filter_map(direct).collect()
    }

    /// Whether a race may be due to a group that is too large for the kernel's layout of memory.
    fn is_inconsistency(&self, race: &Race) -> bool {
        let is_by_id = |&it: &Value| self.accesses[it].address.varies() && !self.accesses.has_data_address(it);
        race.is_overlap && race.nodes().iter().any(is_by_id)
    }

    fn has_guessed_address(&self, race: &Race) -> bool {
        race.nodes().iter().any(|&node| self.accesses[node].address.contains(Sources::INPUT))
    }

    fn depends_on_guess(&self, nodes: &[Value]) -> bool {
        nodes.iter().any(|&node| self.accesses[node].sources().contains(Sources::INPUT))
    }

    fn witnessed<T>(&self, found: T, nodes: &[Value], trial: &Trial) -> Witnessed<T> {
        let mut arguments = self.roles.guessed(self.facts, &trial.inputs.arguments);
        let is_used = |index| self.roles.value(index).is_some_and(|value| self.slice.uses(value));
        arguments.retain(|&(index, _)| self.depends_on_guess(nodes) && is_used(index));
        Witnessed { found, size: trial.inputs.size, arguments }
    }
}

impl Race {
    pub fn nodes(&self) -> [Value; 2] {
        [self.earlier.node, self.later.node]
    }
}

impl Trial {
    fn new(inputs: Inputs, trace: Trace) -> Self {
        let mut racing = FxHashMap::default();
        for race in trace.races.values() {
            for node in race.nodes() {
                *racing.entry((race.object, node)).or_default() |= race.is_overlap;
            }
        }
        Self { inputs, trace, racing }
    }

    fn has_run(&self, nodes: &[Value]) -> bool {
        nodes.iter().all(|node| self.trace.has_run[node.index()])
    }

    /// Whether it has a race that the same barrier would probably end.
    fn shows(&self, race: &Race) -> bool {
        self.racing.get(&(race.object, race.later.node)).is_some_and(|&is_overlap| is_overlap || !race.is_overlap)
    }
}
