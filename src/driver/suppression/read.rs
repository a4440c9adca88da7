//! Parses the suppression comments of a translation unit.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::comments::{self, Comment};
use super::{Scope, Suppression, host_comments};
use crate::base::{OrderedMap, nearest};
use crate::diagnostic::{Class, Diagnostic};
use crate::driver::rules::{MALFORMED_SUPPRESSION, rules};
use crate::source::{FileId, FileRange, HostComment, SourceLoc, SourceMap, Span};

#[derive(Default)]
pub struct Suppressions<'a> {
    pub by_scope: OrderedMap<Scope<'a>, Vec<Suppression<'a>>>,
    /// The warnings about comments that suppress nothing.
    pub malformed: Vec<Diagnostic>,
}

impl<'a> Suppressions<'a> {
    /// Reads each comment once, in the first inclusion of its file that does not skip it.
    pub fn read(sources: &'a SourceMap) -> Self {
        let skipped = LazyCell::new(|| {
            let ranges = sources.skipped.iter().map(|span| (sources.current(span.start), sources.current(span.end)));
            ranges.collect::<BTreeMap<_, _>>()
        });
        let is_skipped = |at: SourceLoc| skipped.range(..=at).next_back().is_some_and(|(_, &end)| at < end);
        let (mut suppressions, mut unread) = (Self::default(), FxHashMap::default());
        for (id, file) in sources.files() {
            for (host, HostComment { words, code, .. }) in host_comments(file) {
                suppressions.add(&Comment { words: words.clone(), code: Some(code.start) }, host, sources);
            }
            if !file.has_suppression_mark() {
                continue;
            }
            // The strings of a host file share its path.
            let text = (&file.path, file.embedding.is_some().then_some(id));
            let comments = unread.entry(text).or_insert_with(|| comments::find(&file.text));
            for comment in
                comments.extract_if(.., |comment| !is_skipped(file.start.span_of(comment.words.clone()).start))
            {
                suppressions.add(&comment, id, sources);
            }
        }
        suppressions
    }

    fn add(&mut self, comment: &Comment, id: FileId, sources: &'a SourceMap) {
        let (file, request) = (&sources[id], comment.request());
        let text = file.text[request.clone()].utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let call = text.split_once('(').and_then(|(verb, rest)| Some((verb, rest.split_once(')')?.0)));
        let is_well_formed =
            |(verb, names): &(&str, &str)| matches!(verb.trim(), "allow" | "allow-file") && !names.trim().is_empty();
        let Some((verb, names)) = call.filter(is_well_formed) else {
            let span = file.start.span_of(comment.words.clone());
            let warning = Diagnostic::new(&MALFORMED_SUPPRESSION, span, "malformed suppression comment");
            self.malformed.push_mut(warning).help("write `clspir: allow(NAME)` or `clspir: allow-file(NAME)`");
            return;
        };

        let code = comment.code.unwrap_or(comment.words.start);
        let written = sources.as_written(FileRange { file: id, bytes: code..code + 1 });
        // A comment with no code after it applies to a line that does not exist.
        let line = comment.code.map_or(usize::MAX, |_| sources[written.file].line_index(written.bytes.start));
        let scope = (&*sources[written.file].path, (verb.trim() == "allow").then_some(line));

        let mut next = request.start + verb.len() + "(".len();
        for padded in names.split(',') {
            let (name, start) = (padded.trim(), next + padded.len() - padded.trim_start().len());
            next += padded.len() + ",".len();
            let suppression = Suppression { name, span: file.start.span_of(start..start + name.len()), is_used: false };
            if rules().any(|rule| suppression.covers(rule)) {
                self.by_scope.entry(scope).or_default().push(suppression);
            } else if !name.is_empty() {
                self.malformed.push(unknown_name(name, suppression.span));
            }
        }
    }
}

fn unknown_name(name: &str, span: Span) -> Diagnostic {
    let warning = |message| Diagnostic::new(&MALFORMED_SUPPRESSION, span, message);
    if rules().any(|rule| rule.name == name || rule.code == name) {
        return warning(format!("cannot suppress the error `{name}`"));
    }
    let mut warning = warning(format!("unknown warning `{name}` in suppression comment"));
    match nearest(name, rules().filter(|rule| rule.class != Class::Error).map(|rule| rule.name)) {
        Some(likely) => warning.suggest(format!("did you mean `{likely}`?"), [(span, likely.to_owned())]),
        None => warning.help("`clspir explain` lists them"),
    };
    warning
}
