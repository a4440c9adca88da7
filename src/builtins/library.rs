//! From the rows of the table to the types of one compilation.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::table::{self, FIELDS, FieldRow, IndexRange, OVERLOADS, Shape, TYPES};
use super::{BuiltinType, Form, Function};
use crate::base::Interner;
use crate::options::Options;
use crate::source::Span;
use crate::target::Requirement;
use crate::types::{Enum, Field, Kind, Record, Scalar, Type, Types};

/// The built-in types that one [`Types`] has been given so far.
#[derive(Clone, Debug, Default)]
pub struct Library {
    made: FxHashMap<BuiltinType, Type>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overload {
    pub result: Type,
    pub parameters: SmallVec<[Type; 6]>,
    pub requirement: Requirement,
}

impl Library {
    /// An image is `read_only`.
    #[inline]
    pub fn ty(&mut self, builtin: BuiltinType, types: &mut Types, names: &mut Interner) -> Type {
        match TYPES[usize::from(builtin.0)].shape {
            Shape::Numeric(scalar, components) => types.numeric(scalar, components),
            shape => self.made.get(&builtin).copied().unwrap_or_else(|| {
                let ty = self.make(shape, types, names);
                self.made.insert(builtin, ty);
                ty
            }),
        }
    }

    /// The overloads of `function`, those that are switched off included.
    ///
    /// Where the generic address space is on, one overload with generic pointers replaces those for the named spaces.
    pub fn overloads(
        &mut self,
        function: Function,
        options: &Options,
        types: &mut Types,
        names: &mut Interner,
    ) -> Vec<Overload> {
        let mut overloads = Vec::new();
        function.forms().for_each(|form| overloads.extend(self.expand(form, options, types, names)));
        overloads
    }

    /// The part of [`Library::overloads`] that one form stands for.
    pub fn expand(
        &mut self,
        form: Form,
        options: &Options,
        types: &mut Types,
        names: &mut Interner,
    ) -> impl Iterator<Item = Overload> {
        let row = form.row();
        let named = if options.meets(Requirement::GENERIC_SPACE) { 0..0 } else { row.without_generic.range() };
        let split = |range| <[u16]>::chunks_exact(&OVERLOADS[range], usize::from(row.arity) + 2);
        split(named).chain(split(row.always.range())).map(|codes| {
            let mut ty = |&code| self.ty(BuiltinType(code), types, names);
            let requirement = table::requirement(codes[0]);
            Overload { result: ty(&codes[1]), parameters: codes[2..].iter().map(ty).collect(), requirement }
        })
    }

    fn make(&mut self, shape: Shape, types: &mut Types, names: &mut Interner) -> Type {
        let (name, target) = match shape {
            Shape::Void => return Type::VOID,
            Shape::Numeric(scalar, components) => return types.numeric(scalar, components),
            Shape::Size => return Type::SIZE,
            Shape::Ptrdiff => return Type::PTRDIFF,
            Shape::Opaque { name } => return table::text(name).parse().map_or(Type::ERROR, Type::opaque),
            Shape::Image { name, access } => {
                return table::text(name).parse().map_or(Type::ERROR, |image| types.intern(Kind::Image(image, access)));
            }
            Shape::Pointer { target, space, qualifiers } => {
                let pointee = self.ty(BuiltinType(target), types, names);
                return types.pointer(pointee.with(qualifiers).in_space(space));
            }
            Shape::Alias { name, target } => (name, self.ty(BuiltinType(target), types, names)),
            Shape::Atomic { name, target } => {
                let value = self.ty(BuiltinType(target), types, names);
                (name, types.intern(Kind::Atomic(value)))
            }
            Shape::Enum { name } => {
                let tag = Some(names.intern(table::text(name)));
                let id =
                    types.enums.push(Enum { name: tag, has_tag: true, span: Span::NONE, scalar: Some(Scalar::UInt) });
                (name, types.intern(Kind::Enum(id)))
            }
            Shape::Struct { name, fields } => (name, self.make_struct(name, fields, types, names)),
        };
        types.typedef(names.intern(table::text(name)), target, None)
    }

    fn make_struct(&mut self, name: u16, fields: IndexRange, types: &mut Types, names: &mut Interner) -> Type {
        let field = |&FieldRow { name, ty, length }| {
            let element = self.ty(BuiltinType(ty), types, names);
            let ty = if length == 0 { element } else { types.array(element, Some(length)) };
            Field {
                name: Some(names.intern(table::text(name))),
                ty,
                offset: 0,
                align: types.align(ty),
                span: Span::NONE,
            }
        };
        let mut fields: Vec<_> = FIELDS[fields.range()].iter().map(field).collect();
        let (name, layout) = (Some(names.intern(table::text(name))), Some(types.lay_out_fields(&mut fields, false, 1)));
        let record = Record { is_union: false, name, has_tag: false, span: Span::NONE, fields: fields.into(), layout };
        let id = types.records.push(record);
        types.intern(Kind::Record(id))
    }
}
