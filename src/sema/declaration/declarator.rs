//! Declarators (C99 6.7.5): pointer, array, function and block types derived from the type of the specifiers.

use std::sync::Arc;

use super::{Attributes, Specifiers};
use crate::base::List;
use crate::hir::{Local, LocalFlags};
use crate::sema::scope::Binding;
use crate::sema::{Entity, MAX_OBJECT_SIZE, Sema, rules};
use crate::source::Span;
use crate::syntax::ast::{self, DeclaratorId, DeclaratorKind, Ident, SpecifierKind, TypeName, TypeNameId};
use crate::target::Requirement;
use crate::types::{Image, Kind, Qualifiers, Scalar, Signature, Space, Type};

/// How many pointer, array and function derivations one type may have.
const MAX_DERIVATIONS: usize = 256;

/// What one declarator declares.
pub struct Declared {
    pub ty: Type,
    pub name: Option<Ident>,
    pub attributes: Attributes,
    /// Present if the derivation next to the name is a function.
    pub parameters: Option<Parameters>,
    /// The qualifiers inside the brackets next to the name, as in the parameter `a[const 4]`.
    array_qualifiers: List<ast::Specifier>,
}

/// Everything that a parameter list declares. In a definition it stays in scope in the body (C99 6.2.1).
#[derive(Default)]
pub struct Parameters {
    pub locals: Vec<Local>,
    pub(super) tags: Vec<Binding<Type>>,
    pub(super) enumerators: Vec<Binding<Entity>>,
}

impl Parameters {
    pub fn types(&self) -> Arc<[Type]> {
        self.locals.iter().map(|parameter| parameter.ty.unqualified()).collect()
    }
}

