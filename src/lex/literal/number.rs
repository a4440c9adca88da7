//! Integer constants (C99 6.4.4.1) and floating constants (C99 6.4.4.2).

use std::cmp::Ordering;

use half::f16;

use super::LiteralError;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Int {
        value: u64,
        is_decimal: bool,
        is_unsigned: bool,
        /// How many `l`s the suffix has.
        longs: u8,
    },
    /// The value is infinite if the literal is too large, and exactly a `float` under the suffix `f`.
    /// Under `h` it rounds to the `half` that is nearest to the literal.
    Float { value: f64, suffix: FloatSuffix },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatSuffix {
    None,
    Half,
    Float,
    Long,
}

/// Reads a preprocessing number.
pub fn number(text: &str) -> Result<Number, LiteralError> {
    let (radix, rest) = split_prefix(text);
    let (digits, suffix) = split_digits(rest, radix.max(10));
    match (radix, suffix.as_bytes().first()) {
        (10, Some(b'.' | b'e' | b'E')) | (16, Some(b'.' | b'p' | b'P')) => {
            let float = Float::split(text)?;
            let suffix = match float.suffix {
                "" => FloatSuffix::None,
                "f" | "F" => FloatSuffix::Float,
                "h" | "H" | "f16" | "F16" => FloatSuffix::Half,
                "l" | "L" => FloatSuffix::Long,
                other => return Err(LiteralError::FloatSuffix(other.into())),
            };
            let value = match suffix {
                FloatSuffix::Half => float.near_half(),
                FloatSuffix::Float => float.single().into(),
                _ => float.double(),
            };
            Ok(Number::Float { value, suffix })
        }
        (10, _) if digits.starts_with('0') => integer(digits, 8, suffix),
        _ => integer(digits, radix, suffix),
    }
}

/// The value of a floating-point literal, rounded once to `float` whatever its suffix. NaN if it is malformed.
pub fn single(text: &str) -> f32 {
    Float::split(text).map_or(f32::NAN, |float| float.single())
}

fn split_prefix(text: &str) -> (u32, &str) {
    match text.as_bytes() {
        [b'0', b'x' | b'X', next, ..] if next.is_ascii_hexdigit() || *next == b'.' => (16, &text[2..]),
        [b'0', b'b' | b'B', b'0' | b'1', ..] => (2, &text[2..]),
        [b'0', b'o' | b'O', b'0'..=b'7', ..] => (8, &text[2..]),
        _ => (10, text),
    }
}

fn split_digits(text: &str, radix: u32) -> (&str, &str) {
    text.split_at(text.bytes().take_while(|&byte| char::from(byte).is_digit(radix)).count())
}

fn integer(digits: &str, radix: u32, suffix: &str) -> Result<Number, LiteralError> {
    if radix < 10
        && let Some(digit) = digits.chars().find(|digit| !digit.is_digit(radix))
    {
        return Err(LiteralError::Digit { digit, base: if radix == 2 { "a binary" } else { "an octal" } });
    }
    let unsigned = suffix.strip_prefix(['u', 'U']).or_else(|| suffix.strip_suffix(['u', 'U']));
    let longs = match unsigned.unwrap_or(suffix) {
        "" => 0,
        "l" | "L" => 1,
        "ll" | "LL" => 2,
        _ => return Err(LiteralError::IntegerSuffix(suffix.into())),
    };
    let value = u64::from_str_radix(digits, radix).map_err(|_| LiteralError::IntegerTooLarge)?;
    Ok(Number::Int { value, is_decimal: radix == 10, is_unsigned: unsigned.is_some(), longs })
}

/// The parts of a floating-point literal.
struct Float<'a> {
    radix: u32,
    whole: &'a str,
    fraction: &'a str,
    exponent: i64,
    unsuffixed: &'a str,
    suffix: &'a str,
}

