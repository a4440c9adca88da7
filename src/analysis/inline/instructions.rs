//! The nodes for each IR instruction.

use std::mem::discriminant;

use super::{Activation, Components, Inliner};
use crate::analysis::arithmetic::{BinaryOp, hash};
use crate::analysis::call_graph::Effects;
use crate::analysis::graph::{Op, Operands, Value};
use crate::ir::{self, CastOp, ConstantKind, Predicate, Role};

impl Inliner<'_> {
    /// The value of an instruction that is not a terminator. Fails if a callee is too large.
    pub(super) fn instruction(&mut self, activation: &Activation, inst: ir::InstId) -> Option<Components> {
        let ir::Inst { op, ty } = activation.body.insts[inst];
        let mut operands = smallvec::SmallVec::<[Components; 3]>::new();
        if !matches!(op, ir::Op::Phi(_)) {
            activation.body.operands(op, |value| operands.push(self.operand(activation, value)));
        }
        let (count, bits) = self.layout.shape(ty);
        let shape_of = |this: &Self, value| this.layout.shape(this.type_of(activation, value));
        let one = |value| Components::from_elem(value, 1);
        let position = |this: &Self, index: Value, count: usize| {
            this.graph.constant(index).and_then(|index| usize::try_from(index).ok()).filter(|&index| index < count)
        };
        Some(match op {
            ir::Op::Phi(_) => self.phis(ty),
            ir::Op::Alloca(_) => one(self.variable(self.module.types.pointee(ty)?.0)),
            ir::Op::Load { pointer, align, .. } => {
                self.load(self.pointer(activation, pointer, operands[0][0], align), ty)
            }
            ir::Op::Store { value, pointer, align, .. } => {
                let pointer = self.pointer(activation, pointer, operands[1][0], align);
                self.store(pointer, &operands[0], self.type_of(activation, value));
                Components::new()
            }
            ir::Op::Gep { pointer, .. } => {
                one(self.element_address(self.type_of(activation, pointer), &operands.concat()))
            }
            ir::Op::Binary(op, flags, ..) if let Some(op) = binary(op, flags).filter(|_| bits > 0) => {
                self.componentwise(Op::Binary(op), &operands, ty)
            }
            ir::Op::Compare(predicate, left, _)
                if let Some((op, is_swapped)) = comparison(predicate).filter(|_| shape_of(self, left).1 > 0) =>
            {
                operands.rotate_left(is_swapped.into());
                self.componentwise(Op::Binary(op), &operands, ty)
            }
            ir::Op::Cast(op, value) if bits > 0 && shape_of(self, value).1 > 0 => {
                let from = shape_of(self, value);
                match op {
                    CastOp::SExt => operands.remove(0),
                    CastOp::BitCast | CastOp::AddrSpaceCast if from == (count, bits) => operands.remove(0),
                    CastOp::ZExt => self.componentwise(Op::ZeroExtend(from.1), &operands, ty),
                    CastOp::Trunc => self.componentwise(Op::Truncate, &operands, ty),
                    _ => self.opaque(hash((op, ty)), &operands, ty),
                }
            }
            ir::Op::Select(condition, ..) if shape_of(self, condition) == (count, 1) => {
                self.componentwise(Op::Select, &operands, ty)
            }
            ir::Op::ExtractElement(..)
                if operands[0].len() > 1
                    && let Some(index) = position(self, operands[1][0], operands[0].len()) =>
            {
                one(operands[0][index])
            }
            ir::Op::InsertElement(..)
                if count > 1
                    && let Some(index) = position(self, operands[2][0], count) =>
            {
                operands[0][index] = operands[1][0];
                operands.remove(0)
            }
            ir::Op::Shuffle(_, _, mask) if count > 1 && operands[0].len() > 1 => {
                let (constants, sources) = (&self.module.constants, operands[..2].concat());
                let ConstantKind::Aggregate(indices) = &constants[mask] else { return None };
                let source = |&index| constants.int(index).and_then(|index| sources.get(index as usize).copied());
                indices
                    .iter()
                    .map(|index| source(index).unwrap_or_else(|| self.graph.leaf(Op::Undefined, bits)))
                    .collect()
            }
            ir::Op::Call(callee, arguments) => {
                let arguments = &activation.body.operands[arguments];
                match &self.module.functions[callee].role {
                    _ if Some(callee) == self.lowered.probe => one(self.push(Op::Probe, &operands.concat(), 0)),
                    Role::Builtin(builtin) => {
                        let types: Vec<_> = arguments.iter().map(|&value| self.type_of(activation, value)).collect();
                        self.builtin(callee, builtin, &operands, &types, ty)
                    }
                    Role::Intrinsic(intrinsic @ (ir::Intrinsic::Memcpy | ir::Intrinsic::Memset)) => {
                        self.memory_intrinsic(activation, *intrinsic, arguments, &operands.concat());
                        Components::new()
                    }
                    Role::Intrinsic(_) => self.opaque(hash(callee), &operands, ty),
                    Role::Plain | Role::Kernel(_) => self.call(callee, operands.into_vec())?,
                }
            }
            ir::Op::Asm(..) => self.unknown_call(Effects::UNKNOWN | Effects::VARIES, &operands.concat(), ty),
            _ => {
                let variant = match op {
                    ir::Op::Binary(op, ..) => op as u32,
                    ir::Op::Compare(predicate, ..) => predicate as u32,
                    ir::Op::Cast(op, _) => op as u32,
                    ir::Op::ExtractValue(_, index) => index,
                    _ => 0,
                };
                self.opaque(hash((discriminant(&op), variant, ty)), &operands, ty)
            }
        })
    }

    /// Applies `op` to each component. A scalar operand serves all of them.
    pub(super) fn componentwise(&mut self, op: Op, operands: &[Components], ty: ir::Type) -> Components {
        let (count, bits) = self.layout.shape(ty);
        let (mut components, mut scalars) = (Components::new(), Operands::new());
        for index in 0..count {
            scalars.clear();
            operands.iter().for_each(|operand| scalars.push(operand[index.min(operand.len() - 1)]));
            components.push(self.push(op, &scalars, bits));
        }
        components
    }

    pub(super) fn opaque(&mut self, tag: u64, operands: &[Components], ty: ir::Type) -> Components {
        let mut scalars = Operands::new();
        operands.iter().flatten().for_each(|&scalar| scalars.push(scalar));
        self.push_whole(Op::Opaque(tag), &scalars, ty)
    }
}

