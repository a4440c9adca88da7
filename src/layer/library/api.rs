//! The part of the OpenCL API that the layer calls or intercepts.

use std::ffi::{CStr, c_char, c_void};
use std::ops::Range;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

use crate::protocol::encode;

/// Any OpenCL object, or a pointer that the layer only passes on.
pub type Handle = usize;

pub const SUCCESS: i32 = 0;
pub const BUILD_PROGRAM_FAILURE: i32 = -11;
pub const COMPILE_PROGRAM_FAILURE: i32 = -15;
pub const LINKER_NOT_AVAILABLE: i32 = -16;
pub const INVALID_VALUE: i32 = -30;
pub const INVALID_DEVICE: i32 = -33;
pub const INVALID_OPERATION: i32 = -59;

/// The queries of the core API about a device, with room for later versions.
const DEVICE_QUERIES: Range<u32> = 0x1000..0x1080;
const PROGRAM_CONTEXT: u32 = 0x1161;
const PROGRAM_DEVICES: u32 = 0x1163;
const PROGRAM_SOURCE: u32 = 0x1164;
pub const PROGRAM_BINARY_SIZES: u32 = 0x1165;
pub const PROGRAM_BINARIES: u32 = 0x1166;
/// Those two, the kernels' number and names, and whether there are global constructors and destructors.
pub const PROGRAM_BUILD_RESULTS: [u32; 6] = [PROGRAM_BINARY_SIZES, PROGRAM_BINARIES, 0x1167, 0x1168, 0x116a, 0x116b];
pub const BUILD_STATUS: u32 = 0x1181;
pub const BUILD_OPTIONS: u32 = 0x1182;
pub const BUILD_LOG: u32 = 0x1183;
pub const BINARY_TYPE: u32 = 0x1184;
const KERNEL_FUNCTION_NAME: u32 = 0x1190;
pub const KERNEL_PROGRAM: u32 = 0x1194;

/// A value of [`BUILD_STATUS`].
pub const BUILD_ERROR: i32 = -2;
/// A value of [`BINARY_TYPE`].
pub const COMPILED_OBJECT: u32 = 1;

/// How many entries of `cl_icd_dispatch` the layer needs: those of OpenCL 2.1 up to `clCreateProgramWithIL`.
pub const TABLE_LENGTH: usize = 139;

/// The functions of the next layer, or of the loader. A process may have several loaders, and the last one counts.
static NEXT: [AtomicPtr<c_void>; TABLE_LENGTH] = [const { AtomicPtr::new(null_mut()) }; TABLE_LENGTH];

pub fn set_next(table: &[*mut c_void]) {
    NEXT.iter().zip(table).for_each(|(slot, &function)| slot.store(function, Ordering::Release));
}

/// Declares, for each entry of `cl_icd_dispatch`, a function that calls the next layer, and a module of the same name
/// whose `intercept` puts a function with that signature in a table.
macro_rules! dispatch {
    ($($index:literal $name:ident($($parameter:ident: $type:ty),*) -> $result:ty;)+) => {$(
        pub unsafe fn $name($($parameter: $type),*) -> $result {
            // SAFETY: This entry has this signature, and the caller keeps the function's contract.
            unsafe {
                std::mem::transmute::<*mut c_void, $name::Function>(NEXT[$index].load(Ordering::Acquire))($($parameter),*)
            }
        }

        #[allow(dead_code, reason = "not every function is intercepted")]
        pub mod $name {
            use super::*;

            pub type Function = unsafe extern "system" fn($($type),*) -> $result;

            pub fn intercept(table: &mut [*mut c_void], function: Function) {
                table[$index] = function as *mut c_void;
            }
        }
    )+};
}

dispatch! {
    3 get_device_info(device: Handle, query: u32, size: usize, value: *mut u8, size_out: *mut usize) -> i32;
    26 create_program_with_source(
        context: Handle, count: u32, strings: *const *const c_char, lengths: *const usize, status: *mut i32
    ) -> Handle;
    27 create_program_with_binary(
        context: Handle, count: u32, devices: *const Handle, lengths: *const usize, binaries: *const *const u8,
        statuses: *mut i32, status: *mut i32
    ) -> Handle;
    28 retain_program(program: Handle) -> i32;
    29 release_program(program: Handle) -> i32;
    30 build_program(
        program: Handle, count: u32, devices: *const Handle, options: *const c_char, notify: Handle, data: Handle
    ) -> i32;
    32 get_program_info(program: Handle, query: u32, size: usize, value: *mut u8, size_out: *mut usize) -> i32;
    33 get_program_build_info(
        program: Handle, device: Handle, query: u32, size: usize, value: *mut u8, size_out: *mut usize
    ) -> i32;
    34 create_kernel(program: Handle, name: *const c_char, status: *mut i32) -> Handle;
    35 create_kernels_in_program(program: Handle, count: u32, kernels: *mut Handle, count_out: *mut u32) -> i32;
    36 retain_kernel(kernel: Handle) -> i32;
    37 release_kernel(kernel: Handle) -> i32;
    38 set_kernel_arg(kernel: Handle, index: u32, size: usize, value: *const u8) -> i32;
    39 get_kernel_info(kernel: Handle, query: u32, size: usize, value: *mut u8, size_out: *mut usize) -> i32;
    59 enqueue_nd_range_kernel(
        queue: Handle, kernel: Handle, dimensions: u32, offset: *const usize, global: *const usize,
        local: *const usize, waits: u32, wait_list: *const Handle, event: *mut Handle
    ) -> i32;
    60 enqueue_task(queue: Handle, kernel: Handle, waits: u32, wait_list: *const Handle, event: *mut Handle) -> i32;
    97 create_program_with_built_in_kernels(
        context: Handle, count: u32, devices: *const Handle, names: *const c_char, status: *mut i32
    ) -> Handle;
    98 compile_program(
        program: Handle, count: u32, devices: *const Handle, options: *const c_char, header_count: u32,
        headers: *const Handle, header_names: *const *const c_char, notify: Handle, data: Handle
    ) -> i32;
    99 link_program(
        context: Handle, count: u32, devices: *const Handle, options: *const c_char, input_count: u32,
        inputs: *const Handle, notify: Handle, data: Handle, status: *mut i32
    ) -> Handle;
    101 get_kernel_arg_info(
        kernel: Handle, index: u32, query: u32, size: usize, value: *mut u8, size_out: *mut usize
    ) -> i32;
    137 clone_kernel(kernel: Handle, status: *mut i32) -> Handle;
    138 create_program_with_il(context: Handle, il: *const u8, length: usize, status: *mut i32) -> Handle;
}

