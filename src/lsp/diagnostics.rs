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
use super::{Server, transport};
use crate::base::{OrderedMap, OrderedSet};
use crate::diagnostic::Severity;
use crate::ide::is_file;
use crate::project;
use crate::report::{Finding, Place};

/// The diagnostics that were last published for each file that has any.
pub type Published = OrderedMap<PathBuf, Vec<Diagnostic>>;

pub fn bytes(place: &Place) -> Range<usize> {
    place.start.offset..place.end.offset
}

impl Server {
    /// Publishes for `path`, and for all files whose diagnostics have changed.
    pub(super) fn publish(&mut self, path: Option<&Path>) {
        let mut all = self.diagnostics();
        if let Some(path) = path {
            all.entry(path.into()).or_default();
        }
        // While a document's check is pending, what it found in files that are not open stays.
        let is_idle = !self.checks.values().any(Check::is_pending);
        for shown in self.published.keys().filter(|&shown| is_idle || self.checks.contains_key(shown)) {
            all.entry(shown.clone()).or_default();
        }
        for (file, diagnostics) in all {
            let is_same = self.published.get(&file).map_or(&[][..], Vec::as_slice) == diagnostics;
            if self.checks.get(&file).is_some_and(|check| check.findings.is_none()) || is_same && Some(&*file) != path {
                continue;
            }
            let version = self.state.files.documents.get(&file).map(|document| document.version);
            send(self.state.uri_of(&file), version, diagnostics.clone());
            self.published.insert(file, diagnostics);
        }
        self.published.retain(|_, diagnostics| !diagnostics.is_empty());
    }

    pub(super) fn publish_after_closing(&mut self, path: &Path, uri: Uri) {
        self.published.swap_remove(path);
        if uri != self.state.uri_of(path) {
            send(uri, None, Vec::new());
        }
        self.publish(Some(path));
    }

    /// Each finding once, with its file. One that is not in a file belongs to the document whose check reported it.
    pub(super) fn findings(&self) -> Vec<(PathBuf, &Finding)> {
        let (mut seen, mut found) = (OrderedSet::default(), Vec::new());
        for (path, check) in &self.checks {
            for finding in check.findings.iter().flatten().flatten() {
                let place = finding.place.as_ref().filter(|place| is_file(&place.path));
                let file = place.map_or_else(|| path.clone(), |place| self.state.files.resolve(&place.path));
                if seen.insert((file.clone(), place.map(bytes), finding.code, &finding.message)) {
                    found.push((file, finding));
                }
            }
        }
        found
    }

    fn diagnostics(&self) -> Published {
        let (mut all, mut locate) = (Published::default(), self.state.locator());
        for (file, finding) in self.findings() {
            all.entry(file).or_default().push(diagnostic(finding, &self.state.client.capabilities, &mut locate));
        }
        // An error in a config shows on its line, and at the top of each document that it keeps from being checked.
        for (path, check) in &self.checks {
            let Some(Err(error)) = &check.findings else { continue };
            let at_top = (path.clone(), 0, error.to_string());
            let in_config = error.location.as_ref();
            let in_config =
                in_config.map(|at| (self.state.files.resolve(&at.path), at.line - 1, error.message.clone()));
            let is_config = in_config.as_ref().is_some_and(|(file, ..)| file == path);
            for (file, line, message) in in_config.into_iter().chain((!is_config).then_some(at_top)) {
                let (list, diagnostic) = (all.entry(file).or_default(), project_error(error, line as u32, message));
                if !list.contains(&diagnostic) {
                    list.push(diagnostic);
                }
            }
        }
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
    let is_unused = finding.flag.is_some_and(|flag| flag.starts_with("unused-") && flag != "unused-value");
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
