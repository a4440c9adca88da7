not OpenCL C
