//! Reads the tokens of one file (C99 5.1.1.2, phases 1 to 3).

use super::characters::{self, is_blank, is_newline};
use super::scan::{self, Scanned};
use super::{Token, TokenFlags, TokenKind, bulk, rules, skip};
use crate::base::{Interner, Symbol};
use crate::context::Context;
use crate::source::{SourceLoc, Span, Text, is_wide, without_bom};

#[derive(Clone, Debug, Default)]
pub struct Lexer {
    text: Text,
    /// The location of the file's first byte.
    start: SourceLoc,
    cursor: Cursor,
    has_reported_null: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cursor {
    /// The offset of the next byte.
    pub at: usize,
    /// The white space since the last token.
    pub spacing: TokenFlags,
}

impl Lexer {
    /// Starts after any byte order mark. Reports UTF-16 and UTF-32.
    pub fn new(text: Text, start: SourceLoc, cx: &mut Context) -> Self {
        let at = if is_wide(&text) {
            cx.diagnostics
                .stop(
                    &rules::UNSUPPORTED_ENCODING,
                    start.spanning(0),
                    "unsupported encoding: this file is UTF-16 or UTF-32",
                )
                .help("save it as UTF-8");
            text.len()
        } else {
            text.len() - without_bom(&text).len()
        };
        Self { text, start, cursor: Cursor { at, spacing: TokenFlags::STARTS_LINE }, has_reported_null: false }
    }

    pub fn pos(&self) -> SourceLoc {
        self.span(self.cursor.at, self.cursor.at).start
    }

    /// Continues in `text`, which begins like the old one.
    pub fn replace_text(&mut self, text: Text) {
        self.text = text;
    }

    pub fn bytes_left(&self) -> usize {
        self.text.len().saturating_sub(self.cursor.at)
    }

    /// The next token, or `End` at the end of the file.
    pub fn next(&mut self, cx: &mut Context) -> Token {
        self.token::<true>(cx)
    }

    /// The next token, or `End` at the end of the line.
    pub fn next_on_line(&mut self, cx: &mut Context) -> Token {
        self.token::<false>(cx)
    }

    /// Appends tokens to `out` until it has `len` of them. Stops sooner before a name for which `is_ordinary` is false,
    /// and before anything else that needs [`Self::next`].
    #[inline]
    pub fn ordinary_tokens(
        &mut self,
        names: &mut Interner,
        out: &mut Vec<Token>,
        len: usize,
        is_ordinary: impl Fn(Symbol) -> bool,
    ) {
        bulk::tokens(&mut self.cursor, (&self.text, self.start), names, (out, len), is_ordinary);
    }

    /// Steps over the whole lines that start with `first`, the token read last, and need no preprocessing. Returns their
    /// text without the last line break, and the number of the other breaks.
    #[inline]
    pub fn ordinary_lines(
        &mut self,
        first: Token,
        names: &mut Interner,
        is_ordinary: impl Fn(Symbol) -> bool,
    ) -> Option<(&[u8], usize)> {
        let start = (first.span.start.0 - self.start.0) as usize;
        let (end, breaks) = bulk::lines_end(&self.text, start, names, is_ordinary)?;
        self.go_to_end_of_line(end);
        Some((&self.text[start..end], breaks))
    }

    /// Skips to the next token and returns its first byte.
    pub fn peek(&mut self, cx: &mut Context) -> Option<u8> {
        self.skip_space::<true>(cx)
    }

    /// Backs up to before `token`, which must be the last one read.
    pub fn unread(&mut self, token: Token) {
        self.cursor.at = (token.span.start.0 - self.start.0) as usize;
        self.cursor.spacing = token.flags & TokenFlags::SPACING;
    }

    /// Continues from the line break at `offset`.
    pub fn go_to_end_of_line(&mut self, offset: usize) {
        self.cursor = Cursor { at: offset, spacing: TokenFlags::empty() };
    }

