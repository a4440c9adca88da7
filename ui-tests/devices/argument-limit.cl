// options: --device=embedded -cl-ext=+__opencl_c_images
#define NINE(T) T a, T b, T c, T d, T e, T f, T g, T h, T i
constant sampler_t nearest = CLK_FILTER_NEAREST;

kernel void pointers(NINE(constant int *)) {} //~ E0832
kernel void reads(NINE(read_only image2d_t)) {} //~ E0832
kernel void writes(NINE(write_only image2d_t)) {} //~ E0832
kernel void samplers(image2d_t in, global float4 *out, NINE(sampler_t)) { //~ E0832
    *out = read_imagef(in, nearest, (int2)0) + read_imagef(in, nearest, (int2)1);
}
kernel void fits(constant int *a, constant int *b, constant int *c, constant int *d, global int *e) {}
