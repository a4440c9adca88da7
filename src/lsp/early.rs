//! Publishes a change in a document's errors before its check is complete.
//!
//! That is done once the edit has been checked, or else before the analyses of the whole translation unit. Meanwhile the
//! previous findings stand in for the rest, moved along with the text. An edit that leaves the number of errors as it
//! was gets only the complete diagnostics.

use std::path::Path;
use std::sync::Arc;

use crate::lint::rules::RULES;
use crate::report::{Finding, Place};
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

/// Where `finding`, or the `#include` that leads to it, stands in the document at `path`.
fn offset_in(path: &Path, finding: &Finding) -> usize {
    let mut places = finding.place.iter().chain(&finding.included_from);
    places.find(|place| *place.path == *path).map_or(0, |place| place.start.offset)
}

impl PreviousCheck {
    pub fn new(text: &Text, errors: usize, findings: &[Finding]) -> Arc<Self> {
        Arc::new(Self { text: text.clone(), errors, findings: findings.into() })
    }

    /// Where the edit that gave `text` ends, if much text follows it.
    pub fn end_of_edit(&self, text: &Text) -> Option<usize> {
        let (_, suffix) = common_ends(&self.text, text);
        (suffix >= MIN_SKIPPED).then(|| text.len() - suffix)
    }

    /// If `errors` up to `end`, which is past the edit, are not as many as before: how many `text` seems to have in all.
    pub fn changed_errors(&self, path: &Path, text: &Text, end: usize, errors: usize) -> Option<usize> {
        let old_end = (end + self.text.len()).saturating_sub(text.len());
        let is_later_error = |it: &&Finding| it.flag.is_none() && end < text.len() && offset_in(path, it) >= old_end;
        let total = errors + self.findings.iter().filter(is_later_error).count();
        (total != self.errors && self.text != *text).then_some(total)
    }

    /// The `fresh` findings of `text` up to `end`, and the previous ones in place of the lints and of all after `end`.
    pub fn complete(&self, path: &Path, text: &Text, end: usize, mut fresh: Vec<Finding>) -> Vec<Finding> {
        let is_later = |finding: &Finding| end < text.len() && offset_in(path, finding) >= end;
        let is_lint = |finding: &Finding| RULES.iter().any(|rule| rule.code == finding.code);
        fresh.retain(|finding| !is_later(finding));
        fresh.extend(self.moved(path, text).into_iter().filter(|finding| is_later(finding) || is_lint(finding)));
        fresh
    }

    /// The findings that the edit of `path` to `text` has not touched, at their new offsets.
    fn moved(&self, path: &Path, text: &[u8]) -> Vec<Finding> {
        let old = self.text.as_slice();
        let (prefix, suffix) = common_ends(old, text);
        let move_place = |place: &mut Place| {
            if *place.path == *path && place.end.offset > prefix {
                (place.start.offset >= old.len() - suffix).then_some(())?;
                for position in [&mut place.start, &mut place.end] {
                    position.offset = position.offset + text.len() - old.len();
                }
            }
            Some(())
        };
        let move_finding = |mut finding: Finding| {
            let remarks = finding.labels.iter_mut().chain(&mut finding.expansions).map(|remark| &mut remark.place);
            finding.place.iter_mut().chain(remarks).chain(&mut finding.included_from).try_for_each(move_place)?;
            Some(finding)
        };
        self.findings.iter().cloned().filter_map(move_finding).collect()
    }
}
