//! Shadow memory: the last accesses to each part of the checked address space, and the barrier phases.
//!
//! Time counts the accesses of the run. Two accesses conflict if they come from different work-items, one changes the
//! memory, they are not both atomic, and no barrier with the right flag lies between their times.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Data, Fault, FaultKind, Inputs, Item, Race, Trace, WARP_SIZE, Witness};
use crate::analysis::Kernel;
use crate::analysis::accesses::{Accesses, fence_flag, kind};
use crate::analysis::arithmetic::{hash, wrap};
use crate::analysis::cfg::Loop;
use crate::analysis::graph::{AccessKind, ObjectId, Value};
use crate::base::Id;
use crate::ir::builtin::Atomic;
use crate::types::Space;

/// The size in bytes that a local buffer is taken not to exceed.
const LARGEST_BUFFER: u64 = 1 << 17;
/// How many cells of one access to global memory are checked.
const MOST_GLOBAL_CELLS: i64 = 16;
const ITEM_BITS: u32 = 12;
/// Stands for the whole work-group in an asynchronous copy.
const COPY: Item = (1 << ITEM_BITS) - 1;

const READ: usize = 0;
const WRITE: usize = 1;
const ATOMIC: usize = 2;

/// One work-item's access.
#[derive(Clone, Copy)]
pub struct ItemAccess {
    pub item: Item,
    pub object: ObjectId,
    pub offset: i64,
    pub size: u32,
    pub kind: AccessKind,
}

/// What happened at one time.
#[derive(Clone, Copy)]
pub struct Event {
    pub node: Value,
    pub is_by_all: bool,
}

/// A time and a work-item. Time 0 is before the run.
#[derive(Clone, Copy, Default)]
struct Stamp(u32);

impl Stamp {
    fn time(self) -> u32 {
        self.0 >> ITEM_BITS
    }

    fn item(self) -> Item {
        self.0 as Item & COPY
    }
}

#[derive(Clone, Copy, Default)]
struct Cell {
    /// For each kind of access, the last one and the last one by another work-item.
    stamps: [[Stamp; 2]; 3],
    /// What was last written, if that is known, and its size if it starts here.
    value: Option<i64>,
    size: u32,
    is_written: bool,
}

#[derive(Default)]
struct ObjectState {
    /// The bytes in one cell, as a power of two.
    cell_bits: u32,
    cells: Vec<Cell>,
    /// Accesses up to this time have had their race reported, as if the missing barrier were there.
    reported_until: u32,
    is_initialized_anywhere: bool,
    /// Whether the run has left out writes to it.
    has_skipped_writes: bool,
}

pub struct Shadow<'a> {
    kernel: &'a Kernel<'a>,
    accesses: &'a Accesses,
    inputs: &'a Inputs,
    objects: Vec<ObjectState>,
    /// Global memory is too sparse for [`ObjectState::cells`].
    sparse: FxHashMap<(ObjectId, i64), Cell>,
    /// What happened at each time from 1 on.
    history: Vec<Event>,
    /// The times of the last barrier that orders the address space, and of the last one of a sub-group.
    phase_start: u32,
    sub_group_phase_start: u32,
    /// The last barrier that does not order the address space, and the last fence, with their times.
    other_barrier: Option<(Value, u32)>,
    fence: Option<(Value, u32)>,
    /// The asynchronous copies that nothing has waited for, with the bytes that they read or write.
    copies: Vec<(Value, ObjectId, Range<i64>, bool)>,
    /// The race of the current access.
    race: Option<Race>,
    /// For each read, whether it has seen an ordered write from its own warp, and one from another.
    communication: FxHashMap<Value, [bool; 2]>,
    current_communication: [bool; 2],
    is_stopped: bool,
    trace: Trace,
}

impl<'a> Shadow<'a> {
    pub fn new(kernel: &'a Kernel<'a>, accesses: &'a Accesses, inputs: &'a Inputs) -> Self {
        const LARGEST_CELL_BITS: u32 = 4;
        let (graph, aliases) = (&kernel.function.graph, &kernel.function.aliases);
        let blank = |_| ObjectState { cell_bits: LARGEST_CELL_BITS, ..ObjectState::default() };
        let (mut objects, mut any_bits): (Vec<_>, _) = (graph.objects.ids().map(blank).collect(), LARGEST_CELL_BITS);
        for (value, access) in accesses.all.iter().filter_map(|&value| Some((value, graph.access(value)?))) {
            let object = aliases.object(graph[value].operands[0]);
            let bits = object.map_or(&mut any_bits, |object| &mut objects[object.index()].cell_bits);
            *bits = (*bits).min((access.align | access.size.unwrap_or(0)).trailing_zeros());
        }
        objects.iter_mut().for_each(|object| object.cell_bits = object.cell_bits.min(any_bits));
        Self {
            kernel,
            accesses,
            inputs,
            objects,
            sparse: FxHashMap::default(),
            history: Vec::new(),
            phase_start: 0,
            sub_group_phase_start: 0,
            other_barrier: None,
            fence: None,
            copies: Vec::new(),
            race: None,
            communication: FxHashMap::default(),
            current_communication: [false; 2],
            is_stopped: false,
            trace: Trace { has_run: vec![false; graph.nodes.len()], ..Trace::default() },
        }
    }

