//! Logs each program's sources, builds and distinct launches.
//!
//! A driver may call back into the host, so no lock is held during a call. Releases are not intercepted: the entry of a
//! handle is replaced when the driver reuses it.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{c_char, c_void};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::api::{self, Handle, SUCCESS, slice, string};
use crate::log::{Log, list};
use crate::protocol::{BINARY, BUILD, BY_VALUE, LAUNCH, LINK, SIZE_ONLY, SOURCE};

/// The queries of the core API about a device, with room for later versions.
const DEVICE_QUERIES: Range<u32> = 0x1000..0x1080;
/// `CL_BUILD_PROGRAM_FAILURE` and `CL_COMPILE_PROGRAM_FAILURE`. Other errors say nothing about the source.
const COMPILER_ERRORS: [i32; 2] = [-11, -15];
/// How many shapes are logged for a kernel. A shape is a local size with the sizes of the `local` buffers.
const MAX_SHAPES: usize = 256;
/// How many launches are logged for a shape. Handles and floats look like integers here, so the command keeps fewer.
const MAX_LAUNCHES: usize = 32;

static STATE: Mutex<State> = Mutex::new(State { programs: BTreeMap::new(), kernels: BTreeMap::new() });

struct State {
    programs: BTreeMap<Handle, Program>,
    kernels: BTreeMap<Handle, Kernel>,
}

struct Program {
    log: Arc<Log>,
    /// By name, since the last build. Many hosts create a kernel object for each launch.
    functions: BTreeMap<Vec<u8>, Arc<Function>>,
}

struct Function {
    log: Arc<Log>,
    name: Vec<u8>,
    /// The hash of each shape that has been logged, and those of its launches.
    logged: Mutex<BTreeMap<u64, BTreeSet<u64>>>,
}

#[derive(Clone)]
struct Kernel {
    function: Arc<Function>,
    arguments: Vec<Argument>,
}

#[derive(Clone, Copy)]
enum Argument {
    /// Not set, or too large to be an integer.
    Unknown,
    Value {
        size: usize,
        bytes: [u8; 8],
    },
    SizeOnly(usize),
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

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn add_program<'a>(program: Handle, kind: &'a [u8], items: impl IntoIterator<Item = &'a [u8]>) -> Handle {
    if program != 0 {
        let log = Arc::new(Log::new());
        log.append(kind, items);
        lock(&STATE).programs.insert(program, Program { log, functions: BTreeMap::new() });
    }
    program
}

fn log_name(program: Handle) -> Vec<u8> {
    lock(&STATE).programs.get(&program).map(|program| program.log.name.clone().into()).unwrap_or_default()
}

/// `headers` is the encoded list.
fn add_build(program: Handle, status: i32, options: &[u8], headers: &[u8], devices: Vec<Handle>) {
    let Some(log) = lock(&STATE).programs.get_mut(&program).map(|program| {
        program.functions.clear();
        program.log.clone()
    }) else {
        return;
    };
    let describe = |device| {
        // SAFETY: The driver has just built for this device.
        let answer = |query| unsafe { api::query(api::get_device_info, device, query) };
        list(DEVICE_QUERIES.filter_map(|query| Some([query.to_ne_bytes().to_vec(), answer(query)?])).flatten())
    };
    let devices: Vec<_> = devices.into_iter().map(describe).collect();
    let (status, folder) = (status.to_ne_bytes(), std::env::current_dir().unwrap_or_default());
    let items = [&status, options, folder.as_os_str().as_encoded_bytes(), headers];
    log.append(BUILD, items.into_iter().chain(devices.iter().map(Vec::as_slice)));
}

fn has_verdict(status: i32) -> bool {
    status == SUCCESS || COMPILER_ERRORS.contains(&status)
}

fn add_kernel(program: Handle, kernel: Handle, name: &[u8]) {
    let State { programs, kernels } = &mut *lock(&STATE);
    kernels.remove(&kernel);
    if let Some(Program { log, functions }) = programs.get_mut(&program) {
        let new = || Arc::new(Function { log: log.clone(), name: name.into(), logged: Mutex::default() });
        let function = functions.entry(name.into()).or_insert_with(new).clone();
        kernels.insert(kernel, Kernel { function, arguments: Vec::new() });
    }
}

