//! How each built-in operation is written.

use spirv::Capability::{self, *};
use spirv::{BuiltIn, FPRoundingMode, GroupOperation, Op, OpenclStd100Op as Std, Scope, StorageClass};

use super::atomics::Order;
use super::groups::{Group, Shape};
use super::images::Extent;
use crate::ir::Intrinsic;
use crate::ir::builtin::{
    self, Atomic, AtomicFamily, Collective, Combiner, Enqueue, ImageFunction, Integer, Math, Operation, PackedSigns,
    Pipe, Relational, Rounding, Scan, VectorFormat, WorkItem,
};

/// An array of three holds the instructions for a signed, an unsigned and a floating first argument.
#[derive(Clone, Copy)]
pub enum Mapping {
    Call,
    Intrinsic(Intrinsic),
    /// An instruction that takes the arguments as they are.
    Core(Op, Capability),
    /// An instruction of `OpenCL.std` that takes them with as many lanes as the result.
    Standard([Std; 3]),
    /// One that takes them as they are, then perhaps a lane count or a rounding mode.
    Memory(Std, Option<u32>, Option<FPRoundingMode>),
    /// An instruction that gives `bool`s.
    Test(Op),
    /// `any` or `all`.
    SignBits(Op),
    Convert {
        saturates: bool,
        rounding: Option<FPRoundingMode>,
    },
    /// A packed one says whether each operand is signed.
    Dot {
        accumulates: bool,
        packed: Option<[bool; 2]>,
    },
    Input(BuiltIn, Capability),
    /// A lane of a built-in vector, and the value beyond the third.
    Dimension(BuiltIn, u64),
    Clock(Scope),
    Barrier(Scope),
    /// Without an order, the arguments give order and scope.
    Fence(Option<Order>),
    FenceOf,
    ToSpace(StorageClass),
    /// An atomic function of OpenCL C 1.x.
    OldAtomic([Op; 3]),
    Atomic([Op; 3]),
    CompareExchange,
    Group(Group),
    AsyncCopy,
    Sampler,
    ReadImage,
    WriteImage,
    ImageSize(Extent),
    /// A query that counts from 0 where OpenCL C counts from this number.
    ImageEnum(Op, u64),
    Range(u64),
    /// An instruction on a block's kernel.
    Block(Op),
}

