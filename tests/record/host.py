"""A PyOpenCL host for the tests of `clspir record`."""

import numpy as np
import pyopencl as cl

SOURCE = """
kernel void scale(global REAL *values, uint count) {
    if (get_global_id(0) < count) values[get_global_id(0)] *= FACTOR;
}
"""

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
values = np.ones(64, np.float32)
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
program = cl.Program(context, "typedef float REAL;\n" + SOURCE).build([f"-DFACTOR={values.size // 16}"])
program.scale(queue, (64,), (16,), buffer, np.uint32(60))
cl.enqueue_copy(queue, values, buffer)
print(values[0])
