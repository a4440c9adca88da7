//! Integers and addresses as linear combinations of ids, loop iterations and other values.
//!
//! Arithmetic of 32 bits and more is taken not to wrap around.

use smallvec::SmallVec;

use super::arithmetic::BinaryOp;
use super::cfg::{Cfg, LoopId};
use super::graph::{Graph, Op, Value};
use crate::base::Id;
use crate::ir::builtin::WorkItem;

const MOST_TERMS: usize = 6;
/// What a loop that steps by an unstated work-group size is taken to step by.
const TYPICAL_SIZE: i64 = 64;

/// A variable of an affine form. The numbers are dimensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom {
    LocalId(usize),
    GroupId(usize),
    /// The global id of the group's first work-item.
    GroupOrigin(usize),
    /// The number of iterations that the loop has completed.
    Iteration(LoopId),
    Value(Value),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Affine {
    pub constant: i64,
    /// In the order of the atoms. No coefficient is zero.
    pub terms: SmallVec<[(Atom, i64); 2]>,
}

impl From<i64> for Affine {
    fn from(constant: i64) -> Self {
        Self { constant, terms: SmallVec::new() }
    }
}

impl From<Atom> for Affine {
    fn from(atom: Atom) -> Self {
        Self { constant: 0, terms: SmallVec::from_elem((atom, 1), 1) }
    }
}

impl Affine {
    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn coefficient(&self, atom: Atom) -> i64 {
        self.terms.iter().find(|term| term.0 == atom).map_or(0, |term| term.1)
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.terms.iter().map(|term| term.0)
    }

    /// `self + factor * other`, unless that is too large.
    pub fn plus(&self, factor: i64, other: &Self) -> Option<Self> {
        let mut terms = self.terms.clone();
        for &(atom, coefficient) in &other.terms {
            let coefficient = coefficient.checked_mul(factor)?;
            match terms.binary_search_by_key(&atom, |term| term.0) {
                Ok(index) => terms[index].1 = terms[index].1.checked_add(coefficient)?,
                Err(index) => terms.insert(index, (atom, coefficient)),
            }
        }
        terms.retain(|term| term.1 != 0);
        let constant = self.constant.checked_add(other.constant.checked_mul(factor)?)?;
        let is_small = terms.len() <= MOST_TERMS && terms.iter().all(|term| i32::try_from(term.1).is_ok());
        is_small.then_some(Self { constant, terms })
    }

    pub fn times(&self, factor: i64) -> Option<Self> {
        Self::default().plus(factor, self)
    }
}

/// The affine form of each value.
pub struct Forms(Vec<Affine>);

impl std::ops::Index<Value> for Forms {
    type Output = Affine;

    fn index(&self, value: Value) -> &Affine {
        &self.0[value.index()]
    }
}

impl Forms {
    /// `size` is that of the work-group, if it is stated.
    pub fn new(graph: &Graph, cfg: &Cfg, size: Option<[u32; 3]>) -> Self {
        let initial = |value: Value| match graph[value].op {
            Op::Constant(constant) => constant.into(),
            Op::Address(object, offset) => object.address(offset).into(),
            _ => Atom::Value(value).into(),
        };
        let mut forms = Self(graph.nodes.ids().map(initial).collect());
        for value in graph.values().filter(|&value| graph[value].bits >= 32) {
            if let Some(form) = forms.derive(graph, cfg, size, value) {
                forms.0[value.index()] = form;
            }
        }
        forms
    }

    fn derive(&self, graph: &Graph, cfg: &Cfg, size: Option<[u32; 3]>, value: Value) -> Option<Affine> {
        let operand = |index: usize| &self[graph[value].operands[index]];
        match graph[value].op {
            Op::Query(_) => match graph.query(value)? {
                (WorkItem::LocalId, dimension) => Some(Atom::LocalId(dimension).into()),
                (WorkItem::GroupId, dimension) => Some(Atom::GroupId(dimension).into()),
                (WorkItem::GlobalId, dimension) => {
                    Affine::from(Atom::LocalId(dimension)).plus(1, &Atom::GroupOrigin(dimension).into())
                }
                (WorkItem::LocalSize | WorkItem::EnqueuedLocalSize, dimension) => {
                    Some(i64::from(size?[dimension]).into())
                }
                _ => None,
            },
            Op::ZeroExtend(32..) | Op::Truncate => Some(operand(0).clone()),
            Op::Offset { scale, .. } => operand(0).plus(scale, operand(1)),
            Op::Binary(BinaryOp::Add { .. }) => operand(0).plus(1, operand(1)),
            Op::Binary(BinaryOp::Sub { .. }) => operand(0).plus(-1, operand(1)),
            Op::Binary(BinaryOp::Mul { .. }) => match operand(0).as_constant() {
                Some(factor) => operand(1).times(factor),
                None => operand(0).times(operand(1).as_constant()?),
            },
            Op::Binary(BinaryOp::Shl) => {
                operand(0).times(1 << operand(1).as_constant().filter(|count| (0..31).contains(count))?)
            }
            Op::Phi => {
                let block = graph[value].block;
                let (id, &[from, latch]) = (cfg.loop_headed_by(block)?, &graph[block].predecessors[..]) else {
                    return None;
                };
                let (from, latch) = (from.min(latch), from.max(latch));
                let step = self.step(graph, size, value, graph.incoming(value, latch)?).filter(|_| from < block)?;
                self[graph.incoming(value, from)?].plus(step, &Atom::Iteration(id).into())
            }
            _ => None,
        }
    }

    /// The constant by which `next` exceeds `phi`. The nodes between the two have no forms yet.
    fn step(&self, graph: &Graph, size: Option<[u32; 3]>, phi: Value, mut next: Value) -> Option<i64> {
        const LONGEST_CHAIN: usize = 8;
        let amount = |mut value: Value| {
            while let Op::ZeroExtend(32..) | Op::Truncate = graph[value].op {
                value = graph[value].operands.first().copied().filter(|_| graph[value].bits >= 32)?;
            }
            match graph.query(value) {
                Some((WorkItem::LocalSize, dimension)) => {
                    Some(size.map_or(TYPICAL_SIZE, |size| size[dimension].into()))
                }
                _ => self[value].as_constant(),
            }
        };
        let mut step = 0i64;
        for _ in 0..LONGEST_CHAIN {
            if next == phi {
                return Some(step);
            }
            let (rest, added) = match (graph[next].op, &graph[next].operands[..]) {
                (Op::ZeroExtend(32..) | Op::Truncate, &[inner]) if graph[next].bits >= 32 => (inner, 0),
                (Op::Binary(BinaryOp::Add { .. }), &[a, b]) => {
                    amount(b).map(|b| (a, b)).or_else(|| Some((b, amount(a)?)))?
                }
                (Op::Binary(BinaryOp::Sub { .. }), &[a, b]) => (a, amount(b)?.checked_neg()?),
                (Op::Offset { scale, .. }, &[a, b]) => (a, amount(b)?.checked_mul(scale)?),
                _ => return None,
            };
            (next, step) = (rest, step.checked_add(added)?);
        }
        None
    }
}
