//! The repair that always works: close what the statement has open, and drop lexemes up to one that then fits.

use std::ops::Range;

use super::{Edit, WINDOW};
use crate::base::Symbol;
use crate::context::Context;
use crate::syntax::ast::Modifier;
use crate::syntax::automaton::Probe;
use crate::syntax::terminal::Terminal;
use crate::syntax::{Parser, TokenSource};

/// The next terminal on the shortest way to the end of the item.
fn closer(probe: &mut Probe, previous: Terminal, unnamed: Symbol) -> Option<Terminal> {
    use Terminal::*;
    let [first, second] = if previous.ends_statement() { [CloseBrace, Semicolon] } else { [Semicolon, CloseBrace] };
    let closers = [CloseParen, CloseBracket, EndOfPragma, first, second, Colon, Comma];
    let fillers = [Missing, Name(unnamed), Equal, While, String(unnamed), OpenBrace, OpenParen, TypeName(unnamed)];
    // Strings join, so one more always fits and leads nowhere.
    let is_progress = |terminal: &Terminal| !matches!((previous, terminal), (String(_), String(_)));
    // Only attributes within an array's brackets need this one.
    let qualifier = Qualifier(Modifier::Const, unnamed);
    closers.into_iter().chain(fillers).chain([qualifier]).filter(is_progress).find(|&terminal| probe.accepts(terminal))
}

/// Feeds `probe` closers up to the end of the item, or only of the statement, and appends them.
fn close(probe: &mut Probe, closers: &mut Vec<Terminal>, mut previous: Terminal, unnamed: Symbol, whole_item: bool) {
    while !probe.is_between_items() {
        let is_between_statements =
            previous.ends_statement() && probe.accepts(Terminal::CloseBrace) && probe.accepts(Terminal::Semicolon);
        if is_between_statements && !whole_item && closers.last() != Some(&Terminal::OpenBrace) {
            break;
        }
        previous = closer(probe, previous, unnamed).expect("the grammar has no dead end");
        probe.step(previous);
        closers.push(previous);
    }
}

impl Parser {
    /// The edit at the cursor.
    pub(super) fn skip(&mut self, cx: &mut Context, tokens: &mut impl TokenSource) -> Edit {
        let (error, unnamed) = (self.cursor, cx.names.intern(""));
        let mut probe = self.automaton.probe();
        let mut closers = Vec::new();
        close(&mut probe, &mut closers, self.terminal(error.wrapping_sub(1)), unnamed, false);
        let start = self.statement_start(error);
        let (mut index, mut depth) = (error, 0);
        loop {
            self.input.reach(index + WINDOW, cx, &mut self.builder.scopes, tokens);
            let terminal = self.terminal(index);
            if terminal == Terminal::End || self.is_exhausted() {
                close(&mut probe, &mut closers, Terminal::Semicolon, unnamed, true);
                break;
            }
            if depth == 0 && (terminal.ends_statement() || self.starts_line(cx, index)) {
                // A line that is not indented further starts a new statement, which may have a slip of its own.
                let is_new = !terminal.ends_statement() && !self.is_indented(cx, index, start);
                let (length, least) = if is_new { (3, closers.len()) } else { (WINDOW, 0) };
                let (count, work) = self.closers_before(index..index + length, &closers, least);
                self.recovery.work += work;
                // To change nothing is no repair, whatever the probe says.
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
        self.recovery.work += probe.work;
        Edit::new(error..index, closers)
    }

    /// How many of `closers`, from `least` up, make the lexemes in `range` fit up to the end of their statement, and
    /// the work that it took to find out.
    fn closers_before(&self, range: Range<usize>, closers: &[Terminal], least: usize) -> (Option<usize>, usize) {
        let last = range.clone().find(|&index| self.terminal(index).ends_statement());
        let end = last.map_or(range.end, |last| last + 1).min(self.input.lexemes.len());
        let mut probe = self.automaton.probe();
        for count in 0..=closers.len() {
            let mut trial = probe.clone();
            let fits = count >= least && self.reach(&mut trial, range.start..end, range.start) == end;
            probe.work = trial.work;
            if fits {
                return (Some(count), probe.work);
            }
            if let Some(&closer) = closers.get(count) {
                probe.step(closer);
            }
        }
        (None, probe.work)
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
        let unnamed = Context::default().names.intern("");
        let mut terminals = vec![Name(unnamed), TypeName(unnamed), String(unnamed), Missing, Unroll(true), EndOfPragma];
        terminals.extend([
            LocalLabel,
            Asm(unnamed),
            AsType,
            ConvertVector,
            OffsetOf,
            TypesCompatible,
            Typeof,
            Attribute,
        ]);
        terminals.extend(keywords().iter().filter_map(|word| Terminal::of_keyword(word, unnamed)));
        terminals.extend(TokenKind::VARIANTS.iter().map(|&kind| Terminal::of_punctuation(kind)));
        terminals.retain(|terminal| !matches!(terminal, Stray | End));
        terminals.sort_by_cached_key(|terminal| format!("{terminal:?}"));
        terminals.dedup_by_key(|terminal| std::mem::discriminant(terminal));

        let (automaton, mut random) = (Automaton::default(), fastrand::Rng::with_seed(1));
        for _ in 0..3000 {
            let mut probe = automaton.probe();
            let mut walk = random.choice([vec![], vec![Name(unnamed), OpenParen, CloseParen, OpenBrace]]).unwrap();
            walk.iter().for_each(|&terminal| _ = probe.step(terminal));
            for _ in 0..random.usize(1..25) {
                let fitting: Vec<_> = terminals.iter().copied().filter(|&next| probe.accepts(next)).collect();
                probe.step(*walk.push_mut(random.choice(fitting).unwrap()));
            }
            while !probe.is_between_items() {
                let next = closer(&mut probe, walk[walk.len() - 1], unnamed).filter(|_| walk.len() < 300);
                let next = next.unwrap_or_else(|| panic!("{walk:?}"));
                probe.step(*walk.push_mut(next));
            }
        }
    }
}
