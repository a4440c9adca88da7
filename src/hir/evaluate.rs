//! Constant evaluation. It folds more than C99 6.6 requires: any expression that has no side effect, and that reads
//! only constant objects, and none through a pointer.

use std::borrow::Cow;

use super::{Address, Base, BinaryOp, Body, Conversion, ExprId, ExprKind, TranslationUnit, UnaryOp, Value, fold};
use crate::types::{Kind, Scalar, Space, Type};

/// The largest object, in bytes, that is copied into another constant. Copies of copies grow exponentially.
const MAX_COPY_SIZE: u64 = 4096;

#[derive(Clone, Copy)]
pub struct Evaluator<'a> {
    pub unit: &'a TranslationUnit,
    pub body: &'a Body,
}

impl<'a> Evaluator<'a> {
    /// The value of an expression of integer type.
    pub fn integer(self, id: ExprId) -> Option<i128> {
        let scalar = self.unit.types.scalar(self.ty(id))?;
        if let Value::Int(value) = self.value(id)? { Some(scalar.widen(value)) } else { None }
    }

    /// The truth of a scalar condition.
    pub fn truth(self, id: ExprId) -> Option<bool> {
        self.value(id).filter(|value| !matches!(value, Value::Vector(_))).map(|value| value.is_true())
    }

    pub fn value(self, id: ExprId) -> Option<Value> {
        let (types, ty) = (&self.unit.types, self.ty(id));
        match self.body.exprs[id].kind {
            ExprKind::Int(bits) => Some(Value::Int(bits.get())),
            ExprKind::Float(bits) => Some(Value::Float(bits.float())),
            ExprKind::Null => Some(Value::Null),
            ExprKind::Local(local) => self.value(self.body.locals[local].constant?),
            ExprKind::CompoundLiteral(_, value) => self.value(value),
            ExprKind::Global(_) | ExprKind::Index(..) | ExprKind::Field(..) if types.size(ty) <= MAX_COPY_SIZE => {
                self.read(id).map(Cow::into_owned)
            }
            ExprKind::Swizzle(vector, components) => {
                let vector = self.value(vector)?;
                Value::from_components(
                    components
                        .first(types.components(ty)?.1)
                        .map(|component| vector.components().get(usize::from(component)).cloned()),
                )
            }
            ExprKind::Component(vector, index) => {
                self.value(vector)?.components().get(usize::try_from(self.integer(index)?).ok()?).cloned()
            }
            ExprKind::AddressOf(lvalue) => Some(self.truncate_pointer(self.address(lvalue)?, ty)),
            ExprKind::Convert(conversion, operand) => {
                Some(self.truncate_pointer(self.convert(conversion, operand, ty)?, ty))
            }
            ExprKind::Unary(op, operand) => {
                let (scalar, value) = (self.element_type(operand), self.value(operand)?);
                let is_mask = op == UnaryOp::Not && types.is_vector(ty);
                Value::from_components(
                    value.components().iter().map(|component| as_mask(fold::unary(op, scalar, component)?, is_mask)),
                )
            }
            ExprKind::Binary(op, left, right) => self.binary(op, left, right, types.is_vector(ty)),
            ExprKind::PointerOffset(op, pointer, count) => {
                let count = if op == BinaryOp::Sub { -self.integer(count)? } else { self.integer(count)? };
                Some(self.truncate_pointer(self.offset_pointer(self.value(pointer)?, count, types.pointee(ty)?)?, ty))
            }
            ExprKind::PointerDifference(left, right) => {
                let ((base, to), (other, from)) =
                    (base_and_offset(&self.value(left)?)?, base_and_offset(&self.value(right)?)?);
                let size = types.size(types.pointee(self.ty(left))?).max(1) as i64;
                let bytes = types.scalar(ty)?.wrap(to.wrapping_sub(from) as u64) as i64;
                (base == other).then_some(Value::Int((bytes / size) as u64))
            }
            ExprKind::Conditional(condition, then, otherwise) => self.conditional(condition, then, otherwise),
            ExprKind::Comma(operands) => {
                self.body.expr_lists[operands].iter().try_fold(Value::Null, |_, &id| self.value(id))
            }
            ExprKind::Vector(operands) => {
                let values: Vec<_> =
                    self.body.expr_lists[operands].iter().map(|&id| self.value(id)).collect::<Option<_>>()?;
                Some(Value::Vector(values.iter().flat_map(Value::components).cloned().collect()))
            }
            ExprKind::Aggregate(subobjects) => {
                let values = self.body.subobjects[subobjects].iter().map(|it| Some((it.index, self.value(it.value)?)));
                values.collect::<Option<_>>().map(Value::Aggregate)
            }
            ExprKind::Block(function, _) => {
                self.unit.functions[function].body.as_ref()?.captures.is_empty().then_some(Value::Block(function))
            }
            _ => None,
        }
    }

