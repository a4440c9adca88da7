//! Runs the LR tables that LALRPOP generates from `grammar/opencl.lalrpop`.

use std::marker::PhantomData;

use lalrpop_util::state_machine::SimulatedReduce;
use smallvec::SmallVec;

use self::generated::__parse__Item as tables;
use super::ast::ExprId;
use super::builder::Builder;
use super::chain::Chain;
use super::fast_path;
use super::input::Lexeme;
use super::terminal::Terminal;
use crate::base::Id;
use crate::source::SourceLoc;

#[allow(warnings, clippy::all, clippy::pedantic)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/opencl.rs"));
}

type State = i16;

enum Action {
    Shift(State),
    Reduce(i16),
    Fail,
}

#[inline(always)]
fn column(terminal: Terminal) -> usize {
    tables::__token_to_integer(&terminal, PhantomData).expect("the grammar lists every terminal")
}

#[inline]
fn decode(entry: i16) -> Action {
    match entry {
        1.. => Action::Shift(entry - 1),
        0 => Action::Fail,
        _ => Action::Reduce(-(entry + 1)),
    }
}

#[inline(always)]
fn action(state: State, terminal: Terminal) -> Action {
    match tables::__action(state, column(terminal)) {
        0 if terminal == Terminal::OpenBrace => decode(tables::__action(state, column(Terminal::OpenBlock))),
        entry => decode(entry),
    }
}

#[inline(always)]
fn shifts(state: State, terminal: Terminal) -> bool {
    matches!(action(state, terminal), Action::Shift(_))
}

/// Whether the token that led to `state` was the last of an item.
#[inline]
fn ends_item(state: State) -> bool {
    tables::__EOF_ACTION[state as usize] != 0
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Shifted,
    /// The terminal was the last of an item, and the stack is ready for the next.
    Finished,
    Failed,
}

/// The LR parser's stack.
#[derive(Clone)]
pub struct Automaton {
    states: Vec<State>,
    values: Vec<(SourceLoc, tables::__Symbol, SourceLoc)>,
}

impl Default for Automaton {
    fn default() -> Self {
        Self { states: vec![0], values: Vec::new() }
    }
}

impl Automaton {
    pub fn depth(&self) -> usize {
        self.values.len()
    }

    /// An upper bound on the depth that the stack has had.
    pub fn max_depth(&self) -> usize {
        self.values.capacity()
    }

    /// Returns to the state of `saved`, keeping the capacity for [`Self::max_depth`].
    pub fn restore(&mut self, saved: &Self) {
        self.states.clone_from(&saved.states);
        self.values.clone_from(&saved.values);
    }

    pub fn simulate(&self) -> Simulation<'_> {
        Simulation { base: &self.states, top: SmallVec::new(), work: 0 }
    }

    /// Parses `lexemes` up to their end, the end of the item or an error. Also returns how many it has shifted.
    pub fn run(&mut self, builder: &mut Builder, lexemes: &[Lexeme]) -> (Step, usize) {
        // The fast path does not try again within what it has given up on, which keeps the time linear.
        let (mut next, mut tried_until) = (0, 0);
        while let Some(&Lexeme { terminal, mut span }) = lexemes.get(next) {
            let state = self.states[self.states.len() - 1];
            // A reduction may end a scope, and so change what a name is.
            let mut terminal = builder.scopes.classify(terminal);
            let mut target = match action(state, terminal) {
                Action::Shift(target) => target,
                Action::Reduce(rule) => {
                    self.reduce(builder, rule, Some(&span.start));
                    continue;
                }
                Action::Fail => return (Step::Failed, next),
            };
            if next >= tried_until && shifts(state, Terminal::ParsedExpression(ExprId::new(0))) {
                let starts_block_item = shifts(state, Terminal::ParsedStatements(Chain::EMPTY));
                let parse = if starts_block_item { fast_path::statements } else { fast_path::expression };
                let (parsed, len) = parse(&lexemes[next..], builder);
                tried_until = next + len;
                if let Some(parsed) = parsed
                    && let Action::Shift(after) = action(state, parsed)
                {
                    (terminal, target, next) = (parsed, after, next + len - 1);
                    span.end = lexemes[next].span.end;
                }
            }
            next += 1;
            self.states.push(target);
            self.values.push((
                span.start,
                tables::__token_to_symbol(column(terminal), terminal, PhantomData),
                span.end,
            ));
            if ends_item(target) {
                return (self.finish(builder), next);
            }
        }
        (Step::Shifted, next)
    }

    /// Returns whether that completed the item.
    #[inline(always)]
    fn reduce(&mut self, builder: &mut Builder, rule: i16, next: Option<&SourceLoc>) -> bool {
        tables::__reduce(builder, rule, next, &mut self.states, &mut self.values, PhantomData).is_some()
    }

    fn finish(&mut self, builder: &mut Builder) -> Step {
        while let Action::Reduce(rule) = decode(tables::__EOF_ACTION[self.states[self.states.len() - 1] as usize])
            && !self.reduce(builder, rule, None)
        {}
        self.states.truncate(1);
        Step::Finished
    }
}

/// Simulates the automaton on top of a copy of its stack, without running any action.
#[derive(Clone)]
pub struct Simulation<'a> {
    base: &'a [State],
    top: SmallVec<[State; 32]>,
    /// How many table entries it has read.
    pub work: usize,
}

impl Simulation<'_> {
    fn state(&self) -> State {
        self.top.last().or(self.base.last()).copied().unwrap_or(0)
    }

    pub fn is_between_items(&self) -> bool {
        self.state() == 0
    }

    /// After a failure the simulation must not be used again.
    pub fn step(&mut self, terminal: Terminal) -> Step {
        loop {
            self.work += 1;
            match action(self.state(), terminal) {
                Action::Shift(state) if ends_item(state) => {
                    self.base = &[];
                    self.top.clear();
                    return Step::Finished;
                }
                Action::Shift(state) => {
                    self.top.push(state);
                    return Step::Shifted;
                }
                Action::Reduce(rule) => {
                    let SimulatedReduce::Reduce { states_to_pop, nonterminal_produced } =
                        tables::__simulate_reduce(rule, PhantomData)
                    else {
                        return Step::Failed;
                    };
                    let from_top = states_to_pop.min(self.top.len());
                    self.top.truncate(self.top.len() - from_top);
                    self.base = &self.base[..self.base.len() - (states_to_pop - from_top)];
                    self.top.push(tables::__goto(self.state(), nonterminal_produced));
                }
                Action::Fail => return Step::Failed,
            }
        }
    }

    pub fn accepts(&mut self, terminal: Terminal) -> bool {
        let mut trial = self.clone();
        let step = trial.step(terminal);
        self.work = trial.work;
        step != Step::Failed
    }
}
