//! SPIR-V for the OpenCL environment, as words or as assembly text.
//!
//! One pass over the functions writes the code. Whatever the code mentions (a type, a constant, a variable, an
//! import, a capability) is declared in its own section on first use, so a module holds nothing that it does not
//! need, and its version follows from its capabilities. The sections are joined at the end.
//!
//! What SPIR-V cannot express is recorded as an [`Error`], one for each function or variable, and writing continues
//! with a dummy value.

mod body;
mod builtins;
mod cast;
mod constants;
mod section;
mod symbols;
mod types;
mod writer;

use std::fmt;

use crate::ir::Module;
use crate::source::Span;

/// The most parameters of a function that every consumer takes (SPIR-V 2.17).
pub const MAX_PARAMETERS: usize = 255;

pub fn is_vector_size_supported(size: u8) -> bool {
    matches!(size, 2 | 3 | 4 | 8 | 16)
}

/// Whether the bits of a sampler's initializer hold one of the `CLK_ADDRESS_*` values.
pub fn is_addressing_mode_known(bits: u64) -> bool {
    builtins::addressing_mode(bits).is_some()
}

/// The oldest version is 1.0 and the newest 1.6.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub minor: u8,
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.minor)
    }
}

/// What is known of the program that will read a module.
#[derive(Clone, Copy, Debug)]
pub struct Consumer {
    /// Without one, the module gets the lowest that it needs.
    pub version: Option<Version>,
    /// Whether it takes more than [`MAX_PARAMETERS`].
    pub takes_more_parameters: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The function or variable that has the problem.
    pub symbol: String,
    pub span: Span,
    pub problem: Problem,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// No version of SPIR-V has this.
    Unsupported(&'static str),
    /// This built-in or attribute needs a later version than the one asked for.
    NeedsVersion(String, Version),
    TooManyParameters,
}

/// The binary form. The module is in the `clang` dialect.
pub fn write(module: &Module, consumer: Consumer) -> Result<Vec<u8>, Vec<Error>> {
    writer::Writer::new(module, consumer, false).run()
}

/// The same module as [`write`] gives, in the assembly language of SPIRV-Tools.
pub fn write_text(module: &Module, consumer: Consumer) -> Result<Vec<u8>, Vec<Error>> {
    writer::Writer::new(module, consumer, true).run()
}
