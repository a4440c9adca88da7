//! Puts the values of structs, unions and arrays into memory.

use super::BodyBuilder;
use super::memory::Address;
use super::places::Root;
use crate::hir::{self, Evaluator, ExprId, ExprKind, LocalId};
use crate::ir::{Align, ConstantKind, Value};
use crate::types::{Kind, Space, Type};

/// A constant initialiser with fewer values than this is stored value by value.
const FEWEST_VALUES_COPIED: u64 = 8;

/// What a braced initialiser spells out.
#[derive(Default)]
struct Coverage {
    values: u64,
    bytes: u64,
    /// Whether it leaves something to be zero.
    has_gaps: bool,
}

impl BodyBuilder<'_, '_> {
    /// The memory that holds the value of an aggregate that is no place.
    pub fn aggregate(&mut self, id: ExprId) -> Address {
        let ty = self.ty(id);
        match self.body.exprs[id].kind {
            ExprKind::Convert(_, operand) => self.memory_of(operand),
            ExprKind::Assign(place, value) => {
                // C leaves the order open. This is that of the drivers.
                let (to, from) = (self.memory_of(place), self.memory_of(value));
                self.copy(to, from, self.types.size(ty), self.ty(place).is_volatile() || self.ty(value).is_volatile());
                to
            }
            _ => {
                let temporary = self.temporary(ty);
                self.initialize(temporary, ty, id);
                temporary
            }
        }
    }

    pub fn initialize_local(&mut self, id: LocalId, value: ExprId) {
        let ty = self.body.locals[id].ty;
        match self.local(id) {
            Root::Memory(slot) => self.initialize(slot, ty, value),
            Root::Value(_) => {}
            Root::Variable(variable) => {
                let value = self.value(value);
                self.draft.write(variable, value);
            }
        }
    }

    /// Evaluates an expression into a new object of type `ty`, which the expression cannot rely on.
    pub fn initialize(&mut self, to: Address, ty: Type, id: ExprId) {
        let mut coverage = Coverage::default();
        self.measure(ty, id, &mut coverage);
        let size = self.types.size(ty);
        if coverage.values >= FEWEST_VALUES_COPIED
            && coverage.bytes >= size / 4
            && let Some(value) = (Evaluator { unit: self.unit.program, body: self.body }).value(id)
        {
            let contents = self.unit.constant(&value, ty);
            return self.copy_constant(to, contents, size, ty.is_volatile());
        }
        if coverage.has_gaps && self.unit.has_nonzero_null(ty) {
            let empty = self.unit.constant(&hir::Value::Null, ty);
            self.copy_constant(to, empty, size, ty.is_volatile());
            return self.set(to, ty, id, false);
        }
        if coverage.has_gaps {
            self.clear(to, size, ty.is_volatile());
        }
        self.set(to, ty, id, coverage.has_gaps);
    }

    /// The type of an element or a member.
    fn part_type(&self, whole: Type, index: u32) -> Type {
        let member = self.types.record(whole).map(|record| record.fields[index as usize].ty.qualified_as(whole));
        member.or_else(|| self.types.element(whole)).unwrap_or(whole)
    }

    fn measure(&self, ty: Type, id: ExprId, coverage: &mut Coverage) {
        let size = self.types.size(ty);
        let ExprKind::Aggregate(parts) = self.body.exprs[id].kind else {
            let given = self.types.size(self.ty(id)).min(size);
            *coverage = Coverage {
                values: coverage.values + 1,
                bytes: coverage.bytes + given,
                has_gaps: coverage.has_gaps || given < size,
            };
            return;
        };
        let parts = &self.body.subobjects[parts];
        coverage.has_gaps |= match (self.types.kind(ty), self.types.record(ty)) {
            (Kind::Array(_, length), _) => parts.len() < length.unwrap_or(0) as usize,
            (_, Some(record)) if !record.is_union => parts.len() < record.fields.len(),
            _ => parts.first().map_or(0, |part| self.types.size(self.part_type(ty, part.index))) < size,
        };
        parts.iter().for_each(|part| self.measure(self.part_type(ty, part.index), part.value, coverage));
    }

    /// Stores what the expression spells out. If the object `is_cleared`, zeros need no store.
    fn set(&mut self, to: Address, ty: Type, id: ExprId, is_cleared: bool) {
        let is_private_enough =
            |this: &Self| to.space == Space::Private && to.align >= Align::new(this.types.align(this.ty(id)));
        match self.body.exprs[id].kind {
            _ if !self.types.is_aggregate(ty) => {
                let value = self.value(id);
                if !(is_cleared && self.is_zero(value)) {
                    self.store(to, ty, value);
                }
            }
            ExprKind::Aggregate(parts) => {
                for part in &self.body.subobjects[parts] {
                    let address = if self.types.record(ty).is_some() {
                        self.member(to, ty, part.index)
                    } else {
                        let index = self.unit.size_constant(part.index.into());
                        self.element(to, ty, index.into())
                    };
                    self.set(address, self.part_type(ty, part.index), part.value, is_cleared);
                }
            }
            ExprKind::CompoundLiteral(_, value) => self.initialize(to, ty, value),
            ExprKind::Conditional(condition, then, otherwise) => {
                self.choose(condition, then, otherwise, |this, arm| this.initialize(to, ty, arm));
            }
            ExprKind::Comma(_) | ExprKind::StatementExpr(..) => {
                self.run_to_last(id).into_iter().for_each(|last| self.initialize(to, ty, last));
            }
            ExprKind::Call(..) | ExprKind::Builtin(..) | ExprKind::CallBlock(..) if is_private_enough(self) => {
                self.call(id, Some(to));
            }
            _ => {
                let (from, size) = (self.memory_of(id), self.types.size(ty).min(self.types.size(self.ty(id))));
                self.copy(to, from, size, ty.is_volatile() || self.ty(id).is_volatile());
            }
        }
    }

    fn is_zero(&self, value: Value) -> bool {
        let kind = value.constant().map(|constant| &self.unit.module.constants[constant]);
        matches!(kind, Some(ConstantKind::Int(0) | ConstantKind::Float(0)))
    }
}