    pub fn finish(self) -> Trace {
        Trace { orders_within_warp: self.communication.values().any(|&seen| seen == [true, false]), ..self.trace }
    }

    fn time(&self) -> u32 {
        self.history.len() as u32
    }

    fn node_at(&self, time: u32) -> Value {
        self.history[time as usize - 1].node
    }

    pub fn barrier(&mut self, node: Value, flags: i64) {
        if flags & fence_flag(self.accesses.space) != 0 {
            self.phase_start = self.time();
        } else {
            self.other_barrier = Some((node, self.time()));
        }
    }

    pub fn sub_group_barrier(&mut self) {
        self.sub_group_phase_start = self.time();
    }

    pub fn fence(&mut self, node: Value) {
        self.fence = Some((node, self.time()));
    }

    /// A lock orders accesses in ways that lock step cannot show.
    pub fn stop_checking(&mut self) {
        self.is_stopped = true;
    }

    pub fn skip_writes(&mut self) {
        self.objects.iter_mut().for_each(|object| object.has_skipped_writes = true);
    }

    pub fn skip_writes_in(&mut self, found: Loop) {
        let graph = &self.kernel.function.graph;
        let first = self.accesses.all.partition_point(|&access| graph[access].block < found.header);
        for &access in self.accesses.all[first..].iter().take_while(|&&access| found.contains(graph[access].block)) {
            self.skip(access);
        }
    }

    fn skip(&mut self, access: Value) {
        let function = self.kernel.function;
        if self.initializes(access) {
            match function.aliases.object(function.graph[access].operands[0]) {
                Some(object) => self.objects[object.index()].has_skipped_writes = true,
                None => self.skip_writes(),
            }
        }
    }

    /// Whether an access gives memory a value without needing one.
    fn initializes(&self, access: Value) -> bool {
        match kind(&self.kernel.function.graph, access) {
            AccessKind::Write => self.accesses[access].update.is_none(),
            kind => matches!(kind, AccessKind::Atomic(Atomic::Store | Atomic::Exchange | Atomic::FlagClear)),
        }
    }

    /// Starts an access by some work-items. Returns false if it is not to be checked.
    pub fn begin(&mut self, node: Value, is_by_all: bool) -> bool {
        let is_invented = self.accesses.is_inexact(node)
            || self.inputs.data == Data::Mixed && self.accesses.has_data_address(node)
            || self.kernel.function.graph.access(node).is_some_and(|access| access.size.is_none());
        if is_invented || self.accesses.depends_on_data(node) {
            self.skip(node);
        }
        if is_invented || self.is_stopped || self.time() >= u32::MAX >> ITEM_BITS {
            return false;
        }
        self.history.push(Event { node, is_by_all });
        self.trace.has_run[node.index()] = true;
        true
    }

    pub fn end(&mut self) {
        if self.current_communication != [false; 2] {
            let seen = self.communication.entry(self.node_at(self.time())).or_default();
            *seen = [0, 1].map(|index| seen[index] | std::mem::take(&mut self.current_communication[index]));
        }
        let Some(race) = self.race.take() else { return };
        self.objects[race.object.index()].reported_until = self.time() - 1;
        let known = self.trace.races.entry((race.object, race.later.node)).or_insert(race);
        if known.is_within_warp && !race.is_within_warp {
            *known = race;
        }
    }

    pub fn wait_for_copies(&mut self) {
        self.copies.clear();
    }