    /// Reads a header name (C99 6.4.7), in which nothing is an escape or a comment, and returns it with its delimiters.
    pub fn header_name(&mut self, cx: &mut Context) -> Option<(String, Span)> {
        let open @ (b'<' | b'"') = self.skip_space::<false>(cx)? else { return None };
        let close = if open == b'<' { b'>' } else { open };
        let (mut name, mut at) = (vec![open], self.cursor.at + 1);
        while name.len() == 1 || name.last() != Some(&close) {
            let byte;
            (byte, at) = characters::byte(&self.text, at).filter(|&(byte, _)| !is_newline(byte))?;
            name.push(byte);
        }
        let span = self.span(self.cursor.at, at);
        (self.cursor.at, self.cursor.spacing) = (at, TokenFlags::empty());
        Some((String::from_utf8_lossy(&name).into_owned(), span))
    }

    /// Reads the rest of the line as free text.
    pub fn rest_of_line(&mut self) -> String {
        let mut line = Vec::new();
        while let Some((byte, end)) =
            characters::byte(&self.text, self.cursor.at).filter(|&(byte, _)| !is_newline(byte))
        {
            line.push(byte);
            self.cursor.at = end;
        }
        String::from_utf8_lossy(line.trim_ascii()).into_owned()
    }

    /// Skips to the end of the line without reading its tokens.
    pub fn skip_line(&mut self, cx: &mut Context) {
        self.cursor.at =
            skip::line(&self.text, self.cursor.at).unwrap_or_else(|comment| self.unclosed_comment(comment, cx));
    }

    /// From the end of a line, skips past the `#` of the next directive and returns its span, if there is one.
    pub fn skip_to_directive(&mut self, cx: &mut Context) -> Option<Span> {
        let found = skip::to_directive(&self.text, self.cursor.at).unwrap_or_else(|comment| {
            self.unclosed_comment(comment, cx);
            None
        });
        self.cursor.at = found.map_or(self.text.len(), |(_, end)| end);
        found.map(|(start, end)| self.span(start, end))
    }

    #[inline]
    fn span(&self, from: usize, to: usize) -> Span {
        self.start.offset(from).spanning(to - from)
    }

    fn token<const CROSSES_LINES: bool>(&mut self, cx: &mut Context) -> Token {
        if self.skip_space::<CROSSES_LINES>(cx).is_none_or(is_newline) {
            return Token::new(TokenKind::End, None, self.span(self.cursor.at, self.cursor.at));
        }
        let at = self.cursor.at;
        let Scanned { kind, flags, text, len } =
            scan::ascii(&self.text[at..], &mut cx.names).unwrap_or_else(|| self.general_token(cx));
        self.cursor.at += len;
        Token { kind, flags: flags | std::mem::take(&mut self.cursor.spacing), text, span: self.span(at, at + len) }
    }

    #[inline(never)]
    fn general_token(&self, cx: &mut Context) -> Scanned {
        let token = scan::general(&self.text[self.cursor.at..], &mut cx.names);
        for at in memchr::memchr2_iter(b'?', b'\\', &self.text[self.cursor.at..][..token.len]) {
            self.check_trigraph_or_splice(self.cursor.at + at, cx);
        }
        token
    }

    /// Skips white space and comments, and returns the byte that it stops at.
    #[inline(always)]
    fn skip_space<const CROSSES_LINES: bool>(&mut self, cx: &mut Context) -> Option<u8> {
        loop {
            let byte = *self.text.get(self.cursor.at)?;
            match byte {
                b' ' | b'\t' => {
                    self.cursor.at += self.text[self.cursor.at..].iter().take_while(|&&next| next == byte).count();
                    self.cursor.spacing |= TokenFlags::AFTER_SPACE;
                }
                b'\n' | b'\r' if CROSSES_LINES => {
                    self.cursor.at += 1;
                    self.cursor.spacing = TokenFlags::STARTS_LINE;
                }
                b'/' | b'\\' | b'?' | b'\0' | b'\x0b' | b'\x0c' | 0x80.. if self.skip_rare_space(byte, cx) => {}
                _ => return Some(byte),
            }
        }
    }

