//! Tracks which names are typedef names (C99 6.7.7) at the parser's position.
//!
//! The bindings that declare or hide a typedef name form a tree, and a scope is one node of it. Entering a scope undoes
//! and redoes the bindings on the path to it, which serves both to close a block and to backtrack during repair.

use super::chain::{Chain, Links};
use super::terminal::Terminal;
use crate::base::{Symbol, SymbolMap};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Meaning {
    #[default]
    Undeclared,
    /// Declared as an object, function or enumerator, in a scope that may since have ended.
    Value,
    /// The same, hiding a typedef name.
    HiddenType,
    Type,
    /// The placeholder name that repair inserts, which no declaration binds.
    Placeholder,
}

#[derive(Clone, Copy, Debug)]
pub struct Binding {
    name: Symbol,
    old: Meaning,
    new: Meaning,
}

pub type Scope = Chain<Binding>;

#[derive(Clone, Debug, Default)]
pub struct Scopes {
    meanings: SymbolMap<Meaning>,
    bindings: Links<Binding>,
    scope: Scope,
}

impl Scopes {
    #[inline]
    pub fn meaning(&self, name: Symbol) -> Meaning {
        self.meanings.get(name)
    }

    /// `terminal`, or for a typedef name, the terminal for that.
    #[inline]
    pub fn classify(&self, terminal: Terminal) -> Terminal {
        match terminal {
            Terminal::Name(name) if self.meaning(name) == Meaning::Type => Terminal::TypeName(name),
            _ => terminal,
        }
    }

    pub fn add_builtin_type(&mut self, name: Symbol) {
        self.meanings.set(name, Meaning::Type);
    }

    pub fn add_placeholder_name(&mut self, name: Symbol) {
        self.meanings.set(name, Meaning::Placeholder);
    }

    pub fn bind(&mut self, name: Symbol, is_type: bool) {
        let new = match self.meaning(name) {
            Meaning::Placeholder => return,
            _ if is_type => Meaning::Type,
            Meaning::Type | Meaning::HiddenType => Meaning::HiddenType,
            Meaning::Undeclared | Meaning::Value => Meaning::Value,
        };
        let old = self.meanings.set(name, new);
        if is_type != (old == Meaning::Type) {
            self.scope = self.bindings.push(self.scope, Binding { name, old, new });
        }
    }

    pub fn scope(&self) -> Scope {
        self.scope
    }

    pub fn enter(&mut self, scope: Scope) {
        let (mut from, mut to) = (self.scope, scope);
        let mut redo = Vec::new();
        loop {
            if let Some((outer, binding)) = self.bindings.split(from).filter(|_| from.is_newer_than(to)) {
                self.meanings.set(binding.name, binding.old);
                from = outer;
            } else if let Some((outer, binding)) = self.bindings.split(to).filter(|_| to.is_newer_than(from)) {
                redo.push(binding);
                to = outer;
            } else {
                break;
            }
        }
        for binding in redo.into_iter().rev() {
            self.meanings.set(binding.name, binding.new);
        }
        self.scope = scope;
    }

    /// Makes the bindings so far permanent.
    pub fn commit(&mut self) {
        self.bindings.clear();
        self.scope = Scope::EMPTY;
    }
}
