//! The values of numbers, characters and strings, read from their spellings.

mod number;
mod text;
mod warnings;

use std::fmt;

pub use number::{FloatSuffix, Number, number, single};
pub use text::{character, string};
pub use warnings::warn_if_doubtful;

/// Why a literal has no value. It is reported under [`INVALID_LITERAL`](super::rules::INVALID_LITERAL).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LiteralError {
    Digit { digit: char, base: &'static str },
    IntegerSuffix(String),
    FloatSuffix(String),
    IntegerTooLarge,
    EmptyExponent,
    MissingExponent,
    EmptyCharacter,
    CharacterTooLarge,
    SeveralWideCharacters,
    EscapeTooLarge,
    IncompleteEscape(char),
    UniversalCharacter(u32),
}

impl fmt::Display for LiteralError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Digit { digit, base } => write!(f, "invalid digit `{digit}` in {base} number"),
            Self::IntegerSuffix(suffix) if suffix.eq_ignore_ascii_case("f") => {
                write!(f, "invalid suffix `{suffix}` on an integer; a `float` needs a point, as in `1.0f`")
            }
            Self::IntegerSuffix(suffix) => write!(f, "invalid suffix `{suffix}` on an integer"),
            Self::FloatSuffix(suffix) => write!(f, "invalid suffix `{suffix}` on a floating-point number"),
            Self::IntegerTooLarge => f.write_str("this integer does not fit in 64 bits"),
            Self::EmptyExponent => f.write_str("the exponent has no digits"),
            Self::MissingExponent => f.write_str("a hexadecimal floating-point number needs an exponent, such as `p0`"),
            Self::EmptyCharacter => f.write_str("a character constant cannot be empty"),
            Self::CharacterTooLarge => f.write_str("this character does not fit in a `char`"),
            Self::SeveralWideCharacters => f.write_str("a wide character constant holds only one character"),
            Self::EscapeTooLarge => f.write_str("the escape sequence is too large for one character"),
            Self::IncompleteEscape(letter) => write!(f, "the escape sequence `\\{letter}` lacks digits"),
            Self::UniversalCharacter(code) => write!(f, "U+{code:04X} cannot be written as a universal character name"),
        }
    }
}

impl std::error::Error for LiteralError {}
