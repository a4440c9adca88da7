"""Times the kernels of kernels/heavy.cl from clspir's binary beside the runtime's own build of the source.

    OCL_ICD_VENDORS=... python3 benches/kernels.py --target=spirv64

The arguments go to `clspir build`. Needs a release build, NumPy and PyOpenCL.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pyopencl as cl

HERE = Path(__file__).parent
SOURCE = HERE / "kernels/heavy.cl"
CLSPIR = os.environ.get("CLSPIR", str(HERE / "../target/release/clspir"))
ROUNDS = 15


def main() -> None:
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    binary = subprocess.run(
        [CLSPIR, "build", *sys.argv[1:], SOURCE, "-o", "-"], check=True, stdout=subprocess.PIPE
    ).stdout
    if binary.startswith(b"BC"):
        ours = cl.Program(context, context.devices, [binary]).build("-x spir -spir-std=1.2")
    else:
        ours = cl.Program(context, binary).build()
    theirs = cl.Program(context, SOURCE.read_text()).build()
    data = np.random.default_rng(1).random(1 << 20, dtype=np.float32)
    buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=data) for _ in range(2)]

    def milliseconds(kernel: cl.Kernel) -> float:
        start = time.process_time()
        event = kernel(queue, (1 << 16,), (64,), *buffers)
        event.wait()
        # Processor time depends less on what else the machine is running.
        if context.devices[0].type & cl.device_type.CPU:
            return (time.process_time() - start) * 1e3
        return float(event.profile.end - event.profile.start) / 1e6

    for name in theirs.kernel_names.split(";"):
        pair = [cl.Kernel(program, name) for program in (ours, theirs)]
        mine, source = np.min([[milliseconds(kernel) for kernel in pair] for _ in range(ROUNDS)], axis=0)
        print(f"{name:11}{mine:8.2f} ms against {source:8.2f} ms, {mine / source - 1:+.1%}")


main()
