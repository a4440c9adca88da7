//! Statements whose layout misleads, and `switch` statements that miss an enumerator.

use super::*;
use crate::base::Symbol;
use crate::hir::SwitchId;
use crate::syntax::ast::{self, StmtKind as Syntax};

/// Where a statement starts in its file. Both numbers count from zero, the column in bytes.
struct Start {
    line: usize,
    column: usize,
}

impl Warnings<'_, '_> {
    /// An empty body, or a dangling `else` (C99 6.8.4.1).
    pub fn if_statement(&mut self, condition: ast::ExprId, then: ast::StmtId, otherwise: Option<ast::StmtId>) {
        let ast::Stmt { kind, span } = self.ast.stmts[then];
        let gap = Span { start: self.ast.exprs[condition].span.end, end: span.start };
        // A `;` on a line of its own is deliberate, and one after a macro is the rest of its expansion.
        let follows_directly =
            || self.sources.snippet(gap).is_some_and(|gap| gap.chars().all(|c| c == ')' || c == ' '));
        match (kind, otherwise) {
            (Syntax::Empty, None) if follows_directly() => {
                self.warn(&EMPTY_BODY, span, "`if` has an empty body")
                    .suggest("remove the `;`", [(span, String::new())]);
            }
            (Syntax::If { otherwise: Some(inner), .. }, None) => {
                self.warn(&DANGLING_ELSE, self.ast.stmts[inner].span, "dangling `else`: it belongs to the inner `if`")
                    .help("put braces around the inner `if`");
            }
            _ => {}
        }
    }

    /// An item of a compound statement that is indented like the body of the `if` or loop before it.
    pub fn misleading_indentation(&mut self, items: &[ast::StmtId]) {
        if !self.reporter.is_enabled(&MISLEADING_INDENTATION) {
            return;
        }
        for pair in items.windows(2) {
            let (guard, next) = (self.ast.stmts[pair[0]], self.ast.stmts[pair[1]]);
            let body = match guard.kind {
                Syntax::If { then, otherwise, .. } => self.ast.stmts[otherwise.unwrap_or(then)],
                Syntax::While { body, .. } | Syntax::For { body, .. } => self.ast.stmts[body],
                _ => continue,
            };
            if matches!(body.kind, Syntax::Compound(_) | Syntax::If { .. }) {
                continue;
            }
            let [Some(outer), Some(inner), Some(after)] = [guard, body, next].map(|stmt| self.start_of(stmt)) else {
                continue;
            };
            if inner.line > outer.line && inner.column > outer.column && after.column == inner.column {
                let message = "misleading indentation: this statement is not in the body of the one before it";
                self.warn(&MISLEADING_INDENTATION, next.span, message)
                    .label(body.span, "the body ends here")
                    .help("add braces, or indent it less");
            }
        }
    }

    /// Absent for a statement from a macro.
    fn start_of(&self, stmt: ast::Stmt) -> Option<Start> {
        let range = self.sources.locate(stmt.span.before()).filter(|_| !stmt.span.start.is_expanded())?;
        let file = &self.sources[range.file];
        let line = file.line_index(range.bytes.start);
        Some(Start { line, column: range.bytes.start - file.line_starts()[line] as usize })
    }

    /// For a `switch` on an enum with these enumerators. `value` is the promoted controlling expression.
    pub fn unhandled_enumerator(&mut self, id: SwitchId, value: ExprId, enumerators: &[(Symbol, i128)]) {
        let switch = &self.body.switches[id];
        let Some(scalar) = self.scalar(value).filter(|_| switch.default.is_none() && !self.reporter.has_errors())
        else {
            return;
        };
        let has_case = |value: i128| {
            let preceding = switch.cases.partition_point(|case| scalar.widen(case.first) <= value);
            switch.cases[..preceding].last().is_some_and(|case| value <= scalar.widen(case.last))
        };
        if let Some(&(name, _)) = enumerators.iter().find(|&&(_, value)| !has_case(value)) {
            let message = format!("`switch` has no case for the enumerator `{}`", &self.names[name]);
            self.warn(&SWITCH, self.expr(value).span, message).help("add one, or a `default`");
        }
    }
}
