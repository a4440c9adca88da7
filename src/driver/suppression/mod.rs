//! Comments that silence a warning: `clspir: allow(NAME, ...)` for one line, and `clspir: allow-file(NAME, ...)`.
//!
//! They are read when the compilation is over, from the files in which a quick search finds `clspir:`. So the lexer
//! knows nothing of them.

mod comments;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::rules::{MALFORMED_SUPPRESSION, Phase, UNUSED_SUPPRESSION, registry, rules};
use crate::base::{OrderedMap, nearest};
use crate::context::Context;
use crate::diagnostic::{Class, Diagnostic, Level, Rule};
use crate::source::{Embedding, File, FileId, FileRange, HostComment, Pos, SourceMap, Span};

/// One name in a comment.
struct Allowance<'a> {
    /// A rule's name or code.
    name: &'a str,
    /// In the first inclusion that does not skip it.
    span: Span,
    is_used: bool,
}

/// A file and the index of a line; or no line, for all of them.
type Scope<'a> = (&'a Path, Option<usize>);

#[derive(Default)]
struct Reader<'a> {
    allowances: OrderedMap<Scope<'a>, Vec<Allowance<'a>>>,
    warnings: Vec<Diagnostic>,
}

/// Drops the diagnostics that comments allow, and returns the file and offset of each name that did so. Warns about the
/// other names, if the phase of their rule `has_run`.
pub fn apply(cx: &mut Context, has_run: impl Fn(Phase) -> bool) -> Vec<(Arc<Path>, usize)> {
    let Context { sources, diagnostics, .. } = cx;
    let Reader { mut allowances, warnings } = Reader::read(sources);
    if !allowances.is_empty() {
        diagnostics.retain(|found| {
            let mut is_allowed = false;
            for scope in scopes(found.span, sources).filter(|_| found.rule.class != Class::Error) {
                for allowance in allowances.get_mut(&scope).into_iter().flatten().filter(|one| one.covers(found.rule)) {
                    (allowance.is_used, is_allowed) = (true, true);
                }
            }
            !is_allowed
        });
    }
    let (used, idle): (Vec<_>, Vec<_>) = allowances.into_values().flatten().partition(|allowance| allowance.is_used);
    for allowance in idle {
        let is_on = |rule| diagnostics.current_levels().level(rule) != Level::Off;
        if registry().any(|(rule, phase)| allowance.covers(rule) && has_run(phase) && is_on(rule)) {
            let message = format!("there is no `{}` to allow here", allowance.name);
            diagnostics.report(&UNUSED_SUPPRESSION, allowance.span, message).help("remove it");
        }
    }
    warnings.into_iter().for_each(|warning| _ = diagnostics.push(warning));
    let places = used.into_iter().filter_map(|allowance| Some(sources.as_written(sources.locate(allowance.span)?)));
    places.map(|range| (sources[range.file].path.clone(), range.bytes.start)).collect()
}

/// Those that hold at the start of `span`: where it is shown, and in each macro that it came through.
fn scopes(span: Span, sources: &SourceMap) -> impl Iterator<Item = Scope<'_>> {
    let starts =
        std::iter::once(span.start).chain(sources.expansions(span.start).map(|expansion| expansion.call.start));
    starts.filter_map(|start| sources.locate(sources.spelling(start).spanning(0))).flat_map(|range| {
        let (string, written) = (&sources[range.file], sources.as_written(range));
        let (file, at) = (&sources[written.file], written.bytes.start);
        // A host's comment covers all lines of a literal, and is filed under the first.
        let literals =
            host_comments(string).filter(move |(host, comment)| *host == written.file && comment.code.contains(&at));
        let lines = literals.map(|(_, comment)| comment.code.start).chain([at]).map(|at| Some(file.line_index(at)));
        lines.chain([None]).map(|line| (&*file.path, line))
    })
}

/// The host's own comments on `string`, each with its file.
fn host_comments(string: &File) -> impl Iterator<Item = (FileId, &HostComment)> {
    string
        .embedding
        .iter()
        .flat_map(|Embedding { origin, hosts }| origin.comments.iter().map(|comment| (hosts[comment.file], comment)))
}

