//! The accesses to local memory since the last barrier, and the races among them.

use std::cell::OnceCell;

use super::group::{Group, Mask, lanes};
use super::value::{Spread, Value};
use crate::hir::{GlobalId, LocalId};
use crate::source::Span;

/// How many accesses are remembered.
const WINDOW: usize = 256;
/// How many races one kernel may draw.
const MOST_RACES: usize = 16;
/// How many work-items run in step on the devices for which people count on that.
pub const WARP: i64 = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Object {
    Variable(GlobalId),
    /// What a kernel's parameter points to.
    Parameter(LocalId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Read,
    Write,
    Atomic,
    CopyTo,
    CopyFrom,
}

impl Action {
    pub fn is_copy(self) -> bool {
        matches!(self, Self::CopyTo | Self::CopyFrom)
    }

    fn clashes_with(self, other: Self) -> bool {
        let reads = |action| matches!(action, Self::Read | Self::CopyFrom);
        !(reads(self) && reads(other)) && (self, other) != (Self::Atomic, Self::Atomic)
    }
}

/// The circumstances of an access.
#[derive(Clone, Copy, Default)]
pub struct Path {
    /// The innermost branch whose condition is unknown. They are numbered as they open.
    pub region: u32,
    /// Whether it is unknown which work-items are here.
    pub is_doubtful: bool,
    /// The innermost loop, numbered as they start, and its round.
    pub round: (u32, u32),
}

#[derive(Clone, Copy)]
pub struct Access {
    pub span: Span,
    pub action: Action,
    /// In bytes.
    pub size: i64,
    pub path: Path,
    /// Whether its index is data, so that it may meet anything that is spread over the array.
    pub is_lookup: bool,
}

/// A call that looks as if it ordered local memory.
#[derive(Clone, Copy)]
pub struct Fence {
    pub call: Span,
    /// For a barrier, its argument.
    pub flags: Option<(Span, i64)>,
}

pub struct Race {
    pub object: Object,
    pub earlier: Access,
    pub later: Access,
    pub lanes: [usize; 2],
    pub offset: i64,
    /// What stands between the two.
    pub fence: Option<Fence>,
    pub is_one_statement: bool,
    pub is_next_round: bool,
    /// Whether the kernel divides its work-items into warps, and the race stays within one.
    pub is_within_warp: bool,
}

struct Entry {
    access: Access,
    object: Object,
    address: Value,
    mask: Mask,
    /// The first and the last address.
    range: (i64, i64),
    /// Each lane after its address, in order. Made on demand.
    sorted: OnceCell<Vec<(i64, usize)>>,
    written: Value,
    fence: Option<Fence>,
}

impl Entry {
    fn sorted(&self) -> &[(i64, usize)] {
        self.sorted.get_or_init(|| {
            let mut pairs = Vec::with_capacity(self.mask.count_ones() as usize);
            pairs.extend(lanes(self.mask).map(|lane| (self.address.lane(lane).unwrap_or(0), lane)));
            pairs.sort_unstable_by_key(|pair: &(i64, usize)| pair.0);
            pairs
        })
    }

    fn is_spread(&self) -> bool {
        self.range.0 != self.range.1
    }
}

#[derive(Default)]
pub struct Log {
    entries: Vec<Entry>,
    /// The regions around the current place.
    pub regions: Vec<u32>,
    pub barriers: u32,
    pub races: Vec<Race>,
    pub is_out_of_bounds: bool,
    /// Whether different work-items' shares of an array overlap, as they do in too large a group.
    pub has_overlap: bool,
    /// A bit for each dimension along which some address changes.
    pub slopes: u8,
    pub has_guess: bool,
    pub knows_warps: bool,
}

impl Log {
    /// A barrier, or something that may be one. It does not end a copy.
    pub fn synchronise(&mut self) {
        self.barriers += 1;
        self.entries.retain(|entry| entry.access.action.is_copy());
    }

    /// A barrier at which only some lanes give the flag for local memory.
    pub fn settle(&mut self, lanes: Mask) {
        self.barriers += 1;
        for entry in self.entries.iter_mut().filter(|entry| !entry.access.action.is_copy()) {
            (entry.mask, entry.sorted) = (entry.mask & !lanes, OnceCell::new());
        }
    }

    /// Whether there is no race so far, and no read could add one.
    pub fn is_idle(&self) -> bool {
        self.races.is_empty() && self.entries.iter().all(|entry| entry.access.action == Action::Read)
    }

    pub fn end_copies(&mut self) {
        self.entries.retain(|entry| !entry.access.action.is_copy());
    }

    pub fn fence(&mut self, fence: Fence) {
        self.entries.iter_mut().for_each(|entry| entry.fence = Some(fence));
    }

    /// Forgets what happened in `region` and in those inside it.
    pub fn forget(&mut self, region: u32) {
        self.entries.retain(|entry| entry.access.path.region < region);
    }

    /// Records that the lanes of `mask` use `address`, in an object of `limit` bytes. Returns the work that it took.
    pub fn add(
        &mut self,
        group: &Group,
        access: Access,
        address: Value,
        mask: Mask,
        written: Value,
        limit: i64,
    ) -> usize {
        let Some(object) = address.object.filter(|_| address.lane(0).is_some()) else { return 0 };
        let (mut inside, mut range) = (0, (i64::MAX, 0));
        for lane in lanes(mask) {
            match address.lane(lane).unwrap_or(0) {
                // An unsigned index below zero has wrapped.
                ..0 | 0x8000_0000.. => {}
                offset if offset > limit - access.size => {
                    self.is_out_of_bounds |= !address.is_guess && access.path.region == 0 && !access.path.is_doubtful
                }
                offset => (inside, range) = (inside | 1 << lane, (range.0.min(offset), range.1.max(offset))),
            }
        }
        if inside == 0 {
            return 1;
        } else if range.0 != range.1 {
            self.slopes |= group.slopes(&address);
        }
        let new = Entry { access, object, address, mask: inside, range, sorted: OnceCell::new(), written, fence: None };
        let mut entries = std::mem::take(&mut self.entries);
        if entries.len() == WINDOW {
            entries.remove(0);
        }
        entries.push(new);
        let (new, mut work) = (&entries[entries.len() - 1], 4 + entries.len() / 8);
        for old in
            entries.iter().rev().filter(|old| old.object == object && old.access.action.clashes_with(access.action))
        {
            work += self.compare(group, old, new);
        }
        self.entries = entries;
        work
    }

    /// Records that `access` races with itself wherever two work-items have equal data.
    pub fn collide(&mut self, object: Object, access: Access, offset: i64) {
        if self.races.len() < MOST_RACES && !self.races.iter().any(|race| race.later.span == access.span) {
            self.races.push(Race {
                object,
                earlier: access,
                later: access,
                lanes: [0, 1],
                offset,
                fence: None,
                is_one_statement: true,
                is_next_round: false,
                is_within_warp: false,
            });
        }
    }

    fn compare(&mut self, group: &Group, old: &Entry, new: &Entry) -> usize {
        let (earlier, later, is_same) = (old.access, new.access, std::ptr::eq(old, new));
        let is_copy = earlier.action.is_copy() || later.action.is_copy();
        let are_writes = earlier.action == Action::Write && later.action == Action::Write;
        let is_spread = old.is_spread() || new.is_spread();
        let doubts = u8::from(earlier.path.is_doubtful) + u8::from(later.path.is_doubtful);
        // Two unknown conditions may exclude each other, unless one is inside the other.
        let is_related =
            earlier.path.region >= later.path.region || self.regions.binary_search(&earlier.path.region).is_ok();
        if old.range.0 >= new.range.1 + later.size
            || new.range.0 >= old.range.1 + earlier.size
            || !(is_related || earlier.path.region == 0)
            || doubts > u8::from(!are_writes)
            || ((earlier.is_lookup || later.is_lookup) && !is_spread)
            || (earlier.action.is_copy() && later.action.is_copy())
        {
            return 0;
        }
        // Writes of one value do no harm.
        let is_harmful = |a: usize, b: usize| match (old.written.lane(a), new.written.lane(b)) {
            _ if !are_writes => true,
            (Some(a), Some(b)) => a != b,
            _ if is_same => !new.is_spread() && new.written.spread() == Spread::Differs,
            _ if earlier.span == later.span => false,
            _ => old.written.spread().max(new.written.spread()) != Spread::Unsure,
        };
        let (olds, mut start, mut work) = (old.sorted(), 0, 0);
        let mut found = None;
        'search: for &(offset, lane) in new.sorted() {
            start += olds[start..].iter().take_while(|it| it.0 + earlier.size <= offset).count();
            // Where many share an address, a few stand for all.
            for &(other_offset, other) in olds[start..].iter().take(4).take_while(|it| it.0 < offset + later.size) {
                work += 1;
                if other == lane && !is_copy {
                    continue;
                }
                self.has_overlap |= are_writes && is_spread;
                if is_harmful(other, lane) {
                    let is_within_warp =
                        self.knows_warps && group.linear_id(other) / WARP == group.linear_id(lane) / WARP;
                    if found.is_none() || !is_within_warp {
                        found = Some(([other, lane], offset.max(other_offset), is_within_warp));
                    }
                    if !is_within_warp {
                        break 'search;
                    }
                }
            }
        }
        // One missing barrier draws one warning.
        let is_known = |race: &Race| {
            race.object == new.object
                && [race.earlier.span, race.later.span].iter().any(|it| [earlier.span, later.span].contains(it))
        };
        if let Some((lanes, offset, is_within_warp)) = found
            && self.races.len() < MOST_RACES
            && !self.races.iter().any(|race| is_known(race) && (is_within_warp || !race.is_within_warp))
        {
            let is_next_round = earlier.path.round.0 == later.path.round.0 && earlier.path.round != later.path.round;
            let is_one_statement = earlier.span == later.span && !is_next_round;
            let (object, fence) = (new.object, old.fence);
            self.races.push(Race {
                object,
                earlier,
                later,
                lanes,
                offset,
                fence,
                is_one_statement,
                is_next_round,
                is_within_warp,
            });
        }
        16 + work / 8
    }
}
