//! `clspir record`

use std::ffi::OsString;
use std::path::Path;

use super::host_process::{HostProcess, note_binaries};
use super::{Disk, Failure, console, output};
use crate::base::{OrderedMap, counted, list};
use crate::layer::Logs;
use crate::project::record::{Additions, Import, MAX_ALIKE_PROGRAMS};
use crate::project::{Overrides, Workspace};

/// How many programs a note names.
const MOST_NAMED: usize = 5;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The program to run, and its arguments
    #[arg(required = true, last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

/// Returns the command's exit status, unless that is 0 and recording has failed.
pub fn run(Arguments { command }: &Arguments, options: &[String]) -> Result<u8, Failure> {
    if let Some(option) = options.first() {
        let help = "the host's own options are recorded; give others to `clspir check`";
        return Err(Failure::new(format!("`record` does not take `{option}`"), Some(help.into())));
    }
    let path = Workspace::new(Overrides::default(), &Disk).record_path(&Disk);
    // A long run must not be wasted on a record or a config that cannot be used.
    Import::check_project(&path, &Disk)?;
    HostProcess::new()?.run(command, "nothing was recorded", |logs| record(logs, &path))
}

/// Returns false if the host built nothing from source.
fn record(logs: &Logs, path: &Path) -> Result<bool, Failure> {
    let import = Import::new(logs, path, &Disk)?;
    if import.builds == 0 {
        return Ok(false);
    }
    let mut failures = OrderedMap::<_, usize>::default();
    import.failures.iter().for_each(|reason| *failures.entry(reason).or_default() += 1);
    for (reason, count) in failures {
        console::note(&format!("left out {}: {reason}", counted(count, "build")));
    }
    let (builds, rejected) = (import.builds - import.failures.len(), import.rejected);
    if builds == 0 {
        return Err(Failure::new("nothing was recorded: every build was left out", None));
    }
    for (names, verdicts) in [
        (&import.rejected_by_driver, "the driver rejected, and in which `check` finds no error"),
        (&import.rejected_by_clspir, "the driver accepted, and in which `check` finds errors"),
    ] {
        console::note_count("recorded", names.len(), "program", &format!(" that {verdicts}{}", naming(names.iter())));
    }
    let mut additions = Additions::default();
    output::update(path, || {
        let text;
        (text, additions) = import.merge(&Disk)?;
        Ok(text)
    })?;

    let Additions { added, thinned, dropped, superseded, total, stored } = additions;
    let limit = format!("; at most {MAX_ALIKE_PROGRAMS} that differ only in numbers are kept");
    console::note_count("the driver rejected", rejected, "build", ", which `check` will report too");
    note_binaries("did not record", logs);
    console::note_count("left out", thinned, "program", &limit);
    console::note_count("dropped", dropped, "program", " whose sources are gone");
    let (names, advice) = (naming(superseded.iter()), "if that is out of date, delete the record and run again");
    let after = format!(" whose sources this run built in another way{names}; {advice}");
    console::note_count("kept", superseded.len(), "earlier program", &after);
    console::note_count(
        "the record holds the whole text of",
        stored,
        "program",
        ", as no source in the project matches",
    );
    let (builds, total) = (counted(builds, "build"), counted(total, "program"));
    console::line(&format!("recorded {builds}; `{}` has {total}, {added} of them new", path.display()));
    Ok(true)
}

/// The first few `names`, to follow their count.
fn naming<'a>(names: impl ExactSizeIterator<Item = &'a String>) -> String {
    let among = if names.len() > MOST_NAMED { ", such as" } else { ":" };
    format!("{among} {}", list(names.take(MOST_NAMED).map(|name| format!("`{name}`")), "and"))
}
