//! Character constants (C99 6.4.4.4) and string literals (C99 6.4.5).

use super::LiteralError;

/// What one character or escape sequence stands for.
enum Unit {
    Character(char),
    /// An octal or hexadecimal escape.
    Code(u32),
    /// An unknown escape sequence, which stands for this character.
    UnknownEscape(char),
}

/// The value of a character constant, given with its quotes. `char` is signed.
pub fn character(text: &str) -> Result<i64, LiteralError> {
    let is_wide = text.starts_with('L');
    let (mut value, mut count) = (0_u32, 0);
    for unit in units(text) {
        value = match unit? {
            _ if is_wide && count > 0 => return Err(LiteralError::SeveralWideCharacters),
            Unit::Character(character) | Unit::UnknownEscape(character) if is_wide => character.into(),
            Unit::Code(code) if is_wide => code,
            Unit::Character(character) | Unit::UnknownEscape(character) if character.is_ascii() => {
                value << 8 | u32::from(character)
            }
            Unit::Character(_) | Unit::UnknownEscape(_) => return Err(LiteralError::CharacterTooLarge),
            Unit::Code(code) => value << 8 | u32::from(byte(code)?),
        };
        count += 1;
    }
    match count {
        0 => Err(LiteralError::EmptyCharacter),
        1 if !is_wide => Ok((value as i8).into()),
        _ => Ok((value as i32).into()),
    }
}

/// Appends the bytes of a string literal, given with its quotes. No terminator is added.
pub fn string(text: &str, out: &mut Vec<u8>) -> Result<(), LiteralError> {
    for unit in units(text) {
        match unit? {
            Unit::Character(character) | Unit::UnknownEscape(character) => {
                out.extend(character.encode_utf8(&mut [0; 4]).bytes())
            }
            Unit::Code(code) => out.push(byte(code)?),
        }
    }
    Ok(())
}

/// The number of characters and escape sequences between the quotes.
pub fn length(text: &str) -> usize {
    units(text).count()
}

/// The character after the backslash of the first unknown escape sequence.
pub fn unknown_escape(text: &str) -> Option<char> {
    units(text).find_map(|unit| match unit {
        Ok(Unit::UnknownEscape(character)) => Some(character),
        _ => None,
    })
}

fn byte(code: u32) -> Result<u8, LiteralError> {
    code.try_into().map_err(|_| LiteralError::EscapeTooLarge)
}

fn units(literal: &str) -> impl Iterator<Item = Result<Unit, LiteralError>> {
    let quoted = literal.strip_prefix('L').unwrap_or(literal);
    let mut rest = quoted.get(1..quoted.len().saturating_sub(1)).unwrap_or_default();
    std::iter::from_fn(move || match take(&mut rest)? {
        '\\' => escape(&mut rest),
        character => Some(Ok(Unit::Character(character))),
    })
}

fn take(rest: &mut &str) -> Option<char> {
    let first = rest.chars().next()?;
    *rest = &rest[first.len_utf8()..];
    Some(first)
}

/// Takes up to `max_count` digits.
fn take_digits<'a>(rest: &mut &'a str, radix: u32, max_count: usize) -> &'a str {
    let digits;
    (digits, *rest) = rest.split_at(rest.chars().take(max_count).take_while(|digit| digit.is_digit(radix)).count());
    digits
}

/// Reads what follows a backslash.
fn escape(rest: &mut &str) -> Option<Result<Unit, LiteralError>> {
    let code = |digits, radix| u32::from_str_radix(digits, radix).map_err(|_| LiteralError::EscapeTooLarge);
    if rest.starts_with(|digit: char| digit.is_digit(8)) {
        return Some(code(take_digits(rest, 8, 3), 8).map(Unit::Code));
    }
    let character = match take(rest)? {
        'x' => {
            return Some(match take_digits(rest, 16, usize::MAX) {
                "" => Err(LiteralError::IncompleteEscape('x')),
                digits => code(digits, 16).map(Unit::Code),
            });
        }
        letter @ ('u' | 'U') => {
            let length = if letter == 'u' { 4 } else { 8 };
            return Some(match take_digits(rest, 16, length) {
                digits if digits.len() < length => Err(LiteralError::IncompleteEscape(letter)),
                digits => code(digits, 16).and_then(universal_character),
            });
        }
        'a' => '\x07',
        'b' => '\x08',
        'e' | 'E' => '\x1b',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        // GNU C adds the brackets and the percent sign, to keep editors from reading them.
        itself @ ('\\' | '\'' | '"' | '?' | '(' | '[' | '{' | '%') => itself,
        other => return Some(Ok(Unit::UnknownEscape(other))),
    };
    Some(Ok(Unit::Character(character)))
}

fn universal_character(code: u32) -> Result<Unit, LiteralError> {
    let allowed = char::from_u32(code).filter(|&character| character >= '\u{a0}' || "$@`".contains(character));
    allowed.map(Unit::Character).ok_or(LiteralError::UniversalCharacter(code))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn characters() {
        let cases = [("'a'", 97), (r"'\377'", -1), (r"'\''", 39), ("'ab'", 0x6162), ("'abcde'", 0x6263_6465)];
        for (text, value) in cases.into_iter().chain([("L'é'", 0xe9), (r"L'\xffffffff'", -1), (r"'\0\xff'", 255)]) {
            assert_eq!(character(text), Ok(value), "{text}");
        }
        for text in ["''", "'é'", r"'\x100'", r"'\400'", r"'\x'", r"'\u12'", r"L'\ud800'", "L'ab'"] {
            assert!(character(text).is_err(), "{text}");
        }
    }

    #[test]
    fn strings() {
        let mut bytes = Vec::new();
        assert_eq!(string(r#""a\n\1234\xffz\u00e9é\"""#, &mut bytes), Ok(()));
        assert_eq!(bytes, b"a\nS4\xffz\xc3\xa9\xc3\xa9\"");
    }
}
