//! Renaming.
//!
//! The rules of scope and of macro expansion are not repeated here. Each translation unit is checked again with the
//! edits made, and must come out the same: the same bindings, the same macro expansions and the same strings.
//!
//! A token that no unit compiles is renamed too, and its edit needs the user's confirmation. If the name could denote
//! something else there, the token's branch is [activated](activate) to find out.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::references::{Entity, Occurrence, Scope};
use super::tokens::{Token, contains_word, directive};
use super::{Location, SemanticModel, activate, catalog};
use crate::base::Interner;
use crate::driver::Source;
use crate::lex::{TokenKind, single_token};
use crate::sema::index::{Reference, Referent};
use crate::source::{SourceLoc, Span, without_dots};
use crate::{builtins, syntax};

#[derive(Debug)]
pub struct RenameError {
    pub reason: String,
    pub location: Option<Location>,
}

fn fail<T>(reason: String, location: Option<Location>) -> Result<T, RenameError> {
    Err(RenameError { reason, location })
}

pub struct Rename {
    pub entity: Entity,
    pub new_name: String,
    /// The tokens that are spelled like the entity, by file and offset.
    tokens: BTreeMap<PathBuf, BTreeMap<usize, Meaning>>,
    /// The files that have been searched for such tokens.
    searched: FxHashSet<PathBuf>,
    /// Whether the old or the new name is known to denote something else too.
    is_ambiguous: bool,
}

/// What a token with the entity's name denotes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Entity,
    /// The entity, in a branch that had to be activated.
    InactiveEntity,
    Other,
    /// No model has resolved it. `is_plausible` tells whether the entity could stand at such a position.
    Unknown {
        is_plausible: bool,
        was_activated: bool,
    },
}

pub struct RenameEdit<'a> {
    pub path: &'a Path,
    pub bytes: Range<usize>,
    /// Whether it is in text that no unit compiles.
    pub needs_confirmation: bool,
}

impl Entity {
    /// Fails if no new name could work.
    pub fn check_renamable(&self, model: &SemanticModel) -> Result<(), RenameError> {
        let name = model.cx.names.find(self.name.as_bytes());
        let mut definitions = model.record.definitions.iter().filter(|definition| Some(definition.name) == name);
        match self.scope {
            Scope::BuiltIn => fail(format!("`{}` is not declared in the source", self.name), None),
            Scope::Macro if definitions.any(|definition| model.spelling_location(definition.name_span).is_none()) => {
                fail(format!("`{}` is predefined or is defined by the options", self.name), None)
            }
            _ => Ok(()),
        }
    }
}

impl Rename {
    pub fn new(entity: Entity, new_name: String) -> Result<Self, RenameError> {
        let token = single_token(&new_name, Span::NONE, &mut Interner::default());
        if token.is_none_or(|token| token.kind != TokenKind::Name) {
            return fail(format!("`{new_name}` is not an identifier"), None);
        } else if syntax::keywords().contains(&new_name.as_str()) || builtins::is_type_name(&new_name) {
            return fail(format!("`{new_name}` is a keyword or a built-in type"), None);
        }
        let is_ambiguous = entity.is_member() || !entity.is_shared();
        Ok(Self { entity, new_name, tokens: BTreeMap::new(), searched: FxHashSet::default(), is_ambiguous })
    }

    /// Collects the occurrences in one unit, and tells whether it has any.
    pub fn collect(&mut self, model: &SemanticModel) -> Result<bool, RenameError> {
        let found = self.entity.occurrences(model);
        let Some(first) = found.first() else { return Ok(false) };
        self.entity.check_renamable(model)?;
        if self.entity.scope != Scope::Macro {
            self.collect_tokens(model, &first.location);
        }
        self.resolve(model, found, Meaning::Entity)?;
        Ok(true)
    }

