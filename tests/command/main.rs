//! The command and the library as their users meet them, and the order of the modules.

mod arguments;
mod ci;
mod devices;
mod fix;
mod fix_safety;
mod header;
mod help;
mod hosts;
mod layers;
mod library;
mod limits;
mod mutations;
mod offload;
mod output;
mod programs;
mod project;
mod record;
mod released;
mod saved;
#[cfg(feature = "opencl")]
mod tools;
mod unchecked;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

const GOOD: &str = "kernel void mt(global int *out) { *out = 42; }\n";
const BAD: &str = "kernel void mt(global int *out) { *out = missing; }\n";
const BITCODE: &[u8] = b"BC\xc0\xde";

/// A folder to run in, which starts with `good.cl` and `bad.cl`.
struct Folder(tempfile::TempDir);

#[derive(Debug)]
struct Ran {
    status: Option<i32>,
    stdout: Vec<u8>,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("good.cl", GOOD).write("bad.cl", BAD);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names of all that the folder holds, in order.
    fn listing(&self) -> String {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names.join(" ")
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_clspir"));
        command.current_dir(&self.0).args(words.split_whitespace());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, words: &str) -> Ran {
        self.command(words).output().unwrap().into()
    }

    fn pipe(&self, input: &str, words: &str) -> Ran {
        let mut child = self.command(words).spawn().unwrap();
        // Bad options end the command before it reads.
        _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap().into()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        Self { status: output.status.code(), stdout: output.stdout, stderr: String::from_utf8(output.stderr).unwrap() }
    }
}

impl Ran {
    /// Asserts success in silence, and returns standard output.
    #[track_caller]
    fn bytes(self) -> Vec<u8> {
        assert_eq!((self.status, self.stderr.as_str()), (Some(0), ""));
        self.stdout
    }

    #[track_caller]
    fn text(self) -> String {
        String::from_utf8(self.bytes()).unwrap()
    }

    /// Asserts the exit status, and that standard error holds `words`.
    #[track_caller]
    fn says(&self, status: i32, words: &str) -> &Self {
        assert!(self.status == Some(status) && self.stderr.contains(words), "{:?}\n{}", self.status, self.stderr);
        self
    }
}
