//! From the name of a built-in to the way it is written.

use spirv::Capability::{self, *};
use spirv::{BuiltIn, FPRoundingMode, GroupOperation, Op, OpenclStd100Op as Std, Scope, StorageClass};

use super::atomics::Order;
use super::groups::{Group, Shape};
use super::images::Extent;
use crate::ir::Intrinsic;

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

pub fn find(name: &str) -> Option<Mapping> {
    let family = |prefix, find: fn(&str) -> Option<Mapping>| name.strip_prefix(prefix).and_then(find);
    standard(name)
        .map(Mapping::Standard)
        .or_else(|| single(name))
        .or_else(|| family("get_", query))
        .or_else(|| family("convert_", conversion))
        .or_else(|| family("v", vector_memory))
        .or_else(|| family("dot", dot))
        .or_else(|| family("atomic_", atomic))
        .or_else(|| family("atom_", atomic))
        .or_else(|| family("work_group_", |rest| group(Scope::Workgroup, rest)))
        .or_else(|| family("sub_group_", |rest| group(Scope::Subgroup, rest)))
        .or_else(|| family("intel_sub_group_", intel_sub_group))
        .or_else(|| family("__", rewritten))
}

fn standard(name: &str) -> Option<[Std; 3]> {
    macro_rules! same_name {
        ($($name:ident)+) => { [$((stringify!($name), Std::$name)),+] };
    }
    static SAME_NAME: &[(&str, Std)] = &same_name!(
        acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi bitselect cbrt ceil clz copysign cos cosh
        cospi cross ctz degrees distance erf erfc exp exp10 exp2 expm1 fabs fast_distance fast_length fast_normalize
        fdim floor fma fmax fmin fmod fract frexp half_cos half_divide half_exp half_exp10 half_exp2 half_log
        half_log10 half_log2 half_powr half_recip half_rsqrt half_sin half_sqrt half_tan hypot ilogb ldexp length
        lgamma lgamma_r log log10 log1p log2 logb mad maxmag minmag mix modf nan native_cos native_divide native_exp
        native_exp10 native_exp2 native_log native_log10 native_log2 native_powr native_recip native_rsqrt native_sin
        native_sqrt native_tan nextafter normalize popcount pow pown powr prefetch printf radians remainder remquo
        rint rootn rotate round rsqrt select sign sin sincos sinh sinpi smoothstep sqrt step tan tanh tanpi tgamma
        trunc
    );
    let integer = |signed, unsigned| [signed, unsigned, unsigned];
    Some(match name {
        "max" => [Std::s_max, Std::u_max, Std::fmax_common],
        "min" => [Std::s_min, Std::u_min, Std::fmin_common],
        "clamp" => [Std::s_clamp, Std::u_clamp, Std::fclamp],
        "abs" => integer(Std::s_abs, Std::u_abs),
        "abs_diff" => integer(Std::s_abs_diff, Std::u_abs_diff),
        "add_sat" => integer(Std::s_add_sat, Std::u_add_sat),
        "sub_sat" => integer(Std::s_sub_sat, Std::u_sub_sat),
        "hadd" => integer(Std::s_hadd, Std::u_hadd),
        "rhadd" => integer(Std::s_rhadd, Std::u_rhadd),
        "mad_hi" => integer(Std::s_mad_hi, Std::u_mad_hi),
        "mad_sat" => integer(Std::s_mad_sat, Std::u_mad_sat),
        "mul_hi" => integer(Std::s_mul_hi, Std::u_mul_hi),
        "mad24" => integer(Std::s_mad24, Std::u_mad24),
        "mul24" => integer(Std::s_mul24, Std::u_mul24),
        "upsample" => integer(Std::s_upsample, Std::u_upsample),
        _ => [SAME_NAME.iter().find(|row| row.0 == name)?.1; 3],
    })
}

