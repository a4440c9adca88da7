//! What the built-in functions do.
//!
//! `headers/` gives each built-in an [`Operation`] and [`Attributes`], and the declaration that a call names carries
//! both. Analyses and writers match on these, never on a name. Section numbers are those of OpenCL C 3.0.

/// A function that the runtime supplies.
#[derive(Clone, Debug)]
pub struct Builtin {
    /// Its name in the source, for messages.
    pub name: String,
    pub operation: Operation,
    pub attributes: Attributes,
    pub result: Sign,
    /// One for each of the function's parameters.
    pub parameters: Vec<Sign>,
}

/// The signedness of an integer, of a vector's components, or of what a pointer points to, atomic or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Signed,
    Unsigned,
    /// The type is not an integer type.
    None,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Attributes: u8 {
        /// It accesses no memory.
        const CONST = 1;
        /// It only reads memory.
        const PURE = 1 << 1;
        /// Its effect depends on which work-items call it together.
        const CONVERGENT = 1 << 2;
        /// Every work-item of the work-group must reach the call.
        const WORK_GROUP = 1 << 3 | Self::CONVERGENT.bits();
        /// Every work-item of the sub-group must reach the call.
        const SUB_GROUP = 1 << 4 | Self::CONVERGENT.bits();
        /// Its result can differ within a work-group even if the arguments do not.
        const VARYING = 1 << 5;
        /// Its result is the same throughout a work-group even if the arguments are not.
        const UNIFORM = 1 << 6;
    }
}

impl Attributes {
    /// The work-items that must all reach a call.
    pub fn scope(self) -> Option<Scope> {
        let scopes = [(Self::WORK_GROUP, Scope::WorkGroup), (Self::SUB_GROUP, Scope::SubGroup)];
        scopes.into_iter().find(|&(attribute, _)| self.contains(attribute)).map(|(_, scope)| scope)
    }
}

/// What all the overloads of a built-in do. The operands are those of the source, unless a variant says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    WorkItem(WorkItem),
    Math(Math),
    Integer(Integer),
    Min,
    Max,
    Clamp,
    Dot(Dot),
    /// `dot_4x8packed_*`, with the signedness of the bytes in each operand.
    PackedDot(Dot, PackedSigns),
    Relational(Relational),
    Any,
    All,
    Select,
    Bitselect,
    /// `shuffle` and `shuffle2`
    Shuffle,
    Convert(Rounding),
    ConvertSaturated(Rounding),
    /// `vloadn` and its `half` forms, with `n`. The operands are an offset and a pointer.
    VectorLoad(VectorFormat, u8),
    /// `vstoren` and its `half` forms, with `n`. The operands are the data, an offset and a pointer.
    VectorStore(VectorFormat, u8, Rounding),
    Prefetch,
    Printf,
    Barrier(Scope),
    Fence(Fence),
    GetFence,
    ToGlobal,
    ToLocal,
    ToPrivate,
    AsyncCopy(AsyncCopy),
    AsyncCopyFence,
    WaitGroupEvents,
    /// The first operand points to the object.
    Atomic(AtomicFamily, Atomic),
    /// A plain store to an atomic object.
    AtomicInit,
    Collective(Scope, Collective),
    /// A reduction or scan over all the work-items of a group.
    Reduction(Scope, ReductionKind, Combiner),
    /// A reduction or scan over the active work-items of a sub-group.
    NonUniformReduction(ReductionKind, Combiner),
    /// Makes a sampler object from the bits of its initializer.
    Sampler,
    Image(ImageFunction),
    /// The size and alignment of a packet follow the operands.
    Pipe(Pipe),
    IsValidReserveId,
    Enqueue(Enqueue),
    /// Reads the clock of a group, or else of the device.
    Clock(Option<Scope>),
    /// A vendor's function of which only the symbol and the [`Attributes`] are known.
    Vendor,
}

impl Operation {
    /// Whether the result is the same for all the work-items of a sub-group, whatever their operands.
    pub fn is_sub_group_uniform(self) -> bool {
        use Collective::*;
        match self {
            Self::WorkItem(query) => matches!(query, WorkItem::SubGroupId | WorkItem::SubGroupSize),
            Self::Collective(Scope::SubGroup, collective) => matches!(
                collective,
                All | Any
                    | Broadcast
                    | Ballot
                    | BroadcastFirst
                    | NonUniformAll
                    | NonUniformAny
                    | NonUniformAllEqual
                    | NonUniformBroadcast
            ),
            Self::Reduction(Scope::SubGroup, scan, _) | Self::NonUniformReduction(scan, _) => {
                scan == ReductionKind::Reduce
            }
            _ => false,
        }
    }
}

/// A group of work-items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Scope {
    WorkGroup,
    SubGroup,
}

/// The work-item functions (6.15.1), each named as what follows `get_`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum WorkItem {
    GlobalId, LocalId, GroupId, GlobalOffset, GlobalSize, LocalSize, EnqueuedLocalSize, NumGroups,
    WorkDim, GlobalLinearId, LocalLinearId,
    SubGroupSize, MaxSubGroupSize, NumSubGroups, EnqueuedNumSubGroups, SubGroupId, SubGroupLocalId,
    SubGroupEqMask, SubGroupGeMask, SubGroupGtMask, SubGroupLeMask, SubGroupLtMask,
}

