// options: -cl-std=CL3.0 -cl-ext=-all
kernel void k(global float *v) {
  double wide = 0; //~ E0305
  float4 narrow = convert_float4((double4)(1)); //~ E0305
  generic int *anywhere; //~ E0305
  v[3] = sub_group_reduce_add(v[0]); //~ E0305
  v[4] = work_group_reduce_add(v[0]); //~ E0305
  to_global(v); //~ E0305
  int (^get)(void) = 0; //~ E0305
}

kernel void image(image2d_t in) {} //~ E0305
kernel void piped(read_only pipe int p) {} //~ E0305

// Accepted.
kernel void core(global long *v) { v[0] = ctz(v[1]) + get_global_linear_id(); }
