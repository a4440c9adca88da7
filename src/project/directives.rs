//! What a file's directives say about macros, without running the preprocessor.

use std::ops::Range;

use crate::lex;

/// A directive of any group, skipped or not.
pub struct Directive {
    /// That of its `#`.
    pub offset: usize,
    /// What follows the `#`, without comments.
    text: String,
}

pub fn directives(text: &[u8]) -> impl Iterator<Item = Directive> {
    lex::directives(text).map(|(offset, text)| Directive { offset, text: String::from_utf8_lossy(&text).into_owned() })
}

impl Directive {
    /// Such as `define`.
    pub fn name(&self) -> &str {
        self.split().0
    }

    /// What follows the name.
    pub fn operands(&self) -> &str {
        self.split().1.trim()
    }

    /// The identifiers among the operands that may be macros. It stops at a literal, and at a query such as
    /// `__has_include`, whose operand is no macro.
    pub fn identifiers(&self) -> impl Iterator<Item = &str> {
        let operands = self.operands();
        let end = ["__has_", "'", "\""].iter().filter_map(|stop| operands.find(stop)).min().unwrap_or(operands.len());
        let words = operands[..end].split(|letter| !is_identifier_character(letter));
        words.filter(|word| word.starts_with(|first: char| !first.is_ascii_digit()) && *word != "defined")
    }

    pub fn opens_conditional(&self) -> bool {
        matches!(self.name(), "if" | "ifdef" | "ifndef")
    }

    /// Whether it starts a later group of a conditional.
    pub fn continues_conditional(&self) -> bool {
        matches!(self.name(), "elif" | "elifdef" | "elifndef" | "else")
    }

    /// Its first line in `text`.
    pub fn bytes(&self, text: &[u8]) -> Range<usize> {
        let line = &text[self.offset..];
        self.offset..self.offset + memchr::memchr2(b'\n', b'\r', line).unwrap_or(line.len())
    }

    fn split(&self) -> (&str, &str) {
        let text = self.text.trim_start();
        text.split_at(text.find(|letter| !is_identifier_character(letter)).unwrap_or(text.len()))
    }
}

fn is_identifier_character(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
