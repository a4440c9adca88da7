//! Finds the single edit that best explains an error.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Edit, HORIZON};
use crate::context::Context;
use crate::syntax::ast::TagKeyword;
use crate::syntax::automaton::{Probe, Step};
use crate::syntax::scopes::Meaning;
use crate::syntax::terminal::Terminal;
use crate::syntax::{BinaryOp, Parser};

/// An edit must get this many lexemes past the error, or past the end of the statement.
const ENOUGH: usize = 32;
/// Up to this cost, an edit need only get past the error.
const LIKELY: usize = 4;

/// An edit, and how unlikely the slip is that it undoes.
pub(super) type Candidate = (Edit, usize);

struct Best {
    edit: Edit,
    /// The first lexeme that it fails on, and its cost.
    score: (usize, Reverse<usize>),
}

impl Parser {
    pub(super) fn search(&mut self, cx: &mut Context, error: usize) -> Option<Edit> {
        use Terminal::{Arrow, CloseBrace, Dot, Else, End, OpenBrace};
        // A half-typed `a.` must stay as it is, and so must the line below it.
        if matches!(self.terminal(error.wrapping_sub(1)), Dot | Arrow) && self.starts_line(cx, error) {
            return None;
        }
        let mut small = self.small_edits(cx, error);
        let first = self.first_with_known_names(error);
        small.retain(|(edit, _)| edit.range.start >= first);
        let mut best = self.best(small, error, None);
        let falls_short = best.as_ref().is_none_or(|best| best.score.0 < self.horizon(error));
        let suggests_brace = falls_short || matches!(self.terminal(error), OpenBrace | CloseBrace | Else | End);
        if suggests_brace && self.may_seek_braces() {
            let (work, braces) = (self.recovery.work, self.missing_braces(cx, error));
            best = self.best(braces, error, best);
            self.recovery.work_on_braces += self.recovery.work - work;
        }
        let Best { edit, score: (reach, Reverse(cost)) } = best?;
        let ends_statement = (error..reach).any(|index| self.terminal(index).ends_statement());
        let is_far = reach >= (error + ENOUGH).min(self.horizon(error));
        (ends_statement || is_far || cost <= LIKELY || edit.unknown_type(cx).is_some()).then_some(edit)
    }

    /// The `{` whose absence made the item end before `error`.
    pub(super) fn search_opener(&mut self, cx: &Context, error: usize) -> Option<Edit> {
        let braces = self.missing_braces(cx, error - 1);
        self.best(braces, error, None).map(|best| best.edit)
    }

    fn horizon(&self, error: usize) -> usize {
        (error + HORIZON).min(self.input.lexemes.len())
    }

    /// The first place at which a small edit is tried.
    fn first_to_edit(&self, error: usize) -> usize {
        self.statement_start(error).saturating_sub(1).max(self.input.start)
    }

    /// The first such place from which a probe meets the error too. A probe binds no names, so before a declaration
    /// that leads to the error it would take any harmless edit for a cure.
    fn first_with_known_names(&mut self, error: usize) -> usize {
        let first = self.first_to_edit(error);
        self.rewind(first);
        let meets_error = |&at: &usize| {
            self.run(at);
            let mut probe = self.automaton.probe();
            let reach = self.reach(&mut probe, at..error + 1, error);
            self.recovery.work += probe.work;
            reach <= error
        };
        (first..error).find(meets_error).unwrap_or(error)
    }

    fn small_edits(&self, cx: &mut Context, error: usize) -> Vec<Candidate> {
        use Terminal::*;
        let unnamed = cx.names.intern("");
        let operator = Sign(BinaryOp::Add);
        let start = self.statement_start(error);
        let mut edits = Vec::new();
        for at in self.first_to_edit(error)..=error {
            let mut add = |edit, cost: usize| edits.push((edit, cost + (error - at)));
            let here = self.terminal(at);
            if let Name(name) = here
                && self.terminal(at + 1) != Semicolon
            {
                match self.builder.scopes.meaning(name) {
                    Meaning::Undeclared | Meaning::HiddenType => add(Edit::new(at..at + 1, [TypeName(name)]), 0),
                    Meaning::Value => add(Edit::new(at..at + 1, [TypeName(name)]), 12),
                    Meaning::Type | Meaning::Invented => {}
                }
            }
            if let Some((edit, cost)) = self.keyword_as_name(cx, at) {
                add(edit, cost);
            }
            // What is unfinished at the end of the file is kept as it was typed.
            if self.terminal(error) == End {
                continue;
            }
            let starts_line = self.starts_line(cx, at);
            let semicolon = if starts_line && here != OpenBrace || here == CloseBrace { 4 } else { 14 };
            let opener = if start == self.input.start && self.is_indented(cx, at, start) { 3 } else { 20 };
            for (terminal, cost) in [
                (Semicolon, semicolon),
                (CloseParen, 6),
                (CloseBracket, 6),
                (Missing, 7),
                (Name(unnamed), 8),
                (
                    Equal,
                    if self.is_in_declaration(at) && self.terminal(at.wrapping_sub(1)) != CloseParen { 9 } else { 17 },
                ),
                (Comma, if self.is_in_list(at) { 10 } else { 12 }),
                (operator, 11),
                (OpenParen, 12),
                (OpenBracket, 12),
                (Colon, 12),
                (TypeName(unnamed), 12),
                (Question, 13),
                (Record(TagKeyword::Struct), 14),
                (CloseBrace, if here == Semicolon { 6 } else { 20 }),
                (OpenBrace, opener),
            ] {
                add(Edit::insert(at, terminal), cost);
            }
            let lookalikes: &[Terminal] = match here {
                Comma | Colon | Dot => &[Semicolon, Comma],
                Semicolon if !self.starts_line(cx, at + 1) => &[Comma, Colon],
                CloseParen | CloseBracket | CloseBrace => &[CloseParen, CloseBracket],
                _ => &[],
            };
            for &terminal in lookalikes {
                add(Edit::new(at..at + 1, [terminal]), 14);
            }
            if (at + 2 >= error || here.nesting() != 0) && (here.nesting() < 0 || !self.runs_on(cx, start, at + 1)) {
                let cost = match here {
                    OpenBrace | CloseBrace => 24,
                    CloseParen | CloseBracket | Stray => 10,
                    _ if self.is_unknown_specifier(at) => 5,
                    _ => 15,
                };
                add(Edit::new(at..at + 1, []), cost);
                for terminal in [Semicolon, Missing, Name(unnamed), Equal] {
                    add(Edit::new(at..at + 1, [terminal]), cost + 10);
                }
            }
            if at == start {
                edits.push((Edit::insert(at, CloseBrace), 5));
            }
            if at == start || starts_line || here == OpenParen {
                edits.extend([If, For, Case, While].map(|keyword| (Edit::insert(at, keyword), 15)));
            }
        }
        edits
    }