fn single(name: &str) -> Option<Mapping> {
    use Mapping::*;
    Some(match name {
        "shuffle" => Memory(Std::shuffle, None, None),
        "shuffle2" => Memory(Std::shuffle2, None, None),
        "isequal" => Test(Op::FOrdEqual),
        "isnotequal" => Test(Op::FUnordNotEqual),
        "isgreater" => Test(Op::FOrdGreaterThan),
        "isgreaterequal" => Test(Op::FOrdGreaterThanEqual),
        "isless" => Test(Op::FOrdLessThan),
        "islessequal" => Test(Op::FOrdLessThanEqual),
        "islessgreater" => Test(Op::FOrdNotEqual),
        "isordered" => Test(Op::Ordered),
        "isunordered" => Test(Op::Unordered),
        "isfinite" => Test(Op::IsFinite),
        "isinf" => Test(Op::IsInf),
        "isnan" => Test(Op::IsNan),
        "isnormal" => Test(Op::IsNormal),
        "signbit" => Test(Op::SignBitSet),
        "any" => SignBits(Op::Any),
        "all" => SignBits(Op::All),
        "bitfield_insert" => Core(Op::BitFieldInsert, BitInstructions),
        "bitfield_extract_signed" => Core(Op::BitFieldSExtract, BitInstructions),
        "bitfield_extract_unsigned" => Core(Op::BitFieldUExtract, BitInstructions),
        "bit_reverse" => Core(Op::BitReverse, BitInstructions),
        "clock_read_device" | "clock_read_hilo_device" => Clock(Scope::Device),
        "clock_read_work_group" | "clock_read_hilo_work_group" => Clock(Scope::Workgroup),
        "clock_read_sub_group" | "clock_read_hilo_sub_group" => Clock(Scope::Subgroup),
        "barrier" => Barrier(Scope::Workgroup),
        "mem_fence" => Fence(Some(Order::AcquireRelease)),
        "read_mem_fence" => Fence(Some(Order::Acquire)),
        "write_mem_fence" => Fence(Some(Order::Release)),
        "async_work_group_copy" | "async_work_group_strided_copy" => AsyncCopy,
        "wait_group_events" => plain_group(Scope::Workgroup, Op::GroupWaitEvents, Kernel),
        "read_imagef" | "read_imageh" | "read_imagei" | "read_imageui" => ReadImage,
        "write_imagef" | "write_imageh" | "write_imagei" | "write_imageui" => WriteImage,
        "is_valid_reserve_id" => Test(Op::IsValidReserveId),
        "is_valid_event" => Test(Op::IsValidEvent),
        "enqueue_marker" => Core(Op::EnqueueMarker, DeviceEnqueue),
        "create_user_event" => Core(Op::CreateUserEvent, DeviceEnqueue),
        "retain_event" => Core(Op::RetainEvent, DeviceEnqueue),
        "release_event" => Core(Op::ReleaseEvent, DeviceEnqueue),
        "set_user_event_status" => Core(Op::SetUserEventStatus, DeviceEnqueue),
        "capture_event_profiling_info" => Core(Op::CaptureEventProfilingInfo, DeviceEnqueue),
        "ndrange_1D" => Range(1),
        "ndrange_2D" => Range(2),
        "ndrange_3D" => Range(3),
        _ => return None,
    })
}

