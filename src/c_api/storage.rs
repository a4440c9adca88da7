//! Builds a result for C, and owns the memory that it points to.

use std::ffi::{CString, c_char};
use std::ptr;

use serde_json::json;

use super::clspir_status::*;
use super::{clspir_argument, clspir_kernel, clspir_result};
use crate::{Compilation, Error, Kernel};

#[repr(C)]
pub struct OwnedResult {
    result: clspir_result,
    _storage: Storage,
}

/// Each pointer leads into one of these heap buffers, which stay in place when their owner moves.
#[derive(Default)]
struct Storage {
    binary: Option<Vec<u8>>,
    strings: Vec<Vec<u8>>,
    arguments: Vec<Vec<clspir_argument>>,
    kernels: Vec<clspir_kernel>,
}

impl OwnedResult {
    /// Takes a compilation with its load options.
    pub fn new(outcome: Result<(Compilation, String), Error>) -> Self {
        let (status, log) = match &outcome {
            Ok((compilation, _)) => {
                (if compilation.has_errors() { CLSPIR_INVALID_SOURCE } else { CLSPIR_SUCCESS }, log(compilation))
            }
            Err(error @ Error::Options { .. }) => (CLSPIR_INVALID_OPTIONS, format!("error: {error}\n")),
            Err(error @ Error::Internal(_)) => (CLSPIR_INTERNAL_ERROR, format!("error: {error}\n")),
        };
        let (binary, kernels, structs, load_options) =
            outcome.map(|(it, options)| (it.output, it.kernels, it.structs, options)).unwrap_or_default();
        let mut storage = Storage { binary, ..Storage::default() };
        storage.kernels = kernels.iter().map(|kernel| storage.kernel(kernel)).collect();
        let result = clspir_result {
            status,
            log: storage.string(&log),
            binary: storage.binary.as_ref().map_or(ptr::null(), Vec::as_ptr),
            binary_size: storage.binary.as_ref().map_or(0, Vec::len),
            load_options: storage.string(&load_options),
            kernels: storage.kernels.as_ptr(),
            kernel_count: storage.kernels.len(),
            info: storage.string(&json!({ "kernels": kernels, "structs": structs }).to_string()),
        };
        Self { result, _storage: storage }
    }
}

fn log(compilation: &Compilation) -> String {
    let note = "note: stopped at the error limit; `-ferror-limit=0` shows all errors\n";
    let findings = compilation.findings.iter().map(ToString::to_string);
    findings.chain(compilation.reached_error_limit.then(|| note.to_owned())).collect()
}

impl Storage {
    fn string(&mut self, text: &str) -> *const c_char {
        let text = CString::new(text.replace('\0', "\u{FFFD}")).unwrap_or_default();
        self.strings.push_mut(text.into_bytes_with_nul()).as_ptr().cast()
    }

    fn kernel(&mut self, kernel: &Kernel) -> clspir_kernel {
        let arguments = kernel.arguments.iter().map(|argument| clspir_argument {
            name: self.string(&argument.name),
            type_name: self.string(&argument.type_name),
            size: argument.size,
        });
        let arguments = arguments.collect();
        clspir_kernel {
            name: self.string(&kernel.name),
            arguments: self.arguments.push_mut(arguments).as_ptr(),
            argument_count: kernel.arguments.len(),
            local_memory: kernel.local_memory,
            constant_memory: kernel.constant_memory,
            required_work_group_size: kernel.required_work_group_size.unwrap_or_default(),
        }
    }
}
