//! An OpenCL C compiler and checker.
//!
//! `docs/architecture.md` gives the order of the modules: each imports only from those before it.

mod api;
pub mod base;
pub mod builtins;
#[cfg(feature = "cli")]
pub mod cli;
pub mod context;
pub mod diagnostic;
pub mod driver;
pub mod emit;
pub mod hir;
pub mod ir;
pub mod lex;
pub mod lower;
pub mod options;
pub mod preprocess;
pub mod report;
pub mod sema;
pub mod source;
pub mod syntax;
pub mod types;

pub use api::{Compilation, Compiler, Error};
pub use diagnostic::Severity;
pub use report::{Edit, Finding, Fix, Place, Position, Remark};
