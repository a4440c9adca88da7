//! Renaming.
//!
//! The occurrences are [collected](Rename::collect) from each translation unit, and the units are then
//! [verified](Rename::verify) with the edits made.
//!
//! A token that no unit compiles is renamed too, and its edit needs the user's confirmation. If the name could denote
//! something else there, the token's branch is [activated](activate) to find out.

mod verify;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::references::{Entity, Scope};
use super::tokens::{Token, contains_word, directive, find_words, tokens, words};
use super::{PathRange, SemanticModel, activate, literal_offsets, written_at};
use crate::base::{Interner, OrderedSet, Symbol};
use crate::driver::Source;
use crate::hir::{Function, FunctionFlags};
use crate::lex::{TokenKind, single_token};
use crate::sema::index::{Reference, Referent};
use crate::source::{Span, is_file, without_dots};
use crate::{builtins, syntax};

#[derive(Debug)]
pub struct RenameError {
    pub reason: String,
    pub location: Option<PathRange>,
}

fn fail<T>(reason: String, location: Option<PathRange>) -> Result<T, RenameError> {
    Err(RenameError { reason, location })
}

pub struct Rename {
    pub entity: Entity,
    pub new_name: String,
    /// Whether the old or the new name may denote something else too.
    pub is_ambiguous: bool,
    pub is_kernel: bool,
    /// Whether a kernel that is not the entity has the old name.
    pub has_other_kernel: bool,
    /// Whether it is a kernel's parameter to which a stated launch gives a value.
    pub is_in_launch: bool,
    /// The tokens that may name the entity, by file and offset.
    tokens: BTreeMap<PathBuf, BTreeMap<usize, Meaning>>,
    /// The files that have been searched for such tokens, and the strings with the offsets of their literals.
    searched: FxHashSet<(Arc<Path>, Vec<usize>)>,
    declarations: OrderedSet<PathRange>,
    /// For an entity of a function, that function's extent with the offset of the declaration.
    functions: OrderedSet<(PathRange, usize)>,
}

/// What a rename keeps of a translation unit.
pub struct UnitSummary {
    /// The files and strings that it has read.
    pub sources: Vec<Source>,
    pub has_entity: bool,
    /// Where the name denotes something else.
    others: Vec<PathRange>,
    is_alpha_conversion: bool,
}

