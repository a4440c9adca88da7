//! Turns a repair into a diagnostic.

use super::Edit;
use super::layout::line_position;
use crate::context::Context;
use crate::diagnostic::Diagnostic;
use crate::source::{FileRange, SourceLoc, Span};
use crate::syntax::ast::Modifier;
use crate::syntax::terminal::Terminal;
use crate::syntax::{Parser, rules};

const UNDEFINED_MACRO: &str = "if it is a macro, an `#include` or a `-D` option is missing";

/// The text of a terminal that repair inserts, or else what kind of thing it stands for.
fn spelling(terminal: Terminal) -> Result<&'static str, &'static str> {
    use Terminal::*;
    Ok(match terminal {
        OpenParen => "(",
        CloseParen => ")",
        OpenBracket => "[",
        CloseBracket => "]",
        OpenBrace => "{",
        CloseBrace => "}",
        Semicolon => ";",
        Comma => ",",
        Colon => ":",
        Question => "?",
        Equal => "=",
        Record(_) => "struct",
        If => "if",
        For => "for",
        Case => "case",
        While => "while",
        Name(_) => return Err("a name"),
        TypeName(_) => return Err("a type"),
        String(_) => return Err("a string"),
        Sign(_) => return Err("an operator"),
        EndOfPragma => return Err("the end of the pragma"),
        _ => return Err("an expression"),
    })
}

fn describe(terminal: Terminal) -> String {
    spelling(terminal).map_or_else(str::to_owned, |text| format!("`{text}`"))
}

impl Parser {
    /// Reports the error at `error`, where the automaton is. After panic mode, only the first new terminal is reliable.
    pub(super) fn report(&mut self, cx: &mut Context, error: usize, edit: &Edit, is_panic_mode: bool) {
        if self.is_repeated(cx, error) {
            return;
        }
        let at = edit.range.start;
        if let Some(name) = edit.keyword_as_name(cx) {
            return self.report_keyword(cx, at, name);
        }
        let mut diagnostic = match edit.new.first() {
            Some(&wanted) => self.expected(cx, edit, wanted, is_panic_mode),
            None => self.unexpected(cx, at, is_panic_mode),
        };
        self.move_to_error(cx, &mut diagnostic, error, edit);
        diagnostic.notes.extend(self.likely_cause(cx, error));
        cx.diagnostics.push(diagnostic);
    }

    /// What the author may have had in mind, where the lexemes follow a known pattern.
    fn likely_cause(&self, cx: &Context, error: usize) -> Option<String> {
        use Terminal::*;
        let start = self.input.start;
        if let [Name(_), OpenParen] = [start, start + 1].map(|at| self.builder.scopes.classify(self.terminal(at)))
            && self.statement_start(error) == start
        {
            return Some(format!("{} is parsed as a function; {UNDEFINED_MACRO}", self.quote(cx, start)));
        }
        let note = match [2, 1, 0, -1].map(|back| self.terminal(error.wrapping_sub_signed(back))) {
            [.., OpenBracket, OpenBracket] | [_, OpenBracket, OpenBracket, _] => {
                "attributes are written `__attribute__((...))` in OpenCL C"
            }
            [Enum, _, Colon, _] | [_, Enum, Colon, _] => "an `enum` cannot have a fixed underlying type in OpenCL C",
            _ => return None,
        };
        Some(note.to_owned())
    }

    fn expected(&self, cx: &Context, edit: &Edit, wanted: Terminal, is_panic_mode: bool) -> Diagnostic {
        let at = edit.range.start;
        let (what, found) = (describe(wanted), self.quote(cx, at));
        let opener = edit.opener.or_else(|| (wanted.nesting() < 0).then(|| self.opener(self.input.start..at))?);
        let rule = if wanted.nesting() != 0 { &rules::UNBALANCED } else { &rules::EXPECTED_TOKEN };
        let is_insertion = edit.range.is_empty();
        let span = if is_insertion { self.gap(at) } else { self.input.lexemes[at].span };
        let message = match wanted {
            _ if !is_insertion => format!("expected {what}, found {found}"),
            Terminal::Semicolon if self.starts_line(cx, at) || self.terminal(at) == Terminal::CloseBrace => {
                let whole = if self.is_in_declaration(at) { "declaration" } else { "statement" };
                format!("expected `;` after this {whole}")
            }
            Terminal::CloseBrace => "unclosed `{`: expected `}`".to_owned(),
            Terminal::OpenBrace if !is_panic_mode => "missing `{`".to_owned(),
            _ => format!("expected {what} before {found}"),
        };
        let mut diagnostic = Diagnostic::new(rule, span, message);
        if let Some(opener) = opener {
            let text = format!("this {} has no matching {what}", describe(self.terminal(opener)));
            diagnostic.label(self.input.lexemes[opener].span, text);
        }
        match spelling(wanted) {
            Ok(text) if edit.new.len() == 1 && is_insertion => {
                let opener_position = opener.and_then(|opener| line_position(cx, self.input.lexemes[opener].span));
                let edit = match (wanted, opener_position) {
                    (Terminal::CloseBrace, Some(position)) => {
                        (span, format!("\n{}}}", String::from_utf8_lossy(position.blanks)))
                    }
                    (Terminal::OpenBrace | Terminal::Equal | Terminal::Question, _) => (span, format!(" {text}")),
                    _ if text.len() > 1 => (self.input.lexemes[at].span.before(), format!("{text} ")),
                    _ => (span, text.to_owned()),
                };
                diagnostic.suggest(format!("add {what}"), [edit]);
            }
            Ok(text) if !is_panic_mode => _ = diagnostic.suggest(format!("write {what}"), [(span, text.to_owned())]),
            _ => {}
        }
        diagnostic
    }