    /// Starts an asynchronous copy to the first address from the second, and returns its cost.
    pub fn copy(&mut self, node: Value, addresses: [i64; 2], size: Option<i64>) -> usize {
        let (graph, mut cost) = (&self.kernel.function.graph, 0);
        for (address, kind) in addresses.into_iter().zip([AccessKind::Write, AccessKind::CopyRead]) {
            let Some((object, offset)) = graph.locate(address) else { continue };
            if graph.objects[object].space != Space::Local || self.accesses.space != Space::Local {
                continue;
            }
            self.objects[object.index()].has_skipped_writes |= kind == AccessKind::Write;
            // Of a copy whose size is a guess, only the start is certain.
            let size = size.unwrap_or(1).clamp(0, LARGEST_BUFFER as i64);
            if self.begin(node, true) {
                let pending = std::mem::take(&mut self.copies);
                self.touch(
                    ItemAccess { item: COPY, object, offset, size: size as u32, kind },
                    |_| 0,
                    |_| None,
                    |_| false,
                );
                self.end();
                self.copies = pending;
                self.copies.push((node, object, offset..offset + size, kind == AccessKind::Write));
                cost += size as usize / 4;
            }
        }
        cost
    }

    /// Checks and records one work-item's part of the current access, and returns the old value.
    ///
    /// `invent` makes a value from a hash, `new_value` gives what is written from the old value, and `wrote_too` tells
    /// whether this work-item wrote this address as part of an earlier write.
    #[inline]
    pub fn touch(
        &mut self,
        touch: ItemAccess,
        invent: impl Fn(u64) -> i64,
        new_value: impl Fn(i64) -> Option<i64>,
        wrote_too: impl Fn(Event) -> bool,
    ) -> i64 {
        let ItemAccess { item, object, offset, size, kind } = touch;
        let (time, is_local) = (self.time(), self.accesses.space == Space::Local);
        let (node, end) = (self.node_at(time), offset + i64::from(size));
        let limit = self.inputs.object_sizes[object.index()];
        if is_local && (offset < 0 || end as u64 > limit.unwrap_or(u64::MAX).min(LARGEST_BUFFER)) {
            let is_known = offset < 0 || limit.is_some_and(|limit| end as u64 > limit);
            self.objects[object.index()].has_skipped_writes |= !is_known;
            self.fault(FaultKind::OutOfBounds, touch, is_known && !self.accesses.depends_on_data(node));
            return invent(hash(offset));
        }
        let mut copies = self.copies.iter().filter(|copy| copy.1 == object && (copy.3 || !kind.is_read()));
        if let Some(&(copy, ..)) = copies.find(|copy| copy.2.start < end && offset < copy.2.end) {
            self.note_race(Witness { node: copy, work_item: None }, 0, touch, false);
        }
        let class = match kind {
            AccessKind::Atomic(Atomic::Load) | AccessKind::Read | AccessKind::CopyRead => READ,
            AccessKind::Atomic(_) => ATOMIC,
            _ => WRITE,
        };
        let state = &self.objects[object.index()];
        let (bits, since) = (state.cell_bits, self.phase_start.max(state.reported_until));
        let (first, last) = (offset >> bits, (end - 1) >> bits);
        let (mut old, mut new, mut was_written) = (0, None, false);
        for index in first..=if is_local { last } else { last.min(first + MOST_GLOBAL_CELLS) } {
            let cell = self.cell(object, index);
            let before = *cell;
            if index == first {
                let changed = before.stamps[WRITE][0].0 ^ before.stamps[ATOMIC][0].0;
                old = before
                    .value
                    .filter(|_| before.size == size)
                    .unwrap_or_else(|| invent(hash((object, offset, changed))));
                new = if class == READ { None } else { new_value(old) };
            }
            let stamps = &mut cell.stamps[class];
            let other = stamps[usize::from(stamps[0].item() == item)];
            // A copy is ordered by its wait, and not by barriers.
            *stamps =
                if item == COPY { Default::default() } else { [Stamp(time << ITEM_BITS | u32::from(item)), other] };
            if class != READ {
                (cell.value, cell.size, cell.is_written) = (new, if index == first { size } else { 0 }, true);
            }
            was_written |= before.is_written;
            for other_class in [WRITE, ATOMIC, READ] {
                let [latest, previous] = before.stamps[other_class];
                let earlier = if latest.item() == item { previous } else { latest };
                if other_class == class && class != WRITE || earlier.time() == 0 {
                    continue;
                }
                if earlier.time() <= since {
                    if (class, other_class) == (READ, WRITE) && latest.item() != item {
                        self.current_communication[usize::from(earlier.item() / WARP_SIZE != item / WARP_SIZE)] = true;
                    }
                    continue;
                }
                // Work-items may write one value together, and each may then read it.
                let is_benign = match (class, other_class) {
                    (WRITE, WRITE) => new.is_some() && new == before.value,
                    (READ, WRITE) => {
                        latest.time() == previous.time() && wrote_too(self.history[latest.time() as usize - 1])
                    }
                    _ => false,
                };
                if is_benign {
                    self.trace.has_redundant_writes |= class == WRITE && self.node_at(earlier.time()) != node;
                } else {
                    let lacks_values = (class, other_class) == (WRITE, WRITE) && new.and(before.value).is_none();
                    self.conflict(earlier, touch, lacks_values);
                }
            }
        }
        if is_local && !was_written {
            if self.initializes(node) && class != READ {
                self.objects[object.index()].is_initialized_anywhere = true;
            } else if class != WRITE && item != COPY {
                self.fault(FaultKind::Unwritten, touch, true);
            }
        }
        wrap(old, self.kernel.function.graph[node].bits)
    }

