//! Decides which fixes are machine-applicable.
//!
//! A stage that offers a fix has seen the source under one set of macros. The host may build it under any other, so
//! every such fix passes through [`verify`], which reads the text without preprocessing it. A fix is
//! machine-applicable only if:
//!
//! - its edits are in one file, lie between whole tokens, and cover no comment;
//! - they are not in a string that the host may also use in another way;
//! - their statements hold no directive, and they are not in an argument of a macro;
//! - no word that it removes or writes is a macro in any conditional group;
//! - every name in the operand or declaration that it edits has the same meaning under all macros, as do the names
//!   that those are declared with;
//! - no `#include` is skipped or computed, as an unread header could define anything.

mod declarations;
mod text;

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::Symbol;
use crate::context::Context;
use crate::diagnostic::{Diagnostic, Fix};
use crate::hir::{FunctionId, TranslationUnit};
use crate::lex::TokenKind;
use crate::source::{FileId, SourceMap, Span};
use declarations::Declarations;
use text::{GroupId, Lexeme, RawText};

/// Marks the automatic fixes that keep the meaning under every set of macros.
pub fn verify(diagnostics: &mut [Diagnostic], cx: &Context, unit: &TranslationUnit) {
    let offered = diagnostics.iter_mut().filter_map(|found| found.fix.as_mut());
    let mut fixes: Vec<_> = offered.filter(|fix| fix.is_automatic).collect();
    if fixes.is_empty() {
        return;
    }
    let mut text = RawText::new(cx);
    let new_words: Vec<_> = fixes.iter().map(|fix| text.new_words(fix)).collect();
    let declarations = Declarations::new(&text, &cx.sources, unit);
    let mut verifier = Verifier { sources: &cx.sources, text: &text, declarations, known: FxHashMap::default() };
    for (fix, words) in fixes.iter_mut().zip(new_words) {
        let file = |&(span, _): &(Span, String)| cx.sources.locate(span).map(|range| cx.sources.as_written(range).file);
        fix.keeps_meaning = !text.has_unread_header
            && fix.edits.windows(2).all(|pair| file(&pair[0]) == file(&pair[1]))
            && !words.iter().any(|&word| text.is_macro(word))
            && fix.edits.iter().all(|&(span, _)| verifier.is_safe(span) == Some(true));
    }
    reject_in_macro_arguments(fixes, &cx.sources);
}

/// A macro may stringize its argument, or use it with another type.
fn reject_in_macro_arguments(mut fixes: Vec<&mut Fix>, sources: &SourceMap) {
    let edits =
        fixes.iter().enumerate().flat_map(|(index, fix)| fix.edits.iter().map(move |edit| (edit.0.start, index)));
    let mut edits: BTreeSet<_> = edits.collect();
    for call in sources.all_expansions().iter().map(|expansion| expansion.call) {
        if call.start < call.end && !call.end.is_expanded() {
            let inside = edits.extract_if((call.start, usize::MAX)..(call.end, 0), |_| true);
            inside.for_each(|(_, index)| fixes[index].keeps_meaning = false);
        }
    }
}

/// Where an edit is: what is compiled whenever the edit is, and which local names are in scope.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Site {
    group: Option<GroupId>,
    function: Option<FunctionId>,
}

struct Verifier<'a> {
    sources: &'a SourceMap,
    text: &'a RawText,
    declarations: Declarations,
    /// The answers of [`Self::is_invariant`] so far.
    known: FxHashMap<(Site, Symbol), bool>,
}