/// What a token denotes.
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
        let mut definitions = model.macro_definitions(&self.name);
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
        Ok(Self {
            is_ambiguous: entity.is_member() || !entity.is_shared(),
            entity,
            new_name,
            is_kernel: false,
            has_other_kernel: false,
            is_in_launch: false,
            tokens: BTreeMap::new(),
            searched: FxHashSet::default(),
            declarations: OrderedSet::default(),
            functions: OrderedSet::default(),
        })
    }

    /// Collects the occurrences in one unit.
    pub fn collect(&mut self, model: &SemanticModel) -> Result<UnitSummary, RenameError> {
        self.resolve(model, Meaning::Entity)
    }

    /// Like [`Rename::collect`], for a unit with activated branches.
    pub fn collect_activated(&mut self, model: &SemanticModel) -> Result<UnitSummary, RenameError> {
        self.entity.adopt_alternative_declarations(model);
        self.resolve(model, Meaning::InactiveEntity)
    }

    /// Gives `meaning` to the entity's tokens, and marks those that `model` resolves to something else.
    fn resolve(&mut self, model: &SemanticModel, meaning: Meaning) -> Result<UnitSummary, RenameError> {
        let (found, sources) = (self.entity.occurrences(model), model.sources());
        let ((own, homonyms), has_entity) = (self.entity.references(model), !found.is_empty());
        if has_entity {
            self.entity.check_renamable(model)?;
            if self.entity.scope == Scope::Macro {
                model.check_macro_uses(&self.entity.name)?;
            }
        }
        for reference in &own {
            model.check_written(reference.name, reference.span)?;
            if reference.is_declaration && !self.entity.is_shared() {
                self.add_function(model, reference, &sources);
            }
        }
        for occurrence in found {
            let known = self.token(&occurrence.location, meaning);
            *known = if *known == Meaning::Entity { *known } else { meaning };
            self.declarations.extend(occurrence.is_declaration.then_some(occurrence.location));
        }
        let mut others = Vec::new();
        for (reference, location) in homonyms.iter().filter_map(|&it| Some((it, model.location_of(it)?))) {
            // Here an inactive `#include` may be what declares it.
            if has_entity || reference.referent != Referent::Undeclared {
                if let known @ Meaning::Unknown { .. } = self.token(&location, Meaning::Other) {
                    *known = Meaning::Other;
                }
                self.is_ambiguous = true;
            }
            others.push(location);
        }
        self.is_kernel |= own.iter().any(|reference| model.names_kernel(reference));
        self.is_in_launch |= own.iter().any(|reference| model.is_in_launch(reference));
        self.has_other_kernel |= homonyms.iter().any(|reference| model.names_kernel(reference));
        self.is_ambiguous |= model.cx.names.find(self.new_name.as_bytes()).is_some();
        Ok(UnitSummary { sources, has_entity, others, is_alpha_conversion: self.is_alpha_conversion(model) })
    }

    /// The meaning of a token, which is `default` if the token is new.
    fn token(&mut self, at: &PathRange, default: Meaning) -> &mut Meaning {
        self.tokens.entry(at.path.clone()).or_default().entry(at.bytes.start).or_insert(default)
    }

    fn meaning(&self, at: &PathRange) -> Option<Meaning> {
        self.tokens.get(&at.path)?.get(&at.bytes.start).copied()
    }

    /// Records the function that holds `declaration`. Where its inactive branches use a macro that may name the entity,
    /// they are to be activated.
    fn add_function(&mut self, model: &SemanticModel, declaration: &Reference, sources: &[Source]) {
        let Some(at) = model.locate(declaration.span) else { return };
        let extent = function_extent(model, &at);
        if !self.functions.insert((PathRange { bytes: extent.clone(), ..at.clone() }, at.bytes.start)) {
            return;
        }
        self.searched.clear();
        for source in sources.iter().filter(|source| paths_of(source).contains(&at.path)) {
            let is_inside = |bytes| written_at(source, bytes).is_some_and(|it| extent.contains(&it.bytes.start));
            let mut inactive = model.view(source).inactive();
            inactive.retain(|bytes| is_inside(bytes.clone()));
            let macros = if inactive.is_empty() { OrderedSet::default() } else { model.macros_with(&self.entity.name) };
            for (bytes, name) in inactive.iter().flat_map(|bytes| macros.iter().map(move |name| (bytes, name))) {
                let starts = find_words(&source.text[bytes.clone()], name).map(|offset| bytes.start + offset);
                for location in starts.filter_map(|start| written_at(source, start..start + name.len())) {
                    self.token(&location, Meaning::Unknown { is_plausible: false, was_activated: false });
                }
            }
        }
    }

    /// Records the unresolved tokens of a unit, if it may see the entity under some macros. `skipped` are the files that
    /// only its inactive branches include.
    pub fn search(&mut self, unit: &UnitSummary, skipped: &[Source]) {
        let sources = unit.sources.iter().chain(skipped);
        let declares = |source: &Source| {
            let paths = paths_of(source);
            self.declarations.iter().any(|declaration| paths.contains(&declaration.path))
                && self.old_names(source).any(|(_, location)| self.declarations.contains(&location))
        };
        if unit.has_entity || sources.clone().any(declares) {
            sources.for_each(|source| self.search_source(source));
        }
    }

    fn search_source(&mut self, source: &Source) {
        if !self.searched.insert((source.path.clone(), literal_offsets(source))) {
            return;
        }
        self.is_ambiguous = self.is_ambiguous || contains_word(&source.text, &self.new_name);
        let is_new = |at: &PathRange| self.meaning(at).is_none() && self.follows_declaration(at).is_some();
        let new: Vec<_> = self.old_names(source).filter(|(_, location)| is_new(location)).collect();
        let tokens = if new.is_empty() { Vec::new() } else { tokens(&source.text) };
        let is_macro = self.entity.scope == Scope::Macro;
        for (offset, location) in new {
            let index = tokens.binary_search_by_key(&offset, |token| token.start).ok();
            let Some(index) = index.filter(|&index| tokens[index].is(&self.entity.name)) else { continue };
            if is_macro || can_name_entity(&tokens, index) {
                let is_member = tokens[..index].last().is_some_and(|before| before.is(".") || before.is("->"));
                let is_plausible = is_macro
                    || is_member == self.entity.is_member() && self.follows_declaration(&location) == Some(true);
                self.is_ambiguous |= is_member;
                self.token(&location, Meaning::Unknown { is_plausible, was_activated: is_macro });
            }
        }
    }

    /// `None` outside the entity's function, if it has one.
    fn follows_declaration(&self, at: &PathRange) -> Option<bool> {
        let around = self.functions.iter().filter(|(it, _)| it.path == at.path && it.bytes.contains(&at.bytes.start));
        if self.entity.is_shared() { Some(true) } else { around.map(|&(_, start)| start <= at.bytes.start).max() }
    }

    /// The offset of each word of `source` that is spelled like the entity, and where it is written.
    fn old_names<'a>(&'a self, source: &'a Source) -> impl Iterator<Item = (usize, PathRange)> {
        let length = self.entity.name.len();
        let located = move |offset| Some((offset, written_at(source, offset..offset + length)?));
        find_words(&source.text, &self.entity.name).filter_map(located).filter(move |(_, it)| it.bytes.len() == length)
    }

    /// Whether some unresolved token of `unit` calls for [`Rename::activate_branches`].
    pub fn needs_activation(&self, unit: &UnitSummary) -> bool {
        self.is_ambiguous && unit.sources.iter().any(|source| !self.awaiting_activation(source).is_empty())
    }

    /// The offsets of such tokens in `source`, in order, and where they are written.
    fn awaiting_activation(&self, source: &Source) -> Vec<(usize, PathRange)> {
        let offsets: Vec<_> = match source.origin {
            Some(_) => tokens(&source.text).iter().map(|token| token.start).collect(),
            None => {
                self.tokens.get(&without_dots(&source.path)).into_iter().flat_map(BTreeMap::keys).copied().collect()
            }
        };
        let located = offsets.into_iter().filter_map(|offset| Some((offset, written_at(source, offset..offset + 1)?)));
        located
            .filter(|(_, at)| matches!(self.meaning(at), Some(Meaning::Unknown { was_activated: false, .. })))
            .collect()
    }

    /// The sources of `model` in which the branches around some unresolved tokens are active. Pass their model to
    /// [`Rename::collect_activated`], and repeat until there are none.
    pub fn activate_branches(&mut self, model: &SemanticModel) -> Vec<Source> {
        let activate_in = |source: Source| {
            let awaiting = Some(self.awaiting_activation(&source)).filter(|tokens| !tokens.is_empty())?;
            let offsets: Vec<_> = awaiting.iter().map(|&(offset, _)| offset).collect();
            let text = activate(&source.text, &model.view(&source).inactive(), &offsets);
            // The first token counts even if it is blanked, so that every round makes progress.
            for (offset, location) in awaiting {
                if let Meaning::Unknown { was_activated, .. } = self.token(&location, Meaning::Other) {
                    *was_activated = offset == offsets[0] || text[offset] != b' ';
                }
            }
            Some(Source { text, ..source })
        };
        model.sources().into_iter().filter_map(activate_in).collect()
    }

    /// By file, and in source order.
    pub fn edits(&self) -> impl Iterator<Item = RenameEdit<'_>> {
        let tokens = self.tokens.iter().flat_map(|(path, tokens)| tokens.iter().map(move |token| (path, token)));
        tokens.filter(|(_, (_, meaning))| meaning.is_edited()).map(|(path, (&start, &meaning))| RenameEdit {
            path,
            bytes: start..start + self.entity.name.len(),
            needs_confirmation: meaning != Meaning::Entity,
        })
    }

    fn is_edited(&self, at: &PathRange) -> bool {
        self.meaning(at).is_some_and(Meaning::is_edited)
    }

    /// Whether a file that `source` is written in has edits.
    pub fn may_edit(&self, source: &Source) -> bool {
        paths_of(source)
            .iter()
            .filter_map(|path| self.tokens.get(path))
            .flat_map(BTreeMap::values)
            .any(|it| it.is_edited())
    }

    /// The offsets at which a file has the old name, outside of all that is known to be OpenCL C with that name.
    pub fn unseen_names<'a>(&'a self, file: &'a Source) -> impl Iterator<Item = usize> {
        self.old_names(file).filter(|(_, location)| self.meaning(location).is_none()).map(|(offset, _)| offset)
    }

    /// `source` after the edits. A string keeps its origin, so the locations in the result mean nothing.
    pub fn apply(&self, source: &Source) -> Source {
        let (mut renamed, mut done) = (Vec::new(), 0);
        for (offset, _) in self.old_names(source).filter(|(_, location)| self.is_edited(location)) {
            renamed.extend_from_slice(&source.text[done..offset]);
            renamed.extend(self.new_name.as_bytes());
            done = offset + self.entity.name.len();
        }
        renamed.extend_from_slice(&source.text[done..]);
        Source { text: renamed.into(), ..source.clone() }
    }
}