    fn ty(self, id: ExprId) -> Type {
        self.body.exprs[id].ty
    }

    /// The type in which an operand's components are computed. Pointers count as unsigned.
    fn element_type(self, id: ExprId) -> Scalar {
        self.unit.types.components(self.ty(id)).map_or(Scalar::ULong, |(scalar, _)| scalar)
    }

    /// Truncates a pointer that is made from an integer to the size of its type, `ty`.
    fn truncate_pointer(self, value: Value, ty: Type) -> Value {
        let types = &self.unit.types;
        match value {
            Value::Int(bits) if types.pointee(ty).is_some() && types.size(ty) == 4 => {
                Value::Int(Scalar::UInt.wrap(bits))
            }
            _ => value,
        }
    }

    /// The value of a constant object or of a subobject of one, without copying the rest of a table.
    fn read(self, id: ExprId) -> Option<Cow<'a, Value>> {
        let (types, ty) = (&self.unit.types, self.ty(id));
        let (aggregate, index) = match self.body.exprs[id].kind {
            _ if ty.is_volatile() => return None,
            ExprKind::Global(global) if ty.is_const() || ty.space() == Some(Space::Constant) => {
                return self.unit.globals[global].initializer.as_deref().map(Cow::Borrowed);
            }
            ExprKind::Global(_) => return None,
            ExprKind::Field(aggregate, index) => (aggregate, index),
            ExprKind::Index(aggregate, index) => {
                let Kind::Array(_, Some(length)) = types.kind(self.ty(aggregate)) else { return None };
                (aggregate, u32::try_from(self.integer(index)?).ok().filter(|&index| index < length)?)
            }
            _ => return self.value(id).map(Cow::Owned),
        };
        if let ExprKind::String(string) = self.body.exprs[aggregate].kind {
            let byte = self.unit.strings[string].get(index as usize).copied().unwrap_or(0);
            return Some(Cow::Owned(Value::Int(Scalar::Char.wrap(byte.into()))));
        }
        let subobject = match self.read(aggregate)? {
            Cow::Borrowed(aggregate) => aggregate.subobject(index).map(Cow::Borrowed),
            Cow::Owned(aggregate) => aggregate.subobject(index).cloned().map(Cow::Owned),
        };
        let is_union = types.record(self.ty(aggregate)).is_some_and(|record| record.is_union);
        subobject.or_else(|| (!is_union).then(|| Cow::Owned(Value::zero(ty, types))))
    }

    fn address(self, lvalue: ExprId) -> Option<Value> {
        let types = &self.unit.types;
        let start = |base| Some(Value::Address(Address { base, offset: 0 }));
        match self.body.exprs[lvalue].kind {
            // Each work-group has its own `local` variables.
            ExprKind::Global(global) if self.ty(lvalue).space() != Some(Space::Local) => start(Base::Global(global)),
            ExprKind::String(string) => start(Base::String(string)),
            ExprKind::Deref(pointer) => self.value(pointer),
            ExprKind::Field(aggregate, index) => {
                let offset = types.record(self.ty(aggregate))?.fields[index as usize].offset;
                self.offset_pointer(self.address(aggregate)?, offset.into(), Type::CHAR)
            }
            ExprKind::Index(base, index) => {
                let first = if types.pointee(self.ty(base)).is_some() { self.value(base) } else { self.address(base) };
                self.offset_pointer(first?, self.integer(index)?, self.ty(lvalue))
            }
            _ => None,
        }
    }

    fn offset_pointer(self, pointer: Value, count: i128, element: Type) -> Option<Value> {
        let (base, offset) = base_and_offset(&pointer)?;
        let offset = offset.wrapping_add((count as i64).wrapping_mul(self.unit.types.size(element).max(1) as i64));
        Some(base.map_or(Value::Int(offset as u64), |base| Value::Address(Address { base, offset })))
    }

    fn convert(self, conversion: Conversion, operand: ExprId, ty: Type) -> Option<Value> {
        if conversion == Conversion::Decay {
            return self.address(operand);
        }
        let (from, value) = (self.element_type(operand), self.value(operand)?);
        let to = self.unit.types.components(ty);
        match (conversion, &value) {
            (Conversion::Numeric, _) => {
                Value::from_components(value.components().iter().map(|component| fold::convert(from, to?.0, component)))
            }
            (Conversion::Splat, _) => {
                let component = if from == Scalar::Bool {
                    fold::convert(Scalar::Long, to?.0, &as_mask(value, true)?)?
                } else {
                    value
                };
                Some(Value::Vector(vec![component; to?.1.into()].into()))
            }
            (Conversion::Reinterpret, Value::Int(_)) if to.is_none() => Some(value),
            (Conversion::Reinterpret, _) => reinterpret(&value, from, to?),
            (Conversion::PointerToBool, _) => fold::convert(from, Scalar::Bool, &value),
            (Conversion::PointerToInt, Value::Null) => {
                let types = &self.unit.types;
                let is_short_pointer =
                    matches!(types.pointee(self.ty(operand))?.space()?, Space::Private | Space::Local);
                (!(is_short_pointer && types.has_nonzero_nulls)).then_some(Value::Int(0))
            }
            (Conversion::PointerToInt, _) => fold::convert(from, to?.0, &value),
            (Conversion::ToVoid, _) => None,
            _ => Some(value),
        }
    }

    fn binary(self, op: BinaryOp, left: ExprId, right: ExprId, is_vector: bool) -> Option<Value> {
        let (scalar, left) = (self.element_type(left), self.value(left)?);
        if !is_vector {
            let is_decided = op.is_logical() && left.is_true() == (op == BinaryOp::Or);
            return fold::binary(op, scalar, &left, &if is_decided { left.clone() } else { self.value(right)? });
        }
        let (right, is_mask) = (self.value(right)?, op.is_comparison() || op.is_logical());
        let pairs = left.components().iter().zip(right.components());
        Value::from_components(pairs.map(|(left, right)| as_mask(fold::binary(op, scalar, left, right)?, is_mask)))
    }

    fn conditional(self, condition: ExprId, then: ExprId, otherwise: ExprId) -> Option<Value> {
        let mask = self.value(condition)?;
        let Value::Vector(mask) = mask else { return self.value(if mask.is_true() { then } else { otherwise }) };
        let (branches, scalar) = ([self.value(otherwise)?, self.value(then)?], self.element_type(condition));
        let sign_bit = |component: &Value| Some((fold::to_bits(scalar, component)? >> (scalar.bits() - 1)) as usize);
        Value::from_components(
            mask.iter()
                .enumerate()
                .map(|(index, component)| branches[sign_bit(component)?].components().get(index).cloned()),
        )
    }
}

/// Turns 1 into -1 if `is_mask`, since a true component of a vector has all bits set (OpenCL C 6.5.4).
fn as_mask(value: Value, is_mask: bool) -> Option<Value> {
    if is_mask { fold::unary(UnaryOp::Negate, Scalar::Long, &value) } else { Some(value) }
}

/// The object that a pointer points into, if any, and the offset.
fn base_and_offset(pointer: &Value) -> Option<(Option<Base>, i64)> {
    match *pointer {
        Value::Null => Some((None, 0)),
        Value::Int(offset) => Some((None, offset as i64)),
        Value::Address(address) => Some((Some(address.base), address.offset)),
        _ => None,
    }
}

/// Every target is little-endian.
fn reinterpret(value: &Value, from: Scalar, (to, count): (Scalar, u8)) -> Option<Value> {
    let mut bytes = Vec::new();
    for component in value.components() {
        bytes.extend(&fold::to_bits(from, component)?.to_le_bytes()[..from.size() as usize]);
    }
    bytes.resize(to.size() as usize * usize::from(count), 0);
    let bits = |component: &[u8]| component.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    Value::from_components(bytes.chunks(to.size() as usize).map(|component| fold::from_bits(to, bits(component))))
}
