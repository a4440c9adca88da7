//! How statements steer work-items apart.

use std::mem::{replace, take};
use std::ops::Range;

use super::{Control, Dependence, Exits, Sources, VARIABLE_SLOTS, Walk, slot_of};
use crate::base::Id;
use crate::hir::{BinaryOp, ExprId, ExprKind, StmtId, StmtKind};
use crate::lint::hir::context::{truth, unconverted};

impl Walk<'_> {
    pub(super) fn statements(&mut self, list: &[StmtId]) {
        list.iter().for_each(|&id| self.statement(id));
    }

    fn statement(&mut self, id: StmtId) {
        if !self.spend(1) {
            return;
        }
        let kind = self.body.stmts[id].kind;
        match kind {
            StmtKind::Expr(value) => _ = self.value(value),
            StmtKind::Declaration(local, value) => {
                self.declared = local.index() + 1;
                if self.is_short_vector(self.body.locals[local].ty) {
                    self.declare_lanes(local, value);
                } else {
                    self.slots[slot_of(local)] = value.map(|value| self.value(value)).unwrap_or_default();
                }
            }
            StmtKind::Block(list) => {
                self.has_returned = false;
                return self.statements(&self.body.stmt_lists[list]);
            }
            StmtKind::If { condition, then, otherwise } => self.branch(condition, [Some(then), otherwise]),
            StmtKind::Loop { condition, step, body, tests_first, .. } => {
                self.repeat(condition, step, body, tests_first)
            }
            StmtKind::Switch { value, body, .. } => self.switch(value, body),
            StmtKind::Label(label) => {
                self.spend(self.gotos.len());
                self.gotos.retain(|goto| goto.0 != label);
                let again = *self.labels.entry(label).or_default();
                self.gotos.extend((!again.sources().is_empty()).then_some((label, again)));
            }
            StmtKind::Goto(label) => {
                let control = self.leave(id);
                match self
                    .labels
                    .get_mut(&label)
                    .filter(|_| self.body.labels[label].span.start < self.body.stmts[id].span.start)
                {
                    Some(again) => {
                        *again = *again | control;
                        self.gotos.retain(|goto| goto.0 != label);
                    }
                    None => self.gotos.extend((!control.sources().is_empty()).then_some((label, control))),
                }
            }
            StmtKind::Break => self.exits.broke = self.exits.broke | self.leave(id),
            StmtKind::Continue => self.exits.continued = self.exits.continued | self.leave(id),
            StmtKind::Return(value) => {
                let (value, control) = (value.map(|value| self.value(value)).unwrap_or_default(), self.leave(id));
                self.summary.result |= value.sources | control.sources();
                self.exits.returned = self.exits.returned | control;
            }
            StmtKind::Asm(_) => {}
        }
        self.has_returned = matches!(kind, StmtKind::Return(_));
    }

    /// What decides whether a work-item takes a jump. Those that have returned do not come back to differ.
    fn leave(&mut self, jump: StmtId) -> Control {
        let returned = self.exits.returned;
        if !matches!(self.body.stmts[jump].kind, StmtKind::Return(_)) {
            self.exits.returned = Control::default();
        }
        let control = self.control();
        self.exits.returned = returned;
        Control { jump: control.jump.or(Some(jump)), ..control }
    }

    pub(super) fn test(&mut self, condition: ExprId) -> Control {
        Control::new(self.value(condition), condition)
    }

    /// Walks code that runs only under a condition.
    pub(super) fn under<T>(&mut self, control: Control, walk: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, start) = (self.conditions, self.trail.len());
        self.conditions = outer | control;
        let result = walk(self);
        self.conditions = outer;
        self.merge(start, control.dependence);
        result
    }

    fn branch(&mut self, condition: ExprId, arms: [Option<StmtId>; 2]) {
        if let Some(holds) = truth(self.evaluator(), condition) {
            return arms[usize::from(!holds)].into_iter().for_each(|arm| self.statement(arm));
        }
        let (control, before) = (self.test(condition), self.exits);
        let (mut after, start, mut set_aside) = (before, self.trail.len(), Vec::new());
        for arm in arms.into_iter().flatten() {
            // The second arm does not see what the first has assigned.
            set_aside
                .extend(self.trail[start..].iter().map(|&(slot, old)| (slot, replace(&mut self.slots[slot], old))));
            self.under(control, |walk| walk.statement(arm));
            let Exits { mut returned, broke, continued } = replace(&mut self.exits, before);
            // Where all who enter return, it does not matter that some return sooner.
            if self.has_returned
                && (broke.sources(), continued.sources()) == (before.broke.sources(), before.continued.sources())
            {
                returned.dependence.sources &= (self.control() | control).sources();
            }
            after = Exits {
                returned: after.returned | returned,
                broke: after.broke | broke,
                continued: after.continued | continued,
            };
        }
        set_aside.into_iter().for_each(|(slot, value)| self.slots[slot] = self.slots[slot] | value);
        self.exits = after;
    }

    fn switch(&mut self, value: ExprId, body: StmtId) {
        let (control, broke) = (self.test(value), self.exits.broke);
        let statements = match self.body.stmts[body].kind {
            StmtKind::Block(list) => &self.body.stmt_lists[list],
            _ => &[body][..],
        };
        self.under(control, |walk| {
            for &statement in statements {
                walk.statement(statement);
                // Nobody falls through to the next case, so it does not matter that some broke off sooner.
                if walk.ends_in_break(statement) {
                    walk.exits.broke = broke;
                }
            }
        });
        self.exits.broke = broke;
    }

    fn ends_in_break(&self, id: StmtId) -> bool {
        match self.body.stmts[id].kind {
            StmtKind::Block(list) => self.body.stmt_lists[list].last().is_some_and(|&last| self.ends_in_break(last)),
            kind => matches!(kind, StmtKind::Break),
        }
    }

    fn repeat(&mut self, condition: Option<ExprId>, step: Option<ExprId>, body: StmtId, tests_first: bool) {
        let (outer, conditions, start) = (self.exits, self.conditions, self.trail.len());
        let constant = condition.and_then(|condition| truth(self.evaluator(), condition));
        if constant == Some(false) && tests_first {
            return;
        }
        let condition = condition.filter(|&condition| !self.is_even(condition, step));
        let inner = self.declared * VARIABLE_SLOTS..self.body.locals.len() * VARIABLE_SLOTS;
        let test = |walk: &mut Self| {
            let control = condition.map(|condition| walk.test(condition)).unwrap_or_default();
            walk.conditions = walk.conditions | control;
        };
        // Within the loop, the jumps that came before it are conditions like any other.
        self.conditions = conditions | take(&mut self.exits.broke) | take(&mut self.exits.continued);
        while self.fuel > 0 {
            let (round, control) = (self.trail.len(), self.control().sources());
            if tests_first {
                test(self);
            }
            self.statement(body);
            self.exits.continued = Control::default();
            step.into_iter().for_each(|step| _ = self.value(step));
            if !tests_first {
                test(self);
            }
            self.merge(round, Dependence::default());
            if constant == Some(false) || (self.is_settled(round, &inner) && self.control().sources() == control) {
                break;
            }
        }
        self.merge(start, (self.conditions | self.exits.broke).dependence);
        self.conditions = conditions;
        self.exits = Exits { returned: self.exits.returned, ..outer };
    }

    /// Whether the round that began at `start` in the trail has left all slots outside `inner` as they were.
    fn is_settled(&self, start: usize, inner: &Range<usize>) -> bool {
        let mut changes = self.trail[start..].iter();
        changes.all(|(slot, before)| inner.contains(slot) || self.slots[*slot].sources == before.sources)
    }

    /// Whether a loop is `for (i = local id; i < N; i += K)`, where K divides N, so that all make as many rounds.
    fn is_even(&self, condition: ExprId, step: Option<ExprId>) -> bool {
        let (body, evaluator) = (self.body, self.evaluator());
        let variable =
            |id| if let ExprKind::Local(it) = body.exprs[unconverted(body, id)].kind { Some(it) } else { None };
        if let ExprKind::Binary(BinaryOp::Less, counter, end) = body.exprs[condition].kind
            && let Some(ExprKind::CompoundAssign { op: BinaryOp::Add, lvalue: place, value, .. }) =
                step.map(|it| body.exprs[it].kind)
            && let Some(counter) = variable(counter).filter(|&counter| variable(place) == Some(counter))
            && let (Some(end), Some(stride @ 2..)) = (evaluator.integer(end), evaluator.integer(value))
        {
            end % stride == 0 && Sources::LOCAL_IDS.contains(self.slots[slot_of(counter)].sources)
        } else {
            false
        }
    }
}
