//! Lvalues (C99 6.3.2.1), and how they are read and written.

use super::BodyBuilder;
use super::memory::Address;
use super::vectors::{Components, UNDEFINED_COMPONENT};
use crate::hir::{self, ExprId, ExprKind};
use crate::ir::{Align, Value};
use crate::lower::ssa::Variable;
use crate::lower::types::space_of;
use crate::types::{Scalar, Space, Type};

/// Where a whole object is stored.
#[derive(Clone, Copy)]
pub enum Storage {
    Variable(Variable),
    Memory(Address),
    /// An SSA value, for an object that never changes.
    Value(Value),
}

enum Selection {
    Whole,
    Components(Components),
    /// The component with this `i32` index.
    Component(Value),
}

pub struct Lvalue {
    storage: Storage,
    /// The type of the whole object.
    ty: Type,
    selection: Selection,
}

impl BodyBuilder<'_, '_> {
    /// The object that an lvalue designates, or a temporary with the value of any other expression.
    pub fn lvalue(&mut self, id: ExprId) -> Lvalue {
        let outer = self.ssa.set_span(self.body.exprs[id].span);
        let lvalue = self.lower_lvalue(id);
        self.ssa.set_span(outer);
        lvalue
    }

    fn lower_lvalue(&mut self, id: ExprId) -> Lvalue {
        let hir::Expr { kind, ty, .. } = self.body.exprs[id];
        let storage = match kind {
            ExprKind::Swizzle(vector, components) => return self.swizzle(vector, components, self.numeric(ty).1),
            ExprKind::Component(vector, index) => return self.component(vector, index),
            ExprKind::Local(local) => self.local(local),
            ExprKind::CompoundLiteral(local, value) => {
                self.initialize_local(local, value);
                self.local(local)
            }
            ExprKind::Global(global) if !self.types.is_sampler(ty) => Storage::Memory(self.global_address(global, ty)),
            ExprKind::String(string) => {
                let (pointer, lowered) = (self.parent.string(string), self.parent.address_type(ty, Space::Constant));
                let pointer = self.parent.cast_address(pointer, lowered).into();
                Storage::Memory(self.address(pointer, ty, Space::Constant))
            }
            ExprKind::Deref(pointer) => {
                let pointer = self.value(pointer);
                Storage::Memory(self.address(pointer, ty, space_of(ty)))
            }
            ExprKind::Index(base, index) => Storage::Memory(self.index(base, index, ty)),
            ExprKind::Field(whole, index) => {
                let address = self.memory_of(whole);
                Storage::Memory(self.member(address, self.ty(whole), index))
            }
            _ if self.types.is_aggregate(ty) => Storage::Memory(self.aggregate(id)),
            _ => Storage::Value(self.value(id)),
        };
        Lvalue { storage, ty, selection: Selection::Whole }
    }

    fn global_address(&mut self, id: hir::GlobalId, ty: Type) -> Address {
        // The length of an array may have been open when the expression was checked.
        let (pointer, lowered) = (self.parent.global(id), self.parent.address_type(ty, space_of(ty)));
        let pointer = self.parent.cast_address(pointer, lowered).into();
        Address { pointer, space: space_of(ty), align: Align::new(self.parent.unit.globals[id].align) }
    }

    fn index(&mut self, base: ExprId, index: ExprId, element: Type) -> Address {
        if self.types.is_aggregate(self.ty(base)) {
            let (array, position) = (self.memory_of(base), self.value(index));
            let position = self.as_index(position, self.ty(index));
            return self.element(array, self.ty(base), position);
        }
        let (pointer, position) = (self.value(base), self.value(index));
        let position = self.as_index(position, self.ty(index));
        let pointer = self.offset_pointer(pointer, position);
        self.address(pointer, element, space_of(element))
    }

    fn swizzle(&mut self, vector: ExprId, components: hir::Components, count: u8) -> Lvalue {
        let (lvalue, (_, width)) = (self.lvalue(vector), self.numeric(self.ty(vector)));
        let in_vector = |component: u8| match &lvalue.selection {
            _ if component >= width => UNDEFINED_COMPONENT,
            Selection::Components(outer) => outer[usize::from(component)],
            _ => component,
        };
        Lvalue { selection: Selection::Components(components.first(count).map(in_vector).collect()), ..lvalue }
    }

