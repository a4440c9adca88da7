//! Presumed line numbers and file names, which `#line` sets (C99 6.10.4).

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{FileId, SourceMap};

/// For a file and the index of a line in it: the number of that line, and the file's name if one was given.
pub(super) type LineMarks = BTreeMap<(FileId, usize), (usize, Option<Arc<str>>)>;

impl SourceMap {
    /// Sets the number of the line after the one that contains `offset`, and optionally the file's name from there on.
    pub fn mark_line(&mut self, file: FileId, offset: usize, number: usize, name: Option<Arc<str>>) {
        let name = name.or_else(|| self.presume(file, offset).1.cloned());
        self.line_marks.insert((file, self[file].line_index(offset) + 1), (number, name));
    }

    /// The presumed number of the line that contains `offset`, and the name that `#line` gave to its file.
    pub fn presume(&self, file: FileId, offset: usize) -> (usize, Option<&Arc<str>>) {
        self.presumed_line(file, self[file].line_index(offset))
    }

    /// The same for the line at `index`.
    #[inline]
    pub fn presumed_line(&self, file: FileId, index: usize) -> (usize, Option<&Arc<str>>) {
        match self.line_marks.range((file, 0)..=(file, index)).next_back() {
            Some(((_, marked), (number, name))) => (number + (index - marked), name.as_ref()),
            None => (index + 1, None),
        }
    }
}
