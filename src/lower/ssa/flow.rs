//! The flow graph of a draft.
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
    /// The blocks in the order in which a depth-first search met them, each with the position of its parent.
    pub visits: Vec<(BlockId, u32)>,
    /// One for each edge, rising.
    pub predecessors: Groups<Rank>,
}

impl Flow {
    pub fn new(draft: &Draft) -> Self {
        let mut ranks = vec![None; draft.blocks.len()];
        let mut order = Vec::with_capacity(ranks.len());
        // The last successor is explored first, so that the order comes out as that of the source.
        // A block is on the stack with its parent until it is entered, and then without.
        let (mut stack, mut visits) = (vec![(BlockId::new(0), Some(0))], Vec::with_capacity(ranks.len()));
        while let Some((block, parent)) = stack.pop() {
            match parent {
                None => order.push(block),
                Some(parent) if ranks[block.index()].replace(0).is_none() => {
                    stack.push((block, None));
                    stack.extend(draft.successors(block).map(|successor| (successor, Some(visits.len() as u32))));
                    visits.push((block, parent));
                }
                Some(_) => {}
            }
        }
        order.reverse();
        order.iter().zip(0..).for_each(|(block, rank)| ranks[block.index()] = Some(rank));
        let mut edges = Vec::new();
        for (&block, rank) in order.iter().zip(0..) {
            edges.extend(draft.successors(block).filter_map(|successor| Some((ranks[successor.index()]?, rank))));
        }
        Self { predecessors: Groups::new(order.len(), &edges), order, ranks, visits }
    }

    #[inline]
    pub fn rank(&self, block: BlockId) -> Option<Rank> {
        self.ranks[block.index()]
    }

    pub fn blocks(&self) -> impl Iterator<Item = (BlockId, Rank)> {
        self.order.iter().copied().zip(0..)
    }
}
