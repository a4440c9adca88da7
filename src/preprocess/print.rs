//! Prints the preprocessor's output: `-E` and `-dM`.
//!
//! Lines that need no preprocessing, which are most lines of a large header, are copied without being split into tokens.

use std::io::Write;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::define::VARIADIC;
use super::macros::Meaning;
use super::substitute::{escaped, spell};
use super::{BATCH, Preprocessor, Session, limits};
use crate::context::Context;
use crate::lex::{self, Token, TokenFlags, TokenKind};
use crate::source::{File, FileId, FileProvider, FileRange, count_line_breaks};

/// The longest gap that blank lines fill. A longer one gets a line marker.
const MAX_BLANK_LINES: usize = 8;
const MAX_INDENTATION: usize = 120;
/// The most output that is allocated in advance, since `#if` may skip nearly all of the input.
const MAX_RESERVED: usize = 16 << 20;

/// Reads the rest of the input and returns it as source text that gives the same tokens and pragmas.
pub fn text(pp: &mut Preprocessor, cx: &mut Context, files: &dyn FileProvider, has_line_markers: bool) -> String {
    pp.is_printing = true;
    let mut session = Session { pp, cx, files };
    let mut printer = Printer { has_line_markers, ..Printer::default() };
    let mut tokens = Vec::new();
    loop {
        let next = session.pass_plain_tokens::<true>(&mut tokens, BATCH);
        tokens.drain(..).for_each(|token| printer.token(token, session.cx));
        if let Some(token) = next.filter(|&token| !printer.copy_lines(token, &mut session)) {
            match session.step(token) {
                Some(Token { kind: TokenKind::End, .. }) => break,
                Some(token) => printer.token(token, session.cx),
                None => {}
            }
        }
        // After a large header has been opened, growing by steps would touch twice the memory.
        let expected = session.pp.input.bytes.min(MAX_RESERVED);
        if printer.text.capacity() < expected / 2 {
            printer.text.reserve(expected - printer.text.len());
        }
        if printer.text.len() > limits::PRINTED_SIZE {
            let message = format!("preprocessed output exceeds the limit of {} MiB", limits::PRINTED_SIZE >> 20);
            session.report_limit(printer.previous.map(|token| token.span).unwrap_or_default(), message);
            return String::new();
        }
    }
    printer.end_line();
    String::from_utf8(printer.text).expect("spellings are UTF-8, and copied lines are ASCII")
}

/// Reads all that is left and returns a `#define` for each macro that is defined at the end, sorted by name.
pub fn macros(pp: &mut Preprocessor, cx: &mut Context, files: &dyn FileProvider) -> String {
    pp.is_printing = true;
    while pp.next(cx, files).kind != TokenKind::End {}
    for name in Arc::clone(&pp.options).predefined_macro_names() {
        let name = cx.names.intern(name);
        Session { pp, cx, files }.meaning(name);
    }
    let definitions = &pp.macros.definitions;
    let lines = pp.macros.meanings.iter().filter_map(|(name, meaning)| {
        let Meaning::Macro(id) = meaning else { return None };
        let definition = definitions.macros[id];
        let mut parameters = String::new();
        if definition.is_function {
            let names: Vec<_> = definitions.parameters[definition.parameters].iter().map(|&it| &cx.names[it]).collect();
            parameters = match names.join(",") {
                names if definition.is_variadic => format!("({}...)", names.strip_suffix(VARIADIC).unwrap_or(&names)),
                names => format!("({names})"),
            };
        }
        let body: Vec<_> = definitions.body_tokens[definition.body].iter().map(|entry| entry.token).collect();
        Some((&cx.names[name], format!("#define {}{parameters} {}\n", &cx.names[name], spell(&body, &cx.names))))
    });
    let mut lines: Vec<_> = lines.collect();
    lines.sort_unstable();
    lines.into_iter().map(|(_, line)| line).collect()
}

