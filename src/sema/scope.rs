//! Nested scopes. Each name points at its innermost binding, and each binding at the one that it hides.

use crate::base::{Arena, Symbol, SymbolMap, id};
use crate::hir::{Bits, FunctionId, GlobalId, LocalId};
use crate::source::Span;
use crate::types::Type;

id! {
    struct BindingId;
}

/// What an ordinary identifier is declared as.
#[derive(Clone, Copy, Debug)]
pub(super) enum Entity {
    /// A variable, and how many frames lie outside the one that owns it.
    Local(LocalId, u32),
    Global(GlobalId),
    /// With `overloadable`, the other functions of the name come with it.
    Function(FunctionId),
    Typedef(Type),
    Enumerator(Type, Bits),
    /// A declaration that has drawn an error.
    Invalid,
}

#[derive(Clone, Copy)]
pub(super) struct Binding<T> {
    pub name: Symbol,
    pub meaning: T,
    pub span: Span,
    depth: u32,
    hidden: Option<BindingId>,
}

#[derive(Clone)]
pub(super) struct Scopes<T> {
    innermost: SymbolMap<Option<BindingId>>,
    bindings: Arena<BindingId, Binding<T>>,
    depth: u32,
}

impl<T> Default for Scopes<T> {
    fn default() -> Self {
        Self { innermost: SymbolMap::default(), bindings: Arena::default(), depth: 0 }
    }
}

impl<T: Copy> Scopes<T> {
    /// Zero at program scope.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    pub fn open(&mut self) {
        self.depth += 1;
    }

    pub fn close(&mut self) {
        while let Some(&binding) = self.bindings.values().last().filter(|binding| binding.depth == self.depth) {
            self.innermost.set(binding.name, binding.hidden);
            self.bindings.truncate(self.bindings.len() - 1);
        }
        self.depth -= 1;
    }

    pub fn bind(&mut self, name: Symbol, meaning: T, span: Span) {
        let hidden = self.innermost.set(name, Some(self.bindings.next_id()));
        self.bindings.push(Binding { name, meaning, span, depth: self.depth, hidden });
    }

    /// Changes what the innermost binding of `name` means.
    pub fn amend(&mut self, name: Symbol, meaning: T) {
        if let Some(id) = self.innermost.get(name) {
            self.bindings[id].meaning = meaning;
        }
    }

    #[inline]
    pub fn find(&self, name: Symbol) -> Option<&Binding<T>> {
        self.innermost.get(name).map(|id| &self.bindings[id])
    }

    /// The binding of `name` in the innermost scope.
    pub fn find_here(&self, name: Symbol) -> Option<Binding<T>> {
        self.find(name).filter(|binding| binding.depth == self.depth).copied()
    }

    /// All bindings in open scopes, innermost first.
    pub fn iter(&self) -> impl Iterator<Item = &Binding<T>> {
        self.bindings.values().iter().rev()
    }

    /// The bindings of the innermost scope, last first.
    pub fn iter_here(&self) -> impl Iterator<Item = &Binding<T>> {
        self.iter().take_while(|binding| binding.depth == self.depth)
    }
}

impl super::Sema<'_> {
    pub(super) fn in_scope<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        self.tables.names.open();
        self.tables.tags.open();
        let result = work(self);
        self.tables.tags.close();
        self.tables.names.close();
        self.note_scope_end();
        result
    }

    pub(super) fn bind(&mut self, name: Symbol, meaning: Entity, span: Span) {
        self.tables.names.bind(name, meaning, span);
        self.note_name(name, span);
    }

    pub(super) fn at_program_scope(&self) -> bool {
        self.tables.names.depth() == 0
    }
}
