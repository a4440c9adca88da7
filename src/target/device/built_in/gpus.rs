//! GPUs, each with the figures of one real report. `docs/devices.md` names the sources.

use std::borrow::Cow;

use super::{FULL_PROFILE, KB, REAL, REQUIRED};
use crate::target::Feature::*;
use crate::target::Version::*;
use crate::target::device::driver;
use crate::target::{Binaries, Device, FeatureSet, Limits};

/// An H100 under driver 580.
pub const NVIDIA: Device = Device {
    name: Cow::Borrowed("nvidia"),
    other_extensions: Cow::Borrowed(
        "cl_khr_device_uuid cl_khr_external_memory cl_khr_external_memory_opaque_fd cl_khr_external_semaphore \
         cl_khr_external_semaphore_opaque_fd cl_khr_gl_event cl_khr_icd cl_khr_pci_bus_info cl_khr_semaphore \
         cl_nv_compiler_options cl_nv_copy_opts cl_nv_create_buffer cl_nv_device_attribute_query \
         cl_nv_kernel_attribute cl_nv_pragma_unroll",
    ),
    driver: &driver::NVIDIA,
    limits: Limits {
        local_memory: 48 * KB,
        constant_arguments: 9,
        read_images: 256,
        write_images: 32,
        read_write_images: 0,
        samplers: 32,
        parameter_size: 32764,
        work_group_size: 1024,
        work_item_sizes: [1024, 1024, 64],
        ..FULL_PROFILE
    },
    loads: Some(Binaries { has_spir: false, spirv_minor: None }),
    ..REAL
};

/// A Radeon RX 7900 XTX under ROCm, driver 3602.0.
#[rustfmt::skip]
pub const AMD: Device = Device {
    name: Cow::Borrowed("amd"),
    platform_version: 200,
    versions: Cow::Borrowed(&[V1_0, V1_1, V1_2, V2_0]),
    processor: Some("gfx1100"),
    reported: REQUIRED.union(FeatureSet::core_in(V2_0)).union(FeatureSet::of(&[
        Images, Int64, KhrFp64, KhrFp16, KhrInt64BaseAtomics, KhrInt64ExtendedAtomics, Khr3dImageWrites,
        KhrDepthImages, KhrSubgroups, AmdMediaOps, AmdMediaOps2,
    ])),
    other_extensions: Cow::Borrowed(
        "cl_amd_assembly_program cl_amd_copy_buffer_p2p cl_amd_device_attribute_query cl_khr_gl_sharing \
         cl_khr_image2d_from_buffer",
    ),
    limits: Limits {
        local_memory: 64 * KB, constant_memory: 21_890_072_576, constant_arguments: 8, read_images: 128,
        write_images: 8, read_write_images: 64, samplers: 16, parameter_size: 1024, work_group_size: 1024,
        work_item_sizes: [1024; 3],
    },
    driver: &driver::AMD,
    loads: Some(Binaries { has_spir: false, spirv_minor: None }),
    ..REAL
};

