//! The checked program: names resolved, every expression typed, every conversion explicit.
//!
//! A program with errors has the same form, with [`ExprKind::Error`] and `Type::ERROR` where checking failed.
//! Lowering sees only programs without errors.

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
    /// The functions and blocks that have a body, in the order in which they got it.
    pub definitions: Vec<FunctionId>,
    pub globals: Arena<GlobalId, Global>,
    /// The bytes of each distinct string literal, without the final zero.
    pub strings: Arena<StringId, Arc<[u8]>>,
    /// The built-in overloads that the program calls.
    pub builtins: Arena<BuiltinId, Builtin>,
    /// Whether `FP_CONTRACT` is on in every function.
    pub contracts_everywhere: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    External,
    /// `static`, or with no linkage at all.
    Internal,
    /// A plain `inline` function, for which C99 gives no external definition.
    Inline,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// A block takes the name of the function or variable that it stands in.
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
        /// Some expression names it, or an attribute says that none need to.
        const USED = 1 << 12;
    }
}

impl Function {
    pub fn is_kernel(&self) -> bool {
        self.flags.contains(FunctionFlags::KERNEL)
    }
}

/// The attributes that only kernels take.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KernelAttributes {
    pub required_size: Option<[u32; 3]>,
    pub size_hint: Option<[u32; 3]>,
    pub vector_type: Option<Type>,
    /// `intel_reqd_sub_group_size`
    pub sub_group_size: Option<u32>,
}

/// A variable that is not on the stack: one at program scope, or a `static`, `local` or `constant` one in a function.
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
