// options: -cl-std=CL3.0 -cl-ext=-all
int counter;

kernel void k(global float *v, global half *h, read_only pipe int p) {
  double wide = 0;
  float4 narrow = convert_float4((double4)(1));
  v[0] = v[1] * 0.1;
  v[1] = M_PI;
  v[2] = h[0];
  half small;
  generic int *anywhere;
  v[3] = sub_group_reduce_add(v[0]);
  v[4] = work_group_reduce_add(v[0]);
  to_global(v);
  int (^get)(void) = 0;
}

kernel void image(image2d_t in) {}
