//! Renaming, where it certainly keeps the meaning.
//!
//! The rules of scope and of macro expansion are not repeated here. Each unit is checked again with the edits made,
//! and must come out the same: every name bound to the same declaration, the same macros expanded, the same strings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::references::{Nature, Occurrence, Subject};
use super::tokens::{Token, directive};
use super::{Analysis, Location, library};
use crate::base::{Interner, OrderedSet};
use crate::lex::{TokenKind, single_token};
use crate::sema::index::{Reference, Referent};
use crate::source::{Pos, Span};
use crate::{builtins, syntax};

/// Why a name must stay.
#[derive(Debug)]
pub struct Refusal {
    pub reason: String,
    pub location: Option<Location>,
}

fn refuse<T>(reason: String, location: Option<Location>) -> Result<T, Refusal> {
    Err(Refusal { reason, location })
}

pub struct Renaming {
    pub subject: Subject,
    pub new_name: String,
    /// For each file, the starts of the names to replace.
    places: BTreeMap<PathBuf, OrderedSet<usize>>,
    /// The tokens that are spelt like the subject, and whether some unit has told what each means.
    namesakes: FxHashMap<Location, bool>,
}

impl Subject {
    /// Refuses what no new name could make possible.
    pub fn check_renamable(&self, analysis: &Analysis) -> Result<(), Refusal> {
        let name = analysis.cx.names.find(self.name.as_bytes());
        let mut definitions = analysis.record.definitions.iter().filter(|definition| Some(definition.name) == name);
        let is_unwritten = |span| analysis.spelling(span).and_then(|range| analysis.location(range)).is_none();
        match self.nature {
            Nature::BuiltIn => refuse(format!("`{}` is not declared in the source", self.name), None),
            Nature::Macro if definitions.any(|definition| is_unwritten(definition.name_span)) => {
                refuse(format!("`{}` is predefined or comes from the options", self.name), None)
            }
            _ => Ok(()),
        }
    }
}

impl Renaming {
    pub fn new(subject: Subject, new_name: String) -> Result<Self, Refusal> {
        let token = single_token(&new_name, Span::NONE, &mut Interner::default());
        if token.is_none_or(|token| token.kind != TokenKind::Name) {
            return refuse(format!("`{new_name}` is not an identifier"), None);
        } else if syntax::keywords().contains(&new_name.as_str()) || builtins::is_type_name(&new_name) {
            return refuse(format!("`{new_name}` is a keyword or a built-in type"), None);
        }
        Ok(Self { subject, new_name, places: BTreeMap::new(), namesakes: FxHashMap::default() })
    }

    /// Gathers the places in one unit, and tells whether it has any.
    pub fn gather(&mut self, analysis: &Analysis) -> Result<bool, Refusal> {
        let found = self.subject.occurrences(analysis);
        if found.is_empty() {
            return Ok(false);
        }
        self.subject.check_renamable(analysis)?;
        if self.subject.nature != Nature::Macro {
            self.note_namesakes(analysis, &found);
        }
        for Occurrence { location, is_written, .. } in found {
            if !is_written {
                return refuse(format!("a macro puts `{}` together", self.subject.name), Some(location));
            }
            self.places.entry(location.path).or_default().insert(location.bytes.start);
        }
        Ok(true)
    }

    fn note_namesakes(&mut self, analysis: &Analysis, found: &[Occurrence]) {
        // A local is out of sight before its declaration and after its function.
        let bodies = analysis.bodies().filter_map(|body| analysis.location(analysis.cx.sources.locate(body.span)?));
        let first = &found[0].location;
        let ends = bodies.filter(|body| body.path == first.path).map(|body| body.bytes.end);
        let end = ends.filter(|&end| end > first.bytes.start).min().unwrap_or(first.bytes.end);
        let is_in_sight =
            |place: &Location| place.path == first.path && (first.bytes.start..end).contains(&place.bytes.start);
        self.subject.visit_tokens(analysis, |place, tokens, index| {
            if could_name_it(tokens, index) && (self.subject.is_shared() || is_in_sight(&place)) {
                self.namesakes.entry(place).or_insert(false);
            }
        });
        let explained = self.subject.namesakes(analysis).filter_map(|reference| analysis.place_of(reference));
        self.namesakes.extend(explained.map(|place| (place, true)));
    }

