//! The index that the editor queries: each reference to a name, and what it refers to.
//!
//! Nothing is recorded unless [`Checker::keep_index`](super::Checker::keep_index) asks for it.

use super::frame::Frame;
use super::scope::{Entity, Scopes};
use super::tags::Member;
use crate::base::{ChunkedList, Symbol};
use crate::hir::{Bits, FunctionId, GlobalId};
use crate::source::{SourceLoc, Span};
use crate::syntax::ast::Ident;
use crate::types::{RecordId, Type, Types};

#[derive(Clone, Debug, Default)]
pub struct Index {
    /// In the order of checking. A parameter is declared twice: in its prototype, and again in the body.
    pub references: ChunkedList<Reference>,
}

/// A declaration or a use of a name.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub name: Symbol,
    pub span: Span,
    pub referent: Referent,
    /// The location of the name in the declaration that is in scope. For a label, the start of the function's body.
    pub origin: SourceLoc,
    pub is_declaration: bool,
    /// How many scopes are open.
    pub depth: u16,
    /// The fewest scopes that were open since the previous reference.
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
    /// A member of this struct or union, if it has one of the name.
    Member(RecordId),
    /// Components of this vector type.
    Components(Type),
    Label,
    /// A declaration with an error.
    Invalid,
    /// A built-in, or nothing.
    Undeclared,
}

/// Builds an [`Index`], if it is enabled.
#[derive(Clone, Default)]
pub(super) struct Indexer {
    index: Option<Index>,
    min_depth: u16,
}

impl Indexer {
    pub fn enable(&mut self) {
        self.index.get_or_insert_default();
    }

    pub fn index(&self) -> Option<&Index> {
        self.index.as_ref()
    }

    #[inline]
    pub fn scope_closed(&mut self, scopes: &Scopes) {
        self.min_depth = self.min_depth.min(scopes.depth() as u16);
    }

    /// An ordinary identifier, with the frames that own the variables in scope.
    #[inline(always)]
    pub fn identifier(&mut self, name: Ident, scopes: &Scopes, outer_frames: &[Frame], frame: &Frame) {
        if self.index.is_some() {
            self.add_identifier(name, scopes, outer_frames, frame);
        }
    }

    #[inline(never)]
    fn add_identifier(&mut self, name: Ident, scopes: &Scopes, outer_frames: &[Frame], frame: &Frame) {
        let (referent, origin) = resolve(name.symbol, scopes, outer_frames, frame);
        self.add(name, referent, origin, scopes);
    }

    pub fn tag(&mut self, name: Ident, ty: Type, first_declaration: Span, scopes: &Scopes) {
        self.add(name, Referent::Tag(ty), first_declaration.start, scopes);
    }

    /// The declarations of the members of a struct or union.
    pub fn members(&mut self, record: RecordId, types: &Types, scopes: &Scopes) {
        for field in types.records[record].fields.iter() {
            if let Some(symbol) = field.name {
                self.add(Ident { symbol, span: field.span }, Referent::Member(record), field.span.start, scopes);
            }
        }
    }

    /// A use of a member of `record`, which may have none of that name.
    #[inline]
    pub fn member(&mut self, name: Ident, record: RecordId, found: Option<&Member>, scopes: &Scopes) {
        let (record, origin) = found.map_or((record, SourceLoc::default()), |it| (it.record, it.field.span.start));
        self.add(name, Referent::Member(record), origin, scopes);
    }

    #[inline]
    pub fn components(&mut self, selector: Ident, vector: Type, scopes: &Scopes) {
        self.add(selector, Referent::Components(vector), SourceLoc::default(), scopes);
    }

    pub fn label(&mut self, name: Ident, is_definition: bool, function_body: Span, scopes: &Scopes) {
        self.push(name, Referent::Label, function_body.start, is_definition, scopes);
    }

    #[inline]
    fn add(&mut self, name: Ident, referent: Referent, origin: SourceLoc, scopes: &Scopes) {
        self.push(name, referent, origin, origin == name.span.start, scopes);
    }

    #[inline]
    fn push(&mut self, name: Ident, referent: Referent, origin: SourceLoc, is_declaration: bool, scopes: &Scopes) {
        let Some(index) = &mut self.index else { return };
        let (Ident { symbol: name, span }, depth) = (name, scopes.depth() as u16);
        let min_depth = std::mem::replace(&mut self.min_depth, depth);
        index.references.push(Reference { name, span, referent, origin, is_declaration, depth, min_depth });
    }
}

/// What an ordinary identifier refers to, and where that is declared.
fn resolve(name: Symbol, scopes: &Scopes, outer_frames: &[Frame], frame: &Frame) -> (Referent, SourceLoc) {
    let Some(binding) = scopes.ordinary.find(name) else { return (Referent::Undeclared, SourceLoc::default()) };
    let referent = match binding.meaning {
        Entity::Local(id, owner) => {
            let owner = outer_frames.get(owner as usize).unwrap_or(frame);
            // Outside a function body, only a prototype declares private variables.
            let is_parameter = owner.function.is_none() || owner.body.parameters.contains(&id);
            let ty = owner.body.locals[id].ty;
            if is_parameter { Referent::Parameter(ty) } else { Referent::Local(ty) }
        }
        Entity::Global(id) => Referent::Global(id),
        Entity::Function(id) => Referent::Function(id),
        Entity::Typedef(ty) => Referent::Typedef(ty),
        Entity::Enumerator(ty, value) => Referent::Enumerator(ty, value),
        Entity::Invalid => Referent::Invalid,
    };
    (referent, binding.name.span.start)
}
