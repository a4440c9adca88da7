//! Statements. Each appends its typed statements to the frame's pending list, from which blocks are cut.

mod asm;
mod jump;

use super::expression::Purpose;
use super::{Sema, rules};
use crate::base::List;
use crate::hir::{Conversion, ExprId, ExprKind, Stmt, StmtId, StmtKind, Unroll};
use crate::source::Span;
use crate::syntax::ast::{self, StmtKind as Syntax};
use crate::types::Type;

impl Sema<'_> {
    #[inline]
    pub(super) fn emit(&mut self, kind: StmtKind, span: Span) {
        let id = self.frame.body.stmts.push(Stmt { kind, span });
        self.frame.pending.push(id);
    }

    /// The statements that `work` emits.
    fn collect(&mut self, work: impl FnOnce(&mut Self)) -> List<StmtId> {
        let start = self.frame.pending.len();
        work(self);
        self.frame.body.stmt_lists.add(self.frame.pending.drain(start..))
    }

    fn items(&self, block: ast::StmtId) -> List<ast::StmtId> {
        if let Syntax::Compound(items) = self.ast.stmts[block].kind { items } else { List::EMPTY }
    }

    /// Checks the statements of a compound statement in the current scope.
    pub(super) fn block_contents(&mut self, block: ast::StmtId) -> List<StmtId> {
        let items = &self.ast.stmt_lists[self.items(block)];
        self.warn_about_indentation(items);
        let statements = self.collect(|sema| items.iter().for_each(|&item| sema.statement(item)));
        self.warn_about_unused_locals();
        statements
    }

    /// The body of an `if`, a loop or a `switch`, as one statement. It is a scope even without braces.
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
        let id = self.labels(id);
        let ast::Stmt { kind, span } = self.ast.stmts[id];
        if !self.descend(span) {
            return;
        }
        match kind {
            Syntax::Expr(value) if self.declaration_of_unknown_type(value) => {}
            Syntax::Expr(value) => {
                let value = self.discarded(value);
                self.emit(StmtKind::Expr(value), span);
            }
            Syntax::Declaration(declaration) => self.declaration(declaration),
            Syntax::Compound(_) => {
                let list = self.in_scope(|sema| sema.block_contents(id));
                self.emit(StmtKind::Block(list), span);
            }
            Syntax::If { condition, then, otherwise } => self.in_scope(|sema| {
                sema.warn_about_branches(condition, then, otherwise);
                let (condition, then) = (sema.condition(condition), sema.substatement(then));
                let otherwise = otherwise.map(|otherwise| sema.substatement(otherwise));
                sema.emit(StmtKind::If { condition, then, otherwise }, span);
            }),
            Syntax::While { .. } | Syntax::DoWhile { .. } | Syntax::For { .. } => self.repetition(id, Unroll::Default),
            Syntax::Switch { value, body } => self.in_scope(|sema| sema.switch(value, body, span)),
            Syntax::Goto(label) => self.goto(label, span),
            Syntax::Break | Syntax::Continue => self.leave(matches!(kind, Syntax::Break), span),
            Syntax::Return(value) => self.return_statement(value, span),
            Syntax::Attributed(attributes, body) => match self.statement_attributes(attributes) {
                Some((unroll, at)) => self.unrolled(body, unroll, at),
                None => self.statement(body),
            },
            Syntax::Unroll { enable, count, body } => {
                let unroll = count.and_then(|count| self.unroll_count(count));
                self.unrolled(body, unroll.unwrap_or(if enable { Unroll::Enable } else { Unroll::Disable }), span);
            }
            Syntax::Asm { is_volatile, template, operands } => self.asm(is_volatile, template, operands, span),
            Syntax::Empty | Syntax::Case { .. } | Syntax::Default(_) | Syntax::Label(..) => {}
        }
        self.depth -= 1;
    }

    /// Checks an expression that is run only for its effects.
    fn discarded(&mut self, id: ast::ExprId) -> ExprId {
        let value = self.value(id);
        self.warn_about_discarded(id, value);
        self.warn_about_sequence(value);
        value
    }

    fn unroll_count(&mut self, count: ast::ExprId) -> Option<Unroll> {
        let value = self.integer_constant(count, "the count of `#pragma unroll`")?;
        let times = u32::try_from(value).ok();
        if times.is_none() {
            self.report(
                &rules::INVALID_ATTRIBUTE,
                self.ast.exprs[count].span,
                format!("a loop cannot be unrolled {value} times"),
            );
        }
        times.map(Unroll::times)
    }

    fn unrolled(&mut self, id: ast::StmtId, unroll: Unroll, hint: Span) {
        match self.ast.stmts[id].kind {
            Syntax::While { .. } | Syntax::DoWhile { .. } | Syntax::For { .. } => return self.repetition(id, unroll),
            Syntax::Unroll { .. } | Syntax::Attributed(..) => {}
            _ => {
                _ = self.report(
                    &rules::INVALID_ATTRIBUTE,
                    hint,
                    "an unroll hint must stand right before `for`, `while` or `do`",
                )
            }
        }
        self.statement(id);
    }

    fn repetition(&mut self, id: ast::StmtId, unroll: Unroll) {
        let ast::Stmt { kind, span } = self.ast.stmts[id];
        let (init, condition, step, body, tests_first) = match kind {
            Syntax::For { init, condition, step, body } => (Some(init), condition, step, body, true),
            Syntax::While { condition, body } => (None, Some(condition), None, body, true),
            Syntax::DoWhile { body, condition } => (None, Some(condition), None, body, false),
            _ => return,
        };
        let check = |sema: &mut Self| {
            init.into_iter().for_each(|init| sema.statement(init));
            sema.frame.loops += 1;
            let before = condition.filter(|_| tests_first).map(|condition| sema.condition(condition));
            let step = step.map(|step| sema.discarded(step));
            let body = sema.substatement(body);
            let condition = before.or_else(|| Some(sema.condition(condition?)));
            sema.frame.loops -= 1;
            sema.emit(StmtKind::Loop { condition, step, body, tests_first, unroll }, span);
            sema.warn_about_unused_locals();
        };
        let list = self.in_scope(|sema| sema.collect(check));
        match self.frame.body.stmt_lists[list] {
            [only] => self.frame.pending.push(only),
            _ => self.emit(StmtKind::Block(list), span),
        }
    }

    fn return_statement(&mut self, value: Option<ast::ExprId>, span: Span) {
        let value = value.map(|value| self.value(value));
        value.inspect(|&value| self.warn_about_sequence(value));
        let given = value.map_or(Type::VOID, |value| self.ty(value).unqualified());
        let wanted = *self.frame.result.get_or_insert(given);
        let value = match value {
            _ if wanted.is_error() || given.is_error() => value,
            Some(value) if self.types().is_void(wanted) && !self.types().is_void(given) => {
                self.report(&rules::RETURN_MISMATCH, span, "this function returns `void`, so `return` takes no value");
                Some(self.push(ExprKind::Convert(Conversion::ToVoid, value), Type::VOID, span))
            }
            Some(value) => Some(self.coerce(value, wanted, Purpose::Result)),
            None if self.types().is_void(wanted) => None,
            None => {
                self.report(
                    &rules::RETURN_MISMATCH,
                    span,
                    format!("this function returns {}, so `return` needs a value", self.show(wanted)),
                );
                None
            }
        };
        self.emit(StmtKind::Return(value), span);
    }

    pub(super) fn statement_expression(&mut self, block: ast::StmtId, span: Span) -> ExprId {
        if self.frame.function.is_none() {
            return self.reject(&rules::NOT_CONSTANT, span, "a statement expression can stand only in a function");
        }
        let items = &self.ast.stmt_lists[self.items(block)];
        let last = items.iter().rposition(|&item| !matches!(self.ast.stmts[item].kind, Syntax::Empty));
        let mut value = None;
        self.frame.regions.push(block);
        let check = |sema: &mut Self| {
            for (index, &item) in items.iter().enumerate() {
                let item = sema.labels(item);
                match sema.ast.stmts[item].kind {
                    Syntax::Expr(result) if Some(index) == last => value = Some(sema.value(result)),
                    _ => sema.statement(item),
                }
            }
        };
        let statements = self.in_scope(|sema| sema.collect(check));
        self.frame.regions.pop();
        self.push(
            ExprKind::StatementExpr(statements, value),
            value.map_or(Type::VOID, |value| self.ty(value).unqualified()),
            span,
        )
    }
}
