//! What an expression designates, and how that is read and written.

use super::BodyBuilder;
use super::memory::Address;
use super::vectors::{Lanes, NO_LANE};
use crate::hir::{self, ExprId, ExprKind};
use crate::ir::{Align, Value};
use crate::lower::ssa::Variable;
use crate::lower::types::space_of;
use crate::types::{Scalar, Space, Type};

/// Where a whole object is.
#[derive(Clone, Copy)]
pub enum Root {
    Variable(Variable),
    Memory(Address),
    /// Nowhere, as it never changes.
    Value(Value),
}

enum Part {
    Whole,
    Lanes(Lanes),
    /// The lane with this `i32` index.
    Lane(Value),
}

pub struct Place {
    root: Root,
    /// That of the whole object.
    ty: Type,
    part: Part,
}

impl BodyBuilder<'_, '_> {
    /// The place that any expression designates, or that holds its value.
    pub fn place(&mut self, id: ExprId) -> Place {
        let outer = self.draft.set_span(self.body.exprs[id].span);
        let place = self.locate(id);
        self.draft.set_span(outer);
        place
    }

    fn locate(&mut self, id: ExprId) -> Place {
        let hir::Expr { kind, ty, .. } = self.body.exprs[id];
        let root = match kind {
            ExprKind::Swizzle(vector, lanes) => return self.swizzle(vector, lanes, self.numeric(ty).1),
            ExprKind::Component(vector, index) => return self.lane(vector, index),
            ExprKind::Local(local) => self.local(local),
            ExprKind::CompoundLiteral(local, value) => {
                self.initialize_local(local, value);
                self.local(local)
            }
            ExprKind::Global(global) if !self.unit.is_sampler(ty) => Root::Memory(self.global_address(global, ty)),
            ExprKind::String(string) => {
                let (pointer, lowered) = (self.unit.string(string), self.unit.address_type(ty, Space::Constant));
                let pointer = self.unit.cast_address(pointer, lowered).into();
                Root::Memory(self.address(pointer, ty, Space::Constant))
            }
            ExprKind::Deref(pointer) => {
                let pointer = self.value(pointer);
                Root::Memory(self.address(pointer, ty, space_of(ty)))
            }
            ExprKind::Index(base, index) => Root::Memory(self.index(base, index, ty)),
            ExprKind::Field(whole, index) => {
                let address = self.memory_of(whole);
                Root::Memory(self.member(address, self.ty(whole), index))
            }
            _ if self.types.is_aggregate(ty) => Root::Memory(self.aggregate(id)),
            _ => Root::Value(self.value(id)),
        };
        Place { root, ty, part: Part::Whole }
    }

    fn global_address(&mut self, id: hir::GlobalId, ty: Type) -> Address {
        // The length of an array may have been open when the expression was checked.
        let (pointer, lowered) = (self.unit.global(id), self.unit.address_type(ty, space_of(ty)));
        let pointer = self.unit.cast_address(pointer, lowered).into();
        Address { pointer, space: space_of(ty), align: Align::new(self.unit.program.globals[id].align) }
    }

    fn index(&mut self, base: ExprId, index: ExprId, element: Type) -> Address {
        if self.types.is_aggregate(self.ty(base)) {
            let (array, position) = (self.memory_of(base), self.value(index));
            let position = self.as_index(position, self.ty(index));
            return self.element(array, self.ty(base), position);
        }
        let (pointer, position) = (self.value(base), self.value(index));
        let position = self.as_index(position, self.ty(index));
        let pointer = self.moved(pointer, position);
        self.address(pointer, element, space_of(element))
    }

    fn swizzle(&mut self, vector: ExprId, lanes: hir::Components, count: u8) -> Place {
        let (place, (_, width)) = (self.place(vector), self.numeric(self.ty(vector)));
        let in_root = |lane: u8| match &place.part {
            _ if lane >= width => NO_LANE,
            Part::Lanes(outer) => outer[usize::from(lane)],
            _ => lane,
        };
        Place { part: Part::Lanes(lanes.first(count).map(in_root).collect()), ..place }
    }

