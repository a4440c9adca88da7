//! The occurrences of one entity, in any number of translation units.
//!
//! Units share no ids, so an [`Entity`] is identified by the locations that are known to name it. A macro is identified
//! by its name alone and is searched for in the text, which also finds it in inactive branches and in other macros.

use rustc_hash::FxHashSet;

use super::definition::Target;
use super::tokens::{Token, contains_word, tokens};
use super::{FileView, Location, NameKind, SemanticModel};
use crate::hir::GlobalId;
use crate::sema::index::{Reference, Referent};
use crate::source::{File, SourceLoc, without_dots};

/// What an identifier denotes (C99 6.2.1): an object, function, tag, member, typedef, label or macro.
#[derive(Clone, Debug)]
pub struct Entity {
    pub name: String,
    /// The occurrence at which the search started.
    pub origin: Location,
    pub(super) scope: Scope,
    /// `None` for a built-in.
    kind: Option<NameKind>,
    /// For a member, the name of its struct or union.
    record: Option<String>,
    known_locations: FxHashSet<Location>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    Macro,
    /// A parameter, private variable or label.
    Function,
    /// Other files may name it.
    Program,
    BuiltIn,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Occurrence {
    pub location: Location,
    pub is_declaration: bool,
    /// False if token pasting makes the name. The location is then that of the macro's use.
    pub is_written: bool,
}

/// Equal for the references of one name that denote one entity.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity {
    /// All prototypes and overloads.
    Function,
    Global(GlobalId),
    DeclaredAt(SourceLoc),
}

fn identity(reference: &Reference) -> Identity {
    match reference.referent {
        Referent::Function(_) => Identity::Function,
        Referent::Global(id) => Identity::Global(id),
        _ => Identity::DeclaredAt(reference.origin),
    }
}

impl FileView<'_> {
    pub fn entity(&self, offset: usize) -> Option<Entity> {
        let (model, (target, bytes)) = (self.model, self.target(offset)?);
        let (scope, kind, record) = match target {
            Target::Macro(_) => (Scope::Macro, Some(NameKind::Macro), None),
            Target::Name(Reference { referent, origin, .. }) => {
                let scope = match referent {
                    _ if origin == SourceLoc::default() => Scope::BuiltIn,
                    Referent::Local(_) | Referent::Parameter(_) | Referent::Label => Scope::Function,
                    _ => Scope::Program,
                };
                (scope, model.kind(referent), model.record_name(referent).map(str::to_owned))
            }
            Target::Include(_) | Target::Word => return None,
        };
        let name = str::from_utf8(&self.text[bytes.clone()]).ok()?.to_owned();
        let origin = Location { path: without_dots(&model.cx.sources[*self.inclusions.first()?].path), bytes };
        Some(Entity { name, scope, kind, record, known_locations: FxHashSet::from_iter([origin.clone()]), origin })
    }
}

impl SemanticModel {
    fn record_name(&self, referent: Referent) -> Option<&str> {
        let Referent::Member(id) = referent else { return None };
        Some(&self.cx.names[self.unit.types.records[id].name?])
    }
}

impl Entity {
    /// Whether units that do not read its file can name it.
    pub fn is_shared(&self) -> bool {
        self.scope != Scope::Function
    }

    pub(super) fn is_member(&self) -> bool {
        self.kind == Some(NameKind::Member)
    }

    /// Also remembers their locations, by which other units are matched.
    pub fn occurrences(&mut self, model: &SemanticModel) -> Vec<Occurrence> {
        let found =
            if self.scope == Scope::Macro { self.macro_occurrences(model) } else { self.name_occurrences(model) };
        self.known_locations.extend(found.iter().map(|occurrence| occurrence.location.clone()));
        found
    }

    /// Accepts the declarations that another branch of an `#if` has in place of the entity's own.
    pub(super) fn adopt_alternative_declarations(&mut self, model: &SemanticModel) {
        let is_alternative = |reference: &&Reference| {
            let has_same_owner = match model.record_name(reference.referent) {
                None => reference.depth == 0 && !self.is_member(),
                record => record == self.record.as_deref(),
            };
            reference.is_declaration && has_same_owner && model.kind(reference.referent) == self.kind
        };
        let alternatives = self.homonyms(model).filter(is_alternative);
        let locations: Vec<_> = alternatives.filter_map(|reference| model.location_of(reference)).collect();
        self.known_locations.extend(locations.into_iter().filter(|_| self.scope == Scope::Program));
    }

    /// All references with the entity's name, whatever they denote.
    pub(super) fn homonyms<'a>(&self, model: &'a SemanticModel) -> impl Iterator<Item = &'a Reference> + use<'a> {
        let name = model.cx.names.find(self.name.as_bytes());
        model.index.references.iter().filter(move |reference| Some(reference.name) == name)
    }

    fn name_occurrences(&self, model: &SemanticModel) -> Vec<Occurrence> {
        let located: Vec<_> = self.homonyms(model).filter_map(|it| Some((it, model.location_of(it)?))).collect();
        let is_known = |(reference, location): &&(&Reference, Location)| {
            self.known_locations.contains(location)
                || self.scope == Scope::BuiltIn && reference.origin == SourceLoc::default()
        };
        let identities: FxHashSet<_> = located.iter().filter(is_known).map(|(it, _)| identity(it)).collect();
        let found = located.into_iter().filter(|(reference, _)| identities.contains(&identity(reference)));
        let occurrence = |(reference, location): (&Reference, _)| Occurrence {
            location,
            is_declaration: reference.is_declaration,
            is_written: model.spelling_of(reference).and_then(|range| model.location(range)).is_some(),
        };
        found.map(occurrence).collect()
    }

    fn macro_occurrences(&self, model: &SemanticModel) -> Vec<Occurrence> {
        let others: FxHashSet<_> = self.homonyms(model).filter_map(|it| model.location_of(it)).collect();
        let mut found = Vec::new();
        self.visit_tokens(
            model,
            |_| true,
            |location, tokens, index| {
                let is_declaration =
                    tokens[index].directive.is_some_and(|hash| index == hash + 2 && tokens[hash + 1].is("define"));
                if !others.contains(&location) {
                    found.push(Occurrence { location, is_declaration, is_written: true });
                }
            },
        );
        let is_known = found.iter().any(|occurrence| self.known_locations.contains(&occurrence.location));
        if is_known { found } else { Vec::new() }
    }

    /// Visits each token with the entity's name in the wanted files, with the file's tokens and its index among them.
    pub(super) fn visit_tokens(
        &self,
        model: &SemanticModel,
        mut is_wanted: impl FnMut(&std::path::Path) -> bool,
        mut visit: impl FnMut(Location, &[Token], usize),
    ) {
        let mut seen = FxHashSet::default();
        for File { path, text, .. } in model.files() {
            let path = without_dots(path);
            if seen.insert(path.clone()) && is_wanted(&path) && contains_word(text, &self.name) {
                let tokens = tokens(text);
                for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.is(&self.name)) {
                    visit(Location { path: path.clone(), bytes: token.bytes() }, &tokens, index);
                }
            }
        }
    }
}
