//! The lints: mistakes in valid programs.
//!
//! Each function is linted as soon as it is checked. One scan of its expressions runs the lints in [`hir`], and notes the
//! [`Facts`] that the rest needs. At the end the [`CallGraph`] adds up those facts, and only the kernels that
//! synchronise or use local memory get the costly analyses: [`uniformity`] for [`divergence`], and a trial run for
//! [`race`]. Each has a budget, and says nothing of what lies beyond it.

mod call_graph;
mod copy;
mod divergence;
mod global_write;
mod hir;
mod library;
mod race;
pub mod rules;
mod sometimes_uninitialized;
mod uniformity;
mod uninitialized;

use self::call_graph::{CallGraph, Facts};
use self::hir::context::{FunctionContext, first_expression, has_gotos};
use self::library::Library;
use crate::base::Id;
use crate::context::Context;
use crate::hir::{Body, Conversion, ExprId, ExprKind, FunctionId, Intrinsic, Node, StmtId, TranslationUnit};
use crate::options::Options;
use crate::target::Version;
use crate::types::Space;

/// What is known between one item and the next.
#[derive(Clone, Default)]
pub struct Linter {
    library: Library,
    version: Version,
    /// For each function that was declared by the end of the last item.
    facts: Vec<Facts>,
    /// How many of the program's definitions have been linted.
    linted: usize,
}

impl Linter {
    pub fn new(options: &Options) -> Self {
        Self { version: options.version, ..Self::default() }
    }

    /// Lints the functions that have been defined since the last call.
    pub fn check_new(&mut self, cx: &mut Context, unit: &TranslationUnit) {
        let declared = self.facts.len();
        self.facts.resize(unit.functions.len(), Facts::OPAQUE);
        if self.linted == unit.definitions.len() || !is_wanted(cx) {
            return;
        }
        self.library.extend(unit);
        for &id in &unit.definitions[self.linted..] {
            if let Some(body) = sound_body(unit, id) {
                let mut facts = scan(&mut FunctionContext::new(cx, unit, &self.library, body, self.version));
                facts.set(Facts::HAS_PROTOTYPE, id.index() < declared);
                self.facts[id.index()] = facts;
            }
        }
        self.linted = unit.definitions.len();
    }

    /// Runs the lints that need the whole unit.
    pub fn finish(mut self, cx: &mut Context, unit: &TranslationUnit) {
        if !is_wanted(cx) {
            return;
        }
        self.check_new(cx, unit);
        let graph = CallGraph::new(unit, self.facts);
        let whole = Program { unit, library: &self.library, graph: &graph, version: self.version };
        hir::recursion::check(cx, whole);
        hir::inline::check(cx, whole);
        hir::sampler::check_globals(cx, unit);
        copy::check(cx, whole);
        divergence::check(cx, whole);
        global_write::check(cx, whole);
        race::check(cx, whole);
    }
}

/// A finished unit, with what the scans found out.
#[derive(Clone, Copy)]
struct Program<'a> {
    unit: &'a TranslationUnit,
    library: &'a Library,
    graph: &'a CallGraph,
    version: Version,
}

impl<'a> Program<'a> {
    /// The functions that kernels reach and that have no errors, each after those that it calls.
    fn reached(self) -> impl DoubleEndedIterator<Item = (FunctionId, &'a Body)> {
        self.graph.reached.iter().filter_map(move |&id| Some((id, sound_body(self.unit, id)?)))
    }

    fn kernels(self) -> impl Iterator<Item = (FunctionId, &'a Body)> {
        self.reached().filter(move |&(id, _)| self.unit.functions[id].is_kernel())
    }

    /// A body's own statements, without those at its end that do nothing of `facts`.
    fn statements_through_last(self, body: &'a Body, facts: Facts) -> &'a [StmtId] {
        let facts_of = |id: ExprId| match body.exprs[id].kind {
            ExprKind::Assign(place, _) | ExprKind::CompoundAssign { lvalue: place, .. } => {
                Facts::of_store(body.exprs[place].ty)
            }
            ExprKind::Call(callee, _) => self.graph.facts(callee),
            ExprKind::Builtin(builtin, _) => Facts::of_call(self.library[builtin], None),
            ExprKind::Intrinsic(intrinsic, _) => Facts::of_call(intrinsic.into(), None),
            _ => Facts::empty(),
        };
        let (all, last) =
            (&body.stmt_lists[body.statements], body.exprs.ids().rfind(|&id| facts_of(id).intersects(facts)));
        let end = all.iter().position(|&id| first_expression(body, Node::Stmt(id)) > last);
        &all[..end.filter(|_| !has_gotos(body)).unwrap_or(all.len())]
    }
}

fn is_wanted(cx: &Context) -> bool {
    rules::RULES.iter().any(|rule| cx.diagnostics.wants(rule))
}

fn sound_body(unit: &TranslationUnit, id: FunctionId) -> Option<&Body> {
    unit.functions[id].body.as_deref().filter(|body| !body.has_errors)
}

/// Runs the lints that need only one function.
fn scan(subject: &mut FunctionContext) -> Facts {
    let (body, mut facts) = (subject.body, Facts::empty());
    let wants_promotion = subject.cx.diagnostics.wants(&rules::DOUBLE_PROMOTION);
    let wants_alignment = subject.cx.diagnostics.wants(&rules::MISALIGNED_VECTOR_CAST);
    let wants_unsigned = subject.cx.diagnostics.wants(&rules::UNSIGNED_ZERO_COMPARE);
    for (id, expr) in body.exprs.iter() {
        match expr.kind {
            ExprKind::Global(_) if expr.ty.space() == Some(Space::Local) => facts |= Facts::LOCAL_VARIABLE,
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
                if matches!(expr.kind, ExprKind::CompoundAssign { .. }) {
                    facts |= Facts::of_store(body.exprs[left].ty);
                }
            }
            ExprKind::Assign(place, value) => {
                facts |= Facts::of_store(body.exprs[place].ty);
                hir::escape::check_store(subject, place, value);
            }
            ExprKind::Builtin(builtin, arguments) => {
                hir::builtin_call::check(subject, id, builtin, &body.expr_lists[arguments]);
                let (builtin, arguments) = (subject.library[builtin], &body.expr_lists[arguments]);
                let dimension = hir::constant_index::check_dimension(subject, builtin.role, arguments);
                facts |= Facts::of_call(builtin, dimension);
            }
            ExprKind::Intrinsic(Intrinsic::Printf, arguments) => {
                hir::format::check(subject, &body.expr_lists[arguments]);
            }
            ExprKind::Intrinsic(intrinsic, _) => facts |= Facts::of_call(intrinsic.into(), None),
            _ => {}
        }
    }
    if wants_unsigned {
        hir::unsigned::check_loops(subject);
    }
    hir::escape::check_returns(subject);
    uninitialized::check(subject);
    sometimes_uninitialized::check(subject);
    hir::irreducible::check(subject);
    facts
}
