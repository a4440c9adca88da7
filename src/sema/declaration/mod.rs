//! Declarations (C99 6.7). The specifiers and each declarator give a type, which decides what the name declares.

mod attributes;
mod declarator;
mod function;
mod kernel;
mod qualifiers;
mod specifiers;
mod static_variable;
mod tag;
mod variable;

pub use self::attributes::Attributes;
use self::declarator::{Declared, Parameters};
use self::specifiers::Specifiers;
use super::{Entity, Sema, rules, warnings};
use crate::base::Symbol;
use crate::hir::BinaryOp;
use crate::source::Span;
use crate::syntax::ast::{self, Declaration, DeclarationId, Ident, Modifier};
use crate::types::{Kind, Type};

impl Sema<'_> {
    pub fn declaration(&mut self, id: DeclarationId) {
        let (specifiers, declarators, span) = match self.ast.declarations[id] {
            Declaration::Names { specifiers, declarators, span } => (specifiers, declarators, span),
            Declaration::StaticAssert { condition, message, span } => {
                return self.static_assertion(condition, message, span);
            }
        };
        let specifiers = self.specifiers(specifiers, span, declarators.is_empty());
        if declarators.is_empty() && !specifiers.has_tag && !specifiers.ty.is_error() {
            self.report(&warnings::MISSING_DECLARATIONS, span, "declaration declares nothing");
        }
        for entry in &self.ast.init_declarators[declarators] {
            let declared = self.attributed_declarator(&specifiers, entry.declarator, entry.attributes);
            let Some(name) = declared.name else { continue };
            if specifiers.storage() == Some(Modifier::Typedef) {
                self.forbid_function_specifiers(&specifiers, &declared.attributes);
                self.typedef(name, &declared);
            } else if let Kind::Function(signature) = self.kind(declared.ty) {
                self.function(name, signature, &specifiers, &declared, false);
            } else {
                self.forbid_function_specifiers(&specifiers, &declared.attributes);
                self.variable(name, &specifiers, &declared, entry.value);
                continue;
            }
            if entry.value.is_some() {
                let message =
                    format!("{} is not a variable, so it cannot have an initializer", self.quote(name.symbol));
                self.report(&rules::INVALID_INITIALIZER, name.span, message);
            }
        }
    }

    /// If `T` is undeclared, `T *name` and `T *name = value` parse as expressions. Reports `T` and returns true if the
    /// expression statement `id` has that form.
    pub fn recover_pointer_declaration(&mut self, id: ast::ExprId) -> bool {
        let product = match self.ast.exprs[id].kind {
            ast::ExprKind::Assign { op: None, left, .. } => left,
            _ => id,
        };
        let ast::ExprKind::Binary { op: BinaryOp::Mul, left, right, .. } = self.ast.exprs[product].kind else {
            return false;
        };
        let (left, right) = (self.ast.exprs[left], self.ast.exprs[right]);
        let (ast::ExprKind::Name(ty), ast::ExprKind::Name(name)) = (left.kind, right.kind) else { return false };
        let is_undeclared = self.scopes.lookup(ty).is_none() && self.builtins.lookup(ty, self.names).is_none();
        if is_undeclared {
            self.unknown_type(Ident { symbol: ty, span: left.span });
            self.declare(Ident { symbol: name, span: right.span }, Entity::Invalid);
        }
        is_undeclared
    }

    /// C11 6.7.10.
    fn static_assertion(&mut self, condition: ast::ExprId, message: Option<ast::ExprId>, span: Span) {
        if self.integer_constant(condition, "the condition of a static assertion") == Some(0) {
            let reason = message.map(|message| self.string_text(message)).filter(|reason| !reason.is_empty());
            self.report(&rules::STATIC_ASSERTION, span, "static assertion failed").notes.extend(reason);
        }
    }

    /// C99 6.7.7. As in C11 6.7, a typedef may be repeated with the same type.
    fn typedef(&mut self, name: Ident, declared: &Declared) {
        let (ty, aligned) = (declared.ty, declared.attributes.aligned);
        let previous = match self.scopes.ordinary.find_in_current_scope(name.symbol) {
            Some(old) if let Entity::Typedef(ty) = old.meaning => Some((ty, old.name.span)),
            None if self.scopes.is_program_scope() => self.available_type(name.symbol).map(|ty| (ty, Span::NONE)),
            _ => None,
        };
        match previous {
            None if !self.require_new_name(name) => return,
            None => self.warnings().reserved_type_name(name),
            Some((old, _)) if old.is_error() || ty.is_error() => {}
            Some((old, span)) if self.types().canonical(old) != self.types().canonical(ty) => {
                let old = self.types().typedef_of(old).map_or(old, |typedef| typedef.target);
                let (quoted, new, old) = (self.quote(name.symbol), self.show(ty), self.show(old));
                let message = format!("redefinition of the typedef {quoted} as {new}; it is already {old}");
                self.report(&rules::REDEFINITION, name.span, message).label(span, "previous definition");
                return;
            }
            Some(_) if aligned.is_none() => return,
            Some(_) => {}
        }
        let types = &mut self.unit.types;
        // An untagged struct, union or enum goes by the name of its first typedef.
        match types.kind(ty) {
            Kind::Record(id) => _ = types.records[id].name.get_or_insert(name.symbol),
            Kind::Enum(id) => _ = types.enums[id].name.get_or_insert(name.symbol),
            _ => {}
        }
        let typedef = types.typedef(name.symbol, ty, aligned);
        self.declare(name, Entity::Typedef(typedef));
    }

    /// Whether `name` is not yet declared in this scope (C99 6.7). Reports it if it is. The built-ins count as declared
    /// at program scope.
    fn require_new_name(&mut self, name: Ident) -> bool {
        let previous = match self.scopes.ordinary.find_in_current_scope(name.symbol) {
            Some(old) if !matches!(old.meaning, Entity::Invalid) => old.name.span,
            None if self.scopes.is_program_scope() && self.is_available_builtin(name.symbol) => Span::NONE,
            _ => return true,
        };
        self.redefinition(name, previous);
        false
    }

    /// `previous` is [`Span::NONE`] for a built-in.
    fn redefinition(&mut self, name: Ident, previous: Span) {
        let built_in = if previous == Span::NONE { "the built-in " } else { "" };
        let message = format!("redefinition of {built_in}{}", self.quote(name.symbol));
        self.report(&rules::REDEFINITION, name.span, message).label(previous, "previous definition");
    }

    /// C99 6.2.7: all declarations of an object or function have compatible types.
    fn conflicting_types(&mut self, name: Ident, new: Type, old: Type, previous: Span) {
        let message = format!("conflicting types for {}", self.quote(name.symbol));
        let caption = format!("declared here as {}", self.show(new));
        let label = format!("previously declared as {}", self.show(old));
        self.report(&rules::CONFLICTING_DECLARATION, name.span, message).caption(caption).label(previous, label);
    }

    /// Two declarations of which only one has `keyword`.
    fn conflicting_keyword(&mut self, name: Ident, keyword: &str, previous: Span) {
        let message = format!("{} is declared both with and without `{keyword}`", self.quote(name.symbol));
        self.report(&rules::CONFLICTING_DECLARATION, name.span, message).label(previous, "previous declaration");
    }

    /// Whether two declarations agree on their symbol. Reports it if not.
    fn check_asm_labels(&mut self, name: Ident, new: Option<Symbol>, old: Option<Symbol>, previous: Span) -> bool {
        let differ = new.zip(old).is_some_and(|(new, old)| new != old);
        if differ {
            let message = format!("{} is declared with two different `asm` labels", self.quote(name.symbol));
            self.report(&rules::CONFLICTING_DECLARATION, name.span, message).label(previous, "previous declaration");
        }
        !differ
    }

    /// For the declaration of anything but a function (C99 6.7.4, OpenCL C 6.9).
    fn forbid_function_specifiers(&mut self, specifiers: &Specifiers, attributes: &Attributes) {
        for (keyword, span) in [("inline", specifiers.inline), ("kernel", specifiers.kernel)] {
            if let Some(span) = span {
                self.report(&rules::INVALID_SPECIFIER, span, format!("`{keyword}` is allowed only on functions"));
            }
        }
        self.forbid_kernel_attributes(attributes);
    }

    /// The checks that need all external declarations.
    pub fn end_of_translation_unit(&mut self) {
        for id in self.unit.globals.ids() {
            self.complete_tentative_definition(id);
        }
        self.warnings().unused_and_undefined();
    }
}
