//! Passes diagnostics on, except those that probably follow from an earlier error.

use rustc_hash::FxHashSet;

use super::{MAX_DEPTH, rules};
use crate::base::{Interner, Symbol, nearest};
use crate::diagnostic::{Class, Diagnostic, Diagnostics, Rule};
use crate::source::{SourceMap, Span};
use crate::syntax::ast::Ast;

/// Each search for a similar name visits every name, so a limit on their number keeps the time linear.
const MAX_SPELLING_SEARCHES: u32 = 100;

/// What error recovery remembers from one external declaration to the next.
#[derive(Clone, Default)]
pub struct Recovery {
    /// The names whose declarations at program scope may have been lost to a syntax error.
    dropped_names: FxHashSet<Symbol>,
    spelling_searches: u32,
}

impl Recovery {
    pub fn drop_at_program_scope(&mut self, names: &[Symbol]) {
        self.dropped_names.extend(names);
    }
}

/// Reports the diagnostics of one external declaration.
pub struct Reporter<'a> {
    diagnostics: &'a mut Diagnostics,
    sources: &'a SourceMap,
    ast: &'a Ast,
    recovery: &'a mut Recovery,
    count: u32,
    has_errors: bool,
    undeclared: FxHashSet<Symbol>,
    /// The last diagnostic that was left out, kept so that its caller can still add notes to it.
    discarded: Option<Box<Diagnostic>>,
}

impl<'a> Reporter<'a> {
    pub fn new(
        diagnostics: &'a mut Diagnostics,
        sources: &'a SourceMap,
        ast: &'a Ast,
        recovery: &'a mut Recovery,
    ) -> Self {
        let undeclared = FxHashSet::default();
        Self { diagnostics, sources, ast, recovery, count: 0, has_errors: false, undeclared, discarded: None }
    }

    #[cold]
    pub fn report(&mut self, rule: &'static Rule, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.submit(Diagnostic::new(rule, span, message))
    }

    /// After a syntax error, warnings are left out, and so are errors on the lines that the parser repaired.
    pub fn submit(&mut self, diagnostic: Diagnostic) -> &mut Diagnostic {
        let is_error = matches!(diagnostic.rule.class, Class::Error | Class::Strict);
        self.has_errors |= is_error;
        self.count += 1;
        let follows_syntax_error = self.ast.repaired && (!is_error || self.overlaps_repair(diagnostic.span));
        if follows_syntax_error || self.diagnostics.is_stopped() {
            return self.discarded.insert(Box::new(diagnostic));
        }
        self.diagnostics.push(diagnostic)
    }

    fn overlaps_repair(&self, span: Span) -> bool {
        let lines = |span| {
            let range = self.sources.locate(span)?;
            let line = |offset| self.sources[range.file].line_index(offset);
            Some((range.file, line(range.bytes.start), line(range.bytes.end)))
        };
        let Some((file, first, last)) = lines(span) else { return false };
        let mut repairs = self.ast.repairs.iter().filter_map(|&repair| lines(repair));
        repairs.any(|(other, start, end)| file == other && first <= end && start <= last)
    }

    /// Stops the compilation.
    #[cold]
    pub fn nesting_limit(&mut self, span: Span) {
        self.has_errors = true;
        if !self.diagnostics.is_stopped() {
            let message = format!("expressions and statements are nested more than {MAX_DEPTH} levels deep");
            let error = self.diagnostics.stop(&rules::LIMIT_EXCEEDED, span, message);
            error.help("each operator of a chain and each `else if` is one level; split the statement");
        }
    }

    /// How many diagnostics this external declaration has had, shown or not.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// Whether this external declaration has had an error, shown or not, so that parts of its tree may be missing.
    pub fn has_errors(&self) -> bool {
        self.has_errors
    }

    /// For an error that the parser has reported.
    pub fn set_has_errors(&mut self) {
        self.has_errors = true;
    }

    pub fn unit_has_errors(&self) -> bool {
        self.diagnostics.errors() > 0
    }

    pub fn is_enabled(&self, rule: &Rule) -> bool {
        self.diagnostics.wants(rule)
    }

    /// Whether a syntax error may have hidden the declaration of `name`, or the parser inserted it as a placeholder.
    pub fn may_be_dropped(&self, name: Symbol, names: &Interner) -> bool {
        self.ast.dropped_names.binary_search(&name).is_ok()
            || self.recovery.dropped_names.contains(&name)
            || names[name].is_empty()
    }

    /// Notes an undeclared name, and returns whether to report it. That is done once in an external declaration.
    pub fn should_report_undeclared(&mut self, name: Symbol, names: &Interner) -> bool {
        self.has_errors = true;
        !self.may_be_dropped(name, names) && self.undeclared.insert(name)
    }

    /// The candidate of which `name` is probably a misspelling.
    pub fn similar_name<'n>(&mut self, name: &str, candidates: impl Iterator<Item = &'n str>) -> Option<String> {
        if self.recovery.spelling_searches == MAX_SPELLING_SEARCHES {
            return None;
        }
        self.recovery.spelling_searches += 1;
        nearest(name, candidates).map(str::to_owned)
    }
}

/// Offers `spelling` in place of the identifier at `span`.
pub fn suggest_spelling(diagnostic: &mut Diagnostic, span: Span, spelling: Option<String>) {
    if let Some(spelling) = spelling {
        diagnostic.suggest(format!("did you mean `{spelling}`?"), [(span, spelling)]);
    }
}

/// Two insertions, one on each side of an expression.
pub type Wrapping = [(Span, String); 2];

/// The edits that put `before` and `after` around `span`.
pub fn wrap(span: Span, before: impl Into<String>, after: &str) -> Wrapping {
    [(span.before(), before.into()), (span.after(), after.to_owned())]
}
