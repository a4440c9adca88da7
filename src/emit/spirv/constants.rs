//! Constants.
//!
//! One that holds an address or a cast is an expression. In an initializer it becomes specialization constants, and in
//! a function ordinary instructions at the start.

use std::mem::swap;

use rustc_hash::FxHashMap;
use spirv::Op;

use super::section::{Each, Id, Number, Operand};
use super::types::{Class, Ty};
use super::writer::{Value, Writer};
use crate::base::{Arena, Id as _};
use crate::ir::{Constant, ConstantKind, Module, Type, TypeKind};

pub struct Constants {
    is_expression: Arena<Constant, bool>,
    /// The constants that are not expressions, once they are declared.
    plain: Vec<Option<Value>>,
    literals: FxHashMap<(Id, u64), Value>,
    pub in_initializer: bool,
}

impl Constants {
    pub fn new(module: &Module) -> Self {
        let mut is_expression = Arena::default();
        for (_, _, kind) in module.constants.iter() {
            is_expression.push(match kind {
                ConstantKind::Aggregate(parts) => parts.iter().any(|&part| is_expression[part]),
                ConstantKind::Global(_) | ConstantKind::Function(_) | ConstantKind::Cast(..) | ConstantKind::Gep(_) => {
                    true
                }
                _ => false,
            });
        }
        Self {
            plain: vec![None; is_expression.len()],
            is_expression,
            literals: FxHashMap::default(),
            in_initializer: false,
        }
    }
}

