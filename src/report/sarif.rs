//! Findings as a SARIF 2.1.0 log with one run.

use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path};

use serde::Serialize;
use serde_json::{Value, json};

use super::json::{LazyArray, write_document};
use super::{Finding, Fix, Place, RepositoryPath};
use crate::base::{OrderedMap, OrderedSet};
use crate::diagnostic::{Rule, Severity};
use crate::driver::rules;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

#[derive(Serialize)]
struct Log<R> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    runs: [Run<R>; 1],
    version: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<R> {
    column_kind: &'static str,
    invocations: [Value; 1],
    results: R,
    tool: Value,
}

pub fn write(findings: &[Finding], paths: RepositoryPath, out: &mut dyn Write) -> io::Result<()> {
    let codes: OrderedSet<_> = findings.iter().map(|finding| finding.code).collect();
    let rules: Value = rules().filter(|rule| codes.contains(rule.code)).map(rule).collect();
    // GitHub rejects a log in which a result has no location.
    let (located, about_options): (Vec<_>, Vec<_>) =
        findings.iter().partition(|finding| finding.place.as_ref().is_some_and(Place::is_in_file));
    let invocation = json!({
        "executionSuccessful": about_options.iter().all(|finding| finding.severity != Severity::Error),
        "toolConfigurationNotifications": about_options.into_iter().map(notification).collect::<Value>(),
    });
    let run = Run {
        column_kind: "unicodeCodePoints",
        invocations: [invocation],
        results: LazyArray(located.iter().map(|finding| result(finding, paths))),
        tool: json!({ "driver": { "name": "clspir", "version": env!("CARGO_PKG_VERSION"), "rules": rules } }),
    };
    write_document(&Log { schema: SCHEMA, runs: [run], version: "2.1.0" }, out)
}

/// SARIF 3.58
fn notification(finding: &Finding) -> Value {
    json!({
        "associatedRule": { "id": finding.code },
        "level": finding.severity.to_string(),
        "message": message(&finding.paragraph()),
    })
}

fn rule(rule: &Rule) -> Value {
    let prose = rule.explanation.split_whitespace().collect::<Vec<_>>().join(" ");
    json!({
        "id": rule.code,
        "name": rule.name,
        "shortDescription": message(rule.name),
        "fullDescription": message(&prose),
        "help": message(&super::explain(rule)),
    })
}

fn result(finding: &Finding, paths: RepositoryPath) -> Value {
    let location =
        |place: &Place| json!({ "artifactLocation": { "uri": uri(&paths(&place.path)) }, "region": region(place) });
    let remarks = finding.labels.iter().chain(&finding.expansions).filter(|remark| remark.place.is_in_file());
    let related = remarks.enumerate().map(|(id, remark)| {
        json!({ "id": id, "physicalLocation": location(&remark.place), "message": message(&remark.text) })
    });
    json!({
        "ruleId": finding.code,
        "level": finding.severity.to_string(),
        "message": message(&finding.paragraph()),
        "locations": finding.place.iter().map(|place| json!({ "physicalLocation": location(place) })).collect::<Value>(),
        "relatedLocations": related.collect::<Value>(),
        "fixes": finding.fix.iter().filter(|fix| !fix.edits.is_empty()).map(|it| fix(it, paths)).collect::<Value>(),
    })
}

fn fix(fix: &Fix, paths: RepositoryPath) -> Value {
    let mut by_file: OrderedMap<&Path, Vec<Value>> = OrderedMap::default();
    for edit in &fix.edits {
        let replacement = json!({ "deletedRegion": region(&edit.place), "insertedContent": { "text": edit.text } });
        by_file.entry(&edit.place.path).or_default().push(replacement);
    }
    let change = |(path, replacements)| json!({ "artifactLocation": { "uri": uri(&paths(path)) }, "replacements": replacements });
    json!({ "description": message(&fix.title), "artifactChanges": by_file.into_iter().map(change).collect::<Value>() })
}

/// Braces mark placeholders in a message, and `[text](target)` is a link.
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    let has_link = text.contains("](");
    json!({ "text": if has_link { text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]") } else { text } })
}

fn region(Place { start, end, .. }: &Place) -> Value {
    json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column })
}

/// A relative reference for a relative path, and otherwise a `file` URI.
fn uri(path: &Path) -> String {
    let bytes = path.as_os_str().as_encoded_bytes();
    let escape = |&byte: &u8| match char::from(byte) {
        MAIN_SEPARATOR => "/".to_owned(),
        ':' if path.is_absolute() => ":".to_owned(),
        plain if plain.is_ascii_alphanumeric() || "-._~/".contains(plain) => plain.into(),
        _ => format!("%{byte:02X}"),
    };
    let escaped: String = bytes.iter().map(escape).collect();
    if path.is_absolute() { format!("file:///{}", escaped.trim_start_matches('/')) } else { escaped }
}
