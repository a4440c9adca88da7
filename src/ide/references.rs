//! The occurrences of one entity, in any number of translation units.
//!
//! Units share no ids, so an [`Entity`] is identified by the locations that are known to name it. A macro is identified
//! by its name alone and is searched for in the text, which also finds it in inactive branches and in other macros.

use rustc_hash::FxHashSet;

use super::definition::CursorTarget;
use super::tokens::{contains_word, tokens};
use super::{FileView, NameKind, PathRange, SemanticModel, written_at};
use crate::hir::GlobalId;
use crate::sema::index::{Reference, Referent};
use crate::source::{FileRange, SourceLoc};

/// What an identifier denotes (C99 6.2.1): an object, function, tag, member, typedef, label or macro.
#[derive(Clone, Debug)]
pub struct Entity {
    pub name: String,
    /// The occurrence at which the search started.
    pub start: PathRange,
    pub(super) scope: Scope,
    /// `None` for a built-in.
    kind: Option<NameKind>,
    /// For a member, the name of its struct or union.
    record: Option<String>,
    known_locations: FxHashSet<PathRange>,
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
    /// If token pasting or an option gives the name, this is the macro's use.
    pub location: PathRange,
    pub is_declaration: bool,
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
            CursorTarget::Macro(_) => (Scope::Macro, Some(NameKind::Macro), None),
            CursorTarget::Name(Reference { referent, origin, .. }) => {
                let scope = match referent {
                    _ if origin == SourceLoc::default() => Scope::BuiltIn,
                    Referent::Local(_) | Referent::Parameter(_) | Referent::Label => Scope::Function,
                    _ => Scope::Program,
                };
                (scope, model.kind(referent), model.record_name(referent).map(str::to_owned))
            }
            CursorTarget::Include(_) | CursorTarget::Word => return None,
        };
        let name = str::from_utf8(&self.text[bytes.clone()]).ok()?.to_owned();
        let start = model.location(FileRange { file: *self.inclusions.first()?, bytes })?;
        Some(Entity { name, scope, kind, record, known_locations: FxHashSet::from_iter([start.clone()]), start })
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
        if self.scope == Scope::Macro {
            let found = self.macro_occurrences(model);
            self.known_locations.extend(found.iter().map(|occurrence| occurrence.location.clone()));
            return found;
        }
        let mut found = Vec::new();
        for reference in self.references(model).0 {
            let Some(location) = model.location_of(reference) else { continue };
            // In another function, a macro's body names that function's own variable.
            if self.is_shared() || !reference.span.start.is_expanded() {
                self.known_locations.insert(location.clone());
            }
            found.push(Occurrence { location, is_declaration: reference.is_declaration });
        }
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
    fn homonyms<'a>(&self, model: &'a SemanticModel) -> impl Iterator<Item = &'a Reference> + use<'a> {
        let name = model.cx.names.find(self.name.as_bytes());
        model.index.references.iter().filter(move |reference| Some(reference.name) == name)
    }

    /// The references to the entity, and then the others with its name.
    pub(super) fn references<'a>(&self, model: &'a SemanticModel) -> (Vec<&'a Reference>, Vec<&'a Reference>) {
        let homonyms: Vec<_> = self.homonyms(model).collect();
        let is_known = |reference: &Reference| match self.scope {
            Scope::Macro => false,
            Scope::BuiltIn if reference.origin == SourceLoc::default() => true,
            _ => model.location_of(reference).is_some_and(|location| self.known_locations.contains(&location)),
        };
        let identities: FxHashSet<_> = homonyms.iter().filter(|it| is_known(it)).map(|it| identity(it)).collect();
        homonyms.into_iter().partition(|reference| identities.contains(&identity(reference)))
    }

    fn macro_occurrences(&self, model: &SemanticModel) -> Vec<Occurrence> {
        let others: FxHashSet<_> = self.homonyms(model).filter_map(|it| model.location_of(it)).collect();
        let mut found = Vec::new();
        for source in model.sources().iter().filter(|source| contains_word(&source.text, &self.name)) {
            let tokens = tokens(&source.text);
            for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.is(&self.name)) {
                let is_declaration =
                    token.directive.is_some_and(|hash| index == hash + 2 && tokens[hash + 1].is("define"));
                let location = written_at(source, token.bytes()).filter(|it| it.bytes.len() == self.name.len());
                found.extend(
                    location.filter(|it| !others.contains(it)).map(|location| Occurrence { location, is_declaration }),
                );
            }
        }
        let is_known = found.iter().any(|occurrence| self.known_locations.contains(&occurrence.location));
        if is_known { found } else { Vec::new() }
    }
}
