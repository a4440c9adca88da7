//! Named labels (C99 6.8.1) and jump statements (C99 6.8.6).

use crate::hir::{Conversion, ExprKind, Label, LabelId, StmtKind};
use crate::sema::expression::ConversionContext;
use crate::sema::frame::{Goto, NamedLabel};
use crate::sema::reporter::suggest_spelling;
use crate::sema::{Sema, rules, warnings};
use crate::source::Span;
use crate::syntax::ast::{self, Ident};
use crate::types::Type;

impl Sema<'_> {
    /// The label of this name, which its first use or its definition creates.
    fn named_label(&mut self, Ident { symbol, span }: Ident) -> &mut NamedLabel {
        self.frame.labels.entry(symbol).or_insert_with(|| NamedLabel {
            id: self.frame.body.labels.push(Label { name: Some(symbol), span }),
            is_defined: false,
            is_used: false,
            statement_expr: None,
        })
    }

    /// Absent for a second definition.
    pub(super) fn define_label(&mut self, name: Ident) -> Option<LabelId> {
        self.indexer.label(name, true, self.frame.body.span, self.scopes);
        let statement_expr = self.frame.statement_exprs.last().copied();
        let label = self.named_label(name);
        let (id, was_defined) = (label.id, label.is_defined);
        (label.is_defined, label.statement_expr) = (true, statement_expr);
        let previous = std::mem::replace(&mut self.frame.body.labels[id].span, name.span);
        if was_defined {
            let message = format!("redefinition of the label {}", self.quote(name.symbol));
            self.report(&rules::REDEFINITION, name.span, message).label(previous, "previous definition");
        }
        (!was_defined).then_some(id)
    }

    pub(super) fn goto_statement(&mut self, name: Ident, span: Span) {
        self.indexer.label(name, false, self.frame.body.span, self.scopes);
        let label = self.named_label(name);
        label.is_used = true;
        let id = label.id;
        self.frame.gotos.push(Goto { label: name, statement_exprs: self.frame.statement_exprs.clone() });
        self.emit(StmtKind::Goto(id), span);
    }

    /// Checks the `goto` statements and labels of a finished body.
    pub fn resolve_gotos(&mut self) {
        for Goto { label: name, statement_exprs } in std::mem::take(&mut self.frame.gotos) {
            let label = self.frame.labels[&name.symbol];
            if label.statement_expr.is_some_and(|around| !statement_exprs.contains(&around)) {
                self.report(&rules::MISPLACED_JUMP, name.span, "`goto` cannot jump into a statement expression");
            } else if !label.is_defined && self.reporter.should_report_undeclared(name.symbol, self.names) {
                self.undeclared_label(name);
            }
        }
        for id in self.frame.body.labels.ids() {
            if let Label { name: Some(name), span } = self.frame.body.labels[id]
                && !self.frame.labels[&name].is_used
            {
                self.report(&warnings::UNUSED_LABEL, span, format!("unused label {}", self.quote(name)));
            }
        }
    }

    fn undeclared_label(&mut self, Ident { symbol, span }: Ident) {
        let named = self.frame.body.labels.values().iter().filter_map(|label| label.name);
        let defined = named.filter(|name| self.frame.labels[name].is_defined).map(|name| &self.names[name]);
        let spelling = self.reporter.similar_name(&self.names[symbol], defined);
        let message = format!("undeclared label {}", self.quote(symbol));
        suggest_spelling(self.report(&rules::UNKNOWN_NAME, span, message), span, spelling);
    }

    pub(super) fn break_statement(&mut self, span: Span) {
        if self.frame.loop_depth > 0 || !self.frame.switches.is_empty() {
            self.emit(StmtKind::Break, span);
        } else {
            self.report(&rules::MISPLACED_JUMP, span, "`break` outside a loop or a `switch`");
        }
    }

    pub(super) fn continue_statement(&mut self, span: Span) {
        if self.frame.loop_depth > 0 {
            self.emit(StmtKind::Continue, span);
        } else {
            self.report(&rules::MISPLACED_JUMP, span, "`continue` outside a loop");
        }
    }

    /// As in GNU C, a `void` function may return a `void` expression.
    pub(super) fn return_statement(&mut self, value: Option<ast::ExprId>, span: Span) {
        let value = value.map(|value| self.rvalue(value));
        if let Some(value) = value {
            self.end_full_expression(value);
        }
        let given = value.map_or(Type::VOID, |value| self.ty(value).unqualified());
        let expected = *self.frame.return_type.get_or_insert(given);
        let value = match value {
            _ if expected.is_error() || given.is_error() => value,
            Some(value) if self.types().is_void(expected) && !self.types().is_void(given) => {
                self.report(&rules::RETURN_MISMATCH, span, "`return` with a value in a function that returns `void`");
                Some(self.add_expr(ExprKind::Convert(Conversion::ToVoid, value), Type::VOID, span))
            }
            Some(value) => Some(self.assignment_conversion(value, expected, ConversionContext::Return)),
            None if self.types().is_void(expected) => None,
            None => {
                let message = format!("`return` without a value in a function that returns {}", self.show(expected));
                self.report(&rules::RETURN_MISMATCH, span, message);
                None
            }
        };
        self.emit(StmtKind::Return(value), span);
    }
}
