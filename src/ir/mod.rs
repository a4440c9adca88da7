//! LLVM IR with typed pointers, as far as OpenCL C needs it.
//!
//! Types, constants and metadata are interned, so they compare as ids. A body is in SSA form and already in the
//! order in which it is written out. Beside what LLVM needs, functions and types keep as data what SPIR-V needs, so
//! that no writer has to take a name apart.

mod body;
pub mod builtin;
mod constant;
mod dominators;
mod flow;
mod function;
pub mod sampler;
mod types;
mod verify;

pub use body::*;
pub use builtin::{Builtin, Sign};
pub use constant::{Constant, ConstantKind, Constants};
pub use dominators::Dominators;
pub use flow::{Flow, Rank};
pub use function::*;
pub use types::*;
pub use verify::verify;

use crate::base::{Arena, Id, OrderedSet, id};
use crate::source::Span;

id! {
    pub struct GlobalId;
    pub struct FunctionId;
    pub struct MetadataId;
    pub struct AsmId;
}

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub triple: String,
    pub data_layout: String,
    /// The width of `size_t`.
    pub address_bits: u32,
    /// The version of OpenCL C, as in `__OPENCL_C_VERSION__`.
    pub language_version: u32,
    /// Whether the runtime may fuse any multiply with any add, even across statements. Otherwise it may fuse only
    /// [`Intrinsic::Fmuladd`] and what has [`Flags::CONTRACT`].
    ///
    /// Runtimes apply this to all the modules that they link together, so it is off even where it would change nothing.
    pub allows_contraction: bool,
    pub types: Types,
    pub constants: Constants,
    pub globals: Arena<GlobalId, Global>,
    pub functions: Arena<FunctionId, Function>,
    pub asms: Arena<AsmId, Asm>,
    pub metadata: MetadataSet,
    /// Each name with its nodes.
    pub named_metadata: Vec<(&'static str, Vec<MetadataId>)>,
    /// The source files that a [`Line`] refers to.
    pub files: Vec<String>,
}

impl Module {
    /// Whether it is restricted to the features of LLVM 3.2.
    pub fn is_spir(&self) -> bool {
        self.triple.starts_with("spir")
    }

    /// The type of an operand of an instruction in `body`, which is the body of `function`.
    #[inline]
    pub fn type_of(&self, function: &Function, body: &Body, value: Value) -> Type {
        match value.kind() {
            ValueKind::Inst(inst) => body.insts[inst].ty,
            ValueKind::Constant(constant) => self.constants.type_of(constant),
            ValueKind::Parameter(index) => function.parameters[index as usize].ty,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Linkage {
    External,
    Internal,
    Private,
    Weak,
}

/// An alignment, which is a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Align(u8);

impl Align {
    #[inline]
    pub fn new(bytes: u32) -> Self {
        Self(bytes.trailing_zeros() as u8)
    }

    pub fn bytes(self) -> u32 {
        1 << self.0
    }

    pub fn log2(self) -> u8 {
        self.0
    }

    /// The alignment that is left `offset` bytes further on.
    #[inline]
    pub fn at(self, offset: u64) -> Self {
        Self(self.0.min(offset.trailing_zeros() as u8))
    }
}

#[derive(Clone, Debug)]
pub struct Global {
    /// Not empty, and unique among globals and functions.
    pub name: String,
    /// Where it is declared, for messages.
    pub span: Span,
    /// The type of its contents.
    pub ty: Type,
    pub space: AddressSpace,
    /// The [`ConstantKind::Global`] that points to it.
    pub address: Constant,
    pub linkage: Linkage,
    pub align: Align,
    pub is_constant: bool,
    /// LLVM's `unnamed_addr`: only its contents matter.
    pub is_mergeable: bool,
    /// Absent if it is only declared. It may hold the address of any global, even a later one.
    pub initializer: Option<Constant>,
}

/// Inline assembly, in LLVM's syntax.
#[derive(Clone, Debug)]
pub struct Asm {
    /// A function type.
    pub ty: Type,
    pub template: String,
    pub constraints: String,
    pub has_side_effects: bool,
}

impl Asm {
    /// The attributes of each call. The assembly may contain a barrier.
    pub const ATTRIBUTES: Attributes = Attributes::NOUNWIND.union(Attributes::CONVERGENT);
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    String(Box<str>),
    Constant(Constant),
    /// Its operands come before it, except that the node of a [`Loop`] starts with itself.
    Node(Box<[MetadataId]>),
}

#[derive(Clone, Debug, Default)]
pub struct MetadataSet(OrderedSet<Metadata>);

impl MetadataSet {
    pub fn intern(&mut self, metadata: Metadata) -> MetadataId {
        MetadataId::new(self.0.insert_full(metadata).0)
    }

    /// The id that the next new entry will get.
    pub fn next_id(&self) -> MetadataId {
        MetadataId::new(self.0.len())
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (MetadataId, &Metadata)> {
        self.0.iter().enumerate().map(|(index, metadata)| (MetadataId::new(index), metadata))
    }
}

impl std::ops::Index<MetadataId> for MetadataSet {
    type Output = Metadata;

    fn index(&self, id: MetadataId) -> &Metadata {
        &self.0[id.index()]
    }
}