/// What follows `get_`.
fn query(name: &str) -> Option<Mapping> {
    use Mapping::*;
    const CLK_R: u64 = 0x10B0;
    const CLK_SNORM_INT8: u64 = 0x10D0;
    Some(match name {
        "global_id" => Dimension(BuiltIn::GlobalInvocationId, 0),
        "local_id" => Dimension(BuiltIn::LocalInvocationId, 0),
        "group_id" => Dimension(BuiltIn::WorkgroupId, 0),
        "global_offset" => Dimension(BuiltIn::GlobalOffset, 0),
        "global_size" => Dimension(BuiltIn::GlobalSize, 1),
        "local_size" => Dimension(BuiltIn::WorkgroupSize, 1),
        "enqueued_local_size" => Dimension(BuiltIn::EnqueuedWorkgroupSize, 1),
        "num_groups" => Dimension(BuiltIn::NumWorkgroups, 1),
        "work_dim" => Input(BuiltIn::WorkDim, Kernel),
        "global_linear_id" => Input(BuiltIn::GlobalLinearId, Kernel),
        "local_linear_id" => Input(BuiltIn::LocalInvocationIndex, Kernel),
        "sub_group_size" => Input(BuiltIn::SubgroupSize, Kernel),
        "max_sub_group_size" => Input(BuiltIn::SubgroupMaxSize, Kernel),
        "num_sub_groups" => Input(BuiltIn::NumSubgroups, Kernel),
        "enqueued_num_sub_groups" => Input(BuiltIn::NumEnqueuedSubgroups, Kernel),
        "sub_group_id" => Input(BuiltIn::SubgroupId, Kernel),
        "sub_group_local_id" => Input(BuiltIn::SubgroupLocalInvocationId, Kernel),
        "sub_group_eq_mask" => Input(BuiltIn::SubgroupEqMask, GroupNonUniformBallot),
        "sub_group_ge_mask" => Input(BuiltIn::SubgroupGeMask, GroupNonUniformBallot),
        "sub_group_gt_mask" => Input(BuiltIn::SubgroupGtMask, GroupNonUniformBallot),
        "sub_group_le_mask" => Input(BuiltIn::SubgroupLeMask, GroupNonUniformBallot),
        "sub_group_lt_mask" => Input(BuiltIn::SubgroupLtMask, GroupNonUniformBallot),
        "fence" => FenceOf,
        "default_queue" => Core(Op::GetDefaultQueue, DeviceEnqueue),
        "image_width" => ImageSize(Extent::Axis(0)),
        "image_height" => ImageSize(Extent::Axis(1)),
        "image_depth" => ImageSize(Extent::Axis(2)),
        "image_dim" => ImageSize(Extent::Axes),
        "image_array_size" => ImageSize(Extent::Layers),
        "image_channel_order" => ImageEnum(Op::ImageQueryOrder, CLK_R),
        "image_channel_data_type" => ImageEnum(Op::ImageQueryFormat, CLK_SNORM_INT8),
        "image_num_samples" => Core(Op::ImageQuerySamples, ImageBasic),
        "image_num_mip_levels" => Core(Op::ImageQueryLevels, ImageBasic),
        _ => return None,
    })
}

/// Splits off a suffix such as `_rte`.
fn split_rounding(name: &str) -> (&str, Option<FPRoundingMode>) {
    use FPRoundingMode::*;
    let mut modes = [("_rte", RTE), ("_rtz", RTZ), ("_rtp", RTP), ("_rtn", RTN)].into_iter();
    modes.find_map(|(suffix, mode)| Some((name.strip_suffix(suffix)?, Some(mode)))).unwrap_or((name, None))
}

/// Splits off a number at the end.
fn split_lanes(name: &str) -> (&str, Option<u32>) {
    let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
    (stem, name[stem.len()..].parse().ok())
}

fn conversion(name: &str) -> Option<Mapping> {
    let (name, rounding) = split_rounding(name);
    Some(Mapping::Convert { saturates: name.ends_with("_sat"), rounding })
}

/// What follows the `v` of `vload` and `vstore`.
fn vector_memory(name: &str) -> Option<Mapping> {
    let (name, rounding) = split_rounding(name);
    let (stem, lanes) = split_lanes(name);
    let store = |plain, rounded| (if rounding.is_some() { rounded } else { plain }, None);
    let (op, lanes) = match (stem, lanes) {
        ("load", _) => (Std::vloadn, lanes),
        ("load_half" | "loada_half", None) => (Std::vload_half, None),
        ("load_half", _) => (Std::vload_halfn, lanes),
        ("loada_half", _) => (Std::vloada_halfn, lanes),
        ("store", _) => (Std::vstoren, None),
        ("store_half" | "storea_half", None) => store(Std::vstore_half, Std::vstore_half_r),
        ("store_half", _) => store(Std::vstore_halfn, Std::vstore_halfn_r),
        ("storea_half", _) => store(Std::vstorea_halfn, Std::vstorea_halfn_r),
        _ => return None,
    };
    Some(Mapping::Memory(op, lanes, rounding))
}