#[derive(Default)]
struct Printer {
    has_line_markers: bool,
    text: Vec<u8>,
    /// The last token on the current line.
    previous: Option<Token>,
    /// The file that the current line is from, the name that `#line` gave to it, and the line's number.
    file: Option<(FileId, Option<Arc<str>>)>,
    line: usize,
    /// For each file, the last offset whose line is known, and that line's index.
    known_lines: FxHashMap<FileId, (usize, usize)>,
}

impl Printer {
    #[inline(always)]
    fn token(&mut self, token: Token, cx: &Context) {
        let is_pragma = token.kind == TokenKind::Pragma;
        match self.previous {
            Some(previous) if !is_pragma && !token.flags.contains(TokenFlags::STARTS_LINE) => {
                if token.is_spaced() || lex::needs_space(previous, token, &cx.names) {
                    self.text.push(b' ');
                }
            }
            _ => _ = self.start_line(token, cx),
        }
        self.previous = Some(token);
        match token.spelling(&cx.names).as_bytes() {
            pragma if is_pragma => {
                self.text.extend(b"#pragma ".iter().chain(pragma));
                self.end_line();
            }
            // Most tokens are one byte, for which a call of `memcpy` is too slow.
            &[only] => self.text.push(only),
            spelling => self.text.extend_from_slice(spelling),
        }
    }

    /// If `first` starts lines that need no preprocessing, copies them and returns true.
    fn copy_lines(&mut self, first: Token, session: &mut Session) -> bool {
        if !first.flags.contains(TokenFlags::STARTS_LINE) || session.cx.diagnostics.is_stopped() {
            return false;
        }
        let Preprocessor { input, macros, carried_spacing, .. } = &mut *session.pp;
        let is_ordinary = |name| macros.is_ordinary(name);
        let Some((lines, breaks)) = input.lexer.ordinary_lines(first, &mut session.cx.names, is_ordinary) else {
            return false;
        };
        *carried_spacing = TokenFlags::empty();
        let range = self.start_line(first, session.cx);
        self.text.extend_from_slice(lines);
        self.text.push(b'\n');
        self.line += 1 + breaks;
        if let Some(range) = range
            && let Some((offset, index)) = self.known_lines.get_mut(&range.file)
            && *offset == range.bytes.start
        {
            (*offset, *index) = (*offset + lines.len(), *index + breaks);
        }
        true
    }

    fn end_line(&mut self) {
        if self.previous.take().is_some() {
            self.text.push(b'\n');
            self.line += 1;
        }
    }

    /// Moves to the line and column of `token`, and returns its place.
    #[inline(never)]
    fn start_line(&mut self, token: Token, cx: &Context) -> Option<FileRange> {
        self.end_line();
        let range = cx.sources.locate(token.span.before())?;
        let file = &cx.sources[range.file];
        if self.has_line_markers {
            let index = self.line_index(file, &range);
            let (line, name) = cx.sources.presumed_line(range.file, index);
            let is_same_file = self.file.as_ref().is_some_and(|(id, old)| (*id, old.as_ref()) == (range.file, name));
            if is_same_file && (self.line..=self.line + MAX_BLANK_LINES).contains(&line) {
                self.text.extend(std::iter::repeat_n(b'\n', line - self.line));
            } else {
                self.file = Some((range.file, name.cloned()));
                let name = name.map_or_else(|| file.path.to_string_lossy(), |name| name.as_ref().into());
                _ = writeln!(self.text, "# {line} \"{}\"", escaped(&name));
            }
            self.line = line;
        }
        let before = &file.text[range.bytes.start.saturating_sub(MAX_INDENTATION)..range.bytes.start];
        let indentation = before.iter().rev().take_while(|&&byte| matches!(byte, b' ' | b'\t')).count();
        self.text.extend_from_slice(&before[before.len() - indentation..]);
        Some(range)
    }

    /// Counting on from the last known line is faster than building the file's table of lines.
    fn line_index(&mut self, file: &File, range: &FileRange) -> usize {
        let (offset, index) = self.known_lines.entry(range.file).or_default();
        if range.bytes.start < *offset {
            return file.line_index(range.bytes.start);
        }
        *index += count_line_breaks(&file.text[*offset..range.bytes.start]);
        *offset = range.bytes.start;
        *index
    }
}
