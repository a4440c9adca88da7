//! Instructions and basic blocks.

use std::fmt;

use super::{Align, AsmId, Constant, FunctionId, MetadataId, Type};
use crate::base::{Arena, Id, List, Pool, id};
use crate::source::Span;

id! {
    pub struct InstId;
    pub struct BlockId;
    pub struct SwitchId;
}

/// The code of a function.
///
/// The first block is the entry, which no branch leads to and which starts with all the `Alloca`s. Every block is
/// reachable and comes after its dominator, so only a `Phi` names a later instruction. `insts` holds one block after
/// the other, each with its `Phi`s first and its terminator last.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub insts: Arena<InstId, Inst>,
    pub blocks: Arena<BlockId, Block>,
    pub operands: Pool<Value>,
    pub incoming: Pool<(Value, BlockId)>,
    pub switches: Arena<SwitchId, Switch>,
    /// The loops that have a hint, sorted by latch.
    pub loops: Vec<Loop>,
    /// Empty without `-g`. Each line holds from its instruction up to the next one listed.
    pub lines: Vec<(InstId, Line)>,
    /// Empty unless the body is for the analyses. A `Phi` has no span.
    pub spans: Arena<InstId, Span>,
}

#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub first: InstId,
    pub terminator: InstId,
}

impl Block {
    #[inline]
    pub fn insts(self) -> impl DoubleEndedIterator<Item = InstId> + ExactSizeIterator {
        (self.first.index()..self.terminator.index() + 1).map(InstId::new)
    }
}

