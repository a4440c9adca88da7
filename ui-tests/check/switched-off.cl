// options: -cl-std=CL3.0 -cl-ext=-all
int counter; //~ E0312

kernel void k(global float *v, global half *h, read_only pipe int p) { //~ E0305
  double wide = 0; //~ E0305
  float4 narrow = convert_float4((double4)(1)); //~ E0305
  v[0] = v[1] * 0.1; //~ W0401
  v[1] = CLK_sRGB + cl_khr_fp64; //~ E0301
  v[2] = h[0]; //~ E0306
  half small; //~ E0306
  generic int *anywhere; //~ E0305
  v[3] = sub_group_reduce_add(v[0]); //~ E0305
  v[4] = work_group_reduce_add(v[0]); //~ E0305
  to_global(v); //~ E0305
  int (^get)(void) = 0; //~ E0305
}

kernel void image(image2d_t in) {} //~ E0305
