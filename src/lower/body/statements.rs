//! Statements, and conditions as branches.

use super::BodyBuilder;
use super::lvalues::Storage;
use crate::base::{Id, List};
use crate::hir::{BinaryOp, Case, ExprId, ExprKind, LocalId, StmtId, StmtKind, SwitchId, UnaryOp, Unroll};
use crate::ir::{self, BlockId, Op, Value};
use crate::lower::WIDEST_LISTED_RANGE;
use crate::types::Scalar;

impl BodyBuilder<'_, '_> {
    pub fn statements(&mut self, list: List<StmtId>) {
        self.body.stmt_lists[list].iter().for_each(|&id| self.statement(id));
    }

    pub fn statement(&mut self, id: StmtId) {
        let stmt = &self.body.stmts[id];
        // Without labels, code after a terminator is unreachable.
        if !self.ssa.is_open() && self.labels.is_empty() {
            return;
        }
        self.mark_line(stmt.span);
        match stmt.kind {
            StmtKind::Block(list) => self.statements(list),
            StmtKind::If { condition, then, otherwise } => self.if_statement(condition, then, otherwise),
            StmtKind::Loop { condition, step, body, tests_first, unroll } => {
                self.loop_statement(condition, step, body, tests_first, unroll);
            }
            StmtKind::Switch { value, switch, body } => self.switch_statement(value, switch, body),
            StmtKind::Label(label) if self.body.labels[label].name.is_some() => {
                self.ssa.enter(self.labels[label.index()])
            }
            StmtKind::Label(case) => self.ssa.resume(self.labels[case.index()]),
            _ if !self.ssa.is_open() => {}
            StmtKind::Expr(expr) => self.discard(expr),
            StmtKind::Declaration(local, initializer) => self.declare(local, initializer),
            StmtKind::Goto(label) => self.jump(self.labels[label.index()]),
            StmtKind::Break => self.break_target.into_iter().for_each(|target| self.jump(target)),
            StmtKind::Continue => self.continue_target.into_iter().for_each(|target| self.jump(target)),
            StmtKind::Return(value) => self.return_statement(value),
            StmtKind::Asm(asm) => self.asm(&self.body.asms[asm], stmt.span),
        }
    }

    fn declare(&mut self, id: LocalId, initializer: Option<ExprId>) {
        let local = &self.body.locals[id];
        match initializer {
            Some(expr) if self.types.is_aggregate(local.ty) => self.initialize_local(id, expr),
            Some(expr) => {
                let value = self.value(expr);
                self.bind(id, value, self.labels.is_empty());
            }
            None if self.parent.is_for_analysis() => self.declare_uninitialized(id),
            // The value is indeterminate each time that the declaration is reached, so a loop needs no phi for it.
            None if !self.needs_memory(local) => {
                if let Storage::Variable(variable) = self.local(id) {
                    let ty = self.parent.value_type(local.ty);
                    self.ssa.write(variable, self.parent.undef(ty).into());
                }
            }
            None => {}
        }
    }

    /// Returns from the function. If a non-`void` function returns no value, the result is `undef`.
    pub fn return_statement(&mut self, value: Option<ExprId>) {
        let ty = self.parent.module.functions[self.function].result.ty;
        let result = match (value, self.result) {
            (Some(expr), Some(destination)) => {
                self.initialize(destination, self.result_type, expr);
                (ty != ir::Type::VOID).then(|| self.load_coerced(destination, ty))
            }
            _ if ty == ir::Type::VOID => {
                value.into_iter().for_each(|expr| self.discard(expr));
                None
            }
            (Some(expr), None) => Some(self.value(expr)),
            (None, _) => Some(self.parent.undef(ty).into()),
        };
        self.ssa.terminate(Op::Return(result));
    }

    pub fn jump(&mut self, target: BlockId) {
        self.ssa.terminate(Op::Jump(target));
    }

    pub fn branch(&mut self, condition: Value, then: BlockId, otherwise: BlockId) {
        match self.known_int(condition) {
            Some(bit) => self.jump(if bit != 0 { then } else { otherwise }),
            None => self.ssa.terminate(Op::Branch(condition, then, otherwise)),
        }
    }

    /// Branches on a scalar condition, with short-circuit evaluation.
    pub fn branch_on(&mut self, condition: ExprId, then: BlockId, otherwise: BlockId) {
        match self.body.exprs[condition].kind {
            _ if !self.ssa.is_open() => {}
            ExprKind::Unary(UnaryOp::Not, operand) => self.branch_on(operand, otherwise, then),
            ExprKind::Binary(op, left, right) if op.is_logical() => {
                let undecided = self.branch_if_decided(op, left, if op == BinaryOp::And { otherwise } else { then });
                self.ssa.resume(undecided);
                self.branch_on(right, then, otherwise);
            }
            _ => {
                let outer = self.ssa.set_span(self.body.exprs[condition].span);
                let truth = self.truth(condition);
                self.branch(truth, then, otherwise);
                self.ssa.set_span(outer);
            }
        }
    }

