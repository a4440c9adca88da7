//! Edges, phis and dominance.

use super::{BodyCheck, require};
use crate::base::Id;
use crate::ir::{Body, Dominators, Flow, Op, Rank, Value};

pub fn check(body: &Body) -> BodyCheck {
    for (id, block) in body.blocks.iter() {
        let are_blocks = body.successors(id).all(|target| (1..body.blocks.len()).contains(&target.index()));
        require(are_blocks, "the target is the entry or no block").map_err(|problem| (block.terminator, problem))?;
    }
    let flow = Flow::new(body.blocks.len(), |block| body.successors(block));
    let dominators = Dominators::new(&flow);
    // The rank of each instruction's block.
    let mut homes = Vec::with_capacity(body.insts.len());
    for (id, block) in body.blocks.iter() {
        let rank = flow.rank(id).filter(|&rank| flow.order[dominators.parent(rank) as usize] <= id);
        let rank = rank.ok_or((block.first, "the block is unreachable or ahead of its dominator"))?;
        homes.extend(block.insts().map(|_| rank));
    }
    let reaches = |value: Value, block: Rank| {
        let home = value.inst().map(|inst| homes[inst.index()]);
        home.is_none_or(|home| home == block || dominators.strictly_dominates(home, block))
    };
    let mut entries = Vec::new();
    for ((id, inst), &home) in body.insts.iter().zip(&homes) {
        let mut is_dominated = true;
        if let Op::Phi(incoming) = inst.op {
            entries.clear();
            entries.extend(body.incoming[incoming].iter().map(|&(value, block)| (flow.rank(block), value)));
            entries.sort_by_key(|&(rank, _)| rank);
            let edges = &flow.predecessors[home];
            let agrees = entries.array_windows().all(|[a, b]| a.0 != b.0 || a.1 == b.1);
            let matches = entries.iter().map(|&(rank, _)| rank).eq(edges.iter().copied().map(Some));
            require(agrees && matches && !entries.is_empty(), "the entries differ from the edges")
                .map_err(|problem| (id, problem))?;
            is_dominated = entries.iter().zip(edges).all(|(&(_, value), &from)| reaches(value, from));
        } else {
            body.operands(inst.op, |value| {
                is_dominated &= value.inst().is_none_or(|inst| inst < id) && reaches(value, home);
            });
        }
        require(is_dominated, "an operand does not dominate its use").map_err(|problem| (id, problem))?;
    }
    Ok(())
}
