//! The diagnostics of a finished compilation.

use std::path::Path;
use std::sync::Arc;

use super::rules::Phase;
use super::suppression;
use crate::context::Context;
use crate::diagnostic::{Diagnostic, ErrorLimit, MAX_FROM_MACROS, Severity};
use crate::preprocess::rules::LIMIT;
use crate::source::Span;

#[derive(Debug)]
pub struct BuildLog {
    /// What the spans and names refer to.
    pub cx: Context,
    /// In source order, up to the error limit.
    pub diagnostics: Vec<Diagnostic>,
    /// Those that the limit has cut off. They take the place of errors that a baseline hides.
    pub beyond_limit: Vec<Diagnostic>,
    pub error_limit: ErrorLimit,
    /// Whether there is no error that no option relaxes, within the limit or beyond it.
    pub is_valid: bool,
    /// The file and offset of each name in a suppression comment that has hidden a warning. Whoever merges several
    /// logs drops the [`UNUSED_SUPPRESSION`](super::UNUSED_SUPPRESSION) warnings at these locations.
    pub used_suppressions: Vec<(Arc<Path>, usize)>,
}

impl BuildLog {
    /// Takes the diagnostics from `cx`, and applies suppression comments, the `-W` options and the error limit.
    /// `has_run` tells which phases have seen the whole translation unit.
    pub(super) fn new(mut cx: Context, error_limit: ErrorLimit, has_run: impl Fn(Phase) -> bool) -> Self {
        if cx.diagnostics.has_overflowed() {
            let message = format!("macro expansions produce more than {MAX_FROM_MACROS} errors and warnings");
            let help = "fix the macro that causes them, or turn its warning off with `-Wno-NAME`";
            cx.diagnostics.stop(&LIMIT, Span::NONE, message).help(help);
        }
        let is_valid = cx.diagnostics.errors() == 0;
        let used_suppressions = suppression::apply(&mut cx, |phase| is_valid && has_run(phase));
        let mut diagnostics = std::mem::take(&mut cx.diagnostics).finish(&cx.sources);
        let beyond_limit = error_limit.split_off(&mut diagnostics, is_error);
        Self { cx, diagnostics, beyond_limit, error_limit, is_valid, used_suppressions }
    }

    /// The error limit, if it has cut the diagnostics.
    pub fn reached_limit(&self) -> Option<usize> {
        self.error_limit.get().filter(|_| !self.beyond_limit.is_empty())
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(is_error)
    }
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity == Severity::Error
}
