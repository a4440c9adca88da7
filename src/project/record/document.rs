//! The format of `clspir-record.json`, which `docs/record.md` describes, and how a run adds to it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::host::is_name_byte;
use crate::layer::device::Device;

pub const VERSION: u64 = 1;
/// How many programs are kept of those that differ only in numbers.
pub const MAX_ALIKE_PROGRAMS: usize = 8;
/// How many combinations of work-group size and local buffer sizes are kept for a kernel.
const MAX_SHAPES: usize = 8;
/// How many sets of integer arguments are kept for each of those.
const MAX_ARGUMENT_SETS: usize = 3;

/// Every list is sorted, so that the file does not depend on the order of the builds.
#[derive(Debug, Serialize, Deserialize)]
pub struct Document<Line = String> {
    pub version: u64,
    pub programs: Vec<Entry>,
    #[serde(default)]
    pub devices: BTreeMap<String, Device>,
    /// The lines of each text that is in no file of the project, by its hash.
    #[serde(default = "BTreeMap::new")]
    pub texts: BTreeMap<String, Vec<Line>>,
}

/// One program, under one set of options.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub sources: Vec<Part>,
    #[serde(default)]
    pub options: Vec<String>,
    /// By the name that `#include` gives.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, Part>,
    #[serde(default)]
    pub devices: BTreeSet<String>,
    /// By kernel.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub launches: BTreeMap<String, BTreeSet<Launch>>,
}

/// Where a text is. Paths start at the record's folder, and use `/`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged, expecting = "a source must have `file` or `text`")]
pub enum Part {
    /// A string in host code.
    String {
        file: String,
        string: String,
        /// Which of the file's strings with that name it is, from 1, if there are several.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        occurrence: Option<usize>,
    },
    File {
        file: String,
        /// What the host puts in the place of each of these names.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        replacements: BTreeMap<String, Vec<Part>>,
    },
    /// A key of [`Document::texts`].
    Stored { text: String },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Launch {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub work_group_size: Option<[u32; 3]>,
    /// In bytes, by the parameter's name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub local_sizes: BTreeMap<String, u64>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub arguments: BTreeMap<String, i64>,
}

/// A file, and perhaps the name and occurrence of a string in it.
type Place<'a> = (&'a str, Option<(&'a str, Option<usize>)>);

impl Part {
    pub fn of_file(file: String) -> Self {
        Self::File { file, replacements: BTreeMap::new() }
    }

    /// Itself, and all the parts in its replacements.
    pub fn with_inner(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let part = pending.pop()?;
            if let Self::File { replacements, .. } = part {
                pending.extend(replacements.values().flatten());
            }
            Some(part)
        })
    }

    /// Where it is in the project, unless it is stored.
    fn place(&self) -> Option<Place<'_>> {
        match self {
            Self::String { file, string, occurrence } => Some((file, Some((string, *occurrence)))),
            Self::File { file, .. } => Some((file, None)),
            Self::Stored { .. } => None,
        }
    }

    pub fn file(&self) -> Option<&str> {
        self.place().map(|(file, _)| file)
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Stored { text } = self { Some(text) } else { None }
    }
}

impl Entry {
    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.sources.iter().chain(self.headers.values()).flat_map(Part::with_inner)
    }

    /// Takes the devices and launches of `other`, which is the same program.
    pub fn absorb(&mut self, other: Self) {
        self.devices.extend(other.devices);
        for (kernel, launches) in other.launches {
            add_launches(self.launches.entry(kernel).or_default(), launches);
        }
    }
}

impl Default for Document {
    fn default() -> Self {
        Self { version: VERSION, programs: Vec::new(), devices: BTreeMap::new(), texts: BTreeMap::new() }
    }
}

impl Document {
    /// Stores `text`, and returns the part that stands for it.
    pub fn store(&mut self, text: &[u8]) -> Part {
        let text = String::from_utf8_lossy(text).replace("\r\n", "\n");
        let text = text.trim_end_matches(['\n', '\0']);
        let key = format!("{:016x}", hash(text.as_bytes()));
        self.texts.entry(key.clone()).or_insert_with(|| text.split('\n').map(String::from).collect());
        Part::Stored { text: key }
    }

