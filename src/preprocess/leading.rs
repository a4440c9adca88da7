//! The directives that a source begins with, and how one source takes over from another that begins alike.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::{Preprocessor, Run, interrupts_text};
use crate::context::Context;
use crate::lex::{Lexer, TokenKind};
use crate::source::{FileProvider, SourceLoc, Text};

/// The directives before a source's first token, as far as the comments among them draw no diagnostic.
#[derive(Debug)]
pub struct LeadingDirectives {
    text: Text,
    /// The empty stretch before the first token, and then each directive up to the end of its line.
    stretches: Vec<Range<usize>>,
}

impl LeadingDirectives {
    pub fn new(text: &Text) -> Option<Self> {
        let cx = &mut Context::default();
        let mut lexer = Lexer::new(text.clone(), SourceLoc(0), cx);
        let offset = |lexer: &Lexer| lexer.pos().0 as usize;
        lexer.peek(cx);
        let (mut stretch, mut stretches) = (offset(&lexer)..offset(&lexer), Vec::new());
        // Only the first zero byte of a file is reported.
        while cx.diagnostics.is_empty() && !text[stretch.clone()].contains(&0) {
            stretches.push(stretch);
            let hash = lexer.next(cx);
            if hash.kind != TokenKind::Hash || !interrupts_text(hash) {
                break;
            }
            lexer.skip_line(cx);
            stretch = hash.span.start.0 as usize..offset(&lexer);
        }
        (!stretches.is_empty()).then(|| Self { text: text.clone(), stretches })
    }

    /// Whether both have the same first `count` directives.
    pub fn begins_like(&self, other: &Self, count: usize) -> bool {
        count < self.stretches.len().min(other.stretches.len())
            && (1..=count).rev().all(|index| self.spelling(index) == other.spelling(index))
    }

    fn spelling(&self, index: usize) -> &[u8] {
        &self.text[self.stretches[index].clone()]
    }
}

impl Preprocessor {
    /// Carries out the directives before the next token. Returns true if it pauses sooner, which it does whenever it
    /// comes to the last source from another file.
    pub fn run_directives(&mut self, cx: &mut Context, files: &dyn FileProvider) -> bool {
        let mut run = Run { pp: self, cx, files };
        while run.peek_pending().is_none() && matches!(run.pp.input.lexer.peek(run.cx), None | Some(b'#')) {
            let token = run.pp.input.lexer.next(run.cx);
            if !interrupts_text(token) {
                run.pp.input.lexer.unread(token);
                break;
            }
            match run.step(token) {
                Some(end) if end.kind == TokenKind::End => break,
                Some(pragma) => run.pp.held.push(pragma),
                None if token.kind == TokenKind::End && run.pp.input.is_in_last_source() => return true,
                None => {}
            }
        }
        false
    }

    /// Whether nothing of the last source has been read beyond `lead`.
    pub fn is_within(&self, lead: &LeadingDirectives, cx: &Context) -> bool {
        self.input
            .offset_in_last_source(cx)
            .is_none_or(|offset| lead.stretches.last().is_some_and(|last| offset <= last.end))
    }

    /// At a pause, how many directives of `lead` have been read, if nothing else of the source has had an effect.
    pub fn directives_read(&self, lead: &LeadingDirectives, cx: &Context) -> Option<usize> {
        let offset = self.input.offset_in_last_source(cx).filter(|_| !self.input.knows_last_source)?;
        lead.stretches.binary_search_by_key(&offset, |stretch| stretch.end).ok()
    }

    /// At a pause after `count` directives of `old`, goes on in the source of `new`, which begins with the same.
    pub fn swap_source(
        &mut self,
        cx: &mut Context,
        path: Arc<Path>,
        old: &LeadingDirectives,
        new: &LeadingDirectives,
        count: usize,
    ) -> Option<()> {
        let moves = old.stretches.iter().zip(&new.stretches).map(|(old, new)| (old.clone(), new.start));
        self.input.swap_source(cx, path, new.text.clone(), moves.take(count + 1))?;
        if count == 0 {
            self.input.lexer.peek(cx);
            self.input.reader.first_token = self.input.lexer.pos();
        } else {
            self.input.lexer.go_to_end_of_line(new.stretches[count].end);
        }
        Some(())
    }

    /// How many bytes have been read or queued, apart from the last source.
    pub fn bytes_included(&self) -> usize {
        self.input.bytes - self.input.last_source_bytes
    }

    /// Whether each file that has been looked for is still as it was found, or still missing.
    pub fn would_read_the_same(&self, files: &dyn FileProvider) -> bool {
        self.input.would_read_the_same(files)
    }
}
