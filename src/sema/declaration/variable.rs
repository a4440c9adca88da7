//! The address space of each variable (OpenCL C 6.7.6), and the declarations of private variables.

use super::{Attributes, Declared, Specifiers};
use crate::base::{List, Symbol};
use crate::hir::{ExprId, ExprKind, Local, LocalId, StmtKind};
use crate::sema::{Entity, Sema, rules};
use crate::source::Span;
use crate::syntax::ast::{self, Ident, Modifier};
use crate::target::{Requirement, Version};
use crate::types::{Kind, Opaque, Scalar, Space, Type};

impl Sema<'_> {
    pub(super) fn variable(
        &mut self,
        name: Ident,
        specifiers: &Specifiers,
        declared: &Declared,
        initializer: Option<ast::ExprId>,
    ) {
        let storage = specifiers.storage();
        if specifiers.is_inferred {
            return self.inferred_variable(name, declared, storage, initializer);
        }
        let ty = self.variable_type(name, declared.ty, storage);
        if ty.is_error() {
            if self.require_new_name(name) {
                self.declare(name, Entity::Invalid);
            }
            self.skip_initializers(initializer.as_slice());
        } else if ty.space() == Some(Space::Private) {
            let initialize = initializer.map(|syntax| move |sema: &mut Self, ty| sema.initializer(ty, syntax));
            self.private_variable(name, ty, &declared.attributes, initialize);
        } else {
            self.static_variable(name, ty, storage, &declared.attributes, initializer);
        }
    }

    /// GNU C's `__auto_type`.
    fn inferred_variable(
        &mut self,
        name: Ident,
        declared: &Declared,
        storage: Option<Modifier>,
        initializer: Option<ast::ExprId>,
    ) {
        let is_underived = self.types().is_void(declared.ty);
        let is_automatic = declared.ty.space().is_none() && storage.is_none() && !self.scopes.is_program_scope();
        let Some(initializer) = initializer.filter(|_| is_underived && is_automatic) else {
            let message = "`__auto_type` requires a private variable with a plain name and an initializer";
            self.report(&rules::INVALID_TYPE, name.span, message);
            return self.declare(name, Entity::Invalid);
        };
        let value = self.rvalue(initializer);
        let ty = self.variable_type(name, self.ty(value).unqualified().qualified_as(declared.ty), None);
        self.private_variable(name, ty, &declared.attributes, Some(|_: &mut Self, ty| (value, ty)));
    }

    /// `ty` with its address space, or the error type if no such variable may be declared here.
    fn variable_type(&mut self, name: Ident, ty: Type, storage: Option<Modifier>) -> Type {
        let is_program_scope = self.scopes.is_program_scope();
        let kind = self.kind(self.types().innermost(ty));
        if kind == Kind::Error
            || (kind == Kind::Scalar(Scalar::Half) && !self.require_half(name.span, "a `half` variable"))
        {
            return Type::ERROR;
        }
        if let Some(restriction) = violated_restriction(kind, ty, storage, is_program_scope) {
            let message = format!("a variable of type {} {restriction}", self.show(ty.unqualified()));
            return self.reject_type(&rules::RESTRICTED_TYPE, name.span, message);
        }
        if !is_program_scope && storage == Some(Modifier::Static) && self.options.version == Version::V1_2 {
            let construct = |_: &Self| "a `static` variable in a function".to_owned();
            self.require(Requirement::PROGRAM_SCOPE_VARIABLES, name.span, construct);
            return Type::ERROR;
        }
        match is_program_scope || storage.is_some() {
            true if kind == Kind::Opaque(Opaque::Sampler) => ty.in_space(Space::Constant),
            true => self.program_scope_address_space(name, ty),
            false => self.function_scope_address_space(name, ty),
        }
    }

    /// For a variable at program scope, or with `static` or `extern`.
    fn program_scope_address_space(&mut self, name: Ident, ty: Type) -> Type {
        let requirement = Requirement::PROGRAM_SCOPE_VARIABLES;
        let allows_global = self.options.meets(requirement);
        let space = ty.space().unwrap_or(Space::Global);
        if space == Space::Constant || (space == Space::Global && allows_global) {
            return ty.in_space(space);
        }
        let variable = if self.scopes.is_program_scope() { "program scope" } else { "`static` or `extern`" };
        let allowed = if allows_global { "`global` or `constant`" } else { "`constant`" };
        let message =
            format!("the {variable} variable {} must be in the {allowed} address space", self.quote(name.symbol));
        let error = self.reporter.report(&rules::ADDRESS_SPACE, name.span, message);
        if space == Space::Global {
            let unmet = self.options.explain_unmet(requirement);
            error.note(format!("a `global` variable requires {}", unmet.needs));
            error.help(if ty.is_const() { "write `constant` in place of `const`".to_owned() } else { unmet.help });
        }
        Type::ERROR
    }

    /// For a variable in a function, with no storage class.
    fn function_scope_address_space(&mut self, name: Ident, ty: Type) -> Type {
        let space = ty.space().unwrap_or(Space::Private);
        let is_in_kernel = self.frame.function.is_some_and(|function| self.unit.functions[function].is_kernel());
        let (restriction, help) = match space {
            Space::Private => return ty.in_space(space),
            Space::Global | Space::Generic => ("cannot be declared in a function", "did you mean a pointer?"),
            _ if !is_in_kernel => ("must be declared in a kernel", "declare it in the kernel, and pass a pointer"),
            _ if self.scopes.depth() != self.frame.scope_depth => {
                ("must be declared in the outermost scope of a kernel", "move it out of the inner block")
            }
            _ => return ty,
        };
        let message = format!("a variable in the `{space}` address space {restriction}");
        self.report(&rules::ADDRESS_SPACE, name.span, message).help(help);
        Type::ERROR
    }

    pub(super) fn new_local(&self, name: Option<Symbol>, span: Span, ty: Type, attributes: &Attributes) -> Local {
        let align = attributes.alignment_over(self.types().align(ty));
        Local { name, span, ty: ty.in_space(Space::Private), align, flags: attributes.local_flags, constant: None }
    }

    pub(super) fn declare_local(&mut self, name: Ident, id: LocalId) {
        self.declare(name, Entity::Local(id, self.outer_frames.len() as u32));
    }

    /// Adds an unnamed private object.
    pub fn add_temporary(&mut self, ty: Type, span: Span) -> LocalId {
        let local = self.new_local(None, span, ty, &Attributes::default());
        self.frame.body.locals.push(local)
    }

    /// `initialize` gives the initial value and the completed type. It runs with the name in scope (C99 6.2.1).
    fn private_variable(
        &mut self,
        name: Ident,
        ty: Type,
        attributes: &Attributes,
        initialize: Option<impl FnOnce(&mut Self, Type) -> (ExprId, Type)>,
    ) {
        let is_sized_by_initializer = initialize.is_some() && matches!(self.kind(ty), Kind::Array(_, None));
        let is_valid = is_sized_by_initializer || self.require_complete(ty, name.span, "variable has");
        let local = self.new_local(Some(name.symbol), name.span, if is_valid { ty } else { Type::ERROR }, attributes);
        let id = self.frame.body.locals.push(local);
        if self.require_new_name(name) {
            self.declare_local(name, id);
        }
        let value = initialize.map(|initialize| {
            let (value, ty) = initialize(self, local.ty);
            self.end_full_expression(value);
            let constant = self.known_value(value, ty);
            let local = &mut self.frame.body.locals[id];
            (local.ty, local.constant) = (ty, constant);
            value
        });
        match (self.kind(local.ty), value) {
            // OpenCL C 6.14.5.
            (Kind::Block(_), None) => {
                self.report(&rules::INVALID_BLOCK, name.span, "a block variable must be initialized");
            }
            // OpenCL C 6.15.12.1.
            (Kind::Atomic(_), Some(_)) => {
                let message = "an atomic variable can have an initializer only in the `global` address space";
                self.report(&rules::ATOMIC_INITIALIZER, name.span, message).help("use `atomic_init`");
            }
            _ => {}
        }
        self.emit(StmtKind::Declaration(id, value), name.span);
    }

    /// The [`Local::constant`] of a variable of type `ty` that is initialized with `value`.
    fn known_value(&mut self, value: ExprId, ty: Type) -> Option<ExprId> {
        let kind = match self.kind(ty) {
            Kind::Block(_) => {
                let function = self.unit.block_function(&self.frame.body, value);
                if function.is_none() && !self.ty(value).is_error() {
                    let message = "a block variable must be initialized with a block literal or another block variable";
                    self.report(&rules::INVALID_BLOCK, self.span(value), message);
                }
                ExprKind::Block(function?, List::EMPTY)
            }
            Kind::Scalar(_) | Kind::Enum(_) if ty.is_const() && !ty.is_volatile() => {
                self.evaluator().value(value)?.literal()?
            }
            Kind::Opaque(Opaque::Sampler) => self.evaluator().value(value)?.literal()?,
            _ => return None,
        };
        Some(self.add_expr(kind, ty.unqualified(), self.span(value)))
    }
}

