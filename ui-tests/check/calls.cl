int add(int a, int b);
__attribute__((overloadable)) int pick(int a);
__attribute__((overloadable)) int pick(uint a);

kernel void k(global float *v, global uint *u, int4 b, float4 a) {
  v[0] = abs(v[1]); //~ E0416
  v[0] = fabs(b.x); //~ E0416
  v[0] = max(get_global_id(0), 1); //~ E0417
  v[0] = sqrt(2); //~ E0417
  a = fmin(a, b); //~ E0416
  v[0] = clamp(v[1], 1.0f); //~ E0416
  atomic_add(v, 1.0f); //~ E0416
  add(1); //~ E0415
  add(1, 2, 3); //~ E0415
  add(v, a); //~ E0404 E0401
  pick(1.0f); //~ E0417
  int min = 0;
  min(1, 2); //~ E0414

  // These are fine.
  atomic_add(u, 1);
  u[0] = pick((char)1) + get_global_id(0.5f > 0) + __builtin_popcount(u[1]);
  a = fmax(a, 1) + vload4(0, v) + pow(a, 2);
}
