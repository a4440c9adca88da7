//! `switch`, `case` and `default` (C99 6.8.1 and 6.8.4.2), with GNU C's case ranges.

use crate::hir::{Case, Label, LabelId, StmtKind, Switch, SwitchId};
use crate::sema::frame::OpenSwitch;
use crate::sema::{Sema, rules};
use crate::source::Span;
use crate::syntax::ast;
use crate::types::{Kind, Scalar};

impl Sema<'_> {
    pub(super) fn switch_statement(&mut self, controlling: ast::ExprId, body: ast::StmtId, span: Span) {
        let mut value = self.rvalue(controlling);
        if !self.types().is_integer(self.ty(value)) && !self.ty(value).is_error() {
            let message = format!("`switch` requires an integer type, not {}", self.show_type_of(value));
            value = self.reject(&rules::INVALID_CONDITION, self.span(value), message);
        }
        let unpromoted = self.ty(value);
        let value = self.integer_promotion(value);
        let (id, ty) = (self.frame.body.switches.push(Switch::default()), self.ty(value));
        self.frame.switches.push(OpenSwitch { id, ty, statement_expr: self.frame.statement_exprs.last().copied() });
        let body = self.substatement(body);
        self.frame.switches.pop();
        let scalar = self.types().scalar(ty).unwrap_or(Scalar::Long);
        self.sort_cases(id, scalar);
        if let Kind::Enum(enumeration) = self.kind(unpromoted)
            && let Some(enumerators) = self.tags.enumerators.get(&enumeration).cloned()
        {
            self.warnings().unhandled_enumerator(id, value, &enumerators);
        }
        self.emit(StmtKind::Switch { value, switch: id, body }, span);
    }

    /// Sorts the cases by value, and reports those that overlap.
    fn sort_cases(&mut self, id: SwitchId, scalar: Scalar) {
        let body = &mut self.frame.body;
        body.switches[id].cases.sort_by_key(|case| scalar.widen(case.first));
        for pair in body.switches[id].cases.windows(2) {
            let value = scalar.widen(pair[1].first);
            if value <= scalar.widen(pair[0].last) {
                let (earlier, later) = (pair[0].label.min(pair[1].label), pair[0].label.max(pair[1].label));
                self.reporter
                    .report(&rules::DUPLICATE_CASE, body.labels[later].span, format!("duplicate case value {value}"))
                    .label(body.labels[earlier].span, "previous case");
            }
        }
    }

    /// The `switch` that a label belongs to. It cannot be outside the innermost statement expression.
    fn enclosing_switch(&mut self, keyword: &str, span: Span) -> Option<OpenSwitch> {
        let statement_expr = self.frame.statement_exprs.last().copied();
        let switch = self.frame.switches.last().copied().filter(|switch| switch.statement_expr == statement_expr);
        if switch.is_none() {
            self.report(&rules::MISPLACED_JUMP, span, format!("`{keyword}` label outside a `switch`"));
        }
        switch
    }

    pub(super) fn case_label(&mut self, first: ast::ExprId, last: Option<ast::ExprId>, whole: Span) -> Option<LabelId> {
        let span = self.ast.exprs[first].span;
        let switch = self.enclosing_switch("case", whole.to(span))?;
        let first = self.integer_constant(first, "a case label")?;
        let last = last.map_or(Some(first), |last| self.integer_constant(last, "a case label"))?;
        let scalar = self.types().scalar(switch.ty)?;
        let (first, last) = (scalar.wrap(first as u64), scalar.wrap(last as u64));
        let label = self.frame.body.labels.push(Label { name: None, span });
        // An empty range matches nothing.
        if scalar.widen(first) <= scalar.widen(last) {
            self.frame.body.switches[switch.id].cases.push(Case { first, last, label });
        }
        Some(label)
    }

    pub(super) fn default_label(&mut self, span: Span) -> Option<LabelId> {
        let switch = self.enclosing_switch("default", span)?;
        let label = self.frame.body.labels.push(Label { name: None, span });
        if let Some(previous) = self.frame.body.switches[switch.id].default.replace(label) {
            let previous = self.frame.body.labels[previous].span;
            self.report(&rules::DUPLICATE_CASE, span, "duplicate `default` label")
                .label(previous, "previous `default`");
        }
        Some(label)
    }
}
