//! Calls of functions, built-ins and blocks.

use smallvec::SmallVec;

use super::BodyBuilder;
use super::memory::Address;
use crate::base::{Id, Symbol};
use crate::diagnostic::Diagnostic;
use crate::hir::{ExprId, ExprKind};
use crate::ir::{self, Attributes, Op, Value};
use crate::lower::abi::Passing;
use crate::lower::builtins::Callee;
use crate::lower::functions::{Declaration, Entry, plain};
use crate::lower::rules;
use crate::source::Span;
use crate::types::Space;

impl BodyBuilder<'_, '_> {
    /// A call expression. An aggregate is returned into `result`.
    pub fn call(&mut self, id: ExprId, result: Option<Address>) -> Value {
        let expr = &self.body.exprs[id];
        let (function, list) = match expr.kind {
            ExprKind::Call(function, list) | ExprKind::CallBlock(function, list) => {
                let callee = &self.parent.unit.functions[function];
                if callee.is_kernel() && callee.body.is_none() && self.parent.options.target.is_spir() {
                    self.report_external_kernel(callee.name, expr.span);
                }
                (self.parent.function(function, Entry::Call), list)
            }
            ExprKind::Builtin(builtin, list) => (self.parent.builtin(builtin, expr.span), list),
            _ => unreachable!("the expression is a call"),
        };
        let value = self.call_with(function, result, &self.body.expr_lists[list]);
        if let Some(result) = result.filter(|_| matches!(self.parent.passing(function, 0), Passing::Coerce(_))) {
            let returned = self.unpack(value, expr.ty);
            self.copy(result, returned, self.types.size(expr.ty), false);
        }
        value
    }

    pub fn call_with(&mut self, function: ir::FunctionId, result: Option<Address>, arguments: &[ExprId]) -> Value {
        let in_memory = result.filter(|_| self.parent.passing(function, 0) == Passing::Default);
        let mut values: SmallVec<[Value; 8]> = in_memory.iter().map(|result| result.pointer).collect();
        for (&argument, slot) in arguments.iter().zip(1..) {
            let passing = self.parent.passing(function, slot);
            let is_extra = values.len() >= self.parent.module.functions[function].parameters.len();
            if is_extra && passing == Passing::Default && self.types.is_aggregate(self.ty(argument)) {
                self.report_variadic_record(self.body.exprs[argument].span);
            }
            let value = self.argument(argument);
            self.send(value, self.ty(argument), passing, &mut values);
        }
        self.emit_call(function, &values)
    }

    /// The call must have the kernel's convention to be defined, and current LLVM forbids a call with that one.
    #[cold]
    fn report_external_kernel(&mut self, name: Symbol, span: Span) {
        let (name, target) = (&self.parent.cx.names[name], self.parent.options.target.name);
        let message = format!("cannot call the external kernel `{name}` on the target `{target}`");
        let error = self.parent.errors.push_mut(Diagnostic::new(&rules::FOREIGN_KERNEL, span, message));
        error.help(
            "move its body into a non-kernel function and call that from both modules, or pass `--target=spirv64`",
        );
    }

    #[cold]
    pub fn report_variadic_record(&mut self, span: Span) {
        let message = "a struct or union cannot be passed to `printf`";
        self.parent.errors.push_mut(Diagnostic::new(&rules::VARIADIC_RECORD, span, message)).help("pass its members");
    }

    /// The value of an argument, or for an aggregate the private memory from which the call copies it.
    pub fn argument(&mut self, id: ExprId) -> Value {
        let ty = self.ty(id);
        if !self.types.is_aggregate(ty) {
            return self.value(id);
        }
        let object = self.memory_of(id);
        if object.space == Space::Private && object.align >= self.full_align(ty) {
            return object.pointer;
        }
        let copy = self.temporary(ty);
        self.copy(copy, object, self.types.size(ty), ty.is_volatile());
        copy.pointer
    }

    pub fn emit_call(&mut self, function: ir::FunctionId, arguments: &[Value]) -> Value {
        let (callee, edge) = (&self.parent.module.functions[function], (function.index() as u32, self.function));
        let (ty, attributes) = (callee.result.ty, callee.attributes);
        if self.parent.calls.last() != Some(&edge) {
            self.parent.calls.push(edge);
        }
        let arguments = self.ssa.operands.add(arguments.iter().copied());
        let result = self.ssa.push(Op::Call(function, arguments), ty);
        if attributes.contains(Attributes::NORETURN) {
            self.ssa.terminate(Op::Unreachable);
        }
        result
    }

    /// The declaration of a function of the runtime that takes `arguments`.
    pub fn runtime_function(&self, name: &str, callee: Callee, result: ir::Type, arguments: &[Value]) -> Declaration {
        Declaration::runtime(
            name,
            callee,
            result,
            arguments.iter().map(|&argument| plain(self.type_of(argument))).collect(),
        )
    }

    pub fn call_declared(&mut self, declaration: Declaration, arguments: &[Value]) -> Value {
        let function = self.parent.declare(declaration, self.body.span);
        self.emit_call(function, arguments)
    }

    pub fn call_runtime(&mut self, name: &str, callee: Callee, result: ir::Type, arguments: &[Value]) -> Value {
        self.call_declared(self.runtime_function(name, callee, result, arguments), arguments)
    }
}
