//! Post-dominators and control dependence (Ferrante, Ottenstein and Warren).

use super::cfg::Cfg;
use super::graph::{BlockId, Graph};
use crate::base::{Groups, Id};
use crate::ir::{Dominators, Flow, Rank};

/// How many control dependences there may be for each block, on average.
const DEPENDENCES_PER_BLOCK: usize = 64;

pub struct ControlDependence {
    post_dominators: Vec<Option<BlockId>>,
    controllers: Groups<BlockId>,
}

impl ControlDependence {
    /// Works on the reversed graph, in which node 0 is the one exit and each block has the number after its own.
    pub fn new(graph: &Graph, cfg: &Cfg) -> Option<Self> {
        let (count, node) = (graph.blocks.len(), |block: BlockId| BlockId::new(block.index() + 1));
        let mut exits: Vec<_> = graph.blocks.ids().filter(|&block| graph[block].successors.is_empty()).collect();
        // A loop that never ends counts as an exit.
        for found in cfg.loops.values() {
            if found.blocks().all(|block| graph[block].successors.iter().all(|&next| found.contains(next))) {
                exits.push(found.last);
            }
        }
        let block = |node: BlockId| node.index().checked_sub(1).map(BlockId::new);
        let flow = Flow::new(count + 1, |from| {
            block(from).map_or(&exits[..], |block| &graph[block].predecessors).iter().copied().map(node)
        });
        let tree = Dominators::new(&flow);
        let frontiers = tree.frontiers(&flow, DEPENDENCES_PER_BLOCK * count)?;
        let ranked = |rank: Rank| block(flow.order[rank as usize]);
        let (mut post_dominators, mut pairs) = (Vec::with_capacity(count), Vec::new());
        for id in graph.blocks.ids() {
            let rank = flow.rank(node(id))?;
            post_dominators.push(ranked(tree.parent(rank)));
            let branches = frontiers[rank].iter().filter_map(|&rank| ranked(rank));
            pairs.extend(
                branches.filter(|&block| graph[block].branch.is_some()).map(|block| (id.index() as u32, block)),
            );
        }
        Some(Self { post_dominators, controllers: Groups::new(count, &pairs) })
    }

    /// The nearest block on every path from `block` to an exit.
    pub fn post_dominator(&self, block: BlockId) -> Option<BlockId> {
        self.post_dominators[block.index()]
    }

    /// The blocks whose branch directly decides whether `block` runs.
    pub fn controllers(&self, block: BlockId) -> &[BlockId] {
        &self.controllers[block.index() as u32]
    }
}
