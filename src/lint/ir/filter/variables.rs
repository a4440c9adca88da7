//! Whether a function may read a variable before it is set.

use crate::base::Id;
use crate::context::Context;
use crate::hir::{Body, Conversion, ExprKind, StmtKind, TranslationUnit};
use crate::lint::rules::SOMETIMES_UNINITIALIZED;
use crate::source::SourceLoc;

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// It has an initializer, or its first use set it or took its address.
    Set,
    Unused,
    /// It has been named once, and not set yet.
    Named,
    /// Its first use, which starts here, set it. An `else` may still read it first.
    SetAt(SourceLoc),
}

/// Whether the first use of some variable without an initializer does not set it. Ids rise in source order, so the
/// first use comes first, unless a jump or an `else` passes it by.
pub fn may_read_uninitialized(cx: &Context, unit: &TranslationUnit, body: &Body) -> bool {
    let mut states = Vec::new();
    for stmt in body.stmts.values() {
        if let StmtKind::Declaration(local, None) = stmt.kind {
            states.resize(body.locals.len(), State::Set);
            states[local.index()] = State::Unused;
        }
    }
    if states.is_empty() {
        return false;
    }
    if cx.diagnostics.wants(&SOMETIMES_UNINITIALIZED) || body.labels.values().iter().any(|label| label.name.is_some()) {
        return true;
    }
    // Where each `else` arm starts and ends, after the start of its `if`.
    let alternatives: Vec<_> = (body.stmts.values().iter())
        .filter_map(|stmt| {
            if let StmtKind::If { then, otherwise: Some(it), .. } = stmt.kind {
                Some([then, it].map(|id| body.stmts[id].span))
            } else {
                None
            }
        })
        .collect();
    for expr in body.exprs.values() {
        match expr.kind {
            ExprKind::Local(local) => {
                let state = &mut states[local.index()];
                *state = match *state {
                    State::Named => return true,
                    State::Unused => State::Named,
                    State::SetAt(first) => {
                        let holds = |span: crate::source::Span, at| (span.start..span.end).contains(&at);
                        let is_bypassed =
                            |[then, otherwise]: &[_; 2]| holds(*then, first) && holds(*otherwise, expr.span.start);
                        if alternatives.iter().take(MOST_ALTERNATIVES).any(is_bypassed) {
                            State::Named
                        } else {
                            State::Set
                        }
                    }
                    State::Set => State::Set,
                };
            }
            ExprKind::Assign(lvalue, _)
            | ExprKind::AddressOf(lvalue)
            | ExprKind::Convert(Conversion::Decay, lvalue) => {
                let base = &body.exprs[body.base_object(lvalue, unit)];
                if let ExprKind::Local(local) = base.kind
                    && states[local.index()] == State::Named
                {
                    states[local.index()] = State::SetAt(base.span.start);
                }
            }
            _ => {}
        }
    }
    states.contains(&State::Named)
}

/// How many `if` statements of a function are searched for an arm that passes the first use by.
const MOST_ALTERNATIVES: usize = 32;
