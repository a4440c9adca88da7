//! Converts preprocessing tokens into terminals (C99 5.1.1.2, phase 7), and keeps those of the current item for repair.

use std::collections::VecDeque;
use std::ops::Range;

use strum::VariantArray;

use super::ast::PlacedPragma;
use super::rules;
use super::scopes::Scopes;
use super::terminal::Terminal;
use crate::base::{Symbol, SymbolMap};
use crate::context::Context;
use crate::lex::{Pragma, Token, TokenKind, literal};
use crate::source::{SourceLoc, Span};
use crate::target::Version;

const MAX_NESTING: i32 = 1024;

/// How each kind of token changes the depth of brackets.
static NESTING: [i32; TokenKind::VARIANTS.len()] = {
    let (mut table, mut index) = ([0; _], 0);
    while index < table.len() {
        table[index] = Terminal::of_punctuation(TokenKind::VARIANTS[index]).nesting();
        index += 1;
    }
    table
};

/// Where the parser gets its tokens.
pub trait TokenSource {
    /// Appends at least one token. The last of all is `End`.
    fn fill(&mut self, cx: &mut Context, out: &mut Vec<Token>);

    /// The pragma of the earliest `Pragma` token whose pragma has not been taken.
    fn take_pragma(&mut self) -> Option<Pragma>;
}

#[derive(Clone, Copy, Debug)]
pub struct Lexeme {
    pub terminal: Terminal,
    pub span: Span,
}

/// What a name is to the grammar.
enum NameClass {
    Plain(Terminal),
    /// A keyword until it is first used as a name.
    Contextual(Terminal),
    /// A keyword with no effect, such as `__extension__`.
    Ignored,
}

#[derive(Clone, Debug)]
pub struct Input {
    /// The current item's lexemes from `start` on, and any that have been read beyond it.
    pub lexemes: Vec<Lexeme>,
    pub start: usize,
    /// How many lexemes have been read in all.
    pub count: usize,
    /// Each with the index of the lexeme after it.
    pragmas: VecDeque<(usize, (Pragma, SourceLoc))>,
    tokens: Vec<Token>,
    /// The terminal of each name and number, or `Stray` until it is known to be always the same.
    terminals: SymbolMap<Terminal>,
    /// A contextual keyword whose meaning depends on the next token.
    undecided: Option<(Symbol, Lexeme)>,
    depth: i32,
    version: Version,
    is_builtin_type: fn(&str) -> bool,
}

impl Input {
    pub fn new(version: Version, is_builtin_type: fn(&str) -> bool) -> Self {
        let (lexemes, pragmas, tokens, terminals) = Default::default();
        Self {
            lexemes,
            start: 0,
            count: 0,
            pragmas,
            tokens,
            terminals,
            undecided: None,
            depth: 0,
            version,
            is_builtin_type,
        }
    }

    /// Reads until there is a lexeme at `index`, or the last one is `End`.
    pub fn read_through(&mut self, index: usize, cx: &mut Context, scopes: &mut Scopes, source: &mut impl TokenSource) {
        let mut tokens = std::mem::take(&mut self.tokens);
        let before = self.lexemes.len();
        while self.lexemes.len() <= index && self.lexemes.last().is_none_or(|last| last.terminal != Terminal::End) {
            source.fill(cx, &mut tokens);
            let mut rest = &tokens[..];
            while let Some((&token, after)) = self.add_ordinary(rest).split_first() {
                rest = after;
                if token.kind == TokenKind::Pragma {
                    self.add_pragma(source.take_pragma(), token.span, cx, scopes);
                } else {
                    self.add(token, cx, scopes);
                }
            }
            tokens.clear();
            if cx.diagnostics.is_stopped() {
                self.lexemes.push(Lexeme { terminal: Terminal::End, span: Span::NONE });
            }
        }
        self.count += self.lexemes.len() - before;
        self.tokens = tokens;
    }

