//! The OpenCL layer that `clspir record` loads into a host program.
//!
//! The command is linked statically, and must work from one installed file. So `build/layer.rs` compiles `library.rs`
//! and its modules to a shared library, and the command embeds that. Only [`protocol`] is compiled into both.

pub mod protocol;

/// Empty if the toolchain cannot make a shared library for the target.
pub static LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/layer.bin"));
