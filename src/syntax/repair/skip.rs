//! Panic mode, the repair that always works: close what the statement has open, and drop lexemes up to one that then
//! fits.

use std::ops::Range;

use super::{Edit, WINDOW};
use crate::base::Symbol;
use crate::context::Context;
use crate::syntax::ast::Modifier;
use crate::syntax::automaton::Simulation;
use crate::syntax::terminal::Terminal;
use crate::syntax::{Parser, TokenSource};

/// How many lexemes must fit for a line to count as the start of a new statement.
const NEW_STATEMENT_LOOKAHEAD: usize = 3;

/// The next terminal on the shortest path to the end of the item.
fn closer(simulation: &mut Simulation, previous: Terminal, placeholder: Symbol) -> Option<Terminal> {
    use Terminal::*;
    let [first, second] = if previous.ends_statement() { [CloseBrace, Semicolon] } else { [Semicolon, CloseBrace] };
    let closers = [CloseParen, CloseBracket, EndOfPragma, first, second, Colon, Comma];
    let fillers =
        [Missing, Name(placeholder), Equal, While, String(placeholder), OpenBrace, OpenParen, TypeName(placeholder)];
    // Adjacent strings are concatenated, so one more always fits and makes no progress.
    let is_progress = |terminal: &Terminal| !matches!((previous, terminal), (String(_), String(_)));
    // Only attributes within an array's brackets need this one.
    let qualifier = Qualifier(Modifier::Const, placeholder);
    closers
        .into_iter()
        .chain(fillers)
        .chain([qualifier])
        .filter(is_progress)
        .find(|&terminal| simulation.accepts(terminal))
}

/// Steps `simulation` through closers up to the end of the item, or only of the statement, and appends them.
fn close(
    simulation: &mut Simulation,
    closers: &mut Vec<Terminal>,
    mut previous: Terminal,
    placeholder: Symbol,
    whole_item: bool,
) {
    while !simulation.is_between_items() {
        let is_between_statements = previous.ends_statement()
            && simulation.accepts(Terminal::CloseBrace)
            && simulation.accepts(Terminal::Semicolon);
        if is_between_statements && !whole_item && closers.last() != Some(&Terminal::OpenBrace) {
            break;
        }
        previous = closer(simulation, previous, placeholder).expect("the grammar has no dead end");
        simulation.step(previous);
        closers.push(previous);
    }
}

impl Parser {
    /// The edit at the cursor.
    pub(super) fn skip(&mut self, cx: &mut Context, tokens: &mut impl TokenSource) -> Edit {
        let (error, placeholder) = (self.cursor, cx.names.intern(""));
        let mut simulation = self.automaton.simulate();
        let mut closers = Vec::new();
        close(&mut simulation, &mut closers, self.terminal(error.wrapping_sub(1)), placeholder, false);
        let start = self.statement_start(error);
        let (mut index, mut depth) = (error, 0);
        loop {
            self.input.read_through(index + WINDOW, cx, &mut self.builder.scopes, tokens);
            let terminal = self.terminal(index);
            if terminal == Terminal::End || self.is_exhausted() {
                close(&mut simulation, &mut closers, Terminal::Semicolon, placeholder, true);
                break;
            }
            if depth == 0 && (terminal.ends_statement() || self.starts_line(cx, index)) {
                // A line that is not indented further starts a new statement, which may have an error of its own.
                let is_new = !terminal.ends_statement() && !self.is_indented(cx, index, start);
                let (length, min_count) = if is_new { (NEW_STATEMENT_LOOKAHEAD, closers.len()) } else { (WINDOW, 0) };
                let (count, work) = self.closers_before(index..index + length, &closers, min_count);
                self.recovery.work += work;
                // An empty edit is not a repair, even if the simulation accepts it.
                if let Some(count) = count.filter(|&count| count > 0 || index > error) {
                    closers.truncate(count);
                    break;
                }
            }
            if terminal.ends_statement() {
                depth = (depth + terminal.nesting()).max(0);
            }
            index += 1;
        }
        self.recovery.work += simulation.work;
        Edit::new(error..index, closers)
    }

    /// How many of `closers`, from `min_count` up, make the lexemes in `range` fit up to the end of their statement, and
    /// the work that it took to find out.
    fn closers_before(&self, range: Range<usize>, closers: &[Terminal], min_count: usize) -> (Option<usize>, usize) {
        let last = range.clone().find(|&index| self.terminal(index).ends_statement());
        let end = last.map_or(range.end, |last| last + 1).min(self.input.lexemes.len());
        let mut simulation = self.automaton.simulate();
        for count in 0..=closers.len() {
            let mut trial = simulation.clone();
            let fits = count >= min_count && self.first_failure(&mut trial, range.start..end, range.start) == end;
            simulation.work = trial.work;
            if fits {
                return (Some(count), simulation.work);
            }
            if let Some(&closer) = closers.get(count) {
                simulation.step(closer);
            }
        }
        (None, simulation.work)
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;
    use crate::lex::TokenKind;
    use crate::syntax::automaton::Automaton;
    use crate::syntax::keywords;

    #[test]
    fn closers_end_any_item_that_the_grammar_can_begin() {
        use Terminal::*;
        let placeholder = Context::default().names.intern("");
        let mut terminals =
            vec![Name(placeholder), TypeName(placeholder), String(placeholder), Missing, Unroll(true), EndOfPragma];
        terminals.extend([
            LocalLabel,
            Asm(placeholder),
            AsType,
            ConvertVector,
            OffsetOf,
            TypesCompatible,
            Typeof,
            Attribute,
        ]);
        terminals.extend(keywords().iter().filter_map(|word| Terminal::of_keyword(word, placeholder)));
        terminals.extend(TokenKind::VARIANTS.iter().map(|&kind| Terminal::of_punctuation(kind)));
        terminals.retain(|terminal| !matches!(terminal, Stray | End));
        terminals.sort_by_cached_key(|terminal| format!("{terminal:?}"));
        terminals.dedup_by_key(|terminal| std::mem::discriminant(terminal));

        let (automaton, mut random) = (Automaton::default(), fastrand::Rng::with_seed(1));
        for _ in 0..3000 {
            let mut simulation = automaton.simulate();
            let mut walk = random.choice([vec![], vec![Name(placeholder), OpenParen, CloseParen, OpenBrace]]).unwrap();
            walk.iter().for_each(|&terminal| _ = simulation.step(terminal));
            for _ in 0..random.usize(1..25) {
                let fitting: Vec<_> = terminals.iter().copied().filter(|&next| simulation.accepts(next)).collect();
                simulation.step(*walk.push_mut(random.choice(fitting).unwrap()));
            }
            while !simulation.is_between_items() {
                let next = closer(&mut simulation, walk[walk.len() - 1], placeholder).filter(|_| walk.len() < 300);
                let next = next.unwrap_or_else(|| panic!("{walk:?}"));
                simulation.step(*walk.push_mut(next));
            }
        }
    }
}
