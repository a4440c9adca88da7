//! A list that only grows, and whose clones share what they have in common.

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

    /// The last item for which `holds` is true, if it is so for all items up to some point and for none after.
    #[inline]
    pub fn last_where(&self, holds: impl Fn(&T) -> bool) -> Option<&T> {
        let chunk = match self.open.first() {
            _ if self.open.last().is_some_and(&holds) => return self.open.last(),
            Some(first) if holds(first) => &self.open[..],
            _ => self.full[..self.full.partition_point(|chunk| holds(&chunk[0]))].last()?,
        };
        chunk[..chunk.partition_point(holds)].last()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.full.iter().flat_map(|chunk| chunk.iter()).chain(&self.open)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_goes_on_alone() {
        let mut log = ChunkedList::default();
        (0..2500).for_each(|number| log.push(number));
        let mut clone = log.clone();
        (2500..5000).for_each(|number| clone.push(number));
        assert!(log.iter().copied().eq(0..2500));
        assert!(clone.iter().copied().eq(0..5000));
    }
}
