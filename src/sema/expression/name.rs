//! Names in expressions, and the built-ins that stand behind all scopes.

use std::str::FromStr;

use rustc_hash::FxHashMap;

use super::compiler_builtin::CompilerBuiltin;
use super::overload::Resolutions;
use crate::base::Symbol;
use crate::builtins::{self, Entry, Library};
use crate::hir::{ExprId, ExprKind, Intrinsic, LocalFlags};
use crate::options::macro_requirement;
use crate::sema::report::suggest_spelling;
use crate::sema::{Entity, Sema, rules};
use crate::source::Span;
use crate::types::{Kind, Type};

/// What a name stands for when nothing declares it.
#[derive(Clone, Copy)]
pub(super) enum Predefined {
    Library(Entry),
    Intrinsic(Intrinsic),
    Compiler(CompilerBuiltin),
}

#[derive(Clone, Default)]
pub struct Builtins {
    pub(super) library: Library,
    pub(super) resolutions: Resolutions,
    found: FxHashMap<Symbol, Option<Predefined>>,
}

impl Sema<'_> {
    /// `access` is what the use does to a private variable.
    #[inline]
    pub(super) fn name(&mut self, name: Symbol, span: Span, access: LocalFlags) -> ExprId {
        self.note_name(name, span);
        let entity = self.tables.names.find(name).map(|binding| binding.meaning);
        let id = match entity {
            Some(Entity::Local(id, frame)) if frame as usize == self.outer.len() => id,
            Some(Entity::Local(id, frame)) => self.capture(id, frame as usize, span),
            _ => return self.other_name(name, entity, span),
        };
        let local = &mut self.frame.body.locals[id];
        local.flags |= access;
        let ty = local.ty;
        self.push(ExprKind::Local(id), ty, span)
    }

    fn other_name(&mut self, name: Symbol, entity: Option<Entity>, span: Span) -> ExprId {
        match entity {
            Some(Entity::Global(id)) => {
                self.unit.globals[id].is_used = true;
                self.push(ExprKind::Global(id), self.unit.globals[id].ty, span)
            }
            Some(Entity::Enumerator(ty, value)) => self.push(ExprKind::Int(value), ty, span),
            Some(Entity::Function(_)) => self.function_as_value(name, span),
            Some(Entity::Typedef(ty)) if !ty.is_error() => self.type_as_value(name, span),
            Some(_) => self.invalid(span),
            None => self.undeclared(name, span),
        }
    }

    fn undeclared(&mut self, name: Symbol, span: Span) -> ExprId {
        match self.predefined(name) {
            Some(Predefined::Library(Entry::Constant(constant))) => {
                self.require(constant.requirement(), span, |sema| sema.quote(name));
                self.check_memory_scope(name, span);
                self.integer(constant.value(), Type::INT, span)
            }
            Some(Predefined::Library(Entry::Type(_))) => self.type_as_value(name, span),
            Some(_) => self.function_as_value(name, span),
            None if matches!(&self.cx.names[name], "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__") => {
                let function = self.frame.function.map_or("", |id| &self.cx.names[self.unit.functions[id].name]);
                self.string_constant(function.as_bytes().into(), span)
            }
            None => self.unknown_name(name, span, "name"),
        }
    }

    #[cold]
    pub(super) fn unknown_name(&mut self, name: Symbol, span: Span, what: &str) -> ExprId {
        let requirement = macro_requirement(&self.cx.names[name]);
        let is_explained = requirement.is_some_and(|needed| !self.require(needed, span, |sema| sema.quote(name)));
        if !is_explained && self.is_newly_unknown(name) {
            let help = foreign_name_help(&self.cx.names[name]);
            let spelling = if help.is_some() { None } else { self.similar_name(name, false) };
            let usual = match what {
                _ if !self.cx.names[name].contains(char::is_lowercase) => {
                    Some("if the host defines it, give it with `-D`")
                }
                "function" => Some("a function must be declared or defined before its first call"),
                _ => None,
            };
            let message = format!("unknown {what} {}", self.quote(name));
            let identifier = self.cx.names[name].to_owned();
            let error = self.report(&rules::UNKNOWN_NAME, span, message).undeclared(identifier);
            error.help = help.or(usual.filter(|_| spelling.is_none()).map(str::to_owned));
            suggest_spelling(error, span, spelling);
        }
        self.invalid(span)
    }

    fn function_as_value(&mut self, name: Symbol, span: Span) -> ExprId {
        let message =
            format!("the function {} can only be called, as OpenCL C has no pointers to functions", self.quote(name));
        self.reject(&rules::FUNCTION_POINTER, span, message)
    }

    fn type_as_value(&mut self, name: Symbol, span: Span) -> ExprId {
        self.reject(&rules::UNKNOWN_NAME, span, format!("{} is a type, not a value", self.quote(name)))
    }

    pub(super) fn predefined(&mut self, name: Symbol) -> Option<Predefined> {
        *self.tables.builtins.found.entry(name).or_insert_with(|| {
            let name = &self.cx.names[name];
            let library = builtins::find(name).map(Predefined::Library);
            let intrinsic = || Intrinsic::from_str(name).ok().map(Predefined::Intrinsic);
            library.or_else(intrinsic).or_else(|| CompilerBuiltin::named(name).map(Predefined::Compiler))
        })
    }

    /// The built-in type of this name, if there is one. Reports it if it is switched off.
    pub fn builtin_type(&mut self, name: Symbol, span: Span) -> Option<Type> {
        let Predefined::Library(Entry::Type(builtin)) = self.predefined(name)? else { return None };
        if !self.require(builtin.requirement(), span, |sema| sema.quote(name)) {
            return Some(Type::ERROR);
        }
        let ty = self.library_type(builtin);
        self.warn_about_newer_type(name, ty, span);
        self.check_depth_image(name, ty, span);
        Some(ty)
    }

    pub(super) fn library_type(&mut self, builtin: builtins::BuiltinType) -> Type {
        let ty = self.tables.builtins.library.ty(builtin, &mut self.unit.types, &mut self.cx.names);
        if let Kind::Record(id) = self.kind(ty) {
            self.index_members(id);
        }
        ty
    }

    /// The built-in type of this name, if there is one and it is switched on.
    pub fn offered_type(&mut self, name: Symbol) -> Option<Type> {
        let Entry::Type(ty) = builtins::find(&self.cx.names[name])? else { return None };
        self.options.meets(ty.requirement()).then(|| self.library_type(ty))
    }

    /// Whether `name` is that of a built-in that is switched on. The `as_` functions are macros elsewhere, and do not count.
    pub fn is_offered_name(&mut self, name: Symbol) -> bool {
        match builtins::find(&self.cx.names[name]) {
            Some(Entry::Type(ty)) => self.options.meets(ty.requirement()),
            Some(Entry::Constant(constant)) => self.options.meets(constant.requirement()),
            Some(Entry::Function(function)) => self.is_offered(function),
            Some(Entry::Reinterpret(_)) | None => false,
        }
    }

    /// Whether nothing declares `name`, and no built-in has it.
    pub fn is_unknown(&mut self, name: Symbol) -> bool {
        self.tables.names.find(name).is_none() && self.predefined(name).is_none()
    }
}

/// Help for a name that is no misspelling, but a habit from elsewhere.
fn foreign_name_help(name: &str) -> Option<String> {
    if let Some(ty) = name.strip_prefix("make_").filter(|ty| builtins::is_type_name(ty)) {
        return Some(format!("write a vector literal: `({ty})(...)`"));
    }
    let help = match name {
        _ if name.starts_with("__builtin_") || name.starts_with("__opencl_atomic_") => {
            "clspir has only the common built-ins of other compilers"
        }
        _ if name.contains("_sat") && builtins::find(&name.replace("_sat", "")).is_some() => {
            "`_sat` applies only to conversions to integers"
        }
        _ => return None,
    };
    Some(help.to_owned())
}
