//! Parses tokens into syntax trees, one top-level item at a time.
//!
//! The `feed` turns tokens into the terminals of `grammar/opencl.lalrpop`. The `automaton` runs that grammar's LR tables
//! over them, and asks `names` at each step whether a name is a type. The grammar's actions, in `builder`, make the
//! tree. At a syntax error, `repair` changes the terminals into what the author most likely meant and parsing goes on,
//! so every item comes out as a whole tree.

pub mod ast;
mod automaton;
mod builder;
mod chain;
mod fast_path;
mod input;
mod operator;
mod parser;
mod repair;
pub mod rules;
mod scopes;
mod terminal;
#[cfg(test)]
mod tests;

pub use input::TokenSource;
pub use operator::{BinaryOp, UnaryOp};
pub use parser::Parser;
pub use terminal::keywords;
