//! The signatures of the function or macro whose call is around the cursor.

use std::ops::Range;

use super::catalog::{Catalog, distinct_signatures, summary};
use super::cursor::OpenCall;
use super::tokens::collapse_whitespace;
use super::{Cursor, FileView, SemanticModel};
use crate::builtins::{self, Entry, Overload};
use crate::hir::FunctionFlags;
use crate::preprocess::MacroDefinition;
use crate::sema::index::Referent;
use crate::types::{Kind, Opaque, Type, Types};

const MAX_SIGNATURES: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub label: String,
    /// Bytes of the label.
    pub parameters: Vec<Range<usize>>,
    /// What a built-in does, in Markdown.
    pub summary: Option<&'static str>,
    /// The comment above the declaration, as plain text.
    pub comment: Option<String>,
}

impl Signature {
    pub(super) fn new(head: &str, list: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let (mut label, mut parameters) = (format!("{head}("), Vec::new());
        for parameter in list {
            label += if parameters.is_empty() { "" } else { ", " };
            parameters.push(label.len()..label.len() + parameter.as_ref().len());
            label += parameter.as_ref();
        }
        Self { label: label + ")", parameters, summary: None, comment: None }
    }

    pub(super) fn is_variadic(&self) -> bool {
        self.label.ends_with("...)")
    }

    /// The parameter that takes the argument at `index`.
    pub fn parameter_for(&self, index: usize) -> Option<usize> {
        let last = self.parameters.len().checked_sub(1)?;
        (index <= last || self.is_variadic()).then_some(index.min(last))
    }
}

/// The signatures that fit so far, and the index of the argument that is being written.
pub fn signatures(probe: &FileView, cursor: &Cursor) -> Option<(Vec<Signature>, usize)> {
    let call = cursor.call.as_ref()?;
    let mut signatures =
        of_macro(probe, call).or_else(|| declared(probe, cursor, call)).unwrap_or_else(|| built_in(probe, call));
    let index = call.arguments.len();
    if index > 0 && signatures.iter().any(|signature| signature.parameter_for(index).is_some()) {
        signatures.retain(|signature| signature.parameter_for(index).is_some());
    }
    signatures.truncate(MAX_SIGNATURES);
    (!signatures.is_empty()).then_some((signatures, index))
}

impl SemanticModel {
    /// `None` for an object-like macro.
    pub(super) fn macro_signature(&self, definition: &MacroDefinition) -> Option<Signature> {
        let text = self.bytes(&self.spelling(definition.span).filter(|_| definition.is_function)?);
        let head = text.split_inclusive(|&byte| byte == b')').next()?;
        parse_macro_head(&collapse_whitespace(head))
    }
}

/// From a text that starts with `NAME(PARAMETERS)`.
fn parse_macro_head(text: &str) -> Option<Signature> {
    let (name, list) = text.split_once(')')?.0.split_once('(').filter(|(name, _)| !name.contains(' '))?;
    Some(Signature::new(name, list.split_terminator(',').map(str::trim)))
}

fn of_macro(probe: &FileView, call: &OpenCall) -> Option<Vec<Signature>> {
    let model = probe.model;
    Some(vec![match model.macro_definitions(&call.name).next_back() {
        Some(definition) => model.macro_signature(definition)?,
        None => parse_macro_head(&format!("{}{}", call.name, model.options.predefined_macro(&call.name)?))?,
    }])
}

fn declared(probe: &FileView, cursor: &Cursor, call: &OpenCall) -> Option<Vec<Signature>> {
    let model = probe.model;
    let name = model.cx.names.find(call.name.as_bytes())?;
    let Referent::Function(id) = cursor.visible(probe, false).get(&name)?.referent else { return None };
    let overloads = model.unit.functions.iter().filter(|&(other, function)| {
        other == id || function.name == name && function.flags.contains(FunctionFlags::OVERLOADABLE)
    });
    let describe = |(id, function): (_, &crate::hir::Function)| Signature {
        comment: model.comment(function.span),
        ..model.signature(id)
    };
    Some(overloads.map(describe).collect())
}

fn built_in(probe: &FileView, call: &OpenCall) -> Vec<Signature> {
    let mut catalog = Catalog::new(&probe.model.options);
    let mut signatures = narrowed(probe, call, &mut catalog).unwrap_or_else(|| catalog.signatures(&call.name));
    signatures.iter_mut().for_each(|signature| signature.summary = summary(&call.name));
    signatures
}

/// The forms that take the arguments so far with the least conversion.
fn narrowed(probe: &FileView, call: &OpenCall, catalog: &mut Catalog) -> Option<Vec<Signature>> {
    let Entry::Function(function) = builtins::find(&call.name)? else { return None };
    let type_of = |argument: &Range<usize>| {
        let within = |bytes: &Range<usize>| argument.start <= bytes.start && bytes.end <= argument.end;
        let mut inside = probe.expressions(argument.start).filter(|(.., bytes)| within(bytes)).peekable();
        let whole = inside.peek().map(|(.., bytes)| bytes.clone());
        // The probe makes the argument an operand of a comma, which may wrap it in an error or a conversion to `void`.
        let mut layers =
            inside.filter(|(.., bytes)| Some(bytes) == whole.as_ref()).map(|(body, id, _)| body.exprs[id].ty);
        layers.find(|&ty| !ty.is_error() && ty != Type::VOID).unwrap_or(Type::ERROR)
    };
    let (arguments, types): (Vec<_>, _) = (call.arguments.iter().map(type_of).collect(), &probe.model.unit.types);
    let mut costs = Vec::new();
    for form in catalog.forms(function) {
        let overloads = catalog.overloads(form);
        let total = |overload: &Overload| {
            let pairs = arguments.iter().zip(overload.parameters.get(..=arguments.len())?);
            pairs.map(|(&argument, &parameter)| cost(types, argument, &catalog.types, parameter)).sum::<Option<u32>>()
        };
        costs.extend(overloads.iter().filter_map(total).min().map(|cost| (form, cost)));
    }
    let least = costs.iter().map(|&(_, cost)| cost).min()?;
    Some(distinct_signatures(&call.name, costs.iter().filter(|&&(_, cost)| cost == least).map(|&(form, _)| form)))
}

/// Roughly how far an argument is from a parameter, each in its own table of types. `None` if it cannot be passed.
fn cost(own: &Types, argument: Type, library: &Types, parameter: Type) -> Option<u32> {
    if let (Some(given), Some(wanted)) = (own.components(argument), library.components(parameter)) {
        return match (given.1, wanted.1) {
            _ if given == wanted => Some(0),
            (1, 1) => Some(1),
            (1, _) => Some(2),
            _ => None,
        };
    }
    match (own.kind(argument), library.kind(parameter)) {
        (Kind::Error, _) | (Kind::Record(_), Kind::Record(_)) => Some(0),
        (Kind::Pointer(given), Kind::Pointer(wanted)) => {
            let is_reachable = given.space().zip(wanted.space()).is_none_or(|(given, wanted)| wanted.contains(given));
            is_reachable.then(|| cost(own, given, library, wanted).unwrap_or(3))
        }
        (Kind::Atomic(given), Kind::Atomic(wanted)) => cost(own, given, library, wanted),
        (Kind::Scalar(scalar), Kind::Pointer(_) | Kind::Opaque(Opaque::Sampler | Opaque::Event)) => {
            scalar.is_integer().then_some(3)
        }
        (given @ (Kind::Image(..) | Kind::Opaque(_) | Kind::Void), wanted) => (given == wanted).then_some(0),
        _ => None,
    }
}
