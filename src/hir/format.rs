//! The format strings of `printf` (OpenCL C 6.15.14.2).

use crate::types::WIDTHS;

/// One conversion specification: `%[flags][width][.precision][vN][length]letter`.
#[derive(Clone, Copy)]
pub struct Specification<'a> {
    pub text: &'a str,
    /// The `%`, flags, width and precision.
    pub layout: &'a str,
    /// What follows `v`.
    pub vector_size: Option<&'a str>,
    /// The length modifier.
    pub length: &'a str,
    /// The conversion specifier.
    pub letter: Option<char>,
}

impl<'a> Specification<'a> {
    /// `text` starts with `%`.
    pub fn parse(text: &'a str) -> Self {
        let split = |text: &'a str, set: &str| text.split_at(text.find(|c| !set.contains(c)).unwrap_or(text.len()));
        let (layout, rest) = text.split_at(1 + split(&text[1..], "-+ #0123456789.*").0.len());
        let vector = rest.strip_prefix('v').map(|rest| split(rest, "0123456789"));
        let (length, rest) = split(vector.map_or(rest, |(_, rest)| rest), "hlLjzt");
        let letter = rest.chars().next();
        let text = &text[..text.len() - rest.len() + letter.map_or(0, char::len_utf8)];
        Self { text, layout, vector_size: vector.map(|(size, _)| size), length, letter }
    }

    pub fn is_float(&self) -> bool {
        self.letter.is_some_and(|letter| "aAeEfFgG".contains(letter))
    }

    pub fn is_integer(&self) -> bool {
        self.letter.is_some_and(|letter| "diouxX".contains(letter))
    }

    /// Absent if the vector specifier is invalid.
    pub fn component_count(&self) -> Option<u8> {
        self.vector_size.map_or(Some(1), |size| size.parse().ok().filter(|count| WIDTHS[1..].contains(count)))
    }
}
