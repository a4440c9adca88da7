//! `clspir build`

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use super::disk::{Disk, read_source};
use super::{Failure, Status, console, output};
use crate::driver::{self, Goal, Settings};
use crate::options::{Format, Request};

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct Arguments {
    /// The source; `-` is standard input
    file: PathBuf,
    /// Where to write; `-` is standard output [default: FILE's name with .bc, .ll, .spv or .spvasm, in this folder]
    #[arg(short, long, value_name = "OUT", allow_hyphen_values = true)]
    output: Option<PathBuf>,
    /// Write text instead of a binary
    #[arg(short = 'S')]
    text: bool,
    /// Only preprocess, to standard output unless -o is given
    #[arg(short = 'E')]
    preprocess: bool,
    /// With -E, leave out the line markers
    #[arg(short = 'P', requires = "preprocess")]
    plain: bool,
    /// With -E, print the macros instead; also spelt -dM
    #[arg(long, requires = "preprocess")]
    macros: bool,
    #[command(flatten)]
    style: console::Style,
}

pub fn run(arguments: &Arguments, request: &Request) -> Result<Status, Failure> {
    let (settings, goal) = (Settings::with_files(request, &Disk)?, arguments.goal());
    if matches!(goal, Goal::Text | Goal::Binary) {
        settings.options.check_loadable()?;
    }
    let default = || default_destination(&arguments.file, goal, settings.options.target.format);
    let destination = arguments.output.clone().unwrap_or_else(default);
    if goal == Goal::Binary && destination == Path::new("-") && io::stdout().is_terminal() {
        let help = "name a file with `-o`, or ask for text with `-S`";
        return Err(Failure::new("a binary would garble the terminal", Some(help.into())));
    }
    if destination == Path::new("-") && arguments.style.takes_stdout() {
        let help = "name a file with `-o`";
        return Err(Failure::new("this `--format` and the result would both go to standard output", Some(help.into())));
    }
    // The process is about to end, which frees it faster.
    let outcome = ManuallyDrop::new(driver::run(goal, &settings, &[read_source(&arguments.file)?], &Disk)?);
    let status = arguments.style.show(&outcome);
    if let Some(bytes) = &outcome.output {
        output::write(&destination, bytes, outcome.cx.sources.files().map(|(_, file)| &*file.path))?;
    }
    Ok(status)
}

impl Arguments {
    fn goal(&self) -> Goal {
        match self {
            Self { macros: true, .. } => Goal::Macros,
            Self { preprocess: true, .. } => Goal::Preprocessed { has_line_markers: !self.plain },
            Self { text: true, .. } => Goal::Text,
            _ => Goal::Binary,
        }
    }
}

fn default_destination(source: &Path, goal: Goal, format: Format) -> PathBuf {
    let (binary, text) = if format == Format::SpirV { ("spv", "spvasm") } else { ("bc", "ll") };
    match (source.file_name().filter(|_| source != "-"), goal) {
        (Some(name), Goal::Binary) => Path::new(name).with_extension(binary),
        (Some(name), Goal::Text) => Path::new(name).with_extension(text),
        _ => "-".into(),
    }
}
