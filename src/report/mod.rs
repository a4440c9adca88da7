//! Renders diagnostics as text, JSON, SARIF and GitHub annotations.
//!
//! [`resolve`] first turns each diagnostic into a [`Finding`], which holds paths, lines, columns and text instead of
//! spans and so outlives its compilation. Every format is then written from findings alone.

mod explain;
mod finding;
mod fixes;
mod github;
mod human;
mod json;
mod place;
mod sarif;
mod short;

pub use explain::explain;
pub use finding::{Edit, Finding, Fix, Remark, findings, resolve};
pub use fixes::apply_fixes;
#[cfg(feature = "cli")]
pub(crate) use place::next_char_boundary;
pub use place::{Place, Position};

use std::io;
use std::path::{Path, PathBuf};

use codespan_reporting::term::termcolor::WriteColor;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    #[default]
    Human,
    Short,
    Json,
    Sarif,
    Github,
}

/// Gives the name that a file has in its repository, by which code hosts match a finding to a diff.
pub type RepositoryPath<'a> = &'a dyn Fn(&Path) -> PathBuf;

impl Format {
    pub fn write(self, findings: &[Finding], paths: RepositoryPath, out: &mut dyn WriteColor) -> io::Result<()> {
        match self {
            Self::Human => findings.iter().try_for_each(|finding| human::write(finding, out)),
            Self::Short => findings.iter().try_for_each(|finding| short::write(finding, out)),
            Self::Github => findings.iter().try_for_each(|finding| github::write(finding, paths, out)),
            Self::Json => json::write(findings, out),
            Self::Sarif => sarif::write(findings, paths, out),
        }
    }

    /// Whether it is a result for another program, and not a message for a person.
    pub fn is_data(self) -> bool {
        !matches!(self, Self::Human | Self::Short)
    }
}

/// `text` with a visible symbol in place of each control character, line separator and bidirectional override.
pub fn printable(text: &str) -> String {
    let visible = |character| match character {
        '\t' => character,
        '\0'..' ' => char::from_u32(u32::from('␀') + u32::from(character)).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(visible).collect()
}

/// Each line of `text` made [`printable`], and ended.
pub fn printable_lines(text: &str) -> String {
    text.lines().map(|line| printable(line) + "\n").collect()
}

#[cfg(test)]
mod tests;
