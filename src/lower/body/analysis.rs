//! What a body gains when it is [lowered for the analyses](crate::lower::analysis).

use super::BodyBuilder;
use super::lvalues::Storage;
use crate::base::Id;
use crate::hir::{ExprId, LocalId};
use crate::ir::{self, Op, Value};
use crate::lower::builtins::Callee;

impl BodyBuilder<'_, '_> {
    /// As [`Self::value`], with the expression's span on its instructions.
    pub fn value_with_span(&mut self, id: ExprId) -> Value {
        let outer = self.ssa.set_span(self.body.exprs[id].span);
        let value = self.evaluate(id);
        let probe = self.parent.selection.and_then(|selection| selection.probe);
        if let Some((function, _)) = probe.filter(|&(_, probed)| probed == id)
            && self.parent.unit.functions[function].body.as_deref().is_some_and(|body| std::ptr::eq(body, self.body))
        {
            let declaration = self.runtime_function("probe.value", Callee::DeviceLibrary, ir::Type::VOID, &[value]);
            let marker = self.parent.declare(declaration, self.body.span);
            self.parent.probe = Some(marker);
            self.emit_call(marker, &[value]);
        }
        self.ssa.set_span(outer);
        value
    }

    /// Puts a variable in memory, and stores `undef` to it.
    pub fn declare_uninitialized(&mut self, id: LocalId) {
        let local = &self.body.locals[id];
        self.ssa.set_span(local.span);
        let contents = self.parent.memory_type(local.ty);
        let slot = self.slot(contents, ir::Align::new(local.align));
        self.locals[id.index()] = Some(Storage::Memory(slot));
        let value = self.parent.undef(contents).into();
        let store = Op::Store { value, pointer: slot.pointer, align: slot.align, is_volatile: false };
        self.ssa.push(store, ir::Type::VOID);
    }
}
