//! A file in which the host replaces names with text before it builds it.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::matching::upper_case_names;
use crate::base::OrderedMap;
use crate::driver::Source;
use crate::host::{MAX_FILE_SIZE, MappedText};
use crate::project::{Error, Input};
use crate::source::{FileProvider, HostFile, Origin, Quoting, Segment};

#[derive(Clone, Debug)]
pub struct Template {
    pub path: Arc<Path>,
    /// The texts that take the place of each name.
    pub replacements: OrderedMap<String, Vec<Input>>,
}

/// The files that the segments of a text refer to.
#[derive(Default)]
struct Files(OrderedMap<Arc<Path>, HostFile>);

impl Template {
    /// Today's text of the file with the replacements made. Each byte maps back to where it is written.
    pub(in crate::project) fn read(&self, files: &dyn FileProvider) -> Result<Source, Error> {
        let mut hosts = Files::default();
        let template = hosts.map(Input::File(self.path.clone()).read(&[], files)?.0);
        let mut values = OrderedMap::default();
        for (name, inputs) in &self.replacements {
            let mut value = MappedText::default();
            for input in inputs {
                value.push_synthetic(b"\n");
                let part = hosts.map(input.read(&[], files)?.0);
                value.append_part(&part, 0..part.text.trim_ascii_end().len());
                self.check_size(&value)?;
            }
            values.insert(name.as_bytes(), value);
        }

        let (mut filled, mut copied) = (MappedText::default(), 0);
        for Range { start, end } in upper_case_names(&template.text) {
            let Some(value) = values.get(&template.text[start..end]) else { continue };
            // A directive or a comment needs lines of its own, and any other value may stand within a directive.
            let needs_lines =
                value.text.iter().any(|byte| b"#\n".contains(byte)) || value.text.windows(2).any(|two| two == b"//");
            let margin: &[u8] = if needs_lines { b"\n" } else { b"" };
            filled.append_part(&template, copied..start);
            filled.push_synthetic(margin);
            filled.append(value);
            filled.push_synthetic(margin);
            self.check_size(&filled)?;
            copied = end;
        }
        filled.append_part(&template, copied..template.text.len());
        let origin = Origin {
            files: hosts.0.into_values().collect(),
            segments: filled.segments,
            has_unseen_uses: true,
            comments: Vec::new(),
        };
        Ok(Source { path: self.path.clone(), text: Arc::new(filled.text), origin: Some(origin.into()) })
    }

    fn check_size(&self, text: &MappedText) -> Result<(), Error> {
        if text.size() > MAX_FILE_SIZE {
            let (path, limit) = (self.path.display(), MAX_FILE_SIZE >> 20);
            return Err(Error::new(format!("`{path}` is larger than {limit} MiB with its recorded replacements")));
        }
        Ok(())
    }
}

impl Files {
    fn map(&mut self, Source { path, text, origin }: Source) -> MappedText {
        let Some(origin) = origin else {
            return MappedText::new(
                &text,
                self.index(&HostFile::new(path, text.clone())),
                0..text.len(),
                Quoting::LINES,
            );
        };
        let indices: Vec<_> = origin.files.iter().map(|file| self.index(file)).collect();
        let segments = origin.segments.iter().map(|segment| Segment { file: indices[segment.file], ..segment.clone() });
        MappedText { text: text.to_vec(), segments: segments.collect() }
    }

    fn index(&mut self, file: &HostFile) -> usize {
        self.0.insert_full(file.path.clone(), file.clone()).0
    }
}
