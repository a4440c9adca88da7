//! Initializes structs, unions and arrays in memory.

use super::BodyBuilder;
use super::lvalues::Storage;
use super::memory::Address;
use crate::hir::{self, Evaluator, ExprId, ExprKind, LocalId};
use crate::ir::{Align, ConstantKind, Value};
use crate::types::{Kind, Space, Type};

/// A constant initializer with fewer values than this is stored value by value.
const MIN_VALUES_COPIED: u64 = 8;

/// How much of an object a braced initializer sets explicitly.
#[derive(Default)]
struct Coverage {
    values: u64,
    bytes: u64,
    /// Whether it leaves a subobject to be zero-initialized.
    has_gaps: bool,
}

impl BodyBuilder<'_, '_> {
    /// The memory that holds the value of an aggregate that is not an lvalue.
    pub fn aggregate(&mut self, id: ExprId) -> Address {
        let ty = self.ty(id);
        match self.body.exprs[id].kind {
            ExprKind::Convert(_, operand) => self.memory_of(operand),
            ExprKind::Assign(lvalue, value) => {
                // C leaves the order open. This is that of the drivers.
                let (to, from) = (self.memory_of(lvalue), self.memory_of(value));
                self.copy(to, from, self.types.size(ty), self.ty(lvalue).is_volatile() || self.ty(value).is_volatile());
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
            Storage::Memory(slot) => self.initialize(slot, ty, value),
            Storage::Value(_) => {}
            Storage::Variable(variable) => {
                let value = self.value(value);
                self.ssa.write(variable, value);
            }
        }
    }

    /// Evaluates an expression into a new object of type `ty`, which the expression does not read.
    pub fn initialize(&mut self, to: Address, ty: Type, id: ExprId) {
        let mut coverage = Coverage::default();
        self.measure_coverage(ty, id, &mut coverage);
        let size = self.types.size(ty);
        if coverage.values >= MIN_VALUES_COPIED
            && coverage.bytes >= size / 4
            && let Some(value) = (Evaluator { unit: self.parent.unit, body: self.body }).value(id)
        {
            let contents = self.parent.constant(&value, ty);
            return self.copy_constant(to, contents, size, ty.is_volatile());
        }
        if coverage.has_gaps && self.parent.has_nonzero_null(ty) {
            let empty = self.parent.constant(&hir::Value::Null, ty);
            self.copy_constant(to, empty, size, ty.is_volatile());
            return self.store_initializer(to, ty, id, false);
        }
        if coverage.has_gaps {
            self.clear(to, size, ty.is_volatile());
        }
        self.store_initializer(to, ty, id, coverage.has_gaps);
    }

    /// The type of an element or a member.
    fn part_type(&self, whole: Type, index: u32) -> Type {
        let member = self.types.record(whole).map(|record| record.fields[index as usize].ty.qualified_as(whole));
        member.or_else(|| self.types.element(whole)).unwrap_or(whole)
    }

    fn measure_coverage(&self, ty: Type, id: ExprId, coverage: &mut Coverage) {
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
        parts.iter().for_each(|part| self.measure_coverage(self.part_type(ty, part.index), part.value, coverage));
    }

    /// Stores the explicit values of an initializer. If the object `is_cleared`, zeros need no store.
    fn store_initializer(&mut self, to: Address, ty: Type, id: ExprId, is_cleared: bool) {
        let can_return_in_place =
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
                        let index = self.parent.size_constant(part.index.into());
                        self.element(to, ty, index.into())
                    };
                    self.store_initializer(address, self.part_type(ty, part.index), part.value, is_cleared);
                }
            }
            ExprKind::CompoundLiteral(_, value) => self.initialize(to, ty, value),
            ExprKind::Conditional(condition, then, otherwise) => {
                self.if_else(condition, then, otherwise, |this, arm| this.initialize(to, ty, arm));
            }
            ExprKind::Comma(_) | ExprKind::StatementExpr(..) => {
                self.evaluate_until_last(id).into_iter().for_each(|last| self.initialize(to, ty, last));
            }
            ExprKind::Call(..) | ExprKind::Builtin(..) | ExprKind::CallBlock(..) if can_return_in_place(self) => {
                self.call(id, Some(to));
            }
            _ => {
                let (from, size) = (self.memory_of(id), self.types.size(ty).min(self.types.size(self.ty(id))));
                self.copy(to, from, size, ty.is_volatile() || self.ty(id).is_volatile());
            }
        }
    }

    fn is_zero(&self, value: Value) -> bool {
        let kind = value.constant().map(|constant| &self.parent.module.constants[constant]);
        matches!(kind, Some(ConstantKind::Int(0) | ConstantKind::Float(0)))
    }
}
