//! Finds the single edit that best explains an error.

use std::cmp::Reverse;
use std::ops::Range;

use super::candidates::{Candidate, cost};
use super::{Edit, HORIZON};
use crate::context::Context;
use crate::syntax::Parser;
use crate::syntax::automaton::{Simulation, Step};
use crate::syntax::scopes::Meaning;
use crate::syntax::terminal::Terminal;

/// An edit must parse this many lexemes past the error, or past the end of the statement.
const MIN_PROGRESS: usize = 32;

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
        let mut best = self.best_candidate(small, error, None);
        let fails_early = best.as_ref().is_none_or(|best| best.score.0 < self.horizon(error));
        let suggests_brace = fails_early || matches!(self.terminal(error), OpenBrace | CloseBrace | Else | End);
        if suggests_brace && self.may_search_braces() {
            let (work, braces) = (self.recovery.work, self.missing_braces(cx, error));
            best = self.best_candidate(braces, error, best);
            self.recovery.work_on_braces += self.recovery.work - work;
        }
        let Best { edit, score: (reach, Reverse(cost)) } = best?;
        let ends_statement = (error..reach).any(|index| self.terminal(index).ends_statement());
        let is_far = reach >= (error + MIN_PROGRESS).min(self.horizon(error));
        (ends_statement || is_far || cost <= cost::MAX_LIKELY || edit.unknown_type(cx).is_some()).then_some(edit)
    }

    /// The `{` whose absence made the item end before `error`.
    pub(super) fn search_opener(&mut self, cx: &Context, error: usize) -> Option<Edit> {
        let braces = self.missing_braces(cx, error - 1);
        self.best_candidate(braces, error, None).map(|best| best.edit)
    }

    pub(super) fn horizon(&self, error: usize) -> usize {
        (error + HORIZON).min(self.input.lexemes.len())
    }

    /// The first lexeme at which a small edit is tried.
    pub(super) fn first_to_edit(&self, error: usize) -> usize {
        self.statement_start(error).saturating_sub(1).max(self.input.start)
    }

    /// The first such lexeme from which a simulation also fails at the error. A simulation binds no names, so before a
    /// declaration that leads to the error it would take any harmless edit for a repair.
    fn first_with_known_names(&mut self, error: usize) -> usize {
        let first = self.first_to_edit(error);
        self.rewind(first);
        let meets_error = |&at: &usize| {
            self.run(at);
            let mut simulation = self.automaton.simulate();
            let reach = self.first_failure(&mut simulation, at..error + 1, error);
            self.recovery.work += simulation.work;
            reach <= error
        };
        (first..error).find(meets_error).unwrap_or(error)
    }

    /// Tries `candidates`, which are in order of position.
    fn best_candidate(&mut self, candidates: Vec<Candidate>, error: usize, mut best: Option<Best>) -> Option<Best> {
        let horizon = self.horizon(error);
        if let Some((first, _)) = candidates.first() {
            self.rewind(first.range.start);
        }
        for (edit, cost) in candidates {
            if best.as_ref().is_some_and(|best| best.score >= (horizon, Reverse(cost))) {
                continue;
            }
            self.run(edit.range.start);
            let mut simulation = self.automaton.simulate();
            let fits = edit.new.iter().all(|&terminal| simulation.step(terminal) != Step::Failed);
            let reach = if fits { self.first_failure(&mut simulation, edit.range.end..horizon, error) } else { 0 };
            self.recovery.work += simulation.work;
            // Where the indentation asks for a `}` that fits, a later error is a separate mistake.
            let reach = if edit.opener.is_some() && reach > error { horizon } else { reach };
            let score = (reach, Reverse(cost));
            if reach > error && best.as_ref().is_none_or(|best| score > best.score) {
                best = Some(Best { edit, score });
            }
        }
        best
    }

    /// The first lexeme in `range` that `simulation` fails on, or the range's end.
    pub(super) fn first_failure(&self, simulation: &mut Simulation, mut range: Range<usize>, error: usize) -> usize {
        let (names, end) = (&self.builder.scopes, range.end);
        let fails = |&index: &usize| match names.classify(self.terminal(index)) {
            Terminal::End => !simulation.is_between_items(),
            // The lexemes ahead may declare types.
            Terminal::Name(name)
                if index > error
                    && names.meaning(name) == Meaning::Undeclared
                    && matches!(self.terminal(index + 1), Terminal::Name(_) | Terminal::Star)
                    && !(self.terminal(index + 1) == Terminal::Star && simulation.accepts(Terminal::Missing))
                    && simulation.accepts(Terminal::TypeName(name)) =>
            {
                simulation.step(Terminal::TypeName(name)) == Step::Failed
            }
            terminal => simulation.step(terminal) == Step::Failed,
        };
        range.find(fails).unwrap_or(end)
    }
}
