//! What the command says on standard error. If that cannot be written there is no one left to tell.

use std::io::{self, IsTerminal, Write};

use codespan_reporting::term::termcolor::{Buffer, BufferWriter, Color, ColorChoice, ColorSpec, WriteColor};

use super::{Failure, Status};
use crate::diagnostic::Severity;
use crate::driver::Outcome;
use crate::report::{self, Finding, Format, printable};

#[derive(Default, clap::Args)]
pub struct Style {
    /// How to show diagnostics: with their source lines, or one line each
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Style {
    /// Shows the diagnostics of `outcome` that `is_new` lets through.
    pub fn show(&self, outcome: &Outcome, is_new: impl FnMut(&Finding) -> bool) -> Status {
        if !outcome.diagnostics.is_empty() {
            let findings = outcome.diagnostics.iter().map(|found| report::resolve(found.clone(), &outcome.cx));
            let findings: Vec<_> = findings.filter(is_new).collect();
            say(|out| self.format.write(&findings, out));
        }
        if outcome.is_cut_short {
            let errors = outcome.diagnostics.iter().filter(|found| found.severity == Severity::Error).count();
            say(|out| {
                writeln!(out, "clspir: note: stopped at the limit of {errors}; `-ferror-limit=0` shows all errors")
            });
        }
        if outcome.has_errors() { Status::BadSource } else { Status::Success }
    }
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