    /// Records the tokens that could name the entity, whose first occurrence is `first`.
    fn collect_tokens(&mut self, model: &SemanticModel, first: &Location) {
        let Self { entity, new_name, tokens: all, searched, is_ambiguous } = self;
        let is_shared = entity.is_shared();
        let range = if is_shared { 0..usize::MAX } else { function_extent(model, first) };
        let is_wanted = |path: &Path| (is_shared || path == first.path) && searched.insert(path.into());
        entity.visit_tokens(model, is_wanted, |Location { path, bytes }, tokens, index| {
            if range.contains(&bytes.start) && can_name_entity(tokens, index) {
                let is_member = tokens[..index].last().is_some_and(|before| before.is(".") || before.is("->"));
                let is_plausible = is_member == entity.is_member() && (is_shared || bytes.start >= first.bytes.start);
                *is_ambiguous |= is_member;
                let unknown = Meaning::Unknown { is_plausible, was_activated: false };
                all.entry(path).or_default().entry(bytes.start).or_insert(unknown);
            }
        });
        *is_ambiguous = *is_ambiguous || model.files().any(|file| contains_word(&file.text, new_name));
    }

    /// Gives `meaning` to the tokens of `found`, and marks those that `model` resolves to something else.
    fn resolve(&mut self, model: &SemanticModel, found: Vec<Occurrence>, meaning: Meaning) -> Result<(), RenameError> {
        for Occurrence { location, is_written, .. } in found {
            if !is_written {
                return fail(format!("`{}` is formed by token pasting", self.entity.name), Some(location));
            }
            let known = self.tokens.entry(location.path).or_default().entry(location.bytes.start).or_insert(meaning);
            if *known != Meaning::Entity {
                *known = meaning;
            }
        }
        for Location { path, bytes } in self.entity.homonyms(model).filter_map(|it| model.location_of(it)) {
            let known = self.tokens.get_mut(&path).and_then(|tokens| tokens.get_mut(&bytes.start));
            if let Some(known @ Meaning::Unknown { .. }) = known {
                (*known, self.is_ambiguous) = (Meaning::Other, true);
            }
        }
        Ok(())
    }

    /// Whether some unresolved token calls for [`Rename::activate_branches`].
    pub fn needs_activation(&self) -> bool {
        self.is_ambiguous && self.tokens.values().flat_map(BTreeMap::values).any(Meaning::awaits_activation)
    }

    /// The files of `model` in which the branches around some unresolved tokens are active. Pass their model to
    /// [`Rename::collect_activated`], and repeat until there are none.
    pub fn activate_branches(&mut self, model: &SemanticModel) -> Vec<Source> {
        let mut activated: Vec<Source> = Vec::new();
        for file in model.files() {
            let source = Source { path: without_dots(&file.path).into(), text: file.text.clone(), origin: None };
            let Some(tokens) = self.tokens.get_mut(&*source.path) else { continue };
            let offsets: Vec<_> = tokens.iter().filter(|(_, it)| it.awaits_activation()).map(|(&at, _)| at).collect();
            if offsets.is_empty() || activated.iter().any(|other| other.path == source.path) {
                continue;
            }
            let text = activate(&source.text, &model.view(&source).inactive(), &offsets);
            // The first token counts even if it is blanked, so that every round makes progress.
            for (&offset, meaning) in tokens.iter_mut() {
                if let Meaning::Unknown { was_activated, .. } = meaning {
                    *was_activated |= offset == offsets[0] || text[offset] != b' ';
                }
            }
            activated.push(Source { text, ..source });
        }
        activated
    }

    pub fn collect_activated(&mut self, model: &SemanticModel) -> Result<(), RenameError> {
        self.entity.adopt_alternative_declarations(model);
        let found = self.entity.occurrences(model);
        self.resolve(model, found, Meaning::InactiveEntity)
    }

