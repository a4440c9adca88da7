//! Runs each kernel of one program, and prints what it wrote.
//!
//! A kernel takes `global ulong *out, global const ulong *in`, and then what its file lists after `// arguments:`.
//! `out` has a row of [`SLOTS`] zeros for each work-item, and `in` as many arbitrary values.

use std::error::Error;
use std::fs;
use std::path::Path;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, get_all_devices};
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{self, Buffer, CL_MEM_COPY_HOST_PTR, Image};
use opencl3::program::Program;
use opencl3::types::{CL_BLOCKING, cl_image_desc, cl_image_format};

const ITEMS: usize = 8;
const GROUP_SIZE: usize = 4;
const SLOTS: usize = 64;

type Outcome<T> = Result<T, Box<dyn Error>>;

pub fn run(path: &Path, arguments: &[String]) -> Outcome<()> {
    let device = *get_all_devices(CL_DEVICE_TYPE_ALL)?.first().ok_or("the runtime has no device")?;
    let context = Context::from_device(&device.into())?;
    let program = if path.extension().is_some_and(|extension| extension == "cl") {
        let sources = ["#pragma clang diagnostic ignored \"-Weverything\"\n#line 1\n", &fs::read_to_string(path)?];
        Program::create_and_build_from_sources(&context, &sources, "-cl-std=CL1.2 -cl-opt-disable")?
    } else {
        Program::create_and_build_from_binary(&context, &[&fs::read(path)?], "-x spir -spir-std=1.2")?
    };
    let mut names: Vec<_> = program.kernel_names().split(';').collect();
    names.sort_unstable();
    for name in names {
        let out = run_kernel(&context, &Kernel::create(&program, name)?, arguments)?;
        for (index, value) in out.iter().enumerate().filter(|(_, value)| **value != 0) {
            println!("{name}, work-item {}, slot {}: {value:#x}", index / SLOTS, index % SLOTS);
        }
    }
    Ok(())
}

fn run_kernel(context: &Context, kernel: &Kernel, arguments: &[String]) -> Outcome<Vec<u64>> {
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
