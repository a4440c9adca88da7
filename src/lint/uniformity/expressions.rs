//! What expressions depend on.

use smallvec::SmallVec;

use super::lanes::MOST_LANES;
use super::{Control, Dependence, Site, Sources, Summary, Walk, slot_of};
use crate::base::List;
use crate::hir::{BinaryOp, Conversion, ExprId, ExprKind, FunctionId};
use crate::ir::builtin::Attributes;
use crate::lint::hir::context::truth;
use crate::lint::library::{Builtin, Query, Role, Scope};
use crate::source::Span;
use crate::types::{Space, Type};

type Arguments = SmallVec<[(ExprId, Dependence); 6]>;

impl Walk<'_> {
    /// A pointer to private memory also stands for what it points to.
    pub(super) fn value(&mut self, id: ExprId) -> Dependence {
        let (body, mut all) = (self.body, Dependence::default());
        if !self.spend(1) {
            return all;
        }
        match body.exprs[id].kind {
            ExprKind::Local(_) if self.is_short_vector(body.exprs[id].ty) => self.any_lane(id),
            ExprKind::Local(local) => self.slots[slot_of(local)],
            ExprKind::Swizzle(..) if self.width(body.exprs[id].ty) <= MOST_LANES => self.any_lane(id),
            ExprKind::Field(whole, index) if is_private(body.exprs[whole].ty.space()) => {
                let member = self.member(whole, index);
                self.value(whole) | self.slots[member]
            }
            ExprKind::Aggregate(parts) if self.whole.unit.types.record(body.exprs[id].ty).is_some() => {
                for part in &body.subobjects[parts] {
                    let (member, value) = (self.member(id, part.index), self.value(part.value));
                    self.set(member, self.slots[member] | value);
                }
                all
            }
            kind @ (ExprKind::Assign(place, value) | ExprKind::CompoundAssign { lvalue: place, value, .. })
                if let Some(slots) = self.lane_slots(place) =>
            {
                self.store_lanes(place, &slots, value, matches!(kind, ExprKind::CompoundAssign { .. }))
            }
            ExprKind::Assign(place, value) => {
                let value = self.value(value);
                self.store(place, value)
            }
            ExprKind::CompoundAssign { lvalue: place, value, .. } => {
                let value = self.value(place) | self.value(value);
                self.store(place, value)
            }
            ExprKind::Conditional(condition, then, otherwise) => match truth(self.evaluator(), condition) {
                Some(holds) => self.value(if holds { then } else { otherwise }),
                None => {
                    let control = self.test(condition);
                    control.dependence | self.under(control, |walk| walk.value(then) | walk.value(otherwise))
                }
            },
            ExprKind::Binary(op, left, right) if op.is_logical() => {
                let control = self.test(left);
                control.dependence | self.under(control, |walk| walk.value(right))
            }
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                arithmetic(op, left, right)
            }
            ExprKind::Comma(operands) => body.expr_lists[operands].iter().fold(all, |_, &id| self.value(id)),
            ExprKind::StatementExpr(list, value) => {
                self.statements(&body.stmt_lists[list]);
                value.map_or(all, |value| self.value(value))
            }
            ExprKind::Call(callee, arguments) => self.call(id, callee, arguments),
            ExprKind::Builtin(builtin, arguments) => self.builtin(id, self.whole.library[builtin], arguments),
            ExprKind::Intrinsic(intrinsic, arguments) => self.builtin(id, intrinsic.into(), arguments),
            _ => {
                body.operands(id, |operand| all = all | self.value(operand));
                all
            }
        }
    }

    fn member(&mut self, whole: ExprId, index: u32) -> usize {
        self.member_of(self.whole.unit.types.canonical_unqualified(self.body.exprs[whole].ty), index)
    }

    fn member_of(&mut self, record: Type, index: u32) -> usize {
        *self.members.entry((record, index)).or_insert_with(|| {
            self.slots.push(Dependence::default());
            self.slots.len() - 1
        })
    }

    fn store(&mut self, place: ExprId, value: Dependence) -> Dependence {
        let node = self.body.exprs[place];
        if let ExprKind::Local(local) = node.kind {
            self.set(slot_of(local), value);
            return value;
        }
        let address = self.value(place);
        if is_private(node.ty.space()) {
            self.add_to(place, value | address);
        } else if node.ty.space() == Some(Space::Generic) {
            let sources = (value | address).sources | self.control().sources();
            if let Some(slot) = self.slot(place) {
                *self.generic_stores.entry(slot).or_default() |= sources;
            }
        } else if node.ty.space() == Some(Space::Global) {
            let sources = address.sources | self.control().sources();
            self.stores.insert(place, !sources.intersects(Sources::VARYING));
        }
        value
    }

    fn add_to(&mut self, id: ExprId, value: Dependence) {
        if let Some(slot) = self.slot(id) {
            self.set(slot, self.slots[slot] | value);
        }
    }

    /// The slot that holds a private place, or what a pointer points to.
    fn slot(&mut self, id: ExprId) -> Option<usize> {
        match self.body.exprs[id].kind {
            ExprKind::Local(local) => Some(slot_of(local)),
            ExprKind::Field(whole, index) => Some(self.member(whole, index)),
            ExprKind::Deref(inner)
            | ExprKind::Index(inner, _)
            | ExprKind::Swizzle(inner, _)
            | ExprKind::Component(inner, _)
            | ExprKind::AddressOf(inner)
            | ExprKind::PointerOffset(_, inner, _)
            | ExprKind::Convert(Conversion::Decay | Conversion::Pointer, inner) => self.slot(inner),
            _ => None,
        }
    }

    /// The private memory that an argument points to, even if it is passed as a generic pointer.
    fn private_pointee(&self, id: ExprId) -> Option<Type> {
        match self.body.exprs[id].kind {
            ExprKind::Convert(Conversion::Pointer, inner) => self.private_pointee(inner),
            _ => self.whole.unit.types.pointee(self.body.exprs[id].ty).filter(|it| it.space() == Some(Space::Private)),
        }
    }

    /// Adds what a callee stores in the members of `ty`, which it returns or is given a pointer to.
    fn take_members(&mut self, ty: Type, summary: &Summary, translate: impl Fn(Sources) -> Dependence) {
        let ty = self.whole.unit.types.canonical_unqualified(ty);
        self.spend(summary.members.len() / 8);
        for &((_, index), sources) in summary.members.iter().filter(|((record, _), _)| *record == ty) {
            let slot = self.member_of(ty, index);
            self.set(slot, self.slots[slot] | translate(sources));
        }
    }

    fn arguments(&mut self, list: List<ExprId>) -> (Arguments, Dependence) {
        let arguments: Arguments = self.body.expr_lists[list].iter().map(|&id| (id, self.value(id))).collect();
        let all = arguments.iter().fold(Dependence::default(), |all, argument| all | argument.1);
        (arguments, all)
    }

    fn call(&mut self, id: ExprId, callee: FunctionId, list: List<ExprId>) -> Dependence {
        let (arguments, all) = self.arguments(list);
        let Some(summary) = self.summaries.get(&callee) else { return all };
        let given = |sources: Sources| {
            let wanted = move |&(index, _): &(usize, _)| sources.intersects(Sources::parameter(index));
            arguments.iter().copied().enumerate().filter(wanted).map(|(_, argument)| argument)
        };
        let translate =
            |sources| given(sources).fold(Dependence::new(sources - Sources::PARAMETERS, id), |all, it| all | it.1);
        for scope in [Scope::WorkGroup, Scope::SubGroup] {
            if let Some(inner) = summary.collectives[scope as usize] {
                self.collective(id, scope, inner);
            }
            if let Some((deciders, inner)) = summary.deciders[scope as usize] {
                self.require_alike(id, scope, inner, given(deciders));
            }
        }
        self.take_members(self.body.exprs[id].ty, summary, translate);
        for (index, (&(argument, _), &output)) in arguments.iter().zip(&summary.outputs).enumerate() {
            let Some(pointee) = self.private_pointee(argument) else { continue };
            self.take_members(pointee, summary, translate);
            if output != Sources::parameter(index) {
                self.add_to(argument, translate(output));
            }
        }
        translate(summary.result)
    }

    fn builtin(&mut self, id: ExprId, builtin: Builtin, list: List<ExprId>) -> Dependence {
        let (arguments, all) = self.arguments(list);
        if let Some(scope) = builtin.scope() {
            self.collective(id, scope, Span::NONE);
            if matches!(builtin.role, Role::Copy { .. } | Role::Wait) {
                self.require_alike(id, scope, Span::NONE, arguments.iter().copied());
            }
        }
        let ids = || match arguments.first().and_then(|argument| self.evaluator().integer(argument.0)) {
            Some(dimension @ 0..3) => Sources::ids(1 << dimension),
            Some(_) => Sources::empty(),
            None => Sources::ids(7),
        };
        let sources = match builtin.role {
            Role::Query(Query::GlobalId) => ids() & Sources::GLOBAL_IDS,
            Role::Query(Query::LocalId) => ids() & Sources::LOCAL_IDS,
            Role::Query(Query::LocalSize) => Sources::LOCAL_SIZE,
            Role::SubGroupWide => Sources::SUB_GROUP,
            Role::Copy { .. } => Sources::empty(),
            _ if builtin.attributes.contains(Attributes::UNIFORM) => Sources::empty(),
            _ if builtin.attributes.contains(Attributes::VARYING) => Sources::WORK_ITEM,
            _ => {
                self.write_outputs(&arguments, all);
                return all;
            }
        };
        Dependence::new(sources, id)
    }

    /// A built-in such as `frexp` or `vstore4` leaves a result where its last argument points.
    fn write_outputs(&mut self, arguments: &Arguments, value: Dependence) {
        let Some(&(last, _)) = arguments.last() else { return };
        let pointee = self.whole.unit.types.pointee(self.body.exprs[last].ty);
        if pointee.is_some_and(|it| !it.is_const()) && self.private_pointee(last).is_some() {
            self.add_to(last, value);
        }
    }

    fn collective(&mut self, call: ExprId, scope: Scope, inner: Span) {
        let span = if inner == Span::NONE { self.body.exprs[call].span } else { inner };
        self.summary.collectives[scope as usize].get_or_insert(span);
        let control = self.control();
        self.note(Site { call, scope, control, is_argument: false, inner });
    }

    fn require_alike(
        &mut self,
        call: ExprId,
        scope: Scope,
        inner: Span,
        given: impl Iterator<Item = (ExprId, Dependence)>,
    ) {
        let control = given.fold(Control::default(), |all, (argument, value)| all | Control::new(value, argument));
        self.note(Site { call, scope, control, is_argument: true, inner });
    }

    fn note(&mut self, site: Site) {
        if !site.control.sources().is_empty() {
            self.sites.insert((site.call, site.is_argument, site.scope as usize), site);
        }
    }
}

fn is_private(space: Option<Space>) -> bool {
    matches!(space, None | Some(Space::Private))
}

/// Knows the ways to get from a work-item's id to its group's.
pub(super) fn arithmetic(op: BinaryOp, left: Dependence, right: Dependence) -> Dependence {
    let mut result = left | right;
    let [left, right] = [left, right].map(|operand| operand.sources - Sources::PARAMETERS);
    let is_global_id = Sources::GLOBAL_IDS.contains(left);
    let is_group = match op {
        BinaryOp::Sub => is_global_id && right.bits() == left.bits() << 3,
        BinaryOp::Div => is_global_id && right == Sources::LOCAL_SIZE,
        _ => false,
    };
    if is_group {
        result = Dependence { sources: result.sources - Sources::VARYING, origin: None };
    } else if matches!(op, BinaryOp::Div | BinaryOp::Shr) && left.intersects(Sources::ids(1)) && right.is_empty() {
        // Such a quotient may well number the sub-groups.
        result.sources = (result.sources - Sources::ids(1)) | Sources::SUB_GROUP;
    }
    result
}
