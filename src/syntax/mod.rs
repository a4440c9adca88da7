//! Parses tokens into syntax trees, one top-level item at a time.

pub mod ast;
mod operator;

pub use operator::{BinaryOp, UnaryOp};