/// The math (6.15.2), common (6.15.4) and geometric (6.15.5) functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Math {
    Acos, Acosh, Acospi, Asin, Asinh, Asinpi, Atan, Atan2, Atan2pi, Atanh, Atanpi, Cbrt, Ceil, Copysign, Cos, Cosh,
    Cospi, Erf, Erfc, Exp, Exp10, Exp2, Expm1, Fabs, Fdim, Floor, Fma, Fmax, Fmin, Fmod, Fract, Frexp, Hypot, Ilogb,
    Ldexp, Lgamma, LgammaR, Log, Log10, Log1p, Log2, Logb, Mad, Maxmag, Minmag, Modf, Nan, Nextafter, Pow, Pown, Powr,
    Remainder, Remquo, Rint, Rootn, Round, Rsqrt, Sin, Sincos, Sinh, Sinpi, Sqrt, Tan, Tanh, Tanpi, Tgamma, Trunc,
    HalfCos, HalfDivide, HalfExp, HalfExp10, HalfExp2, HalfLog, HalfLog10, HalfLog2, HalfPowr, HalfRecip, HalfRsqrt,
    HalfSin, HalfSqrt, HalfTan,
    NativeCos, NativeDivide, NativeExp, NativeExp10, NativeExp2, NativeLog, NativeLog10, NativeLog2, NativePowr,
    NativeRecip, NativeRsqrt, NativeSin, NativeSqrt, NativeTan,
    Degrees, Mix, Radians, Sign, Smoothstep, Step,
    Cross, Distance, Length, Normalize, FastDistance, FastLength, FastNormalize,
}

/// The integer functions (6.15.3).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Integer {
    Abs, AbsDiff, AddSat, SubSat, Hadd, Rhadd, MulHi, MadHi, MadSat, Rotate, Clz, Ctz, Popcount, Upsample, Mul24, Mad24,
    BitfieldInsert, BitfieldExtractSigned, BitfieldExtractUnsigned, BitReverse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dot {
    Product,
    /// Adds a third operand, with saturation.
    Accumulate,
}

/// Signed (`s`) or unsigned (`u`), for the first and the second operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum PackedSigns { Ss, Su, Us, Uu }

/// The floating-point tests (6.15.6). True is 1 in a scalar, and -1 in a component of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Relational {
    Equal, NotEqual, Greater, GreaterEqual, Less, LessEqual, LessGreater, Ordered, Unordered,
    Finite, Inf, Nan, Normal, SignBit,
}

/// The rounding modes (6.4.4.2), each named as its suffix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Rounding { Default, Rte, Rtz, Rtp, Rtn }

/// How a vector load or store (6.15.7) lays out its elements in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VectorFormat {
    /// In the type of the components.
    Plain,
    Half,
    /// As `Half`, but aligned as a vector, so that three components take the room of four.
    AlignedHalf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fence {
    ReadWrite,
    Read,
    Write,
    /// `atomic_work_item_fence`, whose operands give the order and the scope.
    Explicit,
}

/// The asynchronous copies (6.15.11).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AsyncCopy {
    Contiguous,
    Strided,
    Rectangle,
    Box,
}

/// The three sets of atomic functions (6.15.12).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicFamily {
    /// `atom_*`, from the extensions of OpenCL C 1.0. They are relaxed.
    Extension,
    /// `atomic_*` of OpenCL C 1.1. They are relaxed.
    Legacy,
    /// Those of OpenCL C 2.0, whose last operands may give an order and a scope.
    C11,
}

/// In the `C11` family, `CompareExchange` takes a pointer to the expected value and returns a `bool`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Atomic {
    Add, Sub, Min, Max, And, Or, Xor, Inc, Dec,
    Load, Store, Exchange, CompareExchange, FlagTestAndSet, FlagClear,
}

/// The work-group (6.15.16) and sub-group (6.15.20) functions other than reductions and scans.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Collective {
    All, Any, Broadcast,
    Elect, NonUniformAll, NonUniformAny, NonUniformAllEqual, NonUniformBroadcast, BroadcastFirst,
    Ballot, InverseBallot, BallotBitExtract, BallotBitCount, BallotInclusiveScan, BallotExclusiveScan,
    BallotFindLsb, BallotFindMsb,
    Shuffle, ShuffleXor, ShuffleUp, ShuffleDown, Rotate, ClusteredRotate,
    IntelShuffle, IntelShuffleXor, IntelShuffleUp, IntelShuffleDown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum ReductionKind { Reduce, ScanInclusive, ScanExclusive, ClusteredReduce }

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Combiner { Add, Mul, Min, Max, And, Or, Xor, LogicalAnd, LogicalOr, LogicalXor }

/// The image functions (6.15.15).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum ImageFunction {
    Read, Write, Width, Height, Depth, Dim, ArraySize, ChannelOrder, ChannelDataType, NumSamples, NumMipLevels,
}

/// The pipe functions (6.15.18). One with a scope is made once for that group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pipe {
    /// With or without a reservation.
    Read,
    Write,
    ReserveRead(Option<Scope>),
    ReserveWrite(Option<Scope>),
    CommitRead(Option<Scope>),
    CommitWrite(Option<Scope>),
    NumPackets,
    MaxPackets,
}

/// The functions for enqueuing kernels (6.15.19). A block is passed as its kernel and then its literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Enqueue {
    Kernel,
    Marker,
    KernelWorkGroupSize,
    KernelPreferredWorkGroupSizeMultiple,
    KernelSubGroupCount,
    KernelMaxSubGroupSize,
    DefaultQueue,
    /// With the number of dimensions.
    NdRange(u8),
    CreateUserEvent,
    RetainEvent,
    ReleaseEvent,
    IsValidEvent,
    SetUserEventStatus,
    CaptureEventProfilingInfo,
}