    /// Refuses if the name also stands where none of the units that were gathered reads it.
    pub fn check_complete(&self) -> Result<(), Refusal> {
        let unread = self.namesakes.iter().filter(|(_, is_explained)| !**is_explained).map(|(place, _)| place);
        let Some(first) = unread.min_by_key(|place| (&place.path, place.bytes.start)) else { return Ok(()) };
        let name = &self.subject.name;
        refuse(
            format!("`{name}` also stands in an inactive branch or a macro, where its meaning is unknown"),
            Some(first.clone()),
        )
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.places.keys().map(PathBuf::as_path)
    }

    /// In rising order.
    pub fn places(&self, path: &Path) -> Vec<std::ops::Range<usize>> {
        let mut starts: Vec<_> = self.places.get(path).into_iter().flatten().copied().collect();
        starts.sort_unstable();
        starts.into_iter().map(|start| start..start + self.subject.name.len()).collect()
    }

    /// The text of a file afterwards.
    pub fn apply(&self, path: &Path, text: &[u8]) -> Vec<u8> {
        let (mut renamed, mut done) = (Vec::new(), 0);
        for place in self.places(path) {
            renamed.extend([&text[done..place.start], self.new_name.as_bytes()].concat());
            done = place.end;
        }
        renamed.extend(&text[done..]);
        renamed
    }

    /// Compares one unit before and after the edits.
    pub fn check_same(&self, before: &Analysis, after: &Analysis) -> Result<(), Refusal> {
        let (old, new) = (&self.subject.name, &self.new_name);
        let name = before.cx.names.find(new.as_bytes());
        if let Some(taken) = before.record.definitions.iter().find(|definition| Some(definition.name) == name) {
            return refuse(
                format!("`{new}` is a macro"),
                before.spelling(taken.name_span).and_then(|it| before.location(it)),
            );
        } else if before.options.predefined_macro(new).is_some() {
            return refuse(format!("`{new}` is a predefined macro"), None);
        }
        let declares =
            |it: &Reference| matches!(it.referent, Referent::Function(_)) && after.cx.names[it.name] == **new;
        if library::names().any(|name| name == new) && after.index.references.iter().any(declares) {
            return refuse(format!("`{new}` is a built-in"), None);
        }
        let (old_bindings, new_bindings) = (bindings(before), bindings(after));
        if old_bindings != new_bindings {
            let same = old_bindings.iter().zip(&new_bindings).take_while(|(old, new)| old == new).count();
            let changed = before.index.references.iter().nth(same);
            let is_shared = changed.is_some_and(|it| before.cx.names[it.name] == **old && it.span.start.is_expanded());
            let reason = if is_shared {
                format!("a macro's `{old}` would change its meaning as `{new}`")
            } else {
                format!("`{new}` would clash with another name")
            };
            return refuse(reason, changed.and_then(|reference| before.place_of(reference)));
        }
        if before.unit.strings.values() != after.unit.strings.values() {
            return refuse(format!("`{old}` is made into a string, which would change"), None);
        }
        let expansions = |analysis: &Analysis| (analysis.record.uses.iter().count(), analysis.cx.sources.skipped.len());
        if expansions(before) != expansions(after) {
            return refuse(format!("macros would expand differently with `{new}` for `{old}`"), None);
        }
        Ok(())
    }
}

/// False for a macro's parameter, and in the directives that know only of macros.
fn could_name_it(tokens: &[Token], index: usize) -> bool {
    let Some(hash) = tokens[index].directive else { return true };
    match directive(tokens, hash) {
        [word, name, rest @ ..] if word.is("define") => {
            let has_parameters = rest.first().is_some_and(|next| next.is("(") && next.start == name.end());
            let mut parameters = rest.iter().take_while(|token| has_parameters && !token.is(")"));
            !parameters.any(|parameter| parameter.text == tokens[index].text)
        }
        _ => false,
    }
}

/// For each mention: its kind, and the index of the first mention of the same declaration.
fn bindings(analysis: &Analysis) -> Vec<impl PartialEq> {
    let (mut first, mut linked) = (FxHashMap::default(), FxHashSet::default());
    let binding = |(index, reference): (usize, &Reference)| {
        let declaration = (reference.origin != Pos::default())
            .then(|| *first.entry((reference.origin, reference.name)).or_insert(index));
        // Two declarations with linkage and one name become one thing.
        let is_new = match reference.referent {
            Referent::Function(_) | Referent::Global(_) => linked.insert(reference.name),
            _ => false,
        };
        (std::mem::discriminant(&reference.referent), declaration, is_new)
    };
    analysis.index.references.iter().enumerate().map(binding).collect()
}
