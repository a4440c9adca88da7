//! Logs each program's sources, builds and distinct launches.
//!
//! A driver may call back into the host, so no lock is held during a call. Releases are not intercepted: the entry of a
//! handle is replaced when the driver reuses it.

use std::collections::BTreeMap;
use std::ffi::{c_char, c_void};
use std::sync::{Arc, Mutex};

use crate::api::{self, Handle, SUCCESS, slice, string};
use crate::launches::{Function, Kernel};
use crate::lock;
use crate::log::Log;
use crate::protocol::{BINARY, BUILD, LINK, SOURCE, encode};

static PROGRAMS: Mutex<BTreeMap<Handle, Program>> = Mutex::new(BTreeMap::new());

struct Program {
    log: Arc<Log>,
    /// By name, since the last build.
    functions: BTreeMap<Vec<u8>, Arc<Function>>,
}

pub fn install(table: &mut [*mut c_void]) {
    api::create_program_with_source::intercept(table, create_program_with_source);
    api::create_program_with_binary::intercept(table, create_program_with_binary);
    api::create_program_with_il::intercept(table, create_program_with_il);
    api::create_program_with_built_in_kernels::intercept(table, create_program_with_built_in_kernels);
    api::build_program::intercept(table, build_program);
    api::compile_program::intercept(table, compile_program);
    api::link_program::intercept(table, link_program);
    api::create_kernel::intercept(table, create_kernel);
    api::create_kernels_in_program::intercept(table, create_kernels_in_program);
    api::clone_kernel::intercept(table, clone_kernel);
    api::set_kernel_arg::intercept(table, set_kernel_arg);
    api::enqueue_nd_range_kernel::intercept(table, enqueue_nd_range_kernel);
    api::enqueue_task::intercept(table, enqueue_task);
}

fn add_program<'a>(program: Handle, kind: &'a [u8], items: impl IntoIterator<Item = &'a [u8]>) -> Handle {
    if program != 0 {
        let log = Arc::new(Log::new());
        log.append(kind, items);
        lock(&PROGRAMS).insert(program, Program { log, functions: BTreeMap::new() });
    }
    program
}

fn log_name(program: Handle) -> Vec<u8> {
    lock(&PROGRAMS).get(&program).map(|program| program.log.name.clone().into()).unwrap_or_default()
}

/// `headers` is the encoded list.
fn add_build(program: Handle, status: i32, options: &[u8], headers: &[u8], devices: Vec<Handle>) {
    let Some(log) = lock(&PROGRAMS).get_mut(&program).map(|program| {
        program.functions.clear();
        program.log.clone()
    }) else {
        return;
    };
    // SAFETY: The driver has just built for these devices.
    let devices: Vec<_> = devices.into_iter().map(|device| unsafe { api::describe(device) }).collect();
    let (status, folder) = (status.to_ne_bytes(), std::env::current_dir().unwrap_or_default());
    let items = [&status, options, folder.as_os_str().as_encoded_bytes(), headers];
    log.append(BUILD, items.into_iter().chain(devices.iter().map(Vec::as_slice)));
}

/// Other errors say nothing about the source.
fn has_verdict(status: i32) -> bool {
    [SUCCESS, api::BUILD_PROGRAM_FAILURE, api::COMPILE_PROGRAM_FAILURE].contains(&status)
}

fn add_kernel(program: Handle, kernel: Handle, name: &[u8]) {
    let function = lock(&PROGRAMS).get_mut(&program).map(|Program { log, functions }| {
        functions.entry(name.into()).or_insert_with(|| Function::new(log.clone(), name).into()).clone()
    });
    Kernel::of(kernel).reset(function);
}

// SAFETY, for each function below: it passes on the host's arguments unchanged, and reads them only as the OpenCL API
// allows, after the driver has accepted them.

unsafe extern "system" fn create_program_with_source(
    context: Handle,
    count: u32,
    strings: *const *const c_char,
    lengths: *const usize,
    status: *mut i32,
) -> Handle {
    unsafe {
        let program = api::create_program_with_source(context, count, strings, lengths, status);
        let part = |index| match (*strings.add(index), slice(lengths, count as usize).get(index)) {
            (start, None | Some(0)) => string(start),
            (start, Some(&length)) => slice(start.cast(), length),
        };
        add_program(program, SOURCE, (0..count as usize).map(part))
    }
}

unsafe extern "system" fn create_program_with_binary(
    context: Handle,
    count: u32,
    devices: *const Handle,
    lengths: *const usize,
    binaries: *const *const u8,
    statuses: *mut i32,
    status: *mut i32,
) -> Handle {
    let program =
        unsafe { api::create_program_with_binary(context, count, devices, lengths, binaries, statuses, status) };
    add_program(program, BINARY, [])
}

