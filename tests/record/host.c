/* A host for the tests of `clspir record` and `clspir run`. It carries out its arguments in order:
 *
 *   text TEXT, file PATH    add a string to the next program
 *   builtin                 add the string `embedded` below
 *   header NAME PATH        embed a header, so that the next program is compiled and linked
 *   build OPTIONS           build the program, and print the status
 *   launch COUNT GROUP N    launch its kernel `k`, and print the first result
 *   log                     print its build log
 *   query                   release it, and print what its kernel `k` then tells of it
 *   describe                print the attributes of its kernel `k`, and what is known of the first argument
 *   reload                  load its binary as a new program
 *   threads                 build one program on each of eight threads
 *   abort, wait, exit CODE
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *embedded = "kernel void embedded(global REAL *out) {\n"
                              "    *out = 2;\n"
                              "}\n";
static cl_device_id device;
static cl_context context;

static const char *read_file(const char *path) {
    char *text = calloc(1 << 16, 1);
    FILE *file = fopen(path, "rb");
    if (!file || !fread(text, 1, (1 << 16) - 1, file)) exit(99);
    fclose(file);
    return text;
}

static void *build_one(void *letter) {
    char text[99];
    const char *source = text;
    snprintf(text, sizeof text, "kernel void %c() {}", *(char *)letter);
    clBuildProgram(clCreateProgramWithSource(context, 1, &source, NULL, NULL), 0, NULL, NULL, NULL, NULL);
    return NULL;
}

static void launch(cl_program program, long count, size_t group, cl_int n) {
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_READ_WRITE, 4096, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    float scale = 1.5f, result = 0;
    for (long i = 0; i < count; i++) {
        clSetKernelArg(kernel, 0, sizeof out, &out);
        clSetKernelArg(kernel, 1, group * sizeof(float), NULL);
        clSetKernelArg(kernel, 2, sizeof n, &n);
        clSetKernelArg(kernel, 3, sizeof scale, &scale);
        if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &group, &group, 0, NULL, NULL)) exit(98);
    }
    clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof result, &result, 0, NULL, NULL);
    printf("result %g\n", result);
}

static void query(cl_program program) {
    char names[99] = "", options[99] = "", source[999] = "";
    cl_program found = NULL;
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_int rebuilt = clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    clReleaseProgram(program);
    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof found, &found, NULL);
    clGetProgramInfo(found, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL);
    clGetProgramInfo(found, CL_PROGRAM_SOURCE, sizeof source, source, NULL);
    clGetProgramBuildInfo(found, device, CL_PROGRAM_BUILD_OPTIONS, sizeof options, options, NULL);
    printf("same %d, rebuilt %d, kernels %s, options %s, source %.7s\n", found == program, rebuilt, names, options, source);
    clReleaseKernel(kernel);
}

static void describe(cl_program program) {
    char attributes[99] = "", type[99] = "", name[99] = "";
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, sizeof attributes, attributes, NULL);
    clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, NULL);
    clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL);
    clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, sizeof name, name, NULL);
    printf("%s: %s %s, local %d, const %d\n", attributes, type, name, space == CL_KERNEL_ARG_ADDRESS_LOCAL,
           qualifiers == CL_KERNEL_ARG_TYPE_CONST);
}

static void reload(cl_program program) {
    size_t size;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    const unsigned char *binary = malloc(size);
    clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, NULL);
}

int main(int argc, char **argv) {
    const char *strings[16], *header_name = NULL;
    cl_uint count = 0, found;
    cl_device_id devices[2];
    cl_platform_id platform;
    cl_program program = NULL, header = NULL;
    setbuf(stdout, NULL);
    if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, &found)) return 97;
    context = clCreateContext(NULL, found < 2 ? 1 : 2, devices, NULL, NULL, NULL);
    device = devices[found < 2 ? 0 : 1];
    for (int i = 1; i < argc; i++) {
        const char *step = argv[i];
        if (!strcmp(step, "text")) strings[count++] = argv[++i];
        if (!strcmp(step, "file")) strings[count++] = read_file(argv[++i]);
        if (!strcmp(step, "builtin")) strings[count++] = embedded;
        if (!strcmp(step, "header")) {
            header_name = argv[++i];
            const char *text = read_file(argv[++i]);
            header = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
        }
        if (!strcmp(step, "build")) {
            const char *options = argv[++i];
            program = clCreateProgramWithSource(context, count, strings, NULL, NULL);
            cl_int status = header ? clCompileProgram(program, 1, &device, options, 1, &header, &header_name, NULL, NULL)
                                   : clBuildProgram(program, 0, NULL, options, NULL, NULL);
            if (header && !status) program = clLinkProgram(context, 1, &device, "", 1, &program, NULL, NULL, &status);
            printf("status %d\n", status);
            count = 0;
        }
        if (!strcmp(step, "launch")) {
            launch(program, atol(argv[i + 1]), atol(argv[i + 2]), atoi(argv[i + 3]));
            i += 3;
        }
        if (!strcmp(step, "log")) {
            char log[9999] = "";
            clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
            fputs(log, stdout);
        }
        if (!strcmp(step, "query")) query(program);
        if (!strcmp(step, "describe")) describe(program);
        if (!strcmp(step, "reload")) reload(program);
        if (!strcmp(step, "threads")) {
            pthread_t threads[8];
            for (int t = 0; t < 8; t++) pthread_create(&threads[t], NULL, build_one, &"abcdefgh"[t]);
            for (int t = 0; t < 8; t++) pthread_join(threads[t], NULL);
        }
        if (!strcmp(step, "abort")) abort();
        if (!strcmp(step, "wait")) pause();
        if (!strcmp(step, "exit")) return atoi(argv[++i]);
    }
    return 0;
}
