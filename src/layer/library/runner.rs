//! Replaces the driver's compiler with clspir.
//!
//! The host keeps the handle of its source program, which the driver never builds. Each build creates a *substitute*
//! from clspir's binary, and whatever concerns the result of a build is redirected to that.

use std::collections::BTreeMap;
use std::ffi::{c_char, c_void};
use std::ptr::{null, null_mut};
use std::sync::Mutex;

use crate::api::{self, Handle, SUCCESS, answer, slice, string};
use crate::compiler::{self, Answers, Module};
use crate::lock;
use crate::log::Log;
use crate::protocol::{BINARY, BUILT, KERNEL_ATTRIBUTES, REFUSED, REJECTED, question};

static STATE: Mutex<State> = Mutex::new(State { programs: BTreeMap::new(), kernels: BTreeMap::new() });

struct State {
    /// By the source program.
    programs: BTreeMap<Handle, Program>,
    /// The source program of each kernel, and the host's references to the kernel. Each holds one to that program.
    kernels: BTreeMap<Handle, (Handle, usize)>,
}

struct Program {
    references: usize,
    build: Option<Build>,
}

/// The last build or compilation of a program.
#[derive(Clone)]
struct Build {
    options: Vec<u8>,
    devices: Vec<Handle>,
    log: Vec<u8>,
    has_succeeded: bool,
    substitute: Option<Handle>,
    /// The module of a compilation, if the driver can build it but not compile and link it.
    deferred: Option<Module>,
    answers: Answers,
}

pub fn install(table: &mut [*mut c_void]) {
    api::create_program_with_source::intercept(table, create_program_with_source);
    api::create_program_with_binary::intercept(table, create_program_with_binary);
    api::create_program_with_il::intercept(table, create_program_with_il);
    api::retain_program::intercept(table, retain_program);
    api::release_program::intercept(table, release_program);
    api::build_program::intercept(table, build_program);
    api::compile_program::intercept(table, compile_program);
    api::link_program::intercept(table, link_program);
    api::get_program_info::intercept(table, get_program_info);
    api::get_program_build_info::intercept(table, get_program_build_info);
    api::create_kernel::intercept(table, create_kernel);
    api::create_kernels_in_program::intercept(table, create_kernels_in_program);
    api::clone_kernel::intercept(table, clone_kernel);
    api::retain_kernel::intercept(table, retain_kernel);
    api::release_kernel::intercept(table, release_kernel);
    api::get_kernel_info::intercept(table, get_kernel_info);
    api::get_kernel_arg_info::intercept(table, get_kernel_arg_info);
}

fn is_source(program: Handle) -> bool {
    lock(&STATE).programs.contains_key(&program)
}

fn last_build(program: Handle) -> Option<Build> {
    lock(&STATE).programs.get(&program)?.build.clone()
}

/// The program that the driver has built in place of this one, or else this one.
fn substitute(program: Handle) -> Handle {
    lock(&STATE).programs.get(&program).and_then(|it| it.build.as_ref()?.substitute).unwrap_or(program)
}

fn source_of(kernel: Handle) -> Option<Handle> {
    lock(&STATE).kernels.get(&kernel).map(|&(program, _)| program)
}

// SAFETY, for each function below: it reads the host's arguments only as the OpenCL API allows, and passes on only those
// and the handles of live programs.

