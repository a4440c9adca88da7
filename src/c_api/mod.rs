//! The C interface. cbindgen writes `clspir.h` from this file; `tests/c_api.sh` checks that it is current.

#![allow(unsafe_code, non_camel_case_types)]

mod storage;

use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::{fs, io, slice};

use crate::driver::{Encoding, Source};
use crate::{Compilation, Compiler, Error};
use storage::OwnedResult;

/// A source or a header in memory.
#[repr(C)]
pub struct clspir_file {
    /// In UTF-8. It names a source in the log, and `#include` finds a header by it.
    pub name: *const c_char,
    /// The file's contents.
    pub text: *const c_char,
    /// The number of bytes in `text`, or 0 if it is null-terminated.
    pub length: usize,
}

/// How a call ended. The values are the command's exit statuses.
#[repr(C)]
pub enum clspir_status {
    /// There are no errors, though the log may have warnings.
    CLSPIR_SUCCESS = 0,
    /// The log has the errors in the source.
    CLSPIR_INVALID_SOURCE = 1,
    /// An option or an argument is invalid, and the log says which.
    CLSPIR_INVALID_OPTIONS = 2,
    /// A bug in clspir, or no memory for its stack.
    CLSPIR_INTERNAL_ERROR = 101,
}

/// One argument of a kernel.
#[repr(C)]
pub struct clspir_argument {
    /// Empty if it has none.
    pub name: *const c_char,
    /// As it is written, such as `global const float *`.
    pub type_name: *const c_char,
    /// In bytes.
    pub size: u64,
}

/// What a kernel takes and uses.
#[repr(C)]
pub struct clspir_kernel {
    /// As `clCreateKernel` takes it.
    pub name: *const c_char,
    /// In order.
    pub arguments: *const clspir_argument,
    /// The length of `arguments`.
    pub argument_count: usize,
    /// The bytes of its `local` variables.
    pub local_memory: u64,
    /// The bytes of the `constant` variables that it uses.
    pub constant_memory: u64,
    /// From `reqd_work_group_size`, or zeros.
    pub required_work_group_size: [u32; 3],
}

/// All that a call returns. Its strings are null-terminated UTF-8, and are never null.
#[repr(C)]
pub struct clspir_result {
    /// How the call ended.
    pub status: clspir_status,
    /// The diagnostics, as the command prints them.
    pub log: *const c_char,
    /// The module. It is null after an error, and from `clspir_check`.
    pub binary: *const u8,
    /// The length of `binary`.
    pub binary_size: usize,
    /// The options to pass to `clBuildProgram` with the module.
    pub load_options: *const c_char,
    /// The kernels of a valid source, in order.
    pub kernels: *const clspir_kernel,
    /// The length of `kernels`.
    pub kernel_count: usize,
    /// A JSON object with the `kernels` and `structs` of `clspir info --format=json`.
    pub info: *const c_char,
}

/// Compiles `sources`, which are read in order as one translation unit. `options` are those of `clBuildProgram` and of
/// the command. `#include` looks among `headers`, and then on the disk.
///
/// The result is never null, and must be passed to `clspir_free`. Any number of threads may call this at once.
///
/// # Safety
///
/// `options` is null or null-terminated, and each array has as many valid entries as its count says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clspir_build(
    options: *const c_char,
    sources: *const clspir_file,
    source_count: usize,
    headers: *const clspir_file,
    header_count: usize,
) -> *mut clspir_result {
    // SAFETY: The caller's guarantees are the same.
    unsafe { run(Some(Encoding::Binary), options, (sources, source_count), (headers, header_count)) }
}

/// As `clspir_build`, but without writing a module.
///
/// # Safety
///
/// As for `clspir_build`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clspir_check(
    options: *const c_char,
    sources: *const clspir_file,
    source_count: usize,
    headers: *const clspir_file,
    header_count: usize,
) -> *mut clspir_result {
    // SAFETY: The caller's guarantees are the same.
    unsafe { run(None, options, (sources, source_count), (headers, header_count)) }
}

/// Frees a result and all that it points to.
///
/// # Safety
///
/// `result` is null, or comes from `clspir_build` or `clspir_check` and has not been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clspir_free(result: *mut clspir_result) {
    if !result.is_null() {
        // SAFETY: `run` has leaked this box, and the result is its first field.
        drop(unsafe { Box::from_raw(result.cast::<OwnedResult>()) });
    }
}

/// The library's version, such as `0.1.0`, in static storage.
#[unsafe(no_mangle)]
pub extern "C" fn clspir_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// A C array and its length.
type Files = (*const clspir_file, usize);

/// # Safety
///
/// As for [`clspir_build`].
unsafe fn run(
    encoding: Option<Encoding>,
    options: *const c_char,
    sources: Files,
    headers: Files,
) -> *mut clspir_result {
    let compile = || -> Result<(Compilation, String), Error> {
        // SAFETY: The caller vouches for these pointers.
        let (options, sources, headers) = unsafe { (string(options, "options")?, files(sources)?, files(headers)?) };
        if sources.is_empty() {
            return Err(invalid("there is no source"));
        }
        let compiler = Compiler::new(options)?.with_include_callback(read_header);
        let compiler = headers.into_iter().fold(compiler, |compiler, (name, text)| compiler.with_header(name, text));
        let sources: Vec<_> = sources.into_iter().map(|(name, text)| Source::new(name, text)).collect();
        Ok((compiler.compile_and_describe(encoding, &sources)?, compiler.load_options()))
    };
    let result = catch_unwind(AssertUnwindSafe(|| OwnedResult::new(compile())));
    let result = result.unwrap_or_else(|_| OwnedResult::new(Err(Error::Internal("clspir panicked".into()))));
    Box::into_raw(Box::new(result)).cast()
}

/// Reading a pipe or a device might never end.
fn read_header(path: &Path) -> io::Result<Vec<u8>> {
    if fs::metadata(path)?.is_file() { fs::read(path) } else { Err(io::ErrorKind::NotFound.into()) }
}

fn invalid(message: impl Into<String>) -> Error {
    Error::Options { message: message.into(), help: None }
}

/// # Safety
///
/// `text` is null, which stands for the empty string, or null-terminated.
unsafe fn string<'a>(text: *const c_char, what: &str) -> Result<&'a str, Error> {
    // SAFETY: It is not null, and the caller vouches for the rest.
    let text = if text.is_null() { c"" } else { unsafe { CStr::from_ptr(text) } };
    text.to_str().map_err(|_| invalid(format!("invalid UTF-8 in the {what}")))
}

/// # Safety
///
/// The array is null, or has `count` entries that are as [`clspir_file`] describes.
unsafe fn files<'a>((files, count): Files) -> Result<Vec<(&'a str, &'a [u8])>, Error> {
    let read = |index| {
        // SAFETY: The index is within the array, and each pointer is checked for null before it is read.
        unsafe {
            let file = (!files.is_null()).then(|| &*files.add(index)).filter(|file| !file.text.is_null());
            let file = file.ok_or_else(|| invalid("a file or its text is a null pointer"))?;
            let text = match file.length {
                0 => CStr::from_ptr(file.text).to_bytes(),
                length => slice::from_raw_parts(file.text.cast(), length),
            };
            Ok((string(file.name, "name of a file")?, text))
        }
    };
    (0..count).map(read).collect()
}
