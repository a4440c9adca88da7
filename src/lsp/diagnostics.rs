//! Findings as the protocol's diagnostics.
//!
//! A file shows what the checks of all open documents have found in it, whether or not it is open itself.

use std::ops::Range;
use std::path::{Path, PathBuf};

use gen_lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag, Location, Position,
    PublishDiagnosticsParams, Uri,
};

use super::capabilities::Capabilities;
use super::check::Check;
use super::snapshot::Snapshot;
use super::{Server, transport};
use crate::base::{OrderedMap, OrderedSet};
use crate::diagnostic::Severity;
use crate::project;
use crate::report::{Finding, Place};
use crate::source::is_file;

/// The diagnostics that were last published for each file that has any.
pub type Published = OrderedMap<PathBuf, Vec<Diagnostic>>;

/// What one check has found. Checks that find the same thing give it the same range, code and headline.
pub type DiagnosticsByFile = OrderedMap<PathBuf, OrderedMap<(gen_lsp_types::Range, &'static str, String), Diagnostic>>;

pub fn bytes(place: &Place) -> Range<usize> {
    place.start.offset..place.end.offset
}

impl Server {
    /// Publishes what the new findings of the document at `path` have changed. A `new_version` is published in any case.
    pub(super) fn publish_check(&mut self, path: &Path, new_version: bool) {
        for file in self.convert_findings(path) {
            self.publish(&file, new_version && file == path);
        }
    }

    /// A file shows under the path by which it is open, which may lead through a link.
    pub(super) fn publish_after_opening(&mut self, path: &Path) {
        self.convert_findings_in_namesakes(path).iter().for_each(|file| self.publish(file, false));
    }

    pub(super) fn publish_after_closing(&mut self, path: &Path, uri: Uri, check: Check) {
        self.published.swap_remove(path);
        if uri != self.state.uri_of(path) {
            send(uri, None, Vec::new());
        }
        let mut files = self.convert_findings_in_namesakes(path);
        files.extend(check.diagnostics.into_keys().chain([path.to_owned()]));
        files.iter().for_each(|file| self.publish(file, file == path));
    }

    /// Converts the findings of the document at `path`, and returns the files whose diagnostics may have changed.
    fn convert_findings(&mut self, path: &Path) -> OrderedSet<PathBuf> {
        let check = &mut self.checks[path];
        let new = match &check.findings {
            None => return OrderedSet::default(),
            Some(Ok(findings)) => self.state.diagnostics(path, findings),
            Some(Err(error)) => self.state.error_diagnostics(path, error),
        };
        let old = std::mem::replace(&mut check.diagnostics, new);
        check.diagnostics.keys().cloned().chain([path.to_owned()]).chain(old.into_keys()).collect()
    }

    /// The same for each document that has found something in a file with the name of `path`.
    fn convert_findings_in_namesakes(&mut self, path: &Path) -> OrderedSet<PathBuf> {
        let has_namesake = |check: &Check| check.diagnostics.keys().any(|file| file.file_name() == path.file_name());
        let documents = self.checks.iter().filter(|(_, check)| has_namesake(check)).map(|(path, _)| path.clone());
        documents.collect::<Vec<_>>().iter().flat_map(|document| self.convert_findings(document)).collect()
    }

    /// Publishes the diagnostics of `file` if they have changed, or `always`.
    fn publish(&mut self, file: &Path, always: bool) {
        let document = self.state.files.documents.get(file);
        let finders = self.checks.values().filter_map(|check| Some((check, check.diagnostics.get(file)?)));
        let (finished, running): (Vec<_>, _) = finders.partition(|(check, _)| check.findings.is_some());
        // A file that is not open keeps its diagnostics while the only checks that had any there are running.
        let must_wait = match self.checks.get(file) {
            Some(own) => own.findings.is_none(),
            None => finished.is_empty() && !running.is_empty() && !always,
        };
        let mut distinct = OrderedMap::default();
        for (key, diagnostic) in finished.into_iter().flat_map(|(_, found)| found) {
            distinct.entry(key).or_insert(diagnostic);
        }
        let is_same = distinct.values().copied().eq(self.published.get(file).into_iter().flatten());
        if must_wait || is_same && !always {
            return;
        }
        let diagnostics: Vec<_> = distinct.into_values().cloned().collect();
        send(self.state.uri_of(file), document.map(|document| document.version), diagnostics.clone());
        if diagnostics.is_empty() {
            self.published.swap_remove(file);
        } else {
            self.published.insert(file.into(), diagnostics);
        }
    }

    /// The findings that touch `range` of `file`, each once.
    pub(super) fn findings_at(&self, file: &Path, range: Range<usize>) -> Vec<&Finding> {
        let (mut seen, mut found) = (OrderedSet::default(), Vec::new());
        for (document, check) in self.checks.iter().filter(|(_, check)| check.diagnostics.contains_key(file)) {
            for finding in check.findings.iter().flatten().flatten() {
                if let Some(at) = finding.place.as_ref().map(bytes)
                    && at.start <= range.end
                    && range.start <= at.end
                    && self.state.file_of(finding, document) == file
                    && seen.insert((at, finding.code, &finding.message))
                {
                    found.push(finding);
                }
            }
        }
        found
    }
}

impl Snapshot {
    /// A finding that is not in a file belongs to the `document` whose check reported it.
    fn file_of(&self, finding: &Finding, document: &Path) -> PathBuf {
        let place = finding.place.as_ref().filter(|place| is_file(&place.path));
        place.map_or_else(|| document.into(), |place| self.files.resolve(&place.path))
    }

    fn diagnostics(&self, document: &Path, findings: &[Finding]) -> DiagnosticsByFile {
        let (mut all, mut locate) = (DiagnosticsByFile::default(), self.locator());
        for finding in findings {
            let diagnostic = diagnostic(finding, &self.client.capabilities, &mut locate);
            let key = (diagnostic.range, finding.code, finding.message.clone());
            all.entry(self.file_of(finding, document)).or_default().entry(key).or_insert(diagnostic);
        }
        all
    }

    /// An error in a config shows on its line, and at the top of each `document` that it keeps from being checked.
    fn error_diagnostics(&self, document: &Path, error: &project::Error) -> DiagnosticsByFile {
        let only = |line: usize, message: String| {
            let diagnostic = project_error(error, line as u32, message.clone());
            OrderedMap::from_iter([((diagnostic.range, "", message), diagnostic)])
        };
        let in_config =
            error.location.iter().map(|at| (self.files.resolve(&at.path), only(at.line - 1, error.message.clone())));
        let mut all: DiagnosticsByFile = in_config.collect();
        all.entry(document.into()).or_insert_with(|| only(0, error.to_string()));
        all
    }
}

fn send(uri: Uri, version: Option<i32>, diagnostics: Vec<Diagnostic>) {
    transport::notify("textDocument/publishDiagnostics", PublishDiagnosticsParams { uri, version, diagnostics });
}

fn project_error(error: &project::Error, line: u32, message: String) -> Diagnostic {
    let [start, end] = [line, line + 1].map(|line| Position { line, character: 0 });
    Diagnostic {
        range: gen_lsp_types::Range { start, end },
        severity: Some(DiagnosticSeverity::Error),
        source: Some("clspir".into()),
        message: error.help.iter().fold(message, |message, help| format!("{message}\nhelp: {help}")).into(),
        ..Diagnostic::default()
    }
}

/// A related location that the client cannot show becomes a line of the message.
pub fn diagnostic(
    finding: &Finding,
    capabilities: &Capabilities,
    locate: &mut impl FnMut(&Path, &Range<usize>) -> Location,
) -> Diagnostic {
    let mut locate = |place: &Place| is_file(&place.path).then(|| locate(&place.path, &bytes(place)));
    let remarks = finding.labels.iter().chain(&finding.expansions).map(|remark| (&remark.place, remark.text.as_str()));
    let remarks = remarks.chain(finding.included_from.iter().map(|place| (place, "included from here")));
    let (mut message, mut related) = (finding.paragraph(), Vec::new());
    if let Some(place) = finding.place.as_ref().filter(|place| !is_file(&place.path)) {
        message = format!("{place}: {message}");
    }
    for (place, text) in remarks {
        match locate(place).filter(|_| capabilities.related_information) {
            Some(location) => related.push(DiagnosticRelatedInformation { location, message: text.into() }),
            None => message += &format!("\n{place}: {text}"),
        }
    }
    // An unused value or comparison is more likely a typo than something to remove.
    let is_unused = finding
        .flag
        .and_then(|flag| flag.strip_prefix("unused-"))
        .is_some_and(|what| !["value", "comparison"].contains(&what));
    Diagnostic {
        range: finding.place.as_ref().and_then(locate).map(|location| location.range).unwrap_or_default(),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
        }),
        code: Some(finding.code.to_owned().into()),
        source: Some("clspir".into()),
        message: message.into(),
        tags: (is_unused && capabilities.unnecessary_tag).then(|| vec![DiagnosticTag::Unnecessary]),
        related_information: Some(related).filter(|related| !related.is_empty()),
        ..Diagnostic::default()
    }
}
