//! Workarounds for the faults of runtimes.

use super::{Dialect, Target};

/// Each field changes the output to avoid a known fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Quirks {
    /// Leave out `noinline`. PoCL 3.1 cannot link an out-of-line function that asks for a work-item's id.
    pub drop_noinline: bool,
    /// Call `atomic_add` for a 32-bit `atom_add`, and so on. PoCL has only the names of OpenCL C 1.1.
    pub rename_int32_atoms: bool,
}

impl Quirks {
    const NONE: Self = Self { drop_noinline: false, rename_int32_atoms: false };
    const POCL_3: Self = Self { drop_noinline: true, rename_int32_atoms: true };
    /// SPIR-V's writer and the GPU libraries also know the 32-bit functions by their 1.1 names.
    const NOT_SPIR: Self = Self { rename_int32_atoms: true, ..Self::NONE };

    /// Those of all the runtimes that load this kind of output, since a binary does not know which it will meet.
    pub fn of_output(target: &Target, dialect: Dialect) -> Self {
        match dialect {
            _ if !target.is_spir() => Self::NOT_SPIR,
            Dialect::Khronos => Self::NONE,
            Dialect::Clang => Self::POCL_3,
        }
    }
}
