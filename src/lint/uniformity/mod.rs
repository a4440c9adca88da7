//! Which values and conditions differ between the work-items of a group.
//!
//! A walk of each function gives every value a [`Dependence`]: the ids and the parameters that it is made from.
//! Assignments replace a variable's dependence, and the end of a branch or loop adds what it had before and what the
//! condition depends on. Loops are walked until nothing changes. Callees come first, and leave a [`Summary`] in
//! terms of their parameters. The members of structs and the [`lanes`] of short vectors are told apart, and the
//! elements of arrays are not. Shared memory is taken to hold one value at one address.

mod dependence;
mod expressions;
mod lanes;
mod statements;

pub use dependence::{Control, Dependence, Sources};

use rustc_hash::FxHashMap;

use super::Program;
use super::call_graph::Facts;
use super::library::Scope;
use crate::base::{Id, OrderedMap};
use crate::hir::{Body, Evaluator, ExprId, FunctionId, LabelId, LocalId, StmtId};
use crate::source::Span;
use crate::types::Type;

/// How often the walk may visit each node of a function, on average.
const VISITS: usize = 32;
/// A larger function with no collective call in it is not walked: its result depends on all its arguments.
const SMALL: usize = 300;

/// A variable has a slot for the whole of it, and then one for each lane if it is a short vector.
const VARIABLE_SLOTS: usize = 1 + lanes::MOST_LANES;

fn slot_of(local: LocalId) -> usize {
    local.index() * VARIABLE_SLOTS
}

#[derive(Default)]
pub struct Summary {
    result: Sources,
    /// For each parameter that points to private memory, what the function leaves there.
    outputs: Vec<Sources>,
    /// What it stores in the members of structs.
    members: Vec<((Type, u32), Sources)>,
    /// For each [`Scope`], a collective call that it makes, by itself or through others.
    collectives: [Option<Span>; 2],
    /// For each [`Scope`], the parameters that decide whether such a call is made, and that call.
    deciders: [Option<(Sources, Span)>; 2],
    pub sites: Vec<Site>,
    /// The stores to global memory whose address and conditions depend on no id.
    pub common_stores: Vec<ExprId>,
}

/// A call that all of a group must make alike, and what decides how each work-item makes it.
pub struct Site {
    pub call: ExprId,
    pub scope: Scope,
    pub control: Control,
    /// Whether `control` is about an argument, and not about reaching the call.
    pub is_argument: bool,
    /// For a call of a helper, the collective call inside.
    pub inner: Span,
}

/// What the summaries are wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interest {
    Sites,
    CommonStores,
}

/// Summarises the kernels that `is_root` picks, and the functions that matter to them.
pub fn analyse(
    whole: Program,
    interest: Interest,
    is_root: impl Fn(FunctionId) -> bool,
) -> FxHashMap<FunctionId, Summary> {
    let mut summaries = FxHashMap::default();
    let mut is_needed = Vec::new();
    for (id, _) in whole.kernels().filter(|&(id, _)| is_root(id)) {
        is_needed.resize(whole.unit.functions.len(), false);
        is_needed[id.index()] = true;
    }
    if is_needed.is_empty() {
        return summaries;
    }
    let mut needed = Vec::new();
    for (id, body) in whole.reached().rev() {
        let matters = body.exprs.len() <= SMALL
            || whole.unit.functions[id].is_kernel()
            || whole.graph.facts(id).contains(Facts::COLLECTIVE);
        if is_needed[id.index()] && matters {
            body.callees.iter().for_each(|callee| is_needed[callee.index()] = true);
            needed.push((id, body));
        }
    }
    for (id, body) in needed.into_iter().rev() {
        // A kernel hands nothing back, so what follows its last collective call decides none.
        let statements = if interest == Interest::Sites && whole.unit.functions[id].is_kernel() {
            whole.statements_through_last(body, Facts::COLLECTIVE)
        } else {
            &body.stmt_lists[body.statements]
        };
        let summary = Walk::new(whole, body, &summaries).run(statements);
        summaries.insert(id, summary);
    }
    summaries
}

/// The conditions under which some work-items have left, by each kind of jump.
#[derive(Clone, Copy, Default)]
struct Exits {
    returned: Control,
    broke: Control,
    continued: Control,
}

