//! What stands under the cursor, and where it is defined.

use std::ops::Range;
use std::path::Path;

use super::tokens::word_at;
use super::{Analysis, Location, View};
use crate::base::Symbol;
use crate::hir::ExprKind;
use crate::preprocess::MacroDefinition;
use crate::sema::index::{Reference, Referent};
use crate::source::{Pos, Span, without_dots};

pub(super) enum Target<'a> {
    Name(Reference),
    Macro(&'a MacroDefinition),
    Include(&'a Path),
    /// A word that the unit makes nothing of, as in an inactive branch.
    Word,
}

impl<'a> View<'a> {
    pub(super) fn target(&self, offset: usize) -> Option<(Target<'a>, Range<usize>)> {
        let Analysis { cx, index, record, .. } = self.analysis;
        for include in &record.includes {
            if let Some(bytes) = self.written(include.span).filter(|bytes| bytes.contains(&offset)) {
                return Some((Target::Include(&include.target), bytes));
            }
        }
        let bytes = word_at(self.text, offset);
        let word = str::from_utf8(&self.text[bytes.clone()]).ok().filter(|word| !word.is_empty())?;
        let Some(name) = cx.names.find(word.as_bytes()) else { return Some((Target::Word, bytes)) };
        let is_here = |span| self.own(self.analysis.spelling(span)).as_ref() == Some(&bytes);
        let target = match index.references.iter().rfind(|reference| reference.name == name && is_here(reference.span))
        {
            Some(&reference) => Target::Name(self.with_chosen_overload(reference, bytes.start)),
            None => self.macro_at(name, &bytes).map_or(Target::Word, Target::Macro),
        };
        Some((target, bytes))
    }

    /// The definition that holds at `bytes`. In a macro's body or before the definition, it is the last one.
    fn macro_at(&self, name: Symbol, bytes: &Range<usize>) -> Option<&'a MacroDefinition> {
        let record = &self.analysis.record;
        let mut namesakes = record.definitions.iter().filter(|definition| definition.name == name);
        let last = namesakes.clone().next_back()?;
        let is_here = |span| self.written(span).as_ref() == Some(bytes);
        let used = record.uses.iter().rfind(|used| is_here(used.span)).map(|used| used.definition);
        namesakes.find(|definition| Some(definition.name_span) == used || is_here(definition.name_span)).or(Some(last))
    }

    fn with_chosen_overload(&self, reference: Reference, start: usize) -> Reference {
        match self.call_at(&reference, start) {
            Some(ExprKind::Call(id, _)) => Reference { referent: Referent::Function(id), ..reference },
            Some(ExprKind::Builtin(..)) => Reference { referent: Referent::Undeclared, ..reference },
            _ => reference,
        }
    }

    /// The call that `callee`, written at `start`, begins.
    pub(super) fn call_at(&self, callee: &Reference, start: usize) -> Option<ExprKind> {
        let mut exprs = self.expressions(start).map(|(body, id, _)| body.exprs[id]);
        let is_call = |kind| matches!(kind, ExprKind::Call(..) | ExprKind::Builtin(..));
        exprs.find(|expr| expr.span.start == callee.span.start && is_call(expr.kind)).map(|expr| expr.kind)
    }

    pub fn definition(&self, offset: usize) -> Option<Location> {
        let analysis = self.analysis;
        match self.target(offset)?.0 {
            Target::Name(reference) => analysis.place_of(&analysis.definition(&reference)?),
            Target::Macro(definition) => analysis.location(analysis.spelling(definition.name_span)?),
            Target::Include(path) => Some(Location { path: without_dots(path), bytes: 0..0 }),
            Target::Word => None,
        }
    }
}

impl Analysis {
    /// The mention that defines what `reference` refers to, or else the one that declares it.
    pub(super) fn definition(&self, reference: &Reference) -> Option<Reference> {
        let mut namesakes = self.index.references.iter().filter(|other| other.name == reference.name);
        let start = match reference.referent {
            Referent::Function(id) => self.unit.functions[id].span.start,
            Referent::Global(id) => self.unit.globals[id].span.start,
            Referent::Label => {
                return namesakes.find(|other| other.origin == reference.origin && other.is_declaration).copied();
            }
            Referent::Tag(_) => {
                let is_defined =
                    |other: &&Reference| other.origin == reference.origin && self.precedes_brace(other.span);
                namesakes.clone().find(is_defined).map_or(reference.origin, |other| other.span.start)
            }
            _ => reference.origin,
        };
        namesakes.rfind(|other| other.span.start == start && start != Pos::default()).copied()
    }

    fn precedes_brace(&self, span: Span) -> bool {
        let rest = self.spelling(span).map(|range| &self.cx.sources[range.file].text[range.bytes.end..]);
        rest.is_some_and(|rest| rest.trim_ascii_start().starts_with(b"{"))
    }

    /// Where a name is written, or else the use of the macro that made it.
    pub(super) fn place_of(&self, reference: &Reference) -> Option<Location> {
        let written = self.spelling_of(reference).and_then(|range| self.location(range));
        written.or_else(|| self.location(self.cx.sources.locate(reference.span)?))
    }
}
