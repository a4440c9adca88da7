//! Findings as one JSON document. `docs/ci.md` describes it.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{Finding, Place, Position, Remark};

/// Incremented when a key is removed or changes its meaning.
const VERSION: u32 = 1;

/// An array whose elements are made as they are written, since a tree of all findings would take several times their memory.
pub(super) struct LazyArray<I>(pub I);

impl<I: Iterator<Item = Value> + Clone> Serialize for LazyArray<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

pub(super) fn write_document(document: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, document)?;
    writeln!(out)
}

pub fn write(findings: &[Finding], out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<F> {
        findings: F,
        version: u32,
    }
    write_document(&Document { findings: LazyArray(findings.iter().map(finding)), version: VERSION }, out)
}

fn finding(finding: &Finding) -> Value {
    let remarks = |remarks: &[Remark]| -> Value {
        remarks.iter().map(|remark| json!({ "place": place(&remark.place), "text": remark.text })).collect()
    };
    let fix = finding.fix.as_ref().map(|fix| {
        let edits: Value =
            fix.edits.iter().map(|edit| json!({ "place": place(&edit.place), "text": edit.text })).collect();
        json!({ "title": fix.title, "keeps_meaning": fix.keeps_meaning, "edits": edits })
    });
    json!({
        "code": finding.code,
        "name": finding.flag,
        "severity": finding.severity.to_string(),
        "message": finding.message,
        "place": finding.place.as_ref().map(place),
        "caption": finding.caption,
        "labels": remarks(&finding.labels),
        "expansions": remarks(&finding.expansions),
        "included_from": finding.included_from.iter().map(place).collect::<Value>(),
        "notes": finding.notes,
        "help": finding.help,
        "variants": finding.variants,
        "devices": finding.devices,
        "fix": fix,
    })
}

fn place(place: &Place) -> Value {
    let position = |at: Position| json!({ "line": at.line, "column": at.column, "offset": at.offset });
    json!({ "path": place.path.to_string_lossy(), "start": position(place.start), "end": position(place.end) })
}
