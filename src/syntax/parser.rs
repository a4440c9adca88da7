//! The parser's main loop, which passes lexemes from the input to the automaton.

use super::ast::{Ast, Item};
use super::automaton::{Automaton, Step};
use super::builder::Builder;
use super::input::{Input, TokenSource};
use super::repair::Recovery;
use super::rules;
use super::terminal::Terminal;
use crate::context::Context;
use crate::source::Span;
use crate::target::Version;

#[derive(Clone)]
pub struct Parser {
    pub(super) input: Input,
    pub(super) builder: Builder,
    pub(super) automaton: Automaton,
    /// The index of the next lexeme for the automaton.
    pub(super) cursor: usize,
    pub(super) recovery: Recovery,
    /// The structs, unions and enums defined so far. Each may contain the one before it.
    tag_definitions: usize,
}

impl Parser {
    /// `is_builtin_type` is asked once about each name.
    pub fn new(version: Version, is_builtin_type: fn(&str) -> bool) -> Self {
        let (builder, automaton, recovery) = Default::default();
        Self {
            input: Input::new(version, is_builtin_type),
            builder,
            automaton,
            cursor: 0,
            recovery,
            tag_definitions: 0,
        }
    }

    /// The tree of the item that was returned last.
    pub fn ast(&self) -> &Ast {
        &self.builder.ast
    }

    /// That of the first token after the item that was returned last, if it has been read.
    pub fn next_span(&self) -> Option<Span> {
        self.input.lexemes.get(self.input.start).map(|lexeme| lexeme.span)
    }

    /// Whether it holds tokens from beyond the item that was returned last.
    pub fn has_read_ahead(&self) -> bool {
        self.input.start < self.input.lexemes.len()
    }

    /// Parses the next item, repairing any syntax errors. Returns `None` at the end, or once the compilation has
    /// stopped.
    pub fn next_item(&mut self, cx: &mut Context, tokens: &mut impl TokenSource) -> Option<Item> {
        self.start_item(cx);
        loop {
            self.input.read_through(self.cursor, cx, &mut self.builder.scopes, tokens);
            if cx.diagnostics.is_stopped() || self.input.lexemes[self.input.start].terminal == Terminal::End {
                return None;
            }
            match self.run(self.input.lexemes.len()) {
                Step::Shifted => {}
                Step::Failed => self.repair(cx, tokens),
                Step::Finished if self.repair_early_end(cx, tokens) => {}
                Step::Finished => return Some(self.end_item(cx)),
            }
        }
    }

    /// Parses up to the lexeme at `end`, the end of the item or an error.
    pub(super) fn run(&mut self, end: usize) -> Step {
        let (step, shifted) = self.automaton.run(&mut self.builder, &self.input.lexemes[self.cursor..end]);
        self.cursor += shifted;
        step
    }

    fn start_item(&mut self, cx: &Context) {
        self.cursor = self.input.start;
        self.recovery.start_item(cx.diagnostics.errors());
        self.builder.clear();
        let ast = &mut self.builder.ast;
        ast.pragmas.clear();
        ast.repairs.clear();
        ast.dropped_names.clear();
        ast.repaired = false;
    }

    fn end_item(&mut self, cx: &mut Context) -> Item {
        if self.builder.ast.repaired {
            self.complete_dropped_names();
        } else {
            for end in &self.builder.unterminated_members {
                cx.diagnostics
                    .report(&rules::UNTERMINATED_MEMBER, end.spanning(0), "expected `;` after the last member")
                    .auto_fix("add `;`", [(end.spanning(0), ";".to_owned())]);
            }
        }
        self.tag_definitions += self.builder.ast.tags.values().iter().filter(|tag| tag.body.is_some()).count();
        let nesting = self.automaton.max_depth() + self.builder.expression_depth() + self.tag_definitions;
        cx.max_nesting = cx.max_nesting.max(nesting);
        self.builder.scopes.commit();
        self.input.end_item(self.cursor, &mut self.builder.ast.pragmas);
        self.builder.item
    }
}
