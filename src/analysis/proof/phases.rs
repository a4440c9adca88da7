//! Barrier phases, and the search for two accesses in one phase that may conflict.
//!
//! A phase starts at the kernel's entry or at one execution of a barrier. An access belongs to each phase whose start
//! can reach it without passing another barrier. If all barriers are uniform, concurrent accesses share a phase.

use super::Obstacle;
use super::range::Range;
use crate::analysis::graph::{AccessKind, Value};

pub type Phase = u32;

/// What a write stores, as far as that makes it harmless beside another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stored {
    Constant(i64),
    /// The same for all work-items in this one execution.
    Uniform,
    Other,
}

/// One execution of an access.
pub struct Execution {
    pub node: Value,
    pub kind: AccessKind,
    pub size: u32,
    pub stored: Stored,
    /// The addresses of each work-item. `None` stands for several work-items.
    pub addresses: Vec<(Option<u16>, Range)>,
}

/// An execution by its index, with one of its addresses.
type Entry = (usize, Option<u16>, Range);

pub struct Phases {
    executions: Vec<Execution>,
    /// The executions in each phase.
    members: Vec<Vec<usize>>,
}

impl Phases {
    pub const FIRST: Phase = 0;

    pub fn new() -> Self {
        Self { executions: Vec::new(), members: vec![Vec::new()] }
    }

    pub fn start(&mut self) -> Phase {
        self.members.push(Vec::new());
        self.members.len() as Phase - 1
    }

    pub fn add(&mut self, phases: &[Phase], execution: Execution) {
        phases.iter().for_each(|&phase| self.members[phase as usize].push(self.executions.len()));
        self.executions.push(execution);
    }

    pub fn check(&self, mut budget: usize) -> Result<(), Obstacle> {
        for members in &self.members {
            let entries = |is_wanted: fn(AccessKind) -> bool| {
                let executions = members.iter().filter(move |&&index| is_wanted(self.executions[index].kind));
                executions.flat_map(|&index| self.executions[index].addresses.iter().map(move |it| (index, it.0, it.1)))
            };
            let is_atomic = |kind| matches!(kind, AccessKind::Atomic(_));
            self.compare(entries(|kind| kind == AccessKind::Write).collect(), entries(|_| true), &mut budget)?;
            self.compare(entries(is_atomic).collect(), entries(AccessKind::is_read), &mut budget)?;
        }
        Ok(())
    }

    /// Fails if one of `writes` may conflict with one of `accesses`.
    fn compare(
        &self,
        mut writes: Vec<Entry>,
        accesses: impl Iterator<Item = Entry>,
        budget: &mut usize,
    ) -> Result<(), Obstacle> {
        if writes.is_empty() {
            return Ok(());
        }
        writes.sort_unstable_by_key(|&(index, item, range)| (range.low, index, item));
        let end = |&(index, _, range): &Entry| range.high.saturating_add(self.executions[index].size.into());
        // The furthest byte that any write up to each one reaches.
        let mut reaches: Vec<_> = writes.iter().map(end).collect();
        (1..reaches.len()).for_each(|position| reaches[position] = reaches[position].max(reaches[position - 1]));
        for access in accesses {
            let count = writes.partition_point(|write| write.2.low < end(&access));
            *budget = budget.checked_sub(1).ok_or(Obstacle::Budget)?;
            for position in (0..count).rev().take_while(|&position| reaches[position] > access.2.low) {
                *budget = budget.checked_sub(1).ok_or(Obstacle::Budget)?;
                if self.may_conflict(writes[position], access) {
                    let [first, second] = [writes[position].0.min(access.0), writes[position].0.max(access.0)];
                    return Err(Obstacle::Overlap([first, second].map(|index| self.executions[index].node)));
                }
            }
        }
        Ok(())
    }

    fn may_conflict(&self, (i, first, x): Entry, (j, second, y): Entry) -> bool {
        let (a, b) = (&self.executions[i], &self.executions[j]);
        let is_one_value = a.stored == b.stored
            && (matches!(a.stored, Stored::Constant(_)) || a.stored == Stored::Uniform && i == j)
            && (a.size, x.single()) == (b.size, Some(y.low))
            && x == y;
        (first.is_none() || first != second) && !is_one_value && x.overlaps(a.size, y, b.size)
    }
}