fn dot(name: &str) -> Option<Mapping> {
    let packed = name.split_once("_4x8packed_").map(|(_, signs)| [0, 1].map(|at| signs.as_bytes()[at] == b's'));
    Some(Mapping::Dot { accumulates: name.starts_with("_acc_sat"), packed })
}

/// What follows `atomic_` or `atom_`.
fn atomic(name: &str) -> Option<Mapping> {
    let update = |name| {
        Some(match name {
            "add" => [Op::AtomicIAdd, Op::AtomicIAdd, Op::AtomicFAddEXT],
            "sub" => [Op::AtomicISub; 3],
            "min" => [Op::AtomicSMin, Op::AtomicUMin, Op::AtomicFMinEXT],
            "max" => [Op::AtomicSMax, Op::AtomicUMax, Op::AtomicFMaxEXT],
            "and" => [Op::AtomicAnd; 3],
            "or" => [Op::AtomicOr; 3],
            "xor" => [Op::AtomicXor; 3],
            "inc" => [Op::AtomicIIncrement; 3],
            "dec" => [Op::AtomicIDecrement; 3],
            "xchg" => [Op::AtomicExchange; 3],
            "cmpxchg" => [Op::AtomicCompareExchange; 3],
            _ => return None,
        })
    };
    Some(match name.trim_end_matches("_explicit") {
        "init" => Mapping::Core(Op::Store, Kernel),
        "work_item_fence" => Mapping::Fence(None),
        "load" => Mapping::Atomic([Op::AtomicLoad; 3]),
        "store" => Mapping::Atomic([Op::AtomicStore; 3]),
        "exchange" => Mapping::Atomic([Op::AtomicExchange; 3]),
        "flag_test_and_set" => Mapping::Atomic([Op::AtomicFlagTestAndSet; 3]),
        "flag_clear" => Mapping::Atomic([Op::AtomicFlagClear; 3]),
        "compare_exchange_strong" | "compare_exchange_weak" => Mapping::CompareExchange,
        name => match name.strip_prefix("fetch_") {
            Some(name) => Mapping::Atomic(update(name)?),
            None => Mapping::OldAtomic(update(name)?),
        },
    })
}

fn plain_group(scope: Scope, op: Op, capability: Capability) -> Mapping {
    Mapping::Group(Group { scope, ops: [op; 3], capability, operation: None, shape: Shape::Plain })
}

