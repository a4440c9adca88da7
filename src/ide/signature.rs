//! How the function or macro around the cursor is called.

use std::ops::Range;

use super::cursor::OpenCall;
use super::library::{Catalogue, distinct, summary};
use super::tokens::squeeze;
use super::{Cursor, View};
use crate::builtins::{self, Entry, Overload};
use crate::hir::FunctionFlags;
use crate::sema::index::Referent;
use crate::types::{Kind, Opaque, Type, Types};

const MOST: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub label: String,
    /// Bytes of the label.
    pub parameters: Vec<Range<usize>>,
    /// A built-in's, in Markdown.
    pub summary: Option<&'static str>,
    /// The one above the declaration, as plain text.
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

    /// The parameter that takes the argument at `index`.
    pub fn parameter_for(&self, index: usize) -> Option<usize> {
        let last = self.parameters.len().checked_sub(1)?;
        (index <= last || self.label.ends_with("...)")).then_some(index.min(last))
    }
}

/// The signatures that fit so far, and the index of the argument that is being written.
pub fn signatures(probe: &View, cursor: &Cursor) -> Option<(Vec<Signature>, usize)> {
    let call = cursor.call.as_ref()?;
    let mut signatures =
        of_macro(probe, call).or_else(|| declared(probe, cursor, call)).unwrap_or_else(|| built_in(probe, call));
    let index = call.arguments.len();
    if index > 0 && signatures.iter().any(|signature| signature.parameter_for(index).is_some()) {
        signatures.retain(|signature| signature.parameter_for(index).is_some());
    }
    signatures.truncate(MOST);
    (!signatures.is_empty()).then_some((signatures, index))
}

fn of_macro(probe: &View, call: &OpenCall) -> Option<Vec<Signature>> {
    let analysis = probe.analysis;
    let name = analysis.cx.names.find(call.name.as_bytes());
    let text = match analysis.record.definitions.iter().rfind(|definition| Some(definition.name) == name) {
        Some(definition) => squeeze(&analysis.bytes(&analysis.spelling(definition.span)?)[call.name.len()..]),
        None => analysis.options.predefined_macro(&call.name)?.into_owned(),
    };
    let is_function = analysis.record.definitions.iter().all(|it| Some(it.name) != name || it.is_function);
    let (list, _) = text.strip_prefix('(').filter(|_| is_function)?.split_once(')')?;
    Some(vec![Signature::new(&call.name, list.split_terminator(',').map(str::trim))])
}

fn declared(probe: &View, cursor: &Cursor, call: &OpenCall) -> Option<Vec<Signature>> {
    let analysis = probe.analysis;
    let name = analysis.cx.names.find(call.name.as_bytes())?;
    let Referent::Function(id) = cursor.visible(probe, false).get(&name)?.referent else { return None };
    let overloads = analysis.unit.functions.iter().filter(|&(other, function)| {
        other == id || function.name == name && function.flags.contains(FunctionFlags::OVERLOADABLE)
    });
    let described = |(id, function): (_, &crate::hir::Function)| Signature {
        comment: analysis.comment(function.span),
        ..analysis.signature(id)
    };
    Some(overloads.map(described).collect())
}

fn built_in(probe: &View, call: &OpenCall) -> Vec<Signature> {
    let mut catalogue = Catalogue::new(&probe.analysis.options);
    let mut signatures = narrowed(probe, call, &mut catalogue).unwrap_or_else(|| catalogue.signatures(&call.name));
    signatures.iter_mut().for_each(|signature| signature.summary = summary(&call.name));
    signatures
}

/// The forms that take the arguments so far with the least conversion.
fn narrowed(probe: &View, call: &OpenCall, catalogue: &mut Catalogue) -> Option<Vec<Signature>> {
    let Entry::Function(function) = builtins::find(&call.name)? else { return None };
    let type_of = |argument: &Range<usize>| {
        let within = |bytes: &Range<usize>| argument.start <= bytes.start && bytes.end <= argument.end;
        let mut inside = probe.expressions(argument.start).filter(|(.., bytes)| within(bytes));
        inside.next().map_or(Type::ERROR, |(body, id, _)| body.exprs[id].ty)
    };
    let (arguments, types): (Vec<_>, _) = (call.arguments.iter().map(type_of).collect(), &probe.analysis.unit.types);
    let mut costs = Vec::new();
    for form in catalogue.forms(function) {
        let overloads = catalogue.overloads(form);
        let total = |overload: &Overload| {
            let pairs = arguments.iter().zip(overload.parameters.get(..=arguments.len())?);
            pairs.map(|(&argument, &parameter)| cost(types, argument, &catalogue.types, parameter)).sum::<Option<u32>>()
        };
        costs.extend(overloads.iter().filter_map(total).min().map(|cost| (form, cost)));
    }
    let least = costs.iter().map(|&(_, cost)| cost).min()?;
    Some(distinct(&call.name, costs.iter().filter(|&&(_, cost)| cost == least).map(|&(form, _)| form)))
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
