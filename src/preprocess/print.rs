//! The preprocessor's work as text: `-E` and `-dM`.

use std::fmt::Write;
use std::sync::Arc;

use super::define::VARIADIC;
use super::macros::Meaning;
use super::substitute::{escaped, spell};
use super::{Preprocessor, Run, limits};
use crate::context::Context;
use crate::lex::{self, Token, TokenFlags, TokenKind};
use crate::source::{FileId, FileProvider};

/// The longest gap that blank lines fill. A longer one gets a line marker.
const MOST_BLANK_LINES: usize = 8;
const MOST_INDENTATION: usize = 120;
/// How many tokens are printed between two looks at the size.
const BATCH: usize = 1024;

/// Reads all that is left and returns it as source text that gives the same tokens and pragmas.
pub fn text(pp: &mut Preprocessor, cx: &mut Context, files: &dyn FileProvider, has_line_markers: bool) -> String {
    pp.is_printing = true;
    let mut printer = Printer { has_line_markers, ..Printer::default() };
    let mut tokens = Vec::new();
    loop {
        pp.fill(cx, files, &mut tokens);
        let is_last = tokens.pop_if(|token| token.kind == TokenKind::End).is_some();
        for tokens in tokens.chunks(BATCH) {
            printer.print(tokens, cx);
            if printer.text.len() > limits::PRINTED_SIZE {
                let message = format!("the preprocessed text is larger than {} MiB", limits::PRINTED_SIZE >> 20);
                Run { pp, cx, files }.exceed(tokens[0].span, message);
                return String::new();
            }
        }
        tokens.clear();
        if is_last {
            printer.end_line();
            return printer.text;
        }
    }
}

/// Reads all that is left and returns a `#define` for each macro that is defined at the end, sorted by name.
pub fn macros(pp: &mut Preprocessor, cx: &mut Context, files: &dyn FileProvider) -> String {
    pp.is_printing = true;
    while pp.next(cx, files).kind != TokenKind::End {}
    for name in Arc::clone(&pp.options).predefined_macro_names() {
        let name = cx.names.intern(name);
        Run { pp, cx, files }.meaning(name);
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
        let body: Vec<_> = definitions.pieces[definition.body].iter().map(|piece| piece.token).collect();
        Some((&cx.names[name], format!("#define {}{parameters} {}\n", &cx.names[name], spell(&body, &cx.names))))
    });
    let mut lines: Vec<_> = lines.collect();
    lines.sort_unstable();
    lines.into_iter().map(|(_, line)| line).collect()
}

#[derive(Default)]
struct Printer {
    has_line_markers: bool,
    text: String,
    /// The last token on the present line.
    previous: Option<Token>,
    /// The file that the present line is from, the name that `#line` gave to it, and the line's number.
    file: Option<(FileId, Option<Arc<str>>)>,
    line: usize,
    /// The index of that line in its file.
    line_index: usize,
}

impl Printer {
    fn print(&mut self, tokens: &[Token], cx: &Context) {
        for &token in tokens {
            let (is_pragma, spelling) = (token.kind == TokenKind::Pragma, token.spelling(&cx.names));
            match self.previous {
                Some(previous) if !is_pragma && !token.flags.contains(TokenFlags::STARTS_LINE) => {
                    if token.is_spaced() || lex::would_join(previous, token, &cx.names) {
                        self.text.push(' ');
                    }
                }
                _ => self.start_line(token, cx),
            }
            self.previous = Some(token);
            match *spelling.as_bytes() {
                _ if is_pragma => self.pragma(spelling),
                // Most tokens are one byte, for which a call of `memcpy` is too much.
                [only @ 0..0x80] => self.text.push(only.into()),
                _ => self.text.push_str(spelling),
            }
        }
    }

    #[cold]
    fn pragma(&mut self, text: &str) {
        _ = write!(self.text, "#pragma {text}");
        self.end_line();
    }

    fn end_line(&mut self) {
        if self.previous.take().is_some() {
            self.text.push('\n');
            self.line += 1;
        }
    }

    /// Moves to the line and column of `token`.
    #[inline(never)]
    fn start_line(&mut self, token: Token, cx: &Context) {
        self.end_line();
        let Some(place) = cx.sources.locate(token.span.before()) else { return };
        let file = &cx.sources[place.file];
        if self.has_line_markers {
            self.line_index = file.line_index_after(self.line_index, place.bytes.start);
            let (line, name) = cx.sources.presume_line(place.file, self.line_index);
            let here = Some((place.file, name.cloned()));
            if here == self.file && (self.line..=self.line + MOST_BLANK_LINES).contains(&line) {
                self.text.extend(std::iter::repeat_n('\n', line - self.line));
            } else {
                let name = name.map_or_else(|| file.path.to_string_lossy(), |name| name.as_ref().into());
                _ = writeln!(self.text, "# {line} \"{}\"", escaped(&name));
            }
            (self.file, self.line) = (here, line);
        }
        let before = file.text[..place.bytes.start].iter().rev().take(MOST_INDENTATION);
        self.text.extend(before.take_while(|&&byte| matches!(byte, b' ' | b'\t')).map(|&byte| char::from(byte)));
    }
}
