//! The workflow commands that make annotations in GitHub Actions: one line for each finding.

use std::io::{self, Write};
use std::path::MAIN_SEPARATOR;

use super::{Finding, RepositoryPath, printable};

pub fn write(finding: &Finding, paths: RepositoryPath, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "::{} ", finding.severity)?;
    if let Some(place) = finding.place.as_ref().filter(|place| place.is_in_file()) {
        let (start, end) = (place.start, place.end);
        let path = paths(&place.path).to_string_lossy().replace(MAIN_SEPARATOR, "/");
        write!(out, "file={},line={},endLine={},", property(&path), start.line, end.line)?;
        // An annotation of several lines has no columns.
        if start.line == end.line {
            write!(out, "col={},endColumn={},", start.column, end.column)?;
        }
    }
    let title = finding.flag.map_or(finding.code.to_owned(), |name| format!("{} {name}", finding.code));
    let labels = finding.labels.iter().chain(&finding.expansions).map(|one| format!("\n{}: {}", one.place, one.text));
    let text = finding.paragraph() + &labels.collect::<String>();
    writeln!(out, "title={}::{}", property(&title), data(&text))
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