/// Alder Lake-N graphics under Intel's compute runtime 26.27, which compiles OpenCL C 2.0 without listing it.
#[rustfmt::skip]
pub const INTEL_GPU: Device = Device {
    name: Cow::Borrowed("intel-gpu"),
    platform_version: 300,
    versions: Cow::Borrowed(&[V1_0, V1_1, V1_2, V2_0, V3_0]),
    reported: REQUIRED.union(FeatureSet::of(&[
        Images, ReadWriteImages, Image3dWrites, Int64, GenericAddressSpace, ProgramScopeGlobalVariables,
        AtomicOrderAcqRel, AtomicOrderSeqCst, AtomicScopeDevice, AtomicScopeAllDevices, WorkGroupCollectiveFunctions,
        Subgroups, IntegerDotProduct4x8, IntegerDotProduct4x8Packed, Fp16GlobalAtomicLoadStore,
        Fp16GlobalAtomicMinMax, Fp16LocalAtomicLoadStore, Fp16LocalAtomicMinMax, Fp32GlobalAtomicAdd,
        Fp32GlobalAtomicMinMax, Fp32LocalAtomicAdd, Fp32LocalAtomicMinMax, KhrFp16, KhrInt64BaseAtomics,
        KhrInt64ExtendedAtomics, ExtFloatAtomics, Khr3dImageWrites, KhrDepthImages, KhrGlMsaaSharing,
        KhrMipmapImage, KhrMipmapImageWrites, KhrSubgroupExtendedTypes, KhrSubgroupNonUniformVote, KhrSubgroupBallot,
        KhrSubgroupNonUniformArithmetic, KhrSubgroupShuffle, KhrSubgroupShuffleRelative, KhrSubgroupClusteredReduce,
        KhrExtendedBitOps, KhrIntegerDotProduct, IntelSubgroups, IntelSubgroupsChar, IntelSubgroupsShort,
        IntelSubgroupsLong, IntelSubgroupLocalBlockIo, IntelRequiredSubgroupSize,
    ])),
    other_extensions: Cow::Borrowed(
        "cl_intel_accelerator cl_intel_command_queue_families cl_intel_device_attribute_query \
         cl_intel_driver_diagnostics cl_intel_kernel_allocations_info cl_intel_media_block_io \
         cl_intel_mem_force_host_memory cl_intel_packed_yuv cl_intel_planar_yuv cl_intel_spirv_media_block_io \
         cl_intel_spirv_subgroups cl_intel_split_work_group_barrier cl_intel_unified_shared_memory \
         cl_khr_create_command_queue cl_khr_device_uuid cl_khr_expect_assume cl_khr_external_memory cl_khr_icd \
         cl_khr_icd_unloadable cl_khr_il_program cl_khr_image2d_from_buffer cl_khr_priority_hints \
         cl_khr_spirv_linkonce_odr cl_khr_spirv_no_integer_wrap_decoration cl_khr_spirv_queries \
         cl_khr_suggested_local_work_size cl_khr_throttle_hints",
    ),
    limits: Limits {
        local_memory: 64 * KB, constant_memory: 1 << 30, constant_arguments: 8, read_images: 128, write_images: 128,
        read_write_images: 128, samplers: 16, parameter_size: 2048, work_group_size: 512, work_item_sizes: [512; 3],
    },
    driver: &driver::INTEL_GPU,
    loads: Some(Binaries { has_spir: false, spirv_minor: Some(5) }),
    ..REAL
};

/// Mesa's Rusticl 26.2 on llvmpipe, without `RUSTICL_FEATURES`.
#[rustfmt::skip]
pub const RUSTICL: Device = Device {
    name: Cow::Borrowed("rusticl"),
    platform_version: 310,
    versions: Cow::Borrowed(&[V1_0, V1_1, V1_2, V3_0, V3_1]),
    reported: REQUIRED.union(FeatureSet::of(&[
        Images, ReadWriteImages, Image3dWrites, Int64, Subgroups, IntegerDotProduct4x8, IntegerDotProduct4x8Packed,
        KernelClockDevice, KernelClockSubGroup, ImageUnormInt2101010, KhrFp16, Khr3dImageWrites, KhrDepthImages,
        KhrSubgroupExtendedTypes, KhrSubgroupNonUniformVote, KhrSubgroupBallot, KhrSubgroupNonUniformArithmetic,
        KhrSubgroupShuffle, KhrSubgroupShuffleRelative, KhrSubgroupClusteredReduce, KhrSubgroupRotate,
        KhrExtendedBitOps, KhrIntegerDotProduct, KhrKernelClock,
    ])),
    other_extensions: Cow::Borrowed(
        "cl_arm_shared_virtual_memory cl_ext_buffer_device_address cl_ext_image_unorm_int_2_101010 \
         cl_ext_immutable_memory_objects cl_khr_create_command_queue cl_khr_device_uuid cl_khr_expect_assume \
         cl_khr_extended_versioning cl_khr_il_program cl_khr_image2d_from_buffer cl_khr_spirv_linkonce_odr \
         cl_khr_spirv_no_integer_wrap_decoration cl_khr_spirv_queries cl_khr_suggested_local_work_size",
    ),
    limits: Limits {
        local_memory: 32 * KB, constant_memory: 64 << 20, constant_arguments: 16, read_images: 128, write_images: 64,
        read_write_images: 64, samplers: 32, parameter_size: 4096, work_group_size: 1024, work_item_sizes: [1024; 3],
    },
    driver: &driver::RUSTICL,
    loads: Some(Binaries { has_spir: false, spirv_minor: Some(6) }),
    ..REAL
};

