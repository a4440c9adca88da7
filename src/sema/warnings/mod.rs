//! The warnings that clang has too, under its names. They need only the node at hand; the others are lints.

mod expression;
mod rules;
mod sequence;
mod statement;
mod unused;

pub use rules::*;
