//! Arithmetic on scalar constants, exactly as a device does it. `None` means that the result is undefined.

use super::{BinaryOp, UnaryOp, Value};
use crate::types::Scalar;

/// `Not` gives 0 or 1.
pub fn unary(op: UnaryOp, scalar: Scalar, operand: &Value) -> Option<Value> {
    Some(match (op, operand) {
        (UnaryOp::Not, _) => truth(!operand.is_true()),
        (UnaryOp::Plus, _) => operand.clone(),
        (UnaryOp::Negate, &Value::Int(value)) => Value::Int(scalar.wrap(value.wrapping_neg())),
        (UnaryOp::Negate, &Value::Float(value)) => Value::Float(-value),
        (UnaryOp::Complement, &Value::Int(value)) => Value::Int(scalar.wrap(!value)),
        _ => return None,
    })
}

/// Both operands are of type `scalar`. Comparisons and logical operators give 0 or 1.
pub fn binary(op: BinaryOp, scalar: Scalar, left: &Value, right: &Value) -> Option<Value> {
    match (op, left, right) {
        (BinaryOp::And, ..) => Some(truth(left.is_true() && right.is_true())),
        (BinaryOp::Or, ..) => Some(truth(left.is_true() || right.is_true())),
        (_, &Value::Int(left), &Value::Int(right)) => integers(op, scalar, scalar.widen(left), scalar.widen(right)),
        (_, &Value::Float(left), &Value::Float(right)) => floats(op, scalar, left, right),
        _ => None,
    }
}

fn integers(op: BinaryOp, scalar: Scalar, left: i128, right: i128) -> Option<Value> {
    // OpenCL C 6.5.10: a shift uses only the low bits of its count.
    let count = right as u32 & (scalar.bits() - 1);
    let result = match op {
        BinaryOp::Mul => left.wrapping_mul(right),
        BinaryOp::Div => left.checked_div(right)?,
        BinaryOp::Rem => left.checked_rem(right)?,
        BinaryOp::Add => left + right,
        BinaryOp::Sub => left - right,
        BinaryOp::Shl => left << count,
        BinaryOp::Shr => left >> count,
        BinaryOp::BitAnd => left & right,
        BinaryOp::BitXor => left ^ right,
        BinaryOp::BitOr => left | right,
        _ => return compare(op, left, right),
    };
    Some(Value::Int(scalar.wrap(result as u64)))
}

/// An `f64` has over twice the precision of a `float`, so rounding twice gives the same as rounding once.
fn floats(op: BinaryOp, scalar: Scalar, left: f64, right: f64) -> Option<Value> {
    let result = match op {
        BinaryOp::Mul => left * right,
        BinaryOp::Div => left / right,
        BinaryOp::Add => left + right,
        BinaryOp::Sub => left - right,
        _ => return compare(op, left, right),
    };
    // The sign of a computed NaN depends on the host, and the output must not.
    Some(Value::Float(if result.is_nan() { f64::NAN } else { scalar.round(result) }))
}

fn compare<T: PartialOrd>(op: BinaryOp, left: T, right: T) -> Option<Value> {
    Some(truth(match op {
        BinaryOp::Less => left < right,
        BinaryOp::Greater => left > right,
        BinaryOp::LessEqual => left <= right,
        BinaryOp::GreaterEqual => left >= right,
        BinaryOp::Equal => left == right,
        BinaryOp::NotEqual => left != right,
        _ => return None,
    }))
}

/// A float that is out of an integer's range saturates, which is one of the results that devices give.
pub fn convert(from: Scalar, to: Scalar, value: &Value) -> Option<Value> {
    Some(match *value {
        _ if to == Scalar::Bool => truth(value.is_true()),
        Value::Int(value) if to.is_integer() => Value::Int(to.wrap(value)),
        Value::Int(value) if to == Scalar::Float => Value::Float(f64::from(from.widen(value) as f32)),
        Value::Int(value) => Value::Float(to.round(from.widen(value) as f64)),
        Value::Float(value) if to.is_float() => Value::Float(to.round(value)),
        Value::Float(value) => Value::Int((value as i128).clamp(*to.range().start(), *to.range().end()) as u64),
        _ => return None,
    })
}

/// The bits that hold `value` in memory.
pub fn to_bits(scalar: Scalar, value: &Value) -> Option<u64> {
    match (scalar, value) {
        (_, &Value::Int(value)) => Some(scalar.unsigned().wrap(value)),
        (Scalar::Half, &Value::Float(value)) => Some(half::f16::from_f64(value).to_bits().into()),
        (Scalar::Float, &Value::Float(value)) => Some((value as f32).to_bits().into()),
        (_, &Value::Float(value)) => Some(value.to_bits()),
        _ => None,
    }
}

/// The value that `bits` hold, unless it is a signaling NaN, which an `f64` cannot carry for a narrower type.
pub fn from_bits(scalar: Scalar, bits: u64) -> Option<Value> {
    let value = match scalar {
        Scalar::Half => Value::Float(half::f16::from_bits(bits as u16).to_f64()),
        Scalar::Float => Value::Float(f32::from_bits(bits as u32).into()),
        Scalar::Double => Value::Float(f64::from_bits(bits)),
        _ => Value::Int(scalar.wrap(bits)),
    };
    (to_bits(scalar, &value)? == scalar.unsigned().wrap(bits)).then_some(value)
}

fn truth(holds: bool) -> Value {
    Value::Int(holds.into())
}