    fn unexpected(&self, cx: &Context, at: usize, is_panic_mode: bool) -> Diagnostic {
        let (span, found) = (self.input.lexemes[at].span, self.quote(cx, at));
        let mut diagnostic = match self.terminal(at) {
            closer if closer.nesting() < 0 => Diagnostic::new(&rules::UNBALANCED, span, format!("unmatched {found}")),
            _ if self.is_unknown_specifier(at) => {
                let mut diagnostic =
                    Diagnostic::new(&rules::UNEXPECTED_TOKEN, span, format!("unknown specifier {found}"));
                diagnostic.help(UNDEFINED_MACRO);
                return diagnostic;
            }
            Terminal::Else => Diagnostic::new(&rules::UNEXPECTED_TOKEN, span, "`else` without a previous `if`"),
            Terminal::Unroll(_) => Diagnostic::new(&rules::UNEXPECTED_TOKEN, span, "expected a loop after this pragma"),
            _ => Diagnostic::new(&rules::UNEXPECTED_TOKEN, span, format!("unexpected {found}")),
        };
        if !is_panic_mode {
            diagnostic.suggest(format!("remove {found}"), [(span, String::new())]);
        }
        diagnostic
    }

    /// The first point at which the source cannot be valid.
    fn error_location(&self, cx: &Context, error: usize, edit: &Edit) -> Span {
        let (terminal, span) = (self.builder.scopes.classify(self.terminal(error)), self.input.lexemes[error].span);
        let mut simulation = self.automaton.simulate();
        let is_kernel = |&index: &usize| matches!(self.terminal(index), Terminal::Storage(Modifier::Kernel, _));
        match edit.new[..] {
            // One function has run into the next.
            [Terminal::CloseBrace] if terminal == Terminal::OpenBrace => {
                self.input.lexemes[Some(self.statement_start(error)).filter(is_kernel).unwrap_or(error)].span
            }
            [Terminal::OpenBrace] if !terminal.is_specifier() => span,
            [Terminal::TypeName(_)] => span,
            _ if simulation.accepts(Terminal::Semicolon)
                && !simulation.accepts(Terminal::Missing)
                && !simulation.is_between_items() =>
            {
                self.gap(error)
            }
            // The end of the file is on its last line, not below it.
            _ if terminal == Terminal::End && self.starts_line(cx, error) => SourceLoc(span.start.0 - 1).spanning(0),
            _ => span,
        }
    }

    /// Whether the error lies in the body of a macro, and was reported at an earlier invocation of it.
    fn is_repeated(&mut self, cx: &Context, error: usize) -> bool {
        let sides = [error.max(self.input.start + 1) - 1, error].map(|index| self.input.lexemes[index].span.start);
        let calls = sides.iter().filter_map(|&side| cx.sources.locate(cx.sources.expansions(side).last()?.call));
        let contains = |call: &FileRange, side: SourceLoc| {
            cx.sources.locate(side.spanning(0)).is_some_and(|at| call.bytes.contains(&at.bytes.start))
        };
        let is_in_macro = calls.into_iter().any(|call| sides.iter().all(|&side| contains(&call, side)));
        let spelling = sides.map(|side| side.is_expanded().then(|| cx.sources.spelling(side)));
        is_in_macro && !self.recovery.in_macros.insert(spelling)
    }

    /// The edit is a guess, but the error's location is certain. If the two are on different lines, the diagnostic
    /// moves to the error, as in other compilers, and the edit becomes a label.
    fn move_to_error(&self, cx: &Context, diagnostic: &mut Diagnostic, error: usize, edit: &Edit) {
        let span = self.error_location(cx, error, edit);
        let line = |span: Span| {
            cx.sources.locate(span.before()).map(|at| (at.file, cx.sources[at.file].line_index(at.bytes.start)))
        };
        if line(span) != line(diagnostic.span) {
            let edited = std::mem::replace(&mut diagnostic.span, span);
            if self.terminal(edit.range.start) != Terminal::End {
                let text = edit.new.first().map(|&wanted| format!("{} seems to belong here", describe(wanted)));
                diagnostic.label(edited, text.unwrap_or_else(|| "this seems to be the cause".to_owned()));
            }
        }
    }

    /// The source text of the lexeme at `index`, which for a macro's expansion is in its definition.
    pub(super) fn spelling<'a>(&self, cx: &'a Context, index: usize) -> Option<&'a str> {
        let span = self.input.lexemes.get(index)?.span;
        cx.sources.snippet(Span { start: cx.sources.spelling(span.start), end: cx.sources.spelling(span.end) })
    }

    fn quote(&self, cx: &Context, index: usize) -> String {
        match (self.terminal(index), self.spelling(cx, index)) {
            (Terminal::End, _) => "the end of the file".to_owned(),
            (Terminal::EndOfPragma, _) => "the end of the pragma".to_owned(),
            (Terminal::Unroll(_), _) => "a pragma".to_owned(),
            (Terminal::String(_), _) => "a string".to_owned(),
            (Terminal::Name(text) | Terminal::Number(text), _) => format!("`{}`", &cx.names[text]),
            (_, Some(text)) if !text.is_empty() => format!("`{text}`"),
            _ => "this token".to_owned(),
        }
    }
}
