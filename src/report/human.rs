//! Source lines with labels under them, rendered by codespan-reporting.
//!
//! A finding carries only the lines that it points at. These form an excerpt of each file, which maps back to the real
//! line and column numbers.

use std::ops::Range;
use std::{fmt, io};

use codespan_reporting::diagnostic::{Diagnostic, Label, LabelStyle};
use codespan_reporting::files::{Error, Files};
use codespan_reporting::term::termcolor::{NoColor, WriteColor};
use codespan_reporting::term::{self, Config};

use super::{Edit, Finding, Place, printable};
use crate::diagnostic::Severity;

pub fn write(finding: &Finding, out: &mut dyn WriteColor) -> io::Result<()> {
    let primary = finding.place.iter().map(|place| (LabelStyle::Primary, place, &finding.caption));
    let remarks = finding.labels.iter().chain(&finding.expansions);
    let marks: Vec<_> =
        primary.chain(remarks.map(|remark| (LabelStyle::Secondary, &remark.place, &remark.text))).collect();
    let excerpts = Excerpts::new(marks.iter().map(|&(_, place, _)| place).collect());
    let labels = marks.iter().filter_map(|&(style, place, text)| {
        let (file, range) = excerpts.find(place)?;
        Some(Label::new(style, file, range).with_message(printable(text)))
    });

    let diagnostic = match finding.severity {
        Severity::Error => Diagnostic::error(),
        Severity::Warning => Diagnostic::warning(),
    };
    let flag = finding.flag.map(|name| format!(" [-W{name}]")).unwrap_or_default();
    let diagnostic = diagnostic.with_code(finding.code).with_message(printable(&finding.message) + &flag);
    let diagnostic = diagnostic.with_labels_iter(labels).with_notes_iter(footnotes(finding));
    term::emit_to_write_style(&mut &mut *out, &Config::default(), &excerpts, &diagnostic).map_err(|error| match error {
        Error::Io(error) => error,
        other => io::Error::other(other),
    })
}

/// Displays as the command prints it, without colour.
impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut text = NoColor::new(Vec::new());
        write(self, &mut text).map_err(|_| fmt::Error)?;
        out.write_str(&String::from_utf8_lossy(text.get_ref()))
    }
}

fn footnotes(finding: &Finding) -> impl Iterator<Item = String> {
    let lines = |text: &str| text.lines().map(printable).collect::<Vec<_>>().join("\n      ");
    let includes = finding.included_from.iter().map(|directive| format!("note: included from {directive}"));
    let notes = finding.notes.iter().map(move |note| format!("note: {}", lines(note)));
    let help = finding.help.iter().map(move |help| format!("help: {}", lines(help)));
    let fix = finding.fix.iter().map(move |fix| {
        let preview = fixed_line(&fix.edits).map(|line| format!("\n      {line}")).unwrap_or_default();
        format!("help: {}{preview}", lines(&fix.title))
    });
    includes.chain(notes).chain(help).chain(fix)
}

/// The line as it reads after `edits`, if they all lie within one and leave something of it.
fn fixed_line(edits: &[Edit]) -> Option<String> {
    let first = &edits.first()?.place;
    let mut sorted: Vec<_> = edits.iter().collect();
    sorted.sort_by_key(|edit| edit.place.start);
    let (mut fixed, mut copied) = (String::new(), 0);
    for Edit { place, text } in sorted {
        if !same_line(place, first) || place.end.line != first.start.line || text.contains('\n') {
            return None;
        }
        fixed += first.line.get(copied..place.highlight.start)?;
        fixed += &printable(text);
        copied = place.highlight.end;
    }
    fixed += &first.line[copied..];
    Some(fixed.trim().to_owned()).filter(|line| !line.is_empty())
}

fn same_line(a: &Place, b: &Place) -> bool {
    (&a.path, a.start.line, &a.line) == (&b.path, b.start.line, &b.line)
}

struct Excerpts<'a>(Vec<Excerpt<'a>>);

/// The lines of one file that a finding points at.
struct Excerpt<'a> {
    /// Each with its bytes in `text`.
    places: Vec<(&'a Place, Range<usize>)>,
    text: String,
    /// The bytes of each line in `text`, and its real number.
    lines: Vec<(Range<usize>, usize)>,
}

impl<'a> Excerpts<'a> {
    fn new(mut places: Vec<&'a Place>) -> Self {
        places.sort_by_key(|place| (&place.path, &place.presumed.0, place.start));
        Self(places.chunk_by(|a, b| (&a.path, &a.presumed.0) == (&b.path, &b.presumed.0)).map(Excerpt::new).collect())
    }

    fn find(&self, place: &Place) -> Option<(usize, Range<usize>)> {
        self.0.iter().enumerate().find_map(|(file, excerpt)| {
            excerpt.places.iter().find(|(known, _)| *known == place).map(|(_, range)| (file, range.clone()))
        })
    }
}

impl<'a> Excerpt<'a> {
    fn new(sorted: &[&'a Place]) -> Self {
        let mut excerpt = Self { places: Vec::new(), text: String::new(), lines: Vec::new() };
        for places in sorted.chunk_by(|a, b| same_line(a, b)) {
            let number = places[0].presumed.1;
            // Two lines without labels are rendered as a gap.
            if excerpt.lines.last().is_some_and(|&(_, last)| last + 1 < number) {
                excerpt.push_line("", number);
                excerpt.push_line("", number);
            }
            let at = excerpt.text.len();
            excerpt
                .places
                .extend(places.iter().map(|&place| (place, at + place.highlight.start..at + place.highlight.end)));
            excerpt.push_line(&places[0].line, number);
        }
        excerpt
    }

    fn push_line(&mut self, line: &str, number: usize) {
        let start = self.text.len();
        self.text.extend([line, "\n"]);
        self.lines.push((start..self.text.len(), number));
    }
}

impl<'a> Files<'a> for Excerpts<'_> {
    type FileId = usize;
    type Name = String;
    type Source = &'a str;

    fn name(&self, file: usize) -> Result<String, Error> {
        Ok(self.0[file].places[0].0.printable_path())
    }

    fn source(&'a self, file: usize) -> Result<&'a str, Error> {
        Ok(&self.0[file].text)
    }

    fn line_index(&self, file: usize, byte: usize) -> Result<usize, Error> {
        Ok(self.0[file].lines.partition_point(|(line, _)| line.end <= byte))
    }

    fn line_number(&self, file: usize, line: usize) -> Result<usize, Error> {
        // `#line 0` is allowed, and codespan-reporting counts digits with a logarithm.
        Ok(self.0[file].lines[line].1.max(1))
    }

    fn column_number(&self, file: usize, _line: usize, byte: usize) -> Result<usize, Error> {
        let starting_here = self.0[file].places.iter().find(|(_, range)| range.start == byte);
        starting_here.map(|(place, _)| place.start.column).ok_or(Error::InvalidCharBoundary { given: byte })
    }

    fn line_range(&self, file: usize, line: usize) -> Result<Range<usize>, Error> {
        Ok(self.0[file].lines[line].0.clone())
    }
}
