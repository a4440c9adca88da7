//! The values of constants (C99 6.4.4) and string literals (C99 6.4.5).

mod number;
mod text;
mod warnings;

use std::fmt;

pub use number::{FloatSuffix, Number, number, single};
pub use text::{character, string};
pub use warnings::warn_if_suspicious;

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
            Self::Digit { digit, base } => write!(f, "invalid digit `{digit}` in {base} constant"),
            Self::IntegerSuffix(suffix) if suffix.eq_ignore_ascii_case("f") => {
                write!(
                    f,
                    "invalid suffix `{suffix}` on an integer constant; a `float` needs a decimal point, as in `1.0f`"
                )
            }
            Self::IntegerSuffix(suffix) => write!(f, "invalid suffix `{suffix}` on an integer constant"),
            Self::FloatSuffix(suffix) => write!(f, "invalid suffix `{suffix}` on a floating-point constant"),
            Self::IntegerTooLarge => f.write_str("integer constant is too large for 64 bits"),
            Self::EmptyExponent => f.write_str("exponent has no digits"),
            Self::MissingExponent => {
                f.write_str("hexadecimal floating-point constant requires an exponent, such as `p0`")
            }
            Self::EmptyCharacter => f.write_str("empty character constant"),
            Self::CharacterTooLarge => f.write_str("character is too large for `char`"),
            Self::SeveralWideCharacters => f.write_str("wide character constant contains more than one character"),
            Self::EscapeTooLarge => f.write_str("escape sequence is out of range"),
            Self::IncompleteEscape(letter) => write!(f, "incomplete escape sequence `\\{letter}`"),
            Self::UniversalCharacter(code) => write!(f, "invalid universal character name for U+{code:04X}"),
        }
    }
}

impl std::error::Error for LiteralError {}
