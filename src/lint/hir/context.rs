//! The function being linted, and the questions that several lints ask about it.

use std::cell::OnceCell;

use crate::base::Id;
use crate::context::Context;
use crate::diagnostic::{Diagnostic, Rule};
use crate::hir::{BinaryOp, Body, Conversion, Evaluator, ExprId, ExprKind, LocalId, Node, StmtKind, TranslationUnit};
use crate::source::Span;
use crate::target::Version;
use crate::types::Type;

pub struct FunctionContext<'a> {
    pub cx: &'a mut Context,
    pub unit: &'a TranslationUnit,
    pub version: Version,
    pub body: &'a Body,
    live: OnceCell<Vec<bool>>,
    initializers: OnceCell<Vec<Option<ExprId>>>,
}

impl<'a> FunctionContext<'a> {
    pub fn new(cx: &'a mut Context, unit: &'a TranslationUnit, body: &'a Body, version: Version) -> Self {
        Self { cx, unit, version, body, live: OnceCell::new(), initializers: OnceCell::new() }
    }

    pub fn report(&mut self, rule: &'static Rule, id: ExprId, message: impl Into<String>) -> &mut Diagnostic {
        self.cx.diagnostics.report(rule, self.body.exprs[id].span, message)
    }

    #[inline]
    pub fn kind(&self, id: ExprId) -> ExprKind {
        self.body.exprs[id].kind
    }

    #[inline]
    pub fn ty(&self, id: ExprId) -> Type {
        self.body.exprs[id].ty
    }

    pub fn span(&self, id: ExprId) -> Span {
        self.body.exprs[id].span
    }

    pub fn show(&self, ty: Type) -> String {
        self.unit.types.display(ty.unqualified(), &self.cx.names)
    }

    /// A variable's name in backticks.
    pub fn quote(&self, local: LocalId) -> String {
        self.body.locals[local].name.map_or("a temporary".into(), |name| format!("`{}`", &self.cx.names[name]))
    }

    pub fn evaluator(&self) -> Evaluator<'a> {
        Evaluator { unit: self.unit, body: self.body }
    }

    /// The value of a constant integer, or the one in all components of a vector.
    #[inline]
    pub fn integer(&self, id: ExprId) -> Option<i128> {
        match self.kind(id) {
            ExprKind::Int(bits) if bits.get() <= i64::MAX as u64 => Some(bits.get().into()),
            ExprKind::Convert(Conversion::Splat, component) => self.evaluator().integer(component),
            _ => self.evaluator().integer(id),
        }
    }

    /// An operand before its implicit arithmetic conversion. Unlike a cast, that has its operand's span.
    pub fn before_implicit_conversion(&self, id: ExprId) -> ExprId {
        use Conversion::{Identity, Numeric, Splat};
        match self.kind(id) {
            ExprKind::Convert(Numeric | Identity | Splat, inner) if self.span(inner) == self.span(id) => inner,
            _ => id,
        }
    }

    /// Whether an expression can run: it is neither in a `sizeof` nor behind a constant condition.
    pub fn is_live(&self, id: ExprId) -> bool {
        let live = self.live.get_or_init(|| {
            let mut live = vec![false; self.body.exprs.len()];
            let mut pending: Vec<_> =
                self.body.stmt_lists[self.body.statements].iter().map(|&id| Node::Stmt(id)).collect();
            while let Some(node) = pending.pop() {
                if let Node::Expr(id) = node {
                    live[id.index()] = true;
                }
                live_children(self.evaluator(), node, |child| pending.push(child));
            }
            live
        });
        live[id.index()]
    }

    /// Whether `local` is a parameter that keeps its argument's value.
    pub fn is_fixed_parameter(&self, local: LocalId) -> bool {
        self.body.parameters.binary_search(&local).is_ok() && !self.body.locals[local].may_change()
    }

    /// The initializer of a variable that never changes.
    pub fn only_value(&self, local: LocalId) -> Option<ExprId> {
        if self.body.locals[local].may_change() {
            return None;
        }
        self.initializer(local)
    }

    pub fn initializer(&self, local: LocalId) -> Option<ExprId> {
        let initializers = self.initializers.get_or_init(|| {
            let mut initializers = vec![None; self.body.locals.len()];
            for stmt in self.body.stmts.values() {
                if let StmtKind::Declaration(local, value) = stmt.kind {
                    initializers[local.index()] = value;
                }
            }
            initializers
        });
        initializers[local.index()]
    }
}

/// An expression without the arithmetic conversions around it.
#[inline]
pub fn unconverted(body: &Body, mut id: ExprId) -> ExprId {
    while let ExprKind::Convert(Conversion::Numeric | Conversion::Identity | Conversion::Splat, inner) =
        body.exprs[id].kind
    {
        id = inner;
    }
    id
}

/// Whether a constant among the last `links` operands of a chain of `op` decides its value.
fn is_decided(evaluator: Evaluator, op: BinaryOp, id: ExprId, links: u32) -> bool {
    match evaluator.body.exprs[id].kind {
        ExprKind::Binary(inner, left, right) if inner.is_logical() => {
            inner == op && links > 0 && [right, left].into_iter().any(|id| is_decided(evaluator, op, id, links - 1))
        }
        _ => evaluator.truth(id) == Some(op == BinaryOp::Or),
    }
}

/// Visits the children of `node` that no constant condition rules out, in the order in which they first run.
pub fn live_children(evaluator: Evaluator, node: Node, mut visit: impl FnMut(Node)) {
    /// To look along the whole chain from each link would take quadratic time.
    const LINKS: u32 = 4;
    let body = evaluator.body;
    let dead = match node {
        Node::Stmt(id) => match body.stmts[id].kind {
            StmtKind::If { condition, then, otherwise } => {
                evaluator.truth(condition).and_then(|holds| if holds { otherwise } else { Some(then) })
            }
            StmtKind::Loop { condition: Some(condition), body, tests_first: true, .. } => {
                (evaluator.truth(condition) == Some(false)).then_some(body)
            }
            // Only one case runs, and it is not worth finding.
            StmtKind::Switch { value, body, .. } => evaluator.value(value).map(|_| body),
            _ => None,
        }
        .map(Node::Stmt),
        Node::Expr(id) => match body.exprs[id].kind {
            ExprKind::Conditional(condition, then, otherwise) => {
                evaluator.truth(condition).map(|holds| if holds { otherwise } else { then })
            }
            ExprKind::Binary(op, left, right) if op.is_logical() => {
                is_decided(evaluator, op, left, LINKS).then_some(right)
            }
            _ => None,
        }
        .map(Node::Expr),
    };
    body.children(node, |child| {
        if Some(child) != dead {
            visit(child);
        }
    });
}
