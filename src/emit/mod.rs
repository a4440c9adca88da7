//! Writers of an [`ir::Module`](crate::ir::Module). The same module always gives the same bytes.

pub mod bitcode;
pub mod bundle;
pub mod spirv;
pub mod text;
