//! Functions, and what is known of kernels and built-ins.

use std::fmt;

use super::{Access, AddressSpace, Align, Body, Builtin, Constant, Linkage, MetadataId, Type};
use crate::source::Span;

/// A call repeats the convention of its callee, and the attributes of its result and parameters.
#[derive(Clone, Debug)]
pub struct Function {
    /// Not empty, and unique among functions and globals.
    pub name: String,
    /// Where it is declared, for messages.
    pub span: Span,
    /// The function type that `result` and `parameters` make up.
    pub ty: Type,
    /// The [`ConstantKind::Function`](super::ConstantKind::Function) that points to it.
    pub address: Constant,
    pub result: Parameter,
    pub parameters: Vec<Parameter>,
    pub linkage: Linkage,
    pub convention: Convention,
    pub attributes: Attributes,
    /// LLVM's `"key"="value"` attributes. Only targets that are not bound to LLVM 3.2 have any.
    pub properties: Vec<(&'static str, String)>,
    /// Attachments by the name of their kind. Each is a node.
    pub metadata: Vec<(&'static str, MetadataId)>,
    pub role: Role,
    /// Absent if it is only declared.
    pub body: Option<Body>,
}

/// A parameter or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Parameter {
    pub ty: Type,
    pub attributes: ParameterAttributes,
    /// The alignment of the pointee.
    pub align: Option<Align>,
}

/// Each has LLVM's number, and displays as its keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Convention {
    #[strum(serialize = "ccc")]
    C = 0,
    PtxKernel = 71,
    SpirFunc = 75,
    SpirKernel = 76,
    AmdgpuKernel = 91,
}

bitflags::bitflags! {
    /// Each is named as in LLVM.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Attributes: u16 {
        const NOUNWIND = 1;
        const READNONE = 1 << 1;
        const READONLY = 1 << 2;
        const NORETURN = 1 << 3;
        const NOINLINE = 1 << 4;
        const ALWAYSINLINE = 1 << 5;
        const INLINEHINT = 1 << 6;
        /// It may reach a barrier or another collective. LLVM 3.2 lacks this attribute.
        const CONVERGENT = 1 << 7;
    }

    /// Each is named as in LLVM.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct ParameterAttributes: u8 {
        const ZEROEXT = 1;
        const SIGNEXT = 1 << 1;
        const NOALIAS = 1 << 2;
        const BYVAL = 1 << 3;
        const SRET = 1 << 4;
        /// Only on targets that are not bound to LLVM 3.2.
        const BYREF = 1 << 5;
    }
}

#[derive(Clone, Debug)]
pub enum Role {
    /// One of the program's own functions.
    Plain,
    /// No instruction calls a kernel.
    Kernel(Box<Kernel>),
    Builtin(Builtin),
    Intrinsic(Intrinsic),
}

/// The `llvm.*` functions, with the parameters that they have in LLVM 3.2. Later versions upgrade them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Intrinsic {
    /// Two `i8` pointers, a size, the `i32` alignment of both, and an `i1` for `volatile`.
    Memcpy,
    /// As `Memcpy`, with an `i8` in place of the second pointer. Neither SPIR 1.2 nor SPIR-V has it.
    Memset,
    /// `a * b + c`, fused or not. SPIR 1.2 does not have it, and SPIR-V calls it `mad`.
    Fmuladd,
    Trap,
}

/// What the module's metadata says of a kernel, as data.
#[derive(Clone, Debug, Default)]
pub struct Kernel {
    pub arguments: Vec<Argument>,
    pub required_size: Option<[u32; 3]>,
    pub size_hint: Option<[u32; 3]>,
    /// With whether it is signed.
    pub vector_type: Option<(Type, bool)>,
    pub sub_group_size: Option<u32>,
    /// Whether other modules may call it as a function.
    pub is_exported: bool,
}

/// What `clGetKernelArgInfo` answers.
#[derive(Clone, Debug)]
pub struct Argument {
    pub name: String,
    /// In SPIR's numbering on every target.
    pub space: AddressSpace,
    pub access: Option<Access>,
    pub type_name: String,
    /// The same without typedefs.
    pub base_type_name: String,
    pub qualifiers: ArgumentQualifiers,
}

bitflags::bitflags! {
    /// Displays as its keywords.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ArgumentQualifiers: u8 {
        const RESTRICT = 1;
        const CONST = 1 << 1;
        const VOLATILE = 1 << 2;
        const PIPE = 1 << 3;
    }
}

impl fmt::Display for ArgumentQualifiers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iter_names().map(|(name, _)| name.to_ascii_lowercase()).collect::<Vec<_>>().join(" "))
    }
}
