kernel void k(global half *h, global float *v) {
  v[0] = h[0]; //~ E0306
  h[1] = v[1]; //~ E0306
  half small; //~ E0306
  v[2] = (half)v[3]; //~ E0306
  v[3] = 1.0h; //~ E0306

  // Accepted.
  vstore_half(vload_half(0, h), 1, h + sizeof(half));
}
half returned(void); //~ E0306
void passed(half a); //~ E0306

// Accepted.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
half twice(half a) { return a * 2.0h; }
