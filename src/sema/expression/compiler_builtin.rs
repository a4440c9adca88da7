//! The common `__builtin_` functions. Each becomes a constant, one of its arguments, or a call of an OpenCL built-in.

use super::Purpose;
use super::call::Call;
use crate::base::List;
use crate::builtins::{self, Entry};
use crate::hir::{Bits, Conversion, ExprId, ExprKind};
use crate::sema::{Sema, rules};
use crate::source::Span;
use crate::syntax::ast::{self, Word};
use crate::types::{Scalar, Type};

#[derive(Clone, Copy)]
pub(super) enum CompilerBuiltin {
    /// A floating-point constant, and how many arguments it ignores.
    Constant(Scalar, f64, usize),
    /// Reverses the bytes of this type.
    Swap(Scalar),
    Expect,
    Assume,
    IsConstant,
    Choose,
    /// An OpenCL built-in, the type to which the arguments are converted, and that of the result.
    Library(builtins::Function, Option<Scalar>, Option<Scalar>),
}

impl CompilerBuiltin {
    pub fn named(name: &str) -> Option<Self> {
        let name = name.strip_prefix("__builtin_")?;
        let library = |name, arguments, result| match builtins::find(name)? {
            Entry::Function(function) => Some(Self::Library(function, arguments, result)),
            _ => None,
        };
        let (stem, bits) = match name.trim_end_matches('l') {
            stem if stem.len() < name.len() => (stem, Scalar::ULong),
            stem => (stem, Scalar::UInt),
        };
        let (real, float) = match name.strip_suffix('f') {
            Some(real) if !matches!(name, "inf" | "erf" | "modf" | "isinf") => (real, Scalar::Float),
            _ => (name, Scalar::Double),
        };
        match (name, stem, real) {
            ("bswap16", ..) => Some(Self::Swap(Scalar::UShort)),
            ("bswap32", ..) => Some(Self::Swap(Scalar::UInt)),
            ("bswap64", ..) => Some(Self::Swap(Scalar::ULong)),
            ("expect", ..) => Some(Self::Expect),
            ("assume", ..) => Some(Self::Assume),
            ("constant_p", ..) => Some(Self::IsConstant),
            ("choose_expr", ..) => Some(Self::Choose),
            ("abs", ..) => library(name, Some(Scalar::Int), Some(Scalar::Int)),
            ("isnan" | "isinf" | "isfinite" | "isnormal" | "signbit", ..) => library(name, None, None),
            ("rotateleft32", ..) => library("rotate", Some(Scalar::UInt), None),
            ("rotateleft64", ..) => library("rotate", Some(Scalar::ULong), None),
            (_, "clz" | "ctz" | "popcount", _) => library(stem, Some(bits), Some(Scalar::Int)),
            (.., "inf" | "huge_val") => Some(Self::Constant(float, f64::INFINITY, 0)),
            (.., "nan") => Some(Self::Constant(float, f64::NAN, 1)),
            _ if MATH.split(' ').any(|known| known == real) => library(real, Some(float), None),
            _ => None,
        }
    }
}

/// The functions of C's `math.h` that take only floating-point numbers.
const MATH: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 expm1 \
    fabs fdim floor fma fmax fmin fmod hypot lgamma log log10 log1p log2 logb nextafter pow remainder rint round sin \
    sinh sqrt tan tanh tgamma trunc";

