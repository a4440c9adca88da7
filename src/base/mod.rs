//! Typed 32-bit ids, the arenas that they index, and interned names.

mod arena;
mod chunked;
mod groups;
mod interner;
mod spelling;
pub mod stack;
mod wording;

pub(crate) use arena::id;
pub use arena::{Arena, Id, List, Pool};
pub use chunked::ChunkedList;
pub use groups::Groups;
pub use interner::{Interner, Symbol, SymbolMap};
pub use spelling::nearest;
pub use wording::{counted, list};

/// An insertion-ordered map with a fast, unseeded hash, so that output never depends on a run.
pub type OrderedMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
/// The set that goes with [`OrderedMap`].
pub type OrderedSet<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;
