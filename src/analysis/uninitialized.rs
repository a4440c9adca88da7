//! Reads of private variables that no write reaches.
//!
//! From each read, a backward search looks for a write to the same bytes, and stops at the declaration. A write that
//! the read dominates does not count, as the read has already run once without it. Passing the variable's address to
//! anything unknown counts as a write.

use std::ops::Range;

use super::alias::Aliases;
use super::cfg::Cfg;
use super::graph::{AccessKind, BlockId, Graph, ObjectId, Site, Value};
use crate::base::{Groups, Id};

/// The number of steps for each node of the graph, and for any graph.
const STEPS_PER_NODE: usize = 64;
const LEAST_STEPS: usize = 10_000;

pub struct UninitializedRead {
    pub object: ObjectId,
    pub site: Site,
    /// The condition with which control bypasses the writes, if other paths do have one.
    pub condition: Option<Site>,
}

/// A block, and an index into its nodes. The phis have index 0, and the other nodes start at 1.
type Position = (BlockId, usize);

/// The first uninitialized read of each variable. With `includes_partial`, also a read that one branch alone leaves
/// uninitialized.
pub fn find(graph: &Graph, cfg: &Cfg, aliases: &Aliases, includes_partial: bool) -> Vec<UninitializedRead> {
    let mut positions = vec![(BlockId::new(0), 0); graph.nodes.len()];
    for (id, block) in graph.blocks.iter() {
        block.phis.iter().for_each(|phi| positions[phi.index()] = (id, 0));
        block.nodes.iter().zip(1..).for_each(|(value, index)| positions[value.index()] = (id, index));
    }
    let accesses = graph.accesses().filter_map(|(value, _)| Some((aliases.object(graph[value].operands[0])?, value)));
    let uses: Vec<_> = accesses.map(|(object, value)| (object.index() as u32, value)).collect();
    let uses = Groups::new(graph.objects.len(), &uses);
    let escapes: Vec<_> = aliases.escapes.iter().map(|&(object, value)| (object.index() as u32, value)).collect();
    let escapes = Groups::new(graph.objects.len(), &escapes);
    let mut search = Search {
        graph,
        cfg,
        declaration: (BlockId::new(0), 0),
        writes: Vec::new(),
        visited: vec![0; graph.blocks.len()],
        searches: 0,
        steps: LEAST_STEPS + STEPS_PER_NODE * graph.nodes.len(),
    };
    let mut found = Vec::new();
    for object in graph.objects.ids() {
        let kind = |value: Value| graph.access(value).map(|access| access.kind);
        let of_kind =
            |wanted| uses[object.index() as u32].iter().copied().filter(move |&value| kind(value) == Some(wanted));
        let Some(declaration) = of_kind(AccessKind::Declare).next() else { continue };
        search.declaration = positions[declaration.index()];
        let mut writes: Vec<_> =
            of_kind(AccessKind::Write).map(|it| (positions[it.index()], Aliases::extent(graph, it))).collect();
        writes.extend(escapes[object.index() as u32].iter().map(|it| (positions[it.index()], i64::MIN..i64::MAX)));
        writes.sort_unstable_by_key(|&(position, _)| position);
        let size = graph.objects[object].size.unwrap_or(0) as i64;
        let classify = |read: Value| {
            let (position, extent) = (positions[read.index()], Aliases::extent(graph, read));
            // Reading outside of the variable is another mistake.
            if extent.start >= size || extent.end <= 0 {
                return None;
            }
            search.select_writes(&writes, &extent, position)?;
            let condition = match search.is_written_before(position) {
                false => None,
                true if includes_partial && extent == (0..size) => Some(search.bypassing_condition(position)?),
                true => return None,
            };
            Some(UninitializedRead { object, site: graph[read].site, condition })
        };
        found.extend(of_kind(AccessKind::Read).find_map(classify));
    }
    found
}

struct Search<'a> {
    graph: &'a Graph,
    cfg: &'a Cfg,
    declaration: Position,
    /// The writes that may initialize the bytes in question, in order.
    writes: Vec<Position>,
    /// For each block, the number of the last search that entered it.
    visited: Vec<u32>,
    searches: u32,
    /// When these run out, everything counts as written.
    steps: usize,
}

impl Search<'_> {
    fn precedes(&self, a: Position, b: Position) -> bool {
        if a.0 == b.0 { a.1 < b.1 } else { self.cfg.dominates(a.0, b.0) }
    }

    /// Fails if one of them is on every path to the read.
    fn select_writes(&mut self, writes: &[(Position, Range<i64>)], extent: &Range<i64>, read: Position) -> Option<()> {
        self.writes.clear();
        for (write, written) in writes {
            self.steps = self.steps.checked_sub(1)?;
            if written.start < extent.end && extent.start < written.end && !self.precedes(read, *write) {
                if self.precedes(*write, read) {
                    return None;
                }
                self.writes.push(*write);
            }
        }
        Some(())
    }

    /// Whether a block has a write in the range of indices.
    fn has_write(&self, block: BlockId, indices: Range<usize>) -> bool {
        let next = self.writes.partition_point(|&write| write < (block, indices.start));
        self.writes.get(next).is_some_and(|&write| write < (block, indices.end))
    }

    fn is_written_before(&mut self, position: Position) -> bool {
        self.searches += 1;
        let mut pending = vec![position];
        while let Some((block, end)) = pending.pop() {
            let declared = (block == self.declaration.0 && self.declaration.1 < end).then_some(self.declaration.1);
            if self.steps == 0 || self.has_write(block, declared.unwrap_or(0)..end) {
                return true;
            }
            self.steps -= 1;
            for &from in self.graph[block].predecessors.iter().filter(|_| declared.is_none()) {
                if std::mem::replace(&mut self.visited[from.index()], self.searches) != self.searches {
                    pending.push((from, usize::MAX));
                }
            }
        }
        false
    }

    /// A branch before any write, one side of which always comes to the read without one. A loop's exit does not count,
    /// as most loops run at least once.
    fn bypassing_condition(&mut self, (read, index): Position) -> Option<Site> {
        let first = self.declaration.0.index();
        self.steps = self.steps.checked_sub(read.index().checked_sub(first)?)?;
        let mut leads_to_read = vec![false; read.index() + 1 - first];
        leads_to_read[read.index() - first] = !self.has_write(read, 0..index);
        for block in (first..read.index()).rev().map(BlockId::new) {
            let (successors, is_clean) = (&self.graph[block].successors, !self.has_write(block, 0..usize::MAX));
            let leads = |&next: &BlockId| next > block && leads_to_read.get(next.index() - first) == Some(&true);
            let is_exit = |&next: &BlockId| self.cfg.loops_left(block, Some(next)).next().is_some();
            if !successors.is_empty() && successors.iter().all(leads) {
                leads_to_read[block.index() - first] = is_clean;
            } else if successors.iter().any(|next| leads(next) && !is_exit(next))
                && successors.iter().any(|&next| !self.graph[next].successors.is_empty())
                && !self.is_written_before((block, usize::MAX))
            {
                return Some(self.graph[block].branch?.site);
            }
        }
        None
    }
}