struct Walk<'a> {
    whole: Program<'a>,
    body: &'a Body,
    summaries: &'a FxHashMap<FunctionId, Summary>,
    /// [`VARIABLE_SLOTS`] for each variable, then one for each member of a private struct, whichever variable holds it.
    slots: Vec<Dependence>,
    members: FxHashMap<(Type, u32), usize>,
    /// By slot, what is stored through generic pointers. Only a caller knows whether that memory is private.
    generic_stores: FxHashMap<usize, Sources>,
    /// The slots that have been assigned, each with what it held before.
    trail: Vec<(usize, Dependence)>,
    /// The number of variables that have been declared so far.
    declared: usize,
    /// The conditions around the current node.
    conditions: Control,
    exits: Exits,
    /// Whether the last statement was a `return`.
    has_returned: bool,
    /// The `goto`s that some work-items have taken and others not, until they meet again.
    gotos: Vec<(LabelId, Control)>,
    /// The labels that have been passed, each with the condition of a jump back to it.
    labels: FxHashMap<LabelId, Control>,
    sites: OrderedMap<(ExprId, bool, usize), Site>,
    stores: OrderedMap<ExprId, bool>,
    summary: Summary,
    fuel: usize,
}

impl<'a> Walk<'a> {
    fn new(whole: Program<'a>, body: &'a Body, summaries: &'a FxHashMap<FunctionId, Summary>) -> Self {
        let mut slots = vec![Dependence::default(); body.locals.len() * VARIABLE_SLOTS];
        for (index, &parameter) in body.parameters.iter().enumerate() {
            slots[slot_of(parameter)].sources = Sources::parameter(index);
        }
        Self {
            whole,
            body,
            summaries,
            slots,
            members: FxHashMap::default(),
            generic_stores: FxHashMap::default(),
            trail: Vec::new(),
            declared: body.parameters.len(),
            conditions: Control::default(),
            exits: Exits::default(),
            has_returned: false,
            gotos: Vec::new(),
            labels: FxHashMap::default(),
            sites: OrderedMap::default(),
            stores: OrderedMap::default(),
            summary: Summary::default(),
            fuel: VISITS * (body.exprs.len() + body.stmts.len()),
        }
    }

    fn run(mut self, statements: &[StmtId]) -> Summary {
        self.statements(statements);
        if self.labels.values().any(|control| !control.sources().is_empty()) {
            self.exits = Exits::default();
            self.statements(statements);
        }
        let mut summary = self.summary;
        self.generic_stores.into_iter().for_each(|(slot, sources)| self.slots[slot].sources |= sources);
        let members = self.members.into_iter().map(|(member, slot)| (member, self.slots[slot].sources));
        summary.members = members.filter(|(_, sources)| !sources.is_empty()).collect();
        summary.outputs = self.body.parameters.iter().map(|&local| self.slots[slot_of(local)].sources).collect();
        if self.fuel > 0 {
            summary.common_stores = self.stores.into_iter().filter(|store| store.1).map(|store| store.0).collect();
        }
        summary.sites = self.sites.into_values().collect();
        for site in &summary.sites {
            let parameters = site.control.sources() & Sources::PARAMETERS;
            let span = if site.inner == Span::NONE { self.body.exprs[site.call].span } else { site.inner };
            if !parameters.is_empty() {
                summary.deciders[site.scope as usize].get_or_insert((parameters, span)).0 |= parameters;
            }
        }
        summary
    }

    fn evaluator(&self) -> Evaluator<'a> {
        Evaluator { unit: self.whole.unit, body: self.body }
    }

    /// Takes `cost` from the budget, and tells whether to go on.
    #[inline]
    fn spend(&mut self, cost: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(cost);
        self.fuel > 0
    }

    /// What decides whether a work-item is here.
    fn control(&mut self) -> Control {
        self.spend(self.gotos.len());
        let Exits { returned, broke, continued } = self.exits;
        self.gotos.iter().fold(self.conditions | returned | broke | continued, |all, goto| all | goto.1)
    }

    fn set(&mut self, slot: usize, value: Dependence) {
        let value = value | self.exits.continued.dependence;
        self.trail.push((slot, std::mem::replace(&mut self.slots[slot], value)));
    }

    /// Ends a stretch of code that ran only under `condition`, and that began when the trail had `start` entries.
    /// The trail keeps the first entry of each slot.
    fn merge(&mut self, start: usize, condition: Dependence) {
        if self.trail.len() > start && self.spend(self.trail.len() - start) {
            let mut changes = self.trail.split_off(start);
            changes.iter().for_each(|&(slot, before)| self.slots[slot] = self.slots[slot] | before | condition);
            changes.sort_by_key(|change| change.0);
            changes.dedup_by_key(|change| change.0);
            self.trail.extend(changes);
        }
    }
}
