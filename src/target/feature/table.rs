//! The table of features and extensions. Macros, pragmas, built-ins, validation and the manual all come from it.

use super::{Row, extension, feature, vendor};
use crate::target::Version::*;

macro_rules! features {
    ($(#[doc = $summary:literal] $feature:ident $name:literal $row:expr,)+) => {
        /// A feature or an extension. Displays as its macro.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString, strum::VariantArray)]
        pub enum Feature {
            $(#[doc = $summary] #[strum(serialize = $name)] $feature,)+
        }

        pub(super) const ROWS: &[Row] = {
            use Feature::*;
            &[$(Row { name: $name, summary: $summary.trim_ascii(), ..$row },)+]
        };
    };
}

features! {
    // Optional features of the core language.

    /// Image types and their functions.
    Images "__opencl_c_images" feature(V2_0).core(V1_0, V2_0),
    /// `read_write` images.
    ReadWriteImages "__opencl_c_read_write_images" feature(V2_0).core(V2_0, V2_0).needs(&[Images]),
    /// Writing to 3D images.
    Image3dWrites "__opencl_c_3d_image_writes" feature(V3_0).needs(&[Images]).equals(Khr3dImageWrites),
    /// `double` and its vectors.
    Fp64 "__opencl_c_fp64" feature(V3_0).equals(KhrFp64),
    /// `long`, `ulong` and their vectors.
    Int64 "__opencl_c_int64" feature(V1_0),
    /// Pointers that reach `global`, `local` and `private` memory alike.
    GenericAddressSpace "__opencl_c_generic_address_space" feature(V2_0).core(V2_0, V2_0),
    /// Program-scope and `static` variables in `global` memory.
    ProgramScopeGlobalVariables "__opencl_c_program_scope_global_variables" feature(V2_0).core(V2_0, V2_0),
    /// Pipes.
    Pipes "__opencl_c_pipes" feature(V2_0).core(V2_0, V2_0).needs(&[GenericAddressSpace]),
    /// Blocks, and kernels that enqueue kernels.
    DeviceEnqueue "__opencl_c_device_enqueue"
        feature(V2_0).core(V2_0, V2_0).needs(&[GenericAddressSpace, ProgramScopeGlobalVariables]),
    /// Acquire and release order for atomic operations.
    AtomicOrderAcqRel "__opencl_c_atomic_order_acq_rel" feature(V2_0).core(V2_0, V2_0),
    /// Sequentially consistent order.
    AtomicOrderSeqCst "__opencl_c_atomic_order_seq_cst" feature(V2_0).core(V2_0, V2_0),
    /// Atomic operations across a device.
    AtomicScopeDevice "__opencl_c_atomic_scope_device" feature(V2_0).core(V2_0, V2_0),
    /// Atomic operations across devices and the host.
    AtomicScopeAllDevices "__opencl_c_atomic_scope_all_devices" feature(V2_0).core(V2_0, V2_0),
    /// Work-group votes, broadcasts, reductions and scans.
    WorkGroupCollectiveFunctions "__opencl_c_work_group_collective_functions" feature(V2_0).core(V2_0, V2_0),
    /// Sub-group queries, barriers and collective functions.
    Subgroups "__opencl_c_subgroups" feature(V3_0).core(V3_1, V3_1),

    // Features that tell which parts of an extension a device has.

    /// Dot products of `char4` and `uchar4`.
    IntegerDotProduct4x8 "__opencl_c_integer_dot_product_input_4x8bit" feature(V2_0),
    /// Dot products of four bytes packed in a `uint`.
    IntegerDotProduct4x8Packed "__opencl_c_integer_dot_product_input_4x8bit_packed" feature(V2_0),
    /// A clock for the whole device.
    KernelClockDevice "__opencl_c_kernel_clock_scope_device" feature(V2_0),
    /// A clock for each work-group.
    KernelClockWorkGroup "__opencl_c_kernel_clock_scope_work_group" feature(V2_0),
    /// A clock for each sub-group.
    KernelClockSubGroup "__opencl_c_kernel_clock_scope_sub_group" feature(V2_0),
    /// Atomic load, store and exchange of a `global half`.
    Fp16GlobalAtomicLoadStore "__opencl_c_ext_fp16_global_atomic_load_store" feature(V2_0),
    /// Atomic add and subtract of a `global half`.
    Fp16GlobalAtomicAdd "__opencl_c_ext_fp16_global_atomic_add" feature(V2_0),
    /// Atomic minimum and maximum of a `global half`.
    Fp16GlobalAtomicMinMax "__opencl_c_ext_fp16_global_atomic_min_max" feature(V2_0),
    /// Atomic load, store and exchange of a `local half`.
    Fp16LocalAtomicLoadStore "__opencl_c_ext_fp16_local_atomic_load_store" feature(V2_0),
    /// Atomic add and subtract of a `local half`.
    Fp16LocalAtomicAdd "__opencl_c_ext_fp16_local_atomic_add" feature(V2_0),
    /// Atomic minimum and maximum of a `local half`.
    Fp16LocalAtomicMinMax "__opencl_c_ext_fp16_local_atomic_min_max" feature(V2_0),
    /// Atomic add and subtract of a `global float`.
    Fp32GlobalAtomicAdd "__opencl_c_ext_fp32_global_atomic_add" feature(V2_0),
    /// Atomic minimum and maximum of a `global float`.
    Fp32GlobalAtomicMinMax "__opencl_c_ext_fp32_global_atomic_min_max" feature(V2_0),
    /// Atomic add and subtract of a `local float`.
    Fp32LocalAtomicAdd "__opencl_c_ext_fp32_local_atomic_add" feature(V2_0),
    /// Atomic minimum and maximum of a `local float`.
    Fp32LocalAtomicMinMax "__opencl_c_ext_fp32_local_atomic_min_max" feature(V2_0),
    /// Atomic add and subtract of a `global double`.
    Fp64GlobalAtomicAdd "__opencl_c_ext_fp64_global_atomic_add" feature(V2_0).on_doubles(),
    /// Atomic minimum and maximum of a `global double`.
    Fp64GlobalAtomicMinMax "__opencl_c_ext_fp64_global_atomic_min_max" feature(V2_0).on_doubles(),
    /// Atomic add and subtract of a `local double`.
    Fp64LocalAtomicAdd "__opencl_c_ext_fp64_local_atomic_add" feature(V2_0).on_doubles(),
    /// Atomic minimum and maximum of a `local double`.
    Fp64LocalAtomicMinMax "__opencl_c_ext_fp64_local_atomic_min_max" feature(V2_0).on_doubles(),
    /// Raw 10- and 12-bit image channels.
    ImageRaw10Raw12 "__opencl_c_ext_image_raw10_raw12" feature(V2_0),
    /// The 2-10-10-10 image channel type.
    ImageUnormInt2101010 "__opencl_c_ext_image_unorm_int_2_101010" feature(V2_0),
    /// Padded 10-, 12- and 14-bit image channels.
    ImageUnsigned10x6 "__opencl_c_ext_image_unsigned_10x6_12x4_14x2" feature(V2_0),

    // Khronos and multi-vendor extensions.

    /// `double` and its vectors.
    KhrFp64 "cl_khr_fp64" extension(V1_0).pragma().equals(Fp64),
    /// Arithmetic on `half` and its vectors.
    KhrFp16 "cl_khr_fp16" extension(V1_0).pragma(),
    /// 64-bit integers in the embedded profile.
    KhrEmbeddedInt64 "cles_khr_int64" extension(V1_1).pragma(),
    /// Stores of fewer than 32 bits.
    KhrByteAddressableStore "cl_khr_byte_addressable_store" extension(V1_0).pragma(),
    /// `atom_add` and related functions on a `global int`.
    KhrGlobalInt32BaseAtomics "cl_khr_global_int32_base_atomics" extension(V1_0).pragma(),
    /// `atom_min` and related functions on a `global int`.
    KhrGlobalInt32ExtendedAtomics "cl_khr_global_int32_extended_atomics" extension(V1_0).pragma(),
    /// `atom_add` and related functions on a `local int`.
    KhrLocalInt32BaseAtomics "cl_khr_local_int32_base_atomics" extension(V1_0).pragma(),
    /// `atom_min` and related functions on a `local int`.
    KhrLocalInt32ExtendedAtomics "cl_khr_local_int32_extended_atomics" extension(V1_0).pragma(),
    /// `atom_add` and related functions on a `long`.
    KhrInt64BaseAtomics "cl_khr_int64_base_atomics" extension(V1_0).pragma(),
    /// `atom_min` and related functions on a `long`.
    KhrInt64ExtendedAtomics "cl_khr_int64_extended_atomics" extension(V1_0).pragma(),
    /// Atomic arithmetic on floating-point values.
    ExtFloatAtomics "cl_ext_float_atomics" extension(V2_0),
    /// Writing to 3D images.
    Khr3dImageWrites "cl_khr_3d_image_writes" extension(V1_0).pragma().core(V2_0, V2_0).equals(Image3dWrites),
    /// Depth images.
    KhrDepthImages "cl_khr_depth_images" extension(V1_2).pragma().core(V2_0, V2_0),
    /// Multi-sample images.
    KhrGlMsaaSharing "cl_khr_gl_msaa_sharing" extension(V1_0).pragma(),
    /// Reading mipmaps.
    KhrMipmapImage "cl_khr_mipmap_image" extension(V2_0).pragma(),
    /// Writing mipmaps.
    KhrMipmapImageWrites "cl_khr_mipmap_image_writes" extension(V2_0).pragma(),
    /// Writing to sRGB images.
    KhrSrgbImageWrites "cl_khr_srgb_image_writes" extension(V2_0).pragma(),
    /// Sub-group queries, barriers and collective functions.
    KhrSubgroups "cl_khr_subgroups" extension(V2_0).pragma(),
    /// Sub-group functions on small integers and vectors.
    KhrSubgroupExtendedTypes "cl_khr_subgroup_extended_types" extension(V2_0).core(V3_1, V3_1),
    /// Votes among a sub-group's active work-items.
    KhrSubgroupNonUniformVote "cl_khr_subgroup_non_uniform_vote" extension(V2_0),
    /// Sub-group ballots and masks.
    KhrSubgroupBallot "cl_khr_subgroup_ballot" extension(V2_0),
    /// Reductions and scans among active work-items.
    KhrSubgroupNonUniformArithmetic "cl_khr_subgroup_non_uniform_arithmetic" extension(V2_0),
    /// Exchanging values within a sub-group.
    KhrSubgroupShuffle "cl_khr_subgroup_shuffle" extension(V2_0).core(V3_1, V3_1),
    /// Shifting values up and down a sub-group.
    KhrSubgroupShuffleRelative "cl_khr_subgroup_shuffle_relative" extension(V2_0).core(V3_1, V3_1),
    /// Reductions over parts of a sub-group.
    KhrSubgroupClusteredReduce "cl_khr_subgroup_clustered_reduce" extension(V2_0),
    /// Rotating values through a sub-group.
    KhrSubgroupRotate "cl_khr_subgroup_rotate" extension(V2_0).core(V3_1, V3_1),
    /// Named barriers, which have no functions in OpenCL C.
    KhrSubgroupNamedBarrier "cl_khr_subgroup_named_barrier" extension(V2_0),
    /// Inserting, extracting and reversing bits.
    KhrExtendedBitOps "cl_khr_extended_bit_ops" extension(V2_0).core(V3_1, V3_1),
    /// Dot products of integer vectors.
    KhrIntegerDotProduct "cl_khr_integer_dot_product" extension(V2_0).core(V3_1, V3_1),
    /// Reading clocks.
    KhrKernelClock "cl_khr_kernel_clock" extension(V2_0),
    /// 2D and 3D asynchronous copies.
    KhrExtendedAsyncCopies "cl_khr_extended_async_copies" extension(V1_0).by_name(),
    /// Ordering asynchronous copies.
    KhrAsyncWorkGroupCopyFence "cl_khr_async_work_group_copy_fence" extension(V1_0).by_name(),
    /// Logical, bitwise and multiplying work-group reductions.
    KhrWorkGroupUniformArithmetic "cl_khr_work_group_uniform_arithmetic" extension(V2_0).by_name(),
    /// Typed `local` pointers as parameters of enqueued blocks.
    KhrDeviceEnqueueLocalArgTypes "cl_khr_device_enqueue_local_arg_types" extension(V2_0).by_name(),
    /// Memory that the runtime clears before a kernel starts.
    KhrInitializeMemory "cl_khr_initialize_memory" extension(V1_0).by_name(),

    // Vendor extensions.

    /// AMD's packing, alignment and difference functions.
    AmdMediaOps "cl_amd_media_ops" vendor(V1_0).pragma(),
    /// AMD's bit-field and three-operand functions.
    AmdMediaOps2 "cl_amd_media_ops2" vendor(V1_0).pragma(),
    /// Arm's 8-bit dot product.
    ArmDotProductInt8 "cl_arm_integer_dot_product_int8" vendor(V1_0).pragma().by_name(),
    /// Arm's accumulating 8-bit dot product.
    ArmDotProductAccumulateInt8 "cl_arm_integer_dot_product_accumulate_int8" vendor(V1_0).pragma().by_name(),
    /// Arm's accumulating 16-bit dot product.
    ArmDotProductAccumulateInt16 "cl_arm_integer_dot_product_accumulate_int16" vendor(V1_0).pragma().by_name(),
    /// Arm's saturating 8-bit dot product.
    ArmDotProductAccumulateSaturateInt8 "cl_arm_integer_dot_product_accumulate_saturate_int8"
        vendor(V1_0).pragma().by_name(),
    /// The id of the compute unit on Arm's GPUs.
    ArmCoreId "cl_arm_core_id" vendor(V1_2).pragma().by_name(),
    /// Qualcomm's 8-bit dot products.
    QcomDotProduct8 "cl_qcom_dot_product8" vendor(V1_0).pragma().by_name(),
    /// Qualcomm's sub-group shuffles.
    QcomSubgroupShuffle "cl_qcom_subgroup_shuffle" vendor(V1_0).pragma().by_name(),
    /// The attribute `qcom_reqd_sub_group_size`.
    QcomRequiredSubgroupSize "cl_qcom_reqd_sub_group_size" vendor(V1_0).pragma().by_name(),
    /// Qualcomm's reads and writes of several pixels at once.
    QcomVectorImageOps "cl_qcom_vector_image_ops" vendor(V1_0).pragma().by_name(),
    /// Qualcomm's convolution, box filter and block matching.
    QcomAcceleratedImageOps "cl_qcom_accelerated_image_ops" vendor(V1_0).pragma().by_name(),
    /// Sub-groups, with Intel's shuffles and block reads and writes.
    IntelSubgroups "cl_intel_subgroups" vendor(V1_2).pragma(),
    /// Intel's sub-group functions on 8-bit integers.
    IntelSubgroupsChar "cl_intel_subgroups_char" vendor(V1_2).pragma(),
    /// Intel's sub-group functions on 16-bit integers.
    IntelSubgroupsShort "cl_intel_subgroups_short" vendor(V1_2).pragma(),
    /// Intel's sub-group functions on 64-bit integers.
    IntelSubgroupsLong "cl_intel_subgroups_long" vendor(V1_2).pragma(),
    /// Block reads and writes of `local` memory.
    IntelSubgroupLocalBlockIo "cl_intel_subgroup_local_block_io" vendor(V1_2),
    /// Prefetching for block reads.
    IntelSubgroupBufferPrefetch "cl_intel_subgroup_buffer_prefetch" vendor(V1_2),
    /// The attribute `intel_reqd_sub_group_size`.
    IntelRequiredSubgroupSize "cl_intel_required_subgroup_size" vendor(V2_0),
    /// Conversions between `float` and bfloat16.
    IntelBfloat16Conversions "cl_intel_bfloat16_conversions" vendor(V1_0),
    /// Intel's video motion estimation.
    IntelAvcMotionEstimation "cl_intel_device_side_avc_motion_estimation" vendor(V1_2).pragma(),
    /// `static` and `extern` before OpenCL C 1.2.
    ClangStorageClassSpecifiers "cl_clang_storage_class_specifiers" vendor(V1_0).pragma(),
    /// Bit-fields, under its pragma.
    ClangBitfields "__cl_clang_bitfields" vendor(V1_0).pragma(),
    /// Function pointers, under its pragma.
    ClangFunctionPointers "__cl_clang_function_pointers" vendor(V1_0).pragma(),
    /// Variadic functions, under its pragma.
    ClangVariadicFunctions "__cl_clang_variadic_functions" vendor(V1_0).pragma(),
    /// Any kernel parameter type, under its pragma.
    ClangNonPortableKernelParamTypes "__cl_clang_non_portable_kernel_param_types" vendor(V1_0).pragma(),
}
