//! The functions and variables with linkage (C99 6.2.2), whichever scope declares them.

use indexmap::map::Entry;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::{OrderedMap, Symbol};
use crate::hir::{Function, FunctionFlags, FunctionId, GlobalId, TranslationUnit};
use crate::types::{Kind, SignatureId, Type, Types};

#[derive(Clone, Default)]
pub struct LinkedNames {
    pub variables: FxHashMap<Symbol, GlobalId>,
    /// The functions that are not `overloadable`. A name has one at most.
    functions: FxHashMap<Symbol, FunctionId>,
    /// For each name with an `overloadable` function, all its functions.
    overload_sets: FxHashMap<Symbol, OverloadSet>,
}

impl LinkedNames {
    /// The function that `new` redeclares. If there is none, `new` is recorded as the next function of `unit`.
    pub fn find_or_add_function(&mut self, new: &Function, unit: &TranslationUnit) -> Option<FunctionId> {
        let (id, plain) = (unit.functions.next_id(), self.functions.get(&new.name).copied());
        if new.flags.contains(FunctionFlags::OVERLOADABLE) {
            let set = self.overload_sets.entry(new.name).or_default();
            if let Some(plain) = plain {
                set.find_or_add(plain, unit.functions[plain].signature, &unit.types);
            }
            return set.find_or_add(id, new.signature, &unit.types);
        }
        let previous =
            plain.or_else(|| self.overload_sets.get_mut(&new.name)?.find_or_add(id, new.signature, &unit.types));
        if previous.is_none() {
            self.functions.insert(new.name, id);
        }
        previous
    }

    pub fn any_function(&self, name: Symbol) -> Option<FunctionId> {
        self.functions.get(&name).copied().or_else(|| self.overload_set(name)?.iter().next())
    }

    pub fn overload_set(&self, name: Symbol) -> Option<&OverloadSet> {
        self.overload_sets.get(&name)
    }
}

/// The functions of one name, indexed so that neither a declaration nor a valid call has to visit them all.
#[derive(Clone, Default)]
pub struct OverloadSet {
    /// By canonical parameter types and whether `...` follows them, in order of declaration.
    by_parameters: OrderedMap<(SmallVec<[Type; 4]>, bool), FunctionId>,
    /// By the position of a parameter and its [`discriminator`].
    by_discriminator: FxHashMap<(usize, Option<Discriminator>), Vec<FunctionId>>,
}

impl OverloadSet {
    fn find_or_add(&mut self, id: FunctionId, signature: SignatureId, types: &Types) -> Option<FunctionId> {
        let signature = types.signature(signature);
        let parameters = signature.parameters.iter().map(|&ty| types.canonical_unqualified(ty)).collect();
        match self.by_parameters.entry((parameters, signature.is_variadic)) {
            Entry::Occupied(previous) => return Some(*previous.get()),
            Entry::Vacant(entry) => entry.insert(id),
        };
        for (position, &ty) in signature.parameters.iter().enumerate() {
            self.by_discriminator.entry((position, discriminator(ty, types))).or_default().push(id);
        }
        None
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = FunctionId> {
        self.by_parameters.values().copied()
    }

    /// The function whose parameters have exactly these canonical, unqualified types.
    pub fn exact_match(&self, arguments: impl Iterator<Item = Type>) -> Option<FunctionId> {
        self.by_parameters.get(&(arguments.collect(), false)).copied()
    }

    /// A subset with every function that takes these arguments without an incompatible pointer conversion, if some
    /// argument narrows the choice.
    pub fn narrowed(&self, arguments: impl Iterator<Item = Type>, types: &Types) -> Option<Vec<FunctionId>> {
        let bucket = |key| self.by_discriminator.get(&key).map_or(&[][..], Vec::as_slice);
        let choices = arguments.enumerate().filter_map(|(position, ty)| {
            let exact = bucket((position, Some(discriminator(ty, types)?)));
            Some([exact, bucket((position, None))])
        });
        choices.min_by_key(|[exact, others]| exact.len() + others.len()).map(|buckets| buckets.concat())
    }
}

/// A part of a type that no valid implicit conversion changes into another one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Discriminator {
    Type(Type),
    ArrayLength(u32),
}

/// Looks at what is behind all levels of pointers.
fn discriminator(ty: Type, types: &Types) -> Option<Discriminator> {
    let base = std::iter::successors(Some(ty), |&ty| types.pointee(ty)).last()?;
    match types.kind(base) {
        // Enums convert to each other, but pointers to them do not.
        Kind::Enum(_) if base == ty => None,
        Kind::Record(_) | Kind::Vector(..) | Kind::Enum(_) => {
            Some(Discriminator::Type(types.canonical_unqualified(base)))
        }
        Kind::Array(_, length) => length.map(Discriminator::ArrayLength),
        _ => None,
    }
}
