//! The control-flow graph of a body, finished or not.
//!
//! A reachable basic block is identified by its rank: its index in reverse postorder, where it follows its dominators.

use super::BlockId;
use crate::base::{Groups, Id};

pub type Rank = u32;

pub struct Flow {
    /// The block of each rank.
    pub order: Vec<BlockId>,
    ranks: Vec<Option<Rank>>,
    /// The blocks in the order in which a depth-first search met them, each with the position of its parent.
    pub(super) visits: Vec<(BlockId, u32)>,
    /// One for each edge, in ascending order.
    pub predecessors: Groups<Rank>,
}

impl Flow {
    /// The graph of `count` blocks, the first of which is the entry.
    pub fn new<I: Iterator<Item = BlockId>>(count: usize, successors: impl Fn(BlockId) -> I) -> Self {
        let mut ranks = vec![None; count];
        let mut order = Vec::with_capacity(ranks.len());
        // The last successor is explored first, so that the order comes out as that of the source.
        // A block is on the stack with its parent until it is entered, and then without.
        let (mut stack, mut visits) = (vec![(BlockId::new(0), Some(0))], Vec::with_capacity(ranks.len()));
        while let Some((block, parent)) = stack.pop() {
            match parent {
                None => order.push(block),
                Some(parent) if ranks[block.index()].replace(0).is_none() => {
                    stack.push((block, None));
                    stack.extend(successors(block).map(|successor| (successor, Some(visits.len() as u32))));
                    visits.push((block, parent));
                }
                Some(_) => {}
            }
        }
        order.reverse();
        order.iter().zip(0..).for_each(|(block, rank)| ranks[block.index()] = Some(rank));
        let mut edges = Vec::new();
        for (&block, rank) in order.iter().zip(0..) {
            edges.extend(successors(block).filter_map(|successor| Some((ranks[successor.index()]?, rank))));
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