/// The mapping for a built-in that is declared with `arity` parameters.
pub fn find(operation: Operation, arity: usize) -> Mapping {
    use Mapping::*;
    use builtin::Fence as FenceKind;
    let same = |op| Standard([op; 3]);
    match operation {
        Operation::WorkItem(query) => work_item(query),
        Operation::Math(function) => same(math(function)),
        Operation::Integer(function) => integer(function),
        Operation::Min => Standard([Std::s_min, Std::u_min, Std::fmin_common]),
        Operation::Max => Standard([Std::s_max, Std::u_max, Std::fmax_common]),
        Operation::Clamp => Standard([Std::s_clamp, Std::u_clamp, Std::fclamp]),
        Operation::Dot(dot) => Dot { accumulates: dot == builtin::Dot::Accumulate, packed: None },
        Operation::PackedDot(dot, signs) => {
            use PackedSigns::*;
            let packed = Some([matches!(signs, Ss | Su), matches!(signs, Ss | Us)]);
            Dot { accumulates: dot == builtin::Dot::Accumulate, packed }
        }
        Operation::Relational(test) => Test(relational(test)),
        Operation::Any => SignBits(Op::Any),
        Operation::All => SignBits(Op::All),
        Operation::Select => same(Std::select),
        Operation::Bitselect => same(Std::bitselect),
        Operation::Shuffle => Memory(if arity == 2 { Std::shuffle } else { Std::shuffle2 }, None, None),
        Operation::Convert(mode) => Convert { saturates: false, rounding: rounding(mode) },
        Operation::ConvertSaturated(mode) => Convert { saturates: true, rounding: rounding(mode) },
        Operation::VectorLoad(format, count) => vector_load(format, count),
        Operation::VectorStore(format, count, mode) => vector_store(format, count, rounding(mode)),
        Operation::Prefetch => same(Std::prefetch),
        Operation::Printf => same(Std::printf),
        Operation::Barrier(group) => Barrier(scope(group)),
        Operation::Fence(FenceKind::ReadWrite) => Fence(Some(Order::AcquireRelease)),
        Operation::Fence(FenceKind::Read) => Fence(Some(Order::Acquire)),
        Operation::Fence(FenceKind::Write) => Fence(Some(Order::Release)),
        Operation::Fence(FenceKind::Explicit) => Fence(None),
        Operation::GetFence => FenceOf,
        Operation::ToGlobal => ToSpace(StorageClass::CrossWorkgroup),
        Operation::ToLocal => ToSpace(StorageClass::Workgroup),
        Operation::ToPrivate => ToSpace(StorageClass::Function),
        Operation::AsyncCopy(builtin::AsyncCopy::Contiguous | builtin::AsyncCopy::Strided) => AsyncCopy,
        Operation::WaitGroupEvents => plain_group(Scope::Workgroup, Op::GroupWaitEvents, Kernel),
        Operation::Atomic(AtomicFamily::C11, builtin::Atomic::CompareExchange) => CompareExchange,
        Operation::Atomic(AtomicFamily::C11, function) => Atomic(atomic(function)),
        Operation::Atomic(AtomicFamily::Legacy | AtomicFamily::Extension, function) => OldAtomic(atomic(function)),
        Operation::AtomicInit => Core(Op::Store, Kernel),
        Operation::Collective(group, function) => collective(scope(group), function),
        Operation::Reduction(group, scan, combiner) => reduction(scope(group), true, scan, combiner),
        Operation::NonUniformReduction(scan, combiner) => reduction(Scope::Subgroup, false, scan, combiner),
        Operation::Sampler => Sampler,
        Operation::Image(function) => image(function),
        Operation::Pipe(function) => pipe(function, arity),
        Operation::IsValidReserveId => Test(Op::IsValidReserveId),
        Operation::Enqueue(function) => enqueue(function),
        Operation::Clock(group) => Clock(group.map_or(Scope::Device, scope)),
        Operation::AsyncCopy(_) | Operation::AsyncCopyFence | Operation::Vendor => Call,
    }
}

fn scope(group: builtin::Scope) -> Scope {
    match group {
        builtin::Scope::WorkGroup => Scope::Workgroup,
        builtin::Scope::SubGroup => Scope::Subgroup,
    }
}

fn rounding(mode: Rounding) -> Option<FPRoundingMode> {
    match mode {
        Rounding::Default => None,
        Rounding::Rte => Some(FPRoundingMode::RTE),
        Rounding::Rtz => Some(FPRoundingMode::RTZ),
        Rounding::Rtp => Some(FPRoundingMode::RTP),
        Rounding::Rtn => Some(FPRoundingMode::RTN),
    }
}

