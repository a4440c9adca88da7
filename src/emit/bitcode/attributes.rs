//! The table of attribute lists, which functions and calls refer to.
//!
//! LLVM 3.2 has one mask for each slot of a function. That cannot hold `convergent` or a `"key"="value"` pair, so
//! targets other than SPIR get the attribute groups of later versions.

use super::records::{Block, Records, attribute, characters};
use crate::base::{Arena, OrderedSet};
use crate::ir::{Attributes, Function, FunctionId, Module, Parameter, ParameterAttributes};

/// Slot 0 is the result, and parameters follow from 1.
const FUNCTION_SLOT: u64 = u32::MAX as u64;

/// Each attribute with its bit in a mask and its number in a group.
const OF_FUNCTIONS: [(Attributes, u64, u64); 8] = [
    (Attributes::NOUNWIND, 1 << 5, 18),
    (Attributes::READNONE, 1 << 9, 20),
    (Attributes::READONLY, 1 << 10, 21),
    (Attributes::NORETURN, 1 << 2, 17),
    (Attributes::NOINLINE, 1 << 11, 14),
    (Attributes::ALWAYSINLINE, 1 << 12, 2),
    (Attributes::INLINEHINT, 1 << 36, 4),
    (Attributes::CONVERGENT, 0, 43),
];
const OF_PARAMETERS: [(ParameterAttributes, u64, u64); 5] = [
    (ParameterAttributes::ZEROEXT, 1, 34),
    (ParameterAttributes::SIGNEXT, 1 << 1, 24),
    (ParameterAttributes::NOALIAS, 1 << 6, 9),
    (ParameterAttributes::BYVAL, 1 << 7, 3),
    (ParameterAttributes::SRET, 1 << 4, 29),
];

/// Writes the table, and returns each function's position in it, counted from 1, or 0 if it has no attribute.
pub fn write(records: &mut Records, module: &Module) -> Arena<FunctionId, u64> {
    let has_groups = !module.is_spir();
    let (mut groups, mut lists) = (OrderedSet::default(), OrderedSet::default());
    let positions = module.functions.values().iter().map(|function| {
        let list = match has_groups {
            true => groups_of(function).map(|group| groups.insert_full(group).0 as u64 + 1).collect(),
            false => masks_of(function),
        };
        if list.is_empty() { 0 } else { lists.insert_full(list).0 as u64 + 1 }
    });
    let positions = positions.collect();
    if !groups.is_empty() {
        let block = records.enter(Block::AttributeGroups);
        for (id, group) in (1..).zip(groups) {
            records.plain(attribute::GROUP, [id].into_iter().chain(group));
        }
        records.leave(block);
    }
    if !lists.is_empty() {
        let block = records.enter(Block::Attributes);
        for list in lists {
            records.plain(if has_groups { attribute::GROUP_LIST } else { attribute::MASKS }, list);
        }
        records.leave(block);
    }
    positions
}

fn slots(function: &Function) -> impl Iterator<Item = (u64, &Parameter)> {
    (0..).zip([&function.result].into_iter().chain(&function.parameters))
}

/// The mask bit and the group number of each attribute in `set`.
fn codes<F: bitflags::Flags + Copy>(set: F, table: &[(F, u64, u64)]) -> impl Iterator<Item = (u64, u64)> {
    table.iter().filter(move |row| set.contains(row.0)).map(|&(_, bit, number)| (bit, number))
}

fn masks_of(function: &Function) -> Vec<u64> {
    const LARGEST_ALIGNMENT: u32 = 1 << 15;
    let parameters = slots(function).map(|(slot, parameter)| {
        let align = parameter.align.map_or(0, |align| u64::from(align.bytes().min(LARGEST_ALIGNMENT)) << 16);
        [slot, align | codes(parameter.attributes, &OF_PARAMETERS).map(|(bit, _)| bit).sum::<u64>()]
    });
    let own = [FUNCTION_SLOT, codes(function.attributes, &OF_FUNCTIONS).map(|(bit, _)| bit).sum()];
    parameters.chain([own]).filter(|&[_, mask]| mask != 0).flatten().collect()
}

fn groups_of(function: &Function) -> impl Iterator<Item = Vec<u64>> {
    const FLAG: u64 = 0;
    const NUMBER: u64 = 1;
    const PAIR: u64 = 4;
    const ALIGN: u64 = 1;
    let parameters = slots(function).map(|(slot, parameter)| {
        let mut group = vec![slot];
        group.extend(codes(parameter.attributes, &OF_PARAMETERS).flat_map(|(_, number)| [FLAG, number]));
        group.extend(parameter.align.into_iter().flat_map(|align| [NUMBER, ALIGN, align.bytes().into()]));
        group
    });
    let mut own = vec![FUNCTION_SLOT];
    own.extend(codes(function.attributes, &OF_FUNCTIONS).flat_map(|(_, number)| [FLAG, number]));
    for (key, value) in &function.properties {
        own.push(PAIR);
        own.extend([key, value.as_str()].into_iter().flat_map(|text| characters(text).chain([0])));
    }
    parameters.chain([own]).filter(|group| group.len() > 1)
}
