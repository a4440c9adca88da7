//! The built-in types, constants and functions (OpenCL C 6.3 and 6.15), which lie outside program scope.
//!
//! A name is looked up here only if no declaration has it, and its overloads are expanded on its first use.

use std::str::FromStr;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::expression::CompilerBuiltin;
use crate::base::{Interner, Symbol};
use crate::builtins::{self, Entry, Library, Overload};
use crate::hir::{Builtin, BuiltinId, FunctionFlags, Intrinsic, TranslationUnit};
use crate::options::Options;
use crate::types::{Signature, Types};

/// What an undeclared name may denote.
#[derive(Clone, Copy)]
pub enum Predefined {
    Library(Entry),
    Intrinsic(Intrinsic),
    Compiler(CompilerBuiltin),
}

#[derive(Clone, Default)]
pub struct Builtins {
    pub library: Library,
    by_name: FxHashMap<Symbol, Option<Predefined>>,
    overloads: FxHashMap<builtins::Function, Arc<[Overload]>>,
    /// By name and the index of the overload.
    declared: FxHashMap<(Symbol, usize), BuiltinId>,
}

impl Builtins {
    pub fn lookup(&mut self, name: Symbol, names: &Interner) -> Option<Predefined> {
        *self.by_name.entry(name).or_insert_with(|| {
            let name = &names[name];
            builtins::find(name)
                .map(Predefined::Library)
                .or_else(|| Intrinsic::from_str(name).ok().map(Predefined::Intrinsic))
                .or_else(|| CompilerBuiltin::named(name).map(Predefined::Compiler))
        })
    }

    /// All overloads of `function`, those that the options disable included.
    pub fn overloads(
        &mut self,
        function: builtins::Function,
        options: &Options,
        types: &mut Types,
        names: &mut Interner,
    ) -> Arc<[Overload]> {
        let expand = || self.library.overloads(function, options, types, names).into();
        self.overloads.entry(function).or_insert_with(expand).clone()
    }

    /// Adds the overload at `index` of [`Self::overloads`] to `unit`, unless it is there already.
    pub fn declare(
        &mut self,
        name: Symbol,
        function: builtins::Function,
        index: usize,
        unit: &mut TranslationUnit,
    ) -> BuiltinId {
        *self.declared.entry((name, index)).or_insert_with(|| {
            let overload = &self.overloads[&function][index];
            let signature =
                Signature { result: overload.result, parameters: overload.parameters[..].into(), is_variadic: false };
            let mut flags = FunctionFlags::empty();
            flags.set(FunctionFlags::CONST, function.is_const());
            flags.set(FunctionFlags::PURE, function.is_pure());
            flags.set(FunctionFlags::CONVERGENT, function.is_convergent());
            unit.builtins.push(Builtin {
                name,
                signature: unit.types.intern_signature(signature),
                flags,
                operation: function.operation(),
                attributes: function.attributes(),
                needs: overload.requirement,
            })
        })
    }
}
