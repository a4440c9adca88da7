//! The statements and expressions of one function.
//!
//! Operands are pushed before the expression that uses them, so ids increase in evaluation order. The arenas may also
//! hold nodes that the tree does not reach, such as the operand of a `sizeof`.

use super::{BuiltinId, FunctionId, GlobalId, StringId, Value};
use crate::base::{Arena, List, Pool, Symbol, id};
use crate::source::Span;
pub use crate::syntax::{BinaryOp, UnaryOp};
use crate::target::Requirement;
use crate::types::Type;

id! {
    pub struct ExprId;
    pub struct StmtId;
    pub struct LocalId;
    pub struct LabelId;
    pub struct SwitchId;
    pub struct AsmId;
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub parameters: Vec<LocalId>,
    /// In a block literal: the locals that are initialized from the operands of its [`ExprKind::Block`], in that order.
    pub captures: Vec<LocalId>,
    pub statements: List<StmtId>,
    /// From the opening to the closing brace.
    pub span: Span,
    /// Whether `FP_CONTRACT` is on throughout.
    pub contracts: bool,
    /// The functions and blocks that it refers to, each once.
    pub callees: Vec<FunctionId>,
    /// The version and features that the keywords, built-in types and constants in it require.
    pub needs: Requirement,
    /// Whether its external declaration has an error up to here, so that nodes may be missing.
    pub has_errors: bool,
    pub locals: Arena<LocalId, Local>,
    pub labels: Arena<LabelId, Label>,
    pub switches: Arena<SwitchId, Switch>,
    pub asms: Arena<AsmId, Asm>,
    pub exprs: Arena<ExprId, Expr>,
    pub stmts: Arena<StmtId, Stmt>,
    pub expr_lists: Pool<ExprId>,
    pub stmt_lists: Pool<StmtId>,
    pub subobjects: Pool<Subobject>,
}

/// A parameter, a private variable, or a temporary.
#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub name: Option<Symbol>,
    pub span: Span,
    /// With its qualifiers, in the private address space.
    pub ty: Type,
    pub align: u32,
    pub flags: LocalFlags,
    /// For a `const` scalar with a constant initializer, a literal of its value; for a block, one of its function.
    pub constant: Option<ExprId>,
}