/// The restriction of OpenCL C 6.11 (b), (r) or (s), or of 6.14.5, that a variable of type `ty` violates. `kind` is
/// that of its elements if it is an array.
fn violated_restriction(
    kind: Kind,
    ty: Type,
    storage: Option<Modifier>,
    is_program_scope: bool,
) -> Option<&'static str> {
    match (kind, ty.space()) {
        (Kind::Image(..) | Kind::Pipe(..), _) => Some("is not allowed: only a parameter can have this type"),
        (Kind::Opaque(Opaque::Event | Opaque::DeviceEvent | Opaque::ReserveId), _) if is_program_scope => {
            Some("is not allowed at program scope")
        }
        (Kind::Opaque(Opaque::Event), Some(space)) if space != Space::Private => {
            Some("must be in the `private` address space")
        }
        (Kind::Opaque(Opaque::Sampler), Some(Space::Global | Space::Local)) => {
            Some("cannot be in the `global` or `local` address space")
        }
        (Kind::Opaque(Opaque::Sampler), space)
            if is_program_scope && space != Some(Space::Constant) && !ty.is_const() =>
        {
            Some("must be `const` or `constant` at program scope")
        }
        (Kind::Block(_), _) if storage == Some(Modifier::Extern) => Some("cannot be `extern`"),
        _ => None,
    }
}