    /// Goes to `decided` if `left` alone gives the result of `&&` or `||`, and else to the block that it returns.
    pub fn branch_if_decided(&mut self, op: BinaryOp, left: ExprId, decided: BlockId) -> BlockId {
        let undecided = self.ssa.block();
        let (then, otherwise) = if op == BinaryOp::And { (undecided, decided) } else { (decided, undecided) };
        self.branch_on(left, then, otherwise);
        undecided
    }

    fn if_statement(&mut self, condition: ExprId, then: StmtId, otherwise: Option<StmtId>) {
        let (then_block, else_block) = (self.ssa.block(), self.ssa.block());
        self.branch_on(condition, then_block, else_block);
        self.ssa.resume(then_block);
        self.statement(then);
        let Some(otherwise) = otherwise else { return self.ssa.resume(else_block) };
        let end = self.ssa.block();
        self.jump(end);
        self.ssa.resume(else_block);
        self.statement(otherwise);
        self.ssa.resume(end);
    }

    fn loop_statement(
        &mut self,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
        tests_first: bool,
        unroll: Unroll,
    ) {
        let [header, next, latch, exit] = [(); 4].map(|()| self.ssa.block());
        let test = |this: &mut Self, is_due: bool| {
            if let Some(condition) = condition.filter(|_| is_due) {
                let continues = this.ssa.block();
                this.branch_on(condition, continues, exit);
                this.ssa.resume(continues);
            }
        };
        // As in clang, a `break` or `continue` within the condition or the step belongs to this loop too.
        let outer = (self.break_target.replace(exit), self.continue_target.replace(next));
        self.ssa.enter(header);
        test(self, tests_first);
        self.statement(body);
        let closing_clause = if tests_first { step } else { condition };
        if closing_clause.is_some_and(|clause| self.holds_statements(clause)) {
            self.ssa.enter(next);
        } else {
            self.ssa.resume(next);
        }
        if let Some(step) = step.filter(|_| self.ssa.is_open()) {
            self.discard(step);
        }
        test(self, !tests_first);
        (self.break_target, self.continue_target) = outer;
        let unroll = match unroll {
            Unroll::Default => self.parent.hints().keep_loops_rolled.then_some(ir::Unroll::Disable),
            Unroll::Enable => Some(ir::Unroll::Enable),
            Unroll::Disable => Some(ir::Unroll::Disable),
            Unroll::Times(count) => Some(ir::Unroll::Times(count.into())),
        };
        if let Some(unroll) = unroll.filter(|_| self.ssa.is_open()) {
            self.ssa.enter(latch);
            let metadata = self.parent.loop_metadata(unroll);
            self.ssa.loops.push(ir::Loop { header, latch, exit: Some(exit), unroll, metadata });
        }
        self.jump(header);
        self.ssa.resume(exit);
    }

    /// Whether there is a statement expression in `id`, which may jump.
    fn holds_statements(&self, id: ExprId) -> bool {
        let mut holds = matches!(self.body.exprs[id].kind, ExprKind::StatementExpr(..));
        self.body.operands(id, |operand| holds = holds || self.holds_statements(operand));
        holds
    }

    fn switch_statement(&mut self, value: ExprId, switch: SwitchId, body: StmtId) {
        let (switch, exit) = (&self.body.switches[switch], self.ssa.block());
        if self.ssa.is_open() {
            let scalar = self.types.scalar(self.ty(value)).unwrap_or(Scalar::Int).unsigned();
            self.ssa.set_span(self.body.exprs[value].span);
            let value = self.value(value);
            self.dispatch(
                value,
                scalar,
                &switch.cases,
                switch.default.map_or(exit, |label| self.labels[label.index()]),
            );
        }
        let outer = self.break_target.replace(exit);
        self.statement(body);
        self.break_target = outer;
        self.ssa.resume(exit);
    }

    /// Goes to the case that holds `value`, which is compared as the unsigned type `scalar`.
    fn dispatch(&mut self, value: Value, scalar: Scalar, cases: &[Case], default: BlockId) {
        let width = |case: &Case| scalar.wrap(case.last.wrapping_sub(case.first));
        if let Some(known) = self.known_int(value) {
            let case = cases.iter().find(|case| scalar.wrap(known.wrapping_sub(case.first)) <= width(case));
            return self.jump(case.map_or(default, |case| self.labels[case.label.index()]));
        }
        let (ty, mut listed) = (self.type_of(value), Vec::with_capacity(cases.len()));
        for case in cases {
            let target = self.labels[case.label.index()];
            if width(case) < WIDEST_LISTED_RANGE {
                listed.extend(
                    (0..=width(case)).map(|offset| (self.parent.int(ty, case.first.wrapping_add(offset)), target)),
                );
                continue;
            }
            let [first, width] = [case.first, width(case)].map(|bits| self.parent.int(ty, bits).into());
            let offset = self.arithmetic(BinaryOp::Sub, (scalar, 1), value, first);
            let is_inside = self.compare(BinaryOp::LessEqual, (scalar, 1), offset, width);
            let outside = self.ssa.block();
            self.branch(is_inside, target, outside);
            self.ssa.resume(outside);
        }
        if listed.is_empty() {
            return self.jump(default);
        }
        let switch = self.ssa.switches.push(ir::Switch { default, cases: listed });
        self.ssa.terminate(Op::Switch(value, switch));
    }
}
