//! What many rules share: reporting an error, wording a type, and requiring a complete type.

use strum::VariantNames;

use super::{Entity, Sema, rules};
use crate::base::Symbol;
use crate::diagnostic::{Diagnostic, Rule};
use crate::hir::{ExprId, Intrinsic};
use crate::source::Span;
use crate::types::{Kind, Type};
use crate::{builtins, syntax};

impl Sema<'_> {
    pub fn report(&mut self, rule: &'static Rule, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.reporter.report(rule, span, message)
    }

    /// Reports an error in an expression, and returns the node that stands for the expression.
    pub fn reject(&mut self, rule: &'static Rule, span: Span, message: impl Into<String>) -> ExprId {
        self.report(rule, span, message);
        self.error_expr(span)
    }

    /// Reports an error in a type, and returns the type that stands for it.
    pub fn reject_type(&mut self, rule: &'static Rule, span: Span, message: impl Into<String>) -> Type {
        self.report(rule, span, message);
        Type::ERROR
    }

    /// Whether `ty` is a complete type (C99 6.2.5). If not, reports "`context` the incomplete type `ty`".
    #[inline]
    pub fn require_complete(&mut self, ty: Type, span: Span, context: &str) -> bool {
        let is_complete =
            matches!(self.kind(ty), Kind::Scalar(_) | Kind::Vector(..)) || self.types().layout(ty).is_some();
        if !is_complete {
            self.report_incomplete(ty, span, context);
        }
        is_complete
    }

    #[cold]
    fn report_incomplete(&mut self, ty: Type, span: Span, context: &str) {
        let declaration = self.types().record(ty).map_or(Span::NONE, |record| record.span);
        let message = format!("{context} the incomplete type {}", self.show(ty.unqualified()));
        self.report(&rules::INCOMPLETE_TYPE, span, message).label(declaration, "declared here, but not yet defined");
    }

    /// A type in backticks, as the user writes it.
    pub fn show(&self, ty: Type) -> String {
        format!("`{}`", self.types().display(ty, self.names))
    }

    /// The type of an expression's value, in backticks.
    pub fn show_type_of(&self, id: ExprId) -> String {
        self.show(self.ty(id).unqualified())
    }

    /// A name in backticks.
    pub fn quote(&self, name: Symbol) -> String {
        format!("`{}`", &self.names[name])
    }

    /// The declared or built-in name that is most like `name`, among type names or among the other identifiers.
    pub fn similar_identifier(&mut self, name: Symbol, is_type: bool) -> Option<String> {
        let names = &*self.names;
        let declared = self.scopes.ordinary.iter().filter(|it| matches!(it.meaning, Entity::Typedef(_)) == is_type);
        let declared = declared.map(|binding| &names[binding.name.symbol]);
        let library = builtins::names().filter(|name| builtins::is_type_name(name) == is_type);
        let others: Vec<&str> = if is_type {
            syntax::keywords().to_vec()
        } else {
            Intrinsic::VARIANTS
                .iter()
                .copied()
                .chain(self.options.predefined_macro_names().map(|name| -> &str { name }))
                .collect()
        };
        self.reporter.similar_name(&names[name], declared.chain(library.map(|name| -> &str { name })).chain(others))
    }
}