impl Meaning {
    fn is_edited(self) -> bool {
        matches!(self, Self::Entity | Self::InactiveEntity | Self::Unknown { is_plausible: true, .. })
    }
}

impl SemanticModel {
    /// Fails unless an edit can replace the name at `span`.
    fn check_written(&self, name: Symbol, span: Span) -> Result<(), RenameError> {
        let name = &self.cx.names[name];
        let spelling = self.spelling(span).filter(|range| self.bytes(range) == name.as_bytes());
        let reason = match spelling.map(|range| self.cx.sources.as_written(range)) {
            None => "is formed by token pasting or a line splice",
            Some(range) if !is_file(&self.cx.sources[range.file].path) => "also stands in a `-D` option or a prelude",
            Some(range) if self.bytes(&range) != name.as_bytes() => "is put together by the host code",
            Some(_) => return Ok(()),
        };
        fail(format!("`{name}` {reason}"), self.locate(span))
    }

    fn check_macro_uses(&self, name: &str) -> Result<(), RenameError> {
        let definitions: FxHashSet<_> = self.macro_definitions(name).map(|it| it.name_span).collect();
        let Some(name) = self.cx.names.find(name.as_bytes()) else { return Ok(()) };
        let mut uses = self.record.uses.iter().filter(|used| definitions.contains(&used.definition));
        uses.try_for_each(|used| self.check_written(name, used.span))
    }

