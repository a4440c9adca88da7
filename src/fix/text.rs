//! The tokens of a translation unit before preprocessing, skipped groups included.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::{Arena, Symbol, id};
use crate::context::Context;
use crate::diagnostic::Fix;
use crate::lex::{Lexer, Token, TokenFlags, TokenKind};
use crate::source::{FileId, FileRange, SourceLoc, Text, is_file};

/// A search for the ends of a statement gives up after this many tokens, which keeps long initializers linear.
const MAX_STATEMENT: usize = 1000;

id! {
    /// The lines between two conditional directives (C99 6.10.1).
    pub struct GroupId;
}

/// A token, or a whole directive.
#[derive(Clone, Debug)]
pub struct Lexeme {
    pub kind: TokenKind,
    pub name: Option<Symbol>,
    pub bytes: Range<usize>,
    /// The innermost group around it. An include guard makes no group.
    pub group: Option<GroupId>,
}

/// A `#define` or an `#undef`.
pub struct MacroDirective {
    pub group: Option<GroupId>,
    /// The names in it, or `None` if it pastes tokens and so may form any name.
    pub body: Option<Vec<Symbol>>,
}

pub struct RawText {
    /// Has the compilation's names, and takes the lexer's warnings.
    scratch: Context,
    /// Each ends with an `End`.
    files: Arena<FileId, Vec<Lexeme>>,
    /// The group around each group.
    parents: Arena<GroupId, Option<GroupId>>,
    /// A name that conditionals only test has no definitions.
    macros: FxHashMap<Symbol, Vec<MacroDirective>>,
    /// The file and the bytes of what the preprocessor skipped, sorted.
    skipped: Vec<(FileId, usize, usize)>,
    /// Whether an `#include` is skipped or computed.
    pub has_unread_header: bool,
}

impl Lexeme {
    pub fn is_directive(&self) -> bool {
        self.kind == TokenKind::Hash
    }

    fn ends_statement(&self) -> bool {
        use TokenKind::*;
        matches!(self.kind, Semicolon | OpenBrace | CloseBrace | End)
    }
}

impl RawText {
    pub fn new(cx: &Context) -> Self {
        let sources = &cx.sources;
        let skipped = sources.skipped.iter().filter_map(|&span| sources.locate(span));
        let mut skipped: Vec<_> = skipped.map(|range| (range.file, range.bytes.start, range.bytes.end)).collect();
        skipped.sort_unstable();
        let scratch = Context { names: cx.names.clone(), ..Context::default() };
        let (files, parents, macros) = Default::default();
        let mut text = Self { scratch, files, parents, macros, skipped, has_unread_header: false };
        for (id, file) in sources.files_and_hosts() {
            let directive = file.included_at.and_then(|directive| sources.locate(directive));
            let mut outer = directive.and_then(|it| text.lexemes(it.file)[text.overlapping(&it).start].group);
            // `<command line>` and what the host generates may differ in each build.
            if !is_file(&file.path) || file.has_unseen_uses() {
                outer = Some(text.parents.push(outer));
            }
            text.add_file(id, if file.is_host { Text::default() } else { file.text.clone() }, outer);
        }
        text
    }

    fn tokenize(&mut self, text: Text) -> Vec<Token> {
        let (mut lexer, mut tokens) = (Lexer::new(text, SourceLoc(0), &mut self.scratch), Vec::new());
        while tokens.push_mut(lexer.next(&mut self.scratch)).kind != TokenKind::End {}
        tokens
    }

    fn add_file(&mut self, id: FileId, text: Text, outer: Option<GroupId>) {
        let tokens = self.tokenize(text);
        let continues =
            |_: &Token, next: &Token| !next.flags.contains(TokenFlags::STARTS_LINE) && next.kind != TokenKind::End;
        let lines: Vec<_> = tokens.chunk_by(continues).collect();
        let has_guard = self.has_include_guard(&lines);
        let (mut lexemes, mut open) = (Vec::with_capacity(tokens.len()), Vec::new());
        for (index, &line) in lines.iter().enumerate() {
            let group = open.last().copied().or(outer);
            let lexeme = |first: &Token, last: &Token| {
                let bytes = first.span.start.0 as usize..last.span.end.0 as usize;
                Lexeme { kind: first.kind, name: first.name(), bytes, group }
            };
            let Some((directive, operands)) = self.directive(line) else {
                lexemes.extend(line.iter().map(|token| lexeme(token, token)));
                continue;
            };
            let whole = lexemes.push_mut(lexeme(&line[0], &line[line.len() - 1]));
            let mut names = operands.iter().filter_map(|token| token.name());
            match directive {
                "include" | "include_next" => {
                    let is_computed = operands.first().is_some_and(|token| token.kind == TokenKind::Name);
                    self.has_unread_header |= is_computed || self.is_skipped(id, whole);
                }
                "define" | "undef" => {
                    let Some(name) = names.next() else { continue };
                    let pastes = operands.iter().any(|token| token.kind == TokenKind::HashHash);
                    let body = (!pastes).then(|| names.collect());
                    self.macros.entry(name).or_default().push(MacroDirective { group, body });
                }
                "endif" => _ = open.pop(),
                "if" | "ifdef" | "ifndef" | "elif" | "elifdef" | "elifndef" | "else" if index > 0 || !has_guard => {
                    if directive.starts_with("el") {
                        open.pop();
                    }
                    open.push(self.parents.push(open.last().copied().or(outer)));
                    names.for_each(|name| _ = self.macros.entry(name).or_default());
                }
                _ => {}
            }
        }
        self.files.push(lexemes);
    }

