//! The typed tree of a translation unit: names resolved, every expression typed, every conversion explicit.
//!
//! Source with errors gives the same form, with [`ExprKind::Error`] and `Type::ERROR` where checking failed. Those occur
//! only in a [`Body`] that has errors, or in the declarations that the errors are about.

mod body;
mod evaluate;
pub mod fold;
pub mod format;
mod intrinsic;
mod value;
mod walk;

pub use body::*;
pub use evaluate::Evaluator;
pub use value::{Address, Base, Value};
pub use walk::Node;

use std::sync::Arc;

use crate::base::{Arena, Symbol, id};
use crate::ir::builtin::{Attributes, Operation};
use crate::source::Span;
use crate::target::Requirement;
use crate::types::{SignatureId, Type, Types};

id! {
    pub struct FunctionId;
    pub struct GlobalId;
    pub struct StringId;
    pub struct BuiltinId;
}

#[derive(Clone, Debug)]
pub struct TranslationUnit {
    pub types: Types,
    pub functions: Arena<FunctionId, Function>,
    /// The functions and blocks that have a body, in the order in which their bodies end.
    pub definitions: Vec<FunctionId>,
    pub globals: Arena<GlobalId, Global>,
    /// The bytes of each distinct string literal, without the terminating null.
    pub strings: Arena<StringId, Arc<[u8]>>,
    /// The built-in overloads that it calls.
    pub builtins: Arena<BuiltinId, Builtin>,
    /// Whether `FP_CONTRACT` is on in every function.
    pub contracts_everywhere: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    External,
    /// `static`, or with no linkage at all.
    Internal,
    /// An inline definition, which provides no external definition (C99 6.7.4).
    Inline,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// A block literal has the name of the function that it is in, or `block` at program scope.
    pub name: Symbol,
    /// The name in the definition, or else in the first declaration.
    pub span: Span,
    pub signature: SignatureId,
    pub linkage: Linkage,
    pub flags: FunctionFlags,
    pub kernel_attributes: KernelAttributes,
    /// From `asm("name")`: the symbol to use instead of the name.
    pub label: Option<Symbol>,
    pub body: Option<Arc<Body>>,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct FunctionFlags: u16 {
        const KERNEL = 1;
        /// The body of a block literal. See [`Body::captures`].
        const BLOCK = 1 << 1;
        /// Its symbol is mangled.
        const OVERLOADABLE = 1 << 2;
        const INLINE_HINT = 1 << 3;
        const ALWAYS_INLINE = 1 << 4;
        const NO_INLINE = 1 << 5;
        const NO_RETURN = 1 << 6;
        const CONST = 1 << 7;
        const PURE = 1 << 8;
        const CONVERGENT = 1 << 9;
        const WEAK = 1 << 10;
        /// `__attribute__((used))`: kept although nothing calls it.
        const KEEP = 1 << 11;
        /// It is referred to, or an attribute says that it may be unused.
        const USED = 1 << 12;
    }
}

impl Function {
    pub fn is_kernel(&self) -> bool {
        self.flags.contains(FunctionFlags::KERNEL)
    }
}

/// The attributes that only kernels take (OpenCL C 6.9.2).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KernelAttributes {
    /// `reqd_work_group_size`
    pub required_size: Option<[u32; 3]>,
    /// `work_group_size_hint`
    pub size_hint: Option<[u32; 3]>,
    /// `vec_type_hint`
    pub vector_type: Option<Type>,
    /// `intel_reqd_sub_group_size`
    pub sub_group_size: Option<u32>,
}

/// A variable that is not private: one at program scope, or a `static`, `local` or `constant` one in a function.
/// A compound literal at program scope is one too.
#[derive(Clone, Debug)]
pub struct Global {
    pub name: Symbol,
    pub span: Span,
    /// With its address space.
    pub ty: Type,
    pub align: u32,
    pub linkage: Linkage,
    /// The function that declares it.
    pub owner: Option<FunctionId>,
    /// False if it is only declared `extern`.
    pub is_defined: bool,
    pub is_used: bool,
    /// `__attribute__((used))`: kept although nothing refers to it.
    pub is_kept: bool,
    /// From `asm("name")` on a variable with linkage: the symbol to use instead of the name.
    pub label: Option<Symbol>,
    /// Without one, a `local` variable starts undefined and any other as zero. A sampler's is a `Value::Int`.
    pub initializer: Option<Arc<Value>>,
}

/// One overload of a built-in function.
#[derive(Clone, Debug)]
pub struct Builtin {
    pub name: Symbol,
    pub signature: SignatureId,
    pub operation: Operation,
    pub attributes: Attributes,
    /// `CONST`, `PURE` and `CONVERGENT`.
    pub flags: FunctionFlags,
    pub needs: Requirement,
}