/// This runs for each launch, so it allocates only for a new one.
fn add_launch(kernel: Handle, global: &[usize], local: &[usize]) {
    let state = lock(&STATE);
    let Some(Kernel { function, arguments }) = state.kernels.get(&kernel) else { return };
    let mix = |hash: u64, word: u64| (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let [mut launch, mut shape] = [global, local].map(|size| size.iter().fold(1, |hash, &side| mix(hash, side as u64)));
    for argument in arguments {
        match *argument {
            Argument::Value { bytes, .. } => launch = mix(launch, u64::from_ne_bytes(bytes)),
            Argument::SizeOnly(size) => shape = mix(shape, size as u64),
            Argument::Unknown => {}
        }
    }
    let mut logged = lock(&function.logged);
    if logged.len() == MAX_SHAPES && !logged.contains_key(&shape) {
        return;
    }
    let launches = logged.entry(shape).or_default();
    if launches.len() < MAX_LAUNCHES && launches.insert(launch) {
        let sizes = [global, local].map(|size| size.iter().flat_map(|&side| (side as u64).to_ne_bytes()).collect());
        let items: Vec<Vec<u8>> = sizes.into_iter().chain(arguments.iter().map(Argument::encode)).collect();
        function.log.append(LAUNCH, [&function.name].into_iter().chain(&items).map(Vec::as_slice));
    }
}

impl Argument {
    fn encode(&self) -> Vec<u8> {
        match *self {
            Self::Unknown => Vec::new(),
            Self::Value { size, bytes } => [&[BY_VALUE], &bytes[..size]].concat(),
            Self::SizeOnly(size) => [&[SIZE_ONLY][..], &(size as u64).to_ne_bytes()].concat(),
        }
    }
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
    lock(&STATE).programs.remove(&program);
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
            let headers = list(headers.flat_map(|(&name, &header)| [string(name).to_vec(), log_name(header)]));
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
        let mut created = 0;
        let count_out = if count_out.is_null() { &raw mut created } else { count_out };
        let status = api::create_kernels_in_program(program, count, kernels, count_out);
        for &kernel in if status == SUCCESS { slice(kernels, count.min(*count_out) as usize) } else { &[] } {
            let name = api::query(api::get_kernel_info, kernel, api::KERNEL_FUNCTION_NAME).unwrap_or_default();
            add_kernel(program, kernel, name.strip_suffix(b"\0").unwrap_or(&name));
        }
        status
    }
}

unsafe extern "system" fn clone_kernel(kernel: Handle, status: *mut i32) -> Handle {
    let clone = unsafe { api::clone_kernel(kernel, status) };
    let kernels = &mut lock(&STATE).kernels;
    match kernels.get(&kernel).cloned() {
        Some(state) => kernels.insert(clone, state),
        None => kernels.remove(&clone),
    };
    clone
}

unsafe extern "system" fn set_kernel_arg(kernel: Handle, index: u32, size: usize, value: *const u8) -> i32 {
    let status = unsafe { api::set_kernel_arg(kernel, index, size, value) };
    if status == SUCCESS
        && let Some(Kernel { arguments, .. }) = lock(&STATE).kernels.get_mut(&kernel)
    {
        let (index, mut bytes) = (index as usize, [0; 8]);
        arguments.resize(arguments.len().max(index + 1), Argument::Unknown);
        arguments[index] = match bytes.get_mut(..size) {
            _ if value.is_null() => Argument::SizeOnly(size),
            Some(start) => {
                start.copy_from_slice(unsafe { slice(value, size) });
                Argument::Value { size, bytes }
            }
            None => Argument::Unknown,
        };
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
            add_launch(kernel, slice(global, dimensions as usize), slice(local, dimensions as usize));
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
        add_launch(kernel, &[1], &[1]);
    }
    status
}
