//! Each distinct spelling is stored once, so names compare and index as integers.

use std::hash::Hasher;
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use super::{Id, id};

id! {
    /// An interned spelling. Symbols are numbered from zero in order of first use.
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
    /// A direct-mapped cache of short spellings.
    cache: Option<Box<[(Padded, Symbol); CACHE_SIZE]>>,
}

/// A spelling of up to 16 bytes, padded with zeros.
type Padded = [u64; 2];

const CACHE_SIZE: usize = 2048;
/// The number of symbols from which the cache is worth its page faults.
const MIN_SYMBOLS_FOR_CACHE: usize = 512;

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

    /// Interns the first `len` bytes of `source`, which must be ASCII, not null, and at least one. This is the lexer's
    /// entry point: it may read past the spelling, and so compares a short one in a single step.
    #[inline(always)]
    pub fn intern_prefix(&mut self, source: &[u8], len: usize) -> Symbol {
        let (Some(cache), Some(&window), Some(&mask)) = (&self.cache, source.first_chunk(), PREFIX_MASKS.get(len))
        else {
            return self.intern_ascii(&source[..len], None);
        };
        let padded = u128::from_le_bytes(window) & mask;
        let key = [padded as u64, (padded >> 64) as u64];
        let slot = ((key[0] ^ key[1].rotate_left(5)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_SIZE.ilog2()))
            as usize;
        let (known, symbol) = cache[slot];
        if known == key { symbol } else { self.intern_ascii(&source[..len], Some((slot, key))) }
    }

    #[inline(never)]
    fn intern_ascii(&mut self, spelling: &[u8], miss: Option<(usize, Padded)>) -> Symbol {
        let symbol = self.find(spelling).unwrap_or_else(|| self.insert(str::from_utf8(spelling).unwrap_or_default()));
        match (&mut self.cache, miss) {
            (Some(cache), Some((slot, key))) => cache[slot] = (key, symbol),
            (None, _) if self.extents.len() >= MIN_SYMBOLS_FOR_CACHE => {
                self.cache = vec![([0; 2], symbol); CACHE_SIZE].try_into().ok();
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

    /// `None` stands for the default value.
    #[inline]
    pub fn find(&self, symbol: Symbol) -> Option<&T> {
        self.0.get(symbol.index())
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
