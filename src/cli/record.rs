//! `clspir record`

use std::env::{self, consts};
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::{fs, io};

use super::pipeline::counted;
use super::{Disk, Failure, Status, console, interrupt, output};
use crate::base::OrderedMap;
use crate::layer::{LIBRARY, protocol};
use crate::project::record::{Additions, Import, MAX_ALIKE_PROGRAMS, Run};
use crate::project::{Overrides, Workspace};

/// A program that comes from a host's cache of binaries never reaches the layer as source. These turn caches off.
const NO_CACHES: [(&str, &str); 2] = [("PYOPENCL_NO_CACHE", "1"), ("OPENCV_OPENCL_CACHE_ENABLE", "0")];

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
    let folder = tempfile::Builder::new().prefix("clspir-").tempdir();
    let folder = folder.map_err(|error| Failure::io("create a folder in", &env::temp_dir(), &error))?;
    let child = with_layer(command, folder.path())?.spawn();
    let child = child.map_err(|error| Failure::io("run", command[0].as_ref(), &error))?;
    interrupt::supervise(child, |status| {
        let status = exit_code(status.map_err(|error| Failure::io("wait for", command[0].as_ref(), &error))?);
        let recorded = record(folder.path(), &path).unwrap_or_else(console::fail);
        drop(folder);
        Ok(if status == 0 { recorded as u8 } else { status })
    })
}

/// `words` as a command that loads the layer, which logs to `folder`.
fn with_layer(words: &[OsString], folder: &Path) -> Result<Command, Failure> {
    if LIBRARY.is_empty() {
        return Err(Failure::new("this build of clspir has no OpenCL layer", Some("the build log says why".into())));
    }
    let folder = std::path::absolute(folder).map_err(|error| Failure::io("find", folder, &error))?;
    let library = folder.join(format!("{}clspir_layer{}", consts::DLL_PREFIX, consts::DLL_SUFFIX));
    fs::write(&library, LIBRARY).map_err(|error| Failure::io("write", &library, &error))?;
    let others = env::var_os("OPENCL_LAYERS").filter(|layers| !layers.is_empty());
    let layers = env::join_paths(others.iter().flat_map(env::split_paths).chain([library.clone()]));
    let layers = layers.map_err(|error| Failure::io("load", &library, &io::Error::other(error)))?;
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).envs(NO_CACHES).env("OPENCL_LAYERS", layers).env(protocol::FOLDER_VARIABLE, folder);
    Ok(command)
}

/// As a shell gives it: 128 plus the number of the signal, if one ended the process.
fn exit_code(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal as u8;
    }
    status.code().and_then(|code| code.try_into().ok()).unwrap_or(u8::MAX)
}

fn record(logs: &Path, path: &Path) -> Result<Status, Failure> {
    let run = Run::read(logs, &Disk)?;
    if run.is_empty() {
        return Err(nothing_recorded(&run));
    }
    let import = Import::new(&run, path, &Disk)?;
    let mut failures = OrderedMap::<_, usize>::default();
    import.failures.iter().for_each(|reason| *failures.entry(reason).or_default() += 1);
    for (reason, count) in failures {
        console::note(&format!("left out {}: {reason}", counted(count, "build")));
    }
    let (builds, rejected) = (import.builds - import.failures.len(), import.rejected);
    if builds == 0 {
        return Err(Failure::new("nothing was recorded: every build was left out", None));
    }
    let mut additions = Additions::default();
    output::update(path, || {
        let text;
        (text, additions) = import.merge(&Disk)?;
        Ok(text)
    })?;

    let Additions { added, thinned, dropped, total, stored } = additions;
    let limit = format!("; at most {MAX_ALIKE_PROGRAMS} that differ only in numbers are kept");
    for (count, before, noun, after) in [
        (rejected, "the driver rejected", "build", ", which `check` will report too"),
        (run.binaries, "could not record", "program", " loaded as a binary; if the host has a cache, clear it"),
        (thinned, "left out", "program", &limit),
        (dropped, "dropped", "program", " whose sources are gone"),
        (stored, "the record holds the whole text of", "program", ", as no source in the project matches"),
    ] {
        if count > 0 {
            console::note(&format!("{before} {}{after}", counted(count, noun)));
        }
    }
    let (builds, total) = (counted(builds, "build"), counted(total, "program"));
    console::line(&format!("recorded {builds}; `{}` has {total}, {added} of them new", path.display()));
    Ok(Status::Success)
}

fn nothing_recorded(run: &Run) -> Failure {
    let (cause, help) = if !run.has_loaded_layer {
        let help = "the command must use OpenCL through ocl-icd 2.3 or the Khronos loader of 2021 or later, and keep \
                    `OPENCL_LAYERS`; the temporary folder (`TMPDIR`) must allow executable files";
        ("no process loaded the OpenCL layer".to_owned(), help)
    } else if run.binaries > 0 {
        let cause =
            format!("the command loaded {} as binaries, and built none from source", counted(run.binaries, "program"));
        (cause, "clear the host's cache of compiled kernels, or turn it off")
    } else {
        let help = "see that it finds a device; PoCL serves where there is no GPU";
        ("the command used OpenCL, but built no program".to_owned(), help)
    };
    Failure::new(format!("nothing was recorded: {cause}"), Some(help.into()))
}
