//! A run of instructions, as words or as assembly text. Each kind of operand knows both of its forms.

use std::fmt;
use std::io::Write;
use std::num::NonZeroU32;

use spirv::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(pub NonZeroU32);

#[derive(Default)]
pub struct Section {
    pub bytes: Vec<u8>,
    pub is_text: bool,
    /// Whether an instruction had more words than its first word can count.
    pub has_overflowed: bool,
}

impl Section {
    pub fn new(is_text: bool) -> Self {
        Self { is_text, ..Self::default() }
    }

    #[inline]
    pub fn op(&mut self, op: Op, operands: impl Operand) {
        self.instruction(op, None, None, operands);
    }

    #[inline]
    pub fn instruction(&mut self, op: Op, ty: Option<Id>, result: Option<Id>, operands: impl Operand) {
        let start = self.bytes.len();
        if self.is_text {
            result.iter().for_each(|result| self.print(format_args!("%{} = ", result.0)));
            self.print(format_args!("Op{op:?}"));
            (ty, operands).put(self);
            self.bytes.push(b'\n');
        } else {
            (op as u32, ty, result, operands).put(self);
            let count = u16::try_from((self.bytes.len() - start) / 4);
            self.has_overflowed |= count.is_err();
            self.bytes[start + 2..start + 4].copy_from_slice(&count.unwrap_or(0).to_le_bytes());
        }
    }

    /// Moves the instructions of `other` to the end of this section.
    pub fn append(&mut self, other: &mut Self) {
        self.bytes.append(&mut other.bytes);
        self.has_overflowed |= other.has_overflowed;
    }

    #[cold]
    pub fn print(&mut self, text: fmt::Arguments<'_>) {
        self.bytes.write_fmt(text).expect("a vector takes any amount");
    }

    #[inline]
    fn word(&mut self, word: u32, text: impl fmt::Display) {
        if self.is_text { self.print(format_args!(" {text}")) } else { self.bytes.extend(word.to_le_bytes()) }
    }
}

pub trait Operand {
    fn put(self, section: &mut Section);
}

impl Operand for Id {
    #[inline]
    fn put(self, section: &mut Section) {
        section.word(self.0.get(), fmt::from_fn(|f| write!(f, "%{}", self.0)));
    }
}

impl Operand for u32 {
    #[inline]
    fn put(self, section: &mut Section) {
        section.word(self, self);
    }
}

impl Operand for &str {
    fn put(self, section: &mut Section) {
        if section.is_text {
            section.print(format_args!(" \"{}\"", self.replace('\\', "\\\\").replace('"', "\\\"")));
        } else {
            section.bytes.extend(self.bytes().chain(std::iter::repeat_n(0, 4 - self.len() % 4)));
        }
    }
}

/// The literal of a number with a width.
pub struct Number {
    pub bits: u64,
    pub width: u8,
    pub is_float: bool,
}

impl Operand for Number {
    fn put(self, section: &mut Section) {
        let (single, double) = (f32::from_bits(self.bits as u32), f64::from_bits(self.bits));
        match (section.is_text, self.is_float, self.width) {
            (true, false, _) => section.print(format_args!(" {}", self.bits)),
            (true, true, 32) if single.is_normal() || self.bits == 0 => section.print(format_args!(" {single:?}")),
            (true, true, 64) if double.is_normal() || self.bits == 0 => section.print(format_args!(" {double:?}")),
            _ => {
                for word in
                    [self.bits as u32, (self.bits >> 32) as u32].into_iter().take(self.width.div_ceil(32).into())
                {
                    section.word(word, format_args!("!{word:#x}"));
                }
            }
        }
    }
}

/// A word with the name that it has in text.
#[derive(Clone, Copy)]
pub struct Named(pub u32, pub &'static str);

impl Operand for Named {
    fn put(self, section: &mut Section) {
        section.word(self.0, self.1);
    }
}

/// The union of the flags that are present.
pub struct Mask<const N: usize>(pub [Option<Named>; N]);

impl<const N: usize> Operand for Mask<N> {
    #[inline]
    fn put(self, section: &mut Section) {
        let flags = || self.0.iter().flatten();
        let text = fmt::from_fn(|f| match flags().map(|flag| flag.1).collect::<Vec<_>>() {
            names if names.is_empty() => f.write_str("None"),
            names => f.write_str(&names.join("|")),
        });
        section.word(flags().map(|flag| flag.0).sum(), text);
    }
}

/// Any number of operands.
pub struct Each<I>(pub I);

impl<I: IntoIterator<Item: Operand>> Operand for Each<I> {
    #[inline]
    fn put(self, section: &mut Section) {
        self.0.into_iter().for_each(|operand| operand.put(section));
    }
}

impl<T: Operand> Operand for Option<T> {
    #[inline]
    fn put(self, section: &mut Section) {
        Each(self).put(section);
    }
}

impl Operand for () {
    fn put(self, _: &mut Section) {}
}

macro_rules! tuples {
    ($(($($name:ident $index:tt),+))+) => {$(
        impl<$($name: Operand),+> Operand for ($($name,)+) {
            #[inline]
            fn put(self, section: &mut Section) {
                $(self.$index.put(section);)+
            }
        }
    )+};
}
tuples!((A 0, B 1)(A 0, B 1, C 2)(A 0, B 1, C 2, D 3)(A 0, B 1, C 2, D 3, E 4)(A 0, B 1, C 2, D 3, E 4, F 5));

/// The variants of these enums have the names that the assembler knows.
macro_rules! enums {
    ($($name:ident)+) => {$(
        impl Operand for spirv::$name {
            fn put(self, section: &mut Section) {
                section.word(self as u32, format_args!("{self:?}"));
            }
        }
    )+};
}
enums!(
    AccessQualifier AddressingModel BuiltIn Capability Decoration ExecutionMode ExecutionModel FPRoundingMode
    FunctionParameterAttribute GroupOperation ImageFormat LinkageType MemoryModel Op OpenclStd100Op PackedVectorFormat
    SamplerAddressingMode SamplerFilterMode SourceLanguage StorageClass
);
