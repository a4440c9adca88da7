//! The values that an initializer has given so far. The tree is sparse, so implicit zeros cost nothing.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::cursor::Step;
use crate::hir::ExprId;
use crate::types::Types;

#[derive(Clone)]
pub enum Tree {
    /// An object with no explicit initializer.
    Zero,
    Value(ExprId),
    Aggregate(Box<Children>),
}

/// Nearly all lists start at index zero and have no gap, and a map would take several times the memory for them.
#[derive(Clone, Default)]
pub struct Children {
    dense: Vec<Tree>,
    /// Those after the first gap.
    sparse: BTreeMap<u32, Tree>,
}

impl Tree {
    /// The subobject at `index`, which starts as `Zero`. A `Value` for the whole is discarded.
    pub fn child_mut(&mut self, index: u32) -> &mut Tree {
        let Self::Aggregate(children) = self else {
            *self = Self::Aggregate(Box::default());
            return self.child_mut(index);
        };
        let Children { dense, sparse } = &mut **children;
        if index as usize == dense.len() && sparse.is_empty() {
            dense.push(Self::Zero);
        }
        dense.get_mut(index as usize).unwrap_or_else(|| sparse.entry(index).or_insert(Self::Zero))
    }

    fn as_aggregate(&self) -> Option<&Children> {
        if let Self::Aggregate(children) = self { Some(children) } else { None }
    }

    /// The subobjects that have an initializer, by increasing index.
    pub fn children(&self) -> impl Iterator<Item = (u32, &Tree)> {
        self.as_aggregate().into_iter().flat_map(|Children { dense, sparse }| {
            (0..).zip(dense).chain(sparse.iter().map(|(&index, child)| (index, child)))
        })
    }

    fn children_in(&self, range: RangeInclusive<u32>) -> impl Iterator<Item = &Tree> {
        self.as_aggregate().into_iter().flat_map(move |Children { dense, sparse }| {
            let dense = range.clone().map_while(|index| dense.get(index as usize));
            dense.chain(sparse.range(range.clone()).map(|(_, child)| child))
        })
    }

    /// One more than the highest index that has an initializer.
    pub fn length(&self) -> u64 {
        self.as_aggregate().map_or(0, |Children { dense, sparse }| {
            sparse.last_key_value().map_or(dense.len() as u64, |(&last, _)| u64::from(last) + 1)
        })
    }

    /// Stores `value` in each subobject that `path` denotes. Returns whether it overrides an earlier initializer.
    pub fn store(&mut self, path: &[Step], value: Tree, types: &Types) -> bool {
        let [step, rest @ ..] = path else { return !matches!(std::mem::replace(self, value), Tree::Zero) };
        let mut overrides = types.is_union(step.aggregate) && self.children().any(|(index, _)| index != step.last);
        if overrides {
            *self = Tree::Zero;
        }
        for index in step.first..step.last {
            overrides |= self.child_mut(index).store(rest, value.clone(), types);
        }
        self.child_mut(step.last).store(rest, value, types) || overrides
    }

    /// Whether `path` leads into a struct or union that a single expression initializes.
    pub fn enters_value(&self, path: &[Step]) -> bool {
        match (self, path) {
            (_, []) => false,
            (Tree::Value(_), _) => true,
            (_, [_]) => false,
            (_, [step, rest @ ..]) => self.children_in(step.first..=step.last).any(|child| child.enters_value(rest)),
        }
    }
}
