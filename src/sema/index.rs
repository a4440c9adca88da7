//! What an editor needs to know of names: where each is mentioned, and what it means there.
//!
//! Nothing is kept unless [`Checker::keep_index`](super::Checker::keep_index) asks for it.

use super::{Entity, Sema};
use crate::base::{ChunkedList, Symbol};
use crate::hir::{Bits, FunctionId, GlobalId};
use crate::source::{Pos, Span};
use crate::syntax::ast::Word;
use crate::types::{Kind, RecordId, Type};

#[derive(Clone, Debug, Default)]
pub struct Index {
    /// In the order of checking. What is checked twice, as a parameter is, is here twice.
    pub references: ChunkedList<Reference>,
}

#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub name: Symbol,
    pub span: Span,
    pub referent: Referent,
    /// Where the declaration that holds here spells the name. For a label, the start of its function's body.
    pub origin: Pos,
    pub is_declaration: bool,
    /// How many scopes are open.
    pub depth: u16,
    /// The fewest that were open since the mention before.
    pub min_depth: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Referent {
    Parameter(Type),
    Local(Type),
    Global(GlobalId),
    Function(FunctionId),
    Typedef(Type),
    Enumerator(Type, Bits),
    Tag(Type),
    /// A member of this record, if it has one of the name.
    Member(RecordId),
    /// Lanes of this vector.
    Components(Type),
    Label,
    /// A declaration that has drawn an error.
    Invalid,
    /// A built-in, or nothing.
    Undeclared,
}

/// An index in the making.
#[derive(Clone, Debug, Default)]
pub(super) struct Indexer {
    pub index: Index,
    min_depth: u16,
}

impl Sema<'_> {
    /// Notes an ordinary name, which is declared here if it has just been bound here.
    #[inline]
    pub(super) fn note_name(&mut self, name: Symbol, span: Span) {
        self.note(span, name, |sema| match sema.tables.names.find(name) {
            Some(binding) => (sema.referent(binding.meaning), binding.span.start),
            None => (Referent::Undeclared, Pos::default()),
        });
    }

    /// `declared` is where the tag was first seen.
    pub(super) fn note_tag(&mut self, name: Word, ty: Type, declared: Span) {
        self.note(name.span, name.symbol, |_| (Referent::Tag(ty), declared.start));
    }

    #[inline]
    pub(super) fn note_member(&mut self, id: RecordId, name: Word) {
        self.note(name.span, name.symbol, |sema| {
            let mut id = id;
            while let Some(&index) = sema.tables.members.get(&(id, name.symbol)) {
                let field = sema.types().records[id].fields[index as usize];
                match sema.kind(field.ty) {
                    Kind::Record(inner) if field.name.is_none() => id = inner,
                    _ => return (Referent::Member(id), field.span.start),
                }
            }
            (Referent::Member(id), Pos::default())
        });
    }

    /// Notes the declarations of a record's members.
    pub(super) fn note_members(&mut self, id: RecordId) {
        if self.tables.indexer.is_some() {
            for field in self.types().records[id].fields.clone().iter() {
                field.name.inspect(|&symbol| self.note_member(id, Word { symbol, span: field.span }));
            }
        }
    }

    #[inline]
    pub(super) fn note_lanes(&mut self, vector: Type, name: Word) {
        self.note(name.span, name.symbol, |_| (Referent::Components(vector), Pos::default()));
    }

    pub(super) fn note_label(&mut self, name: Word, is_definition: bool) {
        let origin = self.frame.body.span.start;
        self.record(name.span, name.symbol, (Referent::Label, origin), is_definition);
    }

    #[inline]
    pub(super) fn note_scope_end(&mut self) {
        if let Some(indexer) = &mut self.tables.indexer {
            indexer.min_depth = indexer.min_depth.min(self.tables.names.depth() as u16);
        }
    }

    #[inline]
    fn note(&mut self, span: Span, name: Symbol, resolve: impl FnOnce(&Self) -> (Referent, Pos)) {
        if self.tables.indexer.is_some() {
            let (referent, origin) = resolve(self);
            self.record(span, name, (referent, origin), origin == span.start);
        }
    }

    #[cold]
    fn record(&mut self, span: Span, name: Symbol, (referent, origin): (Referent, Pos), is_declaration: bool) {
        let Some(indexer) = &mut self.tables.indexer else { return };
        let depth = self.tables.names.depth() as u16;
        let min_depth = std::mem::replace(&mut indexer.min_depth, depth);
        indexer.index.references.push(Reference { name, span, referent, origin, is_declaration, depth, min_depth });
    }

    #[cold]
    fn referent(&self, entity: Entity) -> Referent {
        match entity {
            Entity::Local(id, frame) => {
                let frame = self.outer.get(frame as usize).unwrap_or(self.frame);
                let is_parameter = frame.function.is_none() || frame.body.parameters.contains(&id);
                let ty = frame.body.locals[id].ty;
                if is_parameter { Referent::Parameter(ty) } else { Referent::Local(ty) }
            }
            Entity::Global(id) => Referent::Global(id),
            Entity::Function(id) => Referent::Function(id),
            Entity::Typedef(ty) => Referent::Typedef(ty),
            Entity::Enumerator(ty, value) => Referent::Enumerator(ty, value),
            Entity::Invalid => Referent::Invalid,
        }
    }
}