#[derive(Clone, Debug)]
pub struct Switch {
    pub default: BlockId,
    pub cases: Vec<(Constant, BlockId)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Loop {
    pub header: BlockId,
    /// The block that branches back to the header. Its terminator has `metadata` attached as `llvm.loop`.
    pub latch: BlockId,
    /// The block after the loop, if it is reachable.
    pub exit: Option<BlockId>,
    pub unroll: Unroll,
    pub metadata: MetadataId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unroll {
    Enable,
    Disable,
    /// Twice or more.
    Times(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    /// An index into [`Module::files`](super::Module::files).
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

/// An operand: a [`ValueKind`] in 32 bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Inst(InstId),
    Constant(Constant),
    Parameter(u32),
}

impl Value {
    pub fn parameter(index: usize) -> Self {
        Self((index as u32) << 2 | 2)
    }

    #[inline]
    pub fn kind(self) -> ValueKind {
        let index = self.0 >> 2;
        match self.0 & 3 {
            0 => ValueKind::Inst(InstId::new(index as usize)),
            1 => ValueKind::Constant(Constant::new(index as usize)),
            _ => ValueKind::Parameter(index),
        }
    }

    #[inline]
    pub fn inst(self) -> Option<InstId> {
        if let ValueKind::Inst(inst) = self.kind() { Some(inst) } else { None }
    }

    #[inline]
    pub fn constant(self) -> Option<Constant> {
        if let ValueKind::Constant(constant) = self.kind() { Some(constant) } else { None }
    }
}

impl From<InstId> for Value {
    #[inline]
    fn from(inst: InstId) -> Self {
        Self((inst.index() as u32) << 2)
    }
}

impl From<Constant> for Value {
    #[inline]
    fn from(constant: Constant) -> Self {
        Self((constant.index() as u32) << 2 | 1)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    /// The type of its result, or `void`.
    pub ty: Type,
}

const _: () = assert!(size_of::<Inst>() == 20);

/// Operands are in the order of LLVM's text.
#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub enum Op {
    /// One object of the type that the result points to.
    Alloca(Align),
    Load { pointer: Value, align: Align, is_volatile: bool },
    Store { value: Value, pointer: Value, align: Align, is_volatile: bool },
    /// `getelementptr`
    Gep { pointer: Value, indices: List<Value>, is_inbounds: bool },
    /// On `i1` there is only `Xor`.
    Binary(BinaryOp, Flags, Value, Value),
    /// Of pointers, or of numbers other than `i1`.
    Compare(Predicate, Value, Value),
    Cast(CastOp, Value),
    /// Between numbers. The condition has as many components as the arms.
    Select(Value, Value, Value),
    /// A vector and an index.
    ExtractElement(Value, Value),
    /// A vector, an element and an index.
    InsertElement(Value, Value, Value),
    /// Two vectors and a mask: an `Aggregate` of `i32` components, each an `Int` or `Undef`.
    Shuffle(Value, Value, Constant),
    /// A field of a struct.
    ExtractValue(Value, u32),
    /// One entry for each edge into the block. Only a `Switch` has several edges to one block.
    Phi(List<(Value, BlockId)>),
    Call(FunctionId, List<Value>),
    Asm(AsmId, List<Value>),
    Jump(BlockId),
    /// A condition, and where to go if it is true and if it is false.
    Branch(Value, BlockId, BlockId),
    Switch(Value, SwitchId),
    Return(Option<Value>),
    Unreachable,
}

/// Displays as its LLVM keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[rustfmt::skip]
pub enum BinaryOp {
    Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor,
    FAdd, FSub, FMul, FDiv,
}

bitflags::bitflags! {
    /// What a `Binary` may assume. Each is named as in LLVM; all but the first two are for floating operations.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u8 {
        const NSW = 1;
        const EXACT = 1 << 1;
        const NNAN = 1 << 2;
        const NINF = 1 << 3;
        const NSZ = 1 << 4;
        const ARCP = 1 << 5;
        const CONTRACT = 1 << 6;
        const REASSOC = 1 << 7;
    }
}

impl Flags {
    /// All the fast-math flags.
    pub const FAST: Self = Self::all().difference(Self::NSW.union(Self::EXACT));
}

/// Each has LLVM's number, and displays as its keyword. Those below 32 belong to `fcmp`, the others to `icmp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[rustfmt::skip]
pub enum Predicate {
    Oeq = 1, Ogt, Oge, Olt, Ole, Une = 14,
    Eq = 32, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle,
}

impl Predicate {
    pub fn is_float(self) -> bool {
        (self as u8) < Self::Eq as u8
    }
}

/// Each has its number in bitcode, and displays as its keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[rustfmt::skip]
pub enum CastOp {
    Trunc, ZExt, SExt, FpToUi, FpToSi, UiToFp, SiToFp, FpTrunc, FpExt, PtrToInt, IntToPtr, BitCast, AddrSpaceCast,
}

impl Op {
    pub fn is_terminator(&self) -> bool {
        matches!(self, Self::Jump(_) | Self::Branch(..) | Self::Switch(..) | Self::Return(_) | Self::Unreachable)
    }

    /// Visits its operands, with the mask of a shuffle but without the cases of a switch.
    #[inline]
    pub fn operands(self, lists: &Pool<Value>, incoming: &Pool<(Value, BlockId)>, mut visit: impl FnMut(Value)) {
        match self {
            Op::Alloca(_) | Op::Jump(_) | Op::Return(None) | Op::Unreachable => {}
            Op::Load { pointer: a, .. } | Op::Cast(_, a) | Op::ExtractValue(a, _) => visit(a),
            Op::Branch(a, ..) | Op::Switch(a, _) | Op::Return(Some(a)) => visit(a),
            Op::Store { value: a, pointer: b, .. } | Op::ExtractElement(a, b) => [a, b].into_iter().for_each(visit),
            Op::Binary(_, _, a, b) | Op::Compare(_, a, b) => [a, b].into_iter().for_each(visit),
            Op::Select(a, b, c) | Op::InsertElement(a, b, c) => [a, b, c].into_iter().for_each(visit),
            Op::Shuffle(a, b, mask) => [a, b, mask.into()].into_iter().for_each(visit),
            Op::Gep { pointer, indices, .. } => {
                visit(pointer);
                lists[indices].iter().copied().for_each(visit);
            }
            Op::Call(_, list) | Op::Asm(_, list) => lists[list].iter().copied().for_each(visit),
            Op::Phi(entries) => incoming[entries].iter().for_each(|&(value, _)| visit(value)),
        }
    }

    /// The successors of a terminator, one for each edge.
    pub fn targets(self, switches: &Arena<SwitchId, Switch>) -> impl DoubleEndedIterator<Item = BlockId> {
        let (first, second, cases) = match self {
            Op::Jump(target) => (Some(target), None, &[][..]),
            Op::Branch(_, then, otherwise) => (Some(then), Some(otherwise), &[][..]),
            Op::Switch(_, id) => (None, Some(switches[id].default), &switches[id].cases[..]),
            _ => (None, None, &[][..]),
        };
        cases.iter().map(|&(_, target)| target).chain(first).chain(second)
    }
}

impl Body {
    /// See [`Op::operands`].
    #[inline]
    pub fn operands(&self, op: Op, visit: impl FnMut(Value)) {
        op.operands(&self.operands, &self.incoming, visit);
    }

    /// The target of each edge that leaves `block`.
    pub fn successors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> {
        self.insts[self.blocks[block].terminator].op.targets(&self.switches)
    }
}
