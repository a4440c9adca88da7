//! Block literals (OpenCL C 6.14.3). Each becomes a function, and is checked in a frame of its own.

use crate::hir::{ExprId, ExprKind, Function, FunctionFlags, FunctionId, KernelAttributes, Linkage, LocalId};
use crate::sema::{Sema, rules};
use crate::source::Span;
use crate::syntax::ast::{self, TypeNameId};
use crate::target::Requirement;
use crate::types::{Kind, Signature, Type};

impl Sema<'_> {
    pub(super) fn block_literal(&mut self, head: TypeNameId, body: ast::StmtId, span: Span) -> ExprId {
        if !self.require(Requirement::BLOCKS, span, |_| "a block".to_owned()) {
            return self.error_expr(span);
        }
        let name = match self.frame.function {
            Some(enclosing) => self.unit.functions[enclosing].name,
            None => self.names.intern("block"),
        };
        self.outer_frames.push(std::mem::take(self.frame));
        let (return_type, parameters) = self.block_signature(head);
        let mut signature = Signature { result: Type::VOID, parameters: parameters.types(), is_variadic: false };
        let id = self.unit.functions.push(Function {
            name,
            span: span.start.spanning(1),
            signature: self.unit.types.intern_signature(signature.clone()),
            linkage: Linkage::Internal,
            flags: FunctionFlags::BLOCK | FunctionFlags::USED,
            kernel_attributes: KernelAttributes::default(),
            label: None,
            body: None,
        });
        self.frame.return_type = return_type;
        self.function_body(id, parameters, body);
        let block = std::mem::replace(self.frame, self.outer_frames.pop().unwrap_or_default());

        // Only now is an inferred return type known.
        signature.result = block.return_type.unwrap_or(Type::VOID);
        let signature = self.unit.types.intern_signature(signature);
        self.unit.functions[id].signature = signature;
        self.frame.add_callee(id);
        let load = |&local| self.add_expr(ExprKind::Local(local), self.frame.body.locals[local].ty, span);
        let captured: Vec<_> = block.captured.iter().map(load).collect();
        let captured = self.frame.body.expr_lists.add(captured);
        let ty = self.unit.types.intern(Kind::Block(signature));
        self.add_expr(ExprKind::Block(id, captured), ty, span)
    }

    /// Whether an lvalue designates the current block's copy of a variable, or a subobject of it.
    pub(super) fn is_captured(&self, lvalue: ExprId) -> bool {
        let body = &self.frame.body;
        !body.captures.is_empty()
            && matches!(self.expr(body.base_object(lvalue, self.unit)).kind, ExprKind::Local(id) if body.captures.contains(&id))
    }

    /// The current block's copy of a variable of the frame `owner`. Each block in between captures it too.
    pub(super) fn capture(&mut self, mut id: LocalId, owner: usize, span: Span) -> LocalId {
        // OpenCL C 6.14.5.
        if matches!(self.kind(self.outer_frames[owner].body.locals[id].ty), Kind::Block(_)) {
            self.report(&rules::INVALID_BLOCK, span, "a block cannot capture a block variable");
        }
        let (enclosing, between) = self.outer_frames.split_at_mut(owner + 1);
        let mut enclosing = &mut enclosing[owner];
        for block in between.iter_mut().chain([&mut *self.frame]) {
            id = block.capture(enclosing, id);
            enclosing = block;
        }
        id
    }

    /// The function that a block runs, which must be known at compile time (OpenCL C 6.14.5).
    pub(super) fn block_function(&mut self, block: ExprId) -> Option<FunctionId> {
        let function = self.unit.block_function(&self.frame.body, block);
        if let Some(function) = function {
            self.frame.add_callee(function);
        } else if !self.reporter.has_errors() {
            let message = "expected a block literal or an initialized block variable";
            self.report(&rules::INVALID_BLOCK, self.span(block), message);
        }
        function
    }
}
