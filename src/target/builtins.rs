//! The built-in functions that belong to one target. `headers/vendor.txt` has their signatures.

/// A call of it becomes a call of an LLVM intrinsic with the same arguments.
#[derive(Debug)]
pub struct TargetBuiltin {
    pub name: &'static str,
    pub intrinsic: &'static str,
    /// The arguments from this index on are part of the instruction, and so must be integer constants.
    pub first_constant: Option<usize>,
}

const fn builtin(name: &'static str, intrinsic: &'static str) -> TargetBuiltin {
    TargetBuiltin { name, intrinsic, first_constant: None }
}

impl TargetBuiltin {
    const fn constant_from(self, index: usize) -> Self {
        Self { first_constant: Some(index), ..self }
    }
}

pub(super) const AMDGCN_BUILTINS: &[TargetBuiltin] = &[
    builtin("__builtin_amdgcn_alignbit", "llvm.fshr.i32"),
    builtin("__builtin_amdgcn_alignbyte", "llvm.amdgcn.alignbyte"),
    builtin("__builtin_amdgcn_sbfe", "llvm.amdgcn.sbfe.i32"),
    builtin("__builtin_amdgcn_ubfe", "llvm.amdgcn.ubfe.i32"),
    builtin("__builtin_amdgcn_perm", "llvm.amdgcn.perm"),
    builtin("__builtin_amdgcn_mbcnt_lo", "llvm.amdgcn.mbcnt.lo"),
    builtin("__builtin_amdgcn_mbcnt_hi", "llvm.amdgcn.mbcnt.hi"),
    builtin("__builtin_amdgcn_readfirstlane", "llvm.amdgcn.readfirstlane"),
    builtin("__builtin_amdgcn_readlane", "llvm.amdgcn.readlane"),
    builtin("__builtin_amdgcn_ds_bpermute", "llvm.amdgcn.ds.bpermute"),
    builtin("__builtin_amdgcn_ds_permute", "llvm.amdgcn.ds.permute"),
    builtin("__builtin_amdgcn_ds_swizzle", "llvm.amdgcn.ds.swizzle").constant_from(1),
    builtin("__builtin_amdgcn_mov_dpp", "llvm.amdgcn.mov.dpp.i32").constant_from(1),
    builtin("__builtin_amdgcn_s_sleep", "llvm.amdgcn.s.sleep").constant_from(0),
];
