//! Splits source text into tokens and reads literals.

mod token;

pub use token::{Pragma, Token, TokenFlags, TokenKind};
