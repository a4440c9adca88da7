//! The JSON files that a project commits, each with the version of its format.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Error;

#[derive(Deserialize)]
struct Header {
    version: u64,
}

/// Parses the `noun` at `path`, which must have the version `current`. `command` writes a new one.
pub fn parse<'a, T: Deserialize<'a>>(
    path: &Path,
    text: &'a str,
    noun: &str,
    current: u64,
    command: &str,
) -> Result<T, Error> {
    let refusal = |cause: String| {
        let error = Error::new(format!("cannot use the {noun} `{}`: {cause}", path.display()));
        error.with_help(format!("correct it, or delete it and run `{command}`"))
    };
    let Header { version } = serde_json::from_str(text).map_err(|error| refusal(error.to_string()))?;
    if version != current {
        let error = refusal(format!("it has version {version}, and this clspir reads {current}"));
        return Err(if version > current { error.with_help("a newer clspir wrote it: upgrade") } else { error });
    }
    serde_json::from_str(text).map_err(|error| refusal(error.to_string()))
}

pub fn to_text(document: &impl Serialize) -> String {
    serde_json::to_string_pretty(document).expect("every map has strings as keys") + "\n"
}