unsafe extern "system" fn create_program_with_il(
    context: Handle,
    il: *const u8,
    length: usize,
    status: *mut i32,
) -> Handle {
    add_program(unsafe { api::create_program_with_il(context, il, length, status) }, BINARY, [])
}

unsafe extern "system" fn create_program_with_built_in_kernels(
    context: Handle,
    count: u32,
    devices: *const Handle,
    names: *const c_char,
    status: *mut i32,
) -> Handle {
    let program = unsafe { api::create_program_with_built_in_kernels(context, count, devices, names, status) };
    lock(&PROGRAMS).remove(&program);
    program
}

unsafe extern "system" fn build_program(
    program: Handle,
    count: u32,
    devices: *const Handle,
    options: *const c_char,
    notify: Handle,
    data: Handle,
) -> i32 {
    unsafe {
        let status = api::build_program(program, count, devices, options, notify, data);
        if has_verdict(status) {
            add_build(program, status, string(options), &[], api::devices(program, count, devices));
        }
        status
    }
}

unsafe extern "system" fn compile_program(
    program: Handle,
    count: u32,
    devices: *const Handle,
    options: *const c_char,
    header_count: u32,
    headers: *const Handle,
    names: *const *const c_char,
    notify: Handle,
    data: Handle,
) -> i32 {
    unsafe {
        let status = api::compile_program(program, count, devices, options, header_count, headers, names, notify, data);
        if has_verdict(status) {
            let headers = slice(names, header_count as usize).iter().zip(slice(headers, header_count as usize));
            let headers = encode(headers.flat_map(|(&name, &header)| [string(name).to_vec(), log_name(header)]));
            add_build(program, status, string(options), &headers, api::devices(program, count, devices));
        }
        status
    }
}

unsafe extern "system" fn link_program(
    context: Handle,
    count: u32,
    devices: *const Handle,
    options: *const c_char,
    input_count: u32,
    inputs: *const Handle,
    notify: Handle,
    data: Handle,
    status: *mut i32,
) -> Handle {
    unsafe {
        let program = api::link_program(context, count, devices, options, input_count, inputs, notify, data, status);
        let inputs = if program == 0 { &[] } else { slice(inputs, input_count as usize) };
        let names: Vec<_> = inputs.iter().map(|&input| log_name(input)).collect();
        add_program(program, LINK, names.iter().map(Vec::as_slice))
    }
}

unsafe extern "system" fn create_kernel(program: Handle, name: *const c_char, status: *mut i32) -> Handle {
    unsafe {
        let kernel = api::create_kernel(program, name, status);
        if kernel != 0 {
            add_kernel(program, kernel, string(name));
        }
        kernel
    }
}

unsafe extern "system" fn create_kernels_in_program(
    program: Handle,
    count: u32,
    kernels: *mut Handle,
    count_out: *mut u32,
) -> i32 {
    unsafe {
        let (status, created) = api::create_all_kernels(program, count, kernels, count_out);
        for &kernel in created {
            add_kernel(program, kernel, &api::kernel_name(kernel));
        }
        status
    }
}

unsafe extern "system" fn clone_kernel(kernel: Handle, status: *mut i32) -> Handle {
    let clone = unsafe { api::clone_kernel(kernel, status) };
    if clone != 0 {
        Kernel::of(clone).copy_from(Kernel::of(kernel));
    }
    clone
}

unsafe extern "system" fn set_kernel_arg(kernel: Handle, index: u32, size: usize, value: *const u8) -> i32 {
    let status = unsafe { api::set_kernel_arg(kernel, index, size, value) };
    if status == SUCCESS {
        Kernel::of(kernel).set_argument(
            index as usize,
            size,
            (!value.is_null()).then(|| unsafe { slice(value, size) }),
        );
    }
    status
}

unsafe extern "system" fn enqueue_nd_range_kernel(
    queue: Handle,
    kernel: Handle,
    dimensions: u32,
    offset: *const usize,
    global: *const usize,
    local: *const usize,
    waits: u32,
    wait_list: *const Handle,
    event: *mut Handle,
) -> i32 {
    unsafe {
        let status =
            api::enqueue_nd_range_kernel(queue, kernel, dimensions, offset, global, local, waits, wait_list, event);
        if status == SUCCESS {
            Kernel::of(kernel).add_launch(slice(global, dimensions as usize), slice(local, dimensions as usize));
        }
        status
    }
}

unsafe extern "system" fn enqueue_task(
    queue: Handle,
    kernel: Handle,
    waits: u32,
    wait_list: *const Handle,
    event: *mut Handle,
) -> i32 {
    let status = unsafe { api::enqueue_task(queue, kernel, waits, wait_list, event) };
    if status == SUCCESS {
        Kernel::of(kernel).add_launch(&[1], &[1]);
    }
    status
}
