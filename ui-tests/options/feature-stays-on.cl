// options: -cl-std=CL3.0 -cl-ext=-__opencl_c_int64
//~^ W0802
kernel void k() {}
