//! The line numbers and file names that the source claims for itself with `#line`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{FileId, SourceMap};

/// For a file and the index of a line in it: the number of that line, and the file's name if one was given.
pub(super) type LineMarks = BTreeMap<(FileId, usize), (usize, Option<Arc<str>>)>;

impl SourceMap {
    /// Gives `number` to the line after the one that holds `offset`, and from there on `name` to its file.
    pub fn mark_line(&mut self, file: FileId, offset: usize, number: usize, name: Option<Arc<str>>) {
        let name = name.or_else(|| self.presume(file, offset).1.cloned());
        self.line_marks.insert((file, self[file].line_index(offset) + 1), (number, name));
    }

    /// The number of the line that holds `offset`, and the name that `#line` gave to its file.
    pub fn presume(&self, file: FileId, offset: usize) -> (usize, Option<&Arc<str>>) {
        self.presume_line(file, self[file].line_index(offset))
    }

    /// The same for the line at `index`.
    #[inline]
    pub fn presume_line(&self, file: FileId, index: usize) -> (usize, Option<&Arc<str>>) {
        match self.line_marks.range((file, 0)..=(file, index)).next_back() {
            Some(((_, marked), (number, name))) => (number + (index - marked), name.as_ref()),
            None => (index + 1, None),
        }
    }
}
