//! The flow graph of a draft, and its dominators.
//!
//! A reachable block goes by its rank in reverse postorder, where it follows its dominator.

use std::ops::Index;

use super::Draft;
use crate::base::Id;
use crate::ir::BlockId;

pub type Rank = u32;

/// Lists of items under small numbers, in two allocations.
pub struct Groups<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Groups<T> {
    /// Sorts `pairs` by their keys, which are below `count`. Each group keeps its order.
    pub fn new(count: usize, pairs: &[(u32, T)]) -> Self {
        let Some(&(_, filler)) = pairs.first() else { return Self { starts: Vec::new(), items: Vec::new() } };
        let mut starts = vec![0; count + 1];
        pairs.iter().for_each(|&(key, _)| starts[key as usize] += 1);
        (1..=count).for_each(|key| starts[key] += starts[key - 1]);
        let mut items = vec![filler; pairs.len()];
        for &(key, item) in pairs.iter().rev() {
            starts[key as usize] -= 1;
            items[starts[key as usize] as usize] = item;
        }
        Self { starts, items }
    }
}

impl<T> Index<u32> for Groups<T> {
    type Output = [T];

    #[inline]
    fn index(&self, key: u32) -> &[T] {
        match self.starts.get(key as usize..) {
            Some(&[start, end, ..]) => &self.items[start as usize..end as usize],
            _ => &[],
        }
    }
}

pub struct Flow {
    /// The block of each rank.
    pub order: Vec<BlockId>,
    ranks: Vec<Option<Rank>>,
    /// One for each edge, rising.
    pub predecessors: Groups<Rank>,
}

impl Flow {
    pub fn new(draft: &Draft) -> Self {
        let mut ranks = vec![None; draft.blocks.len()];
        let mut order = Vec::with_capacity(ranks.len());
        // The last successor is explored first, so that the order comes out as that of the source.
        let mut stack = vec![(BlockId::new(0), false)];
        while let Some((block, is_explored)) = stack.pop() {
            if is_explored {
                order.push(block);
            } else if ranks[block.index()].replace(0).is_none() {
                stack.push((block, true));
                stack.extend(draft.successors(block).map(|successor| (successor, false)));
            }
        }
        order.reverse();
        order.iter().zip(0..).for_each(|(block, rank)| ranks[block.index()] = Some(rank));
        let mut edges = Vec::new();
        for (&block, rank) in order.iter().zip(0..) {
            edges.extend(draft.successors(block).filter_map(|successor| Some((ranks[successor.index()]?, rank))));
        }
        Self { predecessors: Groups::new(order.len(), &edges), order, ranks }
    }

    #[inline]
    pub fn rank(&self, block: BlockId) -> Option<Rank> {
        self.ranks[block.index()]
    }

    pub fn blocks(&self) -> impl Iterator<Item = (BlockId, Rank)> {
        self.order.iter().copied().zip(0..)
    }
}

/// The dominator tree.
pub struct Dominators {
    parents: Vec<Rank>,
    /// Where each block stands in a preorder walk, and where its subtree ends.
    extents: Vec<(u32, u32)>,
}

impl Dominators {
    /// Cooper, Harvey and Kennedy's iteration. Taking the latest predecessor first keeps a long chain of early exits
    /// linear.
    pub fn new(flow: &Flow) -> Self {
        const UNKNOWN: Rank = Rank::MAX;
        let count = flow.order.len();
        let mut parents = vec![UNKNOWN; count];
        parents[0] = 0;
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for block in 1..count {
                let known =
                    flow.predecessors[block as Rank].iter().rev().filter(|&&from| parents[from as usize] != UNKNOWN);
                let common = known.copied().reduce(|mut a, mut b| {
                    while a != b {
                        (a, b) = (parents[a.max(b) as usize], a.min(b));
                    }
                    a
                });
                let parent = common.unwrap_or(0);
                has_changed |= std::mem::replace(&mut parents[block], parent) != parent;
            }
        }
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
                while runner != self.parents[join as usize] && last_join[runner as usize] != join {
                    last_join[runner as usize] = join;
                    entries.push((runner, join));
                    runner = self.parents[runner as usize];
                }
            }
            if entries.len() > limit {
                return None;
            }
        }
        Some(Groups::new(self.parents.len(), &entries))
    }
}
