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
    longest: usize,
    /// Short spellings that were asked for lately, by a hash of theirs.
    recent: Option<Box<[(Padded, Symbol); RECENT]>>,
}

/// A spelling of up to 16 bytes, padded with zeros.
type Padded = [u64; 2];

const RECENT: usize = 2048;
/// How many symbols there must be for `recent` to repay its pages.
const SYMBOLS_BEFORE_RECENT: usize = 512;

/// For each length up to 16, the mask of that many bytes.
static PREFIX_MASKS: [u128; 17] = {
    let (mut masks, mut len) = ([0; 17], 1);
    while len <= 16 {
        masks[len] = masks[len - 1] << 8 | 0xff;
        len += 1;
    }
    masks
};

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

    /// The length of the longest spelling.
    #[inline]
    pub fn longest(&self) -> usize {
        self.longest
    }

    /// Interns the first `len` bytes of `source`, which are ASCII, not zero, and at least one. This is the lexer's way
    /// in: being free to read past the spelling, it compares a short one in a single step.
    #[inline(always)]
    pub fn intern_prefix(&mut self, source: &[u8], len: usize) -> Symbol {
        let (Some(recent), Some(&window), Some(&mask)) = (&self.recent, source.first_chunk(), PREFIX_MASKS.get(len))
        else {
            return self.intern_ascii(&source[..len], None);
        };
        let padded = u128::from_le_bytes(window) & mask;
        let key = [padded as u64, (padded >> 64) as u64];
        let slot =
            ((key[0] ^ key[1].rotate_left(5)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - RECENT.ilog2())) as usize;
        let (known, symbol) = recent[slot];
        if known == key { symbol } else { self.intern_ascii(&source[..len], Some((slot, key))) }
    }

    #[inline(never)]
    fn intern_ascii(&mut self, spelling: &[u8], remember: Option<(usize, Padded)>) -> Symbol {
        let symbol = self.find(spelling).unwrap_or_else(|| self.insert(str::from_utf8(spelling).unwrap_or_default()));
        match (&mut self.recent, remember) {
            (Some(recent), Some((slot, key))) => recent[slot] = (key, symbol),
            (None, _) if self.extents.len() >= SYMBOLS_BEFORE_RECENT => {
                self.recent = vec![([0; 2], symbol); RECENT].try_into().ok();
            }
            _ => {}
        }
        symbol
    }

    fn insert(&mut self, spelling: &str) -> Symbol {
        let symbol = Symbol::new(self.extents.len());
        let extent = Extent { start: self.text.len() as u32, end: (self.text.len() + spelling.len()) as u32 };
        self.text.push_str(spelling);
        self.longest = self.longest.max(spelling.len());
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
