//! The built-in types, constants and functions.
//!
//! They are written in `headers/`, in the specification's `gentype` notation, and the build script turns them into
//! static data. Nothing is declared at start-up: the checker calls [`find`] for a name that no scope has, and a
//! [`Library`] makes the types of that one name. What is switched off is found too, so that a message can say why.

mod library;
mod table;

pub use library::{Library, Overload};

use table::{ENTRIES, FORM_LISTS, FORMS, IndexRange, Meaning, NAMES, TYPES};

use crate::ir::builtin::{Attributes, Operation};
use crate::target::Requirement;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Type(BuiltinType),
    Constant(Constant),
    Function(Function),
    /// `as_TYPE`
    Reinterpret(BuiltinType),
}

/// What `name` stands for in any version of the language.
#[inline]
pub fn find(name: &str) -> Option<Entry> {
    let index = NAMES.get_index(name)?;
    Some(match ENTRIES[index].meaning {
        Meaning::Type(ty) => Entry::Type(BuiltinType(ty)),
        Meaning::Reinterpret(ty) => Entry::Reinterpret(BuiltinType(ty)),
        Meaning::Constant { value, requirement } => Entry::Constant(Constant { value, requirement }),
        Meaning::Function { operation, attributes, forms } => {
            Entry::Function(Function { name: index as u16, operation, attributes, forms })
        }
    })
}

/// Whether `name` is a built-in type, other than a keyword, in any version.
#[inline]
pub fn is_type_name(name: &str) -> bool {
    matches!(find(name), Some(Entry::Type(_)))
}

/// Every name that [`find`] knows.
pub fn names() -> impl Iterator<Item = &'static str> {
    NAMES.iter().copied()
}

/// One sentence of Markdown about a built-in.
pub fn summary(name: &str) -> Option<&'static str> {
    NAMES.get_index(name).map(|index| table::text(ENTRIES[index].summary))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BuiltinType(u16);

impl BuiltinType {
    pub fn requirement(self) -> Requirement {
        table::requirement(TYPES[usize::from(self.0)].requirement)
    }
}

/// An enumerator such as `memory_order_relaxed`. Like any other, it is an `int`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    value: u8,
    requirement: u16,
}

impl Constant {
    pub fn value(self) -> u64 {
        self.value.into()
    }

    pub fn requirement(self) -> Requirement {
        table::requirement(self.requirement)
    }
}

/// All the overloads of one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    name: u16,
    operation: Operation,
    attributes: Attributes,
    forms: IndexRange,
}

impl Function {
    pub fn name(self) -> &'static str {
        NAMES.index(self.name.into()).expect("an index that `find` gave")
    }

    pub fn operation(self) -> Operation {
        self.operation
    }

    pub fn attributes(self) -> Attributes {
        self.attributes
    }

    pub fn is_const(self) -> bool {
        self.attributes.contains(Attributes::CONST)
    }

    pub fn is_pure(self) -> bool {
        self.attributes.contains(Attributes::PURE)
    }

    pub fn is_convergent(self) -> bool {
        self.attributes.contains(Attributes::CONVERGENT)
    }

    pub fn forms(self) -> impl Iterator<Item = Form> {
        FORM_LISTS[self.forms.range()].iter().map(|&form| Form(form))
    }
}

/// A family of overloads as the specification writes it, such as `gentype (gentype x, intn *exp)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Form(u16);

impl Form {
    fn row(self) -> &'static table::FormRow {
        &FORMS[usize::from(self.0)]
    }

    fn parts(self) -> (&'static str, &'static str) {
        table::text(self.row().text).trim_end_matches(')').split_once(" (").unwrap_or_default()
    }

    /// As in `gentype`.
    pub fn result(self) -> &'static str {
        self.parts().0
    }

    /// Each as in `intn *exp`.
    pub fn parameters(self) -> impl Iterator<Item = &'static str> {
        self.parts().1.split_terminator(", ")
    }

    pub fn parameter_names(self) -> impl Iterator<Item = &'static str> {
        self.parameters().filter_map(|parameter| parameter.rsplit([' ', '*']).next())
    }
}
