//! Scalar replacement: turns the scalars of private variables into SSA values.

use super::alias::Aliases;
use super::cfg::Cfg;
use super::graph::{AccessKind, BlockId, Declaration, Graph, Node, ObjectId, Op, Operands, Site, Value};
use super::simplify::Replacements;
use crate::base::{Groups, Id};
use crate::source::Span;

/// The most that the number of slots times the number of blocks may be.
const STATE_LIMIT: usize = 1 << 22;

/// A region that is always accessed as one scalar at one address.
#[derive(Clone, Copy, PartialEq)]
struct Slot {
    object: ObjectId,
    offset: i64,
    size: Option<u32>,
    bits: u8,
}

/// Removes the accesses to all slots, and returns the value of each read. Returns `None` if nothing changes.
pub fn promote(graph: &mut Graph, cfg: &Cfg, aliases: &Aliases) -> Option<Replacements> {
    let (slots, numbers) = find_slots(graph, aliases);
    if slots.is_empty() || slots.len() * graph.blocks.len() > STATE_LIMIT {
        return None;
    }
    let pairs: Vec<_> = slots.iter().enumerate().map(|(number, slot)| (slot.object.index() as u32, number)).collect();
    let by_object = Groups::new(graph.objects.len(), &pairs);
    let undefined: Vec<_> = slots.iter().map(|slot| graph.leaf(Op::Undefined, slot.bits)).collect();
    let slot_of = |value: Value| numbers[aliases.region(value).index()];
    let (mut replacements, mut states, mut phis) = (Replacements::default(), Vec::<Vec<Value>>::new(), Vec::new());
    for block in graph.blocks.ids() {
        let predecessors = graph[block].predecessors.clone();
        let mut earlier = predecessors.iter().filter_map(|from| states.get(from.index()));
        let mut state = earlier.next().unwrap_or(&undefined).clone();
        let mut differs = vec![false; slots.len()];
        for other in earlier {
            differs.iter_mut().zip(other.iter().zip(&state)).for_each(|(differs, (a, b))| *differs |= a != b);
        }
        if predecessors.iter().any(|&from| from >= block) {
            match cfg.loop_headed_by(block).filter(|_| cfg.is_reducible) {
                Some(id) => {
                    let nodes = cfg.loops[id].blocks().flat_map(|block| &graph[block].nodes).copied();
                    let writes =
                        nodes.filter(|&value| graph.access(value).is_some_and(|it| it.kind == AccessKind::Write));
                    writes.filter_map(slot_of).for_each(|number| differs[number] = true);
                }
                None => differs.fill(true),
            }
        }
        for number in (0..slots.len()).filter(|&number| differs[number]) {
            state[number] = add_phi(graph, block, slots[number].bits);
            phis.push((state[number], number));
        }
        let mut nodes = std::mem::take(&mut graph.blocks[block].nodes);
        nodes.retain(|&value| {
            let (Some(access), operands) = (graph.access(value), &graph[value].operands) else { return true };
            match (access.kind, slot_of(value)) {
                (AccessKind::Declare, _) => {
                    let declared =
                        aliases.object(operands[0]).map_or(&[][..], |object| &by_object[object.index() as u32]);
                    declared.iter().for_each(|&number| state[number] = undefined[number]);
                }
                (_, None) => return true,
                (AccessKind::Write, Some(number)) => state[number] = replacements.resolve(operands[1]),
                (_, Some(number)) => replacements.set(value, state[number]),
            }
            false
        });
        graph.blocks[block].nodes = nodes;
        states.push(state);
    }
    for (phi, number) in phis {
        let predecessors = &graph[graph[phi].block].predecessors;
        graph.nodes[phi].operands = predecessors.iter().map(|from| states[from.index()][number]).collect();
    }
    Some(replacements)
}

fn add_phi(graph: &mut Graph, block: BlockId, bits: u8) -> Value {
    let site = Site { span: Span::NONE, frame: Id::new(0) };
    let phi = graph.nodes.push(Node { op: Op::Phi, operands: Operands::new(), bits, block, site });
    graph.blocks[block].phis.push(phi);
    phi
}

/// The slots, and the number of the slot that each region is.
fn find_slots(graph: &Graph, aliases: &Aliases) -> (Vec<Slot>, Vec<Option<usize>>) {
    // `None` until a region's first access, and `Some(None)` once it is known to be no slot.
    let mut regions: Vec<Option<Option<Slot>>> = vec![None; aliases.region_count];
    regions[Aliases::unknown_region().index()] = Some(None);
    for (value, access) in graph.accesses() {
        let node = &graph[value];
        let slot = match (graph[node.operands[0]].op, access.kind) {
            (_, AccessKind::Atomic(_)) => None,
            (Op::Address(object, offset), kind)
                if access.size.is_some() && matches!(graph.objects[object].declaration, Declaration::Variable(_)) =>
            {
                // A value that was sign-extended has a narrower node, so only its kind is compared.
                let bits = if kind == AccessKind::Write { graph[node.operands[1]].bits } else { node.bits };
                let bits = if bits == 0 { 0 } else { access.size.map_or(0, |size| size.min(8) as u8 * 8) };
                Some(Slot { object, offset, size: access.size, bits })
            }
            _ => None,
        };
        let known = &mut regions[aliases.region(value).index()];
        *known = Some(slot.filter(|_| known.is_none_or(|known| known == slot)));
    }
    let mut slots = Vec::new();
    let number = |slot: Option<Option<Slot>>| {
        slots.push(slot.flatten()?);
        Some(slots.len() - 1)
    };
    let numbers = regions.into_iter().map(number).collect();
    (slots, numbers)
}
