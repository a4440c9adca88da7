//! A `printf` format that is malformed, or does not fit its arguments.

use crate::diagnostic::Diagnostic;
use crate::hir::format::Specification;
use crate::hir::{Address, Base, ExprId, Value};
use crate::lint::rules::FORMAT;
use crate::lint::subject::{Subject, unconverted};
use crate::source::{Pos, Span};
use crate::types::{Scalar, Space, Type};

impl Specification<'_> {
    /// Why OpenCL C has no such specification, if it has none.
    fn fault(&self) -> Option<&'static str> {
        let (is_number, is_vector) = (self.is_float() || self.is_integer(), self.vector_size.is_some());
        Some(match self.letter {
            None => "the format ends before its letter; `%%` prints a percent sign",
            Some(letter) if !is_number && !"csp".contains(letter) => "the letters are `diouxX`, `aAeEfFgG` and `csp`",
            _ if !is_number && (is_vector || !self.length.is_empty()) => "only numbers take a length or a lane count",
            _ if self.component_count().is_none() => "a vector has 2, 3, 4, 8 or 16 lanes",
            _ if !["", "hh", "h", "hl", "l"].contains(&self.length) => "the lengths are `hh`, `h`, `hl` and `l`",
            _ if is_vector && self.length.is_empty() => "a vector needs a length: `hh`, `h`, `hl` or `l`",
            _ if !is_vector && self.length == "hl" => "the length `hl` is only for vectors",
            _ => return None,
        })
    }

    fn fits(&self, subject: &Subject, ty: Type) -> bool {
        let types = &subject.unit.types;
        match (self.letter, types.components(ty)) {
            (Some('s'), _) => types.pointee(ty).is_some_and(|pointee| pointee.space() == Some(Space::Constant)),
            (Some('p'), _) => types.pointee(ty).is_some(),
            (_, Some((scalar, lanes)))
                if Some(lanes) == self.component_count() && scalar.is_float() == self.is_float() =>
            {
                match lanes {
                    1 => scalar.is_float() || (scalar.size() == 8) == (self.length == "l"),
                    _ => self.length == length_of(scalar),
                }
            }
            _ => false,
        }
    }

    /// The nearest specification that prints a `ty`.
    fn mended(&self, subject: &Subject, ty: Type) -> Option<String> {
        let (scalar, lanes) = subject.unit.types.components(ty)?;
        let letter = match self.letter {
            Some(letter) if if scalar.is_float() { self.is_float() } else { self.is_integer() } => letter,
            _ if scalar.is_float() => 'f',
            _ if scalar.is_signed() => 'd',
            _ => 'u',
        };
        Some(match lanes {
            1 if scalar.is_integer() && scalar.size() == 8 => format!("{}l{letter}", self.layout),
            1 => format!("{}{letter}", self.layout),
            _ => format!("{}v{lanes}{}{letter}", self.layout, length_of(scalar)),
        })
    }
}

fn length_of(scalar: Scalar) -> &'static str {
    ["hh", "h", "hl", "l"][scalar.size().ilog2() as usize]
}

pub fn check(subject: &mut Subject, arguments: &[ExprId]) {
    let Some((&format, mut arguments)) = arguments.split_first() else { return };
    let Some(Value::Address(Address { base: Base::String(string), offset: 0 })) = subject.evaluator().value(format)
    else {
        return;
    };
    let text = String::from_utf8_lossy(&subject.unit.strings[string]);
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
        if let Some(fault) = specification.fault() {
            let mended = argument.filter(|_| specification.is_float() || specification.is_integer());
            let advice = mended.and_then(|argument| advice(subject, format, &specification, argument));
            let warning = subject.report(&FORMAT, format, format!("`{shown}` is not a format of OpenCL C"));
            warning.note(fault);
            return advice.into_iter().for_each(|advice| advice.give(warning));
        }
        let Some(argument) = argument else {
            let warning = subject.report(&FORMAT, format, format!("there is no argument for `{shown}`"));
            warning.note("what is printed is then undefined");
            return;
        };
        for &star in &arguments[..stars] {
            if !matches!(subject.unit.types.scalar(subject.ty(star)), Some(Scalar::Int | Scalar::UInt)) {
                let (message, span) = (format!("the `*` of `{shown}` takes an `int`"), subject.span(format));
                subject.report(&FORMAT, star, message).label(span, "in this format");
            }
        }
        if !specification.fits(subject, subject.ty(argument)) {
            report_mismatch(subject, format, &specification, argument);
        }
        arguments = &arguments[stars + 1..];
    }
    if let Some(&extra) = arguments.first() {
        let span = subject.span(format);
        subject.report(&FORMAT, extra, "this argument is never printed").label(span, "the format has no place for it");
    }
}

fn report_mismatch(subject: &mut Subject, format: ExprId, specification: &Specification, argument: ExprId) {
    // A scalar is shown as it was before its promotion.
    let is_scalar = !subject.unit.types.is_vector(subject.ty(argument));
    let promoted = Some(unconverted(subject.body, argument)).filter(|&it| subject.span(it) == subject.span(argument));
    let ty = subject.show(subject.ty(promoted.filter(|_| is_scalar).unwrap_or(argument)));
    let (span, advice) = (subject.span(format), advice(subject, format, specification, argument));
    let warning = subject.report(&FORMAT, argument, format!("`{}` cannot print this `{ty}`", specification.text));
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

fn advice(subject: &Subject, format: ExprId, specification: &Specification, argument: ExprId) -> Option<Advice> {
    /// A longer format is not searched, once for each of its faults.
    const LONGEST: u32 = 1000;
    let (text, literal) = (specification.mended(subject, subject.ty(argument))?, subject.span(format));
    let is_short = literal.end.0.wrapping_sub(literal.start.0) <= LONGEST;
    let written = is_short.then(|| subject.cx.sources.snippet(literal)).flatten().unwrap_or_default();
    let start = written.find(specification.text).filter(|&start| written.rfind(specification.text) == Some(start));
    let span = start.map(|start| Pos(literal.start.0 + start as u32).spanning(specification.text.len()));
    Some(Advice { text, span })
}
