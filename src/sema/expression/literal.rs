//! Numbers, characters and strings.

use std::sync::Arc;

use crate::base::{List, Symbol};
use crate::hir::{Bits, ExprId, ExprKind};
use crate::lex::literal::{self, FloatSuffix, Number};
use crate::lex::rules::INVALID_LITERAL;
use crate::options::Flags;
use crate::sema::{Sema, rules, warnings};
use crate::source::Span;
use crate::syntax::ast::{self, Word};
use crate::target::Requirement;
use crate::types::{Scalar, Space, Type};

/// How many spellings of numbers are remembered at once. Those of a large table never come again.
const MOST_NUMBERS: usize = 1 << 16;

impl Sema<'_> {
    #[inline]
    pub(super) fn number(&mut self, text: Symbol, span: Span) -> ExprId {
        match self.tables.numbers.get(&text) {
            Some(&(kind, ty)) => self.push(kind, ty, span),
            None => self.new_number(text, span),
        }
    }

    fn new_number(&mut self, text: Symbol, span: Span) -> ExprId {
        let reports = self.reports;
        let (kind, scalar) = match literal::number(&self.cx.names[text]) {
            Ok(Number::Int { value, is_decimal, is_unsigned, longs }) => {
                (ExprKind::Int(Bits::new(value)), self.integer_type(value, is_decimal, is_unsigned, longs, span))
            }
            Ok(Number::Float { value, suffix }) => self.float(text, value, suffix, span),
            Err(error) => return self.reject(&INVALID_LITERAL, span, error.to_string()),
        };
        // Whether a `half` is allowed depends on the place.
        if self.reports == reports && scalar != Scalar::Half {
            if self.tables.numbers.len() == MOST_NUMBERS {
                self.tables.numbers.clear();
            }
            self.tables.numbers.insert(text, (kind, Type::scalar(scalar)));
        }
        self.push(kind, Type::scalar(scalar), span)
    }

    fn integer_type(&mut self, value: u64, is_decimal: bool, is_unsigned: bool, longs: u8, span: Span) -> Scalar {
        let allows = |scalar: &Scalar| if scalar.is_signed() { !is_unsigned } else { is_unsigned || !is_decimal };
        let sized =
            [Scalar::Int, Scalar::UInt, Scalar::Long, Scalar::ULong].into_iter().skip(if longs > 0 { 2 } else { 0 });
        let Some(scalar) = sized.filter(allows).find(|scalar| scalar.range().contains(&value.into())) else {
            let warning = self.report(
                &warnings::UNSIGNED_LITERAL,
                span,
                "this number is too large for `long`, so it is a `ulong`",
            );
            warning.auto_fix("say so with a suffix", [(span.after(), "U".to_owned())]);
            return Scalar::ULong;
        };
        if longs == 2 {
            self.warn_about_reserved_type("long long", Type::scalar(scalar), span);
        }
        scalar
    }

    fn float(&mut self, text: Symbol, exact: f64, suffix: FloatSuffix, span: Span) -> (ExprKind, Scalar) {
        let scalar = match suffix {
            FloatSuffix::Half => {
                self.require_half(span, "a `half` literal");
                Scalar::Half
            }
            FloatSuffix::Float => Scalar::Float,
            _ if self.options.flags.contains(Flags::SINGLE_PRECISION_CONSTANT) => Scalar::Float,
            _ if self.options.meets(Requirement::DOUBLE) => Scalar::Double,
            _ => {
                let needs = self.options.lack(Requirement::DOUBLE).needs;
                let warning = self.report(
                    &warnings::DOUBLE_LITERAL,
                    span,
                    format!("a `double` needs {needs}, so this is a `float`"),
                );
                warning.suggest("say so with a suffix", [(span.after(), "f".to_owned())]);
                Scalar::Float
            }
        };
        if suffix == FloatSuffix::Long {
            self.warn_about_reserved_type("long double", Type::scalar(scalar), span);
        }
        let is_demoted = scalar == Scalar::Float && suffix != FloatSuffix::Float;
        let value = if is_demoted { literal::single(&self.cx.names[text]).into() } else { scalar.round(exact) };
        let mut digits = self.cx.names[text].bytes().take_while(|byte| !b"eEpP".contains(byte));
        if value.is_infinite() || (value == 0.0 && digits.any(|digit| (b'1'..=b'9').contains(&digit))) {
            let problem = if value == 0.0 { "small" } else { "large" };
            self.report(
                &warnings::LITERAL_RANGE,
                span,
                format!("this number is too {problem} for `{scalar}`, and becomes {value}"),
            );
        }
        (ExprKind::Float(Bits::new(value.to_bits())), scalar)
    }

    /// The edit that makes a `float` of `id`, if it is a `double` literal that is written out.
    pub(super) fn float_suffix(&self, id: ExprId) -> Option<(Span, String)> {
        let node = self.node(id);
        let text = self
            .cx
            .sources
            .snippet(node.span)
            .filter(|_| matches!(node.kind, ExprKind::Float(_)) && node.ty == Type::DOUBLE)?;
        text.trim_start_matches('-')
            .parse::<f64>()
            .is_ok()
            .then(|| (node.span.after(), "f".to_owned()))
            .filter(|_| text.contains(['.', 'e', 'E']))
    }

    pub(super) fn character(&mut self, text: Symbol, span: Span) -> ExprId {
        match literal::character(&self.cx.names[text]) {
            Ok(value) => self.integer(Scalar::Int.wrap(value as u64), Type::INT, span),
            Err(error) => self.reject(&INVALID_LITERAL, span, error.to_string()),
        }
    }

    pub(super) fn string(&mut self, pieces: List<Word>, span: Span) -> ExprId {
        match self.string_bytes(pieces) {
            Some(bytes) => self.string_constant(bytes.into(), span),
            None => self.invalid(span),
        }
    }

    pub(super) fn string_constant(&mut self, bytes: Arc<[u8]>, span: Span) -> ExprId {
        let ty = self.unit.types.array(Type::CHAR.in_space(Space::Constant), Some(bytes.len() as u32 + 1));
        let id = *self.tables.strings.entry(bytes).or_insert_with_key(|bytes| self.unit.strings.push(bytes.clone()));
        self.push(ExprKind::String(id), ty, span)
    }

    fn string_bytes(&mut self, pieces: List<Word>) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        for &Word { symbol, span } in &self.ast.words[pieces] {
            if !self.cx.names[symbol].starts_with('"') {
                self.report(&rules::NOT_SUPPORTED, span, "clspir does not support wide strings");
                return None;
            }
            if let Err(error) = literal::string(&self.cx.names[symbol], &mut bytes) {
                self.report(&INVALID_LITERAL, span, error.to_string());
                return None;
            }
        }
        Some(bytes)
    }

    /// The text of a string that the compiler itself reads.
    pub fn string_text(&mut self, id: ast::ExprId) -> String {
        let ast::ExprKind::String(pieces) = self.ast.exprs[id].kind else { return String::new() };
        String::from_utf8_lossy(&self.string_bytes(pieces).unwrap_or_default()).into_owned()
    }
}
