//! The state of writing one module, its capabilities, and the order of its sections.

use std::num::NonZeroU32;

use spirv::{AddressingModel, Capability, Decoration, MemoryModel, Op, OpenclStd100Op, SourceLanguage};

use super::body::Frame;
use super::constants::Constants;
use super::section::{Each, Id, Operand, Section};
use super::symbols::Symbols;
use super::types::{Class, Ty, Types};
use super::{Consumer, Error, Problem, Version};
use crate::base::OrderedSet;
use crate::ir::Module;
use crate::source::Span;

/// A result with its type.
#[derive(Clone, Copy)]
pub struct Value {
    pub id: Id,
    pub ty: Ty,
}

impl Operand for Value {
    #[inline]
    fn put(self, section: &mut Section) {
        self.id.put(section);
    }
}

pub struct Writer<'m> {
    pub module: &'m Module,
    pub consumer: Consumer,
    needed: Version,
    capabilities: OrderedSet<Capability>,
    next_id: NonZeroU32,
    /// The `OpenCL.std` instruction set.
    standard: Option<Id>,
    errors: Vec<Error>,
    /// The function or variable being written, and the built-in or attribute, for an error to name.
    pub symbol: (&'m str, Span),
    pub feature: &'m str,
    /// The string for each of the module's source files.
    pub files: Vec<Id>,

    pub modes: Section,
    pub strings: Section,
    pub names: Section,
    pub decorations: Section,
    /// Types, constants and variables.
    pub globals: Section,
    pub imports: Section,
    pub definitions: Section,
    /// The instructions of the current function.
    pub code: Section,

    pub types: Types,
    pub constants: Constants,
    pub symbols: Symbols,
    pub frame: Frame,
}

impl<'m> Writer<'m> {
    pub fn new(module: &'m Module, consumer: Consumer, is_text: bool) -> Self {
        let section = || Section::new(is_text);
        Self {
            module,
            consumer,
            needed: Version { minor: 0 },
            capabilities: OrderedSet::from_iter([Capability::Addresses, Capability::Kernel]),
            next_id: NonZeroU32::MIN,
            standard: None,
            errors: Vec::new(),
            symbol: ("", Span::NONE),
            feature: "",
            files: Vec::new(),
            modes: section(),
            strings: section(),
            names: section(),
            decorations: section(),
            globals: section(),
            imports: section(),
            definitions: section(),
            code: section(),
            types: Types::new(module),
            constants: Constants::new(module),
            symbols: Symbols::new(module),
            frame: Frame::new(is_text),
        }
    }

    pub fn run(mut self) -> Result<Vec<u8>, Vec<Error>> {
        self.files = self.module.files.iter().map(|path| self.string(path)).collect();
        self.define_symbols();
        let mut entry_points = self.entry_points();
        if entry_points.bytes.is_empty() {
            self.require(Capability::Linkage);
        }
        if self.types.has_half && !self.capabilities.contains(&Capability::Float16) {
            self.require(Capability::Float16Buffer);
        }
        // Consumers read the version in decimal: 102000 for 1.2.
        let language = self.module.language_version / 100 * 100_000 + self.module.language_version % 100 * 100;
        self.strings.op(Op::Source, (SourceLanguage::OpenCL_C, language));
        let mut output = self.preamble();
        let Self { modes, strings, names, decorations, globals, imports, definitions, .. } = &mut self;
        let sections = [&mut entry_points, modes, strings, names, decorations, globals, imports, definitions];
        output.bytes.reserve(sections.iter().map(|section| section.bytes.len()).sum());
        sections.into_iter().for_each(|section| output.append(section));
        self.check_length(output.has_overflowed);
        if self.errors.is_empty() { Ok(output.bytes) } else { Err(self.errors) }
    }

    fn preamble(&self) -> Section {
        let mut section = Section::new(self.code.is_text);
        let (version, bound) = (self.consumer.version.unwrap_or(self.needed), self.next_id.get());
        if section.is_text {
            section.print(format_args!("; SPIR-V\n; Version: {version}\n; Bound: {bound}\n"));
        } else {
            let (generator, schema) = (0, 0);
            Each([spirv::MAGIC_NUMBER, 1 << 16 | u32::from(version.minor) << 8, generator, bound, schema])
                .put(&mut section);
        }
        self.capabilities.iter().for_each(|&capability| section.op(Op::Capability, capability));
        let extensions = self.capabilities.iter().flat_map(|&capability| extensions(capability, version));
        extensions.collect::<OrderedSet<_>>().into_iter().for_each(|&name| section.op(Op::Extension, name));
        if self.standard.is_some() {
            section.instruction(Op::ExtInstImport, None, self.standard, "OpenCL.std");
        }
        let is_wide = self.module.address_bits == 64;
        let addressing = if is_wide { AddressingModel::Physical64 } else { AddressingModel::Physical32 };
        section.op(Op::MemoryModel, (addressing, MemoryModel::OpenCL));
        section
    }

    /// Whether version 1.`minor` or a later one was asked for. Only then do hints of that version appear.
    #[inline]
    pub fn allows(&self, minor: u8) -> bool {
        self.consumer.version >= Some(Version { minor })
    }

