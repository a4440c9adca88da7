//! Who calls whom, and what each function does with all that it calls.

use super::library::{Builtin, Query, Role};
use crate::base::Id;
use crate::hir::{ExprKind, FunctionFlags, FunctionId, TranslationUnit};
use crate::ir::builtin::Attributes;
use crate::types::{Space, Type};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Facts: u16 {
        /// A bit for each dimension in which it asks for the local id.
        const LOCAL_IDS = 7;
        /// It calls something whose result differs between work-items.
        const VARIES = 1 << 3;
        /// It calls something that a whole work-group or sub-group must call.
        const COLLECTIVE = 1 << 4;
        const LOCAL_VARIABLE = 1 << 5;
        /// It may write to local memory.
        const STORES = 1 << 6;
        const COPIES = 1 << 7;
        const WAITS = 1 << 8;
        /// Its body is missing or has errors.
        const OPAQUE = 1 << 9;
        const ASKS_ID = 1 << 10;
        /// It was declared before its definition. Callers do not inherit this.
        const HAS_PROTOTYPE = 1 << 11;
    }
}

impl Facts {
    #[inline]
    pub fn of_store(place: Type) -> Self {
        if matches!(place.space(), Some(Space::Local | Space::Generic)) { Self::STORES } else { Self::empty() }
    }

    pub fn of_call(builtin: Builtin, dimension: Option<u8>) -> Self {
        let mut facts = match builtin.role {
            Role::Query(Query::LocalId) => dimension.map_or(Self::LOCAL_IDS, |it| Self::from_bits_retain(1 << it)),
            Role::Copy { .. } => Self::COPIES | Self::STORES,
            Role::Wait => Self::WAITS,
            Role::Atomic | Role::Store(_) => Self::STORES,
            _ => Self::empty(),
        };
        facts
            .set(Self::ASKS_ID, matches!(builtin.role, Role::Query(Query::LocalId | Query::GlobalId) | Role::LinearId));
        facts.set(Self::VARIES, builtin.attributes.contains(Attributes::VARYING));
        facts.set(Self::COLLECTIVE, builtin.scope().is_some());
        facts
    }

    /// A bit for each dimension in which a kernel's work-groups seem to extend, if it gives any sign.
    pub fn dimensions(self) -> Option<u8> {
        Some((self & Self::LOCAL_IDS).bits() as u8).filter(|&dimensions| dimensions != 0)
    }
}

pub struct CallGraph {
    facts: Vec<Facts>,
    /// The kernels and all that they reach, each function after those that it calls.
    pub reached: Vec<FunctionId>,
    /// For each function at which a cycle of calls closes, the last function of one such cycle.
    pub cycles: Vec<Cycle>,
}

pub struct Cycle {
    pub first: FunctionId,
    pub last: FunctionId,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Due,
    Open,
    OpenInCycle,
    Done,
}

/// Whether `caller` calls a function that it names, which a block need not be.
fn is_called(unit: &TranslationUnit, caller: FunctionId, callee: FunctionId) -> bool {
    let mut exprs = unit.functions[caller].body.iter().flat_map(|body| body.exprs.values());
    !unit.functions[callee].flags.contains(FunctionFlags::BLOCK)
        || exprs.any(|expr| matches!(expr.kind, ExprKind::CallBlock(block, _) if block == callee))
}

impl CallGraph {
    /// `facts` tells what each function does by itself.
    pub fn new(unit: &TranslationUnit, facts: Vec<Facts>) -> Self {
        let mut graph = Self { facts, reached: Vec::new(), cycles: Vec::new() };
        let mut visits = vec![Visit::Due; unit.functions.len()];
        for &id in unit.definitions.iter().filter(|&&id| unit.functions[id].is_kernel()) {
            graph.search(unit, id, &mut visits);
        }
        let reached = graph.reached.len();
        unit.definitions.iter().for_each(|&id| graph.search(unit, id, &mut visits));
        graph.reached.truncate(reached);
        graph
    }

    /// What a function does, by itself or through others.
    pub fn facts(&self, id: FunctionId) -> Facts {
        self.facts[id.index()]
    }

    /// A depth-first search with a stack of its own, as nothing limits a chain of calls.
    fn search(&mut self, unit: &TranslationUnit, root: FunctionId, visits: &mut [Visit]) {
        let mut roots = vec![root];
        while let Some(root) = roots.pop() {
            self.search_calls(unit, root, visits, &mut roots);
        }
    }

    fn search_calls(
        &mut self,
        unit: &TranslationUnit,
        root: FunctionId,
        visits: &mut [Visit],
        enqueued: &mut Vec<FunctionId>,
    ) {
        if visits[root.index()] != Visit::Due {
            return;
        }
        let callees = |id| unit.functions[id].body.as_ref().map_or(&[][..], |body| &body.callees);
        visits[root.index()] = Visit::Open;
        let mut path = smallvec::SmallVec::<[_; 16]>::from_elem((root, 0), 1);
        while let Some((id, next)) = path.last_mut() {
            let id = *id;
            let Some(&callee) = callees(id).get(*next) else {
                for callee in callees(id) {
                    let inherited = self.facts[callee.index()] - Facts::HAS_PROTOTYPE;
                    self.facts[id.index()] |= inherited;
                }
                visits[id.index()] = Visit::Done;
                self.reached.push(id);
                path.pop();
                continue;
            };
            *next += 1;
            match visits[callee.index()] {
                // An enqueued block runs as a kernel of its own.
                _ if !is_called(unit, id, callee) => enqueued.push(callee),
                Visit::Due => {
                    visits[callee.index()] = Visit::Open;
                    path.push((callee, 0));
                }
                Visit::Open => {
                    visits[callee.index()] = Visit::OpenInCycle;
                    self.cycles.push(Cycle { first: callee, last: id });
                }
                Visit::OpenInCycle | Visit::Done => {}
            }
        }
    }
}
