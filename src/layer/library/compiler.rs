//! Runs clspir in a process of its own, and loads what it writes.

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr};
use std::fs::{self, File};
use std::io::{self, Read};
use std::process::{Command, Stdio};
use std::ptr::{null, null_mut};
use std::sync::Arc;

use crate::api::{self, Handle, SUCCESS};
use crate::log::{self, Log};
use crate::protocol::{COMPILE_ONLY, COMPILER, INTERMEDIATE, decode, encode};

/// The answer to each [`question`](crate::protocol::question) that a driver leaves open for a binary.
pub type Answers = Arc<BTreeMap<Vec<u8>, Vec<u8>>>;

/// A program as clspir has compiled it.
#[derive(Clone)]
pub struct Module {
    /// Whether it is one module of SPIR-V for all devices, or else a binary for each.
    is_intermediate: bool,
    binaries: Arc<[Vec<u8>]>,
    load_options: CString,
    pub answers: Answers,
}

/// Whether the command wants its compiler used.
pub fn is_requested() -> bool {
    log::path(COMPILER).exists()
}

/// Returns the module, unless there are errors, and the build log. `headers` are names and texts in turn.
pub unsafe fn compile(
    source: &[u8],
    options: &[u8],
    headers: Option<&[Vec<u8>]>,
    devices: &[Handle],
) -> (Option<Module>, Vec<u8>) {
    let kind = if headers.is_some() { COMPILE_ONLY } else { b"" };
    let headers = encode(headers.unwrap_or_default());
    // SAFETY: The caller's devices are live.
    let devices: Vec<_> = devices.iter().map(|&device| unsafe { api::describe(device) }).collect();
    let reply = run(&encode([kind, source, options, &headers].into_iter().chain(devices.iter().map(Vec::as_slice))));
    let reply = reply.unwrap_or_else(|error| encode([format!("cannot run clspir: {error}\n")]));
    match decode(&reply)[..] {
        [log, format, load_options, answers, ref binaries @ ..] => {
            let answers =
                Arc::new(decode(answers).as_chunks().0.iter().map(|&[key, it]| (key.into(), it.into())).collect());
            let (binaries, load_options) =
                (binaries.iter().map(|it| it.to_vec()).collect(), CString::new(load_options).unwrap_or_default());
            (Some(Module { is_intermediate: format == INTERMEDIATE, binaries, load_options, answers }), log.into())
        }
        [log] => (None, log.into()),
        _ => (None, b"clspir ended without a result\n".into()),
    }
}

fn run(request: &[u8]) -> io::Result<Vec<u8>> {
    let words = fs::read(log::path(COMPILER))?;
    // SAFETY: The command has written each word with `as_encoded_bytes`, and the same compiler has built both sides.
    let words: Vec<_> =
        decode(&words).into_iter().map(|word| unsafe { OsStr::from_encoded_bytes_unchecked(word) }).collect();
    let (program, arguments) = words.split_first().ok_or(io::ErrorKind::InvalidData)?;
    // A pipe could raise SIGPIPE in the host.
    let path = log::path(&Log::new().name).with_extension("request");
    fs::write(&path, request)?;
    let mut child = Command::new(program).args(arguments).stdin(File::open(&path)?).stdout(Stdio::piped()).spawn()?;
    let mut reply = Vec::new();
    let read = child.stdout.take().map_or(Ok(0), |mut stdout| stdout.read_to_end(&mut reply));
    // The host may reap its children itself.
    _ = (child.wait(), fs::remove_file(path));
    read.map(|_| reply)
}

impl Module {
    /// Creates a program in the live `context`, and builds or else compiles it. Returns it and the driver's status.
    pub unsafe fn load(&self, context: Handle, devices: &[Handle], is_executable: bool) -> (Option<Handle>, i32) {
        let (starts, lengths): (Vec<_>, Vec<_>) = self.binaries.iter().map(|it| (it.as_ptr(), it.len())).unzip();
        let (count, devices, options, mut status) =
            (devices.len() as u32, devices.as_ptr(), self.load_options.as_ptr(), SUCCESS);
        // SAFETY: clspir has written a binary for each device.
        unsafe {
            let program = if self.is_intermediate {
                api::create_program_with_il(context, starts[0], lengths[0], &raw mut status)
            } else {
                api::create_program_with_binary(
                    context,
                    count,
                    devices,
                    lengths.as_ptr(),
                    starts.as_ptr(),
                    null_mut(),
                    &raw mut status,
                )
            };
            match program {
                0 => (None, status),
                _ if is_executable => (Some(program), api::build_program(program, count, devices, options, 0, 0)),
                _ => (Some(program), api::compile_program(program, count, devices, options, 0, null(), null(), 0, 0)),
            }
        }
    }
}
