//! The root of the layer's shared library, which the OpenCL loader puts between a program and its drivers.
//!
//! It is compiled on its own and depends only on `std`. It runs inside other people's programs, so it does as little as
//! it can: the [`recorder`] logs raw events for the command to interpret, and the [`runner`] has the command compile.

#![allow(unsafe_code, reason = "it implements a C interface")]
#![allow(clippy::too_many_arguments, reason = "the signatures are OpenCL's")]

mod api;
mod compiler;
mod launches;
mod log;
mod protocol;
mod recorder;
mod runner;

use std::ffi::c_void;
use std::sync::{Mutex, MutexGuard, PoisonError};

use api::{INVALID_VALUE, SUCCESS};

const LAYER_API_VERSION: u32 = 0x4240;
const LAYER_NAME: u32 = 0x4241;

/// # Safety
/// As `cl_loader_layers` specifies.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn clGetLayerInfo(query: u32, size: usize, value: *mut u8, size_out: *mut usize) -> i32 {
    let answer: &[u8] = match query {
        LAYER_API_VERSION => &100_u32.to_ne_bytes(),
        LAYER_NAME => b"clspir\0",
        _ => return INVALID_VALUE,
    };
    // SAFETY: The loader passes a buffer of that size, or null.
    unsafe { api::answer(answer, size, value, size_out) }
}

/// # Safety
/// As `cl_loader_layers` specifies.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn clInitLayer(
    count: u32,
    next: *const *mut c_void,
    count_out: *mut u32,
    table_out: *mut *const *mut c_void,
) -> i32 {
    if (count as usize) < api::TABLE_LENGTH || next.is_null() || count_out.is_null() || table_out.is_null() {
        return INVALID_VALUE;
    }
    // SAFETY: The loader passes a table of `count` functions, and two places for the results.
    unsafe {
        let table = api::slice(next, count as usize).to_vec().leak();
        api::set_next(table);
        match log::start() {
            true if compiler::is_requested() => runner::install(table),
            true => recorder::install(table),
            false => {}
        }
        (*count_out, *table_out) = (count, table.as_ptr());
    }
    SUCCESS
}

/// Newer loaders ignore a layer that lacks this function or [`clDeinitLayer`].
///
/// # Safety
/// As `cl_loader_layers` specifies.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn clInitLayerWithProperties(
    count: u32,
    next: *const *mut c_void,
    count_out: *mut u32,
    table_out: *mut *const *mut c_void,
    _properties: *const u64,
) -> i32 {
    // SAFETY: The contract is the same.
    unsafe { clInitLayer(count, next, count_out, table_out) }
}

/// Each event is written at once, so nothing is left to do.
#[unsafe(no_mangle)]
pub extern "system" fn clDeinitLayer() -> i32 {
    SUCCESS
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
