//! Statements in a trial run. Lanes that jump leave the mask, and join it again where they land.

use std::mem::{replace, take};
use std::rc::Rc;

use super::group::lanes;
use super::machine::{Guesses, Machine};
use super::value::{Number, Spread, Value};
use crate::base::{Id, List};
use crate::hir::{BinaryOp, ExprId, ExprKind, FunctionFlags, LocalId, Node, StmtId, StmtKind, SwitchId};
use crate::lint::call_graph::Facts;
use crate::lint::hir::context::unconverted;
use crate::types::Space;

/// What a loop or a `switch` has in it.
#[derive(Default)]
pub struct Survey {
    assigned: Vec<LocalId>,
    /// Whether it may use local memory or synchronise.
    matters: bool,
    /// Whether it has a collective call.
    synchronises: bool,
    /// Whether it doubles or halves its counter, as the loops of reductions and scans do.
    is_geometric: bool,
    /// Whether it has a `return` or a `goto`.
    has_far_jump: bool,
}

impl Survey {
    /// How many rounds of a loop are worth running.
    fn rounds(&self) -> u32 {
        match self {
            Self { is_geometric: true, .. } => 14,
            Self { matters: true, .. } => 3,
            _ => 0,
        }
    }
}

impl Machine<'_> {
    pub(super) fn statements(&mut self, list: List<StmtId>) {
        let body = self.frame.body;
        for &id in &body.stmt_lists[list] {
            if (self.mask == 0 && self.frame.waiting.is_empty()) || !self.spend(1) {
                return;
            }
            self.statement(id);
        }
    }

    pub(super) fn statement(&mut self, id: StmtId) {
        match self.frame.body.stmts[id].kind {
            StmtKind::Label(label) => self.mask |= self.frame.waiting.remove(&label).unwrap_or(0),
            StmtKind::Block(list) => self.statements(list),
            _ if self.mask == 0 => {}
            StmtKind::Expr(value) => _ = self.value(value),
            StmtKind::Declaration(local, value) => {
                self.frame.variables[local.index()] = value.map_or(Number::Unset.into(), |value| self.value(value));
            }
            StmtKind::If { condition, then, otherwise } => {
                let truth = self.value(condition).truth();
                self.fork(truth, |machine, holds| {
                    (if holds { Some(then) } else { otherwise }).into_iter().for_each(|arm| machine.statement(arm));
                    Value::unknown(Spread::Same)
                });
            }
            StmtKind::Loop { condition, step, body, tests_first, .. } => {
                self.repeat(id, condition, step, body, tests_first)
            }
            StmtKind::Switch { value, switch, body } => self.switch(value, switch, body),
            StmtKind::Goto(label) => *self.frame.waiting.entry(label).or_default() |= take(&mut self.mask),
            StmtKind::Break => self.frame.broke |= take(&mut self.mask),
            StmtKind::Continue => self.frame.continued |= take(&mut self.mask),
            StmtKind::Return(value) => {
                if let Some(value) = value {
                    self.frame.result = self.value(value).blend(self.mask, &self.frame.result);
                }
                // Lanes that only may have returned still need their variables.
                self.frame.returned |= take(&mut self.mask) & if self.path.region == 0 { !0 } else { 0 };
            }
            StmtKind::Asm(_) => self.log.synchronise(),
        }
    }

    fn switch(&mut self, value: ExprId, switch: SwitchId, body: StmtId) {
        let (value, switch) = (self.value(value), &self.frame.body.switches[switch]);
        if value.lane(0).is_none() || value.is_guess {
            let survey = self.survey(body);
            return self.skip(&survey, value.spread().max(Spread::Unsure), survey.matters);
        }
        self.spend(switch.cases.len());
        let outer = take(&mut self.frame.broke);
        for lane in lanes(take(&mut self.mask)) {
            let number = value.lane(lane).unwrap_or(0);
            let case = switch.cases.iter().find(|case| (case.first as i64..=case.last as i64).contains(&number));
            match case.map(|case| case.label).or(switch.default) {
                Some(label) => *self.frame.waiting.entry(label).or_default() |= 1 << lane,
                None => self.frame.broke |= 1 << lane,
            }
        }
        self.statement(body);
        self.mask |= replace(&mut self.frame.broke, outer);
    }

    fn repeat(&mut self, id: StmtId, condition: Option<ExprId>, step: Option<ExprId>, body: StmtId, tests_first: bool) {
        let (survey, path, barriers) = (self.survey(id), self.path, self.log.barriers);
        let outer = (take(&mut self.frame.broke), take(&mut self.frame.continued), self.frame.blind_jumps.0);
        self.opened += 1;
        let (number, mut rounds) = (self.opened, survey.rounds());
        // How far the work-items agree on the number of rounds, if that number is not known.
        let mut unknown = None;
        for round in 0.. {
            self.path.round = (number, round);
            if let Some(value) = condition.filter(|_| tests_first || round > 0).map(|it| self.value(it)) {
                // A loop over tiles needs a second round to show its races, and the guessed bound may allow too few.
                let is_too_short = round < 2 && survey.synchronises && !survey.is_geometric && value.is_guess;
                let truth = match value.number {
                    Number::Same(0) if is_too_short && self.guesses == Guesses::Equal => {
                        self.log.has_guess = true;
                        Value::guess(1).truth()
                    }
                    _ => value.truth(),
                };
                self.frame.broke |= self.mask & !truth.may;
                self.mask &= truth.may;
                if !truth.is_known_in(self.mask) {
                    (unknown, rounds) = (unknown.max(Some(truth.spread)), rounds.min(2));
                    self.path.is_doubtful |= truth.spread != Spread::Same;
                }
            }
            if self.mask == 0 {
                break;
            } else if round >= rounds || !self.spend(1) {
                unknown = unknown.or(Some(if round == 0 { Spread::Unsure } else { Spread::Same }));
                break;
            }
            self.statement(body);
            self.mask |= take(&mut self.frame.continued);
            step.filter(|_| self.mask != 0).into_iter().for_each(|step| _ = self.value(step));
        }
        self.mask |= replace(&mut self.frame.broke, outer.0);
        self.frame.continued = outer.1;
        let (jumps, spread) = self.frame.blind_jumps;
        if let Some(spread) = unknown.max((jumps != outer.2).then_some(spread)) {
            self.skip(&survey, spread, self.log.barriers != barriers);
        }
        let is_doubtful = path.is_doubtful || (self.path.is_doubtful && survey.has_far_jump);
        (self.path, self.path.is_doubtful) = (path, is_doubtful);
    }

    /// Stands in for code that is not run.
    fn skip(&mut self, survey: &Survey, spread: Spread, may_synchronise: bool) {
        self.spend(survey.assigned.len() / 2);
        survey.assigned.iter().for_each(|&local| self.blur(local, spread));
        self.frame.trail.extend(&survey.assigned);
        if may_synchronise {
            self.log.synchronise();
            self.log.end_copies();
        }
    }

    fn survey(&mut self, id: StmtId) -> Rc<Survey> {
        let (body, unit, key) = (self.frame.body, self.whole.unit, (self.frame.function, id));
        if let Some(survey) = self.surveys.get(&key) {
            return survey.clone();
        }
        let (mut survey, mut due) = (Survey::default(), vec![Node::Stmt(id)]);
        let mut stepped = Vec::new();
        while let Some(node) = due.pop().filter(|_| self.spend(1)) {
            body.children(node, |child| due.push(child));
            let expr = match node {
                Node::Expr(id) => body.exprs[id],
                Node::Stmt(id) => {
                    survey.has_far_jump |= matches!(body.stmts[id].kind, StmtKind::Return(_) | StmtKind::Goto(_));
                    continue;
                }
            };
            let (place, op) = match expr.kind {
                ExprKind::CompoundAssign { op, lvalue: place, .. } => (place, Some(op)),
                ExprKind::Assign(place, value) => match body.exprs[unconverted(body, value)].kind {
                    ExprKind::Binary(op, ..) => (place, Some(op)),
                    _ => (place, None),
                },
                kind => {
                    survey.synchronises |= match kind {
                        ExprKind::Call(callee, _) => {
                            self.whole.graph.facts(callee).intersects(Facts::COLLECTIVE | Facts::OPAQUE)
                        }
                        ExprKind::Builtin(builtin, _) => {
                            unit.builtins[builtin].flags.contains(FunctionFlags::CONVERGENT)
                        }
                        _ => false,
                    };
                    let space = unit.types.pointee(expr.ty).unwrap_or(expr.ty).space();
                    let is_call = matches!(kind, ExprKind::Call(..) | ExprKind::Builtin(..));
                    survey.matters |=
                        survey.synchronises || (!is_call && matches!(space, Some(Space::Local | Space::Generic)));
                    continue;
                }
            };
            if let ExprKind::Local(local) = body.exprs[body.base_object(place, unit)].kind {
                survey.assigned.push(local);
                stepped.extend(
                    matches!(op, Some(BinaryOp::Mul | BinaryOp::Div | BinaryOp::Shl | BinaryOp::Shr)).then_some(local),
                );
            }
        }
        // Only a variable that the condition tests decides the number of rounds.
        if let StmtKind::Loop { condition: Some(condition), .. } = body.stmts[id].kind {
            let mut note = |id| {
                survey.is_geometric |=
                    matches!(body.exprs[unconverted(body, id)].kind, ExprKind::Local(it) if stepped.contains(&it));
            };
            note(condition);
            body.operands(condition, note);
        }
        self.surveys.entry(key).or_insert(Rc::new(survey)).clone()
    }
}
