//! Publishes a change in a document's errors before its check is complete.
//!
//! That is done once the edit has been checked, or else before the analyses of the whole translation unit. Meanwhile the
//! previous findings stand in for the rest, moved along with the text. An edit that leaves the number of errors as it
//! was gets only the complete diagnostics.

use std::path::Path;
use std::sync::Arc;

use crate::lint::rules::RULES;
use crate::report::Finding;
use crate::source::{Text, common_ends};

/// With fewer bytes after the edit, the check goes on to the end before anything is published.
const MIN_SKIPPED: usize = 8 << 10;

/// What a check leaves for the next one.
pub struct PreviousCheck {
    text: Text,
    /// How many errors the front end reported.
    errors: usize,
    findings: Vec<Finding>,
}

/// What has changed in a document since its previous check.
pub struct Edit<'a> {
    previous: &'a PreviousCheck,
    pub path: &'a Path,
    /// The new text.
    pub text: &'a Text,
    /// How many bytes the two texts have in common at each end.
    prefix: usize,
    suffix: usize,
}

/// The point at which a check is interrupted.
#[derive(Clone, Copy)]
pub struct Stop {
    /// How many bytes of the text have been checked.
    pub end: usize,
    /// How many errors the whole text seems to have.
    pub errors: usize,
}

impl PreviousCheck {
    pub fn new(text: &Text, errors: usize, findings: &[Finding]) -> Arc<Self> {
        Arc::new(Self { text: text.clone(), errors, findings: findings.into() })
    }

    /// `None` if the text is the same.
    pub fn edit_to<'a>(&'a self, path: &'a Path, text: &'a Text) -> Option<Edit<'a>> {
        let (prefix, suffix) = (self.text != *text).then(|| common_ends(&self.text, text))?;
        Some(Edit { previous: self, path, text, prefix, suffix })
    }
}

impl Edit<'_> {
    /// Where it ends, if much text follows.
    pub fn end(&self) -> Option<usize> {
        (self.suffix >= MIN_SKIPPED).then(|| self.text.len() - self.suffix)
    }

    /// A stop at `end`, which is past the edit, unless the `errors` up to there are as many as before.
    pub fn stop_at(&self, end: usize, errors: usize) -> Option<Stop> {
        let (previous, length) = (self.previous, self.text.len());
        let old_end = (end + previous.text.len()).saturating_sub(length);
        let is_later_error = |it: &&Finding| it.flag.is_none() && end < length && self.offset_of(it) >= old_end;
        let errors = errors + previous.findings.iter().filter(is_later_error).count();
        (errors != previous.errors).then_some(Stop { end, errors })
    }

    /// The `fresh` findings up to `end`, and the previous ones in place of the lints and of all after `end`.
    pub fn complete(&self, end: usize, mut fresh: Vec<Finding>) -> Vec<Finding> {
        let is_later = |finding: &Finding| end < self.text.len() && self.offset_of(finding) >= end;
        let is_lint = |finding: &Finding| RULES.iter().any(|rule| rule.code == finding.code);
        fresh.retain(|finding| !is_later(finding));
        let moved = self.previous.findings.iter().cloned().filter_map(|finding| self.moved(finding));
        fresh.extend(moved.filter(|finding| is_later(finding) || is_lint(finding)));
        fresh
    }

    /// Where `finding`, or the `#include` that leads to it, stands in the document.
    fn offset_of(&self, finding: &Finding) -> usize {
        let mut places = finding.place.iter().chain(&finding.included_from);
        places.find(|place| *place.path == *self.path).map_or(0, |place| place.start.offset)
    }

    /// A previous finding at its new offsets, unless the edit has touched it.
    fn moved(&self, mut finding: Finding) -> Option<Finding> {
        let old_length = self.previous.text.len();
        let remarks = finding.labels.iter_mut().chain(&mut finding.expansions).map(|remark| &mut remark.place);
        let places = finding.place.iter_mut().chain(remarks).chain(&mut finding.included_from);
        for place in places.filter(|place| *place.path == *self.path && place.end.offset > self.prefix) {
            if place.start.offset < old_length - self.suffix {
                return None;
            }
            for position in [&mut place.start, &mut place.end] {
                position.offset = position.offset + self.text.len() - old_length;
            }
        }
        Some(finding)
    }
}
