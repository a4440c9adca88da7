//! The form that the analyses share: one function with its callees inlined, in SSA form on scalars.
//!
//! An integer is held sign-extended from its width, so true is -1 and a sign extension needs no node. A pointer is a
//! 64-bit integer whose high bits number an [`Object`]. A short integer vector is split into its components. Any other
//! value, such as a `float`, has width 0: only its identity matters.

use std::ops::Index;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::arithmetic::{BinaryOp, evaluate};
use super::call_graph::Effects;
use crate::base::{Arena, Id, id};
use crate::ir::builtin::{Atomic, Attributes, Operation, WorkItem};
use crate::source::Span;
use crate::types::Space;
use crate::{hir, ir};

pub use crate::ir::BlockId;

id! {
    pub struct Value;
    pub struct ObjectId;
    pub struct FrameId;
}

pub type Operands = SmallVec<[Value; 4]>;

#[derive(Default)]
pub struct Graph {
    /// Also holds nodes that no block lists: constants, and those that were replaced.
    pub nodes: Arena<Value, Node>,
    pub blocks: Arena<BlockId, Block>,
    pub objects: Arena<ObjectId, Object>,
    pub frames: Arena<FrameId, Frame>,
    constants: FxHashMap<(Op, u8), Value>,
    /// See [`Self::values`].
    order: Vec<Value>,
}

#[derive(Clone)]
pub struct Node {
    pub op: Op,
    pub operands: Operands,
    /// The width of the result, or 0 if it is neither an integer nor a pointer.
    pub bits: u8,
    pub block: BlockId,
    pub site: Site,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Constant(i64),
    /// An object and a byte offset.
    Address(ObjectId, i64),
    Undefined,
    /// A parameter of the root function that is not a pointer.
    Argument(u32),
    /// A work-item function. Its operand, if any, is the dimension.
    Query(WorkItem),
    Binary(BinaryOp),
    /// From this width.
    ZeroExtend(u8),
    Truncate,
    Select,
    /// A pointer plus an index times `scale`. `length` is that of the array, if this is a subscript.
    Offset {
        scale: i64,
        length: Option<u32>,
    },
    /// One operand for each predecessor of the block.
    Phi,
    /// A pure function that is not modelled. Equal tags and operands give equal results.
    Opaque(u64),
    /// The first operand is the pointer. A write or an atomic operation has its values after that.
    Access(Access),
    /// A built-in that is not pure, such as a barrier.
    Builtin(ir::FunctionId, Operation, Attributes),
    /// A call that was not inlined.
    Call(Effects),
    /// Marks the value of the expression that an editor asks about.
    Probe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub kind: AccessKind,
    /// That of the pointer's type, so perhaps generic.
    pub space: Space,
    /// In bytes, if known.
    pub size: Option<u32>,
    /// A power of two that divides the address.
    pub align: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AccessKind {
    Read,
    /// A read that only moves bytes, which need not be initialized.
    CopyRead,
    Write,
    Atomic(Atomic),
    /// The declaration of a variable without an initializer.
    Declare,
}

impl AccessKind {
    pub fn is_read(self) -> bool {
        matches!(self, Self::Read | Self::CopyRead)
    }
}

#[derive(Clone, Default)]
pub struct Block {
    pub phis: Vec<Value>,
    pub nodes: Vec<Value>,
    /// Each at most once.
    pub predecessors: SmallVec<[BlockId; 2]>,
    /// With a branch, where to go if its condition is true and if it is false. The function's exits have none.
    pub successors: SmallVec<[BlockId; 2]>,
    pub branch: Option<Branch>,
}

#[derive(Clone, Copy)]
pub struct Branch {
    pub condition: Value,
    pub site: Site,
}

/// A source location, with the chain of calls that leads to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub span: Span,
    pub frame: FrameId,
}

/// One inlined call, or the root function.
#[derive(Clone, Copy)]
pub struct Frame {
    pub function: hir::FunctionId,
    pub call: Option<Site>,
}

/// A variable, or the buffer behind a pointer parameter of the root function.
pub struct Object {
    pub space: Space,
    /// In bytes, if known.
    pub size: Option<u64>,
    pub declaration: Declaration,
    /// The bytes of a small constant.
    pub contents: Option<Box<[u8]>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Declaration {
    Parameter(u32),
    Global(Option<hir::GlobalId>),
    /// A private variable, by the span of its name, or a temporary.
    Variable(Site),
}

/// The number of bits of an address that hold the signed offset.
pub const OFFSET_BITS: u32 = 40;

impl ObjectId {
    pub fn address(self, offset: i64) -> i64 {
        ((self.index() as i64 + 1) << OFFSET_BITS).wrapping_add(offset)
    }
}

impl Object {
    /// The little-endian integer at `offset` in a constant.
    pub fn read(&self, offset: i64, size: u32) -> Option<i64> {
        let bytes = self.contents.as_ref()?.get(usize::try_from(offset).ok()?..)?.get(..size as usize)?;
        (size <= 8).then(|| bytes.iter().rev().fold(0, |value, &byte| value << 8 | i64::from(byte)))
    }
}

impl Index<Value> for Graph {
    type Output = Node;

    #[inline]
    fn index(&self, value: Value) -> &Node {
        &self.nodes[value]
    }
}

impl Index<BlockId> for Graph {
    type Output = Block;

