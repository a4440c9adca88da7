//! The part of the OpenCL API that the layer calls or intercepts.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

/// Any OpenCL object, or a pointer that the layer only passes on.
pub type Handle = usize;

pub const SUCCESS: i32 = 0;
pub const INVALID_VALUE: i32 = -30;
pub const PROGRAM_DEVICES: u32 = 0x1163;
pub const KERNEL_FUNCTION_NAME: u32 = 0x1190;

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
    30 build_program(
        program: Handle, count: u32, devices: *const Handle, options: *const c_char, notify: Handle, data: Handle
    ) -> i32;
    32 get_program_info(program: Handle, query: u32, size: usize, value: *mut u8, size_out: *mut usize) -> i32;
    34 create_kernel(program: Handle, name: *const c_char, status: *mut i32) -> Handle;
    35 create_kernels_in_program(program: Handle, count: u32, kernels: *mut Handle, count_out: *mut u32) -> i32;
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

/// One of the `clGet...Info` functions.
pub type Getter = unsafe fn(Handle, u32, usize, *mut u8, *mut usize) -> i32;

/// The answer to a query about a live `object`, if it has one.
pub unsafe fn query(get: Getter, object: Handle, query: u32) -> Option<Vec<u8>> {
    let mut size = 0;
    // SAFETY: The first call only writes the size, and the second gets a buffer of that size.
    unsafe {
        (get(object, query, 0, null_mut(), &raw mut size) == SUCCESS).then_some(())?;
        let mut value = vec![0; size];
        (size == 0 || get(object, query, size, value.as_mut_ptr(), null_mut()) == SUCCESS).then_some(value)
    }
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

/// The devices that a build names, or else all those of its live `program`.
pub unsafe fn devices(program: Handle, count: u32, devices: *const Handle) -> Vec<Handle> {
    // SAFETY: These are the build's arguments.
    unsafe {
        if !devices.is_null() {
            return slice(devices, count as usize).to_vec();
        }
        let bytes = query(get_program_info, program, PROGRAM_DEVICES).unwrap_or_default();
        bytes.as_chunks().0.iter().map(|&handle| Handle::from_ne_bytes(handle)).collect()
    }
}