    fn lane(&mut self, vector: ExprId, index: ExprId) -> Place {
        let (place, position) = (self.place(vector), self.value(index));
        let mut position = self.convert_number(position, self.numeric(self.ty(index)).0, (Scalar::Int, 1));
        if let Part::Lanes(outer) = &place.part {
            let table = self.mask(outer.iter().copied());
            position = self.extract(table.into(), position);
        }
        Place { part: Part::Lane(position), ..place }
    }

    /// The address of an expression's object. What has none is copied to a stack slot.
    pub fn memory_of(&mut self, id: ExprId) -> Address {
        match self.place(id) {
            Place { root: Root::Memory(address), part: Part::Whole, .. } => address,
            place => {
                let (value, slot) = (self.read(&place), self.temporary(self.ty(id)));
                self.store(slot, self.ty(id), value);
                slot
            }
        }
    }

    pub fn address_of(&mut self, place: ExprId, ty: Type) -> Value {
        let (address, ty) = (self.memory_of(place), self.unit.value_type(ty));
        self.cast_pointer(address.pointer, ty)
    }

    pub fn read_expr(&mut self, id: ExprId) -> Value {
        let place = self.place(id);
        self.read(&place)
    }

    #[inline]
    pub fn read_root(&mut self, root: Root, ty: Type) -> Value {
        match root {
            Root::Variable(variable) => self.draft.read(variable),
            Root::Memory(address) => self.load(address, ty),
            Root::Value(value) => value,
        }
    }

    #[inline]
    pub fn write_root(&mut self, root: Root, ty: Type, value: Value) {
        match root {
            Root::Variable(variable) => self.draft.write(variable, value),
            Root::Memory(address) => self.store(address, ty, value),
            Root::Value(_) => unreachable!("the checker marks every local that is assigned"),
        }
    }

    /// The address of a vector whose lanes are accessed one by one, as another work-item may be using the others.
    fn shared(&self, place: &Place) -> Option<Address> {
        match place.root {
            Root::Memory(address)
                if address.space != Space::Private || place.ty.is_volatile() || self.unit.is_for_analysis() =>
            {
                Some(address)
            }
            _ => None,
        }
    }

    pub fn read(&mut self, place: &Place) -> Value {
        let single = match &place.part {
            Part::Whole => return self.read_root(place.root, place.ty),
            Part::Lanes(lanes) => (lanes.len() == 1 && lanes[0] != NO_LANE).then(|| self.int32(lanes[0].into())),
            &Part::Lane(index) => Some(index),
        };
        if let (Some(vector), Some(index)) = (self.shared(place), single) {
            let (address, ty) = self.lane_address(vector, place.ty, index);
            return self.load(address, ty);
        }
        let whole = self.read_root(place.root, place.ty);
        match &place.part {
            Part::Lanes(lanes) => self.pick(whole, lanes),
            &Part::Lane(index) => self.extract(whole, index),
            Part::Whole => whole,
        }
    }

    pub fn write(&mut self, place: &Place, value: Value) {
        let whole = match (&place.part, self.shared(place)) {
            (Part::Whole, _) => value,
            (&Part::Lane(index), Some(vector)) => return self.store_lane(vector, place.ty, index, value),
            (Part::Lanes(lanes), Some(vector)) => {
                for (&lane, position) in lanes.iter().zip(0..).filter(|&(&lane, _)| lane != NO_LANE) {
                    let element = if lanes.len() == 1 { value } else { self.pick(value, &[position]) };
                    let index = self.int32(lane.into());
                    self.store_lane(vector, place.ty, index, element);
                }
                return;
            }
            (&Part::Lane(index), None) => {
                let old = self.read_root(place.root, place.ty);
                self.insert(old, value, index)
            }
            (Part::Lanes(lanes), None) => {
                let old = self.read_root(place.root, place.ty);
                self.replace(old, lanes, value)
            }
        };
        self.write_root(place.root, place.ty, whole);
    }

    fn store_lane(&mut self, vector: Address, ty: Type, index: Value, value: Value) {
        let (address, ty) = self.lane_address(vector, ty, index);
        self.store(address, ty, value);
    }
}
