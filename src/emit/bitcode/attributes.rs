//! The table of attribute lists, which functions and calls refer to.
//!
//! LLVM 3.2 has one mask for each slot of a function. That cannot hold `convergent` or a `"key"="value"` pair, so
//! targets other than SPIR get the attribute groups of later versions.

use super::numbering::Numbering;
use super::records::{Block, Records, attribute, characters};
use crate::base::{Arena, OrderedSet};
use crate::ir::{Asm, Attributes, Function, FunctionId, Module, Parameter, ParameterAttributes};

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

/// Positions in the table, counted from 1, or 0 where there is no attribute.
#[derive(Default)]
pub struct Positions {
    pub functions: Arena<FunctionId, u64>,
    pub asm: u64,
}

pub fn write(records: &mut Records, module: &Module, numbers: &Numbering) -> Positions {
    let has_groups = !module.is_spir();
    let (mut groups, mut lists) = (OrderedSet::default(), OrderedSet::default());
    let mut group_id = |group| groups.insert_full(group).0 as u64 + 1;
    let mut position = |list: Vec<u64>| if list.is_empty() { 0 } else { lists.insert_full(list).0 as u64 + 1 };
    let functions = module.functions.values().iter().map(|function| match has_groups {
        true => position(groups_of(function, module, numbers).map(&mut group_id).collect()),
        false => position(masks_of(function)),
    });
    let mut positions = Positions { functions: functions.collect(), asm: 0 };
    if !module.asms.is_empty() {
        positions.asm = position(vec![group_id(function_group(Asm::ATTRIBUTES, &[]))]);
    }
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

/// The kinds of entry in a group.
const FLAG: u64 = 0;
const NUMBER: u64 = 1;
const PAIR: u64 = 4;
const TYPED: u64 = 6;

fn groups_of(function: &Function, module: &Module, numbers: &Numbering) -> impl Iterator<Item = Vec<u64>> {
    const ALIGN: u64 = 1;
    const BYREF: u64 = 69;
    let parameters = slots(function).map(|(slot, parameter)| {
        let mut group = vec![slot];
        group.extend(codes(parameter.attributes, &OF_PARAMETERS).flat_map(|(_, number)| [FLAG, number]));
        group.extend(parameter.align.into_iter().flat_map(|align| [NUMBER, ALIGN, align.bytes().into()]));
        // Unlike `byval` and `sret`, it came too late for readers to take its type from the pointer.
        if parameter.attributes.contains(ParameterAttributes::BYREF)
            && let Some((pointee, _)) = module.types.pointee(parameter.ty)
        {
            group.extend([TYPED, BYREF, numbers.ty(pointee)]);
        }
        group
    });
    parameters.chain([function_group(function.attributes, &function.properties)]).filter(|group| group.len() > 1)
}

fn function_group(attributes: Attributes, properties: &[(&str, String)]) -> Vec<u64> {
    let mut group = vec![FUNCTION_SLOT];
    group.extend(codes(attributes, &OF_FUNCTIONS).flat_map(|(_, number)| [FLAG, number]));
    for (key, value) in properties {
        group.push(PAIR);
        group.extend([key, value.as_str()].into_iter().flat_map(|text| characters(text).chain([0])));
    }
    group
}
