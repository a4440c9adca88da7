//! The warnings that need only the node at hand; the others are lints. Those that clang has too go by its names.

mod expression;
mod rules;
mod sequence;
mod statement;
mod types;
mod unused;

pub use rules::*;
