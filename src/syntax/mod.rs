//! The parser. It builds the syntax tree of one *item* at a time: an external declaration (C99 6.9).
//!
//! `input` turns tokens into the terminals of `grammar/opencl.lalrpop`. `automaton` runs that grammar's LR tables over
//! them, asks `scopes` whether each name is a typedef name, and leaves common expressions to `fast_path`. The grammar's
//! actions, in `builder`, make the tree. At a syntax error, `repair` edits the terminals into what the author most
//! likely meant and parsing continues, so every item gives a complete tree.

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