/// What follows `work_group_` or `sub_group_`.
fn group(scope: Scope, name: &str) -> Option<Mapping> {
    use GroupOperation::{ExclusiveScan, InclusiveScan, Reduce};
    let count = |operation| (Op::GroupNonUniformBallotBitCount, GroupNonUniformBallot, Some(operation), Shape::Plain);
    let ballot = |op, shape| (op, GroupNonUniformBallot, None, shape);
    let vote = |op, shape| (op, GroupNonUniformVote, None, shape);
    let (op, capability, operation, shape) = match name {
        "barrier" => return Some(Mapping::Barrier(scope)),
        "all" => (Op::GroupAll, Groups, None, Shape::Logical),
        "any" => (Op::GroupAny, Groups, None, Shape::Logical),
        "broadcast" => (Op::GroupBroadcast, Groups, None, Shape::Broadcast),
        "elect" => (Op::GroupNonUniformElect, GroupNonUniform, None, Shape::Test),
        "non_uniform_all" => vote(Op::GroupNonUniformAll, Shape::Logical),
        "non_uniform_any" => vote(Op::GroupNonUniformAny, Shape::Logical),
        "non_uniform_all_equal" => vote(Op::GroupNonUniformAllEqual, Shape::Test),
        "non_uniform_broadcast" => ballot(Op::GroupNonUniformBroadcast, Shape::FixedLane),
        "broadcast_first" => ballot(Op::GroupNonUniformBroadcastFirst, Shape::Plain),
        "ballot" => ballot(Op::GroupNonUniformBallot, Shape::Ballot),
        "inverse_ballot" => ballot(Op::GroupNonUniformInverseBallot, Shape::Test),
        "ballot_bit_extract" => ballot(Op::GroupNonUniformBallotBitExtract, Shape::Test),
        "ballot_find_lsb" => ballot(Op::GroupNonUniformBallotFindLSB, Shape::Plain),
        "ballot_find_msb" => ballot(Op::GroupNonUniformBallotFindMSB, Shape::Plain),
        "ballot_bit_count" => count(Reduce),
        "ballot_inclusive_scan" => count(InclusiveScan),
        "ballot_exclusive_scan" => count(ExclusiveScan),
        "shuffle" => (Op::GroupNonUniformShuffle, GroupNonUniformShuffle, None, Shape::Plain),
        "shuffle_xor" => (Op::GroupNonUniformShuffleXor, GroupNonUniformShuffle, None, Shape::Plain),
        "shuffle_up" => (Op::GroupNonUniformShuffleUp, GroupNonUniformShuffleRelative, None, Shape::Plain),
        "shuffle_down" => (Op::GroupNonUniformShuffleDown, GroupNonUniformShuffleRelative, None, Shape::Plain),
        "rotate" | "clustered_rotate" => (Op::GroupNonUniformRotateKHR, GroupNonUniformRotateKHR, None, Shape::Plain),
        _ => return reduction(scope, name).map(Mapping::Group),
    };
    Some(Mapping::Group(Group { scope, ops: [op; 3], capability, operation, shape }))
}

fn reduction(scope: Scope, name: &str) -> Option<Group> {
    use Op::*;
    let uniform_name = name.trim_start_matches("non_uniform_");
    let (operation, combiner) = [
        ("reduce_", GroupOperation::Reduce),
        ("scan_inclusive_", GroupOperation::InclusiveScan),
        ("scan_exclusive_", GroupOperation::ExclusiveScan),
        ("clustered_reduce_", GroupOperation::ClusteredReduce),
    ]
    .into_iter()
    .find_map(|(prefix, operation)| Some((operation, uniform_name.strip_prefix(prefix)?)))?;
    let (uniform, non_uniform) = match combiner {
        "add" => ([GroupIAdd, GroupIAdd, GroupFAdd], [GroupNonUniformIAdd, GroupNonUniformIAdd, GroupNonUniformFAdd]),
        "min" => ([GroupSMin, GroupUMin, GroupFMin], [GroupNonUniformSMin, GroupNonUniformUMin, GroupNonUniformFMin]),
        "max" => ([GroupSMax, GroupUMax, GroupFMax], [GroupNonUniformSMax, GroupNonUniformUMax, GroupNonUniformFMax]),
        "mul" => (
            [GroupIMulKHR, GroupIMulKHR, GroupFMulKHR],
            [GroupNonUniformIMul, GroupNonUniformIMul, GroupNonUniformFMul],
        ),
        "and" => ([GroupBitwiseAndKHR; 3], [GroupNonUniformBitwiseAnd; 3]),
        "or" => ([GroupBitwiseOrKHR; 3], [GroupNonUniformBitwiseOr; 3]),
        "xor" => ([GroupBitwiseXorKHR; 3], [GroupNonUniformBitwiseXor; 3]),
        "logical_and" => ([GroupLogicalAndKHR; 3], [GroupNonUniformLogicalAnd; 3]),
        "logical_or" => ([GroupLogicalOrKHR; 3], [GroupNonUniformLogicalOr; 3]),
        "logical_xor" => ([GroupLogicalXorKHR; 3], [GroupNonUniformLogicalXor; 3]),
        _ => return None,
    };
    let (ops, capability) = match combiner {
        _ if operation == GroupOperation::ClusteredReduce => (non_uniform, GroupNonUniformClustered),
        _ if name != uniform_name => (non_uniform, GroupNonUniformArithmetic),
        "add" | "min" | "max" => (uniform, Groups),
        _ => (uniform, GroupUniformArithmeticKHR),
    };
    let shape = if combiner.starts_with("logical_") { Shape::Logical } else { Shape::Plain };
    Some(Group { scope, ops, capability, operation: Some(operation), shape })
}

