//! Suppression comments: `clspir: allow(NAME, ...)` for one line, and `clspir: allow-file(NAME, ...)`.
//!
//! They are read when the compilation is over, from the files in which a byte search finds `clspir:`, so the lexer
//! knows nothing of them. `comments` finds them in a text, `read` parses them, and this file applies them.

mod comments;
mod read;

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::rules::{Phase, UNUSED_SUPPRESSION, registry};
use crate::context::Context;
use crate::diagnostic::{Class, Diagnostic, Level, Rule};
use crate::source::{Embedding, File, FileId, HostComment, SourceMap, Span};
use read::Suppressions;

/// One name in a comment.
struct Suppression<'a> {
    /// A rule's name or code.
    name: &'a str,
    /// In the first inclusion that does not skip it.
    span: Span,
    is_used: bool,
}

/// A file and the index of a line; or no line, for the whole file.
type Scope<'a> = (&'a Path, Option<usize>);

impl Suppression<'_> {
    fn covers(&self, rule: &Rule) -> bool {
        rule.class != Class::Error && (self.name == rule.name || self.name == rule.code)
    }
}

/// Drops the diagnostics that comments suppress, and returns the file and offset of each name that did so. Warns about
/// the other names, if the phase of their rule `has_run`.
pub fn apply(cx: &mut Context, has_run: impl Fn(Phase) -> bool) -> Vec<(Arc<Path>, usize)> {
    let Context { sources, diagnostics, .. } = cx;
    let Suppressions { mut by_scope, malformed } = Suppressions::read(sources);
    if !by_scope.is_empty() {
        let mut verdicts = FxHashMap::default();
        diagnostics.retain(|&Diagnostic { rule, span, .. }| {
            let mut is_suppressed = false;
            for scope in scopes(span, sources).filter(|_| rule.class != Class::Error) {
                let Some(suppressions) = by_scope.get_mut(&scope) else { continue };
                is_suppressed |= *verdicts.entry((scope, rule.code)).or_insert_with(|| mark_used(suppressions, rule));
            }
            !is_suppressed
        });
    }
    let (used, unused): (Vec<_>, Vec<_>) = by_scope.into_values().flatten().partition(|it| it.is_used);
    for suppression in unused {
        let is_on = |rule| diagnostics.current_levels().level(rule) != Level::Off;
        if registry().any(|(rule, phase)| suppression.covers(rule) && has_run(phase) && is_on(rule)) {
            let message = format!("unused suppression of `{}`", suppression.name);
            diagnostics.report(&UNUSED_SUPPRESSION, suppression.span, message).help("remove it");
        }
    }
    malformed.into_iter().for_each(|warning| _ = diagnostics.push(warning));
    let names = used.into_iter().filter_map(|suppression| Some(sources.as_written(sources.locate(suppression.span)?)));
    names.map(|name| (sources[name.file].path.clone(), name.bytes.start)).collect()
}

/// Marks those of `suppressions` that cover `rule`, and tells whether there are any.
fn mark_used(suppressions: &mut [Suppression], rule: &Rule) -> bool {
    let mut is_covered = false;
    for suppression in suppressions.iter_mut().filter(|it| it.covers(rule)) {
        (suppression.is_used, is_covered) = (true, true);
    }
    is_covered
}

/// The scopes that hold the start of `span`: where it is spelled, and where each macro on the way was invoked.
fn scopes(span: Span, sources: &SourceMap) -> impl Iterator<Item = Scope<'_>> {
    let invocations = sources.expansions(span.start).map(|expansion| expansion.call.start);
    let starts = std::iter::once(span.start).chain(invocations);
    starts.filter_map(|start| sources.locate(sources.spelling(start).spanning(0))).flat_map(|range| {
        let (string, written) = (&sources[range.file], sources.as_written(range));
        let (file, offset) = (&sources[written.file], written.bytes.start);
        // A host's comment covers all lines of a literal, and is filed under the first.
        let covering =
            host_comments(string).filter(move |(host, it)| *host == written.file && it.code.contains(&offset));
        let offsets = covering.map(|(_, comment)| comment.code.start).chain([offset]);
        offsets.map(|offset| Some(file.line_index(offset))).chain([None]).map(|line| (&*file.path, line))
    })
}

/// The host language's own comments on `string`, each with its file.
fn host_comments(string: &File) -> impl Iterator<Item = (FileId, &HostComment)> {
    let embedding = string.embedding.iter();
    embedding
        .flat_map(|Embedding { origin, hosts }| origin.comments.iter().map(|comment| (hosts[comment.file], comment)))
}
