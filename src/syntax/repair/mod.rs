//! Syntax error recovery by repairing the input, so that one mistake gives one message and the rest is still checked.
//!
//! First `search` tries the small edits that `candidates` proposes for the broken statement, and the braces that
//! `layout` finds missing. Each is simulated on the tables. The edit that parses furthest wins, and among equals the
//! cheapest. If none gets past the statement, `skip` falls back on panic mode: it closes what is open and drops lexemes
//! up to one that fits. Then `message` reports the edit, and the parser backtracks to it and continues.
//!
//! Backtracking starts from the latest checkpoint, and each repair leaves one. All this work counts against a budget
//! that grows with the input, so time stays linear.

mod candidates;
mod keyword;
mod layout;
mod message;
mod search;
mod skip;

use std::ops::Range;

use smallvec::SmallVec;

use super::automaton::Automaton;
use super::input::Lexeme;
use super::scopes::Scope;
use super::terminal::Terminal;
use super::{Parser, TokenSource, rules};
use crate::base::{OrderedSet, Symbol};
use crate::context::Context;
use crate::source::{SourceLoc, Span};

/// How many lexemes past an error an edit is tried on.
const HORIZON: usize = 100;
/// How many lexemes before an error still count as its statement.
const WINDOW: usize = 64;
/// The steps that repair may take for each lexeme read, and for each of the first ones besides.
const BUDGET_PER_LEXEME: usize = 64;
const BUDGET_PER_EARLY_LEXEME: usize = 4000;
const EARLY_LEXEMES: usize = 5000;
/// The steps for each lexeme that may go into searching for braces, which scans the whole item each time.
const BRACE_BUDGET_PER_LEXEME: usize = 128;
/// How many lexemes an edit shifts in the buffer at the cost of one step.
const LEXEMES_MOVED_PER_STEP: usize = 16;

/// Replaces the lexemes in `range`.
struct Edit {
    range: Range<usize>,
    new: SmallVec<[Terminal; 2]>,
    /// The `{` that an inserted `}` is meant for, where the indentation tells.
    opener: Option<usize>,
}

impl Edit {
    fn new(range: Range<usize>, new: impl IntoIterator<Item = Terminal>) -> Self {
        Self { range, new: new.into_iter().collect(), opener: None }
    }

    fn insert(at: usize, terminal: Terminal) -> Self {
        Self::new(at..at, [terminal])
    }

    fn replace(at: usize, terminal: Terminal) -> Self {
        Self::new(at..at + 1, [terminal])
    }

    /// The keyword that it reads as a name.
    fn keyword_as_name(&self, cx: &Context) -> Option<Symbol> {
        match self.new[..] {
            [Terminal::Name(name)] if !cx.names[name].is_empty() => Some(name),
            _ => None,
        }
    }

    /// The name that it only reads as a type.
    fn unknown_type(&self, cx: &Context) -> Option<Symbol> {
        match self.new[..] {
            [Terminal::TypeName(name)] if !cx.names[name].is_empty() => Some(name),
            _ => None,
        }
    }
}

#[derive(Clone)]
struct Checkpoint {
    cursor: usize,
    automaton: Automaton,
    scope: Scope,
}

#[derive(Clone, Default)]
pub struct Recovery {
    checkpoints: Vec<Checkpoint>,
    /// The furthest lexeme that a repair in this item was meant to make valid.
    repaired_until: Option<usize>,
    /// Where repair first inserted a placeholder name in this item.
    placeholder_name: Option<usize>,
    /// The keywords that have been reported as names in this item.
    keywords_as_names: OrderedSet<Symbol>,
    /// The compilation's errors when the item began.
    errors: usize,
    /// The errors reported in macro bodies, by the spelling locations of the lexemes on either side.
    in_macros: OrderedSet<[Option<SourceLoc>; 2]>,
    /// Steps spent on all items.
    work: usize,
    /// The part of `work` that was spent on searching for braces.
    work_on_braces: usize,
}

