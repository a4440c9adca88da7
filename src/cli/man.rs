//! `clspir man`: one page, with a section for each command.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::arguments::Command;
use super::{Failure, Status, help, output};

pub fn run() -> Result<Status, Failure> {
    let mut page = Vec::new();
    // Writing to memory cannot fail.
    _ = write(&mut page);
    output::print(page).map(|()| Status::Success)
}

fn write(page: &mut Vec<u8>) -> io::Result<()> {
    let mut root = Command::command().disable_help_subcommand(true);
    root.build();
    let man = Man::new(root.clone());
    man.render_title(page)?;
    man.render_name_section(page)?;
    man.render_synopsis_section(page)?;
    Roff::new().control("SH", ["DESCRIPTION"]).to_writer(page)?;
    verbatim(help::CLSPIR, page)?;
    for command in root.get_subcommands() {
        let about = command.get_about().cloned().unwrap_or_default();
        let title = format!("clspir {}", command.get_name()).to_uppercase();
        Roff::new().control("SH", [&*title]).text([roman(format!("{about}."))]).to_writer(page)?;
        let (man, mut parts) = (Man::new(command.clone()), Vec::new());
        man.render_synopsis_section(&mut parts)?;
        man.render_options_section(&mut parts)?;
        // Within a command's section, these are paragraphs.
        for line in String::from_utf8_lossy(&parts).lines() {
            writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
        }
        verbatim(&command.get_after_help().cloned().unwrap_or_default().to_string(), page)?;
    }
    let scope = roman("Every command that reads OpenCL C takes these, anywhere on the line.");
    Roff::new().control("SH", ["COMPILER OPTIONS"]).text([scope]).to_writer(page)?;
    verbatim(&help::compiler_section(&[]), page)
}

fn verbatim(text: &str, page: &mut Vec<u8>) -> io::Result<()> {
    Roff::new().control("PP", []).control("nf", []).text([roman(text)]).control("fi", []).to_writer(page)
}
