//! Labels and what jumps to them: `switch`, `goto`, `break` and `continue`.

use crate::base::nearest;
use crate::hir::{Case, Label, LabelId, StmtKind, Switch};
use crate::sema::frame::{Jump, NamedLabel, OpenSwitch};
use crate::sema::report::suggest_spelling;
use crate::sema::{Sema, rules, warnings};
use crate::source::Span;
use crate::syntax::ast::{self, StmtKind as Syntax, Word};
use crate::types::Scalar;

impl Sema<'_> {
    /// Emits the labels of a statement, and returns the statement under them.
    #[inline]
    pub(super) fn labels(&mut self, mut id: ast::StmtId) -> ast::StmtId {
        loop {
            let ast::Stmt { kind, span } = self.ast.stmts[id];
            let (label, body) = match kind {
                Syntax::Label(name, body) => (self.define_label(name), body),
                Syntax::Case { first, last, body } => (self.case(first, last, span), body),
                Syntax::Default(body) => (self.default_label(span.start.spanning("default".len())), body),
                _ => return id,
            };
            label.into_iter().for_each(|label| self.emit(StmtKind::Label(label), self.frame.body.labels[label].span));
            id = body;
        }
    }

    pub(super) fn switch(&mut self, value: ast::ExprId, body: ast::StmtId, span: Span) {
        let mut value = self.value(value);
        if !self.types().is_integer(self.ty(value)) && !self.ty(value).is_error() {
            let message = format!("`switch` takes an integer, not {}", self.show_type_of(value));
            value = self.reject(&rules::INVALID_CONDITION, self.span(value), message);
        }
        let written = self.ty(value);
        let value = self.promoted(value);
        let (id, ty) = (self.frame.body.switches.push(Switch::default()), self.ty(value));
        self.frame.switches.push(OpenSwitch { id, ty, region: self.frame.regions.last().copied() });
        let body = self.substatement(body);
        self.frame.switches.pop();
        let scalar = self.types().scalar(ty).unwrap_or(Scalar::Long);
        let mut cases = std::mem::take(&mut self.frame.body.switches[id].cases);
        cases.sort_by_key(|case| scalar.widen(case.first));
        for pair in cases.windows(2).filter(|pair| scalar.widen(pair[1].first) <= scalar.widen(pair[0].last)) {
            let [first, second] = [pair[0].label.min(pair[1].label), pair[0].label.max(pair[1].label)]
                .map(|id| self.frame.body.labels[id].span);
            let message = format!("there is already a case for {}", scalar.widen(pair[1].first));
            self.report(&rules::INVALID_CASE, second, message).label(first, "the first is here");
        }
        self.frame.body.switches[id].cases = cases;
        self.warn_about_missing_cases(id, written, self.span(value));
        self.emit(StmtKind::Switch { value, switch: id, body }, span);
    }

    fn enclosing_switch(&mut self, keyword: &str, span: Span) -> Option<OpenSwitch> {
        let switch =
            self.frame.switches.last().copied().filter(|switch| switch.region == self.frame.regions.last().copied());
        if switch.is_none() {
            self.report(&rules::MISPLACED_JUMP, span, format!("`{keyword}` can stand only in a `switch`"));
        }
        switch
    }

    fn case(&mut self, from: ast::ExprId, to: Option<ast::ExprId>, whole: Span) -> Option<LabelId> {
        let span = self.ast.exprs[from].span;
        let switch = self.enclosing_switch("case", whole.to(span))?;
        let first = self.integer_constant(from, "a case")?;
        let last = to.map_or(Some(first), |to| self.integer_constant(to, "a case"))?;
        let scalar = self.types().scalar(switch.ty)?;
        let (first, last) = (scalar.wrap(first as u64), scalar.wrap(last as u64));
        let label = self.frame.body.labels.push(Label { name: None, span });
        if scalar.widen(first) <= scalar.widen(last) {
            self.frame.body.switches[switch.id].cases.push(Case { first, last, label });
        }
        Some(label)
    }

    fn default_label(&mut self, span: Span) -> Option<LabelId> {
        let switch = self.enclosing_switch("default", span)?;
        let label = self.frame.body.labels.push(Label { name: None, span });
        if let Some(first) = self.frame.body.switches[switch.id].default.replace(label) {
            let first = self.frame.body.labels[first].span;
            self.report(&rules::INVALID_CASE, span, "this `switch` already has a `default`")
                .label(first, "the first is here");
        }
        Some(label)
    }

    fn named_label(&mut self, Word { symbol, span }: Word) -> &mut NamedLabel {
        let labels = &mut self.frame.body.labels;
        let new = || NamedLabel {
            id: labels.push(Label { name: Some(symbol), span }),
            is_defined: false,
            is_used: false,
            region: None,
        };
        self.frame.labels.entry(symbol).or_insert_with(new)
    }

    fn define_label(&mut self, name: Word) -> Option<LabelId> {
        self.note_label(name, true);
        let region = self.frame.regions.last().copied();
        let label = self.named_label(name);
        let (id, was_defined) = (label.id, std::mem::replace(&mut label.is_defined, true));
        label.region = region;
        let previous = std::mem::replace(&mut self.frame.body.labels[id].span, name.span);
        if was_defined {
            let message = format!("this function already has a label {}", self.quote(name.symbol));
            self.report(&rules::REDEFINITION, name.span, message).label(previous, "first defined here");
        }
        (!was_defined).then_some(id)
    }

    pub(super) fn goto(&mut self, name: Word, span: Span) {
        self.note_label(name, false);
        let label = self.named_label(name);
        label.is_used = true;
        let id = label.id;
        self.frame.jumps.push(Jump { label: name.symbol, span: name.span, regions: self.frame.regions.clone() });
        self.emit(StmtKind::Goto(id), span);
    }

    pub(super) fn leave(&mut self, is_break: bool, span: Span) {
        if self.frame.loops > 0 || (is_break && !self.frame.switches.is_empty()) {
            return self.emit(if is_break { StmtKind::Break } else { StmtKind::Continue }, span);
        }
        let message = if is_break {
            "`break` can stand only in a loop or a `switch`"
        } else {
            "`continue` can stand only in a loop"
        };
        self.report(&rules::MISPLACED_JUMP, span, message);
    }

    /// Checks the `goto`s and labels of a finished body.
    pub fn resolve_jumps(&mut self) {
        for Jump { label: name, span, regions } in std::mem::take(&mut self.frame.jumps) {
            let label = self.frame.labels[&name];
            if label.region.is_some_and(|region| !regions.contains(&region)) {
                self.report(&rules::MISPLACED_JUMP, span, "`goto` cannot jump into a statement expression");
            } else if !label.is_defined && self.is_newly_unknown(name) {
                let search = self.spend_suggestion();
                let defined = self.frame.body.labels.values().iter().filter_map(|label| label.name);
                let defined =
                    defined.filter(|name| self.frame.labels[name].is_defined).map(|name| &self.cx.names[name]);
                let spelling = search.and_then(|()| nearest(&self.cx.names[name], defined)).map(str::to_owned);
                let message = format!("this function has no label {}", self.quote(name));
                suggest_spelling(self.report(&rules::UNKNOWN_NAME, span, message), span, spelling);
            }
        }
        for id in self.frame.body.labels.ids() {
            let Label { name: Some(name), span } = self.frame.body.labels[id] else { continue };
            if !self.frame.labels[&name].is_used {
                self.report(&warnings::UNUSED_LABEL, span, format!("nothing jumps to {}", self.quote(name)));
            }
        }
    }
}
