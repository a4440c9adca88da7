//! What the checker knows of structs, unions and enums beyond their types and layout (C99 6.7.2.1 to 6.7.2.3).

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::declaration::Attributes;
use crate::base::Symbol;
use crate::source::Span;
use crate::syntax::ast::Ident;
use crate::types::{EnumId, Field, Kind, RecordId, Type, Types};

#[derive(Clone, Default)]
pub struct Tags {
    /// The index of each member, or of the anonymous member that contains it.
    members: FxHashMap<(RecordId, Symbol), u32>,
    /// The structs and unions with a `const` member at any depth.
    with_const_member: FxHashSet<RecordId>,
    pub enumerators: FxHashMap<EnumId, Arc<[(Symbol, i128)]>>,
    /// The attributes of forward declarations, which the definition inherits.
    pub forward_attributes: FxHashMap<Type, Attributes>,
    /// The types whose closing brace is yet to come, outermost first.
    pub being_defined: Vec<Type>,
}

/// One member selection on the way to a named member.
#[derive(Clone, Copy)]
pub struct Member {
    pub record: RecordId,
    pub index: u32,
    pub field: Field,
}

/// The anonymous members that contain a named member, outermost first, and then that member.
pub type MemberPath = SmallVec<[Member; 2]>;

impl Tags {
    /// Records the members of a complete struct or union. Returns each duplicate name with its first declaration.
    pub fn add_members(&mut self, id: RecordId, types: &Types) -> Vec<(Ident, Span)> {
        let (fields, mut duplicates) = (&types.records[id].fields, Vec::new());
        for (index, field) in (0..).zip(fields.iter()) {
            if field.ty.is_const() || self.has_const_member(types.innermost(field.ty), types) {
                self.with_const_member.insert(id);
            }
            let mut pending: SmallVec<[&Field; 4]> = smallvec::smallvec![field];
            while let Some(&Field { name, ty, span, .. }) = pending.pop() {
                let Some(symbol) = name else {
                    pending.extend(types.record(ty).into_iter().flat_map(|anonymous| anonymous.fields.iter()));
                    continue;
                };
                let first = *self.members.entry((id, symbol)).or_insert(index);
                if first != index {
                    duplicates.push((Ident { symbol, span }, fields[first as usize].span));
                }
            }
        }
        duplicates
    }

    #[inline]
    pub fn find_member(&self, mut record: RecordId, name: Symbol, types: &Types) -> Option<MemberPath> {
        let mut path = MemberPath::new();
        loop {
            let index = *self.members.get(&(record, name))?;
            let field = types.records[record].fields[index as usize];
            path.push(Member { record, index, field });
            match types.kind(field.ty) {
                Kind::Record(anonymous) if field.name.is_none() => record = anonymous,
                _ => return Some(path),
            }
        }
    }

    pub fn has_const_member(&self, ty: Type, types: &Types) -> bool {
        matches!(types.kind(ty), Kind::Record(id) if self.with_const_member.contains(&id))
    }
}
