//! The targets. What differs between them is data.

use std::hash::{Hash, Hasher};

use super::Feature::*;
use super::FeatureSet;
use super::builtins::{AMDGCN_BUILTINS, TargetBuiltin};

#[derive(Debug)]
pub struct Target {
    /// As `--target` takes it.
    pub name: &'static str,
    pub triple: &'static str,
    pub data_layout: &'static str,
    pub address_bits: u32,
    /// The width of a `private` or `local` pointer.
    pub short_pointer_bits: u32,
    pub address_spaces: AddressSpaces,
    /// The numbers of the address spaces in which zero is a valid address, so that null has another value.
    pub nonzero_nulls: &'static [u32],
    pub abi: Abi,
    /// The constraints of inline assembly that name a class of registers, and those that ask for a constant.
    pub asm_constraints: [&'static [&'static str]; 2],
    pub format: Format,
    /// What `-cl-ext` may turn on.
    pub supported: FeatureSet,
    /// What is on without `-cl-ext`.
    pub default_features: FeatureSet,
    /// The macros that identify it, each defined as 1.
    pub macros: &'static [&'static str],
    pub builtins: &'static [TargetBuiltin],
}

/// The number of each address space in LLVM IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AddressSpaces {
    pub private: u32,
    pub global: u32,
    pub constant: u32,
    pub local: u32,
    pub generic: u32,
}

/// Whose rules hold for calling conventions, and for passing structs and OpenCL's objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abi {
    Spir,
    Amd,
    Nvidia,
}

/// What will run the kernels, which decides how `printf` reaches the host.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::EnumString, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Runtime {
    #[default]
    OpenCl,
    Hip,
}

/// What a build writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Bitcode,
    SpirV,
}

/// Whose conventions the bitcode follows for symbols, images, samplers and kernel metadata.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::EnumString, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Dialect {
    /// The SPIR 1.2 specification's.
    #[default]
    Khronos,
    Clang,
}

macro_rules! spir_layout {
    ($pointer:literal) => {
        concat!(
            "e-p:",
            $pointer,
            "-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-v24:32:32-v32:32:32",
            "-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024"
        )
    };
}

pub static SPIR: Target = Target {
    name: "spir",
    triple: "spir-unknown-unknown",
    data_layout: spir_layout!("32:32:32"),
    address_bits: 32,
    short_pointer_bits: 32,
    address_spaces: AddressSpaces { private: 0, global: 1, constant: 2, local: 3, generic: 4 },
    nonzero_nulls: &[],
    abi: Abi::Spir,
    asm_constraints: [&[], &[]],
    format: Format::Bitcode,
    supported: FeatureSet::ALL,
    default_features: FeatureSet::PORTABLE,
    macros: &["__SPIR", "__SPIR__", "__SPIR32", "__SPIR32__"],
    builtins: &[],
};

pub static SPIR64: Target = Target {
    name: "spir64",
    triple: "spir64-unknown-unknown",
    data_layout: spir_layout!("64:64:64"),
    address_bits: 64,
    short_pointer_bits: 64,
    macros: &["__SPIR", "__SPIR__", "__SPIR64", "__SPIR64__"],
    ..SPIR
};

pub static SPIRV32: Target = Target {
    name: "spirv32",
    triple: "spirv32-unknown-unknown",
    format: Format::SpirV,
    macros: &["__SPIRV", "__SPIRV__", "__SPIRV32", "__SPIRV32__"],
    ..SPIR
};

pub static SPIRV64: Target = Target {
    name: "spirv64",
    triple: "spirv64-unknown-unknown",
    format: Format::SpirV,
    macros: &["__SPIRV", "__SPIRV__", "__SPIRV64", "__SPIRV64__"],
    ..SPIR64
};

/// With stores of bytes, which came at the same time.
pub(super) const INT32_ATOMICS: FeatureSet = FeatureSet::of(&[
    KhrByteAddressableStore,
    KhrGlobalInt32BaseAtomics,
    KhrGlobalInt32ExtendedAtomics,
    KhrLocalInt32BaseAtomics,
    KhrLocalInt32ExtendedAtomics,
]);