fn work_item(query: WorkItem) -> Mapping {
    use Mapping::{Dimension, Input};
    match query {
        WorkItem::GlobalId => Dimension(BuiltIn::GlobalInvocationId, 0),
        WorkItem::LocalId => Dimension(BuiltIn::LocalInvocationId, 0),
        WorkItem::GroupId => Dimension(BuiltIn::WorkgroupId, 0),
        WorkItem::GlobalOffset => Dimension(BuiltIn::GlobalOffset, 0),
        WorkItem::GlobalSize => Dimension(BuiltIn::GlobalSize, 1),
        WorkItem::LocalSize => Dimension(BuiltIn::WorkgroupSize, 1),
        WorkItem::EnqueuedLocalSize => Dimension(BuiltIn::EnqueuedWorkgroupSize, 1),
        WorkItem::NumGroups => Dimension(BuiltIn::NumWorkgroups, 1),
        WorkItem::WorkDim => Input(BuiltIn::WorkDim, Kernel),
        WorkItem::GlobalLinearId => Input(BuiltIn::GlobalLinearId, Kernel),
        WorkItem::LocalLinearId => Input(BuiltIn::LocalInvocationIndex, Kernel),
        WorkItem::SubGroupSize => Input(BuiltIn::SubgroupSize, Kernel),
        WorkItem::MaxSubGroupSize => Input(BuiltIn::SubgroupMaxSize, Kernel),
        WorkItem::NumSubGroups => Input(BuiltIn::NumSubgroups, Kernel),
        WorkItem::EnqueuedNumSubGroups => Input(BuiltIn::NumEnqueuedSubgroups, Kernel),
        WorkItem::SubGroupId => Input(BuiltIn::SubgroupId, Kernel),
        WorkItem::SubGroupLocalId => Input(BuiltIn::SubgroupLocalInvocationId, Kernel),
        WorkItem::SubGroupEqMask => Input(BuiltIn::SubgroupEqMask, GroupNonUniformBallot),
        WorkItem::SubGroupGeMask => Input(BuiltIn::SubgroupGeMask, GroupNonUniformBallot),
        WorkItem::SubGroupGtMask => Input(BuiltIn::SubgroupGtMask, GroupNonUniformBallot),
        WorkItem::SubGroupLeMask => Input(BuiltIn::SubgroupLeMask, GroupNonUniformBallot),
        WorkItem::SubGroupLtMask => Input(BuiltIn::SubgroupLtMask, GroupNonUniformBallot),
    }
}

#[rustfmt::skip]
fn math(function: Math) -> Std {
    use {Math::*, Std::*};
    match function {
        Acos => acos, Acosh => acosh, Acospi => acospi, Asin => asin, Asinh => asinh, Asinpi => asinpi, Atan => atan,
        Atan2 => atan2, Atan2pi => atan2pi, Atanh => atanh, Atanpi => atanpi, Cbrt => cbrt, Ceil => ceil,
        Copysign => copysign, Cos => cos, Cosh => cosh, Cospi => cospi, Erf => erf, Erfc => erfc, Exp => exp,
        Exp10 => exp10, Exp2 => exp2, Expm1 => expm1, Fabs => fabs, Fdim => fdim, Floor => floor, Fma => fma,
        Fmax => fmax, Fmin => fmin, Fmod => fmod, Fract => fract, Frexp => frexp, Hypot => hypot, Ilogb => ilogb,
        Ldexp => ldexp, Lgamma => lgamma, LgammaR => lgamma_r, Log => log, Log10 => log10, Log1p => log1p, Log2 => log2,
        Logb => logb, Mad => mad, Maxmag => maxmag, Minmag => minmag, Modf => modf, Nan => nan, Nextafter => nextafter,
        Pow => pow, Pown => pown, Powr => powr, Remainder => remainder, Remquo => remquo, Rint => rint, Rootn => rootn,
        Round => round, Rsqrt => rsqrt, Sin => sin, Sincos => sincos, Sinh => sinh, Sinpi => sinpi, Sqrt => sqrt,
        Tan => tan, Tanh => tanh, Tanpi => tanpi, Tgamma => tgamma, Trunc => trunc,
        HalfCos => half_cos, HalfDivide => half_divide, HalfExp => half_exp, HalfExp10 => half_exp10,
        HalfExp2 => half_exp2, HalfLog => half_log, HalfLog10 => half_log10, HalfLog2 => half_log2,
        HalfPowr => half_powr, HalfRecip => half_recip, HalfRsqrt => half_rsqrt, HalfSin => half_sin,
        HalfSqrt => half_sqrt, HalfTan => half_tan,
        NativeCos => native_cos, NativeDivide => native_divide, NativeExp => native_exp, NativeExp10 => native_exp10,
        NativeExp2 => native_exp2, NativeLog => native_log, NativeLog10 => native_log10, NativeLog2 => native_log2,
        NativePowr => native_powr, NativeRecip => native_recip, NativeRsqrt => native_rsqrt, NativeSin => native_sin,
        NativeSqrt => native_sqrt, NativeTan => native_tan,
        Degrees => degrees, Mix => mix, Radians => radians, Sign => sign, Smoothstep => smoothstep, Step => step,
        Cross => cross, Distance => distance, Length => length, Normalize => normalize, FastDistance => fast_distance,
        FastLength => fast_length, FastNormalize => fast_normalize,
    }
}

