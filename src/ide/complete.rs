//! The names that may be written at the cursor.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::catalog::{self, Catalog};
use super::cursor::{Cursor, CursorContext};
use super::tokens::collapse_whitespace;
use super::{FileView, NameKind, SemanticModel, Signature};
use crate::preprocess::MacroDefinition;
use crate::sema::index::{Reference, Referent};
use crate::syntax::keywords;
use crate::target::{FeatureSet, Version};
use crate::types::{Field, Kind, RecordId, Scalar, Type, WIDTHS};

/// More names than anyone scrolls through. Further typing narrows the list.
const MAX_COMPLETIONS: usize = 100;
const MAX_DETAIL_LENGTH: usize = 120;

#[derive(Clone, Debug)]
pub struct Completion {
    pub name: String,
    pub kind: NameKind,
    /// Its declaration or type.
    pub detail: Option<String>,
    /// In Markdown.
    pub summary: Option<&'static str>,
    /// If accepting it should start a call, the placeholders for the arguments.
    pub arguments: Option<Vec<String>>,
}

#[derive(Debug, Default)]
pub struct Completions {
    /// The likeliest first.
    pub items: Vec<Completion>,
    /// Whether further typing may bring up names that are not in `items`.
    pub is_incomplete: bool,
}

/// A name before it is described. Most are filtered out first, which saves that work.
enum Candidate<'a> {
    Declared(&'a Reference),
    Macro(&'a MacroDefinition),
    BuiltIn,
    Predefined,
    Ready(NameKind, Option<String>, Option<&'static str>),
}

type Named<'a> = (Cow<'a, str>, Candidate<'a>);
type Candidates<'a> = Vec<Named<'a>>;

/// How well `name` matches `typed`: 0 for a prefix, 1 for a prefix in another case, 2 for a substring and 3 for a
/// subsequence.
pub fn match_rank(typed: &str, name: &str) -> Option<u8> {
    let (typed, name) = (typed.as_bytes(), name.as_bytes());
    let mut letters = name.iter();
    typed.iter().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(wanted))).then_some(())?;
    Some(match name.windows(typed.len().max(1)).position(|part| part.eq_ignore_ascii_case(typed)) {
        _ if name.starts_with(typed) => 0,
        Some(0) => 1,
        Some(_) => 2,
        None => 3,
    })
}

/// `probe` is the view of the cursor's probe.
pub fn completions(probe: &FileView, cursor: &Cursor) -> Completions {
    let model = probe.model;
    let declared = |tags| {
        let visible = cursor.visible(probe, tags).into_values();
        visible.map(|reference| (model.cx.names[reference.name].into(), Candidate::Declared(reference)))
    };
    let words = |words: &'static [&str]| {
        words.iter().map(|&word| (word.into(), Candidate::Ready(NameKind::Keyword, None, None)))
    };
    let candidates: Candidates = match &cursor.context {
        CursorContext::Nothing | CursorContext::Include { .. } => Vec::new(),
        CursorContext::Words(list) => words(list).collect(),
        CursorContext::Extension => extensions(model),
        CursorContext::Macro => {
            macros(model).chain(predefined(model)).chain(features()).chain(words(&["defined"])).collect()
        }
        CursorContext::Member => members(model, cursor),
        CursorContext::Tag => declared(true).collect(),
        CursorContext::Label => {
            cursor.labels.iter().map(|name| (name.into(), Candidate::Ready(NameKind::Label, None, None))).collect()
        }
        CursorContext::Name => {
            let built_in = catalog::names().map(|name| (name.into(), Candidate::BuiltIn));
            let own = declared(false).chain(macros(model));
            own.chain(words(keywords())).chain(built_in).chain(predefined(model)).collect()
        }
    };
    let ranked = candidates.into_iter().enumerate().filter_map(|(index, (name, candidate))| {
        // The program's own names stay in their order, and of the many built-ins the short ones come first.
        let order = if matches!(candidate, Candidate::BuiltIn) { (1, name.len()) } else { (0, index) };
        let is_predefined = matches!(candidate, Candidate::Predefined);
        Some(((match_rank(&cursor.prefix, &name)?, is_predefined, order), name, candidate))
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|&(rank, ..)| rank);

    let (mut catalog, mut seen) = (Catalog::new(&model.options), FxHashSet::default());
    let unseen = ranked.into_iter().filter(|(_, name, _)| seen.insert(name.clone()));
    let described = unseen.filter_map(|(_, name, candidate)| describe(model, &mut catalog, name.into(), candidate));
    let mut described =
        described.map(|item| Completion { arguments: item.arguments.filter(|_| cursor.can_start_call), ..item });
    let items = described.by_ref().take(MAX_COMPLETIONS).collect();
    // Which swizzles are offered depends on what has been typed.
    let is_swizzle = || matches!(cursor.placeholder(model), Some(Reference { referent: Referent::Components(_), .. }));
    Completions { items, is_incomplete: described.next().is_some() || is_swizzle() }
}

