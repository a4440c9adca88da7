//! Splits source text into tokens and reads literals.
//!
//! The [`Lexer`] steps over blanks and comments by hand, takes brackets, commas and semicolons at a glance, and gives
//! every other token to logos, straight from the file's bytes. Only when the byte after the token shows that it may go
//! on (a line splice, a trigraph, a letter beyond ASCII), or for a quoted literal, does `scan` read it again, one
//! logical character at a time. Text under a false `#if` is not split at all: `skip` searches it for the next
//! directive.

pub mod characters;
mod lexer;
pub mod literal;
pub mod rules;
mod scan;
mod skip;
mod stray;
mod token;

pub use lexer::Lexer;
pub use scan::{single_token, would_join};
pub use skip::directives;
pub use stray::report_stray;
pub use token::{Pragma, Token, TokenFlags, TokenKind};