    /// The name and the operands of a line that is a directive.
    fn directive<'t>(&self, line: &'t [Token]) -> Option<(&str, &'t [Token])> {
        match line {
            [hash, name, operands @ ..] if hash.kind == TokenKind::Hash => {
                Some((name.spelling(&self.scratch.names), operands))
            }
            [hash] if hash.kind == TokenKind::Hash => Some(("", &[])),
            _ => None,
        }
    }

    /// Whether one group holds the whole file, and starts by defining the macro that it tests.
    fn has_include_guard(&self, lines: &[&[Token]]) -> bool {
        let [test, define, inner @ .., last, _end] = lines else { return false };
        let guard = match self.directive(test) {
            Some(("ifndef", [name])) => name,
            Some(("if", [not, _, name] | [not, _, _, name, _])) if not.kind == TokenKind::Bang => name,
            _ => return false,
        };
        let is_defined = matches!(self.directive(define), Some(("define", [name, value @ ..]))
            if name.text == guard.text && value.iter().all(|token| token.kind == TokenKind::Number));
        let mut directives = inner.iter().filter_map(|line| self.directive(line));
        let depth = directives.try_fold(0_usize, |depth, (directive, _)| match directive {
            "if" | "ifdef" | "ifndef" => Some(depth + 1),
            "endif" => depth.checked_sub(1),
            _ => (depth > 0 || !directive.starts_with("el")).then_some(depth),
        });
        is_defined && depth == Some(0) && matches!(self.directive(last), Some(("endif", _)))
    }

    /// The identifiers and keywords that `fix` writes.
    pub fn new_words(&mut self, fix: &Fix) -> Vec<Symbol> {
        let tokens = fix.edits.iter().flat_map(|(_, text)| self.tokenize(Arc::new(text.clone().into())));
        tokens.filter_map(Token::name).collect()
    }

    pub fn files(&self) -> impl Iterator<Item = (FileId, &[Lexeme])> {
        self.files.iter().map(|(file, lexemes)| (file, lexemes.as_slice()))
    }

    pub fn lexemes(&self, file: FileId) -> &[Lexeme] {
        &self.files[file]
    }

    pub fn spelling(&self, lexeme: &Lexeme) -> &str {
        lexeme.name.map_or("", |name| &self.scratch.names[name])
    }

    /// The indices of the lexemes that share a byte with `range`, or that hold it. If none does, it is empty and starts
    /// at the next lexeme.
    pub fn overlapping(&self, range: &FileRange) -> Range<usize> {
        let lexemes = self.lexemes(range.file).split_last().map_or(&[][..], |(_end, lexemes)| lexemes);
        let start = lexemes.partition_point(|lexeme| lexeme.bytes.end <= range.bytes.start);
        start..lexemes.partition_point(|lexeme| lexeme.bytes.start < range.bytes.end).max(start)
    }

    pub fn is_skipped(&self, file: FileId, lexeme: &Lexeme) -> bool {
        let start = lexeme.bytes.start;
        let before = &self.skipped[..self.skipped.partition_point(|&(other, from, _)| (other, from) <= (file, start))];
        before.last().is_some_and(|&(other, _, end)| other == file && start < end)
    }

    /// Whether any directive defines, undefines or tests `name`.
    pub fn is_macro(&self, name: Symbol) -> bool {
        self.macros.contains_key(&name)
    }

    /// Empty if `name` is no macro, and `None` if only the host can define it.
    pub fn definitions(&self, name: Symbol) -> Option<&[MacroDirective]> {
        self.macros.get(&name).map_or(Some(&[]), |found| (!found.is_empty()).then_some(found))
    }

    /// Whether `outer` is compiled whenever `inner` is.
    pub fn encloses(&self, outer: Option<GroupId>, inner: Option<GroupId>) -> bool {
        outer.is_none_or(|outer| std::iter::successors(inner, |&group| self.parents[group]).any(|group| group == outer))
    }

    /// The names that may decide a type. A macro in a subscript or an array's length does not.
    pub fn names(&self, lexemes: &[Lexeme]) -> impl Iterator<Item = Symbol> {
        let mut depth = 0;
        lexemes.iter().filter_map(move |lexeme| {
            depth +=
                i32::from(lexeme.kind == TokenKind::OpenBracket) - i32::from(lexeme.kind == TokenKind::CloseBracket);
            lexeme.name.filter(|&name| depth <= 0 || !self.is_macro(name))
        })
    }
}

/// `range`, widened up to the nearest semicolons or braces. Directives before its first token are left out.
pub fn statement(lexemes: &[Lexeme], range: Range<usize>) -> Option<Range<usize>> {
    let length = |lexemes: &mut dyn Iterator<Item = &Lexeme>| {
        Some(lexemes.take(MAX_STATEMENT).take_while(|lexeme| !lexeme.ends_statement()).count())
            .filter(|&length| length < MAX_STATEMENT)
    };
    let start = range.start - length(&mut lexemes[..range.start].iter().rev())?;
    let directives = lexemes[start..range.start].iter().take_while(|lexeme| lexeme.is_directive()).count();
    Some(start + directives..range.end + length(&mut lexemes[range.end..].iter())?)
}
