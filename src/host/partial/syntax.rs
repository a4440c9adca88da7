//! Finds a grammatical role for each unknown, so that only the syntax errors remain that no unknown explains.
//!
//! At each error, the roles of the unknowns in its statement are tried in turn. The one that takes the parser furthest
//! is kept, and the search goes on from there. Unless it gets to the end of the statement, the error is real.

use std::ops::Range;

use super::compilation::{Compilation, Compiler};
use crate::base::{OrderedMap, OrderedSet};
use crate::diagnostic::Diagnostic;
use crate::host::detect::is_placeholder;
use crate::host::scan::{Kind, Token};
use crate::sema::rules::UNKNOWN_TYPE;

/// A name that is never declared.
pub const UNKNOWN: &str = "__host_unknown";
/// How many of the unknowns that are nearest to an error are tried.
const MAX_CANDIDATES: usize = 6;
/// After this many real syntax errors, the others are not looked into, and not reported.
const MAX_ERRORS: usize = 20;

/// What an unknown stands for, if not for an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Type,
    Statement,
    /// A specifier, or any number of declarations or parameters.
    Specifier,
    Operator,
    /// A string literal beside another.
    String,
    /// The head of an `if` statement.
    Condition,
    /// The head of a function's definition.
    Signature,
    /// A function-like macro that stands for a specifier or for declarations.
    SpecifierMacro,
    /// One that stands for the head of a loop.
    LoopMacro,
    /// One that stands for an expression or a name, and whose arguments need not be expressions.
    ExpressionMacro,
}

#[derive(Clone, Default)]
pub struct Roles<'a> {
    roles: OrderedMap<&'a str, Role>,
    /// The offsets of the errors that no role explains.
    real_errors: OrderedSet<usize>,
}

impl<'a> Roles<'a> {
    pub fn has(&self, name: &str) -> bool {
        self.roles.contains_key(name)
    }

