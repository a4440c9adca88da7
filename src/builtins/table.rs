//! The static data that the build script makes from `headers/`. Rows refer to each other by index.

use std::ops::Range;

use crate::ir::builtin::{AtomicFamily::*, ReductionKind::*, Scope::*, VectorFormat::*, *};
use crate::target::{Requirement, Version};
use crate::types::{Access, Qualifiers, Scalar, Space};

// Defines `NAMES`, with `ENTRIES` in the same order, and `TYPES`, `FIELDS`, `FORM_LISTS`, `FORMS`, `OVERLOADS`,
// `TEXTS` and `REQUIREMENTS`. Every `name`, `text` and `summary` below is an index into `TEXTS`.
include!(concat!(env!("OUT_DIR"), "/builtins.rs"));

pub struct EntryRow {
    pub summary: u16,
    pub meaning: Meaning,
}

#[derive(Clone, Copy)]
pub enum Meaning {
    Type(u16),
    Reinterpret(u16),
    Constant {
        value: u8,
        requirement: u16,
    },
    /// `forms` indexes `FORM_LISTS`.
    Function {
        operation: Operation,
        attributes: Attributes,
        forms: IndexRange,
    },
}

pub struct TypeRow {
    pub shape: Shape,
    pub requirement: u16,
}

#[derive(Clone, Copy)]
pub enum Shape {
    Void,
    Numeric(Scalar, u8),
    Size,
    Ptrdiff,
    Opaque { name: u16 },
    Image { name: u16, access: Access },
    Pointer { target: u16, space: Space, qualifiers: Qualifiers },
    Alias { name: u16, target: u16 },
    Atomic { name: u16, target: u16 },
    Enum { name: u16 },
    Struct { name: u16, fields: IndexRange },
}

pub struct FieldRow {
    pub name: u16,
    pub ty: u16,
    /// Zero unless it is an array.
    pub length: u32,
}

/// Its ranges index `OVERLOADS`, which has for each overload its requirement, its result and `arity` parameters.
pub struct FormRow {
    pub text: u16,
    pub arity: u8,
    pub always: IndexRange,
    /// The overloads that stand in for those with generic pointers.
    pub without_generic: IndexRange,
}

/// The start and end of a part of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IndexRange(u16, u16);

impl IndexRange {
    pub fn range(self) -> Range<usize> {
        self.0.into()..self.1.into()
    }
}

pub fn text(index: u16) -> &'static str {
    TEXTS[usize::from(index)]
}

pub fn requirement(index: u16) -> Requirement {
    REQUIREMENTS[usize::from(index)]
}
