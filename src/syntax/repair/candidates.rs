//! Proposes the single-lexeme edits for a syntax error, each with a cost.

use super::Edit;
use crate::base::Symbol;
use crate::context::Context;
use crate::syntax::ast::TagKeyword;
use crate::syntax::scopes::Meaning;
use crate::syntax::terminal::Terminal;
use crate::syntax::{BinaryOp, Parser};

/// An edit and its cost, which is higher for a less likely mistake.
pub(super) type Candidate = (Edit, usize);

/// The cost of each kind of edit. Most also cost one for each lexeme between the edit and the error.
pub(super) mod cost {
    pub const UNDECLARED_NAME_AS_TYPE: usize = 0;
    pub const KEYWORD_AS_NAME: usize = 2;
    pub const VALUE_AS_TYPE: usize = 12;

    pub const INSERT_BODY_BRACE: usize = 3;
    pub const INSERT_SEMICOLON_AT_LINE_END: usize = 4;
    pub const INSERT_BRACE_BEFORE_STATEMENT: usize = 5;
    pub const INSERT_CLOSER: usize = 6;
    pub const INSERT_OPERAND: usize = 7;
    pub const INSERT_NAME: usize = 8;
    pub const INSERT_EQUAL_IN_DECLARATION: usize = 9;
    pub const INSERT_COMMA_IN_LIST: usize = 10;
    pub const INSERT_OPERATOR: usize = 11;
    pub const INSERT_PUNCTUATOR: usize = 12;
    pub const INSERT_TYPE: usize = 12;
    pub const INSERT_QUESTION_MARK: usize = 13;
    pub const INSERT_SEMICOLON: usize = 14;
    pub const INSERT_STRUCT: usize = 14;
    pub const INSERT_STATEMENT_KEYWORD: usize = 15;
    pub const INSERT_ASSIGNMENT: usize = 17;
    pub const INSERT_BRACE: usize = 20;

    pub const DELETE_UNKNOWN_SPECIFIER: usize = 5;
    pub const DELETE_CLOSER_OR_STRAY: usize = 10;
    pub const DELETE: usize = 15;
    pub const DELETE_BRACE: usize = 24;

    pub const REPLACE_WITH_SIMILAR: usize = 14;
    /// Added to the cost of the deletion.
    pub const REPLACE: usize = 10;

    /// Up to this cost, an edit need only parse past the error.
    pub const MAX_LIKELY: usize = INSERT_SEMICOLON_AT_LINE_END;
}

/// How many lexemes before the error one that is not a bracket may be deleted.
const MAX_DELETION_DISTANCE: usize = 2;

impl Parser {
    /// The edits for the error at `error`, in order of position.
    pub(super) fn small_edits(&self, cx: &mut Context, error: usize) -> Vec<Candidate> {
        use Terminal::{Case, CloseBrace, End, For, If, OpenParen, While};
        let placeholder = cx.names.intern("");
        let start = self.statement_start(error);
        let mut edits = Vec::new();
        for at in self.first_to_edit(error)..=error {
            let with_distance = |(edit, cost): Candidate| (edit, cost + (error - at));
            edits.extend(self.name_as_type(at).map(with_distance));
            edits.extend(self.keyword_as_name(cx, at).map(with_distance));
            // What is unfinished at the end of the file is kept as it was typed.
            if self.terminal(error) == End {
                continue;
            }
            edits.extend(self.insertions(cx, start, at, placeholder).map(with_distance));
            edits.extend(self.similar_punctuators(cx, at).map(with_distance));
            if self.may_delete(cx, start, at, error) {
                edits.extend(self.deletion_and_replacements(at, placeholder).map(with_distance));
            }
            if at == start {
                edits.push((Edit::insert(at, CloseBrace), cost::INSERT_BRACE_BEFORE_STATEMENT));
            }
            if at == start || self.starts_line(cx, at) || self.terminal(at) == OpenParen {
                let insert = |keyword| (Edit::insert(at, keyword), cost::INSERT_STATEMENT_KEYWORD);
                edits.extend([If, For, Case, While].map(insert));
            }
        }
        edits
    }

    fn name_as_type(&self, at: usize) -> Option<Candidate> {
        let Terminal::Name(name) = self.terminal(at) else { return None };
        let cost = match self.builder.scopes.meaning(name) {
            _ if self.terminal(at + 1) == Terminal::Semicolon => return None,
            Meaning::Undeclared | Meaning::HiddenType => cost::UNDECLARED_NAME_AS_TYPE,
            Meaning::Value => cost::VALUE_AS_TYPE,
            Meaning::Type | Meaning::Placeholder => return None,
        };
        Some((Edit::replace(at, Terminal::TypeName(name)), cost))
    }

