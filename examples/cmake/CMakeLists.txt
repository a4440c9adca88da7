cmake_minimum_required(VERSION 3.21)
project(kernels NONE)

include(../../cmake/Clspir.cmake)

clspir_add_kernel(scale SOURCE ../kernels/scale.cl OUTPUT scale.spv HEADER scale.h OPTIONS --target=spirv64)
clspir_add_kernel(scale_gpus SOURCE ../kernels/scale.cl OUTPUT gpus/scale.bundle OPTIONS --offload=gfx1030,sm_90 --bundle)
clspir_add_kernel(all_kernels SOURCE ../kernels OUTPUT kernels OPTIONS --target=spirv64)
