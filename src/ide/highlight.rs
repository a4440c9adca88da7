//! The kind of each name in a file, and the text that the preprocessor skips.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::tokens::{Token, comments, tokens};
use super::{FileView, NameKind, catalog};
use crate::lex::TokenKind;
use crate::sema::index::{Reference, Referent};
use crate::source::Text;
use crate::types::{Space, Type};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Modifiers: u8 {
        const DECLARATION = 1;
        const READ_ONLY = 1 << 1;
        const BUILT_IN = 1 << 2;
        /// A variable that is not private.
        const STATIC = 1 << 3;
    }
}

#[derive(Clone, Debug)]
pub struct Highlight {
    pub bytes: Range<usize>,
    pub kind: NameKind,
    pub modifiers: Modifiers,
}

#[derive(Clone, Copy)]
pub enum LexicalClass {
    Comment,
    Keyword,
    Number,
    Punctuator,
}

/// What a syntax grammar would colour, apart from string and character literals.
pub fn lexical_highlights(text: &Text) -> Vec<(Range<usize>, LexicalClass)> {
    let tokens = tokens(text);
    let class = |index: usize, token: &Token| match token.kind {
        _ if token.directive.is_some_and(|hash| index <= hash + 1) => Some(LexicalClass::Keyword),
        TokenKind::Name => token.is_keyword().then_some(LexicalClass::Keyword),
        TokenKind::Number => Some(LexicalClass::Number),
        TokenKind::Char | TokenKind::String | TokenKind::Stray => None,
        _ => Some(LexicalClass::Punctuator),
    };
    let classified = tokens.iter().enumerate().filter_map(|(index, token)| Some((token.bytes(), class(index, token)?)));
    classified.chain(comments(text, &tokens).map(|bytes| (bytes, LexicalClass::Comment))).collect()
}

impl FileView<'_> {
    /// In source order, without overlaps.
    pub fn highlights(&self) -> Vec<Highlight> {
        let record = &self.model.record;
        let of_macro =
            |span, modifiers| Some(Highlight { bytes: self.written(span)?, kind: NameKind::Macro, modifiers });
        let mut found: Vec<_> = record.uses.iter().filter_map(|used| of_macro(used.span, Modifiers::empty())).collect();
        found.extend(record.definitions.iter().filter_map(|it| of_macro(it.name_span, Modifiers::DECLARATION)));
        found.extend(self.model.index.references.iter().filter_map(|reference| self.highlight(reference)));
        found.sort_by_key(|highlight| highlight.bytes.start);
        found.dedup_by(|next, kept| next.bytes.start < kept.bytes.end);
        found
    }

    fn highlight(&self, reference: &Reference) -> Option<Highlight> {
        let (model, name) = (self.model, &self.model.cx.names[reference.name]);
        let bytes = self.written(reference.span).filter(|bytes| self.text[bytes.clone()] == *name.as_bytes())?;
        let ty = match reference.referent {
            Referent::Parameter(ty) | Referent::Local(ty) => ty,
            Referent::Global(id) => model.unit.globals[id].ty,
            _ => Type::VOID,
        };
        let mut modifiers = Modifiers::empty();
        modifiers.set(Modifiers::DECLARATION, reference.is_declaration);
        modifiers.set(Modifiers::READ_ONLY, ty.is_const() || ty.space() == Some(Space::Constant));
        modifiers.set(Modifiers::BUILT_IN, reference.referent == Referent::Undeclared);
        modifiers.set(Modifiers::STATIC, matches!(reference.referent, Referent::Global(_)));
        Some(Highlight { bytes, kind: model.kind(reference.referent).or_else(|| catalog::kind(name))?, modifiers })
    }

    /// The branches that every inclusion of the file skips, in source order.
    pub fn inactive(&self) -> Vec<Range<usize>> {
        let sources = &self.model.cx.sources;
        let mut skipped: FxHashMap<_, Vec<_>> = self.inclusions.iter().map(|&file| (file, Vec::new())).collect();
        for range in sources.skipped.iter().filter_map(|&span| sources.locate(span)) {
            skipped.entry(range.file).and_modify(|in_file| in_file.push(range.bytes));
        }
        let mut inactive = self.inclusions.first().and_then(|first| skipped.remove(first)).unwrap_or_default();
        for other in skipped.values() {
            let around = |bytes: &Range<usize>| other.get(other.partition_point(|wider| wider.end < bytes.end));
            inactive.retain(|bytes| around(bytes).is_some_and(|wider| wider.start <= bytes.start));
        }
        inactive
    }
}
