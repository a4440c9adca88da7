//! Splits source text into tokens and reads literals.

pub mod literal;
pub mod rules;
mod token;

pub use token::{Pragma, Token, TokenFlags, TokenKind};
