//! Integer, floating and character constants (C99 6.4.4) and string literals (C99 6.4.5).

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::{List, Symbol};
use crate::hir::{Bits, ExprId, ExprKind, StringId};
use crate::lex::literal::{self, FloatSuffix, Number};
use crate::lex::rules::INVALID_LITERAL;
use crate::options::Flags;
use crate::sema::{Sema, rules, warnings};
use crate::source::Span;
use crate::syntax::ast::{self, Ident};
use crate::target::Requirement;
use crate::types::{Scalar, Space, Type};

/// The number cache is emptied at this size, since the entries of a large table seldom recur.
const MAX_CACHED_NUMBERS: usize = 1 << 16;

#[derive(Clone, Default)]
pub struct LiteralCache {
    /// By spelling, the numbers that gave no diagnostic.
    numbers: FxHashMap<Symbol, (ExprKind, Type)>,
    strings: FxHashMap<Arc<[u8]>, StringId>,
}

impl Sema<'_> {
    #[inline(never)]
    pub(super) fn number(&mut self, text: Symbol, span: Span) -> ExprId {
        match self.literals.numbers.get(&text) {
            Some(&(kind, ty)) => self.add_expr(kind, ty, span),
            None => self.parse_number(text, span),
        }
    }

    #[inline(never)]
    fn parse_number(&mut self, text: Symbol, span: Span) -> ExprId {
        let diagnostics_before = self.reporter.count();
        let (kind, scalar) = match literal::number(&self.names[text]) {
            Ok(Number::Int { value, is_decimal, is_unsigned, longs }) => {
                (ExprKind::Int(Bits::new(value)), self.integer_type(value, is_decimal, is_unsigned, longs, span))
            }
            Ok(Number::Float { value, suffix }) => {
                let scalar = self.floating_type(suffix, span);
                let value = self.round_constant(text, value, suffix, scalar, span);
                (ExprKind::Float(Bits::new(value.to_bits())), scalar)
            }
            Err(error) => return self.reject(&INVALID_LITERAL, span, error.to_string()),
        };
        // Whether a `half` constant is valid depends on the pragmas in force.
        if self.reporter.count() == diagnostics_before && scalar != Scalar::Half {
            if self.literals.numbers.len() == MAX_CACHED_NUMBERS {
                self.literals.numbers.clear();
            }
            self.literals.numbers.insert(text, (kind, Type::scalar(scalar)));
        }
        self.add_expr(kind, Type::scalar(scalar), span)
    }

    /// The first type in the table of C99 6.4.4.1 that can represent `value`.
    fn integer_type(&mut self, value: u64, is_decimal: bool, is_unsigned: bool, longs: u8, span: Span) -> Scalar {
        let is_candidate = |scalar: Scalar| {
            let allows_sign = if scalar.is_signed() { !is_unsigned } else { is_unsigned || !is_decimal };
            allows_sign && (longs == 0 || scalar >= Scalar::Long)
        };
        let mut types = [Scalar::Int, Scalar::UInt, Scalar::Long, Scalar::ULong].into_iter();
        let Some(scalar) = types.find(|&scalar| is_candidate(scalar) && scalar.range().contains(&value.into())) else {
            let message = "integer literal is too large for `long`, so it is treated as `ulong`";
            self.report(&warnings::UNSIGNED_LITERAL, span, message)
                .auto_fix("add the suffix `U`", [(span.after(), "U".to_owned())]);
            return Scalar::ULong;
        };
        if longs == 2 {
            self.warnings().reserved_type("long long", Type::scalar(scalar), span);
        }
        scalar
    }

    /// C99 6.4.4.2, OpenCL C 6.3.1.1.
    fn floating_type(&mut self, suffix: FloatSuffix, span: Span) -> Scalar {
        let scalar = match suffix {
            FloatSuffix::Half => {
                self.require_half(span, "a `half` literal");
                Scalar::Half
            }
            FloatSuffix::Float => Scalar::Float,
            _ if self.options.flags.contains(Flags::SINGLE_PRECISION_CONSTANT) => Scalar::Float,
            _ if self.options.meets(Requirement::DOUBLE) => Scalar::Double,
            _ => {
                let needs = self.options.explain_unmet(Requirement::DOUBLE).needs;
                let message = format!("a `double` literal requires {needs}, so it is treated as `float`");
                self.report(&warnings::DOUBLE_LITERAL, span, message)
                    .suggest("add the suffix `f`", [(span.after(), "f".to_owned())]);
                Scalar::Float
            }
        };
        if suffix == FloatSuffix::Long {
            self.warnings().reserved_type("long double", Type::scalar(scalar), span);
        }
        scalar
    }

    /// The value in `scalar` of a constant that has the value `parsed` in the type of its suffix.
    fn round_constant(&mut self, text: Symbol, parsed: f64, suffix: FloatSuffix, scalar: Scalar, span: Span) -> f64 {
        // A `double` that is treated as `float` is parsed again, so that it is rounded only once.
        let is_demoted = scalar == Scalar::Float && suffix != FloatSuffix::Float;
        let value = if is_demoted { literal::single(&self.names[text]).into() } else { scalar.round(parsed) };
        let mut significand = self.names[text].bytes().take_while(|byte| !b"eEpP".contains(byte));
        let underflows = value == 0.0 && significand.any(|digit| matches!(digit, b'1'..=b'9'));
        if underflows || value.is_infinite() {
            let (problem, result) = if underflows { ("small", "zero") } else { ("large", "infinity") };
            let message = format!("floating-point literal is too {problem} for `{scalar}`, and becomes {result}");
            self.report(&warnings::LITERAL_RANGE, span, message);
        }
        value
    }

    /// The edit that adds the suffix `f`, if `id` is a decimal `double` literal that does not come from a macro.
    pub(super) fn float_suffix_edit(&self, id: ExprId) -> Option<(Span, String)> {
        let expr = self.expr(id);
        if !matches!(expr.kind, ExprKind::Float(_)) || expr.ty != Type::DOUBLE {
            return None;
        }
        let text = self.sources.snippet(expr.span)?;
        let is_literal = text.trim_start_matches('-').parse::<f64>().is_ok() && text.contains(['.', 'e', 'E']);
        is_literal.then(|| (expr.span.after(), "f".to_owned()))
    }

    pub(super) fn character_constant(&mut self, text: Symbol, span: Span) -> ExprId {
        match literal::character(&self.names[text]) {
            Ok(value) => self.add_integer(Scalar::Int.wrap(value as u64), Type::INT, span),
            Err(error) => self.reject(&INVALID_LITERAL, span, error.to_string()),
        }
    }

    pub(super) fn string_literal(&mut self, pieces: List<Ident>, span: Span) -> ExprId {
        match self.concatenate(pieces) {
            Some(bytes) => self.add_string(bytes.into(), span),
            None => self.error_expr(span),
        }
    }

    /// A string is an array in the `constant` address space (OpenCL C 6.7.8). `bytes` lacks the terminating null.
    pub(super) fn add_string(&mut self, bytes: Arc<[u8]>, span: Span) -> ExprId {
        let ty = self.unit.types.array(Type::CHAR.in_space(Space::Constant), Some(bytes.len() as u32 + 1));
        let id = *self.literals.strings.entry(bytes).or_insert_with_key(|bytes| self.unit.strings.push(bytes.clone()));
        self.add_expr(ExprKind::String(id), ty, span)
    }

    /// The bytes of adjacent string literals.
    fn concatenate(&mut self, pieces: List<Ident>) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        for &Ident { symbol, span } in &self.ast.words[pieces] {
            if !self.names[symbol].starts_with('"') {
                self.report(&rules::NOT_SUPPORTED, span, "wide and Unicode string literals are not supported");
                return None;
            }
            if let Err(error) = literal::string(&self.names[symbol], &mut bytes) {
                self.report(&INVALID_LITERAL, span, error.to_string());
                return None;
            }
        }
        Some(bytes)
    }

    /// The text of a string literal that is meant for the compiler, as in `asm` or `_Static_assert`.
    pub fn string_text(&mut self, id: ast::ExprId) -> String {
        let ast::ExprKind::String(pieces) = self.ast.exprs[id].kind else { return String::new() };
        String::from_utf8_lossy(&self.concatenate(pieces).unwrap_or_default()).into_owned()
    }
}