/// Compiles `program` with clspir, and gives the driver the result. `headers` are there for `clCompileProgram` alone.
unsafe fn build(program: Handle, mut devices: Vec<Handle>, options: &[u8], headers: Option<Vec<Vec<u8>>>) -> i32 {
    unsafe {
        if lock(&STATE).kernels.values().any(|&(source, _)| source == program) {
            return api::INVALID_OPERATION;
        }
        let all = api::devices(program, 0, null());
        if !devices.iter().all(|device| all.contains(device)) {
            return api::INVALID_DEVICE;
        }
        // A host may build for one device after another, and one substitute must serve them all.
        let earlier = last_build(program).filter(|build| build.has_succeeded && build.options == options);
        devices = all
            .into_iter()
            .filter(|it| devices.contains(it) || earlier.iter().any(|old| old.devices.contains(it)))
            .collect();

        let (module, mut log) = compiler::compile(&api::source(program), options, headers.as_deref(), &devices);
        let (mut substitute, mut deferred, mut outcome) = (None, None, REJECTED);
        let answers = module.as_ref().map(|module| module.answers.clone()).unwrap_or_default();
        if let Some(module) = module {
            let mut status;
            (substitute, status) = module.load(api::context(program), &devices, headers.is_none());
            // PoCL 3 builds SPIR, and does not compile it.
            if headers.is_some() && status == api::INVALID_OPERATION {
                (deferred, status) = (Some(module), SUCCESS);
            }
            outcome = if status == SUCCESS { BUILT } else { REFUSED };
            if status != SUCCESS {
                log.extend(format!("the driver refuses clspir's binary, with the error {status}\n").bytes());
            }
        }
        Log::new().append(outcome, []);
        let new = Build {
            options: options.into(),
            devices,
            log,
            has_succeeded: outcome == BUILT,
            substitute,
            deferred,
            answers,
        };
        let old = lock(&STATE).programs.get_mut(&program).and_then(|program| program.build.replace(new));
        old.and_then(|build| build.substitute).map(|old| api::release_program(old));
        match headers {
            _ if outcome == BUILT => SUCCESS,
            Some(_) => api::COMPILE_PROGRAM_FAILURE,
            None => api::BUILD_PROGRAM_FAILURE,
        }
    }
}

/// Calls the host's callback, if it has one.
unsafe fn notify_host(notify: Handle, program: Handle, data: Handle) {
    if notify != 0 {
        unsafe { std::mem::transmute::<Handle, unsafe extern "system" fn(Handle, Handle)>(notify)(program, data) }
    }
}

unsafe extern "system" fn create_program_with_source(
    context: Handle,
    count: u32,
    strings: *const *const c_char,
    lengths: *const usize,
    status: *mut i32,
) -> Handle {
    let program = unsafe { api::create_program_with_source(context, count, strings, lengths, status) };
    if program != 0 {
        lock(&STATE).programs.insert(program, Program { references: 1, build: None });
    }
    program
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
    Log::new().append(BINARY, []);
    unsafe { api::create_program_with_binary(context, count, devices, lengths, binaries, statuses, status) }
}

unsafe extern "system" fn create_program_with_il(
    context: Handle,
    il: *const u8,
    length: usize,
    status: *mut i32,
) -> Handle {
    Log::new().append(BINARY, []);
    unsafe { api::create_program_with_il(context, il, length, status) }
}

unsafe extern "system" fn retain_program(program: Handle) -> i32 {
    lock(&STATE).programs.entry(program).and_modify(|program| program.references += 1);
    unsafe { api::retain_program(program) }
}

