//! The names that may be written at the cursor.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::cursor::{Cursor, Site};
use super::library::{self, Catalogue};
use super::tokens::squeeze;
use super::{Analysis, Role, View};
use crate::preprocess::MacroDefinition;
use crate::sema::index::{Reference, Referent};
use crate::syntax::keywords;
use crate::target::{FeatureSet, Version};
use crate::types::{Field, Kind, RecordId, Scalar, Type, WIDTHS};

/// More names than anyone scrolls through. Typing on narrows the list.
const MOST: usize = 100;
const LONGEST_DETAIL: usize = 120;

#[derive(Clone, Debug)]
pub struct Completion {
    pub name: String,
    pub role: Role,
    /// Its declaration or type.
    pub detail: Option<String>,
    /// In Markdown.
    pub summary: Option<&'static str>,
}

#[derive(Debug, Default)]
pub struct Completions {
    /// The likeliest first.
    pub items: Vec<Completion>,
    /// Whether typing on may bring names that are not here.
    pub is_partial: bool,
}

/// A name that has not been described yet, as most never are.
enum Candidate<'a> {
    Declared(&'a Reference),
    Macro(&'a MacroDefinition),
    BuiltIn,
    Predefined,
    Ready(Role, Option<String>, Option<&'static str>),
}

type Named<'a> = (Cow<'a, str>, Candidate<'a>);
type Candidates<'a> = Vec<Named<'a>>;

/// How well `name` answers what has been typed, where less is better: it starts so, it does but for case, it holds
/// it, or it holds its letters in order.
pub fn fit(typed: &str, name: &str) -> Option<u8> {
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
pub fn completions(probe: &View, cursor: &Cursor) -> Completions {
    let analysis = probe.analysis;
    let declared = |tags| {
        let visible = cursor.visible(probe, tags).into_values();
        visible.map(|reference| (analysis.cx.names[reference.name].into(), Candidate::Declared(reference)))
    };
    let words =
        |words: &'static [&str]| words.iter().map(|&word| (word.into(), Candidate::Ready(Role::Keyword, None, None)));
    let candidates: Candidates = match &cursor.site {
        Site::Nothing | Site::Include { .. } => Vec::new(),
        Site::Words(list) => words(list).collect(),
        Site::Extension => extensions(analysis),
        Site::Macro => {
            macros(analysis).chain(predefined(analysis)).chain(features()).chain(words(&["defined"])).collect()
        }
        Site::Member => members(analysis, cursor),
        Site::Tag => declared(true).collect(),
        Site::Label => {
            cursor.labels.iter().map(|name| (name.into(), Candidate::Ready(Role::Label, None, None))).collect()
        }
        Site::Name => {
            let built_in = library::names().map(|name| (name.into(), Candidate::BuiltIn));
            let own = declared(false).chain(macros(analysis));
            own.chain(words(keywords())).chain(built_in).chain(predefined(analysis)).collect()
        }
    };
    let ranked = candidates.into_iter().enumerate().filter_map(|(index, (name, candidate))| {
        // The program's own names stay in their order, and of the many built-ins the short ones come first.
        let order = if matches!(candidate, Candidate::BuiltIn) { (1, name.len()) } else { (0, index) };
        let is_predefined = matches!(candidate, Candidate::Predefined);
        Some(((fit(&cursor.prefix, &name)?, is_predefined, order), name, candidate))
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|&(rank, ..)| rank);

    let (mut catalogue, mut seen) = (Catalogue::new(&analysis.options), FxHashSet::default());
    let unseen = ranked.into_iter().filter(|(_, name, _)| seen.insert(name.clone()));
    let mut described =
        unseen.filter_map(|(_, name, candidate)| describe(analysis, &mut catalogue, name.into(), candidate));
    let items = described.by_ref().take(MOST).collect();
    // Which swizzles are offered depends on what has been typed.
    let is_swizzle =
        || matches!(cursor.placeholder(analysis), Some(Reference { referent: Referent::Components(_), .. }));
    Completions { items, is_partial: described.next().is_some() || is_swizzle() }
}

/// Absent for a built-in that is switched off.
fn describe(analysis: &Analysis, catalogue: &mut Catalogue, name: String, candidate: Candidate) -> Option<Completion> {
    let (role, detail, summary) = match candidate {
        Candidate::Declared(reference) => (analysis.role(reference.referent)?, analysis.declaration(reference), None),
        Candidate::Macro(definition) => {
            let text = analysis.spelling(definition.span).map(|range| analysis.bytes(&range))?;
            (Role::Macro, Some(format!("#define {}", squeeze(&text[..text.len().min(LONGEST_DETAIL)]))), None)
        }
        Candidate::BuiltIn => {
            catalogue.requirement(&name).filter(|&requirement| analysis.options.meets(requirement))?;
            let detail = catalogue.signatures(&name).into_iter().next().map(|signature| signature.label);
            (library::role(&name)?, detail, library::summary(&name))
        }
        Candidate::Predefined => {
            let detail = analysis.options.predefined_macro(&name).map(|body| format!("#define {name}{body}"));
            (Role::Macro, detail, None)
        }
        Candidate::Ready(role, detail, summary) => (role, detail, summary),
    };
    Some(Completion { name, role, detail, summary })
}

/// The macros that the source or the command line defines, the latest first.
fn macros(analysis: &Analysis) -> impl Iterator<Item = Named<'_>> {
    let definitions = analysis.record.definitions.iter().rev();
    definitions.map(|definition| (analysis.cx.names[definition.name].into(), Candidate::Macro(definition)))
}

fn predefined(analysis: &Analysis) -> impl Iterator<Item = Named<'_>> {
    analysis.options.predefined_macro_names().map(|name| (name.into(), Candidate::Predefined))
}

/// All that an `#ifdef` may ask about, whether or not this device has it.
fn features<'a>() -> impl Iterator<Item = Named<'a>> {
    FeatureSet::ALL
        .iter()
        .map(|feature| (feature.name().into(), Candidate::Ready(Role::Macro, None, Some(feature.row().summary))))
}

fn extensions(analysis: &Analysis) -> Candidates<'_> {
    let options = &analysis.options;
    let supported = features().filter(|(name, _)| name.starts_with("cl") && options.predefined_macro(name).is_some());
    let others = options.unknown_extensions.iter().map(String::as_str).chain(["all"]);
    supported.chain(others.map(|name| (name.into(), Candidate::Ready(Role::Macro, None, None)))).collect()
}

fn members<'a>(analysis: &'a Analysis, cursor: &Cursor) -> Candidates<'a> {
    let member = |name, ty| (name, Candidate::Ready(Role::Member, Some(analysis.declare(ty, "")), None));
    match cursor.placeholder(analysis).map(|reference| reference.referent) {
        Some(Referent::Member(id)) => {
            let named = |field: Field| Some(member(analysis.cx.names[field.name?].into(), field.ty));
            fields(analysis, id).into_iter().filter_map(named).collect()
        }
        Some(Referent::Components(vector)) if let Some((scalar, width)) = analysis.unit.types.components(vector) => {
            let typed = |(name, count): (String, usize)| Some(member(name.into(), lanes_type(scalar, count)?));
            swizzles(width.into(), &cursor.prefix, analysis.options.version).into_iter().filter_map(typed).collect()
        }
        _ => Vec::new(),
    }
}

