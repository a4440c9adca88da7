// options: -cl-std=CL1.1 -cl-ext=+cl_khr_subgroups,+cl_intel_subgroups,-cl_khr_extended_bit_ops
// The message names the version, and an extension only if that is off too.
kernel void k(global int *v, image2d_t image, sampler_t sampler) {
  v[0] = sub_group_shuffle_up(v[1], 1u); //~ E0305
  v[0] = sub_group_reduce_add(v[1]); //~ E0305
  v[0] = read_imagei(image, sampler, (float2)(0), 1.0f).x; //~ E0305
  v[0] = bit_reverse(v[1]); //~ E0305
  v[0] = popcount(v[1]); //~ E0305
}
