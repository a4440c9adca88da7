//! Where each name may be declared.
//!
//! The checked translation unit locates the variables, functions and members that were compiled. Typedefs and the
//! declarations in skipped groups are recognised from the tokens beside a name, which may find too many. Scopes within a
//! function are ignored, which may too.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::text::{self, Lexeme, RawText};
use crate::base::Symbol;
use crate::hir::{FunctionFlags, FunctionId, TranslationUnit};
use crate::lex::TokenKind;
use crate::source::{FileId, SourceMap};

/// The name in a declarator.
pub struct Declaration {
    file: FileId,
    /// The name's lexeme, or those of the macro invocation that produces it.
    name: Range<usize>,
    is_parameter: bool,
}

#[derive(Default)]
pub struct Declarations {
    /// By name, and by function for what is local to one.
    by_name: FxHashMap<(Symbol, Option<FunctionId>), Vec<Declaration>>,
    /// The lexemes of each function definition from its name on, sorted.
    functions: Vec<(FileId, Range<usize>, FunctionId)>,
}

impl Declarations {
    pub fn new(text: &RawText, sources: &SourceMap, unit: &TranslationUnit) -> Self {
        let mut declarations = Self::default();
        declarations.add_compiled(text, sources, unit);
        text.files().for_each(|(file, lexemes)| declarations.add_recognised(text, file, lexemes));
        declarations
    }

    fn add_compiled(&mut self, text: &RawText, sources: &SourceMap, unit: &TranslationUnit) {
        let locate = |span| sources.locate(span).map(|range| (range.file, text.overlapping(&range)));
        let mut declared = Vec::new();
        for (id, function) in
            unit.functions.iter().filter(|(_, function)| !function.flags.contains(FunctionFlags::BLOCK))
        {
            declared.push((Some(function.name), function.span, false));
            let extent = function.body.as_ref().and_then(|body| locate(function.span.to(body.span)));
            self.functions.extend(extent.map(|(file, lexemes)| (file, lexemes, id)));
        }
        self.functions.sort_by_key(|(file, lexemes, _)| (*file, lexemes.start));
        for body in unit.functions.values().iter().filter_map(|function| function.body.as_ref()) {
            let locals = body.locals.iter();
            declared.extend(locals.map(|(id, local)| (local.name, local.span, body.parameters.contains(&id))));
        }
        declared.extend(unit.globals.values().iter().map(|global| (Some(global.name), global.span, false)));
        let members = unit.types.records.values().iter().flat_map(|record| record.fields.iter());
        declared.extend(members.map(|member| (member.name, member.span, false)));
        for (name, span, is_parameter) in declared {
            if let (Some(symbol), Some((file, name))) = (name, locate(span)) {
                self.add(symbol, Declaration { file, name, is_parameter });
            }
        }
    }

    fn add_recognised(&mut self, text: &RawText, file: FileId, lexemes: &[Lexeme]) {
        // `nesting` counts the braces and parentheses since the last directive.
        let (mut depth, mut typedef_depth, mut nesting) = (0, None, 0_usize);
        for (index, lexeme) in lexemes.iter().enumerate() {
            nesting = match lexeme.kind {
                TokenKind::OpenBrace | TokenKind::OpenParen => nesting + 1,
                TokenKind::CloseBrace | TokenKind::CloseParen => nesting.saturating_sub(1),
                TokenKind::Hash => 0,
                _ => nesting,
            };
            // What is local to a skipped function is visible to no edit.
            let is_visible = || nesting == 0 || self.function_at(file, index).is_some();
            match lexeme.kind {
                TokenKind::OpenBrace => depth += 1,
                TokenKind::CloseBrace => depth -= 1,
                TokenKind::Semicolon if typedef_depth == Some(depth) => typedef_depth = None,
                _ if text.spelling(lexeme) == "typedef" => typedef_depth = Some(depth),
                _ => {}
            }
            if let Some(name) = lexeme.name
                && (typedef_depth == Some(depth) || text.is_skipped(file, lexeme) && is_visible())
                && may_be_declarator(text, &lexemes[..index], &lexemes[index + 1])
            {
                self.add(name, Declaration { file, name: index..index + 1, is_parameter: false });
            }
        }
    }

    fn add(&mut self, name: Symbol, declaration: Declaration) {
        let function = self.function_at(declaration.file, declaration.name.end);
        // A function's own name is not local to it.
        let is_local = function == self.function_at(declaration.file, declaration.name.start.saturating_sub(1));
        self.by_name.entry((name, function.filter(|_| is_local))).or_default().push(declaration);
    }

    /// The function whose definition holds the lexeme at `index`.
    pub fn function_at(&self, file: FileId, index: usize) -> Option<FunctionId> {
        let count = self.functions.partition_point(|(other, lexemes, _)| (*other, lexemes.start) <= (file, index));
        let (other, lexemes, function) = self.functions[..count].last()?;
        (*other == file && lexemes.contains(&index)).then_some(*function)
    }

    /// The declarations of `name` that `function` may see.
    pub fn of(&self, name: Symbol, function: Option<FunctionId>) -> impl Iterator<Item = &Declaration> {
        let scopes = [None].into_iter().chain(function.map(Some));
        scopes.filter_map(move |scope| self.by_name.get(&(name, scope))).flatten()
    }
}

impl Declaration {
    /// The specifiers and the declarator, up to any parameters. `None` if they do not give the type.
    pub fn lexemes<'a>(&self, text: &'a RawText) -> Option<&'a [Lexeme]> {
        use TokenKind::*;
        let lexemes = text.lexemes(self.file);
        let statement = text::statement(lexemes, self.name.clone())?;
        let is_outside = |lexeme: &Lexeme| self.is_parameter && matches!(lexeme.kind, Comma | OpenParen);
        let before = lexemes[statement.start..self.name.start].rsplit(is_outside).next()?;
        let ends = |lexeme: &Lexeme| matches!(lexeme.kind, Equal | Comma | OpenParen | CloseParen);
        let after = lexemes[self.name.end..statement.end].split(ends).next()?;
        // The specifiers are out of reach after an initializer in braces, and outside the parentheses of a parameter.
        let has_specifiers = match before.first() {
            Some(first) => first.kind == Name || first.kind == Star && !self.is_parameter,
            None => !self.is_parameter && !self.name.is_empty(),
        };
        let is_inferred = before.iter().any(|lexeme| text.spelling(lexeme) == "__auto_type");
        (has_specifiers && !is_inferred).then(|| &lexemes[self.name.start - before.len()..self.name.end + after.len()])
    }
}

/// Whether a name between these lexemes may be declared there.
fn may_be_declarator(text: &RawText, before: &[Lexeme], next: &Lexeme) -> bool {
    use TokenKind::*;
    let follows_specifiers = match before {
        [.., callee, last] if last.kind == OpenParen => callee.name.is_some_and(|name| text.is_macro(name)),
        [.., last] if last.kind == Name => !matches!(text.spelling(last), "return" | "else" | "do" | "case"),
        [.., last] => matches!(last.kind, Star | Comma | CloseBrace | CloseParen),
        [] => false,
    };
    let is_attribute =
        text.spelling(next).starts_with("__attribute") || next.name.is_some_and(|name| text.is_macro(name));
    follows_specifiers
        && (is_attribute || matches!(next.kind, Semicolon | Comma | Equal | OpenBracket | OpenParen | CloseParen))
}
