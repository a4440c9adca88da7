//! The stack of open files, and the search for included ones.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::macros::Meaning;
use super::once::ReadOnce;
use super::substitute::spell;
use super::{Include, Reported, Result, Session, limits, rules};
use crate::base::{OrderedMap, Symbol, nearest};
use crate::context::Context;
use crate::lex::{Lexer, Token, TokenKind};
use crate::source::{FileId, FileProvider, Origin, SourceLoc, Span, Text, without_dots};

/// Headers that other compilers need for the built-ins. Unless one is on disk, including it does nothing.
const IMPLIED_HEADERS: [&str; 3] = ["opencl_spir.h", "opencl-c.h", "opencl-c-base.h"];

#[derive(Clone, Debug, Default)]
pub struct Input {
    pub lexer: Lexer,
    pub state: FileState,
    /// The end of the last top-level file.
    pub end: Span,
    includers: Vec<(Lexer, FileState)>,
    queued: VecDeque<FileId>,
    /// Each path that has been tried, with the file if there is one.
    headers: OrderedMap<PathBuf, Option<Header>>,
    read_once: ReadOnce,
    inclusions: usize,
    pub bytes: usize,
    pub last_source_bytes: usize,
    /// Whether the output so far depends on the name of the last source, or on a line number in it.
    pub depends_on_last_source: bool,
}

/// The state of an open file.
#[derive(Clone, Debug, Default)]
pub struct FileState {
    pub first_token: SourceLoc,
    pub first_defined: Option<(Symbol, Span)>,
    /// How many conditionals were open when it was entered.
    pub outer_conditionals: usize,
    file: Option<FileId>,
    /// How it was found, if it was included.
    found: Option<Found>,
}

#[derive(Clone, Debug)]
struct Header {
    path: Arc<Path>,
    text: Text,
    origin: Option<Arc<Origin>>,
    /// Its include guard: the macro that, once defined, makes the whole file empty.
    guard: Option<Symbol>,
}

#[derive(Clone, Copy, Debug)]
struct Found {
    /// An index into `headers`.
    header: usize,
    /// The include folder from which `#include_next` continues the search.
    next_folder: usize,
}

/// The operand of `#include`.
pub struct HeaderName {
    pub name: String,
    pub is_quoted: bool,
    pub span: Span,
}

impl HeaderName {
    fn new(delimited: &str, span: Span) -> Self {
        Self { name: delimited[1..delimited.len() - 1].into(), is_quoted: delimited.starts_with('"'), span }
    }

    fn is_implied(&self) -> bool {
        Path::new(&self.name).file_name().is_some_and(|name| IMPLIED_HEADERS.iter().any(|&implied| name == implied))
    }
}

impl Input {
    pub fn queue(&mut self, cx: &mut Context, path: Arc<Path>, text: Text) {
        let len = text.len();
        if let Some(file) = self.add_file(cx, path, text, None) {
            self.end = cx.sources[file].start.spanning(len).after();
            self.queued.push_back(file);
            self.last_source_bytes = len;
        }
    }

    /// Restarts the last source, which must be the current file, with another name and text.
    pub fn swap_source(
        &mut self,
        cx: &mut Context,
        path: Arc<Path>,
        text: Text,
        moves: impl Iterator<Item = (Range<usize>, usize)>,
    ) -> Option<()> {
        let file = self.resize_last_source(text.len())?;
        cx.sources.replace_file(file, path, text.clone(), moves)?;
        self.end = cx.sources[file].start.spanning(text.len()).after();
        self.lexer = Lexer::new(text, cx.sources[file].start, cx);
        Some(())
    }

    /// Continues the last source, which must be the current file, in a text that begins with all that has been read.
    pub fn replace_unread_text(&mut self, cx: &mut Context, text: Text) -> Option<()> {
        let file = self.resize_last_source(text.len())?;
        cx.sources.replace_text(file, text.clone())?;
        self.end = cx.sources[file].start.spanning(text.len()).after();
        self.lexer.replace_text(text);
        Some(())
    }

    /// Returns the source, unless it is now past a limit.
    fn resize_last_source(&mut self, len: usize) -> Option<FileId> {
        self.bytes = self.bytes - std::mem::replace(&mut self.last_source_bytes, len) + len;
        self.state.file.filter(|_| len <= limits::FILE_SIZE && self.bytes <= limits::SOURCE_SIZE)
    }

    /// How far the last source has been read, once it has been entered.
    pub fn offset_in_last_source(&self, cx: &Context) -> Option<usize> {
        let lexer = self.includers.first().map_or(&self.lexer, |(lexer, _)| lexer);
        let file = self.base_file().filter(|_| self.queued.is_empty())?;
        Some((lexer.pos().0 - cx.sources[file].start.0) as usize)
    }

