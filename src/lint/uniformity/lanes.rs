//! The lanes of short vectors, which often hold one coordinate each.

use std::array::from_fn;

use smallvec::SmallVec;

use super::expressions::arithmetic;
use super::{Dependence, Walk, slot_of};
use crate::hir::{Conversion, ExprId, ExprKind, LocalId};
use crate::types::Type;

/// The lanes of a longer vector are not told apart.
pub const MOST_LANES: usize = 4;

/// For a value with more lanes than this, or with none, all are alike.
type Lanes = [Dependence; MOST_LANES];

/// The slots of some lanes of a variable, in the order in which a place names them.
type LaneSlots = SmallVec<[usize; MOST_LANES]>;

fn lane_slot(local: LocalId, lane: usize) -> usize {
    slot_of(local) + 1 + lane
}

impl Walk<'_> {
    pub(super) fn width(&self, ty: Type) -> usize {
        self.whole.unit.types.components(ty).map_or(1, |(_, count)| count.into())
    }

    pub(super) fn is_short_vector(&self, ty: Type) -> bool {
        (2..=MOST_LANES).contains(&self.width(ty))
    }

    /// What any lane of a short vector, or of a selection from one, depends on.
    pub(super) fn any_lane(&mut self, id: ExprId) -> Dependence {
        let lanes = self.lanes(id);
        self.join(id, lanes)
    }

    fn join(&self, id: ExprId, lanes: Lanes) -> Dependence {
        lanes.into_iter().take(self.width(self.body.exprs[id].ty)).fold(Dependence::default(), |all, lane| all | lane)
    }

    fn lanes(&mut self, id: ExprId) -> Lanes {
        let (body, expr) = (self.body, self.body.exprs[id]);
        match expr.kind {
            _ if !self.spend(1) => Lanes::default(),
            ExprKind::Swizzle(vector, picked) if self.width(expr.ty) <= MOST_LANES => {
                let lanes = self.lanes(vector);
                from_fn(|lane| lanes[usize::from(picked.get(lane as u8)) % MOST_LANES])
            }
            _ if !self.is_short_vector(expr.ty) => [self.value(id); MOST_LANES],
            ExprKind::Local(local) => from_fn(|lane| self.slots[slot_of(local)] | self.slots[lane_slot(local, lane)]),
            ExprKind::Vector(parts) => {
                let mut all = SmallVec::<Lanes>::new();
                for &part in &body.expr_lists[parts] {
                    all.extend(self.lanes(part).into_iter().take(self.width(body.exprs[part].ty)));
                }
                from_fn(|lane| all.get(lane).copied().unwrap_or_default())
            }
            ExprKind::Convert(Conversion::Identity, operand) => self.lanes(operand),
            ExprKind::Binary(op, left, right) if !op.is_logical() => {
                let (left, right) = (self.lanes(left), self.lanes(right));
                from_fn(|lane| arithmetic(op, left[lane], right[lane]))
            }
            _ => [self.value(id); MOST_LANES],
        }
    }

    /// Absent unless `place` is a variable that is a short vector, or lanes of one.
    pub(super) fn lane_slots(&self, place: ExprId) -> Option<LaneSlots> {
        let expr = self.body.exprs[place];
        match expr.kind {
            ExprKind::Local(local) if self.is_short_vector(expr.ty) => {
                Some((0..self.width(expr.ty)).map(|lane| lane_slot(local, lane)).collect())
            }
            ExprKind::Swizzle(vector, picked) => {
                let slots = self.lane_slots(vector)?;
                picked.first(self.width(expr.ty) as u8).map(|lane| slots.get(usize::from(lane)).copied()).collect()
            }
            _ => None,
        }
    }

    /// `place = value`, or `place op= value` if `is_update`, where `slots` are those of `place`.
    pub(super) fn store_lanes(&mut self, place: ExprId, slots: &[usize], value: ExprId, is_update: bool) -> Dependence {
        let mut lanes = self.lanes(value);
        if is_update {
            let old = self.lanes(place);
            lanes = from_fn(|lane| old[lane] | lanes[lane]);
        }
        if let ExprKind::Local(local) = self.body.exprs[place].kind {
            self.set(slot_of(local), Dependence::default());
        }
        slots.iter().zip(lanes).for_each(|(&slot, lane)| self.set(slot, lane));
        self.join(place, lanes)
    }

    pub(super) fn declare_lanes(&mut self, local: LocalId, value: Option<ExprId>) {
        let lanes = value.map(|value| self.lanes(value)).unwrap_or_default();
        self.slots[slot_of(local)] = Dependence::default();
        self.slots[lane_slot(local, 0)..][..MOST_LANES].copy_from_slice(&lanes);
    }
}
