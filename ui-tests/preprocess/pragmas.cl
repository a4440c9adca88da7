// options: -Wall -cl-ext=-cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp46 : enable //~ W0115
#pragma OPENCL EXTENSION cl_khr_fp16 : enable //~ W0115
#pragma OPENCL EXTENSION cl_khr_fp64 enable //~ W0115
#pragma OPENCL EXTENSION all : enable //~ W0115
#pragma OPENCL FP_CONTRACT on //~ W0115
#pragma OPENCL FP_CONTRAT ON //~ W0116
#pragma pack(3) //~ W0115
#pragma message("tune " "this") //~ W0113
#pragma push_macro(N) //~ E0120
#pragma clang loop unroll(4) //~ E0120
#if __has_builtin(1) //~ E0119
#endif
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunknown-pragmas"
#pragma nv_unroll
#pragma clang diagnostic error "-Wunknown-pragmas"
#pragma nv_unroll //~ W0116
#pragma clang diagnostic pop
