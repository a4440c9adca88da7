//! An append-only list whose clones share their full chunks.

use std::sync::Arc;

const CHUNK: usize = 1024;

#[derive(Clone, Debug)]
pub struct ChunkedList<T> {
    full: Vec<Arc<[T]>>,
    open: Vec<T>,
}

impl<T> Default for ChunkedList<T> {
    fn default() -> Self {
        Self { full: Vec::new(), open: Vec::new() }
    }
}

impl<T> ChunkedList<T> {
    pub fn push(&mut self, item: T) {
        self.open.push(item);
        if self.open.len() == CHUNK {
            self.full.push(self.open.drain(..).collect());
        }
    }

    /// The last item that satisfies `predicate`, by binary search. The list must be partitioned by it.
    #[inline]
    pub fn last_where(&self, predicate: impl Fn(&T) -> bool) -> Option<&T> {
        let chunk = match self.open.first() {
            _ if self.open.last().is_some_and(&predicate) => return self.open.last(),
            Some(first) if predicate(first) => &self.open[..],
            _ => self.full[..self.full.partition_point(|chunk| predicate(&chunk[0]))].last()?,
        };
        chunk[..chunk.partition_point(predicate)].last()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.full.iter().flat_map(|chunk| chunk.iter()).chain(&self.open)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_is_independent() {
        let mut log = ChunkedList::default();
        (0..2500).for_each(|number| log.push(number));
        let mut clone = log.clone();
        (2500..5000).for_each(|number| clone.push(number));
        assert!(log.iter().copied().eq(0..2500));
        assert!(clone.iter().copied().eq(0..5000));
    }
}