fn integer(function: Integer) -> Mapping {
    let (signed, unsigned) = match function {
        Integer::Abs => (Std::s_abs, Std::u_abs),
        Integer::AbsDiff => (Std::s_abs_diff, Std::u_abs_diff),
        Integer::AddSat => (Std::s_add_sat, Std::u_add_sat),
        Integer::SubSat => (Std::s_sub_sat, Std::u_sub_sat),
        Integer::Hadd => (Std::s_hadd, Std::u_hadd),
        Integer::Rhadd => (Std::s_rhadd, Std::u_rhadd),
        Integer::MulHi => (Std::s_mul_hi, Std::u_mul_hi),
        Integer::MadHi => (Std::s_mad_hi, Std::u_mad_hi),
        Integer::MadSat => (Std::s_mad_sat, Std::u_mad_sat),
        Integer::Upsample => (Std::s_upsample, Std::u_upsample),
        Integer::Mul24 => (Std::s_mul24, Std::u_mul24),
        Integer::Mad24 => (Std::s_mad24, Std::u_mad24),
        Integer::Rotate => (Std::rotate, Std::rotate),
        Integer::Clz => (Std::clz, Std::clz),
        Integer::Ctz => (Std::ctz, Std::ctz),
        Integer::Popcount => (Std::popcount, Std::popcount),
        Integer::BitfieldInsert => return Mapping::Core(Op::BitFieldInsert, BitInstructions),
        Integer::BitfieldExtractSigned => return Mapping::Core(Op::BitFieldSExtract, BitInstructions),
        Integer::BitfieldExtractUnsigned => return Mapping::Core(Op::BitFieldUExtract, BitInstructions),
        Integer::BitReverse => return Mapping::Core(Op::BitReverse, BitInstructions),
    };
    Mapping::Standard([signed, unsigned, unsigned])
}

fn relational(test: Relational) -> Op {
    match test {
        Relational::Equal => Op::FOrdEqual,
        Relational::NotEqual => Op::FUnordNotEqual,
        Relational::Greater => Op::FOrdGreaterThan,
        Relational::GreaterEqual => Op::FOrdGreaterThanEqual,
        Relational::Less => Op::FOrdLessThan,
        Relational::LessEqual => Op::FOrdLessThanEqual,
        Relational::LessGreater => Op::FOrdNotEqual,
        Relational::Ordered => Op::Ordered,
        Relational::Unordered => Op::Unordered,
        Relational::Finite => Op::IsFinite,
        Relational::Inf => Op::IsInf,
        Relational::Nan => Op::IsNan,
        Relational::Normal => Op::IsNormal,
        Relational::SignBit => Op::SignBitSet,
    }
}

fn vector_load(format: VectorFormat, count: u8) -> Mapping {
    let op = match format {
        _ if count == 1 => return Mapping::Memory(Std::vload_half, None, None),
        VectorFormat::Plain => Std::vloadn,
        VectorFormat::Half => Std::vload_halfn,
        VectorFormat::AlignedHalf => Std::vloada_halfn,
    };
    Mapping::Memory(op, Some(count.into()), None)
}

