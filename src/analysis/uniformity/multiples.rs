//! Values that are computed from local ids and yet are the same for a whole work-group.
//!
//! An affine form splits into the local ids' part, which has a range, and the rest, which is a multiple of some
//! modulus. A comparison or a division is uniform if no threshold falls inside one work-group's range.

use crate::analysis::affine::{Affine, Atom, Forms};
use crate::analysis::arithmetic::{BinaryOp, gcd};
use crate::analysis::graph::{Graph, Op, Value};
use crate::ir::builtin::WorkItem;

/// The atoms that `value` depends on, if its operands have local ids and it does not.
pub fn cancel(graph: &Graph, forms: &Forms, size: Option<[u32; 3]>, value: Value) -> Option<Vec<Atom>> {
    use BinaryOp::*;
    let (Op::Binary(op), &[left, right]) = (graph[value].op, &graph[value].operands[..]) else { return None };
    let (a, b) = (&forms[left], &forms[right]);
    let is_id = |atom| matches!(atom, Atom::LocalId(_));
    if !a.atoms().chain(b.atoms()).any(is_id) {
        return None;
    }
    let split = |form: &Affine| Split::new(graph, size, form);
    let may_be_negative =
        || a.constant < 0 || a.terms.iter().any(|term| term.1 < 0 || matches!(term.0, Atom::Value(_)));
    let is_uniform = match op {
        Add { .. } | Sub { .. } => {
            let form = &forms[value];
            return (!form.atoms().any(|atom| is_id(atom) || atom == Atom::Value(value)))
                .then(|| form.atoms().collect());
        }
        Equal | NotEqual => split(&a.plus(-1, b)?)?.is_never_zero(),
        SLess => split(&a.plus(-1, b)?)?.has_one_sign(),
        SLessEqual => split(&b.plus(-1, a)?)?.has_one_sign(),
        ULess | ULessEqual => {
            let difference = if op == ULess { a.plus(-1, b)? } else { b.plus(-1, a)? };
            [&difference, a, b].into_iter().all(|form| split(form).is_some_and(|split| split.has_one_sign()))
        }
        SDiv | UDiv
            if size.is_none()
                && let Some((WorkItem::LocalSize, dimension)) = size_query(graph, b) =>
        {
            a.constant == 0 && a.terms[..] == [(Atom::LocalId(dimension), 1), (Atom::GroupOrigin(dimension), 1)]
        }
        // Signed division rounds toward zero, and wrapping around keeps only the multiples of a power of two.
        SDiv if may_be_negative() => false,
        UDiv if may_be_negative() && b.constant.count_ones() != 1 => false,
        SDiv | UDiv => split(a)?.has_one_quotient(b.as_constant().filter(|&divisor| divisor > 0)?),
        AShr | LShr => split(a)?.has_one_quotient(1 << b.as_constant().filter(|count| (0..31).contains(count))?),
        And => split(a)?.has_one_quotient(1 << b.as_constant()?.trailing_zeros().min(31)),
        _ => false,
    };
    is_uniform.then(|| a.atoms().chain(b.atoms()).filter(|&atom| !is_id(atom)).collect())
}

fn size_query(graph: &Graph, form: &Affine) -> Option<(WorkItem, usize)> {
    let (0, &[(Atom::Value(value), 1)]) = (form.constant, &form.terms[..]) else { return None };
    graph.query(value)
}

/// A value from `low` to `high`, which differs between work-items, plus a multiple of `modulus`, which does not.
struct Split {
    low: i128,
    high: i128,
    modulus: i128,
}

impl Split {
    fn new(graph: &Graph, size: Option<[u32; 3]>, form: &Affine) -> Option<Self> {
        let (mut low, mut high, mut modulus) = (i128::from(form.constant), i128::from(form.constant), 0);
        for &(atom, coefficient) in &form.terms {
            let multiple = match atom {
                Atom::LocalId(dimension) => {
                    let extent = size.map(|size| size[dimension].into()).or_else(|| implied_size(form, dimension))?;
                    let last = i128::from(coefficient) * i128::from(extent - 1);
                    (low, high) = (low + last.min(0), high + last.max(0));
                    continue;
                }
                Atom::GroupOrigin(dimension) => size.map_or(1, |size| size[dimension].into()),
                Atom::Value(value) if graph[value].op == Op::Binary(BinaryOp::And) => {
                    graph.constant(graph[value].operands[1]).map_or(1, |mask| 1 << mask.trailing_zeros().min(31))
                }
                _ => 1,
            };
            modulus = gcd(modulus, u128::from(coefficient.unsigned_abs()) * multiple);
        }
        Some(Self { low, high, modulus: modulus as i128 })
    }

    /// Whether all work-items are below zero together.
    fn has_one_sign(&self) -> bool {
        if self.modulus == 0 { (self.low < 0) == (self.high < 0) } else { self.has_one_quotient(0) }
    }

    fn is_never_zero(&self) -> bool {
        self.low == self.high || Self { low: self.low - 1, ..*self }.has_one_sign()
    }

    fn has_one_quotient(&self, divisor: i64) -> bool {
        let step = gcd(self.modulus as u128, divisor as u128) as i128;
        self.low.div_euclid(step) == self.high.div_euclid(step)
    }
}

/// The size that a form such as `get_group_id(0) * 64 + get_local_id(0)`, or a loop from the local id in steps of 64,
/// was written for.
pub fn implied_size(form: &Affine, dimension: usize) -> Option<i64> {
    let unit = Some(form.coefficient(Atom::LocalId(dimension))).filter(|&unit| unit != 0)?;
    let is_stride = |atom| atom == Atom::GroupId(dimension) || matches!(atom, Atom::Iteration(_));
    let strides = form.terms.iter().filter(|term| is_stride(term.0) && term.1 % unit == 0);
    strides.map(|term| term.1 / unit).filter(|&size| size > 1).min()
}
