//! The dominator tree and dominance frontiers.

use super::{Flow, Rank};
use crate::base::Groups;

/// The dominator tree.
pub struct Dominators {
    parents: Vec<Rank>,
    /// The preorder number of each block, and the end of its subtree.
    extents: Vec<(u32, u32)>,
}

impl Dominators {
    pub fn new(flow: &Flow) -> Self {
        let (parents, count) = (immediate_dominators(flow), flow.order.len());
        let mut sizes = vec![1; count];
        (1..count).rev().for_each(|block| sizes[parents[block] as usize] += sizes[block]);
        // The end of an extent grows as the children are placed.
        let mut extents = vec![(0, 1); count];
        for block in 1..count {
            let start = extents[parents[block] as usize].1;
            extents[parents[block] as usize].1 += sizes[block];
            extents[block] = (start, start + 1);
        }
        Self { parents, extents }
    }

    /// The immediate dominator. The entry is its own.
    pub fn parent(&self, block: Rank) -> Rank {
        self.parents[block as usize]
    }

    #[inline]
    pub fn strictly_dominates(&self, above: Rank, below: Rank) -> bool {
        let (start, end) = self.extents[above as usize];
        (start + 1..end).contains(&self.extents[below as usize].0)
    }

    pub fn preorder(&self) -> Vec<Rank> {
        let mut order = vec![0; self.extents.len()];
        self.extents.iter().zip(0..).for_each(|(&(start, _), block)| order[start as usize] = block);
        order
    }

    /// The dominance frontier of each block, unless they have more than `limit` entries in all.
    pub fn frontiers(&self, flow: &Flow, limit: usize) -> Option<Groups<Rank>> {
        let mut entries = Vec::new();
        let mut last_join = vec![0; self.parents.len()];
        for join in 1..self.parents.len() as Rank {
            for &predecessor in &flow.predecessors[join] {
                let mut runner = predecessor;
                while runner != self.parent(join) && last_join[runner as usize] != join {
                    last_join[runner as usize] = join;
                    entries.push((runner, join));
                    runner = self.parent(runner);
                }
            }
            if entries.len() > limit {
                return None;
            }
        }
        Some(Groups::new(self.parents.len(), &entries))
    }
}

/// Lengauer and Tarjan's algorithm, with path compression, so that no graph makes it quadratic. Here a block is
/// identified by its position in [`Flow::visits`].
fn immediate_dominators(flow: &Flow) -> Vec<Rank> {
    let count = flow.visits.len();
    let ranks: Vec<Rank> = flow.visits.iter().filter_map(|&(block, _)| flow.rank(block)).collect();
    let mut positions = vec![0; count];
    ranks.iter().enumerate().for_each(|(position, &rank)| positions[rank as usize] = position);
    let node = |(own, &(_, parent)): (usize, &(_, u32))| Node { ancestor: parent as usize, semi: own, lowest: own };
    let mut forest = Forest { nodes: flow.visits.iter().enumerate().map(node).collect(), path: Vec::new() };
    // The bucket of each semidominator, as linked lists. The entry block ends a list.
    let (mut first_waiting, mut next_waiting) = (vec![0; count], vec![0; count]);
    let mut dominators = vec![0; count];
    for block in (1..count).rev() {
        for &predecessor in &flow.predecessors[ranks[block]] {
            let lowest = forest.lowest(positions[predecessor as usize], block + 1);
            forest.nodes[block].semi = forest.nodes[block].semi.min(forest.nodes[lowest].semi);
        }
        next_waiting[block] = std::mem::replace(&mut first_waiting[forest.nodes[block].semi], block);
        let parent = flow.visits[block].1 as usize;
        let mut waiting = std::mem::take(&mut first_waiting[parent]);
        while waiting != 0 {
            let lowest = forest.lowest(waiting, block);
            dominators[waiting] = if forest.nodes[lowest].semi < parent { lowest } else { parent };
            waiting = next_waiting[waiting];
        }
    }
    for block in 1..count {
        if dominators[block] != forest.nodes[block].semi {
            dominators[block] = dominators[dominators[block]];
        }
    }
    positions.into_iter().map(|position| ranks[dominators[position]]).collect()
}

#[derive(Clone, Copy)]
struct Node {
    ancestor: usize,
    /// Its semidominator.
    semi: usize,
    /// The block with the lowest semidominator from this one up to, but without, `ancestor`.
    lowest: usize,
}

struct Forest {
    nodes: Vec<Node>,
    path: Vec<usize>,
}

impl Forest {
    /// The block with the lowest semidominator among `block` and its ancestors from position `first` on.
    fn lowest(&mut self, block: usize, first: usize) -> usize {
        let mut top = block;
        while self.nodes[top].ancestor >= first {
            self.path.push(top);
            top = self.nodes[top].ancestor;
        }
        while let Some(below) = self.path.pop() {
            let (above, own) = (self.nodes[top], self.nodes[below]);
            let lowest = std::cmp::min_by_key(own.lowest, above.lowest, |&block| self.nodes[block].semi);
            self.nodes[below] = Node { ancestor: above.ancestor, lowest, ..own };
            top = below;
        }
        self.nodes[block].lowest
    }
}
