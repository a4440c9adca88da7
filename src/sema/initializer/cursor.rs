//! The position within an aggregate that the next initializer goes to (C99 6.7.8, "current object").

use smallvec::SmallVec;

use crate::sema::MAX_OBJECT_SIZE;
use crate::types::{Kind, Type, Types};

/// One element or member of an aggregate, or with a range designator several elements.
#[derive(Clone, Copy)]
pub struct Step {
    pub aggregate: Type,
    pub first: u32,
    /// Differs from `first` only in a range.
    pub last: u32,
}

impl Step {
    pub fn new(aggregate: Type, index: u32) -> Self {
        Self { aggregate, first: index, last: index }
    }

    pub fn ty(self, types: &Types) -> Type {
        match types.kind(self.aggregate) {
            Kind::Array(element, _) => element,
            Kind::Record(id) => types.records[id].fields[self.last as usize].ty,
            _ => Type::ERROR,
        }
    }
}

/// The path from the object of the enclosing braces to a subobject. It is empty past the last one.
#[derive(Default)]
pub struct Cursor {
    pub path: SmallVec<[Step; 4]>,
}

impl Cursor {
    /// Steps into the first subobject of `aggregate`, if it has any, and returns the type of that.
    pub fn descend(&mut self, aggregate: Type, types: &Types) -> Option<Type> {
        let step = (subobject_count(aggregate, types) > 0).then_some(Step::new(aggregate, 0))?;
        self.path.push(step);
        Some(step.ty(types))
    }

    /// Moves to the next subobject, leaving each aggregate that is full. A union is full after one member.
    pub fn advance(&mut self, types: &Types) {
        while let Some(Step { aggregate, last, .. }) = self.path.pop() {
            if u64::from(last) + 1 < subobject_count(aggregate, types) && !types.is_union(aggregate) {
                return self.path.push(Step::new(aggregate, last + 1));
            }
        }
    }

    /// Reduces each range to its last element.
    pub fn end_ranges(&mut self) {
        self.path.iter_mut().for_each(|step| step.first = step.last);
    }

    /// How many subobjects the path denotes.
    pub fn multiplicity(&self) -> u64 {
        self.path.iter().fold(1, |count, step| count.saturating_mul(u64::from(step.last - step.first) + 1))
    }
}

/// How many elements or members a type has. An array of unknown size takes as many as it is given.
pub fn subobject_count(ty: Type, types: &Types) -> u64 {
    match types.kind(ty) {
        Kind::Array(_, length) => length.map_or(MAX_OBJECT_SIZE, u64::from),
        Kind::Record(id) => types.records[id].fields.len() as u64,
        _ => 0,
    }
}
