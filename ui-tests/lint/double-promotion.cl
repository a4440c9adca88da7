// options: -Wdouble-promotion
kernel void k(global float *v, double d) {
  size_t g = get_global_id(0);
  v[g] = v[g] * 0.5; //~ L0402
  v[g] += 1e-3; //~ L0402
  v[g] = v[g] * 0.5f + d * 0.5 + (double)v[g] * 0.5;
}