fn vector_store(format: VectorFormat, count: u8, rounding: Option<FPRoundingMode>) -> Mapping {
    let (plain, rounded) = match format {
        _ if count == 1 => (Std::vstore_half, Std::vstore_half_r),
        VectorFormat::Plain => (Std::vstoren, Std::vstoren),
        VectorFormat::Half => (Std::vstore_halfn, Std::vstore_halfn_r),
        VectorFormat::AlignedHalf => (Std::vstorea_halfn, Std::vstorea_halfn_r),
    };
    Mapping::Memory(if rounding.is_some() { rounded } else { plain }, None, rounding)
}

fn atomic(function: Atomic) -> [Op; 3] {
    match function {
        Atomic::Add => [Op::AtomicIAdd, Op::AtomicIAdd, Op::AtomicFAddEXT],
        Atomic::Min => [Op::AtomicSMin, Op::AtomicUMin, Op::AtomicFMinEXT],
        Atomic::Max => [Op::AtomicSMax, Op::AtomicUMax, Op::AtomicFMaxEXT],
        Atomic::Sub => [Op::AtomicISub; 3],
        Atomic::Inc => [Op::AtomicIIncrement; 3],
        Atomic::Dec => [Op::AtomicIDecrement; 3],
        Atomic::And => [Op::AtomicAnd; 3],
        Atomic::Or => [Op::AtomicOr; 3],
        Atomic::Xor => [Op::AtomicXor; 3],
        Atomic::Load => [Op::AtomicLoad; 3],
        Atomic::Store => [Op::AtomicStore; 3],
        Atomic::Exchange => [Op::AtomicExchange; 3],
        Atomic::CompareExchange => [Op::AtomicCompareExchange; 3],
        Atomic::FlagTestAndSet => [Op::AtomicFlagTestAndSet; 3],
        Atomic::FlagClear => [Op::AtomicFlagClear; 3],
    }
}

fn plain_group(scope: Scope, op: Op, capability: Capability) -> Mapping {
    Mapping::Group(Group { scope, ops: [op; 3], capability, operation: None, shape: Shape::Plain })
}

fn collective(scope: Scope, function: Collective) -> Mapping {
    use Collective::*;
    use GroupOperation::{ExclusiveScan, InclusiveScan, Reduce};
    let count = |operation| (Op::GroupNonUniformBallotBitCount, GroupNonUniformBallot, Some(operation), Shape::Plain);
    let ballot = |op, shape| (op, GroupNonUniformBallot, None, shape);
    let vote = |op, shape| (op, GroupNonUniformVote, None, shape);
    let (op, capability, operation, shape) = match function {
        All => (Op::GroupAll, Groups, None, Shape::Logical),
        Any => (Op::GroupAny, Groups, None, Shape::Logical),
        Broadcast => (Op::GroupBroadcast, Groups, None, Shape::Broadcast),
        Elect => (Op::GroupNonUniformElect, GroupNonUniform, None, Shape::Test),
        NonUniformAll => vote(Op::GroupNonUniformAll, Shape::Logical),
        NonUniformAny => vote(Op::GroupNonUniformAny, Shape::Logical),
        NonUniformAllEqual => vote(Op::GroupNonUniformAllEqual, Shape::Test),
        NonUniformBroadcast => ballot(Op::GroupNonUniformBroadcast, Shape::FixedLane),
        BroadcastFirst => ballot(Op::GroupNonUniformBroadcastFirst, Shape::Plain),
        Ballot => ballot(Op::GroupNonUniformBallot, Shape::Ballot),
        InverseBallot => ballot(Op::GroupNonUniformInverseBallot, Shape::Test),
        BallotBitExtract => ballot(Op::GroupNonUniformBallotBitExtract, Shape::Test),
        BallotFindLsb => ballot(Op::GroupNonUniformBallotFindLSB, Shape::Plain),
        BallotFindMsb => ballot(Op::GroupNonUniformBallotFindMSB, Shape::Plain),
        BallotBitCount => count(Reduce),
        BallotInclusiveScan => count(InclusiveScan),
        BallotExclusiveScan => count(ExclusiveScan),
        Shuffle => (Op::GroupNonUniformShuffle, GroupNonUniformShuffle, None, Shape::Plain),
        ShuffleXor => (Op::GroupNonUniformShuffleXor, GroupNonUniformShuffle, None, Shape::Plain),
        ShuffleUp => (Op::GroupNonUniformShuffleUp, GroupNonUniformShuffleRelative, None, Shape::Plain),
        ShuffleDown => (Op::GroupNonUniformShuffleDown, GroupNonUniformShuffleRelative, None, Shape::Plain),
        Rotate | ClusteredRotate => (Op::GroupNonUniformRotateKHR, GroupNonUniformRotateKHR, None, Shape::Plain),
        IntelShuffle => return Mapping::Core(Op::SubgroupShuffleINTEL, SubgroupShuffleINTEL),
        IntelShuffleXor => return Mapping::Core(Op::SubgroupShuffleXorINTEL, SubgroupShuffleINTEL),
        IntelShuffleUp => return Mapping::Core(Op::SubgroupShuffleUpINTEL, SubgroupShuffleINTEL),
        IntelShuffleDown => return Mapping::Core(Op::SubgroupShuffleDownINTEL, SubgroupShuffleINTEL),
    };
    Mapping::Group(Group { scope, ops: [op; 3], capability, operation, shape })
}

