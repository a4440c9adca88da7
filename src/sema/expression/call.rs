//! Calls of functions, built-ins and blocks (C99 6.5.2.2).

use super::{ConversionContext, Operands};
use crate::base::{List, counted};
use crate::builtins::{BuiltinType, Entry};
use crate::hir::{ExprId, ExprKind, FunctionFlags, FunctionId, Intrinsic};
use crate::sema::builtins::Predefined;
use crate::sema::{Entity, Sema, rules};
use crate::source::Span;
use crate::syntax::ast::{self, Ident};
use crate::target::Requirement;
use crate::types::{Kind, Scalar, SignatureId, Type};

/// A call whose arguments have been checked, but not yet converted.
pub(super) struct Call {
    pub name: Ident,
    pub arguments: Operands,
    /// The arguments as written.
    pub syntax: List<ast::ExprId>,
    pub span: Span,
}

impl Sema<'_> {
    pub(super) fn call(&mut self, callee: ast::ExprId, arguments: List<ast::ExprId>, span: Span) -> ExprId {
        let ast::Expr { kind: ast::ExprKind::Name(symbol), span: name_span } = self.skip_parentheses(callee) else {
            return self.call_block(callee, arguments, span);
        };
        let name = Ident { symbol, span: name_span };
        let (function, predefined) = match self.scopes.lookup(symbol) {
            Some(Entity::Function(id)) => (Some(id), None),
            Some(_) => return self.call_block(callee, arguments, span),
            None => (None, self.builtins.lookup(symbol, self.names)),
        };
        self.index_identifier(name);
        if let Some(Predefined::Compiler(builtin)) = predefined {
            return self.call_compiler_builtin(builtin, name, arguments, span);
        }
        let call = self.check_arguments(name, arguments, span);
        match (function, predefined) {
            (Some(id), _) => self.call_declared(id, call),
            (_, Some(Predefined::Library(Entry::Function(function)))) => self.call_builtin(function, call),
            (_, Some(Predefined::Library(Entry::Reinterpret(ty)))) => self.call_as_type(ty, call),
            (_, Some(Predefined::Intrinsic(intrinsic))) => self.call_intrinsic(intrinsic, call),
            // A built-in constant or type.
            (_, Some(_)) => {
                let callee = self.expression(callee);
                self.not_callable(callee, span)
            }
            // OpenCL C 6.11 (v).
            (_, None) => self.undeclared_identifier(name, true),
        }
    }

    pub(super) fn check_arguments(&mut self, name: Ident, syntax: List<ast::ExprId>, span: Span) -> Call {
        let mut arguments = Operands::new();
        self.ast.expr_lists[syntax].iter().for_each(|&argument| arguments.push(self.rvalue(argument)));
        Call { name, arguments, syntax, span }
    }

    fn call_declared(&mut self, id: FunctionId, call: Call) -> ExprId {
        if self.linked.overload_set(call.name.symbol).is_some() {
            return self.call_overload_set(call);
        }
        let is_variadic = self.types().signature(self.unit.functions[id].signature).is_variadic;
        if is_variadic && &self.names[call.name.symbol] == "printf" {
            return self.call_intrinsic(Intrinsic::Printf, call);
        }
        self.call_function(id, call)
    }

    pub(super) fn call_function(&mut self, id: FunctionId, call: Call) -> ExprId {
        let function = &mut self.unit.functions[id];
        function.flags |= FunctionFlags::USED;
        let (signature, declaration) = (function.signature, function.span);
        if self.unevaluated_operands == 0 {
            self.frame.add_callee(id);
        }
        self.finish_call(call, signature, declaration, |arguments| ExprKind::Call(id, arguments))
    }

    /// `as_int(x)` and the like (OpenCL C 6.4.4.2).
    fn call_as_type(&mut self, ty: BuiltinType, call: Call) -> ExprId {
        let is_valid = self.require(ty.requirement(), call.name.span, |sema| sema.quote(call.name.symbol))
            && self.require_argument_count(&call, 1, false, Span::NONE);
        let ty = self.library_type(ty);
        if is_valid { self.reinterpret(call.arguments[0], ty, call.span) } else { self.error_expr(call.span) }
    }

    /// Converts the arguments to the parameter types of `signature`, and adds the node.
    pub(super) fn finish_call(
        &mut self,
        mut call: Call,
        signature: SignatureId,
        declaration: Span,
        kind: impl FnOnce(List<ExprId>) -> ExprKind,
    ) -> ExprId {
        let Some(ty) = self.convert_arguments(&mut call, signature, declaration) else {
            return self.error_expr(call.span);
        };
        let arguments = self.frame.body.expr_lists.add(call.arguments.iter().copied());
        self.add_expr(kind(arguments), ty, call.span)
    }

    /// Returns the type of the call, unless it is invalid.
    fn convert_arguments(&mut self, call: &mut Call, id: SignatureId, declaration: Span) -> Option<Type> {
        let signature = self.types().signature(id);
        let result = signature.result;
        if !self.require_argument_count(call, signature.parameters.len(), signature.is_variadic, declaration) {
            return None;
        }
        for (index, argument) in call.arguments.iter_mut().enumerate() {
            let context = ConversionContext::Argument(call.name.symbol, index);
            *argument = match self.types().signature(id).parameters.get(index) {
                Some(&ty) => self.assignment_conversion(*argument, ty, context),
                None => self.default_argument_promotion(*argument),
            };
        }
        (self.types().is_void(result) || self.require_complete(result, call.span, "call returns")).then_some(result)
    }

    /// For an argument of `...`. Without `double`, a `float` stays one (OpenCL C 6.15.14.2).
    pub(super) fn default_argument_promotion(&mut self, argument: ExprId) -> ExprId {
        match self.kind(self.ty(argument)) {
            Kind::Scalar(Scalar::Half | Scalar::Float) => {
                let widest = if self.options.meets(Requirement::DOUBLE) { Type::DOUBLE } else { Type::FLOAT };
                self.convert_arithmetic(argument, widest)
            }
            Kind::Void => {
                self.reject(&rules::TYPE_MISMATCH, self.span(argument), "an argument cannot have the type `void`")
            }
            _ => self.integer_promotion(argument),
        }
    }

    pub(super) fn require_argument_count(
        &mut self,
        call: &Call,
        expected: usize,
        is_variadic: bool,
        declaration: Span,
    ) -> bool {
        let given = call.arguments.len();
        if given == expected || (is_variadic && given > expected) {
            return true;
        }
        let (problem, span) = match self.ast.expr_lists[call.syntax].get(expected) {
            Some(&first_extra) => ("many", self.ast.exprs[first_extra].span),
            None => ("few", call.span.last_byte()),
        };
        let (name, at_least) = (self.quote(call.name.symbol), if is_variadic { "at least " } else { "" });
        let message = format!(
            "too {problem} arguments in a call to {name}: it takes {at_least}{}, not {given}",
            counted(expected, "argument")
        );
        self.report(&rules::ARGUMENT_COUNT, span, message).label(declaration, "declared here");
        false
    }

    /// A call of anything but the name of a function. Only a block can be called so (OpenCL C 6.14.1).
    fn call_block(&mut self, callee: ast::ExprId, arguments: List<ast::ExprId>, span: Span) -> ExprId {
        let block = self.rvalue(callee);
        let symbol = match self.skip_parentheses(callee).kind {
            ast::ExprKind::Name(name) => name,
            _ => self.names.intern("^"),
        };
        let mut call = self.check_arguments(Ident { symbol, span: self.span(block) }, arguments, span);
        let Kind::Block(signature) = self.kind(self.ty(block)) else { return self.not_callable(block, span) };
        let function = self.block_function(block);
        let Some((function, ty)) = function.zip(self.convert_arguments(&mut call, signature, Span::NONE)) else {
            return self.error_expr(span);
        };
        let operands = self.frame.body.expr_lists.add([block].into_iter().chain(call.arguments));
        self.add_expr(ExprKind::CallBlock(function, operands), ty, span)
    }

    fn not_callable(&mut self, callee: ExprId, call: Span) -> ExprId {
        if !self.ty(callee).is_error() {
            let message = format!("called object of type {} is not a function or a block", self.show_type_of(callee));
            self.report(&rules::NOT_CALLABLE, self.span(callee), message);
        }
        self.error_expr(call)
    }
}
