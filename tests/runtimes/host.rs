//! Runs each kernel of one program, and prints what it wrote.
//!
//! A kernel takes `global ulong *out, global const ulong *in`, and then what its file lists after `// arguments:`.
//! `out` has a row of [`SLOTS`] zeros for each work-item, and `in` as many arbitrary values.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::ptr::null_mut;

use opencl3::command_queue::{
    CL_QUEUE_ON_DEVICE, CL_QUEUE_ON_DEVICE_DEFAULT, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CommandQueue,
};
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, get_all_devices};
use opencl3::error_codes::ClError;
use opencl3::kernel::{ExecuteKernel, Kernel, create_kernels_in_program};
use opencl3::memory::{self, Buffer, CL_MEM_COPY_HOST_PTR, ClMem, Image, Pipe};
use opencl3::program::{Program, link_program};
use opencl3::types::{CL_BLOCKING, cl_image_desc, cl_image_format, cl_program};

const ITEMS: usize = 8;
const GROUP_SIZE: usize = 4;
const SLOTS: usize = 64;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// What outlives a kernel.
struct Shared {
    pipe: Option<Pipe>,
    device_queue: Option<CommandQueue>,
}

pub fn run(modules: &[PathBuf], options: &str, arguments: &[String]) -> Outcome<()> {
    let device = *get_all_devices(CL_DEVICE_TYPE_ALL)?.first().ok_or("the runtime has no device")?;
    let context = Context::from_device(&device.into())?;
    let program = build(&context, modules, options)?;
    let wants = |name| arguments.iter().any(|argument| argument == name);
    let on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    let shared = Shared {
        // SAFETY: The runtime checks the sizes.
        pipe: wants("pipe").then(|| unsafe { Pipe::create(&context, 0, size_of::<u64>() as u32, 64) }).transpose()?,
        device_queue: wants("queue")
            .then(|| CommandQueue::create_default_with_properties(&context, on_device, 0))
            .transpose()?,
    };
    let mut kernels = BTreeMap::new();
    for kernel in create_kernels_in_program(program).map_err(ClError)?.into_iter().map(Kernel::new) {
        kernels.insert(kernel.function_name()?, kernel);
    }
    for (name, kernel) in kernels.iter().filter(|(name, _)| !name.contains("block_invoke")) {
        let out = run_kernel(&context, kernel, arguments, &shared)?;
        for (index, value) in out.iter().enumerate().filter(|(_, value)| **value != 0) {
            println!("{name}, work-item {}, slot {}: {value:#x}", index / SLOTS, index % SLOTS);
        }
    }
    Ok(())
}

/// Builds one source or binary, or links several modules of SPIR-V. The program lasts as long as the process.
fn build(context: &Context, modules: &[PathBuf], options: &str) -> Outcome<cl_program> {
    let bytes = fs::read(&modules[0])?;
    let program = match modules[0].extension().and_then(|extension| extension.to_str()) {
        Some("cl") => {
            let source =
                ["#pragma clang diagnostic ignored \"-Weverything\"\n#line 1\n", str::from_utf8(&bytes)?].concat();
            Program::create_and_build_from_source(context, &source, options)?
        }
        Some("bc") => Program::create_and_build_from_binary(context, &[&bytes], "-x spir -spir-std=1.2")?,
        _ if modules.len() == 1 => Program::create_and_build_from_il(context, &bytes, options)?,
        _ => {
            let mut parts = Vec::new();
            for module in modules {
                let mut part = Program::create_from_il(context, &fs::read(module)?)?;
                part.compile(context.devices(), "", &[], &[])?;
                parts.push(part);
            }
            let handles: Vec<_> = parts.iter().map(Program::get).collect();
            // SAFETY: The devices and the programs belong to the context.
            let linked = unsafe { link_program(context.get(), context.devices(), c"", &handles, None, null_mut()) };
            return Ok(linked.map_err(ClError)?);
        }
    };
    Ok(ManuallyDrop::new(program).get())
}

fn run_kernel(context: &Context, kernel: &Kernel, arguments: &[String], shared: &Shared) -> Outcome<Vec<u64>> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut input: Vec<_> = (0..ITEMS * SLOTS).map(|_| random.u64(..)).collect();
    let mut output = vec![0; ITEMS * SLOTS];
    let queue = CommandQueue::create_default(context, 0)?;
    let format =
        cl_image_format { image_channel_order: memory::CL_RGBA, image_channel_data_type: memory::CL_UNSIGNED_INT8 };
    // SAFETY: Zero is valid for each field of an image's description. Each host array is at least as large as the
    // object that is copied from or to it, and the runtime checks each argument's size against the kernel.
    unsafe {
        let buffer = |data: &mut [u64]| {
            Buffer::<u64>::create(context, CL_MEM_COPY_HOST_PTR, data.len(), data.as_mut_ptr().cast())
        };
        let buffers = [buffer(&mut output)?, buffer(&mut input)?];
        let image_type = memory::CL_MEM_OBJECT_IMAGE2D;
        let shape = cl_image_desc { image_type, image_width: 8, image_height: 8, ..std::mem::zeroed() };
        let image = Image::create(context, CL_MEM_COPY_HOST_PTR, &format, &shape, input.as_mut_ptr().cast())?;

        let mut call = ExecuteKernel::new(kernel);
        call.set_arg(&buffers[0]).set_arg(&buffers[1]);
        for argument in arguments {
            match argument.as_str() {
                "local" => call.set_arg_local_buffer(SLOTS * size_of::<u64>()),
                "constant" => call.set_arg(&buffers[1]),
                "image" => call.set_arg(&image),
                "pipe" => call.set_arg(&shared.pipe.as_ref().unwrap().get()),
                "queue" => call.set_arg(&shared.device_queue.as_ref().unwrap().get()),
                "1-byte" => call.set_arg(&input[0].to_le_bytes()[0]),
                "16-bytes" => call.set_arg(&[input[1], input[2]]),
                "32-bytes" => call.set_arg(&[input[3], input[4], input[5], input[6]]),
                _ => return Err(format!("unknown argument `{argument}`").into()),
            };
        }
        call.set_global_work_size(ITEMS).set_local_work_size(GROUP_SIZE).enqueue_nd_range(&queue)?;
        queue.enqueue_read_buffer(&buffers[0], CL_BLOCKING, 0, &mut output, &[])?;
    }
    Ok(output)
}