impl Sema<'_> {
    /// C99 6.7.6.
    pub fn type_name(&mut self, id: TypeNameId) -> Type {
        self.single_declaration(self.ast.type_names[id], "in a type name").ty
    }

    /// A type name or a parameter declaration. Neither has a storage class or a function specifier.
    fn single_declaration(&mut self, syntax: TypeName, context: &str) -> Declared {
        let specifiers = self.specifiers(syntax.specifiers, syntax.span, false);
        let declared = self.attributed_declarator(&specifiers, syntax.declarator, List::EMPTY);
        self.forbid_function_specifiers(&specifiers, &declared.attributes);
        self.forbid_storage_class(&specifiers, context);
        declared
    }

    pub(super) fn forbid_storage_class(&mut self, specifiers: &Specifiers, context: &str) {
        if let Some((class, span)) = specifiers.storage {
            self.report(
                &rules::INVALID_SPECIFIER,
                span,
                format!("the storage class `{class}` is not allowed {context}"),
            );
        }
    }

    /// The return type, unless it is left to be inferred, and the parameters of a block literal (OpenCL C 6.14.3).
    pub fn block_signature(&mut self, id: TypeNameId) -> (Option<Type>, Parameters) {
        let syntax = self.ast.type_names[id];
        let is_attribute = |specifier: &ast::Specifier| matches!(specifier.kind, SpecifierKind::Attribute { .. });
        let is_inferred = self.ast.specifiers[syntax.specifiers].iter().all(is_attribute);
        let specifiers = self.specifiers(syntax.specifiers, syntax.span, is_inferred);
        let declared = self.declarator(&specifiers, syntax.declarator);
        let mut return_type = declared.ty;
        if let Kind::Function(signature) = self.kind(declared.ty) {
            let signature = self.types().signature(signature);
            return_type = signature.result;
            if signature.is_variadic {
                self.report_variadic(syntax.span);
            }
        }
        ((!is_inferred).then_some(return_type.unqualified()), declared.parameters.unwrap_or_default())
    }

    /// A declarator with the attributes that stand beside it.
    pub(super) fn attributed_declarator(
        &mut self,
        specifiers: &Specifiers,
        declarator: Option<DeclaratorId>,
        attributes: List<ast::Specifier>,
    ) -> Declared {
        let mut declared = self.declarator(specifiers, declarator);
        self.attributes(attributes, &mut declared.attributes);
        self.apply_type_attributes(&mut declared);
        declared
    }

    /// Applies the derivations from the outermost to the one next to the name.
    pub(super) fn declarator(&mut self, specifiers: &Specifiers, outermost: Option<DeclaratorId>) -> Declared {
        let (ty, attributes) = (specifiers.ty, specifiers.attributes);
        let mut declared = Declared { ty, name: None, attributes, parameters: None, array_qualifiers: List::EMPTY };
        let mut next = outermost;
        while let Some(id) = next {
            let declarator = self.ast.declarators[id];
            if let DeclaratorKind::Name(symbol) = declarator.kind {
                declared.name = Some(self.declared_name(Ident { symbol, span: declarator.span }));
                break;
            }
            // A vector attribute among the specifiers applies to the base type.
            self.apply_type_attributes(&mut declared);
            declared.attributes.vector = None;
            declared.ty = self.derive(declarator, &mut declared);
            next = declarator.inner;
        }
        declared
    }

    /// The parser takes image types for typedef names, but they are keywords (OpenCL C 6.3.9).
    fn declared_name(&mut self, name: Ident) -> Ident {
        if let Ok(image) = self.names[name.symbol].parse::<Image>() {
            let message = format!("`{image}` is a keyword and cannot be used as a name");
            self.report(&rules::INVALID_SPECIFIER, name.span, message);
        }
        name
    }

    /// The type that one declarator derives from `declared.ty`.
    fn derive(&mut self, ast::Declarator { kind, inner, span }: ast::Declarator, declared: &mut Declared) -> Type {
        (declared.parameters, declared.array_qualifiers) = (None, List::EMPTY);
        let mut base = declared.ty;
        if self.derivation_count(base) >= MAX_DERIVATIONS {
            let message = format!("type has more than {MAX_DERIVATIONS} levels of pointers, arrays and functions");
            base = self.reject_type(&rules::LIMIT_EXCEEDED, span, message);
        }
        match kind {
            DeclaratorKind::Pointer(qualifiers) | DeclaratorKind::Block(qualifiers) => {
                let is_block = matches!(kind, DeclaratorKind::Block(_));
                let ty = if is_block { self.block_type(base, span) } else { self.pointer_type(base, span) };
                self.attributes(qualifiers, &mut declared.attributes);
                self.qualify_pointer(ty, qualifiers)
            }
            DeclaratorKind::Array { qualifiers, length } => {
                declared.array_qualifiers = qualifiers;
                self.array_declarator(base, length, span)
            }
            DeclaratorKind::Function { parameters, is_variadic } => {
                let parameters = declared.parameters.insert(self.parameters(parameters)).types();
                let result = self.return_type(base, inner.map_or(span, |inner| self.ast.declarators[inner].span));
                let signature = self.unit.types.intern_signature(Signature { result, parameters, is_variadic });
                self.unit.types.intern(Kind::Function(signature))
            }
            DeclaratorKind::Name(_) => base,
        }
    }

    fn derivation_count(&self, ty: Type) -> usize {
        let derived_from = |&ty: &Type| match self.kind(ty) {
            Kind::Pointer(base) | Kind::Array(base, _) => Some(base),
            Kind::Function(signature) | Kind::Block(signature) => Some(self.types().signature(signature).result),
            _ => None,
        };
        std::iter::successors(Some(ty), derived_from).count()
    }

    /// OpenCL C 6.11 (a) and (b). A pointee with no address space gets the default one (OpenCL C 6.7.8).
    fn pointer_type(&mut self, pointee: Type, span: Span) -> Type {
        match self.kind(pointee) {
            Kind::Error => pointee,
            Kind::Function(_) => {
                self.reject_type(&rules::FUNCTION_POINTER, span, "function pointers are not allowed in OpenCL C")
            }
            _ if self.types().is_restricted(pointee) => {
                let message = format!("pointers to {} are not allowed", self.show(pointee.unqualified()));
                self.reject_type(&rules::RESTRICTED_TYPE, span, message)
            }
            _ => {
                let space = pointee.space().unwrap_or(self.types().default_space);
                self.unit.types.pointer(pointee.in_space(space))
            }
        }
    }

    /// OpenCL C 6.14.2. A block variable is implicitly `const` (OpenCL C 6.14.5).
    fn block_type(&mut self, function: Type, span: Span) -> Type {
        if !self.require(Requirement::BLOCKS, span, |_| "a block".to_owned()) {
            return Type::ERROR;
        }
        match self.kind(function) {
            Kind::Error => function,
            Kind::Function(signature) => {
                if self.types().signature(signature).is_variadic {
                    self.report_variadic(span);
                }
                self.unit.types.intern(Kind::Block(signature)).with(Qualifiers::CONST)
            }
            _ => self.reject_type(&rules::INVALID_BLOCK, span, "a block declarator `^` requires a function type"),
        }
    }

    /// OpenCL C 6.11 (e) and 6.14.5.
    pub(super) fn report_variadic(&mut self, span: Span) {
        self.report(&rules::INVALID_FUNCTION, span, "variadic functions are not allowed in OpenCL C");
    }

    /// C99 6.7.5.2, without variable length arrays (OpenCL C 6.11 (d)).
    fn array_declarator(&mut self, element: Type, length: Option<ast::ExprId>, span: Span) -> Type {
        let length = match length.map(|length| self.array_length(length)) {
            Some(None) => return Type::ERROR,
            length => length.flatten(),
        };
        if element.is_error() {
            return element;
        }
        if self.types().is_restricted(element) || matches!(self.kind(element), Kind::Function(_)) {
            let message = format!("arrays of {} are not allowed", self.show(element.unqualified()));
            return self.reject_type(&rules::RESTRICTED_TYPE, span, message);
        }
        if !self.require_complete(element, span, "array element has") {
            return Type::ERROR;
        }
        let (size, align) = (self.types().size(element), self.types().align(element));
        if size % u64::from(align) != 0 {
            let element = self.show(element.unqualified());
            let message = format!(
                "the size of the array element type {element} ({size}) is not a multiple of its alignment ({align})"
            );
            self.report(&rules::INVALID_ARRAY, span, message)
                .help("put `aligned` on a struct, which pads it, and not on the typedef");
            return Type::ERROR;
        }
        self.array_type(element, length, span)
    }

    fn array_length(&mut self, length: ast::ExprId) -> Option<u64> {
        let value = self.integer_constant(length, "an array size")?;
        if value < 0 {
            self.report(&rules::INVALID_ARRAY, self.ast.exprs[length].span, format!("array size {value} is negative"));
        }
        u64::try_from(value).ok()
    }

    /// The array type, unless it exceeds the size limit.
    pub fn array_type(&mut self, element: Type, length: Option<u64>, span: Span) -> Type {
        let size = self.types().size(element).max(1).saturating_mul(length.unwrap_or(0));
        if size > MAX_OBJECT_SIZE {
            return self.reject_oversized_type(span);
        }
        self.unit.types.array(element, length.map(|length| length as u32))
    }

    pub(super) fn reject_oversized_type(&mut self, span: Span) -> Type {
        self.reject_type(
            &rules::LIMIT_EXCEEDED,
            span,
            format!("type is too large: the limit is {MAX_OBJECT_SIZE} bytes"),
        )
    }

    /// C99 6.7.5.3, OpenCL C 6.7 and 6.11 (b).
    fn return_type(&mut self, ty: Type, span: Span) -> Type {
        match self.kind(ty) {
            Kind::Error => return Type::ERROR,
            kind if matches!(kind, Kind::Array(..) | Kind::Function(_)) || self.types().is_restricted(ty) => {
                let message = format!("a function cannot return {}", self.show(ty));
                return self.reject_type(&rules::INVALID_FUNCTION, span, message);
            }
            Kind::Scalar(Scalar::Half) => _ = self.require_half(span, "returning `half`"),
            _ => {}
        }
        if let Some(space) = ty.space() {
            self.report(&rules::ADDRESS_SPACE, span, format!("a return type cannot have the address space `{space}`"));
        }
        ty.unqualified()
    }

    /// Checks a parameter list in its function prototype scope (C99 6.2.1).
    fn parameters(&mut self, list: List<TypeName>) -> Parameters {
        let (list, outer_locals) = (&self.ast.parameters[list], self.frame.body.locals.len());
        let is_enumerator = |binding: &Binding<Entity>| matches!(binding.meaning, Entity::Enumerator(..));
        let parameters = self.in_scope(|sema| Parameters {
            locals: list.iter().filter_map(|&syntax| sema.parameter(syntax, list.len() == 1)).collect(),
            tags: sema.scopes.tags.current_scope().copied().collect(),
            enumerators: sema.scopes.ordinary.current_scope().copied().filter(is_enumerator).collect(),
        });
        // A body declares them again. But an array size in a block literal's parameter may have captured a variable.
        if self.frame.function.is_none() && self.frame.captured.is_empty() {
            self.frame.body.locals.truncate(outer_locals);
        }
        parameters
    }

    /// Absent for the `void` of an empty parameter list.
    fn parameter(&mut self, syntax: TypeName, is_only: bool) -> Option<Local> {
        let declared = self.single_declaration(syntax, "on a parameter");
        let is_plain_void = self.types().is_void(declared.ty) && declared.ty == declared.ty.unqualified();
        if is_only && is_plain_void && declared.name.is_none() {
            return None;
        }
        let span = declared.name.map_or(syntax.span, |name| name.span);
        let ty = self.adjusted_parameter_type(&declared, span);
        let name = declared.name.filter(|&name| self.require_new_name(name));
        let mut local = self.new_local(name.map(|name| name.symbol), span, ty, &declared.attributes);
        local.flags.set(LocalFlags::WRITTEN_AS_ARRAY, matches!(self.kind(declared.ty), Kind::Array(..)));
        if let Some(name) = name {
            let id = self.frame.body.locals.push(local);
            self.declare_local(name, id);
        }
        Some(local)
    }

    /// An array or function becomes a pointer (C99 6.7.5.3). The parameter itself is private (OpenCL C 6.7).
    fn adjusted_parameter_type(&mut self, declared: &Declared, span: Span) -> Type {
        let ty = declared.ty;
        let space = ty.space().unwrap_or(Space::Private);
        match self.kind(ty) {
            Kind::Error => ty,
            Kind::Void => self.reject_type(&rules::INVALID_PARAMETER, span, "a parameter cannot have the type `void`"),
            Kind::Array(element, _) => {
                let pointer = self.pointer_type(element.qualified_as(ty).in_space(space), span);
                self.qualify_pointer(pointer, declared.array_qualifiers)
            }
            Kind::Function(_) => self.pointer_type(ty, span),
            Kind::Block(_) => self.reject_type(&rules::INVALID_BLOCK, span, "a parameter cannot have a block type"),
            _ if space != Space::Private => {
                self.report(
                    &rules::ADDRESS_SPACE,
                    span,
                    format!("a parameter cannot have the address space `{space}`"),
                )
                .help("parameters are private; only what a pointer points to can be in another address space");
                Type::ERROR
            }
            Kind::Scalar(Scalar::Half) if !self.require_half(span, "a `half` parameter") => Type::ERROR,
            _ => ty,
        }
    }
}
