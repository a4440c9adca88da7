//! Block literals. Each becomes a function of its own, checked in a frame of its own.

use crate::hir::{ExprId, ExprKind, Function, FunctionFlags, KernelAttributes, Linkage, Local, LocalFlags, LocalId};
use crate::sema::frame::Frame;
use crate::sema::{Sema, rules};
use crate::source::Span;
use crate::syntax::ast::{self, TypeNameId};
use crate::target::Requirement;
use crate::types::{Kind, Signature, Type};

impl Sema<'_> {
    pub(super) fn block_literal(&mut self, head: TypeNameId, body: ast::StmtId, span: Span) -> ExprId {
        if !self.require(Requirement::BLOCKS, span, |_| "a block".to_owned()) {
            return self.invalid(span);
        }
        let name =
            self.frame.function.map(|id| self.unit.functions[id].name).unwrap_or_else(|| self.cx.names.intern("block"));
        self.outer.push(std::mem::take(self.frame));
        let (result, parameters) = self.block_head(head);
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
        self.frame.result = result;
        self.function_body(id, parameters, body);
        let inner = std::mem::replace(self.frame, self.outer.pop().unwrap_or_default());
        signature.result = inner.result.unwrap_or(Type::VOID);
        let signature = self.unit.types.intern_signature(signature);
        self.unit.functions[id].signature = signature;
        self.frame.calls(id);
        let captured: Vec<_> = inner
            .captured
            .iter()
            .map(|&local| self.push(ExprKind::Local(local), self.frame.body.locals[local].ty, span))
            .collect();
        let (captured, ty) = (self.frame.body.expr_lists.add(captured), self.unit.types.intern(Kind::Block(signature)));
        self.push(ExprKind::Block(id, captured), ty, span)
    }

    /// Whether a place is, or is a part of, the current block's copy of a variable.
    pub(super) fn is_captured(&self, place: ExprId) -> bool {
        let body = &self.frame.body;
        !body.captures.is_empty()
            && matches!(self.node(body.base_object(place, self.unit)).kind, ExprKind::Local(id) if body.captures.contains(&id))
    }

    /// The current block's copy of a variable of the frame `owner`. Each block in between gets one too.
    pub(super) fn capture(&mut self, mut id: LocalId, owner: usize, span: Span) -> LocalId {
        if matches!(self.kind(self.outer[owner].body.locals[id].ty), Kind::Block(_)) {
            self.report(&rules::INVALID_BLOCK, span, "a block cannot use a block variable from outside it");
        }
        self.outer.push(std::mem::take(self.frame));
        for level in owner..self.outer.len() - 1 {
            if let [around, block, ..] = &mut self.outer[level..] {
                id = copy_into(block, around, id);
            }
        }
        *self.frame = self.outer.pop().unwrap_or_default();
        id
    }
}

fn copy_into(block: &mut Frame, around: &mut Frame, id: LocalId) -> LocalId {
    if let Some(index) = block.captured.iter().position(|&known| known == id) {
        return block.body.captures[index];
    }
    let original = &mut around.body.locals[id];
    original.flags |= LocalFlags::READ;
    let constant = original.constant.map(|constant| block.body.exprs.push(around.body.exprs[constant]));
    let copy = block.body.locals.push(Local { flags: LocalFlags::READ, constant, ..*original });
    block.captured.push(id);
    block.body.captures.push(copy);
    copy
}