    pub fn with_role(&self, wanted: Role) -> impl Iterator<Item = &'a str> {
        self.roles.iter().filter(move |&(_, &role)| role == wanted).map(|(&name, _)| name)
    }

    pub fn has_specifiers(&self) -> bool {
        self.roles.values().any(|role| matches!(role, Role::Specifier | Role::Statement | Role::SpecifierMacro))
    }

    /// Declares the unknowns in their roles. Those that may be specifiers are `specifier`, if that is not empty.
    pub fn prelude(&self, specifier: &str) -> String {
        self.with_role(Role::Type).map(|name| format!("typedef {UNKNOWN} {name};\n")).collect::<String>()
            + &self.macros(specifier)
    }

    /// The same without the types.
    pub fn macros(&self, specifier: &str) -> String {
        let definition = |(name, role): (&&str, &Role)| match role {
            Role::Type => String::new(),
            Role::String => format!("#define {name} \"\"\n"),
            Role::Statement if specifier.is_empty() => format!("#define {name} {UNKNOWN}();\n"),
            Role::Statement | Role::Specifier => format!("#define {name} {specifier}\n"),
            Role::Operator => format!("#define {name} + {UNKNOWN} +\n"),
            Role::Condition => format!("#define {name} if ({UNKNOWN})\n"),
            Role::Signature => format!("#define {name} __kernel void {name}({UNKNOWN} parameter)\n"),
            Role::SpecifierMacro => format!("#define {name}(...) {specifier}\n"),
            Role::LoopMacro => format!("#define {name}(...) while ({UNKNOWN})\n"),
            Role::ExpressionMacro => format!("#define {name}(...) {name}\n"),
        };
        self.roles.iter().map(definition).collect()
    }

    /// Gives the roles that need no search. The parser takes an unknown for a type where it can, which is slow, and
    /// wrong for a placeholder that stands between two declarations or statements.
    pub fn presume(&mut self, compiler: &'a Compiler<'a>, compilation: &Compilation) {
        let mut depth = 0;
        for (index, token) in compiler.tokens.iter().enumerate() {
            depth += isize::from(token.is("{")) - isize::from(token.is("}"));
            let is_boundary =
                |token: &Token| token.ends_statement() || token.kind == Kind::Directive || self.has(token.spelling());
            let next = compiler
                .tokens
                .get(index + 1)
                .filter(|next| matches!(next.kind, Kind::Name | Kind::Directive) || next.is_any(&["*", "}"]));
            if let Some(next) =
                next.filter(|_| is_placeholder(token) && compiler.tokens[..index].last().is_none_or(is_boundary))
            {
                let ends_line = compiler.string.source.text[token.end()..next.start].contains(&b'\n');
                let precedes_keyword = !compiler.is_free(next) && !next.is_any(&["const", "volatile", "*", "}"]);
                let role = if depth > 0 { Role::Statement } else { Role::Specifier };
                self.roles.extend((precedes_keyword || ends_line && depth > 0).then_some((token.spelling(), role)));
            }
        }
        for error in compilation.errors().filter(|error| error.rule == &UNKNOWN_TYPE) {
            let Some(&index) = error.undeclared.as_ref().and_then(|name| compiler.uses(name).first()) else { continue };
            let name = &compiler.tokens[index];
            if !is_placeholder(name) && roles(compiler, name, 0) == [Role::Type] {
                self.roles.insert(name.spelling(), Role::Type);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.roles.is_empty()
    }

    /// Parses the string with `definitions`, and finds the roles that it lacks.
    pub fn resolve(&mut self, compiler: &'a Compiler<'a>, definitions: &str) -> Compilation {
        let mut compilation = compiler.parse(&(self.prelude("") + definitions));
        while let Some(error) = self.next_error(&compilation) {
            if compiler.is_exhausted() || self.real_errors.len() >= MAX_ERRORS {
                compilation.doubts.push(error..usize::MAX);
                break;
            }
            match self.explain(compiler, definitions, &compilation, error) {
                Some(better) => (*self, compilation) = better,
                None => _ = self.real_errors.insert(error),
            }
        }
        let is_doubtful = |&(offset, error): &(usize, &Diagnostic)| {
            let index = compiler.index_at(offset);
            let neighbours = &compiler.tokens[index.saturating_sub(1)..compiler.tokens.len().min(index + 1)];
            neighbours.iter().any(is_placeholder)
                || macro_body(compiler, &compilation, error).any(|token| is_placeholder(&token))
        };
        let mut doubts: Vec<Range<usize>> = Vec::new();
        for (offset, _) in compilation.syntax_errors().take(MAX_ERRORS).filter(is_doubtful) {
            if doubts.last().is_none_or(|last| last.end <= offset) {
                doubts.push(offset..compiler.definition_end(offset));
            }
        }
        compilation.doubts.extend(doubts);
        compilation
    }

    fn next_error(&self, compilation: &Compilation) -> Option<usize> {
        compilation.syntax_errors().map(|(offset, _)| offset).find(|offset| !self.real_errors.contains(offset))
    }

    /// Roles under which the statement of `error` parses, and no more errors arise elsewhere.
    fn explain(
        &self,
        compiler: &'a Compiler<'a>,
        definitions: &str,
        compilation: &Compilation,
        error: usize,
    ) -> Option<(Self, Compilation)> {
        let end = compiler.statement_at(error).last().map_or(error, |last| last.end().max(error));
        let end = compiler.tokens_in(end..end).first().map_or(end, |delimiter| delimiter.start);
        let mut best: Option<(usize, Self, Compilation)> = None;
        loop {
            let (reached, roles, current) = best
                .as_ref()
                .map_or((error, self, compilation), |(reached, roles, current)| (*reached, roles, current));
            let mut step: Option<(usize, Self, Compilation)> = None;
            for (names, role) in candidates(compiler, current, reached) {
                if compiler.is_exhausted() || step.as_ref().is_some_and(|step| step.0 > end) {
                    break;
                }
                let mut trial = roles.clone();
                trial.roles.extend(names.into_iter().map(|name| (name, role)));
                if trial.roles == roles.roles {
                    continue;
                }
                let result = compiler.parse(&(trial.prelude("") + definitions));
                let next = trial.next_error(&result).unwrap_or(usize::MAX);
                if next > step.as_ref().map_or(reached, |step| step.0) {
                    step = Some((next, trial, result));
                }
            }
            let (reached, roles, result) = step?;
            if reached > end {
                return Some((roles, result));
            }
            best = Some((reached, roles, result));
        }
    }
}

/// The tokens after the name of the macro in whose definition `error` is spelt.
fn macro_body<'a>(
    compiler: &'a Compiler<'a>,
    compilation: &Compilation,
    error: &Diagnostic,
) -> impl Iterator<Item = Token<'a>> + use<'a> {
    let definition = compilation.spelling_offset(error.span).map_or(&[][..], |at| compiler.tokens_in(at..at));
    definition.iter().flat_map(|directive| directive.operands().skip(2))
}

/// The unknowns around the error at `offset`, nearest first, each with a role that it may have. Last come all the
/// placeholders there at once, since several in a row leave the error where it is until each has its role.
fn candidates<'a>(compiler: &'a Compiler<'a>, compilation: &Compilation, offset: usize) -> Vec<(Vec<&'a str>, Role)> {
    let error = compilation.syntax_errors().find(|&(at, _)| at == offset);
    let mut places: Vec<_> = error
        .iter()
        .flat_map(|(_, error)| error.labels.iter().filter_map(|label| compilation.offset(label.span)))
        .collect();
    let previous = compiler.tokens[..compiler.index_at(offset)].last();
    places.extend([offset].into_iter().chain(previous.map(|previous| previous.start)));
    let mut tokens: Vec<Token> = places.into_iter().flat_map(|place| compiler.statement_at(place)).copied().collect();
    // Of those after the error, only the first can have caused it.
    let last = compiler.tokens.get(compiler.index_at(offset) + 1).map_or(usize::MAX, |token| token.start);
    tokens.retain(|token| token.start <= last);
    tokens.sort_by_key(|token| token.start.abs_diff(offset));
    tokens.splice(..0, error.iter().flat_map(|(_, error)| macro_body(compiler, compilation, error)));

    let in_macros: Vec<_> = tokens.iter().flat_map(|token| compiler.definition(token)).filter(is_placeholder).collect();
    tokens.extend(in_macros);

    let mut seen = OrderedSet::default();
    let mut all: Vec<_> = tokens
        .iter()
        .filter(|token| compiler.is_free(token) && seen.insert(token.text))
        .map(|token| (token, roles(compiler, token, offset)))
        .collect();
    all.retain(|(_, roles)| !roles.is_empty());
    let placeholders: Vec<_> = tokens.iter().filter(|token| is_placeholder(token)).map(Token::spelling).collect();
    let together =
        (1..placeholders.len().min(MAX_CANDIDATES)).map(|last| (placeholders[..=last].to_vec(), Role::Specifier));
    let nearest = all.into_iter().take(MAX_CANDIDATES);
    nearest
        .flat_map(|(token, roles)| roles.into_iter().map(|role| (vec![token.spelling()], role)))
        .chain(together)
        .collect()
}

