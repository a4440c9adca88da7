//! The work-items that stand for a work-group.

use std::fmt;
use std::rc::Rc;

use super::value::{Number, Value};

/// A lane is one work-item of the sample.
pub const LANES: usize = 64;
/// A bit for each lane.
pub type Mask = u64;

/// The lanes in a mask.
pub fn lanes(mask: Mask) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(mask), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// Along each dimension the sample has the first work-items and a few of the last. Where it is long, it also has
/// the start of the second half, which the first round of a reduction reads.
pub struct Group {
    pub size: [u32; 3],
    pub all: Mask,
    ids: [Rc<[i64; LANES]>; 3],
    /// How many work-items the sample has along each dimension.
    sampled: [u32; 3],
}

impl Group {
    pub fn new(size: [u32; 3]) -> Self {
        let mut sampled = size;
        while sampled.iter().map(|&side| u64::from(side)).product::<u64>() > LANES as u64 {
            sampled.iter_mut().max().into_iter().for_each(|side| *side = side.next_power_of_two() / 2);
        }
        let count = sampled.iter().product::<u32>();
        let ids = [0, 1, 2].map(|dimension| {
            let (side, stride) = (sampled[dimension], sampled[..dimension].iter().product::<u32>());
            let (mut ids, first) = ([0; LANES], side - side.div_ceil(4));
            let (middle, skipped) = (first + side / 32 * 4, size[dimension] - side);
            for (lane, id) in (0..).zip(&mut ids).filter(|_| size[dimension] > 1) {
                let place = lane / stride % side;
                *id = i64::from(match place {
                    _ if place < first => place,
                    _ if place < middle => place + (size[dimension] / 2).saturating_sub(first).min(skipped),
                    _ => place + skipped,
                });
            }
            Rc::new(ids)
        });
        Self { size, all: Mask::MAX >> (LANES as u32 - count), ids, sampled }
    }

    pub fn count(&self) -> i64 {
        self.size.iter().map(|&side| i64::from(side)).product()
    }

    pub fn id(&self, dimension: usize) -> Number {
        if self.size[dimension] == 1 { Number::Same(0) } else { Number::Each(self.ids[dimension].clone()) }
    }

    pub fn linear_id(&self, lane: usize) -> i64 {
        (0..3).rev().fold(0, |id, dimension| id * i64::from(self.size[dimension]) + self.ids[dimension][lane])
    }

    /// A bit for each dimension along which a value changes.
    pub fn slopes(&self, value: &Value) -> u8 {
        let changes = |&dimension: &usize| {
            let stride = self.sampled[..dimension].iter().product::<u32>() as usize;
            (1..self.sampled[dimension] as usize).any(|step| value.lane(step * stride) != value.lane(0))
        };
        (0..3).filter(changes).map(|dimension| 1 << dimension).sum()
    }

    fn dimensions(&self) -> usize {
        self.size.iter().rposition(|&side| side > 1).map_or(1, |last| last + 1)
    }

    /// A lane's local id, for a message.
    pub fn name(&self, lane: usize) -> String {
        let ids: Vec<_> = self.ids[..self.dimensions()].iter().map(|ids| ids[lane].to_string()).collect();
        if let [id] = &ids[..] { id.clone() } else { format!("({})", ids.join(", ")) }
    }
}

impl fmt::Display for Group {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sides: Vec<_> = self.size[..self.dimensions()].iter().map(u32::to_string).collect();
        out.write_str(&sides.join(" by "))
    }
}