/// `None` for a built-in that the options make unavailable.
fn describe(model: &SemanticModel, catalog: &mut Catalog, name: String, candidate: Candidate) -> Option<Completion> {
    let mut signatures = Vec::new();
    let (kind, detail, summary) = match candidate {
        Candidate::Declared(reference) => {
            if let Referent::Function(id) = reference.referent {
                signatures.push(model.signature(id));
            }
            (model.kind(reference.referent)?, model.declaration(reference), None)
        }
        Candidate::Macro(definition) => {
            signatures.extend(model.macro_signature(definition));
            let text = model.spelling(definition.span).map(|range| model.bytes(&range))?;
            let text = collapse_whitespace(&text[..text.len().min(MAX_DETAIL_LENGTH)]);
            (NameKind::Macro, Some(format!("#define {text}")), None)
        }
        Candidate::BuiltIn => {
            catalog.requirement(&name).filter(|&requirement| model.options.meets(requirement))?;
            signatures = catalog.signatures(&name);
            let detail = signatures.first().map(|signature| signature.label.clone());
            (catalog::kind(&name)?, detail, catalog::summary(&name))
        }
        Candidate::Predefined => {
            let detail = model.options.predefined_macro(&name).map(|body| format!("#define {name}{body}"));
            (NameKind::Macro, detail, None)
        }
        Candidate::Ready(kind, detail, summary) => (kind, detail, summary),
    };
    Some(Completion { name, kind, detail, summary, arguments: placeholders(&signatures) })
}

/// The parameters of the first signature, or one empty placeholder if the number of arguments varies.
fn placeholders(signatures: &[Signature]) -> Option<Vec<String>> {
    let Signature { label, parameters, .. } = signatures.first()?;
    let is_fixed = |other: &Signature| other.parameters.len() == parameters.len() && !other.is_variadic();
    let each = parameters.iter().map(|bytes| label[bytes.clone()].to_owned());
    Some(if signatures.iter().all(is_fixed) { each.collect() } else { vec![String::new()] })
}

/// The macros that the source or the command line defines, the latest first.
fn macros(model: &SemanticModel) -> impl Iterator<Item = Named<'_>> {
    let definitions = model.record.definitions.iter().rev();
    definitions.map(|definition| (model.cx.names[definition.name].into(), Candidate::Macro(definition)))
}

fn predefined(model: &SemanticModel) -> impl Iterator<Item = Named<'_>> {
    model.options.predefined_macro_names().map(|name| (name.into(), Candidate::Predefined))
}

/// All that an `#ifdef` may ask about, whether or not this device has it.
fn features<'a>() -> impl Iterator<Item = Named<'a>> {
    FeatureSet::ALL
        .iter()
        .map(|feature| (feature.name().into(), Candidate::Ready(NameKind::Macro, None, Some(feature.row().summary))))
}

fn extensions(model: &SemanticModel) -> Candidates<'_> {
    let options = &model.options;
    let supported = features().filter(|(name, _)| name.starts_with("cl") && options.predefined_macro(name).is_some());
    let others = options.unknown_extensions.iter().map(String::as_str).chain(["all"]);
    supported.chain(others.map(|name| (name.into(), Candidate::Ready(NameKind::Macro, None, None)))).collect()
}

fn members<'a>(model: &'a SemanticModel, cursor: &Cursor) -> Candidates<'a> {
    let member = |name, ty| (name, Candidate::Ready(NameKind::Member, Some(model.declare(ty, "")), None));
    match cursor.placeholder(model).map(|reference| reference.referent) {
        Some(Referent::Member(id)) => {
            let named = |field: Field| Some(member(model.cx.names[field.name?].into(), field.ty));
            fields(model, id).into_iter().filter_map(named).collect()
        }
        Some(Referent::Components(vector)) if let Some((scalar, width)) = model.unit.types.components(vector) => {
            let typed = |(name, count): (String, usize)| Some(member(name.into(), swizzle_type(scalar, count)?));
            swizzles(width.into(), &cursor.prefix, model.options.version).into_iter().filter_map(typed).collect()
        }
        _ => Vec::new(),
    }
}

/// Includes the fields of anonymous members.
fn fields(model: &SemanticModel, id: RecordId) -> Vec<Field> {
    let types = &model.unit.types;
    let flatten = |field: &Field| match types.kind(field.ty) {
        Kind::Record(inner) if field.name.is_none() => fields(model, inner),
        _ => vec![*field],
    };
    types.records[id].fields.iter().flat_map(flatten).collect()
}

fn swizzle_type(scalar: Scalar, count: usize) -> Option<Type> {
    Type::numeric(scalar, *WIDTHS.iter().find(|&&width| usize::from(width) == count)?)
}

/// Selectors with the number of components in each: the single components, the halves, the leading runs, and what has been
/// typed with one component more.
fn swizzles(width: usize, typed: &str, version: Version) -> Vec<(String, usize)> {
    let colors = if version >= Version::V3_0 && width <= 4 { "rgba" } else { "" };
    let sets = [("", if width <= 4 { "xyzw" } else { "" }), ("", colors), ("s", "0123456789abcdef")];
    let mut found = Vec::new();
    for (index, (prefix, letters)) in sets.into_iter().enumerate() {
        let letters = &letters[..width.min(letters.len())];
        let mut selectors: Vec<_> = letters.chars().map(String::from).collect();
        selectors.extend((2..=letters.len()).map(|count| letters[..count].to_owned()));
        if let Some(components) = typed
            .strip_prefix(prefix)
            .filter(|components| components.chars().all(|component| letters.contains(component)))
        {
            selectors.push(components.to_owned());
            selectors.extend(letters.chars().map(|component| format!("{components}{component}")));
        }
        found.extend(selectors.iter().map(|components| (format!("{prefix}{components}"), components.len())));
        if index == 0 {
            found.extend(["lo", "hi", "even", "odd"].map(|half| (half.to_owned(), width.div_ceil(2))));
        }
    }
    found
}