    pub fn would_read_the_same(&self, files: &dyn FileProvider) -> bool {
        self.headers.iter().all(|(path, header)| match (files.read(path), header) {
            (Ok(text), Some(header)) => text == header.text,
            (Err(error), None) => is_not_found(&error),
            _ => false,
        })
    }

    pub fn is_in_last_source(&self) -> bool {
        self.includers.is_empty() && self.queued.is_empty()
    }

    pub fn depth(&self) -> usize {
        self.includers.len()
    }

    /// The open top-level file.
    pub fn base_file(&self) -> Option<FileId> {
        self.includers.first().map_or(&self.state, |(_, state)| state).file
    }

    /// Adds a file to the source map, or stops at a limit.
    fn add_file(&mut self, cx: &mut Context, path: Arc<Path>, text: Text, at: Option<Span>) -> Option<FileId> {
        self.bytes += text.len();
        self.inclusions += 1;
        let message = if text.len() > limits::FILE_SIZE {
            format!("`{}` is larger than {} MiB", path.display(), limits::FILE_SIZE >> 20)
        } else if self.includers.len() == limits::INCLUDE_DEPTH {
            format!("includes nest more than {} deep; does `{}` include itself?", limits::INCLUDE_DEPTH, path.display())
        } else if self.inclusions > limits::INCLUSIONS {
            format!("files are included more than {} times", limits::INCLUSIONS)
        } else if self.bytes <= limits::SOURCE_SIZE {
            return cx.sources.add_file(path, text, at);
        } else {
            format!("the source with its includes is larger than {} MiB", limits::SOURCE_SIZE >> 20)
        };
        cx.diagnostics.stop(&rules::LIMIT, at.unwrap_or(Span::NONE), message);
        None
    }
}

fn is_not_found(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory)
}

