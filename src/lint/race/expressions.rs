//! Expressions in a trial run.

use smallvec::SmallVec;

use super::log::{Action, Fence, Object, WARP};
use super::machine::Machine;
use super::value::{Number, Spread, Value, each};
use crate::base::{Id, List};
use crate::hir::{self, BinaryOp, Conversion, Evaluator, ExprId, ExprKind, LocalId, UnaryOp};
use crate::ir::builtin::Attributes;
use crate::lint::hir::context::unconverted;
use crate::lint::library::{Builtin, LOCAL_FENCE, Query, Role};
use crate::types::{Scalar, Space, Type};

enum Place {
    Variable(LocalId),
    /// A part of a variable, with the spread of the indices that lead to it.
    Part(LocalId, Spread),
    /// Anything else, by its address.
    Memory(Value),
}

fn number(number: i64) -> Value {
    Number::Same(number).into()
}

impl Machine<'_> {
    pub(super) fn value(&mut self, id: ExprId) -> Value {
        if !self.spend(1) {
            return Value::unknown(Spread::Unsure);
        }
        let (body, types) = (self.frame.body, &self.whole.unit.types);
        let hir::Expr { kind, ty, .. } = body.exprs[id];
        match kind {
            ExprKind::Int(bits) => number(bits.get() as i64),
            ExprKind::Null => number(0),
            ExprKind::Local(local) => self.variable(local),
            ExprKind::Global(_)
            | ExprKind::Deref(_)
            | ExprKind::Index(..)
            | ExprKind::Field(..)
            | ExprKind::Swizzle(..)
            | ExprKind::Component(..) => {
                let place = self.place(id);
                self.read(id, &place)
            }
            ExprKind::AddressOf(place) | ExprKind::Convert(Conversion::Decay, place) => match self.place(place) {
                Place::Memory(address) => address,
                _ => Value::unknown(Spread::Unsure),
            },
            ExprKind::Convert(conversion, operand) => match (self.value(operand), conversion, self.integer(ty)) {
                (value, Conversion::Pointer | Conversion::Identity, _) => value,
                (value, Conversion::Numeric, Some(Scalar::Int)) if self.size(self.ty(operand)) == 8 => value,
                (value, Conversion::Numeric, Some(scalar)) => value.wrapped(scalar),
                (value, ..) => Value::unknown(value.spread()),
            },
            ExprKind::Unary(op, operand) => {
                let (value, scalar) = (self.value(operand), self.integer(ty).unwrap_or(Scalar::Long));
                match op {
                    UnaryOp::Plus => value,
                    UnaryOp::Negate => value.map(i64::wrapping_neg).wrapped(scalar),
                    UnaryOp::Complement => value.map(|number| !number).wrapped(scalar),
                    UnaryOp::Not => value.truth().being(false).number(self.mask).into(),
                }
            }
            ExprKind::Binary(op, left, right) if op.is_logical() => {
                // `a || b` is `!(!a && !b)`.
                let (is_and, left) = (op == BinaryOp::And, self.value(left).truth());
                let mut both = left.being(is_and);
                self.fork(left, |machine, holds| {
                    if holds == is_and {
                        both = both.and(machine.value(right).truth().being(is_and));
                    }
                    Value::unknown(Spread::Same)
                });
                both.being(is_and).number(self.mask).into()
            }
            ExprKind::Binary(op, left, right) => {
                let (a, b) = (self.value(left), self.value(right));
                self.binary(op, self.ty(left), &a, &b)
            }
            ExprKind::PointerOffset(op, pointer, count) => {
                let (pointer, count) = (self.value(pointer), self.value(count));
                self.binary(op, ty, &pointer, &count)
            }
            ExprKind::Assign(target, source) => {
                let (value, place) = (self.value(source), self.place(target));
                if let Place::Memory(Value { object: Some(object), .. }) = place
                    && self.copies_table(target, source)
                {
                    self.tables.insert(object);
                }
                self.write(target, place, value.clone());
                value
            }
            ExprKind::CompoundAssign { op, is_postfix, lvalue: target, value } => {
                let (operand, place) = (self.value(value), self.place(target));
                let old = self.read(target, &place);
                if let (Place::Memory(address), BinaryOp::Add, Number::Same(1)) = (&place, op, &operand.number) {
                    self.count(target, address);
                }
                let new =
                    self.binary(op, if types.pointee(ty).is_some() { ty } else { self.ty(value) }, &old, &operand);
                let narrower = self.integer(ty).filter(|_| !types.same(ty, self.ty(value)));
                let new = if let Some(scalar) = narrower { new.wrapped(scalar) } else { new };
                self.write(target, place, new.clone());
                if is_postfix { old } else { new }
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                let truth = self.value(condition).truth();
                self.fork(truth, |machine, holds| machine.value(if holds { then } else { otherwise }))
            }
            ExprKind::Vector(parts) if matches!(types.components(ty), Some((scalar, count @ ..=4)) if scalar.is_integer() && parts.len() == usize::from(count)) => {
                Number::Vector(self.values(parts)[..].into()).into()
            }
            ExprKind::Comma(operands) => self.values(operands).pop().unwrap_or(number(0)),
            ExprKind::StatementExpr(list, value) => {
                self.statements(list);
                value.map_or(number(0), |value| self.value(value))
            }
            ExprKind::Call(callee, arguments) => {
                let arguments = self.values(arguments);
                self.call(callee, arguments)
            }
            ExprKind::Builtin(builtin, arguments) => self.builtin(id, self.whole.library[builtin], arguments),
            ExprKind::Intrinsic(intrinsic, arguments) => self.builtin(id, intrinsic.into(), arguments),
            ExprKind::CallBlock(..) => {
                self.log.synchronise();
                Value::unknown(Spread::Unsure)
            }
            _ => {
                let mut spread = Spread::Same;
                body.operands(id, |operand| spread = spread.max(self.value(operand).spread()));
                Value::unknown(spread)
            }
        }
    }

    fn values(&mut self, list: List<ExprId>) -> SmallVec<[Value; 4]> {
        self.frame.body.expr_lists[list].iter().map(|&id| self.value(id)).collect()
    }

    /// Whether an assignment is `copy[i] = table[i]`, with a table that the program holds in constant memory.
    fn copies_table(&self, target: ExprId, source: ExprId) -> bool {
        let body = self.frame.body;
        let (kind, source) = (|id| body.exprs[unconverted(body, id)].kind, unconverted(body, source));
        let (ExprKind::Index(_, to), ExprKind::Index(_, from)) = (kind(target), kind(source)) else { return false };
        matches!((kind(to), kind(from)), (ExprKind::Local(to), ExprKind::Local(from)) if to == from)
            && self.ty(source).space() == Some(Space::Constant)
            && matches!(kind(body.base_object(source, self.whole.unit)), ExprKind::Global(_))
    }

    fn integer(&self, ty: Type) -> Option<Scalar> {
        self.whole.unit.types.scalar(ty).filter(|scalar| scalar.is_integer())
    }

    /// `ty` is that of the left operand.
    fn binary(&mut self, op: BinaryOp, ty: Type, left: &Value, right: &Value) -> Value {
        use BinaryOp::*;
        let unknown = || Value::unknown(left.spread().max(right.spread()));
        if matches!(left.number, Number::Each(_)) || matches!(right.number, Number::Each(_)) {
            self.spend(4);
        }
        let Some(scalar) = self.integer(ty) else {
            return match (op, self.whole.unit.types.pointee(ty)) {
                (Add | Sub, Some(pointee)) => left.moved(right, self.size(pointee) * if op == Add { 1 } else { -1 }),
                (_, Some(_)) if left.object.is_some() && left.object == right.object => {
                    left.binary(op, Scalar::Long, right)
                }
                _ => unknown(),
            };
        };
        match (op, &left.number, &right.number) {
            // A guess says nothing about which of several modes the host picks.
            (Equal | NotEqual, Number::Same(_), Number::Same(_)) if left.is_guess != right.is_guess => {
                return unknown();
            }
            (Div | Rem, Number::Each(ids), &Number::Same(WARP))
            | (Shr, Number::Each(ids), &Number::Same(5))
            | (BitAnd, Number::Each(ids), &Number::Same(31)) => {
                self.log.knows_warps |= !right.is_guess && (0..).zip(&ids[..8]).all(|(lane, &id)| lane == id);
            }
            _ => {}
        }
        left.binary(op, scalar, right)
    }

    fn place(&mut self, id: ExprId) -> Place {
        let (body, types) = (self.frame.body, &self.whole.unit.types);
        let hir::Expr { kind, ty, .. } = body.exprs[id];
        self.spend(1);
        let (whole, count, size) = match kind {
            ExprKind::Local(local) => return Place::Variable(local),
            ExprKind::Global(global) if ty.space() == Some(Space::Local) => {
                return Place::Memory(Value::start_of(Object::Variable(global)));
            }
            ExprKind::Global(_) => return Place::Memory(Value::unknown(Spread::Same)),
            ExprKind::Deref(pointer) => return Place::Memory(self.value(pointer)),
            ExprKind::Index(pointer, index) if types.pointee(self.ty(pointer)).is_some() => {
                (Place::Memory(self.value(pointer)), self.value(index), self.size(ty))
            }
            ExprKind::Index(whole, index) | ExprKind::Component(whole, index) => {
                (self.place(whole), self.value(index), self.size(ty))
            }
            ExprKind::Field(whole, index) => {
                let offset = types.record(self.ty(whole)).map_or(0, |record| record.fields[index as usize].offset);
                (self.place(whole), number(offset as i64), 1)
            }
            ExprKind::Swizzle(whole, lanes) => {
                let (scalar, count) = types.components(ty).unwrap_or((Scalar::Char, 1));
                let is_run = count != 3 && lanes.first(count).eq(lanes.get(0)..lanes.get(0) + count);
                let first = if is_run { number(lanes.get(0).into()) } else { Value::unknown(Spread::Same) };
                (self.place(whole), first, scalar.size().into())
            }
            _ => return Place::Memory(Value::unknown(self.value(id).spread())),
        };
        match whole {
            Place::Memory(address) => Place::Memory(address.moved(&count, size)),
            Place::Variable(local) => Place::Part(local, count.spread()),
            Place::Part(local, spread) => Place::Part(local, spread.max(count.spread())),
        }
    }

    fn read(&mut self, id: ExprId, place: &Place) -> Value {
        let (ty, evaluator) = (self.ty(id), Evaluator { unit: self.whole.unit, body: self.frame.body });
        match *place {
            Place::Variable(local) => self.variable(local),
            Place::Part(local, spread) => match (self.variable(local), self.frame.body.exprs[id].kind) {
                (Value { number: Number::Vector(elements), .. }, ExprKind::Swizzle(whole, lanes))
                    if self.integer(ty).is_some()
                        && matches!(self.frame.body.exprs[whole].kind, ExprKind::Local(_)) =>
                {
                    elements.get(usize::from(lanes.get(0))).cloned().unwrap_or(Value::unknown(Spread::Unsure))
                }
                (whole, _) => Value::unknown(whole.spread().max(spread)),
            },
            Place::Memory(ref address) => {
                if matches!(self.frame.body.exprs[id].kind, ExprKind::Global(_))
                    && let Some(constant) = self.integer(ty).and_then(|_| evaluator.integer(id))
                {
                    return number(constant as i64);
                }
                self.access(id, Action::Read, address.clone(), self.size(ty), number(0));
                let is_shared = matches!(ty.space(), Some(Space::Global | Space::Local));
                match address.spread() {
                    Spread::Differs if is_shared && self.integer(ty).is_some() => Number::Data(0).into(),
                    spread => Value::unknown(spread),
                }
            }
        }
    }

    fn write(&mut self, id: ExprId, place: Place, value: Value) {
        match place {
            Place::Variable(local) => self.assign(local, value),
            Place::Part(local, spread) => {
                let old = self.frame.variables[local.index()].spread();
                self.assign(local, Value::unknown(old.max(spread).max(value.spread())));
            }
            Place::Memory(address) => self.access(id, Action::Write, address, self.size(self.ty(id)), value),
        }
    }

    fn builtin(&mut self, id: ExprId, builtin: Builtin, list: List<ExprId>) -> Value {
        let (body, arguments) = (self.frame.body, self.values(list));
        let (ids, call) = (&body.expr_lists[list], body.exprs[id].span);
        let spread = arguments.iter().map(Value::spread).fold(Spread::Same, Spread::max);
        let element = |index: usize| self.whole.unit.types.pointee(self.ty(ids[index])).map_or(1, |it| self.size(it));
        let lesser = |scalar, a: &Value, b: &Value, is_min: bool| {
            let flip = if Scalar::is_signed(scalar) { 0 } else { i64::MIN };
            a.zip(b, |a, b| if (a ^ flip < b ^ flip) == is_min { a } else { b })
        };
        match (builtin.role, &arguments[..], self.integer(self.ty(id))) {
            (Role::Query(query), [dimension], _) => return self.query(query, dimension),
            (Role::LinearId, ..) => return each(|lane| self.group.linear_id(lane)).into(),
            (Role::Min | Role::Max, [a, b], Some(scalar)) => return lesser(scalar, a, b, builtin.role == Role::Min),
            (Role::Clamp, [a, low, high], Some(scalar)) => {
                return lesser(scalar, &lesser(scalar, a, low, false), high, true);
            }
            (Role::Multiply, [a, b, addend @ ..], Some(scalar)) => {
                let product = a.binary(BinaryOp::Mul, scalar, b);
                return addend.iter().fold(product, |sum, addend| sum.binary(BinaryOp::Add, scalar, addend));
            }
            (Role::Barrier, [Value { number: Number::Same(flags), is_guess: false, .. }, ..], _)
                if flags & LOCAL_FENCE == 0 =>
            {
                self.log.fence(Fence { call, flags: Some((body.exprs[ids[0]].span, *flags)) });
            }
            (Role::Barrier, [flags @ Value { number: Number::Each(_), .. }, ..], _) => {
                self.log.settle(flags.map(|flags| flags & LOCAL_FENCE).truth().may);
            }
            (Role::Fence, ..) => self.log.fence(Fence { call, flags: None }),
            (Role::Atomic, [pointer, ..], _) => self.access(id, Action::Atomic, pointer.clone(), element(0), number(0)),
            (Role::Load(lanes), [offset, pointer], _) => {
                let size = element(1) * i64::from(lanes);
                self.access(id, Action::Read, pointer.moved(offset, size), size, number(0));
            }
            (Role::Store(lanes), [data, offset, pointer], _) => {
                let size = element(2) * i64::from(lanes);
                self.access(id, Action::Write, pointer.moved(offset, size), size, data.clone());
            }
            (Role::Copy { is_plain: true }, [to, from, count, _], _) if self.waits => {
                let size = element(0) * count.lane(0).unwrap_or(1).clamp(1, 1 << 20);
                self.access(id, Action::CopyTo, to.clone(), size, number(0));
                self.access(id, Action::CopyFrom, from.clone(), size, number(0));
            }
            (Role::Copy { .. }, ..) => {}
            (Role::Wait, ..) => self.log.end_copies(),
            // Locks and the other collectives may order accesses in ways that a trial cannot see.
            _ if builtin.scope().is_some() || builtin.role == Role::Exchange => self.log.synchronise(),
            _ => {}
        }
        Value::unknown(match builtin.attributes {
            attributes if attributes.contains(Attributes::UNIFORM) => Spread::Same,
            attributes if attributes.contains(Attributes::VARYING) => Spread::Differs,
            _ => spread,
        })
    }

    /// The group is the first of several.
    fn query(&self, query: Query, dimension: &Value) -> Value {
        let Number::Same(dimension @ 0..3) = dimension.number else { return Value::unknown(Spread::Unsure) };
        let (dimension, count) = (dimension as usize, self.group.count());
        let side = self.group.size[dimension].into();
        match query {
            Query::GlobalId if side == 1 => Value::guess(0),
            Query::LocalId | Query::GlobalId => self.group.id(dimension).into(),
            Query::LocalSize => number(side),
            Query::GlobalSize => Value::guess(side * count),
            Query::GroupCount => Value::guess(count),
            Query::Origin => Value::guess(0),
        }
    }
}
