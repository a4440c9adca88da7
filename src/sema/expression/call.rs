//! Calls of functions, built-ins and blocks.

use super::name::Predefined;
use super::{Operands, Purpose};
use crate::base::{List, Symbol};
use crate::builtins::Entry;
use crate::hir::{ExprId, ExprKind, FunctionFlags, FunctionId, Intrinsic};
use crate::sema::report::count;
use crate::sema::{Entity, Sema, rules};
use crate::source::Span;
use crate::syntax::ast::{self, Word};
use crate::target::Requirement;
use crate::types::{Kind, Scalar, SignatureId, Type};

/// A call whose arguments have been checked, but not yet converted.
pub(super) struct Call {
    pub name: Word,
    pub arguments: Operands,
    pub written: List<ast::ExprId>,
    pub span: Span,
}

impl Sema<'_> {
    pub(super) fn call(&mut self, callee: ast::ExprId, written: List<ast::ExprId>, span: Span) -> ExprId {
        let ast::Expr { kind: ast::ExprKind::Name(symbol), span: at } = self.bare(callee) else {
            return self.call_value(callee, written, span);
        };
        let (name, entity) = (Word { symbol, span: at }, self.tables.names.find(symbol).map(|binding| binding.meaning));
        let predefined = match entity {
            None => self.predefined(symbol),
            Some(Entity::Function(_)) => None,
            Some(_) => return self.call_value(callee, written, span),
        };
        self.note_name(symbol, at);
        if let Some(Predefined::Compiler(builtin)) = predefined {
            return self.compiler_builtin(builtin, name, written, span);
        }
        let call = self.arguments(name, written, span);
        match (entity, predefined) {
            (Some(Entity::Function(id)), _) => self.call_declared(id, call),
            (_, Some(Predefined::Library(Entry::Function(function)))) => {
                self.call_overloaded(Some(function), false, call)
            }
            (_, Some(Predefined::Library(Entry::Reinterpret(ty)))) => {
                let is_valid = self.require(ty.requirement(), at, |sema| sema.quote(symbol))
                    && self.require_arguments(&call, 1, false, Span::NONE);
                let ty = self.library_type(ty);
                if is_valid { self.reinterpret(call.arguments[0], ty, span) } else { self.invalid(span) }
            }
            (_, Some(Predefined::Intrinsic(intrinsic))) => self.intrinsic(intrinsic, call),
            (_, Some(_)) => self.expr(callee),
            (_, None) => self.unknown_name(symbol, at, "function"),
        }
    }

    pub(super) fn arguments(&mut self, name: Word, written: List<ast::ExprId>, span: Span) -> Call {
        let arguments = self.ast.expr_lists[written].iter().map(|&argument| self.value(argument)).collect();
        Call { name, arguments, written, span }
    }

    fn call_declared(&mut self, id: FunctionId, call: Call) -> ExprId {
        let function = &self.unit.functions[id];
        let has_namesakes =
            || self.tables.functions.get(&call.name.symbol).is_some_and(|namesakes| namesakes.len() > 1);
        if function.flags.contains(FunctionFlags::OVERLOADABLE) || has_namesakes() {
            let library = match self.predefined(call.name.symbol) {
                Some(Predefined::Library(Entry::Function(function))) => Some(function),
                _ => None,
            };
            return self.call_overloaded(library, true, call);
        }
        if self.types().signature(function.signature).is_variadic && &self.cx.names[call.name.symbol] == "printf" {
            return self.intrinsic(Intrinsic::Printf, call);
        }
        self.call_function(id, call)
    }

    pub(super) fn call_function(&mut self, id: FunctionId, call: Call) -> ExprId {
        let function = &mut self.unit.functions[id];
        function.flags |= FunctionFlags::USED;
        let (signature, declared) = (function.signature, function.span);
        if self.unevaluated == 0 {
            self.frame.calls(id);
        }
        self.finish_call(call, signature, declared, |arguments| ExprKind::Call(id, arguments))
    }

    /// Converts the arguments for `signature`, and makes the node.
    pub(super) fn finish_call(
        &mut self,
        mut call: Call,
        id: SignatureId,
        declared: Span,
        kind: impl FnOnce(List<ExprId>) -> ExprKind,
    ) -> ExprId {
        let Some(result) = self.convert_arguments(&mut call, id, declared) else { return self.invalid(call.span) };
        let arguments = self.frame.body.expr_lists.add(call.arguments);
        self.push(kind(arguments), result, call.span)
    }

    /// Returns the type of the result.
    fn convert_arguments(&mut self, call: &mut Call, id: SignatureId, declared: Span) -> Option<Type> {
        let signature = self.types().signature(id);
        let (result, wanted) = (signature.result, signature.parameters.len());
        if !self.require_arguments(call, wanted, signature.is_variadic, declared) {
            return None;
        }
        for (index, argument) in call.arguments.iter_mut().enumerate() {
            *argument = match self.types().signature(id).parameters.get(index) {
                Some(&ty) => self.coerce(*argument, ty, Purpose::Argument(call.name.symbol, index)),
                None => self.variadic_argument(*argument),
            };
        }
        (self.types().is_void(result) || self.require_complete(result, call.span, "a function's result"))
            .then_some(result)
    }

    pub(super) fn variadic_argument(&mut self, argument: ExprId) -> ExprId {
        match self.kind(self.ty(argument)) {
            Kind::Scalar(Scalar::Half | Scalar::Float) => {
                self.numeric(argument, if self.options.meets(Requirement::DOUBLE) { Type::DOUBLE } else { Type::FLOAT })
            }
            Kind::Void => self.reject(&rules::TYPE_MISMATCH, self.span(argument), "an argument cannot be `void`"),
            _ => self.promoted(argument),
        }
    }

    pub(super) fn require_arguments(&mut self, call: &Call, wanted: usize, or_more: bool, declared: Span) -> bool {
        let given = call.arguments.len();
        if given == wanted || (or_more && given > wanted) {
            return true;
        }
        let least = if or_more { "at least " } else { "" };
        let message =
            format!("{} takes {least}{}, not {given}", self.quote(call.name.symbol), count(wanted, "argument"));
        let closing = call.span.last_byte();
        let at = self.ast.expr_lists[call.written].get(wanted).map_or(closing, |&extra| self.ast.exprs[extra].span);
        self.report(&rules::ARGUMENT_COUNT, at, message).label(declared, "declared here");
        false
    }

    /// A call of something other than a function's name, which must be a block.
    fn call_value(&mut self, callee: ast::ExprId, written: List<ast::ExprId>, span: Span) -> ExprId {
        let block = self.value(callee);
        let (ty, at) = (self.ty(block), self.span(block));
        let symbol: Symbol = match self.bare(callee).kind {
            ast::ExprKind::Name(name) => name,
            _ => self.cx.names.intern("^"),
        };
        let mut call = self.arguments(Word { symbol, span: at }, written, span);
        let Kind::Block(signature) = self.kind(ty) else {
            if !ty.is_error() {
                self.report(&rules::NOT_CALLABLE, at, format!("this is {}, not a function", self.show_type_of(block)));
            }
            return self.invalid(span);
        };
        let (Some(function), Some(result)) =
            (self.known_block(block), self.convert_arguments(&mut call, signature, Span::NONE))
        else {
            return self.invalid(span);
        };
        let operands = self.frame.body.expr_lists.add([block].into_iter().chain(call.arguments));
        self.push(ExprKind::CallBlock(function, operands), result, span)
    }

    pub(super) fn known_block(&mut self, block: ExprId) -> Option<FunctionId> {
        let function = self.unit.block_function(&self.frame.body, block);
        match function {
            Some(function) => self.frame.calls(function),
            None if self.frame.body.has_errors => {}
            None => {
                _ = self.report(
                    &rules::INVALID_BLOCK,
                    self.span(block),
                    "this must be a block literal or an initialised block variable",
                )
            }
        }
        function
    }
}
