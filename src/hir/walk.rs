//! The children of each node, and the classes of nodes, for the passes that treat most kinds alike.

use super::{Body, ExprId, ExprKind, FunctionFlags, FunctionId, StmtId, StmtKind, TranslationUnit, UnaryOp, Value};

/// A node of a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Expr(ExprId),
    Stmt(StmtId),
}

impl Body {
    /// Visits the expressions directly inside `id`, from left to right.
    pub fn operands(&self, id: ExprId, mut visit: impl FnMut(ExprId)) {
        use ExprKind::*;
        match self.exprs[id].kind {
            Error | Int(_) | Float(_) | Null | String(_) | Local(_) | Global(_) => {}
            CompoundLiteral(_, a)
            | Deref(a)
            | Field(a, _)
            | Swizzle(a, _)
            | AddressOf(a)
            | Convert(_, a)
            | Unary(_, a) => visit(a),
            Index(a, b)
            | Component(a, b)
            | Binary(_, a, b)
            | PointerOffset(_, a, b)
            | PointerDifference(a, b)
            | Assign(a, b) => {
                visit(a);
                visit(b);
            }
            CompoundAssign { lvalue, value, .. } => [lvalue, value].into_iter().for_each(visit),
            Conditional(a, b, c) => [a, b, c].into_iter().for_each(visit),
            Comma(list)
            | Vector(list)
            | Call(_, list)
            | Builtin(_, list)
            | Intrinsic(_, list)
            | Block(_, list)
            | CallBlock(_, list) => self.expr_lists[list].iter().copied().for_each(visit),
            Aggregate(list) => self.subobjects[list].iter().for_each(|subobject| visit(subobject.value)),
            StatementExpr(_, value) => value.into_iter().for_each(visit),
        }
    }

    /// Visits the statements and expressions directly inside `node`.
    pub fn children(&self, node: Node, mut visit: impl FnMut(Node)) {
        let id = match node {
            Node::Stmt(id) => id,
            Node::Expr(id) => {
                if let ExprKind::StatementExpr(list, _) = self.exprs[id].kind {
                    self.stmt_lists[list].iter().for_each(|&id| visit(Node::Stmt(id)));
                }
                return self.operands(id, |id| visit(Node::Expr(id)));
            }
        };
        let (expr, stmt) = (|id| Some(Node::Expr(id)), |id| Some(Node::Stmt(id)));
        let children = match self.stmts[id].kind {
            StmtKind::Label(_) | StmtKind::Goto(_) | StmtKind::Break | StmtKind::Continue => return,
            StmtKind::Block(list) => return self.stmt_lists[list].iter().for_each(|&id| visit(Node::Stmt(id))),
            StmtKind::Asm(asm) => {
                let operands = self.asms[asm].outputs.iter().chain(&self.asms[asm].inputs);
                return operands.for_each(|operand| visit(Node::Expr(operand.value)));
            }
            StmtKind::Expr(value) => [expr(value), None, None],
            StmtKind::Declaration(_, value) | StmtKind::Return(value) => [value.and_then(expr), None, None],
            StmtKind::If { condition, then, otherwise } => [expr(condition), stmt(then), otherwise.and_then(stmt)],
            StmtKind::Loop { condition, body, tests_first: false, .. } => [stmt(body), condition.and_then(expr), None],
            StmtKind::Loop { condition, step, body, .. } => [condition.and_then(expr), stmt(body), step.and_then(expr)],
            StmtKind::Switch { value, body, .. } => [expr(value), stmt(body), None],
        };
        children.into_iter().flatten().for_each(visit);
    }

    /// The outermost object of which the lvalue `id` designates a subobject or components, with no pointer followed.
    pub fn base_object(&self, mut id: ExprId, unit: &TranslationUnit) -> ExprId {
        loop {
            id = match self.exprs[id].kind {
                ExprKind::Field(inner, _) | ExprKind::Swizzle(inner, _) | ExprKind::Component(inner, _) => inner,
                ExprKind::Index(inner, _) if unit.types.is_aggregate(self.exprs[inner].ty) => inner,
                _ => return id,
            }
        }
    }
}

impl ExprKind {
    /// Whether it is a comparison or a logical operation, which gives 0 or 1 as a scalar (C99 6.5.3.3, 6.5.8 to 6.5.14).
    pub fn is_truth_value(self) -> bool {
        match self {
            Self::Binary(op, ..) => op.is_comparison() || op.is_logical(),
            kind => matches!(kind, Self::Unary(UnaryOp::Not, _)),
        }
    }

    /// Whether the operation itself, without its operands, may have a side effect (C99 5.1.2.3).
    #[inline]
    pub fn may_have_side_effect(self, unit: &TranslationUnit) -> bool {
        use ExprKind::*;
        match self {
            Assign(..) | CompoundAssign { .. } | Call(..) | Intrinsic(..) | CallBlock(..) | StatementExpr(..) => true,
            Builtin(id, _) => !unit.builtins[id].flags.contains(FunctionFlags::CONST),
            _ => false,
        }
    }
}

impl TranslationUnit {
    /// The kernels that have a body, with or without errors, in the order of their definitions.
    pub fn kernels(&self) -> impl Iterator<Item = FunctionId> {
        self.definitions.iter().copied().filter(|&id| self.functions[id].is_kernel())
    }

    /// The function that a block runs. A block variable is initialized once and never assigned, so it is known.
    pub fn block_function(&self, body: &Body, block: ExprId) -> Option<FunctionId> {
        match body.exprs[block].kind {
            ExprKind::Block(function, _) => Some(function),
            ExprKind::Local(local) => self.block_function(body, body.locals[local].constant?),
            ExprKind::Global(global) => match self.globals[global].initializer.as_deref()? {
                &Value::Block(function) => Some(function),
                _ => None,
            },
            _ => None,
        }
    }
}