impl Recovery {
    pub fn start_item(&mut self, errors: usize) {
        self.checkpoints.clear();
        self.keywords_as_names.clear();
        (self.repaired_until, self.placeholder_name, self.errors) = (None, None, errors);
    }
}

impl Parser {
    /// Repairs the error at the cursor, where the automaton has failed.
    #[cold]
    pub(super) fn repair(&mut self, cx: &mut Context, tokens: &mut impl TokenSource) {
        let error = self.cursor;
        if self.is_exhausted() {
            cx.diagnostics.stop(&rules::LIMIT, self.input.lexemes[error].span, "too many syntax errors; stopping");
            return;
        }
        if let Some(name) = self.keyword_as_attribute(cx, error) {
            self.input.lexemes[error].terminal = Terminal::Name(name);
            return self.rewind(error);
        }
        self.input.read_through(error + HORIZON, cx, &mut self.builder.scopes, tokens);
        self.builder.scopes.add_placeholder_name(cx.names.intern(""));
        // A simulation does not see declarations, so an edit can fail after all. Skipping always makes progress.
        let is_stuck = self.recovery.repaired_until.is_some_and(|repaired_until| error <= repaired_until);
        let found = if is_stuck { None } else { self.search(cx, error) };
        self.rewind(error);
        let is_panic_mode = found.is_none();
        let edit = found.unwrap_or_else(|| self.skip(cx, tokens));
        // The checker reports an unknown type.
        if let Some(name) = edit.unknown_type(cx) {
            self.rewind(edit.range.start);
            self.input.lexemes[edit.range.start].terminal = Terminal::TypeName(name);
            self.recovery.repaired_until = Some(error);
            return;
        }
        let is_reported = match self.terminal(error) {
            Terminal::Stray => true,
            // An unterminated comment or macro invocation has consumed the rest.
            Terminal::End => !self.builder.ast.repaired && cx.diagnostics.errors() > self.recovery.errors,
            _ => false,
        };
        // The edit that failed has been reported, unless it only read a name as a type.
        let is_known = is_stuck && self.builder.ast.repaired;
        if !(is_known || is_reported || cx.diagnostics.is_stopped()) {
            self.report(cx, error, &edit, is_panic_mode);
        }
        self.apply(cx, error, &edit);
    }

    /// Reopens a function that a missing `{` ended too early. Returns whether it did.
    pub(super) fn repair_early_end(&mut self, cx: &mut Context, tokens: &mut impl TokenSource) -> bool {
        let error = self.cursor;
        let is_repaired = self.recovery.repaired_until.is_some_and(|repaired_until| error <= repaired_until);
        if self.terminal(error - 1) != Terminal::CloseBrace || is_repaired || !self.body_continues(cx, tokens) {
            return false;
        }
        self.input.read_through(error + HORIZON, cx, &mut self.builder.scopes, tokens);
        let edit = self.search_opener(cx, error).unwrap_or_else(|| Edit::new(error - 1..error, []));
        self.report(cx, error, &edit, false);
        self.apply(cx, error, &edit);
        true
    }

    fn is_exhausted(&self) -> bool {
        let count = self.input.count;
        self.recovery.work > BUDGET_PER_LEXEME * count + BUDGET_PER_EARLY_LEXEME * count.min(EARLY_LEXEMES)
    }

    fn may_search_braces(&self) -> bool {
        self.recovery.work_on_braces <= BRACE_BUDGET_PER_LEXEME * self.input.count
    }

    fn terminal(&self, index: usize) -> Terminal {
        self.input.lexemes.get(index).map_or(Terminal::End, |lexeme| lexeme.terminal)
    }

    /// The empty span after the lexeme before `index`, or before the item's first.
    fn gap(&self, index: usize) -> Span {
        let lexemes = &self.input.lexemes;
        if index > self.input.start { lexemes[index - 1].span.after() } else { lexemes[index].span.before() }
    }

