//! One line for each message and note, in GCC's `FILE:LINE:COLUMN: KIND: TEXT` format.

use std::io::{self, Write};

use super::{Finding, Place, printable};

pub fn write(finding: &Finding, out: &mut dyn Write) -> io::Result<()> {
    let mut line = |place: Option<&Place>, kind: &str, text: &str| match place {
        Some(place) => writeln!(out, "{place}: {kind}: {}", printable(text)),
        None => writeln!(out, "clspir: {kind}: {}", printable(text)),
    };
    let here = finding.place.as_ref();
    let flag = finding.flag.map(|name| format!(", -W{name}")).unwrap_or_default();
    line(here, &finding.severity.to_string(), &format!("{} [{}{flag}]", finding.message, finding.code))?;
    if !finding.caption.is_empty() {
        line(here, "note", &finding.caption)?;
    }
    for remark in finding.labels.iter().chain(&finding.expansions).filter(|remark| !remark.text.is_empty()) {
        line(Some(&remark.place), "note", &remark.text)?;
    }
    for directive in &finding.included_from {
        line(Some(directive), "note", "included from here")?;
    }
    finding.notes.iter().flat_map(|note| note.lines()).try_for_each(|note| line(here, "note", note))?;
    finding.advice().try_for_each(|advice| line(here, "help", advice))
}