    /// The insertions before the lexeme at `at`, in the statement that starts at `start`.
    fn insertions(
        &self,
        cx: &Context,
        start: usize,
        at: usize,
        placeholder: Symbol,
    ) -> impl Iterator<Item = Candidate> {
        use Terminal::*;
        let next = self.terminal(at);
        let ends_line = next == CloseBrace || next != OpenBrace && self.starts_line(cx, at);
        let starts_initializer = self.is_in_declaration(at) && self.terminal(at.wrapping_sub(1)) != CloseParen;
        let starts_body = start == self.input.start && self.is_indented(cx, at, start);
        let costs = [
            (Semicolon, if ends_line { cost::INSERT_SEMICOLON_AT_LINE_END } else { cost::INSERT_SEMICOLON }),
            (CloseParen, cost::INSERT_CLOSER),
            (CloseBracket, cost::INSERT_CLOSER),
            (Missing, cost::INSERT_OPERAND),
            (Name(placeholder), cost::INSERT_NAME),
            (Equal, if starts_initializer { cost::INSERT_EQUAL_IN_DECLARATION } else { cost::INSERT_ASSIGNMENT }),
            (Comma, if self.is_in_list(at) { cost::INSERT_COMMA_IN_LIST } else { cost::INSERT_PUNCTUATOR }),
            (Sign(BinaryOp::Add), cost::INSERT_OPERATOR),
            (OpenParen, cost::INSERT_PUNCTUATOR),
            (OpenBracket, cost::INSERT_PUNCTUATOR),
            (Colon, cost::INSERT_PUNCTUATOR),
            (TypeName(placeholder), cost::INSERT_TYPE),
            (Question, cost::INSERT_QUESTION_MARK),
            (Record(TagKeyword::Struct), cost::INSERT_STRUCT),
            (CloseBrace, if next == Semicolon { cost::INSERT_CLOSER } else { cost::INSERT_BRACE }),
            (OpenBrace, if starts_body { cost::INSERT_BODY_BRACE } else { cost::INSERT_BRACE }),
        ];
        costs.into_iter().map(move |(terminal, cost)| (Edit::insert(at, terminal), cost))
    }

    /// Replaces a punctuator with one that is easily typed in its place.
    fn similar_punctuators(&self, cx: &Context, at: usize) -> impl Iterator<Item = Candidate> {
        use Terminal::*;
        let similar: &[Terminal] = match self.terminal(at) {
            Comma | Colon | Dot => &[Semicolon, Comma],
            Semicolon if !self.starts_line(cx, at + 1) => &[Comma, Colon],
            CloseParen | CloseBracket | CloseBrace => &[CloseParen, CloseBracket],
            _ => &[],
        };
        similar.iter().map(move |&terminal| (Edit::replace(at, terminal), cost::REPLACE_WITH_SIMILAR))
    }

    fn may_delete(&self, cx: &Context, start: usize, at: usize, error: usize) -> bool {
        let nesting = self.terminal(at).nesting();
        let is_suspect = nesting != 0 || error - at <= MAX_DELETION_DISTANCE;
        is_suspect && (nesting < 0 || !self.absorbs_next_statement(cx, start, at + 1))
    }

    fn deletion_and_replacements(&self, at: usize, placeholder: Symbol) -> impl Iterator<Item = Candidate> {
        use Terminal::*;
        let cost = match self.terminal(at) {
            OpenBrace | CloseBrace => cost::DELETE_BRACE,
            CloseParen | CloseBracket | Stray => cost::DELETE_CLOSER_OR_STRAY,
            _ if self.is_unknown_specifier(at) => cost::DELETE_UNKNOWN_SPECIFIER,
            _ => cost::DELETE,
        };
        let replace = |terminal| (Edit::replace(at, terminal), cost + cost::REPLACE);
        let replacements = [Semicolon, Missing, Name(placeholder), Equal].map(replace);
        std::iter::once((Edit::new(at..at + 1, []), cost)).chain(replacements)
    }

    /// Whether the statement that contains `index` starts with a specifier.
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

    /// Whether the statement at `start`, if it continued at `index`, would take in a line that looks like the next one.
    fn absorbs_next_statement(&self, cx: &Context, start: usize, index: usize) -> bool {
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
}