    /// The files that may have edits.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.tokens.keys().map(PathBuf::as_path)
    }

    /// The edits of one file, in source order.
    pub fn edits<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = RenameEdit<'a>> {
        self.tokens.get(path).into_iter().flatten().filter_map(move |(&start, meaning)| {
            let needs_confirmation = match meaning {
                Meaning::Entity => false,
                Meaning::InactiveEntity | Meaning::Unknown { is_plausible: true, .. } => true,
                Meaning::Other | Meaning::Unknown { .. } => return None,
            };
            Some(RenameEdit { path, bytes: start..start + self.entity.name.len(), needs_confirmation })
        })
    }

    /// `text` after the edits of `path`. In an activated text, the blanked tokens stay blank.
    pub fn apply(&self, path: &Path, text: &[u8]) -> Vec<u8> {
        let (mut renamed, mut done, old) = (Vec::new(), 0, self.entity.name.as_bytes());
        for RenameEdit { bytes, .. } in self.edits(path).filter(|edit| text.get(edit.bytes.clone()) == Some(old)) {
            renamed.extend(&text[done..bytes.start]);
            renamed.extend(self.new_name.as_bytes());
            done = bytes.end;
        }
        renamed.extend(&text[done..]);
        renamed
    }

    /// Fails unless one unit means the same before and after the edits.
    pub fn verify(&self, before: &SemanticModel, after: &SemanticModel) -> Result<(), RenameError> {
        let (old, new) = (&self.entity.name, &self.new_name);
        let name = before.cx.names.find(new.as_bytes());
        if let Some(taken) = before.record.definitions.iter().find(|definition| Some(definition.name) == name) {
            return fail(format!("`{new}` is a macro"), before.spelling_location(taken.name_span));
        } else if before.options.predefined_macro(new).is_some() {
            return fail(format!("`{new}` is a predefined macro"), None);
        }
        let declares =
            |it: &Reference| matches!(it.referent, Referent::Function(_)) && after.cx.names[it.name] == **new;
        if catalog::kind(new).is_some() && after.index.references.iter().any(declares) {
            return fail(format!("`{new}` is a built-in"), None);
        }
        if !bindings(before).eq(bindings(after)) || after.error_count > before.error_count {
            let same = bindings(before).zip(bindings(after)).take_while(|(old, new)| old == new).count();
            let changed = before.index.references.iter().nth(same);
            let is_in_macro =
                changed.is_some_and(|it| before.cx.names[it.name] == **old && it.span.start.is_expanded());
            let reason = if is_in_macro {
                format!("`{old}` is in a macro, whose other uses would change their meaning")
            } else {
                format!("`{new}` would conflict with another declaration")
            };
            return fail(reason, changed.and_then(|reference| before.location_of(reference)));
        }
        if before.unit.strings.values() != after.unit.strings.values() {
            return fail(format!("a macro converts `{old}` to a string literal, which would change"), None);
        }
        let expansions = |model: &SemanticModel| (model.record.uses.iter().count(), model.cx.sources.skipped.len());
        if expansions(before) != expansions(after) {
            return fail(format!("macros would expand differently with `{new}` in place of `{old}`"), None);
        }
        Ok(())
    }
}

impl Meaning {
    fn awaits_activation(&self) -> bool {
        matches!(self, Self::Unknown { was_activated: false, .. })
    }
}

/// From the end of the previous function body in the file to the end of the one at or after `location`.
fn function_extent(model: &SemanticModel, location: &Location) -> Range<usize> {
    let bodies = model.bodies().filter_map(|body| model.locate(body.span)).filter(|body| body.path == location.path);
    let (before, after): (Vec<_>, _) = bodies.map(|body| body.bytes.end).partition(|&end| end <= location.bytes.start);
    before.into_iter().max().unwrap_or(0)..after.into_iter().min().unwrap_or(location.bytes.end)
}

/// False for a macro's name or parameter, and in the directives that only know of macros.
fn can_name_entity(tokens: &[Token], index: usize) -> bool {
    let Some(hash) = tokens[index].directive else { return true };
    match directive(tokens, hash) {
        [word, name, rest @ ..] if word.is("define") && index > hash + 2 => {
            let has_parameters = rest.first().is_some_and(|next| next.is("(") && next.start == name.end());
            let mut parameters = rest.iter().take_while(|token| has_parameters && !token.is(")"));
            !parameters.any(|parameter| parameter.text == tokens[index].text)
        }
        _ => false,
    }
}

/// For each reference: its kind, the index of the first reference to the same declaration, and whether it is the first
/// with linkage under its name. Two declarations with linkage and one name denote one entity (C99 6.2.2).
fn bindings(model: &SemanticModel) -> impl Iterator<Item = (std::mem::Discriminant<Referent>, Option<usize>, bool)> {
    let (mut first, mut linked) = (FxHashMap::default(), FxHashSet::default());
    model.index.references.iter().enumerate().map(move |(index, &Reference { name, origin, referent, .. })| {
        let declaration = (origin != SourceLoc::default()).then(|| *first.entry((origin, name)).or_insert(index));
        let is_first_linked = matches!(referent, Referent::Function(_) | Referent::Global(_)) && linked.insert(name);
        (std::mem::discriminant(&referent), declaration, is_first_linked)
    })
}
