// options: -cl-ext=-cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp46 : enable //~ W0115
#pragma OPENCL EXTENSION cl_khr_fp16 : enable //~ W0115
#pragma OPENCL EXTENSION cl_khr_fp64 enable //~ W0115
#pragma OPENCL EXTENSION all : enable //~ W0115
#pragma OPENCL FP_CONTRACT on //~ W0115
#pragma pack(3) //~ W0115
#pragma pack(pop) //~ W0115

// Accepted.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION all : disable
#pragma OPENCL FP_CONTRACT ON
#pragma pack(push, 4)
#pragma pack(pop)
