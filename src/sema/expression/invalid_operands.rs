//! The error for operands that an operator does not take, with its explanation and suggested fix.

use crate::diagnostic::Diagnostic;
use crate::hir::{BinaryOp, ExprId};
use crate::sema::reporter::wrap;
use crate::sema::{Sema, rules};
use crate::source::{SourceLoc, Span};
use crate::syntax::ast;
use crate::types::{Kind, OperandMismatch, Scalar};

/// An operator with two operands, as written.
#[derive(Clone, Copy)]
pub(super) struct Operator {
    /// Absent for `=` and `?:`.
    pub op: Option<BinaryOp>,
    is_assignment: bool,
    pub at: SourceLoc,
    pub operands: [ast::ExprId; 2],
}

impl Operator {
    pub fn binary(op: BinaryOp, at: SourceLoc, operands: [ast::ExprId; 2]) -> Self {
        Self { op: Some(op), is_assignment: false, at, operands }
    }

    pub fn assignment(op: Option<BinaryOp>, at: SourceLoc, operands: [ast::ExprId; 2]) -> Self {
        Self { op, is_assignment: true, at, operands }
    }

    /// `operands` are the second and the third.
    pub fn conditional(at: SourceLoc, operands: [ast::ExprId; 2]) -> Self {
        Self { op: None, is_assignment: false, at, operands }
    }

    fn spelling(self) -> String {
        match (self.op, self.is_assignment) {
            (Some(op), true) => format!("{op}="),
            (Some(op), false) => op.to_string(),
            (None, true) => "=".to_owned(),
            (None, false) => "?:".to_owned(),
        }
    }

    pub fn span(self) -> Span {
        self.at.spanning(if self.op.is_some() { self.spelling().len() } else { 1 })
    }
}

const LOGICAL_FLOAT_HELP: &str = "a floating-point operand of `!`, `&&` or `||` requires OpenCL C 1.2 or later";

impl Sema<'_> {
    #[cold]
    pub(super) fn invalid_operand(&mut self, operator: &str, operand: ExprId, span: Span) -> ExprId {
        if !self.ty(operand).is_error() {
            let message = format!("invalid operand of `{operator}`: {}", self.show_type_of(operand));
            let is_too_early = operator == "!" && self.is_unavailable_logical_operand(self.ty(operand));
            let help = if is_too_early { Some(LOGICAL_FLOAT_HELP) } else { self.atomic_operand_help(operand) };
            self.report(&rules::INVALID_OPERAND, span, message).help = help.map(str::to_owned);
        }
        self.error_expr(span)
    }

    #[cold]
    pub(super) fn invalid_operands(
        &mut self,
        operator: Operator,
        operands: [ExprId; 2],
        mismatch: OperandMismatch,
    ) -> ExprId {
        let spans = operator.operands.map(|id| self.ast.exprs[id].span);
        if !operands.iter().any(|&operand| self.ty(operand).is_error()) {
            let [left, right] = operands.map(|operand| self.show_type_of(operand));
            let message = format!("invalid operands of `{}`: {left} and {right}", operator.spelling());
            let mut error = Diagnostic::new(&rules::INVALID_OPERAND, operator.span(), message);
            match mismatch {
                OperandMismatch::InvalidType => error.help = self.invalid_type_help(operator.op, operands),
                OperandMismatch::DifferentVectors => self.explain_different_vectors(&mut error, operands, spans),
                OperandMismatch::ScalarRank => self.explain_scalar_rank(&mut error, operands, spans),
            }
            error.label(spans[0], format!("this is {left}")).label(spans[1], format!("this is {right}"));
            self.reporter.submit(error);
        }
        self.error_expr(spans[0].to(spans[1]))
    }

    /// OpenCL C 6.4.1. The suggestion converts the operand of lower rank.
    fn explain_different_vectors(&self, error: &mut Diagnostic, operands: [ExprId; 2], spans: [Span; 2]) {
        error.note("there are no implicit conversions between vector types");
        let [left, right] = operands.map(|operand| self.types().components(self.ty(operand)));
        let (lower, higher) = if left < right { (0, 1) } else { (1, 0) };
        if let Some((title, Some(edits))) =
            self.vector_conversion_hint(operands[lower], self.ty(operands[higher]), spans[lower])
        {
            error.suggest(title, edits);
        }
    }

    /// OpenCL C 6.4.6.
    fn explain_scalar_rank(&self, error: &mut Diagnostic, operands: [ExprId; 2], spans: [Span; 2]) {
        let (vector, scalar) = if self.types().is_vector(self.ty(operands[0])) { (0, 1) } else { (1, 0) };
        let Kind::Vector(element, _) = self.kind(self.ty(operands[vector])) else { return };
        error.note(format!("a scalar operand cannot have a higher rank than the vector's element type, `{element}`"));
        match self.float_suffix_edit(operands[scalar]).filter(|_| element == Scalar::Float) {
            Some(edit) => error.suggest("make it a `float` literal", [edit]),
            None => error
                .suggest(format!("cast the scalar to `{element}`"), wrap(spans[scalar], format!("({element})("), ")")),
        };
    }

    fn invalid_type_help(&self, op: Option<BinaryOp>, operands: [ExprId; 2]) -> Option<String> {
        let types = operands.map(|operand| self.ty(operand));
        if let [Some(a), Some(b)] = types.map(|ty| self.types().pointee(ty)?.space()) {
            return (!a.overlaps(b)).then(|| format!("the `{a}` and `{b}` address spaces do not overlap"));
        }
        let are_arithmetic = types.iter().all(|&ty| self.types().components(ty).is_some());
        let help = match op {
            Some(BinaryOp::Rem) if are_arithmetic => "use `fmod` for floating-point operands",
            Some(op) if op.is_bitwise() && are_arithmetic => {
                "reinterpret a floating-point value as an integer first, as with `as_int`"
            }
            Some(op) if op.is_logical() && types.iter().any(|&ty| self.is_unavailable_logical_operand(ty)) => {
                LOGICAL_FLOAT_HELP
            }
            _ => operands.into_iter().find_map(|operand| self.atomic_operand_help(operand))?,
        };
        Some(help.to_owned())
    }

    fn atomic_operand_help(&self, operand: ExprId) -> Option<&'static str> {
        let is_atomic = matches!(self.kind(self.ty(operand)), Kind::Atomic(_));
        is_atomic.then_some("use `atomic_load`, `atomic_store` or an `atomic_fetch_` function")
    }
}
