//! The state of the function or block literal that is being checked.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::Symbol;
use crate::hir::{Body, ExprId, FunctionId, LabelId, Local, LocalFlags, LocalId, StmtId, SwitchId};
use crate::syntax::ast::{self, Ident};
use crate::types::Type;

#[derive(Clone, Default)]
pub struct Frame {
    pub body: Body,
    /// Absent at program scope.
    pub function: Option<FunctionId>,
    /// Absent in a block literal until its first `return` gives the type.
    pub return_type: Option<Type>,
    /// The depth of the scope of the parameters and of the outermost compound statement.
    pub scope_depth: u32,
    /// The statements of all open compound statements, innermost last.
    pub pending: Vec<StmtId>,
    /// The variables that the current full expression modifies as a whole.
    pub modified: Vec<LocalId>,
    pub loop_depth: u32,
    /// The enclosing `switch` statements, innermost last.
    pub switches: Vec<OpenSwitch>,
    /// The enclosing statement expressions, innermost last.
    pub statement_exprs: Vec<ast::StmtId>,
    /// Labels have function scope (C99 6.2.1).
    pub labels: FxHashMap<Symbol, NamedLabel>,
    pub gotos: Vec<Goto>,
    callees: FxHashSet<FunctionId>,
    /// In a block literal: the variables of the enclosing frame that it captures, in the order of `body.captures`.
    pub captured: Vec<LocalId>,
    /// A vector literal that has been checked ahead of the postfix operators on it, with its parenthesized operands.
    pub vector_literal: Option<(ast::ExprId, ExprId)>,
}

#[derive(Clone, Copy)]
pub struct OpenSwitch {
    pub id: SwitchId,
    /// The promoted type of the controlling expression.
    pub ty: Type,
    /// The innermost statement expression around it.
    pub statement_expr: Option<ast::StmtId>,
}

#[derive(Clone, Copy)]
pub struct NamedLabel {
    pub id: LabelId,
    pub is_defined: bool,
    pub is_used: bool,
    /// The innermost statement expression around its definition.
    pub statement_expr: Option<ast::StmtId>,
}

#[derive(Clone)]
pub struct Goto {
    pub label: Ident,
    /// All statement expressions around it.
    pub statement_exprs: Vec<ast::StmtId>,
}

impl Frame {
    /// Empties the frame. The large arenas keep their storage for the next function.
    pub fn clear(&mut self) {
        let Self { body, pending, mut modified, .. } = std::mem::take(self);
        let Body { mut locals, mut exprs, mut stmts, mut expr_lists, mut stmt_lists, .. } = body;
        modified.clear();
        locals.clear();
        exprs.clear();
        stmts.clear();
        expr_lists.clear();
        stmt_lists.clear();
        self.body = Body { locals, exprs, stmts, expr_lists, stmt_lists, ..Body::default() };
        (self.pending, self.modified) = (pending, modified);
    }

    pub fn add_callee(&mut self, function: FunctionId) {
        if self.callees.insert(function) {
            self.body.callees.push(function);
        }
    }

    /// This block literal's copy of the variable `id` of the frame directly around it (OpenCL C 6.14.3).
    pub fn capture(&mut self, enclosing: &mut Frame, id: LocalId) -> LocalId {
        if let Some(index) = self.captured.iter().position(|&captured| captured == id) {
            return self.body.captures[index];
        }
        let original = &mut enclosing.body.locals[id];
        original.flags |= LocalFlags::READ;
        let constant = original.constant.map(|constant| self.body.exprs.push(enclosing.body.exprs[constant]));
        let copy = self.body.locals.push(Local { flags: LocalFlags::READ, constant, ..*original });
        self.captured.push(id);
        self.body.captures.push(copy);
        copy
    }
}
