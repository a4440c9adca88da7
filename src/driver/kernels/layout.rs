//! The layouts of the structs and unions that a host shares with kernels.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::base::{Interner, stack};
use crate::driver::Checked;
use crate::types::{Field, Kind, RecordId, Scalar, Type, Types};

/// A struct or union that a kernel takes, by value or through a pointer or a pipe. Sizes are in bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StructLayout {
    /// Its typedef name, or else its tag. Empty if it has neither.
    pub name: String,
    /// Whether its members overlap.
    pub is_union: bool,
    /// With the padding at its end.
    pub size: u64,
    /// A power of two.
    pub alignment: u32,
    /// In order.
    pub members: Vec<Member>,
}

/// A member of a struct or union.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Member {
    /// Empty for an anonymous struct or union.
    pub name: String,
    /// As it is written, such as `float3[2]`.
    #[serde(rename = "type")]
    pub type_name: String,
    /// From the start of the struct.
    pub offset: u64,
    /// A vector of three components has the size of four.
    pub size: u64,
    /// With the effect of the `aligned` and `packed` attributes.
    pub alignment: u32,
    /// The type of its innermost elements, or its own type.
    #[serde(skip)]
    pub(crate) element: Element,
    /// The length of each dimension of an array, from the outermost.
    #[serde(skip)]
    pub(crate) lengths: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Element {
    /// A scalar type and a component count. A pointer or an opaque object is the unsigned integer of its size.
    Numeric(Scalar, u8),
    /// An index into the list of layouts, before that of the struct with this member.
    Struct(usize),
}

impl Checked {
    /// The structs and unions that the kernels take, each after those that it contains.
    pub fn structs(&self) -> Vec<StructLayout> {
        let (unit, types) = (&self.unit, &self.unit.types);
        let mut layouts = Layouts { types, names: &self.log.cx.names, list: Vec::new(), indices: FxHashMap::default() };
        for kernel in unit.kernels().filter(|_| self.log.is_valid) {
            let Some(body) = &unit.functions[kernel].body else { continue };
            body.parameters.iter().for_each(|&parameter| layouts.add_argument(body.locals[parameter].ty));
        }
        layouts.list
    }
}

struct Layouts<'a> {
    types: &'a Types,
    names: &'a Interner,
    list: Vec<StructLayout>,
    indices: FxHashMap<RecordId, usize>,
}

impl Layouts<'_> {
    fn add_argument(&mut self, mut ty: Type) {
        while let Kind::Pointer(inner) | Kind::Array(inner, _) | Kind::Pipe(inner, _) = self.types.kind(ty) {
            ty = inner;
        }
        self.add_record(ty);
    }

    /// The index of the layout of `ty`, if it is a complete struct or union.
    fn add_record(&mut self, ty: Type) -> Option<usize> {
        let Kind::Record(id) = self.types.kind(ty) else { return None };
        if let Some(&index) = self.indices.get(&id) {
            return Some(index);
        }
        let record = &self.types.records[id];
        let (layout, name) = (record.layout?, self.types.typedef_of(ty).map(|typedef| typedef.name).or(record.name));
        let members = stack::with_room(1, || record.fields.iter().map(|field| self.member(field)).collect());
        self.list.push(StructLayout {
            name: name.map_or("", |name| &self.names[name]).to_owned(),
            is_union: record.is_union,
            size: layout.size,
            alignment: layout.align,
            members,
        });
        self.indices.insert(id, self.list.len() - 1);
        Some(self.list.len() - 1)
    }

    fn member(&mut self, field: &Field) -> Member {
        let (types, mut element, mut lengths) = (self.types, field.ty, Vec::new());
        while let Kind::Array(inner, length) = types.kind(element) {
            lengths.push(length.unwrap_or(0));
            element = inner;
        }
        let value = if let Kind::Atomic(value) = types.kind(element) { value } else { element };
        let integer = if types.size(value) == 8 { Scalar::ULong } else { Scalar::UInt };
        let (scalar, count) = types.components(value).unwrap_or((integer, 1));
        Member {
            name: field.name.map_or("", |name| &self.names[name]).to_owned(),
            type_name: types.display(field.ty, self.names),
            offset: field.offset,
            size: types.size(field.ty),
            alignment: field.align,
            element: self.add_record(element).map_or(Element::Numeric(scalar, count), Element::Struct),
            lengths,
        }
    }
}
