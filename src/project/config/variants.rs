//! The sets of options under which a program is compiled.

use std::sync::Arc;

use super::Choice;

/// The most combinations that the axes of one `variants` table may have.
pub const MAX_COMBINATIONS: usize = 4096;

/// Independent axes, none of them empty. A program is compiled once for each combination of their values.
#[derive(Debug, Default)]
pub struct Variants(pub Vec<Vec<Choice>>);

/// One value from each axis.
#[derive(Clone, Default)]
pub struct Combination<'a>(pub Vec<&'a Choice>);

impl Combination<'_> {
    /// The names of its values, joined by `-`. `None` if there is no axis.
    pub fn name(&self) -> Option<Arc<str>> {
        let names: Vec<_> = self.0.iter().map(|value| &*value.name).collect();
        (!names.is_empty()).then(|| names.join("-").into())
    }
}

impl Variants {
    pub fn count(&self) -> usize {
        self.0.iter().fold(1, |count, axis| count.saturating_mul(axis.len()))
    }

    /// All that `--variant` can name: the values of each axis, and then their combinations.
    pub fn names(&self) -> impl Iterator<Item = Arc<str>> {
        let values = self.0.iter().flatten().map(|value| value.name.clone());
        values.chain(self.select(&[]).into_iter().filter_map(|combination| combination.name()))
    }

    /// The combinations that `names` leave. The name of a value narrows its axis, and the name of a whole combination
    /// picks that one. Names that are neither have no effect.
    pub fn select(&self, names: &[String]) -> Vec<Combination<'_>> {
        let is_named = |name: &str| names.iter().any(|given| given == name);
        let mut all = vec![Combination::default()];
        for axis in &self.0 {
            all = all
                .iter()
                .flat_map(|start| axis.iter().map(|value| Combination([&start.0[..], &[value]].concat())))
                .collect();
        }
        let narrowed: Vec<_> =
            (0..self.0.len()).filter(|&axis| self.0[axis].iter().any(|value| is_named(&value.name))).collect();
        let is_picked = |combination: &Combination| {
            combination.name().is_some_and(|name| is_named(&name))
                || !narrowed.is_empty() && narrowed.iter().all(|&axis| is_named(&combination.0[axis].name))
        };
        if all.iter().any(is_picked) {
            all.retain(is_picked);
        }
        all
    }
}
