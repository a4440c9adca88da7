//! The devices that `--device` knows by name.
//!
//! The first three have the least that the specification allows. The others have what their drivers report, and refuse
//! what those drivers are known to refuse.

mod gpus;

use std::borrow::Cow;

use super::{Binaries, Device, Limits, driver};
use crate::target::Feature::*;
use crate::target::FeatureSet;
use crate::target::Version::*;

#[rustfmt::skip]
pub static ALL: &[Device] = &[
    MINIMAL_1_2, MINIMAL_3_0, EMBEDDED,
    gpus::NVIDIA, gpus::AMD, gpus::INTEL_GPU, gpus::RUSTICL, gpus::MALI, gpus::ADRENO, gpus::APPLE,
    INTEL_CPU, POCL, POCL_3, OCLGRIND,
];

/// What every device has since OpenCL 1.1.
const REQUIRED: FeatureSet = crate::target::targets::INT32_ATOMICS;

/// What the CPU runtimes and NVIDIA's driver all have.
const COMMON: FeatureSet = REQUIRED.union(FeatureSet::of(&[
    Images,
    Int64,
    KhrFp64,
    Khr3dImageWrites,
    KhrInt64BaseAtomics,
    KhrInt64ExtendedAtomics,
]));

const KB: u64 = 1024;

/// Those of images hold once `-cl-ext` turns images on.
pub const FULL_PROFILE: Limits = Limits {
    local_memory: 32 * KB,
    constant_memory: 64 * KB,
    constant_arguments: 8,
    read_images: 128,
    write_images: 64,
    read_write_images: 64,
    samplers: 16,
    parameter_size: KB,
    work_group_size: 1,
    work_item_sizes: [1; 3],
};

const MINIMAL_1_2: Device = Device {
    name: Cow::Borrowed("minimal-1.2"),
    platform_version: 120,
    versions: Cow::Borrowed(&[V1_0, V1_1, V1_2]),
    default_version: V1_2,
    is_embedded: false,
    address_bits: None,
    reported: REQUIRED.union(FeatureSet::of(&[Int64])),
    other_extensions: Cow::Borrowed(""),
    driver: &driver::STRICTEST,
    processor: None,
    limits: FULL_PROFILE,
    loads: None,
};

const MINIMAL_3_0: Device = Device {
    name: Cow::Borrowed("minimal-3.0"),
    platform_version: 300,
    versions: Cow::Borrowed(&[V1_0, V1_1, V1_2, V3_0]),
    default_version: V3_0,
    ..MINIMAL_1_2
};

const EMBEDDED: Device = Device {
    name: Cow::Borrowed("embedded"),
    default_version: V1_2,
    is_embedded: true,
    address_bits: Some(32),
    reported: REQUIRED,
    limits: Limits {
        local_memory: KB,
        constant_memory: KB,
        constant_arguments: 4,
        read_images: 8,
        write_images: 8,
        read_write_images: 8,
        samplers: 8,
        parameter_size: 256,
        ..FULL_PROFILE
    },
    ..MINIMAL_3_0
};

/// What the real ones start from.
const REAL: Device = Device { default_version: V1_2, address_bits: Some(64), reported: COMMON, ..MINIMAL_3_0 };

