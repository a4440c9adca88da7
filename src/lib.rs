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

#![deny(unsafe_code)]
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, reason = "only the command uses much of the core"))]

// `tests/command/layers.rs` gives the order of the modules: each imports only from those before it.
mod analysis;
mod api;
mod base;
mod builtins;
#[cfg(feature = "c-api")]
mod c_api;
#[cfg(feature = "cli")]
mod cli;
mod context;
mod diagnostic;
mod driver;
mod emit;
mod fix;
mod hir;
#[cfg(feature = "cli")]
mod host;
mod ide;
mod ir;
#[cfg(feature = "cli")]
mod layer;
mod lex;
mod lint;
mod lower;
#[cfg(feature = "cli")]
mod lsp;
mod options;
mod preprocess;
#[cfg(feature = "cli")]
mod project;
mod report;
mod sema;
mod source;
mod syntax;
mod target;
mod types;

pub use api::{Compilation, Compiler, Error};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command;
pub use diagnostic::Severity;
pub use driver::{Argument, Kernel, Member, StructLayout};
pub use lint::RaceVerdict;
pub use report::{Edit, Finding, Fix, Place, Position, Remark};

/// The private modules, for the tests, benchmarks and fuzz targets. They may change in any release.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    macro_rules! expose {
        ($($module:ident)+) => {$(
            pub mod $module {
                pub use crate::$module::*;
            }
        )+};
    }

    expose!(base builtins context diagnostic driver emit hir ide ir lex lint lower);
    expose!(options preprocess report sema source syntax target types);
    #[cfg(feature = "cli")]
    expose!(cli host project);
}
