//! Each distinct spelling is stored once, so names compare and index as integers.

use std::hash::Hasher;
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use super::{Id, id};

id! {
    /// An interned spelling. Symbols count up from zero in order of first sight.
    pub struct Symbol;
}

#[derive(Clone, Copy, Debug)]
struct Extent {
    start: u32,
    end: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Interner {
    text: String,
    extents: Vec<Extent>,
    table: HashTable<(Symbol, Extent)>,
}

#[inline]
fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(bytes);
    hasher.finish()
}

impl Extent {
    #[inline]
    fn of(self, text: &str) -> &[u8] {
        &text.as_bytes()[self.start as usize..self.end as usize]
    }
}

impl Interner {
    pub fn intern(&mut self, spelling: &str) -> Symbol {
        self.find(spelling.as_bytes()).unwrap_or_else(|| self.insert(spelling))
    }

    /// The symbol of a spelling that was interned before.
    #[inline]
    pub fn find(&self, spelling: &[u8]) -> Option<Symbol> {
        self.table.find(hash(spelling), |(_, extent)| extent.of(&self.text) == spelling).map(|&(symbol, _)| symbol)
    }

    fn insert(&mut self, spelling: &str) -> Symbol {
        let symbol = Symbol::new(self.extents.len());
        let extent = Extent { start: self.text.len() as u32, end: (self.text.len() + spelling.len()) as u32 };
        self.text.push_str(spelling);
        self.extents.push(extent);
        self.table.insert_unique(hash(spelling.as_bytes()), (symbol, extent), |(_, old)| hash(old.of(&self.text)));
        symbol
    }
}

impl Index<Symbol> for Interner {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        let extent = self.extents[symbol.index()];
        &self.text[extent.start as usize..extent.end as usize]
    }
}

/// A dense map from symbols, in which every symbol starts with the default value.
#[derive(Clone, Debug)]
pub struct SymbolMap<T>(Vec<T>);

impl<T> Default for SymbolMap<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy + Default> SymbolMap<T> {
    #[inline]
    pub fn get(&self, symbol: Symbol) -> T {
        self.0.get(symbol.index()).copied().unwrap_or_default()
    }

    /// Stores `value` and returns the one that it replaces.
    #[inline]
    pub fn set(&mut self, symbol: Symbol, value: T) -> T {
        if symbol.index() >= self.0.len() {
            self.0.resize(symbol.index() + 1, T::default());
        }
        std::mem::replace(&mut self.0[symbol.index()], value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Symbol, T)> {
        self.0.iter().enumerate().map(|(index, &value)| (Symbol::new(index), value))
    }
}
