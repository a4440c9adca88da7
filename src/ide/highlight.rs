//! The role of each name in a file, and the text that the preprocessor skips.

use std::ops::Range;

use super::{Role, View, library};
use crate::sema::index::{Reference, Referent};
use crate::types::{Space, Type};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u8 {
        const DECLARATION = 1;
        const READ_ONLY = 1 << 1;
        const BUILT_IN = 1 << 2;
        /// A variable that is not private.
        const LASTING = 1 << 3;
    }
}

#[derive(Clone, Debug)]
pub struct Highlight {
    pub bytes: Range<usize>,
    pub role: Role,
    pub traits: Traits,
}

impl View<'_> {
    /// In rising order, and none overlaps another.
    pub fn highlights(&self) -> Vec<Highlight> {
        let record = &self.analysis.record;
        let of_macro = |span, traits| Some(Highlight { bytes: self.written(span)?, role: Role::Macro, traits });
        let mut found: Vec<_> = record.uses.iter().filter_map(|used| of_macro(used.span, Traits::empty())).collect();
        found.extend(record.definitions.iter().filter_map(|it| of_macro(it.name_span, Traits::DECLARATION)));
        found.extend(self.analysis.index.references.iter().filter_map(|reference| self.highlight(reference)));
        found.sort_by_key(|highlight| highlight.bytes.start);
        found.dedup_by(|next, kept| next.bytes.start < kept.bytes.end);
        found
    }

    fn highlight(&self, reference: &Reference) -> Option<Highlight> {
        let (analysis, name) = (self.analysis, &self.analysis.cx.names[reference.name]);
        let bytes = self.written(reference.span).filter(|bytes| self.text[bytes.clone()] == *name.as_bytes())?;
        let ty = match reference.referent {
            Referent::Parameter(ty) | Referent::Local(ty) => ty,
            Referent::Global(id) => analysis.unit.globals[id].ty,
            _ => Type::VOID,
        };
        let mut traits = Traits::empty();
        traits.set(Traits::DECLARATION, reference.is_declaration);
        traits.set(Traits::READ_ONLY, ty.is_const() || ty.space() == Some(Space::Constant));
        traits.set(Traits::BUILT_IN, reference.referent == Referent::Undeclared);
        traits.set(Traits::LASTING, matches!(reference.referent, Referent::Global(_)));
        Some(Highlight { bytes, role: analysis.role(reference.referent).or_else(|| library::role(name))?, traits })
    }

    /// The branches that every inclusion of the file skips, in rising order.
    pub fn inactive(&self) -> Vec<Range<usize>> {
        let sources = &self.analysis.cx.sources;
        let skipped: Vec<_> = sources.skipped.iter().filter_map(|&span| sources.locate(span)).collect();
        let in_file = |file| skipped.iter().filter(move |range| range.file == file).map(|range| range.bytes.clone());
        let Some((&first, others)) = self.inclusions.split_first() else { return Vec::new() };
        let is_always = |bytes: &Range<usize>| {
            others.iter().all(|&other| in_file(other).any(|wider| wider.start <= bytes.start && bytes.end <= wider.end))
        };
        in_file(first).filter(is_always).collect()
    }
}
