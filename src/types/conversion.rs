//! Relations between types: compatibility, and the types to which operands are converted.

use super::{Kind, Scalar, Type, Types};

/// How well one pointer type converts to another as if by assignment, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PointerConversion {
    Compatible,
    DiscardsQualifiers,
    ChangesSignedness,
    Incompatible,
    ChangesAddressSpace,
}

/// Why two operands have no common type.
#[derive(Clone, Copy, Debug)]
pub enum OperandMismatch {
    /// One of them is not of a type that the operator takes.
    InvalidType,
    DifferentVectors,
    /// The scalar has a higher conversion rank than the element type of the vector.
    ScalarRank,
}

impl Types {
    /// Whether two qualified types are compatible (C99 6.2.7). The error type is compatible with all.
    pub fn compatible(&self, a: Type, b: Type) -> bool {
        if self.canonical(a) == self.canonical(b) || a.is_error() || b.is_error() {
            return true;
        }
        if a.qualifiers() != b.qualifiers() || a.space() != b.space() {
            return false;
        }
        match (self.kind(a), self.kind(b)) {
            (Kind::Enum(_), Kind::Scalar(_)) | (Kind::Scalar(_), Kind::Enum(_)) => self.scalar(a) == self.scalar(b),
            (Kind::Pointer(a), Kind::Pointer(b)) => self.compatible(a, b),
            (Kind::Array(a, a_length), Kind::Array(b, b_length)) => {
                a_length.zip(b_length).is_none_or(|(m, n)| m == n) && self.compatible(a, b)
            }
            (Kind::Function(a), Kind::Function(b)) => {
                let (a, b) = (self.signature(a), self.signature(b));
                (a.is_variadic, a.parameters.len()) == (b.is_variadic, b.parameters.len())
                    && self.compatible(a.result, b.result)
                    && a.parameters.iter().zip(b.parameters.iter()).all(|(&a, &b)| self.compatible(a, b))
            }
            _ => false,
        }
    }

    /// Whether pointers to `a` and to `b` mix without a cast, qualifiers and address spaces aside (C99 6.5.16.1).
    pub fn compatible_pointees(&self, a: Type, b: Type) -> bool {
        self.is_void(a) || self.is_void(b) || self.compatible(a.unqualified(), b.unqualified())
    }

    /// Classifies the conversion of a pointer to `from` to a pointer to `to` (C99 6.5.16.1, OpenCL C 6.7.9).
    pub fn pointer_conversion(&self, from: Type, to: Type) -> PointerConversion {
        if !from.space().zip(to.space()).is_some_and(|(from, to)| to.contains(from)) {
            return PointerConversion::ChangesAddressSpace;
        }
        if self.compatible_pointees(from, to) {
            let keeps_qualifiers = to.qualifiers().contains(from.qualifiers());
            return if keeps_qualifiers {
                PointerConversion::Compatible
            } else {
                PointerConversion::DiscardsQualifiers
            };
        }
        if let (Some(a), Some(b)) = (self.scalar(from), self.scalar(to)) {
            let has_signedness = |scalar: Scalar| scalar.is_integer() && scalar != Scalar::Bool;
            let only_signedness = has_signedness(a) && has_signedness(b) && a.size() == b.size();
            return if only_signedness {
                PointerConversion::ChangesSignedness
            } else {
                PointerConversion::Incompatible
            };
        }
        // Behind a second pointer the address spaces must be equal.
        let mut nested = (from, to);
        while let (Some(a), Some(b)) = (self.pointee(nested.0), self.pointee(nested.1)) {
            if a.space() != b.space() {
                return PointerConversion::ChangesAddressSpace;
            }
            nested = (a, b);
        }
        if self.same(nested.0, nested.1) {
            PointerConversion::DiscardsQualifiers
        } else {
            PointerConversion::Incompatible
        }
    }

    /// The pointer type to which two pointers convert, if their address spaces overlap (C99 6.5.15, OpenCL C 6.7.9).
    pub fn composite_pointer(&mut self, a: Type, b: Type) -> Option<Type> {
        let (a, b) = (self.pointee(a)?, self.pointee(b)?);
        let space = match (a.space()?, b.space()?) {
            (outer, inner) | (inner, outer) if outer.contains(inner) => outer,
            _ => return None,
        };
        let pointee = if self.compatible(a.unqualified(), b.unqualified()) { a } else { Type::VOID };
        Some(self.pointer(pointee.with(a.qualifiers() | b.qualifiers()).in_space(space)))
    }

    /// The common type under the usual arithmetic conversions (C99 6.3.1.8, OpenCL C 6.4.6). It keeps the typedef of
    /// an operand where it can.
    #[inline]
    pub fn common_arithmetic_type(&self, a: Type, b: Type) -> Result<Type, OperandMismatch> {
        let (Some(left), Some(right)) = (self.components(a), self.components(b)) else {
            return Err(OperandMismatch::InvalidType);
        };
        let common = match (left, right) {
            ((left, 1), (right, 1)) => {
                let common = Type::scalar(left.common(right));
                [a, b].into_iter().find(|&ty| self.same(ty, common)).unwrap_or(common)
            }
            ((element, _), (scalar, 1)) if scalar <= element => a,
            ((scalar, 1), (element, _)) if scalar <= element => b,
            ((_, 1), _) | (_, (_, 1)) => return Err(OperandMismatch::ScalarRank),
            _ if left == right => a,
            _ => return Err(OperandMismatch::DifferentVectors),
        };
        Ok(common.unqualified())
    }
}
