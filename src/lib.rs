//! An OpenCL C compiler and checker that writes SPIR and SPIR-V.
//!
//! A [`Compiler`] works on memory alone, from any number of threads. It never prints, exits or unwinds.
//!
//! ```
//! let compiler = clspir::Compiler::new("-cl-std=CL1.2 -D SCALE=2")?
//!     .with_header("real.h", "typedef float real;");
//!
//! let built = compiler.build("a.cl", "#include \"real.h\"\nkernel void k(global real *p) { *p *= SCALE; }")?;
//! assert!(built.output.is_some_and(|spir| spir.starts_with(b"BC")));
//!
//! let checked = compiler.check("b.cl", "kernel void k(global int *p) { *q = 1; }")?;
//! assert!(checked.has_errors());
//! assert_eq!(checked.findings[0].place.as_ref().unwrap().to_string(), "b.cl:1:33");
//! # Ok::<(), clspir::Error>(())
//! ```

// The hidden modules are public for the tests and benchmarks, and may change in any release.
// `tests/command/layers.rs` gives their order: each imports only from those before it.
mod api;
#[doc(hidden)]
pub mod base;
#[doc(hidden)]
pub mod builtins;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod context;
#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod driver;
#[doc(hidden)]
pub mod emit;
#[doc(hidden)]
pub mod hir;
#[doc(hidden)]
pub mod ide;
#[doc(hidden)]
pub mod ir;
#[doc(hidden)]
pub mod lex;
#[doc(hidden)]
pub mod lint;
#[doc(hidden)]
pub mod lower;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod lsp;
#[doc(hidden)]
pub mod options;
#[doc(hidden)]
pub mod preprocess;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod project;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod sema;
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
pub mod syntax;
#[doc(hidden)]
pub mod target;
#[doc(hidden)]
pub mod types;

pub use api::{Compilation, Compiler, Error};
pub use diagnostic::Severity;
pub use driver::{Argument, Kernel};
pub use report::{Edit, Finding, Fix, Place, Position, Remark};