/// With those of anonymous members.
fn fields(analysis: &Analysis, id: RecordId) -> Vec<Field> {
    let types = &analysis.unit.types;
    let flatten = |field: &Field| match types.kind(field.ty) {
        Kind::Record(inner) if field.name.is_none() => fields(analysis, inner),
        _ => vec![*field],
    };
    types.records[id].fields.iter().flat_map(flatten).collect()
}

fn lanes_type(scalar: Scalar, count: usize) -> Option<Type> {
    Type::numeric(scalar, *WIDTHS.iter().find(|&&width| usize::from(width) == count)?)
}

/// Selectors with the number of lanes in each: the single lanes, the halves, the leading runs, and what has been
/// typed with one lane more.
fn swizzles(width: usize, typed: &str, version: Version) -> Vec<(String, usize)> {
    let colours = if version >= Version::V3_0 && width <= 4 { "rgba" } else { "" };
    let sets = [("", if width <= 4 { "xyzw" } else { "" }), ("", colours), ("s", "0123456789abcdef")];
    let mut found = Vec::new();
    for (index, (lead, letters)) in sets.into_iter().enumerate() {
        let letters = &letters[..width.min(letters.len())];
        let mut selectors: Vec<_> = letters.chars().map(String::from).collect();
        selectors.extend((2..=letters.len()).map(|count| letters[..count].to_owned()));
        if let Some(lanes) = typed.strip_prefix(lead).filter(|lanes| lanes.chars().all(|lane| letters.contains(lane))) {
            selectors.push(lanes.to_owned());
            selectors.extend(letters.chars().map(|lane| format!("{lanes}{lane}")));
        }
        found.extend(selectors.iter().map(|lanes| (format!("{lead}{lanes}"), lanes.len())));
        if index == 0 {
            found.extend(["lo", "hi", "even", "odd"].map(|half| (half.to_owned(), width.div_ceil(2))));
        }
    }
    found
}
