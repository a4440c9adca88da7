//! Infers from the indentation where a brace is missing. The grammar detects that only much later.

use super::Edit;
use super::candidates::Candidate;
use crate::context::Context;
use crate::source::Span;
use crate::syntax::terminal::Terminal;
use crate::syntax::{Parser, TokenSource};

/// How far back the start of a line is looked for.
const MAX_LINE_LENGTH: usize = 256;
const TAB_WIDTH: usize = 8;
/// What searching for braces costs for each lexeme.
const STEPS_PER_LEXEME: usize = 4;
/// How many suspect positions are tried.
const MAX_SUSPECTS: usize = 4;

/// The position in its line of a token, or of the macro invocation that it comes from.
#[derive(Clone, Copy)]
pub(super) struct LinePosition<'a> {
    /// The white space that starts its line.
    pub blanks: &'a [u8],
    /// Its width in columns.
    pub indent: usize,
    pub starts_line: bool,
}

pub(super) fn line_position(cx: &Context, span: Span) -> Option<LinePosition<'_>> {
    let range = cx.sources.locate(span.before())?;
    let before = &cx.sources[range.file].text[range.bytes.start.saturating_sub(MAX_LINE_LENGTH)..range.bytes.start];
    let line = &before[memchr::memrchr2(b'\n', b'\r', before).map_or(0, |end| end + 1)..];
    let blanks = &line[..line.len() - line.trim_ascii_start().len()];
    let indent = blanks.iter().fold(0, |width, &blank| match blank {
        b'\t' => (width + 1usize).next_multiple_of(TAB_WIDTH),
        _ => width + 1,
    });
    Some(LinePosition { blanks, indent, starts_line: blanks.len() == line.len() })
}

/// A `{` whose `}` has not been seen.
struct Opener {
    index: usize,
    /// The indentation of the statement that it belongs to, or its own if it starts a line.
    indent: usize,
    /// How many suspects came before it.
    suspects: usize,
    is_suspect: bool,
}

impl Parser {
    /// The indentation of the lexeme at `index`, if it is the first on its line.
    fn line_indent(&self, cx: &Context, index: usize) -> Option<usize> {
        let locate = |index: usize| cx.sources.locate(self.input.lexemes[index].span.before());
        let position = line_position(cx, self.input.lexemes[index].span).filter(|position| position.starts_line)?;
        // A macro's whole expansion is located at its invocation.
        (index == self.input.start || locate(index) != locate(index - 1)).then_some(position.indent)
    }

    pub(super) fn starts_line(&self, cx: &Context, index: usize) -> bool {
        self.line_indent(cx, index).is_some()
    }

    /// Whether the lexeme at `index` starts a line that is indented further than the line of the one at `other`.
    pub(super) fn is_indented(&self, cx: &Context, index: usize, other: usize) -> bool {
        self.line_indent(cx, index) > line_position(cx, self.input.lexemes[other].span).map(|position| position.indent)
    }

    /// The braces that the item seems to lack up to the lexeme at `last`, in order of position.
    ///
    /// A missing brace misaligns all pairs around it, so a suspect inside an aligned pair is dismissed, and the first
    /// of the remaining suspects is the likeliest.
    pub(super) fn missing_braces(&mut self, cx: &Context, last: usize) -> Vec<Candidate> {
        let mut suspects = Vec::new();
        let mut openers: Vec<Opener> = Vec::new();
        // The lines that start outside parentheses, with their indentation.
        let mut lines: Vec<(usize, usize)> = Vec::new();
        let mut parentheses = 0;
        for index in self.input.start..=last {
            let terminal = self.terminal(index);
            let indent = self.line_indent(cx, index).filter(|_| parentheses <= 0);
            if let Some((indent, opener)) = indent.zip(openers.last_mut()) {
                let is_outside = match terminal {
                    Terminal::CloseBrace => indent < opener.indent,
                    Terminal::Case | Terminal::Default | Terminal::Unroll(_) => false,
                    _ => indent <= opener.indent && self.terminal(index + 1) != Terminal::Colon,
                };
                if is_outside && !std::mem::replace(&mut opener.is_suspect, true) {
                    suspects.push(Edit { opener: Some(opener.index), ..Edit::insert(index, Terminal::CloseBrace) });
                } else if terminal == Terminal::CloseBrace && indent > opener.indent && suspects.len() < MAX_SUSPECTS {
                    let body = lines.iter().rev().take_while(|&&(_, line)| line > indent).last();
                    suspects.push(Edit::insert(body.map_or(index, |&(first, _)| first), Terminal::OpenBrace));
                }
            }
            lines.extend(indent.map(|indent| (index, indent)));
            match terminal {
                Terminal::OpenBrace => {
                    let indent = lines.last().map_or(0, |&(_, indent)| indent);
                    openers.push(Opener { index, indent, suspects: suspects.len(), is_suspect: false });
                    parentheses = 0;
                }
                Terminal::CloseBrace => {
                    if let Some(opener) = openers.pop().filter(|opener| Some(opener.indent) == indent) {
                        suspects.truncate(opener.suspects);
                    }
                }
                _ => parentheses = (parentheses + terminal.nesting()).max(0),
            }
        }
        self.recovery.work += STEPS_PER_LEXEME * (last - self.input.start);
        let mut candidates: Vec<Candidate> = suspects.into_iter().zip(0..MAX_SUSPECTS).collect();
        candidates.sort_by_key(|(edit, _)| edit.range.start);
        candidates
    }

    /// Whether the `}` that has just ended a function is indented as if it ended something else, and one more follows.
    pub(super) fn body_continues(&mut self, cx: &mut Context, tokens: &mut impl TokenSource) -> bool {
        let indent =
            |index: usize| line_position(cx, self.input.lexemes[index].span).map_or(0, |position| position.indent);
        let outer = indent(self.input.start);
        if indent(self.cursor - 1) <= outer {
            return false;
        }
        let mut depth = 0;
        for index in self.cursor.. {
            self.input.read_through(index, cx, &mut self.builder.scopes, tokens);
            match self.terminal(index) {
                Terminal::CloseBrace if depth == 0 => return true,
                Terminal::CloseBrace => depth -= 1,
                Terminal::OpenBrace => depth += 1,
                Terminal::End => break,
                Terminal::Unroll(_) => {}
                _ if depth == 0 && self.line_indent(cx, index).is_some_and(|indent| indent <= outer) => break,
                _ => {}
            }
        }
        false
    }
}
