//! `clspir.toml`, validated.

mod document;
mod patterns;
mod read;
#[cfg(test)]
mod schema;
mod spanned;
mod variants;

use patterns::PatternIndex;
pub use patterns::Patterns;
pub use variants::Variants;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Location;
use crate::base::OrderedMap;
use crate::driver::Source;
use crate::options::{Launches, Request};
use crate::target::Device;

#[derive(Debug, Default)]
pub struct Config {
    /// The file itself. A project without one has the default config.
    pub source: Option<Source>,
    pub sources: Patterns,
    pub exclude: Patterns,
    pub fragments: Patterns,
    pub top_level: Section,
    /// The `[[files]]` tables.
    pub by_pattern: Vec<(Patterns, Section)>,
    /// The `concatenations` and then the `[[programs]]`.
    pub programs: Vec<ProgramEntry>,
    /// The `NAME` of each `[kernels.NAME]`, with its location.
    pub kernels: Vec<(String, Range<usize>)>,
    /// Each parameter that those tables name, after its kernel and with its location.
    pub parameters: Vec<(String, String, Range<usize>)>,
    /// What those tables say.
    pub launches: Launches,
    /// That of `by_pattern`.
    table_index: PatternIndex,
    /// That of the patterns of `programs`.
    program_index: PatternIndex,
    /// For each file that an entry names, the indices of those entries.
    members: OrderedMap<PathBuf, Vec<usize>>,
}

/// The settings that the top level, a `[[files]]` table and a `[[programs]]` table have in common.
#[derive(Debug, Default)]
pub struct Section {
    pub options: Vec<Layer>,
    /// `None` keeps those of the earlier sections.
    pub variants: Option<Variants>,
    pub devices: Option<Vec<Choice>>,
}

/// Options from one location, whose paths start at the current folder.
#[derive(Clone, Debug, Default)]
pub struct Layer {
    pub request: Request,
    pub location: Option<Location>,
}

/// A variant or a device.
#[derive(Clone, Debug)]
pub struct Choice {
    pub name: Arc<str>,
    pub options: Layer,
}

/// A `[[programs]]` table, or a concatenation, which is one with nothing but files.
#[derive(Debug)]
pub struct ProgramEntry {
    pub name: Option<Arc<str>>,
    pub prelude: Option<Source>,
    /// From the config's folder.
    pub files: Vec<PathBuf>,
    /// For each of `files`, the name of the string that is meant: what follows `#`.
    pub strings: Vec<Option<String>>,
    /// Each file that matches gives a program, in which it stands before the file at this index.
    pub pattern: Option<(usize, Patterns)>,
    pub section: Section,
    pub location: Location,
}

impl Config {
    /// The entries that name `file`, which starts at the config's folder, each after its index.
    pub fn entries_naming(&self, file: &Path) -> impl Iterator<Item = (usize, &ProgramEntry)> {
        self.members.get(file).into_iter().flatten().map(|&index| (index, &self.programs[index]))
    }

    /// The entries in one of whose programs `file` takes the place of the pattern, each after its index.
    pub fn entries_matching(&self, file: &Path) -> impl Iterator<Item = (usize, &ProgramEntry)> {
        let candidates = self.program_index.candidates([file]).into_iter().map(|index| (index, &self.programs[index]));
        candidates.filter(move |(_, entry)| {
            entry.pattern.iter().any(|(_, pattern)| pattern.matches(file)) && !entry.files.iter().any(|it| it == file)
        })
    }

    /// The sections that apply to a program of `files`, which start at the config's folder.
    pub fn sections(&self, files: &[PathBuf]) -> impl Iterator<Item = &Section> {
        let candidates = self.table_index.candidates(files.iter().map(PathBuf::as_path));
        let tables = candidates.into_iter().map(|index| &self.by_pattern[index]);
        let matching = tables.filter(|(patterns, _)| files.iter().any(|file| patterns.matches(file)));
        [&self.top_level].into_iter().chain(matching.map(|(_, section)| section))
    }

    /// Every set of patterns but `exclude`, with its key.
    pub fn selecting_patterns(&self) -> impl Iterator<Item = (&str, &Patterns)> {
        let by_pattern = self.by_pattern.iter().map(|(patterns, _)| ("match", patterns));
        [("sources", &self.sources), ("fragments", &self.fragments)].into_iter().chain(by_pattern)
    }
}

impl Choice {
    /// A built-in device, or a report whose path starts at `folder`.
    pub fn device(name: &str, folder: &Path, location: Option<Location>) -> Self {
        let value = if Device::is_file(name) { folder.join(name).display().to_string() } else { name.into() };
        let request = Request { devices: vec![value], ..Request::default() };
        Self { name: name.into(), options: Layer { request, location } }
    }
}

/// Each of `items`, or `None` once if there is none.
pub fn each_or_none<T>(items: &[T]) -> impl Iterator<Item = Option<&T>> {
    items.iter().map(Some).chain(items.is_empty().then_some(None))
}