fn binary(op: ir::BinaryOp, flags: ir::Flags) -> Option<BinaryOp> {
    use ir::BinaryOp::*;
    let may_wrap = !flags.contains(ir::Flags::NSW);
    Some(match op {
        Add => BinaryOp::Add { may_wrap },
        Sub => BinaryOp::Sub { may_wrap },
        Mul => BinaryOp::Mul { may_wrap },
        UDiv => BinaryOp::UDiv,
        SDiv => BinaryOp::SDiv,
        URem => BinaryOp::URem,
        SRem => BinaryOp::SRem,
        Shl => BinaryOp::Shl,
        LShr => BinaryOp::LShr,
        AShr => BinaryOp::AShr,
        And => BinaryOp::And,
        Or => BinaryOp::Or,
        Xor => BinaryOp::Xor,
        _ => return None,
    })
}

/// An integer comparison, and whether its operands change places.
fn comparison(predicate: Predicate) -> Option<(BinaryOp, bool)> {
    use Predicate::*;
    let op = match predicate {
        Eq => BinaryOp::Equal,
        Ne => BinaryOp::NotEqual,
        Slt | Sgt => BinaryOp::SLess,
        Sle | Sge => BinaryOp::SLessEqual,
        Ult | Ugt => BinaryOp::ULess,
        Ule | Uge => BinaryOp::ULessEqual,
        _ => return None,
    };
    Some((op, matches!(predicate, Sgt | Sge | Ugt | Uge)))
}
