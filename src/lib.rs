//! An OpenCL C compiler and checker.
//!
//! `docs/architecture.md` gives the order of the modules: each imports only from those before it.

pub mod base;
pub mod builtins;
pub mod context;
pub mod diagnostic;
pub mod emit;
pub mod hir;
pub mod ir;
pub mod lex;
pub mod options;
pub mod preprocess;
pub mod report;
pub mod source;
pub mod syntax;
pub mod types;
