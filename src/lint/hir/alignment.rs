//! A pointer into an array of scalars that is cast to a pointer to a vector, at an offset that is not aligned for the
//! vector (OpenCL C 6.3.5 and 6.4.5). The start of the array is assumed to be aligned.

use super::context::{FunctionContext, unconverted};
use crate::hir::{BinaryOp, Conversion, ExprId, ExprKind};
use crate::ir::builtin::{Operation, WorkItem};
use crate::lint::rules::MISALIGNED_VECTOR_CAST;
use crate::types::Kind;

/// How many operators and variables an offset is followed through.
const MAX_STEPS: u32 = 8;

/// An offset modulo a power of two: `constant + stride * id`, where `id` stands for any id of the work-item.
#[derive(Clone, Copy, Default)]
struct Offset {
    constant: u64,
    stride: u64,
    /// The bits that terms of unknown value may have set.
    unknown_bits: u64,
}

impl Offset {
    fn plus(self, other: Self) -> Self {
        Self {
            constant: self.constant.wrapping_add(other.constant),
            stride: self.stride.wrapping_add(other.stride),
            unknown_bits: self.unknown_bits | other.unknown_bits,
        }
    }

    fn times(self, factor: u64) -> Self {
        Self {
            constant: self.constant.wrapping_mul(factor),
            stride: self.stride.wrapping_mul(factor),
            unknown_bits: self.unknown_bits.checked_shl(factor.trailing_zeros()).unwrap_or(0),
        }
    }

    fn combined(self, op: BinaryOp, other: Self) -> Self {
        self.plus(if op == BinaryOp::Sub { other.times(1u64.wrapping_neg()) } else { other })
    }
}

/// For the conversion `cast` of `pointer` to another pointer type.
pub fn check(function: &mut FunctionContext, cast: ExprId, pointer: ExprId) {
    let types = &function.unit.types;
    let Some((from, to)) = types.pointee(function.ty(pointer)).zip(types.pointee(function.ty(cast))) else { return };
    let (Kind::Scalar(element), Kind::Vector(_, count)) = (types.kind(from), types.kind(to)) else { return };
    let Some(offset) = pointer_offset(function, pointer, MAX_STEPS) else { return };
    let (bytes, align) = (offset.times(element.size().into()), types.align(to));
    let low_bits = u64::from(align) - 1;
    if bytes.unknown_bits & low_bits == 0 && (bytes.constant | bytes.stride) & low_bits != 0 && function.is_live(cast) {
        let which = if bytes.stride & low_bits != 0 { " in some work-items" } else { "" };
        let message = format!(
            "misaligned cast to a pointer to `{}`: the offset is not a multiple of {align} bytes{which}",
            function.show(to)
        );
        function
            .report(&MISALIGNED_VECTOR_CAST, cast, message)
            .help(format!("use `vload{count}` or `vstore{count}`, which need only the alignment of an element"));
    }
}

/// The offset in elements from the start of an array, or from a parameter that never changes.
fn pointer_offset(function: &FunctionContext, id: ExprId, steps: u32) -> Option<Offset> {
    let follow = |inner| pointer_offset(function, inner, steps.checked_sub(1)?);
    match function.kind(id) {
        ExprKind::PointerOffset(op, base, count) => {
            Some(follow(base)?.combined(op, integer_offset(function, count, steps)))
        }
        ExprKind::AddressOf(element) => {
            let ExprKind::Index(base, index) = function.kind(element) else { return None };
            Some(follow(base)?.plus(integer_offset(function, index, steps)))
        }
        ExprKind::Convert(Conversion::Decay, array) => follow(array),
        ExprKind::Local(_) | ExprKind::Global(_) if function.unit.types.is_aggregate(function.ty(id)) => {
            Some(Offset::default())
        }
        ExprKind::Local(local) if function.is_fixed_parameter(local) => Some(Offset::default()),
        ExprKind::Local(local) => follow(function.only_value(local)?),
        _ => None,
    }
}

fn integer_offset(function: &FunctionContext, id: ExprId, steps: u32) -> Offset {
    const UNKNOWN: Offset = Offset { constant: 0, stride: 0, unknown_bits: u64::MAX };
    let id = unconverted(function.body, id);
    let constant = |id| function.integer(id).map(|value| value as u64);
    let follow = |inner| steps.checked_sub(1).map_or(UNKNOWN, |steps| integer_offset(function, inner, steps));
    match function.kind(id) {
        _ if let Some(constant) = constant(id) => Offset { constant, ..Offset::default() },
        _ if !function.unit.types.is_integer(function.ty(id)) => UNKNOWN,
        ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), left, right) => follow(left).combined(op, follow(right)),
        ExprKind::Binary(BinaryOp::Mul, left, right) => match (constant(left), constant(right)) {
            (Some(factor), _) => follow(right).times(factor),
            (_, Some(factor)) => follow(left).times(factor),
            _ => UNKNOWN,
        },
        ExprKind::Binary(BinaryOp::Shl, left, right) if let Some(count @ 0..32) = constant(right) => {
            follow(left).times(1 << count)
        }
        ExprKind::Builtin(builtin, _) => match function.unit.builtins[builtin].operation {
            Operation::WorkItem(WorkItem::GlobalId | WorkItem::LocalId) => Offset { stride: 1, ..Offset::default() },
            _ => UNKNOWN,
        },
        ExprKind::Local(local) => function.only_value(local).map_or(UNKNOWN, follow),
        _ => UNKNOWN,
    }
}