impl Local {
    /// Whether it may get another value than its first.
    pub fn may_change(&self) -> bool {
        self.flags.intersects(LocalFlags::ASSIGNED | LocalFlags::ADDRESS_TAKEN)
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct LocalFlags: u8 {
        /// `&` is applied to it or to a subobject, or an array in it decays to a pointer.
        const ADDRESS_TAKEN = 1;
        /// It or a subobject is modified after its declaration.
        const ASSIGNED = 1 << 1;
        /// It is used other than as the whole left operand of `=`.
        const READ = 1 << 2;
        /// `__attribute__((unused))`
        const MAY_BE_UNUSED = 1 << 3;
        /// `__attribute__((nosvm))`
        const NO_SVM = 1 << 4;
        /// A pointer parameter that is declared with `[]`.
        const WRITTEN_AS_ARRAY = 1 << 5;
    }
}

/// The target of a `goto`, or of a `switch`.
#[derive(Clone, Copy, Debug)]
pub struct Label {
    /// Absent for `case` and `default`.
    pub name: Option<Symbol>,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Switch {
    pub cases: Vec<Case>,
    pub default: Option<LabelId>,
}

/// The values from `first` to `last`, wrapped to the promoted type of the switch. Cases are never empty, never
/// overlap, and are sorted.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub first: u64,
    pub last: u64,
    pub label: LabelId,
}

/// Inline assembly.
#[derive(Clone, Debug)]
pub struct Asm {
    pub template: String,
    pub is_volatile: bool,
    /// The expressions are lvalues.
    pub outputs: Vec<AsmOperand>,
    pub inputs: Vec<AsmOperand>,
    pub clobbers: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct AsmOperand {
    pub name: Option<Symbol>,
    pub constraint: String,
    pub value: ExprId,
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

/// A condition is any scalar, pointer or opaque value, and is true when it is not zero.
#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    Expr(ExprId),
    /// The declaration of a private variable, with its initializer.
    Declaration(LocalId, Option<ExprId>),
    Block(List<StmtId>),
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    /// Every kind of loop. The first clause of a `for` precedes it in a `Block`.
    Loop {
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
        tests_first: bool,
        unroll: Unroll,
    },
    /// Its cases are `Label`s anywhere in `body`.
    Switch {
        value: ExprId,
        switch: SwitchId,
        body: StmtId,
    },
    /// Labels the next statement.
    Label(LabelId),
    Goto(LabelId),
    Break,
    Continue,
    /// In a `void` function the operand, if there is one, is `void`.
    Return(Option<ExprId>),
    Asm(AsmId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unroll {
    Default,
    Enable,
    Disable,
    Times(u16),
}

impl Unroll {
    pub fn times(count: u32) -> Self {
        if count <= 1 { Self::Disable } else { Self::Times(count.try_into().unwrap_or(u16::MAX)) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// An lvalue has qualifiers and an address space; an rvalue has neither.
    pub ty: Type,
    pub span: Span,
}

impl Expr {
    /// Whether it designates an object.
    #[inline]
    pub fn is_lvalue(&self) -> bool {
        self.ty.space().is_some()
    }

    /// The value of an integer or floating-point literal.
    #[inline]
    pub fn literal_value(&self) -> Option<Value> {
        match self.kind {
            ExprKind::Int(bits) => Some(Value::Int(bits.get())),
            ExprKind::Float(bits) => Some(Value::Float(bits.float())),
            _ => None,
        }
    }
}

/// Lvalue conversion (C99 6.3.2.1) is implicit: an lvalue is loaded wherever its value is needed.
#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    Error,
    /// A constant of an integer, enum or sampler type, sign- or zero-extended to 64 bits.
    Int(Bits),
    /// A constant as the bits of an `f64`, already rounded to its type.
    Float(Bits),
    /// The null value of a pointer, event, queue or reservation type.
    Null,
    /// An lvalue of type `constant char[N]`.
    String(StringId),
    Local(LocalId),
    Global(GlobalId),
    /// An lvalue for an unnamed object, which the operand initializes at each evaluation.
    CompoundLiteral(LocalId, ExprId),
    Deref(ExprId),
    /// The operands are an array or a pointer, and an integer of any type. The array may be an rvalue, as in `f().a[i]`.
    Index(ExprId, ExprId),
    /// A member by its index. The operand may be an rvalue.
    Field(ExprId, u32),
    /// Components of a vector, which may be an rvalue. Component 3 of a 3-vector, which `.hi` and `.odd` name, is undefined.
    Swizzle(ExprId, Components),
    /// `vector[index]`; the vector may be an rvalue.
    Component(ExprId, ExprId),
    AddressOf(ExprId),
    Convert(Conversion, ExprId),
    /// The operand is promoted. `Not` takes any condition and gives an `int`, or on a vector -1 for each true component.
    Unary(UnaryOp, ExprId),
    /// Both operands have one type, which in a shift is that of the left one; the count is not yet masked. Comparisons
    /// also take pointers and opaque values. `And` and `Or` take two conditions, or else two vectors of one type.
    Binary(BinaryOp, ExprId, ExprId),
    /// A pointer plus (`Add`) or minus (`Sub`) an integer of any type. A `void` pointer counts in bytes.
    PointerOffset(BinaryOp, ExprId, ExprId),
    /// The difference of two pointers, in elements.
    PointerDifference(ExprId, ExprId),
    /// An lvalue, and a value of its type.
    Assign(ExprId, ExprId),
    /// `lvalue op= value`, `++` and `--`. The lvalue's value is converted to the type of `value`, combined with it and
    /// converted back, except that a pointer is offset as in `PointerOffset`. If `is_postfix`, the result is the old
    /// value.
    CompoundAssign {
        op: BinaryOp,
        is_postfix: bool,
        lvalue: ExprId,
        value: ExprId,
    },
    /// A scalar condition evaluates one operand. A vector one evaluates both, and selects each component by its most
    /// significant bit.
    Conditional(ExprId, ExprId, ExprId),
    /// Evaluates all, and has the value of the last.
    Comma(List<ExprId>),
    /// The components of a vector, from scalars and shorter vectors of its element type.
    Vector(List<ExprId>),
    /// An array, struct or union from subobjects by increasing index; the others are zero. A union has one at most.
    /// It occurs only in an initializer.
    Aggregate(List<Subobject>),
    /// The arguments have the parameters' types, here and below. Those of `...` are promoted.
    Call(FunctionId, List<ExprId>),
    Builtin(BuiltinId, List<ExprId>),
    Intrinsic(Intrinsic, List<ExprId>),
    /// A block literal, with the values that it captures.
    Block(FunctionId, List<ExprId>),
    /// A call of a block, whose function is always known. The first operand is the block.
    CallBlock(FunctionId, List<ExprId>),
    /// `({ statements; value; })`
    StatementExpr(List<StmtId>, Option<ExprId>),
}

/// 64 bits that need only the alignment of 32, which keeps a node small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, packed(4))]
pub struct Bits(u64);

impl Bits {
    pub fn new(bits: u64) -> Self {
        Self(bits)
    }

    pub fn get(self) -> u64 {
        self.0
    }

    pub fn float(self) -> f64 {
        f64::from_bits(self.0)
    }
}

/// An element or a member of an `Aggregate`.
#[derive(Clone, Copy, Debug)]
pub struct Subobject {
    pub index: u32,
    pub value: ExprId,
}

/// Up to 16 component indices, of four bits each. The type of the swizzle tells how many there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Components(Bits);

impl Components {
    pub fn get(self, index: u8) -> u8 {
        (self.0.get() >> (4 * index) & 15) as u8
    }

    pub fn first(self, count: u8) -> impl Iterator<Item = u8> {
        (0..count).map(move |index| self.get(index))
    }
}

impl FromIterator<u8> for Components {
    fn from_iter<T: IntoIterator<Item = u8>>(indices: T) -> Self {
        let nibbles = indices.into_iter().zip(0..16).map(|(index, position)| u64::from(index) << (4 * position));
        Self(Bits::new(nibbles.sum()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    /// The value as it is: a cast to its own type, or between an atomic type and that of its value.
    Identity,
    /// Between scalars, or component by component between vectors of one length.
    Numeric,
    /// From a scalar of the element type to all components. A `bool` operand is the one exception: true gives -1.
    Splat,
    /// The same bits as another scalar or vector of that size: `as_type`. Either side may also be a pointer or opaque, and a
    /// 3-vector has the size of a 4-vector.
    Reinterpret,
    /// From an array to a pointer to its first element. The array may be an rvalue, as in `f().a`.
    Decay,
    /// To another pointee, another address space, or both.
    Pointer,
    PointerToInt,
    IntToPointer,
    PointerToBool,
    /// From a constant `Int` or an integer expression to a `sampler_t`.
    Sampler,
    ToVoid,
}

/// The built-ins that no list of overloads describes. Each displays as its name in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Intrinsic {
    /// The format, then the arguments after the default promotions. A `float` stays one on a device without `double`.
    Printf,
    ToGlobal,
    ToLocal,
    ToPrivate,
    /// The pipe, then optionally a reservation and a `uint` index, then a pointer to the packet in any address space.
    ReadPipe,
    WritePipe,
    ReserveReadPipe,
    ReserveWritePipe,
    CommitReadPipe,
    CommitWritePipe,
    WorkGroupReserveReadPipe,
    WorkGroupReserveWritePipe,
    WorkGroupCommitReadPipe,
    WorkGroupCommitWritePipe,
    SubGroupReserveReadPipe,
    SubGroupReserveWritePipe,
    SubGroupCommitReadPipe,
    SubGroupCommitWritePipe,
    GetPipeNumPackets,
    GetPipeMaxPackets,
    /// The queue, `int` flags and range; optionally a `uint` count and two generic pointers to events; the block; then a
    /// `size_t` for each of the block's parameters. Here and below the block is an `ExprKind::Block`, a `Local` or a
    /// `Global`, and `TranslationUnit::block_function` gives its function.
    EnqueueKernel,
    GetKernelWorkGroupSize,
    GetKernelPreferredWorkGroupSizeMultiple,
    GetKernelSubGroupCountForNdrange,
    GetKernelMaxSubGroupSizeForNdrange,
    #[strum(serialize = "__builtin_unreachable")]
    Unreachable,
    #[strum(serialize = "__builtin_trap")]
    Trap,
    /// Two pointers in any address spaces and a `size_t`. It has the value of the first.
    #[strum(serialize = "__builtin_memcpy")]
    Memcpy,
    /// A pointer in any address space, a `uchar` and a `size_t`. It has the value of the first.
    #[strum(serialize = "__builtin_memset")]
    Memset,
}
