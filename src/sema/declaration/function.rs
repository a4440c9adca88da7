//! Functions: their declarations, which must agree, and their definitions.

use std::sync::Arc;

use super::{Declared, Parameters, Specifiers};
use crate::base::List;
use crate::hir::{Function, FunctionFlags, FunctionId, KernelAttributes, Linkage};
use crate::sema::{Entity, Sema, rules};
use crate::source::Span;
use crate::syntax::ast::{self, DeclaratorId, Modifier, Specifier, Word};
use crate::types::{Kind, SignatureId, Type};

impl Sema<'_> {
    pub fn function_definition(
        &mut self,
        specifiers: List<Specifier>,
        declarator: DeclaratorId,
        attributes: List<Specifier>,
        body: ast::StmtId,
    ) {
        let innermost = std::iter::successors(Some(declarator), |&id| self.ast.declarators[id].inner).last();
        let specifiers = self.specifiers(specifiers, self.ast.declarators[innermost.unwrap_or(declarator)].span, false);
        let mut declared = self.declarator(&specifiers, Some(declarator));
        self.attributes(attributes, &mut declared.attributes);
        let Some(name) = declared.name else { return };
        if let Some((Modifier::Typedef, span)) = specifiers.storage {
            self.report(&rules::INVALID_SPECIFIER, span, "a function with a body cannot be a `typedef`");
        }
        if declared.parameters.is_none() {
            if !declared.ty.is_error() {
                let message = format!("{} is not a function, so it cannot have a body", self.quote(name.symbol));
                self.report(&rules::INVALID_FUNCTION, name.span, message);
            }
            return self.bind_invalid(name.symbol, name.span);
        }
        let Some(id) = self.function(name, &specifiers, &declared, true) else { return };
        let mut result = self.types().signature(self.unit.functions[id].signature).result;
        if !self.types().is_void(result) && !self.require_complete(result, name.span, "a function's result") {
            result = Type::ERROR;
        }
        self.frame.result = Some(result);
        self.function_body(id, declared.parameters.unwrap_or_default(), body);
    }

    /// Checks a body in the current frame and gives it to its function.
    pub fn function_body(&mut self, id: FunctionId, parameters: Parameters, body: ast::StmtId) {
        self.frame.function = Some(id);
        self.frame.body.span = self.ast.stmts[body].span;
        self.frame.body.contracts = self.contracts();
        self.unit.contracts_everywhere &= self.frame.body.contracts;
        self.in_scope(|sema| {
            sema.frame.scope_depth = sema.tables.names.depth();
            for tag in parameters.tags {
                sema.tables.tags.bind(tag.name, tag.meaning, tag.span);
            }
            for enumerator in parameters.enumerators {
                sema.bind(enumerator.name, enumerator.meaning, enumerator.span);
            }
            for mut parameter in parameters.locals {
                if !sema.require_complete(parameter.ty, parameter.span, "a parameter") {
                    parameter.ty = Type::ERROR;
                }
                let local = sema.frame.body.locals.push(parameter);
                sema.frame.body.parameters.push(local);
                if let Some(symbol) = parameter.name {
                    sema.bind_local(Word { symbol, span: parameter.span }, local);
                }
            }
            sema.frame.body.statements = sema.block_contents(body);
        });
        self.resolve_jumps();
        self.frame.body.has_errors |= self.ast.repaired;
        self.warn_about_body(id);
        self.unit.definitions.push(id);
        self.unit.functions[id].body = Some(Arc::new(self.frame.body.clone()));
    }

    /// Declares a function. After a clash the result is a new function that no name refers to.
    pub(super) fn function(
        &mut self,
        name: Word,
        specifiers: &Specifiers,
        declared: &Declared,
        defines: bool,
    ) -> Option<FunctionId> {
        let Kind::Function(signature) = self.kind(declared.ty) else { return None };
        let mut flags = declared.attributes.flags;
        flags.set(FunctionFlags::KERNEL, specifiers.kernel.is_some());
        flags.set(FunctionFlags::INLINE_HINT, specifiers.inline.is_some());
        let linkage = match specifiers.storage {
            Some((Modifier::Static, span)) if !self.at_program_scope() => {
                self.report(&rules::INVALID_SPECIFIER, span, "a function declared inside another cannot be `static`");
                Linkage::External
            }
            Some((Modifier::Static, _)) => Linkage::Internal,
            None if specifiers.inline.is_some() && specifiers.kernel.is_none() => Linkage::Inline,
            _ => Linkage::External,
        };
        let (kernel_attributes, label) = (declared.attributes.kernel_attributes, declared.attributes.label);
        let function = Function {
            name: name.symbol,
            span: name.span,
            signature,
            linkage,
            flags,
            kernel_attributes,
            label,
            body: None,
        };
        let spelling = &self.cx.names[name.symbol];
        if spelling == "main" {
            self.report(&rules::INVALID_FUNCTION, name.span, "no function may be called `main` in OpenCL C");
        } else if self.types().signature(signature).is_variadic && spelling != "printf" && !spelling.starts_with("__") {
            self.refuse_variadic(name.span);
        }
        let id = self.link_function(name, function, defines);
        if self.unit.functions[id].is_kernel() {
            self.kernel(name, id, declared.parameters.as_ref().map(|parameters| &parameters.locals[..]));
        } else {
            self.refuse_kernel_attributes(&declared.attributes);
        }
        Some(id)
    }

    fn link_function(&mut self, name: Word, new: Function, defines: bool) -> FunctionId {
        let clash = match self.tables.names.find_here(name.symbol) {
            Some(here) => (!matches!(here.meaning, Entity::Function(_) | Entity::Invalid)).then_some(here.span),
            None if self.at_program_scope() && self.offered_type(name.symbol).is_some() => Some(Span::NONE),
            None => self.tables.variables.get(&name.symbol).map(|&variable| self.unit.globals[variable].span),
        };
        if let Some(previous) = clash {
            self.redefinition(name, previous);
            return self.unit.functions.push(new);
        }
        let is_overloadable = |function: &Function| function.flags.contains(FunctionFlags::OVERLOADABLE);
        let mut namesakes = self.tables.functions.get(&name.symbol).into_iter().flatten().copied();
        let previous = namesakes.find(|&old| {
            let old = &self.unit.functions[old];
            !(is_overloadable(old) || is_overloadable(&new)) || self.same_parameters(old.signature, new.signature)
        });
        let id = match previous {
            Some(old) if self.redeclare_function(name, old, &new, defines) => old,
            Some(_) => {
                // A call could be meant for either, so none is checked.
                self.bind_invalid(name.symbol, name.span);
                return self.unit.functions.push(new);
            }
            None => {
                let id = self.unit.functions.push(new);
                self.tables.functions.entry(name.symbol).or_default().push(id);
                id
            }
        };
        self.bind(name.symbol, Entity::Function(id), name.span);
        id
    }

    /// Merges `new` into `id`, or reports why they clash.
    fn redeclare_function(&mut self, name: Word, id: FunctionId, new: &Function, defines: bool) -> bool {
        let old = self.unit.functions[id].clone();
        let [old_type, new_type] = [old.signature, new.signature].map(|id| self.unit.types.intern(Kind::Function(id)));
        if !self.compatible(old_type, new_type) {
            self.conflict(name, new_type, old_type, old.span);
        } else if (old.flags ^ new.flags).contains(FunctionFlags::OVERLOADABLE) {
            let message = format!("{} is `overloadable` in only one of its declarations", self.quote(name.symbol));
            self.report(&rules::CONFLICTING_DECLARATION, name.span, message).label(old.span, "the other is here");
        } else if defines && old.body.is_some() {
            self.redefinition(name, old.span);
        } else if new.linkage == Linkage::Internal && old.linkage != Linkage::Internal {
            self.static_after_external(name, old.span);
        } else {
            let becomes_external = new.linkage == Linkage::External && self.at_program_scope();
            let function = &mut self.unit.functions[id];
            if function.linkage == Linkage::Inline && becomes_external {
                function.linkage = Linkage::External;
            }
            if defines {
                (function.span, function.signature) = (new.span, new.signature);
            }
            function.flags |= new.flags;
            function.label = new.label.or(old.label);
            function.kernel_attributes = KernelAttributes {
                required_size: new.kernel_attributes.required_size.or(old.kernel_attributes.required_size),
                size_hint: new.kernel_attributes.size_hint.or(old.kernel_attributes.size_hint),
                vector_type: new.kernel_attributes.vector_type.or(old.kernel_attributes.vector_type),
                sub_group_size: new.kernel_attributes.sub_group_size.or(old.kernel_attributes.sub_group_size),
            };
            return true;
        }
        false
    }

    pub fn same_parameters(&self, a: SignatureId, b: SignatureId) -> bool {
        let (a, b) = (self.types().signature(a), self.types().signature(b));
        a.is_variadic == b.is_variadic
            && a.parameters.len() == b.parameters.len()
            && a.parameters.iter().zip(b.parameters.iter()).all(|(&a, &b)| self.types().same(a, b))
    }
}
