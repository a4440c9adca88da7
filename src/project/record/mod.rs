//! `clspir-record.json`: the programs that a host was seen to build.
//!
//! The layer logs raw [`events`]. [`import`] turns them into a [`document`] that points at the project's files and
//! strings, which [`matching`] finds. [`programs`] turns the document into programs again, from today's text.

mod document;
mod events;
mod import;
mod matching;
mod programs;
mod relocation;
mod template;

pub use document::MAX_ALIKE_PROGRAMS;
pub use import::{Additions, Import};
pub use template::Template;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::workspace::{relative, repository};
use super::{CONFIG, Error, Program, RECORD, Workspace, read_text, versioned};
use crate::base::OrderedMap;
use crate::driver::Source;
use crate::host::MappedText;
use crate::layer::device::Device;
use crate::source::{FileProvider, HostFile, Origin, Quoting};
use document::{Document, Entry, Part, VERSION};

/// A record that has been read.
#[derive(Debug)]
pub struct Record {
    /// Its path is as messages name it.
    file: HostFile,
    entries: Vec<Entry>,
    devices: BTreeMap<String, Device>,
    /// For each stored text, the bytes of `text` between the quotes of each of its lines.
    stored: BTreeMap<String, Vec<Range<usize>>>,
    /// For each file that is a source or holds one, the indices of those entries.
    members: OrderedMap<PathBuf, Vec<usize>>,
}

fn parse<'a, Line: Deserialize<'a>>(path: &Path, text: &'a str) -> Result<Document<Line>, Error> {
    versioned::parse(path, text, "record", VERSION, "clspir record")
}

impl Record {
    fn new(path: &Path, text: String) -> Result<Self, Error> {
        let Document::<&RawValue> { programs: entries, devices, texts, .. } = parse(path, &text)?;
        let between_quotes = |line: &RawValue| {
            let start = line.get().as_ptr().addr() - text.as_ptr().addr();
            line.get().starts_with('"').then(|| start + 1..start + line.get().len() - 1)
        };
        let stored =
            texts.into_iter().map(|(key, lines)| (key, lines.into_iter().filter_map(between_quotes).collect()));
        let (stored, mut members) = (stored.collect(), OrderedMap::<_, Vec<_>>::default());
        for (index, entry) in entries.iter().enumerate() {
            for file in entry.sources.iter().flat_map(Part::with_inner).filter_map(Part::file) {
                let indices = members.entry(PathBuf::from(file)).or_default();
                indices.extend((indices.last() != Some(&index)).then_some(index));
            }
        }
        Ok(Self { file: HostFile::new(path.into(), Arc::new(text.into())), entries, devices, stored, members })
    }

    /// Where its paths start.
    fn folder(&self) -> &Path {
        self.file.path.parent().unwrap_or(&self.file.path)
    }

    /// A stored text, which maps back to its lines in the record.
    fn stored_text(&self, key: &str) -> Option<Source> {
        let mut value = MappedText::default();
        for &Range { start: mut at, end } in self.stored.get(key)? {
            while at < end {
                let rest = &self.file.text[at..end];
                let length = match *rest {
                    // A surrogate pair is one character.
                    [b'\\', b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', ..] => r"\ud800\udc00".len(),
                    [b'\\', b'u', ..] => r"\u0000".len(),
                    [b'\\', ..] => r"\n".len(),
                    _ => memchr::memchr(b'\\', rest).unwrap_or(rest.len()),
                };
                match rest.get(..length)? {
                    escape @ [b'\\', ..] => {
                        let decoded: String = serde_json::from_slice(&[b"\"", escape, b"\""].concat()).ok()?;
                        value.push(decoded.as_bytes(), 0, at..at + length, Quoting::DECODED);
                    }
                    plain => value.push(plain, 0, at..at + length, Quoting::empty()),
                }
                at += length;
            }
            value.push(b"\n", 0, end..end, Quoting::DECODED);
        }
        let origin = Origin {
            files: vec![self.file.clone()],
            segments: value.segments,
            has_unseen_uses: true,
            comments: Vec::new(),
        };
        Some(Source { path: self.file.path.clone(), text: Arc::new(value.text), origin: Some(origin.into()) })
    }
}

impl Workspace {
    /// The nearest record above `file`, or `file` itself.
    fn record(&mut self, file: &Path, files: &dyn FileProvider) -> Result<Option<Arc<Record>>, Error> {
        let (absolute, mut found, mut below) = (self.absolute(file), None, Vec::new());
        for folder in absolute.ancestors().skip(1).filter(|_| !self.overrides.no_config) {
            if let Some(known) = self.records.get(folder) {
                found = known.clone();
                break;
            }
            below.push(folder.to_owned());
            let path = self.named(folder, file.is_relative()).join(RECORD);
            if let Some(text) = read_text(&path, files)? {
                found = Some(Record::new(&path, text)?.into());
                break;
            }
        }
        self.records.extend(below.into_iter().map(|folder| (folder, found.clone())));
        Ok(found)
    }

    /// Whether `program` is a file that is compiled alone although its project has a record.
    pub(super) fn is_unrecorded(&mut self, program: &Program, files: &dyn FileProvider) -> bool {
        program.sources.is_lone_file()
            && program.variant.is_none()
            && self.record(&program.sources.main_file, files).is_ok_and(|record| record.is_some())
    }

    /// Where a run from the current folder is recorded: in the nearest record, or else beside the nearest config, or else
    /// at the root of the repository, or else here. The search stops at that root.
    pub fn record_path(&self, files: &dyn FileProvider) -> PathBuf {
        let current = self.absolute("".as_ref());
        let nearest = |name: &str| current.ancestors().find(|folder| files.metadata(&folder.join(name)).is_ok());
        let repository = repository(&current, files);
        let inside = |name| nearest(name).filter(|folder| repository.is_none_or(|root| folder.starts_with(root)));
        relative(inside(RECORD).or(inside(CONFIG)).or(repository).unwrap_or(&current), &current).join(RECORD)
    }
}
