//! Chooses among the groups from `#if` to `#endif`, and notices include guards.

use super::directive::{Directive, nearest_directive};
use super::{Result, Run, rules};
use crate::base::Symbol;
use crate::lex::Token;
use crate::source::Span;

/// An `#if` whose `#endif` is still to come.
#[derive(Clone, Debug)]
pub struct Conditional {
    span: Span,
    else_span: Option<Span>,
    /// Whether no later group can be chosen.
    is_decided: bool,
    /// Whether it lies in skipped text.
    is_skipped: bool,
    /// The macro whose absence it tests, while it may still turn out to wrap its whole file.
    guard: Option<Symbol>,
}

impl Run<'_> {
    /// Carries out a conditional directive in compiled text, and skips what that turns off.
    pub(super) fn conditional(&mut self, directive: Directive, span: Span) {
        if self.switch(directive, span) {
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
                        is_decided: true,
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
                    if self.switch(directive, span) {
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

    /// Reads one directive to the end of its line, and tells whether the text after it is compiled.
    fn switch(&mut self, directive: Directive, span: Span) -> bool {
        if matches!(directive, Directive::If | Directive::Ifdef | Directive::Ifndef) {
            let (holds, absent) = self.test(directive);
            let guard = absent.filter(|_| span.start == self.pp.input.reader.first_token);
            self.pp.conditionals.push(Conditional {
                span,
                else_span: None,
                is_decided: holds,
                is_skipped: false,
                guard,
            });
            return holds;
        }
        let name = match directive {
            Directive::Endif => "#endif",
            Directive::Else => "#else",
            _ => "#elif",
        };
        let Some(mut open) = self.pop_conditional() else {
            self.report(&rules::UNBALANCED_CONDITIONAL, span, format!("this `{name}` has no `#if`"));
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
            self.report(&rules::UNBALANCED_CONDITIONAL, span, format!("this `{name}` comes after the `#else`"))
                .label(earlier, "the last group starts here");
        }
        let holds = if directive == Directive::Else {
            open.else_span = Some(span);
            if !open.is_skipped {
                self.end_of_directive();
            }
            !open.is_decided
        } else {
            if directive != Directive::Elif && !open.is_skipped {
                self.report(
                    &rules::LATER_DIRECTIVE,
                    span,
                    "this directive comes from C23, and older compilers refuse it",
                )
                .help("write `#elif defined(NAME)` or `#elif !defined(NAME)`");
            }
            !open.is_decided && self.test(directive).0
        };
        self.pp.input.lexer.skip_line(self.cx);
        self.pp.conditionals.push(Conditional { is_decided: open.is_decided || holds, guard: None, ..open });
        holds
    }

    /// Whether the directive's condition holds, and the macro if it only says that one is not defined.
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
        let is_own = self.pp.conditionals.len() > self.pp.input.reader.outer_conditionals;
        self.pp.conditionals.pop_if(|_| is_own)
    }

    /// Reports the conditionals that the file leaves open.
    pub(super) fn close_conditionals(&mut self) {
        while let Some(open) = self.pop_conditional() {
            self.report(&rules::UNBALANCED_CONDITIONAL, open.span, "this conditional has no `#endif`");
        }
    }

    /// Warns of a misspelt `#elif`, `#else` or `#endif`, which fails to end the skipping.
    fn check_skipped_name(&mut self, name: Token) {
        if let Some(meant @ ("elif" | "else" | "endif")) = nearest_directive(self.spelling(name)) {
            let message = format!("unknown directive `#{}` in skipped text", self.spelling(name));
            self.report(&rules::UNKNOWN_SKIPPED_DIRECTIVE, name.span, message)
                .suggest(format!("did you mean `#{meant}`?"), [(name.span, meant.to_string())]);
        }
    }
}
