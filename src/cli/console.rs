//! Diagnostics and messages. A failure to write to standard error is ignored, as it cannot be reported.

use std::io::{self, IsTerminal, Write};
use std::path::{Component, Path, PathBuf};

use codespan_reporting::term::termcolor::{Buffer, BufferWriter, Color, ColorChoice, ColorSpec, WriteColor};

use super::{Failure, Status, output};
use crate::diagnostic::Severity;
use crate::driver::BuildLog;
use crate::preprocess::COMMAND_LINE;
use crate::preprocess::rules::MISSING_INCLUDE;
use crate::report::{self, Finding, Format, printable};

#[derive(Debug, Default, PartialEq, clap::Args)]
pub struct Style {
    /// How to show diagnostics: with their source lines, one line each, or on standard output for other programs
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Style {
    /// Whether the diagnostics go to standard output.
    pub fn takes_stdout(&self) -> bool {
        self.format.is_data()
    }

    /// Whether the format tells which fixes are machine-applicable.
    pub fn shows_applicability(&self) -> bool {
        self.format == Format::Json
    }

    pub fn show(&self, log: &BuildLog) -> Status {
        self.show_findings(&report::findings(log), log.reached_limit())
    }

    pub fn show_findings(&self, findings: &[Finding], reached_limit: Option<usize>) -> Status {
        if self.takes_stdout() {
            let mut document = Buffer::no_color();
            // Writing to memory cannot fail.
            _ = self.format.write(findings, &repository_path, &mut document);
            if let Err(failure) = output::print(document.as_slice()) {
                return fail(failure);
            }
        } else if !findings.is_empty() {
            to_stderr(|out| self.format.write(findings, &repository_path, out));
        }
        if let Some(limit) = reached_limit {
            note(&format!("stopped at the limit of {limit}; `-ferror-limit=0` shows all errors"));
        }
        let is_in_options =
            |finding: &Finding| finding.place.as_ref().is_some_and(|place| *place.path == *COMMAND_LINE);
        if findings.iter().any(|finding| finding.code == MISSING_INCLUDE.code && is_in_options(finding)) {
            Status::Unusable
        } else if reached_limit.is_some() || findings.iter().any(|finding| finding.severity == Severity::Error) {
            Status::BadSource
        } else {
            Status::Success
        }
    }
}

/// `path` as git names it. The search for a header may have gone through `..`, perhaps out of a linked folder.
fn repository_path(path: &Path) -> PathBuf {
    let has_parent = path.components().any(|part| part == Component::ParentDir);
    if has_parent { relative_to_current(path) } else { path.strip_prefix(".").unwrap_or(path).into() }
}

/// The real file that `path` leads to, relative to the current folder.
pub fn relative_to_current(path: &Path) -> PathBuf {
    let [file, current] = [path, ".".as_ref()].map(|path| dunce::canonicalize(path).ok());
    file.zip(current).and_then(|(file, current)| pathdiff::diff_paths(file, current)).unwrap_or_else(|| path.into())
}

pub fn note(text: &str) {
    line(&format!("note: {text}"));
}

/// A note on `count` of `noun`, unless there are none.
pub fn note_count(before: &str, count: usize, noun: &str, after: &str) {
    if count > 0 {
        note(&format!("{before} {}{after}", crate::base::counted(count, noun)));
    }
}

pub fn line(text: &str) {
    to_stderr(|out| writeln!(out, "clspir: {}", printable(text)));
}

pub fn fail(failure: Failure) -> Status {
    to_stderr(|out| {
        labelled(out, "error", Color::Red, &failure.message)?;
        failure.help.iter().try_for_each(|help| labelled(out, "help", Color::Cyan, help))
    });
    failure.status
}

fn labelled(out: &mut Buffer, kind: &str, color: Color, text: &str) -> io::Result<()> {
    write!(out, "clspir: ")?;
    out.set_color(ColorSpec::new().set_fg(Some(color)).set_bold(true).set_intense(true))?;
    write!(out, "{kind}")?;
    out.reset()?;
    writeln!(out, ": {}", printable(text))
}

fn to_stderr(write: impl FnOnce(&mut Buffer) -> io::Result<()>) {
    // `Auto` honours NO_COLOR and TERM.
    let stderr = BufferWriter::stderr(if io::stderr().is_terminal() { ColorChoice::Auto } else { ColorChoice::Never });
    let mut buffer = stderr.buffer();
    _ = write(&mut buffer).and_then(|()| stderr.print(&buffer));
}