    /// Skips one comment, line splice or unusual white-space character, if that is what `byte` starts.
    #[inline(never)]
    fn skip_rare_space(&mut self, byte: u8, cx: &mut Context) -> bool {
        let end = match byte {
            b'/' => match characters::byte(&self.text, self.cursor.at + 1) {
                Some((b'/', body)) => self.line_comment(body, cx),
                Some((b'*', body)) => self.block_comment(body, cx),
                _ => return false,
            },
            b'\\' | b'?' => {
                let Some(end) = characters::splice_end(&self.text, self.cursor.at) else { return false };
                self.check_trigraph_or_splice(self.cursor.at, cx);
                self.cursor.at = end;
                return true;
            }
            b'\0' => {
                if !std::mem::replace(&mut self.has_reported_null, true) {
                    let span = self.span(self.cursor.at, self.cursor.at + 1);
                    cx.diagnostics.report(&rules::NULL_CHARACTER, span, "null character treated as white space");
                }
                self.cursor.at + 1
            }
            0x80.. => match characters::character(&self.text, self.cursor.at) {
                Some((space, end)) if space.is_whitespace() => {
                    let name = if space == '\u{a0}' { "no-break" } else { "Unicode" };
                    let message = format!("{name} space (U+{:04X}) treated as white space", u32::from(space));
                    let span = self.span(self.cursor.at, end);
                    cx.diagnostics
                        .report(&rules::UNICODE_SPACE, span, message)
                        .auto_fix("replace it with a space", [(span, " ".into())]);
                    end
                }
                _ => return false,
            },
            _ => self.cursor.at + 1,
        };
        self.cursor.at = end;
        self.cursor.spacing |= TokenFlags::AFTER_SPACE;
        true
    }

    fn line_comment(&self, body: usize, cx: &mut Context) -> usize {
        let end = characters::line_end(&self.text, body);
        if let Some(splice) = characters::splice_before_code(&self.text[..end], body) {
            let width = if self.text[splice] == b'?' { "??/".len() } else { 1 };
            let message = "multi-line `//` comment: this backslash makes the next line part of the comment";
            let diagnostic =
                cx.diagnostics.report(&rules::CONTINUED_COMMENT, self.span(splice, splice + width), message);
            if self.text[splice - 1] > 0x80 && str::from_utf8(&self.text[body..splice]).is_err() {
                diagnostic
                    .note("in Shift-JIS, GBK and Big5 this byte is half of a character, but drivers read it as a backslash")
                    .help("save the file as UTF-8, or end the comment with a period");
            } else {
                diagnostic.help("remove the backslash, or write the comment as `/* ... */`");
            }
        }
        end
    }

    fn block_comment(&self, body: usize, cx: &mut Context) -> usize {
        let mut first_nested = None;
        let end = characters::comment_end(&self.text, body, |at| _ = first_nested.get_or_insert(at));
        if let Some(at) = first_nested {
            cx.diagnostics
                .report(&rules::NESTED_COMMENT, self.span(at, at + 2), "`/*` within a block comment")
                .label(self.span(self.cursor.at, body), "the comment starts here");
        }
        end.unwrap_or_else(|| self.unclosed_comment(self.cursor.at, cx))
    }

    /// Reports a comment that runs to the end of the file, and returns that end.
    fn unclosed_comment(&self, at: usize, cx: &mut Context) -> usize {
        cx.diagnostics.report(&rules::UNTERMINATED, self.span(at, at + 2), "unterminated comment: missing `*/`");
        self.text.len()
    }

    /// Warns about a trigraph at `at`, or a line splice there with white space after its backslash.
    fn check_trigraph_or_splice(&self, at: usize, cx: &mut Context) {
        if let Some(meaning) = characters::trigraph(&self.text, at) {
            let message =
                format!("trigraph `??{}` converted to `{}`", char::from(self.text[at + 2]), char::from(meaning));
            cx.diagnostics.report(&rules::TRIGRAPH, self.span(at, at + 3), message);
        } else if characters::splice_end(&self.text, at).is_some() && is_blank(self.text[at + 1]) {
            let blanks =
                self.span(at + 1, at + 1 + self.text[at + 1..].iter().take_while(|&&byte| is_blank(byte)).count());
            cx.diagnostics
                .report(&rules::SPACE_AFTER_BACKSLASH, blanks, "backslash and newline separated by white space")
                .auto_fix("remove the white space", [(blanks, String::new())]);
        }
    }
}