/// A placeholder may be anything. A name may be what all of its uses allow.
fn roles(compiler: &Compiler, unknown: &Token, error: usize) -> Vec<Role> {
    use Role::*;
    if is_placeholder(unknown) {
        return vec![Type, Statement, Specifier, Operator, Condition, Signature, String];
    }
    // The tokens around `index`, where an offset before the first token wraps around to none.
    let at = |index: usize, offset: isize| compiler.tokens.get(index.wrapping_add_signed(offset));
    let is_any = |token: Option<&Token>, spellings: &[&str]| token.is_some_and(|token| token.is_any(spellings));
    let is_name = |token: Option<&Token>| token.is_some_and(|token| matches!(token.kind, Kind::Name | Kind::Directive));
    let all_uses = |test: &dyn Fn(usize) -> bool| compiler.uses(unknown.spelling()).iter().all(|&index| test(index));
    let is_operand = |index| is_any(at(index, -1), &["=", "+", "-", "/", "<", ">", "%", "[", "?", "&", "|", "return"]);
    let is_like_macro = !unknown.text[0].is_ascii_lowercase();

    let is_type = |index| !is_operand(index) && (is_name(at(index, 1)) || is_any(at(index, 1), &["*", ")", ",", "("]));
    let precedes_type = |index| {
        let is_known = at(index, 1).is_some_and(|next| !compiler.is_free(next) || next.is_upper_case());
        is_name(at(index, 1)) && (is_known || is_name(at(index, 2)) || is_any(at(index, 2), &["*"]))
    };
    let is_specifier = |index| {
        !is_operand(index)
            && (precedes_type(index)
                || is_any(at(index, 1), &["{", "}"])
                || is_any(at(index, -1), &["*"]) && is_name(at(index, 1)))
    };
    let precedes_statement = |index: usize| {
        let next = compiler.closer(index + 1).map(|close| at(close, 1));
        !is_operand(index) && next.is_some_and(|next| next.is_none() || is_name(next) || is_any(next, &["{", "}"]))
    };
    let is_operator = |index| {
        let is_value =
            |token: Option<&Token>| token.is_some_and(|token| token.kind == Kind::Number || compiler.is_free(token));
        (is_value(at(index, -1)) || is_any(at(index, -1), &["]", ")"]))
            && (is_value(at(index, 1)) || is_any(at(index, 1), &["("]))
    };
    let is_call = |index| is_any(at(index, 1), &["("]);
    let delimits = |token| is_any(token, &["(", ",", ")"]);
    let is_lone_argument = |index| delimits(at(index, -1)) && delimits(at(index, 1)) && !delimits(at(index, 0));
    let error = compiler.index_at(error);
    let takes_any_tokens =
        compiler.may_be_macro(unknown) || is_lone_argument(error) || is_lone_argument(error.wrapping_sub(1));
    let own = compiler.index_at(unknown.start);
    let holds_error = compiler.closer(own + 1).is_some_and(|close| (own + 1..=close).contains(&error));
    let is_statement_macro = is_like_macro && all_uses(&precedes_statement);
    let allowed =
        [
            (Specifier, is_like_macro && all_uses(&is_specifier)),
            (Type, all_uses(&is_type) && !all_uses(&is_call)),
            (Operator, compiler.may_be_macro(unknown) && all_uses(&is_operator) && !all_uses(&is_call)),
            (
                String,
                compiler.uses(unknown.spelling()).iter().all(|&index| {
                    [-1, 1].into_iter().filter_map(|side| at(index, side)).any(|it| it.kind == Kind::String)
                }) && is_like_macro,
            ),
            (LoopMacro, is_statement_macro),
            (SpecifierMacro, is_statement_macro),
            (ExpressionMacro, takes_any_tokens && holds_error && all_uses(&is_call)),
        ];
    allowed.into_iter().filter_map(|(role, is_allowed)| is_allowed.then_some(role)).collect()
}