impl Session<'_> {
    pub(super) fn include(&mut self, is_next: bool) -> Result {
        let name = if let Some((delimited, span)) = self.pp.input.lexer.header_name(self.cx) {
            self.end_of_directive();
            HeaderName::new(&delimited, span)
        } else {
            self.with_line(|session| {
                let name = session.header_name()?;
                let next = session.expanded();
                session.extra_tokens(next);
                Ok(name)
            })?
        };
        let Some(found) = self.find(&name, is_next)? else {
            return if name.is_implied() { Ok(()) } else { Err(self.report_missing_include(&name)) };
        };
        let Some(Header { path, text, origin, guard }) = self.pp.input.headers[found.header].clone() else {
            return Ok(());
        };
        if let Some(record) = &mut self.pp.record {
            record.includes.push(Include { span: name.span, target: Arc::clone(&path) });
        }
        if self.pp.input.read_once.contains(&path, text.len(), self.files)
            || guard.is_some_and(|guard| self.meaning(guard) != Meaning::Undefined)
        {
            return Ok(());
        }
        let file = self.pp.input.add_file(self.cx, path, text, Some(name.span)).ok_or(Reported)?;
        if let Some(origin) = origin {
            self.cx.sources.set_origin(origin);
        }
        let includer = self.enter(file, Some(found));
        self.pp.input.includers.push(includer);
        Ok(())
    }

    /// Reads a header name from tokens, expanding macros (C99 6.10.2p4).
    pub(super) fn header_name(&mut self) -> Result<HeaderName> {
        let first = self.expanded();
        match first.kind {
            TokenKind::String if self.spelling(first).starts_with('"') => {
                Ok(HeaderName::new(self.spelling(first), first.span))
            }
            TokenKind::Less => {
                let mut tokens = vec![first];
                loop {
                    match *tokens.push_mut(self.expanded()) {
                        Token { kind: TokenKind::Greater, span, .. } => {
                            return Ok(HeaderName::new(&spell(&tokens, &self.cx.names), first.span.to(span)));
                        }
                        end @ Token { kind: TokenKind::End, .. } => {
                            return Err(self.expected(&rules::MALFORMED_DIRECTIVE, "`>`", end));
                        }
                        _ => {}
                    }
                }
            }
            _ => Err(self.expected(&rules::MALFORMED_DIRECTIVE, "a file name in `\"\"` or `<>`", first)),
        }
    }

    pub(super) fn can_include(&mut self, name: &HeaderName, is_next: bool) -> Result<bool> {
        let Some(found) = self.find(name, is_next)? else { return Ok(name.is_implied()) };
        let header = self.pp.input.headers[found.header].as_ref();
        self.cx.sources.probed.extend(header.map(|header| header.path.clone()));
        Ok(true)
    }

    /// Searches the embedded headers, then the includer's folder for a quoted name, and then the include folders.
    fn find(&mut self, name: &HeaderName, is_next: bool) -> Result<Option<Found>> {
        if name.name.is_empty() {
            return Err(self.report(&rules::MALFORMED_DIRECTIVE, name.span, "empty file name").into());
        }
        let resumed = self.pp.input.state.found.filter(|_| is_next).map(|found| found.next_folder);
        let embedded = self.pp.options.embedded_headers.iter().find(|header| header.name == name.name);
        if let Some(path) = embedded.filter(|_| resumed.is_none()).map(|header| header.path.to_path_buf()) {
            return Ok(self.read(path, name.span)?.map(|header| Found { header, next_folder: 0 }));
        }
        if name.is_quoted && resumed.is_none() || Path::new(&name.name).is_absolute() {
            let path = self.includer_folder().join(&name.name);
            if let Some(header) = self.read(path, name.span)? {
                return Ok(Some(Found { header, next_folder: 0 }));
            }
        }
        for index in resumed.unwrap_or(0)..self.pp.options.include_folders.len() {
            if let Some(header) = self.read(self.pp.options.include_folders[index].join(&name.name), name.span)? {
                return Ok(Some(Found { header, next_folder: index + 1 }));
            }
        }
        Ok(None)
    }

    /// The index of the header at `path`, if there is one. The provider is asked about each path once.
    fn read(&mut self, path: PathBuf, span: Span) -> Result<Option<usize>> {
        if let Some((index, _, header)) = self.pp.input.headers.get_full(&path) {
            return Ok(header.as_ref().map(|_| index));
        }
        let embedded = self.pp.options.embedded_headers.iter().find(|it| without_dots(&it.path) == without_dots(&path));
        let contents = embedded.and_then(|header| header.contents.clone());
        let header = match contents.map_or_else(|| Ok((self.files.read(&path)?, None)), Ok) {
            Ok((text, origin)) => Some(Header { path: path.as_path().into(), text, origin, guard: None }),
            Err(error) if is_not_found(&error) => None,
            Err(error) => {
                let message = format!("cannot read `{}`: {error}", path.display());
                return Err(self.cx.diagnostics.stop(&rules::MISSING_INCLUDE, span, message).into());
            }
        };
        let index = header.as_ref().map(|_| self.pp.input.headers.len());
        self.pp.input.headers.insert(path, header);
        Ok(index)
    }

    /// The folder of the file that is being read.
    pub(super) fn includer_folder(&self) -> &Path {
        self.pp.input.state.file.and_then(|file| self.cx.sources[file].path.parent()).unwrap_or(Path::new(""))
    }

    /// Starts reading a file, and returns the state of the previous one.
    fn enter(&mut self, file: FileId, found: Option<Found>) -> (Lexer, FileState) {
        let mut lexer = Lexer::new(Arc::clone(&self.cx.sources[file].text), self.cx.sources[file].start, self.cx);
        lexer.peek(self.cx);
        let outer_conditionals = self.pp.conditionals.len();
        let state =
            FileState { first_token: lexer.pos(), first_defined: None, outer_conditionals, file: Some(file), found };
        (std::mem::replace(&mut self.pp.input.lexer, lexer), std::mem::replace(&mut self.pp.input.state, state))
    }

    /// At the end of a file, continues with its includer or the next top-level file. Returns false if there is none.
    pub(super) fn leave_file(&mut self) -> bool {
        self.close_conditionals();
        let input = &mut self.pp.input;
        if let Some(includer) = input.includers.pop() {
            (input.lexer, input.state) = includer;
            return true;
        }
        input.queued.pop_front().map(|file| self.enter(file, None)).is_some()
    }

    /// Called after the `#endif` of the test for `guard`, at `span`, that began the file. Records an include guard if
    /// the file ends here.
    pub(super) fn note_guard(&mut self, guard: Symbol, span: Span) {
        if self.pp.input.lexer.peek(self.cx).is_some() {
            return;
        }
        if let Some(found) = self.pp.input.state.found
            && let Some(header) = &mut self.pp.input.headers[found.header]
        {
            header.guard = Some(guard);
        }
        if self.meaning(guard) == Meaning::Undefined
            && let Some((defined, defined_span)) = self.pp.input.state.first_defined
            && nearest(&self.cx.names[defined], [&self.cx.names[guard]]).is_some()
        {
            let (guard, defined) = (&self.cx.names[guard], &self.cx.names[defined]);
            let message = format!("include guard tests `{guard}`, but defines `{defined}`");
            self.cx
                .diagnostics
                .report(&rules::HEADER_GUARD, span, message)
                .label(defined_span, "defined here")
                .suggest(format!("define `{guard}`"), [(defined_span, guard.into())]);
        }
    }

    /// Runs `#pragma once`.
    pub(super) fn read_once(&mut self, span: Span) {
        match self.pp.input.state {
            FileState { file: Some(file), found: Some(_), .. } => {
                let file = &self.cx.sources[file];
                self.pp.input.read_once.add(file.path.clone(), file.text.len());
            }
            _ => _ = self.report(&rules::ONCE_OUTSIDE_HEADER, span, "`#pragma once` has no effect in the main file"),
        }
    }
}