    /// Whether the statement that holds `index` starts with a specifier.
    pub(super) fn is_in_declaration(&self, index: usize) -> bool {
        self.builder.scopes.classify(self.terminal(self.statement_start(index))).is_specifier()
    }

    /// Whether the lexeme at `index` is an undeclared name before a type, as a macro that is not defined would be.
    pub(super) fn is_unknown_specifier(&self, index: usize) -> bool {
        let names = &self.builder.scopes;
        matches!(self.terminal(index), Terminal::Name(name) if names.meaning(name) == Meaning::Undeclared)
            && names.classify(self.terminal(index + 1)).is_specifier()
            && !matches!(self.terminal(index.wrapping_sub(1)), Terminal::Basic(_) | Terminal::Star)
            && self.statement_start(index) == self.input.start
    }

    /// Whether the statement at `start`, if it went on at `index`, would take in a line that looks like the next one.
    fn runs_on(&self, cx: &Context, start: usize, index: usize) -> bool {
        let mut rest = (index..self.horizon(index)).take_while(|&index| !self.terminal(index).ends_statement());
        rest.any(|index| self.starts_line(cx, index) && !self.is_indented(cx, index, start))
    }

    /// Whether `index` seems to be among arguments, initializers or declarators.
    fn is_in_list(&self, index: usize) -> bool {
        let start = self.statement_start(index);
        match self.opener(start..index) {
            Some(opener) => matches!(self.terminal(opener.wrapping_sub(1)), Terminal::Name(_) | Terminal::CloseParen),
            None => {
                self.is_in_declaration(index) || matches!(self.terminal(start), Terminal::Number(_) | Terminal::Comma)
            }
        }
    }

    /// Tries `candidates`, which are in order of position.
    fn best(&mut self, candidates: Vec<Candidate>, error: usize, mut best: Option<Best>) -> Option<Best> {
        let horizon = self.horizon(error);
        if let Some((first, _)) = candidates.first() {
            self.rewind(first.range.start);
        }
        for (edit, cost) in candidates {
            if best.as_ref().is_some_and(|best| best.score >= (horizon, Reverse(cost))) {
                continue;
            }
            self.run(edit.range.start);
            let mut probe = self.automaton.probe();
            let fits = edit.new.iter().all(|&terminal| probe.step(terminal) != Step::Failed);
            let reach = if fits { self.reach(&mut probe, edit.range.end..horizon, error) } else { 0 };
            self.recovery.work += probe.work;
            // Where the indentation asks for a `}` that fits, a later error is a slip of its own.
            let reach = if edit.opener.is_some() && reach > error { horizon } else { reach };
            let score = (reach, Reverse(cost));
            if reach > error && best.as_ref().is_none_or(|best| score > best.score) {
                best = Some(Best { edit, score });
            }
        }
        best
    }

    /// The first lexeme in `range` that `probe` fails on, or the range's end.
    pub(super) fn reach(&self, probe: &mut Probe, mut range: Range<usize>, error: usize) -> usize {
        let (names, end) = (&self.builder.scopes, range.end);
        let fails = |&index: &usize| match names.classify(self.terminal(index)) {
            Terminal::End => !probe.is_between_items(),
            // The lexemes ahead may declare types.
            Terminal::Name(name)
                if index > error
                    && names.meaning(name) == Meaning::Undeclared
                    && matches!(self.terminal(index + 1), Terminal::Name(_) | Terminal::Star)
                    && !(self.terminal(index + 1) == Terminal::Star && probe.accepts(Terminal::Missing))
                    && probe.accepts(Terminal::TypeName(name)) =>
            {
                probe.step(Terminal::TypeName(name)) == Step::Failed
            }
            terminal => probe.step(terminal) == Step::Failed,
        };
        range.find(fails).unwrap_or(end)
    }
}