    fn component(&mut self, vector: ExprId, index: ExprId) -> Lvalue {
        let (lvalue, position) = (self.lvalue(vector), self.value(index));
        let mut position = self.convert_number(position, self.numeric(self.ty(index)).0, (Scalar::Int, 1));
        if let Selection::Components(outer) = &lvalue.selection {
            let table = self.mask(outer.iter().copied());
            position = self.extract(table.into(), position);
        }
        Lvalue { selection: Selection::Component(position), ..lvalue }
    }

    /// The address of an expression's object. A value that has no address is copied to a stack slot.
    pub fn memory_of(&mut self, id: ExprId) -> Address {
        match self.lvalue(id) {
            Lvalue { storage: Storage::Memory(address), selection: Selection::Whole, .. } => address,
            lvalue => {
                let (value, slot) = (self.read(&lvalue), self.temporary(self.ty(id)));
                self.store(slot, self.ty(id), value);
                slot
            }
        }
    }

    pub fn address_of(&mut self, lvalue: ExprId, ty: Type) -> Value {
        let (address, ty) = (self.memory_of(lvalue), self.parent.value_type(ty));
        self.cast_pointer(address.pointer, ty)
    }

    pub fn read_expr(&mut self, id: ExprId) -> Value {
        let lvalue = self.lvalue(id);
        self.read(&lvalue)
    }

    #[inline]
    pub fn read_storage(&mut self, storage: Storage, ty: Type) -> Value {
        match storage {
            Storage::Variable(variable) => self.ssa.read(variable),
            Storage::Memory(address) => self.load(address, ty),
            Storage::Value(value) => value,
        }
    }

    #[inline]
    pub fn write_storage(&mut self, storage: Storage, ty: Type, value: Value) {
        match storage {
            Storage::Variable(variable) => self.ssa.write(variable, value),
            Storage::Memory(address) => self.store(address, ty, value),
            Storage::Value(_) => unreachable!("the checker marks every local that is assigned"),
        }
    }

    /// The address of a vector whose components are accessed one by one, as another work-item may be using the others.
    fn shared(&self, lvalue: &Lvalue) -> Option<Address> {
        match lvalue.storage {
            Storage::Memory(address)
                if address.space != Space::Private || lvalue.ty.is_volatile() || self.parent.is_for_analysis() =>
            {
                Some(address)
            }
            _ => None,
        }
    }

    pub fn read(&mut self, lvalue: &Lvalue) -> Value {
        let single = match &lvalue.selection {
            Selection::Whole => return self.read_storage(lvalue.storage, lvalue.ty),
            Selection::Components(components) => (components.len() == 1 && components[0] != UNDEFINED_COMPONENT)
                .then(|| self.int32(components[0].into())),
            &Selection::Component(index) => Some(index),
        };
        if let (Some(vector), Some(index)) = (self.shared(lvalue), single) {
            let (address, ty) = self.component_address(vector, lvalue.ty, index);
            return self.load(address, ty);
        }
        let whole = self.read_storage(lvalue.storage, lvalue.ty);
        match &lvalue.selection {
            Selection::Components(components) => self.extract_components(whole, components),
            &Selection::Component(index) => self.extract(whole, index),
            Selection::Whole => whole,
        }
    }

    pub fn write(&mut self, lvalue: &Lvalue, value: Value) {
        let whole = match (&lvalue.selection, self.shared(lvalue)) {
            (Selection::Whole, _) => value,
            (&Selection::Component(index), Some(vector)) => {
                return self.store_component(vector, lvalue.ty, index, value);
            }
            (Selection::Components(components), Some(vector)) => {
                for (&component, position) in
                    components.iter().zip(0..).filter(|&(&component, _)| component != UNDEFINED_COMPONENT)
                {
                    let element =
                        if components.len() == 1 { value } else { self.extract_components(value, &[position]) };
                    let index = self.int32(component.into());
                    self.store_component(vector, lvalue.ty, index, element);
                }
                return;
            }
            (&Selection::Component(index), None) => {
                let old = self.read_storage(lvalue.storage, lvalue.ty);
                self.insert(old, value, index)
            }
            (Selection::Components(components), None) => {
                let old = self.read_storage(lvalue.storage, lvalue.ty);
                self.replace(old, components, value)
            }
        };
        self.write_storage(lvalue.storage, lvalue.ty, whole);
    }

    fn store_component(&mut self, vector: Address, ty: Type, index: Value, value: Value) {
        let (address, ty) = self.component_address(vector, ty, index);
        self.store(address, ty, value);
    }
}
