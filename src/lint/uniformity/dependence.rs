//! What a value or a condition is made from.

use std::ops::BitOr;

use crate::hir::{ExprId, StmtId};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Sources: u64 {
        /// A bit for each dimension.
        const GLOBAL_IDS = 7;
        const LOCAL_IDS = 7 << 3;
        /// Something that differs between sub-groups, and not within one.
        const SUB_GROUP = 1 << 6;
        /// Anything else that differs between work-items, such as the result of an atomic operation.
        const WORK_ITEM = 1 << 7;
        const VARYING = 0xff;
        /// The size of the work-group. It does not vary, but dividing an id by it gives the group.
        const LOCAL_SIZE = 1 << 8;
        /// A bit for each of the first parameters.
        const PARAMETERS = !0 << 9;
    }
}

impl Sources {
    pub fn parameter(index: usize) -> Self {
        Self::from_bits_retain(if index < 55 { 1 << (9 + index) } else { 0 })
    }

    /// The global and local ids in the dimensions that have a bit in `dimensions`.
    pub fn ids(dimensions: u8) -> Self {
        Self::from_bits_retain(u64::from(dimensions) * 0b1001)
    }

    /// How surely it varies, to pick the best of several causes to show.
    fn weight(self) -> u8 {
        let sure = (Self::VARYING - Self::GLOBAL_IDS) | Self::ids(1);
        [sure, Self::VARYING, !Self::LOCAL_SIZE].into_iter().map(|set| u8::from(self.intersects(set))).sum()
    }
}

#[derive(Clone, Copy, Default)]
pub struct Dependence {
    pub sources: Sources,
    /// The call from which the difference comes.
    pub origin: Option<ExprId>,
}

impl Dependence {
    pub fn new(sources: Sources, origin: ExprId) -> Self {
        Self { sources, origin: sources.intersects(Sources::VARYING).then_some(origin) }
    }
}

impl BitOr for Dependence {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        let is_better = other.origin.is_some() && other.sources.weight() > self.sources.weight();
        Self { sources: self.sources | other.sources, origin: if is_better { other.origin } else { self.origin } }
    }
}

/// What decides whether a work-item runs some code.
#[derive(Clone, Copy, Default)]
pub struct Control {
    pub dependence: Dependence,
    pub condition: Option<ExprId>,
    /// The jump that `condition` guards, if the code is not inside the condition's own statement.
    pub jump: Option<StmtId>,
}

impl Control {
    pub fn new(dependence: Dependence, condition: ExprId) -> Self {
        Self { dependence, condition: Some(condition), jump: None }
    }

    pub fn sources(self) -> Sources {
        self.dependence.sources
    }
}

impl BitOr for Control {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        let mut shown = if other.sources().weight() > self.sources().weight() { other } else { self };
        shown.dependence.sources = self.sources() | other.sources();
        shown
    }
}