    /// The names of the programs that `run` lacks, though it has a new one with the same files and strings.
    pub fn superseded_by(&self, run: &Self) -> Vec<String> {
        fn own_sources(entry: &Entry) -> Vec<Place<'_>> {
            entry.sources.iter().filter_map(Part::place).collect()
        }
        let changed: BTreeSet<_> = run.programs_beyond(self).map(own_sources).filter(|it| !it.is_empty()).collect();
        let superseded = self.programs_beyond(run).filter(|entry| changed.contains(&own_sources(entry)));
        superseded.map(|entry| entry.name.clone()).collect()
    }

    fn programs_beyond(&self, other: &Self) -> impl Iterator<Item = &Entry> {
        let known: BTreeSet<_> = other.programs.iter().map(|entry| &entry.name).collect();
        self.programs.iter().filter(move |entry| !known.contains(&entry.name))
    }

    /// Adds the programs of a run. What is recorded already stays, so repeated runs soon leave the file unchanged.
    /// Returns how many programs are new, and how many are left out for their likeness to others.
    pub fn add(&mut self, run: Self) -> (usize, usize) {
        self.texts.extend(run.texts);
        self.devices.extend(run.devices);
        let mut programs: BTreeMap<_, _> = self.programs.drain(..).map(|entry| (entry.name.clone(), entry)).collect();
        let mut alike = BTreeMap::<_, (usize, Vec<_>)>::new();
        programs.values().for_each(|entry| alike.entry(self.pattern(entry).0).or_default().0 += 1);
        for entry in run.programs {
            if let Some(known) = programs.get_mut(&entry.name) {
                known.absorb(entry);
            } else {
                let (pattern, numbers) = self.pattern(&entry);
                alike.entry(pattern).or_default().1.push((numbers, entry));
            }
        }
        let (before, mut offered) = (programs.len(), 0);
        for (kept, mut new) in alike.into_values() {
            offered += new.len();
            new.sort_by(|(a, _), (b, _)| a.cmp(b));
            for (_, mut entry) in spread(new, MAX_ALIKE_PROGRAMS.saturating_sub(kept)) {
                let unthinned = Entry { launches: std::mem::take(&mut entry.launches), ..entry.clone() };
                programs.entry(entry.name.clone()).or_insert(entry).absorb(unthinned);
            }
        }
        self.programs = programs.into_values().collect();
        let texts: BTreeSet<_> = self.programs.iter().flat_map(Entry::parts).filter_map(Part::text).collect();
        self.texts.retain(|key, _| texts.contains(key.as_str()));
        let devices: BTreeSet<_> = self.programs.iter().flat_map(|entry| &entry.devices).collect();
        self.devices.retain(|name, _| devices.contains(name));
        let added = self.programs.len() - before;
        (added, offered - added)
    }

    /// The hash of what a program is without the numbers in its options and stored texts, and those numbers. Each has
    /// its length first, so that integers sort by value.
    fn pattern(&self, entry: &Entry) -> (u64, Vec<(usize, String)>) {
        let lines = entry.parts().filter_map(|part| self.texts.get(part.text()?)).flatten();
        let files = entry.parts().filter_map(Part::place);
        let (mut pattern, mut numbers) = (format!("{:?}", Vec::from_iter(files)), Vec::new());
        for line in entry.options.iter().chain(lines) {
            let is_word = |&byte: &u8| is_name_byte(byte) || byte == b'.';
            for word in line.as_bytes().chunk_by(|a, b| is_word(a) == is_word(b)).map(String::from_utf8_lossy) {
                if word.starts_with(|first: char| first.is_ascii_digit()) {
                    numbers.push((word.len(), word.into()));
                    pattern.push('0');
                } else {
                    pattern += &word;
                }
            }
            pattern.push('\n');
        }
        (hash(pattern.as_bytes()), numbers)
    }
}

/// Adds as many of `new` as the limits leave room for.
fn add_launches(kept: &mut BTreeSet<Launch>, new: BTreeSet<Launch>) {
    let shape = |launch: &Launch| (launch.work_group_size, launch.local_sizes.clone());
    let (mut counts, mut offered) = (BTreeMap::<_, usize>::new(), BTreeMap::<_, Vec<_>>::new());
    kept.iter().for_each(|launch| *counts.entry(shape(launch)).or_default() += 1);
    new.difference(kept).for_each(|launch| offered.entry(shape(launch)).or_default().push(launch.clone()));
    let (known, unknown): (Vec<_>, Vec<_>) = offered.into_iter().partition(|(shape, _)| counts.contains_key(shape));
    for (shape, launches) in known.into_iter().chain(spread(unknown, MAX_SHAPES.saturating_sub(counts.len()))) {
        kept.extend(spread(launches, MAX_ARGUMENT_SETS.saturating_sub(counts.get(&shape).copied().unwrap_or(0))));
    }
}

/// At most `count` of `items`, evenly spaced from the first to the last.
fn spread<T>(items: Vec<T>, count: usize) -> impl Iterator<Item = T> {
    let last = items.len().saturating_sub(1);
    let chosen: BTreeSet<_> = (0..count).map(|step| step * last / (count - 1).max(1)).collect();
    items.into_iter().enumerate().filter(move |(index, _)| chosen.contains(index)).map(|(_, item)| item)
}

/// FNV-1a. The names in a record are made with it, so it is the same on every machine and in every release.
pub fn hash(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(options: impl Iterator<Item = String>) -> Document {
        let entry = |option: String| {
            let (sources, headers, devices, launches) = Default::default();
            Entry { name: option.clone(), options: vec![option], sources, headers, devices, launches }
        };
        Document { programs: options.map(entry).collect(), ..Document::default() }
    }

    #[test]
    fn programs_that_differ_in_a_number_are_thinned_evenly() {
        let mut record = Document::default();
        assert_eq!(record.add(run((1..=15).rev().map(|n| format!("-DN={n}")))), (8, 7));
        let mut kept: Vec<u32> = record.programs.iter().map(|entry| entry.name[4..].parse().unwrap()).collect();
        kept.sort_unstable();
        assert_eq!(kept, [1, 3, 5, 7, 9, 11, 13, 15]);
        assert_eq!(record.add(run(["-DN=1", "-DN=99"].into_iter().map(String::from))), (0, 1));
        assert_eq!(record.add(run((1..=16).map(|n| format!("-DT=float{n}")))), (16, 0));
    }

    #[test]
    fn launches_are_limited_and_the_recorded_ones_stay() {
        let launch = |size, n| Launch {
            work_group_size: Some([size, 1, 1]),
            arguments: [("n".to_owned(), n)].into(),
            ..Launch::default()
        };
        let mut kept = BTreeSet::from([launch(50, 50)]);
        add_launches(&mut kept, (1..=100).flat_map(|size| (0..10).map(move |n| launch(size, n))).collect());
        assert_eq!(kept.len(), MAX_SHAPES * MAX_ARGUMENT_SETS);
        assert!([launch(50, 50), launch(1, 0), launch(100, 9)].iter().all(|wanted| kept.contains(wanted)));
    }
}
