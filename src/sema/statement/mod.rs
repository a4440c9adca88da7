//! Statements (C99 6.8). Each appends zero or more typed statements to the frame's pending list, and a compound
//! statement takes its own off the end of that list.

mod asm;
mod jump;
mod switch;

use super::{Entity, Sema, rules};
use crate::base::List;
use crate::hir::{ExprId, ExprKind, LocalFlags, Stmt, StmtId, StmtKind, Unroll};
use crate::source::Span;
use crate::syntax::ast::{self, StmtKind as Syntax};
use crate::types::Type;

impl<'a> Sema<'a> {
    #[inline]
    pub fn emit(&mut self, kind: StmtKind, span: Span) {
        let id = self.frame.body.stmts.push(Stmt { kind, span });
        self.frame.pending.push(id);
    }

    /// The statements that `check` emits.
    fn collect_statements(&mut self, check: impl FnOnce(&mut Self)) -> List<StmtId> {
        let start = self.frame.pending.len();
        check(self);
        self.frame.body.stmt_lists.add(self.frame.pending.drain(start..))
    }

    fn items_of(&self, compound: ast::StmtId) -> &'a [ast::StmtId] {
        if let Syntax::Compound(items) = self.ast.stmts[compound].kind { &self.ast.stmt_lists[items] } else { &[] }
    }

    /// Checks the items of a compound statement (C99 6.8.2) in the current scope.
    pub fn block_items(&mut self, compound: ast::StmtId) -> List<StmtId> {
        let items = self.items_of(compound);
        self.warnings().misleading_indentation(items);
        let statements = self.collect_statements(|sema| items.iter().for_each(|&item| sema.statement(item)));
        self.check_unused_locals();
        statements
    }

    /// For the scope that is about to close.
    fn check_unused_locals(&mut self) {
        let is_unused = |id| !self.frame.body.locals[id].flags.intersects(LocalFlags::READ | LocalFlags::MAY_BE_UNUSED);
        let unused = self.scopes.ordinary.current_scope().filter_map(|binding| match binding.meaning {
            Entity::Local(id, _) if is_unused(id) => Some((binding.name, id)),
            _ => None,
        });
        for (name, id) in unused.collect::<Vec<_>>() {
            self.warnings().unused_local(name, id);
        }
    }

    /// The body of a selection or iteration statement, as one statement. It is a block even without braces (C99 6.8.4).
    fn substatement(&mut self, id: ast::StmtId) -> StmtId {
        let start = self.frame.pending.len();
        match self.ast.stmts[id].kind {
            Syntax::Compound(_) => self.statement(id),
            _ => self.in_scope(|sema| sema.statement(id)),
        }
        if self.frame.pending.len() == start + 1 {
            return self.frame.pending.remove(start);
        }
        let list = self.frame.body.stmt_lists.add(self.frame.pending.drain(start..));
        self.frame.body.stmts.push(Stmt { kind: StmtKind::Block(list), span: self.ast.stmts[id].span })
    }

    fn statement(&mut self, id: ast::StmtId) {
        let id = self.emit_labels(id);
        let ast::Stmt { kind, span } = self.ast.stmts[id];
        if !self.enter_nested(span) {
            return;
        }
        match kind {
            Syntax::Expr(value) if self.recover_pointer_declaration(value) => {}
            Syntax::Expr(value) => {
                let value = self.void_expression(value);
                self.emit(StmtKind::Expr(value), span);
            }
            Syntax::Declaration(declaration) => self.declaration(declaration),
            Syntax::Compound(_) => {
                let list = self.in_scope(|sema| sema.block_items(id));
                self.emit(StmtKind::Block(list), span);
            }
            Syntax::If { condition, then, otherwise } => self.in_scope(|sema| {
                sema.warnings().if_statement(condition, then, otherwise);
                let (condition, then) = (sema.condition(condition), sema.substatement(then));
                let otherwise = otherwise.map(|otherwise| sema.substatement(otherwise));
                sema.emit(StmtKind::If { condition, then, otherwise }, span);
            }),
            Syntax::While { .. } | Syntax::DoWhile { .. } | Syntax::For { .. } => self.iteration(id, Unroll::Default),
            Syntax::Switch { value, body } => self.in_scope(|sema| sema.switch_statement(value, body, span)),
            Syntax::Goto(label) => self.goto_statement(label, span),
            Syntax::Break => self.break_statement(span),
            Syntax::Continue => self.continue_statement(span),
            Syntax::Return(value) => self.return_statement(value, span),
            Syntax::Attributed(attributes, body) => match self.statement_attributes(attributes) {
                Some((unroll, hint)) => self.unrolled_loop(body, unroll, hint),
                None => self.statement(body),
            },
            Syntax::Unroll { enable, count, body } => {
                let unroll = count.and_then(|count| self.unroll_factor(count));
                self.unrolled_loop(body, unroll.unwrap_or(if enable { Unroll::Enable } else { Unroll::Disable }), span);
            }
            Syntax::Asm { is_volatile, template, operands } => {
                self.asm_statement(is_volatile, template, operands, span)
            }
            Syntax::Empty | Syntax::Case { .. } | Syntax::Default(_) | Syntax::Label(..) => {}
        }
        self.nesting -= 1;
    }

    /// Emits the labels of a statement, and returns the statement under them. A run of labels does not count as nesting.
    #[inline]
    fn emit_labels(&mut self, mut id: ast::StmtId) -> ast::StmtId {
        loop {
            let ast::Stmt { kind, span } = self.ast.stmts[id];
            let (label, body) = match kind {
                Syntax::Label(name, body) => (self.define_label(name), body),
                Syntax::Case { first, last, body } => (self.case_label(first, last, span), body),
                Syntax::Default(body) => (self.default_label(span.start.spanning("default".len())), body),
                _ => return id,
            };
            if let Some(label) = label {
                self.emit(StmtKind::Label(label), self.frame.body.labels[label].span);
            }
            id = body;
        }
    }

    /// Checks a full expression that is evaluated only for its side effects (C99 6.8.3).
    fn void_expression(&mut self, id: ast::ExprId) -> ExprId {
        let value = self.rvalue(id);
        self.warnings().unused_value(id, value);
        self.end_full_expression(value);
        value
    }

    fn unroll_factor(&mut self, factor: ast::ExprId) -> Option<Unroll> {
        let value = self.integer_constant(factor, "the argument of `#pragma unroll`")?;
        let times = u32::try_from(value).ok();
        if times.is_none() {
            let message = format!("the argument of `#pragma unroll` must be from 0 to {}, not {value}", u32::MAX);
            self.report(&rules::INVALID_ATTRIBUTE, self.ast.exprs[factor].span, message);
        }
        times.map(Unroll::times)
    }

    /// The statement after an unroll hint (OpenCL C 6.13.5). Of several hints, the last applies.
    fn unrolled_loop(&mut self, id: ast::StmtId, unroll: Unroll, hint: Span) {
        match self.ast.stmts[id].kind {
            Syntax::While { .. } | Syntax::DoWhile { .. } | Syntax::For { .. } => return self.iteration(id, unroll),
            Syntax::Unroll { .. } | Syntax::Attributed(..) => {}
            _ => {
                let message = "an unroll hint must be directly followed by a `for`, `while` or `do` loop";
                self.report(&rules::INVALID_ATTRIBUTE, hint, message);
            }
        }
        self.statement(id);
    }

    /// C99 6.8.5.
    fn iteration(&mut self, id: ast::StmtId, unroll: Unroll) {
        let ast::Stmt { kind, span } = self.ast.stmts[id];
        let (init, condition, step, body, tests_first) = match kind {
            Syntax::For { init, condition, step, body } => (Some(init), condition, step, body, true),
            Syntax::While { condition, body } => (None, Some(condition), None, body, true),
            Syntax::DoWhile { body, condition } => (None, Some(condition), None, body, false),
            _ => return,
        };
        // The parts are checked in source order.
        let check = |sema: &mut Self| {
            if let Some(init) = init {
                sema.statement(init);
            }
            sema.frame.loop_depth += 1;
            let leading_condition = condition.filter(|_| tests_first).map(|condition| sema.condition(condition));
            let step = step.map(|step| sema.void_expression(step));
            let body = sema.substatement(body);
            let condition = leading_condition.or_else(|| Some(sema.condition(condition?)));
            sema.frame.loop_depth -= 1;
            sema.emit(StmtKind::Loop { condition, step, body, tests_first, unroll }, span);
            sema.check_unused_locals();
        };
        let list = self.in_scope(|sema| sema.collect_statements(check));
        match self.frame.body.stmt_lists[list] {
            [only] => self.frame.pending.push(only),
            _ => self.emit(StmtKind::Block(list), span),
        }
    }

    /// GNU C's `({ ... })`. It has the value of its last statement, if that is an expression statement.
    pub fn statement_expression(&mut self, compound: ast::StmtId, span: Span) -> ExprId {
        if self.frame.function.is_none() {
            return self.reject(&rules::NOT_CONSTANT, span, "a statement expression is not allowed outside a function");
        }
        let items = self.items_of(compound);
        let last = items.iter().rposition(|&item| !matches!(self.ast.stmts[item].kind, Syntax::Empty));
        let mut value = None;
        self.frame.statement_exprs.push(compound);
        let check = |sema: &mut Self| {
            for (index, &item) in items.iter().enumerate() {
                let item = sema.emit_labels(item);
                match sema.ast.stmts[item].kind {
                    Syntax::Expr(result) if Some(index) == last => value = Some(sema.rvalue(result)),
                    _ => sema.statement(item),
                }
            }
        };
        let statements = self.in_scope(|sema| sema.collect_statements(check));
        self.frame.statement_exprs.pop();
        let ty = value.map_or(Type::VOID, |value| self.ty(value).unqualified());
        self.add_expr(ExprKind::StatementExpr(statements, value), ty, span)
    }
}