unsafe extern "system" fn release_program(program: Handle) -> i32 {
    let gone = {
        let programs = &mut lock(&STATE).programs;
        programs.entry(program).and_modify(|program| program.references -= 1);
        programs.extract_if(program..=program, |_, program| program.references == 0).next()
    };
    unsafe {
        gone.and_then(|(_, program)| program.build?.substitute).map(|substitute| api::release_program(substitute));
        api::release_program(program)
    }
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
        if !is_source(program) {
            return api::build_program(program, count, devices, options, notify, data);
        }
        if (count == 0) != devices.is_null() || notify == 0 && data != 0 {
            return api::INVALID_VALUE;
        }
        let status = build(program, api::devices(program, count, devices), string(options), None);
        notify_host(notify, program, data);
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
        if !is_source(program) {
            return api::compile_program(program, count, devices, options, header_count, headers, names, notify, data);
        }
        if (count == 0) != devices.is_null() || notify == 0 && data != 0 {
            return api::INVALID_VALUE;
        }
        let headers = slice(names, header_count as usize).iter().zip(slice(headers, header_count as usize));
        let headers = headers.flat_map(|(&name, &header)| [string(name).to_vec(), api::source(header)]).collect();
        let status = build(program, api::devices(program, count, devices), string(options), Some(headers));
        notify_host(notify, program, data);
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
    status_out: *mut i32,
) -> Handle {
    unsafe {
        let inputs = slice(inputs, input_count as usize);
        let mut deferred =
            inputs.iter().filter_map(|&input| last_build(input)).filter_map(|it| Some((it.deferred?, it.devices)));
        let Some((module, devices)) = deferred.next() else {
            let inputs: Vec<_> = inputs.iter().map(|&input| substitute(input)).collect();
            let start = if inputs.is_empty() { null() } else { inputs.as_ptr() };
            return api::link_program(context, count, devices, options, input_count, start, notify, data, status_out);
        };
        // Linking one module into an executable is the same as building it.
        let is_library = String::from_utf8_lossy(string(options)).contains("-create-library");
        let (linked, status) = match inputs {
            [_] if !is_library => module.load(context, &devices, true),
            _ => (None, api::LINKER_NOT_AVAILABLE),
        };
        if status != SUCCESS {
            Log::new().append(REFUSED, []);
        }
        status_out.as_mut().into_iter().for_each(|out| *out = status);
        linked.into_iter().for_each(|linked| notify_host(notify, linked, data));
        linked.unwrap_or(0)
    }
}

unsafe extern "system" fn get_program_info(
    program: Handle,
    query: u32,
    size: usize,
    value: *mut u8,
    size_out: *mut usize,
) -> i32 {
    unsafe {
        let built = substitute(program);
        if built == program || !api::PROGRAM_BUILD_RESULTS.contains(&query) {
            return api::get_program_info(program, query, size, value, size_out);
        }
        let [all, own] = [program, built].map(|program| api::devices(program, 0, null()));
        if all == own || ![api::PROGRAM_BINARY_SIZES, api::PROGRAM_BINARIES].contains(&query) {
            return api::get_program_info(built, query, size, value, size_out);
        }
        // These have a word for each device of the host's program, and the substitute has fewer devices.
        let words = if value.is_null() {
            &mut []
        } else {
            std::slice::from_raw_parts_mut(value.cast::<usize>(), size / size_of::<usize>())
        };
        if !value.is_null() && words.len() < all.len() {
            return api::INVALID_VALUE;
        }
        let word_of =
            |device| all.iter().position(|known| known == device).and_then(|at| words.get(at)).copied().unwrap_or(0);
        let mut packed: Vec<_> = own.iter().map(word_of).collect();
        let status = api::get_program_info(built, query, size_of_val(&*packed), packed.as_mut_ptr().cast(), null_mut());
        for (word, device) in words.iter_mut().zip(&all).filter(|_| query == api::PROGRAM_BINARY_SIZES) {
            *word = own.iter().position(|known| known == device).map_or(0, |at| packed[at]);
        }
        size_out.as_mut().into_iter().for_each(|out| *out = size_of_val(&*all));
        status
    }
}