    fn names_kernel(&self, reference: &Reference) -> bool {
        let Referent::Function(id) = reference.referent else { return false };
        self.unit.functions[id].flags.contains(FunctionFlags::KERNEL)
    }

    /// Whether `reference` declares a kernel's parameter that one of its launches names.
    fn is_in_launch(&self, reference: &Reference) -> bool {
        let (name, launches) = (&self.cx.names[reference.name], &self.options.launches);
        let has_it = |kernel: &Function| {
            let mut parameters = kernel.body.iter().flat_map(|body| body.parameters.iter().map(|&id| body.locals[id]));
            let mut launches = launches.get(&self.cx.names[kernel.name]).into_iter().flatten();
            parameters.any(|parameter| parameter.span == reference.span)
                && launches.any(|launch| launch.arguments.contains_key(name) || launch.local_sizes.contains_key(name))
        };
        reference.is_declaration && self.unit.kernels().any(|id| has_it(&self.unit.functions[id]))
    }

    /// The macros whose definitions have `word`, directly or through other macros.
    fn macros_with(&self, word: &str) -> OrderedSet<&str> {
        let mut users = FxHashMap::<&[u8], Vec<&str>>::default();
        for definition in self.record.definitions.iter() {
            let text = self.spelling(definition.span).map_or(&[][..], |range| self.bytes(&range));
            words(text).for_each(|word| users.entry(word).or_default().push(&self.cx.names[definition.name]));
        }
        let (mut found, mut pending) = (OrderedSet::default(), vec![word]);
        while let Some(name) = pending.pop() {
            for &user in users.get(name.as_bytes()).into_iter().flatten() {
                pending.extend(found.insert(user).then_some(user));
            }
        }
        found
    }
}

/// The files that `source` is written in.
fn paths_of(source: &Source) -> Vec<PathBuf> {
    match &source.origin {
        Some(origin) => origin.files.iter().map(|file| without_dots(&file.path)).collect(),
        None => vec![without_dots(&source.path)],
    }
}

/// From the end of the previous function body in the file to the end of the one at or after `location`.
fn function_extent(model: &SemanticModel, location: &PathRange) -> Range<usize> {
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