fn reduction(scope: Scope, is_uniform: bool, scan: Scan, combiner: Combiner) -> Mapping {
    use Combiner::{Add, Max, Min, Mul};
    use Op::*;
    let operation = match scan {
        Scan::Reduce => GroupOperation::Reduce,
        Scan::ScanInclusive => GroupOperation::InclusiveScan,
        Scan::ScanExclusive => GroupOperation::ExclusiveScan,
        Scan::ClusteredReduce => GroupOperation::ClusteredReduce,
    };
    let (uniform, non_uniform) = match combiner {
        Add => ([GroupIAdd, GroupIAdd, GroupFAdd], [GroupNonUniformIAdd, GroupNonUniformIAdd, GroupNonUniformFAdd]),
        Min => ([GroupSMin, GroupUMin, GroupFMin], [GroupNonUniformSMin, GroupNonUniformUMin, GroupNonUniformFMin]),
        Max => ([GroupSMax, GroupUMax, GroupFMax], [GroupNonUniformSMax, GroupNonUniformUMax, GroupNonUniformFMax]),
        Mul => (
            [GroupIMulKHR, GroupIMulKHR, GroupFMulKHR],
            [GroupNonUniformIMul, GroupNonUniformIMul, GroupNonUniformFMul],
        ),
        Combiner::And => ([GroupBitwiseAndKHR; 3], [GroupNonUniformBitwiseAnd; 3]),
        Combiner::Or => ([GroupBitwiseOrKHR; 3], [GroupNonUniformBitwiseOr; 3]),
        Combiner::Xor => ([GroupBitwiseXorKHR; 3], [GroupNonUniformBitwiseXor; 3]),
        Combiner::LogicalAnd => ([GroupLogicalAndKHR; 3], [GroupNonUniformLogicalAnd; 3]),
        Combiner::LogicalOr => ([GroupLogicalOrKHR; 3], [GroupNonUniformLogicalOr; 3]),
        Combiner::LogicalXor => ([GroupLogicalXorKHR; 3], [GroupNonUniformLogicalXor; 3]),
    };
    let (ops, capability) = match combiner {
        _ if scan == Scan::ClusteredReduce => (non_uniform, GroupNonUniformClustered),
        _ if !is_uniform => (non_uniform, GroupNonUniformArithmetic),
        Add | Min | Max => (uniform, Groups),
        _ => (uniform, GroupUniformArithmeticKHR),
    };
    let is_logical = matches!(combiner, Combiner::LogicalAnd | Combiner::LogicalOr | Combiner::LogicalXor);
    let shape = if is_logical { Shape::Logical } else { Shape::Plain };
    Mapping::Group(Group { scope, ops, capability, operation: Some(operation), shape })
}

