//! Errors in the options.

use std::fmt;

use super::OptionSpec;
use crate::base::{list, nearest};

/// Options that cannot be used. Displays as its message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionError {
    pub message: String,
    pub help: Option<String>,
}

impl OptionError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// For a word that is not an option. It suggests the nearest of the compiler's options and the caller's `others`.
    pub fn unknown<'a>(word: &str, others: impl IntoIterator<Item = &'a str>) -> Self {
        let (name, value) = word.split_at(word.find('=').unwrap_or(word.len()));
        let mut spellings: Vec<&str> = OptionSpec::all().flat_map(|option| option.spellings).copied().collect();
        spellings.extend(others.into_iter().chain(["-Wall"]));
        let help = nearest(name, spellings).map(|spelling| format!("did you mean `{spelling}{value}`?"));
        Self { message: format!("unknown option `{word}`"), help }
    }

    /// For a `name` that is not among a few `choices`, which the help lists.
    pub(super) fn not_among(kind: &str, name: &str, choices: impl IntoIterator<Item = impl fmt::Display>) -> Self {
        let choices = list(choices.into_iter().map(|choice| format!("`{choice}`")), "or");
        Self::new(format!("unknown {kind} `{name}`")).with_help(format!("use {choices}"))
    }

    /// For a `name` that is not among many `choices`. The help gives the nearest, or else `advice`.
    pub(super) fn misspelled(kind: &str, name: &str, choices: Vec<String>, advice: &str) -> Self {
        let help = nearest(name, choices).map_or(advice.to_owned(), |likely| format!("did you mean `{likely}`?"));
        Self::new(format!("unknown {kind} `{name}`")).with_help(help)
    }
}

impl fmt::Display for OptionError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for OptionError {}
