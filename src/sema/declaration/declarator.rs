//! Declarators: pointers, arrays and functions built on the type of the specifiers.

use std::sync::Arc;

use super::{Attributes, Specifiers};
use crate::base::List;
use crate::hir::{Local, LocalFlags, LocalId};
use crate::sema::scope::Binding;
use crate::sema::{Entity, MAX_OBJECT_SIZE, Sema, rules};
use crate::source::Span;
use crate::syntax::ast::{self, DeclaratorId, DeclaratorKind, Modifier, SpecifierKind, TypeName, TypeNameId, Word};
use crate::target::Requirement;
use crate::types::{Image, Kind, Opaque, Qualifiers, Scalar, Signature, Space, Type};

/// How many pointer, array and function steps one type may have.
const MAX_DERIVATIONS: usize = 256;

pub struct Declared {
    pub ty: Type,
    pub name: Option<Word>,
    pub attributes: Attributes,
    /// Those of the function declarator next to the name, if there is one.
    pub parameters: Option<Parameters>,
    /// The qualifiers inside the brackets next to the name, as in the parameter `a[const 4]`.
    bracketed: List<ast::Specifier>,
}

/// All that a parameter list declares, which a body sees again.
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
    pub fn type_name(&mut self, id: TypeNameId) -> Type {
        let (specifiers, declared) = self.declared(self.ast.type_names[id]);
        if let Some((class, span)) = specifiers.storage {
            self.report(&rules::INVALID_SPECIFIER, span, format!("`{class}` cannot be part of a type"));
        }
        declared.ty
    }

    fn declared(&mut self, written: TypeName) -> (Specifiers, Declared) {
        let specifiers = self.specifiers(written.specifiers, written.span, false);
        let mut declared = self.declarator(&specifiers, written.declarator);
        self.apply_type_attributes(&mut declared);
        self.refuse_function_specifiers(&specifiers, &declared.attributes);
        (specifiers, declared)
    }

    /// The result type, if one is written, and the parameters of a block literal.
    pub fn block_head(&mut self, id: TypeNameId) -> (Option<Type>, Parameters) {
        let written = self.ast.type_names[id];
        let is_inferred = self.ast.specifiers[written.specifiers]
            .iter()
            .all(|word| matches!(word.kind, SpecifierKind::Attribute { .. }));
        let specifiers = self.specifiers(written.specifiers, written.span, is_inferred);
        let declared = self.declarator(&specifiers, written.declarator);
        let mut result = declared.ty;
        if let Kind::Function(signature) = self.kind(result) {
            let signature = self.types().signature(signature);
            result = signature.result;
            if signature.is_variadic {
                self.refuse_variadic(written.span);
            }
        }
        ((!is_inferred).then_some(result.unqualified()), declared.parameters.unwrap_or_default())
    }

    pub(super) fn declarator(&mut self, specifiers: &Specifiers, first: Option<DeclaratorId>) -> Declared {
        let (ty, attributes) = (specifiers.ty, specifiers.attributes);
        let mut declared = Declared { ty, name: None, attributes, parameters: None, bracketed: List::EMPTY };
        let mut next = first;
        while let Some(id) = next {
            let ast::Declarator { kind, inner, span } = self.ast.declarators[id];
            next = inner;
            if let DeclaratorKind::Name(symbol) = kind {
                if let Ok(image) = self.cx.names[symbol].parse::<Image>() {
                    let message = format!("`{image}` is a keyword, so it cannot be a name");
                    self.report(&rules::INVALID_SPECIFIER, span, message);
                }
                declared.name = Some(Word { symbol, span });
                break;
            }
            self.apply_type_attributes(&mut declared);
            (declared.attributes.vector, declared.parameters, declared.bracketed) = (None, None, List::EMPTY);
            if self.derivations(declared.ty) >= MAX_DERIVATIONS {
                let message = format!("this type has more than {MAX_DERIVATIONS} levels");
                declared.ty = self.reject_type(&rules::OVER_LIMIT, span, message);
            }
            declared.ty = match kind {
                DeclaratorKind::Pointer(qualifiers) | DeclaratorKind::Block(qualifiers) => {
                    let is_block = matches!(kind, DeclaratorKind::Block(_));
                    let ty =
                        if is_block { self.block_of(declared.ty, span) } else { self.pointer_to(declared.ty, span) };
                    self.attributes(qualifiers, &mut declared.attributes);
                    self.qualify_pointer(ty, qualifiers)
                }
                DeclaratorKind::Array { qualifiers, length } => {
                    declared.bracketed = qualifiers;
                    self.array_of(declared.ty, length, span)
                }
                DeclaratorKind::Function { parameters, is_variadic } => {
                    let parameters = self.parameters(parameters);
                    let types = parameters.types();
                    declared.parameters = Some(parameters);
                    let at = inner.map_or(span, |inner| self.ast.declarators[inner].span);
                    let signature =
                        Signature { result: self.result_type(declared.ty, at), parameters: types, is_variadic };
                    let signature = self.unit.types.intern_signature(signature);
                    self.unit.types.intern(Kind::Function(signature))
                }
                DeclaratorKind::Name(_) => declared.ty,
            };
        }
        declared
    }

    fn derivations(&self, ty: Type) -> usize {
        let inner = |&ty: &Type| match self.kind(ty) {
            Kind::Pointer(inner) | Kind::Array(inner, _) => Some(inner),
            Kind::Function(signature) | Kind::Block(signature) => Some(self.types().signature(signature).result),
            _ => None,
        };
        std::iter::successors(Some(ty), inner).count()
    }

    fn qualify_pointer(&mut self, ty: Type, qualifiers: List<ast::Specifier>) -> Type {
        let qualifiers = &self.ast.specifiers[qualifiers];
        for word in qualifiers.iter().filter(|_| !ty.is_error()) {
            if let SpecifierKind::Modifier(Modifier::ReadOnly | Modifier::WriteOnly | Modifier::ReadWrite) = word.kind {
                self.misplaced_access(ty, word.span);
            }
        }
        self.qualify(ty, qualifiers)
    }

    /// Whether values of this type exist only as whole variables and parameters.
    pub fn is_handle(&self, ty: Type) -> bool {
        matches!(self.kind(ty), Kind::Image(..) | Kind::Pipe(..) | Kind::Block(_) | Kind::Opaque(Opaque::Sampler))
    }

    fn pointer_to(&mut self, pointee: Type, span: Span) -> Type {
        match self.kind(pointee) {
            Kind::Error => pointee,
            Kind::Function(_) => {
                self.reject_type(&rules::FUNCTION_POINTER, span, "OpenCL C has no pointers to functions")
            }
            _ if self.is_handle(pointee) => self.reject_type(
                &rules::RESTRICTED_TYPE,
                span,
                format!("there are no pointers to {}", self.show(pointee.unqualified())),
            ),
            _ => {
                let space = pointee.space().unwrap_or(self.types().default_space);
                self.unit.types.pointer(pointee.in_space(space))
            }
        }
    }

    fn block_of(&mut self, function: Type, span: Span) -> Type {
        match self.kind(function) {
            _ if !self.require(Requirement::BLOCKS, span, |_| "a block".to_owned()) => Type::ERROR,
            Kind::Error => function,
            Kind::Function(signature) => {
                if self.types().signature(signature).is_variadic {
                    self.refuse_variadic(span);
                }
                self.unit.types.intern(Kind::Block(signature)).with(Qualifiers::CONST)
            }
            _ => self.reject_type(&rules::INVALID_BLOCK, span, "`^` must be applied to a function type"),
        }
    }

    pub(super) fn refuse_variadic(&mut self, span: Span) {
        self.report(&rules::INVALID_FUNCTION, span, "OpenCL C has no functions with a variable number of arguments");
    }

    fn array_of(&mut self, element: Type, length: Option<ast::ExprId>, span: Span) -> Type {
        let length = match length.map(|length| self.array_length(length)) {
            Some(None) => return Type::ERROR,
            length => length.flatten(),
        };
        if element.is_error() {
            return element;
        }
        if self.is_handle(element) || matches!(self.kind(element), Kind::Function(_)) {
            let message = format!("there are no arrays of {}", self.show(element.unqualified()));
            return self.reject_type(&rules::RESTRICTED_TYPE, span, message);
        }
        if !self.require_complete(element, span, "an array's element") {
            return Type::ERROR;
        }
        let (size, align) = (self.types().size(element), self.types().align(element));
        if size % u64::from(align) != 0 {
            let element = self.show(element.unqualified());
            let message = format!("there are no arrays of {element}, which has {size} bytes but is aligned to {align}");
            self.report(&rules::INVALID_ARRAY, span, message)
                .help("put `aligned` on a struct, which pads it, and not on the typedef");
            return Type::ERROR;
        }
        self.sized_array(element, length, span)
    }

    pub fn sized_array(&mut self, element: Type, length: Option<u64>, span: Span) -> Type {
        if length.is_some_and(|length| self.types().size(element).max(1).saturating_mul(length) > MAX_OBJECT_SIZE) {
            return self.too_large(span);
        }
        self.unit.types.array(element, length.map(|length| length as u32))
    }

    pub fn too_large(&mut self, span: Span) -> Type {
        self.reject_type(&rules::OVER_LIMIT, span, format!("this is larger than the limit of {MAX_OBJECT_SIZE} bytes"))
    }

    fn array_length(&mut self, length: ast::ExprId) -> Option<u64> {
        let value = self.integer_constant(length, "the length of an array")?;
        if value < 0 {
            let message = format!("the length of an array cannot be {value}");
            self.report(&rules::INVALID_ARRAY, self.ast.exprs[length].span, message);
        }
        u64::try_from(value).ok()
    }

    /// Whether the size of `ty` is known. If not, says that `what` needs it.
    pub fn require_complete(&mut self, ty: Type, span: Span, what: &str) -> bool {
        let is_complete =
            matches!(self.kind(ty), Kind::Scalar(_) | Kind::Vector(..)) || self.types().layout(ty).is_some();
        if !is_complete {
            let declared = self.types().record(ty).map_or(Span::NONE, |record| record.span);
            let message = format!("{what} cannot have the type {}, whose size is unknown", self.show(ty.unqualified()));
            self.report(&rules::INCOMPLETE_TYPE, span, message).label(declared, "it is declared here, without members");
        }
        is_complete
    }

    fn result_type(&mut self, ty: Type, span: Span) -> Type {
        match self.kind(ty) {
            Kind::Error => {}
            kind if matches!(kind, Kind::Array(..) | Kind::Function(_)) || self.is_handle(ty) => {
                return self.reject_type(
                    &rules::INVALID_FUNCTION,
                    span,
                    format!("a function cannot return {}", self.show(ty)),
                );
            }
            Kind::Scalar(Scalar::Half) => _ = self.require_half(span, "returning `half`"),
            _ => {}
        }
        if let Some(space) = ty.space().filter(|_| !ty.is_error()) {
            self.report(&rules::ADDRESS_SPACE, span, format!("a function's result cannot be `{space}`"));
        }
        ty.unqualified()
    }

    fn parameters(&mut self, list: List<TypeName>) -> Parameters {
        let (list, first) = (&self.ast.parameters[list], self.frame.body.locals.len());
        let is_enumerator = |binding: &Binding<Entity>| matches!(binding.meaning, Entity::Enumerator(..));
        let parameters = self.in_scope(|sema| Parameters {
            locals: list.iter().filter_map(|&written| sema.parameter(written, list.len())).collect(),
            tags: sema.tables.tags.iter_here().copied().collect(),
            enumerators: sema.tables.names.iter_here().copied().filter(is_enumerator).collect(),
        });
        // In a block's head, a bound may have captured a variable.
        if self.frame.function.is_none() && self.frame.captured.is_empty() {
            self.frame.body.locals.truncate(first);
        }
        parameters
    }

    /// Absent for the `void` of an empty list.
    fn parameter(&mut self, written: TypeName, count: usize) -> Option<Local> {
        let (specifiers, declared) = self.declared(written);
        let span = declared.name.map_or(written.span, |name| name.span);
        if let Some((class, span)) = specifiers.storage {
            self.report(&rules::INVALID_SPECIFIER, span, format!("a parameter cannot be `{class}`"));
        }
        let ty = declared.ty;
        let ty = match self.kind(ty) {
            Kind::Void if count == 1 && declared.name.is_none() && ty == ty.unqualified() => return None,
            Kind::Void => self.reject_type(&rules::INVALID_PARAMETER, span, "a parameter cannot be `void`"),
            Kind::Array(element, _) => {
                let pointer =
                    self.pointer_to(element.qualified_as(ty).in_space(ty.space().unwrap_or(Space::Private)), span);
                self.qualify_pointer(pointer, declared.bracketed)
            }
            Kind::Function(_) => self.pointer_to(ty, span),
            Kind::Block(_) => self.reject_type(&rules::INVALID_BLOCK, span, "a block cannot be a parameter"),
            Kind::Error => ty,
            _ if ty.space().is_some_and(|space| space != Space::Private) => {
                let message = format!("a parameter is always private, so it cannot be {}", self.show(ty));
                self.report(&rules::ADDRESS_SPACE, span, message)
                    .help("only what a pointer points to can be in another space");
                Type::ERROR
            }
            Kind::Scalar(Scalar::Half) if !self.require_half(span, "a `half` parameter") => Type::ERROR,
            _ => ty,
        };
        let name = declared.name.filter(|&name| self.is_fresh(name));
        let mut local = self.local(name.map(|name| name.symbol), span, ty, &declared.attributes);
        local.flags.set(LocalFlags::WRITTEN_AS_ARRAY, matches!(self.kind(declared.ty), Kind::Array(..)));
        if let Some(name) = name {
            let id = self.frame.body.locals.push(local);
            self.bind_local(name, id);
        }
        Some(local)
    }

    pub(super) fn bind_local(&mut self, name: Word, id: LocalId) {
        self.bind(name.symbol, Entity::Local(id, self.outer.len() as u32), name.span);
    }
}
