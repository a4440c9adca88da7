//! The `__builtin_` functions that GCC and clang share. Each becomes a constant, an expression of its arguments, or a
//! call of an OpenCL C built-in.

use super::ConversionContext;
use super::call::Call;
use crate::base::List;
use crate::builtins::{self, Entry};
use crate::hir::{Bits, Conversion, ExprId, ExprKind};
use crate::preprocess::extensions::is_compiler_builtin;
use crate::sema::{Sema, rules};
use crate::source::Span;
use crate::syntax::ast::{self, Ident};
use crate::types::{Scalar, Type};

#[derive(Clone, Copy)]
pub enum CompilerBuiltin {
    Infinity(Scalar),
    Nan(Scalar),
    ByteSwap(Scalar),
    Expect,
    Assume,
    ConstantP,
    ChooseExpr,
    /// An OpenCL C built-in, with the types to which the arguments and the result are converted, if they are.
    Forwarded {
        function: builtins::Function,
        arguments: Option<Scalar>,
        result: Option<Scalar>,
    },
}

impl CompilerBuiltin {
    pub fn named(name: &str) -> Option<Self> {
        let name = name.strip_prefix("__builtin_").filter(|_| is_compiler_builtin(name))?;
        match name {
            "bswap16" => Some(Self::ByteSwap(Scalar::UShort)),
            "bswap32" => Some(Self::ByteSwap(Scalar::UInt)),
            "bswap64" => Some(Self::ByteSwap(Scalar::ULong)),
            "expect" => Some(Self::Expect),
            "assume" => Some(Self::Assume),
            "constant_p" => Some(Self::ConstantP),
            "choose_expr" => Some(Self::ChooseExpr),
            "abs" => Self::forwarded(name, Some(Scalar::Int), Some(Scalar::Int)),
            "isnan" | "isinf" | "isfinite" | "isnormal" | "signbit" => Self::forwarded(name, None, None),
            "rotateleft32" => Self::forwarded("rotate", Some(Scalar::UInt), None),
            "rotateleft64" => Self::forwarded("rotate", Some(Scalar::ULong), None),
            _ => Self::bit_count(name)
                .or_else(|| Self::math(name, Scalar::Double))
                .or_else(|| Self::math(name.strip_suffix('f')?, Scalar::Float)),
        }
    }

    /// The suffixes `l` and `ll` select `ulong`.
    fn bit_count(name: &str) -> Option<Self> {
        let stem = Some(name.trim_end_matches('l')).filter(|&stem| matches!(stem, "clz" | "ctz" | "popcount"))?;
        Self::forwarded(stem, Some(if stem == name { Scalar::UInt } else { Scalar::ULong }), Some(Scalar::Int))
    }

    fn math(name: &str, precision: Scalar) -> Option<Self> {
        match name {
            "inf" | "huge_val" => Some(Self::Infinity(precision)),
            "nan" => Some(Self::Nan(precision)),
            _ => Self::forwarded(name, Some(precision), None),
        }
    }

    fn forwarded(name: &str, arguments: Option<Scalar>, result: Option<Scalar>) -> Option<Self> {
        let Entry::Function(function) = builtins::find(name)? else { return None };
        Some(Self::Forwarded { function, arguments, result })
    }
}