/// What follows `intel_sub_group_`.
fn intel_sub_group(name: &str) -> Option<Mapping> {
    let shuffle = |op| Some(Mapping::Core(op, SubgroupShuffleINTEL));
    match name {
        "shuffle" => shuffle(Op::SubgroupShuffleINTEL),
        "shuffle_down" => shuffle(Op::SubgroupShuffleDownINTEL),
        "shuffle_up" => shuffle(Op::SubgroupShuffleUpINTEL),
        "shuffle_xor" => shuffle(Op::SubgroupShuffleXorINTEL),
        _ => group(Scope::Subgroup, name),
    }
}

/// What follows `__` in the symbols that lowering gives the built-ins without a fixed signature.
fn rewritten(name: &str) -> Option<Mapping> {
    use Mapping::*;
    let group_pipe = |name| match name {
        "reserve_read_pipe" => Some(Op::GroupReserveReadPipePackets),
        "reserve_write_pipe" => Some(Op::GroupReserveWritePipePackets),
        "commit_read_pipe" => Some(Op::GroupCommitReadPipe),
        "commit_write_pipe" => Some(Op::GroupCommitWritePipe),
        _ => None,
    };
    Some(match name {
        "translate_sampler_initializer" => Sampler,
        "to_global" => ToSpace(StorageClass::CrossWorkgroup),
        "to_local" => ToSpace(StorageClass::Workgroup),
        "to_private" => ToSpace(StorageClass::Function),
        "read_pipe_2" => Core(Op::ReadPipe, Pipes),
        "write_pipe_2" => Core(Op::WritePipe, Pipes),
        "read_pipe_4" => Core(Op::ReservedReadPipe, Pipes),
        "write_pipe_4" => Core(Op::ReservedWritePipe, Pipes),
        "reserve_read_pipe" => Core(Op::ReserveReadPipePackets, Pipes),
        "reserve_write_pipe" => Core(Op::ReserveWritePipePackets, Pipes),
        "commit_read_pipe" => Core(Op::CommitReadPipe, Pipes),
        "commit_write_pipe" => Core(Op::CommitWritePipe, Pipes),
        "get_pipe_num_packets_ro" | "get_pipe_num_packets_wo" => Core(Op::GetNumPipePackets, Pipes),
        "get_pipe_max_packets_ro" | "get_pipe_max_packets_wo" => Core(Op::GetMaxPipePackets, Pipes),
        "get_kernel_work_group_size_impl" => Block(Op::GetKernelWorkGroupSize),
        "get_kernel_preferred_work_group_size_multiple_impl" => Block(Op::GetKernelPreferredWorkGroupSizeMultiple),
        "get_kernel_sub_group_count_for_ndrange_impl" => Block(Op::GetKernelNDrangeSubGroupCount),
        "get_kernel_max_sub_group_size_for_ndrange_impl" => Block(Op::GetKernelNDrangeMaxSubGroupSize),
        _ if name.starts_with("enqueue_kernel_") => Block(Op::EnqueueKernel),
        _ => match name.split_once("_group_")? {
            ("work", name) => plain_group(Scope::Workgroup, group_pipe(name)?, Pipes),
            ("sub", name) => plain_group(Scope::Subgroup, group_pipe(name)?, Pipes),
            _ => return None,
        },
    })
}