impl Sema<'_> {
    pub(super) fn compiler_builtin(
        &mut self,
        builtin: CompilerBuiltin,
        name: Word,
        written: List<ast::ExprId>,
        span: Span,
    ) -> ExprId {
        if let (CompilerBuiltin::Choose, &[condition, then, otherwise]) = (builtin, &self.ast.expr_lists[written]) {
            let Some(condition) = self.integer_constant(condition, "the condition of `__builtin_choose_expr`") else {
                return self.invalid(span);
            };
            self.unevaluated(if condition == 0 { then } else { otherwise });
            return self.expr(if condition == 0 { otherwise } else { then });
        }
        let call = self.arguments(name, written, span);
        let wanted = match builtin {
            CompilerBuiltin::Library(function, arguments, result) => {
                return self.forward(function, arguments, result, call);
            }
            CompilerBuiltin::Constant(.., ignored) => ignored,
            CompilerBuiltin::Swap(_) | CompilerBuiltin::Assume | CompilerBuiltin::IsConstant => 1,
            CompilerBuiltin::Expect => 2,
            CompilerBuiltin::Choose => 3,
        };
        if !self.require_arguments(&call, wanted, false, Span::NONE) {
            return self.invalid(span);
        }
        let is_empty_string = |&id: &ExprId| matches!(self.node(id).kind, ExprKind::Convert(_, string) if self.types().size(self.ty(string)) == 1);
        match builtin {
            CompilerBuiltin::Constant(..) if !call.arguments.iter().all(is_empty_string) => self.reject(
                &rules::NOT_SUPPORTED,
                span,
                "clspir takes only `\"\"` here; `nan` gives a NaN with a payload",
            ),
            CompilerBuiltin::Swap(scalar) => {
                let (ty, size) = (Type::scalar(scalar), scalar.size() as u8);
                let bytes = self.unit.types.numeric(Scalar::UChar, size);
                let value = self.coerce(call.arguments[0], ty, Purpose::Argument(name.symbol, 0));
                let value = self.reinterpret(value, bytes, span);
                let reversed = self.push(ExprKind::Swizzle(value, (0..size).rev().collect()), self.ty(value), span);
                self.reinterpret(reversed, ty, span)
            }
            CompilerBuiltin::Constant(scalar, value, _) => {
                self.push(ExprKind::Float(Bits::new(value.to_bits())), Type::scalar(scalar), span)
            }
            CompilerBuiltin::Expect => {
                let long = Type::scalar(Scalar::Long);
                let value = self.coerce(call.arguments[0], long, Purpose::Argument(name.symbol, 0));
                let (hint, ty) = (call.arguments[1], self.ty(value).unqualified());
                if self.evaluator().value(hint).is_some() {
                    return self.converted(Conversion::Identity, value, ty);
                }
                let operands = self.frame.body.expr_lists.add([hint, value]);
                self.push(ExprKind::Comma(operands), ty, span)
            }
            CompilerBuiltin::IsConstant => {
                self.integer(self.evaluator().value(call.arguments[0]).is_some().into(), Type::INT, span)
            }
            _ => {
                let nothing = self.integer(0, Type::INT, span);
                self.converted(Conversion::ToVoid, nothing, Type::VOID)
            }
        }
    }

    /// `clz`, `ctz` or `popcount` of a constant.
    fn count_bits(&self, name: &str, scalar: Scalar, call: &Call) -> Option<u32> {
        let [argument] = call.arguments[..] else { return None };
        let bits = scalar.unsigned().wrap(self.evaluator().integer(argument)? as u64);
        match name {
            "clz" => Some(bits.leading_zeros() - (64 - scalar.bits())),
            "ctz" => Some(bits.trailing_zeros().min(scalar.bits())),
            "popcount" => Some(bits.count_ones()),
            _ => None,
        }
    }

    fn forward(
        &mut self,
        function: builtins::Function,
        arguments: Option<Scalar>,
        result: Option<Scalar>,
        mut call: Call,
    ) -> ExprId {
        if let Some(count) = arguments.and_then(|scalar| self.count_bits(function.name(), scalar, &call)) {
            return self.integer(count.into(), Type::INT, call.span);
        }
        if !self.is_offered(function) {
            let message =
                format!("clspir has {} only where `{}` exists", self.quote(call.name.symbol), function.name());
            return self.reject(&rules::NOT_SUPPORTED, call.name.span, message);
        }
        for (index, argument) in call.arguments.iter_mut().enumerate() {
            *argument = self.coerce(
                *argument,
                arguments.map_or(self.ty(*argument), Type::scalar),
                Purpose::Argument(call.name.symbol, index),
            );
        }
        call.name.symbol = self.cx.names.intern(function.name());
        let value = self.call_overloaded(Some(function), false, call);
        result.map_or(value, |result| self.numeric(value, Type::scalar(result)))
    }
}
