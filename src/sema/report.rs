//! How the checker words and places its diagnostics.

use strum::VariantNames;

use super::{MAX_DEPTH, Sema, rules};
use crate::base::{Symbol, nearest};
use crate::diagnostic::{Class, Diagnostic, Rule};
use crate::hir::{ExprId, Intrinsic};
use crate::source::Span;
use crate::target::Requirement;
use crate::types::Type;
use crate::{builtins, syntax};

/// After this many unknown names no more spellings are suggested, which keeps the work linear.
const MAX_SUGGESTIONS: u32 = 100;

impl Sema<'_> {
    /// Reports a diagnostic, unless it probably follows from a syntax error.
    #[cold]
    pub(super) fn report(&mut self, rule: &'static Rule, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.submit(Diagnostic::new(rule, span, message))
    }

    pub(super) fn submit(&mut self, diagnostic: Diagnostic) -> &mut Diagnostic {
        let (is_warning, span) = (!matches!(diagnostic.rule.class, Class::Error | Class::Strict), diagnostic.span);
        self.frame.body.has_errors |= !is_warning;
        self.reports += 1;
        if self.cx.diagnostics.is_stopped() || (self.ast.repaired && (is_warning || self.is_near_repair(span))) {
            return self.muted.insert(Box::new(diagnostic));
        }
        self.cx.diagnostics.push(diagnostic)
    }

    /// Reports an error in an expression, and returns the node that stands for the expression.
    #[cold]
    pub(super) fn reject(&mut self, rule: &'static Rule, span: Span, message: impl Into<String>) -> ExprId {
        self.report(rule, span, message);
        self.invalid(span)
    }

    /// Reports an error in a type, and returns the type that stands for it.
    #[cold]
    pub(super) fn reject_type(&mut self, rule: &'static Rule, span: Span, message: impl Into<String>) -> Type {
        self.report(rule, span, message);
        Type::ERROR
    }

    fn is_near_repair(&self, span: Span) -> bool {
        let sources = &self.cx.sources;
        let lines = |span| {
            let range = sources.locate(span)?;
            let line = |offset| sources[range.file].line_index(offset);
            Some((range.file, line(range.bytes.start), line(range.bytes.end)))
        };
        let Some((file, first, last)) = lines(span) else { return false };
        let mut repairs = self.ast.repairs.iter().filter_map(|&repair| lines(repair));
        repairs.any(|(other, start, end)| file == other && first <= end && start <= last)
    }

    #[cold]
    pub(super) fn too_deep(&mut self, span: Span) {
        if !self.cx.diagnostics.is_stopped() {
            let message = format!("this is nested more than {MAX_DEPTH} levels deep");
            let error = self.cx.diagnostics.stop(&rules::OVER_LIMIT, span, message);
            error.help("each operator of a chain and each `else if` is one level; split the statement");
        }
    }

    /// Whether the options allow something. If not, says what `what` needs.
    #[inline]
    pub(super) fn require(&mut self, requirement: Requirement, span: Span, what: impl FnOnce(&Self) -> String) -> bool {
        self.frame.body.needs = self.frame.body.needs.and(requirement);
        let is_met = self.options.meets(requirement);
        if !is_met && self.options.allows(requirement) {
            self.warn_about_vendor_extension(requirement, &what(self), span);
            return true;
        }
        if !is_met {
            let (what, lack) = (what(self), self.options.lack(requirement));
            self.report(&rules::UNSUPPORTED, span, format!("{what} needs {}", lack.needs)).help(lack.help);
        }
        is_met
    }

    /// Whether `half` values may be used here. If not, says what `what` needs.
    pub(super) fn require_half(&mut self, span: Span, what: &str) -> bool {
        if self.pragmas_at(span).half_enabled && self.options.meets(Requirement::HALF) {
            return true;
        }
        let help = if self.options.meets(Requirement::HALF) {
            "put `#pragma OPENCL EXTENSION cl_khr_fp16 : enable` before this".to_owned()
        } else {
            self.options.lack(Requirement::HALF).help
        };
        let error = self.report(&rules::HALF_VALUE, span, format!("{what} needs `cl_khr_fp16` to be enabled"));
        error.note("without it, `half` is only a storage format for `vload_half` and `vstore_half`").help(help);
        false
    }

    /// Whether a syntax error may have kept `name` from being declared, or repair made it up.
    pub(super) fn may_be_dropped(&self, name: Symbol) -> bool {
        self.ast.dropped_names.binary_search(&name).is_ok()
            || self.tables.dropped.contains(&name)
            || self.cx.names[name].is_empty()
    }

    /// Whether to report an undeclared name, which is done once in an item.
    pub(super) fn is_newly_unknown(&mut self, name: Symbol) -> bool {
        self.frame.body.has_errors = true;
        !self.may_be_dropped(name) && self.unknown.insert(name)
    }

    /// A type in backticks, as the user writes it.
    pub(super) fn show(&self, ty: Type) -> String {
        format!("`{}`", self.types().display(ty, &self.cx.names))
    }

    /// The type of an expression's value, in backticks.
    pub(super) fn show_type_of(&self, id: ExprId) -> String {
        self.show(self.ty(id).unqualified())
    }

    /// A name in backticks.
    pub(super) fn quote(&self, name: Symbol) -> String {
        format!("`{}`", &self.cx.names[name])
    }

    /// Counts one search for a spelling, unless there have been too many.
    pub(super) fn spend_suggestion(&mut self) -> Option<()> {
        self.tables.suggestions += 1;
        (self.tables.suggestions <= MAX_SUGGESTIONS).then_some(())
    }

    /// The declared or built-in name that is most like `name`, among the types or among the others.
    pub(super) fn similar_name(&mut self, name: Symbol, is_type: bool) -> Option<String> {
        self.spend_suggestion()?;
        let names = &self.cx.names;
        let declared =
            self.tables.names.iter().filter(|binding| matches!(binding.meaning, super::Entity::Typedef(_)) == is_type);
        let mut candidates: Vec<&str> = declared.map(|binding| &names[binding.name]).collect();
        candidates.extend(
            builtins::names().filter(|name| builtins::is_type_name(name) == is_type).map(|name| -> &str { name }),
        );
        if is_type {
            candidates.extend(syntax::keywords());
        } else {
            candidates.extend(Intrinsic::VARIANTS);
            candidates.extend(self.options.predefined_macro_names());
        }
        nearest(&names[name], candidates).map(str::to_owned)
    }
}

/// Offers `spelling` for the word at `span`.
pub(super) fn suggest_spelling(diagnostic: &mut Diagnostic, span: Span, spelling: Option<String>) {
    if let Some(spelling) = spelling {
        diagnostic.suggest(format!("did you mean `{spelling}`?"), [(span, spelling)]);
    }
}

/// Two insertions, one on each side of an expression.
pub(super) type Wrapping = [(Span, String); 2];

/// The edits that put `before` and `after` around `span`.
pub(super) fn wrap(span: Span, before: impl Into<String>, after: &str) -> Wrapping {
    [(span.before(), before.into()), (span.after(), after.to_owned())]
}

/// "1 lane", "2 lanes".
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
