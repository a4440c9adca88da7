//! How each built-in operation is written.

mod groups;
mod numeric;

use spirv::Capability::{self, *};
use spirv::{BuiltIn, FPRoundingMode, Op, OpenclStd100Op as Std, Scope, StorageClass};

use super::atomics::Order;
use super::groups::Group;
use super::images::Extent;
use crate::ir::Intrinsic;
use crate::ir::builtin::{
    self, Atomic, AtomicFamily, Enqueue, ImageFunction, Operation, PackedSigns, Pipe, Rounding, WorkItem,
};
use groups::{collective, plain_group, reduction};
use numeric::{integer, math, relational, vector_load, vector_store};

/// An array of three holds the instructions for a signed, an unsigned and a floating first argument.
#[derive(Clone, Copy)]
pub enum Mapping {
    Call,
    Intrinsic(Intrinsic),
    /// An instruction that takes the arguments as they are.
    Core(Op, Capability),
    /// An instruction of `OpenCL.std` that takes them with as many components as the result.
    Standard([Std; 3]),
    /// One that takes them as they are, then perhaps a component count or a rounding mode.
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
    /// A component of a built-in vector, and the value beyond the third.
    Dimension(BuiltIn, u64),
    Clock(Scope),
    Barrier(Scope),
    /// Without an order, the arguments give order and scope.
    Fence(Option<Order>),
    FenceOf,
    ToSpace(StorageClass),
    /// An atomic function of OpenCL C 1.x.
    LegacyAtomic([Op; 3]),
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
        Operation::Atomic(AtomicFamily::Legacy | AtomicFamily::Extension, function) => LegacyAtomic(atomic(function)),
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