impl<'a> Float<'a> {
    fn split(text: &'a str) -> Result<Self, LiteralError> {
        let (radix, rest) = split_prefix(text);
        let (whole, rest) = split_digits(rest, radix);
        let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), |rest| split_digits(rest, radix));
        if whole.is_empty() && fraction.is_empty() {
            return Err(LiteralError::Digit { digit: '.', base: "a hexadecimal" });
        }
        let (exponent, suffix) = match rest.strip_prefix(if radix == 16 { ['p', 'P'] } else { ['e', 'E'] }) {
            None if radix == 16 => return Err(LiteralError::MissingExponent),
            None => (0, rest),
            Some(signed) => {
                let (digits, suffix) = split_digits(signed.strip_prefix(['+', '-']).unwrap_or(signed), 10);
                if digits.is_empty() {
                    return Err(LiteralError::EmptyExponent);
                }
                let size = i64::from(digits.parse().unwrap_or(u32::MAX));
                (if signed.starts_with('-') { -size } else { size }, suffix)
            }
        };
        Ok(Self { radix, whole, fraction, exponent, unsuffixed: &text[..text.len() - suffix.len()], suffix })
    }

    fn single(&self) -> f32 {
        self.unsuffixed.parse().unwrap_or_else(|_| self.hexadecimal(f32::MANTISSA_DIGITS, f32::MIN_EXP) as f32)
    }

    fn double(&self) -> f64 {
        self.unsuffixed.parse().unwrap_or_else(|_| self.hexadecimal(f64::MANTISSA_DIGITS, f64::MIN_EXP))
    }

    /// Avoids double rounding: where the `double` lies midway between two `half`s and the literal does not, it is moved
    /// toward the literal.
    fn near_half(&self) -> f64 {
        let Ok(value) = self.unsuffixed.parse::<f64>() else {
            return self.hexadecimal(f16::MANTISSA_DIGITS, f16::MIN_EXP);
        };
        let significant = |digits: &str| digits.replace('.', "").trim_matches('0').to_owned();
        // No midpoint has more than 25 decimal places, or an odd last bit.
        match significant(&[self.whole, self.fraction].concat()).cmp(&significant(&format!("{value:.25}"))) {
            _ if value.to_bits() % 2 == 1 || value == 0.0 => value,
            Ordering::Less => value.next_down(),
            Ordering::Equal => value,
            Ordering::Greater => value.next_up(),
        }
    }

    /// The value rounded to even, for a format with `precision` bits whose normal exponents start at `min_exponent`.
    fn hexadecimal(&self, precision: u32, min_exponent: i32) -> f64 {
        let mut mantissa = 0_u128;
        let mut exponent = self.exponent - 4 * self.fraction.len() as i64;
        for digit in self.whole.chars().chain(self.fraction.chars()).filter_map(|digit| digit.to_digit(self.radix)) {
            if mantissa >> 100 == 0 {
                mantissa = mantissa << 4 | u128::from(digit);
            } else {
                // A digit this far down only breaks ties.
                mantissa |= u128::from(digit != 0);
                exponent += 4;
            }
        }
        let width = i64::from(u128::BITS - mantissa.leading_zeros());
        let last_place = (exponent + width).max(min_exponent.into()) - i64::from(precision);
        if last_place > exponent {
            let dropped = (last_place - exponent).min(120);
            mantissa = (mantissa + (1 << (dropped - 1)) - 1 + (mantissa >> dropped & 1)) >> dropped;
            exponent = last_place;
        }
        // In two steps, since a power of two alone may be out of range where the product is not.
        let power = |exponent: i64| f64::from_bits(((exponent.min(1023) + 1023) as u64) << 52);
        mantissa as f64 * power(exponent / 2) * power(exponent - exponent / 2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn float(text: &str) -> f64 {
        match number(text) {
            Ok(Number::Float { value, .. }) => value,
            other => panic!("{text} is {other:?}"),
        }
    }

    #[test]
    fn integers() {
        let int = |value, is_decimal, is_unsigned, longs| Ok(Number::Int { value, is_decimal, is_unsigned, longs });
        assert_eq!(number("42"), int(42, true, false, 0));
        assert_eq!(number("017u"), int(15, false, true, 0));
        assert_eq!(number("0xFFFFFFFFFFFFFFFFLLU"), int(u64::MAX, false, true, 2));
        assert_eq!(number("0b101ul"), int(5, false, true, 1));
        assert_eq!(number("0x1e"), int(30, false, false, 0));
    }

    #[test]
    fn malformed_numbers() {
        for text in
            "08 0b12 0x 1f 1uu 1lL 1lul 1e 1e+ 0x1.0 0x.p1 1.0ff 1.2.3 1e5u 18446744073709551616 0xe+1".split(' ')
        {
            assert!(number(text).is_err(), "{text}");
        }
    }

    #[test]
    fn floats_round_once() {
        assert_eq!(float("09.5"), 9.5);
        assert_eq!(float(".5e1f"), 5.0);
        assert_eq!(float("1.00000005960464477539062500001f"), f64::from(1.0 + f32::EPSILON));
        assert_eq!(float("0x1.000001p0f"), 1.0);
        assert_eq!(float("0x1.000003p0f"), f64::from(1.0 + 2.0 * f32::EPSILON));
        assert_eq!(single("0x1.0000010000000000000000000000000001p0"), 1.0 + f32::EPSILON);
        assert_eq!(float("0x1p-150f"), 0.0);
        assert_eq!(float("0x1.8p-1075"), f64::from_bits(1));
        assert_eq!(float("0x1p128f"), f64::INFINITY);
        assert_eq!(float("0x1p99999999999"), f64::INFINITY);
        assert_eq!(float("0x0p99999999999"), 0.0);
        assert_eq!(float("0x1p-99999999999"), 0.0);
    }

    #[test]
    fn hexadecimal_floats_agree_with_the_hardware() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let (fraction, exponent) = (random.u64(..1 << 52), random.i64(-160..140));
            let value = f64::from_bits(((exponent + 1023) as u64) << 52 | fraction);
            let text = format!("0x1.{fraction:013x}p{exponent}");
            assert_eq!((float(&text), single(&text)), (value, value as f32), "{text}");
        }
    }
}
