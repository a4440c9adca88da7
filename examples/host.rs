//! Loads clspir's output with `clCreateProgramWithBinary`, and runs it on the first OpenCL device.
//!
//!     cargo run --features opencl --example host
//!
//! It compiles with the library. A file from `clspir build` with the same options holds the same bytes.

use std::error::Error;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR};
use opencl3::platform::Platform;
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

fn main() -> Result<(), Box<dyn Error>> {
    let device = Device::new(*get_all_devices(CL_DEVICE_TYPE_ALL)?.first().ok_or("no OpenCL device")?);

    // The target's width must equal CL_DEVICE_ADDRESS_BITS.
    let target = if device.address_bits()? == 64 { "spir64" } else { "spir" };
    let dialect = match Platform::new(device.platform()?).name()?.as_str() {
        "Portable Computing Language" | "Oclgrind" => "clang",
        _ => "khronos",
    };
    let compiler = clspir::Compiler::new(&format!("--target={target} --dialect={dialect}"))?;
    let compilation = compiler.build("saxpy.cl", include_str!("saxpy.cl"))?;
    compilation.findings.iter().for_each(|finding| eprint!("{finding}"));
    let binary = compilation.output.ok_or("the kernel has errors")?;

    let context = Context::from_device(&device)?;
    let program = Program::create_and_build_from_binary(&context, &[&binary], &compiler.load_options())?;
    let kernel = Kernel::create(&program, "saxpy")?;
    let queue = CommandQueue::create_default(&context, 0)?;

    let (mut x, mut y) = ([1.0_f32, 2.0, 3.0, 4.0], [10.0_f32, 20.0, 30.0, 40.0]);
    // SAFETY: Each buffer is as long as its array and as the range of work-items, and the arguments are the kernel's.
    unsafe {
        let x_buffer = Buffer::<f32>::create(&context, CL_MEM_COPY_HOST_PTR, x.len(), x.as_mut_ptr().cast())?;
        let y_buffer = Buffer::<f32>::create(&context, CL_MEM_COPY_HOST_PTR, y.len(), y.as_mut_ptr().cast())?;
        let mut call = ExecuteKernel::new(&kernel);
        call.set_arg(&2.0_f32).set_arg(&x_buffer).set_arg(&y_buffer);
        call.set_global_work_size(y.len()).enqueue_nd_range(&queue)?;
        queue.enqueue_read_buffer(&y_buffer, CL_BLOCKING, 0, &mut y, &[])?;
    }
    println!("{} computed {y:?}", device.name()?);
    assert_eq!(y, [12.0, 24.0, 36.0, 48.0]);
    Ok(())
}