    #[inline]
    fn index(&self, block: BlockId) -> &Block {
        &self.blocks[block]
    }
}

impl Op {
    /// Whether its result is a function of its operands alone.
    pub fn is_pure(self) -> bool {
        !matches!(self, Self::Phi | Self::Access(_) | Self::Builtin(..) | Self::Call(_) | Self::Probe)
    }
}

impl Graph {
    /// The one node for an operation without operands. It belongs to no block.
    pub fn leaf(&mut self, op: Op, bits: u8) -> Value {
        let site = Site { span: Span::NONE, frame: FrameId::new(0) };
        let node = || Node { op, operands: Operands::new(), bits, block: BlockId::new(0), site };
        *self.constants.entry((op, bits)).or_insert_with(|| self.nodes.push(node()))
    }

    pub fn integer(&mut self, value: i64, bits: u8) -> Value {
        self.leaf(Op::Constant(super::arithmetic::wrap(value, bits)), bits)
    }

    pub fn constant(&self, value: Value) -> Option<i64> {
        if let Op::Constant(constant) = self[value].op { Some(constant) } else { None }
    }

    pub fn access(&self, value: Value) -> Option<Access> {
        if let Op::Access(access) = self[value].op { Some(access) } else { None }
    }

    /// A work-item function of a constant dimension below 3.
    pub fn query(&self, value: Value) -> Option<(WorkItem, usize)> {
        let Op::Query(query) = self[value].op else { return None };
        let dimension = self.constant(*self[value].operands.first()?)?;
        (0..3).contains(&dimension).then_some((query, dimension as usize))
    }

    /// The object that an address points into, with the byte offset.
    #[inline]
    pub fn locate(&self, address: i64) -> Option<(ObjectId, i64)> {
        let number = address.wrapping_add(1 << (OFFSET_BITS - 1)) >> OFFSET_BITS;
        let exists = (1..=self.objects.len() as i64).contains(&number);
        exists.then(|| (ObjectId::new(number as usize - 1), address - (number << OFFSET_BITS)))
    }

    /// The nodes of all blocks in order, with each block's phis first, as of the last [`Self::list_values`].
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.order.iter().copied()
    }

    /// Brings [`Self::values`] up to date with the blocks.
    pub fn list_values(&mut self) {
        self.order.clear();
        for block in self.blocks.values() {
            self.order.extend_from_slice(&block.phis);
            self.order.extend_from_slice(&block.nodes);
        }
    }

    /// A key that orders the nodes of the blocks, other than phis.
    pub fn position(&self, value: Value) -> (BlockId, Value) {
        (self[value].block, value)
    }

    pub fn has_local_memory(&self) -> bool {
        self.objects.values().iter().any(|object| object.space == Space::Local)
    }

    /// The memory accesses in order.
    pub fn accesses(&self) -> impl Iterator<Item = (Value, Access)> {
        self.values().filter_map(|value| Some((value, self.access(value)?)))
    }

    /// The operand of `phi` for the edge from `predecessor`.
    pub fn incoming(&self, phi: Value, predecessor: BlockId) -> Option<Value> {
        let position = self[self[phi].block].predecessors.iter().position(|&block| block == predecessor)?;
        Some(self[phi].operands[position])
    }

    /// `site`, then the call that it was inlined at, and so on up to the root function.
    pub fn call_chain(&self, site: Site) -> impl Iterator<Item = Site> {
        std::iter::successors(Some(site), |site| self.frames[site.frame].call)
    }

    /// Whether `test` holds for `value` or for something that it is computed from, without looking through memory.
    /// Only the nearest `limit` nodes are tried.
    pub fn is_computed_from(&self, value: Value, limit: usize, mut test: impl FnMut(Value) -> bool) -> bool {
        let (mut seen, mut next) = (SmallVec::<[Value; 16]>::from_elem(value, 1), 0);
        while let Some(&value) = seen.get(next).filter(|_| next < limit) {
            if test(value) {
                return true;
            }
            if self[value].op.is_pure() || self[value].op == Op::Phi {
                for &operand in self[value].operands.iter().take(limit) {
                    if !seen.contains(&operand) {
                        seen.push(operand);
                    }
                }
            }
            next += 1;
        }
        false
    }

    /// An existing or constant value that an operation would give.
    pub fn fold(&mut self, op: Op, operands: &[Value], bits: u8) -> Option<Value> {
        let constant = |index: usize| self.constant(operands[index]);
        let folded = match op {
            Op::Select => return Some(operands[if constant(0)? != 0 { 1 } else { 2 }]),
            Op::Binary(BinaryOp::Add { .. } | BinaryOp::Sub { .. }) if constant(1) == Some(0) => {
                return Some(operands[0]);
            }
            Op::Binary(_) => evaluate(op, bits, constant(0)?, constant(1)?),
            Op::ZeroExtend(_) | Op::Truncate => evaluate(op, bits, constant(0)?, 0),
            Op::Offset { scale, .. } => {
                let distance = constant(1)?.checked_mul(scale)?;
                return match self[operands[0]].op {
                    _ if distance == 0 => Some(operands[0]),
                    Op::Address(object, offset) if i32::try_from(distance).is_ok() => {
                        Some(self.leaf(Op::Address(object, offset + distance), 64))
                    }
                    _ => None,
                };
            }
            Op::Access(Access { kind, size: Some(size), .. }) if kind.is_read() => {
                let Op::Address(object, offset) = self[operands[0]].op else { return None };
                self.objects[object].read(offset, size)?
            }
            _ => return None,
        };
        Some(self.integer(folded, bits))
    }
}
