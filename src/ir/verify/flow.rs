//! Edges, phis and dominance.
//!
//! Dominators come from the algorithm of Lengauer and Tarjan, which is close to linear on any graph. Each block then
//! gets the interval that its subtree takes in a walk of the dominator tree, so that a query is two comparisons.

use super::{BodyCheck, require};
use crate::base::Id;
use crate::ir::{BlockId, Body, Op};

const NONE: usize = usize::MAX;

pub fn check(body: &Body) -> BodyCheck {
    let mut predecessors = vec![Vec::new(); body.blocks.len()];
    for (id, block) in body.blocks.iter() {
        for target in body.successors(id) {
            let edges = predecessors.get_mut(target.index()).filter(|_| target.index() > 0);
            edges.ok_or((block.terminator, "the target is the entry or no block"))?.push(id.index());
        }
    }
    let tree = Tree::new(body, &predecessors).map_err(|(block, problem)| (body.blocks[block].first, problem))?;
    let homes: Vec<_> = body.blocks.iter().flat_map(|(id, block)| block.insts().map(move |_| id)).collect();
    let mut entries = Vec::new();
    for (id, inst) in body.insts.iter() {
        let home = homes[id.index()];
        let mut is_dominated = true;
        if let Op::Phi(incoming) = inst.op {
            entries.clear();
            entries.extend(body.incoming[incoming].iter().map(|&(value, block)| (block.index(), value)));
            entries.sort_by_key(|&(block, _)| block);
            let agrees = entries.array_windows().all(|[a, b]| a.0 != b.0 || a.1 == b.1);
            let matches = entries.iter().map(|(block, _)| block).eq(&predecessors[home.index()]);
            require(agrees && matches && !entries.is_empty(), "the entries differ from the edges")
                .map_err(|problem| (id, problem))?;
            for &(value, block) in &body.incoming[incoming] {
                is_dominated &= value.inst().is_none_or(|inst| tree.dominates(homes[inst.index()], block));
            }
        } else {
            body.operands(inst.op, |value| {
                is_dominated &= value.inst().is_none_or(|inst| inst < id && tree.dominates(homes[inst.index()], home));
            });
        }
        require(is_dominated, "an operand does not dominate its use").map_err(|problem| (id, problem))?;
    }
    Ok(())
}

struct Tree {
    starts: Vec<usize>,
    sizes: Vec<usize>,
}

impl Tree {
    fn new(body: &Body, predecessors: &[Vec<usize>]) -> Result<Self, (BlockId, &'static str)> {
        let dominators = immediate_dominators(body, predecessors);
        let count = dominators.len();
        if let Some(block) = (1..count).find(|&block| dominators[block] >= block) {
            return Err((BlockId::new(block), "the block is unreachable or ahead of its dominator"));
        }
        let mut sizes = vec![1; count];
        (1..count).rev().for_each(|block| sizes[dominators[block]] += sizes[block]);
        let (mut starts, mut taken) = (vec![0; count], vec![1; count]);
        for (block, &parent) in dominators.iter().enumerate().skip(1) {
            starts[block] = starts[parent] + taken[parent];
            taken[parent] += sizes[block];
        }
        Ok(Self { starts, sizes })
    }

    fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        self.starts[b.index()].wrapping_sub(self.starts[a.index()]) < self.sizes[a.index()]
    }
}

/// That of the entry and of an unreachable block is `NONE`.
fn immediate_dominators(body: &Body, predecessors: &[Vec<usize>]) -> Vec<usize> {
    // From here on, a node is the position of a block in a depth-first walk.
    let (mut nodes, mut blocks, mut parents) = (vec![NONE; predecessors.len()], Vec::new(), Vec::new());
    let mut stack = vec![(0, NONE)];
    while let Some((block, parent)) = stack.pop() {
        if nodes[block] == NONE {
            nodes[block] = blocks.len();
            blocks.push(block);
            parents.push(parent);
            stack.extend(body.successors(BlockId::new(block)).map(|target| (target.index(), nodes[block])));
        }
    }
    let count = blocks.len();
    let mut forest =
        Forest { ancestors: vec![NONE; count], best: (0..count).collect(), semi: (0..count).collect(), path: vec![] };
    let (mut dominators, mut buckets) = (vec![0; count], vec![Vec::new(); count]);
    for node in (1..count).rev() {
        for source in predecessors[blocks[node]].iter().map(|&block| nodes[block]).filter(|&source| source != NONE) {
            let least = forest.least(source);
            forest.semi[node] = forest.semi[node].min(forest.semi[least]);
        }
        let parent = parents[node];
        buckets[forest.semi[node]].push(node);
        forest.ancestors[node] = parent;
        for waiting in std::mem::take(&mut buckets[parent]) {
            let least = forest.least(waiting);
            dominators[waiting] = if forest.semi[least] < forest.semi[waiting] { least } else { parent };
        }
    }
    let mut result = vec![NONE; predecessors.len()];
    for node in 1..count {
        if dominators[node] != forest.semi[node] {
            dominators[node] = dominators[dominators[node]];
        }
        result[blocks[node]] = blocks[dominators[node]];
    }
    result
}

/// The part of the walk's tree that has been handled, with its paths compressed.
struct Forest {
    ancestors: Vec<usize>,
    /// The node with the least semidominator on the path that a node's ancestor link skips.
    best: Vec<usize>,
    semi: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    /// The node with the least semidominator from `node` up to just below its root.
    fn least(&mut self, node: usize) -> usize {
        let mut at = node;
        while self.ancestors[at] != NONE && self.ancestors[self.ancestors[at]] != NONE {
            self.path.push(at);
            at = self.ancestors[at];
        }
        while let Some(at) = self.path.pop() {
            let above = self.ancestors[at];
            if self.semi[self.best[above]] < self.semi[self.best[at]] {
                self.best[at] = self.best[above];
            }
            self.ancestors[at] = self.ancestors[above];
        }
        self.best[node]
    }
}
