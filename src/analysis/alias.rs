//! What each pointer points into, and which accesses may touch the same bytes.

use std::ops::Range;

use super::arithmetic::BinaryOp;
use super::graph::{AccessKind, Declaration, Graph, ObjectId, Op, Value};
use crate::base::{Id, id};
use crate::types::Space;

id! {
    /// A set of accesses that may overlap. Those of two regions do not.
    pub struct Region;
}

/// The lattice of pointer targets.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    None,
    Object(ObjectId),
    /// One of several objects, all of this address space unless that is generic.
    Several(Space),
}

pub struct Aliases {
    targets: Vec<Target>,
    regions: Vec<Region>,
    pub region_count: usize,
    /// The nodes that pass a pointer into an object to where it cannot be followed.
    pub escapes: Vec<(ObjectId, Value)>,
}

impl Aliases {
    /// The region of all that unknown pointers may reach.
    pub fn unknown_region() -> Region {
        Region::new(0)
    }

    pub fn new(graph: &Graph) -> Self {
        let regions = vec![Self::unknown_region(); graph.nodes.len()];
        let mut aliases = Self { targets: targets(graph), regions, region_count: 1, escapes: Vec::new() };
        aliases.find_escapes(graph);
        aliases.partition(graph);
        aliases
    }

    /// The object that a pointer certainly points into.
    pub fn object(&self, pointer: Value) -> Option<ObjectId> {
        if let Target::Object(object) = self.targets[pointer.index()] { Some(object) } else { None }
    }

    /// The address space of an access. It is generic only if that is not known.
    pub fn space(&self, graph: &Graph, access: Value) -> Space {
        match (graph.access(access).map(|access| access.space), self.targets[graph[access].operands[0].index()]) {
            (Some(space), _) if space != Space::Generic => space,
            (_, Target::Object(object)) => graph.objects[object].space,
            (_, Target::Several(space)) => space,
            (_, Target::None) => Space::Generic,
        }
    }

    pub fn region(&self, access: Value) -> Region {
        self.regions[access.index()]
    }

    /// The bytes of its object that an access may touch, given that each subscript stays inside its array.
    pub fn extent(graph: &Graph, access: Value) -> Range<i64> {
        let (mut pointer, mut size) =
            (graph[access].operands[0], graph.access(access).and_then(|it| it.size).map(i64::from));
        loop {
            match graph[pointer].op {
                Op::Address(_, offset) if let Some(size) = size => return offset..offset.saturating_add(size),
                Op::Offset { scale, length } => size = length.map(|length| scale.saturating_mul(length.into())),
                _ => return i64::MIN..i64::MAX,
            }
            pointer = graph[pointer].operands[0];
        }
    }

    fn find_escapes(&mut self, graph: &Graph) {
        for value in graph.values() {
            let followed = match graph[value].op {
                Op::Offset { .. } | Op::Probe => continue,
                Op::Binary(BinaryOp::Equal | BinaryOp::NotEqual | BinaryOp::ULess | BinaryOp::ULessEqual) => continue,
                Op::Phi | Op::Select if self.object(value).is_some() => continue,
                Op::Access(_) => 1,
                _ => 0,
            };
            for &operand in &graph[value].operands[followed..] {
                self.escapes.extend(self.object(operand).map(|object| (object, value)));
            }
        }
    }

    /// Gives each private variable a region for each run of overlapping accesses, and any other object one.
    fn partition(&mut self, graph: &Graph) {
        let mut has_escaped = vec![false; graph.objects.len()];
        self.escapes.iter().for_each(|(object, _)| has_escaped[object.index()] = true);
        let mut extents = Vec::new();
        for (value, _) in graph.accesses().filter(|(_, access)| access.kind != AccessKind::Declare) {
            if let Some(object) = self.object(graph[value].operands[0]).filter(|object| !has_escaped[object.index()]) {
                let is_variable = matches!(graph.objects[object].declaration, Declaration::Variable(_));
                let extent = if is_variable { Self::extent(graph, value) } else { i64::MIN..i64::MAX };
                extents.push((object, extent.start, extent.end, value));
            }
        }
        extents.sort_unstable();
        let mut open = None;
        for (object, start, end, value) in extents {
            let reach = open.filter(|&(last, reach)| last == object && start < reach).map(|(_, reach)| reach);
            self.region_count += usize::from(reach.is_none());
            open = Some((object, reach.map_or(end, |reach: i64| reach.max(end))));
            self.regions[value.index()] = Region::new(self.region_count - 1);
        }
    }
}

fn targets(graph: &Graph) -> Vec<Target> {
    let initial = |op| match op {
        Op::Address(object, _) => Target::Object(object),
        Op::Offset { .. } | Op::Phi | Op::Select | Op::Undefined | Op::Constant(_) => Target::None,
        _ => Target::Several(Space::Generic),
    };
    let mut targets: Vec<_> = graph.nodes.values().iter().map(|node| initial(node.op)).collect();
    let space = |target| match target {
        Target::Object(object) => graph.objects[object].space,
        Target::Several(space) => space,
        Target::None => Space::Generic,
    };
    let join = |a, b| match (a, b) {
        (Target::None, other) | (other, Target::None) => other,
        _ if a == b => a,
        _ => Target::Several(if space(a) == space(b) { space(a) } else { Space::Generic }),
    };
    let derived = |value: Value| match graph[value].op {
        Op::Offset { .. } => Some((value, &graph[value].operands[..1])),
        Op::Select if graph[value].bits == 64 => Some((value, &graph[value].operands[1..])),
        Op::Phi if graph[value].bits == 64 => Some((value, &graph[value].operands[..])),
        _ => None,
    };
    let derived: Vec<_> = graph.values().filter_map(derived).collect();
    // Each round carries a target over one more back edge.
    const MOST_ROUNDS: usize = 32;
    for _ in 0..MOST_ROUNDS {
        let mut has_changed = false;
        for &(value, sources) in &derived {
            let target = sources.iter().map(|source| targets[source.index()]).fold(Target::None, join);
            has_changed |= std::mem::replace(&mut targets[value.index()], target) != target;
        }
        if !has_changed {
            return targets;
        }
    }
    derived.iter().for_each(|(value, _)| targets[value.index()] = Target::Several(Space::Generic));
    targets
}
