//! Conditional inclusion (C99 6.10.1), and the detection of include guards.

use super::directive::{Directive, nearest_directive};
use super::{Result, Session, rules};
use crate::base::Symbol;
use crate::lex::Token;
use crate::source::Span;

/// An `#if` whose `#endif` has not been read.
#[derive(Clone, Debug)]
pub struct Conditional {
    span: Span,
    else_span: Option<Span>,
    /// Whether a group has been taken, so that the remaining ones are skipped.
    is_taken: bool,
    /// Whether it lies within a skipped group.
    is_skipped: bool,
    /// The macro that it tests, while it may still turn out to be an include guard.
    guard: Option<Symbol>,
}

impl Session<'_> {
    /// Runs a conditional directive outside skipped groups, and skips the groups that it turns off.
    pub(super) fn conditional(&mut self, directive: Directive, span: Span) {
        if self.enter_group(directive, span) {
            return;
        }
        let (start, depth) = (self.pp.input.lexer.pos(), self.pp.conditionals.len());
        let end = loop {
            let Some(hash) = self.pp.input.lexer.skip_to_directive(self.cx) else { break self.pp.input.lexer.pos() };
            let name = self.line_token();
            let span = hash.to(name.span);
            match self.directive_named(name) {
                Some(Directive::If | Directive::Ifdef | Directive::Ifndef) => {
                    self.pp.conditionals.push(Conditional {
                        span,
                        else_span: None,
                        is_taken: true,
                        is_skipped: true,
                        guard: None,
                    });
                }
                Some(Directive::Endif) if self.pp.conditionals.len() > depth => _ = self.pp.conditionals.pop(),
                Some(
                    directive @ (Directive::Elif
                    | Directive::Elifdef
                    | Directive::Elifndef
                    | Directive::Else
                    | Directive::Endif),
                ) => {
                    if self.enter_group(directive, span) {
                        break hash.start;
                    }
                }
                Some(_) => {}
                None => self.check_skipped_name(name),
            }
            self.pp.input.lexer.skip_line(self.cx);
        };
        self.cx.sources.skipped.push(Span { start, end });
    }

    /// Reads one directive to the end of its line, and returns whether the group after it is compiled.
    fn enter_group(&mut self, directive: Directive, span: Span) -> bool {
        if matches!(directive, Directive::If | Directive::Ifdef | Directive::Ifndef) {
            let (is_true, undefined) = self.test(directive);
            let guard = undefined.filter(|_| span.start == self.pp.input.state.first_token);
            self.pp.conditionals.push(Conditional {
                span,
                else_span: None,
                is_taken: is_true,
                is_skipped: false,
                guard,
            });
            return is_true;
        }
        let name = match directive {
            Directive::Endif => "#endif",
            Directive::Else => "#else",
            _ => "#elif",
        };
        let Some(mut open) = self.pop_conditional() else {
            self.report(&rules::UNBALANCED_CONDITIONAL, span, format!("`{name}` without `#if`"));
            self.pp.input.lexer.skip_line(self.cx);
            return true;
        };
        if directive == Directive::Endif {
            self.end_of_directive();
            if let Some(guard) = open.guard {
                self.note_guard(guard, open.span);
            }
            return true;
        }
        if let Some(earlier) = open.else_span {
            self.report(&rules::UNBALANCED_CONDITIONAL, span, format!("`{name}` after `#else`"))
                .label(earlier, "the `#else` is here");
        }
        let is_true = if directive == Directive::Else {
            open.else_span = Some(span);
            if !open.is_skipped {
                self.end_of_directive();
            }
            !open.is_taken
        } else {
            if directive != Directive::Elif && !open.is_skipped {
                self.report(
                    &rules::LATER_DIRECTIVE,
                    span,
                    "`#elifdef` and `#elifndef` are C23 extensions, which older compilers reject",
                )
                .help("write `#elif defined(NAME)` or `#elif !defined(NAME)`");
            }
            !open.is_taken && self.test(directive).0
        };
        self.pp.input.lexer.skip_line(self.cx);
        self.pp.conditionals.push(Conditional { is_taken: open.is_taken || is_true, guard: None, ..open });
        is_true
    }

    /// Evaluates the directive's condition. Also returns the macro's name if it only tests that one is not defined.
    fn test(&mut self, directive: Directive) -> (bool, Option<Symbol>) {
        let outcome = match directive {
            Directive::Ifdef | Directive::Elifdef => self.test_name().map(|(is_defined, _)| (is_defined, None)),
            Directive::Ifndef | Directive::Elifndef => {
                self.test_name().map(|(is_defined, name)| (!is_defined, Some(name)))
            }
            _ => self.with_line(Self::condition),
        };
        outcome.inspect_err(|_| self.pp.input.lexer.skip_line(self.cx)).unwrap_or_default()
    }

    fn test_name(&mut self) -> Result<(bool, Symbol)> {
        let (name, span) = self.macro_name()?;
        self.end_of_directive();
        Ok((self.is_defined(name, span), name))
    }

    /// Takes the innermost conditional, if it was opened in this file.
    fn pop_conditional(&mut self) -> Option<Conditional> {
        let is_own = self.pp.conditionals.len() > self.pp.input.state.outer_conditionals;
        self.pp.conditionals.pop_if(|_| is_own)
    }

    /// Reports the conditionals that the file leaves open.
    pub(super) fn close_conditionals(&mut self) {
        while let Some(open) = self.pop_conditional() {
            let has_next_source = self.pp.input.depth() == 0 && !self.pp.input.is_in_last_source();
            let message = "unterminated conditional directive: missing `#endif`";
            let error = self.report(&rules::UNBALANCED_CONDITIONAL, open.span, message);
            if has_next_source {
                error.note("clspir does not support a conditional that ends in a later source of the program");
            }
        }
    }

    /// Warns about a misspelled `#elif`, `#else` or `#endif`, which fails to end the skipped group.
    fn check_skipped_name(&mut self, name: Token) {
        if let Some(meant @ ("elif" | "else" | "endif")) = nearest_directive(self.spelling(name)) {
            let message = format!("unknown directive `#{}` in a skipped group", self.spelling(name));
            self.report(&rules::UNKNOWN_SKIPPED_DIRECTIVE, name.span, message)
                .suggest(format!("did you mean `#{meant}`?"), [(name.span, meant.to_string())]);
        }
    }
}
