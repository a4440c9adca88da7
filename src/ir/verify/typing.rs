//! The types that each instruction and constant takes and gives.

use super::{Check, require};
use crate::base::{List, OrderedSet};
use crate::ir::{
    BinaryOp, Body, CastOp, Constant, ConstantKind, Flags, Function, Inst, Module, Op, Role, Type, TypeKind, Types,
    Value,
};

const OPERANDS: &str = "the operands have the wrong types";
const RESULT: &str = "the result has the wrong type";

fn is_int(types: &Types, ty: Type) -> bool {
    matches!(types[types.components(ty).0], TypeKind::Int(_))
}

/// SPIR-V's `bool` is not an integer type, so this IR allows few operations on `i1`.
fn is_wide_int(types: &Types, ty: Type) -> bool {
    is_int(types, ty) && types.components(ty).0 != Type::I1
}

fn is_float(types: &Types, ty: Type) -> bool {
    matches!(types.components(ty).0, Type::HALF | Type::FLOAT | Type::DOUBLE)
}

fn is_sized(types: &Types, ty: Type) -> bool {
    match types[ty] {
        TypeKind::Void | TypeKind::Opaque(_) | TypeKind::Function(_) => false,
        TypeKind::Named(_) => types.fields(ty).is_some(),
        _ => true,
    }
}

pub fn constant(module: &Module, ty: Type, kind: &ConstantKind) -> Check {
    let Module { types, constants, .. } = module;
    let fits = |bits: u64| types.bits(ty).is_some_and(|width| bits.unbounded_shr(width) == 0);
    let holds = match kind {
        ConstantKind::Undef => ty != Type::VOID,
        ConstantKind::Zero => types.bits(ty).is_none(),
        ConstantKind::Int(bits) => is_int(types, ty) && fits(*bits),
        ConstantKind::Float(bits) => is_float(types, ty) && fits(*bits),
        ConstantKind::Aggregate(parts) => {
            let mut given = parts.iter().map(|&part| constants.type_of(part));
            match types[ty] {
                TypeKind::Vector(component, count) => {
                    parts.len() == usize::from(count) && given.all(|part| part == component)
                }
                TypeKind::Array(element, count) => parts.len() as u64 == count && given.all(|part| part == element),
                _ => types.fields(ty).is_some_and(|fields| given.eq(fields.types.iter().copied())),
            }
        }
        ConstantKind::Data(bytes) => matches!(types[ty], TypeKind::Array(element, count)
            if count > 0 && types.bits(element).is_some_and(|bits| u64::from(bits / 8) * count == bytes.len() as u64)),
        ConstantKind::Global(_) | ConstantKind::Function(_) => types.pointee(ty).is_some(),
        ConstantKind::Cast(op, operand) => can_cast(types, *op, constants.type_of(*operand), ty),
        ConstantKind::Gep(parts) => parts.split_first().is_some_and(|(&pointer, indices)| {
            let indices = indices.iter().map(|&index| (constants.type_of(index), Some(index)));
            gep(module, constants.type_of(pointer), indices, ty).is_ok()
        }),
    };
    require(holds, "the value does not suit its type")
}