impl Sema<'_> {
    pub(super) fn call_compiler_builtin(
        &mut self,
        builtin: CompilerBuiltin,
        name: Ident,
        arguments: List<ast::ExprId>,
        span: Span,
    ) -> ExprId {
        use CompilerBuiltin::*;
        if let (ChooseExpr, &[condition, then, otherwise]) = (builtin, &self.ast.expr_lists[arguments]) {
            return self.choose_expr(condition, then, otherwise, span);
        }
        let call = self.check_arguments(name, arguments, span);
        let first_argument = ConversionContext::Argument(name.symbol, 0);
        let arity = match (builtin, &call.arguments[..]) {
            (Forwarded { function, arguments, result }, _) => return self.forward(function, arguments, result, call),
            (Infinity(scalar), []) => return self.add_float(f64::INFINITY, scalar, span),
            (Nan(scalar), &[payload]) => return self.quiet_nan(payload, scalar, span),
            (ByteSwap(scalar), &[value]) => {
                let value = self.assignment_conversion(value, Type::scalar(scalar), first_argument);
                return self.byte_swap(value, scalar, span);
            }
            (Expect, &[value, expected]) => {
                let value = self.assignment_conversion(value, Type::scalar(Scalar::Long), first_argument);
                return self.expect(value, expected, span);
            }
            (ConstantP, &[value]) => {
                return self.add_integer(self.evaluator().value(value).is_some().into(), Type::INT, span);
            }
            // The argument is not evaluated.
            (Assume, [_]) => {
                let zero = self.add_integer(0, Type::INT, span);
                return self.add_conversion(Conversion::ToVoid, zero, Type::VOID);
            }
            (Infinity(_), _) => 0,
            (Nan(_) | ByteSwap(_) | ConstantP | Assume, _) => 1,
            (Expect, _) => 2,
            (ChooseExpr, _) => 3,
        };
        self.require_argument_count(&call, arity, false, Span::NONE);
        self.error_expr(span)
    }

    fn choose_expr(&mut self, condition: ast::ExprId, then: ast::ExprId, otherwise: ast::ExprId, span: Span) -> ExprId {
        let (chosen, other) = match self.integer_constant(condition, "the condition of `__builtin_choose_expr`") {
            None => return self.error_expr(span),
            Some(0) => (otherwise, then),
            Some(_) => (then, otherwise),
        };
        self.unevaluated_operand(other);
        self.expression(chosen)
    }

    fn add_float(&mut self, value: f64, scalar: Scalar, span: Span) -> ExprId {
        self.add_expr(ExprKind::Float(Bits::new(value.to_bits())), Type::scalar(scalar), span)
    }

    fn quiet_nan(&mut self, payload: ExprId, scalar: Scalar, span: Span) -> ExprId {
        match self.expr(payload).kind {
            ExprKind::Convert(Conversion::Decay, string) if self.types().size(self.ty(string)) == 1 => {
                self.add_float(f64::NAN, scalar, span)
            }
            _ => {
                self.report(&rules::NOT_SUPPORTED, span, "`__builtin_nan` is supported only with the argument `\"\"`")
                    .help("`nan` gives a NaN with a payload");
                self.error_expr(span)
            }
        }
    }

    /// Reverses the components of the value as a `uchar` vector.
    fn byte_swap(&mut self, value: ExprId, scalar: Scalar, span: Span) -> ExprId {
        let size = scalar.size() as u8;
        let vector = self.unit.types.numeric(Scalar::UChar, size);
        let bytes = self.reinterpret(value, vector, span);
        let reversed = self.add_expr(ExprKind::Swizzle(bytes, (0..size).rev().collect()), self.ty(bytes), span);
        self.reinterpret(reversed, Type::scalar(scalar), span)
    }

    /// The hint is dropped, but its side effects are kept.
    fn expect(&mut self, value: ExprId, expected: ExprId, span: Span) -> ExprId {
        let ty = self.ty(value).unqualified();
        if self.evaluator().value(expected).is_some() {
            return self.add_conversion(Conversion::Identity, value, ty);
        }
        let operands = self.frame.body.expr_lists.add([expected, value]);
        self.add_expr(ExprKind::Comma(operands), ty, span)
    }

    fn forward(
        &mut self,
        function: builtins::Function,
        arguments: Option<Scalar>,
        result: Option<Scalar>,
        mut call: Call,
    ) -> ExprId {
        if let Some(count) = arguments.and_then(|scalar| self.fold_bit_count(function.name(), scalar, &call)) {
            return self.add_integer(count.into(), Type::INT, call.span);
        }
        if !self.has_available_overload(function) {
            let name = self.quote(call.name.symbol);
            let message = format!("{name} is supported only where `{}` is available", function.name());
            return self.reject(&rules::NOT_SUPPORTED, call.name.span, message);
        }
        if let Some(scalar) = arguments {
            for (index, argument) in call.arguments.iter_mut().enumerate() {
                let context = ConversionContext::Argument(call.name.symbol, index);
                *argument = self.assignment_conversion(*argument, Type::scalar(scalar), context);
            }
        }
        call.name.symbol = self.names.intern(function.name());
        let value = self.call_builtin(function, call);
        result.map_or(value, |result| self.convert_arithmetic(value, Type::scalar(result)))
    }

    /// `clz`, `ctz` or `popcount` of a constant.
    fn fold_bit_count(&self, name: &str, scalar: Scalar, call: &Call) -> Option<u32> {
        let [argument] = call.arguments[..] else { return None };
        let bits = scalar.unsigned().wrap(self.evaluator().integer(argument)? as u64);
        match name {
            "clz" => Some(bits.leading_zeros() - (u64::BITS - scalar.bits())),
            "ctz" => Some(bits.trailing_zeros().min(scalar.bits())),
            "popcount" => Some(bits.count_ones()),
            _ => None,
        }
    }
}