impl Writer<'_> {
    /// A constant as the operand of an instruction.
    #[inline]
    pub fn constant_operand(&mut self, constant: Constant) -> Value {
        self.constants.plain[constant.index()].unwrap_or_else(|| {
            swap(&mut self.code, &mut self.frame.prologue);
            let value = self.constant(constant);
            swap(&mut self.code, &mut self.frame.prologue);
            value
        })
    }

    pub fn constant(&mut self, constant: Constant) -> Value {
        if let Some(value) = self.constants.plain[constant.index()] {
            return value;
        }
        let constants = &self.module.constants;
        let ir_type = constants.type_of(constant);
        let ty = self.ty(ir_type);
        let value = match &constants[constant] {
            ConstantKind::Undef => self.declare_constant(Op::Undef, ty, ()),
            ConstantKind::Zero => self.literal(ty, 0),
            ConstantKind::Int(bits) | ConstantKind::Float(bits) => self.literal(ty, *bits),
            ConstantKind::Aggregate(_) | ConstantKind::Data(_) => {
                let parts = self.parts(constant);
                self.composite(constant, ty, &parts)
            }
            ConstantKind::Global(global) => self.address(*global),
            // SPIR-V has no pointers to functions. This is a block's kernel, which its instruction names by id.
            ConstantKind::Function(_) => unreachable!("the address of a function is cast"),
            ConstantKind::Cast(_, operand) if self.function_behind(*operand).is_some() => self.literal(ty, 0),
            ConstantKind::Cast(op, operand) => {
                let value = self.constant(*operand);
                self.cast(*op, value, constants.type_of(*operand), ir_type)
            }
            ConstantKind::Gep(parts) => {
                let parts: Vec<_> = parts.iter().map(|&part| self.constant(part)).collect();
                self.value(Op::PtrAccessChain, ty, Each(parts))
            }
        };
        if !self.constants.is_expression[constant] {
            self.constants.plain[constant.index()] = Some(value);
        }
        value
    }

    /// The elements of an `Aggregate` or of `Data`.
    fn parts(&mut self, constant: Constant) -> Vec<Value> {
        let Module { constants, types, .. } = self.module;
        let part = |writer: &mut Self, part| match writer.constant(part) {
            // A variable is not a constant, but a cast of it is.
            value if matches!(constants[part], ConstantKind::Global(_)) => writer.value(Op::Bitcast, value.ty, value),
            value => value,
        };
        match &constants[constant] {
            ConstantKind::Aggregate(parts) => parts.iter().map(|&it| part(self, it)).collect(),
            ConstantKind::Data(bytes) => {
                let (element, elements) = types.elements(constants.type_of(constant), bytes);
                let element = self.ty(element);
                elements.map(|bits| self.literal(element, bits)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn composite(&mut self, whole: Constant, ty: Ty, parts: &[Value]) -> Value {
        let operands = Each(parts.iter().copied());
        match self.constants.is_expression[whole] {
            _ if parts.is_empty() => self.literal(ty, 0),
            false => self.declare_constant(Op::ConstantComposite, ty, operands),
            true if self.constants.in_initializer => self.declare_constant(Op::SpecConstantComposite, ty, operands),
            true => self.construct(ty, parts),
        }
    }

    /// A composite that starts with `parts`. Runtimes built on LLVM 15 crash on an `OpCompositeConstruct` of variables.
    pub fn construct(&mut self, ty: Ty, parts: &[Value]) -> Value {
        let empty = self.literal(ty, 0);
        parts
            .iter()
            .zip(0u32..)
            .fold(empty, |whole, (&part, index)| self.value(Op::CompositeInsert, ty, (part, whole, index)))
    }

    /// The initializer of a variable. An array that is too long for one instruction is cut into equal rows.
    pub fn initializer(&mut self, constant: Constant) -> Value {
        const LONGEST: u64 = u16::MAX as u64 - 3;
        let Module { constants, types, .. } = self.module;
        let (element, length) = match (&constants[constant], &types[constants.type_of(constant)]) {
            (ConstantKind::Zero, _) => return self.constant(constant),
            (_, &TypeKind::Array(element, length)) if length > LONGEST => (self.ty(element), length),
            _ => return self.constant(constant),
        };
        let row_count = length.div_ceil(LONGEST);
        let row_length = length.div_ceil(row_count);
        let mut parts = self.parts(constant);
        parts.resize((row_count * row_length) as usize, self.literal(element, 0));
        let row = self.array(element, row_length);
        let rows: Vec<_> =
            parts.chunks(row_length as usize).map(|parts| self.composite(constant, row, parts)).collect();
        let whole = self.array(row, row_count);
        self.composite(constant, whole, &rows)
    }

    /// A number, in every component of a vector. For any other type `bits` is 0, and the value is its null.
    pub fn literal(&mut self, ty: Ty, bits: u64) -> Value {
        let bits = bits & !u64::MAX.unbounded_shl(ty.bits.into());
        if let Some(&value) = self.constants.literals.get(&(ty.id, bits)) {
            return value;
        }
        let value = match ty.class {
            _ if ty.components > 1 && bits != 0 => {
                let component = self.with_components(ty, 1);
                let components = std::iter::repeat_n(self.literal(component, bits), ty.components.into());
                self.declare_constant(Op::ConstantComposite, ty, Each(components))
            }
            Class::Bool if ty.components == 1 => {
                self.declare_constant(if bits == 0 { Op::ConstantFalse } else { Op::ConstantTrue }, ty, ())
            }
            Class::Int | Class::Float if ty.components == 1 => {
                let number = Number { bits, width: ty.bits, is_float: ty.class == Class::Float };
                self.declare_constant(Op::Constant, ty, number)
            }
            _ => self.declare_constant(Op::ConstantNull, ty, ()),
        };
        self.constants.literals.insert((ty.id, bits), value);
        value
    }

    pub fn uint(&mut self, value: u32) -> Value {
        let ty = self.ty(Type::I32);
        self.literal(ty, value.into())
    }

    pub fn declare_constant(&mut self, op: Op, ty: Ty, operands: impl Operand) -> Value {
        let id = self.id();
        self.globals.instruction(op, Some(ty.id), Some(id), operands);
        self.typed(id, ty)
    }
}