pub fn instruction(module: &Module, function: &Function, body: &Body, Inst { op, ty }: Inst) -> Check {
    let Module { types, constants, .. } = module;
    let of = |value| module.type_of(function, body, value);
    let pointee = |ty| types.pointee(ty).map(|(pointee, _)| pointee).filter(|&pointee| is_sized(types, pointee));
    let components_of = |vector| Some(types.components(vector)).filter(|&(component, _)| component != vector);
    let call = |signature, arguments: List<Value>| {
        let signature = types.signature(signature).ok_or("the callee is no function")?;
        let (fixed, rest) = body.operands[arguments].split_at_checked(signature.parameters.len()).ok_or(OPERANDS)?;
        let fits = fixed.iter().zip(&signature.parameters).all(|(&argument, &ty)| of(argument) == ty);
        Ok::<_, &str>((fits && (rest.is_empty() || signature.is_variadic), ty == signature.result))
    };
    let (operands, result) = match op {
        Op::Alloca(_) => (true, pointee(ty).is_some()),
        Op::Load { pointer, .. } => (true, pointee(of(pointer)) == Some(ty)),
        Op::Store { value, pointer, .. } => (pointee(of(pointer)) == Some(of(value)), ty == Type::VOID),
        Op::Gep { pointer, indices, .. } => {
            return gep(module, of(pointer), body.operands[indices].iter().map(|&at| (of(at), at.constant())), ty);
        }
        Op::Binary(op, flags, a, b) => {
            use BinaryOp::*;
            let (suits, allowed) = match op {
                FAdd | FSub | FMul | FDiv => (is_float(types, ty), !(Flags::NSW | Flags::EXACT)),
                Add | Sub | Mul | Shl => (is_wide_int(types, ty), Flags::NSW),
                UDiv | SDiv | LShr | AShr => (is_wide_int(types, ty), Flags::EXACT),
                URem | SRem | And | Or => (is_wide_int(types, ty), Flags::empty()),
                Xor => (is_int(types, ty), Flags::empty()),
            };
            require(allowed.contains(flags), "the flags do not suit the operation")?;
            (of(a) == ty && of(b) == ty, suits)
        }
        Op::Compare(predicate, a, b) => {
            let suits = match predicate.is_float() {
                true => is_float(types, of(a)),
                false => is_wide_int(types, of(a)) || types.pointee(of(a)).is_some(),
            };
            (suits && of(a) == of(b), types.components(ty) == (Type::I1, types.components(of(a)).1))
        }
        Op::Cast(op, value) => (can_cast(types, op, of(value), ty), true),
        Op::Select(condition, a, b) => {
            let fits = types.components(of(condition)) == (Type::I1, types.components(ty).1) && of(a) == of(b);
            (fits, of(a) == ty && (is_int(types, ty) || is_float(types, ty)))
        }
        // LLVM 3.2 takes no other index than an `i32`.
        Op::ExtractElement(vector, index) => {
            (of(index) == Type::I32, components_of(of(vector)).is_some_and(|(component, _)| component == ty))
        }
        Op::InsertElement(vector, element, index) => (
            of(index) == Type::I32 && components_of(ty).is_some_and(|(component, _)| component == of(element)),
            of(vector) == ty,
        ),
        Op::Shuffle(a, b, mask) => {
            let (Some((component, count)), ConstantKind::Aggregate(picks)) = (components_of(of(a)), &constants[mask])
            else {
                return Err(OPERANDS);
            };
            let is_component = |&pick| constants.int(pick).is_none_or(|pick| pick < 2 * u64::from(count));
            let is_mask = types.components(constants.type_of(mask)).0 == Type::I32 && picks.iter().all(is_component);
            (of(a) == of(b) && is_mask, components_of(ty) == Some((component, picks.len() as u8)))
        }
        Op::ExtractValue(aggregate, field) => {
            (true, types.fields(of(aggregate)).and_then(|fields| fields.types.get(field as usize)) == Some(&ty))
        }
        Op::Phi(incoming) => (body.incoming[incoming].iter().all(|&(value, _)| of(value) == ty), ty != Type::VOID),
        Op::Call(callee, arguments) => {
            require(!matches!(module.functions[callee].role, Role::Kernel(_)), "a kernel is called")?;
            call(module.functions[callee].ty, arguments)?
        }
        Op::Asm(asm, arguments) => call(module.asms[asm].ty, arguments)?,
        Op::Jump(_) | Op::Unreachable => (true, ty == Type::VOID),
        Op::Branch(condition, ..) => (of(condition) == Type::I1, ty == Type::VOID),
        Op::Switch(value, switch) => {
            let cases = body.switches[switch].cases.iter().map(|&(case, _)| case);
            require(cases.clone().collect::<OrderedSet<_>>().len() == cases.len(), "a case is repeated")?;
            let suits = cases.into_iter().all(|case| constants.int(case).is_some() && of(case.into()) == of(value));
            (suits && matches!(types[of(value)], TypeKind::Int(8..)), ty == Type::VOID)
        }
        Op::Return(value) => (value.map_or(Type::VOID, of) == function.result.ty, ty == Type::VOID),
    };
    require(operands, OPERANDS).and(require(result, RESULT))
}

/// Each index comes with its type and, if it is one, as a constant.
fn gep(module: &Module, pointer: Type, indices: impl Iterator<Item = (Type, Option<Constant>)>, result: Type) -> Check {
    let types = &module.types;
    let (mut target, space) =
        types.pointee(pointer).filter(|&(pointee, _)| is_sized(types, pointee)).ok_or(OPERANDS)?;
    for (position, (ty, constant)) in indices.enumerate() {
        require(matches!(types[ty], TypeKind::Int(_)), OPERANDS)?;
        target = match types[target] {
            _ if position == 0 => target,
            TypeKind::Array(element, _) | TypeKind::Vector(element, _) => element,
            _ => {
                let field = constant.filter(|_| ty == Type::I32).and_then(|constant| module.constants.int(constant));
                let field = types.fields(target).zip(field).and_then(|(fields, at)| fields.types.get(at as usize));
                *field.ok_or("an index names no field")?
            }
        };
    }
    require(types.pointee(result) == Some((target, space)), RESULT)
}

fn can_cast(types: &Types, op: CastOp, from: Type, to: Type) -> bool {
    let ((from_component, from_count), (to_component, to_count)) = (types.components(from), types.components(to));
    let (from_bits, to_bits) = (types.bits(from_component), types.bits(to_component));
    let (int, float) = (|ty| is_int(types, ty), |ty| is_float(types, ty));
    let space = |ty| types.pointee(ty).map(|(_, space)| space);
    let suits = match op {
        CastOp::Trunc => int(from) && int(to) && from_bits > to_bits,
        CastOp::ZExt | CastOp::SExt => int(from) && int(to) && from_bits < to_bits,
        CastOp::FpTrunc => float(from) && float(to) && from_bits > to_bits,
        CastOp::FpExt => float(from) && float(to) && from_bits < to_bits,
        CastOp::FpToUi | CastOp::FpToSi => float(from) && int(to),
        CastOp::UiToFp => int(from) && float(to),
        CastOp::SiToFp => is_wide_int(types, from) && float(to),
        CastOp::PtrToInt => space(from).is_some() && int(to),
        CastOp::IntToPtr => int(from) && space(to).is_some(),
        CastOp::AddrSpaceCast => space(from).zip(space(to)).is_some_and(|(from, to)| from != to),
        CastOp::BitCast => match from_bits.zip(to_bits) {
            Some((1, _) | (_, 1)) => false,
            Some((from_bits, to_bits)) => return from_bits * u32::from(from_count) == to_bits * u32::from(to_count),
            None => space(from).is_some() && space(from) == space(to),
        },
    };
    suits && from_count == to_count
}
