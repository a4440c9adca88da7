//! Warnings about the shape of statements and functions.

use super::*;
use crate::hir::{Body, Evaluator, ExprKind, FunctionFlags, FunctionId, Intrinsic, StmtId, StmtKind, SwitchId};
use crate::sema::Sema;
use crate::source::{Pos, Span};
use crate::syntax::ast::{self, StmtKind as Syntax};
use crate::types::{Kind, Type};

impl Sema<'_> {
    /// The line and column of a token that is written out in a file.
    fn line_and_column(&self, pos: Pos) -> Option<(usize, usize)> {
        let range = self.cx.sources.locate(pos.spanning(0)).filter(|_| !pos.is_expanded())?;
        let file = &self.cx.sources[range.file];
        let line = file.line_index(range.bytes.start);
        Some((line, range.bytes.start - file.line_starts()[line] as usize))
    }

    pub fn warn_about_branches(&mut self, condition: ast::ExprId, then: ast::StmtId, otherwise: Option<ast::StmtId>) {
        let ast::Stmt { kind, span } = self.ast.stmts[then];
        let gap = Span { start: self.ast.exprs[condition].span.end, end: span.start };
        match (kind, otherwise) {
            (Syntax::Empty, None)
                if self.cx.sources.snippet(gap).is_some_and(|gap| gap.chars().all(|c| c == ')' || c == ' ')) =>
            {
                self.report(&EMPTY_BODY, span, "this `;` is the whole body of the `if`")
                    .suggest("remove it", [(span, String::new())]);
            }
            (Syntax::If { otherwise: Some(inner), .. }, None) => {
                self.report(&DANGLING_ELSE, self.ast.stmts[inner].span, "this `else` belongs to the inner `if`")
                    .help("put braces around the inner `if`");
            }
            _ => {}
        }
    }

    /// A statement that is indented as if the `if` or loop before it governed it.
    pub fn warn_about_indentation(&mut self, items: &[ast::StmtId]) {
        if !self.cx.diagnostics.wants(&MISLEADING_INDENTATION) {
            return;
        }
        for pair in items.windows(2) {
            let (head, next) = (self.ast.stmts[pair[0]], self.ast.stmts[pair[1]]);
            let body = match head.kind {
                Syntax::If { then, otherwise, .. } => self.ast.stmts[otherwise.unwrap_or(then)],
                Syntax::While { body, .. } | Syntax::For { body, .. } => self.ast.stmts[body],
                _ => continue,
            };
            let [Some(outer), Some(inner), Some(after)] =
                [head, body, next].map(|stmt| self.line_and_column(stmt.span.start))
            else {
                continue;
            };
            if !matches!(body.kind, Syntax::Compound(_) | Syntax::If { .. })
                && inner.0 > outer.0
                && inner.1 > outer.1
                && after.1 == inner.1
            {
                let warning = self.report(
                    &MISLEADING_INDENTATION,
                    next.span,
                    "this is indented as a part of the statement before it, but is none",
                );
                warning.label(body.span, "the body ends here").help("add braces, or indent it less");
            }
        }
    }

    /// A `switch` on a value of type `ty` that has no `default`.
    pub fn warn_about_missing_cases(&mut self, id: SwitchId, ty: Type, span: Span) {
        let switch = &self.frame.body.switches[id];
        let (Kind::Enum(id), Some(scalar), None) = (self.kind(ty), self.types().scalar(ty), switch.default) else {
            return;
        };
        let has_case = |value: i128| {
            let before = switch.cases.partition_point(|case| scalar.promoted().widen(case.first) <= value);
            switch.cases[..before].last().is_some_and(|case| value <= scalar.promoted().widen(case.last))
        };
        let mut enumerators = self.tables.enumerators.get(&id).into_iter().flat_map(|all| all.iter());
        if let Some(&(name, _)) =
            enumerators.find(|&&(_, value)| !has_case(value)).filter(|_| !self.frame.body.has_errors)
        {
            self.report(&SWITCH, span, format!("this `switch` has no case for {}", self.quote(name)))
                .help("add one, or a `default`");
        }
    }

    pub fn warn_about_body(&mut self, id: FunctionId) {
        let (body, name) = (&self.frame.body, self.unit.functions[id].name);
        let Some(result) =
            self.frame.result.filter(|&result| !self.types().is_void(result) && !result.is_error() && !body.has_errors)
        else {
            return;
        };
        let flow = Flow { evaluator: self.evaluator(), body };
        if flow.through(&body.stmt_lists[body.statements], true, &mut Exits::default()) {
            let closing = body.span.last_byte();
            self.report(
                &RETURN_TYPE,
                closing,
                format!("{} can end here without returning {}", self.quote(name), self.show(result)),
            );
        }
    }
}

/// Whether a reachable `break` or `continue` leaves the innermost loop or `switch`.
#[derive(Default)]
struct Exits {
    breaks: bool,
    continues: bool,
}

/// Finds out whether control can run off the end of statements. Every label counts as reachable.
struct Flow<'a> {
    evaluator: Evaluator<'a>,
    body: &'a Body,
}

impl Flow<'_> {
    fn through(&self, list: &[StmtId], is_reached: bool, exits: &mut Exits) -> bool {
        list.iter().fold(is_reached, |is_reached, &id| self.past(id, is_reached, exits))
    }

    fn past(&self, id: StmtId, is_reached: bool, exits: &mut Exits) -> bool {
        let truth = |condition| self.evaluator.value(condition).map(|value| value.is_true());
        match self.body.stmts[id].kind {
            StmtKind::Label(_) => true,
            StmtKind::Return(_) | StmtKind::Goto(_) => false,
            StmtKind::Break => {
                exits.breaks |= is_reached;
                false
            }
            StmtKind::Continue => {
                exits.continues |= is_reached;
                false
            }
            StmtKind::Expr(value) => match self.body.exprs[value].kind {
                ExprKind::Intrinsic(Intrinsic::Trap | Intrinsic::Unreachable, _) => false,
                ExprKind::Call(callee, _) => {
                    is_reached && !self.evaluator.unit.functions[callee].flags.contains(FunctionFlags::NO_RETURN)
                }
                _ => is_reached,
            },
            StmtKind::Declaration(..) | StmtKind::Asm(_) => is_reached,
            StmtKind::Block(list) => self.through(&self.body.stmt_lists[list], is_reached, exits),
            StmtKind::If { condition, then, otherwise } => {
                let known = truth(condition);
                let skips = is_reached && known != Some(true);
                self.past(then, is_reached && known != Some(false), exits)
                    | otherwise.map_or(skips, |otherwise| self.past(otherwise, skips, exits))
            }
            StmtKind::Loop { condition, body, tests_first, .. } => {
                let mut inner = Exits::default();
                let is_tested =
                    self.past(body, is_reached, &mut inner) || inner.continues || (tests_first && is_reached);
                inner.breaks || (is_tested && condition.is_some_and(|condition| truth(condition) != Some(true)))
            }
            StmtKind::Switch { switch, body, value } => {
                let mut inner = Exits::default();
                let ends = self.past(body, false, &mut inner);
                exits.continues |= inner.continues;
                // The cases of an enum are taken to be all of its values.
                let is_of_enum = matches!(self.body.exprs[value].kind, ExprKind::Convert(_, from) if matches!(self.evaluator.unit.types.kind(self.body.exprs[from].ty), Kind::Enum(_)));
                ends || inner.breaks || (is_reached && self.body.switches[switch].default.is_none() && !is_of_enum)
            }
        }
    }
}