    pub fn require(&mut self, capability: Capability) {
        if !self.capabilities.insert(capability) {
            return;
        }
        let version = first_version(capability);
        self.needed = self.needed.max(version);
        if self.consumer.version.is_some_and(|requested| requested < version) {
            self.report(Problem::NeedsVersion(self.feature.to_owned(), version));
        }
    }

    #[cold]
    pub fn report(&mut self, problem: Problem) {
        let (symbol, span) = self.symbol;
        if self.errors.last().is_none_or(|last| last.symbol != symbol) {
            self.errors.push(Error { symbol: symbol.to_owned(), span, problem });
        }
    }

    pub fn unsupported(&mut self, what: &'static str) {
        self.report(Problem::Unsupported(what));
    }

    /// Reports `what`, and returns a dummy value.
    pub fn unsupported_value(&mut self, what: &'static str, ty: Ty) -> Value {
        self.unsupported(what);
        Value { id: self.id(), ty }
    }

    pub fn check_length(&mut self, has_overflowed: bool) {
        // A section stays overflowed, so only the first such error is in the right place.
        if has_overflowed && self.errors.is_empty() {
            self.unsupported("an instruction of more than 65,535 words");
        }
    }

    #[inline]
    pub fn id(&mut self) -> Id {
        let id = Id(self.next_id);
        self.next_id = self.next_id.saturating_add(1);
        id
    }

    /// Records that a value of this type exists. Without one, `half` is only a format in memory.
    #[inline]
    pub fn typed(&mut self, id: Id, ty: Ty) -> Value {
        if ty.bits == 16 && ty.class == Class::Float {
            self.require(Capability::Float16);
        }
        Value { id, ty }
    }

    /// Appends an instruction with a result: to the function, or as a constant to the initializer being written.
    #[inline]
    pub fn value(&mut self, op: Op, ty: Ty, operands: impl Operand) -> Value {
        let id = self.id();
        self.value_with_id(id, op, ty, operands)
    }

    #[inline]
    pub fn value_with_id(&mut self, id: Id, op: Op, ty: Ty, operands: impl Operand) -> Value {
        let (section, op, inner) = match self.constants.in_initializer {
            true => (&mut self.globals, Op::SpecConstantOp, Some(op)),
            false => (&mut self.code, op, None),
        };
        section.instruction(op, Some(ty.id), Some(id), (inner, operands));
        self.typed(id, ty)
    }

    /// An instruction of `OpenCL.std`.
    pub fn standard(&mut self, op: OpenclStd100Op, ty: Ty, operands: impl Operand) -> Value {
        let set = self.standard.unwrap_or_else(|| self.id());
        self.standard = Some(set);
        self.value(Op::ExtInst, ty, (set, op, operands))
    }

    pub fn decorate(&mut self, id: Id, decoration: Decoration, operands: impl Operand) {
        self.decorations.op(Op::Decorate, (id, decoration, operands));
    }

    pub fn name(&mut self, id: Id, name: &str) {
        self.names.op(Op::Name, (id, debug_text(name)));
    }

    pub fn string(&mut self, text: &str) -> Id {
        let id = self.id();
        self.strings.instruction(Op::String, None, Some(id), debug_text(text));
        id
    }
}

/// Text that does not affect execution, cut to the universal limit on a string (SPIR-V 2.17).
pub fn debug_text(text: &str) -> &str {
    &text[..text.floor_char_boundary(u16::MAX.into())]
}

fn first_version(capability: Capability) -> Version {
    use Capability::*;
    let minor = match capability {
        SubgroupDispatch => 1,
        GroupNonUniform
        | GroupNonUniformArithmetic
        | GroupNonUniformBallot
        | GroupNonUniformClustered
        | GroupNonUniformRotateKHR
        | GroupNonUniformShuffle
        | GroupNonUniformShuffleRelative
        | GroupNonUniformVote => 3,
        _ => 0,
    };
    Version { minor }
}

fn extensions(capability: Capability, version: Version) -> &'static [&'static str] {
    use Capability::*;
    match capability {
        AtomicFloat16AddEXT => &["SPV_EXT_shader_atomic_float_add", "SPV_EXT_shader_atomic_float16_add"],
        AtomicFloat32AddEXT | AtomicFloat64AddEXT => &["SPV_EXT_shader_atomic_float_add"],
        AtomicFloat16MinMaxEXT | AtomicFloat32MinMaxEXT | AtomicFloat64MinMaxEXT => {
            &["SPV_EXT_shader_atomic_float_min_max"]
        }
        BitInstructions => &["SPV_KHR_bit_instructions"],
        DotProduct if version.minor < 6 => &["SPV_KHR_integer_dot_product"],
        GroupNonUniformRotateKHR => &["SPV_KHR_subgroup_rotate"],
        GroupUniformArithmeticKHR => &["SPV_KHR_uniform_group_instructions"],
        ShaderClockKHR => &["SPV_KHR_shader_clock"],
        SubgroupShuffleINTEL => &["SPV_INTEL_subgroups"],
        _ => &[],
    }
}
