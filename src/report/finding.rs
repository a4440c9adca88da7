//! A diagnostic with its spans resolved, which outlives its compilation.

use std::iter::successors;

use super::Place;
use crate::context::Context;
use crate::diagnostic::{Diagnostic, Severity};
use crate::driver::BuildLog;
use crate::source::{SourceMap, Span};

/// Of a longer chain of macros or includes, only this many links at each end are shown.
const CHAIN_ENDS: usize = 3;

/// An error or a warning. Its texts hold what the source held, so pass them through an escape for where they go.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Finding {
    /// The stable code, such as `E0301`.
    pub code: &'static str,
    /// What follows `-W` in the options that control it; `None` for an error that nothing relaxes.
    pub flag: Option<&'static str>,
    /// Under the options given.
    pub severity: Severity,
    /// One sentence.
    pub message: String,
    /// Within a macro, the place of its use. `None` for a finding about the options.
    pub place: Option<Place>,
    /// The text to show under `place`; may be empty.
    pub caption: String,
    /// Related places.
    pub labels: Vec<Remark>,
    /// The macro bodies that `place` came from, innermost first.
    pub expansions: Vec<Remark>,
    /// The directives that led to the file of `place`, innermost first.
    pub included_from: Vec<Place>,
    /// Further facts.
    pub notes: Vec<String>,
    /// What to do.
    pub help: Option<String>,
    /// What to do, as edits.
    pub fix: Option<Fix>,
    /// The variants of a project that it holds for. The notes say so too, where it matters.
    pub variants: Vec<String>,
    /// The devices that it holds for, likewise.
    pub devices: Vec<String>,
    /// The identifier, if the error is that it has no declaration.
    pub undeclared: Option<String>,
}

/// A secondary location with its label.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Remark {
    /// The location.
    pub place: Place,
    /// The label.
    pub text: String,
}

/// A change to the source that resolves a finding.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fix {
    /// The change in words.
    pub title: String,
    /// To be applied together.
    pub edits: Vec<Edit>,
    /// Whether it is machine-applicable: the program means the same afterwards, under any macros.
    pub keeps_meaning: bool,
}

/// One replacement.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    /// The range to replace; empty for an insertion.
    pub place: Place,
    /// The replacement text.
    pub text: String,
}

/// The diagnostics of `log`, each detached from it.
pub fn findings(log: &BuildLog) -> Vec<Finding> {
    log.diagnostics.iter().map(|diagnostic| resolve(diagnostic.clone(), &log.cx)).collect()
}

/// Detaches `diagnostic` from the compilation that made it.
pub fn resolve(diagnostic: Diagnostic, cx: &Context) -> Finding {
    let Diagnostic { rule, severity, message, span, caption, labels, notes, help, fix, undeclared } = diagnostic;
    let place = |span| Place::of(span, &cx.sources);
    let edit =
        |(span, text)| Some(Edit { place: place(span)?, text: cx.sources.escape(&cx.sources.locate(span)?, text)? });
    let remark = |span, text| Some(Remark { place: place(span)?, text });
    let expansions = abbreviate(macro_bodies(span, cx));
    Finding {
        code: rule.code,
        flag: rule.flag(),
        severity,
        message,
        place: place(span),
        caption,
        labels: labels.into_iter().filter_map(|label| remark(label.span, label.text)).collect(),
        expansions: expansions.filter_map(|(span, name)| remark(span, format!("from the macro `{name}`"))).collect(),
        included_from: abbreviate(includers(span, &cx.sources)).filter_map(place).collect(),
        notes,
        help,
        variants: Vec::new(),
        devices: Vec::new(),
        undeclared,
        fix: fix.and_then(|fix| {
            let edits = fix.edits.into_iter().map(edit).collect::<Option<_>>()?;
            Some(Fix { title: fix.title, edits, keeps_meaning: fix.keeps_meaning })
        }),
    }
}

/// For each macro that `span` starts in, the part of its definition that leads there, and its name.
fn macro_bodies(mut span: Span, cx: &Context) -> Vec<(Span, &str)> {
    let sources = &cx.sources;
    let bodies = sources.expansions(span.start).map(|expansion| {
        let ends_here = sources.expansion(span.end).is_some_and(|last| last.start == expansion.start);
        let end = if ends_here { span.end } else { span.start };
        let spelling = Span { start: sources.spelling(span.start), end: sources.spelling(end) };
        span = expansion.call;
        (spelling, &cx.names[expansion.name])
    });
    bodies.collect()
}

fn includers(span: Span, sources: &SourceMap) -> Vec<Span> {
    let includer = |inner: &Span| sources[sources.locate(*inner)?.file].included_at;
    successors(includer(&span), includer).collect()
}

fn abbreviate<T>(mut chain: Vec<T>) -> impl Iterator<Item = T> {
    if chain.len() > 2 * CHAIN_ENDS {
        chain.drain(CHAIN_ENDS..chain.len() - CHAIN_ENDS);
    }
    chain.into_iter()
}

impl Finding {
    /// The message, then a line for the caption, each note and each piece of advice.
    pub fn paragraph(&self) -> String {
        let mut lines = vec![self.message.clone()];
        lines.extend(Some(self.caption.clone()).filter(|caption| !caption.is_empty()));
        lines.extend(self.notes.iter().map(|note| format!("note: {note}")));
        lines.extend(self.advice().map(|help| format!("help: {help}")));
        lines.join("\n")
    }

    /// The help and the title of the fix.
    pub fn advice(&self) -> impl Iterator<Item = &str> {
        self.help.iter().chain(self.fix.iter().map(|fix| &fix.title)).map(String::as_str)
    }
}
