struct a { int x; };
struct b { int x; };
struct c { int x; };
__attribute__((overloadable)) int get(struct a s, long n);
__attribute__((overloadable)) int get(struct b s, long n);

kernel void k(global float *v, global uint *u, int4 b, float4 a, image2d_t image, sampler_t sampler, struct c c) {
  v[0] = abs(v[1]); //~ E0416
  v[0] = fabs(b.x); //~ E0416
  a = fmin(a, b); //~ E0416
  v[0] = clamp(v[1], 1.0f); //~ E0416
  atomic_add(v, 1.0f); //~ E0416
  write_imagef(image, (int2)(0), a); //~ E0416
  a = read_imagef(image, sampler, 1, 2); //~ E0416
  a = read_imagef(image, sampler, (uint2)(0)); //~ E0416
  u[0] = get(c, 1); //~ E0416

  // Accepted.
  atomic_add(u, 1);
  u[0] = get_global_id(0.5f > 0) + __builtin_popcount(u[1]) + get((struct a){1}, 1) + get((struct b){1}, 1);
  a = fmax(a, 1) + vload4(0, v) + pow(a, 2);
}