/// Empty for null.
pub unsafe fn slice<'a, T>(start: *const T, length: usize) -> &'a [T] {
    // SAFETY: The caller has this many items there.
    if start.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(start, length) } }
}

/// Empty for null.
pub unsafe fn string<'a>(start: *const c_char) -> &'a [u8] {
    // SAFETY: The caller has a C string there.
    if start.is_null() { &[] } else { unsafe { CStr::from_ptr(start).to_bytes() } }
}

/// The answer to a query, if there is one. `get` calls one of the `clGet...Info` functions with a buffer.
pub fn query(get: impl Fn(usize, *mut u8, *mut usize) -> i32) -> Option<Vec<u8>> {
    let mut size = 0;
    (get(0, null_mut(), &raw mut size) == SUCCESS).then_some(())?;
    let mut value = vec![0; size];
    (size == 0 || get(size, value.as_mut_ptr(), null_mut()) == SUCCESS).then_some(value)
}

/// Answers a query as those functions do.
pub unsafe fn answer(bytes: &[u8], size: usize, value: *mut u8, size_out: *mut usize) -> i32 {
    if !value.is_null() && size < bytes.len() {
        return INVALID_VALUE;
    }
    // SAFETY: The caller has `size` bytes at `value`. Either pointer may be null.
    unsafe {
        if !value.is_null() {
            value.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        }
        if let Some(size_out) = size_out.as_mut() {
            *size_out = bytes.len();
        }
    }
    SUCCESS
}

pub fn without_null(string: &[u8]) -> &[u8] {
    string.strip_suffix(b"\0").unwrap_or(string)
}

// SAFETY, for each function below: the caller passes live objects, or the arguments that the host gave for the purpose.

/// The list of a device's queries and answers in turn.
pub unsafe fn describe(device: Handle) -> Vec<u8> {
    let answer = |name| query(|size, value, size_out| unsafe { get_device_info(device, name, size, value, size_out) });
    encode(DEVICE_QUERIES.filter_map(|name| Some([name.to_ne_bytes().to_vec(), answer(name)?])).flatten())
}

unsafe fn program_info(program: Handle, name: u32) -> Vec<u8> {
    query(|size, value, size_out| unsafe { get_program_info(program, name, size, value, size_out) }).unwrap_or_default()
}

unsafe fn program_handles(program: Handle, name: u32) -> Vec<Handle> {
    unsafe { program_info(program, name) }.as_chunks().0.iter().map(|&handle| Handle::from_ne_bytes(handle)).collect()
}

pub unsafe fn source(program: Handle) -> Vec<u8> {
    without_null(&unsafe { program_info(program, PROGRAM_SOURCE) }).into()
}

pub unsafe fn kernel_name(kernel: Handle) -> Vec<u8> {
    let get = |size, value, size_out| unsafe { get_kernel_info(kernel, KERNEL_FUNCTION_NAME, size, value, size_out) };
    without_null(&query(get).unwrap_or_default()).into()
}

pub unsafe fn context(program: Handle) -> Handle {
    unsafe { program_handles(program, PROGRAM_CONTEXT) }.pop().unwrap_or(0)
}

/// The devices that a build names, or else all those of its program.
pub unsafe fn devices(program: Handle, count: u32, devices: *const Handle) -> Vec<Handle> {
    unsafe {
        if devices.is_null() {
            program_handles(program, PROGRAM_DEVICES)
        } else {
            slice(devices, count as usize).into()
        }
    }
}

/// `clCreateKernelsInProgram`, which also returns the kernels.
pub unsafe fn create_all_kernels<'a>(
    program: Handle,
    count: u32,
    kernels: *mut Handle,
    count_out: *mut u32,
) -> (i32, &'a [Handle]) {
    let mut created = 0;
    let count_out = if count_out.is_null() { &raw mut created } else { count_out };
    unsafe {
        let status = create_kernels_in_program(program, count, kernels, count_out);
        (status, if status == SUCCESS { slice(kernels, count.min(*count_out) as usize) } else { &[] })
    }
}