    fn statement_start(&self, index: usize) -> usize {
        let least = index.saturating_sub(WINDOW).max(self.input.start);
        (least..index).rfind(|&before| self.terminal(before).ends_statement()).map_or(least, |before| before + 1)
    }

    /// The innermost bracket that opens in `range` and does not close there.
    fn opener(&self, mut range: Range<usize>) -> Option<usize> {
        let mut depth = 0;
        range.rfind(|&index| {
            depth += self.terminal(index).nesting();
            depth > 0
        })
    }

    /// Backtracks to just before the lexeme at `target`.
    fn rewind(&mut self, target: usize) {
        let checkpoints = &mut self.recovery.checkpoints;
        checkpoints.truncate(checkpoints.partition_point(|checkpoint| checkpoint.cursor <= target));
        let Checkpoint { cursor, automaton, scope } = checkpoints.last().cloned().unwrap_or_else(|| {
            self.builder.clear();
            Checkpoint { cursor: self.input.start, automaton: Automaton::default(), scope: Scope::EMPTY }
        });
        self.cursor = cursor;
        self.automaton.restore(&automaton);
        self.builder.scopes.enter(scope);
        self.run(target);
        self.recovery.work += target - cursor + self.automaton.depth();
        if self.cursor > cursor {
            let (automaton, scope) = (self.automaton.clone(), self.builder.scopes.scope());
            self.recovery.checkpoints.push(Checkpoint { cursor: self.cursor, automaton, scope });
        }
    }

    fn apply(&mut self, cx: &mut Context, error: usize, edit: &Edit) {
        let Range { start, end } = edit.range;
        self.rewind(start);
        let span = self.input.lexemes[start..end].first().map_or(self.gap(start), |replaced| replaced.span);
        self.builder.ast.repaired = true;
        self.builder.ast.repairs.push(span);
        // A brace alone changes no statement.
        if !matches!(edit.new[..], [Terminal::OpenBrace | Terminal::CloseBrace]) {
            let rest = end..(end + WINDOW).min(self.input.lexemes.len());
            let last = match edit.new.last() {
                Some(last) if last.ends_statement() => end,
                _ => rest.clone().find(|&index| self.terminal(index).ends_statement()).unwrap_or(rest.end),
            };
            let statement = self.statement_start(start)..last;
            self.builder.ast.repairs.push(self.input.lexemes[statement.start].span.to(self.gap(last)));
            self.drop_names(statement);
        }
        if edit.new.contains(&Terminal::Name(cx.names.intern(""))) && self.is_declared_at(start) {
            self.recovery.placeholder_name.get_or_insert(start);
        }
        let new: SmallVec<[_; 2]> = edit.new.iter().map(|&terminal| Lexeme { terminal, span }).collect();
        self.recovery.work += (self.input.lexemes.len() - end) / LEXEMES_MOVED_PER_STEP;
        self.input.splice(start..end, &new);
        let furthest = error.max(end).max(self.recovery.repaired_until.unwrap_or(0));
        self.recovery.repaired_until = Some(furthest - edit.range.len() + new.len());
    }

    /// Whether a name at `index` would be declared there, as opposed to being a member or a label.
    fn is_declared_at(&self, index: usize) -> bool {
        !matches!(self.terminal(index.wrapping_sub(1)), Terminal::Dot | Terminal::Arrow | Terminal::Goto)
    }

    fn drop_names(&mut self, range: Range<usize>) {
        let names = self.input.lexemes[range].iter().filter_map(|lexeme| match lexeme.terminal {
            Terminal::Name(name) => Some(name),
            _ => None,
        });
        self.builder.ast.dropped_names.extend(names);
    }

    /// If a declaration lacks its name, any later name in the item may be the one that was meant.
    pub(super) fn complete_dropped_names(&mut self) {
        if let Some(start) = self.recovery.placeholder_name {
            self.drop_names(start.min(self.cursor)..self.cursor);
        }
        self.builder.ast.dropped_names.sort_unstable();
        self.builder.ast.dropped_names.dedup();
    }
}
