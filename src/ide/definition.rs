//! What is under the cursor, and where it is defined.

use std::ops::Range;
use std::path::Path;

use super::tokens::word_at;
use super::{FileView, PathRange, SemanticModel};
use crate::hir::ExprKind;
use crate::preprocess::MacroDefinition;
use crate::sema::index::{Reference, Referent};
use crate::source::{SourceLoc, Span, without_dots};
use crate::types::Type;

#[derive(Clone, Copy)]
pub(super) enum CursorTarget<'a> {
    Name(Reference),
    Macro(&'a MacroDefinition),
    Include(&'a Path),
    /// A keyword, or a word that the checker has not seen.
    Word,
}

pub enum Definition {
    InSource(PathRange),
    /// A `-D` option, a prelude or the compiler defines this name.
    External(String),
}

impl<'a> FileView<'a> {
    pub(super) fn target(&self, offset: usize) -> Option<(CursorTarget<'a>, Range<usize>)> {
        let SemanticModel { cx, index, .. } = self.model;
        if let Some((bytes, path)) = self.includes().find(|(bytes, _)| bytes.contains(&offset)) {
            return Some((CursorTarget::Include(path), bytes));
        }
        let bytes = word_at(self.text, offset);
        let word = str::from_utf8(&self.text[bytes.clone()]).ok().filter(|word| !word.is_empty())?;
        let Some(name) = cx.names.find(word.as_bytes()) else { return Some((CursorTarget::Word, bytes)) };
        let is_here = |span| self.own(self.model.spelling(span)).as_ref() == Some(&bytes);
        let target = match index.references.iter().rfind(|reference| reference.name == name && is_here(reference.span))
        {
            Some(&reference) => CursorTarget::Name(self.with_chosen_overload(reference, bytes.start)),
            None => self.macro_at(word, &bytes).map_or(CursorTarget::Word, CursorTarget::Macro),
        };
        Some((target, bytes))
    }

    /// The definition in effect at `bytes`. In a macro's body or before the definition, it is the last one.
    fn macro_at(&self, name: &str, bytes: &Range<usize>) -> Option<&'a MacroDefinition> {
        let record = &self.model.record;
        let mut homonyms = self.model.macro_definitions(name);
        let last = homonyms.clone().next_back()?;
        let is_here = |span| self.written(span).as_ref() == Some(bytes);
        let used = record.uses.iter().rfind(|used| is_here(used.span)).map(|used| used.definition);
        homonyms.find(|definition| Some(definition.name_span) == used || is_here(definition.name_span)).or(Some(last))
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
        let mut exprs = self.bodies_at(start).flat_map(|body| body.exprs.values().iter().rev());
        let is_call = |kind| matches!(kind, ExprKind::Call(..) | ExprKind::Builtin(..));
        exprs.find(|expr| expr.span.start == callee.span.start && is_call(expr.kind)).map(|expr| expr.kind)
    }

    pub fn definition(&self, offset: usize) -> Option<Definition> {
        let model = self.model;
        let (name, location) = match self.target(offset)?.0 {
            CursorTarget::Name(reference) => (reference.name, model.location_of(&model.definition(&reference)?)),
            CursorTarget::Macro(definition) => (definition.name, model.spelling_location(definition.name_span)),
            CursorTarget::Include(path) => {
                return Some(Definition::InSource(PathRange { path: without_dots(path), bytes: 0..0 }));
            }
            CursorTarget::Word => return None,
        };
        Some(location.map_or_else(|| Definition::External(model.cx.names[name].to_owned()), Definition::InSource))
    }

    /// The typedef, struct, union or enum in the type of the name at `offset`, seen through pointers and arrays.
    pub fn type_definition(&self, offset: usize) -> Option<PathRange> {
        let (model, types) = (self.model, &self.model.unit.types);
        let (CursorTarget::Name(reference), _) = self.target(offset)? else { return None };
        let ty = match reference.referent {
            Referent::Parameter(ty) | Referent::Local(ty) | Referent::Enumerator(ty, _) | Referent::Tag(ty) => ty,
            Referent::Typedef(ty) => types.typedef_of(ty)?.target,
            Referent::Global(id) => model.unit.globals[id].ty,
            Referent::Function(id) => types.signature(model.unit.functions[id].signature).result,
            Referent::Member(id) => model.field(id, &reference)?.ty,
            _ => return None,
        };
        let mut layers = std::iter::successors(Some(ty), |&ty| types.pointee(ty).or_else(|| types.element(ty)));
        let declares = |reference: &&Reference, ty: Type| matches!(reference.referent, Referent::Typedef(it) | Referent::Tag(it) if it.unqualified() == ty.unqualified());
        let named = layers.find_map(|ty| model.index.references.iter().find(|reference| declares(reference, ty)))?;
        model.location_of(&model.definition(named)?)
    }

    /// The header name of each `#include` whose file was found, with that file.
    pub fn includes(&self) -> impl Iterator<Item = (Range<usize>, &'a Path)> {
        let includes = self.model.record.includes.iter();
        includes.filter_map(|include| Some((self.written(include.span)?, &*include.target)))
    }
}

impl SemanticModel {
    /// The reference that defines what `reference` refers to, or else the one that declares it.
    pub(super) fn definition(&self, reference: &Reference) -> Option<Reference> {
        let mut homonyms = self.index.references.iter().filter(|other| other.name == reference.name);
        let start = match reference.referent {
            Referent::Function(id) => self.unit.functions[id].span.start,
            Referent::Global(id) => self.unit.globals[id].span.start,
            Referent::Label => {
                return homonyms.find(|other| other.origin == reference.origin && other.is_declaration).copied();
            }
            Referent::Tag(_) => {
                let is_defined =
                    |other: &&Reference| other.origin == reference.origin && self.precedes_brace(other.span);
                homonyms.clone().find(is_defined).map_or(reference.origin, |other| other.span.start)
            }
            _ => reference.origin,
        };
        homonyms.rfind(|other| other.span.start == start && start != SourceLoc::default()).copied()
    }

    fn precedes_brace(&self, span: Span) -> bool {
        let rest = self.spelling(span).map(|range| &self.cx.sources[range.file].text[range.bytes.end..]);
        rest.is_some_and(|rest| rest.trim_ascii_start().starts_with(b"{"))
    }

    /// Where a name is written, or else the use of the macro that made it.
    pub(super) fn location_of(&self, reference: &Reference) -> Option<PathRange> {
        let written = self.spelling_of(reference).and_then(|range| self.location(range));
        written.or_else(|| self.locate(reference.span))
    }
}
