// options: -cl-std=CL3.0 -cl-ext=-__opencl_c_int64 --target=spir
#ifdef __opencl_c_int64
#error a 32-bit target can lack it
#endif
kernel void k() {}
