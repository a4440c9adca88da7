"""Times the way from a source to built kernels: through clspir's binary, and by the runtime's own compiler.

    OCL_ICD_VENDORS=... python3 benches/load.py --target=spirv64 blur.cl -I include

The first argument goes only to `clspir build`, and those after the source to both compilers. Each way is timed in a new
process, with caches off. Needs a release build and PyOpenCL.
"""

import multiprocessing
import os
import resource
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import pyopencl as cl

CLSPIR = os.environ.get("CLSPIR", str(Path(__file__).parent / "../target/release/clspir"))
ROUNDS = int(os.environ.get("ROUNDS", "3"))


def processor_time() -> float:
    """In seconds, with that of child processes."""
    usages = map(resource.getrusage, [resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN])
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def seconds(through_clspir: bool) -> float:
    own_options, source, *options = sys.argv[1:]
    with tempfile.TemporaryDirectory() as cache:
        os.environ.update(POCL_CACHE_DIR=cache, MESA_SHADER_CACHE_DISABLE="true")
        context = cl.create_some_context(interactive=False)
        start = processor_time()
        # Unlike `Program`, `_Program` has no cache and adds no options.
        if through_clspir:
            command = [CLSPIR, "build", "-w", "--whole-program", *shlex.split(own_options), *options, source, "-o", "-"]
            binary = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
            options = [option for option in options if option.startswith("-cl-")]
            if binary.startswith(b"BC"):
                program = cl._cl._Program(context, context.devices, [binary])
                options += ["-x spir -spir-std=1.2"]
            else:
                program = cl._cl._create_program_with_il(context, binary)
        else:
            program = cl._cl._Program(context, Path(source).read_text())
        program._build(" ".join(options).encode())
        # PoCL makes machine code only at this query, or at a launch.
        program.get_info(cl.program_info.BINARIES)
        return processor_time() - start


def main() -> None:
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        times = pool.map(seconds, [True, False] * ROUNDS, chunksize=1)
    ours, theirs = min(times[::2]), min(times[1::2])
    print(f"{ours:7.3f} s against {theirs:7.3f} s from source")


main()
