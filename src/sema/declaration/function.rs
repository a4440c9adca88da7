//! Function declarations, which must agree with each other, and function definitions (C99 6.9.1).

use std::sync::Arc;

use super::{Declared, Parameters, Specifiers};
use crate::base::List;
use crate::builtins::{self, Entry};
use crate::hir::{Function, FunctionFlags, FunctionId, KernelAttributes, Linkage};
use crate::sema::{Entity, Sema, rules, warnings};
use crate::source::Span;
use crate::syntax::ast::{self, DeclaratorId, Ident, Modifier, Specifier};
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
        let name_span = self.ast.declarators[innermost.unwrap_or(declarator)].span;
        let specifiers = self.specifiers(specifiers, name_span, false);
        let mut declared = self.declarator(&specifiers, Some(declarator));
        self.attributes(attributes, &mut declared.attributes);
        let Some(name) = declared.name else { return };
        if specifiers.storage() == Some(Modifier::Typedef) {
            self.forbid_storage_class(&specifiers, "on a function definition");
        }
        // The parameter list must be in the declarator itself, and not come from a typedef.
        let (Kind::Function(signature), Some(_)) = (self.kind(declared.ty), &declared.parameters) else {
            if !declared.ty.is_error() {
                let message = format!("{} has a function body but no parameter list", self.quote(name.symbol));
                self.report(&rules::INVALID_FUNCTION, name.span, message);
            }
            return self.declare(name, Entity::Invalid);
        };
        let id = self.function(name, signature, &specifiers, &declared, true);
        self.check_builtin_redefinition(name, id);
        let ty = self.types().signature(signature).result;
        let is_valid = self.types().is_void(ty) || self.require_complete(ty, name.span, "function returns");
        self.frame.return_type = Some(if is_valid { ty } else { Type::ERROR });
        self.function_body(id, declared.parameters.unwrap_or_default(), body);
    }

    /// A definition that would replace a built-in function is fine where the options do not enable that one.
    fn check_builtin_redefinition(&mut self, name: Ident, id: FunctionId) {
        let Some(Entry::Function(builtin)) = builtins::find(&self.names[name.symbol]) else { return };
        let overloads = self.builtins.overloads(builtin, self.options, &mut self.unit.types, self.names);
        let mut available = overloads.iter().filter(|overload| self.options.meets(overload.requirement));
        let (function, types) = (&self.unit.functions[id], self.types());
        let canonical = |&ty: &Type| types.canonical_unqualified(ty);
        let parameters = types.signature(function.signature).parameters.iter().map(canonical);
        let message = if function.is_kernel() && available.next().is_some() {
            format!("the kernel {} has the name of a built-in function", self.quote(name.symbol))
        } else if available.any(|overload| overload.parameters.iter().map(canonical).eq(parameters.clone())) {
            format!("the function {} has the name and parameter types of a built-in function", self.quote(name.symbol))
        } else {
            return;
        };
        self.report(&warnings::BUILTIN_REDEFINITION, name.span, message).help("give it another name");
    }

    /// Checks the body of a function or block literal in the current frame, and stores it in the function.
    pub fn function_body(&mut self, id: FunctionId, parameters: Parameters, body: ast::StmtId) {
        self.frame.function = Some(id);
        self.frame.body.span = self.ast.stmts[body].span;
        self.frame.body.contracts = self.pragmas.allow_contraction();
        self.unit.contracts_everywhere &= self.frame.body.contracts;
        self.in_scope(|sema| {
            sema.frame.scope_depth = sema.scopes.depth();
            sema.declare_parameters(parameters);
            sema.frame.body.statements = sema.block_items(body);
        });
        self.resolve_gotos();
        self.frame.body.has_errors = self.reporter.has_errors() || self.ast.repaired;
        if let Some(return_type) = self.frame.return_type {
            self.warnings().missing_return(id, return_type);
        }
        self.unit.definitions.push(id);
        self.unit.functions[id].body = Some(Arc::new(self.frame.body.clone()));
    }

    fn declare_parameters(&mut self, parameters: Parameters) {
        for tag in parameters.tags {
            self.scopes.tags.bind(tag.name, tag.meaning);
        }
        for enumerator in parameters.enumerators {
            self.declare(enumerator.name, enumerator.meaning);
        }
        for mut parameter in parameters.locals {
            if !self.require_complete(parameter.ty, parameter.span, "parameter has") {
                parameter.ty = Type::ERROR;
            }
            let local = self.frame.body.locals.push(parameter);
            self.frame.body.parameters.push(local);
            if let Some(symbol) = parameter.name {
                self.declare_local(Ident { symbol, span: parameter.span }, local);
            }
        }
    }

    /// Declares a function. After a conflict, the result is a new function that no name refers to.
    pub(super) fn function(
        &mut self,
        name: Ident,
        signature: SignatureId,
        specifiers: &Specifiers,
        declared: &Declared,
        is_definition: bool,
    ) -> FunctionId {
        let mut flags = declared.attributes.flags;
        flags.set(FunctionFlags::KERNEL, specifiers.kernel.is_some());
        flags.set(FunctionFlags::INLINE_HINT, specifiers.inline.is_some());
        let function = Function {
            name: name.symbol,
            span: name.span,
            signature,
            linkage: self.function_linkage(specifiers),
            flags,
            kernel_attributes: declared.attributes.kernel,
            label: declared.attributes.asm_label,
            body: None,
        };
        let spelling = &self.names[name.symbol];
        // Headers of implementations declare `printf` and reserved names with `...`.
        let may_be_variadic = spelling == "printf" || spelling.starts_with("__");
        if spelling == "main" {
            // OpenCL C 6.11 (u).
            self.report(&rules::INVALID_FUNCTION, name.span, "a function cannot be named `main` in OpenCL C");
        } else if self.types().signature(signature).is_variadic && !may_be_variadic {
            self.report_variadic(name.span);
        }
        let id = self.link_function(name, function, is_definition);
        if self.unit.functions[id].is_kernel() {
            self.check_kernel(name, id, declared.parameters.as_ref().map(|parameters| &parameters.locals[..]));
        } else {
            self.forbid_kernel_attributes(&declared.attributes);
        }
        id
    }

    /// C99 6.2.2, 6.7.1 and 6.7.4.
    fn function_linkage(&mut self, specifiers: &Specifiers) -> Linkage {
        match specifiers.storage() {
            Some(Modifier::Static) if self.scopes.is_program_scope() => Linkage::Internal,
            Some(Modifier::Static) => {
                self.forbid_storage_class(specifiers, "on a function declared in block scope");
                Linkage::External
            }
            None if specifiers.inline.is_some() && specifiers.kernel.is_none() => Linkage::Inline,
            _ => Linkage::External,
        }
    }

    /// Adds `new` to the translation unit, or merges it into the function that it redeclares.
    fn link_function(&mut self, name: Ident, new: Function, is_definition: bool) -> FunctionId {
        if let Some(previous) = self.non_function_named(name) {
            self.redefinition(name, previous);
            return self.unit.functions.push(new);
        }
        let id = match self.linked.find_or_add_function(&new, self.unit) {
            None => self.unit.functions.push(new),
            Some(id) if self.check_redeclaration(name, id, &new, is_definition) => {
                merge_function(&mut self.unit.functions[id], &new, is_definition, self.scopes.is_program_scope());
                id
            }
            Some(_) => {
                // A call could mean either declaration, so none is checked.
                self.declare(name, Entity::Invalid);
                return self.unit.functions.push(new);
            }
        };
        self.declare(name, Entity::Function(id));
        id
    }

    /// The declaration of something else that keeps a function from having this name here.
    fn non_function_named(&mut self, name: Ident) -> Option<Span> {
        match self.scopes.ordinary.find_in_current_scope(name.symbol) {
            Some(old) => (!matches!(old.meaning, Entity::Function(_) | Entity::Invalid)).then_some(old.name.span),
            None if self.scopes.is_program_scope() && self.available_type(name.symbol).is_some() => Some(Span::NONE),
            None => self.linked.variables.get(&name.symbol).map(|&variable| self.unit.globals[variable].span),
        }
    }

    /// Whether `new` agrees with the function `id`. Reports it if not.
    fn check_redeclaration(&mut self, name: Ident, id: FunctionId, new: &Function, is_definition: bool) -> bool {
        let old = self.unit.functions[id].clone();
        let [old_type, new_type] = [old.signature, new.signature].map(|id| self.unit.types.intern(Kind::Function(id)));
        if !self.types().compatible(old_type, new_type) {
            self.conflicting_types(name, new_type, old_type, old.span);
        } else if (old.flags ^ new.flags).contains(FunctionFlags::OVERLOADABLE) {
            self.conflicting_keyword(name, "overloadable", old.span);
        } else if is_definition && old.body.is_some() {
            self.redefinition(name, old.span);
        } else if new.linkage == Linkage::Internal && old.linkage != Linkage::Internal {
            self.conflicting_keyword(name, "static", old.span);
        } else {
            return self.check_asm_labels(name, new.label, old.label, old.span);
        }
        false
    }
}

fn merge_function(function: &mut Function, new: &Function, is_definition: bool, is_program_scope: bool) {
    // One declaration at program scope without `inline`, or with `extern`, makes the definition external (C99 6.7.4).
    if function.linkage == Linkage::Inline && new.linkage == Linkage::External && is_program_scope {
        function.linkage = Linkage::External;
    }
    if is_definition {
        (function.span, function.signature) = (new.span, new.signature);
    }
    function.flags |= new.flags;
    function.label = new.label.or(function.label);
    let (old, new) = (function.kernel_attributes, new.kernel_attributes);
    function.kernel_attributes = KernelAttributes {
        required_size: new.required_size.or(old.required_size),
        size_hint: new.size_hint.or(old.size_hint),
        vector_type: new.vector_type.or(old.vector_type),
        sub_group_size: new.sub_group_size.or(old.sub_group_size),
    };
}
