//! Moves structs and unions into and out of the values that a target passes them as. See [`crate::lower::abi`].

use smallvec::SmallVec;

use super::BodyBuilder;
use super::memory::Address;
use crate::ir::{self, Align, Op, Value};
use crate::lower::abi::Passing;
use crate::types::{Space, Type};

impl BodyBuilder<'_, '_> {
    /// Reads an aggregate as the `coerced` that it is passed as. Its memory must be large enough for that.
    pub fn load_coerced(&mut self, address: Address, coerced: ir::Type) -> Value {
        let pointer = self.parent.pointer_type(coerced, address.space);
        let pointer = self.cast_pointer(address.pointer, pointer);
        self.ssa.push(Op::Load { pointer, align: address.align, is_volatile: false }, coerced)
    }

    /// The aggregate of type `ty` whose bytes `value` carries.
    pub fn unpack(&mut self, value: Value, ty: Type) -> Address {
        let slot = self.slot(self.type_of(value), self.full_align(ty));
        self.ssa
            .push(Op::Store { value, pointer: slot.pointer, align: slot.align, is_volatile: false }, ir::Type::VOID);
        self.retyped(slot, ty)
    }

    /// Adds the values for `argument`, which for an aggregate is its address in private memory.
    pub fn send(&mut self, argument: Value, ty: Type, passing: Passing, values: &mut SmallVec<[Value; 8]>) {
        match passing {
            Passing::Default | Passing::IndirectAliased(_) => values.push(argument),
            Passing::Ignore => {}
            Passing::Coerce(coerced) => {
                let slot = self.slot(coerced, self.full_align(ty));
                self.copy(slot, self.address(argument, ty, Space::Private), self.types.size(ty), false);
                values.push(self.load_coerced(slot, coerced));
            }
            Passing::Expand(id) => {
                let whole = self.load(self.address(argument, ty, Space::Private), ty);
                let fields = &self.parent.record_layout(id).fields.types;
                values.extend(fields.iter().zip(0..).map(|(&ty, at)| self.ssa.push(Op::ExtractValue(whole, at), ty)));
            }
        }
    }

    /// The aggregate of type `ty` that arrives in the parameters that `next` gives.
    pub fn receive(&mut self, ty: Type, passing: Passing, mut next: impl FnMut() -> Value) -> Address {
        match passing {
            Passing::Default => self.address(next(), ty, Space::Private),
            Passing::IndirectAliased(space) => self.address(next(), ty, space),
            Passing::Ignore => self.temporary(ty),
            Passing::Coerce(_) => self.unpack(next(), ty),
            Passing::Expand(id) => {
                let whole = self.temporary(ty);
                for (field, index) in self.parent.record_layout(id).fields.types.clone().into_iter().zip(0..) {
                    let (indices, ty) =
                        ([self.int32(0), self.int32(index)], self.parent.pointer_type(field, whole.space));
                    let (pointer, align) = (self.gep(whole.pointer, &indices, ty), Align::new(1));
                    self.ssa.push(Op::Store { value: next(), pointer, align, is_volatile: false }, ir::Type::VOID);
                }
                whole
            }
        }
    }
}