fn image(function: ImageFunction) -> Mapping {
    use Mapping::*;
    const CLK_R: u64 = 0x10B0;
    const CLK_SNORM_INT8: u64 = 0x10D0;
    match function {
        ImageFunction::Read => ReadImage,
        ImageFunction::Write => WriteImage,
        ImageFunction::Width => ImageSize(Extent::Axis(0)),
        ImageFunction::Height => ImageSize(Extent::Axis(1)),
        ImageFunction::Depth => ImageSize(Extent::Axis(2)),
        ImageFunction::Dim => ImageSize(Extent::Axes),
        ImageFunction::ArraySize => ImageSize(Extent::Layers),
        ImageFunction::ChannelOrder => ImageEnum(Op::ImageQueryOrder, CLK_R),
        ImageFunction::ChannelDataType => ImageEnum(Op::ImageQueryFormat, CLK_SNORM_INT8),
        ImageFunction::NumSamples => Core(Op::ImageQuerySamples, ImageBasic),
        ImageFunction::NumMipLevels => Core(Op::ImageQueryLevels, ImageBasic),
    }
}

fn pipe(function: Pipe, arity: usize) -> Mapping {
    /// The pipe, the packet, and the packet's size and alignment.
    const WITHOUT_RESERVATION: usize = 4;
    let core = |op| Mapping::Core(op, Pipes);
    let scoped = |group: Option<_>, single, collective| {
        group.map_or(core(single), |group| plain_group(scope(group), collective, Pipes))
    };
    match function {
        Pipe::Read => core(if arity == WITHOUT_RESERVATION { Op::ReadPipe } else { Op::ReservedReadPipe }),
        Pipe::Write => core(if arity == WITHOUT_RESERVATION { Op::WritePipe } else { Op::ReservedWritePipe }),
        Pipe::ReserveRead(group) => scoped(group, Op::ReserveReadPipePackets, Op::GroupReserveReadPipePackets),
        Pipe::ReserveWrite(group) => scoped(group, Op::ReserveWritePipePackets, Op::GroupReserveWritePipePackets),
        Pipe::CommitRead(group) => scoped(group, Op::CommitReadPipe, Op::GroupCommitReadPipe),
        Pipe::CommitWrite(group) => scoped(group, Op::CommitWritePipe, Op::GroupCommitWritePipe),
        Pipe::NumPackets => core(Op::GetNumPipePackets),
        Pipe::MaxPackets => core(Op::GetMaxPipePackets),
    }
}

fn enqueue(function: Enqueue) -> Mapping {
    use Mapping::{Block, Range, Test};
    let core = |op| Mapping::Core(op, DeviceEnqueue);
    match function {
        Enqueue::Kernel => Block(Op::EnqueueKernel),
        Enqueue::KernelWorkGroupSize => Block(Op::GetKernelWorkGroupSize),
        Enqueue::KernelPreferredWorkGroupSizeMultiple => Block(Op::GetKernelPreferredWorkGroupSizeMultiple),
        Enqueue::KernelSubGroupCount => Block(Op::GetKernelNDrangeSubGroupCount),
        Enqueue::KernelMaxSubGroupSize => Block(Op::GetKernelNDrangeMaxSubGroupSize),
        Enqueue::NdRange(dimensions) => Range(dimensions.into()),
        Enqueue::IsValidEvent => Test(Op::IsValidEvent),
        Enqueue::Marker => core(Op::EnqueueMarker),
        Enqueue::DefaultQueue => core(Op::GetDefaultQueue),
        Enqueue::CreateUserEvent => core(Op::CreateUserEvent),
        Enqueue::RetainEvent => core(Op::RetainEvent),
        Enqueue::ReleaseEvent => core(Op::ReleaseEvent),
        Enqueue::SetUserEventStatus => core(Op::SetUserEventStatus),
        Enqueue::CaptureEventProfilingInfo => core(Op::CaptureEventProfilingInfo),
    }
}
