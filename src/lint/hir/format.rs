//! A `printf` format that is malformed, or does not fit its arguments.

use super::context::FunctionContext;
use crate::diagnostic::Diagnostic;
use crate::hir::format::Specification;
use crate::hir::{Address, Base, ExprId, Value};
use crate::lint::rules::FORMAT;
use crate::source::{SourceLoc, Span};
use crate::target::Version;
use crate::types::{Scalar, Space, Type};

impl Specification<'_> {
    /// Why OpenCL C has no such specification, if it has none.
    fn error(&self, version: Version) -> Option<&'static str> {
        let (is_number, is_vector) = (self.is_float() || self.is_integer(), self.vector_size.is_some());
        Some(match self.letter {
            None => "the format ends before the conversion specifier; `%%` prints a percent sign",
            Some(letter) if !is_number && !"csp".contains(letter) => {
                "the conversion specifiers are `diouxX`, `aAeEfFgG` and `csp`"
            }
            _ if !is_number && (is_vector || !self.length.is_empty()) => {
                "only numbers take a length or a vector specifier"
            }
            _ if self.component_count().is_none() => "a vector has 2, 3, 4, 8 or 16 components",
            _ if self.has_size_length() && version < Version::V3_1 => "the lengths `z` and `t` require OpenCL C 3.1",
            _ if self.has_size_length() && (is_vector || self.is_float()) => {
                "the lengths `z` and `t` apply only to scalar integers"
            }
            _ if self.has_size_length() => return None,
            _ if !["", "hh", "h", "hl", "l"].contains(&self.length) => "the lengths are `hh`, `h`, `hl` and `l`",
            _ if is_vector && self.length.is_empty() => "a vector needs a length: `hh`, `h`, `hl` or `l`",
            _ if !is_vector && self.length == "hl" => "the length `hl` is only for vectors",
            _ => return None,
        })
    }

    /// Whether it prints a `size_t` or a `ptrdiff_t`.
    fn has_size_length(&self) -> bool {
        matches!(self.length, "z" | "t")
    }

    fn fits(&self, function: &FunctionContext, ty: Type) -> bool {
        let types = &function.unit.types;
        match (self.letter, types.components(ty)) {
            (Some('s'), _) => types.pointee(ty).is_some_and(|pointee| pointee.space() == Some(Space::Constant)),
            (Some('p'), _) => types.pointee(ty).is_some(),
            (_, Some((scalar, components)))
                if Some(components) == self.component_count() && scalar.is_float() == self.is_float() =>
            {
                match components {
                    1 if self.has_size_length() => scalar.size() == types.address_size,
                    1 => scalar.is_float() || (scalar.size() == 8) == (self.length == "l"),
                    _ => self.length == length_of(scalar),
                }
            }
            _ => false,
        }
    }

    /// The nearest specification that prints a `ty`.
    fn corrected(&self, function: &FunctionContext, ty: Type) -> Option<String> {
        let (scalar, components) = function.unit.types.components(ty)?;
        let letter = match self.letter {
            Some(letter) if if scalar.is_float() { self.is_float() } else { self.is_integer() } => letter,
            _ if scalar.is_float() => 'f',
            _ if scalar.is_signed() => 'd',
            _ => 'u',
        };
        Some(match components {
            1 if scalar.is_integer() && scalar.size() == 8 => format!("{}l{letter}", self.layout),
            1 => format!("{}{letter}", self.layout),
            _ => format!("{}v{components}{}{letter}", self.layout, length_of(scalar)),
        })
    }
}

fn length_of(scalar: Scalar) -> &'static str {
    ["hh", "h", "hl", "l"][scalar.size().ilog2() as usize]
}

pub fn check(function: &mut FunctionContext, arguments: &[ExprId]) {
    let Some((&format, mut arguments)) = arguments.split_first() else { return };
    let Some(Value::Address(Address { base: Base::String(string), offset: 0 })) = function.evaluator().value(format)
    else {
        return;
    };
    let text = String::from_utf8_lossy(&function.unit.strings[string]);
    let mut rest = text.split('\0').next().unwrap_or_default();
    while let Some(start) = rest.find('%') {
        let specification = Specification::parse(&rest[start..]);
        rest = &rest[start + specification.text.len()..];
        if specification.text == "%%" {
            continue;
        }
        let shown = specification.text.escape_debug();
        let stars = specification.layout.matches('*').count();
        let argument = arguments.get(stars).copied();
        if let Some(error) = specification.error(function.version) {
            let corrected = argument.filter(|_| specification.is_float() || specification.is_integer());
            let advice = corrected.and_then(|argument| advice(function, format, &specification, argument));
            let warning = function.report(
                &FORMAT,
                format,
                format!("invalid conversion specification `{shown}` in `printf` format"),
            );
            warning.note(error);
            return advice.into_iter().for_each(|advice| advice.give(warning));
        }
        let Some(argument) = argument else {
            let warning = function.report(&FORMAT, format, format!("missing `printf` argument for `{shown}`"));
            warning.note("what is printed is then undefined");
            return;
        };
        for &star in &arguments[..stars] {
            if !matches!(function.unit.types.scalar(function.ty(star)), Some(Scalar::Int | Scalar::UInt)) {
                let (message, span) = (format!("the `*` of `{shown}` takes an `int`"), function.span(format));
                function.report(&FORMAT, star, message).label(span, "in this format");
            }
        }
        if !specification.fits(function, function.ty(argument)) {
            report_mismatch(function, format, &specification, argument);
        }
        arguments = &arguments[stars + 1..];
    }
    if let Some(&extra) = arguments.first() {
        let span = function.span(format);
        function
            .report(&FORMAT, extra, "`printf` argument is not used by the format")
            .label(span, "the format has no conversion specification for it");
    }
}

fn report_mismatch(function: &mut FunctionContext, format: ExprId, specification: &Specification, argument: ExprId) {
    // A scalar is shown as it was before its promotion.
    let is_scalar = !function.unit.types.is_vector(function.ty(argument));
    let ty =
        function.show(function.ty(if is_scalar { function.before_implicit_conversion(argument) } else { argument }));
    let (span, advice) = (function.span(format), advice(function, format, specification, argument));
    let warning = function.report(
        &FORMAT,
        argument,
        format!("`printf` format `{}` does not match the argument type `{ty}`", specification.text),
    );
    warning.label(span, "in this format");
    if specification.letter == Some('s') {
        warning.note("`%s` prints only string literals");
    }
    advice.into_iter().for_each(|advice| advice.give(warning));
}

/// A better specification, and where the old one is written if that is certain.
struct Advice {
    text: String,
    span: Option<Span>,
}

impl Advice {
    fn give(self, warning: &mut Diagnostic) {
        let title = format!("write `{}`", self.text);
        match self.span {
            Some(span) => warning.suggest(title, [(span, self.text)]),
            None => warning.help(title),
        };
    }
}

fn advice(
    function: &FunctionContext,
    format: ExprId,
    specification: &Specification,
    argument: ExprId,
) -> Option<Advice> {
    /// A longer format is not searched, once for each of its errors.
    const LONGEST: u32 = 1000;
    let (text, literal) = (specification.corrected(function, function.ty(argument))?, function.span(format));
    let is_short = literal.end.0.wrapping_sub(literal.start.0) <= LONGEST;
    let written = is_short.then(|| function.cx.sources.snippet(literal)).flatten().unwrap_or_default();
    let start = written.find(specification.text).filter(|&start| written.rfind(specification.text) == Some(start));
    let span = start.map(|start| SourceLoc(literal.start.0 + start as u32).spanning(specification.text.len()));
    Some(Advice { text, span })
}
