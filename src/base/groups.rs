//! A read-only multimap from small integers, in compressed sparse row form.

use std::ops::Index;

/// The items under each key, in two allocations.
pub struct Groups<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Groups<T> {
    /// Sorts `pairs` by their keys, which are below `count`. Each group keeps its order.
    pub fn new(count: usize, pairs: &[(u32, T)]) -> Self {
        let Some(&(_, filler)) = pairs.first() else { return Self { starts: Vec::new(), items: Vec::new() } };
        let mut starts = vec![0; count + 1];
        pairs.iter().for_each(|&(key, _)| starts[key as usize] += 1);
        (1..=count).for_each(|key| starts[key] += starts[key - 1]);
        let mut items = vec![filler; pairs.len()];
        for &(key, item) in pairs.iter().rev() {
            starts[key as usize] -= 1;
            items[starts[key as usize] as usize] = item;
        }
        Self { starts, items }
    }
}

impl<T> Index<u32> for Groups<T> {
    type Output = [T];

    #[inline]
    fn index(&self, key: u32) -> &[T] {
        match self.starts.get(key as usize..) {
            Some(&[start, end, ..]) => &self.items[start as usize..end as usize],
            _ => &[],
        }
    }
}