const ON_EVERY_GPU: FeatureSet = FeatureSet::of(&[
    Images,
    Int64,
    ClangStorageClassSpecifiers,
    ClangBitfields,
    ClangFunctionPointers,
    ClangVariadicFunctions,
    ClangNonPortableKernelParamTypes,
]);

const ON_MODERN_GPUS: FeatureSet =
    ON_EVERY_GPU.union(INT32_ATOMICS).union(FeatureSet::of(&[Fp64, KhrFp64, GenericAddressSpace]));

pub static AMDGCN: Target = Target {
    name: "amdgcn",
    triple: "amdgcn-amd-amdhsa",
    data_layout: "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48\
                  -p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512\
                  -v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9",
    address_bits: 64,
    short_pointer_bits: 32,
    address_spaces: AddressSpaces { private: 5, global: 1, constant: 4, local: 3, generic: 0 },
    nonzero_nulls: &[3, 5],
    abi: Abi::Amd,
    asm_constraints: [&["v", "s", "a", "r"], &["i", "n", "I", "J", "A", "B", "C", "DA", "DB"]],
    format: Format::Bitcode,
    supported: FeatureSet::ALL,
    default_features: ON_MODERN_GPUS.union(FeatureSet::of(&[
        ReadWriteImages,
        Image3dWrites,
        ProgramScopeGlobalVariables,
        Pipes,
        DeviceEnqueue,
        AtomicOrderAcqRel,
        AtomicOrderSeqCst,
        AtomicScopeDevice,
        AtomicScopeAllDevices,
        WorkGroupCollectiveFunctions,
        KhrFp16,
        KhrInt64BaseAtomics,
        KhrInt64ExtendedAtomics,
        Khr3dImageWrites,
        KhrMipmapImage,
        KhrMipmapImageWrites,
        KhrSubgroups,
        AmdMediaOps,
        AmdMediaOps2,
    ])),
    macros: &["__AMD__", "__AMDGPU__", "__AMDGCN__"],
    builtins: AMDGCN_BUILTINS,
};

pub static R600: Target = Target {
    name: "r600",
    triple: "r600",
    data_layout: "e-m:e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024\
                  -v2048:2048-n32:64-S32-A5-G1",
    address_bits: 32,
    supported: FeatureSet::ALL.without(FeatureSet::of(&[GenericAddressSpace, Pipes, DeviceEnqueue])),
    default_features: ON_EVERY_GPU,
    macros: &["__AMD__", "__AMDGPU__", "__R600__"],
    builtins: &[],
    ..AMDGCN
};

pub static NVPTX64: Target = Target {
    name: "nvptx64",
    triple: "nvptx64-nvidia-nvcl",
    data_layout: "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64",
    address_bits: 64,
    short_pointer_bits: 64,
    address_spaces: AddressSpaces { private: 0, global: 1, constant: 4, local: 3, generic: 0 },
    nonzero_nulls: &[3],
    abi: Abi::Nvidia,
    asm_constraints: [&["c", "h", "r", "l", "f", "d"], &["i", "n"]],
    format: Format::Bitcode,
    supported: FeatureSet::ALL,
    default_features: ON_MODERN_GPUS,
    macros: &["__PTX__", "__NVPTX__"],
    builtins: &[],
};

impl Target {
    pub const ALL: &[&Target] = &[&SPIR, &SPIR64, &SPIRV32, &SPIRV64, &AMDGCN, &R600, &NVPTX64];

    /// Whether it writes SPIR, and not SPIR-V or a vendor's bitcode.
    pub fn is_spir(&self) -> bool {
        [&SPIR, &SPIR64].contains(&self)
    }

    pub fn builtin(&self, name: &str) -> Option<&'static TargetBuiltin> {
        self.builtins.iter().find(|builtin| builtin.name == name)
    }

    /// The target with this name, or with this triple however many of its `unknown` parts are left out. The
    /// environment `opencl` changes nothing.
    pub fn find(name: &str) -> Option<&'static Self> {
        let short = name.trim_end_matches("-opencl").trim_end_matches('-').trim_end_matches("-unknown");
        Self::ALL.iter().copied().find(|target| short == target.name || short == target.triple)
    }
}

impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Target {}

impl Hash for Target {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
