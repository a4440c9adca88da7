//! The numbers of LLVM's blocks and records, and abbreviations for the records that are most frequent.

use super::stream::Field::{Fixed, Variable};
use super::stream::{Abbreviation, Field, OpenBlock, Stream};

pub const MAGIC: [u8; 4] = *b"BC\xC0\xDE";

#[derive(Clone, Copy)]
pub enum Block {
    Info = 0,
    Module = 8,
    Attributes = 9,
    AttributeGroups = 10,
    Constants = 11,
    Function = 12,
    Symbols = 14,
    Metadata = 15,
    Attachments = 16,
    Types = 17,
}

pub mod module {
    pub const VERSION: u32 = 1;
    pub const TRIPLE: u32 = 2;
    pub const DATA_LAYOUT: u32 = 3;
    pub const GLOBAL: u32 = 7;
    pub const FUNCTION: u32 = 8;
}

pub mod attribute {
    pub const MASKS: u32 = 1;
    pub const GROUP_LIST: u32 = 2;
    pub const GROUP: u32 = 3;
}

pub mod ty {
    pub const COUNT: u32 = 1;
    pub const VOID: u32 = 2;
    pub const FLOAT: u32 = 3;
    pub const DOUBLE: u32 = 4;
    pub const OPAQUE: u32 = 6;
    pub const INTEGER: u32 = 7;
    pub const POINTER: u32 = 8;
    pub const HALF: u32 = 10;
    pub const ARRAY: u32 = 11;
    pub const VECTOR: u32 = 12;
    pub const METADATA: u32 = 16;
    pub const LITERAL_STRUCT: u32 = 18;
    pub const STRUCT_NAME: u32 = 19;
    pub const NAMED_STRUCT: u32 = 20;
    pub const FUNCTION: u32 = 21;
}

pub mod constant {
    use super::*;

    pub const NULL: u32 = 2;
    pub const UNDEF: u32 = 3;
    pub const FLOAT: u32 = 6;
    pub const AGGREGATE: u32 = 7;
    pub const CAST: u32 = 11;
    pub const GEP: u32 = 12;
    pub const ASM: u32 = 18;
    pub const DATA: u32 = 22;
    pub const SET_TYPE: Abbreviation = abbreviation(0, 1, &[TYPE], None);
    pub const INTEGER: Abbreviation = abbreviation(1, 4, &[Variable(8)], None);
    pub const BYTES: Abbreviation = abbreviation(2, 8, &[], Some(BYTE));
}

pub mod metadata {
    pub const STRING: u32 = 1;
    pub const NAME: u32 = 4;
    pub const KIND: u32 = 6;
    pub const NODE: u32 = 8;
    pub const NAMED_NODE: u32 = 10;
    pub const ATTACHMENT: u32 = 11;
}

pub const SYMBOL: Abbreviation = abbreviation(0, 1, &[Variable(8)], Some(BYTE));

pub mod inst {
    use super::*;

    pub const BLOCK_COUNT: u32 = 1;
    pub const GEP: u32 = 4;
    pub const SHUFFLE: u32 = 8;
    pub const RETURN: u32 = 10;
    pub const BRANCH: u32 = 11;
    pub const SWITCH: u32 = 12;
    pub const UNREACHABLE: u32 = 15;
    pub const PHI: u32 = 16;
    pub const ALLOCA: u32 = 19;
    pub const EXTRACT_VALUE: u32 = 26;
    pub const SELECT: u32 = 29;
    pub const LOAD: Abbreviation = abbreviation(0, 20, &[VALUE, ALIGN, Fixed(1)], None);
    pub const STORE: Abbreviation = abbreviation(1, 24, &[VALUE, VALUE, ALIGN, Fixed(1)], None);
    pub const BINARY: Abbreviation = abbreviation(2, 2, &[VALUE, VALUE, Fixed(4)], None);
    pub const FLAGGED_BINARY: Abbreviation = abbreviation(3, 2, &[VALUE, VALUE, Fixed(4), Fixed(8)], None);
    pub const CAST: Abbreviation = abbreviation(4, 3, &[VALUE, TYPE, Fixed(4)], None);
    pub const COMPARE: Abbreviation = abbreviation(5, 28, &[VALUE, VALUE, Fixed(6)], None);
    pub const INBOUNDS_GEP: Abbreviation = abbreviation(6, 30, &[VALUE], Some(VALUE));
    pub const CALL: Abbreviation = abbreviation(7, 34, &[Variable(4), Fixed(8), VALUE], Some(VALUE));
    pub const EXTRACT_ELEMENT: Abbreviation = abbreviation(8, 6, &[VALUE, VALUE], None);
    pub const INSERT_ELEMENT: Abbreviation = abbreviation(9, 7, &[VALUE, VALUE, VALUE], None);
}

const VALUE: Field = Variable(7);
const TYPE: Field = Variable(6);
const ALIGN: Field = Variable(4);
const BYTE: Field = Fixed(8);

/// The abbreviations of each block, in the order of their ids.
const ABBREVIATIONS: [(Block, &[Abbreviation]); 3] = {
    use {constant::BYTES, constant::INTEGER, constant::SET_TYPE, inst::*};
    [
        (Block::Symbols, &[SYMBOL]),
        (Block::Constants, &[SET_TYPE, INTEGER, BYTES]),
        (
            Block::Function,
            &[LOAD, STORE, BINARY, FLAGGED_BINARY, CAST, COMPARE, INBOUNDS_GEP, CALL, EXTRACT_ELEMENT, INSERT_ELEMENT],
        ),
    ]
};

const fn abbreviation(position: u32, code: u32, fields: &'static [Field], tail: Option<Field>) -> Abbreviation {
    Abbreviation { id: super::stream::FIRST_ABBREVIATION + position, code, fields, tail }
}

/// A stream with a buffer in which to gather a record's values.
pub struct Records {
    pub stream: Stream,
    values: Vec<u64>,
}

impl Records {
    pub fn new() -> Self {
        Self { stream: Stream::new(MAGIC), values: Vec::with_capacity(128) }
    }

    pub fn enter(&mut self, block: Block) -> OpenBlock {
        self.stream.enter(block as u32, 4)
    }

    pub fn leave(&mut self, block: OpenBlock) {
        self.stream.leave(block);
    }

    /// Defines the abbreviations, once for all the blocks that follow.
    pub fn block_info(&mut self) {
        const SET_BLOCK: u32 = 1;
        let info = self.enter(Block::Info);
        for (block, abbreviations) in ABBREVIATIONS {
            self.stream.record(SET_BLOCK, &[block as u64]);
            abbreviations.iter().for_each(|abbreviation| self.stream.define(abbreviation));
        }
        self.leave(info);
    }

    pub fn plain(&mut self, code: u32, values: impl IntoIterator<Item = u64>) {
        self.values.clear();
        self.values.extend(values);
        self.stream.record(code, &self.values);
    }

    #[inline(always)]
    pub fn short(&mut self, abbreviation: &Abbreviation, values: impl IntoIterator<Item = u64>) {
        self.values.clear();
        self.values.extend(values);
        self.stream.abbreviated(abbreviation, &self.values);
    }
}

/// The values that stand for a string.
pub fn characters(text: &str) -> impl Iterator<Item = u64> {
    text.bytes().map(u64::from)
}

/// A signed number, with its sign in the lowest bit.
#[inline]
pub fn signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

pub fn alignment(align: crate::ir::Align) -> u64 {
    u64::from(align.log2()) + 1
}
