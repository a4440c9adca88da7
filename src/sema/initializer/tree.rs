//! The values that an initialiser has given so far.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::hir::ExprId;

#[derive(Clone)]
pub enum Tree {
    /// An aggregate of which no part is given.
    Zero,
    Value(ExprId),
    Parts(Box<Parts>),
}

/// Nearly all lists run from the first part on without a gap, and a map would take several times the room for them.
#[derive(Clone, Default)]
pub struct Parts {
    leading: Vec<Tree>,
    /// Those from the first gap on.
    rest: BTreeMap<u32, Tree>,
}

impl Tree {
    /// The part at `index`, which starts as `Zero`. A `Value` gives way to it.
    pub fn part_mut(&mut self, index: u32) -> &mut Tree {
        let Self::Parts(parts) = self else {
            *self = Self::Parts(Box::default());
            return self.part_mut(index);
        };
        let Parts { leading, rest } = &mut **parts;
        if index as usize == leading.len() && rest.is_empty() {
            leading.push(Self::Zero);
        }
        leading.get_mut(index as usize).unwrap_or_else(|| rest.entry(index).or_insert(Self::Zero))
    }

    fn given(&self) -> Option<&Parts> {
        if let Self::Parts(parts) = self { Some(parts) } else { None }
    }

    /// The parts that are given, by rising index.
    pub fn parts(&self) -> impl Iterator<Item = (u32, &Tree)> {
        let rest = self.given().into_iter().flat_map(|parts| &parts.rest).map(|(&index, part)| (index, part));
        (0..).zip(self.given().map_or(&[][..], |parts| &parts.leading)).chain(rest)
    }

    pub fn parts_in(&self, range: RangeInclusive<u32>) -> impl Iterator<Item = &Tree> {
        self.given().into_iter().flat_map(move |Parts { leading, rest }| {
            let leading = range.clone().map_while(|index| leading.get(index as usize));
            leading.chain(rest.range(range.clone()).map(|(_, part)| part))
        })
    }

    /// One more than the highest index that is given.
    pub fn length(&self) -> u64 {
        self.given().map_or(0, |Parts { leading, rest }| {
            rest.last_key_value().map_or(leading.len() as u64, |(&last, _)| u64::from(last) + 1)
        })
    }
}
