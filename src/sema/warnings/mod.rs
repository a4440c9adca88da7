//! Warnings about valid code that need only the node at hand. Those that need more are in `lint`.
//!
//! A warning that clang has too goes by the same `-W` name.

mod constant;
mod expression;
mod fall_through;
mod precedence;
mod rules;
mod sequence;
mod statement;
mod types;
mod unused;

pub use rules::*;
pub(super) use sequence::may_be_unsequenced;

use super::reporter::Reporter;
use crate::base::Interner;
use crate::diagnostic::{Diagnostic, Rule};
use crate::hir::{Body, Evaluator, Expr, ExprId, TranslationUnit};
use crate::options::Options;
use crate::source::{SourceMap, Span};
use crate::syntax::ast::Ast;
use crate::types::Scalar;

/// A read-only view of what has been checked so far, with the means to report.
pub(super) struct Warnings<'v, 'a> {
    pub ast: &'v Ast,
    pub options: &'v Options,
    pub sources: &'v SourceMap,
    pub names: &'v Interner,
    pub unit: &'v TranslationUnit,
    pub body: &'v Body,
    /// False in the operand of `sizeof` and the like.
    pub is_evaluated: bool,
    pub reporter: &'v mut Reporter<'a>,
}

impl<'v> Warnings<'v, '_> {
    fn warn(&mut self, rule: &'static Rule, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.reporter.report(rule, span, message)
    }

    #[inline]
    fn expr(&self, id: ExprId) -> Expr {
        self.body.exprs[id]
    }

    /// The type of an expression, if that is arithmetic and no vector.
    #[inline]
    fn scalar(&self, id: ExprId) -> Option<Scalar> {
        self.unit.types.scalar(self.expr(id).ty)
    }

    fn evaluator(&self) -> Evaluator<'v> {
        Evaluator { unit: self.unit, body: self.body }
    }
}