impl Allowance<'_> {
    fn covers(&self, rule: &Rule) -> bool {
        rule.class != Class::Error && (self.name == rule.name || self.name == rule.code)
    }
}

fn span_in(file: &File, bytes: Range<usize>) -> Span {
    Pos(file.start.0 + bytes.start as u32).spanning(bytes.len())
}

impl<'a> Reader<'a> {
    fn read(sources: &'a SourceMap) -> Self {
        let (mut reader, mut skipped) = (Self::default(), None);
        // For each path, the comments that all its inclusions so far have skipped.
        let mut unread = FxHashMap::default();
        for (id, file) in sources.files() {
            for (host, HostComment { words, code, .. }) in host_comments(file) {
                reader.comment(&comments::Comment { words: words.clone(), code: Some(code.start) }, host, sources);
            }
            // The strings of a host file share its path.
            unread
                .entry((&file.path, file.embedding.is_some().then_some(id)))
                .or_insert_with(|| comments::find(&file.text))
                .retain(|comment| {
                    let skipped: &BTreeMap<_, _> = skipped.get_or_insert_with(|| {
                        sources
                            .skipped
                            .iter()
                            .map(|span| (sources.current(span.start), sources.current(span.end)))
                            .collect()
                    });
                    let pos = span_in(file, comment.words.clone()).start;
                    let is_skipped = skipped.range(..=pos).next_back().is_some_and(|(_, &end)| pos < end);
                    if !is_skipped {
                        reader.comment(comment, id, sources);
                    }
                    is_skipped
                });
        }
        reader
    }

    fn comment(&mut self, comment: &comments::Comment, id: FileId, sources: &'a SourceMap) {
        let (file, request) = (&sources[id], comment.request());
        let code = comment.code.unwrap_or(comment.words.start);
        let written = sources.as_written(FileRange { file: id, bytes: code..code + 1 });
        let holder = &sources[written.file];
        let text = file.text[request.clone()].utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let parts = text.split_once('(').and_then(|(verb, rest)| Some((verb, rest.split_once(')')?.0)));
        let (verb, names, line) = match parts.filter(|(_, names)| !names.trim().is_empty()) {
            Some((verb, names)) if verb.trim() == "allow-file" => (verb, names, None),
            Some((verb, names)) if verb.trim() == "allow" => {
                (verb, names, Some(comment.code.map_or(usize::MAX, |_| holder.line_index(written.bytes.start))))
            }
            _ => {
                let span = span_in(file, comment.words.clone());
                let warning = Diagnostic::new(&MALFORMED_SUPPRESSION, span, "this comment allows nothing");
                self.warnings.push_mut(warning).help("write `clspir: allow(NAME)` or `clspir: allow-file(NAME)`");
                return;
            }
        };
        let mut next = request.start + verb.len() + 1;
        for padded in names.split(',') {
            let (name, start) = (padded.trim(), next + padded.len() - padded.trim_start().len());
            next += padded.len() + 1;
            let allowance = Allowance { name, span: span_in(file, start..start + name.len()), is_used: false };
            if rules().any(|rule| allowance.covers(rule)) {
                self.allowances.entry((&holder.path, line)).or_default().push(allowance);
            } else if !name.is_empty() {
                self.warnings.push(unknown(name, allowance.span));
            }
        }
    }
}

fn unknown(name: &str, span: Span) -> Diagnostic {
    let warning = |message| Diagnostic::new(&MALFORMED_SUPPRESSION, span, message);
    if rules().any(|rule| rule.name == name || rule.code == name) {
        return warning(format!("`{name}` is an error, which no comment can allow"));
    }
    let mut warning = warning(format!("no warning has the name or code `{name}`"));
    match nearest(name, rules().filter(|rule| rule.class != Class::Error).map(|rule| rule.name)) {
        Some(likely) => warning.suggest(format!("did you mean `{likely}`?"), [(span, likely.to_owned())]),
        None => warning.help("`clspir explain` lists them"),
    };
    warning
}