/// A Mali-G610 under Arm's driver g6p0.
#[rustfmt::skip]
pub const MALI: Device = Device {
    name: Cow::Borrowed("mali"),
    platform_version: 210,
    versions: Cow::Borrowed(&[V1_0, V1_1, V1_2, V2_0]),
    reported: REQUIRED.union(FeatureSet::core_in(V2_0)).union(FeatureSet::of(&[
        Images, Int64, KhrFp16, KhrInt64BaseAtomics, KhrInt64ExtendedAtomics, Khr3dImageWrites, KhrDepthImages,
        KhrSubgroups, KhrSubgroupExtendedTypes, KhrSubgroupNonUniformVote, KhrSubgroupBallot, ArmDotProductInt8,
        ArmDotProductAccumulateInt8, ArmDotProductAccumulateSaturateInt8, ArmCoreId,
    ])),
    other_extensions: Cow::Borrowed(
        "cl_arm_controlled_kernel_termination cl_arm_import_memory cl_arm_import_memory_dma_buf \
         cl_arm_import_memory_host cl_arm_non_uniform_work_group_size cl_arm_printf cl_arm_scheduling_controls \
         cl_ext_cxx_for_opencl cl_khr_create_command_queue cl_khr_device_uuid cl_khr_egl_image \
         cl_khr_extended_versioning cl_khr_icd cl_khr_il_program cl_khr_image2d_from_buffer cl_khr_priority_hints \
         cl_khr_spirv_no_integer_wrap_decoration",
    ),
    limits: Limits {
        local_memory: 32 * KB, constant_memory: 33_327_280_128, constant_arguments: 128, read_images: 128,
        write_images: 64, read_write_images: 64, samplers: 16, parameter_size: 1024, work_group_size: 1024,
        work_item_sizes: [1024; 3],
    },
    driver: &driver::UNKNOWN,
    loads: Some(Binaries { has_spir: false, spirv_minor: Some(0) }),
    ..REAL
};

/// An Adreno 650 under Qualcomm's compiler E031.37.
#[rustfmt::skip]
pub const ADRENO: Device = Device {
    name: Cow::Borrowed("adreno"),
    platform_version: 200,
    versions: Cow::Borrowed(&[V1_0, V1_1, V1_2, V2_0]),
    reported: REQUIRED.union(FeatureSet::core_in(V2_0)).union(FeatureSet::of(&[
        Images, Int64, KhrFp16, Khr3dImageWrites, KhrDepthImages, KhrMipmapImage, KhrSrgbImageWrites, KhrSubgroups,
        QcomDotProduct8, QcomSubgroupShuffle, QcomRequiredSubgroupSize, QcomVectorImageOps, QcomAcceleratedImageOps,
    ])),
    other_extensions: Cow::Borrowed(
        "cl_img_egl_image cl_khr_egl_event cl_khr_egl_image cl_khr_gl_sharing cl_khr_image2d_from_buffer \
         cl_qcom_android_native_buffer_host_ptr cl_qcom_compressed_image cl_qcom_compressed_yuv_image_read \
         cl_qcom_create_buffer_from_image cl_qcom_ext_host_ptr cl_qcom_ext_host_ptr_iocoherent \
         cl_qcom_extract_image_plane cl_qcom_ion_host_ptr cl_qcom_ml_ops cl_qcom_other_image cl_qcom_perf_hint \
         cl_qcom_priority_hint cl_qcom_protected_context cl_qcom_recordable_queues",
    ),
    limits: Limits {
        local_memory: 32 * KB, constant_memory: 64 * KB, constant_arguments: 8, read_images: 128, write_images: 64,
        read_write_images: 64, samplers: 16, parameter_size: 1024, work_group_size: 1024, work_item_sizes: [1024; 3],
    },
    driver: &driver::UNKNOWN,
    loads: Some(Binaries { has_spir: false, spirv_minor: None }),
    ..REAL
};

/// An Apple M1 under macOS 13.5.
#[rustfmt::skip]
pub const APPLE: Device = Device {
    name: Cow::Borrowed("apple"),
    platform_version: 120,
    versions: Cow::Borrowed(&[V1_0, V1_1, V1_2]),
    reported: REQUIRED.union(FeatureSet::of(&[
        Images, Int64, Khr3dImageWrites, KhrDepthImages,
    ])),
    other_extensions: Cow::Borrowed(
        "cl_APPLE_ContextLoggingFunctions cl_APPLE_SetMemObjectDestructor cl_APPLE_clut cl_APPLE_gl_sharing \
         cl_APPLE_query_kernel_names cl_khr_gl_event cl_khr_image2d_from_buffer",
    ),
    limits: Limits {
        local_memory: 32 * KB, constant_memory: 1 << 30, constant_arguments: 31, read_images: 128, write_images: 8,
        read_write_images: 0, samplers: 32, parameter_size: 4096, work_group_size: 256, work_item_sizes: [256; 3],
    },
    driver: &driver::UNKNOWN,
    loads: Some(Binaries { has_spir: false, spirv_minor: None }),
    ..REAL
};
