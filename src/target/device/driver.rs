//! What is known of each driver's compiler that no query of a device reports.

use MacroValue::{AddressBits, LanguageVersion, Number};

use crate::target::{AMDGCN, Dialect, NVPTX64, SPIR, SPIR64, Target, Version};

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Driver {
    /// The major, minor and patch version of the clang that it is built on.
    pub(super) clang: Option<[u32; 3]>,
    /// The other macros that identify it.
    pub(super) macros: &'static [(&'static str, MacroValue)],
    /// The targets whose macros it defines, at most one for each address width. `None` leaves those of the output.
    pub(super) front_end_targets: Option<&'static [&'static Target]>,
    /// The names or codes of the warnings that are errors under it.
    pub refuses: &'static [&'static str],
    /// The names of the portability warnings that are off by default under it.
    pub accepts: &'static [&'static str],
    /// The dialects that it loads if it reports `cl_khr_spir`, best first.
    pub(super) dialects: &'static [Dialect],
    /// Whether it loads SPIR-V with more parameters in a function than the 255 that every consumer takes.
    pub takes_more_parameters: bool,
    pub hints: Hints,
    /// The GPU target from whose output its own binaries are made.
    pub native_target: Option<&'static Target>,
}

/// What a binary must ask of the driver's optimizer, to be treated as the driver's own build of the source is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hints {
    /// Forbid the unrolling of a loop that has no pragma.
    pub keep_loops_rolled: bool,
    /// Forbid the inlining of image reads and writes, whose code covers every format.
    pub keep_images_out_of_line: bool,
}

impl Hints {
    pub const NONE: Self = Self { keep_loops_rolled: false, keep_images_out_of_line: false };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum MacroValue {
    Number(u32),
    LanguageVersion,
    AddressBits,
}

/// The use of a feature that the device does not report. Every device refuses it.
const UNREPORTED: &str = "missing-feature";

pub(super) const UNKNOWN: Driver = Driver {
    clang: None,
    macros: &[],
    front_end_targets: Some(&[]),
    refuses: &[UNREPORTED],
    accepts: &[],
    dialects: &[Dialect::Khronos],
    takes_more_parameters: false,
    hints: Hints::NONE,
    native_target: None,
};

/// Refuses whatever the specification forbids, or lets a device refuse, although clang accepts it.
pub(super) const STRICTEST: Driver = Driver {
    refuses: &[
        "conditional-handle",
        "inline-without-definition",
        "irreducible-control-flow",
        UNREPORTED,
        "opencl-unsupported-rgba",
        "plain-atomic-read",
        "recursion",
        "reserved-type",
        "variadic-macros",
        "vector-subscript",
    ],
    front_end_targets: None,
    ..UNKNOWN
};

pub(super) const NVIDIA: Driver = Driver {
    clang: Some([7, 0, 1]),
    macros: &[("__NV_CL_C_VERSION", LanguageVersion)],
    front_end_targets: Some(&[&NVPTX64]),
    // Of the variadic macros, it refuses only those whose `...` has no name.
    refuses: &[UNREPORTED, "W0117"],
    native_target: Some(&NVPTX64),
    ..UNKNOWN
};

/// ROCm's compiler is clang with all its extensions, in a version that depends on the release.
pub(super) const AMD: Driver = Driver {
    macros: &[("__clang__", Number(1)), ("__llvm__", Number(1))],
    front_end_targets: Some(&[&AMDGCN]),
    accepts: &["vector-subscript"],
    native_target: Some(&AMDGCN),
    ..UNKNOWN
};

pub(super) const INTEL_GPU: Driver = Driver {
    clang: Some([16, 0, 6]),
    macros: &[("__SPIR64__", Number(1))],
    dialects: &[Dialect::Khronos, Dialect::Clang],
    takes_more_parameters: true,
    ..UNKNOWN
};

pub(super) const RUSTICL: Driver = Driver { clang: Some([22, 1, 8]), macros: &[("__SPIRV64__", Number(1))], ..UNKNOWN };

pub(super) const INTEL_CPU: Driver = Driver {
    clang: Some([23, 1, 1]),
    macros: &[("__INTEL_LLVM_COMPILER", Number(20260201)), ("__INTEL_CLANG_COMPILER", Number(20260201))],
    front_end_targets: Some(&[&SPIR, &SPIR64]),
    refuses: &[UNREPORTED, "recursion"],
    dialects: &[Dialect::Khronos, Dialect::Clang],
    takes_more_parameters: true,
    ..UNKNOWN
};

/// It compiles for the host's processor, whose macros are left out.
pub(super) const POCL_3: Driver = Driver {
    clang: Some([15, 0, 6]),
    macros: &[("POCL_DEVICE_ADDRESS_BITS", AddressBits), ("cl_khr_int64", Number(1))],
    dialects: &[Dialect::Clang],
    hints: Hints { keep_loops_rolled: true, keep_images_out_of_line: true },
    ..UNKNOWN
};

pub(super) const POCL: Driver = Driver {
    clang: Some([19, 1, 7]),
    refuses: &[UNREPORTED, "recursion"],
    takes_more_parameters: true,
    hints: Hints::NONE,
    ..POCL_3
};

pub(super) const OCLGRIND: Driver = Driver {
    clang: Some([14, 0, 6]),
    front_end_targets: Some(&[&SPIR, &SPIR64]),
    dialects: &[Dialect::Clang],
    ..UNKNOWN
};

impl Driver {
    /// The name and value of each macro that identifies it, other than those of a target.
    pub fn macros(&self, version: Version, target: &Target) -> impl Iterator<Item = (&'static str, u32)> {
        let of_clang = self.clang.into_iter().flat_map(|[major, minor, patch]| {
            let names = ["__clang__", "__llvm__", "__clang_major__", "__clang_minor__", "__clang_patchlevel__"];
            names.into_iter().zip([1, 1, major, minor, patch])
        });
        of_clang.chain(self.macros.iter().map(move |&(name, value)| match value {
            Number(number) => (name, number),
            LanguageVersion => (name, version.number()),
            AddressBits => (name, target.address_bits),
        }))
    }

    /// The target macros that it defines, where the output is for `target`.
    pub fn target_macros(&self, target: &Target) -> &'static [&'static str] {
        let Some(own) = self.front_end_targets else { return target.macros };
        own.iter().find(|own| own.address_bits == target.address_bits).map_or(&[], |own| own.macros)
    }
}
