//! Constant folding, removal of trivial phis, and value numbering within each block.

use std::hash::BuildHasher;
use std::mem::take;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::cfg::Cfg;
use super::graph::{Graph, Op, Operands, Value};
use crate::base::Id;

/// Each round may uncover a constant branch or a trivial phi for the next.
const MOST_ROUNDS: usize = 6;

/// The value that stands for each node that has been removed.
#[derive(Default)]
pub struct Replacements(Vec<Option<Value>>);

impl Replacements {
    pub fn set(&mut self, old: Value, new: Value) {
        if self.0.len() <= old.index() {
            self.0.resize(old.index() + 1, None);
        }
        self.0[old.index()] = Some(new);
    }

    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(&Some(new)) = self.0.get(value.index()) {
            value = new;
        }
        value
    }

    fn update_operands(&self, graph: &mut Graph, value: Value) {
        graph.nodes[value].operands.iter_mut().for_each(|operand| *operand = self.resolve(*operand));
    }
}

/// Applies `replacements` to an arranged graph and simplifies it. Fails if the graph can no longer be arranged.
pub fn simplify(graph: &mut Graph, mut cfg: Cfg, mut replacements: Replacements) -> Option<Cfg> {
    for _ in 0..MOST_ROUNDS {
        let has_constant_branch = simplify_blocks(graph, &mut replacements);
        if has_constant_branch {
            cfg = Cfg::arrange(graph)?;
        }
        // The operands on back edges have only now been simplified.
        let phis: Vec<_> = graph.blocks.values().iter().flat_map(|block| &block.phis).copied().collect();
        phis.iter().for_each(|&phi| replacements.update_operands(graph, phi));
        if !phis.into_iter().any(|phi| only_operand(graph, phi).is_some()) {
            break;
        }
    }
    graph.list_values();
    Some(cfg)
}

/// Returns whether some branch has a constant condition.
fn simplify_blocks(graph: &mut Graph, replacements: &mut Replacements) -> bool {
    let (mut numbering, mut has_constant_branch) = (Numbering(HashTable::with_capacity(graph.nodes.len())), false);
    // Each block starts a new scope for values, and so does each change of memory for reads.
    let mut scope = 0;
    for block in graph.blocks.ids() {
        let mut phis = take(&mut graph.blocks[block].phis);
        phis.retain(|&phi| {
            replacements.update_operands(graph, phi);
            only_operand(graph, phi).map(|only| replacements.set(phi, only)).is_none()
        });
        scope += 1;
        let (block_scope, mut nodes) = (scope, take(&mut graph.blocks[block].nodes));
        nodes.retain(|&value| {
            replacements.update_operands(graph, value);
            let (op, bits) = (graph[value].op, graph[value].bits);
            let is_read = graph.access(value).is_some_and(|access| access.kind.is_read());
            if !op.is_pure() && !is_read {
                scope += 1;
                return true;
            }
            let same = match graph.fold(op, &Operands::from_slice(&graph[value].operands), bits) {
                Some(folded) => folded,
                // Only integers and pointers are ever compared by identity.
                None if bits == 0 => value,
                None => numbering.first_like(graph, value, if is_read { scope } else { block_scope }),
            };
            if same != value {
                replacements.set(value, same);
            }
            same == value
        });
        (graph.blocks[block].phis, graph.blocks[block].nodes) = (phis, nodes);
        if let Some(branch) = &mut graph.blocks[block].branch {
            branch.condition = replacements.resolve(branch.condition);
            has_constant_branch |= matches!(graph.nodes[branch.condition].op, Op::Constant(_));
        }
    }
    has_constant_branch
}

/// The distinct nodes seen so far, each with its scope.
struct Numbering(HashTable<(Value, u32)>);

impl Numbering {
    /// The first node in `scope` with the operation and the operands of `value`.
    fn first_like(&mut self, graph: &Graph, value: Value, scope: u32) -> Value {
        let key =
            |&(value, scope): &(Value, u32)| (scope, &graph[value].operands[..], graph[value].bits, &graph[value].op);
        let (wanted, hash) = (key(&(value, scope)), |entry: &_| FxBuildHasher.hash_one(key(entry)));
        self.0.entry(hash(&(value, scope)), |entry| key(entry) == wanted, hash).or_insert((value, scope)).get().0
    }
}

/// The one value other than itself that a phi can have.
fn only_operand(graph: &Graph, phi: Value) -> Option<Value> {
    let mut others = graph[phi].operands.iter().copied().filter(|&operand| operand != phi);
    let first = others.next()?;
    others.all(|other| other == first).then_some(first)
}