impl Verifier<'_> {
    /// Whether replacing `edit` is right under all macros. `None` means no.
    fn is_safe(&mut self, edit: Span) -> Option<bool> {
        let edit = self.sources.locate(edit).filter(|edit| !self.sources[edit.file].has_unseen_uses())?;
        let (text, file) = (self.text, edit.file);
        let lexemes = text.lexemes(file);
        let edited = text.overlapping(&edit);
        let old = &self.sources[file].text[edit.bytes.clone()];
        let is_between_tokens = if old.is_empty() {
            let touches = |lexeme: &Lexeme| [lexeme.bytes.start, lexeme.bytes.end].contains(&edit.bytes.start);
            edited.is_empty() && lexemes[edited.start.saturating_sub(1)..=edited.start].iter().any(touches)
        } else {
            !old.contains(&b'/')
                && lexemes[edited.clone()].iter().all(|lexeme| lexeme.name.is_none_or(|name| !text.is_macro(name)))
        };
        let statement = text::statement(lexemes, edited.clone())?;
        if !is_between_tokens || has_directive(&lexemes[statement.clone()]) {
            return None;
        }

        let operand = operand(lexemes, &statement, edited.clone());
        // An unused macro of another group may take the edit as its argument.
        let callees = enclosing_callees(&lexemes[statement.start..edited.start]).filter(|&name| text.is_macro(name));
        let site = self.site(file, edited.start);
        let mut names = text.names(&lexemes[operand]).chain(callees);
        Some(names.all(|name| self.is_invariant(site, name)))
    }

    fn site(&self, file: FileId, index: usize) -> Site {
        Site { group: self.text.lexemes(file)[index].group, function: self.declarations.function_at(file, index) }
    }

    /// Whether `name` means the same under every set of macros that compiles `site`.
    fn is_invariant(&mut self, site: Site, name: Symbol) -> bool {
        if let Some(&answer) = self.known.get(&(site, name)) {
            return answer;
        }
        let (mut seen, mut pending) = (FxHashSet::from_iter([name]), vec![name]);
        while let Some(next) = pending.pop() {
            let Some(dependencies) = self.dependencies(site, next) else {
                self.known.insert((site, name), false);
                return false;
            };
            let is_open = |other: &Symbol| self.known.get(&(site, *other)) != Some(&true) && seen.insert(*other);
            pending.extend(dependencies.into_iter().filter(is_open));
        }
        self.known.extend(seen.into_iter().map(|name| ((site, name), true)));
        true
    }

    /// The names that `name` is defined or declared with, or `None` if that depends on the macros.
    fn dependencies(&self, site: Site, name: Symbol) -> Option<Vec<Symbol>> {
        let text = self.text;
        let mut names = Vec::new();
        for definition in text.definitions(name)? {
            names.extend(definition.body.as_ref().filter(|_| text.encloses(definition.group, site.group))?);
        }
        for declaration in self.declarations.of(name, site.function) {
            let lexemes = declaration.lexemes(text)?;
            if has_directive(lexemes) || !text.encloses(lexemes[0].group, site.group) {
                return None;
            }
            names.extend(text.names(lexemes));
        }
        Some(names)
    }
}

fn has_directive(lexemes: &[Lexeme]) -> bool {
    lexemes.iter().any(Lexeme::is_directive)
}

/// `range`, with the postfix expression or the specifiers before it, and the specifiers and the declared name after it.
fn operand(lexemes: &[Lexeme], statement: &Range<usize>, range: Range<usize>) -> Range<usize> {
    use TokenKind::*;
    let mut depth = 0_usize;
    let before = lexemes[statement.start..range.start].iter().rev().take_while(|lexeme| {
        match lexeme.kind {
            CloseParen | CloseBracket => depth += 1,
            OpenParen | OpenBracket if depth > 0 => depth -= 1,
            kind => return depth > 0 || matches!(kind, Name | Dot | Arrow | PlusPlus | MinusMinus),
        }
        true
    });
    let start = range.start - before.count();
    let may_be_specifiers = lexemes[start..range.end].iter().all(|lexeme| lexeme.kind == Name);
    let after =
        lexemes[range.end..].iter().take_while(|next| next.kind == Name || may_be_specifiers && next.kind == Star);
    start..range.end + after.count()
}

/// The name before each parenthesis that `lexemes` leave open.
fn enclosing_callees(lexemes: &[Lexeme]) -> impl Iterator<Item = Symbol> + use<> {
    let mut open = Vec::new();
    for pair in lexemes.windows(2) {
        match pair[1].kind {
            TokenKind::OpenParen => open.push(pair[0].name),
            TokenKind::CloseParen => _ = open.pop(),
            _ => {}
        }
    }
    open.into_iter().flatten()
}
