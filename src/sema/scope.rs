//! Nested scopes (C99 6.2.1). Each name points at its innermost binding, and each binding at the one that it hides.

use crate::base::{Arena, Symbol, SymbolMap, id};
use crate::hir::{Bits, FunctionId, GlobalId, LocalId};
use crate::syntax::ast::Ident;
use crate::types::Type;

id! {
    struct BindingId;
}

/// The name spaces that have block scope (C99 6.2.3). Labels are in the frame, and members in the tag table.
#[derive(Clone, Default)]
pub struct Scopes {
    pub ordinary: NameSpace<Entity>,
    pub tags: NameSpace<Type>,
}

impl Scopes {
    pub fn open(&mut self) {
        self.ordinary.depth += 1;
        self.tags.depth += 1;
    }

    pub fn close(&mut self) {
        self.ordinary.close();
        self.tags.close();
    }

    /// Zero at program scope, which C calls file scope.
    pub fn depth(&self) -> u32 {
        self.ordinary.depth
    }

    pub fn is_program_scope(&self) -> bool {
        self.depth() == 0
    }

    /// What an ordinary identifier denotes here.
    #[inline]
    pub fn lookup(&self, name: Symbol) -> Option<Entity> {
        self.ordinary.find(name).map(|binding| binding.meaning)
    }
}

/// What an ordinary identifier denotes.
#[derive(Clone, Copy, Debug)]
pub enum Entity {
    /// A private variable or a parameter, and how many frames enclose the one that owns it.
    Local(LocalId, u32),
    Global(GlobalId),
    /// It stands for the whole overload set, if the name has one.
    Function(FunctionId),
    Typedef(Type),
    Enumerator(Type, Bits),
    /// A declaration with an error. Its uses are not checked.
    Invalid,
}

#[derive(Clone, Copy)]
pub struct Binding<T> {
    pub name: Ident,
    pub meaning: T,
    depth: u32,
    hidden: Option<BindingId>,
}

#[derive(Clone)]
pub struct NameSpace<T> {
    innermost: SymbolMap<Option<BindingId>>,
    bindings: Arena<BindingId, Binding<T>>,
    depth: u32,
}

impl<T> Default for NameSpace<T> {
    fn default() -> Self {
        Self { innermost: SymbolMap::default(), bindings: Arena::default(), depth: 0 }
    }
}

impl<T: Copy> NameSpace<T> {
    fn close(&mut self) {
        while let Some(&binding) = self.bindings.values().last().filter(|binding| binding.depth == self.depth) {
            self.innermost.set(binding.name.symbol, binding.hidden);
            self.bindings.truncate(self.bindings.len() - 1);
        }
        self.depth -= 1;
    }

    pub fn bind(&mut self, name: Ident, meaning: T) {
        let hidden = self.innermost.set(name.symbol, Some(self.bindings.next_id()));
        self.bindings.push(Binding { name, meaning, depth: self.depth, hidden });
    }

    /// Changes the meaning of the innermost binding of `name`.
    pub fn rebind(&mut self, name: Symbol, meaning: T) {
        if let Some(id) = self.innermost.get(name) {
            self.bindings[id].meaning = meaning;
        }
    }

    /// The innermost binding of `name`.
    #[inline]
    pub fn find(&self, name: Symbol) -> Option<&Binding<T>> {
        self.innermost.get(name).map(|id| &self.bindings[id])
    }

    pub fn find_in_current_scope(&self, name: Symbol) -> Option<Binding<T>> {
        self.find(name).filter(|binding| binding.depth == self.depth).copied()
    }

    /// The bindings of all open scopes, last first.
    pub fn iter(&self) -> impl Iterator<Item = &Binding<T>> {
        self.bindings.values().iter().rev()
    }

    /// The bindings of the innermost scope, last first.
    pub fn current_scope(&self) -> impl Iterator<Item = &Binding<T>> {
        self.iter().take_while(|binding| binding.depth == self.depth)
    }
}
