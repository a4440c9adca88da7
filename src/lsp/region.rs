//! The texts of OpenCL C in a document: the whole of a source file, or each string of a host file.

use std::ops::Range;
use std::sync::Arc;

use gen_lsp_types::{Position, TextDocumentPositionParams, Uri};

use super::Result;
use super::documents::{Document, DocumentKind};
use super::snapshot::Snapshot;
use crate::base::OrderedSet;
use crate::driver::{Settings, Source};
use crate::ide::literal_offsets;
use crate::options::Request;
use crate::project::{Input, Program};
use crate::source::Quoting;

pub struct Region<'a> {
    pub document: &'a Document,
    /// Among the document's regions.
    pub index: usize,
    pub source: Source,
    /// The first program that compiles it.
    pub program: Program,
    /// For a string, the document's index among the files of its origin.
    host_file: usize,
}

impl Snapshot {
    /// While the config is invalid, a source file is compiled alone under the default options.
    pub fn regions<'d>(&self, document: &'d Document) -> Vec<Region<'d>> {
        let (mut programs, mut regions) = (self.programs(document).first_pass(&document.path), Vec::<Region>::new());
        if document.kind == DocumentKind::Source {
            let defaults = || Settings::new(&Request::default()).expect("the default options are valid");
            let program = programs.next().cloned().unwrap_or_else(|| Program::of_file(&document.path, defaults()));
            // A record's template is compiled with its replacements in it.
            let has_template = program.sources.inputs.iter().any(|input| matches!(input, Input::Template(_)));
            let filled = has_template.then(|| self.mapped_sources(&program, document).next()).flatten();
            let (source, host_file) = filled.unwrap_or_else(|| (document.source(), 0));
            return vec![Region { document, index: 0, source, program, host_file }];
        }
        let mut programs: Vec<_> = programs.collect();
        programs.dedup_by(|a, b| Arc::ptr_eq(&a.sources, &b.sources));
        let mut seen = OrderedSet::default();
        for program in programs {
            for (source, host_file) in self.mapped_sources(program, document) {
                if seen.insert((source.path.clone(), literal_offsets(&source))) {
                    regions.push(Region {
                        document,
                        index: regions.len(),
                        source,
                        program: program.clone(),
                        host_file,
                    });
                }
            }
        }
        regions
    }

    /// The sources of `program` that map back to `document`, each with its index among the files of their origin.
    fn mapped_sources(&self, program: &Program, document: &Document) -> impl Iterator<Item = (Source, usize)> {
        program.read(&self.files).unwrap_or_default().into_iter().filter_map(|source| {
            let mut hosts = source.origin.as_ref()?.files.iter();
            hosts
                .position(|host| *self.files.resolve(&host.path) == *document.path)
                .map(|index| (source.clone(), index))
        })
    }

    /// The only region of a source file or a wrapped one. `None` for any other document, whose structure is its own
    /// language's.
    pub fn whole_region(&self, uri: &Uri) -> Result<Option<Region<'_>>> {
        let document = self.document(uri)?;
        let is_whole = document.kind != DocumentKind::Config && !document.has_host_language;
        Ok(is_whole.then(|| self.regions(document).pop()).flatten())
    }

    /// The region at a position, and the offset in its text.
    pub fn region_at(&self, at: &TextDocumentPositionParams) -> Result<Option<(Region<'_>, usize)>> {
        Ok(self.region_in(self.document(&at.text_document.uri)?, at.position))
    }

    pub fn region_in<'d>(&self, document: &'d Document, position: Position) -> Option<(Region<'d>, usize)> {
        let offset = document.lines.offset(position);
        self.regions(document).into_iter().find_map(|region| match region.offset(offset) {
            Some(offset) => Some((region, offset)),
            // A filled template lacks the replaced names, and the white space after each replacement.
            None if document.kind == DocumentKind::Source => {
                Some((Region { source: document.source(), ..region }, offset))
            }
            None => None,
        })
    }
}

impl Region<'_> {
    /// From an offset in the document to one in the region's text. There is none within an escape or a placeholder.
    fn offset(&self, offset: usize) -> Option<usize> {
        let Some(origin) = &self.source.origin else { return Some(offset) };
        origin.segments.iter().filter(|segment| segment.file == self.host_file).find_map(|segment| {
            let within = offset.checked_sub(segment.written.start).filter(|_| offset <= segment.written.end)?;
            match segment.quoting {
                quoting if quoting.contains(Quoting::SYNTHETIC) => None,
                _ if offset == segment.written.end => Some(segment.value.end),
                quoting if quoting.contains(Quoting::DECODED) && within > 0 => None,
                _ => Some(segment.value.start + within),
            }
        })
    }

    /// From bytes of the region's text to bytes of the document.
    pub fn bytes(&self, bytes: &Range<usize>) -> Option<Range<usize>> {
        let Some(origin) = &self.source.origin else { return Some(bytes.clone()) };
        origin.locate(&self.source.text, bytes).filter(|&(file, _)| file == self.host_file).map(|(_, bytes)| bytes)
    }

    pub fn range(&self, bytes: &Range<usize>) -> Option<gen_lsp_types::Range> {
        Some(self.document.lines.range(&self.bytes(bytes)?))
    }

    /// The range that text typed at the end of `bytes` replaces. In a string it never reaches across the host's code.
    pub fn replaced_range(&self, bytes: &Range<usize>, cursor: Position) -> Option<gen_lsp_types::Range> {
        let lines = &self.document.lines;
        let end = lines.offset(cursor);
        let written = end.checked_sub(bytes.len())?..end;
        (lines.text[written.clone()] == self.source.text[bytes.clone()]).then(|| lines.range(&written))
    }
}
