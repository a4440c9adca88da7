//! Splits source text into tokens and reads literals.
//!
//! The [`Lexer`] skips white space and comments by hand and gives each token to logos, straight from the file's bytes.
//! `scan` reads a token again, one logical character at a time, only if it is a quoted literal or may continue through
//! a line splice, a trigraph or a letter beyond ASCII. Two kinds of text take shorter paths: `bulk` splits long runs of
//! ordinary code, and `skip` searches the groups that a conditional turns off for the next directive.

mod bulk;
pub mod characters;
mod lexer;
pub mod literal;
pub mod rules;
mod scan;
mod skip;
mod stray;
mod token;

pub use lexer::Lexer;
pub use scan::{needs_space, single_token};
pub use skip::directives;
pub use stray::report_stray;
pub use token::{Pragma, Token, TokenFlags, TokenKind};
