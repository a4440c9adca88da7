//! The lints that concern how the source is written, and so run on the typed tree.

pub mod alignment;
pub mod builtin_call;
mod call_sites;
pub mod comma;
pub mod constant_index;
pub mod context;
pub mod copy;
pub mod escape;
pub mod format;
pub mod inline;
pub mod irreducible;
pub mod mask;
pub mod promotion;
pub mod recursion;
pub mod sampler;
pub mod shift;
pub mod sign_bit;
pub mod subscript;
pub mod unsigned;
