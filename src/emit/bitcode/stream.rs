//! LLVM's bit stream: nested blocks of records, packed from the low bit up into little-endian 32-bit words.
//!
//! A record is a code and a list of integers. Written plainly, it spends at least six bits on each. An
//! abbreviation, declared earlier in the stream, gives the code and the width of each field, so that only the
//! values remain.

const END_BLOCK: u32 = 0;
const ENTER_BLOCK: u32 = 1;
const DEFINE_ABBREVIATION: u32 = 2;
const PLAIN_RECORD: u32 = 3;
/// The id of a block's first abbreviation.
pub const FIRST_ABBREVIATION: u32 = 4;

/// How an abbreviation stores one value.
#[derive(Clone, Copy)]
pub enum Field {
    /// In this many bits.
    Fixed(u32),
    /// In chunks of this many bits, whose top bit says that another follows.
    Variable(u32),
}

/// A compact form for the records of one code.
pub struct Abbreviation {
    pub id: u32,
    pub code: u32,
    pub fields: &'static [Field],
    /// The form of any further values.
    pub tail: Option<Field>,
}

pub struct Stream {
    bytes: Vec<u8>,
    /// The bits that do not fill a word yet.
    pending: u64,
    pending_count: u32,
    /// The width of the id that opens each entry of the current block.
    id_width: u32,
}

/// What [`Stream::leave`] needs to close a block.
#[must_use]
pub struct OpenBlock {
    start: usize,
    outer_id_width: u32,
}

impl Stream {
    pub fn new(magic: [u8; 4]) -> Self {
        Self { bytes: magic.to_vec(), pending: 0, pending_count: 0, id_width: 2 }
    }

    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }

    pub fn enter(&mut self, block: u32, id_width: u32) -> OpenBlock {
        self.fixed(ENTER_BLOCK, self.id_width);
        self.variable(block.into(), 8);
        self.variable(id_width.into(), 4);
        self.align();
        self.fixed(0, 32);
        OpenBlock { start: self.bytes.len(), outer_id_width: std::mem::replace(&mut self.id_width, id_width) }
    }

    /// Ends the block and fills in its length.
    pub fn leave(&mut self, OpenBlock { start, outer_id_width }: OpenBlock) {
        self.fixed(END_BLOCK, self.id_width);
        self.align();
        let words = ((self.bytes.len() - start) / 4) as u32;
        self.bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
        self.id_width = outer_id_width;
    }

    pub fn record(&mut self, code: u32, values: &[u64]) {
        self.fixed(PLAIN_RECORD, self.id_width);
        self.variable(code.into(), 6);
        self.variable(values.len() as u64, 6);
        for &value in values {
            self.variable(value, 6);
        }
    }

    pub fn define(&mut self, abbreviation: &Abbreviation) {
        const ARRAY: u32 = 3;
        self.fixed(DEFINE_ABBREVIATION, self.id_width);
        self.variable((1 + abbreviation.fields.len() + abbreviation.tail.map_or(0, |_| 2)) as u64, 5);
        self.fixed(1, 1);
        self.variable(abbreviation.code.into(), 8);
        for &field in abbreviation.fields {
            self.define_field(field);
        }
        if let Some(field) = abbreviation.tail {
            self.fixed(ARRAY << 1, 4);
            self.define_field(field);
        }
    }

    fn define_field(&mut self, field: Field) {
        let (encoding, width) = match field {
            Field::Fixed(width) => (1, width),
            Field::Variable(width) => (2, width),
        };
        self.fixed(encoding << 1, 4);
        self.variable(width.into(), 5);
    }

    #[inline(always)]
    pub fn abbreviated(&mut self, abbreviation: &Abbreviation, values: &[u64]) {
        let (head, tail) = values.split_at(abbreviation.fields.len());
        self.fixed(abbreviation.id, self.id_width);
        for (&field, &value) in abbreviation.fields.iter().zip(head) {
            self.field(field, value);
        }
        if let Some(field) = abbreviation.tail {
            self.variable(tail.len() as u64, 6);
            for &value in tail {
                self.field(field, value);
            }
        }
    }

    #[inline(always)]
    fn field(&mut self, field: Field, value: u64) {
        match field {
            Field::Fixed(width) => self.fixed(value as u32, width),
            Field::Variable(width) => self.variable(value, width),
        }
    }

    #[inline]
    fn fixed(&mut self, value: u32, width: u32) {
        debug_assert!(u64::from(value) >> width == 0, "{value} does not fit in {width} bits");
        self.pending |= u64::from(value) << self.pending_count;
        self.pending_count += width;
        if self.pending_count >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_count -= 32;
        }
    }

    #[inline]
    fn variable(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed((value & (more - 1) | more) as u32, width);
            value >>= width - 1;
        }
        self.fixed(value as u32, width);
    }

    fn align(&mut self) {
        self.fixed(0, (32 - self.pending_count) % 32);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(stream: Stream) -> Vec<u32> {
        stream.finish()[4..].as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
    }

    #[test]
    fn a_block_holds_its_length_in_words() {
        let mut stream = Stream::new([0; 4]);
        let block = stream.enter(8, 3);
        stream.record(1, &[1]);
        stream.leave(block);
        assert_eq!(words(stream), [1 | 8 << 2 | 3 << 10, 1, 3 | 1 << 3 | 1 << 9 | 1 << 15]);
    }

    #[test]
    fn a_large_value_goes_on_in_further_chunks() {
        let mut stream = Stream::new([0; 4]);
        stream.variable(27, 4);
        stream.align();
        assert_eq!(words(stream), [0b0011_1011]);
    }
}
