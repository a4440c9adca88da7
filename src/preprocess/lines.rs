//! The line numbers and file names that the source claims for itself with `#line`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Result, Run, rules};
use crate::lex::{Token, TokenKind};
use crate::source::{FileId, SourceMap};

/// For a file and the index of a line in it: the number of that line, and the file's name if one was given.
#[derive(Clone, Debug, Default)]
pub struct LineMarks(BTreeMap<(FileId, usize), (usize, Option<Arc<str>>)>);

impl LineMarks {
    /// The number of the line that holds `offset`, and the name that `#line` gave to its file.
    pub fn presume(&self, sources: &SourceMap, file: FileId, offset: usize) -> (usize, Option<&Arc<str>>) {
        let index = sources[file].line_index(offset);
        match self.0.range((file, 0)..=(file, index)).next_back() {
            Some(((_, marked), (number, name))) => (number + (index - marked), name.as_ref()),
            None => (index + 1, None),
        }
    }
}

impl Run<'_> {
    /// Carries out `#line`, or the line marker `# NUMBER "FILE" FLAGS` that starts with `marker`.
    pub(super) fn line_directive(&mut self, marker: Option<Token>) -> Result {
        let token = marker.unwrap_or_else(|| self.expanded());
        let number = self.spelling(token).parse::<u32>();
        let number = number.map_err(|_| self.expected(&rules::MALFORMED_DIRECTIVE, "a line number", token))?;
        let mut next = self.expanded();
        let mut name = None;
        if next.kind != TokenKind::End {
            name = Some(self.string_value(next, &rules::MALFORMED_DIRECTIVE)?.into());
            next = self.expanded();
        }
        while marker.is_some() && next.kind != TokenKind::End {
            if !matches!(self.spelling(next), "1" | "2" | "3" | "4") {
                return Err(self.expected(&rules::MALFORMED_DIRECTIVE, "a flag from 1 to 4", next));
            }
            next = self.expanded();
        }
        self.extra_tokens(next);
        let sources = &self.cx.sources;
        if let Some(end) = sources.locate(self.pp.input.lexer.pos().spanning(0)) {
            let name = name.or_else(|| self.pp.line_marks.presume(sources, end.file, end.bytes.start).1.cloned());
            let next_line = sources[end.file].line_index(end.bytes.start) + 1;
            self.pp.line_marks.0.insert((end.file, next_line), (number as usize, name));
        }
        Ok(())
    }
}
