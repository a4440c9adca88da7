//! Findings as the protocol's diagnostics.
//!
//! A file shows what the checks of all open documents have found in it, whether or not it is open itself.

use std::ops::Range;
use std::path::{Path, PathBuf};

use gen_lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag, Location, PublishDiagnosticsParams,
    Uri,
};

use super::Server;
use super::capabilities::Capabilities;
use crate::base::{OrderedMap, OrderedSet};
use crate::diagnostic::Severity;
use crate::project;
use crate::report::{Finding, Place};

/// What each file was last given, unless that was nothing.
pub type Published = OrderedMap<PathBuf, Vec<Diagnostic>>;

pub fn bytes(place: &Place) -> Range<usize> {
    place.start.offset..place.end.offset
}

impl Server<'_> {
    /// Publishes for `path`, and for all files whose diagnostics have changed.
    pub(super) fn publish(&mut self, path: Option<&Path>) {
        let mut all = self.diagnostics();
        if let Some(path) = path {
            all.entry(path.into()).or_default();
        }
        // While a document waits for its check, what it found in files that are not open stays.
        let is_settled = !self.documents.values().any(|document| document.is_stale());
        for shown in self.published.keys().filter(|&shown| is_settled || self.documents.contains_key(shown)) {
            all.entry(shown.clone()).or_default();
        }
        for (file, diagnostics) in all {
            let document = self.documents.get(&file);
            let is_same = self.published.get(&file).map_or(&[][..], Vec::as_slice) == diagnostics;
            if document.is_some_and(|document| document.is_stale()) || is_same && Some(&*file) != path {
                continue;
            }
            let (uri, version) = (self.uri_of(&file), document.map(|document| document.version));
            self.send_diagnostics(uri, version, diagnostics.clone());
            self.published.insert(file, diagnostics);
        }
        self.published.retain(|_, diagnostics| !diagnostics.is_empty());
    }

    pub(super) fn publish_after_closing(&mut self, path: &Path, uri: Uri) {
        self.published.swap_remove(path);
        if uri != self.uri_of(path) {
            self.send_diagnostics(uri, None, Vec::new());
        }
        self.publish(Some(path));
    }

    fn send_diagnostics(&self, uri: Uri, version: Option<i32>, diagnostics: Vec<Diagnostic>) {
        self.transport
            .notify("textDocument/publishDiagnostics", PublishDiagnosticsParams { uri, version, diagnostics });
    }

    /// Each finding once, with its file. One that has no place in a file belongs to the document that drew it.
    pub(super) fn findings(&self) -> Vec<(PathBuf, &Finding)> {
        let (mut seen, mut found) = (OrderedSet::default(), Vec::new());
        for (path, document) in self.documents.iter().filter(|(_, document)| !document.is_stale()) {
            for finding in &document.progress.findings {
                let place = finding.place.as_ref().filter(|place| place.path.is_absolute());
                let file = place.map_or_else(|| path.clone(), |place| self.files.resolve(&place.path));
                if seen.insert((file.clone(), place.map(bytes), finding.code, &finding.message)) {
                    found.push((file, finding));
                }
            }
        }
        found
    }

    fn diagnostics(&self) -> Published {
        let (mut all, mut locate) = (Published::default(), self.locator());
        for (file, finding) in self.findings() {
            all.entry(file).or_default().push(diagnostic(finding, &self.client.capabilities, &mut locate));
        }
        for (path, document) in self.documents.iter().filter(|(_, document)| !document.is_stale()) {
            let Some(fault) = &document.progress.fault else { continue };
            let at_start = (path.clone(), 0, fault.to_string());
            let in_config =
                fault.location.as_ref().map(|at| (self.files.resolve(&at.path), at.line - 1, fault.message.clone()));
            let is_config = in_config.as_ref().is_some_and(|(file, ..)| file == path);
            for (file, line, message) in in_config.into_iter().chain((!is_config).then_some(at_start)) {
                let (list, diagnostic) = (all.entry(file).or_default(), unusable(fault, line as u32, message));
                if !list.contains(&diagnostic) {
                    list.push(diagnostic);
                }
            }
        }
        all
    }
}

fn unusable(fault: &project::Error, line: u32, message: String) -> Diagnostic {
    let [start, end] = [line, line + 1].map(|line| gen_lsp_types::Position { line, character: 0 });
    Diagnostic {
        range: gen_lsp_types::Range { start, end },
        severity: Some(DiagnosticSeverity::Error),
        source: Some("clspir".into()),
        message: fault.help.iter().fold(message, |message, help| format!("{message}\nhelp: {help}")).into(),
        ..Diagnostic::default()
    }
}

pub fn diagnostic(
    finding: &Finding,
    capabilities: &Capabilities,
    locate: &mut impl FnMut(&Path, &Range<usize>) -> Location,
) -> Diagnostic {
    let mut locate = |place: &Place| place.path.is_absolute().then(|| locate(&place.path, &bytes(place)));
    let remarks = finding.labels.iter().chain(&finding.expansions).map(|remark| (&remark.place, remark.text.as_str()));
    let remarks = remarks.chain(finding.included_from.iter().map(|place| (place, "included from here")));
    let (mut message, mut related) = (finding.paragraph(), Vec::new());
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
