//! Runs a command under the OpenCL layer, for `record` and `run`.

use std::env::{self, consts};
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::{fs, io};

use tempfile::TempDir;

use super::{Failure, Status, console, interrupt};
use crate::base::counted;
use crate::layer::{LIBRARY, Logs, protocol};

/// A program that comes from a host's cache of binaries never reaches the layer as source. These turn caches off.
const NO_CACHES: [(&str, &str); 2] = [("PYOPENCL_NO_CACHE", "1"), ("OPENCV_OPENCL_CACHE_ENABLE", "0")];

/// Holds the temporary folder with the layer and its logs.
pub struct HostProcess(TempDir);

impl HostProcess {
    pub fn new() -> Result<Self, Failure> {
        if LIBRARY.is_empty() {
            return Err(Failure::new(
                "this build of clspir has no OpenCL layer",
                Some("its build log says why".into()),
            ));
        }
        let folder = tempfile::Builder::new().prefix("clspir-").tempdir();
        folder.map(Self).map_err(|error| Failure::io("create a folder in", &env::temp_dir(), &error))
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    /// Runs `words`, and then `finish`, which tells whether the logs have a build from source. If none, the error starts
    /// with `nothing`. Returns the command's exit status, unless that is 0 and there is an error.
    pub fn run(
        self,
        words: &[OsString],
        nothing: &str,
        finish: impl FnOnce(&Logs) -> Result<bool, Failure>,
    ) -> Result<u8, Failure> {
        let child = self.command(words)?.spawn().map_err(|error| Failure::io("run", words[0].as_ref(), &error))?;
        interrupt::supervise(child, |status| {
            let status = exit_code(status.map_err(|error| Failure::io("wait for", words[0].as_ref(), &error))?);
            let logs = Logs::read(self.folder()).map_err(|error| Failure::io("read", self.folder(), &error));
            let finished =
                logs.and_then(|logs| if finish(&logs)? { Ok(Status::Success) } else { Err(no_build(nothing, &logs)) });
            let own_status = finished.unwrap_or_else(console::fail);
            Ok(if status == 0 { own_status as u8 } else { status })
        })
    }

    fn command(&self, words: &[OsString]) -> Result<Command, Failure> {
        let folder = self.folder();
        let library = folder.join(format!("{}clspir_layer{}", consts::DLL_PREFIX, consts::DLL_SUFFIX));
        fs::write(&library, LIBRARY).map_err(|error| Failure::io("write", &library, &error))?;
        let others = env::var_os("OPENCL_LAYERS").filter(|layers| !layers.is_empty());
        let layers = env::join_paths(others.iter().flat_map(env::split_paths).chain([library.clone()]));
        let layers = layers.map_err(|error| Failure::io("load", &library, &io::Error::other(error)))?;
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).envs(NO_CACHES).env("OPENCL_LAYERS", layers).env(protocol::FOLDER_VARIABLE, folder);
        Ok(command)
    }
}

/// Says what clspir did not do with the programs that the host loaded as binaries, if there are any.
pub fn note_binaries(consequence: &str, logs: &Logs) {
    let advice = " loaded as a binary; if the host has a cache, clear it";
    console::note_count(consequence, logs.count(protocol::BINARY), "program", advice);
}

/// As a shell gives it: 128 plus the number of the signal, if one ended the process.
fn exit_code(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal as u8;
    }
    status.code().and_then(|code| code.try_into().ok()).unwrap_or(u8::MAX)
}

fn no_build(nothing: &str, logs: &Logs) -> Failure {
    let binaries = logs.count(protocol::BINARY);
    let (cause, help) = if !logs.has_loaded_layer {
        let help = "the command must use OpenCL through ocl-icd 2.3 or the Khronos loader of 2021 or later, and keep \
                    `OPENCL_LAYERS`; the temporary folder (`TMPDIR`) must allow executable files";
        ("no process loaded the OpenCL layer".to_owned(), help)
    } else if binaries > 0 {
        let cause =
            format!("the command loaded {} as binaries, and built none from source", counted(binaries, "program"));
        (cause, "clear the host's cache of compiled kernels, or turn it off")
    } else {
        let help = "see that it finds a device; PoCL serves where there is no GPU";
        ("the command used OpenCL, but built no program".to_owned(), help)
    };
    Failure::new(format!("{nothing}: {cause}"), Some(help.into()))
}
