//! Identifiers as primary expressions (C99 6.5.1), and the names of built-ins.

use crate::base::Symbol;
use crate::builtins::{self, BuiltinType, Entry};
use crate::hir::{ExprId, ExprKind, LocalFlags};
use crate::options::macro_requirement;
use crate::sema::builtins::Predefined;
use crate::sema::reporter::suggest_spelling;
use crate::sema::{Entity, Sema, rules};
use crate::syntax::ast::Ident;
use crate::types::{Kind, Type};

impl Sema<'_> {
    /// `usage` is recorded on a private variable.
    #[inline(never)]
    pub(super) fn identifier(&mut self, name: Ident, usage: LocalFlags) -> ExprId {
        self.index_identifier(name);
        let id = match self.scopes.lookup(name.symbol) {
            Some(Entity::Local(id, owner)) if owner as usize == self.outer_frames.len() => id,
            Some(Entity::Local(id, owner)) => self.capture(id, owner as usize, name.span),
            _ => return self.non_local_identifier(name),
        };
        let local = &mut self.frame.body.locals[id];
        local.flags |= usage;
        let ty = local.ty;
        self.add_expr(ExprKind::Local(id), ty, name.span)
    }

    #[inline(never)]
    fn non_local_identifier(&mut self, name: Ident) -> ExprId {
        match self.scopes.lookup(name.symbol) {
            Some(Entity::Global(id)) => {
                self.unit.globals[id].is_used = true;
                self.add_expr(ExprKind::Global(id), self.unit.globals[id].ty, name.span)
            }
            Some(Entity::Enumerator(ty, value)) => self.add_expr(ExprKind::Int(value), ty, name.span),
            Some(Entity::Function(_)) => self.function_as_value(name),
            Some(Entity::Typedef(ty)) if !ty.is_error() => self.type_as_value(name),
            Some(_) => self.error_expr(name.span),
            None => self.predefined_identifier(name),
        }
    }

    fn predefined_identifier(&mut self, name: Ident) -> ExprId {
        match self.builtins.lookup(name.symbol, self.names) {
            Some(Predefined::Library(Entry::Constant(constant))) => {
                self.require(constant.requirement(), name.span, |sema| sema.quote(name.symbol));
                self.check_memory_scope(name);
                self.add_integer(constant.value(), Type::INT, name.span)
            }
            Some(Predefined::Library(Entry::Type(_))) => self.type_as_value(name),
            Some(_) => self.function_as_value(name),
            // C99 6.4.2.2.
            None if matches!(&self.names[name.symbol], "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__") => {
                let function = self.frame.function.map_or("", |id| &self.names[self.unit.functions[id].name]);
                self.add_string(function.as_bytes().into(), name.span)
            }
            None => self.undeclared_identifier(name, false),
        }
    }

    #[cold]
    pub(super) fn undeclared_identifier(&mut self, Ident { symbol, span }: Ident, is_called: bool) -> ExprId {
        // A macro that other options would predefine gets the message that names them.
        let requirement = macro_requirement(&self.names[symbol]);
        let is_unavailable = requirement.is_some_and(|it| !self.require(it, span, |sema| sema.quote(symbol)));
        if is_unavailable || !self.reporter.should_report_undeclared(symbol, self.names) {
            return self.error_expr(span);
        }
        let foreign_help = foreign_name_help(&self.names[symbol]);
        let spelling = if foreign_help.is_some() { None } else { self.similar_identifier(symbol, false) };
        let name = &self.names[symbol];
        let general_help = match is_called {
            _ if spelling.is_some() => None,
            _ if !name.contains(char::is_lowercase) => Some("if the host defines it, give it with `-D`"),
            true => Some("a function must be declared or defined before its first call"),
            false => None,
        };
        let message = format!("undeclared {} `{name}`", if is_called { "function" } else { "identifier" });
        let error = self.reporter.report(&rules::UNKNOWN_NAME, span, message).undeclared(name.to_owned());
        error.help = foreign_help.or(general_help.map(str::to_owned));
        suggest_spelling(error, span, spelling);
        self.error_expr(span)
    }

    /// OpenCL C 6.11 (a).
    fn function_as_value(&mut self, name: Ident) -> ExprId {
        let message = format!(
            "the function {} is used as a value, but OpenCL C has no function pointers",
            self.quote(name.symbol)
        );
        self.reject(&rules::FUNCTION_POINTER, name.span, message)
    }

    fn type_as_value(&mut self, name: Ident) -> ExprId {
        let message = format!("expected an expression, not the type name {}", self.quote(name.symbol));
        self.reject(&rules::UNKNOWN_NAME, name.span, message)
    }

    /// The built-in type of this name, if there is one. Reports it if the options disable it.
    pub fn builtin_type(&mut self, name: Ident) -> Option<Type> {
        let Predefined::Library(Entry::Type(builtin)) = self.builtins.lookup(name.symbol, self.names)? else {
            return None;
        };
        if !self.require(builtin.requirement(), name.span, |sema| format!("the type {}", sema.quote(name.symbol))) {
            return Some(Type::ERROR);
        }
        let ty = self.library_type(builtin);
        self.warnings().newer_type(name, ty);
        self.check_depth_image(name, ty);
        Some(ty)
    }

    pub(super) fn library_type(&mut self, builtin: BuiltinType) -> Type {
        let ty = self.builtins.library.ty(builtin, &mut self.unit.types, self.names);
        if let Kind::Record(id) = self.kind(ty) {
            self.tags.add_members(id, &self.unit.types);
        }
        ty
    }

    /// The built-in type of this name, if there is one and the options enable it.
    pub fn available_type(&mut self, name: Symbol) -> Option<Type> {
        let Entry::Type(ty) = builtins::find(&self.names[name])? else { return None };
        self.options.meets(ty.requirement()).then(|| self.library_type(ty))
    }

    /// Whether the options enable a built-in of this name. `as_int` and the like do not count: drivers define them as
    /// function-like macros, which leaves the names free.
    pub fn is_available_builtin(&mut self, name: Symbol) -> bool {
        match builtins::find(&self.names[name]) {
            Some(Entry::Type(ty)) => self.options.meets(ty.requirement()),
            Some(Entry::Constant(constant)) => self.options.meets(constant.requirement()),
            Some(Entry::Function(function)) => self.has_available_overload(function),
            Some(Entry::Reinterpret(_)) | None => false,
        }
    }

    pub(super) fn has_available_overload(&mut self, function: builtins::Function) -> bool {
        let overloads = self.builtins.overloads(function, self.options, &mut self.unit.types, self.names);
        overloads.iter().any(|overload| self.options.meets(overload.requirement))
    }
}

/// Help for a name that comes from CUDA or from another compiler, and so is no misspelling.
fn foreign_name_help(name: &str) -> Option<String> {
    if let Some(ty) = name.strip_prefix("make_").filter(|ty| builtins::is_type_name(ty)) {
        Some(format!("write a vector literal: `({ty})(...)`"))
    } else if name.starts_with("__builtin_") || name.starts_with("__opencl_atomic_") {
        Some("clspir supports only the common built-in functions of other compilers".to_owned())
    } else if name.contains("_sat") && builtins::find(&name.replace("_sat", "")).is_some() {
        Some("`_sat` applies only to conversions to integer types".to_owned())
    } else {
        None
    }
}