/// Intel's CPU runtime 2026.2.
#[rustfmt::skip]
const INTEL_CPU: Device = Device {
    name: Cow::Borrowed("intel-cpu"),
    platform_version: 310,
    versions: Cow::Borrowed(&[V1_0, V1_1, V1_2, V2_0, V3_0, V3_1]),
    reported: COMMON.union(FeatureSet::of(&[
        ReadWriteImages, GenericAddressSpace, ProgramScopeGlobalVariables, Pipes, DeviceEnqueue, AtomicOrderAcqRel,
        AtomicOrderSeqCst, AtomicScopeDevice, AtomicScopeAllDevices, WorkGroupCollectiveFunctions, Subgroups,
        IntegerDotProduct4x8, IntegerDotProduct4x8Packed, KhrFp16, ExtFloatAtomics, KhrDepthImages,
        KhrSubgroupExtendedTypes, KhrSubgroupNonUniformVote, KhrSubgroupBallot, KhrSubgroupNonUniformArithmetic,
        KhrSubgroupShuffle, KhrSubgroupShuffleRelative, KhrSubgroupClusteredReduce, KhrSubgroupRotate,
        KhrExtendedBitOps, KhrIntegerDotProduct, KhrKernelClock, IntelSubgroups, IntelSubgroupsChar,
        IntelSubgroupsShort, IntelSubgroupsLong, IntelSubgroupLocalBlockIo, IntelRequiredSubgroupSize,
    ])),
    other_extensions: Cow::Borrowed(
        "__opencl_c_intel_bfloat_global_atomic_add __opencl_c_intel_bfloat_global_atomic_load_store \
         __opencl_c_intel_bfloat_global_atomic_min_max __opencl_c_intel_bfloat_local_atomic_add \
         __opencl_c_intel_bfloat_local_atomic_load_store __opencl_c_intel_bfloat_local_atomic_min_max \
         cl_intel_bfloat16 cl_intel_concurrent_dispatch cl_intel_device_attribute_query \
         cl_intel_device_partition_by_names cl_intel_devicelib_assert cl_intel_exec_by_local_thread \
         cl_intel_sigmoid cl_intel_spirv_subgroups cl_intel_unified_shared_memory cl_intel_vec_len_hint \
         cl_khr_command_buffer cl_khr_command_buffer_mutable_dispatch cl_khr_device_uuid cl_khr_icd \
         cl_khr_il_program cl_khr_image2d_from_buffer cl_khr_spir cl_khr_spirv_linkonce_odr cl_khr_spirv_queries \
         cl_khr_suggested_local_work_size",
    ),
    driver: &driver::INTEL_CPU,
    limits: Limits {
        local_memory: 256 * KB, constant_memory: 128 * KB, constant_arguments: 480, read_images: 480, write_images: 480,
        read_write_images: 480, samplers: 480, parameter_size: 3840, work_group_size: 8192, work_item_sizes: [8192; 3],
    },
    loads: Some(Binaries { has_spir: true, spirv_minor: Some(4) }),
    ..REAL
};

/// PoCL 7.1 on a CPU.
#[rustfmt::skip]
const POCL: Device = Device {
    name: Cow::Borrowed("pocl"),
    reported: COMMON.union(FeatureSet::of(&[
        ReadWriteImages, GenericAddressSpace, ProgramScopeGlobalVariables, AtomicOrderAcqRel, AtomicOrderSeqCst,
        AtomicScopeDevice, AtomicScopeAllDevices, WorkGroupCollectiveFunctions, Subgroups, Fp32GlobalAtomicAdd,
        Fp32GlobalAtomicMinMax, Fp32LocalAtomicAdd, Fp32LocalAtomicMinMax, Fp64GlobalAtomicAdd, Fp64GlobalAtomicMinMax,
        Fp64LocalAtomicAdd, Fp64LocalAtomicMinMax, ExtFloatAtomics, KhrSubgroups, KhrSubgroupBallot, KhrSubgroupShuffle,
        IntelSubgroups, IntelSubgroupsChar, IntelSubgroupsShort, IntelRequiredSubgroupSize,
    ])),
    other_extensions: Cow::Borrowed(
        "cl_exp_defined_builtin_kernels cl_exp_tensor cl_ext_buffer_device_address cl_intel_unified_shared_memory \
         cl_khr_command_buffer cl_khr_command_buffer_multi_device cl_khr_command_buffer_mutable_dispatch \
         cl_khr_il_program cl_khr_spirv_queries cl_pocl_command_buffer_host_buffer cl_pocl_command_buffer_svm \
         cl_pocl_svm_rect",
    ),
    driver: &driver::POCL,
    loads: Some(Binaries { has_spir: false, spirv_minor: Some(4) }),
    ..POCL_3
};

/// PoCL 3.1 on a CPU.
const POCL_3: Device = Device {
    name: Cow::Borrowed("pocl-3"),
    reported: COMMON.union(FeatureSet::of(&[ReadWriteImages, AtomicOrderAcqRel, AtomicOrderSeqCst, AtomicScopeDevice])),
    other_extensions: Cow::Borrowed("cl_khr_command_buffer cl_khr_spir"),
    driver: &driver::POCL_3,
    limits: Limits {
        local_memory: 1024 * KB,
        constant_memory: 1024 * KB,
        write_images: 128,
        read_write_images: 128,
        work_group_size: 4096,
        work_item_sizes: [4096; 3],
        ..FULL_PROFILE
    },
    loads: Some(Binaries { has_spir: true, spirv_minor: None }),
    ..REAL
};

/// Oclgrind 21.10.
const OCLGRIND: Device = Device {
    name: Cow::Borrowed("oclgrind"),
    platform_version: 120,
    other_extensions: Cow::Borrowed("cl_khr_spir"),
    limits: Limits { constant_arguments: 1024, work_group_size: 1024, work_item_sizes: [1024; 3], ..FULL_PROFILE },
    driver: &driver::OCLGRIND,
    loads: POCL_3.loads,
    ..REAL
};
