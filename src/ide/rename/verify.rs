//! Whether a translation unit means the same after a rename.
//!
//! The rules of scope and of macro expansion are not repeated here. The unit is checked again with the edits made, and
//! must have the same bindings, the same macro expansions and the same strings.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Meaning, Rename, RenameError, UnitSummary, fail};
use crate::ide::references::Scope;
use crate::ide::{SemanticModel, catalog};
use crate::sema::index::{Reference, Referent};
use crate::source::SourceLoc;

impl Rename {
    /// Whether the unit has never met the new name, and neither the preprocessor nor the language gives either name a
    /// meaning. Replacing all references to the entity, and no other, then changes no binding (alpha conversion).
    pub(super) fn is_alpha_conversion(&self, model: &SemanticModel) -> bool {
        let (names, record) = (&model.cx.names, &model.record);
        let is_special = |name: &str| {
            name.starts_with('_')
                || ["main", "defined"].contains(&name)
                || catalog::kind(name).is_some()
                || model.options.predefined_macro(name).is_some()
        };
        let is_preprocessed =
            |old| record.operands.contains(&old) || record.definitions.iter().any(|definition| definition.name == old);
        self.entity.scope == Scope::Program
            && !is_special(&self.entity.name)
            && !is_special(&self.new_name)
            && names.find(self.new_name.as_bytes()).is_none()
            && !names.find(self.entity.name.as_bytes()).is_some_and(is_preprocessed)
    }

    /// A test of whether the edits may change a unit's meaning. If not, it needs no [verification](Rename::verify).
    pub fn affects(&self) -> impl Fn(&UnitSummary) -> bool {
        let is_left = |meaning: &Meaning| matches!(meaning, Meaning::Unknown { is_plausible: false, .. });
        let leaves_unknown_token = self.tokens.values().flat_map(|tokens| tokens.values()).any(is_left);
        move |unit| {
            unit.sources.iter().any(|source| self.may_edit(source))
                && (!unit.is_alpha_conversion
                    || leaves_unknown_token
                    || unit.others.iter().any(|it| self.is_edited(it)))
        }
    }

    /// Fails unless one unit means the same before and after the edits.
    pub fn verify(&self, before: &SemanticModel, after: &SemanticModel) -> Result<(), RenameError> {
        let (old, new) = (&self.entity.name, &self.new_name);
        if let Some(taken) = before.macro_definitions(new).next() {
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
