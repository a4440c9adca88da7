//! The lints: mistakes in valid programs.
//!
//! Those in [`hir`] concern how the source is written, and run on each function as soon as it is checked. Those in
//! [`ir`] concern what it does. They run at the end, on the [analyses](crate::analysis) of the functions that need them.

mod hir;
mod ir;
pub mod rules;

use std::sync::Arc;

pub use self::ir::{ExpressionUniformity, RaceVerdict, global_races, race_verdicts, uniformity_of};

use self::hir::context::FunctionContext;
use crate::analysis::call_graph::CallGraph;
use crate::base::Id;
use crate::context::Context;
use crate::hir::{Body, Conversion, ExprKind, FunctionId, Intrinsic, TranslationUnit};
use crate::options::Options;

/// What is known between one external declaration and the next.
#[derive(Clone)]
pub struct Linter {
    options: Arc<Options>,
    /// How many of the unit's functions were declared, and how many defined, at the last call.
    declared: usize,
    defined: usize,
    /// The functions that were declared before their definition.
    prototyped: Vec<FunctionId>,
    /// The functions that may read an uninitialized variable.
    suspects: Vec<FunctionId>,
}

impl Linter {
    pub fn new(options: &Arc<Options>) -> Self {
        Self { options: options.clone(), declared: 0, defined: 0, prototyped: Vec::new(), suspects: Vec::new() }
    }

    /// Lints the functions that have been defined since the last call.
    pub fn check_new(&mut self, cx: &mut Context, unit: &TranslationUnit) {
        let declared = std::mem::replace(&mut self.declared, unit.functions.len());
        if self.defined == unit.definitions.len() || !is_wanted(cx) {
            return;
        }
        for &id in &unit.definitions[self.defined..] {
            self.prototyped.extend((id.index() < declared).then_some(id));
            if let Some(body) = valid_body(unit, id) {
                scan(&mut FunctionContext::new(cx, unit, body, self.options.version));
                self.suspects.extend(ir::may_read_uninitialized(cx, unit, body).then_some(id));
            }
        }
        self.defined = unit.definitions.len();
    }

    /// Runs the lints that need the whole translation unit.
    pub fn finish(mut self, cx: &mut Context, unit: &TranslationUnit) {
        if !is_wanted(cx) {
            return;
        }
        self.check_new(cx, unit);
        // The helpers in headers that no kernel reaches are many, and are analyzed only if they are suspects.
        let is_own = |&id: &FunctionId| {
            cx.sources.locate(unit.functions[id].span).is_some_and(|range| cx.sources[range.file].included_at.is_none())
        };
        let roots: Vec<_> =
            unit.definitions.iter().copied().filter(is_own).chain(self.suspects.iter().copied()).collect();
        let program = Program { unit, options: &self.options, calls: &CallGraph::new(unit, &roots) };
        self.prototyped.sort_unstable();
        hir::recursion::check(cx, program);
        hir::inline::check(cx, program, &self.prototyped);
        hir::sampler::check_globals(cx, unit);
        hir::copy::check(cx, program);
        ir::check(cx, program, &self.suspects);
    }
}

/// A complete translation unit, with its call graph.
#[derive(Clone, Copy)]
struct Program<'a> {
    unit: &'a TranslationUnit,
    options: &'a Options,
    calls: &'a CallGraph,
}

impl<'a> Program<'a> {
    /// The functions that kernels reach and that have no errors, each after those that it calls.
    fn reached(self) -> impl DoubleEndedIterator<Item = (FunctionId, &'a Body)> {
        self.calls.reached().iter().filter_map(move |&id| Some((id, valid_body(self.unit, id)?)))
    }
}

fn is_wanted(cx: &Context) -> bool {
    rules::RULES.iter().any(|rule| cx.diagnostics.wants(rule))
}

fn valid_body(unit: &TranslationUnit, id: FunctionId) -> Option<&Body> {
    unit.functions[id].body.as_deref().filter(|body| !body.has_errors)
}

/// Where an index that is out of bounds lies.
fn side_of_array(index: i128) -> &'static str {
    if index < 0 { "before the start" } else { "past the end" }
}

/// Runs the lints that need only one function.
fn scan(subject: &mut FunctionContext) {
    let body = subject.body;
    let wants_promotion = subject.cx.diagnostics.wants(&rules::DOUBLE_PROMOTION);
    let wants_alignment = subject.cx.diagnostics.wants(&rules::MISALIGNED_VECTOR_CAST);
    let wants_unsigned = subject.cx.diagnostics.wants(&rules::UNSIGNED_ZERO_COMPARE);
    for (id, expr) in body.exprs.iter() {
        match expr.kind {
            ExprKind::Int(modes) if expr.ty == hir::sampler::SAMPLER => {
                hir::sampler::check_literal(subject, id, modes.get())
            }
            ExprKind::Conditional(condition, ..) => hir::sign_bit::check_mask(subject, condition),
            ExprKind::Convert(Conversion::Pointer, pointer) if wants_alignment => {
                hir::alignment::check(subject, id, pointer)
            }
            ExprKind::Index(array, index) => hir::constant_index::check_index(subject, id, array, index),
            ExprKind::Component(vector, index) => hir::subscript::check(subject, id, vector, index),
            ExprKind::Convert(Conversion::Splat, scalar) => hir::comma::check(subject, id, scalar),
            ExprKind::Binary(op, left, right) | ExprKind::CompoundAssign { op, lvalue: left, value: right, .. } => {
                if op.is_shift() {
                    hir::shift::check(subject, id, right);
                } else if op.is_comparison() {
                    hir::mask::check(subject, id, op, [left, right]);
                    if wants_unsigned {
                        hir::unsigned::check_comparison(subject, id);
                    }
                }
                if wants_promotion {
                    hir::promotion::check(subject, id, [left, right]);
                }
            }
            ExprKind::Assign(lvalue, value) => hir::escape::check_store(subject, lvalue, value),
            ExprKind::Builtin(builtin, arguments) => {
                hir::builtin_call::check(subject, id, builtin, &body.expr_lists[arguments]);
                hir::constant_index::check_dimension(subject, builtin, &body.expr_lists[arguments]);
            }
            ExprKind::Intrinsic(Intrinsic::Printf, arguments) => {
                hir::format::check(subject, &body.expr_lists[arguments]);
            }
            _ => {}
        }
    }
    if wants_unsigned {
        hir::unsigned::check_loops(subject);
    }
    hir::escape::check_returns(subject);
    hir::irreducible::check(subject);
}
