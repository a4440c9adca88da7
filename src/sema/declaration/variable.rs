//! Variables: where each may live, and how it starts.

use std::sync::Arc;

use super::{Attributes, Declared, Specifiers};
use crate::base::{List, Symbol};
use crate::hir::{ExprId, ExprKind, FunctionFlags, Global, GlobalId, Linkage, Local, LocalId, StmtKind, Value};
use crate::sema::{Entity, Sema, rules, warnings};
use crate::source::Span;
use crate::syntax::ast::{self, Modifier, Word};
use crate::target::{Requirement, Version};
use crate::types::{Kind, Opaque, Scalar, Space, Type};

impl Sema<'_> {
    pub(super) fn variable(
        &mut self,
        name: Word,
        specifiers: &Specifiers,
        declared: &Declared,
        value: Option<ast::ExprId>,
    ) {
        let storage = specifiers.storage();
        if specifiers.is_inferred {
            return self.inferred_variable(name, declared, storage, value);
        }
        let ty = self.variable_type(name, declared.ty, storage);
        if ty.is_error() {
            if self.is_fresh(name) {
                self.bind_invalid(name.symbol, name.span);
            }
            value.inspect(|&value| self.check_loosely(value));
        } else if ty.space() == Some(Space::Private) {
            let value = value.map(|value| move |sema: &mut Self, ty| sema.initializer(ty, value));
            self.private_variable(name, ty, &declared.attributes, value);
        } else {
            self.lasting_variable(name, ty, storage, &declared.attributes, value);
        }
    }

    fn inferred_variable(
        &mut self,
        name: Word,
        declared: &Declared,
        storage: Option<Modifier>,
        value: Option<ast::ExprId>,
    ) {
        let is_plain = self.types().is_void(declared.ty)
            && declared.ty.space().is_none()
            && storage.is_none()
            && !self.at_program_scope();
        let Some(value) = value.filter(|_| is_plain) else {
            self.report(
                &rules::INVALID_TYPE,
                name.span,
                "`__auto_type` needs a plain private variable with an initialiser",
            );
            return self.bind_invalid(name.symbol, name.span);
        };
        let value = self.value(value);
        let ty = self.variable_type(name, self.ty(value).unqualified().qualified_as(declared.ty), None);
        self.private_variable(name, ty, &declared.attributes, Some(|_: &mut Self, ty| (value, ty)));
    }

    /// The type with its address space, or the error type if no such variable may stand here.
    fn variable_type(&mut self, name: Word, ty: Type, storage: Option<Modifier>) -> Type {
        let (span, is_outermost) = (name.span, self.at_program_scope());
        let is_lasting = is_outermost || storage.is_some();
        let kind = self.kind(self.types().innermost(ty));
        let problem = match kind {
            Kind::Error => return Type::ERROR,
            Kind::Scalar(Scalar::Half) if !self.require_half(span, "a `half` variable") => return Type::ERROR,
            Kind::Image(..) | Kind::Pipe(..) => Some("can only be the type of a parameter"),
            Kind::Opaque(Opaque::Event | Opaque::DeviceEvent | Opaque::ReserveId) if is_outermost => {
                Some("cannot be the type of a variable at program scope")
            }
            Kind::Opaque(Opaque::Event) if ty.space().is_some_and(|space| space != Space::Private) => {
                Some("must be private")
            }
            Kind::Opaque(Opaque::Sampler) => match ty.space() {
                Some(Space::Global | Space::Local) => Some("cannot be `global` or `local`"),
                Some(Space::Constant) => None,
                _ => (is_outermost && !ty.is_const()).then_some("must be `const` or `constant` at program scope"),
            },
            Kind::Block(_) if storage == Some(Modifier::Extern) => Some("cannot be `extern`, as it is a block"),
            _ => None,
        };
        if let Some(problem) = problem {
            return self.reject_type(
                &rules::RESTRICTED_TYPE,
                span,
                format!("{} {problem}", self.show(ty.unqualified())),
            );
        }
        if !is_outermost && storage == Some(Modifier::Static) && self.options.version == Version::V1_2 {
            self.require(Requirement::PROGRAM_SCOPE_VARIABLES, span, |_| {
                "a `static` variable in a function".to_owned()
            });
            return Type::ERROR;
        }
        match is_lasting {
            true if kind == Kind::Opaque(Opaque::Sampler) => ty.in_space(Space::Constant),
            true => self.place_lasting(name, ty),
            false => self.place_automatic(name, ty),
        }
    }

    fn place_lasting(&mut self, name: Word, ty: Type) -> Type {
        let has_globals = self.options.meets(Requirement::PROGRAM_SCOPE_VARIABLES);
        match ty.space() {
            Some(Space::Constant) => return ty,
            Some(Space::Global) | None if has_globals => return ty.in_space(Space::Global),
            _ => {}
        }
        let (spaces, lack) =
            (if has_globals { "`global` or `constant`" } else { "`constant`" }, Requirement::PROGRAM_SCOPE_VARIABLES);
        let message = format!("{} lasts as long as the program, so it must be {spaces}", self.quote(name.symbol));
        let lack = matches!(ty.space(), Some(Space::Global) | None).then(|| self.options.lack(lack));
        let error = self.report(&rules::ADDRESS_SPACE, name.span, message);
        if let Some(lack) = lack {
            error.note(format!("a `global` variable needs {}", lack.needs));
            error.help(if ty.is_const() { "write `constant` in place of `const`".to_owned() } else { lack.help });
        }
        Type::ERROR
    }

    fn place_automatic(&mut self, name: Word, ty: Type) -> Type {
        let space = ty.space().unwrap_or(Space::Private);
        let in_kernel = self.frame.function.is_some_and(|function| self.unit.functions[function].is_kernel());
        let (problem, help) = match space {
            Space::Private => return ty.in_space(space),
            Space::Global | Space::Generic => ("cannot be declared in a function", "did you mean a pointer?"),
            _ if !in_kernel => ("can be declared only in a kernel", "declare it in the kernel, and pass a pointer"),
            _ if self.tables.names.depth() != self.frame.scope_depth => {
                ("can be declared only in the outermost block of a kernel", "move it out of the inner block")
            }
            _ => return ty,
        };
        self.report(&rules::ADDRESS_SPACE, name.span, format!("a `{space}` variable {problem}")).help(help);
        Type::ERROR
    }

    pub fn local(&self, name: Option<Symbol>, span: Span, ty: Type, attributes: &Attributes) -> Local {
        let align = self.types().align(ty).max(attributes.aligned.unwrap_or(1));
        Local { name, span, ty: ty.in_space(Space::Private), align, flags: attributes.local_flags, constant: None }
    }

    pub fn temporary(&mut self, ty: Type, span: Span) -> LocalId {
        let local = self.local(None, span, ty, &Attributes::default());
        self.frame.body.locals.push(local)
    }

    /// `value` gives the initial value and the completed type, once the name is in scope.
    fn private_variable(
        &mut self,
        name: Word,
        ty: Type,
        attributes: &Attributes,
        value: Option<impl FnOnce(&mut Self, Type) -> (ExprId, Type)>,
    ) {
        let is_open = value.is_some() && matches!(self.kind(ty), Kind::Array(_, None));
        let ty = if is_open || self.require_complete(ty, name.span, "a variable") { ty } else { Type::ERROR };
        let local = self.local(Some(name.symbol), name.span, ty, attributes);
        let id = self.frame.body.locals.push(local);
        if self.is_fresh(name) {
            self.bind_local(name, id);
        }
        let value = value.map(|value| {
            let (value, ty) = value(self, local.ty);
            self.warn_about_sequence(value);
            let constant = self.constant_of(value, ty);
            let local = &mut self.frame.body.locals[id];
            (local.ty, local.constant) = (ty, constant);
            value
        });
        match (self.kind(ty), value) {
            (Kind::Block(_), None) => {
                _ = self.report(&rules::INVALID_BLOCK, name.span, "a block variable must be initialised")
            }
            (Kind::Atomic(_), Some(_)) => {
                let error =
                    self.report(&rules::ATOMIC_ACCESS, name.span, "only a `global` atomic can have an initialiser");
                error.help("use `atomic_init`");
            }
            _ => {}
        }
        self.emit(StmtKind::Declaration(id, value), name.span);
    }

    /// The literal that stands for a variable that starts as `value` and never changes.
    fn constant_of(&mut self, value: ExprId, ty: Type) -> Option<ExprId> {
        let kind = match self.kind(ty) {
            Kind::Block(_) => {
                let function = self.unit.block_function(&self.frame.body, value);
                if function.is_none() && !self.ty(value).is_error() {
                    self.report(
                        &rules::INVALID_BLOCK,
                        self.span(value),
                        "a block variable must start as a block literal or as another one",
                    );
                }
                ExprKind::Block(function?, List::EMPTY)
            }
            Kind::Scalar(_) | Kind::Enum(_) if ty.is_const() && !ty.is_volatile() => {
                self.evaluator().value(value)?.literal()?
            }
            Kind::Opaque(Opaque::Sampler) => self.evaluator().value(value)?.literal()?,
            _ => return None,
        };
        Some(self.push(kind, ty.unqualified(), self.span(value)))
    }

    fn lasting_variable(
        &mut self,
        name: Word,
        ty: Type,
        storage: Option<Modifier>,
        attributes: &Attributes,
        value: Option<ast::ExprId>,
    ) {
        let is_extern = storage == Some(Modifier::Extern);
        let has_linkage = self.at_program_scope() || is_extern;
        let global = Global {
            name: name.symbol,
            span: name.span,
            ty,
            align: self.types().align(ty).max(attributes.aligned.unwrap_or(1)),
            linkage: if has_linkage && storage != Some(Modifier::Static) {
                Linkage::External
            } else {
                Linkage::Internal
            },
            owner: self.frame.function.filter(|_| !has_linkage),
            is_defined: !is_extern || value.is_some(),
            is_used: attributes.flags.contains(FunctionFlags::USED),
            initializer: None,
        };
        let function = self.tables.functions.get(&name.symbol).and_then(|namesakes| namesakes.first());
        let id = match (self.tables.variables.get(&name.symbol), function) {
            (Some(&old), _) if has_linkage => self.redeclare_variable(name, old, global, is_extern, value.is_some()),
            (_, Some(&function)) if has_linkage => {
                self.redefinition(name, self.unit.functions[function].span);
                None
            }
            _ => self.is_fresh(name).then(|| self.unit.globals.push(global)),
        };
        let Some(id) = id else { return value.into_iter().for_each(|value| self.check_loosely(value)) };
        if has_linkage {
            self.tables.variables.insert(name.symbol, id);
        }
        self.bind(name.symbol, Entity::Global(id), name.span);
        let ty = self.unit.globals[id].ty;
        let is_open = matches!(self.kind(ty), Kind::Array(_, None));
        let problem = match value {
            None if is_extern => return,
            None if ty.space() == Some(Space::Constant) => "is constant, so it needs an initialiser",
            None if matches!(self.kind(ty), Kind::Block(_)) => "is a block, so it needs an initialiser",
            None if has_linkage && !self.types().is_void(ty) => return,
            Some(_) if ty.space() == Some(Space::Local) => "is `local`, so it cannot have an initialiser",
            Some(_) if is_extern && !self.at_program_scope() => "is `extern`, so it cannot have an initialiser here",
            _ if !(is_open && value.is_some() || self.require_complete(ty, name.span, "a variable")) => {
                return self.unit.globals[id].ty = Type::ERROR;
            }
            None => return,
            Some(value) => return self.initialize_global(id, value),
        };
        let message = format!("{} {problem}", self.quote(name.symbol));
        let error = self.report(&rules::INVALID_INITIALIZER, name.span, message);
        if ty.space() == Some(Space::Local) {
            error.help("assign it from one work-item, and then call `barrier`");
        }
        if is_open {
            self.unit.globals[id].ty = Type::ERROR;
        }
    }

    fn redeclare_variable(
        &mut self,
        name: Word,
        id: GlobalId,
        new: Global,
        is_extern: bool,
        has_value: bool,
    ) -> Option<GlobalId> {
        let old = self.unit.globals[id].clone();
        let clash = self
            .tables
            .names
            .find_here(name.symbol)
            .filter(|here| !matches!(here.meaning, Entity::Global(other) if other == id));
        if let Some(previous) =
            clash.map(|here| here.span).or((has_value && old.initializer.is_some()).then_some(old.span))
        {
            self.redefinition(name, previous);
        } else if !(self.compatible(old.ty, new.ty) || old.ty.is_error()) {
            self.conflict(name, new.ty, old.ty, old.span);
        } else if old.linkage != new.linkage && !is_extern {
            self.static_after_external(name, old.span);
        } else {
            let ty = if self.types().layout(old.ty).is_some() { old.ty } else { new.ty };
            let span = if new.is_defined { new.span } else { old.span };
            let (is_defined, align) = (old.is_defined || new.is_defined, old.align.max(new.align));
            self.unit.globals[id] = Global { ty, span, is_defined, align, ..old };
            return Some(id);
        }
        None
    }

    pub fn initialize_global(&mut self, id: GlobalId, value: ast::ExprId) {
        let (value, ty) = self.initializer(self.unit.globals[id].ty, value);
        let is_copied_sampler = self.kind(ty) == Kind::Opaque(Opaque::Sampler) && self.node(value).is_lvalue();
        let constant = self.evaluator().value(value).filter(|_| !is_copied_sampler);
        if constant.is_none() {
            self.report_not_constant(value, "the initialiser of a variable that is not private");
        }
        let global = &mut self.unit.globals[id];
        (global.ty, global.initializer) = (ty, Some(Arc::new(constant.unwrap_or(Value::Null))));
    }

    pub(super) fn warn_about_unused_globals(&mut self) {
        for id in self.unit.globals.ids() {
            let global = &self.unit.globals[id];
            if global.linkage == Linkage::Internal
                && !global.is_used
                && self.should_warn_unused(&warnings::UNUSED_VARIABLE, global.span)
            {
                let (span, message) = (global.span, format!("{} is never used", self.quote(global.name)));
                self.report(&warnings::UNUSED_VARIABLE, span, message);
            }
        }
    }
}
