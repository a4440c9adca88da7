// Compiles a kernel in process, with a macro that is chosen at run time, and runs it on the first OpenCL device.
// docs/embedding.md has the commands to build this.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <clspir.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const clspir_file source = {
    .name = "scale.cl",
    .text = "kernel void scale(global float *values) { values[get_global_id(0)] *= FACTOR; }",
};

static void require(cl_int status, const char *step) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s failed: %d\n", step, status);
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    cl_platform_id platform;
    cl_device_id device;
    cl_uint address_bits;
    char name[256], options[128];
    require(clGetPlatformIDs(1, &platform, NULL), "clGetPlatformIDs");
    require(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL), "clGetPlatformInfo");
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "clGetDeviceIDs");
    require(clGetDeviceInfo(device, CL_DEVICE_ADDRESS_BITS, sizeof address_bits, &address_bits, NULL), "clGetDeviceInfo");

    int is_clang = !strcmp(name, "Portable Computing Language") || !strcmp(name, "Oclgrind");
    snprintf(options, sizeof options, "--whole-program --target=%s --dialect=%s -D FACTOR=%d",
             address_bits == 64 ? "spir64" : "spir", is_clang ? "clang" : "khronos", 3);
    clspir_result *built = clspir_build(options, &source, 1, NULL, 0);
    fputs(built->log, stderr);
    require(built->status, "clspir_build");

    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    require(status, "clCreateContext");
    cl_program program =
        clCreateProgramWithBinary(context, 1, &device, &built->binary_size, &built->binary, NULL, &status);
    require(status, "clCreateProgramWithBinary");
    require(clBuildProgram(program, 1, &device, built->load_options, NULL, NULL), "clBuildProgram");
    cl_kernel kernel = clCreateKernel(program, built->kernels[0].name, &status);
    require(status, "clCreateKernel");
    clspir_free(built);

    float values[] = {1, 2, 3, 4};
    size_t count = sizeof values / sizeof values[0];
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    require(status, "clCreateCommandQueue");
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, &status);
    require(status, "clCreateBuffer");
    require(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "clSetKernelArg");
    require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL), "clEnqueueNDRangeKernel");
    require(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL), "clEnqueueReadBuffer");
    printf("%g %g %g %g\n", values[0], values[1], values[2], values[3]);

    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseContext(context);
    return EXIT_SUCCESS;
}
