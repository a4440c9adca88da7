//! GNU C's inline assembly. Only the operands are checked here; the template is passed to the target.

use crate::base::List;
use crate::hir::{Asm, AsmOperand, StmtKind};
use crate::sema::{Sema, rules};
use crate::source::Span;
use crate::syntax::ast::{self, AsmRole};

impl Sema<'_> {
    pub(super) fn asm_statement(
        &mut self,
        is_volatile: bool,
        template: ast::ExprId,
        operands: List<ast::AsmOperand>,
        span: Span,
    ) {
        let template = self.string_text(template);
        let mut asm = Asm { template, is_volatile, outputs: Vec::new(), inputs: Vec::new(), clobbers: Vec::new() };
        for &ast::AsmOperand { role, name, constraint, value } in &self.ast.asm_operands[operands] {
            let (constraint_span, constraint) = (self.ast.exprs[constraint].span, self.string_text(constraint));
            let Some(value) = value else {
                asm.clobbers.push(constraint);
                continue;
            };
            let is_output = role == AsmRole::Output;
            if constraint.starts_with(['=', '+']) != is_output {
                let (role, verb) = if is_output { ("output", "must") } else { ("input", "cannot") };
                let message = format!("an `asm` {role} constraint {verb} start with `=` or `+`");
                self.report(&rules::INVALID_ASM, constraint_span, message);
            }
            let value = self.rvalue(value);
            if is_output && !self.ty(value).is_error() {
                self.require_modifiable(value, self.span(value));
            } else if self.types().is_void(self.ty(value)) {
                self.report(&rules::INVALID_ASM, self.span(value), "an `asm` input cannot have the type `void`");
            }
            let list = if is_output { &mut asm.outputs } else { &mut asm.inputs };
            list.push(AsmOperand { name, constraint, value });
        }
        let id = self.frame.body.asms.push(asm);
        self.emit(StmtKind::Asm(id), span);
    }
}