unsafe extern "system" fn get_program_build_info(
    program: Handle,
    device: Handle,
    query: u32,
    size: usize,
    value: *mut u8,
    size_out: *mut usize,
) -> i32 {
    unsafe {
        let Some(build) = last_build(program).filter(|build| build.devices.contains(&device)) else {
            return api::get_program_build_info(program, device, query, size, value, size_out);
        };
        let bytes = match query {
            api::BUILD_STATUS => if build.has_succeeded { SUCCESS } else { api::BUILD_ERROR }.to_ne_bytes().to_vec(),
            api::BUILD_OPTIONS => [&build.options[..], b"\0"].concat(),
            api::BUILD_LOG => {
                let refused = build.substitute.filter(|_| !build.has_succeeded);
                let log = |program| {
                    api::query(|size, value, out| api::get_program_build_info(program, device, query, size, value, out))
                };
                let of_driver = refused.and_then(log).unwrap_or_default();
                [&build.log, api::without_null(&of_driver), b"\0"].concat()
            }
            api::BINARY_TYPE if build.deferred.is_some() => api::COMPILED_OBJECT.to_ne_bytes().to_vec(),
            _ => return api::get_program_build_info(substitute(program), device, query, size, value, size_out),
        };
        answer(&bytes, size, value, size_out)
    }
}

/// Notes a new reference to `kernel`, if `program` is a source program.
unsafe fn hold(kernel: Handle, program: Option<Handle>) -> Handle {
    if let Some(program) = program.filter(|&program| kernel != 0 && is_source(program)) {
        lock(&STATE).kernels.entry(kernel).or_insert((program, 0)).1 += 1;
        unsafe { retain_program(program) };
    }
    kernel
}

unsafe extern "system" fn create_kernel(program: Handle, name: *const c_char, status: *mut i32) -> Handle {
    unsafe { hold(api::create_kernel(substitute(program), name, status), Some(program)) }
}

unsafe extern "system" fn create_kernels_in_program(
    program: Handle,
    count: u32,
    kernels: *mut Handle,
    count_out: *mut u32,
) -> i32 {
    unsafe {
        let (status, created) = api::create_all_kernels(substitute(program), count, kernels, count_out);
        created.iter().for_each(|&kernel| _ = hold(kernel, Some(program)));
        status
    }
}

unsafe extern "system" fn clone_kernel(kernel: Handle, status: *mut i32) -> Handle {
    unsafe { hold(api::clone_kernel(kernel, status), source_of(kernel)) }
}

unsafe extern "system" fn retain_kernel(kernel: Handle) -> i32 {
    unsafe { api::retain_kernel(hold(kernel, source_of(kernel))) }
}

unsafe extern "system" fn release_kernel(kernel: Handle) -> i32 {
    let program = source_of(kernel);
    {
        let kernels = &mut lock(&STATE).kernels;
        kernels.entry(kernel).and_modify(|(_, references)| *references -= 1);
        kernels.extract_if(kernel..=kernel, |_, (_, references)| *references == 0).next();
    }
    unsafe {
        let status = api::release_kernel(kernel);
        program.map(|program| release_program(program));
        status
    }
}

unsafe extern "system" fn get_kernel_info(
    kernel: Handle,
    query: u32,
    size: usize,
    value: *mut u8,
    size_out: *mut usize,
) -> i32 {
    unsafe {
        let known = match query {
            api::KERNEL_PROGRAM => source_of(kernel).map(|program| program.to_ne_bytes().into()),
            KERNEL_ATTRIBUTES => compiler_answer(kernel, query, None),
            _ => None,
        };
        match known {
            Some(bytes) => answer(&bytes, size, value, size_out),
            None => api::get_kernel_info(kernel, query, size, value, size_out),
        }
    }
}

unsafe extern "system" fn get_kernel_arg_info(
    kernel: Handle,
    index: u32,
    query: u32,
    size: usize,
    value: *mut u8,
    size_out: *mut usize,
) -> i32 {
    unsafe {
        match compiler_answer(kernel, query, Some(index)) {
            Some(bytes) => answer(&bytes, size, value, size_out),
            None => api::get_kernel_arg_info(kernel, index, query, size, value, size_out),
        }
    }
}

unsafe fn compiler_answer(kernel: Handle, query: u32, argument: Option<u32>) -> Option<Vec<u8>> {
    let answers = last_build(source_of(kernel)?)?.answers;
    answers.get(&question(&unsafe { api::kernel_name(kernel) }, query, argument)).cloned()
}
