//! Publishes a change in a document's errors before the analyses of the whole translation unit have run.
//!
//! Until they have, the lints of the previous check stay, moved along with the text. An edit that leaves the number of
//! errors as it was gets only the complete diagnostics.

use std::path::Path;
use std::sync::Arc;

use crate::lint::rules::RULES;
use crate::report::{Finding, Place};
use crate::source::{Text, common_ends};

/// What a check leaves for the next one.
pub struct PreviousCheck {
    text: Text,
    /// How many errors the front end reported.
    errors: usize,
    lints: Vec<Finding>,
}

impl PreviousCheck {
    pub fn new(text: &Text, errors: usize, findings: &[Finding]) -> Arc<Self> {
        let is_lint = |finding: &&Finding| RULES.iter().any(|rule| rule.code == finding.code);
        Arc::new(Self { text: text.clone(), errors, lints: findings.iter().filter(is_lint).cloned().collect() })
    }

    /// Whether an edit has changed the number of errors.
    pub fn is_contradicted_by(&self, text: &Text, errors: usize) -> bool {
        self.errors != errors && self.text != *text
    }

    /// The lints that the edit of `path` to `text` has not touched, at their new offsets.
    pub fn moved_lints(&self, path: &Path, text: &[u8]) -> Vec<Finding> {
        if self.lints.is_empty() {
            return Vec::new();
        }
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
        self.lints.iter().cloned().filter_map(move_finding).collect()
    }
}