    #[inline(always)]
    fn cell(&mut self, object: ObjectId, index: i64) -> &mut Cell {
        if self.accesses.space != Space::Local {
            return self.sparse.entry((object, index)).or_default();
        }
        let (cells, index) = (&mut self.objects[object.index()].cells, index as usize);
        if index >= cells.len() {
            cells.resize((index + 1).next_multiple_of(64), Cell::default());
        }
        &mut cells[index]
    }

    fn conflict(&mut self, earlier: Stamp, touch: ItemAccess, lacks_values: bool) {
        let node = self.node_at(earlier.time());
        let ids = [earlier.item(), touch.item].map(|item| self.inputs.work_items.get(usize::from(item)).copied());
        let is_one_group = ids[1].is_none_or(|id| Some(id.group) == ids[0].map(|id| id.group));
        let is_within_warp = is_one_group && earlier.item() / WARP_SIZE == touch.item / WARP_SIZE;
        // A kernel that puts a barrier between two accesses is meant for the work-items that it orders.
        let is_ordered = is_within_warp && earlier.time() <= self.sub_group_phase_start
            || !is_one_group && self.other_barrier.is_some_and(|(_, time)| earlier.time() <= time);
        if !is_ordered && self.accesses.is_credible(self.kernel, node, self.node_at(self.time())) {
            self.trace.lacks_values |= lacks_values;
            self.note_race(Witness { node, work_item: ids[0] }, earlier.time(), touch, is_within_warp);
        }
    }

    fn note_race(&mut self, earlier: Witness, time: u32, touch: ItemAccess, is_within_warp: bool) {
        if self.race.is_some_and(|known| is_within_warp || !known.is_within_warp) {
            return;
        }
        let (graph, node) = (&self.kernel.function.graph, self.node_at(self.time()));
        let between =
            |separator: Option<(Value, u32)>| separator.filter(|&(_, at)| (1..=at).contains(&time)).map(|it| it.0);
        let are_writes =
            [earlier.node, node].iter().all(|&it| graph.access(it).is_some_and(|it| it.kind == AccessKind::Write));
        self.race = Some(Race {
            object: touch.object,
            offset: touch.offset,
            earlier,
            later: Witness { node, work_item: self.inputs.work_items.get(usize::from(touch.item)).copied() },
            separator: between(self.other_barrier).or(between(self.fence)),
            is_within_warp,
            is_in_next_iteration: time != self.time() && graph.position(earlier.node) >= graph.position(node),
            is_overlap: are_writes
                || self.accesses[node].update == Some(node) && self.accesses[earlier.node].update == Some(node),
        });
    }

    fn fault(&mut self, kind: FaultKind, touch: ItemAccess, is_certain: bool) {
        let (access, object) = (self.node_at(self.time()), touch.object);
        let Some(&work_item) = self.inputs.work_items.get(usize::from(touch.item)) else { return };
        if !self.trace.faults.contains_key(&(kind, access)) {
            let is_certain =
                is_certain && (kind == FaultKind::OutOfBounds || self.is_certainly_unwritten(access, object));
            let is_unconditional =
                is_certain && kind == FaultKind::Unwritten && !self.objects[object.index()].is_initialized_anywhere;
            let offset = touch.offset;
            let fault = Fault { kind, access, object, offset, work_item, is_certain, is_unconditional };
            self.trace.faults.insert((kind, access), fault);
        }
    }

    /// Whether other data, or an earlier write that this run has passed by, could not have initialized what is read.
    fn is_certainly_unwritten(&self, read: Value, object: ObjectId) -> bool {
        let (function, state) = (self.kernel.function, &self.objects[object.index()]);
        let may_write = |write: Value| {
            self.initializes(write)
                && function.aliases.object(function.graph[write].operands[0]).is_none_or(|it| it == object)
        };
        let mut earlier = self.accesses.all.iter().take_while(|&&access| access != read);
        let may_hit_written = self.accesses.depends_on_data(read) && state.is_initialized_anywhere;
        !state.has_skipped_writes
            && !may_hit_written
            && !earlier.any(|&write| !self.trace.has_run[write.index()] && may_write(write))
    }
}
