//! Lists that are still being parsed.
//!
//! Lists nest, so they cannot grow in place in a `Pool`. They are persistent linked lists instead: each entry points to
//! the one before it and never changes. So a copy of the parser's stack stays valid, and repair can backtrack to it.

use std::marker::PhantomData;

/// The last entry of a list in [`Links`], counted from one.
#[derive(Debug, PartialEq, Eq)]
pub struct Chain<T>(u32, PhantomData<T>);

impl<T> Chain<T> {
    pub const EMPTY: Self = Self(0, PhantomData);

    /// Whether its last entry was added after that of `other`.
    pub fn is_newer_than(self, other: Self) -> bool {
        self.0 > other.0
    }
}

impl<T> Clone for Chain<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Chain<T> {}

impl<T> Default for Chain<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

#[derive(Clone, Debug)]
pub struct Links<T>(Vec<(Chain<T>, T)>);

impl<T> Default for Links<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> Links<T> {
    #[inline]
    pub fn push(&mut self, before: Chain<T>, last: T) -> Chain<T> {
        self.0.push((before, last));
        Chain(self.0.len() as u32, PhantomData)
    }

    /// All but the last entry, and the last.
    #[inline]
    pub fn split(&self, chain: Chain<T>) -> Option<(Chain<T>, T)> {
        self.0.get((chain.0 as usize).wrapping_sub(1)).copied()
    }

    /// The entries from last to first.
    #[inline]
    pub fn backwards(&self, mut chain: Chain<T>) -> impl Iterator<Item = T> {
        std::iter::from_fn(move || {
            let last;
            (chain, last) = self.split(chain)?;
            Some(last)
        })
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
