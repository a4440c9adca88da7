//! Declarations: specifiers and declarators give a type, and then the name is bound by its kind.

mod attributes;
mod declarator;
mod function;
mod kernel;
mod specifiers;
mod tag;
mod variable;

pub use self::attributes::Attributes;
use self::declarator::{Declared, Parameters};
use self::specifiers::Specifiers;
use super::{Entity, Sema, rules, warnings};
use crate::base::Symbol;
use crate::hir::{BinaryOp, Linkage};
use crate::source::Span;
use crate::syntax::ast::{self, Declaration, DeclarationId, Modifier, Word};
use crate::types::{Kind, Type};

impl Sema<'_> {
    pub(super) fn declaration(&mut self, id: DeclarationId) {
        let (specifiers, declarators, span) = match self.ast.declarations[id] {
            Declaration::Names { specifiers, declarators, span } => (specifiers, declarators, span),
            Declaration::StaticAssert { condition, message, span } => {
                return self.static_assert(condition, message, span);
            }
        };
        let specifiers = self.specifiers(specifiers, span, declarators.is_empty());
        if declarators.is_empty() && !specifiers.has_tag && !specifiers.ty.is_error() {
            self.report(&warnings::MISSING_DECLARATIONS, span, "this declaration declares nothing");
        }
        for entry in &self.ast.init_declarators[declarators] {
            let mut declared = self.declarator(&specifiers, entry.declarator);
            self.attributes(entry.attributes, &mut declared.attributes);
            self.apply_type_attributes(&mut declared);
            let Some(name) = declared.name else { continue };
            let is_typedef = specifiers.storage() == Some(Modifier::Typedef);
            let is_function = matches!(self.kind(declared.ty), Kind::Function(_)) && !is_typedef;
            if !is_function {
                self.refuse_function_specifiers(&specifiers, &declared.attributes);
            }
            if is_typedef {
                self.typedef(name, &declared);
            } else if is_function {
                self.function(name, &specifiers, &declared, false);
            } else {
                self.variable(name, &specifiers, &declared, entry.value);
                continue;
            }
            if entry.value.is_some() {
                self.report(&rules::INVALID_INITIALIZER, name.span, "only a variable can have an initialiser");
            }
        }
    }

    /// With an unknown `T`, `T *name` and `T *name = value` parse as expressions. Reports one if `id` is such.
    pub(super) fn declaration_of_unknown_type(&mut self, id: ast::ExprId) -> bool {
        let product = match self.ast.exprs[id].kind {
            ast::ExprKind::Assign { op: None, left, .. } => left,
            _ => id,
        };
        let ast::ExprKind::Binary { op: BinaryOp::Mul, left, right, .. } = self.ast.exprs[product].kind else {
            return false;
        };
        let (left, right) = (self.ast.exprs[left], self.ast.exprs[right]);
        let (ast::ExprKind::Name(ty), ast::ExprKind::Name(name)) = (left.kind, right.kind) else { return false };
        let is_unknown = self.is_unknown(ty);
        if is_unknown {
            self.unknown_type(ty, left.span);
            self.bind_invalid(name, right.span);
        }
        is_unknown
    }

    fn static_assert(&mut self, condition: ast::ExprId, message: Option<ast::ExprId>, span: Span) {
        if self.integer_constant(condition, "the condition of a static assertion") == Some(0) {
            let reason = message.map(|message| self.string_text(message)).filter(|reason| !reason.is_empty());
            self.report(&rules::STATIC_ASSERTION, span, "static assertion failed").notes.extend(reason);
        }
    }

    fn typedef(&mut self, name: Word, declared: &Declared) {
        let ty = declared.ty;
        let previous = match self.tables.names.find_here(name.symbol) {
            Some(old) => Some((old.meaning, old.span)),
            None if self.at_program_scope() => {
                self.offered_type(name.symbol).map(|old| (Entity::Typedef(old), Span::NONE))
            }
            None => None,
        };
        match previous {
            Some((Entity::Typedef(old), span)) if !old.is_error() && !ty.is_error() => {
                if self.types().canonical(old) != self.types().canonical(ty) {
                    let (new, old) =
                        (self.show(ty), self.show(self.types().typedef_of(old).map_or(old, |alias| alias.target)));
                    let message =
                        format!("{} is already a name for {old}, and cannot also name {new}", self.quote(name.symbol));
                    self.report(&rules::REDEFINITION, name.span, message).label(span, "first defined here");
                } else if let Some(align) = declared.attributes.aligned {
                    let alias = self.unit.types.typedef(name.symbol, ty, Some(align));
                    self.bind(name.symbol, Entity::Typedef(alias), name.span);
                }
                return;
            }
            Some((Entity::Typedef(_), _)) => {}
            _ if self.is_fresh(name) => {}
            _ => return,
        }
        self.warn_about_reserved_name(name);
        let types = &mut self.unit.types;
        match types.kind(ty) {
            Kind::Record(id) => _ = types.records[id].name.get_or_insert(name.symbol),
            Kind::Enum(id) => _ = types.enums[id].name.get_or_insert(name.symbol),
            _ => {}
        }
        let alias = types.typedef(name.symbol, ty, declared.attributes.aligned);
        self.bind(name.symbol, Entity::Typedef(alias), name.span);
    }

    /// Whether `name` is new in this scope, where built-ins count as declared at program scope. Reports it if not.
    fn is_fresh(&mut self, name: Word) -> bool {
        let previous = match self.tables.names.find_here(name.symbol) {
            Some(old) => (!matches!(old.meaning, Entity::Invalid)).then_some(old.span),
            None => (self.at_program_scope() && self.is_offered_name(name.symbol)).then_some(Span::NONE),
        };
        previous.map(|span| self.redefinition(name, span)).is_none()
    }

    fn redefinition(&mut self, name: Word, previous: Span) {
        let place = if previous == Span::NONE { "the name of a built-in" } else { "defined in this scope" };
        let message = format!("{} is already {place}", self.quote(name.symbol));
        self.report(&rules::REDEFINITION, name.span, message).label(previous, "first defined here");
    }

    fn conflict(&mut self, name: Word, new: Type, old: Type, previous: Span) {
        let message = format!("{} is declared again with another type", self.quote(name.symbol));
        let (new, old) = (format!("here it is {}", self.show(new)), format!("here it is {}", self.show(old)));
        self.report(&rules::CONFLICTING_DECLARATION, name.span, message).caption(new).label(previous, old);
    }

    fn static_after_external(&mut self, name: Word, previous: Span) {
        let message = format!("{} is `static` in only one of its declarations", self.quote(name.symbol));
        self.report(&rules::CONFLICTING_DECLARATION, name.span, message).label(previous, "the other is here");
    }

    fn refuse_function_specifiers(&mut self, specifiers: &Specifiers, attributes: &Attributes) {
        for (keyword, span) in [("inline", specifiers.inline), ("kernel", specifiers.kernel)] {
            if let Some(span) = span {
                self.report(&rules::INVALID_SPECIFIER, span, format!("`{keyword}` applies only to functions"));
            }
        }
        self.refuse_kernel_attributes(attributes);
    }

    fn bind_invalid(&mut self, name: Symbol, span: Span) {
        self.bind(name, Entity::Invalid, span);
    }

    /// The checks that need the whole program.
    pub(super) fn end_of_program(&mut self) {
        for id in self.unit.globals.ids() {
            // Its struct may have been defined after it.
            let global = &mut self.unit.globals[id];
            global.align = global.align.max(self.unit.types.align(global.ty));
            let global = &self.unit.globals[id];
            if global.is_defined && !global.ty.is_error() && self.types().layout(global.ty).is_none() {
                let (span, message) = (global.span, format!("the size of {} is never given", self.quote(global.name)));
                self.report(&rules::INCOMPLETE_TYPE, span, message);
            }
        }
        for id in self.unit.functions.ids() {
            let function = &self.unit.functions[id];
            if function.linkage != Linkage::External {
                self.warn_about_private_function(id);
            }
        }
        self.warn_about_unused_globals();
    }
}
