//! The places that name one thing, in any number of units.
//!
//! Units share no ids, so a [`Subject`] is known by where it is declared. A macro is known by its name alone, and is
//! searched for in the text, which finds it in inactive branches and in the bodies of other macros too.

use rustc_hash::FxHashSet;

use super::target::Target;
use super::tokens::{Token, spells, tokens};
use super::{Analysis, Location, View};
use crate::hir::GlobalId;
use crate::sema::index::{Reference, Referent};
use crate::source::{File, Pos, without_dots};

#[derive(Clone, Debug)]
pub struct Subject {
    pub name: String,
    /// Where it was asked about.
    pub place: Location,
    pub(super) nature: Nature,
    /// Places that are known to name it.
    seeds: FxHashSet<Location>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Nature {
    Macro,
    /// It is declared in a function.
    Local,
    /// Other files may name it.
    Shared,
    BuiltIn,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Occurrence {
    pub location: Location,
    pub is_declaration: bool,
    /// False if a macro puts the name together. The location is then that of the macro's use.
    pub is_written: bool,
}

/// What the mentions of one name have in common if they refer to one thing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity {
    /// All prototypes and overloads.
    Function,
    Global(GlobalId),
    DeclaredAt(Pos),
}

fn identity(reference: &Reference) -> Identity {
    match reference.referent {
        Referent::Function(_) => Identity::Function,
        Referent::Global(id) => Identity::Global(id),
        _ => Identity::DeclaredAt(reference.origin),
    }
}

impl View<'_> {
    pub fn subject(&self, offset: usize) -> Option<Subject> {
        let (target, bytes) = self.target(offset)?;
        let nature = match target {
            Target::Macro(_) => Nature::Macro,
            Target::Name(reference) if reference.origin == Pos::default() => Nature::BuiltIn,
            Target::Name(Reference {
                referent: Referent::Local(_) | Referent::Parameter(_) | Referent::Label, ..
            }) => Nature::Local,
            Target::Name(_) => Nature::Shared,
            Target::Include(_) | Target::Word => return None,
        };
        let name = str::from_utf8(&self.text[bytes.clone()]).ok()?.to_owned();
        let place = Location { path: without_dots(&self.analysis.cx.sources[*self.inclusions.first()?].path), bytes };
        Some(Subject { name, nature, seeds: FxHashSet::from_iter([place.clone()]), place })
    }
}

impl Subject {
    /// Whether units that do not read its file can name it.
    pub fn is_shared(&self) -> bool {
        self.nature != Nature::Local
    }

    /// Also learns the declarations that it finds, by which other units may know the subject.
    pub fn occurrences(&mut self, analysis: &Analysis) -> Vec<Occurrence> {
        let found = if self.nature == Nature::Macro { self.as_macro(analysis) } else { self.as_name(analysis) };
        self.seeds.extend(found.iter().filter(|it| it.is_declaration).map(|it| it.location.clone()));
        found
    }

    pub(super) fn namesakes<'a>(&self, analysis: &'a Analysis) -> impl Iterator<Item = &'a Reference> + use<'a> {
        let name = analysis.cx.names.find(self.name.as_bytes());
        analysis.index.references.iter().filter(move |reference| Some(reference.name) == name)
    }

    fn as_name(&self, analysis: &Analysis) -> Vec<Occurrence> {
        let placed: Vec<_> = self.namesakes(analysis).filter_map(|it| Some((it, analysis.place_of(it)?))).collect();
        let is_seed = |(reference, place): &&(&Reference, Location)| {
            self.seeds.contains(place) || self.nature == Nature::BuiltIn && reference.origin == Pos::default()
        };
        let identities: FxHashSet<_> =
            placed.iter().filter(is_seed).map(|(reference, _)| identity(reference)).collect();
        let found = placed.into_iter().filter(|(reference, _)| identities.contains(&identity(reference)));
        let occurrence = |(reference, location): (&Reference, _)| Occurrence {
            location,
            is_declaration: reference.is_declaration,
            is_written: analysis.spelling_of(reference).and_then(|range| analysis.location(range)).is_some(),
        };
        found.map(occurrence).collect()
    }

    fn as_macro(&self, analysis: &Analysis) -> Vec<Occurrence> {
        let others: FxHashSet<_> = self.namesakes(analysis).filter_map(|it| analysis.place_of(it)).collect();
        let mut found = Vec::new();
        self.visit_tokens(analysis, |location, tokens, index| {
            let is_declaration =
                tokens[index].directive.is_some_and(|hash| index == hash + 2 && tokens[hash + 1].is("define"));
            if !others.contains(&location) {
                found.push(Occurrence { location, is_declaration, is_written: true });
            }
        });
        let is_known = found.iter().any(|occurrence| self.seeds.contains(&occurrence.location));
        if is_known { found } else { Vec::new() }
    }

    /// Visits each token that is spelt like the name, with the tokens of its file and its index among them.
    pub(super) fn visit_tokens(&self, analysis: &Analysis, mut visit: impl FnMut(Location, &[Token], usize)) {
        let mut seen = FxHashSet::default();
        for File { path, text, .. } in analysis.files() {
            let path = without_dots(path);
            if seen.insert(path.clone()) && spells(text, &self.name) {
                let tokens = tokens(text);
                for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.is(&self.name)) {
                    visit(Location { path: path.clone(), bytes: token.bytes() }, &tokens, index);
                }
            }
        }
    }
}