    /// Does what [`Self::add`] does for the first of `tokens`, as long as a table has the answer. Returns the rest.
    #[inline(never)]
    fn add_ordinary<'a>(&mut self, tokens: &'a [Token]) -> &'a [Token] {
        if self.undecided.is_some() {
            return tokens;
        }
        let (before, mut depth) = (self.lexemes.len(), self.depth);
        for &Token { kind, text, span, .. } in tokens {
            // By reference, a terminal is copied as one word. By value it is taken apart, which is three times as slow.
            let terminal = match text {
                Some(text) if matches!(kind, TokenKind::Name | TokenKind::Number) => self.terminals.find(text),
                _ => Some(Terminal::of_punctuation(kind)),
            };
            let Some(terminal) = terminal.filter(|it| !matches!(it, Terminal::Stray) && depth < MAX_NESTING) else {
                break;
            };
            depth = (depth + NESTING[kind as usize]).max(0);
            self.lexemes.push(Lexeme { terminal: *terminal, span });
        }
        self.depth = depth;
        &tokens[self.lexemes.len() - before..]
    }

    fn add(&mut self, token: Token, cx: &mut Context, scopes: &mut Scopes) {
        if self.undecided.is_some() {
            self.resolve_contextual(token, cx);
        }
        let span = token.span;
        let terminal = match (token.kind, token.text) {
            (TokenKind::Name, Some(name)) => match self.name_class(name, cx, scopes) {
                NameClass::Plain(terminal) => terminal,
                NameClass::Contextual(terminal) => return self.undecided = Some((name, Lexeme { terminal, span })),
                NameClass::Ignored => return,
            },
            (TokenKind::Number, Some(text)) => {
                self.terminals.set(text, Terminal::Number(text));
                Terminal::Number(text)
            }
            (_, Some(text)) => quoted_or_stray(token, text, cx),
            (kind, None) => {
                let terminal = *Terminal::of_punctuation(kind);
                self.depth = (self.depth + terminal.nesting()).max(0);
                if self.depth > MAX_NESTING || matches!(kind, TokenKind::Hash | TokenKind::HashHash) {
                    report_punctuator(token, cx);
                }
                terminal
            }
        };
        self.lexemes.push(Lexeme { terminal, span });
    }

    fn name_class(&mut self, name: Symbol, cx: &mut Context, scopes: &mut Scopes) -> NameClass {
        match self.terminals.get(name) {
            Terminal::Stray => self.classify(name, cx, scopes),
            terminal => NameClass::Plain(terminal),
        }
    }

    fn classify(&mut self, name: Symbol, cx: &mut Context, scopes: &mut Scopes) -> NameClass {
        let keyword = match Terminal::of_keyword(&cx.names[name], name) {
            Some(Terminal::Asm(_)) => Some(Terminal::Asm(cx.names.intern("asm"))),
            keyword => keyword,
        };
        let class = match (keyword, &cx.names[name]) {
            (Some(keyword), "asm" | "typeof" | "_Atomic") => NameClass::Contextual(keyword),
            (Some(keyword), "pipe") if self.version < Version::V2_0 => NameClass::Contextual(keyword),
            (Some(keyword), _) => NameClass::Plain(keyword),
            (None, "__extension__" | "_Nonnull" | "_Nullable" | "_Null_unspecified" | "__cdecl") => NameClass::Ignored,
            (None, spelling) => {
                if (self.is_builtin_type)(spelling) {
                    scopes.add_builtin_type(name);
                }
                NameClass::Plain(Terminal::Name(name))
            }
        };
        if let NameClass::Plain(terminal) = class {
            self.terminals.set(name, terminal);
        }
        class
    }

    /// Resolves a contextual keyword by the token after it.
    #[cold]
    fn resolve_contextual(&mut self, next: Token, cx: &Context) {
        let Some((name, mut lexeme)) = self.undecided.take() else { return };
        let before_word =
            next.kind == TokenKind::Name && next.text.is_some_and(|next| &cx.names[next] != "__attribute__");
        let is_keyword = match lexeme.terminal {
            Terminal::Storage(..) => before_word,
            Terminal::Asm(_) => before_word || next.kind == TokenKind::OpenParen,
            _ => next.kind == TokenKind::OpenParen,
        };
        let follows_type = self.lexemes.last().is_some_and(|last| matches!(last.terminal, Terminal::Basic(_)));
        if !is_keyword || follows_type {
            lexeme.terminal = Terminal::Name(name);
            self.terminals.set(name, lexeme.terminal);
        }
        self.lexemes.push(lexeme);
    }

    #[cold]
    fn add_pragma(&mut self, pragma: Option<Pragma>, span: Span, cx: &mut Context, scopes: &mut Scopes) {
        let (enable, count) = match pragma {
            Some(Pragma::Unroll(count)) => (true, count),
            Some(Pragma::NoUnroll) => (false, Vec::new()),
            other => return self.pragmas.extend(other.map(|pragma| (self.lexemes.len(), (pragma, span.start)))),
        };
        self.lexemes.push(Lexeme { terminal: Terminal::Unroll(enable), span });
        for &token in &count {
            self.add(token, cx, scopes);
        }
        let span = count.last().map_or(span, |last| last.span).after();
        self.lexemes.push(Lexeme { terminal: Terminal::EndOfPragma, span });
    }

    /// Replaces the lexemes in `range`, for a repair.
    pub fn splice(&mut self, range: Range<usize>, new: &[Lexeme]) {
        for (index, _) in self.pragmas.iter_mut().rev().take_while(|(index, _)| *index > range.start) {
            *index = (*index).max(range.end) - range.len() + new.len();
        }
        let nesting = |lexemes: &[Lexeme]| lexemes.iter().map(|lexeme| lexeme.terminal.nesting()).sum::<i32>();
        self.depth += (nesting(new) - nesting(&self.lexemes[range.clone()])).min(0);
        self.lexemes.splice(range, new.iter().copied());
    }

    /// Ends the current item before `end`, and moves the pragmas up to there to `pragmas`.
    pub fn end_item(&mut self, end: usize, pragmas: &mut Vec<PlacedPragma>) {
        while let Some((index, (pragma, at))) = self.pragmas.pop_front_if(|(index, _)| *index < end) {
            pragmas.push(PlacedPragma { pragma, inside: (index > self.start).then_some(at) });
        }
        self.start = end;
        // Waiting until half of the buffer is consumed keeps the copying linear.
        if end >= self.lexemes.len() / 2 {
            self.lexemes.drain(..end);
            self.pragmas.iter_mut().for_each(|(index, _)| *index -= end);
            self.start = 0;
        }
    }
}

#[cold]
fn quoted_or_stray(token: Token, text: Symbol, cx: &mut Context) -> Terminal {
    let terminal = match token.kind {
        TokenKind::Char => Terminal::Char(text),
        TokenKind::String => Terminal::String(text),
        _ => return Terminal::Stray,
    };
    literal::warn_if_suspicious(token, cx);
    terminal
}

#[cold]
fn report_punctuator(token: Token, cx: &mut Context) {
    if matches!(token.kind, TokenKind::Hash | TokenKind::HashHash) {
        let spelling: &str = token.kind.into();
        cx.diagnostics
            .report(&rules::UNEXPECTED_TOKEN, token.span, format!("unexpected `{spelling}`"))
            .help("a directive must start its line");
    } else if !cx.diagnostics.is_stopped() {
        cx.diagnostics.stop(&rules::LIMIT, token.span, format!("brackets nest more than {MAX_NESTING} deep"));
    }
}
