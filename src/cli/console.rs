//! What the command says on standard error. If that cannot be written there is no one left to tell.

use std::io::{self, IsTerminal, Write};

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

    pub fn show(&self, log: &BuildLog) -> Status {
        self.show_findings(&report::findings(log), log.reached_limit)
    }

    pub fn show_findings(&self, findings: &[Finding], reached_limit: Option<usize>) -> Status {
        if self.takes_stdout() {
            let mut document = Buffer::no_color();
            // Writing to memory cannot fail.
            _ = self.format.write(findings, &mut document);
            if let Err(failure) = output::print(document.as_slice()) {
                return fail(failure);
            }
        } else if !findings.is_empty() {
            say(|out| self.format.write(findings, out));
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

pub fn note(text: &str) {
    line(&format!("note: {text}"));
}

pub fn line(text: &str) {
    say(|out| writeln!(out, "clspir: {}", printable(text)));
}

pub fn fail(failure: Failure) -> Status {
    say(|out| {
        remark(out, "error", Color::Red, &failure.message)?;
        failure.help.iter().try_for_each(|help| remark(out, "help", Color::Cyan, help))
    });
    failure.status
}

fn remark(out: &mut Buffer, kind: &str, colour: Color, text: &str) -> io::Result<()> {
    write!(out, "clspir: ")?;
    out.set_color(ColorSpec::new().set_fg(Some(colour)).set_bold(true).set_intense(true))?;
    write!(out, "{kind}")?;
    out.reset()?;
    writeln!(out, ": {}", printable(text))
}

fn say(write: impl FnOnce(&mut Buffer) -> io::Result<()>) {
    // `Auto` honours NO_COLOR and TERM.
    let stderr = BufferWriter::stderr(if io::stderr().is_terminal() { ColorChoice::Auto } else { ColorChoice::Never });
    let mut buffer = stderr.buffer();
    _ = write(&mut buffer).and_then(|()| stderr.print(&buffer));
}
