//! Line control (C99 6.10.4), and GNU line markers.

use super::{Result, Session, rules};
use crate::lex::{Token, TokenKind};

impl Session<'_> {
    /// Runs `#line`, or the line marker `# NUMBER "FILE" FLAGS` that starts with `marker`.
    pub(super) fn line_directive(&mut self, marker: Option<Token>) -> Result {
        self.pp.input.depends_on_last_source |= self.pp.input.is_in_last_source();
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
        if let Some(end) = self.cx.sources.locate(self.pp.input.lexer.pos().spanning(0)) {
            self.cx.sources.mark_line(end.file, end.bytes.start, number as usize, name);
        }
        Ok(())
    }
}
