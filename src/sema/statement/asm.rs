//! Inline assembly. The instructions are the target's business; the operands are checked here.

use crate::base::List;
use crate::hir::{Asm, AsmOperand, StmtKind};
use crate::sema::{Sema, rules};
use crate::source::Span;
use crate::syntax::ast::{self, AsmRole};

impl Sema<'_> {
    pub(super) fn asm(
        &mut self,
        is_volatile: bool,
        template: ast::ExprId,
        operands: List<ast::AsmOperand>,
        span: Span,
    ) {
        let template = self.string_text(template);
        let mut asm = Asm { template, is_volatile, outputs: Vec::new(), inputs: Vec::new(), clobbers: Vec::new() };
        for &ast::AsmOperand { role, name, constraint, value } in &self.ast.asm_operands[operands] {
            let (at, constraint) = (self.ast.exprs[constraint].span, self.string_text(constraint));
            let Some(value) = value else {
                asm.clobbers.push(constraint);
                continue;
            };
            let is_output = role == AsmRole::Output;
            if constraint.starts_with(['=', '+']) != is_output {
                let message = if is_output {
                    "the constraint of an output starts with `=` or `+`"
                } else {
                    "the constraint of an input cannot start with `=` or `+`"
                };
                self.report(&rules::INVALID_ASM, at, message);
            }
            let value = self.value(value);
            if is_output && !self.ty(value).is_error() {
                self.write_to(value, self.span(value));
            } else if self.types().is_void(self.ty(value)) {
                self.report(&rules::INVALID_ASM, self.span(value), "an input cannot be `void`");
            }
            if is_output { &mut asm.outputs } else { &mut asm.inputs }.push(AsmOperand { name, constraint, value });
        }
        let id = self.frame.body.asms.push(asm);
        self.emit(StmtKind::Asm(id), span);
    }
}
