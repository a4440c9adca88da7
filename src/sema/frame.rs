//! The state of the function or block that is being checked.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::Symbol;
use crate::hir::{Body, ExprId, FunctionId, LabelId, LocalId, StmtId, SwitchId};
use crate::source::Span;
use crate::syntax::ast;
use crate::types::Type;

#[derive(Clone, Default)]
pub(super) struct Frame {
    pub body: Body,
    /// Absent at program scope.
    pub function: Option<FunctionId>,
    /// Absent in a block whose first `return` will decide it.
    pub result: Option<Type>,
    /// The depth of the scope that holds the parameters and the outermost declarations.
    pub scope_depth: u32,
    /// The statements of all open blocks, innermost last.
    pub pending: Vec<StmtId>,
    /// The variables that are assigned or stepped as a whole in the statement at hand.
    pub written: Vec<LocalId>,
    pub loops: u32,
    pub switches: Vec<OpenSwitch>,
    pub labels: FxHashMap<Symbol, NamedLabel>,
    pub jumps: Vec<Jump>,
    /// The statement expressions that are open, by the position of each.
    pub regions: Vec<ast::StmtId>,
    pub callees: FxHashSet<FunctionId>,
    /// In a block: the variables of the enclosing frame, in the order of `body.captures`.
    pub captured: Vec<LocalId>,
    /// A parenthesis that is about to be checked and is the operand list of this vector literal.
    pub literal: Option<(ast::ExprId, ExprId)>,
}

#[derive(Clone, Copy)]
pub(super) struct OpenSwitch {
    pub id: SwitchId,
    /// The promoted type of the value.
    pub ty: Type,
    pub region: Option<ast::StmtId>,
}

#[derive(Clone, Copy)]
pub(super) struct NamedLabel {
    pub id: LabelId,
    pub is_defined: bool,
    pub is_used: bool,
    /// The innermost statement expression around its definition.
    pub region: Option<ast::StmtId>,
}

#[derive(Clone)]
pub(super) struct Jump {
    pub label: Symbol,
    pub span: Span,
    pub regions: Vec<ast::StmtId>,
}

impl Frame {
    /// Empties the frame. The large arenas keep their storage for the next function.
    pub fn clear(&mut self) {
        let Body { mut locals, mut exprs, mut stmts, mut expr_lists, mut stmt_lists, .. } =
            std::mem::take(&mut self.body);
        self.written.clear();
        locals.clear();
        exprs.clear();
        stmts.clear();
        expr_lists.clear();
        stmt_lists.clear();
        let body = Body { locals, exprs, stmts, expr_lists, stmt_lists, ..Body::default() };
        *self = Self {
            body,
            pending: std::mem::take(&mut self.pending),
            written: std::mem::take(&mut self.written),
            ..Self::default()
        };
    }

    pub fn calls(&mut self, function: FunctionId) {
        if self.callees.insert(function) {
            self.body.callees.push(function);
        }
    }
}
