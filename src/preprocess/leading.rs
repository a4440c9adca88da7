//! The directives that a source begins with, and how a source resumes from another that begins with the same ones.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::{Preprocessor, Session, is_directive_or_end};
use crate::context::Context;
use crate::lex::{Lexer, TokenKind};
use crate::source::{FileId, FileProvider, SourceLoc, Text};

/// The directives before a source's first token, up to the first comment that causes a diagnostic.
#[derive(Debug)]
pub struct LeadingDirectives {
    text: Text,
    /// The empty range before the first token, and then each directive up to the end of its line.
    ranges: Vec<Range<usize>>,
}

impl LeadingDirectives {
    pub fn new(text: &Text) -> Option<Self> {
        let cx = &mut Context::default();
        let mut lexer = Lexer::new(text.clone(), SourceLoc(0), cx);
        let offset = |lexer: &Lexer| lexer.pos().0 as usize;
        lexer.peek(cx);
        let (mut range, mut ranges) = (offset(&lexer)..offset(&lexer), Vec::new());
        // Only the first null character of a file is reported.
        while cx.diagnostics.is_empty() && !text[range.clone()].contains(&0) {
            ranges.push(range);
            let hash = lexer.next(cx);
            if hash.kind != TokenKind::Hash || !is_directive_or_end(hash) {
                break;
            }
            lexer.skip_line(cx);
            range = hash.span.start.0 as usize..offset(&lexer);
        }
        (!ranges.is_empty()).then(|| Self { text: text.clone(), ranges })
    }

    /// Whether both have the same first `count` directives.
    pub fn begins_like(&self, other: &Self, count: usize) -> bool {
        count < self.ranges.len().min(other.ranges.len())
            && (1..=count).rev().all(|index| self.spelling(index) == other.spelling(index))
    }

    pub fn spellings(&self) -> impl Iterator<Item = &[u8]> {
        (1..self.ranges.len()).map(|index| self.spelling(index))
    }

    fn spelling(&self, index: usize) -> &[u8] {
        &self.text[self.ranges[index].clone()]
    }
}

impl Preprocessor {
    /// Runs the directives before the next token. Returns true if it pauses sooner, which it does whenever it enters or
    /// returns to the last source.
    pub fn run_directives(&mut self, cx: &mut Context, files: &dyn FileProvider) -> bool {
        let mut session = Session { pp: self, cx, files };
        while session.peek_pending().is_none() && matches!(session.pp.input.lexer.peek(session.cx), None | Some(b'#')) {
            let token = session.pp.input.lexer.next(session.cx);
            if !is_directive_or_end(token) {
                session.pp.input.lexer.unread(token);
                break;
            }
            match session.step(token) {
                Some(end) if end.kind == TokenKind::End => break,
                Some(pragma) => session.pp.pragma_tokens.push(pragma),
                None if token.kind == TokenKind::End && session.pp.input.is_in_last_source() => return true,
                None => {}
            }
        }
        false
    }

    /// Whether nothing of the last source has been read beyond `leading`.
    pub fn is_within(&self, leading: &LeadingDirectives, cx: &Context) -> bool {
        self.input
            .offset_in_last_source(cx)
            .is_none_or(|offset| leading.ranges.last().is_some_and(|last| offset <= last.end))
    }

    /// At a pause, how many of the `leading` directives have been read, if nothing else in the source has had an
    /// effect.
    pub fn directives_read(&self, leading: &LeadingDirectives, cx: &Context) -> Option<usize> {
        let offset = self.input.offset_in_last_source(cx).filter(|_| !self.input.depends_on_last_source)?;
        leading.ranges.binary_search_by_key(&offset, |range| range.end).ok()
    }

    /// At a pause after `count` directives of `old`, continues in the source of `new`, which begins with the same ones.
    pub fn swap_source(
        &mut self,
        cx: &mut Context,
        path: Arc<Path>,
        old: &LeadingDirectives,
        new: &LeadingDirectives,
        count: usize,
    ) -> Option<()> {
        let moves = old.ranges.iter().zip(&new.ranges).map(|(old, new)| (old.clone(), new.start));
        self.input.swap_source(cx, path, new.text.clone(), moves.take(count + 1))?;
        if count == 0 {
            self.input.lexer.peek(cx);
            self.input.state.first_token = self.input.lexer.pos();
        } else {
            self.input.lexer.go_to_end_of_line(new.ranges[count].end);
        }
        Some(())
    }

    /// The open top-level file.
    pub fn base_file(&self) -> Option<FileId> {
        self.input.base_file()
    }

    /// `None` while another file is being read.
    pub fn bytes_read_of_last_source(&self) -> Option<usize> {
        self.input.is_in_last_source().then(|| self.input.last_source_bytes - self.input.lexer.bytes_left())
    }

    /// Continues the last source in `text`, which must begin with the bytes that have been read of it.
    pub fn replace_unread_text(&mut self, cx: &mut Context, text: Text) -> Option<()> {
        self.input.replace_unread_text(cx, text)
    }

    /// How many bytes have been read or queued, apart from the last source.
    pub fn bytes_included(&self) -> usize {
        self.input.bytes - self.input.last_source_bytes
    }

    /// Whether each file that was searched for still has the same contents, or is still missing.
    pub fn would_read_the_same(&self, files: &dyn FileProvider) -> bool {
        self.input.would_read_the_same(files)
    }
}
