//! The order of the blocks, their dominators, and the natural loops.

use std::mem::take;

use super::graph::{BlockId, Graph};
use crate::base::{Arena, Groups, Id, id};
use crate::ir::{Dominators, Flow, Rank};

/// The deepest nest of loops that is analyzed.
const DEPTH_LIMIT: u32 = 32;

id! {
    pub struct LoopId;
}

/// Blocks are numbered so that only the edges that close a cycle lead back, and each loop is one range of blocks.
pub struct Cfg {
    pub loops: Arena<LoopId, Loop>,
    /// Whether every cycle is a natural loop.
    pub is_reducible: bool,
    innermost: Vec<Option<LoopId>>,
    dominators: Dominators,
    ranks: Vec<Rank>,
    by_rank: Vec<BlockId>,
}

#[derive(Clone, Copy)]
pub struct Loop {
    pub header: BlockId,
    pub last: BlockId,
    pub parent: Option<LoopId>,
}

impl Loop {
    #[inline]
    pub fn contains(&self, block: BlockId) -> bool {
        (self.header..=self.last).contains(&block)
    }

    pub fn blocks(&self) -> impl Iterator<Item = BlockId> + use<> {
        (self.header.index()..=self.last.index()).map(BlockId::new)
    }
}

impl Cfg {
    /// Removes the blocks that constant conditions cut off, and renumbers the others. Fails if loops nest too deeply.
    pub fn arrange(graph: &mut Graph) -> Option<Self> {
        for block in graph.blocks.ids() {
            if let Some(holds) = graph[block].branch.and_then(|branch| graph.constant(branch.condition)) {
                graph.blocks[block].branch = None;
                graph.blocks[block].successors.remove(usize::from(holds != 0));
            }
        }
        let flow = Flow::new(graph.blocks.len(), |block| graph[block].successors.iter().copied());
        let dominators = Dominators::new(&flow);
        let forest = LoopForest::new(&flow, &dominators)?;
        let count = flow.order.len();
        let (mut loops, mut innermost, mut ranks) = (Arena::default(), Vec::new(), Vec::with_capacity(count));
        let mut by_rank = vec![BlockId::new(0); count];
        let mut open = vec![(None, forest.members[count as Rank].iter())];
        while let Some((around, members)) = open.last_mut() {
            let (mut around, block) = (*around, BlockId::new(ranks.len()));
            let Some(&rank) = members.next() else {
                around.into_iter().for_each(|id: LoopId| {
                    let closed: &mut Loop = &mut loops[id];
                    closed.last = BlockId::new(block.index() - 1);
                });
                open.pop();
                continue;
            };
            if forest.is_header[rank as usize] {
                around = Some(loops.push(Loop { header: block, last: block, parent: around }));
                open.push((around, forest.members[rank].iter()));
            }
            by_rank[rank as usize] = block;
            ranks.push(rank);
            innermost.push(around);
        }
        renumber(graph, &flow, &ranks, &by_rank);
        Some(Self { loops, is_reducible: forest.is_reducible, innermost, dominators, ranks, by_rank })
    }

    #[inline]
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        above == below || self.dominators.strictly_dominates(self.ranks[above.index()], self.ranks[below.index()])
    }

    /// The entry block has none.
    pub fn immediate_dominator(&self, block: BlockId) -> Option<BlockId> {
        (block.index() > 0).then(|| self.by_rank[self.dominators.parent(self.ranks[block.index()]) as usize])
    }

    /// The loops that contain `block`, from the innermost out.
    #[inline]
    pub fn loops_around(&self, block: BlockId) -> impl Iterator<Item = LoopId> {
        std::iter::successors(self.innermost[block.index()], |&id| self.loops[id].parent)
    }

    /// The loops that control leaves on the way from one block to another, or out of the function.
    #[inline]
    pub fn loops_left(&self, from: BlockId, to: Option<BlockId>) -> impl Iterator<Item = LoopId> {
        self.loops_around(from).take_while(move |&id| !to.is_some_and(|to| self.loops[id].contains(to)))
    }

    pub fn loop_headed_by(&self, block: BlockId) -> Option<LoopId> {
        self.innermost[block.index()].filter(|&id| self.loops[id].header == block)
    }

    /// The loops whose last block is `block`, from the innermost out.
    pub fn loops_ending_at(&self, block: BlockId) -> impl Iterator<Item = LoopId> {
        self.loops_around(block).take_while(move |&id| self.loops[id].last == block)
    }
}

/// The nesting of the natural loops, by rank.
struct LoopForest {
    /// Under each header, the blocks and inner headers that are directly in its loop. The others come last.
    members: Groups<Rank>,
    is_header: Vec<bool>,
    is_reducible: bool,
}

impl LoopForest {
    fn new(flow: &Flow, dominators: &Dominators) -> Option<Self> {
        let count = flow.order.len();
        let (mut parents, mut is_header, mut is_reducible) = (vec![None; count], vec![false; count], true);
        let mut pending = Vec::new();
        for header in (0..count as Rank).rev() {
            for &latch in flow.predecessors[header].iter().filter(|&&latch| latch >= header) {
                let is_back_edge = latch == header || dominators.strictly_dominates(header, latch);
                is_reducible &= is_back_edge;
                is_header[header as usize] |= is_back_edge;
                pending.extend(is_back_edge.then_some(latch));
            }
            while let Some(block) = pending.pop() {
                let ancestors = std::iter::successors(Some(block), |&block: &Rank| parents[block as usize]);
                let (_, outermost) = (0..).zip(ancestors).last().filter(|&(depth, _)| depth < DEPTH_LIMIT)?;
                if outermost != header {
                    parents[outermost as usize] = Some(header);
                    pending.extend(&flow.predecessors[outermost]);
                }
            }
        }
        let pairs: Vec<_> =
            parents.iter().zip(0..).map(|(parent, rank)| (parent.unwrap_or(count as Rank), rank)).collect();
        Some(Self { members: Groups::new(count + 1, &pairs), is_header, is_reducible })
    }
}

fn renumber(graph: &mut Graph, flow: &Flow, ranks: &[Rank], by_rank: &[BlockId]) {
    let renamed = |old: BlockId| flow.rank(old).map(|rank| by_rank[rank as usize]);
    let mut blocks = Arena::default();
    for &rank in ranks {
        let old = flow.order[rank as usize];
        let is_edge = |&from: &BlockId| flow.rank(from).is_some() && graph[from].successors.contains(&old);
        let kept: smallvec::SmallVec<[bool; 8]> = graph[old].predecessors.iter().map(is_edge).collect();
        let source = &mut graph.blocks[old];
        let block = super::graph::Block {
            phis: take(&mut source.phis),
            nodes: take(&mut source.nodes),
            predecessors: source
                .predecessors
                .iter()
                .zip(&kept)
                .filter_map(|(&from, &is_kept)| renamed(from).filter(|_| is_kept))
                .collect(),
            successors: source.successors.iter().filter_map(|&to| renamed(to)).collect(),
            branch: source.branch,
        };
        for &phi in &block.phis {
            let mut kept = kept.iter();
            graph.nodes[phi].operands.retain(|_| kept.next() == Some(&true));
        }
        block.phis.iter().chain(&block.nodes).for_each(|&value| graph.nodes[value].block = blocks.next_id());
        blocks.push(block);
    }
    graph.blocks = blocks;
}
